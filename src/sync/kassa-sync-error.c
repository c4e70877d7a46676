#include "sync/kassa-sync-error.h"

#include "model/kassa-json.h"

#include <glib/gi18n.h>
#include <libsoup/soup.h>

G_DEFINE_QUARK (kassa - sync - error - quark, kassa_sync_error)

#define MAX_QUOTED_LENGTH 300
#define STATUS_PROJECT_PAUSED 540
#define ACCOUNT_BLOCKED N_ ("The server has blocked this account")
#define SIGN_IN_AGAIN N_ ("Your sign-in has ended; sign in again")

static const struct
{
  const char *word;
  KassaSyncError code;
  const char *message;
} words[] = {
  { "not_member", KASSA_SYNC_ERROR_NOT_MEMBER,
    N_ ("This server does not have the book, or this account is not one of its members") },
  { "removed", KASSA_SYNC_ERROR_REMOVED, N_ ("You are no longer a member of this book") },
  { "book_deleted", KASSA_SYNC_ERROR_BOOK_DELETED,
    N_ ("The owner has deleted the server’s copy of this book") },
  { "book_moved", KASSA_SYNC_ERROR_BOOK_MOVED,
    N_ ("This book has moved to another server; ask its owner for a new invitation") },
  { "members_unconfirmed", KASSA_SYNC_ERROR_REFUSED,
    N_ ("The server was restored from a backup; your changes are sent once the book’s owner has synced") },
  { "book_creation_denied", KASSA_SYNC_ERROR_REFUSED,
    N_ ("This account may not put a book of its own on this server; ask whoever has its first account to allow that") },
  { "not_first_account", KASSA_SYNC_ERROR_REFUSED,
    N_ ("Only the first account of this server can manage its accounts") },
  { "account_disabled", KASSA_SYNC_ERROR_REFUSED, ACCOUNT_BLOCKED },
  { "quota_exceeded", KASSA_SYNC_ERROR_QUOTA,
    N_ ("The storage on the server is full; remove receipts that you no longer need, or ask its host for a larger quota") },
  { "25006", KASSA_SYNC_ERROR_REFUSED,
    N_ ("The server’s database is read-only, as a free Supabase project is above 500 MB; "
        "run “kassa-server delete-receipts” on it, or upgrade the project") },
  { "email_address_not_authorized", KASSA_SYNC_ERROR_REFUSED,
    N_ ("This Supabase project sends mail only to its own team; in its dashboard, turn off “Confirm email” under "
        "Authentication, or set up an SMTP server") },
  { "over_email_send_rate_limit", KASSA_SYNC_ERROR_REFUSED,
    N_ ("This Supabase project has sent as much mail as it may for now; wait an hour, or turn off “Confirm email” "
        "under Authentication in its dashboard") },
  { "key_changed", KASSA_SYNC_ERROR_KEY_CHANGED, N_ ("The book has a new key; sync, and try again") },
  { "key_missing", KASSA_SYNC_ERROR_KEY_MISSING,
    N_ ("The book is encrypted with a key that you do not have; ask its owner for a new invitation") },
  { "key_outdated", KASSA_SYNC_ERROR_REFUSED,
    N_ ("The server was restored from a backup that predates the book’s key; your changes are sent once the book’s owner has synced") },
  { "book_unencrypted", KASSA_SYNC_ERROR_REFUSED,
    N_ ("This server’s copy of the book is not encrypted, so Kassa sends it nothing; its owner has to encrypt or delete that copy") },
  { "book_changed", KASSA_SYNC_ERROR_BOOK_CHANGED,
    N_ ("Someone is changing the book; try again in a moment") },
  { "account_key_changed", KASSA_SYNC_ERROR_SIGN_IN, SIGN_IN_AGAIN },
  { "timeline_changed", KASSA_SYNC_ERROR_TIMELINE, N_ ("The server was restored from a backup") },
  { "unsupported_protocol", KASSA_SYNC_ERROR_REFUSED, N_ ("The server is older than this app; update it") },
  { "app_too_old", KASSA_SYNC_ERROR_REFUSED,
    N_ ("This book needs a newer Kassa; update Kassa, and your waiting changes will be sent") },
  { "not_owner", KASSA_SYNC_ERROR_REFUSED, N_ ("Only the book’s owner can do that") },
  { "owner_must_stay", KASSA_SYNC_ERROR_REFUSED,
    N_ ("The owner cannot leave; hand the book over first, or delete the server’s copy") },
  { "member_unknown", KASSA_SYNC_ERROR_REFUSED, N_ ("That person is not a member of this book") },
  { "book_exists", KASSA_SYNC_ERROR_REFUSED,
    N_ ("Someone else has already shared this book on that server; ask them for an invitation") },
  { "invitation_unknown", KASSA_SYNC_ERROR_REFUSED, N_ ("The server does not know this invitation") },
  { "invitation_used", KASSA_SYNC_ERROR_REFUSED,
    N_ ("This invitation has already been used; ask for a new one") },
  { "invitation_expired", KASSA_SYNC_ERROR_REFUSED, N_ ("This invitation has expired; ask for a new one") },
  { "invalid_credentials", KASSA_SYNC_ERROR_SIGN_IN, N_ ("The e-mail address or the password is wrong") },
  { "email_not_confirmed", KASSA_SYNC_ERROR_SIGN_IN,
    N_ ("Confirm your e-mail address with the link that was sent to it, then sign in") },
  { "refresh_token_not_found", KASSA_SYNC_ERROR_SIGN_IN, SIGN_IN_AGAIN },
  { "refresh_token_already_used", KASSA_SYNC_ERROR_SIGN_IN, SIGN_IN_AGAIN },
  { "session_not_found", KASSA_SYNC_ERROR_SIGN_IN, SIGN_IN_AGAIN },
  { "session_expired", KASSA_SYNC_ERROR_SIGN_IN, SIGN_IN_AGAIN },
  { "user_not_found", KASSA_SYNC_ERROR_SIGN_IN, SIGN_IN_AGAIN },
  { "user_banned", KASSA_SYNC_ERROR_SIGN_IN, ACCOUNT_BLOCKED },
  { "bad_jwt", KASSA_SYNC_ERROR_TOKEN, N_ ("The server did not accept the sign-in") },
  { "user_already_exists", KASSA_SYNC_ERROR_REFUSED,
    N_ ("There is already an account with this e-mail address; sign in instead") },
  { "same_password", KASSA_SYNC_ERROR_REFUSED, N_ ("The new password is the same as the old one") },
  { "otp_expired", KASSA_SYNC_ERROR_REFUSED, N_ ("The code or link is wrong or has expired") },
  { "57014", KASSA_SYNC_ERROR_STATEMENT_TIMEOUT, N_ ("The server took too long") },
  { "PGRST202", KASSA_SYNC_ERROR_REFUSED,
    N_ ("Kassa’s functions are not installed on the server; run “kassa-server migrate” on its database") },
};

GError *
kassa_sync_error_from_word (const char *word)
{
  for (guint i = 0; word && i < G_N_ELEMENTS (words); i++)
    if (g_str_equal (words[i].word, word))
      return g_error_new_literal (KASSA_SYNC_ERROR, words[i].code, _ (words[i].message));
  return NULL;
}

const char *
kassa_sync_error_get_ending (const GError *error)
{
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (words[i].code >= KASSA_SYNC_ERROR_NOT_MEMBER && words[i].code <= KASSA_SYNC_ERROR_BOOK_DELETED
        && g_error_matches (error, KASSA_SYNC_ERROR, words[i].code))
      return words[i].word;
  return NULL;
}

static const char *
get_first_string (JsonObject *object, const char *const *names)
{
  const char *text = NULL;

  for (; !text && *names; names++)
    text = kassa_json_get_string (object, *names);
  return text;
}

GError *
kassa_sync_error_from_answer (const char *url, guint status, GBytes *body)
{
  gsize size;
  const char *data = g_bytes_get_data (body, &size);
  g_autoptr (JsonObject) answer = kassa_json_parse (data, size);
  const char *code = get_first_string (answer, (const char *[]){ "error_code", "code", "error", NULL });
  const char *text =
      get_first_string (answer, (const char *[]){ "msg", "details", "message", "error_description", NULL });
  GError *known = kassa_sync_error_from_word (code);

  if (known || (known = kassa_sync_error_from_word (kassa_json_get_string (answer, "message"))))
    return known;

  if (status == SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE)
    return g_error_new_literal (KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_TOO_LARGE,
                                _ ("That is too large for the server"));
  if (status == STATUS_PROJECT_PAUSED)
    return g_error_new_literal (
        KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_UNAVAILABLE,
        _ ("The Supabase project is paused, as a free one is after a week without use; its "
           "owner can resume it in the Supabase dashboard"));
  if (status == 429)
    return g_error_new_literal (KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_UNAVAILABLE,
                                _ ("The server has had too many attempts; wait a little and try again"));
  if (SOUP_STATUS_IS_SERVER_ERROR (status) || status == SOUP_STATUS_REQUEST_TIMEOUT
      || g_strcmp0 (code, "conflict") == 0)
    return g_error_new (KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_UNAVAILABLE,
                        _ ("The server at %s cannot answer just now (HTTP status %u)"), url, status);
  /* A 401 without a code is about the API key, which a new token does not mend. */
  if (status == SOUP_STATUS_UNAUTHORIZED && code)
    return kassa_sync_error_from_word ("bad_jwt");

  KassaSyncError kind =
      status == SOUP_STATUS_BAD_REQUEST ? KASSA_SYNC_ERROR_BAD_REQUEST : KASSA_SYNC_ERROR_REFUSED;
  if (text)
    {
      g_autofree char *shortened = g_utf8_truncate_middle (text, MAX_QUOTED_LENGTH);

      return g_error_new (KASSA_SYNC_ERROR, kind, _ ("The server refused: %s"), shortened);
    }
  return g_error_new (KASSA_SYNC_ERROR, kind, _ ("What answers at %s is not a Kassa server (HTTP status %u)"),
                      url, status);
}
