#pragma once

#include "store/organize/kassa-named-record-operations.h"
#include "ui/widgets/kassa-editor.h"

/* Renames, archives or merges an account, a category, a payee, a tag or a person. */
#define KASSA_TYPE_NAME_EDITOR (kassa_name_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaNameEditor, kassa_name_editor, KASSA, NAME_EDITOR, KassaEditor)

void kassa_name_editor_open (KassaContext *context, KassaRecordType type, const KassaNamed *named);
