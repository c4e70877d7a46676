#pragma once

#include "store/book/kassa-book.h"
#include "store/book/kassa-transaction.h"
#include "store/bookings/kassa-draft.h"

/* The field "money" that a draft stands for, without the household's usual shares. It creates new categories.
 */
JsonObject *kassa_draft_build_money (KassaTransaction *transaction, const KassaDraft *draft, GError **error);

/* Who saving would name as the payer; empty for joint spending. */
KassaId kassa_draft_choose_payer (KassaDb *db, const KassaDraft *draft);
/* The household's usual KassaShare, divided, if they apply to this booking; otherwise NULL. */
GArray *kassa_draft_get_usual_shares (KassaBook *book, const KassaDraft *draft);
/* The currency of the draft's `amount`. */
const KassaCurrency *kassa_draft_get_currency (const KassaDraft *draft, KassaDb *db);
