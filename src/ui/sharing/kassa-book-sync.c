#include "ui/sharing/kassa-book-sync.h"

#include "store/kassa-queries.h"
#include "sync/kassa-backoff.h"
#include "sync/kassa-host.h"
#include "sync/kassa-session.h"

#define FIRST_RESTART_MS 1000
#define LONGEST_RESTART_MS (5 * 60 * 1000)

struct _KassaBookSync
{
  GObject parent_instance;

  KassaBook *book;
  KassaSyncer *syncer;
  KassaSyncState *sharing;

  gboolean hosted;
  gboolean starting_host;
  GError *host_error;
  guint host_starts; /* since the book last synced */
  guint restart_id;

  enum
  {
    OPEN,
    SENDING_THE_REST,
    STOPPED,
  } phase;
  guint close_id;
};

G_DEFINE_FINAL_TYPE (KassaBookSync, kassa_book_sync, G_TYPE_OBJECT)

static guint changed_signal;

static void update_state (KassaBookSync *self);

static void
run_host_start (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;

  if (kassa_host_start (NULL, NULL, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_host_started (GObject *source, GAsyncResult *result, gpointer data)
{
  KassaBookSync *self = KASSA_BOOK_SYNC (source);

  g_clear_error (&self->host_error);
  if (g_task_propagate_boolean (G_TASK (result), &self->host_error))
    kassa_syncer_resume (self->syncer);
  self->starting_host = FALSE;
  update_state (self);
}

static void
start_host (gpointer data)
{
  KassaBookSync *self = data;

  g_clear_handle_id (&self->restart_id, g_source_remove);
  if (!self->hosted || self->starting_host || kassa_host_is_running ())
    return;

  g_autoptr (GTask) task = g_task_new (self, NULL, on_host_started, NULL);
  self->starting_host = TRUE;
  self->host_starts++;
  g_task_set_source_tag (task, start_host);
  g_task_run_in_thread (task, run_host_start);
  update_state (self);
}

static void
continue_closing (gpointer data)
{
  KassaBookSync *self = data;
  gboolean waiting =
      kassa_book_is_shared (self->book)
      && (kassa_book_has_sendable_changes (self->book)
          || kassa_attachment_scheduler_is_busy (kassa_syncer_get_attachment_scheduler (self->syncer)));

  self->close_id = 0;
  if (self->starting_host
      || (self->phase == SENDING_THE_REST && waiting && kassa_syncer_is_busy (self->syncer)))
    return;

  self->phase = STOPPED;
  g_clear_handle_id (&self->restart_id, g_source_remove);
  kassa_syncer_stop (self->syncer);
  /* The sync cycle that was cancelled says "changed" when it has ended. */
  if (kassa_syncer_is_busy (self->syncer))
    return;

  g_object_unref (self);
  g_application_release (g_application_get_default ());
}

static void
update_state (KassaBookSync *self)
{
  if (kassa_syncer_get_state (self->syncer) == KASSA_SYNC_CURRENT)
    self->host_starts = 0;
  if (self->phase == OPEN && self->hosted && !self->starting_host && !self->restart_id
      && !kassa_host_is_running ())
    self->restart_id = g_timeout_add_once (
        kassa_backoff_get_delay (self->host_starts, FIRST_RESTART_MS, LONGEST_RESTART_MS, 0.5), start_host,
        self);

  if (self->phase == OPEN)
    g_signal_emit (self, changed_signal, 0);
  else if (!self->close_id)
    self->close_id = g_idle_add_once (continue_closing, self);
}

static void
on_book_changed (KassaBookSync *self, KassaTopics topics)
{
  if (!(topics & KASSA_TOPIC_SHARING))
    return;

  g_clear_pointer (&self->sharing, kassa_sync_state_free);
  self->sharing = kassa_book_load_sync_state (self->book);

  gboolean shared = self->sharing->stage != KASSA_STAGE_PRIVATE;
  self->hosted = shared && kassa_host_serves (&self->sharing->server);
  update_state (self);
}

static void
kassa_book_sync_finalize (GObject *object)
{
  KassaBookSync *self = KASSA_BOOK_SYNC (object);

  g_clear_handle_id (&self->close_id, g_source_remove);
  g_clear_error (&self->host_error);
  kassa_sync_state_free (self->sharing);
  g_object_unref (self->syncer);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_book_sync_parent_class)->finalize (object);
}

static void
kassa_book_sync_class_init (KassaBookSyncClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_book_sync_finalize;

  changed_signal =
      g_signal_new ("changed", KASSA_TYPE_BOOK_SYNC, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
kassa_book_sync_init (KassaBookSync *self)
{
}

KassaBookSync *
kassa_book_sync_new (KassaBook *book)
{
  KassaBookSync *self = g_object_new (KASSA_TYPE_BOOK_SYNC, NULL);

  self->book = g_object_ref (book);
  /* Before the syncer connects, so that the sharing is current whenever that says "changed". */
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  self->syncer = kassa_syncer_new (book);
  g_signal_connect_object (self->syncer, "changed", G_CALLBACK (update_state), self, G_CONNECT_SWAPPED);
  on_book_changed (self, KASSA_TOPIC_SHARING);
  start_host (self);
  return self;
}

void
kassa_book_sync_close (KassaBookSync *self)
{
  g_application_hold (g_application_get_default ());
  self->phase = SENDING_THE_REST;
  kassa_syncer_set_listening (self->syncer, FALSE);
  update_state (self);
}

void
kassa_book_sync_now (KassaBookSync *self)
{
  start_host (self);
  kassa_syncer_resume (self->syncer);
}

KassaSyncer *
kassa_book_sync_get_syncer (KassaBookSync *self)
{
  return self->syncer;
}

const KassaSyncState *
kassa_book_sync_get_sharing (KassaBookSync *self)
{
  return self->sharing;
}

gboolean
kassa_book_sync_is_hosted (KassaBookSync *self)
{
  return self->hosted;
}

gboolean
kassa_book_sync_is_starting_host (KassaBookSync *self)
{
  return self->hosted && !kassa_book_sync_get_host_error (self) && !kassa_host_is_running ();
}

const GError *
kassa_book_sync_get_host_error (KassaBookSync *self)
{
  return self->hosted && !kassa_host_is_running () ? self->host_error : NULL;
}

gboolean
kassa_book_sync_lacks_keyring (KassaBookSync *self)
{
  KassaSyncerState state = kassa_syncer_get_state (self->syncer);
  g_autoptr (KassaSession) session =
      state == KASSA_SYNC_PRIVATE || state == KASSA_SYNC_SIGN_IN || state == KASSA_SYNC_ENDED
          ? NULL
          : kassa_session_obtain_for (self->sharing, NULL);

  return session && kassa_session_get_user (session).text[0] && !kassa_session_is_remembered (session);
}

void
kassa_book_sync_attach (KassaBookSync *self, gpointer context)
{
  g_object_set_qdata (context, g_type_qname (KASSA_TYPE_BOOK_SYNC), self);
}

KassaBookSync *
kassa_book_sync_find (gpointer context)
{
  return g_object_get_qdata (context, g_type_qname (KASSA_TYPE_BOOK_SYNC));
}
