#include "store/library/kassa-personal-book.h"

#include "model/kassa-error.h"
#include "store/book/kassa-blob-store.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-settings.h"
#include "store/book/kassa-transaction-private.h"
#include "store/library/kassa-library.h"
#include "store/scopes/kassa-counterparts.h"

#include <glib/gi18n.h>

/* A transfer between the two books has one ID in both, so the copy of its private side needs another. */
static KassaId
get_copy_id (KassaDb *target, KassaRecordType type, const char *id)
{
  g_autoptr (KassaRecord) twin = id ? kassa_record_load_stored (target, type, id) : NULL;

  if (!twin || kassa_record_get_scope (twin) == KASSA_SCOPE_PRIVATE)
    return kassa_id_from_string (id);
  return kassa_id_is_derived (id) ? kassa_id_derive ("counterpart", id, NULL)
                                  : kassa_id_derive_companion (id, "counterpart");
}

static void
redirect_reference (KassaDb *target, JsonObject *object, const char *name, KassaRecordType type)
{
  if (kassa_json_get_string (object, name))
    kassa_json_set_string (object, name,
                           get_copy_id (target, type, kassa_json_get_string (object, name)).text);
}

/* The debts of the shared bookings stayed in the household's book as one sum, so the shares are dropped. */
static void
adapt_money (KassaDb *target, const KassaRecord *record, JsonObject *fields)
{
  g_autoptr (KassaRecord) twin = kassa_record_load (target, record->type, record->id.text);
  JsonObject *money = kassa_json_merge (KASSA_GET (fields, booking, money), NULL);
  KassaBooking booking = kassa_booking_view (fields), other = kassa_booking_view (twin ? twin->fields : NULL);

  json_object_remove_member (money, KASSA_KEY (money, shares));
  json_object_remove_member (money, KASSA_KEY (money, payer));
  if (twin && !twin->deleted && record->type == KASSA_RECORD_BOOKING && booking.n_sides == 1
      && other.n_sides == 1 && other.sides[0].account
      && (booking.sides[0].amount < 0) != (other.sides[0].amount < 0))
    kassa_counterparts_set_link (money, twin->id.text, twin->fields);
  KASSA_SET (fields, booking, money, money);
  if (booking.joined_into)
    {
      JsonObject *joined = kassa_json_merge (KASSA_GET (fields, booking, joined), NULL);

      redirect_reference (target, joined, KASSA_KEY (joined, into), KASSA_RECORD_BOOKING);
      KASSA_SET (fields, booking, joined, joined);
    }
  /* The dates of a schedule are known by its ID, so the copy starts today. */
  if (twin && record->type == KASSA_RECORD_SCHEDULE)
    {
      JsonObject *rule = kassa_json_merge (KASSA_GET (fields, schedule, rule), NULL);

      KASSA_SET (rule, recurrence, since, kassa_date_add_days (kassa_date_today (), 1));
      KASSA_SET (fields, schedule, rule, rule);
    }
}

static gboolean
copy_record (KassaTransaction *transaction, KassaDb *source, const KassaRecord *record, GError **error)
{
  KassaDb *db = transaction->db;
  KassaRecordType type = record->type;
  gboolean has_money = type == KASSA_RECORD_BOOKING || type == KASSA_RECORD_SCHEDULE;
  KassaId id = has_money ? get_copy_id (db, type, record->id.text) : record->id;
  g_autoptr (KassaRecord) copy = kassa_record_load_stored (db, type, id.text);
  g_autoptr (JsonObject) fields = kassa_json_merge (record->fields, NULL);

  if (copy && type == KASSA_RECORD_ACCOUNT)
    return kassa_fail (error, KASSA_ERROR_EXISTS, _ ("This book has the account “%s” already"),
                       KASSA_GET (fields, account, name));
  if (copy || kassa_record_type_has_flag (type, KASSA_RECORD_PER_SCOPE) || type == KASSA_RECORD_CONFLICT
      || (kassa_record_type_has_flag (type, KASSA_RECORD_COMMON) && type != KASSA_RECORD_RATE)
      || (has_money && !kassa_booking_view (fields).sides[0].account))
    return TRUE;

  if (has_money)
    adapt_money (db, record, fields);
  redirect_reference (db, fields, KASSA_KEY (attachment, booking), KASSA_RECORD_BOOKING);
  if (type == KASSA_RECORD_ATTACHMENT)
    kassa_blob_store_copy (transaction, source, KASSA_GET (fields, attachment, hash));
  kassa_json_set_flag (fields, KASSA_FIELD_PRIVATE, TRUE);
  copy = kassa_record_new (type, id.text);
  copy->created_at = record->created_at;
  return kassa_transaction_insert (transaction, copy, fields, record->deleted, error);
}

gboolean
kassa_personal_book_add (KassaTransaction *transaction, gpointer path, GError **error)
{
  g_autofree char *resolved = kassa_book_resolve_path (path);

  if (g_str_equal (resolved, kassa_db_get_path (transaction->db)))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A book cannot be added to itself"));

  g_autoptr (KassaBook) book = kassa_book_open (path, error);
  if (!book)
    return FALSE;

  KassaDb *source = kassa_book_get_db (book);
  KASSA_HOLD_SNAPSHOT (source);
  g_autoptr (GArray) rows = kassa_query_finish_ints (
      kassa_db_query (source, "SELECT row FROM records ORDER BY type <> 'account', type = 'booking', row"));
  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (source, g_array_index (rows, gint64, i));

      if (record && !copy_record (transaction, source, record, error))
        return FALSE;
    }
  return kassa_db_check (source, error);
}

static gboolean
has_accounts_to_add (KassaBook *book, const char *path)
{
  g_autoptr (KassaDb) source = kassa_db_open (path, NULL);
  g_autofree char *account =
      source ? kassa_db_dup_text (source, "SELECT id FROM records WHERE type = 'account' AND NOT deleted")
             : NULL;
  g_autoptr (KassaRecord) known = kassa_record_load (kassa_book_get_db (book), KASSA_RECORD_ACCOUNT, account);

  return account && !known;
}

char *
kassa_personal_book_find (KassaBook *book)
{
  g_autofree char *name = kassa_settings_dup_name (kassa_book_get_db (book));
  /* Translators: version 0.1.0 gave this name to the book of unshared accounts. Keep its translation. */
  g_autofree char *translated = g_strdup_printf (_ ("%s (Personal)"), name);
  g_autofree char *english = g_strdup_printf ("%s (Personal)", name);
  g_autoptr (GPtrArray) entries = kassa_library_list ();

  for (guint i = 0; i < entries->len; i++)
    {
      const KassaLibraryEntry *entry = entries->pdata[i];

      if ((g_str_equal (entry->name, translated) || g_str_equal (entry->name, english))
          && has_accounts_to_add (book, entry->path))
        return g_strdup (entry->path);
    }
  return NULL;
}
