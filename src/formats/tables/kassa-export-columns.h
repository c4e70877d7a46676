#pragma once

#include <glib.h>

/* The columns of Kassa's own CSV. It has a row for each account's opening balance, each side or part of a
 * booking, and each time that people settled up, so an account's amounts add up to its balance. */
typedef enum
{
  KASSA_EXPORT_DATE,
  KASSA_EXPORT_ACCOUNT,
  KASSA_EXPORT_AMOUNT,
  KASSA_EXPORT_CURRENCY,
  KASSA_EXPORT_PAYEE,
  KASSA_EXPORT_CATEGORY,
  KASSA_EXPORT_TAGS,
  KASSA_EXPORT_NOTE,
  KASSA_EXPORT_OTHER_ACCOUNT,
  KASSA_EXPORT_CLEARED,
  KASSA_EXPORT_PART,
  KASSA_EXPORT_PART_NOTE,
  KASSA_EXPORT_PAYER,
  KASSA_EXPORT_SHARES,
  KASSA_EXPORT_GROUP,
  KASSA_EXPORT_INCOME,
  KASSA_EXPORT_BANK_TEXT,
  KASSA_EXPORT_NUMBER,
  KASSA_EXPORT_KIND,
  KASSA_EXPORT_OFF_BUDGET,
  KASSA_EXPORT_ARCHIVED,
  KASSA_EXPORT_CONFIRMED,
  KASSA_EXPORT_ID,
  KASSA_N_EXPORT_COLUMNS,
} KassaExportColumn;

/* Never translated, so that any Kassa knows them. A NULL follows the last. */
extern const char *const kassa_export_titles[KASSA_N_EXPORT_COLUMNS + 1];

/* In the ID column of an account's row. */
#define KASSA_EXPORT_OPENING "opening"
/* In the Part column. */
#define KASSA_EXPORT_SETTLEMENT "settlement"
/* In the Cleared column. */
#define KASSA_EXPORT_RECONCILED "reconciled"
/* Put before text that a spreadsheet would take for a formula or a number. */
#define KASSA_EXPORT_TEXT_PREFIX '\''

/* Appends one cell that a spreadsheet keeps as text. */
void kassa_csv_append_text (GString *out, const char *text);
gboolean kassa_export_needs_text_prefix (const char *text);
