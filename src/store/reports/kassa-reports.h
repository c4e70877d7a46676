#pragma once

#include "store/accounts/kassa-rates.h"
#include "store/reports/kassa-report-sums.h"

/* Reports count what the budget counts: the bookings of accounts in the budget, and their transfers to and
 * from accounts outside it. Each month's sum in another currency is converted at the rate of its last day. */

/* A month, quarter or year of a breakdown, cut to the report's dates. */
typedef struct
{
  KassaDate from, to;
  char *label;
  gboolean is_averaged;
} KassaReportBucket;

typedef struct
{
  KassaAmount amount;
  gboolean incomplete; /* for want of a rate */
} KassaReportCell;

typedef struct
{
  char *label;
  KassaMonth month;   /* 0 unless the report is by month */
  char *icon, *color; /* of a category, or NULL */
  /* Spending, or in a breakdown of income that, is positive. For net worth it is the sum of all accounts at
   * the month's end. */
  KassaAmount amount;
  KassaAmount income;          /* only in income against expenses */
  KassaAmount paid_in, gained; /* only in net worth, which is their sum */
  /* The same for the span before; by month, for the month at the same place in it. */
  KassaAmount earlier_amount;
  KassaAmount earlier_income;
  /* Spending less the earlier spending; income less expenses; or how net worth moved in the row's days. */
  KassaAmount change;
  gboolean incomplete, earlier_incomplete, change_unknown; /* for want of a rate */
  /* The part of `amount` that is dated after today in a running span. It does not count in a comparison. */
  KassaAmount future_amount;
  KassaReportCell *cells; /* one for each bucket, or NULL */
  KassaAmount average;    /* of the cells whose bucket is averaged */
  gboolean lacks_filter;  /* no filter selects the row's bookings */
  KassaFilter filter;     /* the bookings behind `amount`, or for net worth behind `change` */
} KassaReportRow;

typedef struct
{
  KassaReportRequest request;         /* with both dates filled in */
  KassaDate earlier_from, earlier_to; /* in a running span, only as many days as have passed */
  GArray *buckets;                    /* KassaReportBucket; empty without an interval */
  gboolean has_future;                /* whether any row has a `future_amount` */
  const KassaCurrency *currency;
  char *category; /* the name of a trend's, or NULL */
  GPtrArray *rows;
  KassaReportRow total; /* the sum of the rows; for net worth the last, with the whole change */
  gboolean has_earlier; /* whether the span before has anything to compare with */
  gboolean has_gains;
  gboolean is_empty;
  KassaMissingRate missing;
} KassaReport;

#define KASSA_TOPIC_REPORTS                                                                                  \
  (KASSA_TOPIC_RATES | KASSA_TOPIC_NAMES | KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET_CALENDAR))

/* A report with a filter, or by anything but category, reads every booking of both spans, so keep it off the
 * main thread. */
KassaReport *kassa_report_load (KassaDb *db, const KassaReportRequest *request);
void kassa_report_free (KassaReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaReport, kassa_report_free)
