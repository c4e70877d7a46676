#include "sync/kassa-syncer.h"

#include "store/book/kassa-book-private.h"
#include "store/replication/kassa-delta.h"
#include "sync/kassa-address.h"
#include "sync/kassa-backoff.h"
#include "sync/kassa-realtime-client.h"
#include "sync/kassa-resume-monitor.h"
#include "sync/kassa-sync-error.h"

#define MAX_TRIES 3
#define FIRST_RETRY_MS 2000
#define FIRST_PROBE_MS 10000
#define LONGEST_PROBE_MS (5 * 60 * 1000)
#define SLOW_POLL_SECONDS (5 * 60)
#define POLL_WITHOUT_SOCKET_SECONDS 30
#define NETWORK_SETTLE_MS 1000

#define BOTH_WAYS (KASSA_SYNC_STEP_PUSH | KASSA_SYNC_STEP_PULL)

typedef struct
{
  KassaBook *book;
  KassaSyncSteps steps;
  KassaSyncCounts tally;
} Job;

/* Counting scans the outbox, so a cycle does not count a large one after each batch. */
#define LARGE_BACKLOG_COUNT 10000
#define LARGE_BACKLOG_INTERVAL_US (500 * G_TIME_SPAN_MILLISECOND)

struct _KassaSyncer
{
  GObject parent_instance;

  KassaBook *book;
  GCancellable *cancellable;
  KassaSyncState *sharing;
  KassaSession *session;
  KassaAttachmentScheduler *attachment_scheduler;
  KassaBacklog backlog;
  gint64 backlog_count_time;
  KassaSyncCounts tally;

  gboolean running;
  KassaSyncSteps requested;
  guint failures; /* in a row; from MAX_TRIES on, the outbox is paused */
  GError *error;
  gboolean has_pulled;
  guint retry_id;
  guint poll_id;

  gboolean listening;
  KassaRealtimeClient *realtime_client;
  KassaRealtimeClient *private_client; /* rings for the private scope's server book */
  GArray *notifications;               /* versions heard during a cycle, which may turn out to be its own */
  KassaDebounce debounce;
  guint debounce_id;
  guint network_id;
  guint wake_id;
};

G_DEFINE_FINAL_TYPE (KassaSyncer, kassa_syncer, G_TYPE_OBJECT)

static guint changed_signal, synced_signal;

static void request_steps (KassaSyncer *self, KassaSyncSteps steps);

static gboolean
has_error (KassaSyncer *self, KassaSyncError code)
{
  return g_error_matches (self->error, KASSA_SYNC_ERROR, code);
}

static gboolean
waits_for_user (KassaSyncer *self)
{
  return has_error (self, KASSA_SYNC_ERROR_SIGN_IN) || kassa_sync_error_get_ending (self->error);
}

static gboolean
is_active (KassaSyncer *self)
{
  return self->sharing->stage != KASSA_STAGE_PRIVATE && !g_cancellable_is_cancelled (self->cancellable);
}

/* A try that fails does not bring back the three tries, so that this cannot hammer a failing server. */
static void
probe_server (KassaSyncer *self)
{
  if (waits_for_user (self))
    return;
  g_clear_handle_id (&self->retry_id, g_source_remove);
  request_steps (self, BOTH_WAYS);
}

static void
on_debounce_due (gpointer data)
{
  KassaSyncer *self = data;

  self->debounce_id = 0;
  self->debounce.waiting_since = 0;
  request_steps (self, KASSA_SYNC_STEP_PULL);
}

static void
on_notified (KassaSyncer *self, gint64 version)
{
  if (self->running)
    {
      g_array_append_val (self->notifications, version);
      return;
    }
  if (kassa_delta_has_version (kassa_book_get_db (self->book), KASSA_SCOPE_HOUSEHOLD, version))
    return;

  guint delay = kassa_debounce_get_delay (&self->debounce, g_get_monotonic_time () / 1000);
  g_clear_handle_id (&self->debounce_id, g_source_remove);
  if (delay == 0)
    on_debounce_due (self);
  else
    self->debounce_id = g_timeout_add_once (delay, on_debounce_due, self);
}

static void
on_poll_due (gpointer data)
{
  KassaSyncer *self = data;

  self->poll_id = 0;
  request_steps (self, KASSA_SYNC_STEP_PULL);
}

static void
restart_poll (KassaSyncer *self)
{
  gboolean is_socket_down = self->realtime_client && !kassa_realtime_client_is_joined (self->realtime_client);

  g_clear_handle_id (&self->poll_id, g_source_remove);
  self->poll_id = g_timeout_add_seconds_once (
      is_socket_down ? POLL_WITHOUT_SOCKET_SECONDS : SLOW_POLL_SECONDS, on_poll_due, self);
}

static void
poll_sooner (KassaSyncer *self)
{
  if (self->poll_id)
    restart_poll (self);
}

/* The household's pull says whether the private book has changed, so an echo costs little. */
static void
on_private_notified (KassaSyncer *self, gint64 version)
{
  if (self->running
      || !kassa_delta_has_version (kassa_book_get_db (self->book), KASSA_SCOPE_PRIVATE, version))
    request_steps (self, KASSA_SYNC_STEP_PULL);
}

static void
update_private_client (KassaSyncer *self, gboolean requested)
{
  if (requested && !self->private_client)
    {
      self->private_client = kassa_realtime_client_new (self->session, self->sharing->private_book.text);
      g_signal_connect_object (self->private_client, "rang", G_CALLBACK (on_private_notified), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->private_client, "joined", G_CALLBACK (probe_server), self,
                               G_CONNECT_SWAPPED);
    }
  else if (!requested && self->private_client)
    {
      kassa_realtime_client_stop (self->private_client);
      g_clear_object (&self->private_client);
    }
}

static void
update_realtime_client (KassaSyncer *self)
{
  gboolean requested = self->listening && self->session && is_active (self) && !waits_for_user (self);

  update_private_client (self, requested && self->sharing->private_book.text[0]);
  if (requested && !self->realtime_client)
    {
      self->realtime_client = kassa_realtime_client_new (self->session, kassa_book_get_id (self->book));
      g_signal_connect_object (self->realtime_client, "rang", G_CALLBACK (on_notified), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->realtime_client, "joined", G_CALLBACK (probe_server), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->realtime_client, "token-needed", G_CALLBACK (probe_server), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->realtime_client, "left", G_CALLBACK (poll_sooner), self,
                               G_CONNECT_SWAPPED);
      poll_sooner (self);
    }
  else if (!requested && self->realtime_client)
    {
      kassa_realtime_client_stop (self->realtime_client);
      g_clear_object (&self->realtime_client);
    }
}

static void
on_retry_due (gpointer data)
{
  KassaSyncer *self = data;

  self->retry_id = 0;
  request_steps (self, BOTH_WAYS);
}

static void
note_failure (KassaSyncer *self, const Job *job, GError *error)
{
  gboolean may_pass = error->domain == KASSA_SYNC_ERROR && error->code <= KASSA_SYNC_ERROR_TIMELINE;

  g_clear_error (&self->error);
  self->error = error;
  self->requested &= KASSA_SYNC_STEP_RETRY;
  g_array_set_size (self->notifications, 0);
  g_clear_handle_id (&self->poll_id, g_source_remove);
  if (waits_for_user (self))
    g_clear_handle_id (&self->retry_id, g_source_remove);
  if (waits_for_user (self) || self->retry_id)
    return;

  self->failures = MAX (self->failures + 1, may_pass ? 0 : MAX_TRIES);
  self->retry_id = g_timeout_add_once (
      self->failures < MAX_TRIES
          ? kassa_backoff_get_delay (self->failures - 1, FIRST_RETRY_MS, LONGEST_PROBE_MS, 1)
          : kassa_backoff_get_delay (self->failures - MAX_TRIES, FIRST_PROBE_MS, LONGEST_PROBE_MS, 0.5),
      on_retry_due, self);

  /* The cycle never got to its pull, and a paused outbox must not hold up what the others send. */
  if (self->failures >= MAX_TRIES && (job->steps & KASSA_SYNC_STEP_PUSH)
      && !has_error (self, KASSA_SYNC_ERROR_UNREACHABLE)
      && kassa_backlog_is_sendable (kassa_book_get_db (self->book)))
    self->requested |= KASSA_SYNC_STEP_PULL;
}

static void
note_success (KassaSyncer *self, const Job *job)
{
  gboolean sendable = kassa_backlog_is_sendable (kassa_book_get_db (self->book));

  kassa_attachment_scheduler_wake (self->attachment_scheduler);
  /* A pull that works says nothing about the push that failed. */
  if ((job->steps & KASSA_SYNC_STEP_PUSH) || !sendable)
    {
      g_clear_error (&self->error);
      g_clear_handle_id (&self->retry_id, g_source_remove);
      self->failures = 0;
      self->requested &= ~KASSA_SYNC_STEP_PUSH;
      if (sendable)
        self->requested |= KASSA_SYNC_STEP_PUSH;
    }
  if (job->steps & KASSA_SYNC_STEP_PULL)
    {
      self->has_pulled = TRUE;
      restart_poll (self);
    }
}

static void
count_backlog (KassaSyncer *self)
{
  self->backlog =
      is_active (self) ? kassa_backlog_count (kassa_book_get_db (self->book)) : (KassaBacklog){ 0 };
  self->backlog_count_time = g_get_monotonic_time ();
}

static void
on_cycle_done (GObject *source, GAsyncResult *result, gpointer data)
{
  KassaSyncer *self = KASSA_SYNCER (source);
  const Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  gboolean succeeded = g_task_propagate_boolean (G_TASK (result), &error);

  kassa_book_refresh (self->book);
  self->running = FALSE;
  if (self->backlog.pending >= LARGE_BACKLOG_COUNT)
    count_backlog (self);
  self->tally.pushed += job->tally.pushed;
  self->tally.pulled += job->tally.pulled;
  if (is_active (self) && succeeded)
    note_success (self, job);
  else if (is_active (self))
    note_failure (self, job, g_steal_pointer (&error));

  update_realtime_client (self);
  if (self->realtime_client)
    kassa_realtime_client_offer_token (self->realtime_client);
  if (self->private_client)
    kassa_realtime_client_offer_token (self->private_client);

  g_autoptr (GArray) notifications = g_steal_pointer (&self->notifications);
  self->notifications = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = notifications->len; i-- > 0;)
    if (!kassa_delta_has_version (kassa_book_get_db (self->book), KASSA_SCOPE_HOUSEHOLD,
                                  g_array_index (notifications, gint64, i)))
      {
        on_notified (self, g_array_index (notifications, gint64, i));
        break;
      }
  request_steps (self, 0);

  if (succeeded)
    g_signal_emit (self, synced_signal, 0, job->tally.pushed, job->tally.pulled);
}

static void
run_cycle (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;

  if (kassa_sync_cycle_run (job->book, job->steps, &job->tally, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
request_steps (KassaSyncer *self, KassaSyncSteps steps)
{
  self->requested |= steps;
  /* While the outbox waits for its next try, a pull does not wait for it. */
  if (self->retry_id)
    self->requested &= ~KASSA_SYNC_STEP_PUSH;
  else if (self->requested & KASSA_SYNC_STEP_PULL)
    self->requested |= KASSA_SYNC_STEP_PUSH;

  if (!self->running && is_active (self) && !waits_for_user (self) && (self->requested & BOTH_WAYS))
    {
      g_autoptr (GTask) task = g_task_new (self, self->cancellable, on_cycle_done, NULL);
      Job job = { self->book, self->requested };

      self->requested = 0;
      self->running = TRUE;
      g_task_set_source_tag (task, request_steps);
      g_task_set_check_cancellable (task, FALSE);
      g_task_set_task_data (task, g_memdup2 (&job, sizeof job), g_free);
      g_task_run_in_thread (task, run_cycle);
    }
  g_signal_emit (self, changed_signal, 0);
}

static void
follow_sharing (KassaSyncer *self)
{
  g_autoptr (KassaSyncState) before = g_steal_pointer (&self->sharing);

  self->sharing = kassa_sync_state_load (kassa_book_get_db (self->book));

  g_autoptr (KassaSession) session = is_active (self) ? kassa_session_obtain_for (self->sharing, NULL) : NULL;
  /* Another process may have signed in, which this one learns by trying. */
  gboolean worth_trying = waits_for_user (self) && !self->sharing->ended;

  if (before && session == self->session && !worth_trying)
    return;

  g_clear_object (&self->session);
  update_realtime_client (self);
  self->session = g_steal_pointer (&session);
  self->has_pulled = FALSE;
  kassa_syncer_resume (self);
}

static void
on_book_changed (KassaSyncer *self, KassaTopics topics)
{
  KassaDb *db = kassa_book_get_db (self->book);

  if (topics & KASSA_TOPIC_SHARING)
    {
      kassa_attachment_scheduler_forget_server (self->attachment_scheduler);
      follow_sharing (self);
    }
  if (!self->running || self->backlog.pending < LARGE_BACKLOG_COUNT
      || g_get_monotonic_time () - self->backlog_count_time > LARGE_BACKLOG_INTERVAL_US)
    count_backlog (self);
  request_steps (self, is_active (self) && kassa_backlog_is_sendable (db) ? KASSA_SYNC_STEP_PUSH : 0);
}

static void
emit_changed (KassaSyncer *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
on_environment_changed (gpointer data)
{
  KassaSyncer *self = data;

  g_clear_handle_id (&self->network_id, g_source_remove);
  if (self->realtime_client)
    kassa_realtime_client_reconnect (self->realtime_client);
  if (self->private_client)
    kassa_realtime_client_reconnect (self->private_client);
  probe_server (self);
}

static void
on_network_changed (KassaSyncer *self)
{
  g_clear_handle_id (&self->network_id, g_source_remove);
  self->network_id = g_timeout_add_once (NETWORK_SETTLE_MS, on_environment_changed, self);
}

/* Only a shared book pays for the network monitor's start. */
static void
update_watches (KassaSyncer *self)
{
  gboolean requested = self->listening && is_active (self);

  if (requested && !self->wake_id)
    {
      self->wake_id = kassa_resume_monitor_add (on_environment_changed, self);
      g_signal_connect_object (g_network_monitor_get_default (), "network-changed",
                               G_CALLBACK (on_network_changed), self, G_CONNECT_SWAPPED);
    }
  else if (!requested && self->wake_id)
    {
      g_clear_handle_id (&self->wake_id, g_source_remove);
      g_clear_handle_id (&self->network_id, g_source_remove);
      g_signal_handlers_disconnect_by_data (g_network_monitor_get_default (), self);
    }
  update_realtime_client (self);
}

static void
kassa_syncer_finalize (GObject *object)
{
  KassaSyncer *self = KASSA_SYNCER (object);

  kassa_syncer_stop (self);
  g_clear_error (&self->error);
  g_array_unref (self->notifications);
  g_object_unref (self->attachment_scheduler);
  g_clear_object (&self->session);
  kassa_sync_state_free (self->sharing);
  g_object_unref (self->cancellable);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_syncer_parent_class)->finalize (object);
}

static void
kassa_syncer_class_init (KassaSyncerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_syncer_finalize;

  changed_signal =
      g_signal_new ("changed", KASSA_TYPE_SYNCER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  synced_signal = g_signal_new ("synced", KASSA_TYPE_SYNCER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_UINT);
}

static void
kassa_syncer_init (KassaSyncer *self)
{
  self->cancellable = g_cancellable_new ();
  self->notifications = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->requested = KASSA_SYNC_STEP_RETRY;
}

KassaSyncer *
kassa_syncer_new (KassaBook *book)
{
  g_return_val_if_fail (KASSA_IS_BOOK (book), NULL);

  KassaSyncer *self = g_object_new (KASSA_TYPE_SYNCER, NULL);

  self->book = g_object_ref (book);
  self->attachment_scheduler = kassa_attachment_scheduler_new (book, self->cancellable);
  g_signal_connect_object (self->attachment_scheduler, "done", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  on_book_changed (self, KASSA_TOPIC_SHARING);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  return self;
}

void
kassa_syncer_stop (KassaSyncer *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->retry_id, g_source_remove);
  g_clear_handle_id (&self->poll_id, g_source_remove);
  g_clear_handle_id (&self->debounce_id, g_source_remove);
  update_watches (self);
}

void
kassa_syncer_set_listening (KassaSyncer *self, gboolean listening)
{
  if (self->listening == !!listening)
    return;
  self->listening = !!listening;
  update_watches (self);
  /* The doorbell's join pulls too, but websockets may be blocked. */
  if (listening && !self->running)
    probe_server (self);
}

void
kassa_syncer_resume (KassaSyncer *self)
{
  gboolean reconnects = self->realtime_client && !kassa_realtime_client_is_joined (self->realtime_client);

  g_clear_error (&self->error);
  self->failures = 0;
  update_watches (self);
  if (reconnects && self->realtime_client)
    kassa_realtime_client_reconnect (self->realtime_client);
  probe_server (self);
}

KassaBook *
kassa_syncer_get_book (KassaSyncer *self)
{
  return self->book;
}

KassaAttachmentScheduler *
kassa_syncer_get_attachment_scheduler (KassaSyncer *self)
{
  return self->attachment_scheduler;
}

KassaSyncerState
kassa_syncer_get_state (KassaSyncer *self)
{
  if (self->sharing->stage == KASSA_STAGE_PRIVATE)
    return KASSA_SYNC_PRIVATE;
  if (has_error (self, KASSA_SYNC_ERROR_SIGN_IN))
    return KASSA_SYNC_SIGN_IN;
  if (self->sharing->ended)
    return KASSA_SYNC_ENDED;
  if (has_error (self, KASSA_SYNC_ERROR_UNREACHABLE))
    return kassa_server_is_loopback (&self->sharing->server)
                   || g_network_monitor_get_network_available (g_network_monitor_get_default ())
               ? KASSA_SYNC_UNREACHABLE
               : KASSA_SYNC_OFFLINE;
  if (self->error && self->failures >= MAX_TRIES)
    return KASSA_SYNC_PAUSED;
  if (self->error || !self->has_pulled || self->backlog.pending > 0
      || self->sharing->stage != KASSA_STAGE_LIVE)
    return KASSA_SYNC_WORKING;
  return KASSA_SYNC_CURRENT;
}

KassaBacklog
kassa_syncer_get_backlog (KassaSyncer *self)
{
  return self->backlog;
}

const GError *
kassa_syncer_get_error (KassaSyncer *self)
{
  return self->error;
}

gboolean
kassa_syncer_is_busy (KassaSyncer *self)
{
  return self->running || kassa_attachment_scheduler_is_busy (self->attachment_scheduler)
         || (self->retry_id && self->failures < MAX_TRIES);
}

KassaSyncCounts
kassa_syncer_get_tally (KassaSyncer *self)
{
  return self->tally;
}
