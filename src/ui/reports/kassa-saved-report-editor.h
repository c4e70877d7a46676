#pragma once

#include "store/reports/kassa-saved-reports.h"
#include "ui/widgets/kassa-editor.h"

/* Saves a report under a name, and pins it to Overview. */
#define KASSA_TYPE_SAVED_REPORT_EDITOR (kassa_saved_report_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaSavedReportEditor, kassa_saved_report_editor, KASSA, SAVED_REPORT_EDITOR,
                      KassaEditor)

/* It copies `report`, whose ID is empty for a new one. */
void kassa_saved_report_editor_open (KassaContext *context, const KassaSavedReport *report);
