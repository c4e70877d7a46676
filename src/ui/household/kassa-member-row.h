#pragma once

#include <adwaita.h>

/* A member, with a menu of what this user may do about them. */
#define KASSA_TYPE_MEMBER_ROW (kassa_member_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaMemberRow, kassa_member_row, KASSA, MEMBER_ROW, AdwActionRow)

/* A KassaShowFunc for a KassaMember. */
void kassa_member_row_show (GtkWidget *widget, gconstpointer data);
