#include "server/kassa-migrate.h"

#define SQL_ROOT "/kassa/sql/"

static gboolean
run_file (PGconn *connection, const char *name, GError **error)
{
  g_autofree char *path = g_strconcat (SQL_ROOT, name, NULL);
  g_autoptr (GBytes) sql = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  if (kassa_database_run (connection, g_bytes_get_data (sql, NULL), error))
    return TRUE;
  g_prefix_error (error, "Cannot install %s. ", name);
  return FALSE;
}

static gboolean
has_schema (PGconn *connection, const char *schema, gboolean *present, GError **error)
{
  g_autoptr (PGresult) result = kassa_database_query (connection, "select to_regnamespace($1) is not null",
                                                      KASSA_PARAMS (schema), error);

  *present = kassa_result_is_true (result);
  return result != NULL;
}

static gboolean
shim_schema (PGconn *connection, const char *schema, GError **error)
{
  g_autofree char *name = g_strdup_printf ("shim/%s.sql", schema);
  gboolean present;

  return has_schema (connection, schema, &present, error) && (present || run_file (connection, name, error));
}

static gboolean
prepare_database (PGconn *connection, GError **error)
{
  gboolean prepared;
  gboolean suitable;

  if (!kassa_database_ask (connection,
                           "select current_setting('server_encoding') = 'UTF8'"
                           " and current_setting('server_version_num')::int >= 150000",
                           &suitable, error)
      || !has_schema (connection, "kassa", &prepared, error))
    return FALSE;
  if (!suitable)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   "Kassa needs PostgreSQL 15 or later, and a database with the encoding UTF8");
      return FALSE;
    }
  return prepared
         || (run_file (connection, "shim/roles.sql", error) && shim_schema (connection, "auth", error)
             && shim_schema (connection, "realtime", error)
             && kassa_database_run (
                 connection, "create schema kassa; create table kassa.migrations (name text primary key)",
                 error));
}

static gboolean
refuse_newer_database (PGconn *connection, GError **error)
{
  g_autoptr (PGresult) applied =
      kassa_database_query (connection, "select name from kassa.migrations", NULL, error);

  for (int row = 0; row < PQntuples (applied); row++)
    {
      g_autofree char *path = g_strconcat (SQL_ROOT, PQgetvalue (applied, row, 0), NULL);

      if (!g_resources_get_info (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL, NULL, NULL))
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                       "This database belongs to a newer version of kassa-server");
          return FALSE;
        }
    }
  return applied != NULL;
}

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static gboolean
apply_directory (PGconn *connection, const char *directory, guint *n_applied, GError **error)
{
  g_autofree char *path = g_strconcat (SQL_ROOT, directory, NULL);
  g_auto (GStrv) files = g_resources_enumerate_children (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  qsort (files, g_strv_length (files), sizeof *files, compare_names);
  for (char **file = files; *file != NULL; file++)
    {
      g_autofree char *name = g_strconcat (directory, "/", *file, NULL);
      g_autoptr (PGresult) inserted = kassa_database_query (
          connection, "insert into kassa.migrations values ($1) on conflict do nothing returning true",
          KASSA_PARAMS (name), error);

      if (inserted == NULL || (kassa_result_is_true (inserted) && !run_file (connection, name, error)))
        return FALSE;
      *n_applied += PQntuples (inserted);
    }
  return TRUE;
}

gboolean
kassa_migrate (PGconn *connection, guint *n_applied, GError **error)
{
  gboolean own_accounts;

  *n_applied = 0;
  /* The lock makes gateways that start together take turns. */
  return kassa_database_run (connection,
                             "begin isolation level read committed;"
                             "select pg_advisory_xact_lock(hashtext('kassa.migrations'))",
                             error)
         && prepare_database (connection, error) && refuse_newer_database (connection, error)
         && apply_directory (connection, "migrations", n_applied, error)
         && has_schema (connection, "gateway", &own_accounts, error)
         && (!own_accounts || apply_directory (connection, "gateway", n_applied, error))
         && kassa_database_run (connection, "notify pgrst, 'reload schema'; commit", error);
}

gboolean
kassa_migrate_require_own_accounts (PGconn *connection, GError **error)
{
  gboolean has_accounts;
  gboolean own_accounts;

  if (!has_schema (connection, "auth", &has_accounts, error)
      || !has_schema (connection, "gateway", &own_accounts, error))
    return FALSE;
  if (has_accounts && !own_accounts)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   "This database has accounts of its own, as a Supabase project does. "
                   "Only “kassa-server migrate” works on it");
      return FALSE;
    }
  return TRUE;
}
