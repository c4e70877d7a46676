#pragma once

#include "ui/widgets/kassa-editor.h"

#define KASSA_TYPE_ACCOUNT_EDITOR (kassa_account_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaAccountEditor, kassa_account_editor, KASSA, ACCOUNT_EDITOR, KassaEditor)

/* A NULL `id` adds an account. */
void kassa_account_editor_open (KassaContext *context, const char *id);
