/* PostgreSQL reaches its directory through an inherited descriptor, as /proc/self/fd/3. That path is short
 * enough for a socket, and works where PostgreSQL's user may not enter the parent directories. The descriptor
 * also carries a lock, which so lasts exactly as long as any of PostgreSQL's processes. */

#include "server/kassa-cluster.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <grp.h>
#include <libpq-fe.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "server/kassa-postgres-programs.h"

#define HOME_NAME "postgres"
#define REPLACED_NAME "replaced"
#define LOG_NAME "postgres.log"
#define CHILD_HOME_FD 3
#define CHILD_HOME "/proc/self/fd/" G_STRINGIFY (CHILD_HOME_FD)
#define TIMEOUT (60 * G_TIME_SPAN_SECOND)
#define POLL_INTERVAL (5 * G_TIME_SPAN_MILLISECOND)
#define RESTART_INTERVAL_MS 500

struct _KassaCluster
{
  char *directory;
  char *programs;
  int directory_fd;
  int home_fd;
  int log_fd;
  uid_t uid;
  gid_t gid;
  pid_t parent;
  GPid postmaster;
  guint supervision;
};

static void supervise_postgres (KassaCluster *self);

static gboolean
fail_with_errno (KassaCluster *self, const char *action, GError **error)
{
  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), "Cannot %s %s: %s", action, self->directory,
               g_strerror (code));
  return FALSE;
}

static gboolean
fail_with_log (KassaCluster *self, const char *what, GError **error)
{
  g_autofree char *path = g_build_filename (self->directory, LOG_NAME, NULL);
  g_autofree char *log = NULL;

  g_file_get_contents (path, &log, NULL, NULL);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s. Its log says:\n%s", what, log != NULL ? log : "");
  return FALSE;
}

/* Runs between fork and exec. */
static void
set_up_child (gpointer data)
{
  const KassaCluster *self = data;

  setsid ();
  if (geteuid () == 0 && (setgroups (0, NULL) != 0 || setgid (self->gid) != 0 || setuid (self->uid) != 0))
    _exit (1);
  /* SIGINT is PostgreSQL's fast shutdown. A change of user clears this setting, so it comes last. */
  if (prctl (PR_SET_PDEATHSIG, SIGINT) != 0 || getppid () != self->parent)
    _exit (1);
}

static gboolean
spawn_program (KassaCluster *self, int lock_fd, const char *const *argv, GPid *pid, GError **error)
{
  /* The padding keeps malloc from giving back, and faulting in again, the megabytes of each page. */
  static const char *const environment[] = { "LC_ALL=C", "PATH=/usr/bin:/bin", "TZ=UTC",
                                             "MALLOC_TOP_PAD_=16777216", NULL };
  const int target_fd = CHILD_HOME_FD;

  return g_spawn_async_with_pipes_and_fds (
      "/", argv, environment, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_STDIN_FROM_DEV_NULL,
      set_up_child, self, -1, self->log_fd, self->log_fd, &lock_fd, &target_fd, 1, pid, NULL, NULL, NULL,
      error);
}

static int
wait_for (GPid pid)
{
  int status = -1;

  TEMP_FAILURE_RETRY (waitpid (pid, &status, 0));
  return status;
}

static gboolean
run_program (KassaCluster *self, int lock_fd, const char *const *argv, GError **error)
{
  GPid pid;

  return spawn_program (self, lock_fd, argv, &pid, error)
         && (wait_for (pid) == 0 || fail_with_log (self, "PostgreSQL could not set up its files", error));
}

/* Builds the cluster aside, so that an interrupted first start leaves nothing half made in its place. */
static gboolean
init_cluster (KassaCluster *self, int lock_fd, GError **error)
{
  g_autofree char *initdb = g_build_filename (self->programs, "initdb", NULL);
  const char *draft = CHILD_HOME "/draft";
  const char *const clear[] = { "rm", "-rf", draft, NULL };
  const char *const create[] = {
    initdb,       "--username=kassa", "--auth=trust", "--encoding=UTF8",
    "--locale=C", "--data-checksums", draft,          NULL,
  };

  if (!run_program (self, lock_fd, clear, error) || !run_program (self, lock_fd, create, error))
    return FALSE;
  if (renameat (self->home_fd, "draft", self->home_fd, "data") != 0 || fsync (self->home_fd) != 0
      || fsync (self->directory_fd) != 0)
    return fail_with_errno (self, "write to", error);
  return TRUE;
}

static gboolean
launch_postgres (KassaCluster *self, int lock_fd, GError **error)
{
  g_autofree char *postgres = g_build_filename (self->programs, "postgres", NULL);
  const char *const argv[] = {
    postgres,
    ("-D" CHILD_HOME "/data"),
    ("--unix_socket_directories=" CHILD_HOME),
    "--listen_addresses=",
    "--port=5432",
    /* A failed statement would be logged with pieces of the request. */
    "--log_min_messages=log",
    "--log_min_error_statement=panic",
    "--log_checkpoints=off",
    /* A recycled segment keeps its rows until it is overwritten. */
    "--wal_recycle=off",
    NULL,
  };

  /* We hold the lock, so these are stale even if their process ID has found a new owner. */
  unlinkat (self->home_fd, "data/postmaster.pid", 0);
  unlinkat (self->home_fd, ".s.PGSQL.5432.lock", 0);
  return spawn_program (self, lock_fd, argv, &self->postmaster, error);
}

/* Returns -1 while processes of an earlier PostgreSQL are still around. */
static int
lock_home (KassaCluster *self)
{
  g_autofd int fd = openat (self->home_fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  return flock (fd, LOCK_EX | LOCK_NB) == 0 ? g_steal_fd (&fd) : -1;
}

static gboolean
on_restart_due (gpointer data)
{
  KassaCluster *self = data;
  g_autofd int lock_fd = lock_home (self);

  if (lock_fd < 0 || !launch_postgres (self, lock_fd, NULL))
    return G_SOURCE_CONTINUE;
  supervise_postgres (self);
  return G_SOURCE_REMOVE;
}

static void
on_postmaster_exit (GPid pid, int status, gpointer data)
{
  KassaCluster *self = data;

  g_printerr ("PostgreSQL has stopped; starting it again\n");
  self->postmaster = 0;
  self->supervision = g_timeout_add (RESTART_INTERVAL_MS, on_restart_due, self);
}

static void
supervise_postgres (KassaCluster *self)
{
  self->supervision = g_child_watch_add (self->postmaster, on_postmaster_exit, self);
}

static gboolean
open_home (KassaCluster *self, GError **error)
{
  if (self->home_fd < 0)
    self->home_fd = openat (self->directory_fd, HOME_NAME, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  return self->home_fd >= 0 || fail_with_errno (self, "open the database in", error);
}

/* PostgreSQL refuses to run as root, so root runs it as the owner of its directory. */
static gboolean
choose_user (KassaCluster *self, GError **error)
{
  struct stat home;
  const struct passwd *user;

  if (fstat (self->home_fd, &home) != 0)
    return fail_with_errno (self, "read", error);
  self->uid = home.st_uid;
  self->gid = home.st_gid;
  if (geteuid () != 0 || self->uid != 0)
    return TRUE;

  if ((user = getpwnam ("postgres")) == NULL && (user = getpwnam ("nobody")) == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   "PostgreSQL does not run as root, and there is no user “postgres” or “nobody”");
      return FALSE;
    }
  self->uid = user->pw_uid;
  self->gid = user->pw_gid;
  return fchown (self->home_fd, self->uid, self->gid) == 0 || fail_with_errno (self, "write to", error);
}

static gboolean
open_log (KassaCluster *self, GError **error)
{
  unlinkat (self->directory_fd, LOG_NAME, 0);
  self->log_fd =
      openat (self->directory_fd, LOG_NAME, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
  return self->log_fd >= 0 || fail_with_errno (self, "write to", error);
}

/* Returns 0 if there is no cluster yet. */
static int
read_major_version (KassaCluster *self)
{
  g_autofree char *path = g_build_filename (self->directory, HOME_NAME, "data", "PG_VERSION", NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? g_ascii_strtoll (text, NULL, 10) : 0;
}

KassaCluster *
kassa_cluster_open (const char *directory, gboolean create, GError **error)
{
  g_autoptr (KassaCluster) self = g_new0 (KassaCluster, 1);

  self->directory = g_strdup (directory);
  self->directory_fd = self->home_fd = self->log_fd = -1;
  self->parent = getpid ();
  if (!create && read_major_version (self) == 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "%s holds no server data that you may read",
                   directory);
      return NULL;
    }
  if (g_mkdir_with_parents (directory, 0700) != 0
      || (self->directory_fd = open (directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
    {
      fail_with_errno (self, "open", error);
      return NULL;
    }
  return g_steal_pointer (&self);
}

void
kassa_cluster_free (KassaCluster *self)
{
  g_clear_handle_id (&self->supervision, g_source_remove);
  if (self->postmaster != 0)
    {
      kill (self->postmaster, SIGINT);
      wait_for (self->postmaster);
    }
  g_clear_fd (&self->log_fd, NULL);
  g_clear_fd (&self->home_fd, NULL);
  g_clear_fd (&self->directory_fd, NULL);
  g_free (self->programs);
  g_free (self->directory);
  g_free (self);
}

gboolean
kassa_cluster_claim (KassaCluster *self, GError **error)
{
  if (flock (self->directory_fd, LOCK_EX | LOCK_NB) == 0)
    return TRUE;
  if (errno != EWOULDBLOCK)
    return fail_with_errno (self, "lock", error);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_BUSY, "Another kassa-server is already using %s",
               self->directory);
  return FALSE;
}

gboolean
kassa_cluster_start (KassaCluster *self, gboolean may_replace, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + TIMEOUT;
  g_autofd int lock_fd = -1;
  int major = read_major_version (self);

  self->programs = kassa_find_postgres_programs (major, may_replace ? NULL : error);
  gboolean replaces = self->programs == NULL && may_replace;
  if (replaces)
    self->programs = kassa_find_postgres_programs (0, error);
  if (self->programs == NULL)
    return FALSE;
  if (mkdirat (self->directory_fd, HOME_NAME, 0700) != 0 && errno != EEXIST)
    return fail_with_errno (self, "write to", error);
  if (!open_home (self, error) || !choose_user (self, error))
    return FALSE;
  /* The socket asks for no password: this directory is what keeps other users out. */
  if (fchmod (self->home_fd, 0700) != 0)
    return fail_with_errno (self, "write to", error);

  while ((lock_fd = lock_home (self)) < 0)
    {
      if (g_get_monotonic_time () > deadline)
        return fail_with_log (self, "An earlier PostgreSQL in this folder does not stop", error);
      g_usleep (POLL_INTERVAL);
    }

  if (replaces && renameat (self->home_fd, "data", self->home_fd, REPLACED_NAME) != 0)
    return fail_with_errno (self, "write to", error);
  if (!open_log (self, error) || ((major == 0 || replaces) && !init_cluster (self, lock_fd, error))
      || !launch_postgres (self, lock_fd, error))
    return FALSE;
  supervise_postgres (self);
  return TRUE;
}

char *
kassa_cluster_await (KassaCluster *self, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + TIMEOUT;
  g_autofree char *url = NULL;
  PGPing state;

  if (!open_home (self, error))
    return NULL;
  url = g_strdup_printf ("host=/proc/self/fd/%d hostaddr='' port=5432 user=kassa dbname=postgres",
                         self->home_fd);

  while ((state = PQping (url)) != PQPING_OK)
    {
      /* Recovery after a crash may take as long as it needs. */
      if (state == PQPING_REJECT)
        deadline = g_get_monotonic_time () + TIMEOUT;
      g_main_context_iteration (NULL, FALSE);
      if ((self->supervision != 0 && self->postmaster == 0) || g_get_monotonic_time () > deadline)
        {
          fail_with_log (self, "PostgreSQL did not start", error);
          return NULL;
        }
      g_usleep (POLL_INTERVAL);
    }
  return g_steal_pointer (&url);
}

gboolean
kassa_cluster_is_replacing (KassaCluster *self)
{
  return faccessat (self->home_fd, REPLACED_NAME, F_OK, 0) == 0;
}

gboolean
kassa_cluster_finish_replacing (KassaCluster *self, GError **error)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *name = g_date_time_format (now, "data-until-%Y%m%dT%H%M%S.%fZ");

  if (renameat (self->home_fd, REPLACED_NAME, self->home_fd, name) != 0 || fsync (self->home_fd) != 0)
    return fail_with_errno (self, "write to", error);
  g_printerr ("The data was carried over to PostgreSQL %d. The previous files are in %s/" HOME_NAME "/%s\n",
              read_major_version (self), self->directory, name);
  return TRUE;
}
