#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Derives the direction of amounts from the rows' types, such as "Withdrawal", "Dividend" or "Buy". */

#define MAX_CACHED_TYPES 1000

static KassaTypeClass
classify_type (const KassaCsv *self, const char *cell)
{
  g_autofree char *type = kassa_words_normalize_identifier (cell);

  if (*type == '\0' || kassa_words_match_normalized (KASSA_WORDS_REVERSAL, type))
    return KASSA_TYPE_UNKNOWN;
  if (kassa_words_match_normalized (KASSA_WORDS_REFUND, type))
    return KASSA_TYPE_IN;
  if (kassa_words_match_normalized (KASSA_WORDS_CHARGE, type))
    return KASSA_TYPE_OUT;

  /* On a card's statement, a sale and interest are money out. */
  gboolean is_buy = self->has_securities && kassa_words_match_normalized (KASSA_WORDS_BUY, type);
  gboolean is_sell = self->has_securities && kassa_words_match_normalized (KASSA_WORDS_SELL, type);
  gboolean is_in = kassa_words_match_normalized (KASSA_WORDS_TYPE_IN, type)
                   || (self->has_securities && kassa_words_match_normalized (KASSA_WORDS_INTEREST, type));

  if (is_buy || is_sell)
    return is_buy == is_sell ? KASSA_TYPE_UNKNOWN : is_buy ? KASSA_TYPE_BUY : KASSA_TYPE_SELL;
  if (is_in == kassa_words_match_normalized (KASSA_WORDS_TYPE_OUT, type))
    return KASSA_TYPE_UNKNOWN;
  return is_in ? KASSA_TYPE_IN : KASSA_TYPE_OUT;
}

static KassaTypeClass
get_type_class (const KassaCsv *self, const char *cell)
{
  gpointer cached;

  if (g_hash_table_lookup_extended (self->type_classes, cell, NULL, &cached))
    return GPOINTER_TO_INT (cached);

  KassaTypeClass type_class = classify_type (self, cell);
  if (g_hash_table_size (self->type_classes) < MAX_CACHED_TYPES)
    g_hash_table_insert (self->type_classes, (char *) cell, GINT_TO_POINTER (type_class));
  return type_class;
}

static int
get_class_sign (KassaTypeClass type_class)
{
  return type_class == KASSA_TYPE_UNKNOWN                               ? 0
         : type_class == KASSA_TYPE_BUY || type_class == KASSA_TYPE_OUT ? -1
                                                                        : 1;
}

/* KASSA_TYPE_UNKNOWN also if two type columns disagree. */
static KassaTypeClass
classify_entry (const KassaCsv *self, const KassaCsvEntry *entry)
{
  KassaTypeClass found = KASSA_TYPE_UNKNOWN;

  if (self->has_typed_sections && entry->section_type)
    return entry->section_type;
  if (self->income_column >= 0)
    return kassa_words_match (KASSA_WORDS_TRUE,
                              kassa_csv_table_get (&self->table, entry->row, self->income_column))
               ? KASSA_TYPE_IN
               : KASSA_TYPE_OUT;

  for (int column = 0; column < self->n_columns; column++)
    if (self->is_type[column])
      {
        KassaTypeClass type_class =
            get_type_class (self, kassa_csv_table_get (&self->table, entry->row, column));

        if (get_class_sign (found) * get_class_sign (type_class) < 0)
          return KASSA_TYPE_UNKNOWN;
        found = MAX (found, type_class);
      }
  return found;
}

int
kassa_csv_get_sign_by_type (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return get_class_sign (classify_entry (self, entry));
}

static gboolean
is_income_flag (const KassaCsv *self, GArray *rows, int column)
{
  if (self->roles[column] != KASSA_COLUMN_NONE
      || !kassa_csv_title_has_words (self, column, KASSA_WORDS_INCOME_FLAG))
    return FALSE;
  for (guint i = 0; i < rows->len; i++)
    {
      const char *cell = kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), column);

      if (!kassa_words_match (KASSA_WORDS_TRUE, cell) && !kassa_words_match (KASSA_WORDS_FALSE, cell))
        return FALSE;
    }
  return TRUE;
}

void
kassa_csv_find_type_columns (KassaCsv *self, GArray *rows)
{
  gboolean has_type_column = FALSE;

  for (int column = 0; kassa_csv_is_inferred (self) && column < self->n_columns; column++)
    if (is_income_flag (self, rows, column))
      self->income_column = column;

  for (int column = 0; column < self->n_columns; column++)
    self->is_type[column] |=
        (self->roles[column] == KASSA_COLUMN_TYPE
         && !kassa_csv_title_has_words (self, column, KASSA_WORDS_PAYMENT_METHOD))
        || self->roles[column] == KASSA_COLUMN_DIRECTION
        || (!self->options->roles && kassa_csv_title_has_words (self, column, KASSA_WORDS_ACTION));
  for (int column = 0; column < self->n_columns; column++)
    has_type_column |= self->is_type[column];

  /* A broker's description may have the type, as in "Bought 10 shares". */
  int text = self->columns[KASSA_COLUMN_TEXT];
  for (guint i = 0; self->has_securities && !has_type_column && text >= 0 && i < rows->len; i++)
    self->is_type[text] |= kassa_words_match (
        KASSA_WORDS_BUY, kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), text));
}

gboolean
kassa_csv_has_mixed_types (const KassaCsv *self, GArray *entries)
{
  gboolean has_known = FALSE, has_unknown = FALSE;

  KASSA_CSV_FOREACH (entry, entries)
    *(classify_entry (self, entry) == KASSA_TYPE_UNKNOWN ? &has_unknown : &has_known) = TRUE;
  return has_known && has_unknown;
}

gboolean
kassa_csv_apply_types (KassaCsv *self, GError **error)
{
  guint n_positive[KASSA_N_TYPE_CLASSES] = { 0 }, n_negative[KASSA_N_TYPE_CLASSES] = { 0 };
  const KassaCsvEntry *first_positive[KASSA_N_TYPE_CLASSES] = { NULL };
  gboolean has_negative = FALSE;

  if (self->signs_settled || self->profile || self->options->unsigned_amounts
      || self->columns[KASSA_COLUMN_AMOUNT] < 0
      || (self->columns[KASSA_COLUMN_BALANCE] >= 0 && self->unsigned_amounts)
      || (!self->has_securities && !self->unsigned_amounts))
    return TRUE;
  KASSA_CSV_FOREACH (entry, self->entries)
    {
      KassaTypeClass type_class = classify_entry (self, entry);

      has_negative |= entry->amount < 0;
      n_negative[type_class] += entry->amount < 0;
      if (entry->amount > 0 && n_positive[type_class]++ == 0)
        first_positive[type_class] = entry;
    }

  /* Some brokers write no sign at all, and some write none for trades. */
  gboolean lacks_signs =
      n_positive[KASSA_TYPE_BUY] > n_negative[KASSA_TYPE_BUY]
      || n_positive[KASSA_TYPE_OUT] > n_negative[KASSA_TYPE_OUT] * (self->entries->len + 1);
  if (!lacks_signs)
    {
      self->signs_settled = has_negative ? n_negative[KASSA_TYPE_BUY] + n_negative[KASSA_TYPE_OUT]
                                               > n_negative[KASSA_TYPE_SELL] + n_negative[KASSA_TYPE_IN]
                                         : n_positive[KASSA_TYPE_UNKNOWN] == 0;
      return TRUE;
    }

  gboolean is_consistent = n_negative[KASSA_TYPE_BUY] + n_negative[KASSA_TYPE_SELL] == 0
                           && n_negative[KASSA_TYPE_IN] <= n_positive[KASSA_TYPE_IN] / 2
                           && (n_positive[KASSA_TYPE_OUT] == 0 || n_negative[KASSA_TYPE_OUT] == 0);
  if (is_consistent && n_positive[KASSA_TYPE_UNKNOWN] == 0)
    {
      KASSA_CSV_FOREACH (entry, self->entries)
        if (kassa_csv_get_sign_by_type (self, entry) < 0)
          entry->amount = -ABS (entry->amount);
      self->signs_settled = TRUE;
      return TRUE;
    }
  /* A positive tax among negative purchases is a refund. Other tables than brokers' have further evidence. */
  if (!self->has_securities || (n_positive[KASSA_TYPE_BUY] <= n_negative[KASSA_TYPE_BUY] && has_negative))
    return TRUE;

  const KassaCsvEntry *entry = first_positive[KASSA_TYPE_UNKNOWN] ? first_positive[KASSA_TYPE_UNKNOWN]
                               : first_positive[KASSA_TYPE_BUY]   ? first_positive[KASSA_TYPE_BUY]
                                                                  : first_positive[KASSA_TYPE_OUT];
  return kassa_csv_ask_for_sign (self, entry, error);
}
