#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "store/accounts/kassa-loans.h"
#include "store/balances/kassa-balance-marks.h"
#include "store/book/kassa-sync-state.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/matching/kassa-match-index.h"
#include "store/people/kassa-people.h"
#include "store/schedules/kassa-schedules-match.h"
#include "store/schedules/kassa-schedules-private.h"

#include <glib/gi18n.h>

void
kassa_occurrence_claim (const KassaId *occurrence, JsonObject *fields, JsonObject *changes)
{
  JsonArray *earlier = KASSA_GET (fields, booking, occurrences);
  JsonArray *claimed = json_array_new ();

  for (guint i = 0; i < kassa_json_array_length (earlier); i++)
    json_array_add_element (claimed, json_array_dup_element (earlier, i));
  json_array_add_string_element (claimed, occurrence->text);
  KASSA_SET (changes, booking, occurrences, claimed);
}

KassaDraft *
kassa_occurrence_load_draft (KassaDb *db, const char *schedule, KassaDate nominal, GError **error)
{
  g_autoptr (KassaScheduleDraft) loaded = kassa_schedule_draft_load (db, schedule, error);
  KassaDraft *draft = loaded ? kassa_draft_copy (loaded->booking) : NULL;

  if (draft)
    draft->date = MIN (kassa_recurrence_shift (&loaded->rule, nominal), kassa_date_today ());
  return draft;
}

static JsonObject *
build_booking (KassaDb *db, JsonObject *template, gboolean usual_shares, KassaDate date)
{
  JsonObject *fields = kassa_booking_copy_template (template);
  JsonObject *money = kassa_json_merge (KASSA_GET (template, schedule, money), NULL);

  KASSA_SET (fields, schedule, money, money);
  KASSA_SET (fields, booking, date, date);
  if (usual_shares)
    kassa_people_share_as_usual (db, money, date);
  else
    kassa_people_mark_unshared (db, money, date);
  return fields;
}

JsonObject *
kassa_schedule_build_booking (KassaDb *db, const KassaRecord *schedule, KassaDate date)
{
  return build_booking (db, schedule->fields, KASSA_GET (schedule->fields, schedule, usual_shares), date);
}

/* The fields in which the draft differs from the booking as it was `scheduled`. */
static JsonObject *
build_changes (KassaTransaction *transaction, const KassaDraft *draft, JsonObject *scheduled, GError **error)
{
  g_autoptr (JsonObject) written = json_object_new ();

  if (!kassa_draft_write_template (transaction, draft, written, error))
    return NULL;

  g_autoptr (JsonObject) template = kassa_json_merge (draft->seen_fields, written);
  g_autoptr (JsonObject) fields = build_booking (kassa_transaction_get_db (transaction), template,
                                                 draft->share_mode == KASSA_SHARED_AS_USUAL, draft->date);
  JsonObject *changes = json_object_new ();

  KASSA_JSON_FOREACH (fields, name, value)
    if (!kassa_json_equal (kassa_json_get (fields, name), kassa_json_get (scheduled, name)))
      kassa_json_set (changes, name, value);
  return changes;
}

/* Whether the bill was overdue when a person typed the account's newest balance, which then includes it. The
 * IDs of schedules and typed balances are ordered by time. */
static gboolean
is_in_typed_balance (KassaTransaction *transaction, const char *schedule, const KassaSide *side)
{
  const KassaObservation *anchor =
      side->account ? kassa_balance_get_anchor (transaction, side->account) : NULL;

  return anchor && anchor->source == KASSA_SOURCE_TYPED && side->date < anchor->date
         && strcmp (schedule, anchor->id.text) < 0;
}

/* A booking that was withdrawn comes back with what the schedule says now. A person's changes follow as an
 * edit, so that they outlive another device's posting of the same date. */
static gboolean
add_booking (KassaTransaction *transaction, const char *schedule, const KassaId *id, JsonObject *scheduled,
             JsonObject *changes, GError **error)
{
  kassa_occurrence_claim (id, NULL, scheduled);
  kassa_json_set (scheduled, KASSA_KEY (booking, scheduled),
                  KASSA_GET_NODE (KASSA_GET (scheduled, booking, money), money, amount));

  g_autoptr (JsonObject) fields = kassa_json_merge (scheduled, changes);
  g_autoptr (JsonObject) marks = kassa_json_merge (fields, NULL);
  kassa_match_index_note_saved (transaction, id->text, NULL, fields);
  if (!kassa_balance_mark_change (transaction, id->text, NULL, marks, error))
    return FALSE;

  KassaBooking booking = kassa_booking_view (fields);
  for (int i = 0; i < MAX (booking.n_sides, 2); i++)
    if (!is_in_typed_balance (transaction, schedule, &booking.sides[i]))
      kassa_json_set (scheduled, kassa_side_fields[i].after,
                      kassa_json_get (marks, kassa_side_fields[i].after));
  KASSA_UNSET (scheduled, booking, joined);
  return kassa_transaction_upsert (transaction, KASSA_RECORD_BOOKING, id->text, scheduled, scheduled, error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id->text, changes, NULL, error);
}

gboolean
kassa_occurrence_post (KassaTransaction *transaction, const char *schedule, KassaDate nominal,
                       const KassaDraft *draft, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) record = kassa_record_require (db, KASSA_RECORD_SCHEDULE, schedule, error);

  if (!record)
    return FALSE;
  if (kassa_sync_state_is_incomplete (db))
    return kassa_fail (error, KASSA_ERROR_INCOMPLETE,
                       _ ("Schedules wait until the whole book has been downloaded"));

  if (kassa_schedule_is_paused (db, record))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The schedule’s account is archived or deleted"));

  KassaRecurrence rule = kassa_schedule_get_rule (record);
  KassaDate date = kassa_recurrence_shift (&rule, nominal);
  KassaId id = kassa_occurrence_derive_id (schedule, &rule, nominal);
  if (!kassa_occurrence_is_open (db, &id))
    return kassa_fail (error, KASSA_ERROR_EXISTS, _ ("That date has already been booked or skipped"));

  g_autoptr (JsonObject) scheduled = kassa_schedule_build_booking (db, record, date);
  g_autoptr (JsonObject) changes =
      draft ? build_changes (transaction, draft, scheduled, error) : json_object_new ();
  if (!changes)
    return FALSE;

  g_autoptr (JsonObject) fields = kassa_json_merge (scheduled, changes);
  KassaId paid;

  if (!kassa_match_schedules_link (transaction, &id, &rule, fields, &paid, error))
    return FALSE;
  if (!paid.text[0])
    return add_booking (transaction, schedule, &id, scheduled, changes, error);

  /* The booking that paid it knows the date and the amount better. */
  json_object_remove_member (changes, KASSA_KEY (booking, date));
  json_object_remove_member (changes, KASSA_KEY (schedule, money));
  return kassa_booking_edit (transaction, paid.text, changes, NULL, error);
}

gboolean
kassa_occurrence_skip (KassaTransaction *transaction, const char *schedule, KassaDate nominal, GError **error)
{
  g_autoptr (KassaRecord) record =
      kassa_record_require (kassa_transaction_get_db (transaction), KASSA_RECORD_SCHEDULE, schedule, error);

  if (!record)
    return FALSE;

  KassaRecurrence rule = kassa_schedule_get_rule (record);
  KassaId occurrence = kassa_occurrence_derive_id (schedule, &rule, nominal);
  g_autoptr (JsonObject) fields =
      kassa_json_new_strings ("schedule", schedule, "date", kassa_date_to_iso (nominal).text, NULL);

  return kassa_transaction_upsert (transaction, KASSA_RECORD_SKIP,
                                   kassa_occurrence_derive_skip_id (&occurrence).text, fields, NULL, error);
}

static gboolean
exceeds_loan_debt (KassaDb *db, const KassaOccurrence *occurrence)
{
  g_autoptr (KassaAccount) account =
      occurrence->to_account.text[0] ? kassa_account_load (db, occurrence->to_account.text, NULL) : NULL;

  if (!account || account->kind != KASSA_ACCOUNT_LOAN)
    return FALSE;

  g_autoptr (KassaLoanStatus) status = kassa_loan_status_load (db, account);
  return kassa_loan_status_is_tracked (status)
         && occurrence->sides[1].amount
                    - kassa_loan_status_compute_interest (status, status->debt, occurrence->date)
                > MAX (status->debt, 0);
}

/* A person decides about what was undone, and about a payment that would overpay a loan. */
static gboolean
needs_a_person (KassaDb *db, const KassaOccurrence *occurrence)
{
  return !occurrence->automatic || exceeds_loan_debt (db, occurrence)
         || kassa_db_get_int (db, "SELECT count (*) FROM records WHERE key = ?",
                              DB_KEY (occurrence->id.text));
}

gboolean
kassa_schedules_post_due (KassaTransaction *transaction, KassaDate today, guint *n_posted, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);

  *n_posted = 0;
  if (kassa_sync_state_is_read_only (db) || kassa_sync_state_is_incomplete (db))
    return TRUE;

  if (!kassa_match_schedules_run_until (transaction, today, error))
    return FALSE;

  g_autoptr (GPtrArray) due = kassa_occurrences_load (db, today);
  for (guint i = 0; i < due->len; i++)
    {
      const KassaOccurrence *occurrence = due->pdata[i];

      if (needs_a_person (db, occurrence))
        continue;
      if (!kassa_occurrence_post (transaction, occurrence->schedule.text, occurrence->nominal, NULL, error))
        return FALSE;
      (*n_posted)++;
    }
  return TRUE;
}

GPtrArray *
kassa_occurrences_take_unannounced (KassaTransaction *transaction, KassaDate today)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  gboolean can_act = !kassa_sync_state_is_read_only (db) && !kassa_sync_state_is_incomplete (db);
  GPtrArray *due = can_act ? kassa_occurrences_load (db, today) : g_ptr_array_new ();

  for (guint i = due->len; i-- > 0;)
    {
      const KassaOccurrence *occurrence = due->pdata[i];

      if (occurrence->automatic
          || !kassa_db_get_int (db, "INSERT OR IGNORE INTO announced VALUES (?) RETURNING 1",
                                DB_KEY (occurrence->id.text)))
        g_ptr_array_remove_index (due, i);
    }
  return due;
}

gboolean
kassa_occurrence_post_by_hand (KassaTransaction *transaction, const char *schedule, KassaDate nominal,
                               GError **error)
{
  g_autoptr (KassaDraft) draft =
      kassa_occurrence_load_draft (kassa_transaction_get_db (transaction), schedule, nominal, error);

  return draft && kassa_occurrence_post (transaction, schedule, nominal, draft, error);
}
