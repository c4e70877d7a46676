#pragma once

#include "formats/common/kassa-format.h"
#include "model/kassa-amount.h"
#include "model/kassa-date.h"

/* In text from character recognition, this follows each word that may be misread. */
#define KASSA_DOUBT "\xef\xbf\xbd"

typedef enum
{
  KASSA_CONFIDENCE_NONE,
  KASSA_CONFIDENCE_DOUBTFUL,  /* rests on a word that may be misread, or on a guess */
  KASSA_CONFIDENCE_READ,      /* read clearly, once */
  KASSA_CONFIDENCE_CONFIRMED, /* the receipt says it a second time, or its sums give it */
} KassaConfidence;

typedef struct
{
  char *name;
  KassaAmount amount; /* in hundredths */
} KassaReceiptItem;

/* An empty array of KassaReceiptItem that frees their names. */
GArray *kassa_receipt_items_new (void);

/* What one reading of a receipt says. */
typedef struct
{
  KassaAmount total; /* in hundredths; negative for a refund */
  KassaConfidence total_confidence;
  const char *currency; /* a static ISO code, "$" for any dollar, or NULL */
  KassaDate date;
  KassaConfidence date_confidence;
  KassaDateOrder date_order; /* of the receipt's country, or AUTO */
  char *payee;
  GArray *items; /* KassaReceiptItem that add up to the printed total, or NULL */
} KassaReceiptFacts;

/* Whether the currency with the ISO `code` is printed as "$". */
gboolean kassa_receipt_uses_dollar_sign (const char *code);
/* `text` has a line for each printed row. Dates after `today` are not the day of the purchase. */
KassaReceiptFacts kassa_receipt_facts_from_text (const char *text, KassaDate today);
/* Takes over what an Austrian RKSV or German TSE code says. FALSE if it is neither. */
gboolean kassa_receipt_facts_take_code (KassaReceiptFacts *self, const char *code);
/* Weighs a second reading of the same receipt against `self`. */
void kassa_receipt_facts_combine (KassaReceiptFacts *self, const KassaReceiptFacts *second);
void kassa_receipt_facts_clear (KassaReceiptFacts *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaReceiptFacts, kassa_receipt_facts_clear)
