#include "ui/app/kassa-schedule-runner.h"

#include "store/schedules/kassa-schedules.h"
#include "sync/kassa-resume-monitor.h"
#include "ui/widgets/kassa-app-settings.h"

#include <glib/gi18n.h>

/* Long enough for the syncer to have started its sync cycle after a suspend. */
#define WAKE_SETTLE_SECONDS 3
#define TOPICS                                                                                               \
  (KASSA_TOPIC_RECORDS (KASSA_RECORD_SCHEDULE) | KASSA_TOPIC_RECORDS (KASSA_RECORD_SKIP)                     \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT) | KASSA_TOPIC_SHARING)

#define KASSA_TYPE_SCHEDULE_RUNNER (kassa_schedule_runner_get_type ())
G_DECLARE_FINAL_TYPE (KassaScheduleRunner, kassa_schedule_runner, KASSA, SCHEDULE_RUNNER, GObject)

struct _KassaScheduleRunner
{
  GObject parent_instance;

  KassaContext *window; /* NULL once it has closed */
  KassaSyncer *syncer;
  guint timer_id;
  guint wake_id;
  gboolean requested;
  gboolean running;

  /* The write's results. */
  guint n_posted;
  GPtrArray *unannounced;
};

G_DEFINE_FINAL_TYPE (KassaScheduleRunner, kassa_schedule_runner, G_TYPE_OBJECT)

static void run_if_ready (KassaScheduleRunner *self);

static gboolean
run_schedules (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaScheduleRunner *self = data;
  KassaDate today = kassa_date_today ();

  if (!kassa_schedules_post_due (transaction, today, &self->n_posted, error))
    return FALSE;
  self->unannounced = kassa_occurrences_take_unannounced (transaction, today);
  return TRUE;
}

static void
notify_due (KassaBook *book, GPtrArray *due)
{
  enum
  {
    MAX_LINES = 5
  };
  g_autofree char *title = g_strdup_printf (
      ngettext ("%u Scheduled Booking Is Due", "%u Scheduled Bookings Are Due", due->len), due->len);
  g_autoptr (GNotification) notification = g_notification_new (title);
  g_autoptr (GString) body = g_string_new (NULL);

  for (guint i = 0; i < MIN (due->len, MAX_LINES); i++)
    {
      const KassaOccurrence *occurrence = due->pdata[i];
      g_autofree char *amount =
          kassa_amount_format (ABS (occurrence->amount), occurrence->currency, KASSA_AMOUNT_FORMAT_SYMBOL);

      g_string_append_printf (body, "%s%s: %s", i > 0 ? "\n" : "", occurrence->title, amount);
    }
  g_notification_set_body (notification, body->str);
  g_notification_set_default_action_and_target (notification, "app.show-scheduled", "^ay",
                                                kassa_book_get_path (book));
  g_application_send_notification (g_application_get_default (), kassa_book_get_id (book), notification);
}

static void
on_ran (GObject *book, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaScheduleRunner) self = data;
  g_autoptr (GPtrArray) due = g_steal_pointer (&self->unannounced);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;

  self->running = FALSE;
  if (!kassa_book_write_finish (KASSA_BOOK (book), result, &error))
    text = g_strdup_printf (_ ("Could not add scheduled bookings: %s"), error->message);
  else if (self->n_posted > 0)
    text = g_strdup_printf (
        ngettext ("%u scheduled booking added", "%u scheduled bookings added", self->n_posted),
        self->n_posted);
  if (!error && due->len > 0 && g_settings_get_boolean (kassa_app_settings_get (), "notify-due"))
    notify_due (KASSA_BOOK (book), due);
  if (text && self->window)
    kassa_context_show_toast (self->window, text, NULL, NULL);
  run_if_ready (self);
}

/* Another member may have skipped or changed the bill, so a sync that can succeed goes first. */
static void
run_if_ready (KassaScheduleRunner *self)
{
  if (!self->window || !self->requested || self->running || kassa_syncer_is_busy (self->syncer)
      || (kassa_syncer_get_state (self->syncer) == KASSA_SYNC_WORKING
          && !kassa_syncer_get_error (self->syncer)))
    return;
  self->requested = FALSE;
  self->running = TRUE;
  kassa_book_write_async (kassa_syncer_get_book (self->syncer), NULL, run_schedules, self, NULL, on_ran,
                          g_object_ref (self));
}

static void
on_book_changed (KassaScheduleRunner *self, KassaTopics topics)
{
  self->requested |= (topics & TOPICS) != 0;
  run_if_ready (self);
}

static guint
get_seconds_to_midnight (void)
{
  KassaDate tomorrow = kassa_date_add_days (kassa_date_today (), 1);
  g_autoptr (GDateTime) midnight =
      g_date_time_new_local (tomorrow / 10000, tomorrow / 100 % 100, tomorrow % 100, 0, 0, 0);

  return MAX (g_date_time_to_unix (midnight) - g_get_real_time () / G_USEC_PER_SEC, 0) + 2;
}

static void
start_day (gpointer data)
{
  KassaScheduleRunner *self = data;

  self->timer_id = g_timeout_add_seconds_once (get_seconds_to_midnight (), start_day, self);
  self->requested = TRUE;
  gtk_widget_activate_action (GTK_WIDGET (self->window), "window.follow-day", NULL);
  run_if_ready (self);
}

/* Timers stand still during a suspend. */
static void
on_wake (gpointer data)
{
  KassaScheduleRunner *self = data;

  g_clear_handle_id (&self->timer_id, g_source_remove);
  self->timer_id = g_timeout_add_seconds_once (WAKE_SETTLE_SECONDS, start_day, self);
}

static void
on_window_removed (KassaScheduleRunner *self, GtkWindow *window)
{
  if (window != (GtkWindow *) self->window)
    return;
  self->window = NULL;
  g_clear_handle_id (&self->timer_id, g_source_remove);
  g_clear_handle_id (&self->wake_id, g_source_remove);
  g_object_unref (self);
}

static void
kassa_schedule_runner_finalize (GObject *object)
{
  g_object_unref (KASSA_SCHEDULE_RUNNER (object)->syncer);

  G_OBJECT_CLASS (kassa_schedule_runner_parent_class)->finalize (object);
}

static void
kassa_schedule_runner_class_init (KassaScheduleRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_schedule_runner_finalize;
}

static void
kassa_schedule_runner_init (KassaScheduleRunner *self)
{
}

void
kassa_schedule_runner_start (KassaContext *context, KassaSyncer *syncer)
{
  KassaScheduleRunner *self = g_object_new (KASSA_TYPE_SCHEDULE_RUNNER, NULL);

  self->window = context;
  self->syncer = g_object_ref (syncer);
  self->wake_id = kassa_resume_monitor_add (on_wake, self);
  g_signal_connect_object (kassa_syncer_get_book (syncer), "changed", G_CALLBACK (on_book_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (syncer, "changed", G_CALLBACK (run_if_ready), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_window_get_application (GTK_WINDOW (context)), "window-removed",
                           G_CALLBACK (on_window_removed), self, G_CONNECT_SWAPPED);
  start_day (self);
}
