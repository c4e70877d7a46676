#include "sync/kassa-host.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/prctl.h>

#define PROGRAM "kassa-server"
#define GROUP "Host"
/* Behind the default of a kassa-server that someone runs by hand. */
#define FIRST_PORT 8471
#define LAST_PORT 8599
#define CANCEL_CHECK_INTERVAL (50 * G_TIME_SPAN_MILLISECOND)

static struct
{
  GMutex mutex;
  GCond changed;
  enum
  {
    STOPPED,
    STARTING,
    RUNNING,
  } state;
  GSubprocess *process;
  gboolean stopping;
  GError *error; /* why it last ended */
} host;

/* With no `name` it is the directory itself. */
static char *
dup_path (const char *name)
{
  return g_build_filename (g_get_user_data_dir (), "kassa", "server", name, NULL);
}

static GKeyFile *
load_notes (void)
{
  g_autofree char *path = dup_path ("host.ini");
  GKeyFile *notes = g_key_file_new ();

  g_key_file_load_from_file (notes, path, G_KEY_FILE_NONE, NULL);
  return notes;
}

static char *
dup_note (const char *key)
{
  g_autoptr (GKeyFile) notes = load_notes ();

  return g_key_file_get_string (notes, GROUP, key, NULL);
}

static gboolean
set_note (const char *key, const char *value, GError **error)
{
  g_autoptr (GKeyFile) notes = load_notes ();
  g_autofree char *known = g_key_file_get_string (notes, GROUP, key, NULL);
  g_autofree char *path = dup_path ("host.ini");

  g_key_file_set_string (notes, GROUP, key, value);
  return g_strcmp0 (known, value) == 0 || g_key_file_save_to_file (notes, path, error);
}

static void
load_server (KassaServer *server)
{
  g_autofree char *port = dup_note ("port");

  kassa_server_clear (server);
  server->url = g_strconcat ("https://127.0.0.1:", port, NULL);
  server->fingerprint = dup_note ("fingerprint");
}

static gboolean
is_free (guint16 port)
{
  g_autoptr (GSocket) probe =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string ("0.0.0.0", port);

  return probe && g_socket_bind (probe, address, FALSE, NULL);
}

/* The other devices remember the port, so it is chosen only once. */
static char *
choose_port (void)
{
  char *known = dup_note ("port");
  guint16 port = FIRST_PORT;

  while (!known && port < LAST_PORT && !is_free (port))
    port++;
  return known ? known : g_strdup_printf ("%u", port);
}

static char *
find_program (void)
{
  g_autofree char *own = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname (own ? own : "/");
  g_autofree char *beside = g_build_filename (directory, PROGRAM, NULL);

  return g_strdup (g_file_test (beside, G_FILE_TEST_IS_EXECUTABLE) ? beside : PROGRAM);
}

/* Runs between fork and exec. Its own session keeps a terminal's Ctrl+C from stopping the server before Kassa
 * has sent what waits. */
static void
set_up_child (gpointer parent)
{
  setsid ();
  if (prctl (PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid () != GPOINTER_TO_INT (parent))
    _exit (1);
}

/* The kernel ends the child with the thread that calls this. */
static GSubprocess *
spawn_server (GSubprocessLauncher *launcher, const char *option, const char *value, GError **error)
{
  g_autofree char *program = find_program ();
  g_autofree char *directory = dup_path (NULL);
  g_autoptr (GError) cause = NULL;

  g_mkdir_with_parents (directory, 0700);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, GINT_TO_POINTER (getpid ()), NULL);

  /* "--" keeps an e-mail address from being read as an option. */
  GSubprocess *process = *option == '-' ? g_subprocess_launcher_spawn (launcher, &cause, program, "--data",
                                                                       directory, option, value, NULL)
                                        : g_subprocess_launcher_spawn (launcher, &cause, program, "--data",
                                                                       directory, "--", option, value, NULL);

  if (g_error_matches (cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_NOT_FOUND,
                 _ ("Hosting needs the program “%s”, which is not installed"), PROGRAM);
  else if (cause)
    g_propagate_error (error, g_steal_pointer (&cause));
  return process;
}

static char *
extract_error_message (const char *output)
{
  const char *message = output ? g_strrstr (output, PROGRAM ": ") : NULL;

  return g_strstrip (
      g_utf8_make_valid (message ? message + strlen (PROGRAM ": ") : _ ("It gave no reason"), -1));
}

static gboolean
read_announcement (GSubprocess *process, const char *port, GError **error)
{
  g_autoptr (GDataInputStream) output = g_data_input_stream_new (g_subprocess_get_stdout_pipe (process));
  g_autofree char *fingerprint = NULL;

  for (;;)
    {
      g_autofree char *line = g_data_input_stream_read_line_utf8 (output, NULL, NULL, error);

      if (!line)
        return FALSE;
      if (g_str_has_prefix (line, "fingerprint "))
        g_set_str (&fingerprint, line + strlen ("fingerprint "));
      else if (fingerprint && g_str_has_prefix (line, "listening on "))
        return set_note ("port", port, error) && set_note ("fingerprint", fingerprint, error);
    }
}

/* Lives exactly as long as the server, which a pool's thread would not. */
static gpointer
keep_server (gpointer unused)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autofree char *log_path = dup_path ("server.log");
  g_autofree char *port = choose_port ();
  g_autofree char *address = g_strconcat ("0.0.0.0:", port, NULL);
  g_autofree char *log = NULL;
  GError *error = NULL;

  unlink (log_path);
  g_subprocess_launcher_set_stderr_file_path (launcher, log_path);

  g_autoptr (GSubprocess) process = spawn_server (launcher, "--listen", address, &error);
  g_mutex_lock (&host.mutex);
  host.process = process;
  gboolean requested = process && !host.stopping;
  g_mutex_unlock (&host.mutex);

  if (requested && read_announcement (process, port, &error))
    {
      g_mutex_lock (&host.mutex);
      host.state = RUNNING;
      g_cond_broadcast (&host.changed);
      g_mutex_unlock (&host.mutex);
    }
  else if (process)
    g_subprocess_send_signal (process, SIGTERM);
  if (process)
    g_subprocess_wait (process, NULL, NULL);

  g_file_get_contents (log_path, &log, NULL, NULL);
  g_autofree char *message = extract_error_message (log);
  if (!error)
    g_set_error (&error, KASSA_ERROR, KASSA_ERROR_STORAGE,
                 _ ("The server on this computer (port %s) could not run: %s"), port, message);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&host.mutex);
  g_clear_error (&host.error);
  host.error = error;
  host.process = NULL;
  host.state = STOPPED;
  g_cond_broadcast (&host.changed);
  return NULL;
}

gboolean
kassa_host_serves (const KassaServer *server)
{
  g_auto (KassaServer) own = { NULL };

  if (!server->url || !server->fingerprint)
    return FALSE;
  load_server (&own);
  return g_str_equal (server->url, own.url) && g_strcmp0 (server->fingerprint, own.fingerprint) == 0;
}

gboolean
kassa_host_is_running (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&host.mutex);

  return host.state == RUNNING;
}

gboolean
kassa_host_start (KassaServer *server, GCancellable *cancellable, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&host.mutex);

  if (host.state == STOPPED)
    {
      host.state = STARTING;
      host.stopping = FALSE;
      g_thread_unref (g_thread_new ("kassa-host", keep_server, NULL));
    }
  while (host.state == STARTING)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      g_cond_wait_until (&host.changed, &host.mutex, g_get_monotonic_time () + CANCEL_CHECK_INTERVAL);
    }
  if (host.state == STOPPED)
    {
      g_propagate_error (error, g_error_copy (host.error));
      return FALSE;
    }
  if (server)
    load_server (server);
  return TRUE;
}

void
kassa_host_stop (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&host.mutex);

  host.stopping = TRUE;
  if (host.process)
    g_subprocess_send_signal (host.process, SIGTERM);
  while (host.state != STOPPED)
    g_cond_wait (&host.changed, &host.mutex);
}

char *
kassa_host_dup_setup_code (GError **error)
{
  g_autofree char *path = dup_path ("setup-code");
  char *code = NULL;

  return g_file_get_contents (path, &code, NULL, error) ? g_strstrip (code) : NULL;
}

char *
kassa_host_dup_owner (void)
{
  return dup_note ("owner");
}

gboolean
kassa_host_set_owner (const char *email, GError **error)
{
  return set_note ("owner", email, error);
}

gboolean
kassa_host_reset_password (const char *email, const char *password, GCancellable *cancellable, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GSubprocess) process = NULL;
  g_autofree char *output = NULL;

  g_subprocess_launcher_setenv (launcher, "KASSA_PASSWORD", password, TRUE);
  /* Once started it is not cancelled, so that the answer says which password holds. */
  if (!kassa_host_start (NULL, cancellable, error)
      || !(process = spawn_server (launcher, "reset-password", email, error))
      || !g_subprocess_communicate_utf8 (process, NULL, NULL, NULL, &output, error))
    return FALSE;

  g_autofree char *message = extract_error_message (output);
  return g_subprocess_get_successful (process) || kassa_fail (error, KASSA_ERROR_INVALID, "%s", message);
}

/* 0 is of no use. A network card comes before the bridges of containers, and those before a VPN's tunnel. */
static int
rank_interface (const struct ifaddrs *interface)
{
  if (!interface->ifa_addr || interface->ifa_addr->sa_family != AF_INET
      || (interface->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
    return 0;

  g_autofree char *device = g_build_filename ("/sys/class/net", interface->ifa_name, "device", NULL);
  if (interface->ifa_flags & IFF_POINTOPOINT)
    return 1;
  return g_file_test (device, G_FILE_TEST_EXISTS) ? 3 : 2;
}

char *
kassa_host_dup_address (GError **error)
{
  g_autofree char *port = dup_note ("port");
  g_autofree char *found = NULL;
  struct ifaddrs *interfaces = NULL;
  int best = 0;

  getifaddrs (&interfaces);
  for (const struct ifaddrs *interface = interfaces; interface; interface = interface->ifa_next)
    if (rank_interface (interface) > best)
      {
        g_autoptr (GInetAddress) address = g_inet_address_new_from_bytes (
            (const guint8 *) &((const struct sockaddr_in *) interface->ifa_addr)->sin_addr,
            G_SOCKET_FAMILY_IPV4);

        best = rank_interface (interface);
        g_free (found);
        found = g_inet_address_to_string (address);
      }
  freeifaddrs (interfaces);

  if (found)
    return g_strconcat ("https://", found, ":", port, NULL);
  g_set_error_literal (
      error, KASSA_ERROR, KASSA_ERROR_NOT_FOUND,
      _ ("This computer is not on a network; connect it to the one that the other computer uses"));
  return NULL;
}
