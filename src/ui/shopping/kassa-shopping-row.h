#pragma once

#include <adwaita.h>

#define KASSA_TYPE_SHOPPING_ROW (kassa_shopping_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaShoppingRow, kassa_shopping_row, KASSA, SHOPPING_ROW, GtkListBoxRow)

/* A KassaShowFunc for a KassaShoppingItem. */
void kassa_shopping_row_show (GtkWidget *widget, gconstpointer data);
void kassa_shopping_row_toggle (KassaShoppingRow *self);
