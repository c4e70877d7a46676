#include "formats/banks/kassa-bank-entry.h"
#include "formats/banks/kassa-bank-readers.h"
#include "formats/banks/kassa-qif-records.h"
#include "formats/common/kassa-statement-join.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

/* Banks write QIF, and so do other apps. A file with categories or transfers is taken for an app's book. */

typedef struct
{
  const KassaQif *qif;
  KassaStatement *statement;
  gboolean is_book, has_marks;
  GHashTable *account_names; /* all that the file lists */
  GHashTable *categories;    /* path → its index in the statement, plus one */
  GHashTable *category_names;
  GHashTable *legs;             /* how many equal ones each side of a transfer has had */
  GHashTable *classes;          /* of the current record and its parts */
  GString *tags;                /* the same, with commas between them */
  gboolean has_booking_targets; /* it is a book apart from its investment records */
  const char *next_name;
  KassaStatementAccount *account;
} Reader;

/* "Car:Fuel" is Fuel in the group Car, unless another group has that name already. */
static const char *
ensure_category (Reader *self, const char *path, gboolean income)
{
  /* GnuCash puts all categories under these two. */
  if (g_str_has_prefix (path, "Expenses:") || g_str_has_prefix (path, "Income:"))
    path = strchr (path, ':') + 1;

  GArray *categories = self->statement->categories;
  guint position = GPOINTER_TO_UINT (g_hash_table_lookup (self->categories, path));

  if (position > 0)
    return g_array_index (categories, KassaStatementCategory, position - 1).name;

  const char *colon = strrchr (path, ':');
  g_autofree char *parents = g_strndup (path, colon ? colon - path : 0);
  const char *parent = strrchr (parents, ':'), *leaf = colon && colon[1] != '\0' ? colon + 1 : path;
  gboolean taken = !g_hash_table_add (self->category_names, kassa_text_fold (leaf));
  KassaStatementCategory category = {
    .name = kassa_statement_store_trimmed (self->statement, taken ? path : leaf, KASSA_MAX_NAME_LENGTH),
    .group =
        kassa_statement_store_trimmed (self->statement, parent ? parent + 1 : parents, KASSA_MAX_NAME_LENGTH),
    .income = income,
  };

  if (category.name)
    g_hash_table_insert (self->categories, g_strdup (path),
                         GUINT_TO_POINTER (g_array_append_val (categories, category)->len));
  return category.name;
}

static void
add_class (Reader *self, const char *text)
{
  const char *name = kassa_statement_store_trimmed (self->statement, text, KASSA_MAX_NAME_LENGTH);

  if (name && g_hash_table_add (self->classes, (char *) name))
    g_string_append_printf (self->tags, "%s%s", self->tags->len > 0 ? ", " : "", name);
}

/* Reads "Category/Class" or "[Account]/Class" into `line`, whose amount is set, and the class into `tags`. */
static void
read_target (Reader *self, const char *text, KassaStatementLine *line)
{
  const char *bracket = *text == '[' ? strrchr (text, ']') : NULL;
  /* The file's list of categories can have a name with a slash. */
  const char *slash =
      g_hash_table_contains (self->categories, text) ? NULL : strchr (bracket ? bracket : text, '/');
  g_autofree char *name = bracket ? g_strndup (text + 1, bracket - text - 1)
                                  : g_strndup (text, slash ? (gsize) (slash - text) : strlen (text));

  if (slash)
    add_class (self, slash + 1);
  if (bracket || (strchr (name, ':') && g_hash_table_contains (self->account_names, name)))
    line->transfer_account = kassa_statement_store_trimmed (self->statement, name, KASSA_MAX_NAME_LENGTH);
  else if (*name != '\0' && !g_str_has_prefix (name, "--"))
    line->category = ensure_category (self, name, line->amount > 0);
}

static gboolean
read_parts (Reader *self, const KassaQifRecord *record, KassaStatementLine *line, GError **error)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));
  const char *target = "", *note = NULL;

  KASSA_QIF_FOREACH_FIELD (field, self->qif, record)
    if (field->code == 'S')
      {
        target = field->text;
        note = NULL;
      }
    else if (field->code == 'E' && !target && parts->len > 0)
      g_array_index (parts, KassaStatementPart, parts->len - 1).note =
          kassa_statement_store_trimmed (self->statement, field->text, KASSA_MAX_TEXT_LENGTH);
    else if (field->code == 'E')
      note = field->text;
    else if (field->code == '$' && *field->text != '\0')
      {
        KassaStatementLine own = { 0 };

        if (!kassa_qif_read_amount (self->qif, field, &own.amount, error))
          return FALSE;
        read_target (self, target ? target : "", &own);

        KassaStatementPart part = {
          own.amount, own.category,
          kassa_statement_store_trimmed (self->statement, note, KASSA_MAX_TEXT_LENGTH), own.transfer_account
        };
        g_array_append_val (parts, part);
        target = note = NULL;
      }
  if (!kassa_statement_split (self->statement, line, parts))
    kassa_warn (
        self->statement->warnings,
        _ ("Line %u: the parts do not add up to the amount, so the rest is a part without a category"),
        line->line);
  if (line->parts)
    line->transfer_account = NULL;
  return TRUE;
}

/* Both accounts list a transfer, and both of its records get the same name here. */
static void
name_transfer (Reader *self, KassaStatementLine *line)
{
  const char *names[] = { self->account->name, line->transfer_account };
  gboolean incoming = line->amount > 0;
  g_autofree char *transfer = g_strdup_printf ("%s\n%s\n%d %" G_GINT64_FORMAT, names[incoming],
                                               names[!incoming], line->date, ABS (line->amount));
  char *leg = g_strdup_printf ("%s %d", transfer, incoming);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->legs, leg)) + 1;
  g_autofree char *name = g_strdup_printf ("%s %u", transfer, count);

  g_hash_table_insert (self->legs, leg, GUINT_TO_POINTER (count));
  line->booking = kassa_statement_keep (self->statement, name, KASSA_MAX_TEXT_LENGTH);
}

static gboolean
is_own_account (const Reader *self, const char *name)
{
  g_autofree char *own = kassa_text_fold (self->account->name), *other = kassa_text_fold (name);

  return name && g_str_equal (own, other);
}

static gboolean
is_opening_text (const char *text)
{
  static GRegex *regex;

  if (g_once_init_enter_pointer (&regex))
    g_once_init_leave_pointer (
        &regex,
        g_regex_new (
            "^\\[?([\\w ]+:)?((opening|starting|initial|beginning) balances?|(er(ö|oe)ffnungs|anfangs)(saldo|bestand)"
            "|solde (initial|d.ouverture)|saldo (inicial|iniziale)|beginsaldo)\\]?$",
            G_REGEX_CASELESS | G_REGEX_NO_AUTO_CAPTURE, 0, NULL));
  return text && g_regex_match (regex, text, 0, NULL);
}

/* Quicken writes an opening balance as a transfer from the account itself, and that may be the only field
 * that names the account. Other programs give it a payee, or an equity category. */
static gboolean
detect_opening (Reader *self, const KassaQifRecord *record)
{
  const char *target = kassa_qif_get (self->qif, record, 'L');
  const char *bracket = target && *target == '[' ? strrchr (target, ']') : NULL;
  g_autofree char *account = bracket ? g_strndup (target + 1, bracket - target - 1) : NULL;
  gboolean has_opening_payee = is_opening_text (kassa_qif_get (self->qif, record, 'P'));
  gboolean is_first = self->account->lines->len == 0;

  if (kassa_qif_find (self->qif, record, 'S'))
    return FALSE;
  if (is_opening_text (target))
    return !account || !g_hash_table_contains (self->account_names, account);
  if (!self->account->name && is_first && has_opening_payee)
    self->account->name = kassa_statement_store_trimmed (self->statement, account, KASSA_MAX_NAME_LENGTH);
  return is_own_account (self, account) ? has_opening_payee || is_first : has_opening_payee && !account;
}

/* The record moves no cash: `line` has the amount of the trade or income, which another account pays or
 * receives. A split of the two leaves that account a transfer. */
static gboolean
read_transferred_action (Reader *self, const KassaQifRecord *record, KassaStatementLine *line, GError **error)
{
  const KassaQifField *field = kassa_qif_find (self->qif, record, '$');
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));
  KassaMilli transferred = line->amount;

  if (field && *field->text != '\0' && !kassa_qif_read_amount (self->qif, field, &transferred, error))
    return FALSE;

  KassaStatementPart pair[] = {
    { line->amount, line->category },
    { line->amount < 0 ? ABS (transferred) : -ABS (transferred), .transfer_account = line->transfer_account },
  };
  line->amount += pair[1].amount;
  line->transfer_account = NULL;
  if (!line->payee)
    line->payee = kassa_statement_store_trimmed (self->statement, kassa_qif_get (self->qif, record, 'Y'),
                                                 KASSA_MAX_NAME_LENGTH);
  kassa_statement_split (self->statement, line, g_array_append_vals (parts, pair, G_N_ELEMENTS (pair)));
  return TRUE;
}

/* An investment's action can have "Category|[Account]". */
static void
read_targets (Reader *self, const KassaQifRecord *record, KassaStatementLine *line)
{
  const char *text = kassa_qif_get (self->qif, record, 'L');
  g_auto (GStrv) targets = g_strsplit (text ? text : "", "|", record->type == KASSA_QIF_INVESTMENT ? 2 : 1);

  for (GStrv target = targets; *target; target++)
    if (!line->is_opening || **target == '[')
      read_target (self, *target, line);
}

/* A line's ID derives from its payee, so the cases without this fallback are part of the book format. */
static gboolean
uses_account_as_payee (const Reader *self, const KassaQifRecord *record, const KassaStatementLine *line)
{
  const KassaQifField *field = kassa_qif_find (self->qif, record, '$');
  KassaMilli transferred = line->amount;

  if (record->type == KASSA_QIF_INVESTMENT && field)
    kassa_qif_read_amount (self->qif, field, &transferred, NULL);
  return self->has_booking_targets && !line->parts && transferred == line->amount;
}

static gboolean
read_book_fields (Reader *self, const KassaQifRecord *record, KassaStatementLine *line, GError **error)
{
  const char *mark = kassa_qif_get (self->qif, record, 'C');

  line->payee = kassa_statement_store_trimmed (self->statement, kassa_qif_get (self->qif, record, 'P'),
                                               KASSA_MAX_NAME_LENGTH);
  line->note = kassa_statement_store_trimmed (self->statement, kassa_qif_get (self->qif, record, 'M'),
                                              KASSA_MAX_TEXT_LENGTH);
  line->cleared = mark || !self->has_marks;
  line->reconciled = mark && strchr ("XxRr", *mark);
  g_hash_table_remove_all (self->classes);
  g_string_truncate (self->tags, 0);
  read_targets (self, record, line);

  const char *named_account = line->transfer_account;
  if (record->type == KASSA_QIF_BOOKING ? !read_parts (self, record, line, error)
                                        : kassa_qif_get_action (self->qif, record).is_transferred
                                              && !read_transferred_action (self, record, line, error))
    return FALSE;
  line->tags = kassa_statement_keep (self->statement, self->tags->str, KASSA_MAX_TEXT_LENGTH);
  if (!line->payee && uses_account_as_payee (self, record, line))
    line->payee = named_account;
  if (line->is_opening)
    line->transfer_account = NULL;
  if (line->transfer_account && self->account->name)
    name_transfer (self, line);
  return TRUE;
}

/* Which way the record's amount counts: 0 if it moves no cash. */
static int
get_cash_sign (const Reader *self, const KassaQifRecord *record)
{
  KassaQifAction action = kassa_qif_get_action (self->qif, record);
  const char *target = kassa_qif_get (self->qif, record, 'L'), *start = target ? strchr (target, '[') : NULL;
  g_autofree char *account = start ? g_strndup (start + 1, strcspn (start + 1, "]")) : NULL;

  return action.is_transferred && (!account || is_own_account (self, account)) ? 0 : action.sign;
}

static gboolean
read_booking (Reader *self, const KassaQifRecord *record, GError **error)
{
  const KassaQif *qif = self->qif;
  const KassaQifField *amount = kassa_qif_find (qif, record, kassa_qif_get (qif, record, 'T') ? 'T' : 'U');
  const char *payee = kassa_qif_get (qif, record, 'P'), *memo = kassa_qif_get (qif, record, 'M');
  KassaStatementLine line = { .line = g_array_index (qif->fields, KassaQifField, record->first_field).line,
                              .cleared = TRUE };

  if (!self->account)
    {
      self->account = kassa_statement_add_account (self->statement);
      self->account->name =
          kassa_statement_store_trimmed (self->statement, self->next_name, KASSA_MAX_NAME_LENGTH);
      self->account->kind = record->kind;
    }

  int sign = get_cash_sign (self, record);
  if (!sign || !amount || *amount->text == '\0')
    {
      kassa_statement_skip (self->statement, line.line, sign ? KASSA_SKIP_NO_AMOUNT : KASSA_SKIP_SECURITIES,
                            payee ? payee : memo);
      return TRUE;
    }
  if (!kassa_qif_read_amount (qif, amount, &line.amount, error)
      || !(line.date = kassa_date_read (kassa_qif_get (qif, record, 'D'), qif->date_order, line.line, error)))
    return FALSE;
  line.amount *= sign;
  line.is_opening = detect_opening (self, record);

  if (self->is_book && !read_book_fields (self, record, &line, error))
    return FALSE;
  if (!self->is_book)
    {
      kassa_narrative_describe (&(KassaNarrative){ .purpose = (char *) payee, .type = (char *) memo },
                                self->statement, &line);
      line.note = kassa_statement_store_trimmed (self->statement, payee ? memo : NULL, KASSA_MAX_TEXT_LENGTH);
    }
  g_array_append_val (self->account->lines, line);
  return TRUE;
}

static void
analyze_record (Reader *self, const KassaQifRecord *record)
{
  char *name = kassa_qif_get (self->qif, record, 'N');

  if (record->type == KASSA_QIF_ACCOUNT && name)
    g_hash_table_add (self->account_names, name);
  else if (record->type == KASSA_QIF_CATEGORY && name)
    ensure_category (self, name, kassa_qif_find (self->qif, record, 'I') != NULL);
  else if (record->type == KASSA_QIF_BOOKING)
    {
      self->has_booking_targets |=
          kassa_qif_get (self->qif, record, 'L') || kassa_qif_get (self->qif, record, '$');
      self->has_marks |= kassa_qif_get (self->qif, record, 'C') != NULL;
    }
  self->has_booking_targets |= record->type == KASSA_QIF_CATEGORY && name;
  self->is_book |= self->has_booking_targets
                   || (record->type == KASSA_QIF_INVESTMENT && kassa_qif_get (self->qif, record, 'L'));
}

static gboolean
read_qif (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
          GCancellable *cancellable, GError **error)
{
  g_auto (KassaQif) qif = { 0 };
  g_autoptr (GHashTable) account_names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) categories = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) category_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) legs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) classes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) tags = g_string_new (NULL);
  Reader self = { &qif,       statement,      FALSE, FALSE,   account_names,
                  categories, category_names, legs,  classes, tags };

  if (!kassa_qif_init (&qif, text, options, report, cancellable, error))
    return FALSE;
  for (guint i = 0; i < qif.records->len; i++)
    analyze_record (&self, &g_array_index (qif.records, KassaQifRecord, i));
  statement->is_book |= self.is_book;

  guint first_account = statement->accounts->len;
  for (guint i = 0; i < qif.records->len; i++)
    {
      const KassaQifRecord *record = &g_array_index (qif.records, KassaQifRecord, i);

      if (record->type == KASSA_QIF_ACCOUNT)
        {
          self.next_name = kassa_qif_get (&qif, record, 'N');
          self.account = NULL;
        }
      else if (record->type < KASSA_QIF_ACCOUNT
               && (g_cancellable_set_error_if_cancelled (cancellable, error)
                   || !read_booking (&self, record, error)))
        return FALSE;
    }
  if (statement->accounts->len == first_account && statement->categories->len == 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The file has neither bookings nor a balance"));
  /* Some programs repeat the account before each of its records. */
  return first_account > 0 || kassa_statement_join_accounts (statement, error);
}

static gboolean
detect_format (const char *text)
{
  return kassa_bank_starts_with (text, "^[ \\t]*!(Type[: ]|Account\\s*$|Option:)")
         || (kassa_bank_starts_with (text, "^\\^\\s*$") && kassa_bank_starts_with (text, "^D ?\\d")
             && kassa_bank_starts_with (text, "^T *[-+]?\\d"));
}

const KassaReader kassa_qif_reader = { detect_format, read_qif };
