#include "server/kassa-database.h"

struct _KassaPool
{
  char *url;
  GAsyncQueue *idle;
};

static void
ignore_notice (void *data, const char *message)
{
}

static PGresult *
execute_query (PGconn *connection, const char *sql, const char *const *params)
{
  int count = params != NULL ? g_strv_length ((char **) params) : 0;

  return PQexecParams (connection, sql, count, NULL, params, NULL, NULL, 0);
}

PGconn *
kassa_database_connect (const char *url, GError **error)
{
  static const char *const keys[] = {
    "connect_timeout",
    "keepalives_idle",
    "tcp_user_timeout",
    "fallback_application_name",
    "dbname",
    "client_encoding",
    NULL,
  };
  const char *const values[] = { "5", "30", "30000", "kassa-server", url, "UTF8", NULL };
  PQconninfoOption *parsed = PQconninfoParse (url, NULL);
  g_autoptr (PGconn) connection = NULL;

  /* libpq's own message would quote the URL, password and all. */
  if (parsed == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                   "The database URL is malformed. It looks like postgresql://USER@HOST/NAME");
      return NULL;
    }
  PQconninfoFree (parsed);

  connection = PQconnectdbParams (keys, values, TRUE);
  if (PQstatus (connection) != CONNECTION_OK)
    {
      g_autofree char *reason = g_strchomp (g_strdup (PQerrorMessage (connection)));

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, "Cannot reach the database: %s", reason);
      return NULL;
    }
  PQsetNoticeProcessor (connection, ignore_notice, NULL);
  return g_steal_pointer (&connection);
}

gboolean
kassa_result_is_ok (const PGresult *result)
{
  return PQresultStatus (result) != PGRES_FATAL_ERROR && PQresultStatus (result) != PGRES_BAD_RESPONSE;
}

gboolean
kassa_result_is_true (const PGresult *result)
{
  return PQntuples (result) == 1 && g_str_equal (PQgetvalue (result, 0, 0), "t");
}

gboolean
kassa_database_check (PGconn *connection, const PGresult *result, GError **error)
{
  const char *primary = PQresultErrorField (result, PG_DIAG_MESSAGE_PRIMARY);
  const char *state = PQresultErrorField (result, PG_DIAG_SQLSTATE);

  if (kassa_result_is_ok (result))
    return TRUE;

  /* kassa.fail() raises the class "PT", with a sentence as the detail. */
  if (state != NULL && g_str_has_prefix (state, "PT"))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                         PQresultErrorField (result, PG_DIAG_MESSAGE_DETAIL));
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "PostgreSQL: %s",
                 primary != NULL ? primary : PQerrorMessage (connection));
  return FALSE;
}

PGresult *
kassa_database_query (PGconn *connection, const char *sql, const char *const *params, GError **error)
{
  g_autoptr (PGresult) result = execute_query (connection, sql, params);

  return kassa_database_check (connection, result, error) ? g_steal_pointer (&result) : NULL;
}

gboolean
kassa_database_run (PGconn *connection, const char *sql, GError **error)
{
  g_autoptr (PGresult) result = PQexec (connection, sql);

  return kassa_database_check (connection, result, error);
}

gboolean
kassa_database_ask (PGconn *connection, const char *sql, gboolean *answer, GError **error)
{
  g_autoptr (PGresult) result = kassa_database_query (connection, sql, NULL, error);

  *answer = kassa_result_is_true (result);
  return result != NULL;
}

KassaPool *
kassa_pool_new (const char *url)
{
  KassaPool *self = g_new0 (KassaPool, 1);

  self->url = g_strdup (url);
  self->idle = g_async_queue_new_full ((GDestroyNotify) PQfinish);
  return self;
}

void
kassa_pool_free (KassaPool *self)
{
  g_async_queue_unref (self->idle);
  g_free (self->url);
  g_free (self);
}

static PGconn *
take_connection (KassaPool *self)
{
  g_autoptr (PGconn) connection = NULL;

  while ((connection = g_async_queue_try_pop (self->idle)) != NULL)
    {
      GPollFD input = { .fd = PQsocket (connection), .events = G_IO_IN };

      /* All that PostgreSQL says to an idle connection is goodbye. */
      if (g_poll (&input, 1, 0) == 0)
        return g_steal_pointer (&connection);
      PQfinish (connection);
    }

  connection = kassa_database_connect (self->url, NULL);
  if (connection == NULL
      || !kassa_database_run (connection,
                              "set statement_timeout = '8s';"
                              "set default_transaction_isolation = 'read committed'",
                              NULL))
    return NULL;
  return g_steal_pointer (&connection);
}

PGresult *
kassa_pool_query (KassaPool *self, const char *sql, const char *const *params)
{
  g_autoptr (PGconn) connection = take_connection (self);
  g_autoptr (PGresult) result = connection != NULL ? execute_query (connection, sql, params) : NULL;

  if (PQstatus (connection) != CONNECTION_OK)
    return NULL;
  /* The connection used last has its plans cached. */
  g_async_queue_push_front (self->idle, g_steal_pointer (&connection));
  return g_steal_pointer (&result);
}
