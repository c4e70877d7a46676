#pragma once

#include "formats/common/kassa-format.h"
#include "formats/tables/kassa-csv-table.h"

/* A known bank's layout, from the files in profiles/, bound to one table. docs/profiles.md has the format. */

/* What a profile's rules say of a row. */
typedef enum
{
  KASSA_ROW_BOOKED = 1 << 0,
  KASSA_ROW_PENDING = 1 << 1,
  KASSA_ROW_CANCELLED = 1 << 2,
  KASSA_ROW_MEMO = 1 << 3,
  KASSA_ROW_FUNDED_ELSEWHERE = 1 << 4,
  KASSA_ROW_SUMMARY = 1 << 5,
  KASSA_ROW_OPENING = 1 << 6,
  KASSA_ROW_CLOSING = 1 << 7,
  /* Of those above, only the first rule that matches counts. */
  KASSA_ROW_STATES = (1 << 8) - 1,
  KASSA_ROW_OUT = 1 << 8,
  KASSA_ROW_IN = 1 << 9,
  KASSA_ROW_INTERNAL = 1 << 10,
  KASSA_ROW_SWAPPED = 1 << 11,
} KassaRowFlags;

/* Columns that only a profile can name. */
typedef enum
{
  KASSA_EXTRA_RECEIVED_AMOUNT,
  KASSA_EXTRA_RECEIVED_CURRENCY,
  KASSA_EXTRA_OPENING_BALANCE,
  KASSA_EXTRA_CLOSING_BALANCE,
  KASSA_N_EXTRA_COLUMNS,
} KassaExtraColumn;

typedef struct
{
  int column;
  KassaColumnRole role;
} KassaProfileColumn;

typedef struct
{
  char *name;
  int header;                               /* its row, or -1 */
  guint body;                               /* the first row after the title and header */
  GArray *columns;                          /* KassaProfileColumn; a role's best column is its first */
  int extra_columns[KASSA_N_EXTRA_COLUMNS]; /* or -1 */
  KassaDateOrder date_order;
  char decimal_mark;
  KassaUnsigned unsigned_amounts;
  KassaFees fees;
  gboolean is_card;
  gboolean has_balance_before; /* a row's balance is that before its amount */
  GPtrArray *rules;
} KassaCsvProfile;

/* The profile that names the most of the table's columns, or NULL. */
KassaCsvProfile *kassa_csv_profile_find (const KassaCsvTable *table);
void kassa_csv_profile_free (KassaCsvProfile *self);
/* `self` may be NULL, which has no rules. */
KassaRowFlags kassa_csv_profile_classify_row (const KassaCsvProfile *self, const KassaCsvTable *table,
                                              guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaCsvProfile, kassa_csv_profile_free)
