#pragma once

#include "store/matching/kassa-match-index.h"

/* Records of type "match": the question whether two records are one, and a person's answer to it. Their IDs
 * derive from the pair, so all members share one question. */

typedef enum
{
  KASSA_PAIR_TYPED,    /* at least one of the two is not from a statement */
  KASSA_PAIR_LINES,    /* one statement line from two files */
  KASSA_PAIR_AMOUNT,   /* as the first, with amounts that differ */
  KASSA_PAIR_TRANSFER, /* the two sides of one transfer */
  KASSA_PAIR_RELINK,   /* the line fits a typed booking better than the line that it has */
} KassaPairKind;

typedef struct
{
  KassaRecordType type;
  const char *first, *second; /* in any order */
  KassaPairKind kind;
} KassaMatchKey;

/* FALSE if the pair has never been a question. */
gboolean kassa_matches_look_up (KassaDb *db, KassaKey a, KassaKey b, KassaMatchAnswer *answer);
/* Opens the question, unless the book has it. */
gboolean kassa_matches_ask (KassaTransaction *transaction, const KassaMatchKey *pair, GError **error);
/* Only records the answer. */
gboolean kassa_matches_answer (KassaTransaction *transaction, const KassaMatchKey *pair,
                               KassaMatchAnswer answer, GError **error);
/* The pair of a record of type "match", which borrows from it. FALSE for a type that is not known. */
gboolean kassa_matches_get_pair (const KassaRecord *match, KassaMatchKey *pair);
/* Decides again which questions are open, for those whose records have changed. */
void kassa_matches_refresh (KassaDb *db);

/* The value of `open` in the table `matches` for an unanswered pair of which both records are deleted. */
#define KASSA_MATCH_BOTH_DELETED 2

/* One record of a pair, or the booking that it has since been joined to. */
KassaRecord *kassa_matches_load_record (KassaDb *db, KassaRecordType type, const char *id);
