#include "ui/household/kassa-reimbursement-view.h"

#include "store/kassa-queries.h"
#include "ui/household/kassa-repayment-editor.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* The rows that show at first, and that each click on Show More adds. */
#define PAGE_SIZE 20

struct _KassaReimbursementView
{
  GtkBox parent_instance;

  AdwPreferencesGroup *group;
  GtkListBox *rows;
  GtkWidget *more;

  KassaBook *book;
  GtkSliceListModel *shown;
  guint added_count;
};

G_DEFINE_FINAL_TYPE (KassaReimbursementView, kassa_reimbursement_view, GTK_TYPE_BOX)

static void
show_reimbursement (GtkWidget *widget, gconstpointer data)
{
  KassaFigureRow *row = KASSA_FIGURE_ROW (widget);
  const KassaBookingSummary *expense = data;

  kassa_reimbursement_show (row, data);
  kassa_figure_row_set_action (row, "win.edit-booking", expense->id.text);
  kassa_figure_row_set_button (row, expense->amount > 0 ? "object-select-symbolic" : "document-edit-symbolic",
                               _ ("Repayment…"), "reimbursements.repay", expense->id.text);
}

/* Returns the number of outstanding expenses, which are the first of `list`, and adds their sums to `text`.
 */
static guint
describe_outstanding (GListModel *list, GString *text)
{
  g_autoptr (GArray) sums = g_array_new (FALSE, TRUE, sizeof (KassaAmount));
  g_autoptr (GPtrArray) currencies = g_ptr_array_new ();
  guint count = 0;

  for (; count < g_list_model_get_n_items (list); count++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (list, count);
      const KassaBookingSummary *expense = kassa_item_get_row (item);
      guint index = currencies->len;

      if (expense->amount == 0)
        break;
      if (!g_ptr_array_find (currencies, expense->currency, &index))
        g_ptr_array_add (currencies, (gpointer) expense->currency);
      kassa_amount_add (&g_array_index (g_array_set_size (sums, currencies->len), KassaAmount, index),
                        expense->amount, NULL);
    }
  for (guint i = 0; i < sums->len; i++)
    {
      g_autofree char *sum = kassa_format_with_amount (
          _ ("%s outstanding"), g_array_index (sums, KassaAmount, i), currencies->pdata[i]);

      g_string_append_printf (text, "%s%s", i > 0 ? " · " : "", sum);
    }
  return count;
}

static void
update_view (KassaReimbursementView *self)
{
  GListModel *all = gtk_slice_list_model_get_model (self->shown);
  g_autoptr (GString) description = g_string_new (NULL);
  guint outstanding_count = describe_outstanding (all, description);
  guint size = MIN (outstanding_count, PAGE_SIZE) + self->added_count;
  g_autofree char *markup =
      g_markup_escape_text (description->len > 0 ? description->str : _ ("Nothing is outstanding"), -1);

  gtk_slice_list_model_set_size (self->shown, size);
  adw_preferences_group_set_description (self->group, markup);
  gtk_widget_set_visible (GTK_WIDGET (self->group), g_list_model_get_n_items (all) > 0);
  gtk_widget_set_margin_bottom (GTK_WIDGET (self), g_list_model_get_n_items (all) > 0 ? 24 : 0);
  gtk_widget_set_visible (GTK_WIDGET (self->rows), size > 0);
  gtk_widget_set_visible (self->more, g_list_model_get_n_items (all) > size);
}

static void
on_show_more (KassaReimbursementView *self)
{
  int first_added = (int) g_list_model_get_n_items (G_LIST_MODEL (self->shown));

  self->added_count += PAGE_SIZE;
  update_view (self);
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->rows, first_added)));
}

static void
repay_action (GtkWidget *widget, const char *name, GVariant *id)
{
  g_autoptr (KassaReimbursement) reimbursement = kassa_book_load_reimbursement (
      KASSA_REIMBURSEMENT_VIEW (widget)->book, g_variant_get_string (id, NULL));

  if (reimbursement)
    kassa_repayment_editor_open (kassa_context_find (widget), reimbursement);
}

static void
kassa_reimbursement_view_dispose (GObject *object)
{
  KassaReimbursementView *self = KASSA_REIMBURSEMENT_VIEW (object);

  if (self->book)
    g_signal_handlers_disconnect_by_data (self->book, self);
  g_clear_object (&self->book);
  g_clear_object (&self->shown);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_REIMBURSEMENT_VIEW);

  G_OBJECT_CLASS (kassa_reimbursement_view_parent_class)->dispose (object);
}

static void
kassa_reimbursement_view_class_init (KassaReimbursementViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_reimbursement_view_dispose;
  gtk_widget_class_install_action (widget_class, "reimbursements.repay", "s", repay_action);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/kassa/ui/household/kassa-reimbursement-view.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaReimbursementView, group);
  gtk_widget_class_bind_template_child (widget_class, KassaReimbursementView, rows);
  gtk_widget_class_bind_template_child (widget_class, KassaReimbursementView, more);
  gtk_widget_class_bind_template_callback (widget_class, on_show_more);
}

static void
kassa_reimbursement_view_init (KassaReimbursementView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
kassa_reimbursement_view_new (KassaBook *book)
{
  KassaReimbursementView *self = g_object_new (KASSA_TYPE_REIMBURSEMENT_VIEW, NULL);

  self->book = g_object_ref (book);
  self->shown =
      gtk_slice_list_model_new (kassa_read_while_shown (self, kassa_reimbursement_list_new (book)), 0, 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "reimbursements.repay", !kassa_book_is_read_only (book));
  kassa_list_box_bind (self->rows, G_LIST_MODEL (self->shown), KASSA_TYPE_FIGURE_ROW, show_reimbursement);
  kassa_update_while_shown (self, book, G_CALLBACK (update_view));
  return GTK_WIDGET (self);
}

void
kassa_reimbursement_show (KassaFigureRow *row, const KassaReimbursement *reimbursement)
{
  const KassaBookingSummary *expense = &reimbursement->expense;
  g_autofree char *subtitle = kassa_reimbursement_describe (reimbursement);

  kassa_figure_row_set_text (row, expense->title ? expense->title : _ ("Expense"), subtitle);
  kassa_badge_set_icon_name (kassa_figure_row_show_badge (row), "edit-undo-symbolic");
  kassa_figure_row_set_amount (row, expense->amount, expense->currency, FALSE);
}
