#pragma once

#include "ui/app/kassa-pages.h"
#include "ui/app/kassa-sidebar.h"
#include "ui/app/kassa-window.h"

struct _KassaWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwNavigationSplitView *split_view;
  KassaSidebar *sidebar;
  AdwNavigationPage *content;
  GtkBox *banners;
  AdwBanner *read_failure;
  GtkWidget *review_banner;
  GtkStack *pages;

  KassaBook *book;
  KassaDate today;
  gboolean read_only;
  AdwToast *toast;
  guint close_id, preload_id;
};

/* Creates the page, hidden and without running its setup steps. */
GtkWidget *kassa_window_add_page (KassaWindow *self, const KassaPageInfo *info);
/* Preloads the remaining pages and trims the heap, once no page has been opened for a second. */
void kassa_window_schedule_preload (KassaWindow *self);

void kassa_window_add_actions (KassaWindow *self);
/* A dialog whose child is a toast overlay changes the book as one works in it, so toasts and Undo go there.
 */
AdwToastOverlay *kassa_window_get_toasts (KassaWindow *self);

/* Starts the book's sync, and gives the window its indicator, banners and sharing actions. */
void kassa_window_add_sharing (KassaWindow *self);
