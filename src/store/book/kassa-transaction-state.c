#include "store/book/kassa-transaction-state.h"

gpointer
kassa_transaction_get_state (KassaTransaction *self, const KassaStateType *type)
{
  if (!self->states)
    self->states = g_hash_table_new (NULL, NULL);

  gpointer state = g_hash_table_lookup (self->states, type);
  if (!state)
    g_hash_table_insert (self->states, (gpointer) type, state = type->create (self->db));
  return state;
}

static void
free_state (gpointer type, gpointer state, gpointer unused)
{
  ((const KassaStateType *) type)->free (state);
}

void
kassa_transaction_clear_states (KassaTransaction *self)
{
  if (self->states)
    g_hash_table_foreach (self->states, free_state, NULL);
  g_clear_pointer (&self->states, g_hash_table_unref);
}
