#include "server/kassa-automatic-backups.h"

#include <glib/gstdio.h>

#include "server/kassa-backup.h"
#include "server/kassa-migrate.h"
#include "server/kassa-plaintext-purge.h"

#define SNAPSHOT_NAME "snapshot"
#define DAILY_SUFFIX ".backup"
#define KEPT_DAILY_COUNT 7
/* The newest daily backup is kept whatever its size. */
#define KEPT_DAILY_BYTES ((goffset) 2000 * 1000 * 1000)
#define INTERVAL (5 * G_TIME_SPAN_MINUTE)

struct _KassaBackupScheduler
{
  char *directory;
  char *url;
  GThread *thread;
  GAsyncQueue *stop_requests;
  /* PostgreSQL's next transaction ID when each was last written. Only a write advances it. */
  char *snapshot_position;
  char *daily_position;
};

/* With no `name` it is the directory of the backups. */
static char *
build_path (const char *directory, const char *name)
{
  return g_build_filename (directory, "backups", name, NULL);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return strcmp (b, a);
}

/* The paths of the files whose name matches `pattern`. */
static GPtrArray *
list_files (const char *directory, const char *pattern)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *path = build_path (directory, NULL);
  g_autoptr (GDir) entries = g_dir_open (path, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_pattern_match_simple (pattern, name))
      g_ptr_array_add (paths, build_path (directory, name));
  g_ptr_array_sort_values (paths, compare_newest_first);
  return paths;
}

/* Root may administer a server that another user runs, and that user has to read the backups. */
static void
adopt_directory_owner (const char *directory, const char *path)
{
  GStatBuf status;

  if (geteuid () == 0 && g_stat (directory, &status) == 0 && lchown (path, status.st_uid, status.st_gid) != 0)
    g_printerr ("Cannot change the owner of %s\n", path);
}

static gboolean
write_backup (const char *directory, const char *url, KassaBackupKind kind, const char *name)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PGconn) connection = kassa_database_connect (url, &error);
  g_autofree char *parent = build_path (directory, NULL);
  g_autofree char *path = build_path (directory, name);

  if (g_mkdir (parent, 0700) == 0)
    adopt_directory_owner (directory, parent);
  if (connection == NULL || !kassa_backup_write (connection, kind, path, &error))
    {
      g_printerr ("The automatic backup failed. %s\n", error->message);
      return FALSE;
    }
  adopt_directory_owner (directory, path);
  return TRUE;
}

gboolean
kassa_automatic_backups_write_snapshot (const char *directory, const char *url)
{
  return write_backup (directory, url, KASSA_BACKUP_SNAPSHOT, SNAPSHOT_NAME);
}

static gboolean
restore_backup (const char *url, KassaBackupKind kind, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PGconn) connection = kassa_database_connect (url, &error);
  guint migration_count;

  if (connection != NULL && kassa_migrate (connection, &migration_count, &error)
      && kassa_backup_restore (connection, kind, path, &error))
    return TRUE;
  g_printerr ("%s\n", error->message);
  return FALSE;
}

/* The newest readable daily backup supplies the receipts, and the snapshot everything else. */
static gboolean
fill_database (const char *directory, const char *url, GError **error)
{
  g_autoptr (GPtrArray) daily = list_files (directory, "*" DAILY_SUFFIX);
  g_autofree char *snapshot = build_path (directory, SNAPSHOT_NAME);
  gboolean has_daily = FALSE;

  for (guint i = 0; i < daily->len && !has_daily; i++)
    has_daily = restore_backup (url, KASSA_BACKUP_FULL, daily->pdata[i]);
  if (restore_backup (url, KASSA_BACKUP_SNAPSHOT, snapshot) || has_daily)
    return TRUE;
  g_set_error (
      error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
      "The data cannot be carried over to this version of PostgreSQL, because no backup in %s/backups "
      "could be restored",
      directory);
  return FALSE;
}

char *
kassa_automatic_backups_start_cluster (KassaCluster *cluster, const char *directory, GError **error)
{
  g_autofree char *snapshot = build_path (directory, SNAPSHOT_NAME);
  g_autofree char *url = NULL;

  if (!kassa_cluster_start (cluster, g_file_test (snapshot, G_FILE_TEST_EXISTS), error)
      || (url = kassa_cluster_await (cluster, error)) == NULL)
    return NULL;
  if (kassa_cluster_is_replacing (cluster)
      && (!fill_database (directory, url, error) || !kassa_cluster_finish_replacing (cluster, error)))
    return NULL;
  return g_steal_pointer (&url);
}

static void
delete_old_backups (const char *directory)
{
  g_autoptr (GPtrArray) daily = list_files (directory, "*" DAILY_SUFFIX);
  goffset total_size = 0;
  GStatBuf status;

  for (guint i = 0; i < daily->len; i++)
    {
      total_size += g_stat (daily->pdata[i], &status) == 0 ? status.st_size : 0;
      if (i >= KEPT_DAILY_COUNT || (i > 0 && total_size > KEPT_DAILY_BYTES))
        g_unlink (daily->pdata[i]);
    }
}

/* A process that was killed while it wrote a backup leaves its temporary file. */
static void
delete_temporary_files (const char *directory)
{
  static const char *const patterns[] = { SNAPSHOT_NAME ".??????", "*" DAILY_SUFFIX ".??????" };

  for (guint i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      g_autoptr (GPtrArray) paths = list_files (directory, patterns[i]);

      for (guint j = 0; j < paths->len; j++)
        g_unlink (paths->pdata[j]);
    }
}

static void
write_daily_if_due (KassaBackupScheduler *self, const char *position)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name = g_date_time_format (now, "%F" DAILY_SUFFIX);
  g_autofree char *path = build_path (self->directory, name);

  if (g_strcmp0 (position, self->daily_position) == 0 || g_file_test (path, G_FILE_TEST_EXISTS)
      || !write_backup (self->directory, self->url, KASSA_BACKUP_FULL, name))
    return;
  g_set_str (&self->daily_position, position);
  delete_old_backups (self->directory);
}

static void
write_due_backups (KassaBackupScheduler *self, gboolean is_stopping)
{
  g_autoptr (PGconn) connection = kassa_database_connect (self->url, NULL);
  g_autoptr (PGresult) state =
      connection != NULL
          ? kassa_database_query (
                connection,
                "select pg_snapshot_xmax(pg_current_snapshot()), exists (select from kassa.books)", NULL,
                NULL)
          : NULL;

  if (state == NULL)
    return;

  const char *position = PQgetvalue (state, 0, 0);
  kassa_plaintext_purge_if_due (connection);
  if (g_strcmp0 (position, self->snapshot_position) != 0
      && kassa_automatic_backups_write_snapshot (self->directory, self->url))
    g_set_str (&self->snapshot_position, position);
  if (!is_stopping && g_str_equal (PQgetvalue (state, 0, 1), "t"))
    write_daily_if_due (self, position);
}

static gpointer
run_scheduler (gpointer data)
{
  KassaBackupScheduler *self = data;

  delete_temporary_files (self->directory);
  do
    write_due_backups (self, FALSE);
  while (g_async_queue_timeout_pop (self->stop_requests, INTERVAL) == NULL);
  write_due_backups (self, TRUE);
  return NULL;
}

KassaBackupScheduler *
kassa_backup_scheduler_new (const char *directory, const char *url)
{
  KassaBackupScheduler *self = g_new0 (KassaBackupScheduler, 1);

  self->directory = g_strdup (directory);
  self->url = g_strdup (url);
  self->stop_requests = g_async_queue_new ();
  self->thread = g_thread_new ("kassa-backups", run_scheduler, self);
  return self;
}

void
kassa_backup_scheduler_free (KassaBackupScheduler *self)
{
  g_async_queue_push (self->stop_requests, self);
  g_thread_join (self->thread);
  g_async_queue_unref (self->stop_requests);
  g_free (self->snapshot_position);
  g_free (self->daily_position);
  g_free (self->url);
  g_free (self->directory);
  g_free (self);
}
