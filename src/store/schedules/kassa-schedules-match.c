#include "store/schedules/kassa-schedules-match.h"

#include "store/book/kassa-names.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/bookings/kassa-make-transfer.h"
#include "store/matching/kassa-join-fields.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-matcher.h"
#include "store/schedules/kassa-schedules-private.h"

typedef struct
{
  KassaId id;
  JsonObject *fields; /* of the booking that it would make */
  char *payee, *category;
  int window_days;
  KassaId booking;      /* once linked */
  KassaDate *plan_date; /* its element in a KassaSchedulePlan, or NULL */
} Occurrence;

static void
occurrence_free (gpointer data)
{
  Occurrence *self = data;

  json_object_unref (self->fields);
  g_free (self->payee);
  g_free (self->category);
  g_free (self);
}

/* The window ends halfway to the next date. */
static Occurrence *
occurrence_new (KassaDb *db, const KassaId *id, const KassaRecurrence *rule, JsonObject *fields)
{
  static const int unit_days[] = {
    [KASSA_UNIT_DAY] = 1, [KASSA_UNIT_WEEK] = 7, [KASSA_UNIT_MONTH] = 28, [KASSA_UNIT_YEAR] = 365
  };
  KassaBooking booking = kassa_booking_view (fields);
  Occurrence *self = g_new (Occurrence, 1);

  *self = (Occurrence){ *id, json_object_ref (fields), kassa_names_dup (db, booking.payee),
                        kassa_names_dup (db, booking.category),
                        CLAMP (rule->every * unit_days[rule->unit] / 2, 1, KASSA_SCHEDULE_WINDOW_DAYS) };
  return self;
}

static void
describe_occurrence (const KassaMatchSide *side, KassaMatchFacts *facts)
{
  const Occurrence *self = side->data;
  KassaBooking booking = kassa_booking_view (self->fields);

  *facts = (KassaMatchFacts){
    .id = self->id,
    .payee_key = kassa_id_get_key (booking.payee),
    .payee = self->payee,
    .note = booking.note,
    .category = self->category,
    .scheduled = TRUE,
    .estimated = TRUE,
    .has_occurrence = TRUE,
    .window_days = self->window_days,
  };
}

/* Whether an import has made a transfer of the whole payment, of which the schedule transfers only a part. */
static gboolean
is_presumed_transfer (const KassaBooking *booking, const KassaBooking *template)
{
  return booking->is_transfer && !booking->sides[1].lines && !booking->sides[1].reconciled
         && kassa_booking_find_side (template, booking->sides[0].account) == 0
         && kassa_booking_find_side (template, booking->sides[1].account) > 0 && !template->is_transfer;
}

/* The booking takes from the schedule what no person has given it. */
static JsonObject *
build_changes (KassaDb *db, const Occurrence *occurrence, const KassaRecord *paid)
{
  KassaBooking booking = kassa_booking_view (paid->fields),
               template = kassa_booking_view (occurrence->fields);
  JsonObject *changes = json_object_new ();

  kassa_occurrence_claim (&occurrence->id, paid->fields, changes);
  KASSA_SET (changes, schedule, tags, kassa_json_array_union (booking.tags, template.tags));
  if (!booking.payee)
    KASSA_SET (changes, schedule, payee, template.payee);
  if (!booking.note)
    KASSA_SET (changes, schedule, note, template.note);
  if (!is_presumed_transfer (&booking, &template)
      && (booking.is_transfer || template.is_transfer || kassa_join_has_entered_parts (db, paid)))
    return changes;

  JsonObject *money = kassa_json_merge (KASSA_GET (paid->fields, schedule, money), NULL);
  JsonObject *scheduled = KASSA_GET (occurrence->fields, schedule, money);
  static const char *const names[] = { "category", "splits", "payer", "shares" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (kassa_json_get (scheduled, names[i]))
      kassa_json_set (money, names[i], kassa_json_get (scheduled, names[i]));
  json_object_remove_member (money, KASSA_KEY (money, to_account));
  json_object_remove_member (money, KASSA_KEY (money, to_amount));
  if (template.splits)
    json_object_remove_member (money, KASSA_KEY (money, category));
  kassa_money_set_amount (money, booking.sides[0].amount);
  KASSA_SET (changes, schedule, money, money);
  return changes;
}

static gboolean
link_pair (KassaTransaction *transaction, const KassaPair *pair, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  Occurrence *occurrence = pair->subject->data;
  KassaBooking template = kassa_booking_view (occurrence->fields);
  KassaId id = kassa_match_side_get_facts (pair->candidate, db)->id;
  gboolean made;

  /* Each side of a scheduled transfer can have its own line. */
  if (occurrence->booking.text[0])
    return kassa_joins_join (transaction, occurrence->booking.text, id.text, FALSE, error);

  g_autoptr (KassaRecord) paid = kassa_joins_require_root (db, id.text, error);
  g_autoptr (JsonObject) changes = paid ? build_changes (db, occurrence, paid) : NULL;
  if (!paid)
    return FALSE;
  occurrence->booking = paid->id;
  /* The new sides have to be matched, and compared with their accounts' balances. */
  if (kassa_booking_has_transfer_parts (&template))
    return kassa_booking_edit (transaction, paid->id.text, changes, NULL, error);
  return kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, paid->id.text, changes, NULL, error)
         && (!template.is_transfer
             || kassa_make_transfer (transaction, paid->id.text,
                                     template.sides[!pair->subject->index].account, template.category, &made,
                                     error));
}

static KassaMatcher *
create_matcher (KassaDb *db, GPtrArray *occurrences)
{
  KassaMatcher *matcher = kassa_matcher_new (db, KASSA_MATCH_UNSTORED);

  for (guint i = 0; i < occurrences->len; i++)
    {
      KassaBooking booking = kassa_booking_view (((Occurrence *) occurrences->pdata[i])->fields);

      /* A line for a transfer part does not show that the whole has been paid. */
      for (int side = 0; side <= booking.is_transfer && booking.sides[side].account; side++)
        kassa_matcher_add (
            matcher,
            &(KassaMatchSide){ booking.sides[side].amount, kassa_id_get_key (booking.sides[side].account),
                               kassa_id_get_key (kassa_booking_get_peer (&booking, side)),
                               .day = booking.sides[side].date, .index = side, .roles = KASSA_ROLE_SUBJECT,
                               .describe = describe_occurrence, .data = occurrences->pdata[i] });
    }
  kassa_matcher_add_candidates (matcher, NULL);
  return matcher;
}

void
kassa_match_schedules_drop_paid (KassaDb *db, GPtrArray *plans, KassaDate last_booking_date)
{
  g_autoptr (GPtrArray) occurrences = g_ptr_array_new_with_free_func (occurrence_free);
  KassaDate until = kassa_date_add_days (last_booking_date, KASSA_SCHEDULE_WINDOW_DAYS);

  for (guint i = 0; i < plans->len; i++)
    {
      KassaSchedulePlan *plan = plans->pdata[i];

      for (guint j = 0; j < plan->dates->len && g_array_index (plan->dates, KassaDate, j) <= until; j++)
        {
          KassaDate date = g_array_index (plan->dates, KassaDate, j);
          g_autoptr (JsonObject) fields = kassa_booking_copy_template (plan->record->fields);

          KASSA_SET (fields, booking, date, date);
          Occurrence *occurrence = occurrence_new (db, &plan->record->id, &plan->rule, fields);
          occurrence->plan_date = &g_array_index (plan->dates, KassaDate, j);
          g_ptr_array_add (occurrences, occurrence);
        }
    }

  g_autoptr (KassaMatcher) matcher = create_matcher (db, occurrences);
  GArray *pairs = kassa_matcher_run (matcher);
  for (guint i = 0; i < pairs->len; i++)
    if (g_array_index (pairs, KassaPair, i).proven)
      *((Occurrence *) g_array_index (pairs, KassaPair, i).subject->data)->plan_date = 0;
  for (guint i = 0; i < plans->len; i++)
    {
      GArray *dates = ((KassaSchedulePlan *) plans->pdata[i])->dates;

      for (guint j = dates->len; j-- > 0;)
        if (!g_array_index (dates, KassaDate, j))
          g_array_remove_index (dates, j);
    }
}

static gboolean
link_occurrences (KassaTransaction *transaction, GPtrArray *occurrences, GError **error)
{
  g_autoptr (KassaMatcher) matcher = create_matcher (kassa_transaction_get_db (transaction), occurrences);

  /* A doubt is raised when the occurrence is booked, since until then no total is wrong. */
  GArray *pairs = kassa_matcher_run (matcher);
  for (guint i = 0; i < pairs->len; i++)
    if (g_array_index (pairs, KassaPair, i).proven
        && !link_pair (transaction, &g_array_index (pairs, KassaPair, i), error))
      return FALSE;
  return TRUE;
}

gboolean
kassa_match_schedules_run_until (KassaTransaction *transaction, KassaDate until, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GPtrArray) open =
      kassa_occurrences_load (db, kassa_date_add_days (until, KASSA_SCHEDULE_WINDOW_DAYS));
  g_autoptr (GPtrArray) occurrences = g_ptr_array_new_with_free_func (occurrence_free);

  for (guint i = 0; i < open->len; i++)
    {
      const KassaOccurrence *due = open->pdata[i];
      g_autoptr (KassaRecord) schedule = kassa_record_load (db, KASSA_RECORD_SCHEDULE, due->schedule.text);
      g_autoptr (JsonObject) fields =
          schedule ? kassa_schedule_build_booking (db, schedule, due->date) : NULL;

      if (fields)
        g_ptr_array_add (occurrences, occurrence_new (db, &due->id, &due->rule, fields));
    }
  return link_occurrences (transaction, occurrences, error);
}

gboolean
kassa_match_schedules_run (KassaTransaction *transaction, GError **error)
{
  KassaDate last_line = kassa_db_get_int (kassa_transaction_get_db (transaction),
                                          "SELECT max (day) FROM postings WHERE day > ? AND linked",
                                          DB_INT (kassa_date_today ()));

  return kassa_match_schedules_run_until (transaction, MAX (last_line, kassa_date_today ()), error);
}

gboolean
kassa_match_schedules_link (KassaTransaction *transaction, const KassaId *occurrence,
                            const KassaRecurrence *rule, JsonObject *fields, KassaId *booking, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GPtrArray) occurrences = g_ptr_array_new_with_free_func (occurrence_free);

  g_ptr_array_add (occurrences, occurrence_new (db, occurrence, rule, fields));
  if (!link_occurrences (transaction, occurrences, error))
    return FALSE;
  *booking = kassa_joins_find_root (db, ((Occurrence *) occurrences->pdata[0])->booking.text);
  return TRUE;
}
