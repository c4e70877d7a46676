#include "formats/banks/kassa-bank-entry.h"
#include "formats/banks/kassa-bank-readers.h"
#include "formats/common/kassa-xml.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaStatement *statement;
  guint n_rows;
  /* Of the statement being read, which has an account for each of its currencies. */
  guint first_account;
  gboolean has_head;
  const char *number, *name;
  const KassaCurrency *currency;
  KassaAccountKind kind;
  gboolean ignores_numeric_flag; /* see read_id_text() */
} Camt;

static const char *
get_either (const KassaElement *element, const char *path, const char *other_path)
{
  const char *text = kassa_element_get (element, path);

  return text ? text : kassa_element_get (element, other_path);
}

static const char *
get_number (const KassaElement *account)
{
  return get_either (account, "Id/IBAN", "Id/Othr/Id");
}

static gboolean
is_code (const char *text, const char *code)
{
  return text && g_ascii_strcasecmp (text, code) == 0;
}

static void
read_head (Camt *self, const KassaElement *report)
{
  if (self->has_head)
    return;

  const KassaElement *account = kassa_element_find (report, "Acct");
  const char *type = kassa_element_get (account, "Tp/Cd");
  self->has_head = TRUE;
  self->first_account = self->statement->accounts->len;
  self->number = kassa_statement_keep (self->statement, get_number (account), KASSA_MAX_NAME_LENGTH);
  self->name = kassa_statement_store_trimmed (self->statement, kassa_element_get (account, "Nm"),
                                              KASSA_MAX_NAME_LENGTH);
  self->currency = kassa_bank_find_currency (self->statement, kassa_element_get (account, "Ccy"));
  self->kind = is_code (type, "SVGS")   ? KASSA_ACCOUNT_SAVINGS
               : is_code (type, "CARD") ? KASSA_ACCOUNT_CARD
               : is_code (type, "LOAN") ? KASSA_ACCOUNT_LOAN
                                        : KASSA_ACCOUNT_BANK;
}

static const KassaCurrency *
get_currency (Camt *self, const KassaElement *amount)
{
  const KassaCurrency *currency =
      kassa_bank_find_currency (self->statement, kassa_element_get_attribute (amount, "Ccy"));

  return currency ? currency : self->currency;
}

static KassaStatementAccount *
ensure_account (Camt *self, const KassaCurrency *currency)
{
  GPtrArray *accounts = self->statement->accounts;

  for (guint i = self->first_account; i < accounts->len; i++)
    if (((KassaStatementAccount *) accounts->pdata[i])->currency == currency)
      return accounts->pdata[i];

  KassaStatementAccount *account = kassa_statement_add_account (self->statement);
  account->number = self->number;
  account->name = self->name;
  account->kind = self->kind;
  account->currency = currency;
  account->has_stable_ids = TRUE;
  return account;
}

/* 0 if the element does not say. */
static int
get_sign (const KassaElement *element)
{
  const char *mark = kassa_element_get (element, "CdtDbtInd");

  return is_code (mark, "CRDT") - is_code (mark, "DBIT");
}

/* Of an entry or a balance. A reversal's mark already says which way the money went. */
static gboolean
read_amount (const KassaElement *element, KassaMilli *amount, GError **error)
{
  if (!kassa_bank_read_amount (kassa_element_get (element, "Amt"), element->line, amount, error))
    return FALSE;
  *amount = ABS (*amount) * get_sign (element);
  return get_sign (element) != 0
         || kassa_fail (error, KASSA_ERROR_INVALID,
                        _ ("Line %u: the amount is marked as neither credit nor debit"), element->line);
}

static const char *
get_name (const KassaElement *parties, const char *role)
{
  return get_either (kassa_element_find (parties, role), "Nm", "Pty/Nm");
}

static void
read_party (const Camt *self, const KassaElement *entry, const KassaElement *detail,
            KassaNarrative *narrative)
{
  static const struct
  {
    const char *party, *ultimate, *account;
  } roles[] = { { "Cdtr", "UltmtCdtr", "CdtrAcct" }, { "Dbtr", "UltmtDbtr", "DbtrAcct" } };
  const KassaElement *parties = kassa_element_find (detail, "RltdPties");
  const char *numbers[] = { get_number (kassa_element_find (parties, roles[0].account)),
                            get_number (kassa_element_find (parties, roles[1].account)) };
  const char *reversal = kassa_element_get (entry, "RvslInd");
  gboolean returned = is_code (reversal, "true") || (is_code (reversal, "1") && !self->ignores_numeric_flag)
                      || kassa_element_find (detail, "RtrInf");
  int other = get_sign (entry) > 0;

  gboolean other_is_own = self->number && is_code (numbers[other], self->number);
  gboolean first_is_own = self->number && is_code (numbers[!other], self->number);

  /* Money that comes back keeps the roles of the payment that it undoes, at most banks. */
  if (other_is_own || (returned && !first_is_own && get_name (parties, roles[!other].party)))
    other = !other;

  const char *name = get_name (parties, roles[other].party);
  narrative->name = g_strdup (name ? name : get_name (parties, roles[other].ultimate));
  narrative->number = g_strdup (numbers[other]);
}

static void
read_detail (const Camt *self, const KassaElement *entry, const KassaElement *detail,
             KassaNarrative *narrative)
{
  g_autoptr (GString) purpose = g_string_new (NULL);

  read_party (self, entry, detail, narrative);
  KASSA_ELEMENT_FOREACH (text, detail, "RmtInf/Ustrd")
    kassa_bank_append (purpose, text->text);
  KASSA_ELEMENT_FOREACH (structured, detail, "RmtInf/Strd")
    kassa_bank_append (purpose, get_either (structured, "AddtlRmtInf", "CdtrRefInf/Ref"));
  if (purpose->len == 0)
    kassa_bank_append (purpose, kassa_element_get (detail, "AddtlTxInf"));
  if (purpose->len > 0)
    narrative->purpose = g_strdup (purpose->str);
}

/* FALSE if the detail has no amount in the entry's currency. */
static gboolean
read_part (Camt *self, const KassaElement *entry, const KassaElement *detail, KassaMilli *part)
{
  static const char *const paths[] = { "Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/CntrValAmt/Amt",
                                       "AmtDtls/InstdAmt/Amt" };
  const char *code = kassa_element_get_attribute (kassa_element_find (entry, "Amt"), "Ccy");

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      const KassaElement *amount = kassa_element_find (detail, paths[i]);

      if (amount && g_strcmp0 (kassa_element_get_attribute (amount, "Ccy"), code) == 0
          && kassa_bank_read_amount (amount->text, amount->line, part, NULL))
        {
          *part = ABS (*part) * (get_sign (detail) ? get_sign (detail) : get_sign (entry));
          return TRUE;
        }
    }
  return FALSE;
}

/* A batch moves the account once, so it is one line with a part for each payment. */
static void
read_batch (Camt *self, const KassaElement *entry, GPtrArray *details, KassaNarrative *narrative,
            KassaStatementLine *line)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));
  g_autoptr (GString) purposes = g_string_new (NULL);

  for (guint i = 0; i < details->len; i++)
    {
      g_auto (KassaNarrative) own = { 0 };
      KassaStatementLine described = { 0 };
      KassaStatementPart part = { 0 };

      read_detail (self, entry, details->pdata[i], &own);
      kassa_narrative_describe (&own, self->statement, &described);
      kassa_bank_append (purposes, described.text);
      if (i == 0 || g_strcmp0 (own.name, narrative->name) != 0)
        g_set_str (&narrative->name, i == 0 ? own.name : NULL);
      part.note = described.text;
      if (read_part (self, entry, details->pdata[i], &part.amount))
        g_array_append_val (parts, part);
    }
  if (parts->len == details->len)
    kassa_statement_split (self->statement, line, parts);
  narrative->purpose = g_strdup (purposes->str);
}

static void
describe_line (Camt *self, const KassaElement *entry, KassaStatementLine *line)
{
  g_autoptr (GPtrArray) details = g_ptr_array_new ();
  g_auto (KassaNarrative) narrative = { 0 };
  const char *more = kassa_element_get (entry, "AddtlNtryInf");

  KASSA_ELEMENT_FOREACH (group, entry, "NtryDtls")
    KASSA_ELEMENT_FOREACH (detail, group, "TxDtls")
      g_ptr_array_add (details, (gpointer) detail);
  if (details->len > 1)
    read_batch (self, entry, details, &narrative, line);
  else if (details->len == 1)
    read_detail (self, entry, details->pdata[0], &narrative);

  if (more && (*more == '/' || !narrative.purpose))
    kassa_narrative_parse (&narrative, more);
  else
    narrative.type = g_strdup (more);
  kassa_narrative_describe (&narrative, self->statement, line);
  line->is_batch = details->len > 1 || kassa_element_find (entry, "AddtlInfInd")
                   || (details->len == 0 && kassa_element_find (entry, "NtryDtls/Btch"));
  if (details->len > 1 && !narrative.name)
    line->payee = _ ("Batch Payment");
  if (line->parts)
    line->note = NULL;
}

/* Stored line IDs derive from the text that an entry has if an RvslInd of "1" counts as false. */
static const char *
read_id_text (const Camt *self, const KassaElement *entry, KassaStatementLine line)
{
  Camt reader = *self;

  reader.ignores_numeric_flag = TRUE;
  describe_line (&reader, entry, &line);
  return line.text ? line.text : "";
}

/* For a transfer or a direct debit, these dates are those of the order. */
static KassaDate
read_purchase_date (const KassaElement *entry)
{
  const KassaElement *detail = kassa_element_find (entry, "NtryDtls/TxDtls");
  const char *family = kassa_element_get (entry, "BkTxCd/Domn/Fmly/Cd");
  const char *text = kassa_element_get (detail, "CardTx/Tx/TxDtTm");

  if (!text
      && (is_code (family, "CCRD") || is_code (family, "MCRD") || kassa_element_find (entry, "CardTx")
          || kassa_element_find (detail, "CardTx")
          || (!family && get_sign (entry) < 0 && !kassa_element_find (detail, "RltdPties/CdtrAcct"))))
    text = get_either (detail, "RltdDts/TxDtTm", "RltdDts/AccptncDtTm");
  return text ? kassa_bank_read_day (text, entry->line, NULL) : 0;
}

static gboolean
read_entry (Camt *self, const KassaElement *entry, GError **error)
{
  const char *status = get_either (entry, "Sts", "Sts/Cd");
  const char *booked = get_either (entry, "BookgDt/Dt", "BookgDt/DtTm");
  KassaStatementLine line = { .line = entry->line, .cleared = TRUE };

  if (!status)
    status = kassa_element_get (entry, "Sts/Prtry");
  if (status && g_ascii_strncasecmp (status, "BOOK", strlen ("BOOK")) != 0)
    {
      describe_line (self, entry, &line);
      kassa_statement_skip (self->statement, line.line, KASSA_SKIP_PENDING, line.text);
      return TRUE;
    }
  line.date =
      kassa_bank_read_day (booked ? booked : get_either (entry, "ValDt/Dt", "ValDt/DtTm"), line.line, error);
  if (!line.date || !read_amount (entry, &line.amount, error))
    return FALSE;
  line.is_cash = is_code (kassa_element_get (entry, "BkTxCd/Domn/Fmly/SubFmlyCd"), "CWDL");
  line.is_exchange = is_code (kassa_element_get (entry, "BkTxCd/Domn/Cd"), "FORX");
  if (is_code (kassa_element_get (entry, "RvslInd"), "1"))
    line.id_text = read_id_text (self, entry, line);
  describe_line (self, entry, &line);
  /* The reference of a batch's first payment is not the batch's. */
  line.bank_id = kassa_statement_keep_bank_id (
      self->statement, line.parts ? kassa_element_get (entry, "AcctSvcrRef")
                                  : get_either (entry, "AcctSvcrRef", "NtryDtls/TxDtls/Refs/AcctSvcrRef"));
  line.purchase_date = line.is_batch ? 0 : read_purchase_date (entry);
  g_array_append_val (ensure_account (self, get_currency (self, kassa_element_find (entry, "Amt")))->lines,
                      line);
  return TRUE;
}

static const char *
get_balance_time (const KassaElement *balance)
{
  return get_either (balance, "Dt/Dt", "Dt/DtTm");
}

static gboolean
read_balance (const KassaElement *element, KassaStatementBalance *balance, GError **error)
{
  if (!element)
    return TRUE;
  balance->known = TRUE;
  balance->date = kassa_bank_read_day (get_balance_time (element), element->line, NULL);
  return read_amount (element, &balance->amount, error);
}

/* The earliest and the latest Bal of one type. */
typedef struct
{
  const KassaElement *first, *last;
} BalanceRange;

typedef struct
{
  BalanceRange opening, interim, closing;
} Balances;

/* NULL for a balance that is not a booked one. */
static BalanceRange *
find_balance_range (Balances *balances, const KassaElement *balance)
{
  const char *type = get_either (balance, "Tp/CdOrPrtry/Cd", "Tp/CdOrPrtry/Prtry");

  return is_code (type, "OPBD") || is_code (type, "PRCD") ? &balances->opening
         : is_code (type, "ITBD")                         ? &balances->interim
         : is_code (type, "CLBD")                         ? &balances->closing
                                                          : NULL;
}

static void
extend_balance_range (BalanceRange *range, const KassaElement *balance)
{
  if (!range->first || g_strcmp0 (get_balance_time (balance), get_balance_time (range->first)) < 0)
    range->first = balance;
  if (!range->last || g_strcmp0 (get_balance_time (balance), get_balance_time (range->last)) >= 0)
    range->last = balance;
}

/* An interim balance holds the entries up to its time, so a lone one is a closing balance. Of two, as on a
 * page in the middle of a statement, the first is the opening balance if the entries lead from it to the
 * second. */
static gboolean
set_balances (KassaStatementAccount *account, const Balances *balances, GError **error)
{
  const KassaElement *closing = balances->closing.last ? balances->closing.last : balances->interim.last;
  KassaStatementBalance interim = { 0 };

  if (!read_balance (balances->opening.first, &account->opening, error)
      || !read_balance (closing, &account->closing, error)
      || !read_balance (balances->interim.first, &interim, error))
    return FALSE;
  if (!closing || closing != balances->interim.last || balances->interim.first != closing)
    kassa_bank_close_account (account);

  KassaMilli reached = interim.amount;
  for (guint i = 0; i < account->lines->len; i++)
    if (__builtin_add_overflow (reached, g_array_index (account->lines, KassaStatementLine, i).amount,
                                &reached))
      return TRUE;
  if (!account->opening.known && balances->interim.first != closing && reached == account->closing.amount)
    account->opening = interim;
  return TRUE;
}

/* Whether two entries of a notification are payments of one batch. A fee can share its payment's reference,
 * but names no party, and so has no note. */
static gboolean
are_in_one_batch (const KassaStatementLine *a, const KassaStatementLine *b)
{
  return a->bank_id && g_strcmp0 (a->bank_id, b->bank_id) == 0 && a->date == b->date
         && (a->amount < 0) == (b->amount < 0) && a->note && b->note && !a->parts && !b->parts;
}

/* Some banks give each payment of a batch an entry of its own in the notification, with the batch's
 * reference. The statement has only their total. */
static void
combine_batch_entries (Camt *self, GArray *lines)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));
  KassaStatementLine *all = (KassaStatementLine *) lines->data;
  guint n_kept = 0;

  for (guint first = 0; first < lines->len; first += parts->len)
    {
      KassaStatementLine line = all[first];
      KassaMilli total = 0;

      g_array_set_size (parts, 0);
      for (guint i = first; i < lines->len && (i == first || are_in_one_batch (&line, &all[i]))
                            && ABS (total) < G_MAXINT64 / 4;
           i++)
        {
          total += all[i].amount;
          g_array_append_vals (parts, &(KassaStatementPart){ all[i].amount, .note = all[i].text }, 1);
        }
      if (parts->len > 1)
        {
          line = (KassaStatementLine){ line.line,
                                       line.date,
                                       .amount = total,
                                       .cleared = TRUE,
                                       .is_batch = TRUE,
                                       .text = line.text,
                                       .payee = _ ("Batch Payment"),
                                       .id_amount = line.amount,
                                       .id_text = line.id_text,
                                       .bank_id = line.bank_id };
          kassa_statement_split (self->statement, &line, parts);
        }
      all[n_kept++] = line;
    }
  g_array_set_size (lines, n_kept);
}

static gboolean
end_report (Camt *self, const KassaElement *report, GError **error)
{
  GPtrArray *accounts = self->statement->accounts;
  g_autoptr (GHashTable) by_account = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Balances no_balances = { 0 };

  KASSA_ELEMENT_FOREACH (balance, report, "Bal")
    if (find_balance_range (&no_balances, balance))
      {
        KassaStatementAccount *account =
            ensure_account (self, get_currency (self, kassa_element_find (balance, "Amt")));
        Balances *balances = g_hash_table_lookup (by_account, account);

        if (!balances)
          g_hash_table_insert (by_account, account, balances = g_new0 (Balances, 1));
        extend_balance_range (find_balance_range (balances, balance), balance);
      }
  if (accounts->len == self->first_account)
    ensure_account (self, self->currency);
  for (guint i = self->first_account; i < accounts->len; i++)
    {
      KassaStatementAccount *account = accounts->pdata[i];
      const Balances *balances = g_hash_table_lookup (by_account, account);

      if (g_str_equal (report->name, "Ntfctn"))
        combine_batch_entries (self, account->lines);
      if (!set_balances (account, balances ? balances : &no_balances, error))
        return FALSE;
    }
  self->has_head = FALSE;
  return TRUE;
}

static gboolean
on_element (const KassaElement *element, gpointer data, GError **error)
{
  Camt *self = data;
  gboolean is_entry = g_str_equal (element->name, "Ntry");

  read_head (self, is_entry ? element->parent : element);
  return kassa_bank_count_row (&self->n_rows, NULL, error)
         && (is_entry ? read_entry : end_report) (self, element, error);
}

static gboolean
read_camt (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  static const char *const names[] = { "Ntry", "Stmt", "Rpt", "Ntfctn", NULL };
  Camt self = { statement };

  return kassa_xml_read (bytes, &(KassaElementHandler){ names, on_element, &self, cancellable }, error)
         && (self.n_rows > 0
             || kassa_fail (error, KASSA_ERROR_INVALID, _ ("The file has neither bookings nor a balance")));
}

static gboolean
detect_format (GBytes *bytes)
{
  return kassa_xml_starts_with (bytes, "BkToCstmrStmt") || kassa_xml_starts_with (bytes, "BkToCstmrAcctRpt")
         || kassa_xml_starts_with (bytes, "BkToCstmrDbtCdtNtfctn");
}

const KassaReader kassa_camt_reader = { .detect_bytes = detect_format, .read_bytes = read_camt };
