#pragma once

#include "ui/widgets/kassa-editor.h"

#define KASSA_TYPE_RENAME_EDITOR (kassa_rename_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaRenameEditor, kassa_rename_editor, KASSA, RENAME_EDITOR, KassaEditor)

void kassa_rename_editor_open (KassaContext *context);
