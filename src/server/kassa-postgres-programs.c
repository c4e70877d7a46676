#include "server/kassa-postgres-programs.h"

#include <glob.h>

#define OLDEST_MAJOR 15

static char *
read_output (const char *program, const char *argument)
{
  const char *argv[] = { program, argument, NULL };
  char *output = NULL;

  if (!g_spawn_sync ("/", (char **) argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                     &output, NULL, NULL, NULL))
    return NULL;
  return g_strchomp (output);
}

static gboolean
is_suitable (const char *directory, int requested)
{
  g_autofree char *program = g_build_filename (directory, "postgres", NULL);
  g_autofree char *banner = g_path_is_absolute (directory) ? read_output (program, "--version") : NULL;
  gint64 major = banner != NULL ? g_ascii_strtoll (banner + strcspn (banner, "0123456789"), NULL, 10) : 0;

  return requested != 0 ? major == requested : major >= OLDEST_MAJOR;
}

static char *
find_on_path (int major)
{
  g_autofree char *initdb = g_find_program_in_path ("initdb");
  g_autofree char *directory = initdb != NULL ? g_path_get_dirname (initdb) : NULL;

  return directory != NULL && is_suitable (directory, major) ? g_steal_pointer (&directory) : NULL;
}

static char *
find_by_pg_config (int major)
{
  g_autofree char *directory = read_output ("pg_config", "--bindir");

  return directory != NULL && is_suitable (directory, major) ? g_steal_pointer (&directory) : NULL;
}

static char *
find_in_debian_directories (int major)
{
  glob_t directories = { 0 };
  char *found = NULL;

  glob ("/usr/lib/postgresql/*/bin", 0, NULL, &directories);
  for (size_t i = directories.gl_pathc; i > 0 && found == NULL; i--)
    if (is_suitable (directories.gl_pathv[i - 1], major))
      found = g_strdup (directories.gl_pathv[i - 1]);
  globfree (&directories);
  return found;
}

char *
kassa_find_postgres_programs (int major, GError **error)
{
  const char *configured = g_getenv ("KASSA_POSTGRES_BINDIR");
  char *directory;

  if (configured != NULL && is_suitable (configured, major))
    return g_strdup (configured);
  if (configured == NULL
      && ((directory = find_on_path (major)) != NULL || (directory = find_by_pg_config (major)) != NULL
          || (directory = find_in_debian_directories (major)) != NULL))
    return directory;

  if (major != 0)
    g_set_error (
        error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
        "The data was written by PostgreSQL %d, which is not installed, and there is no automatic backup. "
        "Run this server once with that version",
        major);
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 "PostgreSQL %d or later is not installed. Install it, or name a database with --database",
                 OLDEST_MAJOR);
  return NULL;
}
