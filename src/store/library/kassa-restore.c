#include "store/library/kassa-restore.h"

#include "model/kassa-error.h"
#include "store/book/kassa-settings.h"
#include "store/book/kassa-sync-state.h"
#include "store/book/kassa-transaction-private.h"
#include "store/db/kassa-corruption-marker.h"
#include "store/db/kassa-schema.h"
#include "store/library/kassa-backups.h"
#include "store/library/kassa-library.h"
#include "store/replication/kassa-recovery.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

void
kassa_restore_free (KassaRestore *self)
{
  g_clear_object (&self->backup);
  g_free (self->path);
  g_free (self->kept);
  g_free (self);
}

static void
make_separate (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;
  KassaId id = kassa_id_new ();
  g_autofree char *name = kassa_settings_dup_name (db);
  /* Translators: the name of a separate book that is made from a backup of the book %s. */
  g_autofree char *new_name = g_strdup_printf (_ ("%s (From Backup)"), name);

  kassa_sync_state_forget_server (transaction);
  kassa_db_run (db, "UPDATE records SET id = ?, key = ? WHERE type = 'book'", DB_TEXT (id.text),
                DB_KEY (id.text));
  kassa_db_run (db, "UPDATE book SET id = ?", DB_TEXT (id.text));
  /* A name that is too long for the addition stays as it is. */
  kassa_settings_rename (transaction, new_name, NULL);
}

/* Turns a copy of the backup into a book that is whole in its main file. */
static gboolean
prepare_draft (const KassaRestore *self, const char *draft, KassaId *id, GError **error)
{
  g_autoptr (KassaDb) db = kassa_db_open (draft, error);
  KassaTransaction transaction = { 0 };

  if (!db || !kassa_schema_check_backup (db, error) || !kassa_schema_check_integrity (db, error)
      || !kassa_schema_migrate (db, kassa_transaction_upgrade_book, error))
    return FALSE;

  kassa_transaction_begin (&transaction, db);
  if (self->as_copy)
    make_separate (&transaction);
  else
    kassa_recovery_start_from_backup (&transaction);
  kassa_transaction_end (&transaction);
  kassa_transaction_clear_states (&transaction);
  kassa_db_run (db, "PRAGMA wal_checkpoint (TRUNCATE)");

  g_autofree char *text = kassa_db_dup_text (db, "SELECT id FROM book");
  *id = kassa_id_from_string (text);
  return kassa_db_check (db, error);
}

static gboolean
write_draft (const KassaRestore *self, const char *draft, KassaId *id, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (draft);
  g_autofree char *name = g_file_get_parse_name (self->backup);
  g_autoptr (GFileInputStream) in = g_file_read (self->backup, NULL, error);
  g_autoptr (GFileOutputStream) out = in ? g_file_create (file, G_FILE_CREATE_PRIVATE, NULL, error) : NULL;
  g_autoptr (GError) cause = NULL;

  if (!out
      || g_output_stream_splice (G_OUTPUT_STREAM (out), G_INPUT_STREAM (in),
                                 G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET, NULL, error)
             < 0)
    return FALSE;
  if (prepare_draft (self, draft, id, &cause))
    return TRUE;
  if (kassa_error_is_corruption (cause))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is damaged, or is not a Kassa backup"), name);
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
back_up_replaced_book (KassaRestore *self, const KassaId *id, GError **error)
{
  g_autoptr (KassaDb) db = kassa_db_open (self->path, error);
  gboolean outdated;

  if (!db || !kassa_schema_check (db, &outdated, error) || !kassa_schema_check_integrity (db, error))
    return FALSE;
  if (!kassa_db_get_int (db, "SELECT id = ? FROM book", DB_TEXT (id->text)))
    return kassa_fail (error, KASSA_ERROR_EXISTS,
                       _ ("The backup is of another book; open it as a separate book instead"));
  if (kassa_sync_state_is_active (db))
    return kassa_fail (
        error, KASSA_ERROR_EXISTS,
        _ ("The book is shared and sound, and restoring does not take back anyone’s work; open "
           "the backup as a separate book instead"));
  if (!kassa_backups_add (db, KASSA_BACKUP_BEFORE_RESTORE, error))
    return FALSE;

  g_autoptr (KassaBackup) kept = kassa_backups_find_newest (self->path);
  self->kept = kept ? g_steal_pointer (&kept->path) : NULL;
  return TRUE;
}

/* The log goes with its book; left behind, it would be applied to the next. */
static gboolean
move_book (const char *from, const char *to, GError **error)
{
  g_autofree char *log = g_strconcat (from, "-wal", NULL);
  g_autofree char *moved_log = g_strconcat (to, "-wal", NULL);
  g_autofree char *index = g_strconcat (from, "-shm", NULL);
  g_autofree char *note = g_strconcat (from, KASSA_CORRUPTION_MARKER_SUFFIX, NULL);

  if ((g_file_test (from, G_FILE_TEST_EXISTS) && !kassa_file_rename (from, to, error))
      || (g_file_test (log, G_FILE_TEST_EXISTS) && !kassa_file_rename (log, moved_log, error)))
    return FALSE;
  g_unlink (index);
  g_unlink (note);
  return TRUE;
}

static gboolean
replace_book (KassaRestore *self, const char *draft, const KassaId *id, GError **error)
{
  g_autofree char *sync_path = g_strconcat (self->path, KASSA_SYNC_LOCK_SUFFIX, NULL);
  g_autofree char *write_path = g_strconcat (self->path, KASSA_WRITE_LOCK_SUFFIX, NULL);
  g_autoptr (KassaFileLock) sync_lock = kassa_file_lock_acquire (sync_path, NULL, error);
  g_autoptr (KassaFileLock) lock = sync_lock ? kassa_file_lock_acquire (write_path, NULL, error) : NULL;
  g_autofree char *aside = g_strconcat (self->path, ".replaced-", kassa_id_new ().text, NULL);
  g_autoptr (GError) cause = NULL;

  if (!lock)
    return FALSE;

  gboolean exists = g_file_test (self->path, G_FILE_TEST_EXISTS);
  if (exists && !back_up_replaced_book (self, id, &cause) && !kassa_error_is_corruption (cause))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  if (!move_book (self->path, aside, error) || !kassa_file_rename (draft, self->path, error))
    return FALSE;
  if (self->kept)
    kassa_book_remove_files (aside);
  else if (exists)
    self->kept = g_steal_pointer (&aside);
  kassa_file_lock_announce (lock);
  return TRUE;
}

gboolean
kassa_restore_run (KassaRestore *self, GError **error)
{
  g_autofree char *chosen = self->path && !self->as_copy ? g_strdup (self->path) : kassa_library_new_path ();
  KassaId id;

  g_free (self->path);
  self->path = kassa_book_resolve_path (chosen);

  g_autofree char *draft = g_strconcat (self->path, ".", kassa_id_new ().text, NULL);
  gboolean restored = write_draft (self, draft, &id, error) && replace_book (self, draft, &id, error);

  kassa_book_remove_files (draft);
  return restored;
}
