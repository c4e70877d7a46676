#pragma once

#include "ui/widgets/kassa-editor.h"

/* Turns the recurring payments that the user leaves ticked into schedules, and ignores the others from then
 * on. */
#define KASSA_TYPE_SUGGESTIONS_EDITOR (kassa_suggestions_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaSuggestionsEditor, kassa_suggestions_editor, KASSA, SUGGESTIONS_EDITOR,
                      KassaEditor)

/* `suggestions` has a KassaItem for each KassaFinding. */
void kassa_suggestions_editor_open (KassaContext *context, GListModel *suggestions);
