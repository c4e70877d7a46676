#pragma once

#include "store/bookings/kassa-postings.h"

typedef enum
{
  /* A breakdown has a row for each of these, largest first. */
  KASSA_REPORT_CATEGORIES,
  KASSA_REPORT_GROUPS, /* a category without a group has a row of its own */
  KASSA_REPORT_PAYEES,
  KASSA_REPORT_TAGS,
  KASSA_REPORT_ACCOUNTS,
  KASSA_REPORT_PEOPLE,
  /* A row for each category, with its income and its spending. */
  KASSA_REPORT_FLOW,
  /* A row for each month, oldest first. */
  KASSA_REPORT_INCOME_AND_EXPENSES,
  KASSA_REPORT_NET_WORTH,
  KASSA_REPORT_TREND,
} KassaReportKind;

typedef enum
{
  KASSA_PRESET_NONE,
  KASSA_PRESET_THIS_MONTH, /* this and the next are the budget's periods if those are monthly */
  KASSA_PRESET_LAST_MONTH,
  KASSA_PRESET_3_MONTHS,
  KASSA_PRESET_6_MONTHS,
  KASSA_PRESET_12_MONTHS,
  KASSA_PRESET_THIS_YEAR,
  KASSA_PRESET_LAST_YEAR,
  KASSA_PRESET_ALL_TIME,
} KassaReportPreset;

/* The columns that a breakdown is divided into. */
typedef enum
{
  KASSA_INTERVAL_NONE,
  KASSA_INTERVAL_MONTH,
  KASSA_INTERVAL_QUARTER,
  KASSA_INTERVAL_YEAR,
} KassaReportInterval;

/* It holds no pointers, so it may be copied. */
typedef struct
{
  KassaReportKind kind;
  KassaDate from;           /* 0 for the first booking's month */
  KassaDate to;             /* 0 for today or the last booking, whichever is later */
  KassaId category;         /* of a trend */
  KassaReportPreset preset; /* in the place of the dates */
  KassaReportInterval interval;
  /* Its dates and `search` are not used. With KASSA_FLOW_INCOME, a breakdown sums income instead of spending.
   * Net worth has no filter. */
  KassaFilter filter;
  char search[4 * KASSA_MAX_NAME_LENGTH + 1];
} KassaReportRequest;

/* By KassaReportKind, KassaReportPreset and KassaReportInterval, as the book and the command line spell them.
 */
extern const char *const kassa_report_kind_names[];
extern const char *const kassa_report_preset_names[];
extern const char *const kassa_report_interval_names[];

static inline gboolean
kassa_report_kind_is_breakdown (KassaReportKind kind)
{
  return kind <= KASSA_REPORT_PEOPLE;
}

static inline gboolean
kassa_report_kind_is_monthly (KassaReportKind kind)
{
  return kind >= KASSA_REPORT_INCOME_AND_EXPENSES;
}

/* Keeps the first KASSA_MAX_NAME_LENGTH characters of `text`, which may be NULL. */
void kassa_report_request_set_search (KassaReportRequest *self, const char *text);
/* Fills in both dates, and clears what the kind does not use. */
void kassa_report_request_resolve (KassaReportRequest *self, KassaDb *db, KassaDate today);
/* The filter with the request's dates and search. It borrows from the request. */
KassaFilter kassa_report_request_get_filter (const KassaReportRequest *self);
/* Whether it is a breakdown of income. */
gboolean kassa_report_request_sums_income (const KassaReportRequest *self);
