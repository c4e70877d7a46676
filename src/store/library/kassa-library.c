#include "store/library/kassa-library.h"

#include "store/book/kassa-settings.h"
#include "store/budget/kassa-categories.h"
#include "store/db/kassa-schema.h"
#include "store/library/kassa-backups.h"

#define BOOK_SUFFIX ".kassa"

typedef struct
{
  const char *name;
  const KassaCurrency *currency;
} NewBook;

static char *
dup_books_directory (void)
{
  return g_build_filename (g_get_user_data_dir (), "kassa", "books", NULL);
}

static char *
dup_last_used_file (void)
{
  return g_build_filename (g_get_user_state_dir (), "kassa", "last-book", NULL);
}

static void
entry_free (gpointer data)
{
  KassaLibraryEntry *entry = data;

  g_free (entry->path);
  g_free (entry->name);
  g_free (entry);
}

static gboolean
entry_has_path (gconstpointer entry, gconstpointer path)
{
  return g_str_equal (((const KassaLibraryEntry *) entry)->path, path);
}

/* It reads the file without opening it as a book, which would migrate one of an older format. */
static gboolean
read_entry (const char *path, KassaLibraryEntry *entry)
{
  g_autoptr (KassaDb) db = kassa_db_open (path, NULL);

  if (!db || !kassa_schema_check (db, &(gboolean){ FALSE }, NULL))
    return FALSE;

  g_autofree char *id = kassa_db_dup_text (db, "SELECT id FROM book");
  entry->id = kassa_id_from_string (id);
  entry->name = kassa_settings_dup_name (db);
  return kassa_db_check (db, NULL);
}

static void
add_entry (GPtrArray *entries, const char *path)
{
  KassaLibraryEntry *entry = g_new0 (KassaLibraryEntry, 1);
  gboolean is_readable = read_entry (entry->path = kassa_book_resolve_path (path), entry);
  g_autoptr (KassaBackup) backup = is_readable ? NULL : kassa_backups_find_newest (path);

  if (backup)
    {
      entry->id = backup->book;
      g_set_str (&entry->name, backup->book_name);
    }
  if ((is_readable || backup)
      && !g_ptr_array_find_with_equal_func (entries, entry->path, entry_has_path, NULL))
    g_ptr_array_add (entries, entry);
  else
    entry_free (entry);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const KassaLibraryEntry *first = a, *second = b;
  int order = g_utf8_collate (first->name, second->name);

  return order != 0 ? order : strcmp (first->path, second->path);
}

GPtrArray *
kassa_library_list (void)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func (entry_free);
  g_autofree char *directory = dup_books_directory ();
  g_autofree char *last_used = kassa_library_dup_last_used ();
  g_autoptr (GDir) dir = g_dir_open (directory, 0, NULL);

  for (const char *name; dir && (name = g_dir_read_name (dir));)
    {
      g_autofree char *path = g_build_filename (directory, name, NULL);

      if (g_str_has_suffix (name, BOOK_SUFFIX))
        add_entry (entries, path);
    }
  if (last_used)
    add_entry (entries, last_used);
  g_ptr_array_sort_values (entries, compare_entries);
  return entries;
}

char *
kassa_library_new_path (void)
{
  g_autofree char *directory = dup_books_directory ();

  g_mkdir_with_parents (directory, 0700);
  return g_strconcat (directory, G_DIR_SEPARATOR_S, kassa_id_new ().text, BOOK_SUFFIX, NULL);
}

gboolean
kassa_library_fill_book (KassaTransaction *transaction, const char *name, const KassaCurrency *currency,
                         GError **error)
{
  return kassa_settings_create (transaction, name, currency, error)
         && kassa_categories_add_starters (transaction, error);
}

static gboolean
fill_new_book (KassaTransaction *transaction, gpointer data, GError **error)
{
  const NewBook *book = data;

  return kassa_library_fill_book (transaction, book->name, book->currency, error);
}

KassaBook *
kassa_library_create (const char *path, const char *name, const KassaCurrency *currency, GError **error)
{
  g_autofree char *chosen = path ? g_strdup (path) : kassa_library_new_path ();

  return kassa_book_create (chosen, kassa_id_new ().text, fill_new_book, &(NewBook){ name, currency }, error);
}

char *
kassa_library_dup_last_used (void)
{
  g_autofree char *file = dup_last_used_file ();
  g_autofree char *path = NULL;

  if (!g_file_get_contents (file, &path, NULL, NULL) || !g_file_test (path, G_FILE_TEST_EXISTS))
    return NULL;
  return g_steal_pointer (&path);
}

void
kassa_library_set_last_used (KassaBook *book)
{
  g_autofree char *known = kassa_library_dup_last_used ();
  g_autofree char *file = dup_last_used_file ();
  g_autofree char *directory = g_path_get_dirname (file);

  if (g_strcmp0 (known, kassa_book_get_path (book)) == 0)
    return;
  g_mkdir_with_parents (directory, 0700);
  g_file_set_contents_full (file, kassa_book_get_path (book), -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}
