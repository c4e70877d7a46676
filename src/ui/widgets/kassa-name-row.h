#pragma once

#include "model/kassa-record-type.h"
#include "store/book/kassa-book.h"

#include <adwaita.h>

/* An entry row with a KassaNameCompletion. */
#define KASSA_TYPE_NAME_ROW (kassa_name_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaNameRow, kassa_name_row, KASSA, NAME_ROW, AdwEntryRow)

void kassa_name_row_set_source (KassaNameRow *self, KassaBook *book, KassaRecordType type);
