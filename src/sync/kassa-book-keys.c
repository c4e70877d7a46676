#include "sync/kassa-book-keys.h"

#include "crypto/kassa-key-exchange.h"
#include "crypto/kassa-wire-codec.h"
#include "model/kassa-error.h"
#include "store/book/kassa-settings.h"
#include "store/replication/kassa-upload.h"
#include "sync/kassa-account-key.h"
#include "sync/kassa-server-changes.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

/* The purposes that a wrapped value is bound to, together with its book. */
#define MEMBER_KEY_PURPOSE "member key "
#define INVITATION_KEY_PURPOSE "invitation key "
#define LINEAGE_PURPOSE "lineage "

/* The argument and the results of a transaction. */
typedef struct
{
  const char *server_book;
  KassaBookKey *key;
} KeyAccess;

static const char *
get_book_id (JsonObject *description)
{
  const char *id = kassa_json_get_string (description, "book");

  return id ? id : "";
}

static gboolean
fail_with_word (GError **error, const char *word)
{
  g_propagate_error (error, kassa_sync_error_from_word (word));
  return FALSE;
}

static gboolean
read_key (KassaTransaction *transaction, gpointer data, GError **error)
{
  KeyAccess *access = data;

  access->key = kassa_key_store_load (kassa_transaction_get_db (transaction), access->server_book);
  return TRUE;
}

static gboolean
read_name (KassaTransaction *transaction, gpointer name, GError **error)
{
  *(char **) name = kassa_settings_dup_name (kassa_transaction_get_db (transaction));
  return TRUE;
}

static gboolean
write_key (KassaTransaction *transaction, gpointer data, GError **error)
{
  const KeyAccess *access = data;

  kassa_book_keys_store (transaction, access->server_book, access->key);
  return TRUE;
}

static gboolean
save_key (KassaBook *book, const char *server_book, KassaBookKey *key, GError **error)
{
  return kassa_book_write (book, NULL, write_key, &(KeyAccess){ server_book, key }, error);
}

static gboolean
write_key_for_upload (KassaTransaction *transaction, gpointer data, GError **error)
{
  kassa_upload_describe (transaction);
  return write_key (transaction, data, error);
}

/* The upload that follows has the effect of entries whose idempotency keys the backup lacks. */
static gboolean
save_restored_key (KassaBook *book, const char *server_book, KassaBookKey *key, GError **error)
{
  gboolean is_household = g_str_equal (server_book, kassa_book_get_id (book));

  return kassa_book_write (book, NULL, is_household ? write_key_for_upload : write_key,
                           &(KeyAccess){ server_book, key }, error);
}

gboolean
kassa_book_keys_load (KassaBook *book, const char *server_book, KassaBookKey **key, GError **error)
{
  KeyAccess access = { server_book };
  gboolean succeeded = kassa_book_write (book, NULL, read_key, &access, error);

  *key = access.key;
  return succeeded;
}

static gboolean
parse_secret (const KassaBookKey *key, KassaSecretKey *secret)
{
  return key && kassa_secret_key_parse (secret, key->secret);
}

void
kassa_book_keys_store (KassaTransaction *transaction, const char *server_book, const KassaBookKey *key)
{
  g_autoptr (KassaBookKey) known = kassa_key_store_load (kassa_transaction_get_db (transaction), server_book);
  g_auto (KassaSecretKey) known_secret = { 0 };
  g_auto (KassaSecretKey) secret = { 0 };

  if (!parse_secret (known, &known_secret))
    {
      if (known && key->version > 0)
        kassa_key_store_expect_upload (transaction, server_book);
      kassa_key_store_save (transaction, server_book, key);
      return;
    }
  if (!parse_secret (key, &secret) || kassa_lineage_has_key (known->lineage, &secret))
    return;

  g_autofree char *lineage = kassa_lineage_merge (
      key->lineage, known->lineage, g_str_equal (key->secret, known->secret) ? NULL : &known_secret);
  if (kassa_lineage_has_key (key->lineage, &known_secret))
    kassa_key_store_expect_upload (transaction, server_book);
  kassa_key_store_save (transaction, server_book,
                        &(KassaBookKey){ key->secret, lineage, key->version, key->published_for });
}

static gboolean
is_current_key (JsonObject *description, const KassaSecretKey *secret)
{
  g_autofree char *key_id = kassa_book_key_compute_id (secret);

  return g_strcmp0 (key_id, kassa_json_get_string (description, "key_id")) == 0;
}

/* `account_key` is the one under which the server has `secret`, or NULL. */
static KassaBookKey *
book_key_new (JsonObject *description, const KassaSecretKey *secret, const KassaSecretKey *account_key)
{
  g_autofree char *context = g_strconcat (LINEAGE_PURPOSE, get_book_id (description), NULL);
  KassaBookKey key = { kassa_secret_key_format (secret),
                       kassa_secret_key_unwrap (secret, context,
                                                kassa_json_get_string (description, "lineage")),
                       kassa_json_get_int (description, "key_version"),
                       account_key ? kassa_account_key_compute_public_key (account_key) : NULL };

  return g_memdup2 (&key, sizeof key);
}

static void
set_taken_string (JsonObject *request, const char *name, char *text)
{
  json_object_set_string_member (request, name, text);
  g_free (text);
}

static void
add_member_key (JsonObject *request, KassaSession *session, const char *server_book,
                const KassaSecretKey *secret, const KassaSecretKey *account_key)
{
  g_autofree char *context = g_strconcat (MEMBER_KEY_PURPOSE, server_book, NULL);
  g_autofree char *public_key = kassa_account_key_compute_public_key (account_key);

  json_object_set_string_member (request, "public_key", public_key);
  set_taken_string (request, "wrapped_key", kassa_secret_key_wrap_key (account_key, context, secret));
  set_taken_string (request, "key_proof",
                    kassa_book_key_compute_proof (secret, kassa_session_get_user (session).text, public_key));
}

static void
add_encrypted_name (JsonObject *request, const char *server_book, const KassaSecretKey *secret,
                    const char *name)
{
  g_autoptr (KassaCodec) codec = kassa_codec_new (server_book, secret);
  g_autoptr (JsonNode) node = json_node_init_string (json_node_alloc (), name);
  g_autofree char *plaintext = json_to_string (node, FALSE);
  g_autofree char *ciphertext = kassa_wire_encrypt_book_name (codec, server_book, plaintext);

  json_object_set_member (request, "name", json_from_string (ciphertext, NULL));
}

char *
kassa_book_keys_decrypt_name (JsonObject *description, const KassaBookKey *key)
{
  g_auto (KassaSecretKey) secret = { 0 };
  JsonNode *name = kassa_json_get (description, "name");

  if (!name || !parse_secret (key, &secret))
    return NULL;

  g_autoptr (KassaCodec) codec = kassa_codec_new (get_book_id (description), &secret);
  g_autofree char *ciphertext = json_to_string (name, FALSE);
  g_autofree char *plaintext = kassa_wire_decrypt_book_name (codec, get_book_id (description), ciphertext);
  g_autoptr (JsonNode) node = plaintext ? json_from_string (plaintext, NULL) : NULL;

  return kassa_json_holds (node, G_TYPE_STRING) ? json_node_dup_string (node) : NULL;
}

KassaBookKey *
kassa_book_keys_open (JsonObject *description, const KassaSecretKey *account_key, const KassaBookKey *known)
{
  g_autofree char *context = g_strconcat (MEMBER_KEY_PURPOSE, get_book_id (description), NULL);
  g_auto (KassaSecretKey) wrapped = { 0 };
  g_auto (KassaSecretKey) offered = { 0 };
  g_auto (KassaSecretKey) known_secret = { 0 };
  gboolean has_wrapped =
      kassa_secret_key_unwrap_key (account_key, context, kassa_json_get_string (description, "wrapped_key"),
                                   &wrapped)
      && !(known && kassa_lineage_has_key (known->lineage, &wrapped));

  if (has_wrapped && is_current_key (description, &wrapped))
    return book_key_new (description, &wrapped, account_key);
  if (!kassa_offer_open (account_key, kassa_json_get_string (description, "offered_key"), &offered)
      || !is_current_key (description, &offered))
    return NULL;

  g_autoptr (KassaBookKey) key = book_key_new (description, &offered, NULL);
  gboolean is_successor =
      (has_wrapped && kassa_lineage_has_key (key->lineage, &wrapped))
      || (parse_secret (known, &known_secret) && kassa_lineage_has_key (key->lineage, &known_secret));
  return is_successor ? g_steal_pointer (&key) : NULL;
}

KassaBookKey *
kassa_book_keys_create (KassaSession *session, const char *server_book, const char *parent, const char *name,
                        GCancellable *cancellable, GError **error)
{
  g_auto (KassaSecretKey) account_key = { 0 };
  g_auto (KassaSecretKey) secret = { 0 };

  if (!kassa_account_key_require (session, &account_key, cancellable, error))
    return NULL;

  JsonObject *request = kassa_json_new_strings ("parent", parent, NULL);
  kassa_secret_key_generate (&secret);
  set_taken_string (request, "key_id", kassa_book_key_compute_id (&secret));
  add_encrypted_name (request, server_book, &secret, name);
  add_member_key (request, session, server_book, &secret, &account_key);

  g_autoptr (JsonObject) description =
      kassa_session_call_object (session, "create_book", server_book, request, cancellable, error);
  if (!description)
    return NULL;

  /* Another book's description would bring a key that other people know. */
  gboolean is_requested_book = g_str_equal (get_book_id (description), server_book);
  KassaBookKey *key = is_requested_book ? kassa_book_keys_open (description, &account_key, NULL) : NULL;
  if (!key)
    fail_with_word (error, "key_missing");
  return key;
}

/* The lineage of `secret`. Its recipients are the members whose public keys `old_secret` authenticates; that
 * is NULL for an unencrypted book. */
static char *
create_lineage (JsonObject *description, const char *old_lineage, const KassaSecretKey *old_secret,
                const KassaSecretKey *secret)
{
  JsonArray *members = old_secret ? kassa_json_get_array (description, "members") : NULL;
  GString *lineage = g_string_new_take (kassa_lineage_merge (NULL, old_lineage, old_secret));

  kassa_lineage_add_time (lineage, kassa_json_get_int (description, "time"));
  for (guint i = 0; i < kassa_json_array_length (members); i++)
    {
      JsonObject *member = kassa_json_array_get_object (members, i);
      const char *user = kassa_json_get_string (member, "user");
      const char *public_key = kassa_json_get_string (member, "public_key");

      if (!kassa_book_key_verify_proof (old_secret, user, public_key,
                                        kassa_json_get_string (member, "key_proof")))
        continue;

      g_autofree char *proof = kassa_book_key_compute_proof (secret, user, public_key);
      kassa_lineage_add_recipient (lineage, proof);
    }
  return g_string_free_and_steal (lineage);
}

static void
add_offers (JsonObject *request, JsonObject *description, const char *lineage, const KassaSecretKey *secret)
{
  JsonArray *members = kassa_json_get_array (description, "members");
  JsonObject *offers = json_object_new ();

  for (guint i = 0; i < kassa_json_array_length (members); i++)
    {
      JsonObject *member = kassa_json_array_get_object (members, i);
      const char *user = kassa_json_get_string (member, "user");
      const char *public_key = kassa_json_get_string (member, "public_key");
      g_autofree char *proof =
          user && public_key ? kassa_book_key_compute_proof (secret, user, public_key) : NULL;

      if (!proof || !kassa_lineage_has_recipient (lineage, proof))
        continue;

      g_autofree char *offer = kassa_offer_seal (public_key, secret);
      json_object_set_object_member (offers, user,
                                     kassa_json_new_strings ("offered_key", offer, "key_proof", proof, NULL));
    }
  json_object_set_object_member (request, "offers", offers);
}

/* `old_secret` is NULL for an unencrypted book. */
static void
add_retractions (JsonObject *request, JsonObject *description, const KassaSecretKey *old_secret,
                 const KassaSecretKey *secret)
{
  g_autoptr (KassaCodec) old_codec =
      old_secret ? kassa_codec_new (get_book_id (description), old_secret) : NULL;
  g_autoptr (KassaCodec) codec = kassa_codec_new (get_book_id (description), secret);
  JsonArray *old_ids = kassa_json_get_array (description, "retractions");
  JsonObject *new_ids = json_object_new ();

  for (guint i = 0; i < kassa_json_array_length (old_ids); i++)
    {
      JsonNode *node = json_array_get_element (old_ids, i);
      KassaId old_id =
          kassa_id_from_string (kassa_json_holds (node, G_TYPE_STRING) ? json_node_get_string (node) : NULL);
      KassaId id = old_id;

      if (old_codec)
        kassa_codec_decrypt_id (old_codec, id.text);
      kassa_codec_encrypt_id (codec, id.text);
      json_object_set_string_member (new_ids, old_id.text, id.text);
    }
  json_object_set_object_member (request, "retractions", new_ids);
}

/* Takes `request`, and completes it for replace_book_key. */
static JsonObject *
send_replacement (KassaBook *book, KassaSession *session, const char *server_book, JsonObject *request,
                  const KassaSecretKey *secret, const char *lineage, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (JsonObject) owned = request;
  g_autofree char *context = g_strconcat (LINEAGE_PURPOSE, server_book, NULL);
  g_autofree char *name = NULL;

  if (!kassa_book_write (book, NULL, read_name, &name, error))
    return NULL;
  set_taken_string (request, "new_key_id", kassa_book_key_compute_id (secret));
  set_taken_string (request, "lineage", kassa_secret_key_wrap (secret, context, lineage ? lineage : ""));
  add_encrypted_name (request, server_book, secret, name);
  return kassa_session_call_object (session, "replace_book_key", server_book, g_steal_pointer (&owned),
                                    cancellable, error);
}

static JsonObject *
fetch_description (KassaSession *session, const char *server_book, const char *members,
                   GCancellable *cancellable, GError **error)
{
  JsonObject *description =
      kassa_session_call (session, "get_book", server_book, members, cancellable, error);

  /* Wrapped keys are bound to this ID, so the server must not choose it. */
  if (description)
    json_object_set_string_member (description, "book", server_book);
  return description;
}

static gboolean
read_exposure (KassaTransaction *transaction, gpointer is_exposed, GError **error)
{
  *(gboolean *) is_exposed = kassa_key_store_is_exposed (kassa_transaction_get_db (transaction));
  return TRUE;
}

/* The server was restored from a backup that predates `known`. Lost removals are applied first, so that they
 * precede the key's version as they did before the restore. */
static gboolean
restore_key (KassaBook *book, KassaSession *session, JsonObject *description, KassaBookKey *known,
             const KassaSecretKey *secret, GCancellable *cancellable, GError **error)
{
  if (kassa_role_from_string (kassa_json_get_string (description, "role")) != KASSA_ROLE_OWNER)
    return fail_with_word (error, "key_outdated");

  gboolean is_exposed = FALSE;
  if (g_str_equal (get_book_id (description), kassa_book_get_id (book))
      && (!kassa_book_write (book, NULL, read_exposure, &is_exposed, error)
          || !kassa_server_restore_members (book, session, cancellable, error)))
    return FALSE;

  JsonObject *request =
      kassa_json_new_strings ("key_id", kassa_json_get_string (description, "key_id"), NULL);
  json_object_set_boolean_member (request, "exposed", is_exposed);
  json_object_set_int_member (request, "replaced_at", kassa_lineage_get_time (known->lineage));
  add_offers (request, description, known->lineage, secret);

  g_autoptr (JsonObject) replaced = send_replacement (book, session, get_book_id (description), request,
                                                      secret, known->lineage, cancellable, error);
  g_clear_pointer (&known->published_for, g_free);
  known->version = kassa_json_get_int (replaced, "key_version");
  return replaced && save_restored_key (book, get_book_id (description), known, error);
}

KassaBookKey *
kassa_book_keys_fetch (KassaBook *book, KassaSession *session, const char *server_book,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) description = fetch_description (session, server_book, NULL, cancellable, error);
  g_autoptr (KassaBookKey) known = NULL;
  g_auto (KassaSecretKey) known_secret = { 0 };
  g_auto (KassaSecretKey) account_key = { 0 };

  if (!description || !kassa_book_keys_load (book, server_book, &known, error))
    return NULL;

  const char *key_id = kassa_json_get_string (description, "key_id");
  gboolean has_secret = parse_secret (known, &known_secret);
  if (has_secret ? is_current_key (description, &known_secret) : known && !key_id)
    return g_steal_pointer (&known);
  if (has_secret && (!key_id || kassa_lineage_has_key_id (known->lineage, key_id)))
    return restore_key (book, session, description, known, &known_secret, cancellable, error)
               ? g_steal_pointer (&known)
               : NULL;

  gboolean has_copy =
      kassa_json_get (description, "wrapped_key") || kassa_json_get (description, "offered_key");
  if (has_copy && !kassa_account_key_require (session, &account_key, cancellable, error))
    return NULL;

  g_autoptr (KassaBookKey) key = has_copy ? kassa_book_keys_open (description, &account_key, known) : NULL;
  if (!key)
    fail_with_word (error, key_id ? "key_missing" : "book_unencrypted");
  return key && save_key (book, server_book, key, error) ? g_steal_pointer (&key) : NULL;
}

gboolean
kassa_book_keys_replace (KassaBook *book, KassaSession *session, const char *server_book, gint64 version,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) description = NULL;
  g_autoptr (KassaBookKey) known = NULL;
  g_auto (KassaSecretKey) account_key = { 0 };
  g_auto (KassaSecretKey) old_secret = { 0 };
  g_auto (KassaSecretKey) secret = { 0 };

  if (!kassa_account_key_require (session, &account_key, cancellable, error)
      || !(description =
               fetch_description (session, server_book, "\"with_retractions\":true", cancellable, error))
      || !kassa_book_keys_load (book, server_book, &known, error))
    return FALSE;

  gboolean was_encrypted = parse_secret (known, &old_secret);
  JsonObject *request = json_object_new ();

  kassa_secret_key_generate (&secret);

  g_autofree char *lineage = create_lineage (description, known ? known->lineage : NULL,
                                             was_encrypted ? &old_secret : NULL, &secret);
  if (was_encrypted)
    set_taken_string (request, "key_id", kassa_book_key_compute_id (&old_secret));
  json_object_set_int_member (request, "version", version);
  add_offers (request, description, lineage, &secret);
  add_retractions (request, description, was_encrypted ? &old_secret : NULL, &secret);
  add_member_key (request, session, server_book, &secret, &account_key);

  /* After a crash between these two steps, kassa_book_keys_fetch() gets the key from the server. */
  g_autoptr (JsonObject) replaced =
      send_replacement (book, session, server_book, request, &secret, lineage, cancellable, error);
  g_autoptr (KassaBookKey) key = replaced ? book_key_new (replaced, &secret, &account_key) : NULL;
  return key && save_key (book, server_book, key, error);
}

/* `account_key` and `code` may be NULL. */
static JsonObject *
put_member_key (KassaSession *session, const char *server_book, const KassaSecretKey *secret,
                const KassaSecretKey *account_key, const char *code, GCancellable *cancellable,
                GError **error)
{
  JsonObject *request = kassa_json_new_strings ("code", code, NULL);

  set_taken_string (request, "key_id", kassa_book_key_compute_id (secret));
  if (account_key)
    add_member_key (request, session, server_book, secret, account_key);
  return kassa_session_call_object (session, "put_book_key", server_book, request, cancellable, error);
}

void
kassa_book_keys_publish (KassaBook *book, KassaSession *session, const char *server_book,
                         GCancellable *cancellable)
{
  g_autoptr (KassaBookKey) key = NULL;
  g_auto (KassaSecretKey) account_key = { 0 };
  g_auto (KassaSecretKey) secret = { 0 };

  if (!kassa_book_keys_load (book, server_book, &key, NULL) || !parse_secret (key, &secret)
      || !kassa_account_key_find (session, &account_key, cancellable))
    return;

  g_autofree char *public_key = kassa_account_key_compute_public_key (&account_key);
  g_autoptr (JsonObject) description =
      g_strcmp0 (public_key, key->published_for) != 0
          ? put_member_key (session, server_book, &secret, &account_key, NULL, cancellable, NULL)
          : NULL;

  if (!description)
    return;
  g_set_str (&key->published_for, public_key);
  key->version = kassa_json_get_int (description, "key_version");
  save_key (book, server_book, key, NULL);
}

char *
kassa_book_keys_add_to_invitation (JsonObject *request, const char *server_book, const KassaBookKey *key)
{
  g_autofree char *context = g_strconcat (INVITATION_KEY_PURPOSE, server_book, NULL);
  g_auto (KassaSecretKey) secret = { 0 };
  g_auto (KassaSecretKey) invitation_secret = { 0 };

  if (!parse_secret (key, &secret))
    return NULL;
  kassa_secret_key_generate (&invitation_secret);
  set_taken_string (request, "key_id", kassa_book_key_compute_id (&secret));
  set_taken_string (request, "wrapped_key", kassa_secret_key_wrap_key (&invitation_secret, context, &secret));
  return kassa_secret_key_format (&invitation_secret);
}

KassaBookKey *
kassa_book_keys_redeem_invitation (KassaSession *session, JsonObject *description, const char *code,
                                   const char *secret, GCancellable *cancellable, GError **error)
{
  g_autofree char *context = g_strconcat (INVITATION_KEY_PURPOSE, get_book_id (description), NULL);
  const char *invitation_key = kassa_json_get_string (description, "invitation_key");
  g_auto (KassaSecretKey) account_key = { 0 };
  g_auto (KassaSecretKey) invitation_secret = { 0 };
  g_auto (KassaSecretKey) book_secret = { 0 };
  gboolean has_account_key = kassa_account_key_find (session, &account_key, cancellable);
  KassaBookKey *own_key = has_account_key ? kassa_book_keys_open (description, &account_key, NULL) : NULL;

  /* A member who has the key does not use the link up. */
  if (own_key)
    return own_key;
  if (!invitation_key)
    {
      fail_with_word (error, "invitation_used");
      return NULL;
    }
  if (!kassa_secret_key_parse (&invitation_secret, secret)
      || !kassa_secret_key_unwrap_key (&invitation_secret, context, invitation_key, &book_secret))
    {
      g_set_error_literal (
          error, KASSA_ERROR, KASSA_ERROR_INVALID,
          _ ("This invitation link does not open the book’s key; copy all of it, or ask for a new one"));
      return NULL;
    }

  g_autoptr (JsonObject) answer =
      put_member_key (session, get_book_id (description), &book_secret, has_account_key ? &account_key : NULL,
                      code, cancellable, error);
  return answer ? book_key_new (description, &book_secret, has_account_key ? &account_key : NULL) : NULL;
}
