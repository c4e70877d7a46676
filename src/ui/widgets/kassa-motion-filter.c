#include "ui/widgets/kassa-motion-filter.h"

#include <gtk/gtk.h>

#define IS_BLOCKED_KEY "kassa-is-blocked"

/* An emission hook cannot stop its emission, so it blocks GTK's handler until the next event that passes. */
static gboolean
on_surface_event (GSignalInvocationHint *hint, guint value_count, const GValue *values, gpointer data)
{
  GObject *surface = g_value_get_object (&values[0]);
  GdkEvent *event = g_value_peek_pointer (&values[1]);
  GtkNative *native = gtk_native_get_for_surface (GDK_SURFACE (surface));

  if (!native)
    return TRUE;

  GSignalMatchType match = G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DATA;
  gboolean is_blocked = g_object_get_data (surface, IS_BLOCKED_KEY) != NULL;
  gboolean should_block =
      gdk_event_get_event_type (event) == GDK_MOTION_NOTIFY && !gtk_widget_get_mapped (GTK_WIDGET (native));

  if (should_block == is_blocked)
    return TRUE;
  if (should_block)
    g_signal_handlers_block_matched (surface, match, hint->signal_id, 0, NULL, NULL, native);
  else
    g_signal_handlers_unblock_matched (surface, match, hint->signal_id, 0, NULL, NULL, native);
  g_object_set_data (surface, IS_BLOCKED_KEY, should_block ? native : NULL);
  return TRUE;
}

void
kassa_motion_filter_install (void)
{
  g_type_class_get (GDK_TYPE_SURFACE);
  g_signal_add_emission_hook (g_signal_lookup ("event", GDK_TYPE_SURFACE), 0, on_surface_event, NULL, NULL);
}
