#pragma once

#include "model/kassa-amount.h"

#define KASSA_LINE_MAX_AMOUNTS 6

/* What the label of a printed row says. The order matters: payments, then sums by increasing authority. */
typedef enum
{
  KASSA_LINE_OTHER,
  KASSA_LINE_NOTICE, /* has an amount that is no part of this purchase's arithmetic */
  KASSA_LINE_SUBTOTAL,
  KASSA_LINE_TAX,
  KASSA_LINE_DISCOUNT,
  KASSA_LINE_ROUNDING,
  KASSA_LINE_TIP,
  KASSA_LINE_CHANGE,
  KASSA_LINE_CASH,
  KASSA_LINE_CARD,
  KASSA_LINE_AMOUNT, /* a bare "Amount", as on a card slip */
  KASSA_LINE_TOTAL,
  KASSA_LINE_DUE,
} KassaLineRole;

typedef struct
{
  KassaLineRole role;
  guint index; /* in the array of texts */
  guint n_amounts;
  KassaAmount amounts[KASSA_LINE_MAX_AMOUNTS]; /* in hundredths */
  KassaAmount last;
  gboolean doubtful;
  gboolean bare; /* has no words but a currency */
} KassaReceiptLine;

/* `text` is folded for search. */
KassaReceiptLine kassa_receipt_line_parse (const char *text);
/* The KassaReceiptLine of those `texts` that have an amount. */
GArray *kassa_receipt_lines_parse (char **texts);

static inline gboolean
kassa_receipt_line_is_sum (const KassaReceiptLine *line)
{
  return line->role == KASSA_LINE_SUBTOTAL || line->role >= KASSA_LINE_AMOUNT;
}

static inline gboolean
kassa_receipt_line_is_payment (const KassaReceiptLine *line)
{
  return line->role == KASSA_LINE_CASH || line->role == KASSA_LINE_CARD;
}
