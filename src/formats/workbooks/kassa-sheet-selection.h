#pragma once

#include "formats/common/kassa-format.h"
#include "formats/workbooks/kassa-workbook.h"

typedef struct
{
  const KassaReader *(*find_reader) (const char *text); /* NULL if no reader detects `text` */
  const KassaReadOptions *options;
  KassaStatement *statement;
  KassaReadReport *report;

  guint sheet_count;         /* set to the number of sheets that were read */
  gboolean has_hidden_table; /* set if a reader detects a hidden sheet */
} KassaSheetReading;

/* Adds the sheets that hold bookings to the statement, and warns of the others. */
gboolean kassa_workbook_read_sheets (const KassaWorkbook *workbook, KassaSheetReading *reading,
                                     GError **error);
