#include "store/bookings/kassa-row-finder.h"

#define LOOKUPS_BEFORE_COPY 2000
#define MAX_SLOT_COUNT (1 << 19)
/* The table stays a quarter empty, so that probing ends soon. */
#define MAX_COPIED_COUNT (MAX_SLOT_COUNT / 4 * 3)

typedef struct __attribute__ ((packed))
{
  KassaKey key; /* 0 for an empty slot */
  guint32 row;  /* 0 if the index has to decide */
} Slot;

struct KassaRowFinder
{
  KassaDb *db;
  guint lookup_count;
  Slot *slots; /* NULL until the index is copied */
  guint slot_mask;
};

KassaRowFinder *
kassa_row_finder_new (KassaDb *db)
{
  return g_memdup2 (&(KassaRowFinder){ db }, sizeof (KassaRowFinder));
}

void
kassa_row_finder_free (KassaRowFinder *self)
{
  g_free (self->slots);
  g_free (self);
}

static Slot *
find_slot (const KassaRowFinder *self, KassaKey key)
{
  guint index = (guint) key & self->slot_mask;

  while (self->slots[index].key && self->slots[index].key != key)
    index = (index + 1) & self->slot_mask;
  return &self->slots[index];
}

static void
copy_index (KassaRowFinder *self)
{
  gint64 max_row = kassa_db_get_int (self->db, "SELECT max (row) FROM records");
  guint count = (guint) CLAMP (max_row, 1, MAX_COPIED_COUNT);
  g_autoptr (KassaQuery) query =
      kassa_db_query (self->db, "SELECT key, row FROM records INDEXED BY records_by_key ORDER BY key");
  KassaKey last_key = 0;

  self->slot_mask = MIN (1U << g_bit_storage (count + count / 3), MAX_SLOT_COUNT) - 1;
  self->slots = g_new0 (Slot, self->slot_mask + 1);
  /* Records of two types can have one key, and the loop must see both. */
  while (kassa_query_next (query) && (count > 0 || kassa_query_int (query, 0) == last_key))
    {
      last_key = kassa_query_int (query, 0);

      Slot *slot = find_slot (self, last_key);
      gint64 row = kassa_query_int (query, 1);
      *slot = (Slot){ last_key, slot->key || row != (guint32) row ? 0 : (guint32) row };
      count -= count > 0;
    }
}

gint64
kassa_row_finder_find_row (KassaRowFinder *self, KassaKey booking)
{
  if (!self->slots && ++self->lookup_count > LOOKUPS_BEFORE_COPY)
    copy_index (self);

  const Slot *slot = self->slots ? find_slot (self, booking) : NULL;
  if (slot && slot->key && slot->row)
    return slot->row;
  return kassa_db_get_int (
      self->db, "SELECT row FROM records INDEXED BY records_by_key WHERE key = ? AND +type = 'booking'",
      DB_INT (booking));
}
