#pragma once

#include "ui/widgets/kassa-editor.h"

/* How the household shares expenses by default, and from when. */
#define KASSA_TYPE_USUAL_SHARES_EDITOR (kassa_usual_shares_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaUsualSharesEditor, kassa_usual_shares_editor, KASSA, USUAL_SHARES_EDITOR,
                      KassaEditor)

void kassa_usual_shares_editor_open (KassaContext *context);
