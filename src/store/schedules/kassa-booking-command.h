#pragma once

#include "store/accounts/kassa-accounts.h"
#include "store/schedules/kassa-schedules.h"

/* Saves what a person entered for a booking or a schedule, with the people and the account that it needs. */

typedef enum
{
  KASSA_EDITING_BOOKING,
  KASSA_EDITING_SCHEDULE,
  KASSA_EDITING_OCCURRENCE,
} KassaEditing;

/* What the book needs before it can take the draft. */
typedef struct
{
  GPtrArray *new_people; /* KassaNamed under temporary IDs, or NULL */
  KassaId new_owner;     /* of the draft's account, or empty */
} KassaSharesSetup;

typedef struct
{
  KassaScheduleDraft *schedule; /* holds the booking, whether that repeats or not */
  KassaEditing editing;
  gboolean repeats;                /* a booking also becomes the first of a new schedule */
  KassaDate nominal;               /* of an occurrence */
  KassaAccountDraft first_account; /* owns a name if the book has no account yet */
  KassaSharesSetup setup;
} KassaBookingCommand;

void kassa_booking_command_clear (KassaBookingCommand *self);
gboolean kassa_booking_command_run (KassaTransaction *transaction, KassaBookingCommand *self, GError **error);
