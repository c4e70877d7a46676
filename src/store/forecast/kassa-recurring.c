#include "store/forecast/kassa-recurring.h"

#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-posting-scan.h"
#include "store/schedules/kassa-schedules-private.h"

/* For how long a price rise, or a payment's end, is news. */
#define PRICE_RISE_NEWS_DAYS 92
#define STOPPED_NEWS_DAYS 150
/* Statements may be imported this late without payments counting as missed. */
#define MAX_IMPORT_DELAY_DAYS 62
#define MAX_DATE_DISTANCE 3

typedef struct
{
  KassaKey account;
  KassaKey counterpart; /* a transfer's other account, or else the payee, or else the category */
  gboolean is_income;
} GroupKey;

/* A schedule or an ignored series, which stands for one series at most. */
typedef struct
{
  KassaId schedule; /* empty for an ignored series */
  KassaRecurrence rule;
  KassaAmount amount;
  gboolean automatic, is_assigned;
  KassaKey account;
} Coverage;

typedef struct
{
  GroupKey key;
  GArray *payments;           /* KassaDatedPayment */
  GArray *coverages;          /* Coverage, or NULL */
  guint linked_prefix_length; /* the number of payments up to the last that a statement confirms */
} Group;

typedef struct
{
  KassaDb *db;
  KassaDate today;
  GHashTable *groups;          /* GroupKey → Group */
  GHashTable *last_line_dates; /* an account's KassaKey → the date of its last statement line */
  KassaDate last_date;         /* of any booking up to today */
  GArray *unmatched;           /* the Coverage of each schedule whose counterpart has no payments */
  GPtrArray *findings;
} Scan;

static guint
group_key_hash (gconstpointer data)
{
  const GroupKey *key = data;

  return (guint) key->account * 31 + (guint) key->counterpart + key->is_income;
}

static gboolean
group_key_equal (gconstpointer first_data, gconstpointer second_data)
{
  const GroupKey *first = first_data, *second = second_data;

  return first->account == second->account && first->counterpart == second->counterpart
         && first->is_income == second->is_income;
}

static void
group_free (gpointer data)
{
  Group *self = data;

  g_array_unref (self->payments);
  g_clear_pointer (&self->coverages, g_array_unref);
  g_free (self);
}

KassaFinding *
kassa_finding_copy (const KassaFinding *self)
{
  KassaFinding *copy = g_memdup2 (self, sizeof *self);
  char **strings[] = { &copy->title,           &copy->payee_name,    &copy->account_name,
                       &copy->to_account_name, &copy->category_icon, &copy->category_color };

  for (guint i = 0; i < G_N_ELEMENTS (strings); i++)
    *strings[i] = g_strdup (*strings[i]);
  return copy;
}

void
kassa_finding_free (KassaFinding *self)
{
  g_free (self->title);
  g_free (self->payee_name);
  g_free (self->account_name);
  g_free (self->to_account_name);
  g_free (self->category_icon);
  g_free (self->category_color);
  g_free (self);
}

static void
add_payment (Scan *scan, KassaPostingScan *postings, guint index)
{
  const KassaPackedPosting *packed = &postings->block->postings[index];

  if (packed->side != 0 || packed->amount == 0 || !packed->account
      || kassa_posting_scan_get_name (postings, packed->account)->is_currency)
    return;

  KassaPosting posting = kassa_posting_scan_get_posting (postings, index);
  KassaDatedPayment payment = { posting.date, posting.amount, posting.booking };
  KassaKeyIndex counterpart = packed->peer ? packed->peer : packed->payee ? packed->payee : packed->category;
  GroupKey key = { posting.account, postings->block->keys[counterpart], payment.amount > 0 };
  Group *group = g_hash_table_lookup (scan->groups, &key);

  if (!group)
    {
      group = g_new (Group, 1);
      *group = (Group){ key, g_array_new (FALSE, FALSE, sizeof (KassaDatedPayment)) };
      g_hash_table_insert (scan->groups, &group->key, group);
    }
  g_array_append_val (group->payments, payment);
  scan->last_date = MIN (payment.date, scan->today);
  if (packed->linked)
    {
      group->linked_prefix_length = group->payments->len;
      g_hash_table_insert (scan->last_line_dates, &group->key.account, GINT_TO_POINTER (payment.date));
    }
}

/* Oldest first. */
static void
read_payments (Scan *scan)
{
  g_autoptr (KassaPostingScan) postings = kassa_posting_scan_new (scan->db, &(KassaFilter){ 0 });
  g_autoptr (KassaQuery) months = kassa_db_query (
      scan->db, "SELECT DISTINCT month FROM account_months WHERE month >= ? AND count > 0 ORDER BY month",
      DB_INT (kassa_month_add (kassa_date_get_month (scan->today), -KASSA_SERIES_HISTORY_MONTHS)));

  while (kassa_query_next (months))
    {
      kassa_posting_scan_read_month (postings, kassa_query_int (months, 0));
      for (guint i = postings->match_count; i-- > 0;)
        add_payment (scan, postings, postings->matches[i]);
    }
}

static void
add_coverage (Scan *scan, const char *account, const char *counterpart, Coverage coverage)
{
  Group *group =
      g_hash_table_lookup (scan->groups, &(GroupKey){ kassa_id_get_key (account),
                                                      kassa_id_get_key (counterpart), coverage.amount > 0 });

  coverage.account = kassa_id_get_key (account);
  if (!group && coverage.schedule.text[0])
    g_array_append_val (scan->unmatched, coverage);
  if (!group)
    return;
  if (!group->coverages)
    group->coverages = g_array_new (FALSE, FALSE, sizeof (Coverage));
  g_array_append_val (group->coverages, coverage);
}

static const char *
choose_counterpart (const char *to_account, const char *payee, const char *category)
{
  return to_account ? to_account : payee ? payee : category;
}

static void
read_coverages (Scan *scan)
{
  g_autoptr (GPtrArray) schedules = kassa_record_load_all (scan->db, KASSA_RECORD_SCHEDULE);
  g_autoptr (GPtrArray) ignored = kassa_record_load_all (scan->db, KASSA_RECORD_IGNORED_SERIES);

  for (guint i = 0; i < schedules->len; i++)
    {
      const KassaRecord *schedule = schedules->pdata[i];
      KassaBooking booking = kassa_booking_view (schedule->fields);

      add_coverage (
          scan, booking.sides[0].account,
          choose_counterpart (kassa_booking_get_peer (&booking, 0), booking.payee, booking.category),
          (Coverage){ schedule->id, kassa_schedule_get_rule (schedule), booking.sides[0].amount,
                      KASSA_GET (schedule->fields, schedule, automatic) });
    }
  for (guint i = 0; i < ignored->len; i++)
    {
      JsonObject *fields = ((const KassaRecord *) ignored->pdata[i])->fields;

      add_coverage (scan, KASSA_GET (fields, ignored_series, account),
                    choose_counterpart (KASSA_GET (fields, ignored_series, to_account),
                                        KASSA_GET (fields, ignored_series, payee),
                                        KASSA_GET (fields, ignored_series, category)),
                    (Coverage){ .amount = KASSA_GET (fields, ignored_series, amount) });
    }
}

/* Fills `assigned` with each series' Coverage or NULL, pairing the nearest amounts first. A schedule that
 * ended before a series' last payment does not stand for it. */
static void
assign_coverages (const Group *group, const GArray *found, const Coverage **assigned)
{
  for (guint round = 0; group->coverages && round < found->len; round++)
    {
      Coverage *best = NULL;
      KassaAmount best_distance = G_MAXINT64;
      guint best_index = 0;

      for (guint i = 0; i < found->len; i++)
        for (guint j = 0; !assigned[i] && j < group->coverages->len; j++)
          {
            const KassaSeries *series = &g_array_index (found, KassaSeries, i);
            Coverage *coverage = &g_array_index (group->coverages, Coverage, j);
            KassaAmount distance = ABS (coverage->amount - series->amount);
            gboolean has_ended = coverage->rule.end
                                 && kassa_date_add_days (coverage->rule.end, KASSA_SCHEDULE_WINDOW_DAYS)
                                        < series->last_payment.date;

            /* Of two series with one amount, the active one takes the schedule. */
            distance = 2 * (coverage->amount == series->previous_amount ? 0 : distance) + series->stopped;
            if (!coverage->is_assigned && !has_ended && distance < best_distance
                && distance <= 6 * MIN (ABS (series->amount), ABS (coverage->amount)))
              {
                best = coverage;
                best_distance = distance;
                best_index = i;
              }
          }
      if (!best)
        return;
      best->is_assigned = TRUE;
      assigned[best_index] = best;
    }
}

static void
add_finding (Scan *scan, KassaFindingKind kind, const KassaSeries *series, const Coverage *coverage)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load_by_key (scan->db, KASSA_RECORD_BOOKING, series->last_payment.booking);

  if (!record)
    return;

  KassaBooking booking = kassa_booking_view (record->fields);
  const char *to_account = kassa_booking_get_peer (&booking, 0);
  g_autoptr (KassaQuery) names = kassa_db_query (
      scan->db,
      "SELECT coalesce (p.name, o.name, c.name), p.name, a.name, o.name, c.icon, c.color, a.currency FROM names a"
      " LEFT JOIN names p ON p.key = ?2 LEFT JOIN names o ON o.key = ?3 LEFT JOIN names c ON c.key = ?4"
      " WHERE a.key = ?1 AND NOT (a.deleted OR a.archived OR coalesce (o.deleted OR o.archived, 0))",
      DB_KEY (booking.sides[0].account), DB_KEY (booking.payee), DB_KEY (to_account),
      DB_KEY (booking.category));

  if (!kassa_query_next (names) || kassa_query_is_null (names, 0))
    return;

  KassaFinding finding = {
    .id = kassa_id_derive ("finding", record->id.text, (char[]){ (char) ('0' + kind), '\0' }, NULL),
    .kind = kind,
    .series = *series,
    .next_date = kassa_recurrence_shift (&series->rule, series->next_nominal),
    .account = kassa_id_from_string (booking.sides[0].account),
    .to_account = kassa_id_from_string (to_account),
    .payee = kassa_id_from_string (booking.payee),
    .category = kassa_id_from_string (booking.category),
    .title = (char *) kassa_query_text (names, 0),
    .payee_name = (char *) kassa_query_text (names, 1),
    .account_name = (char *) kassa_query_text (names, 2),
    .to_account_name = (char *) kassa_query_text (names, 3),
    .category_icon = (char *) kassa_query_text (names, 4),
    .category_color = (char *) kassa_query_text (names, 5),
    .currency = kassa_currency_lookup (kassa_query_text (names, 6), NULL),
    .schedule = coverage ? coverage->schedule : (KassaId){ "" },
    .scheduled_amount = coverage ? coverage->amount : 0,
  };
  if (finding.currency)
    g_ptr_array_add (scan->findings, kassa_finding_copy (&finding));
}

/* Whether the payee went on to be paid about the same amount, from any account or on another day. */
static gboolean
has_successor (const Scan *scan, const Group *group, const KassaSeries *series)
{
  KassaDate from =
      kassa_date_add_days (series->last_payment.date, kassa_recurrence_get_interval_days (&series->rule) / 2);
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, scan->groups);
  for (const Group *other; g_hash_table_iter_next (&iter, NULL, (gpointer *) &other);)
    for (guint i = other->payments->len; other->key.counterpart == group->key.counterpart && i-- > 0;)
      {
        const KassaDatedPayment *payment = &g_array_index (other->payments, KassaDatedPayment, i);

        if (payment->date >= from
            && ABS (payment->amount - series->amount) * (series->varies ? 3 : 100) <= ABS (series->amount))
          return TRUE;
      }
  return FALSE;
}

static gboolean
has_date_near (const KassaRecurrence *rule, KassaDate date)
{
  KassaDate earliest = kassa_date_add_days (date, -MAX_DATE_DISTANCE), nominal;

  for (int i = 0; (nominal = kassa_recurrence_get_nominal (rule, i)) && nominal < earliest; i++)
    continue;
  return nominal && nominal <= kassa_date_add_days (date, MAX_DATE_DISTANCE);
}

/* Whether a schedule names the payee otherwise than the bookings do, but agrees in all else. */
static gboolean
has_schedule_by_other_name (const Scan *scan, const Group *group, const KassaSeries *series)
{
  for (guint i = 0; i < scan->unmatched->len; i++)
    {
      const Coverage *coverage = &g_array_index (scan->unmatched, Coverage, i);

      if (coverage->account == group->key.account
          && kassa_recurrence_get_interval_days (&coverage->rule)
                 == kassa_recurrence_get_interval_days (&series->rule)
          && ABS (coverage->amount - series->amount) * (series->varies ? 4 : 50) <= ABS (series->amount)
          && has_date_near (&coverage->rule, series->next_nominal))
        return TRUE;
    }
  return FALSE;
}

static void
report_series (Scan *scan, const Group *group, const KassaSeries *series, const Coverage *coverage)
{
  int silent_days = kassa_date_days_between (series->last_payment.date, scan->today)
                    - kassa_recurrence_get_interval_days (&series->rule);

  if (coverage && !coverage->schedule.text[0])
    return;
  if (series->stopped)
    {
      gboolean is_news = coverage ? !coverage->rule.end || coverage->rule.end > scan->today
                                  : silent_days <= STOPPED_NEWS_DAYS && series->payment_count > 3;

      if (is_news && !has_successor (scan, group, series))
        add_finding (scan, KASSA_FINDING_STOPPED, series, coverage);
      return;
    }
  if (!coverage && !has_schedule_by_other_name (scan, group, series))
    add_finding (scan, KASSA_FINDING_SUGGESTION, series, NULL);
  if (series->change_date && series->amount < MIN (series->previous_amount, 0) && !series->varies
      && (kassa_date_days_between (series->change_date, scan->today) <= PRICE_RISE_NEWS_DAYS
          || (coverage && coverage->amount == series->previous_amount)))
    add_finding (scan, KASSA_FINDING_PRICE_RISE, series, coverage);
}

/* An automatic schedule goes on booking after the payments have stopped. Where statements used to confirm its
 * bookings, the later ones are no evidence. */
static void
drop_unconfirmed_payments (Group *group)
{
  for (guint i = 0; group->linked_prefix_length > 0 && group->coverages && i < group->coverages->len; i++)
    if (g_array_index (group->coverages, Coverage, i).automatic)
      g_array_set_size (group->payments, group->linked_prefix_length);
}

static void
scan_group (Scan *scan, Group *group)
{
  KassaDate known_until =
      group->linked_prefix_length > 0
          ? MIN (GPOINTER_TO_INT (g_hash_table_lookup (scan->last_line_dates, &group->key.account)),
                 scan->today)
          : scan->last_date;

  known_until = MAX (known_until, kassa_date_add_days (scan->today, -MAX_IMPORT_DELAY_DAYS));

  g_autoptr (GArray) found = kassa_series_detect (group->payments, known_until, scan->today);
  g_autofree const Coverage **assigned = g_new0 (const Coverage *, found->len);

  assign_coverages (group, found, assigned);
  for (guint i = 0; i < found->len; i++)
    report_series (scan, group, &g_array_index (found, KassaSeries, i), assigned[i]);
}

static int
compare_findings (gconstpointer first_data, gconstpointer second_data)
{
  const KassaFinding *first = first_data, *second = second_data;
  KassaAmount first_amount =
      ABS (kassa_recurrence_get_yearly_amount (&first->series.rule, first->series.amount));
  KassaAmount second_amount =
      ABS (kassa_recurrence_get_yearly_amount (&second->series.rule, second->series.amount));

  if (first->kind != second->kind)
    return (int) first->kind - (int) second->kind;
  return first_amount != second_amount ? (first_amount < second_amount ? 1 : -1)
                                       : strcmp (first->id.text, second->id.text);
}

GPtrArray *
kassa_findings_load (KassaDb *db, KassaDate today)
{
  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (GHashTable) groups = g_hash_table_new_full (group_key_hash, group_key_equal, NULL, group_free);
  g_autoptr (GHashTable) last_line_dates = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GArray) unmatched = g_array_new (FALSE, FALSE, sizeof (Coverage));
  Scan scan = { db,
                today,
                groups,
                last_line_dates,
                .unmatched = unmatched,
                .findings = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_finding_free) };
  GHashTableIter iter;

  read_payments (&scan);
  read_coverages (&scan);
  g_hash_table_iter_init (&iter, groups);
  for (Group *group; g_hash_table_iter_next (&iter, NULL, (gpointer *) &group);)
    if (group->key.counterpart)
      {
        drop_unconfirmed_payments (group);
        scan_group (&scan, group);
      }
  g_ptr_array_sort_values (scan.findings, compare_findings);
  return scan.findings;
}

GPtrArray *
kassa_book_load_findings (KassaBook *book, KassaDate today)
{
  return kassa_findings_load (kassa_book_get_db (book), today);
}

/* A copy of a booking's or a schedule's money with another amount. What a transfer's other account receives
 * stays if it is in another currency. */
static JsonObject *
copy_money_with_amount (JsonObject *fields, KassaAmount amount)
{
  JsonObject *money = kassa_json_merge (KASSA_GET (fields, schedule, money), NULL);

  if (KASSA_GET (money, money, to_amount) == -KASSA_GET (money, money, amount))
    KASSA_SET (money, money, to_amount, -amount);
  kassa_money_set_amount (money, amount);
  return money;
}

static KassaDraft *
build_draft (KassaDb *db, JsonObject *fields, KassaAmount amount)
{
  g_autoptr (JsonObject) template = kassa_booking_copy_template (fields);

  KASSA_SET (template, schedule, money, copy_money_with_amount (fields, amount));

  g_autoptr (KassaDraft) loaded = kassa_draft_from_fields (db, template);
  return kassa_draft_duplicate (loaded);
}

/* Two devices that accept one suggestion make one schedule. Like other schedules' IDs, this one is ordered by
 * time: it starts with the milliseconds of the last payment's date. It is empty if the book has used it
 * before. */
static KassaId
derive_schedule_id (KassaDb *db, const KassaFinding *finding)
{
  KassaId id = kassa_id_derive ("schedule", finding->id.text, NULL);
  guint64 milliseconds =
      (guint64) MAX (kassa_date_days_between (19700101, finding->series.last_payment.date), 0) * 86400000;
  g_autofree char *prefix =
      g_strdup_printf ("%08x-%04x", (guint) (milliseconds >> 16), (guint) (milliseconds & 0xffff));

  for (guint i = 0; prefix[i]; i++)
    id.text[i] = prefix[i];

  g_autoptr (KassaRecord) existing = kassa_record_load (db, KASSA_RECORD_SCHEDULE, id.text);
  return existing ? (KassaId){ "" } : id;
}

gboolean
kassa_finding_accept (KassaTransaction *transaction, const KassaFinding *self, gboolean automatic,
                      GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) booking =
      kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, self->series.last_payment.booking);

  if (!booking)
    return TRUE;

  g_autoptr (KassaScheduleDraft) draft =
      kassa_schedule_draft_new (build_draft (db, booking->fields, self->series.amount));
  draft->id = derive_schedule_id (db, self);
  draft->rule = self->series.rule;
  draft->automatic = automatic;
  g_clear_pointer (&draft->booking->note, g_free);
  /* A start on 28 February would lose the 29th or the 30th. */
  if (draft->rule.unit != KASSA_UNIT_WEEK && !draft->rule.last_day
      && draft->rule.start % 100 > self->series.next_nominal % 100)
    draft->since = self->series.next_nominal;
  else
    draft->rule.start = self->series.next_nominal;
  return kassa_schedule_draft_save (transaction, draft, error);
}

gboolean
kassa_finding_ignore (KassaTransaction *transaction, const KassaFinding *self, GError **error)
{
  g_autoptr (JsonObject) fields = json_object_new ();

  KASSA_SET (fields, ignored_series, account, self->account.text);
  KASSA_SET (fields, ignored_series, to_account, self->to_account.text);
  KASSA_SET (fields, ignored_series, payee, self->payee.text);
  KASSA_SET (fields, ignored_series, category, self->category.text);
  KASSA_SET (fields, ignored_series, amount, self->series.amount);
  return kassa_transaction_create (transaction, KASSA_RECORD_IGNORED_SERIES, kassa_id_new ().text, fields,
                                   error);
}

gboolean
kassa_finding_outdates_schedule (const KassaFinding *self)
{
  return self->schedule.text[0]
         && (self->kind == KASSA_FINDING_STOPPED || self->scheduled_amount != self->series.amount);
}

gboolean
kassa_finding_update_schedule (KassaTransaction *transaction, gpointer finding, GError **error)
{
  const KassaFinding *self = finding;
  g_autoptr (KassaRecord) schedule = kassa_record_require (kassa_transaction_get_db (transaction),
                                                           KASSA_RECORD_SCHEDULE, self->schedule.text, error);
  g_autoptr (JsonObject) changes = json_object_new ();

  if (!schedule)
    return FALSE;
  if (self->kind == KASSA_FINDING_STOPPED)
    {
      JsonObject *rule = kassa_json_merge (KASSA_GET (schedule->fields, schedule, rule), NULL);
      KassaDate start = KASSA_GET (rule, recurrence, start), last_date = self->series.last_payment.date;

      /* A rule cannot end before its start, so one that began after the last payment leaves its only date
       * out. */
      KASSA_SET (rule, recurrence, end, MAX (start, last_date));
      if (start > last_date)
        KASSA_SET (rule, recurrence, since, kassa_date_add_days (start, 1));
      KASSA_SET (changes, schedule, rule, rule);
    }
  else
    KASSA_SET (changes, schedule, money, copy_money_with_amount (schedule->fields, self->series.amount));
  return kassa_transaction_edit (transaction, KASSA_RECORD_SCHEDULE, self->schedule.text, changes, NULL,
                                 error);
}
