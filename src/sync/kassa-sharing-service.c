#include "sync/kassa-sharing-service.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-settings.h"
#include "store/library/kassa-library.h"
#include "store/replication/kassa-move-notices.h"
#include "store/replication/kassa-upload.h"
#include "sync/kassa-account-key.h"
#include "sync/kassa-address.h"
#include "sync/kassa-book-client.h"
#include "sync/kassa-book-keys.h"
#include "sync/kassa-host.h"
#include "sync/kassa-sync-cycle.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

/* What a worker thread knows of a book, whose reading connection belongs to another thread. */
typedef struct
{
  KassaSyncState *sharing;
  char *name;
  gboolean has_settings;
} Facts;

typedef struct
{
  KassaSession *session;
  const KassaRemoteBook *remote;
  gboolean merging;
  const char *server_book;
  const KassaBookKey *key; /* replaces the file's key of `server_book` unless it is NULL */
} Connection;

static void
facts_clear (Facts *facts)
{
  g_clear_pointer (&facts->sharing, kassa_sync_state_free);
  g_free (facts->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Facts, facts_clear)

static gboolean
read_facts (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) settings = kassa_settings_load (db);

  *(Facts *) data = (Facts){ kassa_sync_state_load (db), kassa_settings_dup_name (db), settings != NULL };
  return TRUE;
}

KassaSession *
kassa_sharing_service_obtain_session (KassaBook *book, GError **error)
{
  g_auto (Facts) facts = { NULL };

  if (!kassa_book_write (book, NULL, read_facts, &facts, error))
    return NULL;
  if (facts.sharing->stage == KASSA_STAGE_PRIVATE)
    {
      g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("This book is not shared"));
      return NULL;
    }

  KassaSession *session = kassa_session_obtain_for (facts.sharing, error);
  if (session)
    kassa_book_prepare_session (book, session);
  return session;
}

/* Takes `members`. */
static gboolean
call_for_book (KassaBook *book, const char *function, JsonObject *members, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (JsonObject) owned = members;
  g_autoptr (KassaSession) session = kassa_sharing_service_obtain_session (book, error);
  g_autoptr (JsonObject) answer =
      session ? kassa_session_call_object (session, function, kassa_book_get_id (book),
                                           g_steal_pointer (&owned), cancellable, error)
              : NULL;

  return answer != NULL;
}

/* Between cycles, so that no answer is stored for an outbox that has been replaced. */
static gboolean
write_between_cycles (KassaBook *book, KassaWriteFunc func, gpointer data, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_book_lock_sync (book, cancellable, error);

  return lock && kassa_book_write (book, NULL, func, data, error);
}

void
kassa_remote_book_free (KassaRemoteBook *self)
{
  g_free (self->name);
  g_clear_pointer (&self->key, kassa_book_key_free);
  g_free (self);
}

/* Takes `key`. */
static KassaRemoteBook *
remote_book_new (JsonObject *answer, KassaBookKey *key, GError **error)
{
  const char *id = kassa_json_get_string (answer, "book");
  g_autoptr (KassaBookKey) owned_key = key;

  if (!kassa_id_is_valid (id))
    {
      g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                           _ ("The server’s answer does not fit what was sent"));
      return NULL;
    }

  KassaRemoteBook *self = g_new (KassaRemoteBook, 1);
  self->id = kassa_id_from_string (id);
  self->name = key && !key->secret ? g_strdup (kassa_json_get_string (answer, "name"))
                                   : kassa_book_keys_decrypt_name (answer, key);
  if (!self->name)
    self->name = g_strdup (_ ("Encrypted Book"));
  self->key = g_steal_pointer (&owned_key);
  self->role = kassa_role_from_string (kassa_json_get_string (answer, "role"));
  return self;
}

GPtrArray *
kassa_sharing_service_list_books (KassaSession *session, GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) answer = kassa_session_call (session, "list_books", NULL, NULL, cancellable, error);
  g_autoptr (GPtrArray) books = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_remote_book_free);
  JsonArray *listed = kassa_json_get_array (answer, "books");
  g_auto (KassaSecretKey) account_key = { 0 };
  gboolean has_account_key = answer && kassa_account_key_find (session, &account_key, cancellable);

  for (guint i = 0; i < kassa_json_array_length (listed); i++)
    {
      JsonObject *description = kassa_json_array_get_object (listed, i);
      KassaBookKey *key = !kassa_json_get (description, "key_id") ? g_new0 (KassaBookKey, 1)
                          : has_account_key ? kassa_book_keys_open (description, &account_key, NULL)
                                            : NULL;
      KassaRemoteBook *remote = remote_book_new (description, key, error);

      if (!remote)
        return NULL;
      g_ptr_array_add (books, remote);
    }
  return answer ? g_steal_pointer (&books) : NULL;
}

static gboolean
has_same_identity (const KassaServer *first, const KassaServer *second)
{
  return g_strcmp0 (kassa_server_identify (first), kassa_server_identify (second)) == 0;
}

static const KassaRemoteBook *
find_remote (GPtrArray *books, KassaBook *book)
{
  for (guint i = 0; i < books->len; i++)
    if (g_str_equal (((KassaRemoteBook *) books->pdata[i])->id.text, kassa_book_get_id (book)))
      return books->pdata[i];
  return NULL;
}

/* Another member who signs in with this copy would otherwise take over its private accounts. */
static gboolean
check_private_owner (KassaDb *db, KassaSession *session, GError **error)
{
  g_autoptr (KassaSyncState) sharing = kassa_sync_state_load (db);

  return !sharing->private_book.text[0] || !kassa_scope_has_private_accounts (db)
         || g_ascii_strcasecmp (sharing->email, kassa_session_get_email (session)) == 0
         || g_str_equal (sharing->user.text, kassa_session_get_user (session).text)
         || g_strcmp0 (kassa_server_identify (&sharing->server),
                       kassa_server_identify (kassa_session_get_server (session)))
                != 0
         || kassa_fail (
             error, KASSA_ERROR_INVALID,
             _ ("This copy of the book has the private accounts of %s; to sign in as someone else, download another copy"),
             sharing->email);
}

static gboolean
store_connection (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Connection *connection = data;
  KassaSession *session = connection->session;

  if (!check_private_owner (kassa_transaction_get_db (transaction), session, error))
    return FALSE;
  kassa_sync_state_set_server (transaction, kassa_session_get_server (session));
  kassa_sync_state_set_user (transaction, kassa_session_get_email (session),
                             kassa_session_get_user (session).text);
  kassa_sync_state_set_ended (transaction, NULL);
  if (connection->remote)
    kassa_sync_state_set_role (transaction, connection->remote->role);
  if (connection->key)
    kassa_book_keys_store (transaction, connection->server_book, connection->key);
  return TRUE;
}

static gboolean
start_upload (KassaTransaction *transaction, gpointer data, GError **error)
{
  gboolean merging = ((const Connection *) data)->merging;

  if (!merging)
    kassa_move_notice_add (transaction);
  if (!merging || !kassa_sync_state_resume (transaction))
    kassa_upload_start (transaction, merging);
  return store_connection (transaction, data, error);
}

static gboolean
start_download (KassaTransaction *transaction, gpointer data, GError **error)
{
  kassa_sync_state_start_download (transaction, ((const Connection *) data)->remote->name);
  return store_connection (transaction, data, error);
}

static gboolean
stop_sharing (KassaTransaction *transaction, gpointer data, GError **error)
{
  kassa_sync_state_stop (transaction);
  return TRUE;
}

static gboolean
forget_server (KassaTransaction *transaction, gpointer data, GError **error)
{
  kassa_sync_state_forget_server (transaction);
  return TRUE;
}

gboolean
kassa_sharing_service_connect (KassaBook *book, KassaSession *session, GCancellable *cancellable,
                               GError **error)
{
  g_auto (Facts) facts = { NULL };
  g_autoptr (GPtrArray) books = NULL;
  Connection connection = { session };

  if (!kassa_book_write (book, NULL, read_facts, &facts, error))
    return FALSE;
  if (facts.sharing->stage != KASSA_STAGE_PRIVATE)
    {
      if (!(books = kassa_sharing_service_list_books (session, cancellable, error)))
        return FALSE;
      if (!(connection.remote = find_remote (books, book)))
        {
          g_propagate_error (error, kassa_sync_error_from_word ("not_member"));
          return FALSE;
        }
    }
  return write_between_cycles (book, store_connection, &connection, cancellable, error);
}

/* Any server can claim to have the book unencrypted. Only the one that release 0.1.0 shared it with gets
 * plaintext. */
static gboolean
check_plaintext_allowed (KassaBook *book, const KassaSyncState *sharing, KassaSession *session,
                         const KassaRemoteBook *remote, GError **error)
{
  g_autoptr (KassaBookKey) known = NULL;

  if (!remote->key || remote->key->secret)
    return TRUE;
  if (!kassa_book_keys_load (book, remote->id.text, &known, error))
    return FALSE;
  if (known && (known->secret || has_same_identity (&sharing->server, kassa_session_get_server (session))))
    return TRUE;
  g_propagate_error (error, kassa_sync_error_from_word ("book_unencrypted"));
  return FALSE;
}

gboolean
kassa_sharing_service_share (KassaBook *book, KassaSession *session, GCancellable *cancellable,
                             GError **error)
{
  g_auto (Facts) facts = { NULL };
  g_autoptr (GPtrArray) books = NULL;

  if (!kassa_book_write (book, NULL, read_facts, &facts, error)
      || !(books = kassa_sharing_service_list_books (session, cancellable, error)))
    return FALSE;

  Connection connection = { session, find_remote (books, book), .server_book = kassa_book_get_id (book) };
  if (connection.remote && !check_plaintext_allowed (book, facts.sharing, session, connection.remote, error))
    return FALSE;
  if (connection.remote && facts.sharing->stage != KASSA_STAGE_PRIVATE)
    return write_between_cycles (book, store_connection, &connection, cancellable, error);
  if (!facts.has_settings)
    return kassa_fail (error, KASSA_ERROR_INCOMPLETE, _ ("The book has not been downloaded yet"));

  if (connection.remote && connection.remote->role == KASSA_ROLE_VIEWER)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("This server has the book already, and you may only view it there"));

  g_autoptr (KassaBookKey) created =
      connection.remote
          ? NULL
          : kassa_book_keys_create (session, connection.server_book, NULL, facts.name, cancellable, error);
  if (!connection.remote && !created)
    return FALSE;
  connection.merging = connection.remote != NULL;
  connection.key = created ? created : connection.remote->key;
  return write_between_cycles (book, start_upload, &connection, cancellable, error);
}

char *
kassa_sharing_service_invite (KassaBook *book, KassaRole role, const char *address, gint64 *expires_at,
                              GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaSession) session = kassa_sharing_service_obtain_session (book, error);
  g_auto (KassaServer) server = { NULL };

  if (!session)
    return NULL;

  const KassaServer *own = kassa_session_get_server (session);
  g_autofree char *hosted = NULL;
  if (!address && kassa_host_serves (own))
    {
      if (!(hosted = kassa_host_dup_address (error)))
        return NULL;
      address = hosted;
    }
  if (!kassa_server_parse (&server, address ? address : own->url, own->api_key, own->fingerprint, error))
    return NULL;

  g_autoptr (KassaBookKey) key =
      kassa_book_keys_fetch (book, session, kassa_book_get_id (book), cancellable, error);
  if (!key)
    return NULL;

  JsonObject *request = kassa_json_new_strings ("role", kassa_role_to_string (role), NULL);
  g_autofree char *secret = kassa_book_keys_add_to_invitation (request, kassa_book_get_id (book), key);
  g_autoptr (JsonObject) answer = kassa_session_call_object (
      session, "create_invitation", kassa_book_get_id (book), request, cancellable, error);
  if (expires_at)
    *expires_at = kassa_json_get_int (answer, "expires_at");
  return answer ? kassa_invitation_format (&server, kassa_json_get_string (answer, "code"), secret) : NULL;
}

gboolean
kassa_sharing_service_set_role (KassaBook *book, const char *user, KassaRole role, GCancellable *cancellable,
                                GError **error)
{
  return call_for_book (book, "set_member_role",
                        kassa_json_new_strings ("user", user, "role", kassa_role_to_string (role), NULL),
                        cancellable, error);
}

gboolean
kassa_sharing_service_remove_member (KassaBook *book, const char *user, GCancellable *cancellable,
                                     GError **error)
{
  return call_for_book (book, "remove_member", kassa_json_new_strings ("user", user, NULL), cancellable,
                        error);
}

gboolean
kassa_sharing_service_stop_sharing (KassaBook *book, GCancellable *cancellable, GError **error)
{
  return write_between_cycles (book, stop_sharing, NULL, cancellable, error);
}

gboolean
kassa_sharing_service_leave (KassaBook *book, GCancellable *cancellable, GError **error)
{
  g_auto (Facts) facts = { NULL };
  KassaSyncCounts tally = { 0 };

  /* The others get what was still waiting, and this device keeps the latest. */
  return kassa_sync_cycle_run (book, KASSA_SYNC_STEP_PUSH | KASSA_SYNC_STEP_PULL, &tally, cancellable, error)
         && kassa_book_write (book, NULL, read_facts, &facts, error)
         && kassa_sharing_service_remove_member (book, facts.sharing->user.text, cancellable, error)
         && kassa_sharing_service_stop_sharing (book, cancellable, error);
}

static gboolean
delete_private_book (KassaBook *book, GCancellable *cancellable, GError **error)
{
  g_auto (Facts) facts = { NULL };
  g_autoptr (KassaSession) session = kassa_sharing_service_obtain_session (book, error);

  if (!session || !kassa_book_write (book, NULL, read_facts, &facts, error))
    return FALSE;
  if (!facts.sharing->private_book.text[0] || facts.sharing->role != KASSA_ROLE_OWNER)
    return TRUE;

  g_autoptr (JsonObject) answer =
      kassa_session_call (session, "delete_book", facts.sharing->private_book.text, NULL, cancellable, error);
  return answer != NULL;
}

gboolean
kassa_sharing_service_delete_from_server (KassaBook *book, GCancellable *cancellable, GError **error)
{
  KassaSyncCounts tally = { 0 };

  /* The server may hold the only copy of what the others sent last. */
  return kassa_sync_cycle_run (book, KASSA_SYNC_STEP_PULL, &tally, cancellable, error)
         && delete_private_book (book, cancellable, error)
         && call_for_book (book, "delete_book", json_object_new (), cancellable, error)
         && write_between_cycles (book, forget_server, NULL, cancellable, error);
}

KassaRemoteBook *
kassa_sharing_service_accept (KassaSession *session, const char *code, const char *secret,
                              GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) answer = kassa_session_call_object (
      session, "accept_invitation", NULL, kassa_json_new_strings ("code", code, NULL), cancellable, error);

  if (!answer)
    return NULL;

  /* The link, not the server, says that a book is unencrypted. */
  KassaBookKey *key =
      secret || kassa_json_get (answer, "key_id")
          ? kassa_book_keys_redeem_invitation (session, answer, code, secret, cancellable, error)
          : g_new0 (KassaBookKey, 1);
  return key ? remote_book_new (answer, key, error) : NULL;
}

static KassaBook *
open_shared_copy (const char *path, const KassaRemoteBook *remote)
{
  g_autoptr (KassaBook) book = kassa_book_open (path, NULL);

  if (!book || !g_str_equal (kassa_book_get_id (book), remote->id.text)
      || !kassa_sync_state_is_active (kassa_book_get_db (book)))
    return NULL;
  return g_steal_pointer (&book);
}

static gboolean
syncs_with (KassaBook *book, const KassaServer *server)
{
  g_autoptr (KassaSyncState) sharing = kassa_sync_state_load (kassa_book_get_db (book));

  return has_same_identity (&sharing->server, server);
}

/* The library's shared copy of the book that syncs with `server`, or with any if that is NULL. */
static KassaBook *
find_shared_copy (const KassaRemoteBook *remote, const KassaServer *server)
{
  g_autoptr (GPtrArray) library = kassa_library_list ();

  for (guint i = 0; i < library->len; i++)
    {
      g_autoptr (KassaBook) book = open_shared_copy (((KassaLibraryEntry *) library->pdata[i])->path, remote);

      if (book && (!server || syncs_with (book, server)))
        return g_steal_pointer (&book);
    }
  return NULL;
}

char *
kassa_sharing_service_find_copy_elsewhere (KassaSession *session, const KassaRemoteBook *remote)
{
  g_autoptr (KassaBook) here = find_shared_copy (remote, kassa_session_get_server (session));
  g_autoptr (KassaBook) elsewhere = here ? NULL : find_shared_copy (remote, NULL);

  return elsewhere ? g_strdup (kassa_book_get_path (elsewhere)) : NULL;
}

char *
kassa_sharing_service_prepare_download (KassaSession *session, const KassaRemoteBook *remote,
                                        const char *path, GError **error)
{
  g_autoptr (KassaBook) book =
      path ? open_shared_copy (path, remote) : find_shared_copy (remote, kassa_session_get_server (session));
  Connection connection = { session, remote, .server_book = remote->id.text, .key = remote->key };

  if (book && !write_between_cycles (book, store_connection, &connection, NULL, error))
    return NULL;

  if (!book && !remote->key)
    {
      g_auto (KassaSecretKey) account_key = { 0 };

      if (kassa_account_key_require (session, &account_key, NULL, error))
        g_propagate_error (error, kassa_sync_error_from_word ("key_missing"));
      return NULL;
    }
  if (!book)
    {
      g_autofree char *chosen = path ? g_strdup (path) : kassa_library_new_path ();

      book = kassa_book_create (chosen, remote->id.text, start_download, &connection, error);
    }
  return book ? g_strdup (kassa_book_get_path (book)) : NULL;
}
