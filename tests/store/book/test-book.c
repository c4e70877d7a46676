#include "kassa-test-book.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/kassa-store.h"
#include "store/library/kassa-library.h"

static GBytes *
read_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static void
assert_refused_untouched (const char *path, KassaError code)
{
  g_autoptr (GBytes) before = read_file (path);
  g_autoptr (GError) error = NULL;

  g_assert_null (kassa_book_open (path, &error));
  g_assert_error (error, KASSA_ERROR, (int) code);

  g_autoptr (GBytes) after = read_file (path);
  g_assert_true (g_bytes_equal (before, after));
}

static void
run_sql (const char *path, const char *sql)
{
  g_autoptr (KassaDb) db = kassa_db_open (path, NULL);

  kassa_db_run_script (db, sql);
  g_assert_true (kassa_db_check (db, NULL));
}

static void
test_other_files_are_refused (void)
{
  g_autofree char *path = kassa_library_new_path ();

  g_file_set_contents (path, "Date;Amount\n2027-01-02;12,50\n", -1, NULL);
  assert_refused_untouched (path, KASSA_ERROR_NOT_A_BOOK);
  g_file_set_contents (path, "", -1, NULL);
  assert_refused_untouched (path, KASSA_ERROR_NOT_A_BOOK);
  run_sql (path, "CREATE TABLE photos (name); PRAGMA user_version = 1");
  assert_refused_untouched (path, KASSA_ERROR_NOT_A_BOOK);
}

static void
test_newer_book_is_refused (void)
{
  KassaBook *book = test_book_new ("EUR");
  g_autofree char *path = g_strdup (kassa_book_get_path (book));

  g_assert_finalize_object (book);
  run_sql (path, "PRAGMA user_version = 1000");
  assert_refused_untouched (path, KASSA_ERROR_TOO_NEW);
}

static void
test_create_never_overwrites (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GError) error = NULL;
  KassaId account = test_book_add_account (book, "Giro", "EUR");

  g_assert_null (
      kassa_library_create (kassa_book_get_path (book), "Other", kassa_currency_from_locale (), &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_EXISTS);

  g_autoptr (KassaBook) again = kassa_book_open (kassa_book_get_path (book), NULL);
  g_assert_cmpstr (kassa_names_find (kassa_book_get_db (again), KASSA_RECORD_ACCOUNT, "giro").text, ==,
                   account.text);
}

static gboolean
check_durability (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autofree char *mode = kassa_db_dup_text (db, "PRAGMA journal_mode");

  g_assert_cmpstr (mode, ==, "wal");
  g_assert_cmpint (kassa_db_get_int (db, "PRAGMA synchronous"), ==, 2);
  return TRUE;
}

static void
test_writes_are_durable (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  test_book_write (book, check_durability, NULL);
}

static void
test_failed_write_keeps_nothing (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GError) error = NULL;
  g_autofree char *note = g_strnfill (KASSA_MAX_TEXT_LENGTH + 1, 'x');
  KassaDraft draft = { .date = 20270102,
                       .account = test_book_add_account (book, "Giro", "EUR"),
                       .amount = -1,
                       .payee = "New",
                       .note = note };

  g_assert_false (kassa_book_write (book, "Add", kassa_draft_save, &draft, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT);
  kassa_book_refresh (book);
  g_assert_cmpstr (kassa_names_find (kassa_book_get_db (book), KASSA_RECORD_PAYEE, "New").text, ==, "");
  g_assert_cmpstr (kassa_book_get_undo_label (book), ==, "Test");
}

static void
note_topics (KassaBook *book, KassaTopics topics, KassaTopics *seen)
{
  *seen |= topics;
}

static void
test_other_connections_are_noticed (void)
{
  g_autoptr (KassaBook) writer = test_book_new ("EUR");
  g_autoptr (KassaBook) watcher = kassa_book_open (kassa_book_get_path (writer), NULL);
  KassaTopics seen = 0;

  kassa_book_watch (watcher);
  g_signal_connect (watcher, "changed", G_CALLBACK (note_topics), &seen);
  test_book_add_account (writer, "Giro", "EUR");
  while (!seen)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpuint (seen, ==, KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT));
}

static void
on_written (GObject *book, GAsyncResult *result, gpointer data)
{
  g_assert_true (kassa_book_write_finish (KASSA_BOOK (book), result, NULL));
}

static void
test_asynchronous_writes_keep_their_order (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId account = test_book_add_account (book, "Giro", "EUR");

  for (int i = 1; i <= 3; i++)
    kassa_book_write_async (
        book, "Add", kassa_draft_save,
        kassa_draft_copy (&(KassaDraft){ .date = 20270102, .account = account, .amount = 1 << i }),
        (GDestroyNotify) kassa_draft_free, on_written, NULL);
  kassa_book_write_async (book, NULL, kassa_book_undo, book, NULL, on_written, NULL);
  while (kassa_book_is_writing (book))
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpint (test_book_get_balance (book, account.text), ==, 2 + 4);
  g_assert_cmpstr (kassa_book_get_redo_label (book), ==, "Add");
}

static void
test_the_log_survives_a_look_at_the_files (void)
{
  if (g_test_subprocess ())
    {
      g_object_unref (kassa_book_open (g_getenv ("TEST_BOOK"), NULL));
      _Exit (EXIT_SUCCESS); /* returning would clear the test's directories */
    }

  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autofree char *log = g_strconcat (kassa_book_get_path (book), "-wal", NULL);
  g_autofree char *index = g_strconcat (kassa_book_get_path (book), "-shm", NULL);
  g_auto (GStrv) environment =
      g_environ_setenv (g_get_environ (), "TEST_BOOK", kassa_book_get_path (book), TRUE);

  test_book_add_account (book, "Giro", "EUR");
  g_bytes_unref (read_file (kassa_book_get_path (book)));
  g_bytes_unref (read_file (index));
  g_test_trap_subprocess_with_envp (NULL, (const char *const *) environment, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_passed ();
  g_assert_true (g_file_test (log, G_FILE_TEST_EXISTS));
  g_clear_object (&book);
  g_assert_false (g_file_test (log, G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/book/other-files-are-refused", test_other_files_are_refused);
  g_test_add_func ("/book/newer-book-is-refused", test_newer_book_is_refused);
  g_test_add_func ("/book/create-never-overwrites", test_create_never_overwrites);
  g_test_add_func ("/book/writes-are-durable", test_writes_are_durable);
  g_test_add_func ("/book/failed-write-keeps-nothing", test_failed_write_keeps_nothing);
  g_test_add_func ("/book/other-connections-are-noticed", test_other_connections_are_noticed);
  g_test_add_func ("/book/asynchronous-writes-keep-their-order", test_asynchronous_writes_keep_their_order);
  g_test_add_func ("/book/the-log-survives-a-look-at-the-files", test_the_log_survives_a_look_at_the_files);
  return g_test_run ();
}
