#pragma once

#include <gtk/gtk.h>

/* An account in the sidebar. */
#define KASSA_TYPE_ACCOUNT_TILE (kassa_account_tile_get_type ())
G_DECLARE_FINAL_TYPE (KassaAccountTile, kassa_account_tile, KASSA, ACCOUNT_TILE, GtkListBoxRow)

/* A KassaShowFunc for a KassaAccount. */
void kassa_account_tile_show (GtkWidget *tile, gconstpointer row);
