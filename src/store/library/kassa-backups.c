#include "store/library/kassa-backups.h"

#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-settings.h"
#include "store/book/kassa-sync-state.h"
#include "store/book/kassa-transaction-private.h"
#include "store/db/kassa-corruption-marker.h"
#include "store/db/kassa-schema.h"
#include "store/organize/kassa-scope-changes.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define HOUR ((gint64) 3600)
#define DAY (24 * HOUR)
#define KEPT_LATEST 3
#define KEPT_DAYS 7
#define KEPT_MONTHS 6
#define KEPT_BYTES ((goffset) 2000 * 1000 * 1000)

static const char *const kind_names[] = { "automatic", "before-upgrade", "before-restore", NULL };

const char *
kassa_backup_kind_to_string (KassaBackupKind kind)
{
  return kind_names[kind];
}

void
kassa_backup_free (KassaBackup *self)
{
  g_free (self->path);
  g_free (self->book_name);
  g_free (self);
}

static goffset
get_file_size (const char *path)
{
  GStatBuf file;

  return g_stat (path, &file) == 0 ? file.st_size : 0;
}

gboolean
kassa_path_is_from_portal (const char *path)
{
  g_autofree char *documents = g_build_filename (g_get_user_runtime_dir (), "doc/", NULL);

  return g_str_has_prefix (path, documents) || g_str_has_prefix (path, "/run/flatpak/doc/");
}

gboolean
kassa_file_rename (const char *from, const char *to, GError **error)
{
  g_autofree char *directory = g_path_get_dirname (to);

  if (g_rename (from, to) != 0)
    return kassa_fail (error, KASSA_ERROR_STORAGE, _ ("The book’s file cannot be read or written: %s"),
                       g_strerror (errno));

  g_autofd int fd = open (directory, O_RDONLY | O_CLOEXEC);
  if (fd >= 0)
    fsync (fd);
  return TRUE;
}

static char *
dup_directory (const char *book_path)
{
  g_autofree char *resolved = kassa_book_resolve_path (book_path);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, resolved, -1);

  return g_strdup_printf ("%s/kassa/backups/%.16s", g_get_user_data_dir (), digest);
}

/* A name is the time and the kind, as in "20270104T113000.123456Z_automatic.kassa-backup". */
static KassaBackup *
read_backup (const char *directory, const char *name)
{
  g_autofree char *stem = g_strndup (name, strlen (name) - strlen (KASSA_BACKUP_SUFFIX));
  g_auto (GStrv) words = g_strsplit (stem, "_", 2);
  g_autoptr (GDateTime) time =
      g_strv_length (words) == 2 ? g_date_time_new_from_iso8601 (words[0], NULL) : NULL;
  int kind = time ? kassa_text_find (kind_names, words[1]) : -1;
  g_autoptr (KassaBackup) self = g_new0 (KassaBackup, 1);

  self->path = g_build_filename (directory, name, NULL);

  g_autoptr (KassaDb) db = kind >= 0 ? kassa_db_open (self->path, NULL) : NULL;
  if (!db || kassa_corruption_marker_exists (self->path))
    return NULL;

  g_autofree char *id = kassa_db_dup_text (db, "SELECT id FROM book");
  self->kind = kind;
  self->made_at = g_date_time_to_unix (time);
  self->size = get_file_size (self->path);
  self->book = kassa_id_from_string (id);
  self->book_name = kassa_settings_dup_name (db);
  return kassa_db_check (db, NULL) ? g_steal_pointer (&self) : NULL;
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return strcmp (b, a);
}

static GPtrArray *
list_backups (const char *book_path, guint limit)
{
  GPtrArray *backups = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_backup_free);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *directory = dup_directory (book_path);
  g_autoptr (GDir) dir = g_dir_open (directory, 0, NULL);

  for (const char *name; dir && (name = g_dir_read_name (dir));)
    if (g_str_has_suffix (name, KASSA_BACKUP_SUFFIX))
      g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort_values (names, compare_newest_first);
  for (guint i = 0; i < names->len && backups->len < limit; i++)
    {
      KassaBackup *backup = read_backup (directory, names->pdata[i]);

      if (backup)
        g_ptr_array_add (backups, backup);
    }
  return backups;
}

GPtrArray *
kassa_backups_list (const char *book_path)
{
  return list_backups (book_path, G_MAXUINT);
}

KassaBackup *
kassa_backups_find_newest (const char *book_path)
{
  g_autoptr (GPtrArray) backups = list_backups (book_path, 1);

  return backups->len > 0 ? g_ptr_array_steal_index (backups, 0) : NULL;
}

static char *
dup_identity (KassaDb *db)
{
  return kassa_db_dup_text (db, "SELECT id || (stage = 'private') FROM book");
}

static gint64
get_stamp (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT stamp FROM book");
}

static gint64
count_records (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT max (row) FROM records");
}

gboolean
kassa_backups_are_due (KassaDb *db)
{
  if (kassa_sync_state_is_incomplete (db))
    return FALSE;

  g_autoptr (KassaBackup) newest = kassa_backups_find_newest (kassa_db_get_path (db));
  g_autoptr (KassaDb) last =
      newest && newest->kind == KASSA_BACKUP_AUTOMATIC ? kassa_db_open (newest->path, NULL) : NULL;
  if (!last)
    return TRUE;

  g_autofree char *identity = dup_identity (db);
  g_autofree char *last_identity = dup_identity (last);
  gint64 age = ABS (g_get_real_time () / G_USEC_PER_SEC - newest->made_at);

  return g_strcmp0 (identity, last_identity) != 0
         || (get_stamp (db) != get_stamp (last)
             && (age >= (newest->size > KASSA_LARGE_BOOK ? DAY : HOUR)
                 || count_records (db) >= 2 * count_records (last)));
}

/* One backup of a book is made at a time, in the directory's file "draft". */
static KassaFileLock *
lock_directory (const char *directory, gboolean wait, GError **error)
{
  g_autofree char *path = g_build_filename (directory, "lock", NULL);
  g_autoptr (GCancellable) at_once = g_cancellable_new ();

  g_cancellable_cancel (at_once);
  g_mkdir_with_parents (directory, 0700);
  return kassa_file_lock_acquire (path, wait ? NULL : at_once, error);
}

static char *
write_draft (KassaDb *db, const char *directory, const char *name, GError **error)
{
  g_autofree char *draft = g_build_filename (directory, name, NULL);
  g_autoptr (KassaDb) copy = NULL;

  kassa_book_remove_files (draft);
  if (!kassa_schema_check_integrity (db, error)
      || !g_file_set_contents_full (draft, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error))
    return NULL;
  kassa_db_run (db, "VACUUM INTO ?", DB_TEXT (draft));
  if (kassa_db_check (db, error) && (copy = kassa_db_open (draft, error))
      && kassa_schema_mark_backup (copy, error))
    return g_steal_pointer (&draft);
  kassa_book_remove_files (draft);
  return NULL;
}

static gboolean
add_backup (KassaDb *db, const char *directory, KassaBackupKind kind, GError **error)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *time = g_date_time_format (now, "%Y%m%dT%H%M%S.%fZ");
  g_autofree char *path =
      g_strconcat (directory, "/", time, "_", kind_names[kind], KASSA_BACKUP_SUFFIX, NULL);
  g_autofree char *draft = write_draft (db, directory, "draft", error);

  return draft && kassa_file_rename (draft, path, error);
}

gboolean
kassa_backups_add (KassaDb *db, KassaBackupKind kind, GError **error)
{
  g_autofree char *directory = dup_directory (kassa_db_get_path (db));
  g_autoptr (KassaFileLock) lock = lock_directory (directory, TRUE, error);

  return lock && add_backup (db, directory, kind, error);
}

/* Keeps the latest, and the last of each recent day and month that has one. Another book that was once at
 * this path keeps its own. */
static void
rotate_backups (KassaDb *db)
{
  g_autoptr (GPtrArray) backups = kassa_backups_list (kassa_db_get_path (db));
  g_autofree char *id = kassa_db_dup_text (db, "SELECT id FROM book");
  gint64 last_day = -1, last_month = -1;
  int n_seen = 0, n_days = 0, n_months = 0;
  goffset size = 0;

  for (guint i = 0; i < backups->len; i++)
    {
      const KassaBackup *backup = backups->pdata[i];
      gint64 day = backup->made_at / DAY, month = day / 30;

      if (backup->kind != KASSA_BACKUP_AUTOMATIC || g_strcmp0 (backup->book.text, id) != 0)
        continue;

      gboolean of_a_day = day != last_day && n_days++ < KEPT_DAYS;
      gboolean of_a_month = month != last_month && n_months++ < KEPT_MONTHS;

      if (n_seen++ < KEPT_LATEST || ((of_a_day || of_a_month) && size + backup->size <= KEPT_BYTES))
        size += backup->size;
      else
        g_unlink (backup->path);
      last_day = day;
      last_month = month;
    }
}

gboolean
kassa_backups_add_if_due (KassaBook *book, gpointer unused, GError **error)
{
  g_autoptr (KassaDb) db = kassa_book_connect (book, error);

  if (!db)
    return FALSE;

  if (kassa_corruption_marker_exists (kassa_db_get_path (db)) && !kassa_schema_check_integrity (db, error))
    return FALSE;

  g_autofree char *directory = dup_directory (kassa_db_get_path (db));
  g_autoptr (GError) refusal = NULL;
  g_autoptr (KassaFileLock) lock = lock_directory (directory, FALSE, &refusal);

  if (!lock && !g_error_matches (refusal, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return FALSE;
    }
  if (!lock || !kassa_backups_are_due (db))
    return kassa_db_check (db, error);
  if (!add_backup (db, directory, KASSA_BACKUP_AUTOMATIC, error))
    return FALSE;
  rotate_backups (db);
  return TRUE;
}

/* SQLite cannot work on a file from the document portal, so the draft is made at home. If that disk is full,
 * it is made beside the target, or for the portal among the temporary files. */
static char *
write_draft_for (KassaDb *db, GFile *file, KassaFileLock **lock, GError **error)
{
  g_autofree char *directory = dup_directory (kassa_db_get_path (db));

  *lock = lock_directory (directory, TRUE, NULL);

  char *draft = *lock ? write_draft (db, directory, "draft", NULL) : NULL;
  if (draft)
    return draft;

  const char *target = g_file_peek_path (file);
  g_autofree char *fallback = target && !kassa_path_is_from_portal (target) ? g_path_get_dirname (target)
                                                                            : g_strdup (g_get_tmp_dir ());
  g_autofree char *name = g_strconcat (".kassa-draft-", kassa_id_new ().text, NULL);
  return write_draft (db, fallback, name, error);
}

static gboolean
erase_private_records (const char *draft, GError **error)
{
  g_autoptr (KassaDb) db = kassa_db_open (draft, error);
  KassaTransaction transaction = { 0 };

  if (!db)
    return FALSE;
  kassa_transaction_begin (&transaction, db);
  kassa_private_records_erase (&transaction);
  kassa_transaction_end (&transaction);
  kassa_transaction_clear_states (&transaction);
  kassa_db_run_script (db, "VACUUM");
  return kassa_db_check (db, error);
}

gboolean
kassa_backup_save (KassaBook *book, GFile *file, GError **error)
{
  g_autoptr (KassaDb) db = kassa_book_connect (book, error);
  g_autoptr (KassaFileLock) lock = NULL;
  g_autofree char *draft = db ? write_draft_for (db, file, &lock, error) : NULL;

  if (!draft)
    return FALSE;

  gboolean is_ready =
      kassa_book_get_view (book) != KASSA_VIEW_HOUSEHOLD || erase_private_records (draft, error);
  g_autoptr (GMappedFile) bytes = is_ready ? g_mapped_file_new (draft, FALSE, error) : NULL;
  g_unlink (draft);
  return bytes
         && g_file_replace_contents (file, g_mapped_file_get_contents (bytes),
                                     g_mapped_file_get_length (bytes), NULL, FALSE, G_FILE_CREATE_PRIVATE,
                                     NULL, NULL, error);
}

/* A migration that has no room is attempted at every opening, and these backups are never rotated. */
static gboolean
has_current_upgrade_backup (KassaDb *db)
{
  g_autoptr (KassaBackup) newest = kassa_backups_find_newest (kassa_db_get_path (db));
  g_autoptr (KassaDb) last =
      newest && newest->kind == KASSA_BACKUP_BEFORE_UPGRADE ? kassa_db_open (newest->path, NULL) : NULL;

  return last && get_stamp (db) == get_stamp (last)
         && kassa_db_get_int (db, "SELECT id = ? FROM book", DB_TEXT (newest->book.text));
}

static gboolean
back_up_before_upgrade (KassaDb *db, GError **error)
{
  return has_current_upgrade_backup (db) || kassa_backups_add (db, KASSA_BACKUP_BEFORE_UPGRADE, error);
}

const KassaFeature kassa_backups_feature = { .before_upgrade = back_up_before_upgrade };
