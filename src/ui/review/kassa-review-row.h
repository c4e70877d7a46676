#pragma once

#include <adwaita.h>

/* One KassaReviewItem with a button for each of its answers. */
#define KASSA_TYPE_REVIEW_ROW (kassa_review_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaReviewRow, kassa_review_row, KASSA, REVIEW_ROW, GtkListBoxRow)

/* A KassaShowFunc. */
void kassa_review_row_show (GtkWidget *widget, gconstpointer data);
