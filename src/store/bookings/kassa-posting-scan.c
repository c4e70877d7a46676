#include "store/bookings/kassa-posting-scan.h"

#include "store/bookings/kassa-search.h"
#include "store/index/kassa-divisions.h"
#include "store/index/kassa-posting-index.h"

/* A key that the filter names. */
typedef struct
{
  gboolean is_set;
  KassaKey key;
  KassaKeyIndex index; /* in the current block */
} Condition;

typedef struct
{
  KassaPostingScan parent;
  KassaFilter filter; /* without its search */
  KassaSearch *search;
  Condition account, category, payee, tag, person;
  gboolean tests_parts;       /* the filter has a condition on categories or the flow */
  gboolean tests_postings;    /* it has any condition but on the dates and the search */
  const char *bound_currency; /* interned; NULL unless the filter has bounds on the amount */
  GHashTable *names;          /* KassaKey → KassaNameInfo */
  GArray *months;             /* those that are left, oldest first; NULL until needed */
  guint match_capacity;
} Scan;

static void
free_name (gpointer data)
{
  KassaNameInfo *info = data;

  g_free (info->name);
  g_free (info->icon);
  g_free (info->color);
  g_free (info);
}

static Condition
create_condition (const KassaId *id)
{
  KassaKey key = kassa_id_get_key (id->text);

  return (Condition){ key != 0, key };
}

KassaPostingScan *
kassa_posting_scan_new (KassaDb *db, const KassaFilter *filter)
{
  Scan *self = g_new0 (Scan, 1);
  KassaFilter rest = *filter;

  self->parent.db = db;
  self->parent.block = kassa_posting_block_new (db);
  self->filter = *filter;
  self->filter.search = rest.search = NULL;
  self->filter.to = filter->to ? filter->to : KASSA_DATE_MAX;
  self->search = kassa_search_new (db, filter->search);
  self->account = create_condition (&filter->account);
  self->category = create_condition (&filter->category);
  self->payee = create_condition (&filter->payee);
  self->payee.is_set = filter->payee.text[0] || filter->without_payee;
  self->tag = create_condition (&filter->tag);
  self->person = create_condition (&filter->person);
  self->tests_parts = filter->category.text[0] || filter->uncategorized || filter->group[0] || filter->flow;
  rest.from = rest.to = 0;
  self->tests_postings = kassa_filter_is_narrow (&rest);
  if (filter->least || filter->most)
    self->bound_currency = g_intern_string (kassa_filter_get_currency (filter, db)->code);
  self->names = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_name);
  return &self->parent;
}

void
kassa_posting_scan_free (KassaPostingScan *scan)
{
  Scan *self = (Scan *) scan;

  kassa_posting_block_free (scan->block);
  g_free (scan->matches);
  g_free ((gpointer) scan->names);
  g_clear_pointer (&self->search, kassa_search_free);
  g_clear_pointer (&self->months, g_array_unref);
  g_hash_table_unref (self->names);
  g_free (self);
}

static KassaNameInfo *
read_name (const Scan *self, KassaKey key)
{
  KassaNameInfo *info = g_new0 (KassaNameInfo, 1);
  g_autoptr (KassaQuery) query = kassa_db_query (
      self->parent.db,
      "SELECT id, name, icon, color, currency, owner, type, income, off_budget FROM main.names WHERE key = ?",
      DB_INT (key));

  info->key = key;
  if (!kassa_query_next (query))
    return info;
  info->id = kassa_id_from_string (kassa_query_text (query, 0));
  info->name = g_strdup (kassa_query_text (query, 1));
  info->icon = g_strdup (kassa_query_text (query, 2));
  info->color = g_strdup (kassa_query_text (query, 3));
  info->currency = g_intern_string (kassa_query_text (query, 4));
  info->owner = kassa_query_int (query, 5);
  info->is_category = g_strcmp0 (kassa_query_text (query, 6), "category") == 0;
  info->is_account = g_strcmp0 (kassa_query_text (query, 6), "account") == 0;
  info->is_currency = g_strcmp0 (kassa_query_text (query, 6), "currency") == 0;
  info->is_income = info->is_category && kassa_query_int (query, 7);
  info->is_off_budget = info->is_account && kassa_query_int (query, 8);
  info->is_in_group =
      info->is_category && self->filter.group[0]
      && kassa_db_get_int (self->parent.db, "SELECT fields ->> 'group' = ? FROM records WHERE key = ?",
                           DB_TEXT (self->filter.group), DB_INT (key));
  return info;
}

const KassaNameInfo *
kassa_posting_scan_load_name (KassaPostingScan *scan, KassaKeyIndex index)
{
  static const KassaNameInfo no_name;
  Scan *self = (Scan *) scan;
  const KassaNameInfo *info = index ? g_hash_table_lookup (self->names, &scan->block->keys[index]) : &no_name;

  if (!info)
    {
      KassaNameInfo *read = read_name (self, scan->block->keys[index]);

      g_hash_table_insert (self->names, &read->key, read);
      info = read;
    }
  return scan->names[index] = info;
}

static gboolean
matches_part (Scan *self, const KassaPackedPosting *posting, const KassaPackedItem *part)
{
  KassaPostingScan *scan = &self->parent;
  const KassaFilter *filter = &self->filter;

  return (!self->category.is_set || part->key == self->category.index)
         && (!filter->uncategorized || !kassa_posting_scan_get_name (scan, part->key)->is_category)
         && (!filter->group[0] || kassa_posting_scan_get_name (scan, part->key)->is_in_group)
         && (!filter->flow || kassa_posting_scan_get_flow (scan, part) == filter->flow)
         && ((!part->peer && !filter->flow) || kassa_posting_scan_is_in_budget (scan, posting, part));
}

/* Only reports take a loan payment's interest out of its category. */
static gboolean
counts_as_whole (Scan *self, const KassaPackedPosting *posting)
{
  const KassaFilter *filter = &self->filter;
  gboolean names_category =
      filter->uncategorized || posting->category == (self->category.is_set ? self->category.index : 0);

  return !posting->split
         || (posting->split == KASSA_SPLIT_DERIVED
             && kassa_posting_scan_get_name (&self->parent, posting->peer)->is_off_budget
             && (filter->as_in_budget || (!filter->flow && names_category)));
}

/* Returns whether any part matches, and sets `*sum` to the amount of those that do. */
static gboolean
sum_matching_parts (Scan *self, const KassaPackedPosting *posting, KassaAmount *sum)
{
  gboolean has_match = FALSE;

  *sum = posting->amount;
  if (counts_as_whole (self, posting))
    return matches_part (self, posting,
                         &(KassaPackedItem){ posting->amount, posting->category, posting->peer });
  *sum = 0;
  KASSA_FOREACH_ITEM (item, self->parent.block, posting)
  if (item->kind == KASSA_ITEM_PART && matches_part (self, posting, item))
    {
      kassa_db_add (self->parent.db, sum, item->amount);
      has_match = TRUE;
    }
  return has_match;
}

static gboolean
has_item (const KassaPostingBlock *block, const KassaPackedPosting *posting, KassaKeyIndex key)
{
  KASSA_FOREACH_ITEM (item, block, posting)
  if (item->key == key)
    return TRUE;
  return FALSE;
}

static KassaKey
get_named_payer (const KassaPostingBlock *block, const KassaPackedPosting *posting)
{
  KASSA_FOREACH_ITEM (item, block, posting)
  if (item->kind == KASSA_ITEM_PAYER)
    return block->keys[item->key];
  return 0;
}

KassaKey
kassa_posting_scan_get_payer (KassaPostingScan *self, const KassaPackedPosting *posting)
{
  KassaKey payer = get_named_payer (self->block, posting);

  return payer ? payer : kassa_posting_scan_get_name (self, posting->account)->owner;
}

KassaAmount
kassa_posting_scan_get_borne_amount (KassaPostingScan *self, const KassaPackedPosting *posting,
                                     KassaKey person, KassaAmount amount)
{
  KassaAmount borne = kassa_posting_scan_get_payer (self, posting) == person ? amount : 0;

  KASSA_FOREACH_ITEM (item, self->block, posting)
  if (item->kind == KASSA_ITEM_SHARE)
    kassa_db_add (self->db, &borne,
                  item->amount
                      * ((self->block->keys[item->key] == person)
                         - (get_named_payer (self->block, posting) == person)));
  return borne;
}

static gboolean
matches_bounds (Scan *self, const KassaPackedPosting *posting)
{
  KassaAmount magnitude = llabs (posting->amount);

  if (magnitude < self->filter.least || (self->filter.most && magnitude > self->filter.most))
    return FALSE;

  const char *currency = kassa_posting_scan_get_name (&self->parent, posting->account)->currency;
  return !currency || currency == self->bound_currency;
}

static gboolean
matches_posting (Scan *self, const KassaPackedPosting *posting)
{
  KassaPostingScan *scan = &self->parent;

  return (!self->payee.is_set || (posting->payee ? posting->payee : posting->peer) == self->payee.index)
         && (!self->tag.is_set || has_item (scan->block, posting, self->tag.index))
         && (!self->person.is_set || has_item (scan->block, posting, self->person.index)
             || kassa_posting_scan_get_payer (scan, posting) == self->person.key)
         && (!self->filter.joint || !kassa_posting_scan_get_payer (scan, posting))
         && (!self->filter.unreconciled || posting->mark < KASSA_MARK_RECONCILED)
         && (!self->bound_currency || matches_bounds (self, posting))
         && (!self->tests_parts || sum_matching_parts (self, posting, &(KassaAmount){ 0 }));
}

/* Returns FALSE if the block lacks a key that every match has. */
static gboolean
resolve_conditions (Scan *self)
{
  Condition *const conditions[] = { &self->account, &self->category, &self->payee, &self->tag,
                                    &self->person };

  for (guint i = 0; i < G_N_ELEMENTS (conditions); i++)
    if (conditions[i]->is_set)
      {
        conditions[i]->index = kassa_posting_block_find_key (self->parent.block, conditions[i]->key);
        if (conditions[i]->index == KASSA_NO_KEY_INDEX && conditions[i] != &self->person)
          return FALSE;
      }
  return TRUE;
}

static void
read_range (Scan *self, const KassaPostingRange *range)
{
  KassaPostingScan *scan = &self->parent;
  KassaPostingBlock *block = scan->block;

  scan->match_count = 0;
  if (range->first_day > range->last_day)
    return;
  kassa_posting_block_open (block, range);
  if (!resolve_conditions (self) || (self->search && !kassa_search_may_match (self->search, block)))
    return;
  kassa_posting_block_load (block, KASSA_SECTION_POSTINGS);
  g_free ((gpointer) scan->names);
  scan->names = g_new0 (const KassaNameInfo *, block->key_count);
  if (block->posting_count > self->match_capacity)
    {
      self->match_capacity = block->posting_count;
      scan->matches = g_renew (guint32, scan->matches, self->match_capacity);
    }

  const int first_day = range->first_day % 100, last_day = range->last_day % 100;
  guint count = 0;
  for (guint i = 0, posting_count = block->posting_count; i < posting_count; i++)
    {
      const KassaPackedPosting *posting = &block->postings[i];

      scan->matches[count] = i;
      count += ((posting->views & block->view_mask) != 0) & (posting->day >= first_day)
               & (posting->day <= last_day)
               & (!self->account.is_set | (posting->account == self->account.index));
    }
  if (self->search)
    count = kassa_search_filter (self->search, block, scan->matches, count);
  scan->match_count = self->tests_postings ? 0 : count;
  for (guint i = 0; self->tests_postings && i < count; i++)
    if (matches_posting (self, &block->postings[scan->matches[i]]))
      scan->matches[scan->match_count++] = scan->matches[i];
}

void
kassa_posting_scan_read_month (KassaPostingScan *scan, KassaMonth month)
{
  Scan *self = (Scan *) scan;

  read_range (self, &(KassaPostingRange){ MAX (kassa_month_first_day (month), self->filter.from),
                                          MIN (kassa_month_last_day (month), self->filter.to) });
}

void
kassa_posting_scan_read_booking (KassaPostingScan *self, const KassaPosting *posting)
{
  self->match_count = 0;
  if (posting->booking)
    read_range ((Scan *) self,
                &(KassaPostingRange){ posting->date, posting->date, posting->position, posting->booking });
}

gboolean
kassa_posting_scan_read_next_month (KassaPostingScan *scan)
{
  Scan *self = (Scan *) scan;

  if (!self->months)
    self->months = kassa_query_finish_ints (kassa_db_query (
        scan->db,
        "SELECT DISTINCT month FROM account_months WHERE month BETWEEN ?1 / 100 AND ?2 / 100 AND count > 0"
        " AND ?3 IN (0, account) ORDER BY month",
        DB_INT (self->filter.from), DB_INT (self->filter.to), DB_INT (self->account.key)));
  if (self->months->len == 0)
    return FALSE;
  kassa_posting_scan_read_month (scan,
                                 (KassaMonth) g_array_index (self->months, gint64, self->months->len - 1));
  g_array_set_size (self->months, self->months->len - 1);
  return TRUE;
}

KassaPosting
kassa_posting_scan_get_posting (KassaPostingScan *scan, guint index)
{
  Scan *self = (Scan *) scan;
  KassaPostingBlock *block = scan->block;
  const KassaPackedPosting *packed = &block->postings[index];
  KassaPosting posting = { block->month * 100 + packed->day, packed->side, .amount = packed->amount,
                           .account = block->keys[packed->account] };

  kassa_posting_block_load (block, KASSA_SECTION_IDENTITIES);
  if (index < block->posting_count)
    {
      posting.position = block->identities[index].position;
      posting.booking = block->identities[index].booking;
    }
  if (self->tests_parts)
    sum_matching_parts (self, packed, &posting.amount);
  if (self->filter.flow == KASSA_FLOW_SPENDING && (self->person.is_set || self->filter.joint))
    posting.amount = kassa_posting_scan_get_borne_amount (scan, packed, self->person.key, posting.amount);
  return posting;
}
