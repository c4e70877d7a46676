#pragma once

#include "formats/workbooks/kassa-sheet-name.h"
#include "formats/workbooks/kassa-workbook.h"

typedef enum
{
  KASSA_SHEET_SELECTED,
  KASSA_SHEET_EMPTY, /* a table without rows */
  KASSA_SHEET_NO_BOOKINGS,
  KASSA_SHEET_PENDING,
  KASSA_SHEET_COPY,
} KassaSheetState;

typedef struct
{
  const KassaStatementAccount *account;
  const KassaStatementLine *line;
} KassaSheetLine;

/* A visible sheet, with the result of reading it alone. */
typedef struct KassaSheetCandidate KassaSheetCandidate;
struct KassaSheetCandidate
{
  const KassaWorksheet *sheet;
  const KassaReader *reader; /* NULL if none detects it */
  GCancellable *cancellable;
  KassaSheetName name;
  KassaReadOptions options;
  KassaSheetState state;

  KassaStatement *statement;
  KassaReadReport report;
  GError *error;
  GArray *lines; /* KassaSheetLine, by date */

  /* Set by kassa_sheet_candidates_group(). */
  KassaSheetCandidate *original; /* the sheet that it is a copy of */
  const KassaSheetCandidate
      *leader;               /* the largest sheet of its account; may be itself, and is NULL without lines */
  GHashTable *repeated_rows; /* numbers of the rows that a larger sheet of its account has too */
};

KassaSheetCandidate *kassa_sheet_candidate_new (const KassaWorksheet *sheet, const KassaReader *reader,
                                                const KassaReadOptions *options, GCancellable *cancellable);
void kassa_sheet_candidate_free (KassaSheetCandidate *self);
/* Reads the sheet with its `options`. */
gboolean kassa_sheet_candidate_read (const KassaSheetCandidate *self, KassaStatement *statement,
                                     KassaReadReport *report, GError **error);
/* The same into its own `statement`, `report`, `error` and `lines`. */
void kassa_sheet_candidate_read_alone (KassaSheetCandidate *self);
/* Reads the sheet again if its result does not have the signs that a name such as "Expenses" implies. */
void kassa_sheet_candidate_apply_direction (KassaSheetCandidate *self);
/* What the reader took amounts without a sign for; KASSA_UNSIGNED_AUTO if it failed or had no choice. */
KassaUnsigned kassa_sheet_candidate_get_unsigned_meaning (const KassaSheetCandidate *self);
