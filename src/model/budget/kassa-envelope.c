#include "model/budget/kassa-envelope.h"

KassaAmount
kassa_envelope_get_carry (const KassaEnvelope *self)
{
  return self->input.rolls_over ? self->left : 0;
}

gboolean
kassa_envelope_advance (KassaEnvelope *self, const KassaEnvelopeInput *input, GError **error)
{
  gboolean reserves = self->input.is_open && !self->input.rolls_over && self->available > 0;

  if (reserves && !kassa_amount_add (&self->reserved, MAX (self->left, 0), error))
    return FALSE;
  self->carried = kassa_envelope_get_carry (self);
  self->input = *input;
  self->available = self->carried;
  if (!kassa_amount_add (&self->available, input->assigned, error)
      || !kassa_amount_add (&self->available, input->moved, error))
    return FALSE;
  self->left = self->available;
  return kassa_amount_add (&self->left, -input->spent, error);
}
