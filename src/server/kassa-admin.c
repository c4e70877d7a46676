#include "server/kassa-admin.h"

#include "crypto/kassa-password-keys.h"
#include "server/kassa-automatic-backups.h"
#include "server/kassa-backup.h"
#include "server/kassa-migrate.h"
#include "server/kassa-secrets.h"

#define MADE_UP_PASSWORD_SIZE 8

#define MAX_QUOTA_MB 1000000000
#define FOR_ACCOUNT(call) "select " call " from auth.users where lower(email) = lower(btrim($1))"
#define SET_QUOTA(name)                                                                                      \
  "insert into kassa.quotas values ('" name                                                                  \
  "', $1::bigint * 1000000) on conflict (name) do update set bytes = excluded.bytes"

typedef enum
{
  CREATES_DATA = 1 << 0,
  /* It does not work on Supabase. */
  NEEDS_OWN_ACCOUNTS = 1 << 1,
  READS_ONLY = 1 << 2,
} CommandFlags;

typedef struct Command Command;

struct Command
{
  const char *name;
  const char *argument;
  CommandFlags flags;
  /* NULL for the command that only migrates. */
  gboolean (*run) (const Command *command, PGconn *connection, const char *argument, GError **error);
  const char *sql;
};

static gboolean
print_rows (const Command *command, PGconn *connection, const char *unused, GError **error)
{
  g_autoptr (PGresult) result = kassa_database_query (connection, command->sql, NULL, error);

  for (int row = 0; row < PQntuples (result); row++)
    g_print ("%s\n", PQgetvalue (result, row, 0));
  return result != NULL;
}

/* `params` starts with the e-mail address, and `sql` yields a row if there is such an account. */
static gboolean
run_for_account (PGconn *connection, const char *sql, const char *const *params, GError **error)
{
  g_autoptr (PGresult) result = kassa_database_query (connection, sql, params, error);

  if (result != NULL && PQntuples (result) == 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "There is no account for %s", params[0]);
  return PQntuples (result) > 0;
}

static gboolean
change_account (const Command *command, PGconn *connection, const char *email, GError **error)
{
  return run_for_account (connection, command->sql, KASSA_PARAMS (email), error);
}

static gboolean
set_quota (const Command *command, PGconn *connection, const char *megabytes, GError **error)
{
  g_autoptr (PGresult) result =
      g_ascii_string_to_unsigned (megabytes, 10, 1, MAX_QUOTA_MB, NULL, error)
          ? kassa_database_query (connection, command->sql, KASSA_PARAMS (megabytes), error)
          : NULL;

  return result != NULL;
}

static gboolean
write_backup (const Command *command, PGconn *connection, const char *path, GError **error)
{
  return kassa_backup_write (connection, KASSA_BACKUP_FULL, path, error);
}

static gboolean
restore_backup (const Command *command, PGconn *connection, const char *path, GError **error)
{
  return kassa_backup_restore (connection, KASSA_BACKUP_FULL, path, error);
}

/* An account with a key signs in with the password's login secret, and one of release 0.1.0 with the
 * password. */
static char *
hash_login (PGconn *connection, const char *email, const char *password, GError **error)
{
  g_autoptr (PGresult) result =
      kassa_database_query (connection, FOR_ACCOUNT ("id in (select account from kassa.account_keys)"),
                            KASSA_PARAMS (email), error);
  g_auto (KassaPasswordKeys) keys = { 0 };

  if (result == NULL)
    return NULL;
  if (!kassa_result_is_true (result) || !kassa_password_is_acceptable (password))
    return kassa_password_hash (password, error);
  if (kassa_password_keys_derive (&keys, email, password))
    return kassa_password_hash (keys.login_secret, error);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, "There is not enough memory to hash the password");
  return NULL;
}

static gboolean
reset_password (const Command *command, PGconn *connection, const char *email, GError **error)
{
  const char *given = g_getenv ("KASSA_PASSWORD");
  g_autofree char *password = given != NULL ? g_strdup (given) : kassa_secret_new (MADE_UP_PASSWORD_SIZE);
  g_autofree char *hash = hash_login (connection, email, password, error);

  if (hash == NULL || !run_for_account (connection, command->sql, KASSA_PARAMS (email, hash), error))
    return FALSE;
  if (given == NULL)
    g_print ("%s\n", password);
  return TRUE;
}

static const Command commands[] = {
  { "users", NULL, READS_ONLY, print_rows,
    "select concat_ws(E'\\t', u.email, u.id, to_char(u.created_at, 'YYYY-MM-DD'),"
    " (select count(*) from kassa.members m join kassa.books b on b.id = m.book"
    "  where m.member = u.id and m.ended is null and b.parent is null)) from auth.users u order by u.email" },
  { "usage", NULL, READS_ONLY, print_rows,
    "select concat_ws(E'\\t', email, used, kassa.get_quota('account'),"
    " case when disabled then 'disabled' when may_create_books then 'creates-books' else 'member' end)"
    " from jsonb_to_recordset(kassa.describe_accounts()) a (email text, used bigint, disabled boolean, may_create_books boolean)" },
  { "reset-password", "EMAIL", NEEDS_OWN_ACCOUNTS, reset_password,
    FOR_ACCOUNT ("gateway.set_password(id, $2, null)") },
  { "allow-books", "EMAIL", 0, change_account, FOR_ACCOUNT ("kassa.set_rights(id, true, null)") },
  { "deny-books", "EMAIL", 0, change_account, FOR_ACCOUNT ("kassa.set_rights(id, false, null)") },
  { "disable-user", "EMAIL", 0, change_account, FOR_ACCOUNT ("kassa.set_rights(id, null, true)") },
  { "enable-user", "EMAIL", 0, change_account, FOR_ACCOUNT ("kassa.set_rights(id, null, false)") },
  { "delete-user", "EMAIL", 0, change_account, FOR_ACCOUNT ("kassa.erase_account(id)") },
  { "account-quota", "MB", 0, set_quota, SET_QUOTA ("account") },
  { "server-quota", "MB", 0, set_quota, SET_QUOTA ("server") },
  { "delete-receipts", NULL, 0, print_rows, "truncate kassa.files, kassa.chunks" },
  { "confirm-members", NULL, 0, print_rows, "update kassa.books set members_unconfirmed = false" },
  { "backup", "FILE", NEEDS_OWN_ACCOUNTS | READS_ONLY, write_backup },
  { "restore", "FILE", NEEDS_OWN_ACCOUNTS | CREATES_DATA, restore_backup },
  { "migrate", NULL, CREATES_DATA },
};

static const Command *
find_command (const char *const *words, GError **error)
{
  for (const Command *command = commands; command < commands + G_N_ELEMENTS (commands); command++)
    if (g_str_equal (words[0], command->name))
      {
        if (g_strv_length ((char **) words) == (command->argument != NULL ? 2 : 1))
          return command;
        g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "“%s” takes %s", command->name,
                     command->argument != NULL ? command->argument : "no argument");
        return NULL;
      }
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "There is no command “%s”", words[0]);
  return NULL;
}

static gboolean
run_on_database (const Command *command, const char *argument, const char *url, GError **error)
{
  g_autoptr (PGconn) connection = kassa_database_connect (url, error);
  guint n_applied;

  /* A Supabase project that is over its size limit starts every session read-only. */
  if (connection == NULL || !kassa_database_run (connection, "set default_transaction_read_only = off", error)
      || ((command->flags & NEEDS_OWN_ACCOUNTS) && !kassa_migrate_require_own_accounts (connection, error))
      || !kassa_migrate (connection, &n_applied, error))
    return FALSE;
  if (command->run != NULL)
    return command->run (command, connection, argument, error);
  g_print ("migrations applied: %u\n", n_applied);
  return TRUE;
}

gboolean
kassa_admin_run (const KassaOptions *options, const char *const *words, GError **error)
{
  const Command *command = find_command (words, error);
  g_autoptr (KassaCluster) cluster = NULL;
  g_autofree char *url = NULL;

  if (command == NULL)
    return FALSE;
  if (options->database != NULL)
    return run_on_database (command, words[1], options->database, error);

  if ((cluster = kassa_cluster_open (options->data, command->flags & CREATES_DATA, error)) == NULL)
    return FALSE;
  /* If the directory is taken, a server runs there and we use its PostgreSQL. */
  url = kassa_cluster_claim (cluster, NULL)
            ? kassa_automatic_backups_start_cluster (cluster, options->data, error)
            : kassa_cluster_await (cluster, error);
  if (url == NULL)
    return FALSE;
  if (kassa_cluster_is_replacing (cluster))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_BUSY,
                   "The server is carrying its data over to another PostgreSQL. Try again later");
      return FALSE;
    }
  if (!run_on_database (command, words[1], url, error))
    return FALSE;
  if (!(command->flags & READS_ONLY))
    kassa_automatic_backups_write_snapshot (options->data, url);
  return TRUE;
}
