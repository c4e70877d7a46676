#include "cli/kassa-cli-backups.h"

#include "formats/kassa-book-file.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/db/kassa-corruption-marker.h"
#include "store/library/kassa-backups.h"
#include "store/library/kassa-library.h"
#include "store/library/kassa-restore.h"

#include <glib/gi18n.h>
#include <sys/resource.h>

#define BACKGROUND_PRIORITY 19

static char *
dup_book_path (KassaCli *cli)
{
  return cli->book_path ? kassa_book_resolve_path (cli->book_path) : kassa_library_dup_last_used ();
}

static char *
format_time (const KassaBackup *backup)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (backup->made_at);

  return g_date_time_format (time, "%F %T");
}

static void
leave_terminal (gpointer data)
{
  setsid ();
  setpriority (PRIO_PROCESS, 0, BACKGROUND_PRIORITY);
}

/* A large book is left to a process of its own, so that the prompt comes back at once. */
static gboolean
back_up_after_writing (KassaCli *cli, GError **error)
{
  const char *path = kassa_book_get_path (cli->book);
  KassaDb *db = kassa_book_get_db (cli->book);
  const char *command[] = { "/proc/self/exe", "--book", path, "backup", "auto", NULL };

  if (!kassa_backups_are_due (db))
    return TRUE;
  if (kassa_db_get_size (db) <= KASSA_LARGE_BOOK)
    return kassa_backups_add_if_due (cli->book, NULL, error);
  return g_spawn_async (NULL, (GStrv) command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                        leave_terminal, NULL, NULL, error);
}

static void
name_newest_backup (KassaCli *cli)
{
  g_autofree char *path = dup_book_path (cli);
  g_autoptr (KassaBackup) newest = path ? kassa_backups_find_newest (path) : NULL;

  if (!newest)
    return;

  g_autofree char *time = format_time (newest);
  g_autofree char *text = g_strdup_printf (
      _ ("The book’s newest backup is from %s, and “backup restore” brings it back: %s"), time, newest->path);
  kassa_cli_warn (text);
}

void
kassa_cli_look_after_book (KassaCli *cli, const GError *error)
{
  g_autoptr (GError) failure = NULL;

  kassa_book_checkpoint_all ();
  if (cli->book && kassa_book_has_written (cli->book) && !back_up_after_writing (cli, &failure))
    {
      g_prefix_error (&failure, _ ("Could not back up the book: "));
      kassa_cli_warn (failure->message);
    }

  gboolean is_reported = kassa_error_is_corruption (error) || kassa_error_is_corruption (failure);
  gboolean noted = cli->book && kassa_corruption_marker_exists (kassa_book_get_path (cli->book));
  if (noted && !is_reported)
    kassa_cli_warn (_ ("The book’s file is damaged"));
  if (noted || is_reported)
    name_newest_backup (cli);
  if (g_error_matches (error, KASSA_ERROR, KASSA_ERROR_IS_BACKUP))
    kassa_cli_warn (_ ("“backup restore FILE” restores it, and with --copy makes a separate book of it"));
}

static gboolean
run_backups (KassaCli *cli, GError **error)
{
  if (!kassa_cli_parse (cli, NULL, error, NULL))
    return FALSE;

  g_autofree char *path = dup_book_path (cli);
  g_autoptr (GPtrArray) backups = path ? kassa_backups_list (path) : g_ptr_array_new ();
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < backups->len; i++)
    {
      const KassaBackup *backup = backups->pdata[i];
      g_autofree char *time = format_time (backup);

      kassa_cli_add_row (rows, "time", time, "kind", kassa_backup_kind_to_string (backup->kind), "file",
                         backup->path, NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "time", "kind", "file", NULL }, error);
}

static gboolean
run_save (KassaCli *cli, GError **error)
{
  const char *path = NULL;

  if (!kassa_cli_start (cli, NULL, error, &path, NULL))
    return FALSE;

  g_autoptr (GFile) file = g_file_new_for_path (path);
  if (!kassa_file_check_overwrite (file, error) || !kassa_backup_save (cli->book, file, error))
    return FALSE;
  kassa_cli_warn_of_private_data (cli);
  return kassa_cli_print (cli, kassa_json_new_strings ("file", path, NULL), NULL);
}

/* In the background it must not make its book the one used last, so it lets go of it. */
static gboolean
run_auto (KassaCli *cli, GError **error)
{
  gboolean done =
      kassa_cli_start (cli, NULL, error, NULL) && kassa_backups_add_if_due (cli->book, NULL, error);

  g_clear_object (&cli->book);
  return done && kassa_cli_print (cli, json_object_new (), NULL);
}

static gboolean
run_restore (KassaCli *cli, GError **error)
{
  g_autoptr (KassaRestore) restore = g_new0 (KassaRestore, 1);
  const char *file = NULL;
  const GOptionEntry options[] = {
    KASSA_FLAG ("copy", &restore->as_copy, N_ ("Make a separate private book, and leave this one as it is")),
    { NULL },
  };

  if (!kassa_cli_parse (cli, options, error, &file, NULL))
    return FALSE;
  restore->path = dup_book_path (cli);

  g_autoptr (KassaBackup) newest = !file && restore->path ? kassa_backups_find_newest (restore->path) : NULL;
  if (!file && !newest)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("The book has no backup; name a backup’s file"));
  restore->backup = g_file_new_for_path (file ? file : newest->path);
  if (!kassa_restore_run (restore, error))
    {
      if (g_error_matches (*error, KASSA_ERROR, KASSA_ERROR_EXISTS))
        kassa_cli_warn (_ ("--copy makes a separate book of a backup"));
      return FALSE;
    }
  if (!restore->as_copy && !(cli->book = kassa_book_open (restore->path, error)))
    return FALSE;

  g_autofree char *text = restore->kept ? g_strdup_printf (_ ("Restored %s; the replaced book is kept as %s"),
                                                           restore->path, restore->kept)
                                        : g_strdup_printf (_ ("Restored %s"), restore->path);
  JsonObject *result = kassa_json_new_strings ("book", restore->path, NULL);
  json_object_set_string_member (result, "kept", restore->kept);
  return kassa_cli_print (cli, result, text);
}

const KassaCommand kassa_backup_commands[] = {
  { "backups", "", N_ ("List the book’s automatic backups, newest first"), run_backups },
  { "backup save", "FILE", N_ ("Check the book and write all of it to one file"), run_save },
  { "backup restore", "[FILE]", N_ ("Restore a backup, by default the newest, and keep the replaced book"),
    run_restore },
  { "backup auto", "", N_ ("Make an automatic backup if one is due"), run_auto },
  { NULL },
};
