#pragma once

#include "store/review/kassa-inbox.h"

typedef enum
{
  KASSA_INBOX_ACCEPT,  /* assigns the target */
  KASSA_INBOX_CORRECT, /* also makes it the payee's usual one, if the key selects a whole group */
  KASSA_INBOX_LEAVE,   /* leaves the bookings without a category */
} KassaInboxAction;

/* Removes the bookings that `key` selects from the inbox, and adds their number to `booking_count`. `target`
 * is NULL for KASSA_INBOX_LEAVE. */
gboolean kassa_inbox_answer_item (KassaTransaction *transaction, const KassaInboxKey *key,
                                  KassaInboxAction action, const KassaInboxTarget *target,
                                  guint *booking_count, GError **error);
/* Accepts the suggestion of each of the `limit` largest groups that has one. */
gboolean kassa_inbox_accept_groups (KassaTransaction *transaction, KassaInboxKind kind, guint limit,
                                    guint *booking_count, GError **error);
