#include "ui/budget/kassa-budget-pane.h"

#include "store/bookings/kassa-booking-list.h"
#include "store/budget/kassa-budget-status.h"
#include "store/kassa-queries.h"
#include "ui/budget/kassa-budget-actions.h"
#include "ui/budget/kassa-budget-text.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-first-layout.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define MAX_BOOKINGS 8

struct _KassaBudgetPane
{
  AdwBin parent_instance;

  GtkStack *stack;
  KassaBadge *badge;
  GtkLabel *name, *period, *note, *missing;
  GtkMenuButton *menu_button;
  GtkGrid *figures, *history, *bookings;
  GtkWidget *target_box, *add_target, *add_note, *fund, *cover, *bookings_box;
  GtkLabel *target, *need;
  GtkProgressBar *progress;

  KassaBookingList *list;
};

G_DEFINE_FINAL_TYPE (KassaBudgetPane, kassa_budget_pane, ADW_TYPE_BIN)

/* The label in a cell of `grid`, which is created on first use. Only that in `wide_column` expands. */
static GtkLabel *
ensure_label (GtkGrid *grid, int column, int row, int wide_column)
{
  GtkWidget *label = gtk_grid_get_child_at (grid, column, row);

  if (!label)
    {
      label = g_object_new (GTK_TYPE_LABEL, "xalign", column > wide_column ? 1.0 : 0.0, "hexpand",
                            column == wide_column, "ellipsize",
                            column == wide_column ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);
      gtk_widget_add_css_class (label, "numeric");
      kassa_set_css_class (label, "dimmed", column == 0);
      gtk_grid_attach (grid, label, column, row, 1, 1);
    }
  return GTK_LABEL (label);
}

static void
truncate_grid (GtkGrid *grid, int row_count)
{
  while (gtk_grid_get_child_at (grid, 0, row_count))
    gtk_grid_remove_row (grid, row_count);
}

static void
show_figures (KassaBudgetPane *self, const KassaBudgetRow *row)
{
  int sign = row->category.income ? -1 : 1, row_count = 0;
  const struct
  {
    const char *title;
    KassaAmount amount;
    gboolean shows_zero, is_total;
  } figures[] = {
    { _ ("Carried Over"), row->carried },
    { _ ("Budgeted"), row->assigned, row->takes_money },
    { _ ("Moved"), row->moved },
    { row->category.income ? _ ("Received") : _ ("Spent"), sign * row->spent, TRUE },
    { C_ ("money that remains", "Left"), kassa_budget_row_is_budgeted (row) ? row->left : 0,
      kassa_budget_row_is_budgeted (row), TRUE },
    { _ ("Scheduled"), sign * row->scheduled },
  };

  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      if (figures[i].amount == 0 && !figures[i].shows_zero)
        continue;
      gtk_label_set_text (ensure_label (self->figures, 0, row_count, 0), figures[i].title);

      GtkLabel *amount = ensure_label (self->figures, 1, row_count++, 0);
      kassa_label_show_amount (amount, figures[i].amount, row->currency);
      kassa_set_css_class (amount, "heading", figures[i].is_total);
      kassa_set_css_class (amount, "error", figures[i].is_total && figures[i].amount < 0);
    }
  truncate_grid (self->figures, row_count);
}

static void
show_target (KassaBudgetPane *self, const KassaBudgetRow *row, gboolean editable)
{
  g_autofree char *target = kassa_budget_row_describe_target (row);
  g_autofree char *need = kassa_budget_row_describe_need (row);
  KassaRecurrence repetition = { .every = row->target.months, .unit = KASSA_UNIT_MONTH };
  g_autofree char *interval = row->target.kind == KASSA_TARGET_BY_DATE && repetition.every > 0
                                  ? kassa_recurrence_describe (&repetition)
                                  : NULL;
  g_autofree char *details = g_strjoin (" · ", need, interval, NULL);
  double fraction = row->needed > 0 ? kassa_budget_status_get_fraction (row->needed, row->assigned) : 1;

  gtk_widget_set_visible (self->target_box, target != NULL);
  gtk_widget_set_visible (self->add_target, editable && !target && row->takes_money);
  gtk_widget_set_visible (self->fund, editable && kassa_budget_row_get_lacking (row) > 0);
  kassa_label_show_text (self->target, target);
  kassa_label_show_text (self->need, details);
  gtk_progress_bar_set_fraction (self->progress,
                                 row->target.kind == KASSA_TARGET_BY_DATE
                                     ? kassa_budget_status_get_fraction (row->target.amount, row->funded)
                                     : fraction);
}

static GtkProgressBar *
ensure_history_bar (KassaBudgetPane *self, int row)
{
  GtkWidget *bar = gtk_grid_get_child_at (self->history, 1, row);

  if (!bar)
    {
      bar = g_object_new (GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER,
                          "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      gtk_widget_add_css_class (bar, "budget");
      gtk_grid_attach (self->history, bar, 1, row, 1, 1);
    }
  return GTK_PROGRESS_BAR (bar);
}

static void
show_history (KassaBudgetPane *self, GPtrArray *sheets, guint sheet_index, int row_index)
{
  int count = MIN (sheet_index, KASSA_BUDGET_HISTORY_COUNT) + 1;
  const KassaBudgetRow *rows[KASSA_BUDGET_HISTORY_COUNT + 1];
  KassaAmount amounts[KASSA_BUDGET_HISTORY_COUNT + 1], largest = 0;

  for (int i = 0; i < count; i++)
    {
      rows[i] = ((KassaBudgetSheet *) sheets->pdata[sheet_index - i])->rows->pdata[row_index];
      amounts[i] = rows[i]->category.income ? -rows[i]->spent : rows[i]->spent;
      largest = MAX (largest, amounts[i]);
    }
  for (int i = 0; i < count; i++)
    {
      KassaBudgetPeriod period = rows[i]->period;
      g_autofree char *name = kassa_budget_period_is_calendar_month (period)
                                  ? kassa_date_format (period.first_day, "%Ob")
                                  : kassa_day_format_short (period.first_day, FALSE);
      GtkProgressBar *bar = ensure_history_bar (self, i);
      GtkLabel *amount = ensure_label (self->history, 2, i, 1);

      gtk_label_set_text (ensure_label (self->history, 0, i, 1), name);
      gtk_progress_bar_set_fraction (bar, kassa_budget_status_get_fraction (largest, amounts[i]));
      kassa_label_show_amount (amount, amounts[i], rows[i]->currency);
      kassa_set_css_class (amount, "error", kassa_budget_status_is_overspent (rows[i]));
    }
  truncate_grid (self->history, count);
}

static void
show_bookings (KassaBudgetPane *self)
{
  int count = MIN (g_list_model_get_n_items (G_LIST_MODEL (self->list)), MAX_BOOKINGS);

  for (int i = 0; i < count; i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (G_LIST_MODEL (self->list), i);
      const KassaBookingRow *booking = kassa_item_get_row (item);
      const char *title = booking->payee           ? booking->payee
                          : booking->other_account ? booking->other_account
                                                   : booking->note;

      if (!booking->id.text[0])
        {
          count = i;
          break;
        }

      g_autofree char *date = kassa_day_format_short (booking->date, FALSE);
      gtk_label_set_text (ensure_label (self->bookings, 0, i, 1), date);
      gtk_label_set_text (ensure_label (self->bookings, 1, i, 1), title ? title : _ ("No Payee"));
      gtk_label_set_single_line_mode (ensure_label (self->bookings, 1, i, 1), TRUE);
      kassa_label_show_amount (ensure_label (self->bookings, 2, i, 1), booking->amount, booking->currency);
    }
  truncate_grid (self->bookings, count);
  gtk_widget_set_visible (self->bookings_box, count > 0);
}

static void
clear_list (KassaBudgetPane *self)
{
  if (self->list)
    g_signal_handlers_disconnect_by_data (self->list, self);
  g_clear_object (&self->list);
}

static void
load_bookings (KassaBudgetPane *self, KassaBook *book, const KassaBudgetRow *row)
{
  KassaFilter filter = kassa_budget_row_get_filter (row);

  clear_list (self);
  self->list = kassa_booking_list_new (book, &filter);
  g_signal_connect_object (self->list, "items-changed", G_CALLBACK (show_bookings), self, G_CONNECT_SWAPPED);
  show_bookings (self);
}

void
kassa_budget_pane_show (KassaBudgetPane *self, KassaBook *book, GPtrArray *sheets, guint sheet_index,
                        int row_index)
{
  kassa_stack_show_only_child (
      self->stack, gtk_stack_get_child_by_name (self->stack, row_index < 0 ? "empty" : "category"));
  if (row_index < 0)
    return;

  const KassaBudgetRow *row = ((KassaBudgetSheet *) sheets->pdata[sheet_index])->rows->pdata[row_index];
  gboolean editable = !row->orphaned && !kassa_book_is_read_only (book);
  g_autofree char *period = kassa_budget_period_format (row->period);
  g_autofree char *missing = kassa_budget_row_describe_missing (row);
  g_autofree char *menu_label = g_strdup_printf (_ ("Options for %s"), row->category.name);

  kassa_badge_set_category (self->badge, row->category.icon, row->category.color);
  kassa_set_tint (self->stack, row->category.color);
  gtk_label_set_text (self->name, row->category.name);
  gtk_label_set_text (self->period, period);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->menu_button), menu_label);
  kassa_label_show_text (self->note, row->category.note);
  kassa_label_show_text (self->missing, missing);
  gtk_widget_set_visible (self->add_note, editable && !row->category.note);
  gtk_widget_set_visible (self->cover, editable && kassa_budget_status_is_overspent (row));
  show_figures (self, row);
  show_target (self, row, editable);
  show_history (self, sheets, sheet_index, row_index);
  load_bookings (self, book, row);
}

static void
kassa_budget_pane_unmap (GtkWidget *widget)
{
  clear_list (KASSA_BUDGET_PANE (widget));

  GTK_WIDGET_CLASS (kassa_budget_pane_parent_class)->unmap (widget);
}

static void
kassa_budget_pane_dispose (GObject *object)
{
  clear_list (KASSA_BUDGET_PANE (object));
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BUDGET_PANE);

  G_OBJECT_CLASS (kassa_budget_pane_parent_class)->dispose (object);
}

static void
kassa_budget_pane_class_init (KassaBudgetPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_budget_pane_dispose;
  widget_class->unmap = kassa_budget_pane_unmap;

  g_type_ensure (KASSA_TYPE_BADGE);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-budget-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, stack);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, badge);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, name);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, period);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, note);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, missing);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, menu_button);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, figures);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, history);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, bookings);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, target_box);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, add_target);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, add_note);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, fund);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, cover);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, bookings_box);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, target);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, need);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPane, progress);
}

static void
kassa_budget_pane_init (KassaBudgetPane *self)
{
  g_autoptr (GMenu) menu = kassa_budget_actions_create_menu ();

  gtk_widget_init_template (GTK_WIDGET (self));
  kassa_menu_button_set_lazy_model (self->menu_button, G_MENU_MODEL (menu));
}
