#include "model/kassa-date.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>

/* A day whose year, month and day can be told apart in any notation. */
#define PROBE_DATE 19871123
#define DIGIT(number) ((char) ('0' + (number) % 10))

static GDate
to_gdate (KassaDate date)
{
  GDate result;

  g_date_clear (&result, 1);
  g_date_set_dmy (&result, date % 100, date / 100 % 100, date / 10000);
  return result;
}

KassaDate
kassa_date_from_parts (int year, int month, int day)
{
  if (year < KASSA_DATE_MIN / 10000 || year > KASSA_DATE_MAX / 10000 || month < 1 || month > 12 || day < 1
      || day > g_date_get_days_in_month (month, year))
    return 0;
  return year * 10000 + month * 100 + day;
}

KassaDate
kassa_date_today (void)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  int year, month, day;

  g_date_time_get_ymd (now, &year, &month, &day);
  return CLAMP (year * 10000 + month * 100 + day, KASSA_DATE_MIN, KASSA_DATE_MAX);
}

KassaDate
kassa_date_add_days (KassaDate date, int days)
{
  /* The matcher asks for nearby days by the hundred thousand, and GDate converts through the Julian day. */
  if (date > KASSA_DATE_MIN + 10000 && date < KASSA_DATE_MAX - 10000 && days >= -28 && days <= 28)
    {
      KassaMonth month = kassa_date_get_month (date);
      int day = date % 100 + days, n_days = g_date_get_days_in_month (month % 100, month / 100);

      if (day < 1)
        return kassa_month_last_day (kassa_month_add (month, -1)) + day;
      return day > n_days ? kassa_month_add (month, 1) * 100 + day - n_days : date + days;
    }

  GDate result = to_gdate (date);

  days = CLAMP (days, kassa_date_days_between (date, KASSA_DATE_MIN),
                kassa_date_days_between (date, KASSA_DATE_MAX));
  g_date_set_julian (&result, g_date_get_julian (&result) + days);
  return kassa_date_from_parts (g_date_get_year (&result), g_date_get_month (&result),
                                g_date_get_day (&result));
}

/* The days since a fixed epoch. Years start in March here, so that a leap day is the last of its year. A
 * forecast needs this by the hundred thousand, and GDate's validation took a third of its time. */
static int
get_day_number (KassaDate date)
{
  int month_count = date / 10000 * 12 + date / 100 % 100 - 3, year = month_count / 12;

  return year * 365 + year / 4 - year / 100 + year / 400 + (month_count % 12 * 153 + 2) / 5 + date % 100;
}

int
kassa_date_days_between (KassaDate from, KassaDate to)
{
  return get_day_number (to) - get_day_number (from);
}

/* Reads up to three numbers with separators between them. Returns how many, or 0 if there is anything else.
 */
static int
read_numbers (const char *text, const char *separators, int values[3], int widths[3])
{
  int count = 0;

  for (; *text != '\0'; count++)
    {
      if (count == 3 || !g_ascii_isdigit (*text))
        return 0;
      for (values[count] = widths[count] = 0; g_ascii_isdigit (*text); text++)
        {
          if (++widths[count] > 4)
            return 0;
          values[count] = values[count] * 10 + (*text - '0');
        }
      text += strspn (text, separators);
    }
  return count;
}

static KassaDate
check_parts (const char *text, int year, int month, int day, GError **error)
{
  KassaDate date = kassa_date_from_parts (year, month, day);

  if (!date && !kassa_date_from_parts (year, 1, 1))
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT, _ ("The date “%s” is not between 1900 and 2199"),
                 text);
  else if (!date)
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("The date “%s” does not exist"), text);
  return date;
}

KassaDate
kassa_date_parse_iso (const char *text, GError **error)
{
  int values[3], widths[3];

  if (!text || read_numbers (text, "-", values, widths) != 3 || widths[0] != 4)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not a date of the form YYYY-MM-DD"),
                       text ? text : "");
  return check_parts (text, values[0], values[1], values[2], error);
}

KassaIsoDate
kassa_date_to_iso (KassaDate date)
{
  guint year = (guint) date / 10000, month = (guint) date / 100 % 100, day = (guint) date % 100;

  return (KassaIsoDate){ { DIGIT (year / 1000), DIGIT (year / 100), DIGIT (year / 10), DIGIT (year), '-',
                           DIGIT (month / 10), DIGIT (month), '-', DIGIT (day / 10), DIGIT (day) } };
}

char *
kassa_date_format (KassaDate date, const char *pattern)
{
  GDate day = to_gdate (date);
  char text[256] = "";

  /* In some builds of GLib, g_date_time_format() takes month names from the language, not the locale. */
  g_date_strftime (text, sizeof text, pattern, &day);
  return g_strdup (text);
}

/* The locale's order and separator, as a pattern with a four-digit year. */
static const char *
get_locale_pattern (void)
{
  g_autofree char *probe = kassa_date_format (PROBE_DATE, "%x");

  if (g_str_has_prefix (probe, "11"))
    return "%m/%d/%Y";
  if (!g_str_has_prefix (probe, "23"))
    return "%Y-%m-%d";
  return probe[2] == '.' ? "%d.%m.%Y" : probe[2] == '-' ? "%d-%m-%Y" : "%d/%m/%Y";
}

/* Austria's short dates are ISO's, but its long ones and its people put the day first. */
static gboolean
long_dates_lead_with_day (void)
{
  g_autofree char *probe = kassa_date_format (PROBE_DATE, "%c");
  const char *day = strstr (probe, "23");

  return day && strstr (day, "1987");
}

char *
kassa_date_format_editable (KassaDate date)
{
  return kassa_date_format (date, get_locale_pattern ());
}

KassaDate
kassa_date_parse_typed (const char *text, KassaDate reference, GError **error)
{
  int values[3], widths[3];
  int count = read_numbers (text + strspn (text, " "), "-./ ", values, widths);
  char leading = get_locale_pattern ()[1];
  int year = reference / 10000;

  if (count == 0)
    {
      g_autofree char *example = kassa_date_format_editable (reference);

      if (!*text)
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Enter a date such as %s"), example);
      return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not a date such as %s"), text, example);
    }
  if (count == 1)
    return check_parts (text, year, reference / 100 % 100, values[0], error);

  if (leading == 'Y' && !strchr (text, '-') && long_dates_lead_with_day ())
    leading = 'd';

  gboolean year_first = count == 3 && (widths[0] == 4 || (leading == 'Y' && widths[2] != 4));
  /* Nobody writes the month first with dots. */
  gboolean day_first = !year_first && (leading == 'd' || strchr (text, '.'));
  const int *rest = values + year_first;

  if (count == 3)
    {
      int index = year_first ? 0 : 2;
      int latest = year + 20;

      year = widths[index] == 2 ? latest - (latest - values[index]) % 100 : values[index];
    }
  return check_parts (text, year, rest[day_first], rest[!day_first], error);
}

KassaMonth
kassa_month_add (KassaMonth month, int months)
{
  int index = month / 100 * 12 + month % 100 - 1 + months;

  return CLAMP (index / 12 * 100 + index % 12 + 1, KASSA_DATE_MIN / 100, KASSA_DATE_MAX / 100);
}

KassaDate
kassa_month_last_day (KassaMonth month)
{
  return month * 100 + g_date_get_days_in_month (month % 100, month / 100);
}
