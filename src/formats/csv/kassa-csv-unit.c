#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Decides whether plain integers are whole amounts or cents. */

#define MAX_SAMPLE_ROWS 300
/* Hardly any payment is below this number of cents, and no salary or rent below the second. */
#define MIN_PAYMENT_CENTS 99
#define MIN_SALARY_CENTS 10000

/* Forint amounts are integers, although ISO 4217 gives that currency two decimals. */
static gboolean
has_cents (const KassaCurrency *currency)
{
  return !currency || (currency->digits == 2 && !g_str_equal (currency->code, "HUF"));
}

/* Ten crowns buy about as much as a euro or a dollar. */
static int
get_price_scale (const KassaCurrency *currency)
{
  static const char *const crowns[] = { "SEK", "NOK", "DKK", "CZK", NULL };

  return currency && g_strv_contains (crowns, currency->code) ? 10 : 1;
}

/* The column of the entry's amount. */
static int
find_amount_column (const KassaCsv *self, const KassaCsvEntry *entry)
{
  for (KassaColumnRole role = KASSA_COLUMN_AMOUNT; role <= KASSA_COLUMN_IN; role++)
    if (kassa_csv_get_magnitude (self, entry->row, kassa_csv_get_money_column (self, entry->row, role)) != 0)
      return kassa_csv_get_money_column (self, entry->row, role);
  return -1;
}

/* The first entry that may be in cents, or NULL if the amounts are too small to be. Interest and fees are
 * small in either unit. */
static const KassaCsvEntry *
find_ambiguous_entry (const KassaCsv *self)
{
  const KassaCsvEntry *first = NULL;
  guint n_small = 0, n_large = 0;

  for (guint i = 0; i < MIN (self->entries->len, MAX_SAMPLE_ROWS); i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (self->entries, i);
      const KassaCurrency *currency = entry->currency ? entry->currency : self->options->evidence.currency;
      KassaMilli number = kassa_csv_get_magnitude (self, entry->row, find_amount_column (self, entry)) / 1000;

      if (number == 0 || !has_cents (currency))
        continue;
      number /= get_price_scale (currency);
      if (number < MIN_PAYMENT_CENTS)
        n_small += !kassa_csv_entry_has_words (self, entry, KASSA_WORDS_INTEREST)
                   && !kassa_csv_entry_has_words (self, entry, KASSA_WORDS_CENT_AMOUNT);
      else if (number < MIN_SALARY_CENTS && !kassa_csv_entry_has_words (self, entry, KASSA_WORDS_CENT_AMOUNT)
               && (kassa_csv_entry_has_words (self, entry, KASSA_WORDS_SALARY)
                   || kassa_csv_entry_has_words (self, entry, KASSA_WORDS_RENT)))
        return NULL;
      else if (n_large++ == 0)
        first = entry;
    }
  /* People do not type cents, so in their own sheet one small amount is enough. */
  if (n_small > 0 && kassa_csv_is_own_sheet (self, &(KassaStatementAccount){ 0 }))
    return NULL;
  return 2 * n_small < n_large ? first : NULL;
}

gboolean
kassa_csv_settle_unit (KassaCsv *self, gboolean has_formatted_amounts, GError **error)
{
  /* A saved answer must not divide the whole amounts of a file that also has decimals. */
  KassaAmountUnit answer = has_formatted_amounts ? KASSA_AMOUNT_UNIT_AUTO : self->options->amount_unit;

  if (!has_formatted_amounts)
    self->report->relevant_questions |= 1u << KASSA_QUESTION_AMOUNT_UNIT;
  self->is_in_cents =
      answer ? answer == KASSA_AMOUNT_UNIT_CENTS
             : kassa_csv_title_has_words (
                   self, MAX (self->columns[KASSA_COLUMN_AMOUNT], self->columns[KASSA_COLUMN_OUT]),
                   KASSA_WORDS_CENTS);
  /* A balance in the title or footer may have shown a decimal mark. Brokers do not count in cents. */
  if (answer || self->is_in_cents || self->profile || has_formatted_amounts || self->decimal_mark
      || self->has_securities)
    return TRUE;

  const KassaCsvEntry *entry = find_ambiguous_entry (self);
  return !entry
         || kassa_csv_ask (self, KASSA_QUESTION_AMOUNT_UNIT, error,
                           _ ("Line %u: no amount has decimals, so “%s” could be in cents"),
                           kassa_csv_get_line (self, entry->row),
                           kassa_csv_table_get (&self->table, entry->row, find_amount_column (self, entry)));
}
