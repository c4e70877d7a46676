#include "sync/kassa-book-client.h"

#include "crypto/kassa-key-exchange.h"
#include "crypto/kassa-wire-codec.h"
#include "model/kassa-error.h"
#include "sync/kassa-account-key.h"
#include "sync/kassa-address.h"
#include "sync/kassa-book-keys.h"
#include "sync/kassa-http.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

struct KassaBookClient
{
  KassaBook *book;
  KassaSession *session;
  KassaId server_book;
  KassaBookKey *key;
  /* Both are NULL for an unencrypted book. */
  KassaCodec *codec;
  char *key_id;
};

void
kassa_book_client_free (KassaBookClient *self)
{
  g_object_unref (self->book);
  g_object_unref (self->session);
  g_clear_pointer (&self->key, kassa_book_key_free);
  g_clear_pointer (&self->codec, kassa_codec_free);
  g_free (self->key_id);
  g_free (self);
}

static const char *
get_server_identity (KassaSession *session)
{
  return kassa_server_identify (kassa_session_get_server (session));
}

static gboolean
prepare_session (KassaTransaction *transaction, gpointer session, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  const char *email = kassa_session_get_email (session);
  g_autofree char *public_key = kassa_key_store_dup_pinned_key (db, get_server_identity (session), email);

  if (kassa_key_store_has_legacy_account (db, email))
    kassa_session_allow_conversion (session);
  if (public_key)
    kassa_account_key_pin (session, public_key);
  return TRUE;
}

void
kassa_book_prepare_session (KassaBook *book, KassaSession *session)
{
  kassa_book_write (book, NULL, prepare_session, session, NULL);
}

static gboolean
read_keys (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaBookClient *self = data;

  self->key = kassa_key_store_load (kassa_transaction_get_db (transaction), self->server_book.text);
  return prepare_session (transaction, self->session, error);
}

static gboolean
create_codec (KassaBookClient *self, GError **error)
{
  g_auto (KassaSecretKey) secret = { 0 };

  if (!self->key->secret)
    return TRUE;
  if (!kassa_secret_key_parse (&secret, self->key->secret))
    return kassa_fail (error, KASSA_ERROR_STORAGE, _ ("The key in the book’s file is damaged"));
  g_clear_pointer (&self->codec, kassa_codec_free);
  g_free (self->key_id);
  self->codec = kassa_codec_new (self->server_book.text, &secret);
  self->key_id = kassa_book_key_compute_id (&secret);
  return TRUE;
}

static gboolean
fetch_key (KassaBookClient *self, GCancellable *cancellable, GError **error)
{
  KassaBookKey *key =
      kassa_book_keys_fetch (self->book, self->session, self->server_book.text, cancellable, error);

  if (!key)
    return FALSE;
  g_clear_pointer (&self->key, kassa_book_key_free);
  self->key = key;
  return create_codec (self, error);
}

KassaBookClient *
kassa_book_client_new (KassaBook *book, KassaSession *session, const char *server_book,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaBookClient) self = g_new0 (KassaBookClient, 1);

  self->book = g_object_ref (book);
  self->session = g_object_ref (session);
  self->server_book = kassa_id_from_string (server_book);
  if (!kassa_book_write (book, NULL, read_keys, self, error)
      || !(self->key ? create_codec (self, error) : fetch_key (self, cancellable, error)))
    return NULL;
  return g_steal_pointer (&self);
}

gboolean
kassa_book_client_is_encrypted (KassaBookClient *self)
{
  return self->codec != NULL;
}

JsonObject *
kassa_book_client_call_once (KassaBookClient *self, const char *function, const char *members,
                             GCancellable *cancellable, GError **error)
{
  if (!self->codec)
    return kassa_session_call (self->session, function, self->server_book.text, members, cancellable, error);

  g_autofree char *plaintext = g_strconcat (
      "{\"key_id\":\"", self->key_id, members && *members ? "\"," : "\"", members ? members : "", "}", NULL);
  g_autofree char *request = kassa_wire_encrypt_request (self->codec, plaintext);
  if (!request)
    {
      g_set_error_literal (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_BAD_REQUEST,
                           _ ("A change cannot be encrypted, because it is not valid JSON"));
      return NULL;
    }
  request[strlen (request) - 1] = '\0';

  g_autofree char *answer = kassa_session_call_text (self->session, function, self->server_book.text,
                                                     request + 1, cancellable, error);
  if (!answer)
    return NULL;

  g_autofree char *decrypted = kassa_wire_decrypt_answer (self->codec, answer);
  return kassa_http_parse_answer (kassa_session_get_server (self->session), decrypted, error);
}

static gboolean
mark_unpublished (KassaTransaction *transaction, gpointer server_book, GError **error)
{
  kassa_key_store_set_published (transaction, server_book, NULL);
  return TRUE;
}

JsonObject *
kassa_book_client_call (KassaBookClient *self, const char *function, const char *members,
                        GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;
  JsonObject *answer = kassa_book_client_call_once (self, function, members, cancellable, &cause);

  if (g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_KEY_CHANGED))
    {
      g_clear_error (&cause);
      if (fetch_key (self, cancellable, &cause))
        answer = kassa_book_client_call_once (self, function, members, cancellable, &cause);
    }

  /* The backup that the server was restored from may lack this member's copy of the key. */
  if (g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_TIMELINE))
    {
      g_clear_pointer (&self->key->published_for, g_free);
      kassa_book_write (self->book, NULL, mark_unpublished, self->server_book.text, NULL);
    }
  if (cause)
    g_propagate_error (error, g_steal_pointer (&cause));
  return answer;
}

typedef struct
{
  KassaSession *session;
  const char *public_key;
  gboolean has_synced;
} Pin;

static gboolean
write_pin (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Pin *pin = data;
  const char *email = kassa_session_get_email (pin->session);

  if (pin->has_synced)
    kassa_key_store_forget_legacy_account (transaction, email);
  kassa_key_store_pin_key (transaction, get_server_identity (pin->session), email, pin->public_key);
  return TRUE;
}

/* Returns the pinned public key, or NULL if this device lacks the account key. */
static char *
pin_account_key (KassaBook *book, KassaSession *session, gboolean has_synced, GCancellable *cancellable)
{
  g_auto (KassaSecretKey) account_key = { 0 };

  if (!kassa_account_key_find (session, &account_key, cancellable))
    return NULL;

  char *public_key = kassa_account_key_compute_public_key (&account_key);
  kassa_book_write (book, NULL, write_pin, &(Pin){ session, public_key, has_synced }, NULL);
  return public_key;
}

void
kassa_book_pin_account_key (KassaBook *book, KassaSession *session)
{
  g_free (pin_account_key (book, session, FALSE, NULL));
}

void
kassa_book_client_publish_keys (KassaBookClient *self, GCancellable *cancellable)
{
  g_autofree char *public_key = pin_account_key (self->book, self->session, TRUE, cancellable);

  if (public_key && self->codec && g_strcmp0 (public_key, self->key->published_for) != 0)
    kassa_book_keys_publish (self->book, self->session, self->server_book.text, cancellable);
}

char *
kassa_book_client_compute_file_name (KassaBookClient *self, const char *hash)
{
  return self->codec ? kassa_codec_compute_file_name (self->codec, hash) : g_strdup (hash);
}

void
kassa_book_client_xor_chunk (KassaBookClient *self, const char *hash, guint part, guchar *bytes, gsize size)
{
  if (self->codec)
    kassa_codec_xor_chunk (self->codec, hash, part, bytes, size);
}
