#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Finds, by arithmetic alone, totals and balances that a file lists like bookings. */

#define MAX_SUMMARY_ROWS 4
#define MAX_PARTS 50
#define MIN_SUMMED_ROWS 3
#define MIN_CERTAIN_TOTALS 3

typedef enum
{
  TOTAL_OUT,
  TOTAL_IN,
  TOTAL_NET,
  CLOSING_BALANCE,
  N_TOTALS,
} Total;

/* A question or Review then decides. */
static void
mark_as_sum (KassaCsvEntry *entry)
{
  entry->state = KASSA_STATE_UNKNOWN;
  entry->is_sum = TRUE;
}

/* Whether each entry from `end` on is another total of those from `start` to `end`. With `start` 1, the first
 * entry is the opening balance. Then `closing` is the closing balance. */
static gboolean
are_totals (GArray *entries, guint start, guint end, KassaMilli *closing)
{
  /* Unsigned, so that absurd sums wrap. */
  guint64 totals[N_TOTALS] = { 0 };
  guint n_terms[N_TOTALS] = { 0 }, found = 0;
  gboolean is_certain = entries->len - end > 1;

  for (guint i = start; i < end; i++)
    {
      KassaMilli amount = kassa_csv_get_entry (entries, i)->amount;

      totals[amount < 0 ? TOTAL_OUT : TOTAL_IN] += amount;
      n_terms[amount < 0 ? TOTAL_OUT : TOTAL_IN]++;
    }
  totals[TOTAL_NET] = totals[TOTAL_OUT] + totals[TOTAL_IN];
  totals[CLOSING_BALANCE] = totals[TOTAL_NET] + kassa_csv_get_entry (entries, 0)->amount;
  n_terms[TOTAL_NET] = n_terms[CLOSING_BALANCE] = end - start;
  for (guint i = end; i < entries->len; i++)
    {
      KassaMilli amount = kassa_csv_get_entry (entries, i)->amount;
      int total = start == 1 ? CLOSING_BALANCE : TOTAL_NET;

      while (total >= 0 && (totals[total] != (guint64) amount || found & 1u << total))
        total--;
      if (total < 0)
        return FALSE;
      found |= 1u << total;
      /* Round amounts can add up by chance. */
      is_certain =
          is_certain || (n_terms[total] >= MIN_SUMMED_ROWS && amount % 1000 != 0 && total >= TOTAL_NET);
    }
  *closing = totals[CLOSING_BALANCE];
  /* Totals of few rows count only as a full set with a closing balance. */
  return is_certain && (start == 0 || found & 1u << CLOSING_BALANCE)
         && (end - start >= MIN_SUMMED_ROWS || (start == 1 && entries->len - end > 2));
}

static gboolean
has_balance_as_amount (const KassaCsvEntry *entry)
{
  return entry->has_balance && entry->amount == entry->balance && entry->amount != 0;
}

/* A closing row repeats the balance beside it, and has that as its amount. The opening row then does too. */
static void
remove_balance_rows (KassaCsv *self, GArray *entries)
{
  KassaCsvEntry *first = kassa_csv_get_entry (entries, 0),
                *last = kassa_csv_get_entry (entries, entries->len - 1);

  gboolean is_oldest_first = first->date <= last->date;
  KassaCsvEntry *closing = is_oldest_first ? last : first, *neighbor = is_oldest_first ? last - 1 : first + 1;

  if (!has_balance_as_amount (closing) || !neighbor->has_balance || neighbor->balance != closing->balance)
    return;
  for (int is_first = FALSE; is_first <= TRUE; is_first++)
    if (has_balance_as_amount (is_first ? first : last))
      {
        kassa_csv_skip_row (self, (is_first ? first : last)->row, KASSA_SKIP_SUMMARY);
        g_array_remove_index (entries, is_first ? 0 : entries->len - 1);
      }
}

/* Marks the entries that name a summary and are one by arithmetic: the sum of the rows since the last such
 * entry, or that entry's balance plus the sum. `step` is 1 or -1, for the order in which the file lists them.
 */
static void
mark_named_summaries (GArray *entries, int step, KassaStatementAccount *account)
{
  KassaCsvEntry *previous = NULL;
  guint64 sum = 0, grand_total = 0;
  guint n_terms = 0;

  for (guint i = 0; i < entries->len; i++)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (entries, step > 0 ? i : entries->len - 1 - i);

      if (!entry->names_balance && !entry->names_total)
        {
          sum += entry->amount;
          grand_total += entry->amount;
          n_terms++;
          continue;
        }

      gboolean is_balance =
          entry->names_balance && (previous ? previous->names_balance : account->opening.known)
          && (guint64) entry->amount == sum + (previous ? previous->amount : account->opening.amount);
      if (sum != 0 && is_balance && previous)
        previous->state = KASSA_STATE_NOT_BOOKED;
      if (sum != 0 && is_balance && step > 0 && i + 1 == entries->len && !account->closing.known)
        account->closing = (KassaStatementBalance){ TRUE, entry->amount };
      /* A total of one row counts only after another total. */
      gboolean follows_total = previous && previous->state == KASSA_STATE_NOT_BOOKED;
      gboolean is_total = entry->names_total && entry->amount != 0
                          && (((guint64) entry->amount == sum && (n_terms > 1 || follows_total))
                              || ((guint64) entry->amount == grand_total && follows_total));
      if ((sum != 0 && is_balance) || is_total)
        entry->state = KASSA_STATE_NOT_BOOKED;
      previous = entry;
      sum = n_terms = 0;
    }
}

static void
remove_named_summaries (KassaCsv *self, GArray *entries, KassaStatementAccount *account)
{
  guint n_kept = 0;

  mark_named_summaries (entries, 1, account);
  mark_named_summaries (entries, -1, account);
  KASSA_CSV_FOREACH (entry, entries)
    if (entry->state == KASSA_STATE_NOT_BOOKED)
      kassa_csv_skip_row (self, entry->row, KASSA_SKIP_SUMMARY);
    else
      *kassa_csv_get_entry (entries, n_kept++) = *entry;
  if (n_kept < entries->len)
    kassa_warn (self->statement->warnings,
                ngettext ("Skipped %u row that is a balance or total of the others",
                          "Skipped %u rows that are balances or totals of the others", entries->len - n_kept),
                entries->len - n_kept);
  g_array_set_size (entries, n_kept);
}

/* A balance at either end has nothing to be checked against, unless its row has another running balance. */
static void
mark_outer_balances (const KassaCsv *self, GArray *entries)
{
  for (guint i = 0; i < entries->len && entries->len > 1; i += entries->len - 1)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);
      g_autofree char *payee = entry->names_balance ? kassa_csv_dup_payee (self, entry) : NULL;

      if (payee && entry->amount != 0 && (!entry->has_balance || has_balance_as_amount (entry))
          && !kassa_words_match (KASSA_WORDS_BALANCE_SHOP, payee))
        mark_as_sum (entry);
    }
}

/* The number of entries right after `parent` that have its date and sign and add up to its amount; or 0. */
static guint
count_parts (const KassaCsvEntry *parent, const KassaCsvEntry *end)
{
  KassaMilli remainder = ABS (parent->amount);

  for (const KassaCsvEntry *part = parent + 1; part < end && part - parent <= MAX_PARTS; part++)
    {
      if (part->date != parent->date || part->has_balance || (part->amount < 0) != (parent->amount < 0)
          || part->amount == 0 || (remainder -= ABS (part->amount)) < 0)
        break;
      if (remainder == 0)
        return part - parent > 1 ? part - parent : 0;
    }
  return 0;
}

static gboolean
has_same_payee (const KassaCsv *self, const KassaCsvEntry *first, const KassaCsvEntry *second)
{
  g_autofree char *first_payee = kassa_csv_dup_payee (self, first),
                  *second_payee = kassa_csv_dup_payee (self, second);

  return g_str_equal (first_payee, second_payee);
}

/* A batch or a split may be listed once as a whole, and again part by part. The parts are kept, unless only
 * the whole has a balance. The sum alone could be chance. */
static void
remove_batch_totals (KassaCsv *self, GArray *entries)
{
  guint n_kept = 0;

  for (guint i = 0; i < entries->len; i++)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);
      guint n_parts = count_parts (entry, kassa_csv_get_entry (entries, 0) + entries->len);
      gboolean is_undated = n_parts > 0 && entry->date_row == entry->row && entry[1].date_row != entry[1].row;
      gboolean is_named = n_parts > 0
                          && (kassa_csv_entry_has_words (self, entry, KASSA_WORDS_BATCH)
                              || (entry->doubtful_cell
                                  && kassa_words_match (KASSA_WORDS_SPLIT_PARENT, entry->doubtful_cell)));

      if (entry->has_balance && (is_undated || is_named))
        {
          for (guint part = 1; part <= n_parts; part++)
            kassa_csv_skip_row (self, entry[part].row, KASSA_SKIP_MEMO);
          i += n_parts;
        }
      else if (is_named)
        {
          kassa_csv_skip_row (self, entry->row, KASSA_SKIP_MEMO);
          continue;
        }
      else if (is_undated && has_same_payee (self, entry, entry + 1))
        mark_as_sum (entry);
      *kassa_csv_get_entry (entries, n_kept++) = *entry;
    }
  g_array_set_size (entries, n_kept);
}

/* A row without a date may be a subtotal if it is the sum of the rows above it, or a footer if only the last
 * rows lack one. */
static void
mark_undated_summaries (GArray *entries)
{
  guint64 sum = 0;
  guint n_terms = 0, n_undated = 0, n_trailing = 0;

  KASSA_CSV_FOREACH (entry, entries)
    {
      gboolean is_undated = entry->date_row != entry->row;

      n_undated += is_undated;
      n_trailing = is_undated ? n_trailing + 1 : 0;
      if (is_undated && n_terms > 1 && (guint64) entry->amount == sum)
        {
          mark_as_sum (entry);
          sum = n_terms = 0;
        }
      else
        {
          sum += entry->amount;
          n_terms++;
        }
    }
  for (guint i = 0; n_trailing == n_undated && entries->len - n_trailing > 1 && i < n_trailing; i++)
    if (!kassa_csv_get_entry (entries, entries->len - 1 - i)->has_balance)
      mark_as_sum (kassa_csv_get_entry (entries, entries->len - 1 - i));
}

void
kassa_csv_remove_summaries (KassaCsv *self, GArray *entries, KassaStatementAccount *account)
{
  if (!self->profile)
    remove_batch_totals (self, entries);
  if (!self->profile && self->columns[KASSA_COLUMN_BALANCE] < 0)
    remove_named_summaries (self, entries, account);
  if (entries->len > 2)
    remove_balance_rows (self, entries);
  if (!self->profile)
    {
      mark_outer_balances (self, entries);
      mark_undated_summaries (entries);
    }
  if (!kassa_csv_is_inferred (self) || entries->len < 2
      || kassa_csv_get_entry (entries, entries->len - 1)->has_balance)
    return;
  for (guint n_totals = MIN (MAX_SUMMARY_ROWS, entries->len - 2); n_totals > 0; n_totals--)
    for (int start = 1; start >= 0; start--)
      {
        guint end = entries->len - n_totals;
        KassaMilli closing;

        if (!are_totals (entries, start, end, &closing))
          continue;

        /* One or two dated rows can be sums by chance. */
        if (n_totals < MIN_CERTAIN_TOTALS
            && kassa_csv_get_entry (entries, end)->date_row == kassa_csv_get_entry (entries, end)->row)
          {
            for (guint i = 0; i < entries->len; i++)
              if (i < (guint) start || i >= end)
                mark_as_sum (kassa_csv_get_entry (entries, i));
            return;
          }
        kassa_warn (self->statement->warnings,
                    _ ("From line %u on, the amounts are sums of those above, and were skipped"),
                    kassa_csv_get_line (self, kassa_csv_get_entry (entries, end)->row));
        for (guint i = 0; i < entries->len; i++)
          if (i < (guint) start || i >= end)
            kassa_csv_skip_row (self, kassa_csv_get_entry (entries, i)->row, KASSA_SKIP_SUMMARY);
        if (start == 1)
          account->closing = (KassaStatementBalance){ TRUE, closing };
        g_array_set_size (entries, end);
        g_array_remove_range (entries, 0, start);
        return;
      }
}
