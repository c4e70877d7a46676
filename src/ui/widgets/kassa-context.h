#pragma once

#include "store/book/kassa-book.h"
#include "store/bookings/kassa-postings.h"

#include <adwaita.h>

/* All that a page or a dialog knows of the window that it is in. For anything else it activates an action. */
#define KASSA_TYPE_CONTEXT (kassa_context_get_type ())
G_DECLARE_INTERFACE (KassaContext, kassa_context, KASSA, CONTEXT, AdwApplicationWindow)

struct _KassaContextInterface
{
  GTypeInterface parent_interface;

  KassaBook *(*get_book) (KassaContext *self);
  void (*show_bookings) (KassaContext *self, const KassaFilter *filter);
  KassaId (*get_shown_account) (KassaContext *self);
  /* With a NULL `text`, it only dismisses the last one. */
  void (*show_toast) (KassaContext *self, const char *text, const char *button, const char *action);
};

/* The context that `widget` is in, or NULL. */
KassaContext *kassa_context_find (gpointer widget);
KassaBook *kassa_context_get_book (KassaContext *self);
/* Each condition of `filter` is shown, and can be removed. */
void kassa_context_show_bookings (KassaContext *self, const KassaFilter *filter);
/* The account whose bookings are in view; empty if there is none. */
KassaId kassa_context_get_shown_account (KassaContext *self);
/* `text` is plain. With an `action`, such as "win.undo", the toast has a `button`. It replaces the last one.
 */
void kassa_context_show_toast (KassaContext *self, const char *text, const char *button, const char *action);
void kassa_context_dismiss_toast (KassaContext *self);
