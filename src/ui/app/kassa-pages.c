#include "ui/app/kassa-pages.h"

#include "ui/bookings/kassa-bookings-page.h"
#include "ui/budget/kassa-budget-page.h"
#include "ui/household/kassa-household-page.h"
#include "ui/overview/kassa-overview-page.h"
#include "ui/reports/kassa-reports-page.h"
#include "ui/review/kassa-review-page.h"
#include "ui/scheduled/kassa-scheduled-page.h"
#include "ui/shopping/kassa-shopping-page.h"

#include <glib/gi18n.h>

const KassaPageInfo kassa_pages[] = {
  { "overview", N_ ("Overview"), "kassa-overview-symbolic", kassa_overview_page_new },
  { "bookings", N_ ("Bookings"), "kassa-bookings-symbolic", kassa_bookings_page_new },
  { "budget", N_ ("Budget"), "kassa-budget-symbolic", kassa_budget_page_new, .is_preloaded = TRUE },
  { "reports", N_ ("Reports"), "kassa-reports-symbolic", kassa_reports_page_new },
  { "scheduled", N_ ("Scheduled"), "kassa-calendar-symbolic", kassa_scheduled_page_new,
    .is_preloaded = TRUE },
  { "household", N_ ("Household"), "system-users-symbolic", kassa_household_page_new, .is_preloaded = TRUE },
  { "shopping", N_ ("Shopping"), "kassa-shopping-symbolic", kassa_shopping_page_new },
  { "review", N_ ("Review"), "kassa-review-symbolic", kassa_review_page_new, .is_preloaded = TRUE },
  { NULL },
};
