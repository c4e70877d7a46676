#pragma once

#include <adwaita.h>

/* Libadwaita applies breakpoints, and adds style classes to toolbar views and clamps, while it allocates
 * them. GTK then styles and measures all their descendants again, which doubles the cost of a first frame.
 * These functions put a new widget into its final state beforehand. A wrong size costs only that second pass.
 */

/* Adds the style classes that an allocation of `width` would add. */
void kassa_preset_style_classes (GtkWidget *widget, int width);
/* Makes the new, hidden `page` the visible child of `stack`, with its breakpoints applied for that size. */
void kassa_stack_show_new_page (GtkStack *stack, GtkWidget *page, int width, int height);
/* Makes `child` the visible child of `stack` and hides the others, which GTK would otherwise style and
 * measure. */
void kassa_stack_show_only_child (GtkStack *stack, GtkWidget *child);
/* For a page that is not its stack's visible child. Both map it for the duration of the call, without drawing
 * it. The first applies its breakpoints, and the second lays out its content. */
void kassa_stack_prepare_hidden_page (GtkWidget *page, int width, int height);
void kassa_stack_allocate_hidden_page (GtkWidget *page, int width, int height);
