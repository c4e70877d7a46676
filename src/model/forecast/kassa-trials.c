#include "model/forecast/kassa-trials.h"

#define POINT(points, index) g_array_index ((points), KassaForecastPoint, (index))

/* Iterates over the payments of all trials, day by day. */
typedef struct
{
  const KassaTrial *trials;
  guint trial_count;
  struct
  {
    KassaRecurrence rule;
    int paid_count;
    KassaDate next_date; /* 0 after the last payment */
  } states[KASSA_MAX_TRIALS];
  KassaAmount total;
} Cursor;

static void
cursor_init (Cursor *self, const KassaTrial *trials, guint trial_count, int expense_delay_days)
{
  *self = (Cursor){ trials, MIN (trial_count, KASSA_MAX_TRIALS) };
  for (guint i = 0; i < self->trial_count; i++)
    {
      KassaDate date = kassa_date_add_days (trials[i].date, trials[i].amount < 0 ? expense_delay_days : 0);

      self->states[i].rule = (KassaRecurrence){ date, trials[i].interval_months, KASSA_UNIT_MONTH };
      self->states[i].next_date = date;
    }
}

/* Returns the sum of all payments up to `date`, which must not decrease between calls. */
static KassaAmount
cursor_advance (Cursor *self, KassaDate date)
{
  for (guint i = 0; i < self->trial_count; i++)
    while (self->states[i].next_date && self->states[i].next_date <= date)
      {
        const KassaTrial *trial = &self->trials[i];
        int paid_count = ++self->states[i].paid_count;

        self->total += trial->amount;
        self->states[i].next_date = trial->interval_months == 0 || paid_count == trial->payment_count
                                        ? 0
                                        : kassa_recurrence_get_nominal (&self->states[i].rule, paid_count);
      }
  return self->total;
}

/* Saturates where 64 bits would overflow. */
static KassaAmount
add_amounts (KassaAmount balance, KassaAmount amount)
{
  KassaAmount sum;

  return !__builtin_add_overflow (balance, amount, &sum) ? sum : amount < 0 ? G_MININT64 : G_MAXINT64;
}

void
kassa_trials_apply (const KassaTrial *trials, guint trial_count, GArray *points)
{
  Cursor cursor;

  cursor_init (&cursor, trials, trial_count, 0);
  for (guint i = 0; i < points->len; i++)
    POINT (points, i).balance =
        add_amounts (POINT (points, i).balance, cursor_advance (&cursor, POINT (points, i).date));
}

typedef struct
{
  const KassaTrial *trials;
  guint trial_count;
  const GArray *points;
  int first_index, last_index; /* of the first payments of the earliest and the latest expense */
  int until_index;
} Search;

/* Returns early with the first point below `lower_bound`. */
static KassaForecastPoint
find_lowest (const Search *search, int delay_days, KassaAmount lower_bound)
{
  int end = MAX (search->until_index, search->last_index + delay_days + KASSA_TRIAL_LOOKAHEAD_DAYS);
  KassaForecastPoint lowest = { 0, G_MAXINT64 };
  Cursor cursor;

  cursor_init (&cursor, search->trials, search->trial_count, delay_days);
  end = MIN (end, (int) search->points->len - 1);
  for (int i = search->first_index + delay_days; i <= end && lowest.balance >= lower_bound; i++)
    {
      KassaForecastPoint point = POINT (search->points, i);

      point.balance = add_amounts (point.balance, cursor_advance (&cursor, point.date));
      if (point.balance < lowest.balance || !lowest.date)
        lowest = point;
    }
  return lowest;
}

KassaVerdict
kassa_trials_judge (const KassaTrial *trials, guint trial_count, const GArray *points, KassaDate until,
                    KassaAmount reserve)
{
  KassaDate today = POINT (points, 0).date;
  Search search = { trials, trial_count, points, G_MAXINT, 0, kassa_date_days_between (today, until) };

  for (guint i = 0; i < trial_count; i++)
    if (trials[i].amount < 0)
      {
        search.first_index = MIN (search.first_index, kassa_date_days_between (today, trials[i].date));
        search.last_index = MAX (search.last_index, kassa_date_days_between (today, trials[i].date));
      }

  gboolean has_expense = search.first_index != G_MAXINT;
  search.first_index = has_expense ? search.first_index : 0;

  KassaVerdict verdict = { .lowest = find_lowest (&search, 0, G_MININT64) };
  verdict.fits = verdict.lowest.balance >= reserve;
  for (int delay = verdict.fits ? -search.first_index : 1;
       has_expense && !verdict.earliest_date
       && search.last_index + delay + KASSA_TRIAL_LOOKAHEAD_DAYS < (int) points->len;
       delay++)
    if (find_lowest (&search, delay, reserve).balance >= reserve)
      verdict.earliest_date = POINT (points, search.first_index + delay).date;
  return verdict;
}
