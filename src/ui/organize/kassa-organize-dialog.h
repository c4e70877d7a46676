#pragma once

#include "ui/organize/kassa-list-dialog.h"

/* All accounts, categories, payees, tags and people, to rename, merge and archive them. */
#define KASSA_TYPE_ORGANIZE_DIALOG (kassa_organize_dialog_get_type ())
G_DECLARE_FINAL_TYPE (KassaOrganizeDialog, kassa_organize_dialog, KASSA, ORGANIZE_DIALOG, KassaListDialog)

void kassa_organize_dialog_open (KassaContext *context);
