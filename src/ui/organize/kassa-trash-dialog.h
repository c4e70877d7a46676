#pragma once

#include "ui/organize/kassa-list-dialog.h"

/* Deleted bookings, to restore them. */
#define KASSA_TYPE_TRASH_DIALOG (kassa_trash_dialog_get_type ())
G_DECLARE_FINAL_TYPE (KassaTrashDialog, kassa_trash_dialog, KASSA, TRASH_DIALOG, KassaListDialog)

void kassa_trash_dialog_open (KassaContext *context);
