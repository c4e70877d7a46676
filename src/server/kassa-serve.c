#include "server/kassa-serve.h"

#include <glib-unix.h>
#include <sys/resource.h>

#include "server/kassa-automatic-backups.h"
#include "server/kassa-certificate.h"
#include "server/kassa-cluster.h"
#include "server/kassa-gateway.h"
#include "server/kassa-mdns-responder.h"
#include "server/kassa-migrate.h"

#define SETUP_CODE_SIZE 10

/* GNetworkAddress refuses port 0, which asks for a free port. A URI takes it. */
static GUri *
parse_address (const char *text, GError **error)
{
  g_autofree char *url = g_strconcat ("http://", text != NULL ? text : "127.0.0.1", NULL);
  g_autoptr (GUri) uri = g_uri_parse (url, G_URI_FLAGS_NONE, NULL);

  if (uri != NULL && *g_uri_get_host (uri) != '\0' && *g_uri_get_path (uri) == '\0')
    return g_steal_pointer (&uri);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "--listen takes HOST:PORT, not “%s”", text);
  return NULL;
}

static GSocket *
open_socket (GUri *uri, GError **error)
{
  g_autoptr (GResolver) resolver = g_resolver_get_default ();
  g_autolist (GInetAddress) hosts = g_resolver_lookup_by_name (resolver, g_uri_get_host (uri), NULL, error);
  g_autoptr (GSocketAddress) address = NULL;
  g_autoptr (GSocket) socket = NULL;

  if (hosts == NULL)
    return NULL;
  address = g_inet_socket_address_new (hosts->data,
                                       g_uri_get_port (uri) >= 0 ? g_uri_get_port (uri) : KASSA_DEFAULT_PORT);
  socket = g_socket_new (g_socket_address_get_family (address), G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP,
                         error);
  if (socket == NULL)
    return NULL;
  g_socket_set_listen_backlog (socket, 1024);
  if (!g_socket_bind (socket, address, TRUE, error) || !g_socket_listen (socket, error))
    return NULL;
  return g_steal_pointer (&socket);
}

static gboolean
load_certificate (const KassaOptions *options, GInetSocketAddress *address, GTlsCertificate **certificate,
                  GError **error)
{
  gboolean is_loopback = g_inet_address_get_is_loopback (g_inet_socket_address_get_address (address));

  if (options->tls_cert != NULL)
    *certificate = g_tls_certificate_new_from_files (options->tls_cert, options->tls_key, error);
  else if (options->tls || (!is_loopback && !options->no_tls))
    *certificate = kassa_certificate_load_own (options->data, error);
  else
    return TRUE;
  g_prefix_error (error, "Cannot load the TLS certificate: ");
  return *certificate != NULL;
}

static char *
load_setup_code (const char *directory, GError **error)
{
  g_autofree char *path = g_build_filename (directory, "setup-code", NULL);
  g_autofree char *code = NULL;
  g_autofree char *line = NULL;

  if (g_file_get_contents (path, &code, NULL, NULL) && *g_strstrip (code) != '\0')
    return g_steal_pointer (&code);
  g_free (code);
  code = kassa_secret_new (SETUP_CODE_SIZE);
  line = g_strconcat (code, "\n", NULL);
  return kassa_secret_save (path, line, error) ? g_steal_pointer (&code) : NULL;
}

/* Returns the signing key. */
static char *
prepare_database (const char *url, gboolean *has_accounts, GError **error)
{
  g_autoptr (PGconn) connection = kassa_database_connect (url, error);
  g_autoptr (PGresult) key = NULL;
  guint n_applied;

  if (connection == NULL || !kassa_migrate_require_own_accounts (connection, error)
      || !kassa_migrate (connection, &n_applied, error)
      || !kassa_database_ask (connection, "select exists (select from auth.users)", has_accounts, error))
    return NULL;
  key = kassa_database_query (connection, "select key from gateway.signing_key", NULL, error);
  return key != NULL ? g_strdup (PQgetvalue (key, 0, 0)) : NULL;
}

static void
allow_many_sockets (void)
{
  struct rlimit files;

  if (getrlimit (RLIMIT_NOFILE, &files) == 0)
    {
      files.rlim_cur = files.rlim_max;
      setrlimit (RLIMIT_NOFILE, &files);
    }
}

static gboolean
on_stop_signal (gpointer loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_CONTINUE;
}

static void
announce_and_run (const char *host, guint16 port, GTlsCertificate *certificate)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  guint terminate = g_unix_signal_add (SIGTERM, on_stop_signal, loop);
  guint interrupt = g_unix_signal_add (SIGINT, on_stop_signal, loop);
  g_autofree char *url =
      g_uri_join (G_URI_FLAGS_NONE, certificate != NULL ? "https" : "http", NULL, host, port, "", NULL, NULL);

  if (certificate != NULL)
    {
      g_autofree char *fingerprint = kassa_certificate_dup_fingerprint (certificate);

      g_print ("fingerprint %s\n", fingerprint);
    }
  g_print ("listening on %s\n", url);
  g_main_loop_run (loop);
  g_source_remove (terminate);
  g_source_remove (interrupt);
}

static gboolean
serve_database (const KassaOptions *options, const char *url, GSocket *socket, GTlsCertificate *certificate,
                GUri *uri, guint16 port, KassaBackupScheduler **backups, GError **error)
{
  gboolean has_accounts = FALSE;
  g_autofree char *setup_code = load_setup_code (options->data, error);
  g_autofree char *signing_key = setup_code != NULL ? prepare_database (url, &has_accounts, error) : NULL;
  g_autoptr (KassaPool) pool = kassa_pool_new (url);
  const KassaService service = {
    .pool = pool,
    .database_url = url,
    .signing_key = signing_key,
    .setup_code = setup_code,
    .open_signup = options->open_signup,
    .token_lifetime = options->token_lifetime,
  };
  g_autoptr (KassaGateway) gateway =
      signing_key != NULL ? kassa_gateway_new (&service, socket, certificate, error) : NULL;

  if (gateway == NULL)
    return FALSE;
  if (!has_accounts && !options->open_signup)
    g_printerr ("The first account needs the setup code %s\n", setup_code);
  allow_many_sockets ();
  if (options->database == NULL)
    *backups = kassa_backup_scheduler_new (options->data, url);
  announce_and_run (g_uri_get_host (uri), port, certificate);
  return TRUE;
}

gboolean
kassa_serve (const KassaOptions *options, GError **error)
{
  g_autoptr (GUri) uri = parse_address (options->listen, error);
  g_autoptr (KassaCluster) cluster = NULL;
  g_autoptr (GSocket) socket = NULL;
  g_autoptr (GSocketAddress) address = NULL;
  g_autoptr (GTlsCertificate) certificate = NULL;
  g_autofree char *url = g_strdup (options->database);

  if (uri == NULL || (cluster = kassa_cluster_open (options->data, TRUE, error)) == NULL
      || !kassa_cluster_claim (cluster, error) || (socket = open_socket (uri, error)) == NULL
      || (address = g_socket_get_local_address (socket, error)) == NULL
      || !load_certificate (options, G_INET_SOCKET_ADDRESS (address), &certificate, error))
    return FALSE;
  if (url == NULL && (url = kassa_automatic_backups_start_cluster (cluster, options->data, error)) == NULL)
    return FALSE;

  GInetSocketAddress *local = G_INET_SOCKET_ADDRESS (address);
  g_autofree char *fingerprint = certificate != NULL ? kassa_certificate_dup_fingerprint (certificate) : NULL;
  G_GNUC_UNUSED g_autoptr (KassaMdnsResponder) responder =
      fingerprint != NULL && options->tls_cert == NULL
              && g_inet_address_get_is_any (g_inet_socket_address_get_address (local))
          ? kassa_mdns_responder_new (fingerprint)
          : NULL;
  /* Freed after the gateway, so that its last snapshot has every write. */
  g_autoptr (KassaBackupScheduler) backups = NULL;

  return serve_database (options, url, socket, certificate, uri, g_inet_socket_address_get_port (local),
                         &backups, error);
}
