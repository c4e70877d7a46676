#include "sync/kassa-account-key.h"

#include "crypto/kassa-key-exchange.h"
#include "model/kassa-error.h"
#include "sync/kassa-keyring.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

#define WRAPPING_CONTEXT "account key"
#define PINNED_KEY_DATA "kassa-pinned-public-key"
#define RECOVERY_CODE_GROUP_LENGTH 4

/* What the process knows of one session's account key. */
typedef struct
{
  GMutex mutex; /* held across requests */
  KassaSession *session;
  KassaSecretKey key;
  gboolean has_key;
  gboolean has_searched_keyring;
  gboolean is_password_reset;
} Account;

static void
account_free (gpointer data)
{
  Account *self = data;

  kassa_secret_key_clear (&self->key);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

static Account *
obtain_account (KassaSession *session)
{
  static GMutex mutex;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  Account *self = g_object_get_data (G_OBJECT (session), "kassa-account");

  if (!self)
    {
      self = g_new0 (Account, 1);
      g_mutex_init (&self->mutex);
      self->session = session;
      g_object_set_data_full (G_OBJECT (session), "kassa-account", self, account_free);
    }
  return self;
}

static KassaAccountKeyState
get_state (const Account *self)
{
  if (!self->has_key)
    return KASSA_ACCOUNT_KEY_LOCKED;
  return self->is_password_reset ? KASSA_ACCOUNT_KEY_UNWRAPPED : KASSA_ACCOUNT_KEY_UNLOCKED;
}

/* A NULL `key` is removed. */
static void
remember_key (Account *self, const KassaSecretKey *key, GCancellable *cancellable)
{
  g_autoptr (KassaSecretText) text = key ? kassa_secret_key_format (key) : NULL;

  self->key = key ? *key : (KassaSecretKey){ 0 };
  self->has_key = key != NULL;
  kassa_keyring_store (KASSA_KEYRING_ACCOUNT_KEY, kassa_session_get_server (self->session),
                       kassa_session_get_email (self->session), text, cancellable);
}

static void
search_keyring (Account *self, GCancellable *cancellable)
{
  g_autoptr (KassaSecretText) text =
      kassa_keyring_lookup (KASSA_KEYRING_ACCOUNT_KEY, kassa_session_get_server (self->session),
                            kassa_session_get_email (self->session), cancellable);
  g_auto (KassaSecretKey) key = { 0 };

  self->has_searched_keyring = TRUE;
  if (kassa_secret_key_parse (&key, text))
    {
      self->key = key;
      self->has_key = TRUE;
    }
}

static gboolean
has_public_key (const KassaSecretKey *key, const char *expected)
{
  g_autofree char *public_key = kassa_account_key_compute_public_key (key);

  return g_strcmp0 (public_key, expected) == 0;
}

static gboolean
matches_stored_key (const KassaSecretKey *key, JsonObject *stored)
{
  return has_public_key (key, kassa_json_get_string (stored, "public_key"));
}

static const char *
get_wrapped_key (JsonObject *stored, guint index)
{
  JsonNode *node = json_array_get_element (kassa_json_get_array (stored, "wrapped_keys"), index);

  return kassa_json_holds (node, G_TYPE_STRING) ? json_node_get_string (node) : NULL;
}

static guint
count_wrapped_keys (JsonObject *stored)
{
  return kassa_json_array_length (kassa_json_get_array (stored, "wrapped_keys"));
}

/* Stores `key` under `wrapping_key`, beside the copies in `retained` unless that is NULL. Returns what the
 * server then has. */
static JsonObject *
put_key (Account *self, const KassaSecretKey *key, const KassaSecretKey *wrapping_key, JsonObject *retained,
         gboolean replaces, GCancellable *cancellable, GError **error)
{
  g_autofree char *public_key = kassa_account_key_compute_public_key (key);
  g_autofree char *wrapped = kassa_secret_key_wrap_key (wrapping_key, WRAPPING_CONTEXT, key);
  JsonObject *request = kassa_json_new_strings ("public_key", public_key, NULL);
  JsonArray *copies = json_array_new ();

  json_array_add_string_element (copies, wrapped);
  for (guint i = 0; i < count_wrapped_keys (retained); i++)
    json_array_add_string_element (copies, get_wrapped_key (retained, i));
  json_object_set_array_member (request, "wrapped_keys", copies);
  json_object_set_boolean_member (request, "replace", replaces);
  return kassa_session_call_object (self->session, "put_account_key", NULL, request, cancellable, error);
}

void
kassa_account_key_pin (KassaSession *session, const char *public_key)
{
  g_object_set_data_full (G_OBJECT (session), PINNED_KEY_DATA, g_strdup (public_key), g_free);
}

static gpointer
copy_string (gpointer text, gpointer data)
{
  return g_strdup (text);
}

/* The public key of the account key that this device has used, or NULL. Whoever resets a password can store a
 * key of their own under it, or remove the stored one so that a device uploads its key under that password.
 */
static char *
dup_expected_public_key (Account *self, GCancellable *cancellable)
{
  search_keyring (self, cancellable);
  if (kassa_session_is_password_new (self->session))
    return NULL;
  return self->has_key ? kassa_account_key_compute_public_key (&self->key)
                       : g_object_dup_data (G_OBJECT (self->session), PINNED_KEY_DATA, copy_string, NULL);
}

/* Fetches the server's copy. If the session has signed in with a password since the last call, it opens that
 * copy, or makes it. Afterwards `self` has no key but the one that the server describes. */
static JsonObject *
fetch_key (Account *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) stored =
      kassa_session_call (self->session, "get_account_key", NULL, NULL, cancellable, error);
  g_auto (KassaSecretKey) wrapping_key = { 0 };
  g_auto (KassaSecretKey) key = { 0 };

  if (!stored)
    return NULL;

  gboolean has_password = kassa_session_get_wrapping_key (self->session, &wrapping_key);
  g_autofree char *expected = has_password ? dup_expected_public_key (self, cancellable) : NULL;
  if (has_password && !expected && !kassa_json_get_string (stored, "public_key"))
    {
      /* A server that was set up again gets the key back. */
      if (self->has_key)
        key = self->key;
      else
        kassa_secret_key_generate (&key);
      g_clear_pointer (&stored, json_object_unref);
      if (!(stored = put_key (self, &key, &wrapping_key, NULL, FALSE, cancellable, error)))
        return NULL;
    }

  kassa_session_forget_wrapping_key (self->session);
  for (guint i = 0; has_password && i < count_wrapped_keys (stored); i++)
    if (kassa_secret_key_unwrap_key (&wrapping_key, WRAPPING_CONTEXT, get_wrapped_key (stored, i), &key)
        && (!expected || has_public_key (&key, expected)))
      {
        remember_key (self, &key, cancellable);
        self->is_password_reset = FALSE;
        return g_steal_pointer (&stored);
      }

  self->is_password_reset |= has_password;
  if (!self->has_key || !matches_stored_key (&self->key, stored))
    search_keyring (self, cancellable);
  if (self->has_key && kassa_json_get_string (stored, "public_key"))
    self->has_key = matches_stored_key (&self->key, stored);
  return g_steal_pointer (&stored);
}

static gboolean
refresh_key (Account *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) stored = fetch_key (self, cancellable, error);

  return stored != NULL;
}

gboolean
kassa_account_key_unlock (KassaSession *session, KassaAccountKeyState *state, GCancellable *cancellable,
                          GError **error)
{
  Account *self = obtain_account (session);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  gboolean succeeded = refresh_key (self, cancellable, error);

  *state = get_state (self);
  return succeeded;
}

gboolean
kassa_account_key_find (KassaSession *session, KassaSecretKey *key, GCancellable *cancellable)
{
  Account *self = obtain_account (session);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (kassa_session_get_wrapping_key (session, NULL) && !refresh_key (self, cancellable, NULL))
    return FALSE;
  if (!self->has_key && !self->has_searched_keyring)
    search_keyring (self, cancellable);
  *key = self->key;
  return self->has_key;
}

/* A sign-in of release 0.1.0 has a token but no key. */
static gboolean
sign_in_if_locked (Account *self, GCancellable *cancellable, GError **error)
{
  return self->has_key || self->is_password_reset
         || (kassa_session_sign_in_again (self->session, cancellable, error)
             && refresh_key (self, cancellable, error));
}

gboolean
kassa_account_key_require (KassaSession *session, KassaSecretKey *key, GCancellable *cancellable,
                           GError **error)
{
  Account *self = obtain_account (session);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (!refresh_key (self, cancellable, error) || !sign_in_if_locked (self, cancellable, error))
    return FALSE;
  if (!self->has_key)
    g_set_error_literal (
        error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN,
        _ ("Your password was reset, so your account key is locked. Choose a new password on a "
           "computer that you used before, or with your recovery code"));
  *key = self->key;
  return self->has_key;
}

char *
kassa_account_key_dup_recovery_code (KassaSession *session, GCancellable *cancellable, GError **error)
{
  g_auto (KassaSecretKey) key = { 0 };

  if (!kassa_account_key_require (session, &key, cancellable, error))
    return NULL;

  g_autoptr (KassaSecretText) digits = kassa_secret_key_format (&key);
  GString *code = g_string_new (NULL);

  for (const char *group = digits; *group != '\0'; group += RECOVERY_CODE_GROUP_LENGTH)
    g_string_append_printf (code, "%s%.*s", group == digits ? "" : " ", RECOVERY_CODE_GROUP_LENGTH, group);
  return g_string_free_and_steal (g_string_ascii_up (code));
}

/* Sets `*has_key` if there is an account key to wrap, which is then `key`. */
static gboolean
choose_key (const Account *self, const KassaPasswordChange *change, JsonObject *stored, KassaSecretKey *key,
            gboolean *has_key, GError **error)
{
  *has_key = TRUE;
  if (self->has_key)
    *key = self->key;
  else if (change->recovery_code)
    return (kassa_secret_key_parse (key, change->recovery_code) && matches_stored_key (key, stored))
           || kassa_fail (error, KASSA_ERROR_INVALID, _ ("That is not the recovery code of this account"));
  else if (change->replaces_key || !kassa_json_get_string (stored, "public_key"))
    kassa_secret_key_generate (key);
  else
    *has_key = FALSE;
  return TRUE;
}

/* Makes `key` the account's, under `wrapping_key`. The copies of it in `stored`, which may be NULL, stay. */
static gboolean
add_wrapped_key (Account *self, const KassaSecretKey *key, const KassaSecretKey *wrapping_key,
                 JsonObject *stored, GCancellable *cancellable, GError **error)
{
  gboolean replaces = stored && !matches_stored_key (key, stored);
  g_autoptr (JsonObject) answer =
      put_key (self, key, wrapping_key, replaces ? NULL : stored, replaces, cancellable, error);

  if (answer && stored)
    remember_key (self, key, cancellable);
  return answer != NULL;
}

/* The password and the wrapped key cannot change in one transaction. The server therefore has the key under
 * both passwords while the password changes, and an interruption at any point leaves one that opens it. */
gboolean
kassa_account_change_password (KassaSession *session, const KassaPasswordChange *change,
                               KassaAccountKeyState *state, GCancellable *cancellable, GError **error)
{
  Account *self = obtain_account (session);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_auto (KassaPasswordKeys) keys = { 0 };
  g_auto (KassaSecretKey) key = { 0 };
  g_autoptr (JsonObject) stored = NULL;
  gboolean has_key;

  if (!kassa_session_derive_new_keys (session, change->password, &keys, error)
      || !(stored = fetch_key (self, cancellable, error))
      || !choose_key (self, change, stored, &key, &has_key, error))
    return FALSE;

  if ((has_key && !add_wrapped_key (self, &key, &keys.wrapping_key, stored, cancellable, error))
      || !kassa_session_set_login_secret (session, keys.login_secret, cancellable, error)
      || (has_key && !add_wrapped_key (self, &key, &keys.wrapping_key, NULL, cancellable, error)))
    return FALSE;

  self->is_password_reset = !has_key;
  if (state)
    *state = get_state (self);
  return TRUE;
}

void
kassa_account_sign_out (KassaSession *session, GCancellable *cancellable)
{
  Account *self = obtain_account (session);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  kassa_session_sign_out (session, cancellable);
  remember_key (self, NULL, NULL);
  self->is_password_reset = FALSE;
}
