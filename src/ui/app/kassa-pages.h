#pragma once

#include "store/book/kassa-book.h"

#include <gtk/gtk.h>

/* A page is any widget with an AdwHeaderBar of its own, which shows the title by itself. It is made when it
 * is first shown or preloaded, and made anew when the day changes. Its grab_focus says where the keyboard
 * starts. */
typedef struct
{
  const char *name;  /* the target of win.show-page */
  const char *title; /* untranslated */
  const char *icon;
  GtkWidget *(*create) (KassaBook *book);
  gboolean is_preloaded;
} KassaPageInfo;

/* In the sidebar's order, up to one without a name. */
extern const KassaPageInfo kassa_pages[];
