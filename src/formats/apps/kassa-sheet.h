#pragma once

#include "formats/common/kassa-format.h"
#include "formats/tables/kassa-csv-table.h"

#define KASSA_SHEET_MAX_COLUMNS 24

typedef struct KassaSheet KassaSheet;

/* A CSV file whose columns are known by their titles, as an app writes it or a spreadsheet saves it again. */
typedef struct
{
  /* Up to a NULL. One may have several spellings with "|" between them; case and punctuation do not count. */
  const char *const *titles;
  guint required;         /* bits of the columns that make it this kind of file */
  guint amounts;          /* bits of the columns that hold amounts */
  int date;               /* the column of dates, or -1 */
  gboolean plain_amounts; /* the app does not group thousands */
  /* For titles that other files have too: whether the current row, the first, fits. May be NULL. */
  gboolean (*check_first_row) (const KassaSheet *sheet);
} KassaSheetLayout;

struct KassaSheet
{
  KassaCsvTable table;
  KassaStatement *statement;
  guint header;
  int columns[KASSA_SHEET_MAX_COLUMNS];
  KassaDateOrder date_order;
  char decimal_mark;
  const KassaCurrency *currency; /* if the amounts name one */
  guint row;                     /* the current one */
};

gboolean kassa_sheet_recognise (const KassaSheetLayout *layout, const char *text);
/* Settles the order of dates and the decimal mark. It writes into `text`. Start with all zero. */
gboolean kassa_sheet_open (KassaSheet *self, const KassaSheetLayout *layout, char *text,
                           const KassaReadOptions *options, KassaStatement *statement,
                           KassaReadReport *report, GError **error);
void kassa_sheet_clear (KassaSheet *self);
/* Goes to the next row. After the last it is FALSE, and starts again. */
gboolean kassa_sheet_next (KassaSheet *self);

/* These read the current row. Text comes without the apostrophe that guards it from a spreadsheet. */
guint kassa_sheet_get_line (const KassaSheet *self);
const char *kassa_sheet_get (const KassaSheet *self, int column);
gboolean kassa_sheet_says (const KassaSheet *self, int column, const char *word);
const char *kassa_sheet_keep_name (const KassaSheet *self, int column);
const char *kassa_sheet_keep_text (const KassaSheet *self, int column);
gboolean kassa_sheet_read_date (const KassaSheet *self, int column, KassaDate *date, GError **error);
/* Sets an error that names the cell and its column, and returns FALSE. */
gboolean kassa_sheet_fail_cell (const KassaSheet *self, int column, GError **error);
/* An empty cell is zero. */
gboolean kassa_sheet_read_amount (const KassaSheet *self, int column, KassaMilli *amount, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaSheet, kassa_sheet_clear)
