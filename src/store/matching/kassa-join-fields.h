#pragma once

#include "model/kassa-booking.h"
#include "store/book/kassa-record.h"

/* How the fields of two bookings become those of one. Both records have their references as stored. */

typedef struct
{
  JsonObject *changes;   /* to the target */
  JsonObject *displaced; /* by field, what a person entered and the result has no place for */
  gboolean is_part;      /* the member stands for a transfer part of the target */
} KassaJoinResult;

/* For a member that is joined to `target` now or, if it has the field "joined", has been edited since. */
KassaJoinResult kassa_join_combine (KassaDb *db, const KassaRecord *target, const KassaRecord *member);
void kassa_join_result_clear (KassaJoinResult *self);
/* The member's fields that kassa_join_combine() compares to notice a later edit. */
JsonObject *kassa_join_take_snapshot (JsonObject *fields);
/* Whether a plain booking has parts, or a category or shares that a person gave it. */
gboolean kassa_join_has_entered_parts (KassaDb *db, const KassaRecord *record);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaJoinResult, kassa_join_result_clear)
