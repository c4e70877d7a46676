#pragma once

#include "store/book/kassa-transaction-state.h"

/* Writes the table `history`. */

void kassa_history_note_change (KassaTransaction *transaction, const KassaRecord *record, JsonObject *old,
                                const KassaChange *change);
void kassa_history_store_pulled (KassaTransaction *transaction, JsonObject *sent);
