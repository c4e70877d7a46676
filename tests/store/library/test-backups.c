#include "kassa-test-book.h"

#include "store/book/kassa-book-private.h"
#include "store/kassa-store.h"
#include "store/library/kassa-backups.h"
#include "store/library/kassa-library.h"
#include "store/library/kassa-restore.h"

static guint
count_backups (const char *book_path, KassaBackupKind kind)
{
  g_autoptr (GPtrArray) backups = kassa_backups_list (book_path);
  guint count = 0;

  for (guint i = 0; i < backups->len; i++)
    count += ((KassaBackup *) backups->pdata[i])->kind == kind;
  return count;
}

static gint64
query_file (const char *path, const char *sql)
{
  g_autoptr (KassaDb) db = kassa_db_open (path, NULL);

  g_assert_nonnull (db);
  return kassa_query_finish_int (kassa_db_query_values (db, sql, &(KassaDbValue){ KASSA_DB_END }));
}

/* Unpacks a book of format 1 into the library, and returns its path. */
static char *
unpack_old_book (void)
{
  g_autoptr (GFile) fixture =
      g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "cli/format1/private.kassa.gz", NULL));
  g_autoptr (GFileInputStream) compressed = g_file_read (fixture, NULL, NULL);
  g_autoptr (GZlibDecompressor) decompressor = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) input =
      g_converter_input_stream_new (G_INPUT_STREAM (compressed), G_CONVERTER (decompressor));
  char *path = kassa_library_new_path ();
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) output = g_file_create (file, G_FILE_CREATE_NONE, NULL, NULL);

  g_assert_cmpint (g_output_stream_splice (G_OUTPUT_STREAM (output), input,
                                           G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET, NULL, NULL),
                   >, 0);
  return path;
}

static void
test_unchanged_book_is_backed_up_once (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  g_assert_true (kassa_backups_add_if_due (book, NULL, NULL));
  g_assert_true (kassa_backups_add_if_due (book, NULL, NULL));
  g_assert_cmpuint (count_backups (kassa_book_get_path (book), KASSA_BACKUP_AUTOMATIC), ==, 1);
}

static void
test_only_automatic_backups_rotate (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (KassaDb) db = kassa_book_connect (book, NULL);

  for (int i = 0; i < 5; i++)
    {
      g_assert_true (kassa_backups_add (db, KASSA_BACKUP_AUTOMATIC, NULL));
      g_assert_true (kassa_backups_add (db, KASSA_BACKUP_BEFORE_RESTORE, NULL));
    }
  g_assert_true (kassa_backups_add_if_due (book, NULL, NULL));
  /* A fourth stays if midnight fell within the loop. */
  g_assert_cmpuint (count_backups (kassa_book_get_path (book), KASSA_BACKUP_AUTOMATIC), >=, 3);
  g_assert_cmpuint (count_backups (kassa_book_get_path (book), KASSA_BACKUP_AUTOMATIC), <=, 4);
  g_assert_cmpuint (count_backups (kassa_book_get_path (book), KASSA_BACKUP_BEFORE_RESTORE), ==, 5);
}

static void
test_restore_keeps_replaced_book (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (KassaRestore) restore = g_new0 (KassaRestore, 1);
  KassaId giro = test_book_add_account (book, "Giro", "EUR");

  restore->path = g_strdup (kassa_book_get_path (book));
  restore->backup = g_file_new_build_filename (g_get_user_data_dir (), "saved" KASSA_BACKUP_SUFFIX, NULL);
  test_book_save (book, &(KassaDraft){ .date = 20240105, .account = giro, .amount = -100 });
  g_assert_true (kassa_backup_save (book, restore->backup, NULL));
  test_book_save (book, &(KassaDraft){ .date = 20240106, .account = giro, .amount = -20 });
  g_clear_object (&book);

  g_assert_null (kassa_book_open (g_file_peek_path (restore->backup), NULL));
  g_assert_true (kassa_restore_run (restore, NULL));
  book = kassa_book_open (restore->path, NULL);
  g_assert_cmpint (test_book_get_balance (book, giro.text), ==, -100);
  g_assert_cmpint (query_file (restore->kept, "SELECT sum (amount) FROM postings"), ==, -120);
}

static void
test_backup_precedes_migration (void)
{
  g_autofree char *path = unpack_old_book ();
  gint64 n_records = query_file (path, "SELECT count (*) FROM records");
  g_autoptr (GPtrArray) entries = kassa_library_list ();

  g_assert_cmpuint (entries->len, ==, 1);
  g_assert_true (kassa_book_needs_upgrade (path));
  g_object_unref (kassa_book_open (path, NULL));
  g_assert_false (kassa_book_needs_upgrade (path));
  g_object_unref (kassa_book_open (path, NULL));
  g_assert_cmpuint (count_backups (path, KASSA_BACKUP_BEFORE_UPGRADE), ==, 1);

  g_autoptr (KassaBackup) backup = kassa_backups_find_newest (path);
  g_assert_cmpint (query_file (backup->path, "PRAGMA user_version"), ==, 1);
  g_assert_cmpint (query_file (backup->path, "SELECT count (*) FROM records"), ==, n_records);
}

static void
test_failed_backup_prevents_migration (void)
{
  g_autofree char *path = unpack_old_book ();
  g_autofree char *backup_directory = g_build_filename (g_get_user_data_dir (), "kassa", "backups", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (g_file_set_contents (backup_directory, "not a directory", -1, NULL));

  KassaBook *book = kassa_book_open (path, &error);
  g_assert_no_error (error);
  g_assert_false (kassa_book_check_writable (book, NULL));
  g_object_unref (book);
  g_assert_cmpint (query_file (path, "PRAGMA user_version"), ==, 1);
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/backups/unchanged-book-is-backed-up-once", test_unchanged_book_is_backed_up_once);
  g_test_add_func ("/backups/only-automatic-backups-rotate", test_only_automatic_backups_rotate);
  g_test_add_func ("/backups/restore-keeps-replaced-book", test_restore_keeps_replaced_book);
  g_test_add_func ("/backups/backup-precedes-migration", test_backup_precedes_migration);
  g_test_add_func ("/backups/failed-backup-prevents-migration", test_failed_backup_prevents_migration);
  return g_test_run ();
}
