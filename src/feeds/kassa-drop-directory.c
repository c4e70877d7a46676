#include "feeds/kassa-drop-directory.h"

#include "feeds/kassa-local-state.h"
#include "formats/kassa-reader.h"
#include "import/kassa-reading.h"
#include "model/kassa-error.h"
#include "receipts/kassa-receipt-draft.h"
#include "store/book/kassa-book-private.h"
#include "store/kassa-queries.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>

/* It has "directory"; "files", with each URI's "version"; "contents", the set of hashes that were handled;
 * and "items" by URI. */
#define STATE_NAME "inbox"
#define SETTLE_SECONDS 3
#define MAX_FILES_PER_SCAN 10

static JsonObject *
ensure_object (JsonObject *state, const char *name)
{
  if (!kassa_json_get_object (state, name))
    json_object_set_object_member (state, name, json_object_new ());
  return kassa_json_get_object (state, name);
}

GFile *
kassa_drop_directory_get (KassaBook *book)
{
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);
  const char *uri = kassa_json_get_string (state, "directory");

  return uri ? g_file_new_for_uri (uri) : NULL;
}

gboolean
kassa_drop_directory_set (KassaBook *book, GFile *directory, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, NULL, error);
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);
  g_autofree char *uri = directory ? g_file_get_uri (directory) : NULL;

  kassa_json_set_string (state, "directory", uri);
  return lock && kassa_local_state_save (book, STATE_NAME, state, error);
}

gboolean
kassa_drop_directory_dismiss (KassaBook *book, GFile *file, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, NULL, error);
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);
  g_autofree char *uri = g_file_get_uri (file);

  if (!lock || !json_object_has_member (ensure_object (state, "items"), uri))
    return lock != NULL;
  json_object_remove_member (ensure_object (state, "items"), uri);
  return kassa_local_state_save (book, STATE_NAME, state, error);
}

GPtrArray *
kassa_drop_directory_list_items (KassaBook *book)
{
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);
  g_autoptr (GList) uris = json_object_get_members (ensure_object (state, "items"));
  GPtrArray *items = g_ptr_array_new_with_free_func (g_object_unref);

  for (GList *uri = uris; uri; uri = uri->next)
    {
      JsonObject *item = kassa_json_get_object (ensure_object (state, "items"), uri->data);
      const char *name = kassa_json_get_string (item, "name"),
                 *summary = kassa_json_get_string (item, "summary");
      const char *attachment = kassa_json_get_string (item, "attachment");
      g_autoptr (GFile) file = g_file_new_for_uri (uri->data);

      if (!name || !summary || (attachment && kassa_book_get_blob_size (book, attachment) > 0))
        {
          kassa_drop_directory_dismiss (book, file, NULL);
          continue;
        }

      GFileInfo *info = g_file_info_new ();
      g_file_info_set_display_name (info, name);
      g_file_info_set_attribute_string (info, KASSA_DROP_ATTRIBUTE_URI, uri->data);
      g_file_info_set_attribute_string (info, KASSA_DROP_ATTRIBUTE_SUMMARY, summary);
      g_file_info_set_attribute_boolean (info, KASSA_DROP_ATTRIBUTE_IS_RECEIPT, attachment != NULL);
      g_ptr_array_add (items, info);
    }
  return items;
}

static gboolean
is_temporary_name (const char *name)
{
  return g_regex_match_simple ("^[.~]|(~|\\.(part|partial|tmp|crdownload|download))$", name,
                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The kernel refuses a read lease while any process has the file open for writing. */
static gboolean
is_open_for_writing (GFile *file)
{
  const char *path = g_file_peek_path (file);
  g_autofd int descriptor = path ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

  /* Breaking the lease sends a signal, and this one is ignored by default. */
  return descriptor >= 0 && fcntl (descriptor, F_SETSIG, SIGURG) == 0
         && fcntl (descriptor, F_SETLEASE, F_RDLCK) < 0 && errno == EAGAIN;
}

static char *
compute_hash (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = kassa_statement_load_bytes (file, cancellable, error);

  return bytes ? g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes) : NULL;
}

static gboolean
read_receipt (KassaBook *book, GFile *file, JsonObject *item, GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaReceipt) receipt = kassa_receipt_scan_file (file, cancellable, error);

  if (!receipt)
    return FALSE;

  const KassaCurrency *currency = receipt->currency ? kassa_currency_lookup (receipt->currency, NULL) : NULL;
  KassaAmount amount;
  currency = currency ? currency : kassa_book_get_currency (book);

  g_autofree char *hash = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, receipt->contents);
  g_autofree char *date = receipt->date ? kassa_date_format_editable (receipt->date) : NULL;
  g_autofree char *total = kassa_receipt_get_amount (receipt, currency, &amount)
                               ? kassa_amount_format (amount, currency, KASSA_AMOUNT_FORMAT_SYMBOL)
                               : NULL;
  g_autofree char *summary = g_strjoin (" · ", receipt->payee ? receipt->payee : _ ("Receipt"),
                                        date ? date : total, date ? total : NULL, NULL);
  kassa_json_set_string (item, "attachment", hash);
  kassa_json_set_string (item, "summary", summary);
  return TRUE;
}

/* Who may see a new account, and whether to move in from another app, is for the user to say. */
static gboolean
import_into_known_accounts (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaImport *import = data;

  if (!kassa_import_run (transaction, import, error))
    return FALSE;
  for (guint i = 0; i < import->accounts->len; i++)
    if (((KassaImportAccount *) import->accounts->pdata[i])->is_new || import->statement->is_book)
      return kassa_fail (error, KASSA_ERROR_AMBIGUOUS, _ ("Choose the account for this statement"));
  return TRUE;
}

static gboolean
import_statement (KassaBook *book, KassaBook *reader, GFile *file, KassaDropResult *result, GError **error)
{
  g_autoptr (KassaReading) reading = g_new0 (KassaReading, 1);

  reading->file = g_object_ref (file);
  if (!kassa_reading_run (reader, reading, error))
    return FALSE;
  if (!reading->statement)
    {
      g_propagate_error (error, g_steal_pointer (&reading->error));
      return FALSE;
    }

  g_autoptr (KassaImport) import = kassa_import_new (reading->statement);
  import->file_name = g_file_get_basename (file);
  if (!kassa_book_write (book, _ ("Import Statement"), import_into_known_accounts, import, error))
    return FALSE;
  result->added_count += import->counts[KASSA_OUTCOME_ADDED];
  return TRUE;
}

/* `hash` and `item` may be NULL. */
static gboolean
save_outcome (KassaBook *book, const char *uri, const char *version, const char *hash, JsonObject *item,
              GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, NULL, error);
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);

  kassa_json_set_string (ensure_object (state, "files"), uri, version);
  if (hash)
    kassa_json_set_flag (ensure_object (state, "contents"), hash, TRUE);
  if (item)
    json_object_set_object_member (ensure_object (state, "items"), uri, json_object_ref (item));
  else if (hash && json_object_has_member (ensure_object (state, "items"), uri))
    json_object_remove_member (ensure_object (state, "items"), uri);
  return lock && kassa_local_state_save (book, STATE_NAME, state, error);
}

static gboolean
process_file (KassaBook *book, GFile *file, GFileInfo *info, const char *version, KassaDropResult *result,
              GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);
  g_autoptr (JsonObject) item = kassa_json_new_strings ("name", g_file_info_get_display_name (info), NULL);
  g_autoptr (KassaBook) reader = kassa_book_open_reader (kassa_book_get_path (book), KASSA_VIEW_ALL, error);
  g_autoptr (GError) failure = NULL;
  g_autofree char *uri = g_file_get_uri (file), *hash = compute_hash (file, cancellable, &failure);

  if (!reader)
    return FALSE;
  if (hash && kassa_json_get_boolean (ensure_object (state, "contents"), hash))
    return save_outcome (book, uri, version, NULL, NULL, error);
  if (hash && kassa_file_is_receipt (file))
    read_receipt (reader, file, item, cancellable, &failure);
  else if (hash && import_statement (book, reader, file, result, &failure))
    return save_outcome (book, uri, version, hash, NULL, error);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (failure)
    kassa_json_set_string (item, "summary", failure->message);
  result->item_count++;
  return save_outcome (book, uri, version, hash, item, error);
}

gboolean
kassa_drop_directory_scan (KassaBook *book, KassaDropResult *result, GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (GFile) directory = kassa_drop_directory_get (book);
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);
  guint file_count = 0;

  if (!directory)
    return TRUE;

  g_autoptr (GFileEnumerator) files = g_file_enumerate_children (
      directory,
      "standard::name,standard::display-name,standard::type,standard::size,time::changed,time::changed-usec",
      G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, cancellable, error);
  GFileInfo *info;
  GFile *file;
  while (files && g_file_enumerator_iterate (files, &info, &file, cancellable, error))
    {
      if (!info)
        return TRUE;

      /* Synchronizers set the time of modification to the original's, but cannot set this one. */
      gint64 changed_at = (gint64) g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_TIME_CHANGED);
      g_autofree char *uri = g_file_get_uri (file);
      g_autofree char *version = g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GOFFSET_FORMAT, changed_at,
                                                  g_file_info_get_size (info));

      if (g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR || g_file_info_get_size (info) == 0
          || is_temporary_name (g_file_info_get_name (info))
          || g_strcmp0 (kassa_json_get_string (ensure_object (state, "files"), uri), version) == 0)
        continue;
      if (ABS (g_get_real_time () / G_USEC_PER_SEC - changed_at) < SETTLE_SECONDS
          || is_open_for_writing (file) || file_count++ >= MAX_FILES_PER_SCAN)
        result->needs_rescan = TRUE;
      else if (!process_file (book, file, info, version, result, cancellable, error))
        return FALSE;
    }
  return FALSE;
}
