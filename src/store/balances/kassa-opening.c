#include "store/balances/kassa-opening.h"

#include "model/kassa-account-rules.h"
#include "store/balances/kassa-loan-interest.h"
#include "store/balances/kassa-loan-terms.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-sync-state.h"

#define MAX_READINGS 5
/* All but the last reading of a typed balance leave it as it was at the time of typing. */
#define MAX_ANCHOR_READINGS (MAX_READINGS - 1)

typedef struct
{
  KassaDaySum sum;
  guint64 member;
} Row;

typedef struct
{
  KassaDb *db;
  KassaObservationSet *set;
  GArray *rows;
  GArray *discrepancies;
  GArray *revaluations;
  gboolean is_debt;
  GArray *loan_balances; /* the KassaLoanBalance of the last anchor; NULL unless this is a loan with terms */
} Evaluation;

/* A moment for which a balance is known: an observation, or the start of a run of statements. */
typedef struct
{
  const KassaObservation *observation;
  KassaDate date;
  gboolean is_start;
  /* The opening balances that it can be read to imply. The first is the one that it stands for. */
  KassaAmount readings[MAX_READINGS];
  KassaAmount as_anchor;
  KassaAmount concurrent; /* see KASSA_DISCREPANCY_SAME_DAY */
} Point;

static void
load_rows (Evaluation *self)
{
  GArray *observations = self->set->observations;
  gboolean has_records = FALSE;

  for (guint i = 0; i < observations->len; i++)
    has_records |= g_array_index (observations, KassaObservation, i).source != KASSA_SOURCE_OPENING;
  for (guint i = 0; i < self->set->members->len; i++)
    {
      g_autoptr (KassaQuery) query =
          kassa_db_query (self->db,
                          "SELECT day, bank_day, flags, after, amount FROM account_days"
                          " WHERE account = ? AND (? OR flags & ?) AND amount <> 0",
                          DB_KEY (g_array_index (self->set->members, KassaId, i).text), DB_INT (has_records),
                          DB_INT (KASSA_SIDE_INCLUDED));

      while (kassa_query_next (query))
        {
          Row row = { { kassa_query_int (query, 0), kassa_query_int (query, 1), kassa_query_int (query, 2),
                        kassa_query_int (query, 3), kassa_query_int (query, 4) },
                      kassa_observation_set_get_bit (i) };

          g_array_append_val (self->rows, row);
        }
    }
}

#define FOREACH_COVERED_SUM(self, observation, day_sum)                                                      \
  for (const Row *row_ = (const Row *) (self)->rows->data;                                                   \
       row_ && row_ < (const Row *) (self)->rows->data + (self)->rows->len; row_++)                          \
    for (const KassaDaySum *(day_sum) = row_->member & (observation)->cover ? &row_->sum : NULL; (day_sum);  \
         (day_sum) = NULL)

static KassaAmount
compute_opening_by_dates (Evaluation *self, const KassaObservation *observation)
{
  KassaAmount opening = observation->amount;

  FOREACH_COVERED_SUM (self, observation, sum)
  if (kassa_observation_includes (observation, sum))
    kassa_db_add (self->db, &opening, -sum->amount);
  return opening;
}

static KassaAmount
sum_held_amounts (Evaluation *self, const KassaObservation *observation, gboolean same_day_only)
{
  return kassa_db_get_int (self->db,
                           "SELECT sum (amount) FROM held_amounts WHERE observation = ? AND same_day >= ?",
                           DB_INT (observation->key), DB_INT (same_day_only));
}

/* As an anchor, an observation leaves out what people changed knowing of it. */
static Point
evaluate_observation (Evaluation *self, const KassaObservation *observation)
{
  Point point = { observation, observation->date };
  KassaAmount by_dates = compute_opening_by_dates (self, observation);

  point.as_anchor = by_dates;
  kassa_db_add (self->db, &point.as_anchor, -sum_held_amounts (self, observation, FALSE));
  if (observation->source == KASSA_SOURCE_TYPED)
    point.concurrent = sum_held_amounts (self, observation, TRUE) - observation->total;
  FOREACH_COVERED_SUM (self, observation, sum)
  if (sum->after == observation->key && kassa_observation_includes (observation, sum))
    kassa_db_add (self->db, &point.as_anchor, sum->amount);
  else if (kassa_observation_shares_day (observation, sum) && sum->after != observation->later_key)
    kassa_db_add (self->db, &point.concurrent, sum->amount);
  kassa_db_add (self->db, &point.as_anchor, point.concurrent);

  for (int i = 0; i < MAX_READINGS; i++)
    point.readings[i] = observation->source == KASSA_SOURCE_STATEMENT ? by_dates : point.as_anchor;
  if (observation->source == KASSA_SOURCE_TYPED)
    {
      /* A balance that was read off the bank's website includes only what the bank had booked. */
      KassaObservation as_bank = *observation;

      as_bank.source = KASSA_SOURCE_STATEMENT;
      point.readings[1] = point.as_anchor - point.concurrent;
      point.readings[2] = by_dates;
      as_bank.run_start = kassa_date_add_days (observation->date, 1);
      point.readings[3] = compute_opening_by_dates (self, &as_bank);
      as_bank.run_start = kassa_date_add_days (observation->date, -KASSA_POSTING_DAYS);
      point.readings[4] = compute_opening_by_dates (self, &as_bank);
    }
  return point;
}

static Point
evaluate_run_start (Evaluation *self, const KassaObservation *statement)
{
  KassaObservation start = *statement;
  Point point = { statement, kassa_date_add_days (statement->first_date, -1), TRUE };

  start.date = point.date;
  start.amount -= statement->total;
  point.as_anchor = compute_opening_by_dates (self, &start);
  for (int i = 0; i < MAX_READINGS; i++)
    point.readings[i] = point.as_anchor;
  return point;
}

static int
compare_points (gconstpointer a, gconstpointer b)
{
  return ((const Point *) a)->date - ((const Point *) b)->date;
}

/* A statement may end in the middle of a day, so its balance is not checked once a later one overlaps it. An
 * older reconciliation cannot tell its own marks from later ones. */
static GArray *
list_points (Evaluation *self, const KassaObservation *anchor)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (Point));
  const KassaObservation *first = (const KassaObservation *) self->set->observations->data;
  KassaDate overlapped_from = KASSA_DATE_MAX + 1, last_start = overlapped_from;
  gboolean has_reconciliation = FALSE;

  for (guint i = anchor - first + 1; i-- > 0;)
    {
      const KassaObservation *observation = first + i;
      gboolean is_statement = observation->source == KASSA_SOURCE_STATEMENT;
      gboolean is_reconciliation = observation->source == KASSA_SOURCE_RECONCILIATION;

      if (observation->cover != anchor->cover || (observation != anchor && observation->serial < 0))
        continue;
      if (is_statement ? observation->date < overlapped_from : !(is_reconciliation && has_reconciliation))
        g_array_prepend_vals (points, (Point[]){ evaluate_observation (self, observation) }, 1);
      has_reconciliation |= is_reconciliation;
      if (!is_statement || !observation->first_date)
        continue;
      overlapped_from = MIN (overlapped_from, observation->first_date);
      if (observation->first_date == observation->run_start && observation->first_date < last_start)
        {
          last_start = observation->first_date;
          g_array_prepend_vals (points, (Point[]){ evaluate_run_start (self, observation) }, 1);
        }
    }
  g_array_sort (points, compare_points);
  return points;
}

static gboolean
has_reading (const Point *point, KassaAmount opening)
{
  for (int i = 0; i < MAX_READINGS; i++)
    if (point->readings[i] == opening)
      return TRUE;
  return FALSE;
}

static gboolean
is_accepted (const Evaluation *self, const KassaDiscrepancy *discrepancy)
{
  for (guint i = 0; i < self->set->observations->len; i++)
    {
      const KassaObservation *observation = &g_array_index (self->set->observations, KassaObservation, i);

      if (!g_str_equal (observation->id.text, discrepancy->observation.text)
          && (observation->date <= discrepancy->since || observation->date > discrepancy->until))
        continue;
      for (guint j = 0; j < kassa_json_array_length (observation->accepted); j++)
        if (json_array_get_int_element (observation->accepted, j) == discrepancy->difference)
          return TRUE;
    }
  return FALSE;
}

/* A more specific kind replaces an interval that has the same difference. */
static void
add_discrepancy (Evaluation *self, KassaDiscrepancy discrepancy)
{
  if (discrepancy.kind != KASSA_DISCREPANCY_OUTSTANDING
      && (discrepancy.difference == 0 || is_accepted (self, &discrepancy)))
    return;
  for (guint i = 0; i < self->discrepancies->len; i++)
    {
      KassaDiscrepancy *other = &g_array_index (self->discrepancies, KassaDiscrepancy, i);

      if (other->difference == discrepancy.difference && discrepancy.kind != KASSA_DISCREPANCY_OUTSTANDING
          && discrepancy.kind != KASSA_DISCREPANCY_INTERVAL
          && g_str_equal (other->observation.text, discrepancy.observation.text))
        {
          other->kind = discrepancy.kind;
          return;
        }
    }
  g_array_append_val (self->discrepancies, discrepancy);
}

static gboolean
is_off_budget (const Evaluation *self)
{
  return kassa_db_get_int (self->db, "SELECT off_budget FROM names WHERE key = ?",
                           DB_KEY (g_array_index (self->set->members, KassaId, 0).text));
}

/* Whether the difference between two observations is a change on the later one's day that needs no booking.
 */
static gboolean
is_revaluation_of (const Evaluation *self, const KassaObservation *later, const KassaObservation *earlier)
{
  if (later->is_valuation || earlier->is_valuation)
    return TRUE;
  if (later->date == earlier->date)
    return FALSE;
  if (self->loan_balances)
    return later->source != KASSA_SOURCE_STATEMENT || earlier->source != KASSA_SOURCE_STATEMENT;
  return later->source == KASSA_SOURCE_TYPED && earlier->source <= KASSA_SOURCE_TYPED && is_off_budget (self);
}

/* Typing a balance again on one day corrects it. */
static gboolean
is_correction_of (const Evaluation *self, const KassaObservation *later, const KassaObservation *earlier)
{
  return is_revaluation_of (self, later, earlier)
         || (later->source == KASSA_SOURCE_TYPED && earlier->source <= KASSA_SOURCE_TYPED
             && later->date == earlier->date && g_str_equal (later->follows.text, earlier->id.text)
             && later->follows_amount == earlier->amount);
}

/* Bookings that came after a typed balance were in it if that is what makes it agree with the point before.
 */
static void
choose_reading (Point *point, const Point *previous)
{
  for (int i = 0; i < MAX_ANCHOR_READINGS; i++)
    if (has_reading (previous, point->readings[i]))
      {
        point->readings[0] = point->as_anchor = point->readings[i];
        return;
      }
}

static void
check_point (Evaluation *self, Point *point, const Point *previous, gboolean is_anchor)
{
  const KassaObservation *observation = point->observation;

  if (previous && observation->source == KASSA_SOURCE_TYPED
      && !is_correction_of (self, observation, previous->observation))
    choose_reading (point, previous);
  else if (previous && point->concurrent != 0 && has_reading (previous, point->readings[1]))
    point->readings[0] = point->as_anchor = point->readings[1];

  gboolean agrees = previous
                    && (has_reading (previous, point->readings[0])
                        || (!is_anchor && has_reading (point, previous->readings[0])));
  /* The next point has to agree with the reading that fits, and not with any. */
  KassaAmount fitting =
      agrees && !has_reading (previous, point->readings[0]) ? previous->readings[0] : point->readings[0];
  for (int i = 0; agrees && i < MAX_READINGS; i++)
    point->readings[i] = fitting;
  if (is_anchor && !agrees)
    add_discrepancy (self, (KassaDiscrepancy){ observation->id, KASSA_DISCREPANCY_SAME_DAY, point->date,
                                               point->date, -point->concurrent });
  if (!previous || agrees || is_correction_of (self, observation, previous->observation))
    return;

  KassaAmount difference = point->readings[0];
  kassa_db_add (self->db, &difference, -previous->readings[0]);
  add_discrepancy (
      self,
      (KassaDiscrepancy){ (observation->source == KASSA_SOURCE_OPENING ? previous : point)->observation->id,
                          KASSA_DISCREPANCY_INTERVAL, previous->date, point->date, difference });
}

static void
check_reconciled (Evaluation *self, const KassaObservation *reconciliation)
{
  KassaAmount difference = reconciliation->total;

  FOREACH_COVERED_SUM (self, reconciliation, sum)
  if ((sum->flags & KASSA_SIDE_RECONCILED) && sum->day <= reconciliation->date)
    kassa_db_add (self->db, &difference, -sum->amount);
  add_discrepancy (self, (KassaDiscrepancy){ reconciliation->id, KASSA_DISCREPANCY_RECONCILED,
                                             reconciliation->date, reconciliation->date, difference });
}

static void
check_outstanding (Evaluation *self, const KassaObservation *bank)
{
  KassaDate last_day = kassa_date_add_days (bank->date, -KASSA_POSTING_DAYS);
  KassaDiscrepancy found = { bank->id, KASSA_DISCREPANCY_OUTSTANDING, KASSA_DATE_MAX };

  FOREACH_COVERED_SUM (self, bank, sum)
  if (sum->day <= last_day && !(sum->flags & KASSA_SIDE_LINKED) && sum->after != bank->key
      && !kassa_observation_includes (bank, sum))
    {
      found.since = MIN (found.since, sum->day);
      found.until = MAX (found.until, sum->day);
    }
  if (found.until)
    add_discrepancy (self, found);
}

static gboolean
has_bookings_until (const Evaluation *self, const KassaObservation *observation)
{
  FOREACH_COVERED_SUM (self, observation, sum)
  if (sum->day <= observation->date)
    return TRUE;
  return FALSE;
}

/* `before` is what precedes the first of `points`, and may be NULL. An account that is no debt starts at zero
 * if its first balance is a valuation. */
static void
add_revaluations (Evaluation *self, GArray *points, const Point *before)
{
  const Point zero = { &(KassaObservation){ .source = KASSA_SOURCE_OPENING } };
  const Point *first = &g_array_index (points, Point, 0), *previous = before;
  KassaRevaluation last = { 0 };

  if (!previous && first->observation->is_valuation && !self->is_debt)
    previous = &zero;
  for (const Point *point = first; point < first + points->len; previous = point++)
    {
      if (!previous
          || (point->date != last.date
              && !is_revaluation_of (self, point->observation, previous->observation)))
        continue;
      if (point->date != last.date)
        last.kind = self->is_debt ? KASSA_REVALUATION_CORRECTION
                    : previous->as_anchor == 0 && !has_bookings_until (self, point->observation)
                        ? KASSA_REVALUATION_INITIAL
                        : KASSA_REVALUATION_GAIN;
      last.date = point->date;
      last.amount = point->as_anchor;
      kassa_db_add (self->db, &last.amount, -previous->as_anchor);
      if (last.amount != 0)
        g_array_append_val (self->revaluations, last);
    }
}

/* Of a day's balances only the last counts, except that a valuation leaves a typed balance standing. */
static void
list_loan_balances (Evaluation *self, GArray *points)
{
  g_array_set_size (self->loan_balances, 0);
  for (guint i = 0; i < points->len; i++)
    {
      const Point *point = &g_array_index (points, Point, i);
      KassaLoanBalance balance = { point->observation, point->as_anchor, point->concurrent != 0 };

      if (i == points->len - 1
          || (!point->is_start
              && (point[1].date != point->date
                  || point[1].observation->is_valuation > point->observation->is_valuation)))
        g_array_append_val (self->loan_balances, balance);
    }
}

static KassaAmount evaluate_members (Evaluation *self, guint64 members, guint64 excluded_cover,
                                     gboolean *is_known);

static KassaAmount
evaluate_anchor (Evaluation *self, const KassaObservation *anchor)
{
  g_autoptr (GArray) points = list_points (self, anchor);
  const Point *previous = NULL, *previous_statement = NULL;
  const KassaObservation *newest_bank = NULL;
  Point before_merge = { .observation = &(KassaObservation){ .source = KASSA_SOURCE_OPENING } };
  gboolean is_known = FALSE;

  /* The first balance of a merged account is checked against the sum of its members. */
  before_merge.as_anchor = evaluate_members (self, anchor->cover, anchor->cover, &is_known);
  for (int i = 0; i < MAX_READINGS; i++)
    before_merge.readings[i] = before_merge.as_anchor;
  previous = is_known ? &before_merge : NULL;

  for (guint i = 0; i < points->len; i++)
    {
      Point *point = &g_array_index (points, Point, i);
      const KassaObservation *observation = point->observation;
      gboolean is_statement = observation->source == KASSA_SOURCE_STATEMENT;

      check_point (self, point,
                   is_statement && !point->is_start && previous_statement ? previous_statement : previous,
                   i == points->len - 1);
      if (observation->source == KASSA_SOURCE_RECONCILIATION)
        check_reconciled (self, observation);
      previous = point;
      previous_statement = is_statement ? point : previous_statement;
      newest_bank = observation->source >= KASSA_SOURCE_STATEMENT ? observation : newest_bank;
    }

  if (self->loan_balances)
    list_loan_balances (self, points);
  else
    add_revaluations (self, points, is_known ? &before_merge : NULL);

  const Point *last = &g_array_index (points, Point, points->len - 1);
  if (anchor->source == KASSA_SOURCE_STATEMENT)
    add_discrepancy (self, (KassaDiscrepancy){ anchor->id, KASSA_DISCREPANCY_MOVED, anchor->date,
                                               anchor->date, last->readings[0] - last->as_anchor });
  if (newest_bank)
    check_outstanding (self, newest_bank);
  return last->as_anchor;
}

static KassaAmount
evaluate_members (Evaluation *self, guint64 members, guint64 excluded_cover, gboolean *is_known)
{
  KassaAmount opening = 0;

  for (const KassaObservation *anchor;
       (anchor = kassa_observation_set_find_newest (self->set, members, excluded_cover));
       members &= ~anchor->cover)
    {
      kassa_db_add (self->db, &opening, evaluate_anchor (self, anchor));
      *is_known |= anchor->serial >= 0;
    }
  return opening;
}

static void
result_clear (KassaBalanceResult *self)
{
  g_array_unref (self->discrepancies);
  g_array_unref (self->revaluations);
  g_array_unref (self->payments);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaBalanceResult, result_clear)

static gboolean
is_debt (KassaDb *db, const char *account)
{
  g_autoptr (KassaRecord) record = kassa_record_load_stored (db, KASSA_RECORD_ACCOUNT, account);

  return record
         && kassa_account_kind_is_debt (
             kassa_account_kind_from_string (KASSA_GET (record->fields, account, kind)));
}

static KassaBalanceResult
compute_result (KassaDb *db, const char *account)
{
  g_autoptr (KassaObservationSet) set = kassa_observation_set_load (db, account);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GArray) terms = kassa_loan_terms_load (db, account);
  g_autoptr (GArray) balances = terms->len > 0 ? g_array_new (FALSE, FALSE, sizeof (KassaLoanBalance)) : NULL;
  KassaBalanceResult result = { .has_loan_terms = terms->len > 0,
                                .discrepancies = g_array_new (FALSE, FALSE, sizeof (KassaDiscrepancy)),
                                .revaluations = g_array_new (FALSE, FALSE, sizeof (KassaRevaluation)),
                                .payments = g_array_new (FALSE, FALSE, sizeof (KassaLoanPayment)) };
  Evaluation evaluation = {
    db, set, rows, result.discrepancies, result.revaluations, is_debt (db, account), balances
  };
  const KassaObservation *newest = kassa_observation_set_find_newest (set, G_MAXUINT64, 0);

  if (!newest)
    return result;
  load_rows (&evaluation);
  result.opening = evaluate_members (&evaluation, G_MAXUINT64, 0, &(gboolean){ FALSE });
  result.confirmed = newest->date;
  if (!balances)
    return result;

  /* Merged loans that have no common balance yet have the sum of theirs. */
  if (kassa_observation_set_find_newest (set, ~newest->cover, 0))
    g_array_append_vals (g_array_set_size (balances, 0), &(KassaLoanBalance){ newest, result.opening }, 1);
  kassa_loan_interest_derive (db, account, terms, balances, &result);
  return result;
}

static GArray *
load_revaluations (KassaDb *db, const char *account)
{
  GArray *revaluations = NULL;
  g_autoptr (KassaQuery) query =
      kassa_db_query (db, "SELECT day, kind, amount FROM revaluations WHERE account = ?", DB_KEY (account));

  while (kassa_query_next (query))
    {
      KassaRevaluation row = { kassa_query_int (query, 0), kassa_query_int (query, 1),
                               kassa_query_int (query, 2) };

      revaluations =
          g_array_append_val (revaluations ? revaluations : g_array_new (FALSE, FALSE, sizeof row), row);
    }
  return revaluations;
}

KassaOpening
kassa_opening_load (KassaDb *db, const char *account)
{
  g_autoptr (KassaQuery) cached =
      kassa_db_query (db, "SELECT amount, confirmed FROM openings WHERE account = ?", DB_KEY (account));

  if (kassa_query_next (cached))
    return (KassaOpening){ kassa_query_int (cached, 0), kassa_query_int (cached, 1),
                           load_revaluations (db, account) };

  g_auto (KassaBalanceResult) result = compute_result (db, account);
  return (KassaOpening){ result.opening, result.confirmed,
                         result.revaluations->len > 0 ? g_array_ref (result.revaluations) : NULL };
}

void
kassa_openings_refresh (KassaDb *db)
{
  g_autoptr (KassaQuery) outdated = kassa_db_query (
      db,
      "SELECT id FROM names WHERE type = 'account' AND NOT deleted AND key NOT IN (SELECT account FROM openings)");

  while (kassa_query_next (outdated))
    {
      const char *account = kassa_query_text (outdated, 0);
      g_auto (KassaBalanceResult) result = compute_result (db, account);

      kassa_db_run (db, "INSERT INTO openings VALUES (?, ?, ?, ?)", DB_KEY (account), DB_INT (result.opening),
                    DB_INT (result.confirmed),
                    DB_INT (result.has_loan_terms ? KASSA_DATE_MAX : result.confirmed));
      kassa_revaluations_store (db, account, &result);
      kassa_db_run (db, "DELETE FROM discrepancies WHERE account = ?", DB_KEY (account));
      for (guint i = 0; i < result.discrepancies->len; i++)
        {
          const KassaDiscrepancy *found = &g_array_index (result.discrepancies, KassaDiscrepancy, i);

          kassa_db_run (db, "INSERT INTO discrepancies VALUES (?, ?, ?, ?, ?, ?)", DB_KEY (account),
                        DB_TEXT (found->observation.text), DB_INT (found->kind), DB_INT (found->since),
                        DB_INT (found->until), DB_INT (found->difference));
        }
    }
}

static void
refresh_before_commit (KassaTransaction *transaction)
{
  /* Each page of a download would outdate them again. */
  if (kassa_sync_state_get_stage (transaction->db) != KASSA_STAGE_DOWNLOADING)
    kassa_openings_refresh (transaction->db);
}

const KassaFeature kassa_balances_feature = {
  kassa_balance_index_record,
  "DELETE FROM account_days; DELETE FROM observations; DELETE FROM periods; DELETE FROM held_amounts;"
  "DELETE FROM openings; DELETE FROM discrepancies; DELETE FROM loan_terms;"
  "DELETE FROM revaluations; DELETE FROM loan_payments",
  refresh_before_commit,
};
