#pragma once

#include <adwaita.h>

/* A category's period as a list row, which opens its bookings when activated. */
#define KASSA_TYPE_BUDGET_TILE (kassa_budget_tile_get_type ())
G_DECLARE_FINAL_TYPE (KassaBudgetTile, kassa_budget_tile, KASSA, BUDGET_TILE, GtkListBoxRow)

/* Fills `box` from (part of) a kassa_budget_list_new(). `editable` rows take an amount and have a menu. */
void kassa_budget_tiles_bind (GtkListBox *box, GListModel *model, gboolean editable);
