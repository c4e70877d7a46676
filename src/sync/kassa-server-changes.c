#include "sync/kassa-server-changes.h"

#include "store/replication/kassa-move-notices.h"
#include "store/replication/kassa-recovery.h"
#include "sync/kassa-discovery.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

/* Attempts that run into a timeout take at most a 200th of the time. */
#define RETRY_FACTOR 200
#define SIGN_IN_RETRY_SECONDS 3600

static gboolean
print_members (KassaTransaction *transaction, gpointer members, GError **error)
{
  *(char **) members = kassa_recovery_print_members (kassa_transaction_get_db (transaction));
  return TRUE;
}

gboolean
kassa_server_restore_members (KassaBook *book, KassaSession *session, GCancellable *cancellable,
                              GError **error)
{
  g_autofree char *members = NULL;
  g_autoptr (JsonObject) answer =
      kassa_book_write (book, NULL, print_members, &members, error)
          ? kassa_session_call (session, "restore_members", kassa_book_get_id (book), members, cancellable,
                                error)
          : NULL;
  JsonArray *pending = kassa_json_get_array (answer, "pending");

  if (kassa_json_array_length (pending) == 0)
    return answer != NULL;

  const char *email = kassa_json_get_string (kassa_json_array_get_object (pending, 0), "email");
  g_set_error (
      error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_REFUSED,
      _ ("The server was restored from a backup in which %s is still a member; sync goes on once the book’s "
         "owner has synced"),
      email ? email : "");
  return FALSE;
}

static gboolean
load_sync_state (KassaTransaction *transaction, gpointer state, GError **error)
{
  *(KassaSyncState **) state = kassa_sync_state_load (kassa_transaction_get_db (transaction));
  return TRUE;
}

/* Unless the book has moved meanwhile. */
static gboolean
store_address (KassaTransaction *transaction, gpointer data, GError **error)
{
  const KassaServer *server = data;
  g_autoptr (KassaSyncState) state = kassa_sync_state_load (kassa_transaction_get_db (transaction));

  if (g_strcmp0 (state->server.fingerprint, server->fingerprint) == 0)
    kassa_sync_state_set_server (transaction, server);
  return TRUE;
}

gboolean
kassa_server_follow_address (KassaBook *book, const GError *cause, GCancellable *cancellable)
{
  g_autoptr (KassaSyncState) state = NULL;

  /* Another computer may have been given the previous address. */
  if (!g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_UNREACHABLE)
      && !g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_CERTIFICATE))
    return FALSE;
  if (!kassa_book_write (book, NULL, load_sync_state, &state, NULL) || !state->server.url)
    return FALSE;

  g_autofree char *url = kassa_discovery_find_server (&state->server, cancellable);
  if (!url)
    return FALSE;
  g_set_str (&state->server.url, url);
  return kassa_book_write (book, NULL, store_address, &state->server, NULL);
}

static gboolean
load_move_notice (KassaTransaction *transaction, gpointer notice, GError **error)
{
  *(KassaMoveNotice **) notice = kassa_move_notice_load_due (kassa_transaction_get_db (transaction));
  return TRUE;
}

void
kassa_server_send_move_notice (KassaBook *book, GCancellable *cancellable)
{
  g_autoptr (KassaMoveNotice) notice = NULL;

  if (!kassa_book_write (book, NULL, load_move_notice, &notice, NULL) || !notice)
    return;

  gint64 start_time = g_get_monotonic_time ();
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaSession) session = kassa_session_obtain (&notice->server, notice->email);
  g_autofree char *members = g_strconcat ("\"head\":", notice->head, NULL);
  G_GNUC_UNUSED g_autoptr (JsonObject) answer =
      kassa_session_call (session, "move_book", kassa_book_get_id (book), members, cancellable, &error);

  if (g_cancellable_is_cancelled (cancellable))
    return;
  if (g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_UNREACHABLE)
      || g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_UNAVAILABLE))
    notice->retry_delay = RETRY_FACTOR * ((g_get_monotonic_time () - start_time) / G_USEC_PER_SEC);
  else
    notice->retry_delay =
        g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN) ? SIGN_IN_RETRY_SECONDS : -1;
  kassa_book_write (book, NULL, kassa_move_notice_settle, notice, NULL);
}
