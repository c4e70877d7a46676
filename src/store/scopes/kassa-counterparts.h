#pragma once

#include "model/kassa-booking.h"
#include "store/book/kassa-transaction.h"

/* A transfer between the scopes is a private booking and its counterpart in the household. Only the private
 * booking knows of the pair. */

KassaSideMask kassa_counterparts_list_private_sides (KassaDb *db, JsonObject *fields);
/* The private booking of which `id` is the counterpart or the published expense; empty if there is none. */
KassaId kassa_counterparts_find_private (KassaDb *db, const char *id);
/* Whether one of the two IDs is the one that kassa_counterparts_separate() derives from the other. */
gboolean kassa_counterparts_have_paired_ids (const char *first, const char *second);
/* Grows whenever an account of `booking` changes its scope. A counterpart has the sum as of its separation in
 * its field "account_versions". */
gint64 kassa_counterparts_sum_account_versions (KassaDb *db, const KassaBooking *booking);
/* The account's owner. A private account without one is that of the person with this copy's login. */
KassaId kassa_counterparts_get_owner (KassaDb *db, const char *account);
/* The name by which the household sees a transfer with the private `account`. */
char *kassa_counterparts_dup_member_name (KassaDb *db, const char *account);
/* Makes `money`, which may be a shallow copy, name `household` as the other side of its transfer, or none. */
void kassa_counterparts_set_link (JsonObject *money, const char *id, JsonObject *household);

/* For the write path. If `*fields` has sides in both scopes, it is reduced to one scope's, and the others
 * become a booking of their own. */
gboolean kassa_counterparts_separate (KassaTransaction *transaction, const KassaRecord *record,
                                      JsonObject **fields, gboolean deleted, GError **error);

/* Makes two plain bookings of different scopes the sides of one transfer. */
gboolean kassa_counterparts_link (KassaTransaction *transaction, const KassaRecord *private_side,
                                  const KassaRecord *household_side, GError **error);
/* The household side of a private booking's transfer, if it still is in its account; or NULL. */
KassaRecord *kassa_counterparts_load_household_side (KassaDb *db, JsonObject *fields);
/* Whether a private booking and the side that its link names are a valid transfer. An edit of one side alone
 * can leave them with one account, one sign or different amounts. */
gboolean kassa_counterparts_form_transfer (KassaDb *db, JsonObject *private_fields);
/* The fields of the one transfer that a linked pair stands for. */
JsonObject *kassa_counterparts_combine (JsonObject *private_fields, JsonObject *household_fields);
/* The inverse for one scope: `fields` with only the sides in `mask`. */
JsonObject *kassa_counterparts_extract (JsonObject *fields, KassaSideMask mask);
/* The same with nothing but those sides' money, dates and marks. */
JsonObject *kassa_counterparts_extract_bare (JsonObject *fields, KassaSideMask mask);
