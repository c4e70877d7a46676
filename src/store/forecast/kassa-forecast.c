#include "store/forecast/kassa-forecast.h"

#include "model/kassa-error.h"
#include "store/accounts/kassa-loans.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"
#include "store/budget/kassa-budget.h"
#include "store/forecast/kassa-everyday-spending.h"
#include "store/schedules/kassa-schedules.h"

#include <glib/gi18n.h>

/* Far enough to find a monthly salary whose next one has been booked early. */
#define PAYDAY_SEARCH_DAYS 62

/* The projections of all open accounts. */
typedef struct
{
  KassaDb *db;
  KassaDate today;
  GPtrArray *accounts, *plans;
  GPtrArray *projections; /* a KassaProjection for each account */
  KassaKey *keys;         /* likewise */
} Outlook;

static void
outlook_clear (Outlook *self)
{
  g_ptr_array_unref (self->accounts);
  g_ptr_array_unref (self->plans);
  g_ptr_array_unref (self->projections);
  g_free (self->keys);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outlook, outlook_clear)

void
kassa_forecast_free (KassaForecast *self)
{
  g_free (self->account);
  g_array_unref (self->points);
  g_clear_pointer (&self->baseline, g_array_unref);
  g_free (self);
}

KassaDate
kassa_forecast_get_max_date (KassaDate today)
{
  return kassa_month_last_day (kassa_month_add (kassa_date_get_month (today), KASSA_MAX_FORECAST_MONTHS));
}

static gboolean
check_date (KassaDate date, KassaDate today, GError **error)
{
  return (date >= today && date <= kassa_forecast_get_max_date (today))
         || kassa_fail (error, KASSA_ERROR_LIMIT,
                        _ ("The date %s is outside the forecast, which runs from %s to %s"),
                        kassa_date_to_iso (date).text, kassa_date_to_iso (today).text,
                        kassa_date_to_iso (kassa_forecast_get_max_date (today)).text);
}

gboolean
kassa_forecast_request_check (const KassaForecastRequest *self, GError **error)
{
  for (guint i = 0; i < self->trial_count; i++)
    if (!check_date (self->trials[i].date, self->today, error))
      return FALSE;
  return !self->until || check_date (self->until, self->today, error);
}

/* NULL for an account that is not open. */
static KassaProjection *
find_projection (const Outlook *self, KassaKey account)
{
  for (guint i = 0; i < self->accounts->len; i++)
    if (self->keys[i] == account)
      return self->projections->pdata[i];
  return NULL;
}

static void
add_future_bookings (const Outlook *self, KassaDate last_day)
{
  g_autoptr (KassaQuery) postings =
      kassa_db_query (self->db, "SELECT account, day, amount FROM postings WHERE day > ? AND day <= ?",
                      DB_INT (self->today), DB_INT (last_day));

  while (kassa_query_next (postings))
    {
      KassaProjection *projection = find_projection (self, kassa_query_int (postings, 0));

      if (projection)
        kassa_projection_add (projection, kassa_query_int (postings, 1), kassa_query_int (postings, 2));
    }
}

static void
add_plan (const Outlook *self, const KassaSchedulePlan *plan)
{
  KassaBooking booking = kassa_booking_view (plan->record->fields);

  for (int side = 0; side < booking.n_sides; side++)
    {
      KassaProjection *projection = find_projection (self, kassa_id_get_key (booking.sides[side].account));

      for (guint i = 0; projection && i < plan->dates->len; i++)
        kassa_projection_add (projection, g_array_index (plan->dates, KassaDate, i),
                              booking.sides[side].amount);
    }
}

/* One date of a scheduled transfer into a loan. */
typedef struct
{
  KassaDate date;            /* today if it is overdue */
  KassaAmount amount;        /* in the loan's currency */
  KassaKey source;           /* the paying account */
  KassaAmount source_amount; /* positive, in its currency */
} LoanPayment;

static int
compare_loan_payments (gconstpointer a, gconstpointer b)
{
  return ((const LoanPayment *) a)->date - ((const LoanPayment *) b)->date;
}

/* A transfer part of a split is all principal, so it is not listed. */
static GArray *
list_loan_payments (const Outlook *self, const KassaAccount *loan)
{
  GArray *payments = g_array_new (FALSE, FALSE, sizeof (LoanPayment));

  for (guint i = 0; i < self->plans->len; i++)
    {
      const KassaSchedulePlan *plan = self->plans->pdata[i];
      KassaBooking booking = kassa_booking_view (plan->record->fields);
      int side = booking.is_transfer ? kassa_booking_find_side (&booking, loan->id.text) : -1;

      for (guint j = 0; side >= 0 && booking.sides[side].amount > 0 && j < plan->dates->len; j++)
        {
          LoanPayment payment = { MAX (g_array_index (plan->dates, KassaDate, j), self->today),
                                  booking.sides[side].amount, kassa_id_get_key (booking.sides[!side].account),
                                  -booking.sides[!side].amount };

          g_array_append_val (payments, payment);
        }
    }
  g_array_sort (payments, compare_loan_payments);
  return payments;
}

/* Takes `excess` of `payment` out of the loan's projection, and returns it to the paying account's. */
static void
cancel_excess (const Outlook *self, KassaProjection *projection, const LoanPayment *payment,
               KassaAmount excess)
{
  KassaProjection *source = find_projection (self, payment->source);
  KassaAmount refund = 0;

  kassa_projection_add (projection, payment->date, -excess);
  if (source
      && kassa_rate_convert ((KassaRate){ payment->amount, payment->source_amount }, excess, &refund, NULL))
    kassa_projection_add (source, payment->date, refund);
}

/* A month's first payment into a loan pays its interest, and only the rest lowers the debt. Payments end with
 * the debt. */
static void
apply_loan_terms (const Outlook *self, guint account_index)
{
  const KassaAccount *account = self->accounts->pdata[account_index];
  KassaProjection *projection = self->projections->pdata[account_index];
  g_autoptr (KassaLoanStatus) status = kassa_loan_status_load (self->db, account);
  g_autoptr (GArray) payments = list_loan_payments (self, account);
  KassaMonth next_period = status->next_period;

  for (guint i = 0; i < status->payments->len; i++)
    {
      const KassaInstalment *booked = &g_array_index (status->payments, KassaInstalment, i);

      if (booked->date > self->today)
        kassa_projection_add (projection, booked->date, -booked->interest);
    }

  /* The balance that the scheduled payments start from, which already has all future bookings. */
  KassaAmount balance = -status->debt;
  for (guint i = 0; i < payments->len; i++)
    {
      const LoanPayment *payment = &g_array_index (payments, LoanPayment, i);
      KassaMonth period = kassa_loan_find_period (&(KassaLoan){ .due_day = status->due_day }, payment->date);

      if (period >= next_period)
        {
          KassaAmount interest = kassa_loan_status_compute_interest (status, -balance, payment->date);

          kassa_projection_add (projection, payment->date, -interest);
          kassa_db_add (self->db, &balance, -interest);
          next_period = kassa_month_add (period, 1);
        }
      kassa_db_add (self->db, &balance, payment->amount);
      if (balance > 0 && kassa_loan_status_is_tracked (status))
        {
          KassaAmount excess = MIN (balance, payment->amount);

          cancel_excess (self, projection, payment, excess);
          balance -= excess;
        }
    }
}

static GPtrArray *
load_open_accounts (KassaDb *db)
{
  GPtrArray *accounts = kassa_accounts_load (db);

  for (guint i = accounts->len; i-- > 0;)
    if (((KassaAccount *) accounts->pdata[i])->archived || ((KassaAccount *) accounts->pdata[i])->orphaned)
      g_ptr_array_remove_index (accounts, i);
  return accounts;
}

static void
outlook_init (Outlook *self, KassaDb *db, const KassaForecastRequest *request, KassaDate until)
{
  KassaDate last_day = MAX (until, kassa_date_add_days (request->today, PAYDAY_SEARCH_DAYS));

  if (!until)
    last_day = MAX (last_day, kassa_budget_get_period (db, request->today).last_day);
  *self = (Outlook){
    db,
    request->today,
    load_open_accounts (db),
    kassa_schedule_plans_load (
        db, kassa_date_add_days (last_day, request->with_budget ? KASSA_BILL_LOOKAHEAD_DAYS : 0)),
    g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_projection_free),
  };
  self->keys = g_new (KassaKey, self->accounts->len);
  for (guint i = 0; i < self->accounts->len; i++)
    {
      const KassaAccount *account = self->accounts->pdata[i];

      self->keys[i] = kassa_id_get_key (account->id.text);
      g_ptr_array_add (self->projections,
                       kassa_projection_new (self->today, last_day,
                                             kassa_account_get_balance_on (db, account, self->today)));
    }
  add_future_bookings (self, last_day);
  for (guint i = 0; i < self->plans->len; i++)
    add_plan (self, self->plans->pdata[i]);
  for (guint i = 0; i < self->accounts->len; i++)
    if (((const KassaAccount *) self->accounts->pdata[i])->kind == KASSA_ACCOUNT_LOAN)
      apply_loan_terms (self, i);
  if (request->with_budget)
    kassa_everyday_spending_apply (db, self->plans, self->accounts, self->projections);
}

/* What one date of the plan adds to the accounts whose element of `selected` is set. */
static KassaAmount
get_effect (const Outlook *self, const KassaSchedulePlan *plan, const gboolean *selected)
{
  KassaBooking booking = kassa_booking_view (plan->record->fields);
  KassaAmount effect = 0;

  for (int side = 0; side < booking.n_sides; side++)
    {
      KassaKey account = kassa_id_get_key (booking.sides[side].account);

      for (guint i = 0; i < self->accounts->len; i++)
        effect += selected[i] && self->keys[i] == account ? booking.sides[side].amount : 0;
    }
  return effect;
}

static KassaDate
find_payday (const Outlook *self, const gboolean *selected)
{
  KassaBudgetPeriod period = kassa_budget_get_period (self->db, self->today);
  KassaDate payday = kassa_date_add_days (period.last_day, 1),
            limit = kassa_date_add_days (self->today, PAYDAY_SEARCH_DAYS);
  KassaAmount largest = 0;

  for (guint i = 0; kassa_budget_period_is_calendar_month (period) && i < self->plans->len; i++)
    {
      const KassaSchedulePlan *plan = self->plans->pdata[i];
      KassaAmount effect = get_effect (self, plan, selected);

      for (guint j = 0; effect > 0 && j < plan->dates->len; j++)
        {
          KassaDate date = g_array_index (plan->dates, KassaDate, j);

          if (date > self->today && date <= limit
              && (effect > largest || (effect == largest && date < payday)))
            {
              largest = effect;
              payday = date;
            }
        }
    }
  return payday;
}

static const KassaCurrency *
choose_currency (KassaDb *db, const GPtrArray *accounts, const gboolean *selected)
{
  const KassaCurrency *currency = NULL;

  for (guint i = 0; i < accounts->len; i++)
    if (selected[i] && currency && currency != ((const KassaAccount *) accounts->pdata[i])->currency)
      return kassa_settings_get_currency (db);
    else if (selected[i])
      currency = ((const KassaAccount *) accounts->pdata[i])->currency;
  return currency ? currency : kassa_settings_get_currency (db);
}

/* -1 unless exactly one account is selected. */
static int
find_only_index (const gboolean *selected, guint count)
{
  int found = -1;

  for (guint i = 0; i < count; i++)
    if (selected[i] && found >= 0)
      return -1;
    else if (selected[i])
      found = (int) i;
  return found;
}

/* The points up to `last_day`. Another currency is converted at today's rate. */
static GArray *
sum_points (const Outlook *self, const gboolean *selected, KassaDate last_day, KassaForecast *forecast)
{
  g_autoptr (KassaRates) rates = kassa_rates_new (self->db);
  g_autoptr (KassaProjection) sum = kassa_projection_new (self->today, last_day, 0);

  for (guint i = 0; i < self->accounts->len; i++)
    {
      const KassaCurrency *currency = ((const KassaAccount *) self->accounts->pdata[i])->currency;
      const KassaProjection *projection = self->projections->pdata[i];

      sum->overflowed |= selected[i] && projection->overflowed;
      for (int day = 0; selected[i] && day < sum->day_count; day++)
        if (currency == forecast->currency)
          kassa_db_add (self->db, &sum->changes[day], projection->changes[day]);
        else if (projection->changes[day] != 0)
          kassa_rates_add (rates, &sum->changes[day], projection->changes[day], currency->code, self->today);
    }
  forecast->missing = kassa_rates_get_missing (rates);

  GArray *points = kassa_projection_list_points (sum);
  if (sum->overflowed)
    kassa_db_take_error (self->db, g_error_new_literal (KASSA_ERROR, KASSA_ERROR_LIMIT,
                                                        _ ("The forecast’s balance is too large")));
  return points;
}

static void
analyze_points (KassaForecast *self)
{
  self->lowest = kassa_points_find_lowest (self->points);
  for (guint i = self->points->len; i-- > 0;)
    {
      const KassaForecastPoint *point = &g_array_index (self->points, KassaForecastPoint, i);

      self->changes |= point->balance != self->lowest.balance;
      self->first_negative_date = point->balance < 0 ? point->date : self->first_negative_date;
    }
}

static KassaForecast *
build_forecast (const Outlook *outlook, const gboolean *selected, KassaDate until)
{
  KassaForecast *self = g_new0 (KassaForecast, 1);
  int index = find_only_index (selected, outlook->accounts->len);

  if (index >= 0)
    {
      const KassaAccount *account = outlook->accounts->pdata[index];

      self->id = account->id;
      self->account = g_strdup (account->name);
      self->kind = account->kind;
    }
  self->currency = choose_currency (outlook->db, outlook->accounts, selected);
  self->payday = find_payday (outlook, selected);
  self->points = sum_points (outlook, selected, until ? until : kassa_date_add_days (self->payday, -1), self);
  return self;
}

gboolean
kassa_forecast_request_includes (const KassaForecastRequest *self, const KassaAccount *account)
{
  for (guint i = 0; i < self->account_count; i++)
    if (self->accounts[i] == kassa_id_get_key (account->id.text))
      return TRUE;
  return self->account_count == 0 && !account->off_budget;
}

/* Returns whether the request includes it, for each of `accounts`. */
static gboolean *
select_accounts (const KassaForecastRequest *request, const GPtrArray *accounts)
{
  gboolean *selected = g_new (gboolean, accounts->len);

  for (guint i = 0; i < accounts->len; i++)
    selected[i] = kassa_forecast_request_includes (request, accounts->pdata[i]);
  return selected;
}

const KassaCurrency *
kassa_forecast_request_get_currency (const KassaForecastRequest *self, KassaDb *db)
{
  g_autoptr (GPtrArray) accounts = load_open_accounts (db);
  g_autofree gboolean *selected = select_accounts (self, accounts);

  return choose_currency (db, accounts, selected);
}

KassaForecast *
kassa_forecast_load (KassaDb *db, const KassaForecastRequest *request)
{
  KASSA_HOLD_SNAPSHOT (db);
  KassaDate until = request->until, max_date = kassa_forecast_get_max_date (request->today);
  g_auto (Outlook) outlook;

  for (guint i = 0; i < request->trial_count; i++)
    until = MAX (until,
                 MIN (kassa_date_add_days (request->trials[i].date, KASSA_TRIAL_LOOKAHEAD_DAYS), max_date));

  KassaDate last_day =
      request->trial_count > 0 ? kassa_date_add_days (max_date, KASSA_TRIAL_LOOKAHEAD_DAYS) : until;
  outlook_init (&outlook, db, request, last_day);

  g_autofree gboolean *selected = select_accounts (request, outlook.accounts);
  KassaForecast *self = build_forecast (&outlook, selected, last_day);
  if (request->trial_count > 0)
    {
      self->verdict =
          kassa_trials_judge (request->trials, request->trial_count, self->points, until, request->reserve);
      g_array_set_size (self->points, kassa_date_days_between (request->today, until) + 1);
      self->baseline = g_array_copy (self->points);
      kassa_trials_apply (request->trials, request->trial_count, self->points);
    }
  analyze_points (self);
  return self;
}

KassaForecast *
kassa_book_load_forecast (KassaBook *book, const KassaForecastRequest *request)
{
  return kassa_forecast_load (kassa_book_get_db (book), request);
}

GPtrArray *
kassa_forecasts_load (KassaDb *db, const KassaForecastRequest *request)
{
  KASSA_HOLD_SNAPSHOT (db);
  GPtrArray *forecasts = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_forecast_free);
  g_auto (Outlook) outlook;

  outlook_init (&outlook, db, request, request->until);

  g_autofree gboolean *selected = g_new0 (gboolean, outlook.accounts->len);
  for (guint i = 0; i < outlook.accounts->len; i++)
    {
      const KassaAccount *account = outlook.accounts->pdata[i];

      selected[i] = TRUE;
      g_autoptr (KassaForecast) forecast = build_forecast (&outlook, selected, request->until);
      selected[i] = FALSE;
      analyze_points (forecast);
      forecast->changes |=
          forecast->lowest.balance != kassa_account_get_balance_on (db, account, request->today);
      if (request->until || forecast->changes
          || (account->kind == KASSA_ACCOUNT_BANK && !account->off_budget))
        g_ptr_array_add (forecasts, g_steal_pointer (&forecast));
    }
  return forecasts;
}

GPtrArray *
kassa_book_load_forecasts (KassaBook *book, const KassaForecastRequest *request)
{
  return kassa_forecasts_load (kassa_book_get_db (book), request);
}

static GPtrArray *
load_until_payday (KassaDb *db, gconstpointer today)
{
  return kassa_forecasts_load (db,
                               &(KassaForecastRequest){ *(const KassaDate *) today, .with_budget = TRUE });
}

GListModel *
kassa_forecast_list_new (KassaBook *book, KassaDate today)
{
  static const KassaListQuery query = { KASSA_TOPIC_BUDGET, (GDestroyNotify) kassa_forecast_free,
                                        .load_with = load_until_payday };

  return kassa_query_list_new_with (book, &query, &today, sizeof today);
}
