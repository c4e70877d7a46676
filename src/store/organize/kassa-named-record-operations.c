#include "store/organize/kassa-named-record-operations.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "model/kassa-json.h"
#include "store/balances/kassa-observations.h"
#include "store/book/kassa-aliases.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/bookings/kassa-bookings.h"
#include "store/matching/kassa-joins.h"
#include "store/schedules/kassa-schedules.h"

#include <glib/gi18n.h>

gboolean
kassa_named_record_rename (KassaTransaction *transaction, KassaRecordType type, const char *id,
                           const char *name, GError **error)
{
  g_autoptr (JsonObject) changes = json_object_new ();

  /* Commas are what keeps a booking's tags apart. */
  if (type == KASSA_RECORD_TAG && strchr (name, ','))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A tag’s name cannot hold a comma"));
  return kassa_names_claim (kassa_transaction_get_db (transaction), type, id, name, changes, error)
         && kassa_transaction_edit (transaction, type, id, changes, NULL, error);
}

gboolean
kassa_named_record_archive (KassaTransaction *transaction, KassaRecordType type, const char *id,
                            gboolean archived, GError **error)
{
  g_autoptr (JsonObject) changes = json_object_new ();
  gboolean was_archived = kassa_db_get_int (kassa_transaction_get_db (transaction),
                                            "SELECT archived FROM names WHERE key = ?", DB_KEY (id));

  KASSA_SET (changes, named, archived, archived);
  return kassa_transaction_edit (transaction, type, id, changes, NULL, error)
         && (archived || !was_archived || kassa_schedules_resume_in (transaction, id, error));
}

static gboolean
merge_account_numbers (KassaTransaction *transaction, const KassaRecord *source, const KassaRecord *target,
                       GError **error)
{
  const char *number = KASSA_GET (source->fields, account, number);
  g_autoptr (JsonObject) changes = kassa_json_new_strings (KASSA_KEY (account, number), number, NULL);

  if (g_ascii_strcasecmp (KASSA_GET (source->fields, account, currency),
                          KASSA_GET (target->fields, account, currency))
      != 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Only accounts in the same currency can be merged"));
  return KASSA_GET_NODE (target->fields, account, number)
         || kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, target->id.text, changes, NULL, error);
}

gboolean
kassa_named_record_merge (KassaTransaction *transaction, KassaRecordType type, const char *source,
                          const char *target, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaId source_root = kassa_aliases_resolve (db, source), target_root = kassa_aliases_resolve (db, target);
  g_autoptr (KassaRecord) kept = kassa_record_require (db, type, target_root.text, error);
  g_autoptr (KassaRecord) merged = kept ? kassa_record_require (db, type, source_root.text, error) : NULL;
  g_autoptr (JsonObject) alias =
      kassa_json_new_strings (KASSA_KEY (account, alias_of), target_root.text, NULL);

  if (!merged)
    return FALSE;
  if (g_str_equal (source_root.text, target_root.text))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Choose two different ones to merge"));

  g_autoptr (GArray) sources = kassa_aliases_list_members (db, source_root.text);
  g_autoptr (GArray) targets = kassa_aliases_list_members (db, target_root.text);
  if (type == KASSA_RECORD_ACCOUNT && sources->len + targets->len > KASSA_MAX_MERGED_ACCOUNTS)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("At most %d accounts can be merged into one"),
                       KASSA_MAX_MERGED_ACCOUNTS);
  return (type != KASSA_RECORD_ACCOUNT || merge_account_numbers (transaction, merged, kept, error))
         && kassa_transaction_edit (transaction, type, source_root.text, alias, NULL, error);
}

/* A booking with several sides stays in its other accounts, without the statement lines of this one. */
static gboolean
remove_side (KassaTransaction *transaction, const KassaRecord *record, const char *account, GError **error)
{
  KassaBooking booking = kassa_booking_view (record->fields);
  KassaSideMask kept = kassa_booking_get_sides_outside (&booking, account);

  if (!kept)
    return kassa_joins_delete_booking (transaction, record->id.text, error);

  g_autoptr (JsonObject) changes = kassa_booking_keep_sides (record->fields, kept);
  return kassa_joins_remove_account (transaction, record->id.text, account, error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, record->id.text, changes, NULL, error);
}

static gboolean
empty_account (KassaTransaction *transaction, const char *id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GArray) keys = kassa_bookings_list_keys (db, id);

  for (guint i = 0; i < keys->len; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, g_array_index (keys, KassaKey, i));

      if (record && !remove_side (transaction, record, id, error))
        return FALSE;
    }
  return kassa_schedules_delete_in (transaction, id, error)
         && kassa_observations_delete (transaction, id, error);
}

gboolean
kassa_record_delete (KassaTransaction *transaction, KassaRecordType type, const char *id, GError **error)
{
  if (type == KASSA_RECORD_BOOKING)
    return kassa_booking_delete (transaction, id, error);
  if (!kassa_record_type_has_flag (type, KASSA_RECORD_NAMED))
    return kassa_transaction_delete (transaction, type, id, error);

  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaId root = kassa_aliases_resolve (db, id);
  g_autoptr (GArray) members = kassa_aliases_list_members (db, root.text);

  if (type == KASSA_RECORD_ACCOUNT && !empty_account (transaction, root.text, error))
    return FALSE;
  for (guint i = members->len; i-- > 0;)
    {
      const char *member = g_array_index (members, KassaId, i).text;

      if (!kassa_db_get_int (db, "SELECT trashed FROM names WHERE key = ?", DB_KEY (member))
          && !kassa_transaction_delete (transaction, type, member, error))
        return FALSE;
    }
  return TRUE;
}
