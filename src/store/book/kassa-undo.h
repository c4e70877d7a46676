#pragma once

#include "store/book/kassa-undo-step.h"

/* Writes the opposite changes, which the transaction's own step notes as the way to redo them. */
gboolean kassa_undo_step_revert (const KassaUndoStep *self, KassaTransaction *transaction, GError **error);
