#pragma once

#include "store/schedules/kassa-schedules.h"

/* How far from its date a bill is paid, at most. */
#define KASSA_SCHEDULE_WINDOW_DAYS 10

KassaRecurrence kassa_schedule_get_rule (const KassaRecord *schedule);
gboolean kassa_schedule_is_paused (KassaDb *db, const KassaRecord *schedule);
KassaId kassa_occurrence_derive_id (const char *schedule, const KassaRecurrence *rule, KassaDate nominal);
KassaId kassa_occurrence_derive_skip_id (const KassaId *occurrence);
gboolean kassa_occurrence_is_open (KassaDb *db, const KassaId *occurrence);
/* Says in `changes` that a booking with these `fields`, which may be NULL, stands for the occurrence too. */
void kassa_occurrence_claim (const KassaId *occurrence, JsonObject *fields, JsonObject *changes);

/* The fields of the booking that the schedule makes on `date`. */
JsonObject *kassa_schedule_build_booking (KassaDb *db, const KassaRecord *schedule, KassaDate date);
