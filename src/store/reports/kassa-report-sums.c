#include "store/reports/kassa-report-sums.h"

#include "model/kassa-rate.h"
#include "store/book/kassa-settings.h"

/* What counts of a posting's remaining parts, and their sum; both 0 if all counts. */
typedef struct
{
  KassaAmount share, whole;
} Proportion;

typedef struct
{
  KassaAmount amount;
  gboolean is_used;
} Cell;

/* A month's sums in one currency. */
typedef struct
{
  const char *currency; /* interned */
  Cell *cells;          /* for each key of the block, its spending and then its income */
} CurrencySums;

typedef struct
{
  KassaDb *db;
  KassaReportKind kind;
  KassaFilter filter;
  KassaReportSumFunc func;
  gpointer data;
  GHashTable *categories; /* the keys that pass the filter, or NULL for all; with `uncategorized`, those that
                             do not */
  gboolean has_both_flows;
  gboolean is_for_one_person; /* or for none, with `joint` */
  KassaKey person;
  const char *book_currency; /* interned */
  GArray *owned_accounts;    /* KassaKey */
  KassaPostingScan *scan;

  /* Of the month that is being read. */
  GArray *sums;                /* CurrencySums */
  guint8 *excluded_categories; /* by KassaKeyIndex; NULL without `categories` */
  KassaKeyIndex *row_keys; /* by the KassaKeyIndex of an account: that of its row, unless it has a payer */
} Reader;

/* Whether the filter has a condition other than on dates, flow and categories. */
static gboolean
selects_bookings (const KassaFilter *filter)
{
  KassaFilter rest = *filter;

  rest.from = rest.to = 0;
  rest.flow = KASSA_FLOW_ANY;
  rest.category.text[0] = rest.group[0] = '\0';
  rest.uncategorized = FALSE;
  return filter->account.text[0] || kassa_filter_is_narrow (&rest);
}

static void
read_categories (Reader *self)
{
  const KassaFilter *filter = &self->filter;

  if (!filter->category.text[0] && !filter->group[0] && !filter->uncategorized)
    return;

  g_autoptr (KassaQuery) keys = kassa_db_query (
      self->db,
      "SELECT key FROM records WHERE type = 'category' AND (?1 OR ((?2 = 0 OR key = ?2) AND (?3 = '' OR fields ->> 'group' = ?3)))",
      DB_INT (filter->uncategorized), DB_KEY (filter->category.text), DB_TEXT (filter->group));
  self->categories = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  while (kassa_query_next (keys))
    g_hash_table_add (self->categories,
                      g_memdup2 (&(KassaKey){ kassa_query_int (keys, 0) }, sizeof (KassaKey)));
}

static gboolean
includes_category (const Reader *self, KassaKey category)
{
  return !self->categories
         || g_hash_table_contains (self->categories, &category) != self->filter.uncategorized;
}

static Cell *
get_cells (Reader *self, const char *currency)
{
  currency = currency ? currency : self->book_currency;
  for (guint i = 0; i < self->sums->len; i++)
    if (g_array_index (self->sums, CurrencySums, i).currency == currency)
      return g_array_index (self->sums, CurrencySums, i).cells;

  CurrencySums sums = { currency, g_new0 (Cell, 2 * (gsize) self->scan->block->key_count) };
  g_array_append_val (self->sums, sums);
  return sums.cells;
}

static inline void
add_to_cell (const Reader *self, Cell *cells, KassaKeyIndex key, KassaFlow flow, KassaAmount amount)
{
  Cell *cell = &cells[2 * (gsize) key + (flow == KASSA_FLOW_INCOME)];
  KassaAmount sum;

  cell->is_used = TRUE;
  if (G_UNLIKELY (__builtin_add_overflow (cell->amount, amount, &sum)))
    kassa_db_add (self->db, &cell->amount, amount);
  else
    cell->amount = sum;
}

/* Each part takes its proportion of what the earlier parts left of the share, so the parts add up to it. */
static KassaAmount
take_share (Proportion *proportion, KassaAmount amount)
{
  KassaAmount share = 0;

  if (proportion->whole == 0)
    return amount;
  if (proportion->whole == proportion->share)
    share = amount;
  else if (proportion->share != 0)
    kassa_rate_convert ((KassaRate){ ABS (proportion->whole), ABS (proportion->share) }, amount, &share,
                        NULL);
  share = (proportion->whole < 0) == (proportion->share < 0) ? share : -share;
  proportion->whole -= amount;
  proportion->share -= share;
  return share;
}

/* KASSA_FLOW_ANY if the report does not count the part. */
static inline KassaFlow
get_counted_flow (const Reader *self, const KassaPackedPosting *posting, const KassaPackedItem *part)
{
  KassaFlow flow = kassa_posting_scan_get_flow (self->scan, part);

  return (self->has_both_flows || flow == self->filter.flow)
                 && kassa_posting_scan_is_in_budget (self->scan, posting, part)
             ? flow
             : KASSA_FLOW_ANY;
}

/* The part of the posting's spending that is the filter's person's. */
static Proportion
get_proportion (const Reader *self, const KassaPackedPosting *posting, const KassaPackedItem *parts,
                guint part_count)
{
  KassaAmount whole = 0;

  for (guint i = 0; i < part_count; i++)
    if (get_counted_flow (self, posting, &parts[i]) == KASSA_FLOW_SPENDING)
      kassa_db_add (self->db, &whole, parts[i].amount);
  return (Proportion){ kassa_posting_scan_get_borne_amount (self->scan, posting, self->person, whole),
                       whole };
}

/* A posting with shares and no payer was paid jointly, whoever owns its account. */
static KassaKeyIndex
find_payer (const Reader *self, const KassaPackedPosting *posting)
{
  KassaKeyIndex payer = self->row_keys[posting->account];

  KASSA_FOREACH_ITEM (item, self->scan->block, posting)
  if (item->kind == KASSA_ITEM_SHARE || item->kind == KASSA_ITEM_PAYER)
    payer = item->kind == KASSA_ITEM_PAYER ? item->key : 0;
  return payer;
}

static inline KassaKeyIndex
choose_key (const Reader *self, const KassaPackedPosting *posting, const KassaPackedItem *part)
{
  switch (self->kind)
    {
    case KASSA_REPORT_PAYEES:
      return posting->payee ? posting->payee : posting->peer;
    case KASSA_REPORT_ACCOUNTS:
      return kassa_posting_scan_get_name (self->scan, posting->account)->is_account ? posting->account : 0;
    case KASSA_REPORT_PEOPLE:
      return self->is_for_one_person ? self->row_keys[posting->account] : find_payer (self, posting);
    default:
      return part->key;
    }
}

/* The key 0 gets each tagged amount once. */
static void
add_to_tags (const Reader *self, Cell *cells, const KassaPackedPosting *posting, KassaFlow flow,
             KassaAmount amount)
{
  gboolean has_tag = FALSE;

  KASSA_FOREACH_ITEM (item, self->scan->block, posting)
  if (item->kind == KASSA_ITEM_TAG)
    {
      add_to_cell (self, cells, item->key, flow, amount);
      has_tag = TRUE;
    }
  if (has_tag)
    add_to_cell (self, cells, 0, flow, amount);
}

/* The parts have counted for whoever paid them. This moves what was for others. */
static void
move_shares (const Reader *self, Cell *cells, const KassaPackedPosting *posting, Proportion included)
{
  KASSA_FOREACH_ITEM (item, self->scan->block, posting)
  {
    KassaAmount amount = item->kind == KASSA_ITEM_SHARE && included.whole != 0
                             ? take_share (&(Proportion){ included.share, included.whole }, item->amount)
                             : 0;

    if (amount == 0)
      continue;
    add_to_cell (self, cells, item->key, KASSA_FLOW_SPENDING, amount);
    add_to_cell (self, cells, find_payer (self, posting), KASSA_FLOW_SPENDING, -amount);
  }
}

static void
add_posting (Reader *self, const KassaPackedPosting *posting)
{
  gboolean has_items = posting->first_item < posting[1].first_item;

  if (self->kind == KASSA_REPORT_TAGS && !has_items)
    return;

  KassaPackedItem whole;
  const KassaPackedItem *parts;
  guint part_count = kassa_posting_block_get_parts (self->scan->block, posting, &whole, &parts);
  Cell *cells = get_cells (self, kassa_posting_scan_get_name (self->scan, posting->account)->currency);
  gboolean moves_shares = has_items && self->kind == KASSA_REPORT_PEOPLE && !self->is_for_one_person
                          && self->filter.flow == KASSA_FLOW_SPENDING;
  Proportion proportion = { 0 }, included = { 0 };

  if (self->is_for_one_person)
    proportion = get_proportion (self, posting, parts, part_count);
  for (const KassaPackedItem *part = parts; part < parts + part_count; part++)
    {
      KassaFlow flow = get_counted_flow (self, posting, part);

      if (!flow)
        continue;

      KassaAmount amount = proportion.whole && flow == KASSA_FLOW_SPENDING
                               ? take_share (&proportion, part->amount)
                               : part->amount;
      gboolean is_included = !self->excluded_categories || !self->excluded_categories[part->key];

      if (moves_shares)
        {
          kassa_db_add (self->db, &included.whole, amount);
          kassa_db_add (self->db, &included.share, is_included ? amount : 0);
        }
      if (is_included && self->kind == KASSA_REPORT_TAGS)
        add_to_tags (self, cells, posting, flow, amount);
      else if (is_included)
        add_to_cell (self, cells, choose_key (self, posting, part), flow, amount);
    }
  if (moves_shares)
    move_shares (self, cells, posting, included);
}

/* In a breakdown by person, that is the filter's person, or else the account's owner. */
static KassaKeyIndex *
list_row_keys (const Reader *self)
{
  KassaPostingBlock *block = self->scan->block;
  guint key_count = block->key_count;
  KassaKeyIndex *row_keys = g_new (KassaKeyIndex, key_count);
  KassaKeyIndex person = kassa_posting_block_ensure_key (block, self->person);

  for (guint i = 0; i < key_count; i++)
    row_keys[i] = person;
  for (guint i = 0; !self->is_for_one_person && i < self->owned_accounts->len; i++)
    {
      KassaKeyIndex account =
          kassa_posting_block_find_key (block, g_array_index (self->owned_accounts, KassaKey, i));

      if (account < key_count)
        row_keys[account] =
            kassa_posting_block_ensure_key (block, kassa_posting_scan_get_name (self->scan, account)->owner);
    }
  return row_keys;
}

static guint8 *
mark_excluded_categories (const Reader *self)
{
  const KassaPostingBlock *block = self->scan->block;
  guint8 *marks = g_malloc (block->key_count);

  for (guint i = 0; i < block->key_count; i++)
    marks[i] = !includes_category (self, block->keys[i]);
  return marks;
}

static void
emit_sums (const Reader *self, const CurrencySums *sums)
{
  const KassaPostingBlock *block = self->scan->block;

  for (gsize i = 0; i < 2 * (gsize) block->key_count; i++)
    if (sums->cells[i].is_used)
      self->func (&(KassaReportSum){ block->month, i % 2 != 0, block->keys[i / 2],
                                     sums->currency == self->book_currency ? NULL : sums->currency,
                                     sums->cells[i].amount },
                  self->data);
}

static void
sum_month (Reader *self)
{
  g_autofree KassaKeyIndex *row_keys = self->kind == KASSA_REPORT_PEOPLE ? list_row_keys (self) : NULL;
  g_autofree guint8 *excluded_categories = self->categories ? mark_excluded_categories (self) : NULL;

  self->row_keys = row_keys;
  self->excluded_categories = excluded_categories;
  for (guint i = 0; i < self->scan->match_count; i++)
    add_posting (self, &self->scan->block->postings[self->scan->matches[i]]);
  for (guint i = 0; i < self->sums->len; i++)
    {
      emit_sums (self, &g_array_index (self->sums, CurrencySums, i));
      g_free (g_array_index (self->sums, CurrencySums, i).cells);
    }
  g_array_set_size (self->sums, 0);
}

/* The scan decides which postings match, and this which of their parts count. */
static void
read_bookings (Reader *self, KassaDate from, KassaDate to)
{
  KassaFilter filter = self->filter;

  filter.from = from;
  filter.to = to;
  filter.category.text[0] = filter.group[0] = '\0';
  filter.uncategorized = FALSE;
  filter.flow = KASSA_FLOW_ANY;

  g_autoptr (KassaPostingScan) scan = kassa_posting_scan_new (self->db, &filter);
  g_autoptr (GArray) sums = g_array_new (FALSE, FALSE, sizeof (CurrencySums));
  g_autoptr (GArray) owned_accounts = kassa_query_finish_ints (
      kassa_db_query (self->db, "SELECT key FROM names WHERE type = 'account' AND owner"));

  self->scan = scan;
  self->sums = sums;
  self->owned_accounts = owned_accounts;
  self->has_both_flows = self->kind == KASSA_REPORT_FLOW || self->kind == KASSA_REPORT_INCOME_AND_EXPENSES;
  self->is_for_one_person = filter.person.text[0] || filter.joint;
  self->person = kassa_id_get_key (filter.person.text);
  self->book_currency = g_intern_string (kassa_settings_get_currency (self->db)->code);
  while (kassa_posting_scan_read_next_month (scan))
    if (scan->match_count > 0)
      sum_month (self);
}

/* The grouping is in the order of the primary key, so nothing is sorted. */
static void
read_monthly_sums (const Reader *self, KassaMonth first, KassaMonth last)
{
  g_autoptr (KassaQuery) sums = kassa_db_query (
      self->db,
      "SELECT month, " KASSA_SQL_IS_INCOME (
          "inflow") ", category, nullif (currency, ''), sum (amount)"
                    " FROM category_months WHERE month BETWEEN ? AND ? AND count > 0 GROUP BY month, category, currency, inflow",
      DB_INT (first), DB_INT (last));

  while (kassa_query_next (sums))
    if (includes_category (self, kassa_query_int (sums, 2)))
      self->func (&(KassaReportSum){ kassa_query_int (sums, 0), kassa_query_int (sums, 1),
                                     kassa_query_int (sums, 2), kassa_query_text (sums, 3),
                                     kassa_query_int (sums, 4) },
                  self->data);
}

/* Only a partial first or last month needs the bookings. */
static void
read_by_category (Reader *self, KassaDate from, KassaDate to)
{
  KassaMonth first = kassa_date_get_month (from), last = kassa_date_get_month (to);
  gboolean is_first_partial = from > kassa_month_first_day (first),
           is_last_partial = to < kassa_month_last_day (last);

  if (first >= last && (is_first_partial || is_last_partial))
    {
      read_bookings (self, from, to);
      return;
    }
  if (is_first_partial)
    read_bookings (self, from, kassa_month_last_day (first));
  read_monthly_sums (self, first + is_first_partial, last - is_last_partial);
  if (is_last_partial)
    read_bookings (self, kassa_month_first_day (last), to);
}

void
kassa_report_sums_foreach (KassaDb *db, const KassaReportRequest *request, KassaDate from, KassaDate to,
                           KassaReportSumFunc func, gpointer data)
{
  KASSA_HOLD_SNAPSHOT (db);
  Reader self = { db, request->kind, kassa_report_request_get_filter (request), func, data };
  gboolean is_by_category = !kassa_report_kind_is_breakdown (self.kind)
                            || self.kind == KASSA_REPORT_CATEGORIES || self.kind == KASSA_REPORT_GROUPS;

  self.filter.flow = kassa_report_request_sums_income (request) ? KASSA_FLOW_INCOME : KASSA_FLOW_SPENDING;
  read_categories (&self);
  if (is_by_category && !selects_bookings (&self.filter))
    read_by_category (&self, from, to);
  else
    read_bookings (&self, from, to);
  g_clear_pointer (&self.categories, g_hash_table_unref);
}

static void
category_sum_free (gpointer data)
{
  KassaCategorySum *sum = data;

  g_free (sum->category);
  g_free (sum);
}

typedef struct
{
  KassaDb *db;
  const KassaCurrency *book_currency;
  GHashTable *names; /* KassaKey → its name or NULL */
  GPtrArray *sums;
} CategorySumCollector;

static void
collect_category_sum (const KassaReportSum *sum, gpointer data)
{
  const CategorySumCollector *self = data;
  const KassaCurrency *currency = sum->currency ? kassa_currency_lookup (sum->currency, NULL) : NULL;
  gpointer name = NULL;

  if (!g_hash_table_lookup_extended (self->names, &sum->key, NULL, &name))
    g_hash_table_insert (
        self->names, g_memdup2 (&sum->key, sizeof sum->key),
        name = kassa_db_dup_text (self->db, "SELECT name FROM names WHERE key = ?", DB_INT (sum->key)));

  KassaCategorySum row = { sum->month, g_strdup (name), currency ? currency : self->book_currency,
                           sum->amount };
  g_ptr_array_add (self->sums, g_memdup2 (&row, sizeof row));
}

static int
compare_category_sums (gconstpointer a, gconstpointer b)
{
  const KassaCategorySum *first = a, *second = b;
  int order = first->month != second->month ? first->month - second->month
                                            : g_strcmp0 (first->category, second->category);

  return order != 0 ? order : strcmp (first->currency->code, second->currency->code);
}

GPtrArray *
kassa_report_sum_categories (KassaDb *db, KassaDate from, KassaDate to)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  CategorySumCollector collector = { db, kassa_settings_get_currency (db), names, parts };
  GPtrArray *sums = g_ptr_array_new_with_free_func (category_sum_free);

  kassa_report_sums_foreach (db, &(KassaReportRequest){ KASSA_REPORT_FLOW }, from, to, collect_category_sum,
                             &collector);
  g_ptr_array_sort_values (parts, compare_category_sums);
  for (guint i = 0; i < parts->len; i++)
    {
      KassaCategorySum *part = parts->pdata[i], *last = sums->len > 0 ? sums->pdata[sums->len - 1] : NULL;

      if (!last || compare_category_sums (last, part) != 0)
        g_ptr_array_add (sums, part);
      else
        {
          kassa_db_add (db, &last->amount, part->amount);
          category_sum_free (part);
        }
    }
  return sums;
}
