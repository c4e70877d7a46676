#include "ui/bookings/kassa-summary-label.h"

#include <glib/gi18n.h>

struct _KassaSummaryLabel
{
  AdwBin parent_instance;

  GtkLabel *label;
  KassaBook *book;
  KassaSortedBookings *rows;
  GArray *ranges;
  KassaTotalJob *job;
};

G_DEFINE_FINAL_TYPE (KassaSummaryLabel, kassa_summary_label, ADW_TYPE_BIN)

static char *
describe_count (KassaSummaryLabel *self)
{
  guint count = self->ranges ? 0 : kassa_sorted_bookings_get_count (self->rows);

  for (guint i = 0; self->ranges && i < self->ranges->len; i++)
    count += g_array_index (self->ranges, KassaRowRange, i).length;
  return g_strdup_printf (self->ranges ? ngettext ("%'u Selected", "%'u Selected", count)
                                       : ngettext ("%'u booking", "%'u bookings", count),
                          count);
}

static char *
describe_total (const KassaBookingTotal *total)
{
  g_autofree char *amount = kassa_amount_format (total->amount, total->currency,
                                                 KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);

  if (total->missing.currency)
    /* Translators: the first %s is a total, the second a currency’s code. */
    return g_strdup_printf (_ ("%s, with no rate for %s"), amount, total->missing.currency->code);
  /* Translators: %s is a total of amounts in several currencies. */
  return total->converted ? g_strdup_printf (_ ("%s converted"), amount) : g_steal_pointer (&amount);
}

static void
show_total (gpointer data, const KassaBookingTotal *total)
{
  KassaSummaryLabel *self = data;
  g_autofree char *count = describe_count (self), *amount = describe_total (total);
  g_autofree char *text = g_strjoin (" · ", count, amount, NULL);
  g_autofree char *missing = kassa_missing_rate_describe (total->missing);

  gtk_label_set_text (self->label, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self),
                               missing            ? missing
                               : total->converted ? _ ("Each amount counts at the exchange rate of its day")
                                                  : NULL);
  if (self->ranges)
    gtk_accessible_announce (GTK_ACCESSIBLE (self->label), text, GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_LOW);
}

static void
update_text (KassaSummaryLabel *self)
{
  g_clear_pointer (&self->job, kassa_total_job_free);
  if (!self->rows || !kassa_sorted_bookings_get_list (self->rows)
      || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  g_autofree char *count = describe_count (self);
  gboolean searching = kassa_booking_list_is_loading (kassa_sorted_bookings_get_list (self->rows));
  gboolean loading = !self->ranges && kassa_sorted_bookings_is_loading (self->rows);

  gtk_label_set_text (self->label, !loading ? count : searching ? _ ("Searching…") : _ ("Sorting…"));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), NULL);
  if (!loading)
    self->job = kassa_total_job_start (self->book, self->rows, self->ranges, show_total, self);
}

static void
kassa_summary_label_dispose (GObject *object)
{
  KassaSummaryLabel *self = KASSA_SUMMARY_LABEL (object);

  g_clear_pointer (&self->job, kassa_total_job_free);
  g_clear_pointer (&self->ranges, g_array_unref);
  g_clear_object (&self->rows);
  g_clear_object (&self->book);

  G_OBJECT_CLASS (kassa_summary_label_parent_class)->dispose (object);
}

static void
kassa_summary_label_class_init (KassaSummaryLabelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = kassa_summary_label_dispose;
}

static void
kassa_summary_label_init (KassaSummaryLabel *self)
{
  self->label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START, "css-classes",
                              (const char *[]){ "numeric", "heading", NULL }, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->label));
  g_signal_connect_after (self, "map", G_CALLBACK (update_text), NULL);
  g_signal_connect_after (self, "unmap", G_CALLBACK (update_text), NULL);
}

void
kassa_summary_label_set_rows (KassaSummaryLabel *self, KassaBook *book, KassaSortedBookings *rows)
{
  self->book = g_object_ref (book);
  self->rows = g_object_ref (rows);
  g_signal_connect_object (rows, "changed", G_CALLBACK (update_text), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void
kassa_summary_label_set_selection (KassaSummaryLabel *self, GArray *ranges)
{
  if (!ranges && !self->ranges)
    return;
  g_clear_pointer (&self->ranges, g_array_unref);
  self->ranges = ranges;
  update_text (self);
}
