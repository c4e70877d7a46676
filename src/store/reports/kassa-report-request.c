#include "store/reports/kassa-report-request.h"

#include "model/kassa-period.h"
#include "store/budget/kassa-budget-calendar.h"

const char *const kassa_report_kind_names[] = { "spending",  "groups", "payees", "tags",
                                                "accounts",  "people", "flow",   "income",
                                                "net-worth", "trend",  NULL };
const char *const kassa_report_preset_names[] = { "custom",   "this-month", "last-month", "3-months",
                                                  "6-months", "12-months",  "this-year",  "last-year",
                                                  "all",      NULL };
const char *const kassa_report_interval_names[] = { "total", "month", "quarter", "year", NULL };

void
kassa_report_request_set_search (KassaReportRequest *self, const char *text)
{
  g_utf8_strncpy (self->search, text ? text : "", KASSA_MAX_NAME_LENGTH);
}

static void
set_budget_month (KassaReportRequest *self, KassaDb *db, KassaDate today)
{
  KassaBudgetPeriod period = kassa_budget_get_period (db, today);

  if (self->preset == KASSA_PRESET_LAST_MONTH)
    period = kassa_budget_get_period (db, kassa_date_add_days (period.first_day, -1));
  if (!kassa_period_length_equal (period.length, KASSA_MONTHLY))
    return;
  self->from = period.first_day;
  self->to = period.last_day;
}

static void
apply_preset (KassaReportRequest *self, KassaDb *db, KassaDate today)
{
  KassaMonth month = kassa_date_get_month (today), january = month / 100 * 100 + 1;
  const struct
  {
    KassaMonth first;
    int month_count;
  } spans[] = {
    [KASSA_PRESET_THIS_MONTH] = { month, 1 },
    [KASSA_PRESET_LAST_MONTH] = { kassa_month_add (month, -1), 1 },
    [KASSA_PRESET_3_MONTHS] = { kassa_month_add (month, -2), 3 },
    [KASSA_PRESET_6_MONTHS] = { kassa_month_add (month, -5), 6 },
    [KASSA_PRESET_12_MONTHS] = { kassa_month_add (month, -11), 12 },
    [KASSA_PRESET_THIS_YEAR] = { january, 12 },
    [KASSA_PRESET_LAST_YEAR] = { january - 100, 12 },
  };

  self->from = self->to = 0;
  if (self->preset == KASSA_PRESET_ALL_TIME)
    return;
  self->from = kassa_month_first_day (spans[self->preset].first);
  self->to =
      kassa_month_last_day (kassa_month_add (spans[self->preset].first, spans[self->preset].month_count - 1));
  if (spans[self->preset].month_count == 1)
    set_budget_month (self, db, today);
}

static void
complete_dates (KassaReportRequest *self, KassaDb *db, KassaDate today)
{
  if (!self->to)
    self->to =
        MAX (today, (KassaDate) kassa_db_get_int (db, "SELECT day FROM postings ORDER BY day DESC LIMIT 1"));
  if (self->kind == KASSA_REPORT_NET_WORTH)
    self->to = MIN (self->to, kassa_month_last_day (kassa_date_get_month (today)));
  if (!self->from)
    {
      KassaDate first = kassa_postings_get_first_date (db, NULL);

      self->from = kassa_month_first_day (kassa_date_get_month (first ? first : self->to));
    }
  if (self->kind == KASSA_REPORT_NET_WORTH && self->from > self->to)
    self->from = kassa_month_first_day (kassa_date_get_month (self->to));
  self->from = MIN (self->from, self->to);
}

void
kassa_report_request_resolve (KassaReportRequest *self, KassaDb *db, KassaDate today)
{
  if (self->preset != KASSA_PRESET_NONE)
    apply_preset (self, db, today);
  complete_dates (self, db, today);
  if (self->kind == KASSA_REPORT_NET_WORTH)
    {
      self->filter = (KassaFilter){ 0 };
      self->search[0] = '\0';
    }
  if (self->kind == KASSA_REPORT_TREND)
    {
      self->filter.category = self->category;
      self->filter.uncategorized = self->category.text[0] == '\0';
    }
  if (!kassa_report_kind_is_breakdown (self->kind))
    {
      self->interval = KASSA_INTERVAL_NONE;
      self->filter.flow = KASSA_FLOW_ANY;
    }
}

KassaFilter
kassa_report_request_get_filter (const KassaReportRequest *self)
{
  KassaFilter filter = self->filter;

  filter.from = self->from;
  filter.to = self->to;
  filter.search = self->search[0] ? self->search : NULL;
  return filter;
}

gboolean
kassa_report_request_sums_income (const KassaReportRequest *self)
{
  return kassa_report_kind_is_breakdown (self->kind) && self->filter.flow == KASSA_FLOW_INCOME;
}
