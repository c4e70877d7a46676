#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Decides whether a row with a reversal flag, or with an unusual sign for its column, is a reversal. */

/* An explicit minus in at most this fraction of a column's rows is deliberate. */
#define RARE_MINUS_DIVISOR 5

static void
negate_entries (GArray *entries, GArray *indices)
{
  for (guint i = 0; i < indices->len; i++)
    kassa_csv_get_entry (entries, g_array_index (indices, guint, i))->amount *= -1;
}

/* Of two equal fits, a balance of what is owed scores less. */
static guint
score_balance_fit (GArray *entries)
{
  g_autoptr (GArray) copy = g_array_copy (entries);
  KassaBalanceFit fit = kassa_csv_order_entries (copy);

  return 2 * fit.n_fits - fit.reading.owed;
}

/* Negates the entries at `indices` if the running balance then fits better. FALSE if it fits equally. */
static gboolean
settle_by_balance (KassaCsv *self, GArray *indices)
{
  guint score_as_read = score_balance_fit (self->entries);

  negate_entries (self->entries, indices);

  guint score_negated = score_balance_fit (self->entries);
  if (score_negated <= score_as_read)
    negate_entries (self->entries, indices);
  return score_negated != score_as_read;
}

static char *
dup_payment_key (const KassaCsv *self, const KassaCsvEntry *entry, KassaMilli amount)
{
  g_autofree char *payee = kassa_csv_dup_payee (self, entry);

  return g_strdup_printf ("%" G_GINT64_FORMAT " %s", amount, payee);
}

static gboolean
is_flag_set (const KassaCsv *self, const KassaCsvEntry *entry, int column)
{
  const char *flag = kassa_csv_table_get (&self->table, entry->row, column);

  return !kassa_csv_is_blank (flag) && !kassa_words_match (KASSA_WORDS_FALSE, flag);
}

/* A flagged row may have its true direction or that of its original, or may be the cancelled original. */
void
kassa_csv_apply_reversal_flags (KassaCsv *self)
{
  int column = self->profile ? -1 : kassa_csv_find_title (self, KASSA_WORDS_REVERSAL_FLAG);
  g_autoptr (GArray) flagged = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; column >= 0 && i < self->entries->len; i++)
    if (is_flag_set (self, kassa_csv_get_entry (self->entries, i), column))
      g_array_append_val (flagged, i);
  if (flagged->len == 0 || settle_by_balance (self, flagged))
    return;

  g_autoptr (GHashTable) originals = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) amounts = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  gboolean marks_originals = kassa_csv_title_has_words (self, column, KASSA_WORDS_REVERSED_FLAG);

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      g_hash_table_add (amounts, g_memdup2 (&entry->amount, sizeof entry->amount));
      if (!is_flag_set (self, entry, column))
        g_hash_table_add (originals, dup_payment_key (self, entry, entry->amount));
    }
  for (guint i = 0; i < flagged->len; i++)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (self->entries, g_array_index (flagged, guint, i));
      g_autofree char *key = dup_payment_key (self, entry, entry->amount);
      gboolean has_equal = g_hash_table_contains (originals, key),
               has_opposite = g_hash_table_contains (amounts, &(KassaMilli){ -entry->amount });

      if (has_equal && !has_opposite && !marks_originals)
        entry->amount *= -1;
      else if (!has_opposite || (has_equal && !marks_originals))
        entry->doubtful_cell = kassa_csv_get_title (self, column);
    }
}

gboolean
kassa_csv_settle_mixed_signs (KassaCsv *self, KassaColumnRole role, GError **error)
{
  int sign = role == KASSA_COLUMN_OUT ? -1 : 1;
  g_autoptr (GArray) unusual = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GHashTable) reversals = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  int other_column = self->columns[role == KASSA_COLUMN_OUT ? KASSA_COLUMN_IN : KASSA_COLUMN_OUT];
  guint n_usual = 0;

  for (guint i = 0; i < self->entries->len; i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (self->entries, i);

      if (entry->amount == 0 || kassa_csv_get_magnitude (self, entry->row, other_column) != 0)
        continue;
      if (entry->amount * sign < 0)
        g_array_append_val (unusual, i);
      else
        n_usual++;
    }
  if (unusual->len == 0 || settle_by_balance (self, unusual))
    return TRUE;
  KASSA_CSV_FOREACH (entry, self->entries)
    if (entry->amount * sign > 0)
      g_hash_table_add (reversals, dup_payment_key (self, entry, -entry->amount));
  for (guint i = 0; i < unusual->len; i++)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (self->entries, g_array_index (unusual, guint, i));
      g_autofree char *key = dup_payment_key (self, entry, entry->amount);
      const char *cell = kassa_csv_get_money (self, entry->row, role);
      KassaUnsigned answer = self->options->unsigned_amounts;

      if (g_hash_table_contains (reversals, key)
          || kassa_csv_entry_has_words (self, entry, KASSA_WORDS_REVERSAL)
          || kassa_csv_entry_has_words (self, entry, sign < 0 ? KASSA_WORDS_MONEY_IN : KASSA_WORDS_REFUND)
          || (sign < 0 && kassa_csv_entry_has_words (self, entry, KASSA_WORDS_CARD_PAYOFF))
          || kassa_csv_get_sign_by_type (self, entry) == -sign
          || (strpbrk (cell, "-(") && RARE_MINUS_DIVISOR * unusual->len <= n_usual + unusual->len))
        continue;
      self->report->relevant_questions |= 1u << KASSA_QUESTION_UNSIGNED;
      if (!answer)
        return kassa_csv_ask (
            self, KASSA_QUESTION_UNSIGNED, error,
            _ ("Line %u: “%s” has another sign than other amounts in its column, and could be money in or out"),
            kassa_csv_get_line (self, entry->row), cell);
      entry->amount = ABS (entry->amount) * (answer == KASSA_UNSIGNED_IN ? 1 : -1);
    }
  return TRUE;
}
