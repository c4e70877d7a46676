#pragma once

#include "store/book/kassa-book.h"

/* A backup is a checked copy of a book in one file, marked so that it cannot be opened as a book. Those that
 * Kassa makes by itself are in a directory named after the book's path, which a damaged book still has.
 *
 * Making one reads the whole book, so the window does it on a worker thread. */

#define KASSA_BACKUP_SUFFIX ".kassa-backup"
/* A book above this many bytes takes noticeable time to back up. */
#define KASSA_LARGE_BOOK ((goffset) 20 * 1000 * 1000)

typedef enum
{
  KASSA_BACKUP_AUTOMATIC, /* only these rotate */
  KASSA_BACKUP_BEFORE_UPGRADE,
  KASSA_BACKUP_BEFORE_RESTORE,
} KassaBackupKind;

typedef struct
{
  char *path;
  KassaBackupKind kind;
  gint64 made_at; /* in Unix seconds */
  goffset size;
  KassaId book;
  char *book_name;
} KassaBackup;

const char *kassa_backup_kind_to_string (KassaBackupKind kind);
void kassa_backup_free (KassaBackup *self);
/* The KassaBackup that can be read, newest first. The book itself need not exist. */
GPtrArray *kassa_backups_list (const char *book_path);
/* NULL if there is none. */
KassaBackup *kassa_backups_find_newest (const char *book_path);
/* Cheap. Whether the book has changed, and its last backup is old or far behind. */
gboolean kassa_backups_are_due (KassaDb *db);
/* Adds a backup to the book's directory. */
gboolean kassa_backups_add (KassaDb *db, KassaBackupKind kind, GError **error);
/* A KassaReadFunc. Adds an automatic backup if one is due and nobody else is at it, and drops old ones. */
gboolean kassa_backups_add_if_due (KassaBook *book, gpointer unused, GError **error);
/* In the Household view it leaves the private records out. A failure leaves an existing `file` as it was. */
gboolean kassa_backup_save (KassaBook *book, GFile *file, GError **error);

gboolean kassa_path_is_from_portal (const char *path);
/* Renames durably. */
gboolean kassa_file_rename (const char *from, const char *to, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBackup, kassa_backup_free)
