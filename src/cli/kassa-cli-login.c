#include "cli/kassa-cli-login.h"

#include "cli/kassa-password.h"
#include "store/book/kassa-book-private.h"
#include "store/library/kassa-library.h"
#include "sync/kassa-account-key.h"
#include "sync/kassa-address.h"
#include "sync/kassa-book-client.h"
#include "sync/kassa-sharing-service.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

void
kassa_cli_prepare_session (KassaCli *cli, KassaSession *session)
{
  g_autoptr (KassaSyncState) known = kassa_sync_state_load (kassa_book_get_db (cli->book));

  if (g_strcmp0 (kassa_server_identify (&known->server),
                 kassa_server_identify (kassa_session_get_server (session)))
      == 0)
    kassa_book_prepare_session (cli->book, session);
}

KassaSession *
kassa_cli_obtain_session (KassaCli *cli, const KassaLogin *login, GError **error)
{
  g_autofree char *last_used = kassa_library_dup_last_used ();
  g_autoptr (KassaSyncState) known = NULL;
  g_auto (KassaServer) server = { NULL };

  if (!cli->book && (cli->book_path ? g_file_test (cli->book_path, G_FILE_TEST_EXISTS) : last_used != NULL)
      && !kassa_cli_open_book (cli, error))
    return NULL;
  known = cli->book ? kassa_sync_state_load (kassa_book_get_db (cli->book)) : g_new0 (KassaSyncState, 1);

  const char *url = login->url ? login->url : known->server.url;
  const char *email = login->email ? login->email : known->email;
  if (!kassa_cli_require (url, "server", error) || !kassa_cli_require (email, "email", error)
      || !kassa_server_parse (&server, url, login->api_key, login->fingerprint, error))
    return NULL;

  if (g_strcmp0 (server.url, known->server.url) == 0)
    {
      if (!login->api_key)
        g_set_str (&server.api_key, known->server.api_key);
      if (!login->fingerprint)
        g_set_str (&server.fingerprint, known->server.fingerprint);
    }

  KassaSession *session = kassa_session_obtain (&server, email);
  if (cli->book)
    kassa_cli_prepare_session (cli, session);
  return session;
}

static void
warn_about_key (KassaAccountKeyState state)
{
  if (state == KASSA_ACCOUNT_KEY_UNWRAPPED)
    kassa_cli_warn (_ (
        "Your password was reset. Choose your own with “password change”, so that it opens your books on other computers"));
  else if (state == KASSA_ACCOUNT_KEY_LOCKED)
    kassa_cli_warn (
        _ ("Your password was reset, and does not open your account key. Run “password change” on a computer "
           "that has the key, or here with --recover and your recovery code, or else with --new-key"));
}

static void
finish_unlock (KassaCli *cli, KassaSession *session, KassaAccountKeyState state)
{
  warn_about_key (state);
  if (cli->book && state == KASSA_ACCOUNT_KEY_UNLOCKED)
    kassa_book_pin_account_key (cli->book, session);
}

static gboolean
finish_sign_in (KassaCli *cli, KassaSession *session, GError **error)
{
  g_autoptr (GError) cause = NULL;
  KassaId user = kassa_session_get_user (session);
  KassaAccountKeyState state;

  if (!kassa_account_key_unlock (session, &state, NULL, error))
    return FALSE;
  finish_unlock (cli, session, state);
  if (cli->book && !kassa_sharing_service_connect (cli->book, session, NULL, &cause))
    {
      if (!kassa_sync_error_get_ending (cause))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      kassa_cli_warn (
          _ ("That account does not have this book, which therefore keeps its server and account; "
             "“share --server URL --email ADDRESS” moves it"));
    }
  return kassa_cli_print (cli, kassa_json_new_strings ("user", user.text, NULL), user.text);
}

static gboolean
run_signup (KassaCli *cli, GError **error)
{
  KassaLogin login = { NULL };
  const char *code = NULL;
  const GOptionEntry options[] = {
    KASSA_LOGIN_OPTIONS (login),
    KASSA_OPTION ("code", &code, N_ ("CODE"), N_ ("The setup code that the server printed")),
    { NULL },
  };
  g_autoptr (KassaSession) session =
      kassa_cli_parse (cli, options, error, NULL) ? kassa_cli_obtain_session (cli, &login, error) : NULL;
  g_autofree char *password = session ? kassa_password_choose ("KASSA_PASSWORD", error) : NULL;

  return password && kassa_session_sign_up (session, password, code, NULL, error)
         && finish_sign_in (cli, session, error);
}

static KassaSession *
parse_login (KassaCli *cli, GError **error)
{
  KassaLogin login = { NULL };
  const GOptionEntry options[] = { KASSA_LOGIN_OPTIONS (login), { NULL } };

  return kassa_cli_parse (cli, options, error, NULL) ? kassa_cli_obtain_session (cli, &login, error) : NULL;
}

static gboolean
run_login (KassaCli *cli, GError **error)
{
  KassaLogin login = { NULL };
  gboolean converts = FALSE;
  g_autoptr (GError) cause = NULL;
  const GOptionEntry options[] = {
    KASSA_LOGIN_OPTIONS (login),
    KASSA_FLAG ("convert", &converts,
                N_ ("Convert an account of Kassa 0.1, which sends the server your password once")),
    { NULL },
  };
  g_autoptr (KassaSession) session =
      kassa_cli_parse (cli, options, error, NULL) ? kassa_cli_obtain_session (cli, &login, error) : NULL;
  g_autofree char *password =
      session ? kassa_password_require (kassa_session_get_email (session), error) : NULL;

  /* This command is how a book learns its server's new address. */
  if (password && cli->book)
    kassa_book_prepare_session (cli->book, session);
  if (!password)
    return FALSE;
  if ((converts ? kassa_session_convert_account : kassa_session_sign_in) (session, password, NULL, &cause))
    return finish_sign_in (cli, session, error);
  if (!converts && g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN))
    kassa_cli_warn (_ ("An account that has only been used with Kassa 0.1 needs --convert once"));
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
run_logout (KassaCli *cli, GError **error)
{
  g_autoptr (KassaSession) session = parse_login (cli, error);

  if (session)
    kassa_account_sign_out (session, NULL);
  return session && kassa_cli_print (cli, json_object_new (), NULL);
}

static gboolean
run_password_change (KassaCli *cli, GError **error)
{
  KassaLogin login = { NULL };
  KassaPasswordChange change = { NULL };
  KassaAccountKeyState state;
  gboolean recovers = FALSE;
  const GOptionEntry options[] = {
    KASSA_LOGIN_OPTIONS (login),
    KASSA_FLAG ("recover", &recovers, N_ ("After a reset, open your account key with the recovery code")),
    KASSA_FLAG ("new-key", &change.replaces_key,
                N_ ("After a reset, give up the account key and make a new one")),
    { NULL },
  };
  g_autoptr (KassaSession) session =
      kassa_cli_parse (cli, options, error, NULL) ? kassa_cli_obtain_session (cli, &login, error) : NULL;
  g_autofree char *code = session && recovers ? kassa_password_require_recovery_code (error) : NULL;
  g_autofree char *password =
      session && (code || !recovers) ? kassa_password_choose ("KASSA_NEW_PASSWORD", error) : NULL;

  change.password = password;
  change.recovery_code = code;
  if (!password || !kassa_account_change_password (session, &change, &state, NULL, error))
    return FALSE;
  finish_unlock (cli, session, state);
  return kassa_cli_print (cli, json_object_new (), NULL);
}

static gboolean
run_password_reset (KassaCli *cli, GError **error)
{
  KassaLogin login = { NULL };
  const char *code = NULL;
  const GOptionEntry options[] = {
    KASSA_LOGIN_OPTIONS (login),
    KASSA_OPTION ("code", &code, N_ ("CODE"), N_ ("The code or unopened link from the reset mail")),
    { NULL },
  };
  g_autoptr (KassaSession) session =
      kassa_cli_parse (cli, options, error, NULL) ? kassa_cli_obtain_session (cli, &login, error) : NULL;

  if (session && !code)
    return kassa_session_request_reset (session, NULL, error)
           && kassa_cli_print (cli, json_object_new (),
                               _ ("Run this again with --code and what the mail says"));

  g_autofree char *password = session ? kassa_password_choose ("KASSA_NEW_PASSWORD", error) : NULL;
  return password && kassa_session_verify_reset (session, code, NULL, error)
         && kassa_account_change_password (session, &(KassaPasswordChange){ password }, NULL, NULL, error)
         && finish_sign_in (cli, session, error);
}

static gboolean
run_recovery_code (KassaCli *cli, GError **error)
{
  g_autoptr (KassaSession) session = parse_login (cli, error);
  g_autoptr (KassaSecretText) code =
      session ? kassa_account_key_dup_recovery_code (session, NULL, error) : NULL;

  return code && kassa_cli_print (cli, kassa_json_new_strings ("code", code, NULL), code);
}

const KassaCommand kassa_login_commands[] = {
  { "signup", "", N_ ("Make an account on a server"), run_signup },
  { "login", "", N_ ("Sign in, or give the book its server’s new address"), run_login },
  { "logout", "", N_ ("Sign out on this computer"), run_logout },
  { "password change", "", N_ ("Choose a new password"), run_password_change },
  { "password reset", "", N_ ("Replace a forgotten password, on a server that sends mail"),
    run_password_reset },
  { "recovery-code", "", N_ ("Print the code that opens your books after a password reset"),
    run_recovery_code },
  { NULL },
};
