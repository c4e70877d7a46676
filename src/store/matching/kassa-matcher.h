#pragma once

#include "store/matching/kassa-match-side.h"
#include "store/matching/kassa-matches.h"

/* Finds the same money booked twice. It compares each subject with the candidates, picks the best pairs over
 * all of them, and writes nothing. docs/matching.md has the rules. */
typedef struct KassaMatcher KassaMatcher;

/* Between the day that a payment is made and those on which banks book it. */
#define KASSA_MATCH_DAYS 5
/* Up to here a pair with the same payee is a doubt. */
#define KASSA_MATCH_DOUBT_DAYS 14
/* Up to here a bank's ID or an adjustment is evidence. */
#define KASSA_MATCH_MAX_DAYS 31

typedef enum
{
  /* The subjects are the lines of a file, or a schedule's open occurrences. */
  KASSA_MATCH_UNSTORED,
  /* The authors of subjects and candidates did not know of each other's. */
  KASSA_MATCH_CONCURRENT,
  /* A person has just saved the subjects with the candidates in view, so a typed one is never joined unasked.
   */
  KASSA_MATCH_SAVED,
  /* The subjects' account has been merged into that of the candidates. */
  KASSA_MATCH_MERGED,
} KassaMatchMode;

typedef struct
{
  KassaMatchSide *subject, *candidate;
  KassaPairKind kind;
  gboolean proven;
  int score;
} KassaPair;

KassaMatcher *kassa_matcher_new (KassaDb *db, KassaMatchMode mode);
void kassa_matcher_free (KassaMatcher *self);
void kassa_matcher_add (KassaMatcher *self, const KassaMatchSide *side);
/* Adds the stored sides from `first` to `last` of the bookings in `roles`, which maps a KassaKey to its
 * KassaMatchRole. */
void kassa_matcher_add_stored (KassaMatcher *self, GHashTable *roles, KassaDate first, KassaDate last);
/* Adds as candidates the stored sides that may fit a subject, but for those of the bookings in `excluded`. */
void kassa_matcher_add_candidates (KassaMatcher *self, GHashTable *excluded);
/* The KassaPair, which the matcher owns. No side is in two proven pairs. */
GArray *kassa_matcher_run (KassaMatcher *self);
/* Whether the run found that the bank has given its lines other IDs. */
gboolean kassa_matcher_found_changed_ids (KassaMatcher *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaMatcher, kassa_matcher_free)
