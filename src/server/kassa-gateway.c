#include "server/kassa-gateway.h"

#include "server/kassa-acceptor.h"
#include "server/kassa-auth.h"
#include "server/kassa-request-limits.h"
#include "server/kassa-rpc.h"
#include "server/kassa-upgrade.h"

/* Passwords have a lane of their own, so that a rush of sign-ins cannot hold up sync. */
typedef enum
{
  POOL_QUERIES,
  POOL_PASSWORDS,
  N_POOLS
} QueryPool;

static const struct
{
  int threads;
  guint queue_length;
} query_pools[N_POOLS] = { [POOL_QUERIES] = { 8, 4000 }, [POOL_PASSWORDS] = { 2, 64 } };

#define MAX_QUEUED_BYTES (64 * 1024 * 1024)

struct _KassaGateway
{
  const KassaService *service;
  GMainContext *context;
  GThread *thread;
  SoupServer *server;
  KassaAcceptor *acceptor;
  KassaPgListener *listener;
  KassaRealtimeServer *realtime;
  GThreadPool *workers[N_POOLS];
  guint n_jobs;
  gsize queued_bytes;
  int stopping; /* atomic */
};

typedef struct
{
  const char *method;
  const char *path; /* a pattern */
  const char *grant_type;
  KassaCallHandler handler;
  QueryPool query_pool;
} Route;

typedef struct
{
  KassaGateway *gateway;
  KassaCallHandler handler;
  KassaCall *call;
  SoupServerMessage *message;
  gboolean abandoned;
} Job;

static void
check_health (KassaCall *call)
{
  kassa_call_answer_query (call, "select '{\"status\":\"ok\"}'", NULL);
}

static const Route routes[] = {
  { "POST", KASSA_RPC_PREFIX "*", NULL, kassa_rpc_call, POOL_QUERIES },
  { "POST", "/auth/v1/signup", NULL, kassa_auth_sign_up, POOL_PASSWORDS },
  { "POST", "/auth/v1/token", "password", kassa_auth_sign_in, POOL_PASSWORDS },
  { "POST", "/auth/v1/token", "refresh_token", kassa_auth_refresh, POOL_QUERIES },
  { "POST", "/auth/v1/logout", NULL, kassa_auth_sign_out, POOL_QUERIES },
  { "POST", "/auth/v1/recover", NULL, kassa_auth_recover, POOL_QUERIES },
  { "GET", "/auth/v1/user", NULL, kassa_auth_get_user, POOL_QUERIES },
  { "PUT", "/auth/v1/user", NULL, kassa_auth_change_password, POOL_PASSWORDS },
  { "GET", "/auth/v1/settings", NULL, kassa_auth_get_settings, POOL_QUERIES },
  { "GET", "/health", NULL, check_health, POOL_QUERIES },
};

static const Route *
find_route (const char *method, KassaCall *call)
{
  const char *grant_type = kassa_call_get_parameter (call, "grant_type", "");

  for (const Route *route = routes; route < routes + G_N_ELEMENTS (routes); route++)
    if (g_str_equal (method, route->method) && g_pattern_match_simple (route->path, call->path)
        && (route->grant_type == NULL || g_str_equal (grant_type, route->grant_type)))
      return route;
  return NULL;
}

static gboolean
finish_job (gpointer data)
{
  Job *job = data;

  g_signal_handlers_disconnect_by_data (job->message, job);
  if (!job->abandoned)
    {
      kassa_call_send (job->call, job->message);
      soup_server_message_unpause (job->message);
    }
  job->gateway->n_jobs--;
  job->gateway->queued_bytes -= job->call->body_length;
  kassa_call_free (job->call);
  g_object_unref (job->message);
  g_free (job);
  return G_SOURCE_REMOVE;
}

static void
run_job (gpointer data, gpointer unused)
{
  Job *job = data;
  g_autoptr (GSource) source = g_idle_source_new ();

  job->handler (job->call);
  g_source_set_callback (source, finish_job, job, NULL);
  g_source_set_priority (source, G_PRIORITY_DEFAULT);
  g_source_attach (source, job->gateway->context);
}

static void
abandon_job (Job *job)
{
  job->abandoned = TRUE;
}

static void
start_job (KassaGateway *self, const Route *route, KassaCall *call, SoupServerMessage *message)
{
  Job *job = g_new0 (Job, 1);

  job->gateway = self;
  job->handler = route->handler;
  job->call = call;
  job->message = g_object_ref (message);
  g_signal_connect_swapped (message, "finished", G_CALLBACK (abandon_job), job);
  g_signal_connect_swapped (message, "disconnected", G_CALLBACK (abandon_job), job);
  soup_server_message_pause (message);
  self->n_jobs++;
  self->queued_bytes += call->body_length;
  g_thread_pool_push (self->workers[route->query_pool], job, NULL);
}

static void
on_request (SoupServer *server, SoupServerMessage *message, const char *path, GHashTable *query,
            gpointer data)
{
  KassaGateway *self = data;
  g_autoptr (KassaCall) call = kassa_call_new (self->service, message);
  const Route *route = find_route (soup_server_message_get_method (message), call);

  if (route == NULL)
    kassa_refuse (message, SOUP_STATUS_NOT_FOUND, "not_found", "This Kassa server has nothing here.");
  else if (g_atomic_int_get (&self->stopping) || self->queued_bytes > MAX_QUEUED_BYTES
           || g_thread_pool_unprocessed (self->workers[route->query_pool])
                  >= query_pools[route->query_pool].queue_length)
    kassa_refuse (message, SOUP_STATUS_SERVICE_UNAVAILABLE, "busy", "The server is busy. Try again shortly.");
  else if (route->handler == check_health && !kassa_pg_listener_is_active (self->listener))
    kassa_refuse (message, SOUP_STATUS_SERVICE_UNAVAILABLE, "PGRST000", "The database cannot be reached.");
  else
    start_job (self, route, g_steal_pointer (&call), message);
}

/* Lets the last answers and handovers through. The count keeps a busy client from holding up the end. */
static void
finish_pending (GMainContext *context)
{
  for (int turn = 0; turn < 20; turn++)
    g_main_context_iteration (context, FALSE);
}

static gpointer
serve_http (gpointer data)
{
  KassaGateway *self = data;

  g_main_context_push_thread_default (self->context);
  while (!g_atomic_int_get (&self->stopping))
    g_main_context_iteration (self->context, TRUE);
  kassa_acceptor_free (self->acceptor);
  while (self->n_jobs > 0)
    g_main_context_iteration (self->context, TRUE);
  finish_pending (self->context);
  soup_server_disconnect (self->server);
  finish_pending (self->context);
  g_main_context_pop_thread_default (self->context);
  return NULL;
}

KassaGateway *
kassa_gateway_new (const KassaService *service, GSocket *socket, GTlsCertificate *certificate, GError **error)
{
  KassaPgListener *listener = kassa_pg_listener_new (service->database_url, error);
  KassaGateway *self;

  if (listener == NULL)
    return NULL;
  self = g_new0 (KassaGateway, 1);
  self->service = service;
  self->listener = listener;
  self->realtime = kassa_realtime_server_new (service, listener);
  for (QueryPool query_pool = 0; query_pool < N_POOLS; query_pool++)
    self->workers[query_pool] =
        g_thread_pool_new (run_job, NULL, query_pools[query_pool].threads, TRUE, NULL);

  self->context = g_main_context_new ();
  g_main_context_push_thread_default (self->context);
  self->server = soup_server_new ("server-header", "kassa-server", NULL);
  kassa_request_limits_install (self->server);
  kassa_upgrade_install (self->server, self->realtime);
  soup_server_add_handler (self->server, NULL, on_request, self, NULL);
  self->acceptor = kassa_acceptor_new (self->server, socket, certificate);
  g_main_context_pop_thread_default (self->context);

  self->thread = g_thread_new ("http", serve_http, self);
  return self;
}

void
kassa_gateway_free (KassaGateway *self)
{
  g_atomic_int_set (&self->stopping, TRUE);
  g_main_context_wakeup (self->context);
  g_thread_join (self->thread);
  g_object_unref (self->server);
  for (QueryPool query_pool = 0; query_pool < N_POOLS; query_pool++)
    g_thread_pool_free (self->workers[query_pool], FALSE, TRUE);
  g_main_context_unref (self->context);

  finish_pending (NULL);
  kassa_realtime_server_free (self->realtime);
  g_object_unref (self->listener);
  g_free (self);
}
