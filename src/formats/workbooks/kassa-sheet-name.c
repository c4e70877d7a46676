#include "formats/workbooks/kassa-sheet-name.h"

#include "formats/common/kassa-date-parser.h"

#define MAX_INDEX_DIGITS 2

static KassaUnsigned
get_direction (const char *word)
{
  static const char *const income_words[] = { "income",    "incomes",   "einnahmen", "revenus",   "recettes",
                                              "ingresos",  "entrate",   "receitas",  "inkomsten", "inkomster",
                                              "inntekter", "przychody", "tulot",     NULL };
  static const char *const expense_words[] = { "expense",  "expenses", "spending", "ausgaben", "depenses",
                                               "gastos",   "spese",    "uscite",   "despesas", "uitgaven",
                                               "utgifter", "wydatki",  "menot",    NULL };
  g_autofree char *folded = kassa_text_fold_for_search (word);

  return g_strv_contains (income_words, folded)    ? KASSA_UNSIGNED_IN
         : g_strv_contains (expense_words, folded) ? KASSA_UNSIGNED_OUT
                                                   : KASSA_UNSIGNED_AUTO;
}

static gboolean
is_period (const char *word)
{
  g_autofree char *date = g_strdup_printf ("1 %s 2000", word);

  if (g_ascii_isdigit (*word))
    return g_regex_match_simple ("^(19|20)[0-9]{2}([01][0-9]([0-3][0-9])?)?$", word, 0, 0);
  return g_ascii_strcasecmp (word, "q") == 0 || kassa_parsed_date_matches (date);
}

KassaSheetName
kassa_sheet_name_parse (const char *name)
{
  g_autoptr (GRegex) word_pattern = g_regex_new ("[0-9]+|[\\pL\\pM'’]+", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GString *account = g_string_new (NULL);
  KassaSheetName result = { 0 };
  guint direction_count = 0;

  for (g_regex_match (word_pattern, name, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *word = g_match_info_fetch (match, 0);
      KassaUnsigned direction = get_direction (word);

      /* "Income and expenses" has no direction. */
      if (direction)
        result.direction = direction_count++ == 0 ? direction : KASSA_UNSIGNED_AUTO;
      if (g_ascii_isdigit (*word) && strlen (word) <= MAX_INDEX_DIGITS)
        result.has_index = TRUE;
      else if (direction || is_period (word))
        result.is_part = TRUE;
      else
        g_string_append_printf (account, "%s%s", account->len > 0 ? " " : "", word);
    }
  result.account = g_string_free_and_steal (account);
  return result;
}
