#include "server/kassa-pg-notification-listener.h"

#include <glib-unix.h>

#include "server/kassa-database.h"

#define RECONNECT_INTERVAL_MS 250

struct _KassaPgListener
{
  GObject parent_instance;

  char *url;
  PGconn *connection;
  guint source;
  int active; /* atomic */
};

G_DEFINE_FINAL_TYPE (KassaPgListener, kassa_pg_listener, G_TYPE_OBJECT)

enum
{
  BROADCAST,
  EVICT,
  LOST,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void reconnect_later (KassaPgListener *self);

static PGconn *
connect_and_listen (const char *url, GError **error)
{
  g_autoptr (PGconn) connection = kassa_database_connect (url, error);

  if (connection == NULL
      || !kassa_database_run (connection, "listen kassa_broadcast; listen kassa_evict", error))
    return NULL;
  return g_steal_pointer (&connection);
}

static gboolean
on_readable (int fd, GIOCondition condition, gpointer data)
{
  KassaPgListener *self = data;
  PGnotify *note;

  if (!PQconsumeInput (self->connection))
    {
      g_printerr ("Lost the database; reconnecting\n");
      g_atomic_int_set (&self->active, FALSE);
      g_clear_pointer (&self->connection, PQfinish);
      reconnect_later (self);
      g_signal_emit (self, signals[LOST], 0);
      return G_SOURCE_REMOVE;
    }

  while ((note = PQnotifies (self->connection)) != NULL)
    {
      g_auto (GStrv) parts = g_strsplit (note->extra, " ", 2);

      if (g_strv_length (parts) == 2)
        g_signal_emit (self, signals[g_str_equal (note->relname, "kassa_evict") ? EVICT : BROADCAST], 0,
                       parts[0], parts[1]);
      PQfreemem (note);
    }
  return G_SOURCE_CONTINUE;
}

static void
adopt_connection (KassaPgListener *self, PGconn *connection)
{
  self->connection = connection;
  g_atomic_int_set (&self->active, TRUE);
  self->source = g_unix_fd_add (PQsocket (connection), G_IO_IN | G_IO_HUP | G_IO_ERR, on_readable, self);
}

static void
reconnect_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_task_return_pointer (task, connect_and_listen (KASSA_PG_LISTENER (source)->url, NULL),
                         (GDestroyNotify) PQfinish);
}

static void
on_reconnected (GObject *source, GAsyncResult *result, gpointer data)
{
  PGconn *connection = g_task_propagate_pointer (G_TASK (result), NULL);

  if (connection != NULL)
    adopt_connection (KASSA_PG_LISTENER (source), connection);
  else
    reconnect_later (KASSA_PG_LISTENER (source));
}

static void
on_reconnect_due (gpointer data)
{
  KassaPgListener *self = data;
  g_autoptr (GTask) task = g_task_new (self, NULL, on_reconnected, NULL);

  self->source = 0;
  g_task_run_in_thread (task, reconnect_in_thread);
}

static void
reconnect_later (KassaPgListener *self)
{
  self->source = g_timeout_add_once (RECONNECT_INTERVAL_MS, on_reconnect_due, self);
}

static void
kassa_pg_listener_finalize (GObject *object)
{
  KassaPgListener *self = KASSA_PG_LISTENER (object);

  g_clear_handle_id (&self->source, g_source_remove);
  PQfinish (self->connection);
  g_free (self->url);

  G_OBJECT_CLASS (kassa_pg_listener_parent_class)->finalize (object);
}

static void
kassa_pg_listener_class_init (KassaPgListenerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_pg_listener_finalize;

  signals[BROADCAST] = g_signal_new ("broadcast", KASSA_TYPE_PG_LISTENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  signals[EVICT] = g_signal_new ("evict", KASSA_TYPE_PG_LISTENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  signals[LOST] =
      g_signal_new ("lost", KASSA_TYPE_PG_LISTENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
kassa_pg_listener_init (KassaPgListener *self)
{
}

KassaPgListener *
kassa_pg_listener_new (const char *database_url, GError **error)
{
  PGconn *connection = connect_and_listen (database_url, error);
  KassaPgListener *self;

  if (connection == NULL)
    return NULL;
  self = g_object_new (KASSA_TYPE_PG_LISTENER, NULL);
  self->url = g_strdup (database_url);
  adopt_connection (self, connection);
  return self;
}

gboolean
kassa_pg_listener_is_active (KassaPgListener *self)
{
  return g_atomic_int_get (&self->active);
}
