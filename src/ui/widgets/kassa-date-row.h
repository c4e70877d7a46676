#pragma once

#include "model/kassa-date.h"
#include "ui/widgets/kassa-editor.h"

#include <adwaita.h>

/* An entry row for a typed date, with a calendar. The Up and Down keys step by a day. */
#define KASSA_TYPE_DATE_ROW (kassa_date_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaDateRow, kassa_date_row, KASSA, DATE_ROW, AdwEntryRow)

/* 0 empties it. */
void kassa_date_row_set_date (KassaDateRow *self, KassaDate date);
/* 0 on failure. What is left out is taken from the date that was set last. */
KassaDate kassa_date_row_get_date (KassaDateRow *self, GError **error);

/* For a row that may stay empty, which is the date 0. */

void kassa_date_row_set_optional (KassaDateRow *row, KassaDate date);
/* Refuses, and is FALSE, if the row holds something that is not a date. */
gboolean kassa_editor_read_optional_date (KassaEditor *editor, KassaDateRow *row, KassaDate *date);
