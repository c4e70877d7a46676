#pragma once

/* On X11, GDK synthesizes motion events for the surface of a closed popover while the pointer is within its
 * former rectangle. GTK then makes that popover the pointer focus and drops the next button press. This
 * filter discards motion events of unmapped surfaces. Call it once. */
void kassa_motion_filter_install (void);
