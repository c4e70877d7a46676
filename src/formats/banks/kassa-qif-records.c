#include "formats/banks/kassa-qif-records.h"

#include "formats/banks/kassa-bank-entry.h"
#include "formats/common/kassa-amount-parser.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define MAX_RECORD_FIELDS 10000

/* Sets what the records after a line such as "!Type:Bank" are. */
static void
read_heading (const char *line, KassaQifRecord *record)
{
  static const struct
  {
    const char *name;
    KassaQifType type;
    KassaAccountKind kind;
  } types[] = {
    { "Cash", KASSA_QIF_BOOKING, KASSA_ACCOUNT_CASH },
    { "CCard", KASSA_QIF_BOOKING, KASSA_ACCOUNT_CARD },
    { "Oth L", KASSA_QIF_BOOKING, KASSA_ACCOUNT_LOAN },
    { "Invst", KASSA_QIF_INVESTMENT },
    { "Port", KASSA_QIF_INVESTMENT },
    { "Cat", KASSA_QIF_CATEGORY },
    { "Class", KASSA_QIF_OTHER },
    { "Tag", KASSA_QIF_OTHER },
    { "Memorized", KASSA_QIF_OTHER },
    { "Security", KASSA_QIF_OTHER },
    { "Prices", KASSA_QIF_OTHER },
    { "Payee", KASSA_QIF_OTHER },
    { "Budget", KASSA_QIF_OTHER },
    { "Invitem", KASSA_QIF_OTHER },
    { "Template", KASSA_QIF_OTHER },
  };

  if (g_ascii_strncasecmp (line, "!Account", strlen ("!Account")) == 0)
    record->type = KASSA_QIF_ACCOUNT;
  if (g_ascii_strncasecmp (line, "!Type", strlen ("!Type")) != 0)
    return;

  /* Translated programs translate "Bank", so any other type holds bookings. */
  line += strlen ("!Type") + strspn (line + strlen ("!Type"), ": ");
  record->type = KASSA_QIF_BOOKING;
  record->kind = KASSA_ACCOUNT_BANK;
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_ascii_strncasecmp (line, types[i].name, strlen (types[i].name)) == 0)
      {
        record->type = types[i].type;
        record->kind = types[i].kind;
      }
}

static gboolean
end_record (KassaQif *self, KassaQifRecord *record, GCancellable *cancellable, GError **error)
{
  guint n_rows = self->records->len;

  if (record->n_fields > 0)
    g_array_append_val (self->records, *record);
  record->first_field = self->fields->len;
  record->n_fields = 0;
  return kassa_bank_count_row (&n_rows, cancellable, error);
}

static gboolean
has_money (const KassaQifRecord *record)
{
  return record->type == KASSA_QIF_BOOKING || record->type == KASSA_QIF_INVESTMENT;
}

static gboolean
split_records (KassaQif *self, char *text, GCancellable *cancellable, GError **error)
{
  KassaQifRecord record = { 0 };
  /* A title above the first heading is no record. */
  gboolean in_title = kassa_bank_starts_with (text, "^\\s*!(Type|Account|Option)");
  guint number = 0;

  for (char *line; (line = kassa_bank_next_line (&text));)
    {
      KassaQifField field = { g_ascii_toupper (*g_strstrip (line)), ++number };

      in_title &= field.code != '!' && !(field.code == 'D' && kassa_parsed_date_matches (line + 1));
      if (in_title || field.code == '\0' || field.code == '\x1a')
        continue;
      if (field.code == '!' || field.code == '^')
        {
          if (!end_record (self, &record, cancellable, error))
            return FALSE;
          read_heading (line, &record);
          continue;
        }
      if (has_money (&record) && field.code == 'T' && kassa_qif_find (self, &record, 'T'))
        return kassa_fail (error, KASSA_ERROR_INVALID,
                           _ ("Line %u: the record has a second amount; a “^” is missing before it"), number);
      if (++record.n_fields > MAX_RECORD_FIELDS)
        return kassa_fail (error, KASSA_ERROR_LIMIT,
                           _ ("Line %u: an entry has too many elements; the limit is %d"), number,
                           MAX_RECORD_FIELDS);
      field.text = g_strchug (g_utf8_next_char (line));

      /* Quicken pads the years from 2000 to 2009 as in "1/ 2' 5". */
      char *year = has_money (&record) && field.code == 'D' ? strstr (field.text, "' ") : NULL;
      if (year && strlen (year) == 3)
        year[1] = '0';
      g_array_append_val (self->fields, field);
    }
  return end_record (self, &record, cancellable, error);
}

static gboolean
find_spellings (KassaQif *self, KassaReadReport *report, GError **error)
{
  KassaDateEvidence evidence = { 0 };
  const KassaQifField *unsure = NULL;
  char shown = 0;

  for (guint i = 0; i < self->records->len; i++)
    {
      const KassaQifRecord *record = &g_array_index (self->records, KassaQifRecord, i);
      KassaParsedAmount amount;

      KASSA_QIF_FOREACH_FIELD (field, self, record)
        if (has_money (record) && field->code == 'D')
          kassa_date_evidence_add (&evidence, field->text, field->line);
        else if (has_money (record) && strchr ("TU$", field->code)
                 && kassa_parsed_amount_from_text (field->text, &amount))
          {
            shown = shown ? shown : amount.decimal_mark;
            unsure = !unsure && amount.unsure_mark ? field : unsure;
          }
    }
  /* No program writes the year first in two digits. */
  evidence.year_is_last = TRUE;
  if (!self->date_order && !(self->date_order = kassa_date_evidence_decide (&evidence, report, error)))
    return FALSE;
  self->decimal_mark = self->decimal_mark ? self->decimal_mark : shown;
  if (self->decimal_mark || !unsure)
    return TRUE;
  report->question = KASSA_QUESTION_DECIMAL_MARK;
  return kassa_fail (
      error, KASSA_ERROR_AMBIGUOUS,
      _ ("Line %u: the amount “%s” is ambiguous, because “%c” could mark decimals or thousands"),
      unsure->line, unsure->text, *strpbrk (unsure->text, ".,"));
}

/* Programs differ in the fields that they write, and in their order. */
static char *
describe_layout (const KassaQif *self)
{
  GString *layout = g_string_new ("QIF ");

  for (guint i = 0; i < MIN (self->fields->len, 100); i++)
    {
      char code = g_array_index (self->fields, KassaQifField, i).code;

      if (code != '\0' && strchr ("DTUP", code) && !strchr (layout->str, code))
        g_string_append_c (layout, code);
    }
  return g_string_free_and_steal (layout);
}

gboolean
kassa_qif_init (KassaQif *self, char *text, const KassaReadOptions *options, KassaReadReport *report,
                GCancellable *cancellable, GError **error)
{
  *self = (KassaQif){ g_array_new (FALSE, FALSE, sizeof (KassaQifRecord)),
                      g_array_new (FALSE, FALSE, sizeof (KassaQifField)), options->date_order,
                      options->decimal_mark };
  if (!split_records (self, text, cancellable, error))
    return FALSE;
  report->layout = describe_layout (self);
  return find_spellings (self, report, error);
}

void
kassa_qif_clear (KassaQif *self)
{
  g_clear_pointer (&self->records, g_array_unref);
  g_clear_pointer (&self->fields, g_array_unref);
}

const KassaQifField *
kassa_qif_find (const KassaQif *self, const KassaQifRecord *record, char code)
{
  for (guint i = record->first_field; i < record->first_field + record->n_fields; i++)
    if (g_array_index (self->fields, KassaQifField, i).code == code)
      return &g_array_index (self->fields, KassaQifField, i);
  return NULL;
}

char *
kassa_qif_get (const KassaQif *self, const KassaQifRecord *record, char code)
{
  const KassaQifField *field = kassa_qif_find (self, record, code);

  return field && *field->text != '\0' ? field->text : NULL;
}

static int
get_action_sign (const char *action)
{
  static const char *const in[] = { "cash",   "xin",   "contribx", "sell",    "shtsell", "div", "intinc",
                                    "cglong", "cgmid", "cgshort",  "miscinc", "rtrncap", NULL };
  static const char *const out[] = { "xout", "withdrwx", "buy", "cvrshrt", "miscexp", "margint", NULL };

  return g_strv_contains (in, action) - g_strv_contains (out, action);
}

KassaQifAction
kassa_qif_get_action (const KassaQif *self, const KassaQifRecord *record)
{
  const char *name = record->type == KASSA_QIF_INVESTMENT ? kassa_qif_get (self, record, 'N') : NULL;

  if (!name)
    return (KassaQifAction){ 1 };

  g_autofree char *action = g_ascii_strdown (name, -1);
  if (get_action_sign (action) || !g_str_has_suffix (action, "x"))
    return (KassaQifAction){ get_action_sign (action) };
  action[strlen (action) - 1] = '\0';
  return (KassaQifAction){ get_action_sign (action), TRUE };
}

gboolean
kassa_qif_read_amount (const KassaQif *self, const KassaQifField *field, KassaMilli *amount, GError **error)
{
  KassaParsedAmount written;

  if (!kassa_parsed_amount_from_text (field->text, &written))
    return kassa_bank_read_amount (field->text, field->line, amount, error);
  *amount = kassa_parsed_amount_resolve (&written, self->decimal_mark);
  return TRUE;
}
