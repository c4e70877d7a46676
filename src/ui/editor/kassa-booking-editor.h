#pragma once

#include "store/accounts/kassa-accounts.h"
#include "store/bookings/kassa-bookings.h"
#include "ui/receipts/kassa-receipt-entry.h"
#include "ui/widgets/kassa-editor.h"

#define KASSA_TYPE_BOOKING_EDITOR (kassa_booking_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaBookingEditor, kassa_booking_editor, KASSA, BOOKING_EDITOR, KassaEditor)

/* Runs on the book's thread, in the transaction that has just saved `booking`. Failing keeps nothing. */
typedef gboolean (*KassaBookingSavedFunc) (KassaTransaction *transaction, const KassaDraft *booking,
                                           gpointer data, GError **error);

/* Opens a new booking that is filled in from `draft`, which it takes. An amount of 0 is left to be typed, and
 * without an account or a payer it suggests one. `saved` may be NULL, and is one step of undo with the
 * booking. `data` is freed with the dialog. */
KassaBookingEditor *kassa_booking_editor_open_draft (KassaContext *context, KassaDraft *draft,
                                                     KassaBookingSavedFunc saved, gpointer data,
                                                     GDestroyNotify free_data);
/* The receipt is saved with the booking. */
void kassa_booking_editor_attach (KassaBookingEditor *self, KassaReceiptEntry *unsaved);
/* Starts with the account and the category of `filter`, if it has them. */
void kassa_booking_editor_open_new (KassaContext *context, const KassaFilter *filter);
void kassa_booking_editor_open (KassaContext *context, const char *id);
/* The same dialog for a schedule, which is new if `id` is NULL, and for booking one of its dates with
 * changes. */
void kassa_booking_editor_open_schedule (KassaContext *context, const char *id);
void kassa_booking_editor_open_occurrence (KassaContext *context, const char *schedule, KassaDate nominal);
void kassa_schedule_delete (KassaContext *context, const char *id);
/* Of KassaAccount, the one that a new booking starts with; NULL if none is offered for new bookings. */
const KassaAccount *kassa_find_default_account (GPtrArray *accounts);
