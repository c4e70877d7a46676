#include "sync/kassa-session.h"

#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "sync/kassa-http.h"
#include "sync/kassa-keyring.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

#define PROTOCOL_VERSION 2
/* More than the slow timer's interval, so that the doorbell's token is renewed before it expires. */
#define RENEWAL_MARGIN_SECONDS 360

struct _KassaSession
{
  GObject parent_instance;

  KassaServer server;
  char *email;
  SoupSession *http;

  /* Held across requests to the Auth service, so never by the main thread. */
  GMutex auth_mutex;
  char *refresh_token;
  gboolean is_converted; /* the server has accepted a login secret */

  GMutex mutex;
  char *access_token;
  gint64 renew_at;
  KassaId user;
  gboolean remembered;
  gboolean allows_conversion;
  KassaPasswordKeys password_keys; /* of the last sign-in with a password */
  gboolean has_wrapping_key;
  gboolean is_password_new;
};

G_DEFINE_FINAL_TYPE (KassaSession, kassa_session, G_TYPE_OBJECT)

static KassaPasswordFunc password_func;

static void
kassa_session_finalize (GObject *object)
{
  KassaSession *self = KASSA_SESSION (object);

  kassa_server_clear (&self->server);
  g_free (self->email);
  g_object_unref (self->http);
  g_free (self->refresh_token);
  g_free (self->access_token);
  kassa_password_keys_clear (&self->password_keys);
  g_mutex_clear (&self->auth_mutex);
  g_mutex_clear (&self->mutex);

  G_OBJECT_CLASS (kassa_session_parent_class)->finalize (object);
}

static void
kassa_session_class_init (KassaSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_session_finalize;
}

static void
kassa_session_init (KassaSession *self)
{
  g_mutex_init (&self->auth_mutex);
  g_mutex_init (&self->mutex);
}

/* Takes over the sign-in of a session whose server has only changed its address. */
static void
inherit_sign_in (KassaSession *self, KassaSession *other)
{
  if (!self->server.fingerprint || g_strcmp0 (self->server.fingerprint, other->server.fingerprint) != 0
      || !g_str_equal (self->email, other->email) || !g_mutex_trylock (&other->auth_mutex))
    return;
  if (other->refresh_token)
    {
      g_free (self->refresh_token);
      self->refresh_token = g_steal_pointer (&other->refresh_token);
      self->remembered = other->remembered;
    }
  g_mutex_unlock (&other->auth_mutex);
}

KassaSession *
kassa_session_obtain (const KassaServer *server, const char *email)
{
  static GMutex mutex;
  static GSList *sessions;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  g_autofree char *trimmed = kassa_text_collapse_spaces (email);
  g_autofree char *address = g_ascii_strdown (trimmed, -1);

  for (GSList *link = sessions; link; link = link->next)
    {
      KassaSession *known = link->data;

      if (g_str_equal (known->server.url, server->url) && g_str_equal (known->email, address)
          && g_strcmp0 (known->server.api_key, server->api_key) == 0
          && g_strcmp0 (known->server.fingerprint, server->fingerprint) == 0)
        return g_object_ref (known);
    }

  KassaSession *self = g_object_new (KASSA_TYPE_SESSION, NULL);
  kassa_server_copy (&self->server, server);
  self->email = g_steal_pointer (&address);
  self->http = kassa_http_session_new (server);
  for (GSList *link = sessions; link; link = link->next)
    inherit_sign_in (self, link->data);
  sessions = g_slist_prepend (sessions, g_object_ref (self));
  return self;
}

KassaSession *
kassa_session_obtain_for (const KassaSyncState *sharing, GError **error)
{
  if (sharing->server.url && sharing->email)
    return kassa_session_obtain (&sharing->server, sharing->email);
  g_set_error_literal (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN, _ ("Sign in to a server first"));
  return NULL;
}

void
kassa_session_set_password_func (KassaPasswordFunc func)
{
  password_func = func;
}

const KassaServer *
kassa_session_get_server (KassaSession *self)
{
  return &self->server;
}

const char *
kassa_session_get_email (KassaSession *self)
{
  return self->email;
}

KassaId
kassa_session_get_user (KassaSession *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->user;
}

gboolean
kassa_session_is_remembered (KassaSession *self)
{
  return g_atomic_int_get (&self->remembered);
}

char *
kassa_session_dup_token (KassaSession *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return g_get_monotonic_time () < self->renew_at ? g_strdup (self->access_token) : NULL;
}

void
kassa_session_drop_token (KassaSession *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_clear_pointer (&self->access_token, g_free);
}

/* Takes `body`. */
static JsonObject *
post_auth (KassaSession *self, const char *path, const char *token, JsonObject *body,
           GCancellable *cancellable, GError **error)
{
  g_autofree char *full_path = g_strconcat ("/auth/v1/", path, NULL);
  g_autofree char *printed = kassa_json_print (body);

  json_object_unref (body);
  return kassa_http_send (self->http, &self->server, SOUP_METHOD_POST, full_path, token, printed, cancellable,
                          error);
}

static void
keep_refresh_token (KassaSession *self, const char *token, GCancellable *cancellable)
{
  g_set_str (&self->refresh_token, token);
  g_atomic_int_set (&self->remembered, kassa_keyring_store (KASSA_KEYRING_REFRESH_TOKEN, &self->server,
                                                            self->email, token, cancellable)
                                           && token);
}

/* Returns the access token of the session that the server answers with. The caller holds the auth mutex. */
static char *
request_session (KassaSession *self, const char *path, JsonObject *body, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (JsonObject) answer = post_auth (self, path, NULL, body, cancellable, error);
  const char *token = kassa_json_get_string (answer, "access_token");
  gint64 lifetime = CLAMP (kassa_json_get_int (answer, "expires_in"), 1, 86400) * G_USEC_PER_SEC;

  if (!answer)
    return NULL;
  /* A sign-up that waits for its confirmation mail is answered with a bare user. */
  if (!token || strpbrk (token, "\r\n"))
    {
      /* Supabase answers the sign-up of a known address with a user who has no identities. */
      JsonArray *identities = kassa_json_get_array (answer, "identities");
      gboolean is_known = identities && json_array_get_length (identities) == 0;

      g_propagate_error (
          error, kassa_sync_error_from_word (is_known ? "user_already_exists" : "email_not_confirmed"));
      return NULL;
    }

  keep_refresh_token (self, kassa_json_get_string (answer, "refresh_token"), cancellable);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_set_str (&self->access_token, token);
  self->renew_at =
      g_get_monotonic_time () + lifetime - MIN (lifetime / 2, RENEWAL_MARGIN_SECONDS * G_USEC_PER_SEC);
  self->user = kassa_id_from_string (kassa_json_get_string (kassa_json_get_object (answer, "user"), "id"));
  return g_strdup (token);
}

static gboolean
derive_keys (KassaSession *self, const char *password, KassaPasswordKeys *keys, GError **error)
{
  return kassa_password_keys_derive (keys, self->email, password)
         || kassa_fail (error, KASSA_ERROR_LIMIT, _ ("There is not enough memory to check the password"));
}

gboolean
kassa_session_derive_new_keys (KassaSession *self, const char *password, KassaPasswordKeys *keys,
                               GError **error)
{
  if (!kassa_password_is_acceptable (password))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A password must have %d to %d characters"),
                       KASSA_PASSWORD_MIN_LENGTH, KASSA_PASSWORD_MAX_LENGTH);
  return derive_keys (self, password, keys, error);
}

/* NULL forgets them. */
static void
set_password_keys (KassaSession *self, const KassaPasswordKeys *keys, gboolean is_password_new)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->password_keys = keys ? *keys : (KassaPasswordKeys){ 0 };
  self->has_wrapping_key = keys != NULL;
  self->is_password_new = is_password_new;
}

gboolean
kassa_session_is_password_new (KassaSession *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->is_password_new;
}

gboolean
kassa_session_get_wrapping_key (KassaSession *self, KassaSecretKey *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (key)
    *key = self->password_keys.wrapping_key;
  return self->has_wrapping_key;
}

void
kassa_session_forget_wrapping_key (KassaSession *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  kassa_secret_key_clear (&self->password_keys.wrapping_key);
  self->has_wrapping_key = FALSE;
}

void
kassa_session_allow_conversion (KassaSession *self)
{
  g_atomic_int_set (&self->allows_conversion, TRUE);
}

static gboolean
may_convert_unasked (KassaSession *self, GCancellable *cancellable)
{
  if (self->is_converted || !g_atomic_int_get (&self->allows_conversion))
    return FALSE;

  g_autoptr (KassaSecretText) account_key =
      kassa_keyring_lookup (KASSA_KEYRING_ACCOUNT_KEY, &self->server, self->email, cancellable);
  return account_key == NULL;
}

static char *
request_with_secret (KassaSession *self, const char *secret, GCancellable *cancellable, GError **error)
{
  return request_session (self, "token?grant_type=password",
                          kassa_json_new_strings ("email", self->email, "password", secret, NULL),
                          cancellable, error);
}

static char *
print_password_change (const char *login_secret)
{
  g_autoptr (JsonObject) body = kassa_json_new_strings ("password", login_secret, NULL);

  return kassa_json_print (body);
}

/* The only place where a password leaves the process. */
static char *
convert_account (KassaSession *self, const char *password, const KassaPasswordKeys *keys,
                 GCancellable *cancellable, GError **error)
{
  g_autofree char *token = request_with_secret (self, password, cancellable, error);
  g_autofree char *body = print_password_change (keys->login_secret);
  g_autoptr (JsonObject) answer = token ? kassa_http_send (self->http, &self->server, SOUP_METHOD_PUT,
                                                           "/auth/v1/user", token, body, cancellable, error)
                                        : NULL;

  return answer ? g_steal_pointer (&token) : NULL;
}

/* The caller holds the auth mutex. */
static char *
request_with_password (KassaSession *self, const char *password, gboolean is_conversion_requested,
                       GCancellable *cancellable, GError **error)
{
  g_auto (KassaPasswordKeys) keys = { 0 };
  g_autoptr (GError) cause = NULL;

  if (!derive_keys (self, password, &keys, error))
    return NULL;

  char *token = request_with_secret (self, keys.login_secret, cancellable, &cause);
  if (g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN)
      && (is_conversion_requested || may_convert_unasked (self, cancellable)))
    {
      g_clear_error (&cause);
      token = convert_account (self, password, &keys, cancellable, &cause);
    }
  if (!token)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return NULL;
    }
  self->is_converted = TRUE;
  set_password_keys (self, &keys, FALSE);
  return token;
}

static void
set_sign_in_error (KassaSession *self, GError **error)
{
  g_set_error (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN, _ ("Sign in as %s to sync"), self->email);
}

static char *
refresh_token_pair (KassaSession *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_keyring_lock (&self->server, self->email, cancellable);
  g_autoptr (GError) cause = NULL;

  /* Another process may have used up the token that this one holds. */
  if (!self->refresh_token || self->remembered)
    {
      g_autofree char *stored =
          kassa_keyring_lookup (KASSA_KEYRING_REFRESH_TOKEN, &self->server, self->email, cancellable);

      if (stored)
        g_set_str (&self->refresh_token, stored);
    }
  if (!self->refresh_token)
    {
      set_sign_in_error (self, error);
      return NULL;
    }

  char *token = request_session (self, "token?grant_type=refresh_token",
                                 kassa_json_new_strings ("refresh_token", self->refresh_token, NULL),
                                 cancellable, &cause);
  if (token)
    return token;

  if (g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_BAD_REQUEST))
    cause->code = KASSA_SYNC_ERROR_SIGN_IN;
  if (g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN))
    keep_refresh_token (self, NULL, cancellable);
  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

static char *
obtain_token (KassaSession *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->auth_mutex);
  g_autoptr (GError) cause = NULL;
  char *token = kassa_session_dup_token (self);

  if (token || (token = refresh_token_pair (self, cancellable, &cause)))
    return token;

  g_autofree char *password =
      password_func && g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN)
          ? password_func (self->email)
          : NULL;
  if (password)
    {
      g_clear_error (&cause);
      if ((token = request_with_password (self, password, FALSE, cancellable, &cause)))
        return token;
    }
  /* The caller would take these for verdicts on what it is sending. */
  if (g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_BAD_REQUEST)
      || g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_TOO_LARGE))
    cause->code = KASSA_SYNC_ERROR_REFUSED;
  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

static char *
send_signed_in (KassaSession *self, const char *method, const char *path, const char *body,
                GCancellable *cancellable, GError **error)
{
  for (int attempt = 0;; attempt++)
    {
      g_autofree char *token = obtain_token (self, cancellable, error);
      g_autoptr (GError) cause = NULL;

      if (!token)
        return NULL;

      char *answer =
          kassa_http_send_text (self->http, &self->server, method, path, token, body, cancellable, &cause);
      if (answer)
        return answer;
      if (attempt > 0 || !g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_TOKEN))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return NULL;
        }
      kassa_session_drop_token (self);
    }
}

static gboolean
start_session (KassaSession *self, const char *path, JsonObject *body, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->auth_mutex);
  g_autofree char *token = request_session (self, path, body, cancellable, error);

  return token != NULL;
}

static gboolean
sign_in (KassaSession *self, const char *password, gboolean is_conversion_requested,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->auth_mutex);
  g_autofree char *token =
      request_with_password (self, password, is_conversion_requested, cancellable, error);

  return token != NULL;
}

gboolean
kassa_session_sign_in (KassaSession *self, const char *password, GCancellable *cancellable, GError **error)
{
  return sign_in (self, password, FALSE, cancellable, error);
}

gboolean
kassa_session_convert_account (KassaSession *self, const char *password, GCancellable *cancellable,
                               GError **error)
{
  return sign_in (self, password, TRUE, cancellable, error);
}

gboolean
kassa_session_sign_in_again (KassaSession *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaSecretText) password = password_func ? password_func (self->email) : NULL;

  if (!password)
    set_sign_in_error (self, error);
  return password && sign_in (self, password, FALSE, cancellable, error);
}

gboolean
kassa_session_sign_up (KassaSession *self, const char *password, const char *code, GCancellable *cancellable,
                       GError **error)
{
  g_auto (KassaPasswordKeys) keys = { 0 };

  if (!kassa_session_derive_new_keys (self, password, &keys, error))
    return FALSE;

  JsonObject *body = kassa_json_new_strings ("email", self->email, "password", keys.login_secret, NULL);
  json_object_set_object_member (body, "data", kassa_json_new_strings ("code", code, NULL));
  if (!start_session (self, "signup", body, cancellable, error))
    return FALSE;
  set_password_keys (self, &keys, TRUE);
  return TRUE;
}

void
kassa_session_sign_out (KassaSession *self, GCancellable *cancellable)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->auth_mutex);
  g_autofree char *token = kassa_session_dup_token (self);

  if (token || (token = refresh_token_pair (self, cancellable, NULL)))
    {
      /* Without the scope, it would sign out all of the user's devices. */
      G_GNUC_UNUSED g_autoptr (JsonObject) answer =
          post_auth (self, "logout?scope=local", token, json_object_new (), cancellable, NULL);
    }
  keep_refresh_token (self, NULL, NULL);
  set_password_keys (self, NULL, FALSE);
  kassa_session_drop_token (self);
}

/* Returns whether it differs from the one that the session had. */
static gboolean
swap_login_secret (KassaSession *self, const char *login_secret)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  gboolean differs = !g_str_equal (self->password_keys.login_secret, login_secret);

  g_strlcpy (self->password_keys.login_secret, login_secret, sizeof self->password_keys.login_secret);
  return differs;
}

gboolean
kassa_session_set_login_secret (KassaSession *self, const char *login_secret, GCancellable *cancellable,
                                GError **error)
{
  /* Supabase refuses the current password, which a user keeps who restores the account key after a reset. */
  if (!swap_login_secret (self, login_secret))
    return TRUE;

  g_autofree char *body = print_password_change (login_secret);
  g_autofree char *answer = send_signed_in (self, SOUP_METHOD_PUT, "/auth/v1/user", body, cancellable, error);

  if (!answer)
    swap_login_secret (self, "");
  return answer != NULL;
}

gboolean
kassa_session_request_reset (KassaSession *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) answer = post_auth (
      self, "recover", NULL, kassa_json_new_strings ("email", self->email, NULL), cancellable, error);

  return answer != NULL;
}

gboolean
kassa_session_verify_reset (KassaSession *self, const char *code, GCancellable *cancellable, GError **error)
{
  g_autofree char *trimmed = kassa_text_collapse_spaces (code);
  const char *query = strchr (trimmed, '?');
  g_autoptr (GHashTable) link =
      query ? g_uri_parse_params (query + 1, -1, "&", G_URI_PARAMS_NONE, NULL) : NULL;
  const char *hash = link ? g_hash_table_lookup (link, "token") : NULL;
  JsonObject *body =
      hash ? kassa_json_new_strings ("type", "recovery", "token_hash", hash, NULL)
           : kassa_json_new_strings ("type", "recovery", "email", self->email, "token", trimmed, NULL);

  set_password_keys (self, NULL, FALSE);
  return start_session (self, "verify", body, cancellable, error);
}

char *
kassa_session_call_text (KassaSession *self, const char *function, const char *book, const char *members,
                         GCancellable *cancellable, GError **error)
{
  g_autofree char *path = g_strconcat ("/rest/v1/rpc/", function, NULL);
  g_autoptr (GString) body = g_string_new ("{\"request\":{\"protocol\":" G_STRINGIFY (PROTOCOL_VERSION));

  if (book)
    g_string_append_printf (body, ",\"book\":\"%s\"", kassa_id_from_string (book).text);
  if (members && *members)
    g_string_append (g_string_append_c (body, ','), members);
  g_string_append (body, "}}");
  return send_signed_in (self, SOUP_METHOD_POST, path, body->str, cancellable, error);
}

JsonObject *
kassa_session_call (KassaSession *self, const char *function, const char *book, const char *members,
                    GCancellable *cancellable, GError **error)
{
  g_autofree char *answer = kassa_session_call_text (self, function, book, members, cancellable, error);

  return answer ? kassa_http_parse_answer (&self->server, answer, error) : NULL;
}

JsonObject *
kassa_session_call_object (KassaSession *self, const char *function, const char *book, JsonObject *members,
                           GCancellable *cancellable, GError **error)
{
  g_autofree char *printed = kassa_json_print (members);

  json_object_unref (members);
  printed[strlen (printed) - 1] = '\0';
  return kassa_session_call (self, function, book, printed + 1, cancellable, error);
}
