#pragma once

#include <adwaita.h>

/* When the focused widget is removed or hidden, GTK moves the focus to the window's first widget. The keeper
 * moves it to the row that now shows the same record, or else to the next row, the previous row, or the
 * nearest widget outside the list, in that order. It covers the window and each of its dialogs. */

void kassa_focus_keeper_install (AdwApplicationWindow *window);
/* Repairs the focus now instead of in the next frame. Does nothing while the focus is valid. */
void kassa_focus_keeper_repair (GtkWindow *window);
