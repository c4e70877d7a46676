#pragma once

#include "store/people/kassa-people.h"
#include "ui/widgets/kassa-editor.h"

/* Records that a debt was paid, in whole or in part. */
#define KASSA_TYPE_SETTLE_EDITOR (kassa_settle_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaSettleEditor, kassa_settle_editor, KASSA, SETTLE_EDITOR, KassaEditor)

void kassa_settle_editor_open (KassaContext *context, const KassaDebt *debt);
