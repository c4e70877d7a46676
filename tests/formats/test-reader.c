#include "formats/kassa-book-file.h"
#include "formats/kassa-reader.h"
#include "model/kassa-application-id.h"

#include <sqlite3.h>

static void
test_book_detection (void)
{
  static const struct
  {
    const char *script;
    gboolean expected;
  } cases[] = {
    { "CREATE TABLE t (a); PRAGMA application_id = " G_STRINGIFY (KASSA_BOOK_APPLICATION_ID), TRUE },
    { "CREATE TABLE t (a); PRAGMA application_id = " G_STRINGIFY (KASSA_BACKUP_APPLICATION_ID), TRUE },
    /* Without a checkpoint. */
    { "PRAGMA journal_mode = WAL; CREATE TABLE t (a); PRAGMA application_id = " G_STRINGIFY (
          KASSA_BOOK_APPLICATION_ID),
      TRUE },
    { "CREATE TABLE splits (a)", FALSE },
    { "CREATE TABLE t (a); PRAGMA application_id = 1", FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GFileIOStream) stream = NULL;
      g_autoptr (GFile) file = g_file_new_tmp (NULL, &stream, NULL);
      sqlite3 *db;

      g_assert_cmpint (sqlite3_open (g_file_peek_path (file), &db), ==, SQLITE_OK);
      g_assert_cmpint (sqlite3_exec (db, cases[i].script, NULL, NULL, NULL), ==, SQLITE_OK);
      g_assert_cmpint (kassa_file_is_book (file), ==, cases[i].expected);
      sqlite3_close (db);
      g_file_delete (file, NULL, NULL);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reader/book-detection", test_book_detection);
  return g_test_run ();
}
