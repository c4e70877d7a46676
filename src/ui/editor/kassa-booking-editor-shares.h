#pragma once

#include "store/accounts/kassa-accounts.h"
#include "store/bookings/kassa-bookings.h"
#include "store/organize/kassa-named-record-operations.h"
#include "store/schedules/kassa-booking-command.h"
#include "ui/widgets/kassa-editor.h"

/* Who paid for a booking, and for whom.
 *
 * Signal: "payer-changed" when kassa_shares_box_is_outside() may answer differently. */
#define KASSA_TYPE_SHARES_BOX (kassa_shares_box_get_type ())
G_DECLARE_FINAL_TYPE (KassaSharesBox, kassa_shares_box, KASSA, SHARES_BOX, GtkBox)

/* `draft` is NULL for a booking that is not shared yet. */
KassaSharesBox *kassa_shares_box_new (KassaBook *book, const KassaDraft *draft,
                                      const KassaCurrency *currency);
/* Tells it what the rest of the form says. `account` must live as long as the box. */
void kassa_shares_box_follow (KassaSharesBox *self, const KassaDraft *booking, const KassaAccount *account,
                              const KassaCurrency *currency);
/* Whether a person paid with money that is in no account. */
gboolean kassa_shares_box_is_outside (KassaSharesBox *self);
GtkWidget *kassa_shares_box_get_first_field (KassaSharesBox *self);
/* Sets the payer and the shares of a draft that has none, or refuses in `editor`. */
gboolean kassa_shares_box_read (KassaSharesBox *self, KassaEditor *editor, KassaDraft *draft,
                                KassaSharesSetup *setup);
