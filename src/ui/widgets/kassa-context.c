#include "ui/widgets/kassa-context.h"

G_DEFINE_INTERFACE (KassaContext, kassa_context, ADW_TYPE_APPLICATION_WINDOW)

static void
kassa_context_default_init (KassaContextInterface *interface)
{
}

KassaContext *
kassa_context_find (gpointer widget)
{
  return (KassaContext *) gtk_widget_get_ancestor (widget, KASSA_TYPE_CONTEXT);
}

KassaBook *
kassa_context_get_book (KassaContext *self)
{
  return KASSA_CONTEXT_GET_IFACE (self)->get_book (self);
}

void
kassa_context_show_bookings (KassaContext *self, const KassaFilter *filter)
{
  KASSA_CONTEXT_GET_IFACE (self)->show_bookings (self, filter);
}

KassaId
kassa_context_get_shown_account (KassaContext *self)
{
  return KASSA_CONTEXT_GET_IFACE (self)->get_shown_account (self);
}

void
kassa_context_show_toast (KassaContext *self, const char *text, const char *button, const char *action)
{
  KASSA_CONTEXT_GET_IFACE (self)->show_toast (self, text, button, action);
}

void
kassa_context_dismiss_toast (KassaContext *self)
{
  KASSA_CONTEXT_GET_IFACE (self)->show_toast (self, NULL, NULL, NULL);
}
