#include "model/kassa-recurrence.h"

#include "model/kassa-error.h"
#include "model/kassa-fields.h"
#include "model/kassa-period.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

#define MAX_EVERY 999
#define A_MONDAY KASSA_DATE_MIN
#define SATURDAY 5

const char *const kassa_unit_names[] = { "day", "week", "month", "year", NULL };
const char *const kassa_weekend_names[] = { "keep", "before", "after", NULL };

gboolean
kassa_recurrence_from_json (JsonObject *object, KassaRecurrence *self, GError **error)
{
  const char *weekend_name = KASSA_GET (object, recurrence, weekend);
  int unit = kassa_text_find (kassa_unit_names, KASSA_GET (object, recurrence, unit));
  int weekend = weekend_name ? kassa_text_find (kassa_weekend_names, weekend_name) : KASSA_WEEKEND_KEEP;
  gint64 every = KASSA_GET (object, recurrence, every);

  if (every < 1 || every > MAX_EVERY || unit < 0 || weekend < 0)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("A schedule repeats every 1 to %d days, weeks, months or years"), MAX_EVERY);

  *self = (KassaRecurrence){
    .start = KASSA_GET (object, recurrence, start),
    .every = (int) every,
    .unit = unit,
    .last_day = KASSA_GET (object, recurrence, last_day),
    .weekend = weekend,
    .end = KASSA_GET (object, recurrence, end),
  };
  if (self->end && self->end < self->start)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A schedule cannot end before it starts"));
  return TRUE;
}

JsonObject *
kassa_recurrence_to_json (const KassaRecurrence *self)
{
  g_autoptr (JsonObject) object =
      kassa_json_new_strings (KASSA_KEY (recurrence, unit), kassa_unit_names[self->unit],
                              KASSA_KEY (recurrence, weekend), kassa_weekend_names[self->weekend], NULL);

  KASSA_SET (object, recurrence, start, self->start);
  KASSA_SET (object, recurrence, every, self->every);
  KASSA_SET (object, recurrence, last_day, self->last_day && self->unit >= KASSA_UNIT_MONTH);
  KASSA_SET (object, recurrence, end, self->end);
  return kassa_json_merge (object, NULL);
}

KassaDate
kassa_recurrence_get_nominal (const KassaRecurrence *self, int index)
{
  static const int steps[] = {
    [KASSA_UNIT_DAY] = 1, [KASSA_UNIT_WEEK] = 7, [KASSA_UNIT_MONTH] = 1, [KASSA_UNIT_YEAR] = 12
  };
  KassaDate end = self->end ? self->end : KASSA_DATE_MAX;
  KassaMonth first = kassa_date_get_month (self->start);
  gint64 offset = (gint64) index * self->every * steps[self->unit];

  if (self->unit <= KASSA_UNIT_WEEK)
    return offset <= kassa_date_days_between (self->start, end)
               ? kassa_date_add_days (self->start, (int) offset)
               : 0;
  if (offset > kassa_months_between (first, kassa_date_get_month (end)))
    return 0;

  KassaDate date =
      kassa_period_first_day (kassa_month_add (first, (int) offset), self->last_day ? 31 : self->start % 100);
  return date <= end ? date : 0;
}

static int
days_since_monday (KassaDate date)
{
  return kassa_date_days_between (A_MONDAY, date) % 7;
}

KassaDate
kassa_recurrence_shift (const KassaRecurrence *self, KassaDate nominal)
{
  int weekday = days_since_monday (nominal);

  if (weekday < SATURDAY || self->weekend == KASSA_WEEKEND_KEEP)
    return nominal;
  return kassa_date_add_days (nominal,
                              self->weekend == KASSA_WEEKEND_BEFORE ? SATURDAY - 1 - weekday : 7 - weekday);
}

KassaDate
kassa_recurrence_get_slot (const KassaRecurrence *self, KassaDate nominal)
{
  switch (self->unit)
    {
    case KASSA_UNIT_WEEK:
      return kassa_date_add_days (nominal, -days_since_monday (nominal));
    case KASSA_UNIT_MONTH:
      return kassa_month_first_day (kassa_date_get_month (nominal));
    case KASSA_UNIT_YEAR:
      return kassa_date_from_parts (nominal / 10000, 1, 1);
    default:
      return nominal;
    }
}

static const int units_per_year[] = {
  [KASSA_UNIT_DAY] = 365, [KASSA_UNIT_WEEK] = 52, [KASSA_UNIT_MONTH] = 12, [KASSA_UNIT_YEAR] = 1
};

int
kassa_recurrence_get_interval_days (const KassaRecurrence *self)
{
  return self->every * (self->unit == KASSA_UNIT_WEEK ? 364 : 365) / units_per_year[self->unit];
}

KassaAmount
kassa_recurrence_get_yearly_amount (const KassaRecurrence *self, KassaAmount amount)
{
  return (amount * units_per_year[self->unit] + (amount < 0 ? -1 : 1) * (self->every / 2)) / self->every;
}

char *
kassa_recurrence_describe (const KassaRecurrence *self)
{
  const char *const once[] = { _ ("Every day"), _ ("Every week"), _ ("Every month"), _ ("Every year") };
  int n = self->every;
  const char *const several[] = {
    ngettext ("Every %d day", "Every %d days", n),
    ngettext ("Every %d week", "Every %d weeks", n),
    ngettext ("Every %d month", "Every %d months", n),
    ngettext ("Every %d year", "Every %d years", n),
  };

  return n == 1 ? g_strdup (once[self->unit]) : g_strdup_printf (several[self->unit], n);
}
