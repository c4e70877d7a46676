#pragma once

#include "store/book/kassa-book.h"

/* Random changes to records of every type, made up from the types' descriptions. Nearly every value is new,
 * so that the ledger can follow it. */
typedef struct
{
  GRand *rand;
  guint serial;
} KassaDice;

guint kassa_dice_roll (KassaDice *self, guint n_sides);
/* A KassaWriteFunc whose data is the dice: one create, edit, delete or restore. */
gboolean kassa_random_edit (KassaTransaction *transaction, gpointer dice, GError **error);
