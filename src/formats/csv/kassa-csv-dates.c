#include "formats/common/kassa-date-order.h"
#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

#define MAX_SAMPLE_ROWS 1000
#define MAX_COMPACT_DAYS 45
#define MIN_DAYS_WITHOUT_LOCALE 4
#define MIN_DAYS_WITH_PURCHASE 3
#define MAX_POSTING_DAYS 7
#define MAX_RECENT_DAYS 14
#define MIN_SWAPPED_DAYS 4

static gboolean
repeats_date (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return entry != kassa_csv_get_entry (self->entries, 0)
         && g_str_equal (kassa_csv_get_date_cell (self, entry), kassa_csv_get_date_cell (self, entry - 1));
}

/* The entries' dates under one order of day and month. */
typedef struct
{
  guint n_rising, n_falling;
  gboolean has_equal_steps;
  int span; /* in days */
  KassaDate last;
} Sequence;

/* The entry's date in one reading, or 0. */
typedef KassaDate (*DateReader) (const KassaCsv *self, const KassaCsvEntry *entry, KassaDateOrder order);

static KassaDate
parse_date (const KassaCsv *self, const KassaCsvEntry *entry, KassaDateOrder order)
{
  return kassa_date_read (kassa_csv_get_date_cell (self, entry), order, 0, NULL);
}

static Sequence
measure_sequence (const KassaCsv *self, DateReader read_date, KassaDateOrder order)
{
  Sequence sequence = { .has_equal_steps = TRUE };
  KassaDate previous = 0, first = KASSA_DATE_MAX, last = 0;
  int previous_step = 0;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      KassaDate date = read_date (self, entry, order);

      if (!date || date == previous)
        continue;
      if (previous)
        {
          int step = kassa_date_days_between (previous, date);

          sequence.n_rising += step > 0;
          sequence.n_falling += step < 0;
          sequence.has_equal_steps &= previous_step == 0 || step == previous_step;
          previous_step = step;
        }
      previous = date;
      first = MIN (first, date);
      last = MAX (last, date);
    }
  sequence.span = last ? kassa_date_days_between (first, last) : 0;
  sequence.last = last;
  return sequence;
}

static gboolean
is_sorted (const Sequence *sequence)
{
  return sequence->n_rising == 0 || sequence->n_falling == 0;
}

/* The order that is usual where the file's headings and currency are from, or KASSA_DATE_ORDER_AUTO. */
static KassaDateOrder
infer_locale_order (const KassaCsv *self)
{
  gboolean is_month_first = FALSE;
  gboolean is_day_first =
      self->header >= 0
      && !kassa_csv_title_has_words (self, self->columns[KASSA_COLUMN_DATE], KASSA_WORDS_ENGLISH_DATE);

  for (guint row = 0; row < MIN (self->table.rows->len, self->body + MAX_SAMPLE_ROWS); row++)
    for (int column = 0; column < self->n_columns; column++)
      {
        const char *cell = kassa_csv_table_get (&self->table, row, column);
        gboolean is_money =
            self->roles[column] >= KASSA_COLUMN_AMOUNT && self->roles[column] <= KASSA_COLUMN_CURRENCY;
        const KassaCurrency *currency = is_money ? kassa_written_currency_find (cell) : NULL;
        KassaParsedAmount amount;

        is_month_first |= (is_money || !self->is_text[column] || self->is_type[column] || row < self->body)
                          && kassa_words_match (KASSA_WORDS_US_BANKING, cell);
        is_day_first |= row < self->body && kassa_words_match (KASSA_WORDS_COMMONWEALTH_BANKING, cell);
        is_day_first |=
            (currency && !strstr ("USD CAD PHP", currency->code))
            || (is_money && kassa_parsed_amount_from_text (cell, &amount) && amount.decimal_mark == ',');
      }
  return is_day_first == is_month_first ? KASSA_DATE_ORDER_AUTO
         : is_day_first                 ? KASSA_DATE_ORDER_DMY
                                        : KASSA_DATE_ORDER_MDY;
}

/* Payments on one day of each month go to the same few payees. */
static gboolean
has_distinct_payees (const KassaCsv *self)
{
  g_autoptr (GHashTable) payees = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_rows = MIN (self->entries->len, MAX_SAMPLE_ROWS);

  for (guint i = 0; i < n_rows; i++)
    g_hash_table_add (payees, kassa_csv_dup_payee (self, kassa_csv_get_entry (self->entries, i)));
  return 2 * g_hash_table_size (payees) > n_rows;
}

static gboolean
has_purchase (const KassaCsv *self)
{
  for (guint i = 0; i < MIN (self->entries->len, MAX_SAMPLE_ROWS); i++)
    if (kassa_csv_entry_has_words (self, kassa_csv_get_entry (self->entries, i), KASSA_WORDS_SHOP))
      return TRUE;
  return FALSE;
}

/* Whether under `order` each date in `column` is within days of its row's date. With one constant distance,
 * it could as well be a due date a month later. */
static gboolean
is_near_row_dates (const KassaCsv *self, int column, KassaDateOrder order)
{
  gboolean has_distance = FALSE, is_constant = self->roles[column] != KASSA_COLUMN_PURCHASE_DATE;
  int previous = G_MAXINT;

  for (guint i = 0; i < MIN (self->entries->len, MAX_SAMPLE_ROWS); i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (self->entries, i);
      KassaDate date = kassa_date_read (kassa_csv_get_date_cell (self, entry), order, 0, NULL),
                other =
                    kassa_date_read (kassa_csv_table_get (&self->table, entry->row, column), order, 0, NULL);

      if (!date || !other)
        continue;

      int distance = kassa_date_days_between (date, other);
      if (ABS (distance) > MAX_POSTING_DAYS)
        return FALSE;
      has_distance = TRUE;
      is_constant &= distance != 0 && (previous == G_MAXINT || distance == previous);
      previous = distance;
    }
  return has_distance && !is_constant;
}

/* A purchase date or value date is days from the booking date, not months. */
static KassaDateOrder
infer_order_by_second_date (const KassaCsv *self)
{
  for (int column = 0; column < self->n_columns; column++)
    {
      gboolean is_day_first = is_near_row_dates (self, column, KASSA_DATE_ORDER_DMY);

      if (is_day_first != is_near_row_dates (self, column, KASSA_DATE_ORDER_MDY))
        return is_day_first ? KASSA_DATE_ORDER_DMY : KASSA_DATE_ORDER_MDY;
    }
  return KASSA_DATE_ORDER_AUTO;
}

/* The order that is usual where the account's currency is from. */
static KassaDateOrder
get_account_order (const KassaCsv *self)
{
  const KassaCurrency *currency = self->options->evidence.currency;

  return !currency || strstr ("CAD PHP", currency->code) ? KASSA_DATE_ORDER_AUTO
         : g_str_equal (currency->code, "USD")           ? KASSA_DATE_ORDER_MDY
                                                         : KASSA_DATE_ORDER_DMY;
}

/* Whether `own` ends in the last days, as a new download does, and `other` in the future. */
static gboolean
is_only_recent (const KassaCsv *self, const Sequence *own, const Sequence *other)
{
  KassaDate today = self->options->evidence.today;

  return today && own->last && own->last <= today && own->span <= other->span
         && kassa_date_days_between (own->last, today) <= MAX_RECENT_DAYS
         && kassa_date_days_between (today, other->last) > MAX_RECENT_DAYS;
}

/* For dates that are all valid in both orders. An order is likely if only it sorts the rows, or if it puts
 * them within weeks where the other has one day of each month. That needs enough dates, or the locale's
 * support. */
static KassaDateOrder
infer_order_by_sequence (const KassaCsv *self)
{
  KassaDateOrder locale_order = infer_locale_order (self);

  for (KassaDateOrder order = KASSA_DATE_ORDER_DMY; order <= KASSA_DATE_ORDER_MDY; order++)
    {
      Sequence own = measure_sequence (self, parse_date, order);
      Sequence other = measure_sequence (
          self, parse_date, order == KASSA_DATE_ORDER_DMY ? KASSA_DATE_ORDER_MDY : KASSA_DATE_ORDER_DMY);
      guint n_days = own.n_rising + own.n_falling + 1;
      gboolean is_compact =
          own.span <= MAX_COMPACT_DAYS && other.span > 4 * own.span && is_sorted (&own) >= is_sorted (&other);
      gboolean is_only_sorted = is_sorted (&own) && !is_sorted (&other);
      gboolean is_irregular = (n_days >= MIN_DAYS_WITHOUT_LOCALE && !own.has_equal_steps)
                              || (n_days >= MIN_DAYS_WITH_PURCHASE && has_purchase (self));

      gboolean is_usual = order == get_account_order (self) && n_days >= MIN_DAYS_WITH_PURCHASE;

      if (is_only_recent (self, &own, &other) && (!locale_order || order == locale_order))
        return order;
      if (order == locale_order
              ? is_compact || is_only_sorted
              : !locale_order
                    && ((is_only_sorted && n_days > MIN_DAYS_WITHOUT_LOCALE)
                        || (is_compact && (is_irregular || is_usual) && has_distinct_payees (self))))
        return order;
    }
  return KASSA_DATE_ORDER_AUTO;
}

/* Value dates and the dates in the title are spelled like the bookings' dates. Codes and references that look
 * like dates are no evidence. */
static void
add_hints (const KassaCsv *self, KassaDateEvidence *evidence)
{
  for (int column = 0; column < self->n_columns; column++)
    {
      KassaHeading heading = kassa_csv_read_heading (self, column);
      gboolean may_have_dates = heading.rank == 0 || heading.role == KASSA_COLUMN_DATE
                                || self->roles[column] == KASSA_COLUMN_PURCHASE_DATE;

      for (guint row = 0; row < (may_have_dates ? self->table.rows->len : self->body); row++)
        if (row >= self->body
            || !kassa_words_match (KASSA_WORDS_SORT_CODE,
                                   kassa_csv_table_get (&self->table, row, column - 1)))
          kassa_date_evidence_add_hint (evidence, kassa_csv_table_get (&self->table, row, column));
    }
}

static KassaDateOrder
find_order (KassaCsv *self, GError **error)
{
  const KassaCurrency *currency = self->options->evidence.currency;
  KassaDateEvidence evidence = { .today = self->options->evidence.today,
                                 .prefers_year_first =
                                     !self->profile && currency && strstr ("SEK HUF", currency->code) };

  KASSA_CSV_FOREACH (entry, self->entries)
    if (!repeats_date (self, entry))
      kassa_date_evidence_add (&evidence, kassa_csv_get_date_cell (self, entry),
                               kassa_csv_get_line (self, entry->row));
  if (evidence.any_undotted && evidence.year_is_last
      && (evidence.n_day_first > 0) != (evidence.n_month_first > 0))
    self->report->conventions.date_order =
        evidence.n_day_first > 0 ? KASSA_DATE_ORDER_DMY : KASSA_DATE_ORDER_MDY;
  if (kassa_date_evidence_wants_hints (&evidence))
    add_hints (self, &evidence);
  /* The file's own dates go before the profile, since a spreadsheet may have rewritten them. */
  if (self->profile && self->profile->date_order
      && (evidence.n_day_first + evidence.n_month_first == 0
          || self->profile->date_order == KASSA_DATE_ORDER_YMD)
      && (evidence.any_undotted
          && (self->profile->date_order != KASSA_DATE_ORDER_YMD || !evidence.year_is_last)))
    return self->profile->date_order;
  if (kassa_date_evidence_wants_hints (&evidence))
    {
      KassaDateOrder order = infer_order_by_second_date (self);

      if (!order)
        order = infer_order_by_sequence (self);
      if (!order)
        order = self->options->evidence.conventions.date_order;
      evidence.n_day_first += order == KASSA_DATE_ORDER_DMY;
      evidence.n_month_first += order == KASSA_DATE_ORDER_MDY;
    }
  return kassa_date_evidence_decide (&evidence, self->report, error);
}

static KassaDate
get_stored_date (const KassaCsv *self, const KassaCsvEntry *entry, KassaDateOrder order)
{
  return entry->date;
}

static KassaDate
get_swapped_date (const KassaCsv *self, const KassaCsvEntry *entry, KassaDateOrder order)
{
  KassaDate swapped = kassa_date_swap_day_and_month (entry->date);

  return swapped ? swapped : entry->date;
}

/* The first entry with a day after the 12th, if only such entries are spelled without a fixed order. */
static const KassaCsvEntry *
find_unconverted_date (const KassaCsv *self)
{
  const KassaCsvEntry *first = NULL;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      gboolean is_swappable = kassa_date_swap_day_and_month (entry->date) != 0;
      KassaParsedDate parsed;

      if (!kassa_parsed_date_from_text (kassa_csv_get_date_cell (self, entry), &parsed)
          || is_swappable != (parsed.order != KASSA_DATE_ORDER_AUTO))
        return NULL;
      if (!first && !is_swappable)
        first = entry;
    }
  return first;
}

/* A spreadsheet program with another date order swaps the day and month where both are 12 or less, and leaves
 * the other dates as they are. */
static gboolean
restore_swapped_dates (KassaCsv *self, GError **error)
{
  const KassaCsvEntry *changed = NULL, *unconverted = find_unconverted_date (self);
  gboolean has_unswappable = FALSE;
  guint n_changed = 0;
  Sequence stored = measure_sequence (self, get_stored_date, 0);

  if (is_sorted (&stored) && !unconverted)
    return TRUE;
  KASSA_CSV_FOREACH (entry, self->entries)
    {
      has_unswappable |= !kassa_date_swap_day_and_month (entry->date);
      if (get_swapped_date (self, entry, 0) == entry->date)
        continue;
      changed = changed ? changed : entry;
      n_changed += entry == changed || entry->date != entry[-1].date;
    }
  if (!changed || !has_unswappable)
    return TRUE;

  Sequence swapped = measure_sequence (self, get_swapped_date, 0);
  gboolean is_compact = 2 * swapped.span < stored.span;

  gboolean is_only_sorted = is_sorted (&swapped) && !is_sorted (&stored);

  /* One payee may well be paid on the same day of each month. */
  if (is_only_sorted
      && (unconverted || (n_changed >= MIN_SWAPPED_DAYS && has_distinct_payees (self))
          || MIN (stored.n_rising, stored.n_falling) >= MIN_SWAPPED_DAYS))
    {
      kassa_warn (self->statement->warnings,
                  _ ("Dates such as that in line %u had their day and month swapped, and were corrected"),
                  kassa_csv_get_line (self, changed->row));
      KASSA_CSV_FOREACH (entry, self->entries)
        entry->date = get_swapped_date (self, entry, 0);
      kassa_csv_unassign (self, KASSA_COLUMN_PURCHASE_DATE);
      return TRUE;
    }
  if (is_only_sorted && is_compact && n_changed > 1 && !self->options->date_order)
    return kassa_csv_ask (
        self, KASSA_QUESTION_DATE_ORDER, error,
        _ ("Line %u: a spreadsheet may have swapped the day and month of “%s”; import the bank’s original file, or confirm the date order"),
        kassa_csv_get_line (self, changed->row), kassa_csv_get_date_cell (self, changed));
  return !unconverted || !is_compact
         || kassa_fail (
             error, KASSA_ERROR_INVALID,
             _ ("Line %u: “%s” is text among dates whose day and month seem to be swapped; import the bank’s original file, or correct the dates"),
             kassa_csv_get_line (self, unconverted->row), kassa_csv_get_date_cell (self, unconverted));
}

gboolean
kassa_csv_read_dates (KassaCsv *self, GError **error)
{
  self->date_order = self->options->date_order ? self->options->date_order : find_order (self, error);
  if (!self->date_order)
    return FALSE;

  KASSA_CSV_FOREACH (entry, self->entries)
    {
      entry->date = repeats_date (self, entry)
                        ? entry[-1].date
                        : kassa_date_read (kassa_csv_get_date_cell (self, entry), self->date_order,
                                           kassa_csv_get_line (self, entry->row), error);
      if (!entry->date)
        return FALSE;
    }
  return restore_swapped_dates (self, error);
}
