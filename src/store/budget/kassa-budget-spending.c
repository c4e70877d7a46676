#include "store/budget/kassa-budget-spending.h"

#include "store/book/kassa-names.h"
#include "store/book/kassa-read-cache.h"
#include "store/book/kassa-settings.h"
#include "store/bookings/kassa-posting-scan.h"
#include "store/index/kassa-divisions.h"
#include "store/index/kassa-posting-index.h"

#define UNRELATED_TOPICS                                                                                     \
  (KASSA_TOPIC_OUTBOX | KASSA_TOPIC_HISTORY | KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET)                      \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET_MOVE))

/* A row of the monthly sums, or a correction of one. */
typedef struct
{
  KassaKey category;
  const char *currency; /* interned */
  KassaAmount amount;
  int count;
  KassaDate date; /* only of a correction */
} StoredSum;

typedef struct
{
  KassaDb *db;
  GArray *periods;
  const char *book_currency; /* interned */
  KassaPostingScan *scan;
  GHashTable *foreign_sums; /* a set of KassaSpendingSum */
  KassaSpendingSumFunc func;
  gpointer data;
} Reader;

static guint
hash_sum (gconstpointer data)
{
  const KassaSpendingSum *sum = data;

  return g_int64_hash (&sum->category) * 31 + sum->period_index;
}

static gboolean
has_same_group (gconstpointer a, gconstpointer b)
{
  const KassaSpendingSum *first = a, *second = b;

  return first->category == second->category && first->period_index == second->period_index
         && first->currency == second->currency && first->is_external == second->is_external;
}

static KassaBudgetPeriod *
get_period_at (GArray *periods, guint index)
{
  return &g_array_index (periods, KassaBudgetPeriod, index);
}

guint
kassa_budget_periods_find (GArray *periods, KassaDate date)
{
  guint low = 0, high = periods->len - 1;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (get_period_at (periods, middle)->last_day < date)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
add_sum (Reader *reader, KassaSpendingSum group, KassaAmount amount, gint64 count)
{
  if (!group.currency)
    {
      group.spent = -amount;
      group.count = count;
      reader->func (&group, reader->data);
      return;
    }

  KassaSpendingSum *sum = g_hash_table_lookup (reader->foreign_sums, &group);
  if (!sum)
    {
      sum = g_memdup2 (&group, sizeof group);
      g_hash_table_add (reader->foreign_sums, sum);
    }
  kassa_db_add (reader->db, &sum->spent, -amount);
  sum->count += count;
}

static void
add_posting (Reader *reader, const KassaPackedPosting *posting, guint period_index, gboolean with_regular)
{
  KassaPostingScan *scan = reader->scan;
  const KassaNameInfo *account = kassa_posting_scan_get_name (scan, posting->account);
  KassaSpendingSum group = { 0, period_index,
                             account->currency == reader->book_currency ? NULL : account->currency,
                             !posting->account || account->is_currency };
  KassaPackedItem whole;
  const KassaPackedItem *parts;
  guint part_count = kassa_posting_block_get_parts (scan->block, posting, &whole, &parts);

  if (!with_regular && account->is_account && account->currency == reader->book_currency)
    return;
  for (const KassaPackedItem *part = parts; part < parts + part_count; part++)
    if (kassa_posting_scan_is_in_budget (scan, posting, part))
      {
        group.category = !part->key && part->amount > 0 ? KASSA_INFLOW_KEY : scan->block->keys[part->key];
        add_sum (reader, group, part->amount, 1);
      }
}

/* Without `with_regular`, it skips the accounts in the book's currency. */
static void
read_bookings (Reader *reader, KassaMonth month, gboolean with_regular)
{
  KassaDate previous_date = 0;
  guint period_index = 0;

  kassa_posting_scan_read_month (reader->scan, month);
  for (guint i = 0; i < reader->scan->match_count; i++)
    {
      const KassaPackedPosting *posting = &reader->scan->block->postings[reader->scan->matches[i]];
      KassaDate date = month * 100 + posting->day;

      if (date != previous_date)
        period_index = kassa_budget_periods_find (reader->periods, date);
      previous_date = date;
      add_posting (reader, posting, period_index, with_regular);
    }
}

/* `query` has the columns of a StoredSum. Its date is optional. */
static GArray *
read_stored_sums (KassaQuery *query, gboolean has_date)
{
  GArray *sums = g_array_sized_new (FALSE, FALSE, sizeof (StoredSum), 64);

  for (const char *currency = NULL; kassa_query_next (query);)
    {
      const char *code = kassa_query_text (query, 1);

      currency = g_strcmp0 (code, currency) == 0 ? currency : g_intern_string (code);

      StoredSum sum = { kassa_query_int (query, 0), currency, kassa_query_int (query, 2),
                        (int) kassa_query_int (query, 3), has_date ? kassa_query_int (query, 4) : 0 };

      g_array_append_val (sums, sum);
    }
  return sums;
}

static gpointer
load_monthly_sums (KassaDb *db, KassaMonth month)
{
  g_autoptr (KassaQuery) query =
      kassa_db_query (db,
                      "SELECT iif (inflow, ?2, category), currency, amount, count FROM category_months"
                      " WHERE month = ?1 AND count > 0",
                      DB_INT (month), DB_INT (KASSA_INFLOW_KEY));

  return read_stored_sums (query, FALSE);
}

static const char *
get_foreign_currency (const Reader *reader, const StoredSum *sum)
{
  return sum->currency == reader->book_currency ? NULL : sum->currency;
}

/* Returns whether `sums` has elements that `is_foreign` leaves out. */
static gboolean
add_monthly_sums (Reader *reader, KassaMonth month, const GArray *sums, gboolean is_foreign)
{
  guint period_index = kassa_budget_periods_find (reader->periods, kassa_month_first_day (month));
  gboolean has_others = FALSE;

  for (guint i = 0; i < sums->len; i++)
    {
      const StoredSum *sum = &g_array_index (sums, StoredSum, i);
      const char *currency = get_foreign_currency (reader, sum);

      if ((currency != NULL) != is_foreign)
        has_others = TRUE;
      else
        add_sum (reader, (KassaSpendingSum){ sum->category, period_index, currency }, sum->amount,
                 sum->count);
    }
  return has_others;
}

/* Reads a month that needs no exact split. Foreign amounts are converted per period, and the monthly sums do
 * not mark external payments, so those may need the bookings. */
static void
read_month (Reader *reader, KassaMonth month, const GArray *sums, gboolean is_split)
{
  if (!add_monthly_sums (reader, month, sums, FALSE))
    return;
  if (is_split
      || kassa_db_get_int (reader->db,
                           "SELECT 1 FROM category_months WHERE month = ?1 AND count > 0 AND currency = ''"
                           " UNION ALL SELECT 1 FROM account_months WHERE account IN " KASSA_SQL_CURRENCY_KEYS
                           " AND month = ?1",
                           DB_INT (month)))
    read_bookings (reader, month, FALSE);
  else
    add_monthly_sums (reader, month, sums, TRUE);
}

/* The indexes have a loan payment's interest in a category of its own, but one pays and budgets the whole
 * amount. These corrections, from the date `from` on, move it back. */
static gpointer
load_interest_corrections (KassaDb *db, KassaDate from)
{
  if (!kassa_db_get_int (db, "SELECT 1 FROM divisions WHERE kind = ?", DB_INT (KASSA_DIVISION_INTEREST)))
    return g_array_new (FALSE, FALSE, sizeof (StoredSum));

  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "WITH RECURSIVE sources (key) AS (SELECT min (account) FROM main.transfers UNION ALL"
      "  SELECT (SELECT min (account) FROM main.transfers WHERE account > key) FROM sources WHERE key IS NOT NULL)"
      " SELECT iif (sign > 0, coalesce ((SELECT category FROM postings p"
      "   WHERE p.day = s.day AND p.booking = s.booking AND side = 0), 0), s.category),"
      " (SELECT currency FROM names WHERE key = s.account), sign * s.amount, min (sign, 0), s.day"
      " FROM sources CROSS JOIN off_budget o CROSS JOIN transfers t ON t.account = sources.key AND t.to_account = o.key"
      " CROSS JOIN divisions d ON d.booking = t.booking AND kind = ?2"
      " CROSS JOIN split_parts s ON s.day = t.day AND s.booking = t.booking AND NOT s.peer"
      " CROSS JOIN (SELECT 1 AS sign UNION SELECT -1)"
      " WHERE t.day >= ?1 AND sources.key NOT IN off_budget",
      DB_INT (from), DB_INT (KASSA_DIVISION_INTEREST));

  return read_stored_sums (query, TRUE);
}

/* `exact_months` has the months that were read by day. */
static void
return_loan_interest (Reader *reader, KassaDate from, KassaDate to, GHashTable *exact_months)
{
  static const KassaReadCacheType cache_type = { UNRELATED_TOPICS, load_interest_corrections,
                                                 (GDestroyNotify) g_array_unref };
  const GArray *corrections =
      kassa_read_cache_get_value (kassa_read_cache_open (reader->db, &cache_type), from);

  for (guint i = 0; i < corrections->len; i++)
    {
      const StoredSum *sum = &g_array_index (corrections, StoredSum, i);
      KassaMonth month = kassa_date_get_month (sum->date);
      const char *currency = get_foreign_currency (reader, sum);
      gboolean is_exact = currency || g_hash_table_contains (exact_months, GINT_TO_POINTER (month));
      guint period_index =
          kassa_budget_periods_find (reader->periods, is_exact ? sum->date : kassa_month_first_day (month));

      if (sum->date <= to)
        add_sum (reader, (KassaSpendingSum){ sum->category, period_index, currency }, sum->amount,
                 sum->count);
    }
}

void
kassa_budget_read_spending (KassaDb *db, GArray *periods, const gboolean *exact_starts,
                            KassaSpendingSumFunc func, gpointer data)
{
  static const KassaReadCacheType cache_type = { UNRELATED_TOPICS, load_monthly_sums,
                                                 (GDestroyNotify) g_array_unref };
  KASSA_HOLD_SNAPSHOT (db);
  KassaReadCache *monthly_sums = kassa_read_cache_open (db, &cache_type);
  g_autoptr (GHashTable) foreign_sums = g_hash_table_new_full (hash_sum, has_same_group, g_free, NULL);
  g_autoptr (GHashTable) exact_months = g_hash_table_new (NULL, NULL);
  KassaDate from = get_period_at (periods, 0)->first_day,
            to = get_period_at (periods, periods->len - 1)->last_day;
  g_autoptr (KassaPostingScan) scan = kassa_posting_scan_new (db, &(KassaFilter){ .from = from, .to = to });
  Reader reader = { db,   periods,      g_intern_string (kassa_settings_get_currency (db)->code),
                    scan, foreign_sums, func,
                    data };
  GHashTableIter iter;

  for (KassaMonth month = kassa_date_get_month (from) - 1;
       (month = kassa_db_get_int (
            db, "SELECT month FROM category_months WHERE month > ? AND month <= ? ORDER BY month LIMIT 1",
            DB_INT (month), DB_INT (kassa_date_get_month (to))));)
    {
      KassaDate first_day = kassa_month_first_day (month), last_day = kassa_month_last_day (month);
      guint first = kassa_budget_periods_find (periods, first_day),
            last = kassa_budget_periods_find (periods, last_day);
      gboolean needs_exact_split = first_day < from || last_day > to;

      for (guint i = first + 1; i <= last; i++)
        needs_exact_split |= exact_starts[i];
      if (needs_exact_split)
        {
          read_bookings (&reader, month, TRUE);
          g_hash_table_add (exact_months, GINT_TO_POINTER (month));
        }
      else
        read_month (&reader, month, kassa_read_cache_get_value (monthly_sums, month), first != last);
    }
  return_loan_interest (&reader, from, to, exact_months);
  g_hash_table_iter_init (&iter, foreign_sums);
  for (gpointer sum; g_hash_table_iter_next (&iter, &sum, NULL);)
    func (sum, data);
}
