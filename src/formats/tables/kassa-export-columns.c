#include "formats/tables/kassa-export-columns.h"

#define MAX_VALUE_LENGTH 40

const char *const kassa_export_titles[KASSA_N_EXPORT_COLUMNS + 1] = {
  [KASSA_EXPORT_DATE] = "Date",
  [KASSA_EXPORT_ACCOUNT] = "Account",
  [KASSA_EXPORT_AMOUNT] = "Amount",
  [KASSA_EXPORT_CURRENCY] = "Currency",
  [KASSA_EXPORT_PAYEE] = "Payee",
  [KASSA_EXPORT_CATEGORY] = "Category",
  [KASSA_EXPORT_TAGS] = "Tags",
  [KASSA_EXPORT_NOTE] = "Note",
  [KASSA_EXPORT_OTHER_ACCOUNT] = "Transfer Account",
  [KASSA_EXPORT_CLEARED] = "Cleared",
  [KASSA_EXPORT_PART] = "Part",
  [KASSA_EXPORT_PART_NOTE] = "Part Note",
  [KASSA_EXPORT_PAYER] = "Paid By",
  [KASSA_EXPORT_SHARES] = "Shares",
  [KASSA_EXPORT_GROUP] = "Category Group",
  [KASSA_EXPORT_INCOME] = "Income Category",
  [KASSA_EXPORT_BANK_TEXT] = "Statement Text",
  [KASSA_EXPORT_NUMBER] = "Account Number",
  [KASSA_EXPORT_KIND] = "Account Kind",
  [KASSA_EXPORT_OFF_BUDGET] = "Off Budget",
  [KASSA_EXPORT_ARCHIVED] = "Archived",
  [KASSA_EXPORT_CONFIRMED] = "Balance Confirmed",
  [KASSA_EXPORT_ID] = "Kassa ID",
};

/* Rules out most texts by their first letters, without the regular expression below. */
static gboolean
may_be_value (const char *text)
{
  /* The starts of its words, and of "true" after the "t". */
  static const char letter_pairs[] = "am pm ja fe ma ap ju au se oc no de fa ru";
  const char *rest = text;

  /* For so many characters, strspn() builds a table at each call. */
  while (*rest && strchr ("0123456789- .,:/%()$etET", *rest))
    rest++;
  if (!g_ascii_isalpha (rest[0]))
    return TRUE;
  return g_ascii_isalpha (rest[1])
         && strstr (letter_pairs,
                    (const char[]){ g_ascii_tolower (rest[0]), g_ascii_tolower (rest[1]), '\0' });
}

gboolean
kassa_export_needs_text_prefix (const char *text)
{
  static GRegex *like_a_value;
  gunichar first = g_utf8_get_char (text);

  /* A formula, also with a full-width sign; an error; a sum of money; or a number, date or time. */
  if (*text == '\0' || strchr ("=+-@#$", *text) || *text == KASSA_EXPORT_TEXT_PREFIX
      || g_unichar_isspace (first) || (first >= 0x80 && g_utf8_strchr ("＝＋－＠€£¥", -1, first)))
    return *text != '\0';
  if (strlen (text) > MAX_VALUE_LENGTH)
    return text[strspn (text, "0123456789 .,")] == '\0';
  if (!may_be_value (text))
    return FALSE;
  if (g_once_init_enter_pointer (&like_a_value))
    g_once_init_leave_pointer (
        &like_a_value,
        g_regex_new (
            "^(?:true|false|(?=.*\\d)(?:[-\\d .,:/%()€£$et]|[ap]m|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)*+)$",
            G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL));
  return g_regex_match (like_a_value, text, 0, NULL);
}

void
kassa_csv_append_text (GString *out, const char *text)
{
  if (*text == '\0')
    return;
  g_string_append_c (out, '"');
  if (kassa_export_needs_text_prefix (text))
    g_string_append_c (out, KASSA_EXPORT_TEXT_PREFIX);
  for (const char *quote; (quote = strchr (text, '"')); text = quote + 1)
    g_string_append_c (g_string_append_len (out, text, quote + 1 - text), '"');
  g_string_append_c (g_string_append (out, text), '"');
}
