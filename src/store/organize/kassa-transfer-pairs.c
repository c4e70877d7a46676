#include "store/organize/kassa-transfer-pairs.h"

#include "store/book/kassa-feature.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-matches.h"
#include "store/scopes/kassa-counterparts.h"
#include "store/scopes/kassa-published-expenses.h"

static gpointer
create_key_array (KassaDb *db)
{
  return g_array_new (FALSE, FALSE, sizeof (KassaKey));
}

/* The keys of the pulled bookings that may belong to a pair. */
static const KassaStateType pulled_keys_type = { create_key_array, (GDestroyNotify) g_array_unref };

static JsonObject *
get_link (JsonObject *fields)
{
  return KASSA_GET (KASSA_GET (fields, booking, money), money, counterpart);
}

static gboolean
is_counted (const KassaRecord *record)
{
  return record && !record->deleted && !KASSA_GET_NODE (record->fields, booking, joined);
}

/* Whether no account of `record` is in another scope, as one is while its bookings are being moved. */
static gboolean
is_in_scope_of_accounts (KassaDb *db, const KassaRecord *record)
{
  KassaSideMask all_sides = KASSA_SIDE_BIT (kassa_booking_view (record->fields).n_sides) - 1;

  return kassa_counterparts_list_private_sides (db, record->fields)
         == (kassa_record_get_scope (record) == KASSA_SCOPE_PRIVATE ? all_sides : 0);
}

static gboolean
are_in_one_scope (KassaDb *db, const KassaRecord *first, const KassaRecord *second)
{
  return kassa_record_get_scope (first) == kassa_record_get_scope (second)
         && is_in_scope_of_accounts (db, first) && is_in_scope_of_accounts (db, second);
}

gboolean
kassa_transfer_pairs_join (KassaTransaction *transaction, const char *id, GError **error)
{
  KassaDb *db = transaction->db;
  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_BOOKING, id);
  JsonObject *link = record && !record->deleted ? get_link (record->fields) : NULL;
  g_autoptr (KassaRecord) other =
      link ? kassa_record_load (db, KASSA_RECORD_BOOKING,
                                kassa_joins_find_root (db, KASSA_GET (link, counterpart, booking)).text)
           : NULL;

  if (!link
      || !(other ? other->row != record->row && are_in_one_scope (db, record, other)
                 : kassa_record_get_scope (record) == KASSA_SCOPE_HOUSEHOLD))
    return TRUE;

  g_autoptr (JsonObject) unlinked = json_object_new ();
  JsonObject *money = kassa_json_merge (KASSA_GET (record->fields, booking, money), NULL);
  KassaBooking other_side = kassa_booking_view (other ? other->fields : NULL);

  kassa_counterparts_set_link (money, NULL, NULL);
  KASSA_SET (unlinked, booking, money, money);
  if (!kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id, unlinked, NULL, error))
    return FALSE;
  if (!other || !is_counted (other) || other_side.n_sides != 1
      || other_side.sides[0].amount != KASSA_GET (link, counterpart, amount)
      || g_strcmp0 (other_side.sides[0].account, KASSA_GET (link, counterpart, account)) != 0
      || KASSA_GET (link, counterpart, differs) || !kassa_counterparts_form_transfer (db, record->fields))
    return TRUE;
  return kassa_joins_join_counterpart (transaction, record->id.text, other->id.text, error);
}

/* Whether `counterpart` counts beside `transfer`, which has its side too. A counterpart that is as new as the
 * accounts is no such case: the transfer is then the outdated one, and its retraction is still to come. */
static gboolean
is_counted_twice (KassaDb *db, const KassaRecord *transfer, const KassaRecord *counterpart)
{
  KassaBooking whole = kassa_booking_view (transfer->fields), half = kassa_booking_view (counterpart->fields);
  KassaMatchAnswer answer;

  return is_counted (transfer) && is_counted (counterpart) && whole.is_transfer && half.n_sides == 1
         && kassa_booking_find_side (&whole, half.sides[0].account) >= 0
         && kassa_counterparts_have_paired_ids (transfer->id.text, counterpart->id.text)
         && are_in_one_scope (db, transfer, counterpart)
         && kassa_counterparts_sum_account_versions (db, &whole)
                > KASSA_GET (counterpart->fields, booking, account_versions)
         && !(kassa_matches_look_up (db, kassa_id_get_key (transfer->id.text),
                                     kassa_id_get_key (counterpart->id.text), &answer)
              && answer == KASSA_ANSWER_DISTINCT);
}

/* Whether `published` still stands for `expense` after its account has been shared, because only another
 * computer knew of it. */
static gboolean
is_published_twice (KassaDb *db, const KassaRecord *expense, const KassaRecord *published)
{
  KassaBooking own = kassa_booking_view (expense->fields);

  return is_counted (expense) && is_counted (published) && own.sides[0].account
         && !kassa_booking_view (published->fields).sides[0].account
         && g_str_equal (kassa_published_expense_get_id (expense->id.text).text, published->id.text)
         && are_in_one_scope (db, expense, published)
         && kassa_counterparts_sum_account_versions (db, &own)
                > KASSA_GET (published->fields, booking, account_versions);
}

/* The two bookings of a pair have the same position. */
static void
remove_double_count (KassaTransaction *transaction, const KassaRecord *record)
{
  KassaDb *db = transaction->db;
  KassaBooking booking = kassa_booking_view (record->fields);
  g_autoptr (GArray) keys = kassa_query_finish_ints (kassa_db_query (
      db, "SELECT DISTINCT booking FROM postings WHERE day IN (?, ?) AND position = ? AND booking <> ?",
      DB_INT (booking.sides[0].date), DB_INT (booking.sides[booking.is_transfer].date),
      DB_INT (booking.position), DB_KEY (record->id.text)));

  for (guint i = 0; i < keys->len; i++)
    {
      g_autoptr (KassaRecord) other =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, g_array_index (keys, KassaKey, i));
      const KassaRecord *transfer = booking.is_transfer ? record : other;
      const KassaRecord *counterpart = booking.is_transfer ? other : record;

      if (!other)
        continue;
      if (is_counted_twice (db, transfer, counterpart))
        kassa_joins_join_counterpart (transaction, transfer->id.text, counterpart->id.text, NULL);
      else if (is_published_twice (db, record, other))
        kassa_published_expense_withdraw (transaction, record, other, NULL);
      else if (is_published_twice (db, other, record))
        kassa_published_expense_withdraw (transaction, other, record, NULL);
      else
        continue;
      return;
    }
}

/* A counterpart without its mark is left from an earlier join, and its newer version is still to come. */
static void
join_linked_pair (KassaTransaction *transaction, const KassaRecord *record)
{
  KassaDb *db = transaction->db;
  KassaId id = get_link (record->fields) ? record->id : kassa_counterparts_find_private (db, record->id.text);
  g_autoptr (KassaRecord) own = kassa_record_load (db, KASSA_RECORD_BOOKING, id.text);
  g_autoptr (KassaRecord) other =
      own ? kassa_record_load (db, KASSA_RECORD_BOOKING,
                               KASSA_GET (get_link (own->fields), counterpart, booking))
          : NULL;

  if (other && KASSA_GET (other->fields, booking, private_transfer))
    kassa_transfer_pairs_join (transaction, id.text, NULL);
}

static void
note_pulled_booking (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                     gboolean deleted)
{
  if (record->type != KASSA_RECORD_BOOKING || !transaction->from_server || transaction->bulk_load || deleted)
    return;

  JsonObject *money = KASSA_GET (fields, booking, money);
  gboolean may_be_paired =
      KASSA_GET_NODE (money, money, to_account)
          ? kassa_scope_get_version (fields) > 0 || kassa_scope_from_fields (fields) == KASSA_SCOPE_PRIVATE
          : get_link (fields) || KASSA_GET (fields, booking, private_transfer)
                || (KASSA_GET_NODE (money, money, shares) && kassa_scope_get_version (fields) > 0)
                || KASSA_GET_NODE (record->fields, booking, joined)
                || KASSA_GET_NODE (fields, booking, account_versions);

  if (may_be_paired)
    g_array_append_val ((GArray *) kassa_transaction_get_state (transaction, &pulled_keys_type),
                        (KassaKey){ kassa_id_get_key (record->id.text) });
}

static void
repair_pulled_pairs (KassaTransaction *transaction)
{
  GArray *keys = kassa_transaction_get_state (transaction, &pulled_keys_type);

  for (guint i = 0; i < keys->len && !transaction->read_only; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (transaction->db, KASSA_RECORD_BOOKING, g_array_index (keys, KassaKey, i));

      if (!record || !is_counted (record))
        continue;
      remove_double_count (transaction, record);
      join_linked_pair (transaction, record);
    }
  g_array_set_size (keys, 0);
}

const KassaFeature kassa_transfer_pairs_feature = { .index = note_pulled_booking,
                                                    .before_commit = repair_pulled_pairs };
