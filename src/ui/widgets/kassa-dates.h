#pragma once

#include "model/kassa-date.h"

/* "Today", "Yesterday" or the date, with the weekday or short. */
char *kassa_day_format (KassaDate date, gboolean with_weekday);
/* "3 Sep", also for today. */
char *kassa_day_format_short (KassaDate date, gboolean with_year);
/* "3 Sep – 9 Oct 2027". `first` has its year only if that differs from the year of `last`. */
char *kassa_day_range_format (KassaDate first, KassaDate last, gboolean with_year);
/* Its name and year. */
char *kassa_month_format (KassaMonth month);
/* The day and the time of day, from Unix seconds. */
char *kassa_moment_format (gint64 at);
