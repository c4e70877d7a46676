#include "store/kassa-queries.h"
#include "ui/app/kassa-pages.h"
#include "ui/app/kassa-personal-book-dialog.h"
#include "ui/app/kassa-schedule-runner.h"
#include "ui/app/kassa-window-private.h"
#include "ui/bookings/kassa-bookings-page.h"
#include "ui/feeds/kassa-feed-runner.h"
#include "ui/review/kassa-review-banner.h"
#include "ui/sharing/kassa-book-sync.h"
#include "ui/widgets/kassa-app-settings.h"
#include "ui/widgets/kassa-first-layout.h"
#include "ui/widgets/kassa-focus-keeper.h"
#include "ui/widgets/kassa-on-screen.h"

#include <glib/gi18n.h>

#define CLOSE_RETRY_MS 20
#define MAX_COLLAPSED_WIDTH_SP 660 /* as in the template */

static void init_context_interface (KassaContextInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (KassaWindow, kassa_window, ADW_TYPE_APPLICATION_WINDOW,
                               G_IMPLEMENT_INTERFACE (KASSA_TYPE_CONTEXT, init_context_interface))

static const KassaPageInfo *
find_page (const char *name)
{
  for (const KassaPageInfo *info = kassa_pages; info->name; info++)
    if (g_str_equal (info->name, name))
      return info;
  return NULL;
}

static const KassaPageInfo *
get_start_page (void)
{
  g_autofree char *name = g_settings_get_string (kassa_app_settings_get (), "start-page");
  const KassaPageInfo *info = find_page (name);

  return info ? info : kassa_pages;
}

/* Before the first allocation, and while the sidebar covers the page, it is an estimate. */
static int
get_page_width (KassaWindow *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));

  if (gtk_widget_get_mapped (GTK_WIDGET (self->pages)) && width > 0)
    return gtk_widget_get_width (GTK_WIDGET (self->pages));
  if (width == 0)
    gtk_window_get_default_size (GTK_WINDOW (self), &width, NULL);
  if (width <= adw_length_unit_to_px (ADW_LENGTH_UNIT_SP, MAX_COLLAPSED_WIDTH_SP, NULL))
    return width;
  return width - (int) adw_navigation_split_view_get_min_sidebar_width (self->split_view);
}

GtkWidget *
kassa_window_add_page (KassaWindow *self, const KassaPageInfo *info)
{
  GtkWidget *page = info->create (self->book);

  gtk_widget_set_visible (page, FALSE);
  gtk_stack_add_titled (self->pages, page, info->name, _ (info->title));
  return page;
}

static GtkWidget *
switch_page (KassaWindow *self, const KassaPageInfo *info)
{
  GtkWidget *page = gtk_stack_get_child_by_name (self->pages, info->name);
  GtkWidget *left = gtk_stack_get_visible_child (self->pages);

  if (!page)
    page = kassa_window_add_page (self, info);
  while (kassa_page_run_setup_step (page, self->book))
    continue;
  if (!gtk_widget_get_realized (page))
    kassa_stack_show_new_page (self->pages, page, get_page_width (self),
                               gtk_widget_get_height (GTK_WIDGET (self->pages)));

  /* GTK would go on styling a page that the stack merely covers. */
  gtk_widget_set_visible (page, TRUE);
  gtk_stack_set_visible_child (self->pages, page);
  if (left && left != page)
    gtk_widget_set_visible (left, FALSE);
  adw_navigation_page_set_title (self->content, _ (info->title));
  kassa_sidebar_select (self->sidebar, info->name);
  kassa_window_schedule_preload (self);
  return page;
}

/* Pages speak of "today" and "this month", and laptops sleep through midnight. A viewer's offer no
 * editing. */
static void
follow_day_and_role (KassaWindow *self)
{
  const char *name = gtk_stack_get_visible_child_name (self->pages);
  gboolean was_read_only = self->read_only;

  self->read_only = kassa_book_is_read_only (self->book);
  if (!name || (self->today == kassa_date_today () && self->read_only == was_read_only))
    return;

  const KassaPageInfo *info = find_page (name);
  self->today = kassa_date_today ();
  for (GtkWidget *page; (page = gtk_widget_get_first_child (GTK_WIDGET (self->pages)));)
    gtk_stack_remove (self->pages, page);
  switch_page (self, info);
}

static void
follow_day_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  follow_day_and_role (KASSA_WINDOW (widget));
}

static void
offer_review_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  kassa_review_banner_reveal (KASSA_WINDOW (widget)->review_banner, KASSA_WINDOW (widget)->book);
}

static void
on_book_changed (KassaWindow *self, KassaTopics topics)
{
  if (topics & KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOK))
    {
      g_autofree char *name = kassa_book_dup_name (self->book);

      gtk_window_set_title (GTK_WINDOW (self), *name ? name : _ ("Kassa"));
    }
  follow_day_and_role (self);
}

/* GTK sends keys to a focused widget that a change has taken out of the window, where neither it nor the
 * type-ahead queue sees them. */
static void
repair_detached_focus (GtkWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (window);

  if (focus && !gtk_widget_get_root (focus))
    kassa_focus_keeper_repair (window);
}

static void
on_read_failed (KassaWindow *self, const GError *error)
{
  g_autofree char *text = g_strdup_printf (_ ("Could not read the book: %s"), error->message);

  adw_banner_set_title (self->read_failure, text);
  adw_banner_set_revealed (self->read_failure, TRUE);
}

static void
on_failure_dismissed (AdwBanner *banner)
{
  adw_banner_set_revealed (banner, FALSE);
}

/* GTK's own F10 does not find the menu while the sidebar is folded away. */
static gboolean
open_main_menu (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  KassaWindow *self = KASSA_WINDOW (widget);

  if (adw_application_window_get_visible_dialog (ADW_APPLICATION_WINDOW (self)))
    return FALSE;
  if (adw_navigation_split_view_get_collapsed (self->split_view))
    adw_navigation_split_view_set_show_content (self->split_view, FALSE);
  kassa_sidebar_open_menu (self->sidebar);
  return TRUE;
}

static void
retry_close (gpointer data)
{
  KassaWindow *self = data;

  self->close_id = 0;
  kassa_window_close (self);
}

static gboolean
kassa_window_close_request (GtkWindow *window)
{
  if (!GTK_WINDOW_CLASS (kassa_window_parent_class)->close_request (window))
    kassa_window_close (KASSA_WINDOW (window));
  return GDK_EVENT_STOP;
}

static void
kassa_window_dispose (GObject *object)
{
  KassaWindow *self = KASSA_WINDOW (object);

  g_clear_handle_id (&self->close_id, g_source_remove);
  g_clear_handle_id (&self->preload_id, g_source_remove);
  g_clear_weak_pointer (&self->toast);
  g_signal_handlers_disconnect_by_data (self->book, self);
  g_signal_handlers_disconnect_by_func (self, follow_day_and_role, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_WINDOW);

  G_OBJECT_CLASS (kassa_window_parent_class)->dispose (object);
}

static void
kassa_window_finalize (GObject *object)
{
  g_object_unref (KASSA_WINDOW (object)->book);

  G_OBJECT_CLASS (kassa_window_parent_class)->finalize (object);
}

static void
kassa_window_class_init (KassaWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = kassa_window_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = kassa_window_close_request;

  /* Unlike accelerators, these come after the focused text field's own. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "win.redo",
                                       NULL);

  gtk_widget_class_install_action (widget_class, "window.follow-day", NULL, follow_day_action);
  gtk_widget_class_install_action (widget_class, "win.offer-review", NULL, offer_review_action);

  g_type_ensure (KASSA_TYPE_SIDEBAR);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/app/kassa-window.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, KassaWindow, split_view);
  gtk_widget_class_bind_template_child (widget_class, KassaWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, KassaWindow, content);
  gtk_widget_class_bind_template_child (widget_class, KassaWindow, banners);
  gtk_widget_class_bind_template_child (widget_class, KassaWindow, read_failure);
  gtk_widget_class_bind_template_child (widget_class, KassaWindow, pages);
  gtk_widget_class_bind_template_callback (widget_class, on_failure_dismissed);
}

static void
kassa_window_init (KassaWindow *self)
{
  GSettings *settings = kassa_app_settings_get ();
  GtkEventController *keys = gtk_shortcut_controller_new ();
  int width, height;

  gtk_widget_init_template (GTK_WIDGET (self));
  kassa_focus_keeper_install (ADW_APPLICATION_WINDOW (self));
  self->today = kassa_date_today ();

  g_settings_get (settings, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), width, height);
  if (g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_F10, 0),
                        gtk_callback_action_new (open_main_menu, NULL, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

/* kassa_stack_show_new_page() needs a mapped window. */
static void
show_start_page (KassaWindow *self)
{
  GtkWidget *page = switch_page (self, get_start_page ());

  g_signal_handlers_disconnect_by_func (self, show_start_page, NULL);
  if (!adw_application_window_get_visible_dialog (ADW_APPLICATION_WINDOW (self)))
    gtk_widget_grab_focus (page);
  kassa_personal_book_dialog_offer (KASSA_CONTEXT (self));
}

KassaWindow *
kassa_window_new (GtkApplication *application, KassaBook *book)
{
  KassaWindow *self = g_object_new (KASSA_TYPE_WINDOW, "application", application, NULL);

  self->book = g_object_ref (book);
  kassa_book_watch (book);
  g_signal_connect_swapped (book, "changed", G_CALLBACK (on_book_changed), self);
  g_signal_connect_data (book, "changed", G_CALLBACK (repair_detached_focus), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (book, "read-failed", G_CALLBACK (on_read_failed), self);
  /* An Undo button must not outlive the step that it speaks of. */
  g_signal_connect_swapped (book, "notify::undo-label", G_CALLBACK (kassa_context_dismiss_toast), self);
  g_signal_connect (self, "notify::is-active", G_CALLBACK (follow_day_and_role), NULL);

  kassa_window_add_actions (self);
  on_book_changed (self, KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOK));
  kassa_sidebar_set_book (self->sidebar, book);
  self->review_banner = kassa_review_banner_new (book, self->pages);
  gtk_box_append (self->banners, self->review_banner);
  kassa_window_add_sharing (self);
  kassa_schedule_runner_start (KASSA_CONTEXT (self),
                               kassa_book_sync_get_syncer (kassa_book_sync_find (self)));
  kassa_feed_runner_start (KASSA_CONTEXT (self), self->banners);
  g_signal_connect_after (self, "map", G_CALLBACK (show_start_page), NULL);
  return self;
}

GtkWidget *
kassa_window_show_page (KassaWindow *self, const char *name)
{
  const KassaPageInfo *info = find_page (name);

  if (!info)
    return NULL;

  GtkWidget *page = switch_page (self, info);
  adw_navigation_split_view_set_show_content (self->split_view, TRUE);
  return page;
}

static void
show_bookings (KassaContext *context, const KassaFilter *filter)
{
  KassaWindow *self = KASSA_WINDOW (context);
  kassa_bookings_page_set_filter (KASSA_BOOKINGS_PAGE (kassa_window_show_page (self, "bookings")), filter);
  gtk_widget_grab_focus (gtk_stack_get_visible_child (self->pages));
  if (filter->account.text[0])
    kassa_sidebar_select (self->sidebar, filter->account.text);
}

static KassaId
get_shown_account (KassaContext *context)
{
  KassaWindow *self = KASSA_WINDOW (context);
  GtkWidget *page = gtk_stack_get_visible_child (self->pages);

  return KASSA_IS_BOOKINGS_PAGE (page) ? kassa_bookings_page_get_filter (KASSA_BOOKINGS_PAGE (page))->account
                                       : (KassaId){ "" };
}

static void
show_toast (KassaContext *context, const char *text, const char *button, const char *action)
{
  KassaWindow *self = KASSA_WINDOW (context);

  if (self->toast)
    adw_toast_dismiss (self->toast);
  g_clear_weak_pointer (&self->toast);
  if (!text || !self->toasts)
    return;

  AdwToast *toast = g_object_new (ADW_TYPE_TOAST, "use-markup", FALSE, "title", text, "button-label", button,
                                  "action-name", action, NULL);

  g_set_weak_pointer (&self->toast, toast);
  adw_toast_overlay_add_toast (kassa_window_get_toasts (self), toast);
}

AdwToastOverlay *
kassa_window_get_toasts (KassaWindow *self)
{
  AdwDialog *dialog = adw_application_window_get_visible_dialog (ADW_APPLICATION_WINDOW (self));
  GtkWidget *child = dialog ? adw_dialog_get_child (dialog) : NULL;

  return ADW_IS_TOAST_OVERLAY (child) ? ADW_TOAST_OVERLAY (child) : self->toasts;
}

void
kassa_window_close (KassaWindow *self)
{
  GSettings *settings = kassa_app_settings_get ();
  int width, height;

  if (kassa_book_is_writing (self->book))
    {
      if (!self->close_id)
        self->close_id = g_timeout_add_once (CLOSE_RETRY_MS, retry_close, self);
      return;
    }

  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  g_settings_set (settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (settings, "window-maximized", gtk_window_is_maximized (GTK_WINDOW (self)));
  gtk_window_destroy (GTK_WINDOW (self));
}

static KassaBook *
get_book (KassaContext *context)
{
  return KASSA_WINDOW (context)->book;
}

static void
init_context_interface (KassaContextInterface *interface)
{
  interface->get_book = get_book;
  interface->show_bookings = show_bookings;
  interface->get_shown_account = get_shown_account;
  interface->show_toast = show_toast;
}
