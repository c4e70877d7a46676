#pragma once

#include "store/bookings/kassa-postings.h"

#include <gtk/gtk.h>

/* The context menu of the list and the table of bookings. */
typedef struct KassaBookingMenu KassaBookingMenu;

typedef enum
{
  KASSA_MENU_EDITABLE = 1 << 0,
  KASSA_MENU_RECONCILING = 1 << 1,
} KassaMenuFlags;

typedef void (*KassaSelectFunc) (GtkWidget *owner, const KassaBookingRow *row);

/* `owner` has a layout manager, and frees the menu when it is disposed. With `select`, the menu offers
 * Select; without, the page's Copy. */
KassaBookingMenu *kassa_booking_menu_new (GtkWidget *owner, KassaSelectFunc select);
void kassa_booking_menu_free (KassaBookingMenu *self);
/* For `row`, or with NULL for the page's selection. `point` is in the coordinates of `widget`. */
void kassa_booking_menu_open (KassaBookingMenu *self, const KassaBookingRow *row, KassaMenuFlags flags,
                              GtkWidget *widget, graphene_point_t point);
