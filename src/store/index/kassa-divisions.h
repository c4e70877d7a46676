#pragma once

#include "store/book/kassa-transaction.h"

#include "model/kassa-amount.h"

/* A division is a derived split of a booking, which the tables of parts and sums hold instead of the stored
 * one. It changes no side. */

typedef enum
{
  KASSA_DIVISION_INTEREST,  /* `amount` of what a transfer pays into a loan counts in `category` */
  KASSA_DIVISION_EXCLUSION, /* `amount`, with the booking's sign, is neither income nor spending */
} KassaDivisionKind;

typedef struct
{
  KassaKey booking;
  KassaDivisionKind kind;
  KassaAmount amount;
  KassaId category;
} KassaDivision;

/* The values of the column `postings.split`. */
typedef enum
{
  KASSA_SPLIT_NONE,
  KASSA_SPLIT_STORED,
  KASSA_SPLIT_DERIVED, /* `postings.category` is the stored one, and `split_parts` has what counts */
} KassaSplitState;

/* A copy of a booking's `fields` with its division applied to "money"; NULL if it has none. */
JsonObject *kassa_divisions_apply (KassaTransaction *transaction, KassaKey booking, JsonObject *fields);
/* The KassaDivision of this kind. */
GArray *kassa_divisions_load (KassaDb *db, KassaDivisionKind kind);
/* The booking must be out of the indexes meanwhile. An `amount` of 0 removes the division. */
void kassa_divisions_store (KassaTransaction *transaction, const KassaDivision *division);
