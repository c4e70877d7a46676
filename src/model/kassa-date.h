#pragma once

#include <glib.h>

/* A calendar day as the number YYYYMMDD, and a month as YYYYMM. Both sort as numbers; 0 is none. */
typedef gint32 KassaDate;
typedef gint32 KassaMonth;

#define KASSA_DATE_MIN 19000101
#define KASSA_DATE_MAX 21991231

/* A date as text, held by value. */
typedef struct
{
  char text[11];
} KassaIsoDate;

/* 0 if there is no such day between KASSA_DATE_MIN and KASSA_DATE_MAX. */
KassaDate kassa_date_from_parts (int year, int month, int day);
KassaDate kassa_date_today (void);
KassaDate kassa_date_add_days (KassaDate date, int days);
/* The number of days from `from` to `to`. */
int kassa_date_days_between (KassaDate from, KassaDate to);
/* Reads YYYY-MM-DD. Returns 0 on failure. */
KassaDate kassa_date_parse_iso (const char *text, GError **error);
KassaIsoDate kassa_date_to_iso (KassaDate date);
/* Reads what a person types: ISO, or the locale's order, with the year or the year and month left out to mean
 * those of `reference`. Returns 0 on failure. */
KassaDate kassa_date_parse_typed (const char *text, KassaDate reference, GError **error);
/* The locale's numeric form, which kassa_date_parse_typed() reads back. */
char *kassa_date_format_editable (KassaDate date);
/* With a strftime() pattern. */
char *kassa_date_format (KassaDate date, const char *pattern);

KassaMonth kassa_month_add (KassaMonth month, int months);
KassaDate kassa_month_last_day (KassaMonth month);

static inline KassaMonth
kassa_date_get_month (KassaDate date)
{
  return date / 100;
}

static inline KassaDate
kassa_month_first_day (KassaMonth month)
{
  return month * 100 + 1;
}
