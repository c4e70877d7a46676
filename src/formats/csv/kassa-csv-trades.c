#include "formats/csv/kassa-csv-private.h"

#include <math.h>

/* Uses the quantities and prices in a broker's table. */

#define MAX_SAMPLE_ROWS 50

int
kassa_csv_find_title (const KassaCsv *self, KassaWords words)
{
  for (int column = 0; self->header >= 0 && column < self->n_columns; column++)
    if (kassa_csv_title_has_words (self, column, words))
      return column;
  return -1;
}

/* The cell's absolute value with all its decimals, in thousandths; or 0. */
static double
read_magnitude (const KassaCsv *self, const KassaCsvEntry *entry, int column)
{
  KassaParsedAmount number;

  return kassa_parsed_number_from_text (kassa_csv_table_get (&self->table, entry->row, column), &number)
             ? (double) ABS (kassa_parsed_amount_resolve (&number, self->decimal_mark)) + number.remainder
             : 0;
}

static gboolean
holds_trade_sides (const KassaCsv *self, GArray *rows, int column)
{
  guint n_rows = MIN (rows->len, MAX_SAMPLE_ROWS), n_sides = 0;

  for (guint i = 0; i < n_rows; i++)
    {
      const char *cell = kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), column);

      n_sides += !strchr (cell, ' ')
                 && (kassa_words_match (KASSA_WORDS_BUY, cell) || kassa_words_match (KASSA_WORDS_SELL, cell));
    }
  return 3 * n_sides > n_rows;
}

/* A shopping list has quantities and prices too, but no column of "Buy" and "Sell". */
void
kassa_csv_detect_securities (KassaCsv *self, GArray *rows)
{
  gboolean has_prices = kassa_csv_find_title (self, KASSA_WORDS_QUANTITY) >= 0
                        && kassa_csv_find_title (self, KASSA_WORDS_UNIT_PRICE) >= 0;

  self->has_securities = kassa_csv_find_title (self, KASSA_WORDS_SECURITY) >= 0;
  for (int column = 0; (has_prices || self->has_securities) && column < self->n_columns; column++)
    {
      self->is_type[column] = holds_trade_sides (self, rows, column);
      self->has_securities |= self->is_type[column];
    }
}

static KassaFees
infer_trade_fees (const KassaCsv *self)
{
  /* An option is for 100 shares, and a price may be in pence or percent. */
  static const double multipliers[] = { 1, 100, 0.01 };
  int quantity = kassa_csv_find_title (self, KASSA_WORDS_QUANTITY),
      price = kassa_csv_find_title (self, KASSA_WORDS_UNIT_PRICE);
  guint n_included = 0, n_added = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    for (guint i = 0; entry->fee != 0 && i < G_N_ELEMENTS (multipliers); i++)
      {
        double gross = multipliers[i] * read_magnitude (self, entry, quantity)
                       * read_magnitude (self, entry, price) / 1000;
        double difference = fabs ((double) ABS (entry->amount) - gross), fee = (double) entry->fee;

        n_included += gross > fee && fabs (difference - fee) < fee / 4;
        n_added += gross > fee && difference < fee / 4;
      }
  /* With a price in another currency the arithmetic tells nothing, but a total is all that was paid. */
  if (n_included + n_added == 0 && kassa_csv_is_broker_total (self, self->columns[KASSA_COLUMN_AMOUNT]))
    return KASSA_FEES_INCLUDED;
  return n_included > 4 * n_added   ? KASSA_FEES_INCLUDED
         : n_added > 4 * n_included ? KASSA_FEES_ADDED
                                    : KASSA_FEES_AUTO;
}

KassaFees
kassa_csv_infer_fees (const KassaCsv *self)
{
  int amount = self->columns[KASSA_COLUMN_AMOUNT];

  if (kassa_csv_title_has_words (self, amount, KASSA_WORDS_WITH_FEES))
    return KASSA_FEES_INCLUDED;
  if (kassa_csv_title_has_words (self, amount, KASSA_WORDS_WITHOUT_FEES))
    return KASSA_FEES_ADDED;
  return self->has_securities ? infer_trade_fees (self) : KASSA_FEES_AUTO;
}
