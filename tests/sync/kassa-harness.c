#include "kassa-harness.h"
#include "kassa-compare.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-settings.h"
#include "store/library/kassa-library.h"
#include "store/replication/kassa-backlog.h"
#include "sync/kassa-address.h"

#include <libpq-fe.h>
#include <sys/prctl.h>

#define PASSWORD "correct horse"
#define MAX_SETTLING_TURNS 12

static struct
{
  char *directory;
  char *data;
  KassaServer server;
  GSubprocess *process;
  KassaSession *sessions[KASSA_HARNESS_N_PEOPLE];
  char *expired_token;
  guint n_files;
} harness;

guint
kassa_harness_get_count (const char *variable, guint plain, guint sanitized)
{
  const char *given = g_getenv (variable);

  return given ? g_ascii_strtoull (given, NULL, 10) : SANITIZED ? sanitized : plain;
}

static char *
tell_password (const char *email)
{
  return g_strdup (PASSWORD);
}

void
kassa_harness_set_password_known (gboolean known)
{
  kassa_session_set_password_func (known ? tell_password : NULL);
}

/* A failed assertion must not leave the server behind. */
static void
end_with_parent (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

static void
start_server (const char *token_lifetime)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autoptr (GError) error = NULL;

  g_subprocess_launcher_set_child_setup (launcher, end_with_parent, NULL, NULL);
  harness.process =
      g_subprocess_launcher_spawn (launcher, &error, "kassa-server", "--data", harness.data, "--listen",
                                   "127.0.0.1:0", "--open-signup", "--token-lifetime", token_lifetime, NULL);
  g_assert_no_error (error);

  g_autoptr (GDataInputStream) output =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (harness.process));
  g_autofree char *line = NULL;

  g_filter_input_stream_set_close_base_stream (G_FILTER_INPUT_STREAM (output), FALSE);
  do
    {
      g_free (line);
      line = g_data_input_stream_read_line (output, NULL, NULL, NULL);
      g_assert_nonnull (line);
    }
  while (!g_str_has_prefix (line, "listening on "));
  kassa_proxy_set_upstream (g_ascii_strtoull (strrchr (line, ':') + 1, NULL, 10));
}

static void
stop_server (int signal)
{
  g_subprocess_send_signal (harness.process, signal);
  g_assert_true (signal == SIGKILL ? g_subprocess_wait (harness.process, NULL, NULL)
                                   : g_subprocess_wait_check (harness.process, NULL, NULL));
  g_clear_object (&harness.process);
}

static guint min_packed_count;

void
kassa_harness_set_min_packed_count (guint count)
{
  min_packed_count = count;
}

guint __wrap_kassa_packs_get_min_booking_count (void);

guint
__wrap_kassa_packs_get_min_booking_count (void)
{
  return min_packed_count > 0 ? min_packed_count : G_MAXUINT;
}

void
kassa_harness_crash_server (void)
{
  stop_server (SIGKILL);
  start_server ("3600");
}

void
kassa_harness_run_sql (const char *sql)
{
  g_autofree char *host = g_build_filename (harness.data, "postgres", NULL);
  PGconn *connection = PQsetdbLogin (host, "5432", NULL, NULL, "postgres", "kassa", NULL);

  PQclear (PQexec (connection, sql));
  g_assert_cmpstr (PQerrorMessage (connection), ==, "");
  PQfinish (connection);
}

static void
run_program (const char *const *words)
{
  g_autoptr (GSubprocess) process = g_subprocess_newv (words, G_SUBPROCESS_FLAGS_NONE, NULL);

  g_assert_true (g_subprocess_wait_check (process, NULL, NULL));
}

static void
run_on_backup (const char *command)
{
  g_autofree char *file = g_build_filename (harness.directory, "backup", NULL);

  run_program ((const char *[]){ "kassa-server", "--data", harness.data, command, file, NULL });
}

void
kassa_harness_back_up (void)
{
  run_on_backup ("backup");
}

void
kassa_harness_restore (void)
{
  run_on_backup ("restore");
}

static KassaSession *
sign_up (guint person)
{
  g_autofree char *email = g_strdup_printf ("person%u@example.org", person);
  KassaSession *session = kassa_session_obtain (&harness.server, email);
  g_autoptr (GError) error = NULL;

  kassa_session_sign_up (session, PASSWORD, NULL, NULL, &error);
  g_assert_no_error (error);
  return session;
}

const char *
kassa_harness_get_expired_token (void)
{
  if (!harness.expired_token)
    {
      stop_server (SIGTERM);
      start_server ("1");

      g_autoptr (KassaSession) session = sign_up (KASSA_HARNESS_N_PEOPLE);
      time_t expired = time (NULL) + 2;

      harness.expired_token = kassa_session_dup_token (session);
      stop_server (SIGTERM);
      start_server ("3600");
      while (time (NULL) < expired)
        g_usleep (G_USEC_PER_SEC / 10);
    }
  return harness.expired_token;
}

/* libsecret says at each sign-in that there is no bus. */
static void
ignore_message (const char *domain, GLogLevelFlags level, const char *message, gpointer unused)
{
}

int
kassa_harness_run (void)
{
  harness.directory = g_dir_make_tmp ("kassa-sync-XXXXXX", NULL);
  harness.data = g_build_filename (harness.directory, "server", NULL);
  /* The keyring and the files of whoever runs the tests stay out of it. */
  g_setenv ("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  g_setenv ("GIO_USE_NETWORK_MONITOR", "base", TRUE);
  g_setenv ("XDG_STATE_HOME", harness.directory, TRUE);
  g_setenv ("XDG_DATA_HOME", harness.directory, TRUE);

  g_log_set_handler ("GLib-GIO", G_LOG_LEVEL_DEBUG, ignore_message, NULL);

  harness.server.url = (char *) kassa_proxy_start ();
  start_server ("3600");
  kassa_harness_set_password_known (TRUE);
  for (guint person = 0; person < KASSA_HARNESS_N_PEOPLE; person++)
    harness.sessions[person] = sign_up (person);

  int status = g_test_run ();

  stop_server (SIGTERM);
  run_program ((const char *[]){ "rm", "-rf", harness.directory, NULL });
  return status;
}

KassaSession *
kassa_harness_get_session (guint person)
{
  return harness.sessions[person];
}

static char *
new_path (void)
{
  return g_strdup_printf ("%s/%u.kassa", harness.directory, harness.n_files++);
}

static KassaBook *
open_book (const char *path)
{
  g_autoptr (GError) error = NULL;
  KassaBook *book = kassa_book_open (path, &error);

  g_assert_no_error (error);
  return book;
}

static gboolean
fill_book (KassaTransaction *transaction, gpointer unused, GError **error)
{
  return kassa_library_fill_book (transaction, "Sample household", kassa_currency_lookup ("EUR", NULL),
                                  error);
}

KassaBook *
kassa_harness_new_book (void)
{
  g_autofree char *path = new_path ();
  g_autoptr (GError) error = NULL;
  KassaBook *book = kassa_book_create (path, kassa_id_new ().text, fill_book, NULL, &error);

  g_assert_no_error (error);
  return book;
}

void
kassa_harness_share (KassaBook *book)
{
  g_autoptr (GError) error = NULL;

  kassa_sharing_service_share (book, harness.sessions[0], NULL, &error);
  g_assert_no_error (error);
}

KassaBook *
kassa_harness_join (KassaBook *owners, guint person)
{
  g_autoptr (GError) error = NULL;

  if (person > 0)
    {
      g_autofree char *link =
          kassa_sharing_service_invite (owners, KASSA_ROLE_EDITOR, NULL, NULL, NULL, &error);
      g_auto (KassaServer) server = { NULL };
      g_autofree char *code = NULL, *secret = NULL;

      g_assert_no_error (error);
      g_assert_true (kassa_invitation_parse (link, &server, &code, &secret, NULL));

      g_autoptr (KassaRemoteBook) accepted =
          kassa_sharing_service_accept (harness.sessions[person], code, secret, NULL, NULL);
      g_assert_nonnull (accepted);
    }
  return kassa_harness_add_device (owners, person);
}

KassaBook *
kassa_harness_add_device (KassaBook *owners, guint person)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) books = kassa_sharing_service_list_books (harness.sessions[person], NULL, NULL);
  const KassaRemoteBook *remote = NULL;

  for (guint i = 0; i < books->len; i++)
    if (g_str_equal (((KassaRemoteBook *) books->pdata[i])->id.text, kassa_book_get_id (owners)))
      remote = books->pdata[i];

  g_autofree char *expected = new_path ();
  g_autofree char *path =
      kassa_sharing_service_prepare_download (harness.sessions[person], remote, expected, &error);

  g_assert_no_error (error);
  return open_book (path);
}

void
kassa_harness_set_role (KassaBook *owners, guint person, KassaRole role)
{
  g_autoptr (GError) error = NULL;

  kassa_sharing_service_set_role (owners, kassa_session_get_user (harness.sessions[person]).text, role, NULL,
                                  &error);
  g_assert_no_error (error);
}

void
kassa_harness_reopen (KassaBook **book)
{
  g_autofree char *path = g_strdup (kassa_book_get_path (*book));

  g_object_unref (*book);
  *book = open_book (path);
}

KassaBook *
kassa_harness_copy (KassaBook *book)
{
  g_autofree char *path = new_path ();
  g_autoptr (KassaDb) db = kassa_db_open (kassa_book_get_path (book), NULL);

  kassa_db_run (db, "VACUUM INTO ?", DB_TEXT (path));
  g_assert_true (kassa_db_check (db, NULL));

  g_autoptr (KassaDb) copy = kassa_db_open (path, NULL);
  kassa_db_run_script (copy, "PRAGMA journal_mode = WAL");
  return open_book (path);
}

void
kassa_harness_drop (KassaBook *book)
{
  g_autofree char *path = g_strdup (kassa_book_get_path (book));

  while (g_main_context_iteration (NULL, FALSE))
    ;
  g_object_unref (book);
  kassa_book_remove_files (path);
}

gboolean
kassa_harness_try (KassaBook *book, KassaSyncSteps steps, GError **error)
{
  return kassa_sync_cycle_run (book, steps, &(KassaSyncCounts){ 0 }, NULL, error);
}

KassaSyncCounts
kassa_harness_sync (KassaBook *book)
{
  KassaSyncCounts tally = { 0 };
  g_autoptr (GError) error = NULL;

  kassa_sync_cycle_run (book, KASSA_SYNC_STEP_BOTH, &tally, NULL, &error);
  g_assert_no_error (error);
  return tally;
}

void
kassa_harness_settle (KassaBook *const *books, guint n_books)
{
  guint n_quiet = 0;

  for (guint turn = 0; n_quiet < n_books; turn++)
    {
      KassaBook *book = books[turn % n_books];
      guint pushed = kassa_harness_sync (book).pushed;

      g_assert_cmpuint (turn, <, MAX_SETTLING_TURNS * n_books);
      n_quiet = kassa_backlog_is_sendable (kassa_book_get_db (book)) || pushed > 0 ? 0 : n_quiet + 1;
    }
  for (guint i = 0; i < n_books; i++)
    {
      kassa_assert_indexes (books[i]);
      kassa_assert_same_records (books[0], books[i]);
    }
}
