#pragma once

#include "store/accounts/kassa-accounts.h"
#include "store/bookings/kassa-bookings.h"
#include "ui/widgets/kassa-editor.h"

/* The parts of a split booking, and what they leave of its amount. Amounts count in the booking's direction,
 * so a negative part goes against it. The signal "transfers-changed" is emitted when a part becomes or stops
 * being a transfer, and when the sum of the transfer parts changes. */
#define KASSA_TYPE_PARTS_BOX (kassa_parts_box_get_type ())
G_DECLARE_FINAL_TYPE (KassaPartsBox, kassa_parts_box, KASSA, PARTS_BOX, GtkBox)

/* `accounts` has the KassaAccount that a part can be a transfer with. */
KassaPartsBox *kassa_parts_box_new (KassaBook *book, GPtrArray *accounts);
/* Call it before adding parts. `account` is the booking's, and one of `accounts`. */
void kassa_parts_box_set_total (KassaPartsBox *self, KassaAmount total, const KassaCurrency *currency,
                                const KassaAccount *account);
/* The total without the transfer parts. */
KassaAmount kassa_parts_box_get_shared_amount (KassaPartsBox *self);
/* A `sign` of 0 leaves the amount to be typed. Returns the part's first field. */
GtkWidget *kassa_parts_box_add (KassaPartsBox *self, const KassaSplit *split, int sign);
/* Adds the parts to a draft that has none, or refuses in `editor`. */
gboolean kassa_parts_box_read (KassaPartsBox *self, KassaEditor *editor, KassaDraft *draft, int sign);
