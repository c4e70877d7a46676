#include "sync/kassa-key-replacement.h"

#include "model/kassa-error.h"
#include "store/replication/kassa-backlog.h"
#include "sync/kassa-attachment-transfer.h"
#include "sync/kassa-book-keys.h"
#include "sync/kassa-sharing-service.h"
#include "sync/kassa-sync-cycle.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

/* Another member can push between the download and the replacement. */
#define MAX_ATTEMPT_COUNT 5

typedef struct
{
  gint64 pulled_version;
  KassaStage stage;
} Progress;

static gboolean
read_progress (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);

  *(Progress *) data = (Progress){ kassa_key_store_get_pulled_version (db), kassa_sync_state_get_stage (db) };
  return TRUE;
}

/* A file that is damaged on the server, or does not fit there, must not prevent the replacement. */
static gboolean
transfer_files (KassaBook *book, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) confirmed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GError) cause = NULL;

  if (kassa_attachment_transfer_run (book, confirmed, cancellable, &cause)
      || g_error_matches (cause, KASSA_ERROR, KASSA_ERROR_INVALID)
      || g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_QUOTA))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
download_and_replace (KassaBook *book, KassaSession *session, GCancellable *cancellable, GError **error)
{
  KassaSyncCounts counts = { 0 };
  Progress progress;

  if (!kassa_sync_cycle_run (book, KASSA_SYNC_STEP_PUSH | KASSA_SYNC_STEP_PULL, &counts, cancellable, error)
      || !kassa_book_write (book, NULL, read_progress, &progress, error)
      || !transfer_files (book, cancellable, error))
    return FALSE;
  if (progress.stage != KASSA_STAGE_LIVE && progress.stage != KASSA_STAGE_UPLOADING)
    return kassa_fail (error, KASSA_ERROR_INCOMPLETE, _ ("The book has not been downloaded yet"));

  g_autoptr (KassaFileLock) lock = kassa_book_lock_sync (book, cancellable, error);
  return lock
         && kassa_book_keys_replace (book, session, kassa_book_get_id (book), progress.pulled_version,
                                     cancellable, error);
}

gboolean
kassa_key_replacement_run (KassaBook *book, KassaReplacementMode mode, GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (KassaSession) session = kassa_sharing_service_obtain_session (book, error);
  g_autoptr (KassaBookKey) key = NULL;

  if (!session || !kassa_book_keys_load (book, kassa_book_get_id (book), &key, error))
    return FALSE;
  if (mode == KASSA_REPLACE_EXISTING_KEY && key && !key->secret)
    return TRUE;

  for (int attempt = 1;; attempt++)
    {
      g_autoptr (GError) cause = NULL;

      if (download_and_replace (book, session, cancellable, &cause))
        return TRUE;
      if (attempt == MAX_ATTEMPT_COUNT
          || !g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_BOOK_CHANGED))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
    }
}
