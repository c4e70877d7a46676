#pragma once

#include "store/matching/kassa-match-side.h"

/* What the payees and texts of two sides say about whether they are one payment. */

typedef enum
{
  KASSA_NAMES_DISTINCT, /* a person has said that these payees are not the same */
  KASSA_NAMES_DIFFER,
  KASSA_NAMES_UNKNOWN, /* one of the two has no name */
  KASSA_NAMES_AGREE,
} KassaNameEvidence;

KassaNameEvidence kassa_match_compare_names (KassaDb *db, KassaMatchSide *typed, KassaMatchSide *other);
/* The same by payees alone, for sides that have no equal amount to go by. */
gboolean kassa_match_payees_agree (KassaDb *db, KassaMatchSide *typed, KassaMatchSide *other);
/* Whether the bank's text on a typed booking shares no word with its payee. */
gboolean kassa_match_has_foreign_line (KassaDb *db, KassaMatchSide *typed);
/* For two statement lines. Two payments differ in a word each, whereas another layout only has more or fewer
 * columns. */
gboolean kassa_match_texts_agree (KassaDb *db, KassaMatchSide *a, KassaMatchSide *b);
gboolean kassa_match_texts_are_equal (KassaDb *db, KassaMatchSide *a, KassaMatchSide *b);

/* Whether the side's payee usually has a category. */
gboolean kassa_match_is_purchase (KassaDb *db, KassaMatchSide *side);
