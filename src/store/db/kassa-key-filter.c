#include "store/db/kassa-key-filter.h"

#define MIN_LOOKUP_COUNT 500
/* One lookup takes about as long as loading this many keys. */
#define KEYS_PER_LOOKUP 12
/* Keys are hashes, so this fraction of their range tells the size of a set. */
#define SAMPLE_DIVISOR 256

typedef struct
{
  guint lookup_count;
  guint break_even_count; /* the lookups that cost as much as loading the set */
  GHashTable *fingerprints;
} State;

static void
free_state (gpointer state)
{
  g_clear_pointer (&((State *) state)->fingerprints, g_hash_table_unref);
  g_free (state);
}

/* NULL outside a write transaction, where another connection can add keys. */
static State *
get_state (const KassaKeyFilter *filter, KassaDb *db)
{
  GHashTable *states = kassa_db_get_filter_states (db, free_state);
  State *state = states ? g_hash_table_lookup (states, filter) : NULL;

  if (states && !state)
    g_hash_table_insert (states, (gpointer) filter, state = g_new0 (State, 1));
  return state;
}

static gpointer
get_fingerprint (KassaKey key)
{
  return GUINT_TO_POINTER ((guint32) (key ^ (key >> 32)));
}

static KassaQuery *
select_keys (const KassaKeyFilter *filter, KassaDb *db, KassaKey last)
{
  return kassa_db_query_values (db, filter->sql, DB_VALUES (DB_INT (G_MININT64), DB_INT (last)));
}

static guint
estimate_key_count (const KassaKeyFilter *filter, KassaDb *db)
{
  g_autoptr (GArray) sample = kassa_query_finish_ints (
      select_keys (filter, db, G_MININT64 + (KassaKey) (G_MAXUINT64 / SAMPLE_DIVISOR)));

  return sample->len * SAMPLE_DIVISOR;
}

static GHashTable *
load_fingerprints (const KassaKeyFilter *filter, KassaDb *db)
{
  GHashTable *fingerprints = g_hash_table_new (NULL, NULL);
  g_autoptr (KassaQuery) query = select_keys (filter, db, G_MAXINT64);

  while (kassa_query_next (query))
    g_hash_table_add (fingerprints, get_fingerprint (kassa_query_int (query, 0)));
  return fingerprints;
}

gboolean
kassa_key_filter_may_contain (const KassaKeyFilter *filter, KassaDb *db, KassaKey key)
{
  State *state = get_state (filter, db);

  if (!state)
    return TRUE;
  if (state->fingerprints)
    return g_hash_table_contains (state->fingerprints, get_fingerprint (key));
  if (++state->lookup_count == MIN_LOOKUP_COUNT)
    state->break_even_count = estimate_key_count (filter, db) / KEYS_PER_LOOKUP;
  if (state->lookup_count >= MAX (MIN_LOOKUP_COUNT, state->break_even_count))
    state->fingerprints = load_fingerprints (filter, db);
  return TRUE;
}

void
kassa_key_filter_add (const KassaKeyFilter *filter, KassaDb *db, KassaKey key)
{
  State *state = get_state (filter, db);

  if (state && state->fingerprints)
    g_hash_table_add (state->fingerprints, get_fingerprint (key));
}

void
kassa_key_filter_reset (const KassaKeyFilter *filter, KassaDb *db)
{
  State *state = get_state (filter, db);

  if (!state || !state->fingerprints)
    return;
  g_clear_pointer (&state->fingerprints, g_hash_table_unref);
  state->lookup_count = 0;
}
