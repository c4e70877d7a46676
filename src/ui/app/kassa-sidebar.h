#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

#define KASSA_TYPE_SIDEBAR (kassa_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (KassaSidebar, kassa_sidebar, KASSA, SIDEBAR, AdwNavigationPage)

/* Call it once. */
void kassa_sidebar_set_book (KassaSidebar *self, KassaBook *book);
/* Highlights a page by its name or an account by its ID. */
void kassa_sidebar_select (KassaSidebar *self, const char *item_id);
void kassa_sidebar_open_menu (KassaSidebar *self);
/* Puts `widget` at the foot of the sidebar. */
void kassa_sidebar_set_status (KassaSidebar *self, GtkWidget *widget);
