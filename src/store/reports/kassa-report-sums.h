#pragma once

#include "store/reports/kassa-report-request.h"

/* Reads the income and spending that a report counts, summed by month and currency but not converted. */

typedef struct
{
  KassaMonth month;
  gboolean is_income;
  /* The payee, tag, account or person in a breakdown by that, and otherwise the category. In a breakdown by
   * tag, the key 0 has each tagged amount once. */
  KassaKey key;
  const char *currency; /* a code, or NULL for the book's */
  KassaAmount amount;   /* money out is negative */
} KassaReportSum;

typedef void (*KassaReportSumFunc) (const KassaReportSum *sum, gpointer data);

/* Applies the request's filter, between `from` and `to` instead of its dates. */
void kassa_report_sums_foreach (KassaDb *db, const KassaReportRequest *request, KassaDate from, KassaDate to,
                                KassaReportSumFunc func, gpointer data);

/* A category's bookings in one month and one currency, not converted. */
typedef struct
{
  KassaMonth month;
  char *category; /* NULL for the bookings that have none */
  const KassaCurrency *currency;
  KassaAmount amount;
} KassaCategorySum;

/* KassaCategorySum, by month and name. */
GPtrArray *kassa_report_sum_categories (KassaDb *db, KassaDate from, KassaDate to);
