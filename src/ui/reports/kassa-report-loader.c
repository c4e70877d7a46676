#include "ui/reports/kassa-report-loader.h"

#include "store/book/kassa-read-task.h"
#include "store/kassa-queries.h"

struct KassaReportLoader
{
  GtkWidget *widget;
  KassaBook *book;
  KassaReportFunc func;

  KassaReportRequest request;
  KassaReport *report;
  GCancellable *loading; /* NULL at rest */
  gboolean stale;
};

typedef struct
{
  KassaReportRequest request;
  KassaReport *report;
} Load;

static void reload_report (KassaReportLoader *self);

static void
load_free (gpointer data)
{
  Load *load = data;

  g_clear_pointer (&load->report, kassa_report_free);
  g_free (load);
}

static gboolean
load_report (KassaBook *book, gpointer data, GError **error)
{
  Load *load = data;

  load->report = kassa_book_load_report (book, &load->request);
  return TRUE;
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  Load *load = kassa_book_read_finish (result, &error);
  KassaReportLoader *self = data;

  /* The loader may be gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_object (&self->loading);
  self->func (self->widget, load ? load->report : NULL);
  if (load)
    {
      g_clear_pointer (&self->report, kassa_report_free);
      self->report = g_steal_pointer (&load->report);
    }
  else
    kassa_book_report_read_failure (self->book, g_steal_pointer (&error));
  reload_report (self);
}

/* A load that is under way is left to finish, so that a stream of changes cannot starve the widget. */
static void
reload_report (KassaReportLoader *self)
{
  if (!self->stale || self->loading || !gtk_widget_get_mapped (self->widget))
    return;

  self->stale = FALSE;
  self->loading = g_cancellable_new ();
  kassa_book_read_async (self->book, load_report, g_memdup2 (&(Load){ self->request }, sizeof (Load)),
                         load_free, self->loading, on_loaded, self);
}

static void
stop_loading (KassaReportLoader *self)
{
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
}

static void
on_book_changed (KassaReportLoader *self, KassaTopics topics)
{
  self->stale |= (topics & KASSA_TOPIC_REPORTS) != 0;
  reload_report (self);
}

KassaReportLoader *
kassa_report_loader_new (GtkWidget *widget, KassaBook *book, KassaReportFunc func)
{
  KassaReportLoader *self = g_new0 (KassaReportLoader, 1);

  self->widget = widget;
  self->book = g_object_ref (book);
  self->func = func;
  g_signal_connect_data (widget, "map", G_CALLBACK (reload_report), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (book, "changed", G_CALLBACK (on_book_changed), self);
  return self;
}

void
kassa_report_loader_free (KassaReportLoader *self)
{
  stop_loading (self);
  g_signal_handlers_disconnect_by_data (self->widget, self);
  g_signal_handlers_disconnect_by_data (self->book, self);
  g_object_unref (self->book);
  g_clear_pointer (&self->report, kassa_report_free);
  g_free (self);
}

void
kassa_report_loader_request (KassaReportLoader *self, const KassaReportRequest *request)
{
  stop_loading (self);
  self->request = *request;
  self->stale = TRUE;
  reload_report (self);
}
