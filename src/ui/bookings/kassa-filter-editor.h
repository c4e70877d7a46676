#pragma once

#include "ui/widgets/kassa-editor.h"

/* Changes which bookings the window shows. */
#define KASSA_TYPE_FILTER_EDITOR (kassa_filter_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaFilterEditor, kassa_filter_editor, KASSA, FILTER_EDITOR, KassaEditor)

void kassa_filter_editor_open (KassaContext *context, const KassaFilter *filter);
/* The same for a filter of `owner`, which is passed to `apply` with the result. */
typedef void (*KassaFilterFunc) (GtkWidget *owner, const KassaFilter *filter);
void kassa_filter_editor_open_for (GtkWidget *owner, const KassaFilter *filter, KassaFilterFunc apply);
