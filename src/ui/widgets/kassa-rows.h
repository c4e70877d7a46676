#pragma once

#include "model/kassa-amount.h"
#include "store/book/kassa-item.h"
#include "store/book/kassa-record.h"

#include <adwaita.h>

/* Shows a plain row, such as a KassaAccount, in a widget. It must not keep `row`. */
typedef void (*KassaShowFunc) (GtkWidget *widget, gconstpointer row);

/* Calls `show` now and whenever `item` changes, until the widget follows another item or NULL. */
void kassa_follow_item (gpointer widget, KassaItem *item, KassaShowFunc show);
KassaItem *kassa_get_followed_item (gpointer widget);
/* The plain row of the item that the widget follows, or NULL. It is valid until the book next changes. */
gconstpointer kassa_get_followed_row (gpointer widget);
/* Fills `box` with a widget of `row_type` following each KassaItem of `model`. */
void kassa_list_box_bind (GtkListBox *box, GListModel *model, GType row_type, KassaShowFunc show);
/* The items of a KassaQueryList whose plain rows pass `test`, which is asked again after each reading. */
GListModel *kassa_filter_rows (GListModel *list, gboolean (*test) (gconstpointer row));

/* Sets plain text, and hides the label if there is none. */
void kassa_label_show_text (GtkLabel *label, const char *text);
/* With the currency's symbol. */
void kassa_label_show_amount (GtkLabel *label, KassaAmount amount, const KassaCurrency *currency);
/* Of a record that waits or was refused. */
const char *kassa_status_get_icon_name (KassaStatus status);
const char *kassa_status_get_label (KassaStatus status);
/* Marks a record that waits or was refused, and returns that in words; NULL for one that is synced. */
const char *kassa_image_show_status (GtkImage *image, KassaStatus status);
/* `format` has one %s, for the amount with its symbol. */
char *kassa_format_with_amount (const char *format, KassaAmount amount, const KassaCurrency *currency);
void kassa_set_css_class (gpointer widget, const char *css_class, gboolean present);
void kassa_set_accessible_label (gpointer accessible, const char *label);
/* Builds the button's popover when it is first opened. */
void kassa_menu_button_set_lazy_model (GtkMenuButton *button, GMenuModel *model);
/* For the widgets of rows: gtk_widget_set_tooltip_text() makes a round trip to an X server for each call.
 * `text` may be NULL, and is not the widget's accessible description. */
void kassa_set_lazy_tooltip (gpointer widget, const char *text);
/* Keeps "-3*4+1" in that order in a right-to-left layout. `at_end` aligns it with the end of the line. */
void kassa_type_left_to_right (gpointer editable, gboolean at_end);
/* Allocates `child` that rectangle of its parent, enlarged to its minimum size. */
void kassa_allocate_at_least (GtkWidget *child, int x, int y, int width, int height);

/* Shows a new dialog that has a content width, widened as much as the text is enlarged. */
void kassa_present_dialog (AdwDialog *dialog, GtkWidget *parent);
