#include "server/kassa-plaintext-purge.h"

/* VACUUM cannot run in a transaction, so each statement is sent alone. The planner's statistics hold sampled
 * values, and the checkpoint removes the segments of the write-ahead log before the switch. */
static const char *const statements[] = {
  "delete from pg_statistic where starelid in (select oid from pg_class where relnamespace = 'kassa'::regnamespace)",
  "vacuum (full, analyze) kassa.books, kassa.records, kassa.sync_log, kassa.files, kassa.chunks",
  "vacuum full pg_statistic",
  "select pg_switch_wal()",
  "checkpoint",
};

void
kassa_plaintext_purge_if_due (PGconn *connection)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PGresult) due = kassa_database_query (
      connection, "select array_agg(id) from kassa.books where needs_purge", NULL, &error);

  if (due != NULL && !PQgetisnull (due, 0, 0))
    {
      for (guint i = 0; i < G_N_ELEMENTS (statements) && error == NULL; i++)
        kassa_database_run (connection, statements[i], &error);

      const char *const parameters[] = { PQgetvalue (due, 0, 0), NULL };
      if (error == NULL)
        PQclear (kassa_database_query (connection,
                                       "update kassa.books set needs_purge = false where id = any ($1)",
                                       parameters, &error));
    }
  if (error != NULL)
    g_printerr ("The rows of a formerly unencrypted book could not be purged. %s\n", error->message);
}
