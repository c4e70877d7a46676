#pragma once

#include <adwaita.h>

/* A dialog takes a few frames to get the focus, and a save a moment to finish. Keys typed meanwhile are kept
 * and then delivered in order, so that fast typists lose none. Holds nest. GTK 4 has no call that
 * queues or re-sends key events, so they are replayed here. */

/* With `skip_enter`, an Enter before any other key counts as the one that caused the wait, pressed twice. */
void kassa_type_ahead_hold (GtkWindow *window, gboolean skip_enter);
void kassa_type_ahead_release (GtkWindow *window);
/* Presents `dialog`, and holds keys until it has the focus. */
void kassa_type_ahead_present (AdwDialog *dialog, GtkWindow *window);
