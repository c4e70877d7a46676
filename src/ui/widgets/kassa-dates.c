#include "ui/widgets/kassa-dates.h"

#include <glib/gi18n.h>
#include <langinfo.h>

/* American English has no translation that could reorder the patterns. */
static gboolean
is_american (void)
{
  return g_str_equal (nl_langinfo (D_FMT), "%m/%d/%Y");
}

char *
kassa_day_format_short (KassaDate date, gboolean with_year)
{
  if (is_american ())
    return kassa_date_format (date, with_year ? "%b %-d, %Y" : "%b %-d");
  /* Translators: these are patterns of g_date_time_format(), for “3 Sep” with and without the year. */
  return kassa_date_format (date, with_year ? _ ("%-d %b %Y") : _ ("%-d %b"));
}

char *
kassa_day_range_format (KassaDate first, KassaDate last, gboolean with_year)
{
  g_autofree char *start = kassa_day_format_short (first, with_year && first / 10000 != last / 10000);
  g_autofree char *end = kassa_day_format_short (last, with_year);

  /* Translators: the first and the last day or month of a period. */
  return first == last ? g_steal_pointer (&end) : g_strdup_printf (_ ("%s – %s"), start, end);
}

char *
kassa_day_format (KassaDate date, gboolean with_weekday)
{
  KassaDate today = kassa_date_today ();
  gboolean this_year = date / 10000 == today / 10000;

  switch (kassa_date_days_between (today, date))
    {
    case -1:
      return g_strdup (_ ("Yesterday"));
    case 0:
      return g_strdup (_ ("Today"));
    case 1:
      return g_strdup (_ ("Tomorrow"));
    default:
      break;
    }
  if (with_weekday && is_american ())
    return kassa_date_format (date, this_year ? "%A, %B %-d" : "%A, %B %-d, %Y");
  if (with_weekday)
    /* Translators: these are patterns of g_date_time_format(), for “Monday, 3 May” with and without the year.
     */
    return kassa_date_format (date, this_year ? _ ("%A, %-d %B") : _ ("%A, %-d %B %Y"));
  return kassa_day_format_short (date, !this_year);
}

char *
kassa_month_format (KassaMonth month)
{
  /* Translators: this is a pattern of g_date_time_format(), for “May 2027”. */
  return kassa_date_format (kassa_month_first_day (month), _ ("%OB %Y"));
}

char *
kassa_moment_format (gint64 at)
{
  g_autoptr (GDateTime) moment = g_date_time_new_from_unix_local (at);
  KassaDate date = moment
                       ? kassa_date_from_parts (g_date_time_get_year (moment), g_date_time_get_month (moment),
                                                g_date_time_get_day_of_month (moment))
                       : 0;

  if (!date)
    return g_strdup (_ ("Unknown time"));

  g_autofree char *day = kassa_day_format (date, FALSE);
  /* Translators: this is a pattern of g_date_time_format(), for the time of day. */
  g_autofree char *time = g_date_time_format (moment, is_american () ? "%-I:%M %p" : _ ("%H:%M"));
  return g_strjoin (", ", day, time, NULL);
}
