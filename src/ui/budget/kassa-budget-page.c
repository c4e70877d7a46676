#include "ui/budget/kassa-budget-page.h"

#include "store/budget/kassa-budget-fill.h"
#include "store/kassa-queries.h"
#include "ui/budget/kassa-budget-grid-view.h"
#include "ui/budget/kassa-budget-group.h"
#include "ui/budget/kassa-budget-settings.h"
#include "ui/budget/kassa-budget-summary.h"
#include "ui/budget/kassa-budget-text.h"
#include "ui/budget/kassa-category-editor.h"
#include "ui/budget/kassa-move-editor.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define GRID_MIN_WIDTH_SP 780

struct _KassaBudgetPage
{
  AdwBin parent_instance;

  AdwBreakpoint *wide, *widest;
  GtkButton *month_button;
  GtkWidget *menu_button, *pane_button;
  GMenuModel *menu;
  AdwBanner *banner;
  GtkStack *layouts;
  KassaBudgetGridView *grid_view;
  GtkWidget *list_view;
  KassaBudgetSummary *summary;
  GtkLabel *hint;
  GtkBox *groups;
  GtkWidget *add;

  KassaBook *book;
  gboolean editable;
  gboolean shows_grid;
  gboolean is_outdated; /* the book changed while the page was hidden */
  int offset;           /* of the first displayed period from the current one */
  GListModel *list;     /* only while the list is shown */
  KassaDate list_date;
  KassaBudgetSheet list_summary;
  KassaBudgetPeriod period; /* the one that the page's actions apply to */
  KassaAmount unassigned;
};

typedef struct
{
  KassaDate date;
  gboolean use_average;
} Filling;

G_DEFINE_FINAL_TYPE (KassaBudgetPage, kassa_budget_page, ADW_TYPE_BIN)

/* Those who budget to zero keep the figure in sight while they scroll. */
static void
show_banner (KassaBudgetPage *self, const KassaBudgetSheet *sheet)
{
  KassaAmount amount = sheet->funds.unassigned;
  g_autofree char *title =
      kassa_format_with_amount (amount < 0 ? _ ("%s more is assigned than you have") : _ ("%s is unassigned"),
                                ABS (amount), kassa_book_get_currency (self->book));
  const char *button = amount < 0 ? _ ("_Take Back…") : _ ("_Assign…");

  adw_banner_set_title (self->banner, amount != 0 ? title : _ ("All money is assigned"));
  adw_banner_set_button_label (self->banner, amount != 0 && self->editable ? button : NULL);
  adw_banner_set_revealed (self->banner,
                           sheet->started && kassa_book_get_budget_options (self->book).to_zero);
}

/* The list has the rows that `sheet` lacks. */
static gboolean
has_targets (KassaBudgetPage *self, const KassaBudgetSheet *sheet)
{
  guint count = sheet->rows ? sheet->rows->len : g_list_model_get_n_items (self->list);

  for (guint i = 0; i < count; i++)
    {
      g_autoptr (KassaItem) item = sheet->rows ? NULL : g_list_model_get_item (self->list, i);
      const KassaBudgetRow *row = sheet->rows ? sheet->rows->pdata[i] : kassa_item_get_row (item);

      if (row->target.kind != KASSA_TARGET_NONE)
        return TRUE;
    }
  return FALSE;
}

/* Makes `sheet` the subject of the title, the banner and the actions. */
static void
select_sheet (KassaBudgetPage *self, const KassaBudgetSheet *sheet)
{
  static const char *const actions[] = { "budget.move", "budget.fill-last", "budget.fill-average" };
  g_autofree char *name = kassa_budget_period_format (sheet->period);

  self->period = sheet->period;
  self->unassigned = sheet->funds.unassigned;
  gtk_button_set_label (self->month_button, name);
  show_banner (self, sheet);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "budget.fund", has_targets (self, sheet));
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i], sheet->started);
}

static void
show_grid_selection (KassaBudgetPage *self)
{
  select_sheet (self, kassa_budget_grid_view_get_sheet (self->grid_view));
}

static const char *
choose_hint (KassaBudgetPage *self, gboolean started, gboolean budgeted)
{
  if (!started)
    return _ ("This is before the start of the budget, so only spending is shown.");
  if (budgeted || !self->editable)
    return NULL;
  return _ ("Type an amount for the categories that you want to watch. It holds for later periods too.");
}

static void
show_list (KassaBudgetPage *self, KassaDate date)
{
  KassaBudgetSheet *sheet = &self->list_summary;

  if (!self->list)
    self->list = kassa_read_while_shown (self, kassa_budget_list_new_with_summary (self->book, date, sheet));
  else if (date != self->list_date)
    kassa_budget_list_set_date (self->list, date, sheet);
  self->list_date = date;
  kassa_budget_groups_fill (self->groups, self->list, self->editable);
  select_sheet (self, sheet);

  gboolean budgeted = kassa_budget_summary_show (self->summary, self->book, self->list, date);
  kassa_budget_summary_show_funds (self->summary, self->book, &sheet->funds,
                                   budgeted && !adw_banner_get_revealed (self->banner));
  kassa_label_show_text (self->hint, choose_hint (self, sheet->started, budgeted));
}

static void
update_view (KassaBudgetPage *self)
{
  g_autoptr (KassaCalendar) calendar = kassa_book_load_budget_calendar (self->book);
  KassaDate date = kassa_calendar_get_offset_period (calendar, kassa_date_today (), self->offset).first_day;

  self->is_outdated = FALSE;
  if (self->shows_grid)
    kassa_budget_grid_view_load (self->grid_view, self->book, date);
  else
    show_list (self, date);
}

static void
on_book_changed (KassaBudgetPage *self, KassaTopics topics)
{
  self->is_outdated |= (topics & KASSA_TOPIC_BUDGET) != 0;
  if (self->is_outdated && gtk_widget_get_mapped (GTK_WIDGET (self)))
    update_view (self);
}

static void
select_layout (KassaBudgetPage *self, gboolean shows_grid)
{
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->layouts)) != NULL;

  self->shows_grid = shows_grid;
  g_clear_object (&self->list);
  update_view (self);
  gtk_widget_set_visible (self->pane_button, shows_grid);
  gtk_stack_set_visible_child (self->layouts, shows_grid ? GTK_WIDGET (self->grid_view) : self->list_view);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  if (shows_grid)
    kassa_budget_groups_clear (self->groups);
}

/* The page has no width before its first allocation. Its parent's spares building the list only to replace
 * it. */
static void
ensure_layout (KassaBudgetPage *self)
{
  GtkWidget *widget = GTK_WIDGET (self), *parent = gtk_widget_get_parent (widget);
  double least_width =
      adw_length_unit_to_px (ADW_LENGTH_UNIT_SP, GRID_MIN_WIDTH_SP, gtk_widget_get_settings (widget));

  if (!self->shows_grid && !self->list)
    select_layout (self, parent && gtk_widget_get_width (parent) >= least_width);
}

static void
load_layout (gpointer page, KassaBook *book)
{
  if (gtk_widget_get_mapped (gtk_widget_get_parent (page)))
    ensure_layout (page);
}

static void
on_map (KassaBudgetPage *self)
{
  if ((self->shows_grid || self->list) && self->is_outdated)
    update_view (self);
  ensure_layout (self);
}

static void
on_breakpoint_changed (KassaBudgetPage *self, GParamSpec *pspec, AdwBreakpointBin *bin)
{
  AdwBreakpoint *breakpoint = adw_breakpoint_bin_get_current_breakpoint (bin);
  gboolean shows_grid = breakpoint == self->wide || breakpoint == self->widest;

  if (!self->book)
    return;
  adw_overlay_split_view_set_collapsed (kassa_budget_grid_view_get_split_view (self->grid_view),
                                        breakpoint != self->widest);
  if (shows_grid != self->shows_grid)
    select_layout (self, shows_grid);
}

static void
step_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaBudgetPage *self = KASSA_BUDGET_PAGE (widget);
  int step = g_variant_get_int32 (parameter);

  /* An amount that is being typed is saved as it loses the focus. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->groups)))
    gtk_widget_grab_focus (GTK_WIDGET (self->month_button));
  self->offset = step != 0 ? self->offset + step : 0;
  if (step == 0)
    kassa_budget_grid_view_select_first_period (self->grid_view);
  update_view (self);
}

static gboolean
fill_budget (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Filling *filling = data;

  return kassa_budget_fill (transaction, filling->date, filling->use_average, error);
}

static void
fill_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  Filling filling = { KASSA_BUDGET_PAGE (widget)->period.first_day,
                      g_str_equal (name, "budget.fill-average") };

  kassa_write_with_toast (widget, _ ("Fill In Amounts"), _ ("Amounts filled in"), fill_budget,
                          g_memdup2 (&filling, sizeof filling), g_free);
}

static gboolean
fund_targets (KassaTransaction *transaction, gpointer date, GError **error)
{
  return kassa_budget_fund_targets (transaction, GPOINTER_TO_INT (date), &(KassaFundingResult){ 0 }, error);
}

static void
show_funding_result (GtkWidget *widget)
{
  KassaBudgetPage *self = KASSA_BUDGET_PAGE (widget);
  g_autoptr (KassaBudgetSheet) sheet = kassa_book_load_budget_sheet (self->book, self->period.first_day);
  g_autoptr (GString) names = g_string_new (NULL);
  gboolean can_undo = g_strcmp0 (kassa_book_get_undo_label (self->book), _ ("Fund Targets")) == 0;
  KassaBudgetTotals totals = { 0 };

  for (guint i = 0; i < sheet->rows->len; i++)
    {
      const KassaBudgetRow *row = sheet->rows->pdata[i];

      if (kassa_budget_row_get_lacking (row) > 0 && kassa_budget_totals_add_row (&totals, row, NULL))
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", row->category.name);
    }

  g_autofree char *amount =
      kassa_amount_format (totals.lacking, kassa_book_get_currency (self->book), KASSA_AMOUNT_FORMAT_SYMBOL);
  /* Translators: an amount and a list of categories. */
  g_autofree char *lacking = g_strdup_printf (_ ("%s is lacking for %s"), amount, names->str);
  kassa_context_show_toast (kassa_context_find (widget),
                            totals.lacking > 0 ? lacking : _ ("All targets are funded"),
                            can_undo ? _ ("_Undo") : NULL, can_undo ? "win.undo" : NULL);
}

static void
fund_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  kassa_write_with_callback (widget, _ ("Fund Targets"), NULL, fund_targets,
                             GINT_TO_POINTER (KASSA_BUDGET_PAGE (widget)->period.first_day), NULL,
                             show_funding_result);
}

static void
dialog_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaBudgetPage *self = KASSA_BUDGET_PAGE (widget);
  KassaContext *context = kassa_context_find (widget);

  if (g_str_equal (name, "budget.new-category"))
    kassa_category_editor_open (context, NULL);
  else if (g_str_equal (name, "budget.settings"))
    kassa_budget_settings_open (context);
  else
    kassa_move_editor_open (context, self->period, NULL, NULL,
                            g_str_equal (name, "budget.assign") ? self->unassigned : 0);
}

static gboolean
kassa_budget_page_grab_focus (GtkWidget *widget)
{
  KassaBudgetPage *self = KASSA_BUDGET_PAGE (widget);
  GtkWidget *groups = GTK_WIDGET (self->groups);

  ensure_layout (self);
  if (self->shows_grid)
    return gtk_widget_grab_focus (GTK_WIDGET (self->grid_view));
  return gtk_widget_get_focus_child (groups) || kassa_budget_groups_focus_first (self->groups);
}

/* Ahead of the scrolled window and the lists, which have their own use for these keys. */
static void
add_step_keys (KassaBudgetPage *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  for (int step = -1; step <= 1; step += 2)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (keys),
        gtk_shortcut_new_with_arguments (
            gtk_keyval_trigger_new (step < 0 ? GDK_KEY_Page_Up : GDK_KEY_Page_Down, GDK_CONTROL_MASK),
            gtk_named_action_new ("budget.step"), "i", step));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_set_scope (GTK_SHORTCUT_CONTROLLER (keys), GTK_SHORTCUT_SCOPE_MANAGED);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

static void
kassa_budget_page_dispose (GObject *object)
{
  KassaBudgetPage *self = KASSA_BUDGET_PAGE (object);

  if (self->book)
    g_signal_handlers_disconnect_by_data (self->book, self);
  g_clear_object (&self->book);
  g_clear_object (&self->list);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BUDGET_PAGE);

  G_OBJECT_CLASS (kassa_budget_page_parent_class)->dispose (object);
}

static void
kassa_budget_page_class_init (KassaBudgetPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_budget_page_dispose;
  widget_class->grab_focus = kassa_budget_page_grab_focus;

  gtk_widget_class_install_action (widget_class, "budget.step", "i", step_action);
  gtk_widget_class_install_action (widget_class, "budget.fill-last", NULL, fill_action);
  gtk_widget_class_install_action (widget_class, "budget.fill-average", NULL, fill_action);
  gtk_widget_class_install_action (widget_class, "budget.fund", NULL, fund_action);
  gtk_widget_class_install_action (widget_class, "budget.new-category", NULL, dialog_action);
  gtk_widget_class_install_action (widget_class, "budget.settings", NULL, dialog_action);
  gtk_widget_class_install_action (widget_class, "budget.move", NULL, dialog_action);
  gtk_widget_class_install_action (widget_class, "budget.assign", NULL, dialog_action);

  g_type_ensure (KASSA_TYPE_BUDGET_GRID_VIEW);
  g_type_ensure (KASSA_TYPE_BUDGET_SUMMARY);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-budget-page.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, month_button);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, menu_button);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, menu);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, banner);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, summary);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, hint);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, groups);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, add);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, wide);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, widest);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, pane_button);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, layouts);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, grid_view);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetPage, list_view);
  gtk_widget_class_bind_template_callback (widget_class, on_breakpoint_changed);
  gtk_widget_class_bind_template_callback (widget_class, show_grid_selection);
}

static void
kassa_budget_page_init (KassaBudgetPage *self)
{
  AdwBreakpointCondition *condition = adw_breakpoint_condition_new_length (
      ADW_BREAKPOINT_CONDITION_MIN_WIDTH, GRID_MIN_WIDTH_SP, ADW_LENGTH_UNIT_SP);

  gtk_widget_init_template (GTK_WIDGET (self));
  add_step_keys (self);
  kassa_menu_button_set_lazy_model (GTK_MENU_BUTTON (self->menu_button), self->menu);
  adw_breakpoint_set_condition (self->wide, condition);
  adw_breakpoint_condition_free (condition);
  g_object_bind_property (kassa_budget_grid_view_get_split_view (self->grid_view), "show-sidebar",
                          self->pane_button, "active", G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
}

GtkWidget *
kassa_budget_page_new (KassaBook *book)
{
  KassaBudgetPage *self = g_object_new (KASSA_TYPE_BUDGET_PAGE, NULL);

  self->book = g_object_ref (book);
  self->editable = !kassa_book_is_read_only (book);
  gtk_widget_set_visible (self->menu_button, self->editable);
  gtk_widget_set_visible (self->add, self->editable);
  /* After the list model has caught up. */
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_after (self, "map", G_CALLBACK (on_map), NULL);
  kassa_page_add_setup_step (self, load_layout);
  return GTK_WIDGET (self);
}
