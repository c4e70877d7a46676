#include "ui/scheduled/kassa-findings-view.h"

#include "store/book/kassa-read-task.h"
#include "store/forecast/kassa-recurring.h"
#include "store/kassa-queries.h"
#include "ui/scheduled/kassa-suggestions-editor.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define MAX_NAMED_SUGGESTIONS 6

struct _KassaFindingsView
{
  GtkBox parent_instance;

  GtkWidget *offer;
  AdwActionRow *offer_row;
  GtkWidget *changes_group;
  GtkListBox *changes;

  KassaBook *book;
  GtkWidget *page;
  GListStore *change_items, *suggestions; /* KassaItem that hold a KassaFinding */
  GCancellable *loading;                  /* NULL at rest */
  gboolean editable, is_stale;
};

G_DEFINE_FINAL_TYPE (KassaFindingsView, kassa_findings_view, GTK_TYPE_BOX)

static void reload_findings (KassaFindingsView *self);

static char *
describe_change (const KassaFinding *finding)
{
  const KassaSeries *series = &finding->series;
  g_autofree char *day =
      kassa_day_format_short (series->stopped ? series->last_payment.date : series->change_date, TRUE);

  if (series->stopped)
    return g_strdup_printf (_ ("Stopped; last paid on %s"), day);

  g_autofree char *previous =
      kassa_amount_format (-series->previous_amount, finding->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *yearly_increase = kassa_amount_format (
      kassa_recurrence_get_yearly_amount (&series->rule, series->previous_amount - series->amount),
      finding->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  /* Translators: the earlier price, a date, and an amount. */
  return g_strdup_printf (_ ("Up from %s on %s, %s more a year"), previous, day, yearly_increase);
}

static void
show_change (GtkWidget *widget, gconstpointer data)
{
  KassaFigureRow *row = KASSA_FIGURE_ROW (widget);
  const KassaFinding *finding = data;
  g_autofree char *details = describe_change (finding);

  kassa_figure_row_set_text (row, finding->title, details);
  kassa_figure_row_set_amount (row, finding->series.amount, finding->currency, TRUE);
  kassa_badge_set_category (kassa_figure_row_show_badge (row), finding->category_icon,
                            finding->category_color);
  kassa_figure_row_set_action (row, "findings.open", finding->id.text);
}

static const KassaFinding *
find_by_id (KassaFindingsView *self, const char *id)
{
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->change_items)); i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (G_LIST_MODEL (self->change_items), i);

      if (g_str_equal (kassa_item_get_id (item), id))
        return kassa_item_get_row (item);
    }
  return NULL;
}

static void
show_bookings (KassaFindingsView *self, const KassaFinding *finding)
{
  kassa_context_show_bookings (kassa_context_find (self),
                               &(KassaFilter){ .account = finding->account, .payee = finding->payee });
}

static void
on_response (KassaFindingsView *self, const char *response, GtkWidget *dialog)
{
  const KassaFinding *finding = find_by_id (self, gtk_widget_get_name (dialog));

  if (finding && g_str_equal (response, "bookings"))
    show_bookings (self, finding);
  else if (finding && g_str_equal (response, "update"))
    kassa_write_with_toast (
        self, _ ("Edit Schedule"), finding->series.stopped ? _ ("Schedule ended") : _ ("Schedule updated"),
        kassa_finding_update_schedule, kassa_finding_copy (finding), (GDestroyNotify) kassa_finding_free);
}

/* Offers to correct the schedule if it is outdated, and otherwise lists the payments. */
static void
open_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaFindingsView *self = KASSA_FINDINGS_VIEW (widget);
  const KassaFinding *finding = find_by_id (self, g_variant_get_string (parameter, NULL));

  if (!finding)
    return;
  if (!self->editable || !kassa_finding_outdates_schedule (finding))
    {
      show_bookings (self, finding);
      return;
    }

  g_autofree char *details = describe_change (finding);
  AdwAlertDialog *dialog = ADW_ALERT_DIALOG (adw_alert_dialog_new (finding->title, details));
  gtk_widget_set_name (GTK_WIDGET (dialog), finding->id.text);
  adw_alert_dialog_add_responses (dialog, "close", _ ("_Cancel"), "bookings", _ ("Show _Bookings"), "update",
                                  finding->series.stopped ? _ ("_End Schedule") : _ ("_Update Schedule"),
                                  NULL);
  adw_alert_dialog_set_response_appearance (dialog, "update", ADW_RESPONSE_SUGGESTED);
  adw_alert_dialog_set_default_response (dialog, "update");
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_response), self, G_CONNECT_SWAPPED);
  adw_dialog_present (ADW_DIALOG (dialog), widget);
}

static void
on_offer_activated (KassaFindingsView *self)
{
  kassa_suggestions_editor_open (kassa_context_find (self), G_LIST_MODEL (self->suggestions));
}

static void
update_view (KassaFindingsView *self)
{
  guint count = self->editable ? g_list_model_get_n_items (G_LIST_MODEL (self->suggestions)) : 0;
  gboolean has_changes = gtk_list_box_get_row_at_index (self->changes, 0) != NULL;
  g_autofree char *title =
      g_strdup_printf (ngettext ("%u Recurring Payment Found", "%u Recurring Payments Found", count), count);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < MIN (count, MAX_NAMED_SUGGESTIONS); i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (G_LIST_MODEL (self->suggestions), i);

      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                              ((const KassaFinding *) kassa_item_get_row (item))->title);
    }
  g_object_set (self->offer_row, "title", title, "subtitle", names->str, NULL);
  gtk_widget_set_visible (self->offer, count > 0);
  gtk_widget_set_visible (self->changes_group, has_changes);
  gtk_widget_set_visible (GTK_WIDGET (self), count > 0 || has_changes);
}

static gboolean
load_findings (KassaBook *book, gpointer findings, GError **error)
{
  g_ptr_array_extend_and_steal (findings, kassa_book_load_findings (book, kassa_date_today ()));
  return TRUE;
}

/* Keeps the items whose IDs stay in place, so that their rows keep the focus. */
static void
update_items (GListStore *items, const GPtrArray *findings, gboolean are_suggestions)
{
  guint position = 0;

  for (guint i = 0; i < findings->len; i++)
    {
      const KassaFinding *finding = findings->pdata[i];
      g_autoptr (KassaItem) item = g_list_model_get_item (G_LIST_MODEL (items), position);

      if ((finding->kind == KASSA_FINDING_SUGGESTION) != are_suggestions)
        continue;
      if (item && g_str_equal (kassa_item_get_id (item), finding->id.text))
        kassa_item_take_row (item, kassa_finding_copy (finding));
      else
        {
          g_autoptr (KassaItem) added =
              kassa_item_new (kassa_finding_copy (finding), (GDestroyNotify) kassa_finding_free);

          g_list_store_insert (items, position, added);
        }
      position++;
    }
  g_list_store_splice (items, position, g_list_model_get_n_items (G_LIST_MODEL (items)) - position, NULL, 0);
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  const GPtrArray *findings = kassa_book_read_finish (result, &error);
  KassaFindingsView *self = data;

  /* The view may be gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_object (&self->loading);
  if (findings)
    {
      update_items (self->suggestions, findings, TRUE);
      update_items (self->change_items, findings, FALSE);
      update_view (self);
    }
  else
    kassa_book_report_read_failure (self->book, g_steal_pointer (&error));
  reload_findings (self);
}

static void
reload_findings (KassaFindingsView *self)
{
  if (!self->is_stale || self->loading || !self->book || !gtk_widget_get_mapped (self->page))
    return;
  self->is_stale = FALSE;
  self->loading = g_cancellable_new ();
  kassa_book_read_async (self->book, load_findings,
                         g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_finding_free),
                         (GDestroyNotify) g_ptr_array_unref, self->loading, on_loaded, self);
}

static void
on_book_changed (KassaFindingsView *self, KassaTopics topics)
{
  self->is_stale |= (topics & KASSA_TOPIC_FINDINGS) != 0;
  reload_findings (self);
}

static void
kassa_findings_view_dispose (GObject *object)
{
  KassaFindingsView *self = KASSA_FINDINGS_VIEW (object);

  g_clear_object (&self->suggestions);
  g_clear_object (&self->change_items);
  g_clear_object (&self->book);
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_FINDINGS_VIEW);

  G_OBJECT_CLASS (kassa_findings_view_parent_class)->dispose (object);
}

static void
kassa_findings_view_class_init (KassaFindingsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_findings_view_dispose;
  gtk_widget_class_install_action (widget_class, "findings.open", "s", open_action);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/scheduled/kassa-findings-view.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaFindingsView, offer);
  gtk_widget_class_bind_template_child (widget_class, KassaFindingsView, offer_row);
  gtk_widget_class_bind_template_child (widget_class, KassaFindingsView, changes_group);
  gtk_widget_class_bind_template_child (widget_class, KassaFindingsView, changes);
  gtk_widget_class_bind_template_callback (widget_class, on_offer_activated);
}

static void
kassa_findings_view_init (KassaFindingsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_findings_view_set_book (KassaFindingsView *self, KassaBook *book, GtkWidget *page)
{
  self->editable = !kassa_book_is_read_only (book);
  self->book = g_object_ref (book);
  self->page = page;
  self->is_stale = TRUE;
  self->suggestions = g_list_store_new (KASSA_TYPE_ITEM);
  self->change_items = g_list_store_new (KASSA_TYPE_ITEM);
  kassa_list_box_bind (self->changes, G_LIST_MODEL (self->change_items), KASSA_TYPE_FIGURE_ROW, show_change);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "map", G_CALLBACK (reload_findings), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  update_view (self);
}
