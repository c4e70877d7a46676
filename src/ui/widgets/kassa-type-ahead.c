#include "ui/widgets/kassa-type-ahead.h"

#include "ui/widgets/kassa-focus-keeper.h"
#include "ui/widgets/kassa-rows.h"

#define DATA_KEY "kassa-type-ahead"
#define WATCHED_KEY "kassa-type-ahead-watched"
#define LOST_AFTER_MS 2000

/* Kept events go back through GDK's queue one at a time, and newer ones line up behind them. */
typedef struct
{
  GQueue events;
  guint n_holds;
  guint flight_id;  /* set while the first of `events` is in GDK's queue */
  GdkEvent *passed; /* the last one that was let through, which a second controller may see too */
  gboolean skips_enter;
} TypeAhead;

static void
type_ahead_free (gpointer data)
{
  TypeAhead *self = data;

  g_clear_handle_id (&self->flight_id, g_source_remove);
  g_queue_clear_full (&self->events, (GDestroyNotify) gdk_event_unref);
  g_clear_pointer (&self->passed, gdk_event_unref);
  g_free (self);
}

/* Deprecated without a successor; nothing else passes a key through input methods and shortcuts. */
static void
put_event (GdkEvent *event)
{
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gdk_display_put_event (gdk_event_get_display (event), event);
  G_GNUC_END_IGNORE_DEPRECATIONS
}

/* A key has opened a menu, which takes the following ones without the window seeing them. */
static void
on_lost (gpointer data)
{
  TypeAhead *self = data;

  self->flight_id = 0;
  gdk_event_unref (g_queue_pop_head (&self->events));
  for (GdkEvent *event; (event = g_queue_pop_head (&self->events)); gdk_event_unref (event))
    put_event (event);
}

static void
send_next (TypeAhead *self)
{
  if (self->n_holds > 0 || self->flight_id)
    return;
  if (g_queue_is_empty (&self->events))
    {
      self->skips_enter = FALSE;
      return;
    }
  self->flight_id = g_timeout_add_once (LOST_AFTER_MS, on_lost, self);
  g_source_set_priority (g_main_context_find_source_by_id (NULL, self->flight_id), G_PRIORITY_LOW);
  put_event (g_queue_peek_head (&self->events));
}

/* GTK may hand on a copy of an event. */
static gboolean
is_same (GdkEvent *a, GdkEvent *b)
{
  return gdk_event_get_event_type (a) == gdk_event_get_event_type (b)
         && gdk_event_get_time (a) == gdk_event_get_time (b)
         && gdk_key_event_get_keycode (a) == gdk_key_event_get_keycode (b);
}

static gboolean
on_event (GtkEventControllerLegacy *controller, GdkEvent *event, TypeAhead *self)
{
  GdkEventType type = gdk_event_get_event_type (event);

  if ((type != GDK_KEY_PRESS && type != GDK_KEY_RELEASE) || event == self->passed
      || (self->n_holds == 0 && !self->flight_id))
    return GDK_EVENT_PROPAGATE;
  if (!self->flight_id || !is_same (event, g_queue_peek_head (&self->events)))
    {
      g_queue_push_tail (&self->events, gdk_event_ref (event));
      return GDK_EVENT_STOP;
    }

  g_clear_handle_id (&self->flight_id, g_source_remove);
  if (self->n_holds > 0)
    return GDK_EVENT_STOP;

  guint key = gdk_key_event_get_keyval (event);
  gboolean skipped =
      self->skips_enter && type == GDK_KEY_PRESS && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter);

  if (type == GDK_KEY_PRESS && !skipped)
    self->skips_enter = FALSE;
  gdk_event_unref (g_queue_pop_head (&self->events));
  g_clear_pointer (&self->passed, gdk_event_unref);
  self->passed = gdk_event_ref (event);
  send_next (self);
  return skipped;
}

static void
watch_widget (TypeAhead *self, GtkWidget *widget)
{
  if (g_object_get_data (G_OBJECT (widget), WATCHED_KEY))
    return;

  GtkEventController *controller = gtk_event_controller_legacy_new ();

  g_object_set_data (G_OBJECT (widget), WATCHED_KEY, controller);
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect (controller, "event", G_CALLBACK (on_event), self);
  gtk_widget_add_controller (widget, controller);
}

void
kassa_type_ahead_hold (GtkWindow *window, gboolean skip_enter)
{
  TypeAhead *self = g_object_get_data (G_OBJECT (window), DATA_KEY);
  AdwDialog *dialog = adw_application_window_get_visible_dialog (ADW_APPLICATION_WINDOW (window));

  if (!self)
    {
      self = g_new0 (TypeAhead, 1);
      g_object_set_data_full (G_OBJECT (window), DATA_KEY, self, type_ahead_free);
    }
  /* A dialog keeps its keys from the window. */
  watch_widget (self, GTK_WIDGET (window));
  if (dialog)
    watch_widget (self, adw_dialog_get_child (dialog));
  self->skips_enter = skip_enter;
  self->n_holds++;
}

void
kassa_type_ahead_release (GtkWindow *window)
{
  TypeAhead *self = g_object_get_data (G_OBJECT (window), DATA_KEY);

  g_return_if_fail (self && self->n_holds > 0);

  /* Until the next frame GTK sends keys to a focused widget even if the write has taken it out of the window.
   */
  kassa_focus_keeper_repair (window);
  self->n_holds--;
  send_next (self);
}

static gboolean
wait_until_open (GtkWidget *dialog, GdkFrameClock *clock, gpointer data)
{
  GtkRoot *window = gtk_widget_get_root (dialog);
  GtkWidget *focus = gtk_root_get_focus (window);
  gboolean covered =
      adw_application_window_get_visible_dialog (ADW_APPLICATION_WINDOW (window)) != ADW_DIALOG (dialog);

  return !covered
         && !(focus && gtk_widget_get_mapped (focus)
              && gtk_widget_is_ancestor (focus, adw_dialog_get_child (ADW_DIALOG (dialog))));
}

static void
end_wait (gpointer data)
{
  g_autoptr (GtkWindow) window = g_weak_ref_get (data);

  if (window)
    kassa_type_ahead_release (window);
  g_weak_ref_clear (data);
  g_free (data);
}

void
kassa_type_ahead_present (AdwDialog *dialog, GtkWindow *window)
{
  GWeakRef *weak = g_new0 (GWeakRef, 1);

  g_weak_ref_init (weak, window);
  kassa_present_dialog (dialog, GTK_WIDGET (window));
  kassa_type_ahead_hold (window, TRUE);
  gtk_widget_add_tick_callback (GTK_WIDGET (dialog), wait_until_open, weak, end_wait);
}
