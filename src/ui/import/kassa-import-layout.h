#pragma once

#include "import/kassa-reading.h"

#include <adwaita.h>

/* The rows in which a person answers a reader's questions and corrects its columns. Signal: "changed". */
#define KASSA_TYPE_IMPORT_LAYOUT (kassa_import_layout_get_type ())
G_DECLARE_FINAL_TYPE (KassaImportLayout, kassa_import_layout, KASSA, IMPORT_LAYOUT, AdwBin)

/* Shows the columns, the answers, and any open question with its choices. */
void kassa_import_layout_show_reading (KassaImportLayout *self, const KassaReading *reading);
/* The caller owns the options' roles. */
KassaReadOptions kassa_import_layout_get_options (KassaImportLayout *self);
