#include "formats/common/kassa-format.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name, *label;
} roles[KASSA_N_COLUMN_ROLES] = {
  [KASSA_COLUMN_NONE] = { "-", N_ ("Not Used") },
  [KASSA_COLUMN_DATE] = { "date", N_ ("Date") },
  [KASSA_COLUMN_AMOUNT] = { "amount", N_ ("Amount") },
  [KASSA_COLUMN_OUT] = { "out", N_ ("Money Out") },
  [KASSA_COLUMN_IN] = { "in", N_ ("Money In") },
  [KASSA_COLUMN_DIRECTION] = { "direction", N_ ("Debit or Credit") },
  [KASSA_COLUMN_FEE] = { "fee", N_ ("Fee") },
  [KASSA_COLUMN_BALANCE] = { "balance", N_ ("Balance") },
  [KASSA_COLUMN_CURRENCY] = { "currency", N_ ("Currency") },
  [KASSA_COLUMN_PAYEE] = { "payee", N_ ("Payee") },
  [KASSA_COLUMN_PAYER] = { "payer", N_ ("Payer") },
  [KASSA_COLUMN_TEXT] = { "text", N_ ("Description") },
  [KASSA_COLUMN_TYPE] = { "type", N_ ("Payment Type") },
  [KASSA_COLUMN_NOTE] = { "note", N_ ("Note") },
  [KASSA_COLUMN_CATEGORY] = { "category", N_ ("Category") },
  [KASSA_COLUMN_STATUS] = { "status", N_ ("Status") },
  [KASSA_COLUMN_ACCOUNT] = { "account", N_ ("Own Account") },
  [KASSA_COLUMN_ID] = { "id", N_ ("Bank’s ID") },
  [KASSA_COLUMN_PURCHASE_DATE] = { "purchase-date", N_ ("Purchase Date") },
};

/* The choices are in the order of the option's enum. */
/* clang-format off */
static const KassaQuestionInfo questions[KASSA_QUESTION_COLUMNS] = {
  [KASSA_QUESTION_DATE_ORDER] = { "date-order", N_ ("Date Order"),
    { { "dmy", N_ ("Day First") }, { "mdy", N_ ("Month First") }, { "ymd", N_ ("Year First") } } },
  [KASSA_QUESTION_DECIMAL_MARK] = { "decimal-mark", N_ ("Decimal Mark"),
    { { "point", N_ ("Point (1,234.56)") }, { "comma", N_ ("Comma (1.234,56)") } } },
  [KASSA_QUESTION_UNSIGNED] = { "unsigned", N_ ("Amounts Without a Sign"),
    { { "in", N_ ("Money In") }, { "out", N_ ("Money Out") }, { "mixed", N_ ("Money Out, Except Income") } } },
  [KASSA_QUESTION_FEES] = { "fees", N_ ("Fees"),
    { { "included", N_ ("Part of the Amount") }, { "added", N_ ("Charged on Top") } } },
  [KASSA_QUESTION_UNKNOWN_STATES] = { "unknown-status", N_ ("Rows With an Unknown Status"),
    { { "review", N_ ("Ask in Review") }, { "book", N_ ("Book Them") }, { "skip", N_ ("Skip Them") } } },
  [KASSA_QUESTION_CATEGORIES] = { "categories", N_ ("The File’s Categories"),
    { { "create", N_ ("Create Missing Ones") }, { "existing", N_ ("Use Only Existing Ones") } } },
  [KASSA_QUESTION_AMOUNT_UNIT] = { "amount-unit", N_ ("Amounts Without Decimals"),
    { { "whole", N_ ("Whole Amounts") }, { "cents", N_ ("Cents") } } },
  [KASSA_QUESTION_ENCODING] = { "encoding", N_ ("Text Encoding"),
    { { "windows-1252", N_ ("Western European") }, { "windows-1250", N_ ("Central European") },
      { "windows-1257", N_ ("Baltic") } } },
};
/* clang-format on */

const KassaQuestionInfo *
kassa_question_get_info (KassaQuestion question)
{
  return &questions[question];
}

int
kassa_question_parse_answer (KassaQuestion question, const char *name)
{
  for (int i = 0; name && questions[question].choices[i].name; i++)
    if (g_ascii_strcasecmp (name, questions[question].choices[i].name) == 0)
      return i + 1;
  return 0;
}

int
kassa_read_options_get_answer (const KassaReadOptions *self, KassaQuestion question)
{
  const int answers[KASSA_QUESTION_COLUMNS] = {
    [KASSA_QUESTION_DATE_ORDER] = self->date_order,
    [KASSA_QUESTION_DECIMAL_MARK] = (self->decimal_mark != 0) + (self->decimal_mark == ','),
    [KASSA_QUESTION_UNSIGNED] = self->unsigned_amounts,
    [KASSA_QUESTION_FEES] = self->fees,
    [KASSA_QUESTION_UNKNOWN_STATES] = self->unknown_states,
    [KASSA_QUESTION_CATEGORIES] = self->categories,
    [KASSA_QUESTION_AMOUNT_UNIT] = self->amount_unit,
    [KASSA_QUESTION_ENCODING] = self->encoding,
  };

  return answers[question];
}

void
kassa_read_options_set_answer (KassaReadOptions *self, KassaQuestion question, int answer)
{
  if (question == KASSA_QUESTION_DATE_ORDER)
    self->date_order = answer;
  else if (question == KASSA_QUESTION_DECIMAL_MARK)
    self->decimal_mark = "\0.,"[answer];
  else if (question == KASSA_QUESTION_UNSIGNED)
    self->unsigned_amounts = answer;
  else if (question == KASSA_QUESTION_FEES)
    self->fees = answer;
  else if (question == KASSA_QUESTION_UNKNOWN_STATES)
    self->unknown_states = answer;
  else if (question == KASSA_QUESTION_CATEGORIES)
    self->categories = answer;
  else if (question == KASSA_QUESTION_AMOUNT_UNIT)
    self->amount_unit = answer;
  else if (question == KASSA_QUESTION_ENCODING)
    self->encoding = answer;
}

const char *
kassa_column_role_get_name (KassaColumnRole role)
{
  return roles[role].name;
}

const char *
kassa_column_role_get_label (KassaColumnRole role)
{
  return _ (roles[role].label);
}

char *
kassa_column_roles_list_names (void)
{
  GString *names = g_string_new (NULL);

  for (KassaColumnRole role = 0; role < KASSA_N_COLUMN_ROLES; role++)
    g_string_append_printf (names, "%s%s", role > 0 ? ", " : "", roles[role].name);
  return g_string_free_and_steal (names);
}

GArray *
kassa_column_roles_parse (const char *text, GError **error)
{
  g_autoptr (GArray) parsed = g_array_new (FALSE, FALSE, sizeof (KassaColumnRole));
  g_auto (GStrv) names = g_strsplit (text, ",", -1);

  for (guint i = 0; names[i]; i++)
    {
      KassaColumnRole role = 0;

      g_strstrip (names[i]);
      while (*names[i] != '\0' && role < KASSA_N_COLUMN_ROLES
             && g_ascii_strcasecmp (names[i], roles[role].name) != 0)
        role++;
      if (role == KASSA_N_COLUMN_ROLES)
        {
          g_autofree char *known = kassa_column_roles_list_names ();

          g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("%s takes one of %s, not “%s”"),
                       "--columns", known, names[i]);
          return NULL;
        }
      g_array_append_val (parsed, role);
    }
  return g_steal_pointer (&parsed);
}

void
kassa_read_report_clear (KassaReadReport *self)
{
  g_clear_pointer (&self->columns, g_array_unref);
  g_strfreev (self->sheets);
  g_free (self->profile);
  g_free (self->layout);
  *self = (KassaReadReport){ 0 };
}
