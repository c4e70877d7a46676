#pragma once

#include "model/forecast/kassa-trials.h"
#include "store/accounts/kassa-accounts.h"

#define KASSA_MAX_FORECAST_MONTHS 60
#define KASSA_MAX_FORECAST_ACCOUNTS 100

typedef struct
{
  KassaDate today;
  KassaDate until;      /* 0 for the day before payday */
  gboolean with_budget; /* adds the budget's everyday spending */
  /* The remaining members are for kassa_forecast_load() only. */
  guint account_count; /* 0 for all open accounts in the budget */
  KassaKey accounts[KASSA_MAX_FORECAST_ACCOUNTS];
  guint trial_count;
  KassaTrial trials[KASSA_MAX_TRIALS];
  KassaAmount reserve; /* the balance that trials must leave */
} KassaForecastRequest;

/* The balance of one or more accounts from today on, from their future bookings and their schedules. What is
 * overdue counts today. */
typedef struct
{
  KassaId id;    /* the account's; empty for several */
  char *account; /* its name; NULL for several */
  KassaAccountKind kind;
  const KassaCurrency *currency; /* the book's, if the accounts differ in theirs */
  /* The first day of the next budget period. If periods are calendar months, it is the date of the largest
   * scheduled income in these accounts, if there is one. */
  KassaDate payday;
  GArray *points;   /* KassaForecastPoint for each day, with any trials */
  GArray *baseline; /* the same without the trials; NULL if there are none */
  KassaForecastPoint lowest;
  KassaDate first_negative_date; /* or 0 */
  gboolean changes;              /* whether the balance leaves today's */
  KassaVerdict verdict;          /* of the trials */
  KassaMissingRate missing;
} KassaForecast;

void kassa_forecast_free (KassaForecast *self);
/* The last day that a forecast from `today` may have. */
KassaDate kassa_forecast_get_max_date (KassaDate today);
/* Fails if the request's end, or a trial's date, is out of range. */
gboolean kassa_forecast_request_check (const KassaForecastRequest *self, GError **error);
gboolean kassa_forecast_request_includes (const KassaForecastRequest *self, const KassaAccount *account);
/* That of its forecast, its trials and its reserve. */
const KassaCurrency *kassa_forecast_request_get_currency (const KassaForecastRequest *self, KassaDb *db);
/* The sum of the request's accounts. With trials, it runs a year past the last one's date at least. */
KassaForecast *kassa_forecast_load (KassaDb *db, const KassaForecastRequest *request);
KassaForecast *kassa_book_load_forecast (KassaBook *book, const KassaForecastRequest *request);
/* A KassaForecast for each open account. Up to payday, only the bank accounts in the budget and the accounts
 * that are due to change have one. */
GPtrArray *kassa_forecasts_load (KassaDb *db, const KassaForecastRequest *request);
GPtrArray *kassa_book_load_forecasts (KassaBook *book, const KassaForecastRequest *request);
/* Those up to payday, with everyday spending. */
GListModel *kassa_forecast_list_new (KassaBook *book, KassaDate today);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaForecast, kassa_forecast_free)
