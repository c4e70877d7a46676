#pragma once

#include "formats/workbooks/kassa-number-format.h"

#include <gio/gio.h>

#define KASSA_MAX_WORKBOOK_SHEETS 1000
#define KASSA_MAX_WORKBOOK_COLUMNS 1024
#define KASSA_MAX_WORKBOOK_CELLS 20000000

/* What all workbooks of one file have used of the limits. Start with all zero. */
typedef struct
{
  gint64 unpacked_bytes, text_bytes, row_count, cell_count;
} KassaWorkbookUsage;

typedef struct
{
  guint row, column;
  guint offset; /* of its value in the sheet's `texts` */
} KassaCell;

typedef struct
{
  char *name;
  gboolean is_hidden;
  guint row_count; /* of rows that are not empty; set by kassa_workbook_finish() */
  guint column_count;
  GArray *cells; /* KassaCell */
  GString *texts;
} KassaWorksheet;

/* The values of a spreadsheet file, whatever its format. */
typedef struct
{
  GPtrArray *sheets; /* KassaWorksheet */
  gboolean uses_1904_epoch;
  KassaWorkbookUsage *usage;
  GCancellable *cancellable;
} KassaWorkbook;

/* Both count from 0. */
typedef struct
{
  gint64 row, column;
} KassaCellIndex;

KassaWorkbook *kassa_workbook_new (KassaWorkbookUsage *usage, GCancellable *cancellable);
void kassa_workbook_free (KassaWorkbook *self);

/* `name` may be NULL. */
KassaWorksheet *kassa_workbook_add_sheet (KassaWorkbook *self, const char *name, gboolean is_hidden,
                                          GError **error);
/* These set a cell of the last sheet. Text is valid UTF-8, and blank text is ignored. */
gboolean kassa_workbook_set_text (KassaWorkbook *self, KassaCellIndex index, const char *text,
                                  GError **error);
gboolean kassa_workbook_set_number (KassaWorkbook *self, KassaCellIndex index, double value,
                                    const KassaNumberFormat *format, GError **error);
/* `text` is a floating-point number or an ISO 8601 date as XML has them. Other text is set unchanged. */
gboolean kassa_workbook_set_xml_value (KassaWorkbook *self, KassaCellIndex index, const char *text,
                                       const KassaNumberFormat *format, GError **error);
/* Fails if `cell_count` more cells with `text_length` bytes each would exceed a limit. */
gboolean kassa_workbook_check_capacity (const KassaWorkbook *self, gint64 cell_count, gsize text_length,
                                        GError **error);
gboolean kassa_workbook_finish (KassaWorkbook *self, GError **error);

/* Comma-separated text with a line for each row, so line numbers are row numbers. A line break within a cell
 * is a vertical tab. */
char *kassa_worksheet_to_csv (const KassaWorksheet *self);

/* Sets the error for a file that violates its format, and returns FALSE. */
gboolean kassa_workbook_fail_corrupt (GError **error);
/* Sets the error for an encrypted file, and returns FALSE. */
gboolean kassa_workbook_fail_encrypted (GError **error);
/* The value of a repeat count or an index in decimal `text`, within 0 and G_MAXINT32; `fallback` for NULL. */
gint64 kassa_workbook_parse_count (const char *text, gint64 fallback);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaWorkbook, kassa_workbook_free)
