#include "store/matching/kassa-matches.h"

#include "model/kassa-booking.h"
#include "model/kassa-text.h"
#include "store/matching/kassa-joins.h"

static const char *const kind_names[] = { "typed", "lines", "amount", "transfer", NULL };

gboolean
kassa_matches_look_up (KassaDb *db, KassaKey a, KassaKey b, KassaMatchAnswer *answer)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      db, "SELECT answer FROM matches WHERE (first = ?1 AND second = ?2) OR (first = ?2 AND second = ?1)",
      DB_INT (a), DB_INT (b));

  if (!kassa_query_next (query))
    return FALSE;
  *answer = kassa_query_int (query, 0);
  return TRUE;
}

static KassaId
derive_id (const KassaMatchKey *pair)
{
  gboolean is_sorted = strcmp (pair->first, pair->second) < 0;

  return kassa_id_derive ("match", is_sorted ? pair->first : pair->second,
                          is_sorted ? pair->second : pair->first, NULL);
}

gboolean
kassa_matches_ask (KassaTransaction *transaction, const KassaMatchKey *pair, GError **error)
{
  g_autoptr (JsonObject) fields = kassa_json_new_strings (
      KASSA_KEY (match, type), kassa_record_type_get_name (pair->type), KASSA_KEY (match, first), pair->first,
      KASSA_KEY (match, second), pair->second, KASSA_KEY (match, reason), kind_names[pair->kind], NULL);

  return kassa_transaction_upsert (transaction, KASSA_RECORD_MATCH, derive_id (pair).text, fields, NULL,
                                   error);
}

/* An answer teaches about payees only if it is about a name that a person typed and one from a statement. */
static JsonArray *
list_payees (KassaDb *db, const KassaMatchKey *pair)
{
  g_autoptr (JsonArray) payees = json_array_new ();

  for (int i = 0; i < 2 && pair->type == KASSA_RECORD_BOOKING && pair->kind == KASSA_PAIR_TYPED; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load (db, pair->type, i ? pair->second : pair->first);
      const char *payee = record ? KASSA_GET (record->fields, booking, payee) : NULL;

      if (payee && !KASSA_GET (record->fields, booking, adjustment))
        json_array_add_string_element (payees, payee);
    }
  return json_array_get_length (payees) == 2 ? g_steal_pointer (&payees) : NULL;
}

gboolean
kassa_matches_answer (KassaTransaction *transaction, const KassaMatchKey *pair, KassaMatchAnswer answer,
                      GError **error)
{
  g_autoptr (JsonObject) changes =
      kassa_json_new_strings (KASSA_KEY (match, answer), kassa_match_answer_names[answer], NULL);

  KASSA_SET (changes, match, payees, list_payees (kassa_transaction_get_db (transaction), pair));
  return kassa_matches_ask (transaction, pair, error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_MATCH, derive_id (pair).text, changes, NULL,
                                    error);
}

gboolean
kassa_matches_get_pair (const KassaRecord *match, KassaMatchKey *pair)
{
  pair->first = KASSA_GET (match->fields, match, first);
  pair->second = KASSA_GET (match->fields, match, second);
  pair->kind = MAX (kassa_text_find (kind_names, KASSA_GET (match->fields, match, reason)), 0);
  return kassa_record_type_from_name (KASSA_GET (match->fields, match, type), &pair->type);
}

/* Whether the two can still be one payment in the way that was suspected. */
static gboolean
bookings_still_fit (const KassaRecord *first, const KassaRecord *second, KassaPairKind kind)
{
  KassaBooking a = kassa_booking_view (first->fields), b = kassa_booking_view (second->fields);

  if (a.joined_into || b.joined_into)
    return FALSE;
  if (kind == KASSA_PAIR_TRANSFER && a.n_sides == 1 && b.n_sides == 1)
    return (a.sides[0].amount == -b.sides[0].amount
            || ((KASSA_GET (first->fields, booking, exchange)
                 || KASSA_GET (second->fields, booking, exchange))
                && (a.sides[0].amount < 0) != (b.sides[0].amount < 0)))
           && g_strcmp0 (a.sides[0].account, b.sides[0].account) != 0;
  for (int i = 0; i < a.n_sides; i++)
    {
      int j = kassa_booking_find_side (&b, a.sides[i].account);

      if (j >= 0 && (kind == KASSA_PAIR_AMOUNT || a.sides[i].amount == b.sides[j].amount)
          && (kind == KASSA_PAIR_LINES || !a.sides[i].lines || !b.sides[j].lines
              || (a.sides[i].bank_id && g_strcmp0 (a.sides[i].bank_id, b.sides[j].bank_id) == 0)))
        return TRUE;
    }
  return FALSE;
}

KassaRecord *
kassa_matches_load_record (KassaDb *db, KassaRecordType type, const char *id)
{
  return kassa_record_load (db, type,
                            type == KASSA_RECORD_BOOKING ? kassa_joins_find_root (db, id).text : id);
}

/* -1 while one of the two records has not arrived. */
static int
compute_open (KassaDb *db, KassaKey key)
{
  g_autoptr (KassaRecord) match = kassa_record_load_by_key (db, KASSA_RECORD_MATCH, key);
  KassaMatchKey pair;

  if (!match || !kassa_matches_get_pair (match, &pair))
    return FALSE;

  g_autoptr (KassaRecord) first = kassa_matches_load_record (db, pair.type, pair.first);
  g_autoptr (KassaRecord) second = kassa_matches_load_record (db, pair.type, pair.second);
  if (!first || !second)
    return -1;

  /* A join can make two questions one, which then has the ID of its own pair. */
  KassaMatchAnswer answer;
  gboolean has_moved =
      !g_str_equal (first->id.text, pair.first) || !g_str_equal (second->id.text, pair.second);
  if (first->row == second->row
      || (has_moved
          && kassa_matches_look_up (db, kassa_id_get_key (first->id.text), kassa_id_get_key (second->id.text),
                                    &answer)))
    return FALSE;
  if (first->deleted && second->deleted)
    return KASSA_MATCH_BOTH_DELETED;
  return !first->deleted && !second->deleted
         && (pair.type != KASSA_RECORD_BOOKING || bookings_still_fit (first, second, pair.kind));
}

void
kassa_matches_refresh (KassaDb *db)
{
  g_autoptr (GArray) keys =
      kassa_query_finish_ints (kassa_db_query (db, "SELECT key FROM matches WHERE open IS NULL"));

  for (guint i = 0; i < keys->len; i++)
    {
      int open = compute_open (db, g_array_index (keys, KassaKey, i));

      if (open >= 0)
        kassa_db_run (db, "UPDATE matches SET open = ? WHERE key = ?", DB_INT (open),
                      DB_INT (g_array_index (keys, KassaKey, i)));
    }
}
