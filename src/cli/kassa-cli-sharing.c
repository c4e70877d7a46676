#include "cli/kassa-cli-login.h"
#include "cli/kassa-cli-sync.h"
#include "cli/kassa-password.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/people/kassa-members.h"
#include "sync/kassa-address.h"
#include "sync/kassa-key-replacement.h"
#include "sync/kassa-sharing-service.h"

#include <glib/gi18n.h>

static gboolean
parse_role (const char *text, KassaRole highest, KassaRole *role, GError **error)
{
  *role = kassa_role_from_string (text);
  return (*role >= highest && g_str_equal (kassa_role_to_string (*role), text))
         || kassa_fail (error, KASSA_ERROR_INVALID,
                        _ ("“%s” is not a role that can be given here, such as editor or viewer"), text);
}

static gboolean
sync_and_print_id (KassaCli *cli, GError **error)
{
  return kassa_cli_sync (cli, NULL, error) && kassa_cli_print_id (cli, kassa_book_get_id (cli->book));
}

static gboolean
run_share (KassaCli *cli, GError **error)
{
  KassaLogin login = { NULL };
  const GOptionEntry options[] = { KASSA_LOGIN_OPTIONS (login), { NULL } };

  if (!kassa_cli_start (cli, options, error, NULL))
    return FALSE;

  g_autoptr (KassaSyncState) sharing = kassa_sync_state_load (kassa_book_get_db (cli->book));
  if (!login.url && !sharing->server.url)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Sign in to a server first, with “signup” or “login”"));

  g_autoptr (KassaSession) session = kassa_cli_obtain_session (cli, &login, error);
  return session && kassa_sharing_service_share (cli->book, session, NULL, error)
         && sync_and_print_id (cli, error);
}

static gboolean
run_invite (KassaCli *cli, GError **error)
{
  const char *role_name = NULL, *address = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("role", &role_name, "editor|viewer", N_ ("What the new member may do; editor by default")),
    KASSA_OPTION ("address", &address, N_ ("URL"), N_ ("Where they find the server, if not where you do")),
    { NULL },
  };
  KassaRole role = KASSA_ROLE_EDITOR;

  if (!kassa_cli_parse (cli, options, error, NULL)
      || (role_name && !parse_role (role_name, KASSA_ROLE_EDITOR, &role, error))
      || !kassa_cli_open_book (cli, error))
    return FALSE;

  g_autofree char *link = kassa_sharing_service_invite (cli->book, role, address, NULL, NULL, error);
  return link && kassa_cli_print (cli, kassa_json_new_strings ("link", link, NULL), link);
}

static gboolean
download_book (KassaCli *cli, KassaSession *session, const KassaRemoteBook *remote, GError **error)
{
  g_autofree char *copy = cli->book_path ? NULL : kassa_sharing_service_find_copy_elsewhere (session, remote);

  if (copy)
    return kassa_fail (
        error, KASSA_ERROR_EXISTS,
        _ ("“%s” is this book, but syncs with another server. Repeat this with --book "
           "and without --signup: name that file to move it to this server, or a new file to keep them apart"),
        copy);

  g_autofree char *path = kassa_sharing_service_prepare_download (session, remote, cli->book_path, error);

  g_clear_object (&cli->book);
  return path && (cli->book = kassa_book_open (path, error)) && sync_and_print_id (cli, error);
}

/* Before the invitation is used up. An existing file can only be a shared copy that joins again. */
static gboolean
check_target (KassaCli *cli, GError **error)
{
  if (!cli->book_path)
    return TRUE;

  g_autofree char *directory = g_path_get_dirname (cli->book_path);
  if (access (directory, W_OK) != 0)
    return kassa_fail (error, KASSA_ERROR_STORAGE, _ ("Cannot write to the folder “%s”: %s"), directory,
                       g_strerror (errno));
  if (g_file_test (cli->book_path, G_FILE_TEST_EXISTS)
      && (!kassa_cli_open_book (cli, NULL) || !kassa_sync_state_is_active (kassa_book_get_db (cli->book))))
    return kassa_fail (error, KASSA_ERROR_EXISTS, _ ("“%s” already exists; name a new file"), cli->book_path);
  return TRUE;
}

static gboolean
run_join (KassaCli *cli, GError **error)
{
  const char *link = NULL, *email = NULL;
  gboolean signs_up = FALSE;
  const GOptionEntry options[] = {
    KASSA_OPTION ("email", &email, N_ ("ADDRESS"), N_ ("Your e-mail address")),
    KASSA_FLAG ("signup", &signs_up, N_ ("Make an account on the server")),
    { NULL },
  };
  g_auto (KassaServer) server = { NULL };
  g_autofree char *code = NULL, *secret = NULL;

  if (!kassa_cli_parse (cli, options, error, &link, NULL) || !kassa_cli_require (email, "email", error)
      || !kassa_invitation_parse (link, &server, &code, &secret, error) || !check_target (cli, error))
    return FALSE;

  g_autoptr (KassaSession) session = kassa_session_obtain (&server, email);
  if (cli->book)
    kassa_cli_prepare_session (cli, session);

  g_autofree char *password = signs_up ? kassa_password_choose ("KASSA_PASSWORD", error) : NULL;
  if (signs_up && (!password || !kassa_session_sign_up (session, password, code, NULL, error)))
    return FALSE;

  g_autoptr (KassaRemoteBook) remote = kassa_sharing_service_accept (session, code, secret, NULL, error);
  return remote && download_book (cli, session, remote, error);
}

static gboolean
run_books (KassaCli *cli, GError **error)
{
  KassaLogin login = { NULL };
  const char *requested = NULL;
  const GOptionEntry options[] = { KASSA_LOGIN_OPTIONS (login), { NULL } };
  g_autoptr (KassaSession) session = kassa_cli_parse (cli, options, error, &requested, NULL)
                                         ? kassa_cli_obtain_session (cli, &login, error)
                                         : NULL;
  g_autoptr (GPtrArray) books = session ? kassa_sharing_service_list_books (session, NULL, error) : NULL;
  g_autoptr (JsonArray) rows = json_array_new ();

  for (guint i = 0; books && i < books->len; i++)
    {
      const KassaRemoteBook *remote = books->pdata[i];

      if (g_strcmp0 (requested, remote->id.text) == 0)
        return download_book (cli, session, remote, error);
      kassa_cli_add_row (rows, "id", remote->id.text, "role", kassa_role_to_string (remote->role), "name",
                         remote->name, NULL);
    }
  if (books && requested)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("You have no book with the ID %s on that server"),
                       requested);
  return books
         && kassa_cli_print_table (cli, g_steal_pointer (&rows),
                                   (const char *[]){ "id", "role", "name", NULL }, error);
}

static gboolean
run_members (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  g_autoptr (GPtrArray) members = kassa_members_load (kassa_book_get_db (cli->book));
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < members->len; i++)
    {
      const KassaMember *member = members->pdata[i];

      kassa_cli_add_row (rows, "id", member->id.text, "email", member->email, "role",
                         kassa_role_to_string (member->role), NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "email", "role", NULL }, error);
}

/* It syncs first, because the member may have joined since the last time. */
static gboolean
find_member (KassaCli *cli, const char *email, KassaId *id, GError **error)
{
  if (!kassa_cli_open_book (cli, error) || !kassa_cli_sync (cli, NULL, error))
    return FALSE;

  g_autoptr (GPtrArray) members = kassa_members_load (kassa_book_get_db (cli->book));
  for (guint i = 0; i < members->len; i++)
    {
      const KassaMember *member = members->pdata[i];

      *id = member->id;
      if (g_ascii_strcasecmp (member->email, email) == 0)
        return TRUE;
    }
  return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("%s is not a member of this book"), email);
}

static gboolean
run_members_role (KassaCli *cli, GError **error)
{
  const char *email = NULL, *role_name = NULL;
  KassaRole role;
  KassaId user;

  return kassa_cli_parse (cli, NULL, error, &email, &role_name, NULL)
         && parse_role (role_name, KASSA_ROLE_OWNER, &role, error) && find_member (cli, email, &user, error)
         && kassa_sharing_service_set_role (cli->book, user.text, role, NULL, error)
         && kassa_cli_sync (cli, NULL, error) && kassa_cli_print_id (cli, user.text);
}

static gboolean
run_members_remove (KassaCli *cli, GError **error)
{
  const char *email = NULL;
  KassaId user;

  g_autoptr (GError) cause = NULL;

  if (!kassa_cli_parse (cli, NULL, error, &email, NULL) || !find_member (cli, email, &user, error)
      || !kassa_sharing_service_remove_member (cli->book, user.text, NULL, error))
    return FALSE;
  if (!kassa_key_replacement_run (cli->book, KASSA_REPLACE_EXISTING_KEY, NULL, &cause))
    {
      kassa_cli_warn (cause->message);
      kassa_cli_warn (_ ("A former member still has this book’s key; “encrypt” replaces it"));
    }
  return kassa_cli_sync (cli, NULL, error) && kassa_cli_print_id (cli, user.text);
}

static gboolean
run_encrypt (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  KassaEncryption before = kassa_book_get_encryption (cli->book);
  if (!kassa_key_replacement_run (cli->book, KASSA_REPLACE_KEY_OR_ENCRYPT, NULL, error))
    return FALSE;
  if (before == KASSA_ENCRYPTION_NONE)
    kassa_cli_warn (_ ("Each other member needs a new invitation, and keeps their waiting changes"));
  return sync_and_print_id (cli, error);
}

static gboolean
run_leave (KassaCli *cli, GError **error)
{
  return kassa_cli_start (cli, NULL, error, NULL) && kassa_sharing_service_leave (cli->book, NULL, error)
         && kassa_cli_print_id (cli, kassa_book_get_id (cli->book));
}

static gboolean
run_unshare (KassaCli *cli, GError **error)
{
  gboolean deletes = FALSE;
  const GOptionEntry options[] = {
    KASSA_FLAG ("delete-from-server", &deletes,
                N_ ("Delete the server’s copy too, which ends sync for every member")),
    { NULL },
  };

  return kassa_cli_start (cli, options, error, NULL)
         && (deletes ? kassa_sharing_service_delete_from_server
                     : kassa_sharing_service_stop_sharing) (cli->book, NULL, error)
         && kassa_cli_print_id (cli, kassa_book_get_id (cli->book));
}

const KassaCommand kassa_sharing_commands[] = {
  { "share", "", N_ ("Upload the book to its server, or move it to another"), run_share },
  { "invite", "", N_ ("Make an invitation link for one person"), run_invite },
  { "join", "LINK", N_ ("Accept an invitation and download the book"), run_join },
  { "books", "", N_ ("List your books on a server"), run_books },
  { "books download", "ID", N_ ("Download one of them to this computer"), run_books },
  { "members", "", N_ ("List the book’s members"), run_members },
  { "members role", "EMAIL ROLE", N_ ("Make a member an editor, a viewer or the owner"), run_members_role },
  { "members remove", "EMAIL", N_ ("Remove a member"), run_members_remove },
  { "encrypt", "", N_ ("Encrypt the server’s copy under a new key"), run_encrypt },
  { "leave", "", N_ ("Leave the book and keep a private copy"), run_leave },
  { "unshare", "", N_ ("Stop syncing and keep the book on this computer"), run_unshare },
  { NULL },
};
