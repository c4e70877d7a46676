#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-date.h"
#include "model/kassa-id.h"
#include "store/db/kassa-db.h"

/* Suggests a category or a transfer for a booking, from the book's history. It caches what it reads, so use
 * one for a single snapshot or transaction. */
typedef struct KassaSuggester KassaSuggester;

typedef enum
{
  KASSA_REASON_NONE,
  KASSA_REASON_RECURRING, /* earlier bookings of the same amount */
  KASSA_REASON_PAYEE,     /* the payee's earlier bookings, or its correction */
  KASSA_REASON_SIMILAR,   /* other payees, or keywords */
} KassaSuggestionReason;

typedef struct
{
  KassaSuggestionReason reason;
  KassaKey category; /* or 0 */
  KassaKey account;  /* the other account of a transfer, or 0 */
} KassaSuggestion;

typedef struct
{
  KassaKey payee, account;
  KassaKey peer; /* set if the booking is a transfer already */
  KassaAmount amount;
  KassaDate date;
  const char *text; /* the note and the statement's text, or NULL */
} KassaSuggestionInput;

KassaSuggester *kassa_suggester_new (KassaDb *db);
void kassa_suggester_free (KassaSuggester *self);
/* Uses only the payee's own bookings, and neither `date` nor `text`. */
KassaSuggestion kassa_suggester_predict_by_payee (KassaSuggester *self, const KassaSuggestionInput *input);
KassaSuggestion kassa_suggester_predict_target (KassaSuggester *self, const KassaSuggestionInput *input);
/* Whether `input` is a household booking, and `category` is private or is the payee's only in private
 * accounts. Such a category is never suggested. */
gboolean kassa_suggester_discloses_category (KassaSuggester *self, const KassaSuggestionInput *input,
                                             KassaKey category);
/* The ID of a suggestion's `category`; empty for 0. */
KassaId kassa_suggester_get_category_id (KassaSuggester *self, KassaKey category);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaSuggester, kassa_suggester_free)
