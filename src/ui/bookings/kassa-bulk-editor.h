#pragma once

#include "store/bookings/kassa-selection.h"
#include "ui/widgets/kassa-editor.h"

/* Changes all selected bookings at once. */
#define KASSA_TYPE_BULK_EDITOR (kassa_bulk_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaBulkEditor, kassa_bulk_editor, KASSA, BULK_EDITOR, KassaEditor)

/* Saving ends the selection mode of `page`. */
void kassa_bulk_editor_open (GtkWidget *page, const KassaSelection *selection);
