#pragma once

#include "ui/widgets/kassa-context.h"

#define KASSA_TYPE_IMPORT_DIALOG (kassa_import_dialog_get_type ())
G_DECLARE_FINAL_TYPE (KassaImportDialog, kassa_import_dialog, KASSA, IMPORT_DIALOG, AdwDialog)

/* Previews the statement in `file`, and imports it if the person agrees. Further files wait their turn. */
void kassa_import_dialog_open (KassaContext *context, GFile *file);
