#pragma once

#include "model/kassa-amount.h"

/* The arithmetic of envelope budgeting: one category's money from period to period. */

typedef struct
{
  KassaAmount assigned;
  KassaAmount moved;
  KassaAmount spent;   /* positive for money out */
  gboolean rolls_over; /* `left` passes to the next period */
  gboolean is_open;    /* the period is the current one or a later one */
} KassaEnvelopeInput;

/* All zero before the first period. */
typedef struct
{
  KassaAmount carried;   /* from the previous period */
  KassaAmount available; /* carried + assigned + moved */
  KassaAmount left;      /* available − spent */
  KassaAmount reserved;  /* left in earlier open periods without rollover, and so still to be spent */
  KassaEnvelopeInput input;
} KassaEnvelope;

/* Advances to the next period. It fails if a sum overflows. */
gboolean kassa_envelope_advance (KassaEnvelope *self, const KassaEnvelopeInput *input, GError **error);
/* What passes to the next period. */
KassaAmount kassa_envelope_get_carry (const KassaEnvelope *self);
