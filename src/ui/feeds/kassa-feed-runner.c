#include "ui/feeds/kassa-feed-runner.h"

#include "feeds/kassa-drop-directory.h"
#include "feeds/kassa-ecb.h"
#include "feeds/kassa-feed-fetch.h"
#include "store/kassa-queries.h"
#include "ui/feeds/kassa-drop-section.h"

#include <glib/gi18n.h>

#define RUNNER_KEY "kassa-feed-runner"
#define CHECK_INTERVAL_SECONDS (15 * 60)
#define SCAN_DELAY_SECONDS 2

#define KASSA_TYPE_FEED_RUNNER (kassa_feed_runner_get_type ())
G_DECLARE_FINAL_TYPE (KassaFeedRunner, kassa_feed_runner, KASSA, FEED_RUNNER, GObject)

typedef enum
{
  JOB_FEEDS,
  JOB_RATES,
  JOB_SCAN,
  N_JOB_KINDS,
} JobKind;

struct _KassaFeedRunner
{
  GObject parent_instance;

  KassaContext *window; /* NULL once it has closed */
  KassaBook *book;
  AdwBanner *rate_banner;
  GCancellable *cancellable;
  GFileMonitor *monitor;
  guint check_id, scan_id;
  gboolean is_running[N_JOB_KINDS];
};

typedef struct
{
  KassaFeedRunner *runner;
  JobKind kind;
  KassaFeedResult feed_result;
  KassaDropResult drop_result;
  GError *error;
} Job;

G_DEFINE_FINAL_TYPE (KassaFeedRunner, kassa_feed_runner, G_TYPE_OBJECT)

static void schedule_scan (KassaFeedRunner *self);

static char *
describe_added (guint count)
{
  return g_strdup_printf (ngettext ("%u new booking", "%u new bookings", count), count);
}

void
kassa_feed_result_announce (const KassaFeedResult *result, KassaContext *context)
{
  g_autofree char *added = describe_added (result->added_count);

  if (result->has_problem)
    {
      g_autofree char *text =
          g_strjoin (" · ", _ ("A bank feed needs attention"), result->added_count ? added : NULL, NULL);

      kassa_context_show_toast (context, text, _ ("_Details"), "win.feeds");
    }
  else
    kassa_context_show_toast (context, added, result->added_count ? _ ("_Undo") : NULL,
                              result->added_count ? "win.undo" : NULL);
}

static void
run_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  KassaBook *book = job->runner->book;
  guint rate_count;

  if (job->kind == JOB_FEEDS)
    kassa_feeds_fetch (book, g_get_real_time () / G_USEC_PER_SEC, TRUE, &job->feed_result, cancellable,
                       &job->error);
  else if (job->kind == JOB_RATES)
    kassa_ecb_fetch (book, &rate_count, cancellable, &job->error);
  else
    kassa_drop_directory_scan (book, &job->drop_result, cancellable, &job->error);
  g_task_return_boolean (task, TRUE);
}

static void
report_job (KassaFeedRunner *self, const Job *job)
{
  g_autofree char *added = describe_added (job->drop_result.added_count);

  kassa_book_refresh (self->book);
  if (job->drop_result.item_count > 0 || job->drop_result.added_count > 0)
    kassa_drop_list_reload (self->book);
  if (job->drop_result.needs_rescan)
    schedule_scan (self);

  if (job->error)
    kassa_context_show_toast (self->window, job->error->message, NULL, NULL);
  else if (job->feed_result.added_count > 0 || job->feed_result.has_problem)
    kassa_feed_result_announce (&job->feed_result, self->window);
  else if (job->drop_result.added_count > 0)
    kassa_context_show_toast (self->window, added, _ ("_Undo"), "win.undo");
}

static void
on_job_done (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Job *job = data;
  g_autoptr (KassaFeedRunner) self = job->runner;

  self->is_running[job->kind] = FALSE;
  if (self->window)
    report_job (self, job);
  kassa_feed_result_clear (&job->feed_result);
  g_clear_error (&job->error);
  g_application_release (g_application_get_default ());
}

static void
start_job (KassaFeedRunner *self, JobKind kind)
{
  if (self->is_running[kind] || kassa_book_is_read_only (self->book) || kassa_book_is_incomplete (self->book))
    return;

  Job *job = g_memdup2 (&(Job){ g_object_ref (self), kind }, sizeof (Job));
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_job_done, job);
  self->is_running[kind] = TRUE;
  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, run_job);
}

static void
on_scan_due (gpointer data)
{
  KassaFeedRunner *self = data;

  self->scan_id = 0;
  if (self->is_running[JOB_SCAN])
    schedule_scan (self);
  else
    start_job (self, JOB_SCAN);
}

static void
schedule_scan (KassaFeedRunner *self)
{
  if (self->window && !self->scan_id)
    self->scan_id = g_timeout_add_seconds_once (SCAN_DELAY_SECONDS, on_scan_due, self);
}

static gboolean
has_foreign_account (KassaBook *book)
{
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (book);

  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (!account->orphaned && account->currency != kassa_book_get_currency (book))
        return TRUE;
    }
  return FALSE;
}

static void
update_rate_banner (KassaFeedRunner *self)
{
  adw_banner_set_revealed (self->rate_banner, kassa_ecb_get_consent (self->book) == KASSA_ECB_UNASKED
                                                  && !kassa_book_is_read_only (self->book)
                                                  && has_foreign_account (self->book));
  /* Screen readers would find a concealed banner. */
  gtk_widget_set_visible (GTK_WIDGET (self->rate_banner), adw_banner_get_revealed (self->rate_banner));
}

static gboolean
start_due_jobs (gpointer data)
{
  KassaFeedRunner *self = data;
  g_autoptr (GPtrArray) feeds = kassa_feeds_load (self->book);
  g_autoptr (GFile) directory = kassa_drop_directory_get (self->book);

  if (feeds->len > 0)
    start_job (self, JOB_FEEDS);
  if (kassa_ecb_is_due (self->book))
    start_job (self, JOB_RATES);
  /* A directory behind the document portal may send no events. */
  if (directory)
    schedule_scan (self);
  return G_SOURCE_CONTINUE;
}

void
kassa_feed_runner_refresh (KassaContext *context)
{
  KassaFeedRunner *self = g_object_get_data (G_OBJECT (context), RUNNER_KEY);
  g_autoptr (GFile) directory = kassa_drop_directory_get (self->book);

  g_clear_object (&self->monitor);
  self->monitor = directory ? g_file_monitor_directory (directory, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
  if (self->monitor)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (schedule_scan), self, G_CONNECT_SWAPPED);
  update_rate_banner (self);
  start_due_jobs (self);
}

static void
on_rate_response (KassaFeedRunner *self, const char *response)
{
  if (!self->window || g_str_equal (response, "close"))
    return;
  kassa_ecb_set_consent (self->book, g_str_equal (response, "agree") ? KASSA_ECB_AGREED : KASSA_ECB_DECLINED,
                         NULL);
  kassa_feed_runner_refresh (self->window);
}

static void
ask_for_rate_consent (KassaFeedRunner *self)
{
  AdwAlertDialog *dialog = ADW_ALERT_DIALOG (adw_alert_dialog_new (
      _ ("Download Exchange Rates?"),
      _ ("Kassa can get past and daily rates from the European Central Bank, which sees this computer’s address and nothing of the book. Rates that you enter come first.")));

  adw_alert_dialog_add_responses (dialog, "decline", _ ("_No Thanks"), "agree", _ ("_Download"), NULL);
  adw_alert_dialog_set_response_appearance (dialog, "agree", ADW_RESPONSE_SUGGESTED);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_rate_response), self, G_CONNECT_SWAPPED);
  adw_dialog_present (ADW_DIALOG (dialog), GTK_WIDGET (self->window));
}

static void
on_book_changed (KassaFeedRunner *self, KassaTopics topics)
{
  if (self->window && topics & KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT))
    update_rate_banner (self);
  if (topics & KASSA_TOPIC_RECORDS (KASSA_RECORD_ATTACHMENT)
      && g_list_model_get_n_items (kassa_drop_list_get (self->book)) > 0)
    kassa_drop_list_reload (self->book);
}

static void
on_window_activated (KassaFeedRunner *self)
{
  if (self->monitor)
    schedule_scan (self);
}

static void
on_window_removed (KassaFeedRunner *self, GtkWindow *window)
{
  if (window != (GtkWindow *) self->window)
    return;
  self->window = NULL;
  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->check_id, g_source_remove);
  g_clear_handle_id (&self->scan_id, g_source_remove);
  g_clear_object (&self->monitor);
  g_object_unref (self);
}

static void
kassa_feed_runner_finalize (GObject *object)
{
  g_object_unref (KASSA_FEED_RUNNER (object)->book);
  g_object_unref (KASSA_FEED_RUNNER (object)->cancellable);

  G_OBJECT_CLASS (kassa_feed_runner_parent_class)->finalize (object);
}

static void
kassa_feed_runner_class_init (KassaFeedRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_feed_runner_finalize;
}

static void
kassa_feed_runner_init (KassaFeedRunner *self)
{
  self->cancellable = g_cancellable_new ();
}

void
kassa_feed_runner_start (KassaContext *context, GtkBox *banners)
{
  KassaFeedRunner *self = g_object_new (KASSA_TYPE_FEED_RUNNER, NULL);

  self->window = context;
  self->book = g_object_ref (kassa_context_get_book (context));
  self->rate_banner = g_object_new (ADW_TYPE_BANNER, "title", _ ("Kassa can download exchange rates"),
                                    "button-label", _ ("Set Up…"), NULL);
  self->check_id = g_timeout_add_seconds (CHECK_INTERVAL_SECONDS, start_due_jobs, self);
  gtk_box_append (banners, GTK_WIDGET (self->rate_banner));
  g_object_set_data (G_OBJECT (context), RUNNER_KEY, self);
  g_signal_connect_object (self->rate_banner, "button-clicked", G_CALLBACK (ask_for_rate_consent), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (context, "notify::is-active", G_CALLBACK (on_window_activated), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_window_get_application (GTK_WINDOW (context)), "window-removed",
                           G_CALLBACK (on_window_removed), self, G_CONNECT_SWAPPED);
  kassa_feed_runner_refresh (context);
}
