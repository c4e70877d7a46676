#pragma once

#include "store/bookings/kassa-saved-filters.h"
#include "ui/widgets/kassa-editor.h"

/* Names a filter, or deletes a saved one. */
#define KASSA_TYPE_SAVED_FILTER_EDITOR (kassa_saved_filter_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaSavedFilterEditor, kassa_saved_filter_editor, KASSA, SAVED_FILTER_EDITOR,
                      KassaEditor)

void kassa_saved_filter_editor_open (KassaContext *context, const KassaSavedFilter *saved);
