#include "model/kassa-booking.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"
#include "store/schedules/kassa-schedules-match.h"
#include "store/schedules/kassa-schedules-private.h"

#include <glib/gi18n.h>

KassaRecurrence
kassa_schedule_get_rule (const KassaRecord *schedule)
{
  KassaRecurrence rule = { KASSA_DATE_MAX, 1 };

  kassa_recurrence_from_json (KASSA_GET (schedule->fields, schedule, rule), &rule, NULL);
  return rule;
}

/* A transfer between two accounts that have been merged. */
static gboolean
is_within_one_account (const KassaRecord *schedule)
{
  KassaBooking booking = kassa_booking_view (schedule->fields);

  return booking.is_transfer && g_str_equal (booking.sides[0].account, booking.sides[1].account);
}

gboolean
kassa_schedule_is_paused (KassaDb *db, const KassaRecord *schedule)
{
  KassaBooking booking = kassa_booking_view (schedule->fields);

  /* An account that the view hides is not deleted. */
  for (int i = 0; i < booking.n_sides; i++)
    if (kassa_db_get_int (db, "SELECT 1 FROM main.names WHERE key = ? AND (deleted OR archived)",
                          DB_KEY (booking.sides[i].account)))
      return TRUE;
  return is_within_one_account (schedule);
}

KassaId
kassa_occurrence_derive_id (const char *schedule, const KassaRecurrence *rule, KassaDate nominal)
{
  return kassa_id_derive ("occurrence", schedule, kassa_unit_names[rule->unit],
                          kassa_date_to_iso (kassa_recurrence_get_slot (rule, nominal)).text, NULL);
}

KassaId
kassa_occurrence_derive_skip_id (const KassaId *occurrence)
{
  return kassa_id_derive ("skip", occurrence->text, NULL);
}

/* A booking that was deleted by hand counts as dealt with. One that an Undo withdrew is due again. */
gboolean
kassa_occurrence_is_open (KassaDb *db, const KassaId *occurrence)
{
  return !kassa_db_get_int (db,
                            "SELECT EXISTS (SELECT 1 FROM records WHERE key = ?1"
                            "  AND NOT (deleted AND fields ->> 'withdrawn' IS 1))"
                            " OR EXISTS (SELECT 1 FROM claims WHERE line = ?1)"
                            " OR EXISTS (SELECT 1 FROM records WHERE key = ?2 AND NOT deleted)",
                            DB_KEY (occurrence->text),
                            DB_KEY (kassa_occurrence_derive_skip_id (occurrence).text));
}

/* The nominal date of the first open occurrence from `*index` on that is booked by `until`; 0 if there is
 * none. */
static KassaDate
find_open (KassaDb *db, const KassaRecord *schedule, KassaDate until, int *index)
{
  KassaRecurrence rule = kassa_schedule_get_rule (schedule);
  KassaDate since = KASSA_GET (KASSA_GET (schedule->fields, schedule, rule), recurrence, since);

  for (KassaDate nominal; (nominal = kassa_recurrence_get_nominal (&rule, (*index)++))
                          && kassa_recurrence_shift (&rule, nominal) <= until;)
    {
      if (nominal < since)
        continue;

      KassaId id = kassa_occurrence_derive_id (schedule->id.text, &rule, nominal);
      if (kassa_occurrence_is_open (db, &id))
        return nominal;
    }
  return 0;
}

KassaScheduleDraft *
kassa_schedule_draft_new (KassaDraft *booking)
{
  KassaScheduleDraft *self = g_new0 (KassaScheduleDraft, 1);

  self->rule = (KassaRecurrence){ booking->date, 1, KASSA_UNIT_MONTH };
  self->booking = booking;
  return self;
}

KassaScheduleDraft *
kassa_schedule_draft_load (KassaDb *db, const char *id, GError **error)
{
  g_autoptr (KassaRecord) record = kassa_record_require (db, KASSA_RECORD_SCHEDULE, id, error);

  if (!record)
    return NULL;

  KassaScheduleDraft *self = kassa_schedule_draft_new (kassa_draft_from_fields (db, record->fields));
  self->id = record->id;
  self->rule = kassa_schedule_get_rule (record);
  self->automatic = KASSA_GET (record->fields, schedule, automatic);
  self->booking->date = self->rule.start;
  self->next = find_open (db, record, KASSA_DATE_MAX, &(int){ 0 });
  if (KASSA_GET (record->fields, schedule, usual_shares))
    self->booking->share_mode = KASSA_SHARED_AS_USUAL;
  return self;
}

void
kassa_schedule_draft_free (KassaScheduleDraft *self)
{
  kassa_draft_free (self->booking);
  g_free (self);
}

/* A new rhythm starts with what is not booked yet, so that it does not make the past due again. */
static KassaDate
choose_since (KassaDb *db, const KassaRecord *schedule, const KassaRecurrence *rule)
{
  KassaRecurrence old = kassa_schedule_get_rule (schedule);
  KassaDate today = kassa_date_today ();

  if (old.start == rule->start && old.every == rule->every && old.unit == rule->unit)
    return KASSA_GET (KASSA_GET (schedule->fields, schedule, rule), recurrence, since);

  KassaDate overdue = find_open (db, schedule, today, &(int){ 0 });
  KassaDate since = overdue ? overdue : today;
  return old.unit == rule->unit ? kassa_recurrence_get_slot (rule, since) : since;
}

static gboolean
write_schedule (KassaTransaction *transaction, KassaScheduleDraft *self, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_SCHEDULE, self->id.text);
  g_autoptr (JsonObject) changes = json_object_new ();
  JsonObject *rule = kassa_recurrence_to_json (&self->rule);
  KassaDate since = record ? choose_since (db, record, &self->rule) : self->since;

  if (since)
    KASSA_SET (rule, recurrence, since, since);
  KASSA_SET (changes, schedule, rule, rule);
  KASSA_SET (changes, schedule, automatic, self->automatic);
  KASSA_SET (changes, schedule, usual_shares, self->booking->share_mode == KASSA_SHARED_AS_USUAL);
  if (!kassa_draft_write_template (transaction, self->booking, changes, error))
    return FALSE;
  if (record)
    return kassa_transaction_edit (transaction, KASSA_RECORD_SCHEDULE, self->id.text, changes,
                                   self->booking->seen_fields, error);

  /* A draft that was loaded from a booking names only what was changed in it. */
  g_autoptr (JsonObject) unchanged = kassa_booking_copy_template (self->booking->seen_fields);
  g_autoptr (JsonObject) fields = kassa_json_merge (unchanged, changes);
  if (!self->id.text[0])
    self->id = kassa_id_new ();
  return kassa_transaction_create (transaction, KASSA_RECORD_SCHEDULE, self->id.text, fields, error);
}

gboolean
kassa_schedule_draft_save (KassaTransaction *transaction, gpointer draft, GError **error)
{
  return write_schedule (transaction, draft, error) && kassa_match_schedules_run (transaction, error);
}

static gboolean
leave_out_the_past (KassaTransaction *transaction, const KassaRecord *schedule, GError **error)
{
  g_autoptr (JsonObject) changes = json_object_new ();
  JsonObject *rule = kassa_json_merge (KASSA_GET (schedule->fields, schedule, rule), NULL);

  KASSA_SET (rule, recurrence, since, kassa_date_today ());
  KASSA_SET (changes, schedule, rule, rule);
  return kassa_transaction_edit (transaction, KASSA_RECORD_SCHEDULE, schedule->id.text, changes, NULL, error);
}

gboolean
kassa_schedule_draft_repeat (KassaTransaction *transaction, KassaScheduleDraft *self, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);

  if (!kassa_draft_save (transaction, self->booking, error) || !write_schedule (transaction, self, error))
    return FALSE;

  g_autoptr (KassaRecord) booking =
      kassa_record_require (db, KASSA_RECORD_BOOKING, self->booking->id.text, error);
  g_autoptr (KassaRecord) schedule =
      booking ? kassa_record_require (db, KASSA_RECORD_SCHEDULE, self->id.text, error) : NULL;
  if (!schedule)
    return FALSE;

  g_autoptr (JsonObject) changes = json_object_new ();
  KassaId first = kassa_occurrence_derive_id (self->id.text, &self->rule, self->rule.start);

  kassa_occurrence_claim (&first, booking->fields, changes);
  return kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, booking->id.text, changes, NULL, error)
         && (self->rule.start >= kassa_date_today () || leave_out_the_past (transaction, schedule, error));
}

static GPtrArray *
load_schedules_in (KassaDb *db, const char *account)
{
  GPtrArray *schedules = kassa_record_load_all (db, KASSA_RECORD_SCHEDULE);

  for (guint i = schedules->len; i-- > 0;)
    {
      KassaBooking booking = kassa_booking_view (((KassaRecord *) schedules->pdata[i])->fields);

      if (kassa_booking_find_side (&booking, account) < 0)
        g_ptr_array_remove_index (schedules, i);
    }
  return schedules;
}

static gboolean
remove_account (KassaTransaction *transaction, const KassaRecord *schedule, const char *account,
                GError **error)
{
  KassaBooking booking = kassa_booking_view (schedule->fields);

  if (booking.is_transfer || kassa_booking_find_side (&booking, account) == 0)
    return kassa_transaction_delete (transaction, KASSA_RECORD_SCHEDULE, schedule->id.text, error);

  g_autoptr (JsonObject) changes =
      kassa_booking_keep_sides (schedule->fields, kassa_booking_get_sides_outside (&booking, account));
  return kassa_transaction_edit (transaction, KASSA_RECORD_SCHEDULE, schedule->id.text, changes, NULL, error);
}

gboolean
kassa_schedules_delete_in (KassaTransaction *transaction, const char *account, GError **error)
{
  g_autoptr (GPtrArray) schedules = load_schedules_in (kassa_transaction_get_db (transaction), account);

  for (guint i = 0; i < schedules->len; i++)
    if (!remove_account (transaction, schedules->pdata[i], account, error))
      return FALSE;
  return TRUE;
}

gboolean
kassa_schedules_resume_in (KassaTransaction *transaction, const char *account, GError **error)
{
  g_autoptr (GPtrArray) schedules = load_schedules_in (kassa_transaction_get_db (transaction), account);

  for (guint i = 0; i < schedules->len; i++)
    if (!leave_out_the_past (transaction, schedules->pdata[i], error))
      return FALSE;
  return TRUE;
}

void
kassa_occurrence_free (KassaOccurrence *self)
{
  g_free (self->title);
  g_free (self->account_name);
  g_free (self->to_account_name);
  g_free (self->category_icon);
  g_free (self->category_color);
  g_free (self);
}

static KassaOccurrence *
occurrence_new (KassaDb *db, const KassaRecord *schedule, KassaDate nominal)
{
  KassaBooking booking = kassa_booking_view (schedule->fields);
  KassaOccurrence *self = g_new0 (KassaOccurrence, 1);
  g_autoptr (KassaQuery) names = kassa_db_query (
      db,
      "SELECT coalesce (p.name, o.name, c.name, ?5), a.name, a.currency, c.icon, c.color, o.name FROM (SELECT 1)"
      " LEFT JOIN names p ON p.key = ?1 LEFT JOIN names o ON o.key = ?2 LEFT JOIN names c ON c.key = ?3"
      " LEFT JOIN names a ON a.key = ?4",
      DB_KEY (booking.payee), DB_KEY (booking.sides[1].account), DB_KEY (booking.category),
      DB_KEY (booking.sides[0].account ? booking.sides[0].account : booking.payer),
      DB_TEXT (booking.note ? booking.note : _ ("Schedule")));

  self->schedule = self->id = schedule->id;
  self->rule = kassa_schedule_get_rule (schedule);
  self->automatic = KASSA_GET (schedule->fields, schedule, automatic);
  self->paused = kassa_schedule_is_paused (db, schedule);
  self->nominal = self->paused ? 0 : nominal;
  self->date = self->nominal ? kassa_recurrence_shift (&self->rule, nominal) : 0;
  self->account = kassa_id_from_string (booking.sides[0].account);
  self->to_account = kassa_id_from_string (kassa_booking_get_peer (&booking, 0));
  self->amount = booking.sides[0].amount;
  for (int i = 0; i < booking.n_sides; i++)
    {
      self->sides[i].account = kassa_id_get_key (booking.sides[i].account);
      self->sides[i].amount = booking.sides[i].amount;
    }
  if (kassa_query_next (names))
    {
      self->title = g_strdup (kassa_query_text (names, 0));
      self->account_name = g_strdup (kassa_query_text (names, 1));
      self->currency = kassa_currency_lookup (kassa_query_text (names, 2), NULL);
      self->category_icon = g_strdup (kassa_query_text (names, 3));
      self->category_color = g_strdup (kassa_query_text (names, 4));
      self->to_account_name = booking.is_transfer ? g_strdup (kassa_query_text (names, 5)) : NULL;
    }
  if (!self->currency)
    self->currency = kassa_names_get_booking_currency (db, &booking);
  return self;
}

static int
compare_occurrences (gconstpointer a, gconstpointer b)
{
  const KassaOccurrence *first = a, *second = b;

  if (first->date != second->date)
    return first->date && second->date ? first->date - second->date : !first->date - !second->date;
  return g_strcmp0 (first->title, second->title);
}

GPtrArray *
kassa_schedules_load (KassaDb *db)
{
  g_autoptr (GPtrArray) schedules = kassa_record_load_all (db, KASSA_RECORD_SCHEDULE);
  GPtrArray *next = g_ptr_array_new_full (schedules->len, (GDestroyNotify) kassa_occurrence_free);

  for (guint i = 0; i < schedules->len; i++)
    if (!is_within_one_account (schedules->pdata[i]))
      g_ptr_array_add (next,
                       occurrence_new (db, schedules->pdata[i],
                                       find_open (db, schedules->pdata[i], KASSA_DATE_MAX, &(int){ 0 })));
  g_ptr_array_sort_values (next, compare_occurrences);
  return next;
}

GListModel *
kassa_schedule_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_SCHEDULES, (GDestroyNotify) kassa_occurrence_free,
                                        kassa_schedules_load };

  return kassa_query_list_new (book, &query);
}

GPtrArray *
kassa_occurrences_load (KassaDb *db, KassaDate until)
{
  g_autoptr (GPtrArray) schedules = kassa_record_load_all (db, KASSA_RECORD_SCHEDULE);
  GPtrArray *open = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_occurrence_free);

  for (guint i = 0; i < schedules->len; i++)
    {
      int index = 0;

      if (kassa_schedule_is_paused (db, schedules->pdata[i]))
        continue;
      for (KassaDate nominal; (nominal = find_open (db, schedules->pdata[i], until, &index));)
        {
          KassaOccurrence *occurrence = occurrence_new (db, schedules->pdata[i], nominal);

          occurrence->id = kassa_occurrence_derive_id (occurrence->schedule.text, &occurrence->rule, nominal);
          g_ptr_array_add (open, occurrence);
        }
    }
  g_ptr_array_sort_values (open, compare_occurrences);
  return open;
}

static GPtrArray *
load_until (KassaDb *db, gconstpointer until)
{
  return kassa_occurrences_load (db, *(const KassaDate *) until);
}

GListModel *
kassa_occurrence_list_new (KassaBook *book, KassaDate until)
{
  static const KassaListQuery query = { KASSA_TOPIC_SCHEDULES, (GDestroyNotify) kassa_occurrence_free,
                                        .load_with = load_until };

  return kassa_query_list_new_with (book, &query, &until, sizeof until);
}

static void
plan_free (gpointer data)
{
  KassaSchedulePlan *self = data;

  kassa_record_free (self->record);
  g_array_unref (self->dates);
  g_free (self);
}

/* After `last_closed_date`, occurrences are booked or skipped only in their order. So those that follow a few
 * open ones are open too, and need no lookup. */
static GArray *
list_open_dates (KassaDb *db, const KassaSchedulePlan *plan, KassaDate last_closed_date, KassaDate until)
{
  GArray *dates = g_array_new (FALSE, FALSE, sizeof (KassaDate));
  int index = 0, late_count = 0;

  for (KassaDate nominal; (nominal = late_count < 2 ? find_open (db, plan->record, until, &index)
                                                    : kassa_recurrence_get_nominal (&plan->rule, index++));)
    {
      KassaDate date = kassa_recurrence_shift (&plan->rule, nominal);

      if (date > until)
        break;
      g_array_append_val (dates, date);
      late_count += date > last_closed_date;
    }
  return dates;
}

GPtrArray *
kassa_schedule_plans_load (KassaDb *db, KassaDate until)
{
  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (GPtrArray) schedules = kassa_record_load_all (db, KASSA_RECORD_SCHEDULE);
  GPtrArray *plans = g_ptr_array_new_with_free_func (plan_free);
  KassaDate last_booking_date =
      MAX (kassa_db_get_int (db, "SELECT day FROM postings ORDER BY day DESC LIMIT 1"), KASSA_DATE_MIN);
  KassaDate last_closed_date =
      kassa_date_add_days (MAX (last_booking_date, kassa_date_today ()), KASSA_SCHEDULE_WINDOW_DAYS);

  for (guint i = schedules->len; i-- > 0;)
    if (!kassa_schedule_is_paused (db, schedules->pdata[i]))
      {
        KassaSchedulePlan *plan = g_new (KassaSchedulePlan, 1);

        plan->record = g_ptr_array_steal_index (schedules, i);
        plan->rule = kassa_schedule_get_rule (plan->record);
        plan->dates = list_open_dates (db, plan, last_closed_date, until);
        g_ptr_array_add (plans, plan);
      }
  kassa_match_schedules_drop_paid (db, plans, last_booking_date);
  return plans;
}

KassaOccurrence *
kassa_schedule_plan_load_occurrence (KassaDb *db, const KassaSchedulePlan *plan, KassaDate date)
{
  return occurrence_new (db, plan->record, date);
}

gboolean
kassa_occurrence_is_plain_transfer (const KassaOccurrence *self)
{
  return self->to_account.text[0] && !self->category_icon;
}
