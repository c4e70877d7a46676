#include "store/index/kassa-posting-packer.h"

#define APPEND(array, value) g_string_append_len ((array), (const char *) &(value), sizeof (value))
#define INITIAL_SLOT_COUNT 16
#define DETAIL_IN_RANGE "(day, booking) BETWEEN (?1, ?3) AND (?2, ?4)"

/* A row of `split_parts` or `shares`. */
typedef struct
{
  KassaKey booking;
  KassaPackedItem item;
} Detail;

typedef struct
{
  GString **arrays;
  /* A hash table with linear probing of the indexes of the keys, in which 0 is an empty slot. The keys are
   * digests already, and GHashTable would take a fifth of the time of packing. */
  KassaKeyIndex *slots;
  guint slot_count, key_count;
  GArray *details; /* Detail, by booking and then in the order of items */
} Packer;

static KassaKeyIndex *
find_slot (const Packer *self, KassaKey key)
{
  const KassaKey *keys = (gconstpointer) (self->arrays[KASSA_ARRAY_KEYS]->str + sizeof (KassaBlockHeader));
  guint mask = self->slot_count - 1, slot = (guint) (key ^ (key >> 32)) & mask;

  while (self->slots[slot] && keys[self->slots[slot]] != key)
    slot = (slot + 1) & mask;
  return &self->slots[slot];
}

static void
grow_slots (Packer *self)
{
  const KassaKey *keys = (gconstpointer) (self->arrays[KASSA_ARRAY_KEYS]->str + sizeof (KassaBlockHeader));

  g_free (self->slots);
  self->slot_count = MAX (2 * self->slot_count, INITIAL_SLOT_COUNT);
  self->slots = g_new0 (KassaKeyIndex, self->slot_count);
  for (KassaKeyIndex i = 1; i < self->key_count; i++)
    *find_slot (self, keys[i]) = i;
}

static KassaKeyIndex
intern_key (Packer *self, KassaKey key)
{
  if (key == 0)
    return 0;
  if (2 * self->key_count > self->slot_count)
    grow_slots (self);

  KassaKeyIndex *slot = find_slot (self, key);
  if (!*slot)
    {
      *slot = self->key_count++;
      APPEND (self->arrays[KASSA_ARRAY_KEYS], key);
    }
  return *slot;
}

static int
compare_details (gconstpointer a, gconstpointer b)
{
  KassaKey first = ((const Detail *) a)->booking, second = ((const Detail *) b)->booking;

  return (first > second) - (first < second);
}

static void
read_details (Packer *self, KassaDb *db, const KassaPostingRange *range)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT booking, amount, category, peer, 0 FROM main.split_parts WHERE " DETAIL_IN_RANGE
      " UNION ALL SELECT booking, amount, person, 0, 1 FROM main.shares WHERE " DETAIL_IN_RANGE,
      DB_INT (range->first_day), DB_INT (range->last_day),
      DB_INT (range->booking ? range->booking : G_MININT64),
      DB_INT (range->booking ? range->booking : G_MAXINT64));

  while (kassa_query_next (query))
    {
      Detail detail = { kassa_query_int (query, 0),
                        { kassa_query_int (query, 1), intern_key (self, kassa_query_int (query, 2)),
                          intern_key (self, kassa_query_int (query, 3)),
                          kassa_query_int (query, 4) ? KASSA_ITEM_SHARE : KASSA_ITEM_PART } };

      g_array_append_val (self->details, detail);
    }
  /* The sort is stable. */
  g_array_sort (self->details, compare_details);
}

static void
append_details (const Packer *self, KassaKey booking)
{
  const Detail *details = (gconstpointer) self->details->data;
  guint low = 0, high = self->details->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (details[middle].booking < booking)
        low = middle + 1;
      else
        high = middle;
    }
  for (; low < self->details->len && details[low].booking == booking; low++)
    APPEND (self->arrays[KASSA_ARRAY_ITEMS], details[low].item);
}

static void
append_key_item (Packer *self, KassaPackedItemKind kind, KassaKey key)
{
  KassaPackedItem item = { .key = intern_key (self, key), .kind = kind };

  APPEND (self->arrays[KASSA_ARRAY_ITEMS], item);
}

enum
{
  COLUMN_DAY,
  COLUMN_POSITION,
  COLUMN_BOOKING,
  COLUMN_SIDE,
  COLUMN_ACCOUNT,
  COLUMN_AMOUNT,
  COLUMN_PAYEE,
  COLUMN_CATEGORY,
  COLUMN_PEER,
  COLUMN_MARK,
  COLUMN_SPLIT,
  COLUMN_PAYER,
  COLUMN_TAGS,
  COLUMN_HAS_MENTIONS,
  COLUMN_SEARCH,
  COLUMN_VIEWS,
  COLUMN_OTHER_SCOPE,
  COLUMN_NOTE_LENGTH,
  COLUMN_LINKED,
};

static guint32
count_items (const Packer *self)
{
  return self->arrays[KASSA_ARRAY_ITEMS]->len / sizeof (KassaPackedItem);
}

static void
append_items (Packer *self, KassaQuery *row, KassaKey booking, gboolean is_split)
{
  KassaKey payer = kassa_query_int (row, COLUMN_PAYER);
  const char *tags = kassa_query_blob (row, COLUMN_TAGS);

  if (is_split || kassa_query_int (row, COLUMN_HAS_MENTIONS))
    append_details (self, booking);
  if (payer)
    append_key_item (self, KASSA_ITEM_PAYER, payer);
  for (gsize i = 0; tags && i < kassa_query_size (row, COLUMN_TAGS) / sizeof (KassaKey); i++)
    {
      KassaKey tag;

      memcpy (&tag, tags + i * sizeof tag, sizeof tag);
      append_key_item (self, KASSA_ITEM_TAG, GINT64_FROM_LE (tag));
    }
}

static void
append_posting (Packer *self, KassaQuery *row)
{
  GString *text = self->arrays[KASSA_ARRAY_TEXT];
  KassaKey other_scope = kassa_query_int (row, COLUMN_OTHER_SCOPE);
  KassaPackedIdentity identity = { kassa_query_int (row, COLUMN_POSITION),
                                   kassa_query_int (row, COLUMN_BOOKING) };
  KassaPackedTextSpan span = { text->len, kassa_query_int (row, COLUMN_NOTE_LENGTH) };
  KassaPackedPosting posting;

  /* The unused bits are stored too. */
  memset (&posting, 0, sizeof posting);
  posting.amount = kassa_query_int (row, COLUMN_AMOUNT);
  posting.account = intern_key (self, kassa_query_int (row, COLUMN_ACCOUNT));
  posting.payee = intern_key (self, kassa_query_int (row, COLUMN_PAYEE));
  posting.category = intern_key (self, kassa_query_int (row, COLUMN_CATEGORY));
  posting.peer = intern_key (self, other_scope ? other_scope : kassa_query_int (row, COLUMN_PEER));
  posting.first_item = count_items (self);
  posting.day = kassa_query_int (row, COLUMN_DAY) % 100;
  posting.side = kassa_query_int (row, COLUMN_SIDE);
  posting.views = kassa_query_int (row, COLUMN_VIEWS);
  posting.mark = kassa_query_int (row, COLUMN_MARK);
  posting.split = kassa_query_int (row, COLUMN_SPLIT);
  posting.linked = kassa_query_int (row, COLUMN_LINKED);
  posting.is_peer_in_other_scope = other_scope != 0;
  append_items (self, row, identity.booking, posting.split);
  APPEND (self->arrays[KASSA_ARRAY_POSTINGS], posting);
  APPEND (self->arrays[KASSA_ARRAY_IDENTITIES], identity);
  APPEND (self->arrays[KASSA_ARRAY_TEXT_SPANS], span);

  const char *search = kassa_query_blob (row, COLUMN_SEARCH);
  if (search)
    g_string_append_len (text, search, (gssize) kassa_query_size (row, COLUMN_SEARCH));
  g_string_append_c (text, '\n');
}

void
kassa_postings_pack (KassaDb *db, const KassaPostingRange *range, GString *arrays[KASSA_N_ARRAYS])
{
  g_autoptr (GArray) details = g_array_new (FALSE, FALSE, sizeof (Detail));
  Packer self = { arrays, .key_count = 1, .details = details };
  KassaBlockHeader header = { KASSA_BLOCK_FORMAT };

  for (int i = 0; i < KASSA_N_ARRAYS; i++)
    g_string_truncate (arrays[i], 0);
  APPEND (arrays[KASSA_ARRAY_KEYS], header);
  APPEND (arrays[KASSA_ARRAY_KEYS], (KassaKey){ 0 });
  read_details (&self, db, range);

  g_autoptr (KassaQuery) rows = kassa_db_query (
      db,
      "SELECT day, position, booking, side, account, amount, payee, category, peer, mark, split, payer, tags,"
      " mentions IS NOT NULL, search, views, other_scope, note_length, linked FROM main.postings"
      " WHERE (day, position, booking) BETWEEN (?1, ?3, ?5) AND (?2, ?4, ?6)"
      " ORDER BY day DESC, position DESC, booking DESC, side DESC",
      DB_INT (range->first_day), DB_INT (range->last_day),
      DB_INT (range->booking ? range->position : G_MININT64),
      DB_INT (range->booking ? range->position : G_MAXINT64),
      DB_INT (range->booking ? range->booking : G_MININT64),
      DB_INT (range->booking ? range->booking : G_MAXINT64));
  for (; kassa_query_next (rows); header.posting_count++)
    append_posting (&self, rows);

  KassaPackedPosting last_posting;
  KassaPackedTextSpan last_span = { arrays[KASSA_ARRAY_TEXT]->len };

  memset (&last_posting, 0, sizeof last_posting);
  last_posting.first_item = count_items (&self);
  APPEND (arrays[KASSA_ARRAY_POSTINGS], last_posting);
  APPEND (arrays[KASSA_ARRAY_TEXT_SPANS], last_span);
  memcpy (arrays[KASSA_ARRAY_KEYS]->str, &header, sizeof header);
  g_free (self.slots);
}
