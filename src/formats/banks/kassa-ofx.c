#include "formats/banks/kassa-bank-entry.h"
#include "formats/banks/kassa-bank-readers.h"
#include "formats/banks/kassa-ofx-investments.h"
#include "formats/banks/kassa-sgml.h"
#include "formats/common/kassa-xml.h"
#include "model/kassa-error.h"
#include "model/kassa-rate.h"

#include <glib/gi18n.h>

/* The most that kassa_rate_parse() accepts, with the decimal mark. */
#define MAX_RATE_LENGTH 12

#define HANDLED                                                                                              \
  "STMTTRN", "LOANSTMTTRN", "STMTTRNP", "STMTRS", "CCSTMTRS", "INVSTMTRS", "LOANSTMTRS", "STATUS",           \
      "SECINFO", KASSA_OFX_INVESTMENT_NAMES

static const char *const handled[] = { HANDLED, NULL };
static const char *const aggregates[] = {
  HANDLED,      "OFX",         "BANKTRANLIST", "BANKTRANLISTP", "INVTRANLIST", "LEDGERBAL", "BANKACCTFROM",
  "CCACCTFROM", "INVACCTFROM", "LOANACCTFROM", "BANKACCTTO",    "CCACCTTO",    "PAYEE",     "CURRENCY",
  "INVTRAN",    "INVBUY",      "INVSELL",      "INVBAL",        "SECID",       NULL,
};

/* What is known of the statement being read. */
typedef struct
{
  KassaStatementAccount *account;
  const KassaCurrency *line_currency;
  guint converted_line, foreign_line, unsigned_line;
  gboolean any_negative;
} Section;

typedef struct
{
  KassaStatement *statement;
  guint first_account, n_rows;
  char *message; /* the bank's, if it refused the request */
  gboolean any_statement;
  GHashTable *security_names; /* by the security's ID; the statement owns both strings */
  Section section;
} Ofx;

static gboolean
has_value (const KassaElement *element, const char *path, const char *word)
{
  const char *text = kassa_element_get (element, path);

  return text && g_ascii_strcasecmp (text, word) == 0;
}

static const char *
get_first (const KassaElement *element, const char *const *paths)
{
  const char *text = NULL;

  while (!text && *paths)
    text = kassa_element_get (element, *paths++);
  return text;
}

#define GET_FIRST(element, ...) get_first ((element), (const char *const[]){ __VA_ARGS__, NULL })

static KassaStatementAccount *
ensure_account (Ofx *self)
{
  if (!self->section.account)
    self->section.account = kassa_statement_add_account (self->statement);
  return self->section.account;
}

static void
describe_line (Ofx *self, const KassaElement *entry, KassaStatementLine *line)
{
  const char *name = GET_FIRST (entry, "EXTDNAME", "NAME", "PAYEE/NAME"),
             *memo = kassa_element_get (entry, "MEMO");
  g_auto (KassaNarrative) narrative = {
    .number = g_strdup (GET_FIRST (entry, "BANKACCTTO/ACCTID", "CCACCTTO/ACCTID")),
  };

  /* A name has 32 characters at most, so the memo often has it in full. */
  if (name && memo && g_str_has_prefix (memo, name))
    name = g_steal_pointer (&memo);
  narrative.purpose = g_strdup (name);
  narrative.type = g_strdup (memo);
  kassa_narrative_describe (&narrative, self->statement, line);
  if (name)
    line->note = kassa_statement_store_trimmed (self->statement, memo, KASSA_MAX_TEXT_LENGTH);
}

/* The enclosing statement of a transaction, or NULL. */
static const KassaElement *
find_statement_element (const KassaElement *element)
{
  while (element && !g_str_has_suffix (element->name, "STMTRS"))
    element = element->parent;
  return element;
}

/* CURRENCY, unlike ORIGCURRENCY, says that the amounts of `entry` are not in the account's currency. */
static gboolean
convert_amount (Ofx *self, const KassaElement *entry, KassaStatementLine *line, GError **error)
{
  static const KassaCurrency thousandths = { .digits = 3 };
  const char *code = kassa_element_get (entry, "CURRENCY/CURSYM");

  if (!code)
    return TRUE;

  const char *own_code = kassa_element_get (find_statement_element (entry), "CURDEF");
  const char *written_rate = kassa_element_get (entry, "CURRENCY/CURRATE");
  const KassaCurrency *own = own_code ? kassa_currency_lookup (own_code, NULL) : NULL;
  g_autofree char *rate_text =
      written_rate ? g_strdup_printf ("0%.*s", MAX_RATE_LENGTH, written_rate + strspn (written_rate, "+0"))
                   : NULL;
  gboolean is_parity = !rate_text || g_ascii_strtod (g_strdelimit (rate_text, ",", '.'), NULL) == 1;
  KassaRate rate;
  KassaAmount converted;

  if (own && g_ascii_strcasecmp (code, own->code) == 0)
    return TRUE;
  if (!own && is_parity)
    self->section.line_currency = kassa_currency_lookup (code, NULL);
  else if (!own || is_parity)
    self->section.foreign_line = line->line;
  else if (!kassa_rate_parse (rate_text, &thousandths, own->digits < 3 ? own : &thousandths, &rate, NULL)
           || !kassa_rate_convert (rate, line->amount, &converted, NULL)
           || ABS (converted) > KASSA_AMOUNT_MAX)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("Line %u: the amount in %s cannot be converted at the rate “%s”"), line->line, code,
                       written_rate);
  else
    {
      line->id_amount = line->amount;
      line->amount = converted * MAX (1000 / kassa_amount_get_unit (own), 1);
      self->section.converted_line = line->line;
    }
  return TRUE;
}

static void
set_correction (Ofx *self, KassaStatementLine *line, const char *corrected_id, gboolean is_deletion)
{
  const char *ids[] = { kassa_statement_keep_bank_id (self->statement, corrected_id), NULL };

  if (!ids[0])
    return;
  line->corrected_ids = g_memdup2 (ids, sizeof ids);
  g_ptr_array_add (self->statement->parts, (gpointer) line->corrected_ids);
  line->is_deletion = is_deletion;
  if (is_deletion)
    {
      line->id_amount = line->id_amount ? line->id_amount : line->amount;
      line->amount = 0;
    }
}

/* DTUSER is also the day on which a cheque was written or a transfer ordered. */
static KassaDate
read_purchase_date (const KassaElement *entry, KassaMilli amount)
{
  const char *text = kassa_element_get (entry, "DTUSER");
  const KassaElement *statement = text ? find_statement_element (entry) : NULL;

  return statement
                 && (g_str_equal (statement->name, "CCSTMTRS") || has_value (entry, "TRNTYPE", "POS")
                     || has_value (entry, "TRNTYPE", "ATM")
                     || (amount < 0
                         && (has_value (entry, "TRNTYPE", "DEBIT") || has_value (entry, "TRNTYPE", "PAYMENT")
                             || has_value (entry, "TRNTYPE", "OTHER"))))
             ? kassa_bank_read_day (text, entry->line, NULL)
             : 0;
}

static gboolean
read_entry (Ofx *self, const KassaElement *entry, GError **error)
{
  KassaStatementLine line = {
    .line = entry->line,
    .date = kassa_bank_read_day (GET_FIRST (entry, "DTPOSTED", "DTUSER", "DTAVAIL"), entry->line, error),
    .cleared = TRUE,
    .is_cash = has_value (entry, "TRNTYPE", "ATM"),
    .bank_id = kassa_statement_keep_bank_id (self->statement, kassa_element_get (entry, "FITID")),
  };
  gboolean is_deletion = has_value (entry, "CORRECTACTION", "DELETE");

  if (!line.date
      || !kassa_bank_read_amount (kassa_element_get (entry, "TRNAMT"), line.line, &line.amount, error)
      || !convert_amount (self, entry, &line, error))
    return FALSE;
  line.purchase_date = read_purchase_date (entry, line.amount);
  describe_line (self, entry, &line);
  if (is_deletion || has_value (entry, "CORRECTACTION", "REPLACE"))
    set_correction (self, &line, kassa_element_get (entry, "CORRECTFITID"), is_deletion);
  g_array_append_val (ensure_account (self)->lines, line);

  self->section.any_negative |= line.amount < 0;
  if (line.amount > 0 && has_value (entry, "TRNTYPE", "DEBIT") && !self->section.unsigned_line)
    self->section.unsigned_line = line.line;
  return TRUE;
}

static gboolean
read_investment (Ofx *self, const KassaElement *transaction, GError **error)
{
  const KassaElement *details = kassa_ofx_investment_get_details (transaction);
  KassaStatementLine line = {
    .line = transaction->line,
    .cleared = TRUE,
    .bank_id = kassa_statement_keep_bank_id (self->statement, kassa_element_get (details, "INVTRAN/FITID")),
  };

  if (!kassa_ofx_investment_read (transaction, self->statement, &line, error))
    return FALSE;
  if (line.amount == 0)
    {
      kassa_statement_skip (self->statement, line.line, KASSA_SKIP_SECURITIES,
                            kassa_element_get (details, "INVTRAN/MEMO"));
      return TRUE;
    }
  if (!convert_amount (self, details, &line, error))
    return FALSE;
  set_correction (self, &line, kassa_element_get (details, "INVTRAN/REVERSALFITID"), TRUE);
  g_array_append_val (ensure_account (self)->lines, line);
  return TRUE;
}

static void
read_security (Ofx *self, const KassaElement *security)
{
  const char *id = kassa_statement_keep (self->statement, kassa_element_get (security, "SECID/UNIQUEID"),
                                         KASSA_MAX_NAME_LENGTH);
  const char *name = kassa_statement_store_trimmed (
      self->statement, GET_FIRST (security, "SECNAME", "TICKER"), KASSA_MAX_NAME_LENGTH);

  if (id && name)
    g_hash_table_insert (self->security_names, (char *) id, (char *) name);
}

/* The list of securities follows the statements, whose notes have only the IDs until then. */
static void
resolve_security_names (Ofx *self)
{
  for (guint i = self->first_account; i < self->statement->accounts->len; i++)
    {
      GArray *lines = ((KassaStatementAccount *) self->statement->accounts->pdata[i])->lines;

      for (guint j = 0; j < lines->len; j++)
        {
          KassaStatementLine *line = &g_array_index (lines, KassaStatementLine, j);
          const char *name = line->note ? g_hash_table_lookup (self->security_names, line->note) : NULL;

          line->note = name ? name : line->note;
        }
    }
}

static gboolean
read_balance (const KassaElement *statement, KassaStatementBalance *balance, GError **error)
{
  gboolean is_investment = g_str_equal (statement->name, "INVSTMTRS");
  const KassaElement *element = is_investment ? statement : kassa_element_find (statement, "LEDGERBAL");
  const char *amount = kassa_element_get (element, is_investment ? "INVBAL/AVAILCASH" : "BALAMT");

  if (!amount)
    return TRUE;
  if (!(is_investment ? kassa_ofx_investment_read_amount : kassa_bank_read_amount) (amount, element->line,
                                                                                    &balance->amount, error))
    return FALSE;
  balance->date = kassa_bank_read_day (kassa_element_get (element, "DTASOF"), element->line, NULL);
  /* Zero on no day fills the place of a balance that the bank does not give. */
  balance->known = balance->date || balance->amount != 0;
  return TRUE;
}

static gboolean
end_statement (Ofx *self, const KassaElement *element, GError **error)
{
  KassaStatementAccount *account = ensure_account (self);
  const Section section = self->section;
  const char *type = "BANKACCTFROM/ACCTTYPE";

  account->has_corrections = TRUE;
  account->number =
      kassa_statement_store_trimmed (self->statement,
                                     GET_FIRST (element, "BANKACCTFROM/ACCTID", "CCACCTFROM/ACCTID",
                                                "INVACCTFROM/ACCTID", "LOANACCTFROM/LOANACCTID"),
                                     KASSA_MAX_NAME_LENGTH);
  account->currency = kassa_bank_find_currency (self->statement, kassa_element_get (element, "CURDEF"));
  if (!account->currency)
    account->currency = section.line_currency;
  if (g_str_equal (element->name, "CCSTMTRS") || has_value (element, type, "CREDITLINE")
      || has_value (element, type, "CREDITCARD"))
    account->kind = KASSA_ACCOUNT_CARD;
  else if (g_str_equal (element->name, "LOANSTMTRS"))
    account->kind = KASSA_ACCOUNT_LOAN;
  else if (has_value (element, type, "SAVINGS") || has_value (element, type, "MONEYMRKT")
           || has_value (element, type, "CD"))
    account->kind = KASSA_ACCOUNT_SAVINGS;

  if (section.foreign_line)
    kassa_warn (self->statement->warnings,
                _ ("Line %u names a foreign currency; check that its amount is in the account’s"),
                section.foreign_line);
  if (section.converted_line)
    kassa_warn (self->statement->warnings,
                _ ("Amounts in a foreign currency, as on line %u, are converted at the file’s rates"),
                section.converted_line);
  if (section.unsigned_line && !section.any_negative)
    kassa_warn (self->statement->warnings,
                _ ("Line %u is a debit, but no amount has a minus sign, so all are read as money in"),
                section.unsigned_line);
  self->section = (Section){ 0 };
  self->any_statement = TRUE;
  return read_balance (element, &account->closing, error);
}

static gboolean
on_element (const KassaElement *element, gpointer data, GError **error)
{
  Ofx *self = data;

  g_assert (element->name);
  if (!kassa_bank_count_row (&self->n_rows, NULL, error))
    return FALSE;
  if (g_str_equal (element->name, "STMTTRNP") || has_value (element, "TRNTYPE", "HOLD"))
    kassa_statement_skip (self->statement, element->line, KASSA_SKIP_PENDING,
                          GET_FIRST (element, "NAME", "MEMO"));
  else if (g_str_has_suffix (element->name, "STMTTRN"))
    return read_entry (self, element, error);
  else if (g_str_has_suffix (element->name, "STMTRS"))
    return end_statement (self, element, error);
  else if (g_str_equal (element->name, "SECINFO"))
    read_security (self, element);
  else if (!g_str_equal (element->name, "STATUS"))
    return read_investment (self, element, error);
  else if (has_value (element, "SEVERITY", "ERROR"))
    g_set_str (&self->message, GET_FIRST (element, "MESSAGE", "CODE"));
  return TRUE;
}

/* Reads `text` as SGML or, if that is NULL, `bytes` as XML. */
static gboolean
read_ofx (const char *text, GBytes *bytes, KassaStatement *statement, GCancellable *cancellable,
          GError **error)
{
  g_autoptr (GHashTable) security_names = g_hash_table_new (g_str_hash, g_str_equal);
  Ofx self = { statement, statement->accounts->len, .security_names = security_names };
  KassaElementHandler handler = { handled, on_element, &self, cancellable };
  gboolean parsed =
      text ? kassa_sgml_read (text, aggregates, &handler, error) : kassa_xml_read (bytes, &handler, error);
  g_autofree char *message = self.message;

  if (!parsed)
    return FALSE;
  if (!self.any_statement && !self.section.account)
    return message
               ? kassa_fail (error, KASSA_ERROR_INVALID, _ ("The bank reports an error: %s"), message)
               : kassa_fail (error, KASSA_ERROR_INVALID, _ ("The file has neither bookings nor a balance"));
  if (message)
    kassa_warn (statement->warnings, _ ("The bank reports an error: %s"), message);
  resolve_security_names (&self);
  return TRUE;
}

static gboolean
read_sgml (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
           GCancellable *cancellable, GError **error)
{
  return read_ofx (text, NULL, statement, cancellable, error);
}

static gboolean
read_bytes (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  return read_ofx (NULL, bytes, statement, cancellable, error);
}

static gboolean
recognise_sgml (const char *text)
{
  return kassa_bank_starts_with (text, "<OFX(\\s[^<>]*)?>\\s*<");
}

/* Many files that declare XML leave their tags open all the same. Others nest each tag in the one before. */
static gboolean
detect_bytes (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  return memmem (data, MIN (size, 1024), "<?xml", strlen ("<?xml")) && kassa_xml_starts_with (bytes, "OFX")
         && kassa_xml_is_well_formed (bytes);
}

const KassaReader kassa_ofx_reader = { recognise_sgml, read_sgml, detect_bytes, read_bytes };
