#include "store/matching/kassa-joins.h"

#include "store/attachments/kassa-attachments.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-conflict-log.h"
#include "store/matching/kassa-join-fields.h"
#include "store/scopes/kassa-counterparts.h"

/* Two devices can join two bookings to each other, so a chain need not end. */
#define MAX_CHAIN_LENGTH 16

#define FOREACH_MEMBER(db, member, keys)                                                                     \
  for (guint index_ = 0, once_ = TRUE; index_ < (keys)->len; index_++, once_ = TRUE)                         \
    for (g_autoptr (KassaRecord) (member) = kassa_record_load_by_key (                                       \
             (db), KASSA_RECORD_BOOKING, g_array_index ((keys), KassaKey, index_));                          \
         (member) && once_; once_ = FALSE)

KassaKey
kassa_joins_find_root_key (KassaDb *db, KassaKey key)
{
  for (int i = 0; i < MAX_CHAIN_LENGTH; i++)
    {
      KassaKey target = kassa_db_get_int (
          db,
          "SELECT target FROM joins WHERE member = ? AND EXISTS (SELECT 1 FROM records WHERE key = target)",
          DB_INT (key));

      if (!target)
        break;
      key = target;
    }
  return key;
}

KassaId
kassa_joins_find_root (KassaDb *db, const char *id)
{
  KassaKey key = kassa_id_get_key (id), root = kassa_joins_find_root_key (db, key);
  g_autofree char *root_id =
      root != key ? kassa_db_dup_text (db, "SELECT id FROM records WHERE key = ?", DB_INT (root)) : NULL;

  return kassa_id_from_string (root_id ? root_id : id);
}

KassaRecord *
kassa_joins_require_root (KassaDb *db, const char *id, GError **error)
{
  KassaId root = kassa_joins_find_root (db, id);

  return kassa_record_require (db, KASSA_RECORD_BOOKING, root.text[0] ? root.text : id, error);
}

GArray *
kassa_joins_list_members (KassaDb *db, const char *target)
{
  return kassa_query_finish_ints (kassa_db_query (
      db,
      "WITH RECURSIVE members (key) AS (SELECT member FROM joins WHERE target = ?1"
      " UNION SELECT member FROM joins, members WHERE target = key) SELECT key FROM members WHERE key <> ?1",
      DB_KEY (target)));
}

static gboolean
write_join (KassaTransaction *transaction, const KassaRecord *target, const KassaRecord *member,
            GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_auto (KassaJoinResult) result = kassa_join_combine (db, target, member);
  g_autoptr (JsonObject) mark = json_object_new ();
  JsonObject *earlier = KASSA_GET (member->fields, booking, joined);
  gboolean records_payee =
      (!kassa_id_is_derived (target->id.text) || KASSA_GET_NODE (target->fields, booking, scheduled))
      && !result.is_part;
  JsonObject *joined =
      earlier
          ? kassa_json_merge (earlier, NULL)
          : kassa_json_new_strings (KASSA_KEY (joined, into), target->id.text, KASSA_KEY (joined, payee),
                                    records_payee ? KASSA_GET (target->fields, booking, payee) : NULL, NULL);

  json_object_set_object_member (joined, KASSA_KEY (joined, base), kassa_join_take_snapshot (member->fields));
  KASSA_SET (mark, booking, joined, joined);

  /* Either edit can fail on the size limit, and one without the other would count the money wrongly. */
  g_autoptr (JsonObject) marked = kassa_json_merge (member->fields, mark);
  if (!kassa_transaction_check_fields (transaction, KASSA_RECORD_BOOKING, marked, error)
      || !kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, target->id.text, result.changes, NULL,
                                  error)
      || !kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, member->id.text, mark, NULL, error))
    return FALSE;

  KASSA_JSON_FOREACH (result.displaced, name, value)
    if (!kassa_conflict_raise (transaction, KASSA_RECORD_BOOKING, target->id.text, name, value,
                               member->id.text, error))
      return FALSE;
  kassa_attachments_follow_merges (transaction, member->id.text);
  return TRUE;
}

/* Lower is the better target. A transfer's sides keep their indexes, and a person's date is kept. */
static int
get_rank (const KassaRecord *record, gboolean makes_transfer, gboolean have_one_account)
{
  KassaBooking booking = kassa_booking_view (record->fields);

  if (makes_transfer)
    return booking.sides[0].amount > 0;
  /* The other booking stands for one of the split's parts, or for less than its parts say. */
  if (kassa_booking_has_transfer_parts (&booking) && !have_one_account)
    return -1;
  return !booking.is_transfer * 4
         + (KASSA_GET_NODE (record->fields, booking, adjustment)    ? 3
            : kassa_booking_is_imported (&booking, record->id.text) ? 2
                                                                    : kassa_id_is_derived (record->id.text));
}

/* One statement line in two merged accounts shows that they were one account, whose balances do not add up.
 */
static gboolean
mark_same_account (KassaTransaction *transaction, const KassaRecord *first, const KassaRecord *second,
                   GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaBooking a = kassa_booking_view (first->fields), b = kassa_booking_view (second->fields);
  const char *accounts[] = { a.sides[0].account, b.sides[0].account };
  KassaId root = kassa_aliases_resolve (db, accounts[0]);
  g_autoptr (JsonObject) flag = json_object_new ();

  if (!a.sides[0].lines || !b.sides[0].lines || g_strcmp0 (accounts[0], accounts[1]) == 0
      || !g_str_equal (root.text, kassa_aliases_resolve (db, accounts[1]).text))
    return TRUE;
  KASSA_SET (flag, account, same_account, TRUE);
  for (int i = 0; i < 2; i++)
    if (!g_str_equal (accounts[i], root.text)
        && !kassa_db_get_int (db, "SELECT trashed FROM names WHERE key = ?", DB_KEY (accounts[i]))
        && !kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, accounts[i], flag, NULL, error))
      return FALSE;
  return TRUE;
}

gboolean
kassa_joins_join (KassaTransaction *transaction, const char *first, const char *second, gboolean keeps_first,
                  GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) a =
      kassa_record_load_stored (db, KASSA_RECORD_BOOKING, kassa_joins_find_root (db, first).text);
  g_autoptr (KassaRecord) b =
      kassa_record_load_stored (db, KASSA_RECORD_BOOKING, kassa_joins_find_root (db, second).text);

  if (!a || !b || a->deleted || b->deleted || a->row == b->row || KASSA_GET_NODE (a->fields, booking, joined)
      || KASSA_GET_NODE (b->fields, booking, joined))
    return TRUE;

  KassaBooking view_a = kassa_booking_view (a->fields), view_b = kassa_booking_view (b->fields);
  if (kassa_record_get_scope (a) != kassa_record_get_scope (b))
    {
      gboolean is_first_private = kassa_record_get_scope (a) == KASSA_SCOPE_PRIVATE;

      return view_a.n_sides > 1 || view_b.n_sides > 1
             || kassa_counterparts_link (transaction, is_first_private ? a : b, is_first_private ? b : a,
                                         error);
    }

  gboolean have_one_account = !view_a.is_transfer && !view_b.is_transfer
                              && g_str_equal (kassa_aliases_resolve (db, view_a.sides[0].account).text,
                                              kassa_aliases_resolve (db, view_b.sides[0].account).text);
  gboolean makes_transfer = view_a.n_sides == 1 && view_b.n_sides == 1 && !have_one_account;
  int order = get_rank (a, makes_transfer, have_one_account) - get_rank (b, makes_transfer, have_one_account);

  if (order == 0)
    order = keeps_first ? -1 : strcmp (a->id.text, b->id.text);
  return write_join (transaction, order < 0 ? a : b, order < 0 ? b : a, error)
         && mark_same_account (transaction, a, b, error);
}

gboolean
kassa_joins_join_counterpart (KassaTransaction *transaction, const char *target_id,
                              const char *counterpart_id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) marked = kassa_record_require (db, KASSA_RECORD_BOOKING, counterpart_id, error);
  g_autoptr (JsonObject) unmarked = json_object_new ();

  if (!marked)
    return FALSE;
  KASSA_UNSET (unmarked, booking, private_transfer);
  /* Without a statement's text, its payee is only the member's name. */
  if (!KASSA_GET_NODE (marked->fields, booking, bank_text))
    KASSA_UNSET (unmarked, booking, payee);
  if (!kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, counterpart_id, unmarked, NULL, error))
    return FALSE;

  g_autoptr (KassaRecord) target = kassa_record_load_stored (db, KASSA_RECORD_BOOKING, target_id);
  g_autoptr (KassaRecord) member = kassa_record_load_stored (db, KASSA_RECORD_BOOKING, counterpart_id);
  return !target || !member || write_join (transaction, target, member, error);
}

gboolean
kassa_joins_update (KassaTransaction *transaction, const KassaRecord *member, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) target =
      kassa_record_load_stored (db, KASSA_RECORD_BOOKING, kassa_joins_find_root (db, member->id.text).text);

  return !target || write_join (transaction, target, member, error);
}

/* The lines of all sides, or NULL. */
static JsonArray *
list_lines (const KassaBooking *booking)
{
  JsonArray *lines = NULL;

  for (int i = 0; i < booking->n_sides; i++)
    {
      g_autoptr (JsonArray) earlier = lines;

      lines = kassa_json_array_union (earlier, booking->sides[i].lines);
    }
  return lines;
}

/* A concurrent edit can remove a side after it has been given `lines`, which leaves that side's fields. */
static void
clear_removed_sides (JsonObject *fields, int side_count, JsonArray *lines, JsonObject *changes)
{
  for (int i = side_count; i < KASSA_MAX_SIDES; i++)
    {
      JsonArray *stale = kassa_json_get_array (fields, kassa_side_fields[i].lines);
      g_autoptr (JsonArray) kept = kassa_json_array_difference (stale, lines);

      if (stale && !kept)
        kassa_booking_set_side (changes, i, NULL);
    }
}

gboolean
kassa_joins_unlink (KassaTransaction *transaction, const char *id, const KassaRecord *source, GError **error)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load (kassa_transaction_get_db (transaction), KASSA_RECORD_BOOKING, id);

  if (!record || record->deleted)
    return TRUE;

  KassaBooking booking = kassa_booking_view (record->fields), other = kassa_booking_view (source->fields);
  g_autoptr (JsonArray) lines = list_lines (&other);
  g_autoptr (JsonArray) occurrences = kassa_json_array_difference (booking.occurrences, other.occurrences);
  g_autoptr (JsonObject) changes = json_object_new ();
  int linked_count = 0;

  clear_removed_sides (record->fields, booking.n_sides, lines, changes);
  for (int i = 0; i < booking.n_sides; i++)
    linked_count += booking.sides[i].lines != NULL;
  for (int i = 0; i < booking.n_sides; i++)
    {
      KassaSide side = booking.sides[i];
      g_autoptr (JsonArray) kept = kassa_json_array_difference (side.lines, lines);

      if (kassa_json_array_length (kept) == kassa_json_array_length (side.lines)
          || kassa_json_array_has_string (side.lines, id))
        continue;
      side.lines = kept;
      side.cleared &= kept || side.reconciled;
      kassa_booking_set_side (changes, i, &side);
      if (!kept && linked_count == 1)
        KASSA_UNSET (changes, booking, bank_text);
    }
  if (!kassa_json_array_has_string (booking.occurrences, id))
    KASSA_SET (changes, booking, occurrences, g_steal_pointer (&occurrences));
  return kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id, changes, NULL, error);
}

gboolean
kassa_joins_separate (KassaTransaction *transaction, const char *member, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) record = kassa_record_require (db, KASSA_RECORD_BOOKING, member, error);
  g_autoptr (JsonObject) changes = json_object_new ();
  KassaId target = kassa_joins_find_root (db, member);

  if (!record)
    return FALSE;
  if (g_str_equal (target.text, member))
    target = kassa_id_from_string (kassa_booking_view (record->fields).joined_into);
  KASSA_UNSET (changes, booking, joined);
  return kassa_joins_unlink (transaction, target.text, record, error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, member, changes, NULL, error);
}

gboolean
kassa_joins_delete_booking (KassaTransaction *transaction, const char *id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GArray) members = kassa_joins_list_members (db, id);

  FOREACH_MEMBER (db, member, members)
  if (!member->deleted
      && !kassa_transaction_delete (transaction, KASSA_RECORD_BOOKING, member->id.text, error))
    return FALSE;
  return kassa_transaction_delete (transaction, KASSA_RECORD_BOOKING, id, error);
}

gboolean
kassa_joins_restore_booking (KassaTransaction *transaction, const char *id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GArray) members = kassa_joins_list_members (db, id);

  FOREACH_MEMBER (db, member, members)
  if (member->deleted && !kassa_json_get_boolean (member->fields, KASSA_FIELD_WITHDRAWN)
      && !kassa_transaction_restore (transaction, KASSA_RECORD_BOOKING, member->id.text, error))
    return FALSE;
  return kassa_transaction_restore (transaction, KASSA_RECORD_BOOKING, id, error);
}

gboolean
kassa_joins_remove_account (KassaTransaction *transaction, const char *id, const char *account,
                            GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GArray) members = kassa_joins_list_members (db, id);
  g_autoptr (JsonObject) unjoined = json_object_new ();

  KASSA_UNSET (unjoined, booking, joined);
  FOREACH_MEMBER (db, member, members)
  {
    KassaBooking booking = kassa_booking_view (member->fields);

    if (!member->deleted && kassa_booking_find_side (&booking, account) >= 0
        && !(
            kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, member->id.text, unjoined, NULL, error)
            && kassa_transaction_delete (transaction, KASSA_RECORD_BOOKING, member->id.text, error)))
      return FALSE;
  }
  return TRUE;
}

gboolean
kassa_joins_exist (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT 1 FROM joins");
}
