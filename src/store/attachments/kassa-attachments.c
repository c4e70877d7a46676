#include "store/attachments/kassa-attachments.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-outbox.h"
#include "store/book/kassa-transaction-private.h"

#include <glib/gi18n.h>

/* Two devices can merge bookings into each other, so a chain of merges need not end. */
#define MAX_MERGES_FOLLOWED 16

#define WITH_BOOKINGS                                                                                        \
  "attachments a CROSS JOIN records b INDEXED BY records_by_key ON b.key = a.booking AND +b.type = 'booking'"

void
kassa_attachment_free (KassaAttachment *self)
{
  g_free (self->name);
  g_free (self);
}

GPtrArray *
kassa_attachments_load (KassaDb *db, const char *booking)
{
  GPtrArray *all = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_attachment_free);
  g_autoptr (KassaQuery) rows = kassa_db_query (
      db,
      "SELECT id, hash, name, size FROM attachments LEFT JOIN files USING (hash) WHERE booking = ? ORDER BY id",
      DB_KEY (booking));

  while (kassa_query_next (rows))
    {
      KassaAttachment row = { kassa_id_from_string (kassa_query_text (rows, 0)),
                              kassa_hash_from_string (kassa_query_text (rows, 1)),
                              g_strdup (kassa_query_text (rows, 2)), kassa_query_int (rows, 3) };

      g_ptr_array_add (all, g_memdup2 (&row, sizeof row));
    }
  return all;
}

GArray *
kassa_attachments_list_files (KassaDb *db, KassaScope scope, gboolean whole)
{
  GArray *hashes = g_array_new (FALSE, FALSE, sizeof (KassaHash));
  g_autoptr (KassaQuery) rows = kassa_db_query (
      db,
      "SELECT hash FROM " WITH_BOOKINGS " WHERE NOT b.deleted AND (hash IN (SELECT hash FROM files)) = ?2"
      /* Until it is whole here, a file that has changed its scope is only in the former server book. */
      " AND (b.scope = ?1 OR (NOT ?2 AND (?1, hash) IN released_files))"
      " GROUP BY hash ORDER BY max (a.id) DESC",
      DB_INT (scope), DB_INT (whole));

  while (kassa_query_next (rows))
    {
      KassaHash hash = kassa_hash_from_string (kassa_query_text (rows, 0));

      if (hash.text[0])
        g_array_append_val (hashes, hash);
    }
  return hashes;
}

gboolean
kassa_attachments_exist (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT 1 FROM attachments LIMIT 1");
}

static void
set_shortened (JsonObject *fields, const char *name, const char *text, glong limit)
{
  g_autofree char *trimmed = kassa_text_collapse_spaces (text);
  g_autofree char *shortened = g_utf8_truncate_middle (trimmed, limit);

  kassa_json_set_string (fields, name, shortened);
}

gboolean
kassa_attachments_add (KassaTransaction *transaction, const char *booking, const char *name, GBytes *contents,
                       const char *text, KassaId *id, GError **error)
{
  g_autoptr (KassaRecord) holder =
      kassa_record_require (transaction->db, KASSA_RECORD_BOOKING, booking, error);

  if (!holder || !kassa_transaction_check_writable (transaction, error))
    return FALSE;
  if (g_bytes_get_size (contents) == 0 || g_bytes_get_size (contents) > KASSA_FILE_MAX_BYTES)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("A receipt cannot be empty or larger than %d MiB"),
                       KASSA_FILE_MAX_MIB);

  /* IDs give the order, but not within a millisecond, and the photos of a long receipt are added at once. */
  g_usleep (G_TIME_SPAN_MILLISECOND);

  KassaHash hash = kassa_blob_store_add (transaction, contents);
  g_autofree char *twin =
      kassa_db_dup_text (transaction->db, "SELECT id FROM attachments WHERE booking = ? AND hash = ?",
                         DB_KEY (booking), DB_TEXT (hash.text));
  KassaId chosen = twin ? kassa_id_from_string (twin) : kassa_id_new ();
  g_autoptr (JsonObject) fields = kassa_json_new_strings (KASSA_KEY (attachment, booking), booking,
                                                          KASSA_KEY (attachment, hash), hash.text, NULL);

  if (id)
    *id = chosen;
  set_shortened (fields, "name", name, KASSA_MAX_NAME_LENGTH);
  set_shortened (fields, "text", text, KASSA_MAX_TEXT_LENGTH);
  return twin || kassa_transaction_create (transaction, KASSA_RECORD_ATTACHMENT, chosen.text, fields, error);
}

/* The booking outside the trash that this one has ended up in; empty if there is none. */
static KassaId
find_successor (KassaDb *db, const char *booking)
{
  KassaId id = kassa_id_from_string (booking);

  for (int i = 0; id.text[0] && i < MAX_MERGES_FOLLOWED; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_BOOKING, id.text);

      const char *target = record ? kassa_booking_view (record->fields).joined_into : NULL;

      if (record && !record->deleted && !target)
        return id;
      id = kassa_id_from_string (target || !record ? target
                                                   : KASSA_GET (record->fields, booking, merged_into));
    }
  return (KassaId){ "" };
}

void
kassa_attachments_follow_merges (KassaTransaction *transaction, const char *booking)
{
  KassaDb *db = transaction->db;
  g_autoptr (GArray) keys = kassa_query_finish_ints (
      booking
          ? kassa_db_query (db, "SELECT key FROM attachments WHERE booking = ?", DB_KEY (booking))
          : kassa_db_query (
                db,
                "SELECT a.key FROM " WITH_BOOKINGS
                " WHERE b.key IN (SELECT member FROM joins) OR (b.deleted AND b.fields ->> 'merged_into' IS NOT NULL)"));

  for (guint i = 0; i < keys->len; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (db, KASSA_RECORD_ATTACHMENT, g_array_index (keys, KassaKey, i));
      KassaId successor =
          find_successor (db, record ? KASSA_GET (record->fields, attachment, booking) : NULL);
      g_autoptr (JsonObject) changes =
          kassa_json_new_strings (KASSA_KEY (attachment, booking), successor.text, NULL);

      if (record && successor.text[0])
        kassa_transaction_edit (transaction, KASSA_RECORD_ATTACHMENT, record->id.text, changes, NULL, NULL);
    }
}

/* Sharing a book leaves out the attachments of bookings in the trash. This queues them for one that is
 * restored. */
static void
queue_unsent (KassaTransaction *transaction, const char *booking)
{
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (
      transaction->db,
      "SELECT row FROM attachments CROSS JOIN records INDEXED BY records_by_key USING (key, id) WHERE booking = ?"
      " AND NOT on_server AND NOT EXISTS (SELECT 1 FROM queue_items WHERE record = row)",
      DB_KEY (booking)));

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_row (transaction->db, g_array_index (rows, gint64, i));
      g_autofree char *printed = record ? kassa_json_print (record->fields) : NULL;

      if (record)
        kassa_outbox_add_create (transaction, record, printed);
    }
}

/* Lists of bookings show and search attachments, and read a month again when its stamp changes. */
static void
touch_booking (KassaTransaction *transaction, const char *attachment)
{
  KassaKey key = kassa_db_get_int (transaction->db, "SELECT booking FROM attachments WHERE key = ?",
                                   DB_KEY (attachment));
  g_autoptr (KassaRecord) record = kassa_record_load_by_key (transaction->db, KASSA_RECORD_BOOKING, key);

  if (!record)
    return;

  KassaBooking booking = kassa_booking_view (record->fields);
  for (int i = 0; i < booking.n_sides; i++)
    kassa_db_run (transaction->db, "UPDATE account_months SET stamp = ? WHERE account = ? AND month = ?",
                  DB_INT (transaction->stamp), DB_KEY (booking.sides[i].account),
                  DB_INT (kassa_date_get_month (booking.sides[i].date)));
  transaction->topics |= KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING);
}

static void
index_attachment (KassaTransaction *transaction, const char *id, JsonObject *fields, gboolean deleted)
{
  g_autofree char *search = kassa_text_fold_for_search (KASSA_GET (fields, attachment, text));

  touch_booking (transaction, id);
  if (deleted)
    kassa_db_run (transaction->db, "DELETE FROM attachments WHERE key = ?", DB_KEY (id));
  else
    kassa_db_run (transaction->db, "REPLACE INTO attachments VALUES (?, ?, ?, ?, ?, ?)", DB_KEY (id),
                  DB_TEXT (id), DB_KEY (KASSA_GET (fields, attachment, booking)),
                  DB_TEXT (KASSA_GET (fields, attachment, hash)),
                  DB_TEXT (KASSA_GET (fields, attachment, name)), DB_TEXT (search));
  touch_booking (transaction, id);
}

static void
index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  if (record->type == KASSA_RECORD_ATTACHMENT)
    index_attachment (transaction, record->id.text, fields, deleted);
  else if (record->type == KASSA_RECORD_BOOKING && record->deleted && !deleted && transaction->shared
           && !transaction->from_server)
    queue_unsent (transaction, record->id.text);
}

const KassaFeature kassa_attachments_feature = { index_record, "DELETE FROM attachments" };

gboolean
kassa_attachments_remove (KassaTransaction *transaction, const char *id, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_load (transaction->db, KASSA_RECORD_ATTACHMENT, id);

  return !record || record->deleted
         || kassa_transaction_delete (transaction, KASSA_RECORD_ATTACHMENT, id, error);
}
