#include "config.h"

#include "sync/kassa-keyring.h"

#include "sync/kassa-address.h"

#include <glib/gi18n.h>
#include <libsecret/secret.h>

/* Long enough to type the password into an unlock prompt. */
#define TIMEOUT_SECONDS 30

#define SCHEMA(name)                                                                                         \
  {                                                                                                          \
    name, SECRET_SCHEMA_NONE,                                                                                \
    {                                                                                                        \
      { "server", SECRET_SCHEMA_ATTRIBUTE_STRING }, { "email", SECRET_SCHEMA_ATTRIBUTE_STRING }              \
    }                                                                                                        \
  }

static const SecretSchema schemas[] = {
  [KASSA_KEYRING_REFRESH_TOKEN] = SCHEMA (APP_ID ".SignIn"),
  [KASSA_KEYRING_ACCOUNT_KEY] = SCHEMA (APP_ID ".AccountKey"),
};

static const SecretSchema feed_schema = { APP_ID ".Feed",
                                          SECRET_SCHEMA_NONE,
                                          { { "feed", SECRET_SCHEMA_ATTRIBUTE_STRING } } };

/* One asynchronous libsecret call, waited for with a time limit that its synchronous calls lack. */
typedef struct
{
  GMainContext *context;
  GCancellable *cancellable;
  GAsyncResult *result;
} Call;

/* libsecret caches its session with the keyring, and does not notice from a worker thread's main context that
 * the keyring has restarted. So calls take turns, and each has a session of its own. */
static GMutex call_mutex;

static Call
call_begin (void)
{
  Call call = { g_main_context_new (), g_cancellable_new () };

  g_mutex_lock (&call_mutex);
  g_main_context_push_thread_default (call.context);
  return call;
}

static void
call_clear (Call *call)
{
  g_clear_object (&call->result);
  g_object_unref (call->cancellable);
  secret_service_disconnect ();
  while (g_main_context_iteration (call->context, FALSE))
    ;
  g_main_context_pop_thread_default (call->context);
  g_main_context_unref (call->context);
  g_mutex_unlock (&call_mutex);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Call, call_clear)

static void
on_call_done (GObject *source, GAsyncResult *result, gpointer call)
{
  ((Call *) call)->result = g_object_ref (result);
}

static gboolean
give_up (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_REMOVE;
}

static GAsyncResult *
call_wait (Call *call, GCancellable *outer)
{
  g_autoptr (GSource) limit = g_timeout_source_new_seconds (TIMEOUT_SECONDS);
  g_autoptr (GSource) cancellation = g_cancellable_source_new (outer);

  g_source_set_dummy_callback (cancellation);
  g_source_add_child_source (limit, cancellation);
  g_source_set_callback (limit, give_up, call->cancellable, NULL);
  g_source_attach (limit, call->context);
  while (!call->result)
    g_main_context_iteration (call->context, TRUE);
  g_source_destroy (limit);
  return call->result;
}

char *
kassa_keyring_lookup (KassaKeyringItem item, const KassaServer *server, const char *email,
                      GCancellable *cancellable)
{
  g_auto (Call) call = call_begin ();

  secret_password_lookup (&schemas[item], call.cancellable, on_call_done, &call, "server",
                          kassa_server_identify (server), "email", email, NULL);
  return secret_password_lookup_finish (call_wait (&call, cancellable), NULL);
}

gboolean
kassa_keyring_store (KassaKeyringItem item, const KassaServer *server, const char *email, const char *secret,
                     GCancellable *cancellable)
{
  g_autofree char *label =
      g_strdup_printf (item == KASSA_KEYRING_ACCOUNT_KEY ? _ ("Kassa account key of %s at %s")
                                                         : _ ("Kassa sign-in of %s at %s"),
                       email, server->url);
  g_auto (Call) call = call_begin ();

  if (!secret)
    {
      secret_password_clear (&schemas[item], call.cancellable, on_call_done, &call, "server",
                             kassa_server_identify (server), "email", email, NULL);
      return secret_password_clear_finish (call_wait (&call, cancellable), NULL);
    }
  secret_password_store (&schemas[item], SECRET_COLLECTION_DEFAULT, label, secret, call.cancellable,
                         on_call_done, &call, "server", kassa_server_identify (server), "email", email, NULL);
  return secret_password_store_finish (call_wait (&call, cancellable), NULL);
}

char *
kassa_keyring_lookup_feed (const char *feed_id, GCancellable *cancellable)
{
  g_auto (Call) call = call_begin ();

  secret_password_lookup (&feed_schema, call.cancellable, on_call_done, &call, "feed", feed_id, NULL);
  return secret_password_lookup_finish (call_wait (&call, cancellable), NULL);
}

gboolean
kassa_keyring_store_feed (const char *feed_id, const char *secret)
{
  g_auto (Call) call = call_begin ();

  if (!secret)
    {
      secret_password_clear (&feed_schema, call.cancellable, on_call_done, &call, "feed", feed_id, NULL);
      return secret_password_clear_finish (call_wait (&call, NULL), NULL);
    }
  secret_password_store (&feed_schema, SECRET_COLLECTION_DEFAULT, _ ("Kassa bank feed"), secret,
                         call.cancellable, on_call_done, &call, "feed", feed_id, NULL);
  return secret_password_store_finish (call_wait (&call, NULL), NULL);
}

KassaFileLock *
kassa_keyring_lock (const KassaServer *server, const char *email, GCancellable *cancellable)
{
  g_autofree char *directory = g_build_filename (g_get_user_state_dir (), "kassa", "sign-ins", NULL);
  g_autofree char *path =
      g_build_filename (directory, kassa_id_derive (kassa_server_identify (server), email, NULL).text, NULL);

  g_mkdir_with_parents (directory, 0700);
  return kassa_file_lock_acquire (path, cancellable, NULL);
}
