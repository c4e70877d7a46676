#include "store/index/kassa-posting-blocks.h"

#include "model/kassa-error.h"
#include "store/book/kassa-feature.h"

#include <glib/gi18n.h>

/* Everyday saves touch this month and the last, and so never pack. */
#define MAX_STALE_MONTHS 2
#define ROW_ID(month, array) ((gint64) (month) * 10 + (array))
#define ALL_SECTIONS ((1U << KASSA_N_ARRAYS) - 1)

typedef struct
{
  KassaPostingBlock parent;
  KassaDb *db;
  GString *arrays[KASSA_N_ARRAYS];
  guint loaded_sections;
  gboolean is_cached;
  gboolean shows_both_scopes;
} Block;

KassaPostingBlock *
kassa_posting_block_new (KassaDb *db)
{
  Block *self = g_new0 (Block, 1);

  self->db = db;
  for (int i = 0; i < KASSA_N_ARRAYS; i++)
    self->arrays[i] = g_string_new (NULL);
  return &self->parent;
}

void
kassa_posting_block_free (KassaPostingBlock *self)
{
  for (int i = 0; i < KASSA_N_ARRAYS; i++)
    g_string_free (((Block *) self)->arrays[i], TRUE);
  g_free (self);
}

/* Returns FALSE if the cache lacks the array. Incremental I/O bypasses SQLite's page cache. */
static gboolean
read_array (Block *self, KassaBlockArray array)
{
  GString *bytes = self->arrays[array];
  sqlite3_blob *blob = NULL;
  gboolean is_read = sqlite3_blob_open (kassa_db_get_handle (self->db), "main", "posting_blocks", "bytes",
                                        ROW_ID (self->parent.month, array), FALSE, &blob)
                     == SQLITE_OK;

  g_string_set_size (bytes, sqlite3_blob_bytes (blob));
  is_read = is_read && sqlite3_blob_read (blob, bytes->str, (int) bytes->len, 0) == SQLITE_OK;
  sqlite3_blob_close (blob);
  return is_read;
}

static void
update_members (Block *self)
{
  KassaPostingBlock *block = &self->parent;

  block->keys = (gconstpointer) (self->arrays[KASSA_ARRAY_KEYS]->str + sizeof (KassaBlockHeader));
  block->key_count = (self->arrays[KASSA_ARRAY_KEYS]->len - sizeof (KassaBlockHeader)) / sizeof (KassaKey);
  block->postings = (gconstpointer) self->arrays[KASSA_ARRAY_POSTINGS]->str;
  block->items = (gconstpointer) self->arrays[KASSA_ARRAY_ITEMS]->str;
  block->identities = (gconstpointer) self->arrays[KASSA_ARRAY_IDENTITIES]->str;
  block->text = self->arrays[KASSA_ARRAY_TEXT]->str;
  block->text_length = self->arrays[KASSA_ARRAY_TEXT]->len;
  block->text_spans = (gconstpointer) self->arrays[KASSA_ARRAY_TEXT_SPANS]->str;
}

static const KassaBlockHeader *
get_header (const Block *self)
{
  return (gconstpointer) self->arrays[KASSA_ARRAY_KEYS]->str;
}

void
kassa_posting_block_open (KassaPostingBlock *block, const KassaPostingRange *range)
{
  Block *self = (Block *) block;
  GString *keys = self->arrays[KASSA_ARRAY_KEYS];

  block->month = kassa_date_get_month (range->first_day);
  block->view_mask = kassa_view_get_mask (self->db);
  self->shows_both_scopes = block->view_mask == KASSA_VIEW_BIT (KASSA_VIEW_ALL);
  self->is_cached = !range->booking && read_array (self, KASSA_ARRAY_KEYS)
                    && keys->len > sizeof (KassaBlockHeader) && keys->len % sizeof (KassaKey) == 0
                    && get_header (self)->format == KASSA_BLOCK_FORMAT;
  if (!self->is_cached)
    kassa_postings_pack (self->db, range, self->arrays);
  block->posting_count = get_header (self)->posting_count;
  self->loaded_sections = KASSA_SECTION_KEYS;
  update_members (self);
}

/* Checks every index, and applies the view's rule for transfers between the scopes. */
static gboolean
prepare_postings (Block *self)
{
  const KassaPostingBlock *block = &self->parent;
  KassaPackedPosting *postings = (gpointer) self->arrays[KASSA_ARRAY_POSTINGS]->str;
  gsize item_count = self->arrays[KASSA_ARRAY_ITEMS]->len / sizeof (KassaPackedItem);
  KassaKeyIndex max_index = 0;
  gboolean is_ordered = TRUE;

  if (self->arrays[KASSA_ARRAY_POSTINGS]->len != (block->posting_count + (gsize) 1) * sizeof *postings)
    return FALSE;
  for (KassaPackedPosting *posting = postings; posting < postings + block->posting_count; posting++)
    {
      max_index = MAX (max_index,
                       MAX (MAX (posting->account, posting->payee), MAX (posting->category, posting->peer)));
      is_ordered &= posting->first_item <= posting[1].first_item;
      if (posting->is_peer_in_other_scope && !self->shows_both_scopes)
        posting->peer = 0;
    }
  for (gsize i = 0; i < item_count; i++)
    max_index = MAX (max_index, MAX (block->items[i].key, (KassaKeyIndex) block->items[i].peer));
  return is_ordered && max_index < block->key_count
         && postings[block->posting_count].first_item == item_count;
}

static gboolean
check_text_spans (const Block *self)
{
  const KassaPostingBlock *block = &self->parent;
  const KassaPackedTextSpan *spans = block->text_spans;
  gboolean is_valid = TRUE;

  if (self->arrays[KASSA_ARRAY_TEXT_SPANS]->len != (block->posting_count + (gsize) 1) * sizeof *spans)
    return FALSE;
  for (guint i = 0; i < block->posting_count; i++)
    is_valid &= (gsize) spans[i].offset + spans[i].note_length < spans[i + 1].offset;
  return is_valid && spans[block->posting_count].offset == block->text_length;
}

void
kassa_posting_block_load (KassaPostingBlock *block, KassaBlockSections sections)
{
  Block *self = (Block *) block;
  guint missing = (sections | (sections & KASSA_SECTION_POSTINGS ? 1 << KASSA_ARRAY_ITEMS : 0)
                   | (sections & KASSA_SECTION_TEXT_SPANS ? KASSA_SECTION_TEXT : 0))
                  & ~self->loaded_sections;
  gboolean is_valid = TRUE;

  if (!missing)
    return;
  for (int i = 0; self->is_cached && i < KASSA_N_ARRAYS; i++)
    is_valid &= !(missing & (1U << i)) || read_array (self, i);
  self->loaded_sections |= missing;
  update_members (self);
  if (is_valid && (!(missing & KASSA_SECTION_POSTINGS) || prepare_postings (self))
      && (!(missing & KASSA_SECTION_TEXT_SPANS) || check_text_spans (self))
      && (!(missing & KASSA_SECTION_IDENTITIES)
          || self->arrays[KASSA_ARRAY_IDENTITIES]->len == block->posting_count * sizeof *block->identities))
    return;
  kassa_db_take_error (
      self->db, g_error_new_literal (KASSA_ERROR, KASSA_ERROR_CORRUPT, _ ("The book’s file is damaged")));
  block->posting_count = 0;
  self->loaded_sections = ALL_SECTIONS;
}

KassaKeyIndex
kassa_posting_block_find_key (const KassaPostingBlock *self, KassaKey key)
{
  for (KassaKeyIndex i = 0; i < self->key_count; i++)
    if (self->keys[i] == key)
      return i;
  return KASSA_NO_KEY_INDEX;
}

KassaKeyIndex
kassa_posting_block_ensure_key (KassaPostingBlock *block, KassaKey key)
{
  KassaKeyIndex index = kassa_posting_block_find_key (block, key);

  if (index != KASSA_NO_KEY_INDEX)
    return index;
  g_string_append_len (((Block *) block)->arrays[KASSA_ARRAY_KEYS], (const char *) &key, sizeof key);
  update_members ((Block *) block);
  return block->key_count - 1;
}

typedef struct
{
  GHashTable *invalidated_months;
  gboolean defers_packing;
} WriteState;

static gpointer
create_write_state (KassaDb *db)
{
  return g_memdup2 (&(WriteState){ g_hash_table_new (NULL, NULL) }, sizeof (WriteState));
}

static void
free_write_state (gpointer state)
{
  g_hash_table_unref (((WriteState *) state)->invalidated_months);
  g_free (state);
}

static WriteState *
get_write_state (KassaTransaction *transaction)
{
  static const KassaStateType type = { create_write_state, free_write_state };

  return kassa_transaction_get_state (transaction, &type);
}

void
kassa_posting_blocks_defer_packing (KassaTransaction *transaction, gboolean defers)
{
  get_write_state (transaction)->defers_packing = defers;
}

void
kassa_posting_blocks_invalidate (KassaTransaction *transaction, KassaMonth month)
{
  if (!g_hash_table_add (get_write_state (transaction)->invalidated_months, GINT_TO_POINTER (month)))
    return;
  kassa_db_run (transaction->db, "DELETE FROM posting_blocks WHERE id >= ? AND id < ?",
                DB_INT (ROW_ID (month, 0)), DB_INT (ROW_ID (month, KASSA_N_ARRAYS)));
  kassa_db_run (transaction->db, "INSERT OR IGNORE INTO stale_months VALUES (?)", DB_INT (month));
}

static void
pack_stale_months (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;

  if (get_write_state (transaction)->defers_packing
      || kassa_db_get_int (db, "SELECT count (*) FROM stale_months") <= MAX_STALE_MONTHS)
    return;

  g_autoptr (GArray) months = kassa_query_finish_ints (kassa_db_query (db, "SELECT month FROM stale_months"));
  g_autoptr (KassaPostingBlock) block = kassa_posting_block_new (db);
  GString **arrays = ((Block *) block)->arrays;

  for (guint i = 0; i < months->len; i++)
    {
      KassaMonth month = (KassaMonth) g_array_index (months, gint64, i);

      kassa_postings_pack (
          db, &(KassaPostingRange){ kassa_month_first_day (month), kassa_month_last_day (month) }, arrays);
      for (int array = 0; array < KASSA_N_ARRAYS; array++)
        kassa_db_run (db, "REPLACE INTO posting_blocks VALUES (?, ?)", DB_INT (ROW_ID (month, array)),
                      DB_BLOB (arrays[array]->str, arrays[array]->len));
    }
  kassa_db_run (db, "DELETE FROM stale_months");
  g_hash_table_remove_all (get_write_state (transaction)->invalidated_months);
}

const KassaFeature kassa_posting_blocks_feature = {
  .clear_sql =
      "INSERT OR IGNORE INTO stale_months SELECT id / 10 FROM posting_blocks; DELETE FROM posting_blocks",
  .before_commit = pack_stale_months,
};
