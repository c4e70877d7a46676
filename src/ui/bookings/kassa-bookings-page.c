#include "ui/bookings/kassa-bookings-page.h"

#include "store/kassa-queries.h"
#include "ui/accounts/kassa-account-bar.h"
#include "ui/accounts/kassa-account-editor.h"
#include "ui/bookings/kassa-bank-balance-editor.h"
#include "ui/bookings/kassa-booking-actions.h"
#include "ui/bookings/kassa-booking-table.h"
#include "ui/bookings/kassa-booking-view.h"
#include "ui/bookings/kassa-bulk-editor.h"
#include "ui/bookings/kassa-filter-chips.h"
#include "ui/bookings/kassa-filter-editor.h"
#include "ui/bookings/kassa-reconcile-dialog.h"
#include "ui/bookings/kassa-saved-filter-menu.h"
#include "ui/bookings/kassa-summary-label.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/organize/kassa-name-editor.h"
#include "ui/widgets/kassa-first-layout.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaBookingsPage
{
  AdwBin parent_instance;

  AdwWindowTitle *title;
  GtkWidget *header;
  GtkWidget *edit_account;
  GtkWidget *reconcile;
  GtkWidget *select;
  GtkWidget *selection_header;
  AdwWindowTitle *selection_title;
  GtkWidget *selection_bar;
  KassaAccountBar *account_bar;
  GtkSearchBar *search_bar;
  GtkEditable *search;
  KassaFilterChips *chips;
  GtkStack *stack;
  KassaBookingView *view;
  GtkWidget *empty;
  GtkWidget *no_results;
  GtkWidget *status_bar;
  KassaSummaryLabel *summary;
  GtkWidget *table_buttons;
  GtkMenuButton *view_options;
  GtkMenuButton *more_button;
  GMenuModel *page_menu;
  GMenu *filters_menu;

  KassaBook *book;
  KassaFilter filter;
  KassaBookingList *list;
  KassaSortedBookings *rows;
  KassaSavedFilterMenu *saved_filters;
  KassaBookingTable *table; /* made when the page is first wide */
  gboolean wide;
  guint reload_id;
};

G_DEFINE_FINAL_TYPE (KassaBookingsPage, kassa_bookings_page, ADW_TYPE_BIN)

static const char *const selection_actions[] = { "selection.edit", "selection.clear", "selection.delete",
                                                 "selection.copy" };

static char *
describe_balance (const KassaAccount *account)
{
  g_autofree char *today =
      kassa_amount_format (account->balance_today, account->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *last =
      kassa_amount_format (account->balance, account->currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  /* Translators: an account’s balance today, and with the bookings that are dated ahead. */
  return account->balance == account->balance_today
             ? g_steal_pointer (&today)
             : g_strdup_printf (_ ("%s today, %s with what is ahead"), today, last);
}

static char *
describe_account (KassaBook *book, const KassaAccount *account)
{
  g_autofree char *balance = describe_balance (account);
  g_autofree char *owner = kassa_book_dup_record_name (book, account->owner.text);
  const char *group = account->archived ? _ ("Archived") : account->off_budget ? _ ("Off Budget") : NULL;

  return owner ? g_strjoin (" · ", balance, owner, group, NULL) : g_strjoin (" · ", balance, group, NULL);
}

/* FALSE if the page's account is gone, or hidden by the view. */
static gboolean
update_title (KassaBookingsPage *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  KassaBook *book = self->book;
  const char *id = self->filter.account.text;
  g_autoptr (KassaAccount) account = *id ? kassa_book_load_account (book, id, NULL) : NULL;
  g_autofree char *subtitle = account ? describe_account (book, account) : NULL;
  gboolean editable = account && !kassa_book_is_read_only (book);

  adw_window_title_set_title (self->title, account ? account->name : _ ("Bookings"));
  adw_window_title_set_subtitle (self->title, subtitle);
  kassa_account_bar_show (self->account_bar, book, account);
  gtk_widget_set_visible (self->edit_account, editable);
  gtk_widget_set_visible (self->reconcile, editable);
  gtk_widget_action_set_enabled (widget, "bookings.edit-account", editable);
  gtk_widget_action_set_enabled (widget, "bookings.organize-account", editable);
  gtk_widget_action_set_enabled (widget, "bookings.reconcile", editable);
  return !account
         || (kassa_book_shows_account (book, account) && (!account->orphaned || account->n_bookings > 0));
}

static void
update_selection (KassaBookingsPage *self)
{
  const KassaSelection *selection = kassa_booking_view_get_selection (self->view);
  guint count = 0;
  gboolean all = selection && kassa_selection_is_all (selection, &count);
  g_autofree char *title =
      count == 0 ? g_strdup (all ? _ ("All Selected") : _ ("Select Bookings"))
      : all      ? g_strdup_printf (ngettext ("All But %'u Selected", "All But %'u Selected", count), count)
                 : g_strdup_printf (ngettext ("%'u Selected", "%'u Selected", count), count);
  GtkWidget *focus = gtk_widget_get_focus_child (gtk_widget_get_parent (GTK_WIDGET (self->stack)));
  gboolean switches = gtk_widget_get_visible (self->selection_bar) != (selection != NULL);

  /* The button that was pressed is about to be hidden. */
  if (switches && focus && focus != GTK_WIDGET (self->stack))
    gtk_widget_child_focus (GTK_WIDGET (self->stack), GTK_DIR_TAB_FORWARD);
  adw_window_title_set_title (self->selection_title, title);
  gtk_widget_set_visible (self->header, !selection);
  gtk_widget_set_visible (self->selection_header, selection != NULL);
  gtk_widget_set_visible (self->selection_bar, selection != NULL);
  for (guint i = 0; i < G_N_ELEMENTS (selection_actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), selection_actions[i], all || count > 0);
}

static void
update_table_selection (KassaBookingsPage *self)
{
  if (!self->wide)
    return;

  GtkWidget *widget = GTK_WIDGET (self);
  KassaTableModel *model = kassa_booking_table_get_model (self->table);
  guint count = kassa_table_model_get_selected_count (model);
  gboolean editable = count > 0 && !kassa_book_is_read_only (self->book);

  kassa_summary_label_set_selection (self->summary,
                                     count > 1 ? kassa_table_model_list_selected_ranges (model) : NULL);
  gtk_widget_action_set_enabled (widget, "selection.copy", count > 0);
  gtk_widget_action_set_enabled (widget, "selection.edit", editable || count == 1);
  gtk_widget_action_set_enabled (widget, "selection.clear", editable);
  gtk_widget_action_set_enabled (widget, "selection.delete", editable);
}

static void
update_summary (KassaBookingsPage *self)
{
  guint count = g_list_model_get_n_items (G_LIST_MODEL (self->list));
  gboolean filtered = *gtk_editable_get_text (self->search) || kassa_filter_is_narrow (&self->filter);
  gboolean loading = kassa_booking_list_is_loading (self->list);
  GtkWidget *bookings = self->wide ? GTK_WIDGET (self->table) : GTK_WIDGET (self->view);

  gtk_widget_set_visible (self->status_bar, (filtered || self->wide) && (count > 0 || loading));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "bookings.select",
                                 count > 0 && gtk_widget_get_visible (self->select));
  kassa_stack_show_only_child (self->stack, count > 0 || loading ? bookings
                                            : filtered           ? self->no_results
                                                                 : self->empty);
}

static void
on_book_changed (KassaBookingsPage *self, KassaTopics topics)
{
  if (!self->list)
    return;
  if (topics & KASSA_TOPIC_NAMES)
    kassa_filter_chips_show (self->chips, self->book, &self->filter);
  update_summary (self);
  if (update_title (self))
    return;
  if (gtk_widget_get_child_visible (GTK_WIDGET (self)))
    kassa_context_show_bookings (kassa_context_find (self), &(KassaFilter){ 0 });
  else
    kassa_bookings_page_set_filter (self, &(KassaFilter){ 0 });
}

static void
reload_list (KassaBookingsPage *self)
{
  KassaFilter filter = self->filter;

  g_clear_handle_id (&self->reload_id, g_source_remove);
  if (self->list)
    g_signal_handlers_disconnect_by_data (self->list, self);
  g_clear_object (&self->list);

  filter.search = gtk_editable_get_text (self->search);
  self->list = kassa_booking_list_new (self->book, &filter);
  g_signal_connect_object (self->list, "notify", G_CALLBACK (update_summary), self, G_CONNECT_SWAPPED);
  kassa_sorted_bookings_set_list (self->rows, self->list);
  kassa_booking_view_set_list (self->view, self->wide ? NULL : self->list);
  kassa_saved_filter_menu_set_filter (self->saved_filters, kassa_booking_list_get_filter (self->list));
  kassa_filter_chips_show (self->chips, self->book, &self->filter);
  update_title (self);
  update_summary (self);
}

static void
on_reload_due (gpointer data)
{
  KassaBookingsPage *self = data;

  self->reload_id = 0;
  reload_list (self);
}

/* Before the next frame, but once for all the keys that are waiting. */
static void
queue_reload (KassaBookingsPage *self)
{
  if (self->reload_id || !self->book)
    return;
  self->reload_id = g_idle_add_once (on_reload_due, self);
  g_source_set_priority (g_main_context_find_source_by_id (NULL, self->reload_id), G_PRIORITY_HIGH_IDLE);
}

static gboolean
focus_results (KassaBookingsPage *self)
{
  if (self->reload_id)
    reload_list (self);
  return self->wide ? kassa_booking_table_focus_first (self->table)
                    : kassa_booking_view_focus_first (self->view);
}

static void
create_table (KassaBookingsPage *self)
{
  self->table = kassa_booking_table_new (self->book, self->rows);
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->table));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "table", kassa_booking_table_get_actions (self->table));
  kassa_menu_button_set_lazy_model (self->view_options, kassa_booking_table_get_view_menu (self->table));
  g_signal_connect_object (kassa_booking_table_get_model (self->table), "selection-changed",
                           G_CALLBACK (update_table_selection), self, G_CONNECT_SWAPPED);
}

static void
set_wide (KassaBookingsPage *self, gboolean wide)
{
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self->stack));
  gboolean had_focus = focus && (focus == GTK_WIDGET (self->view) || focus == GTK_WIDGET (self->table));

  self->wide = wide;
  if (wide && !self->table)
    create_table (self);
  gtk_widget_set_visible (self->select, !wide && !kassa_book_is_read_only (self->book));
  gtk_widget_set_visible (GTK_WIDGET (self->view_options), wide);
  gtk_widget_set_visible (self->table_buttons, wide);
  gtk_widget_set_halign (GTK_WIDGET (self->summary), wide ? GTK_ALIGN_START : GTK_ALIGN_CENTER);
  if (!self->list)
    return;
  kassa_booking_view_set_list (self->view, wide ? NULL : self->list);
  kassa_summary_label_set_selection (self->summary, NULL);
  update_selection (self);
  update_table_selection (self);
  update_summary (self);
  if (had_focus)
    focus_results (self);
}

static void
on_widened (KassaBookingsPage *self)
{
  set_wide (self, TRUE);
}

static void
on_narrowed (KassaBookingsPage *self)
{
  set_wide (self, FALSE);
}

static gboolean
on_search_key (KassaBookingsPage *self, guint key)
{
  return key == GDK_KEY_Down && focus_results (self);
}

static gboolean
on_escape (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  KassaBookingsPage *self = KASSA_BOOKINGS_PAGE (widget);

  if (kassa_booking_view_get_selection (self->view))
    kassa_booking_view_set_selecting (self->view, FALSE);
  else if (gtk_search_bar_get_search_mode (self->search_bar))
    gtk_search_bar_set_search_mode (self->search_bar, FALSE);
  else
    return FALSE;
  return TRUE;
}

/* The table always has a selection, so it takes the key only while its rows have the focus. */
static gboolean
on_delete_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  return kassa_booking_view_get_selection (KASSA_BOOKINGS_PAGE (widget)->view)
         && gtk_widget_activate_action (widget, "selection.delete", NULL);
}

static void
on_chip_removed (KassaBookingsPage *self, const KassaFilter *rest)
{
  KassaFilter filter = *rest;

  filter.search = gtk_editable_get_text (self->search);
  kassa_context_show_bookings (kassa_context_find (self), &filter);
}

static void
filter_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  kassa_filter_editor_open (kassa_context_find (widget),
                            kassa_booking_list_get_filter (KASSA_BOOKINGS_PAGE (widget)->list));
}

static void
account_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaBookingsPage *self = KASSA_BOOKINGS_PAGE (widget);
  KassaContext *context = kassa_context_find (self);
  g_autoptr (KassaAccount) account = kassa_book_load_account (self->book, self->filter.account.text, NULL);

  if (!account)
    return;
  if (g_str_equal (name, "bookings.edit-account"))
    kassa_account_editor_open (context, account->id.text);
  else if (g_str_equal (name, "bookings.reconcile"))
    kassa_bank_balance_editor_open (context, &(KassaBankBalance){ account->id }, kassa_reconcile_dialog_show);
  else
    kassa_name_editor_open (context, KASSA_RECORD_ACCOUNT,
                            &(KassaNamed){ account->id, account->name, account->archived });
}

static void
select_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaBookingView *view = KASSA_BOOKINGS_PAGE (widget)->view;

  if (KASSA_BOOKINGS_PAGE (widget)->wide)
    return;
  if (g_str_equal (name, "bookings.select-all"))
    kassa_booking_view_select_all (view);
  else
    kassa_booking_view_set_selecting (view, g_str_equal (name, "bookings.select"));
}

static void
selection_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaBookingsPage *self = KASSA_BOOKINGS_PAGE (widget);
  KassaContext *context = kassa_context_find (widget);
  KassaTableModel *model = self->wide ? kassa_booking_table_get_model (self->table) : NULL;

  if (g_str_equal (name, "selection.copy"))
    {
      if (model)
        kassa_booking_table_copy (self->table);
      return;
    }

  KassaSelection *selection = model ? kassa_table_model_dup_selection (model)
                                    : kassa_selection_copy (kassa_booking_view_get_selection (self->view));

  if (!g_str_equal (name, "selection.edit"))
    {
      (g_str_equal (name, "selection.delete") ? kassa_selection_delete
                                              : kassa_selection_mark_cleared) (context, selection);
      kassa_booking_view_set_selecting (self->view, FALSE);
    }
  else if (model && kassa_table_model_get_selected_count (model) == 1)
    {
      g_autoptr (GArray) ranges = kassa_table_model_list_selected_ranges (model);
      KassaId id = kassa_table_model_get_line (model, g_array_index (ranges, KassaRowRange, 0).start, 0)->id;

      kassa_booking_editor_open (context, id.text);
    }
  else
    kassa_bulk_editor_open (widget, selection);
  kassa_selection_free (selection);
}

static gboolean
kassa_bookings_page_grab_focus (GtkWidget *widget)
{
  return focus_results (KASSA_BOOKINGS_PAGE (widget)) || gtk_widget_child_focus (widget, GTK_DIR_TAB_FORWARD);
}

static void
kassa_bookings_page_dispose (GObject *object)
{
  KassaBookingsPage *self = KASSA_BOOKINGS_PAGE (object);

  g_clear_object (&self->book);
  g_clear_object (&self->list);
  g_clear_object (&self->rows);
  self->wide = FALSE;
  g_clear_handle_id (&self->reload_id, g_source_remove);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_BOOKINGS_PAGE);

  G_OBJECT_CLASS (kassa_bookings_page_parent_class)->dispose (object);
}

static void
kassa_bookings_page_class_init (KassaBookingsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_bookings_page_dispose;
  widget_class->grab_focus = kassa_bookings_page_grab_focus;

  gtk_widget_class_install_action (widget_class, "bookings.filter", NULL, filter_action);
  gtk_widget_class_install_action (widget_class, "bookings.edit-account", NULL, account_action);
  gtk_widget_class_install_action (widget_class, "bookings.organize-account", NULL, account_action);
  gtk_widget_class_install_action (widget_class, "bookings.reconcile", NULL, account_action);
  gtk_widget_class_install_action (widget_class, "bookings.select", NULL, select_action);
  gtk_widget_class_install_action (widget_class, "bookings.select-all", NULL, select_action);
  gtk_widget_class_install_action (widget_class, "bookings.end-selection", NULL, select_action);
  for (guint i = 0; i < G_N_ELEMENTS (selection_actions); i++)
    gtk_widget_class_install_action (widget_class, selection_actions[i], NULL, selection_action);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Delete, 0, on_delete_key, NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "bookings.filter", NULL);

  g_type_ensure (KASSA_TYPE_ACCOUNT_BAR);
  g_type_ensure (KASSA_TYPE_BOOKING_VIEW);
  g_type_ensure (KASSA_TYPE_FILTER_CHIPS);
  g_type_ensure (KASSA_TYPE_SUMMARY_LABEL);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/bookings/kassa-bookings-page.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, title);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, header);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, edit_account);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, reconcile);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, select);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, selection_header);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, selection_title);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, selection_bar);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, account_bar);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, search_bar);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, search);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, chips);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, view);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, empty);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, no_results);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, summary);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, status_bar);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, table_buttons);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, view_options);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, more_button);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, page_menu);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingsPage, filters_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_widened);
  gtk_widget_class_bind_template_callback (widget_class, on_narrowed);
  gtk_widget_class_bind_template_callback (widget_class, queue_reload);
  gtk_widget_class_bind_template_callback (widget_class, focus_results);
  gtk_widget_class_bind_template_callback (widget_class, on_search_key);
  gtk_widget_class_bind_template_callback (widget_class, on_chip_removed);
  gtk_widget_class_bind_template_callback (widget_class, update_selection);
}

static void
kassa_bookings_page_init (KassaBookingsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->search_bar, self->search);
  kassa_menu_button_set_lazy_model (self->more_button, self->page_menu);
}

GtkWidget *
kassa_bookings_page_new (KassaBook *book)
{
  KassaBookingsPage *self = g_object_new (KASSA_TYPE_BOOKINGS_PAGE, NULL);

  self->book = g_object_ref (book);
  self->rows = kassa_sorted_bookings_new (book);
  self->saved_filters = kassa_saved_filter_menu_new (GTK_WIDGET (self), book, self->filters_menu);
  kassa_summary_label_set_rows (self->summary, book, self->rows);
  kassa_booking_view_set_up (self->view, book, FALSE);
  set_wide (self, FALSE);
  update_selection (self);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  queue_reload (self);
  return GTK_WIDGET (self);
}

void
kassa_bookings_page_set_filter (KassaBookingsPage *self, const KassaFilter *filter)
{
  g_autofree char *search = g_strdup (filter->search ? filter->search : "");
  const KassaFilter *shown = self->list ? kassa_booking_list_get_filter (self->list) : NULL;
  gboolean same = shown && !kassa_filter_is_narrow (shown) && !kassa_filter_is_narrow (filter)
                  && g_str_equal (shown->account.text, filter->account.text);

  self->filter = *filter;
  self->filter.search = NULL;
  kassa_booking_view_set_selecting (self->view, FALSE);
  gtk_search_bar_set_search_mode (self->search_bar, *search != '\0');
  gtk_editable_set_text (self->search, search);
  if (!same)
    reload_list (self);
}

const KassaFilter *
kassa_bookings_page_get_filter (KassaBookingsPage *self)
{
  return &self->filter;
}

void
kassa_bookings_page_start_search (KassaBookingsPage *self)
{
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  gtk_editable_select_region (self->search, 0, -1);
}
