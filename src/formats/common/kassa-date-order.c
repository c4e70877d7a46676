#include "formats/common/kassa-date-order.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define MIN_DATES_FOR_YEAR_FIRST 4
#define MIN_SPAN_RATIO 20

static gboolean
count_order (KassaDateEvidence *self, const char *text, KassaParsedDate *date)
{
  if (!kassa_parsed_date_from_text (text, date) || date->order)
    return FALSE;
  self->n_day_first += date->parts[0] > 12 && date->parts[1] <= 12;
  self->n_month_first += date->parts[1] > 12 && date->parts[0] <= 12;
  return TRUE;
}

void
kassa_date_evidence_add (KassaDateEvidence *self, const char *text, guint line)
{
  KassaParsedDate date;

  if (!count_order (self, text, &date))
    return;

  KassaDate days[3] = { kassa_parsed_date_resolve (&date, KASSA_DATE_ORDER_DMY),
                        kassa_parsed_date_resolve (&date, KASSA_DATE_ORDER_YMD),
                        kassa_parsed_date_resolve (&date, KASSA_DATE_ORDER_MDY) };
  self->n_dates++;
  self->any_undotted |= !date.dotted;
  self->year_is_last |=
      !date.short_year || (date.dotted && !self->prefers_year_first) || !days[0] || !days[1];
  if (!self->unsure && date.parts[0] != date.parts[1])
    {
      self->unsure = text;
      self->unsure_line = line;
    }
  for (int i = 0; i < 3; i++)
    {
      self->first[i] = self->first[i] ? MIN (self->first[i], days[i]) : days[i];
      self->last[i] = MAX (self->last[i], days[i]);
    }
}

gboolean
kassa_date_evidence_wants_hints (const KassaDateEvidence *self)
{
  return self->unsure && self->any_undotted && self->n_day_first + self->n_month_first == 0;
}

static char
find_separator (const char *date)
{
  return date[strcspn (date, "./-")];
}

void
kassa_date_evidence_add_hint (KassaDateEvidence *self, const char *text)
{
  KassaParsedDate hint, date;

  /* A sort code such as "11-22-33" parses as a date, but is spelled unlike the bookings' dates. */
  if (find_separator (text) == find_separator (self->unsure) && kassa_parsed_date_from_text (text, &hint)
      && kassa_parsed_date_from_text (self->unsure, &date) && (date.short_year || !hint.short_year))
    count_order (self, text, &hint);
}

KassaDateOrder
kassa_date_evidence_decide (const KassaDateEvidence *self, KassaReadReport *report, GError **error)
{
  if (!self->unsure)
    return KASSA_DATE_ORDER_DMY;

  int year_last = self->n_month_first > 0 && self->n_day_first == 0 ? 2 : 0;
  gboolean year_may_lead = !self->year_is_last && self->any_undotted
                           && kassa_date_days_between (self->first[1], self->last[1])
                                  < kassa_date_days_between (self->first[year_last], self->last[year_last]);

  /* Within one day or month, only the locale tells the two apart. */
  if (self->prefers_year_first && !self->year_is_last && self->n_month_first == 0
      && !strchr (self->unsure, '/')
      && kassa_date_days_between (self->first[1], self->last[1])
             <= kassa_date_days_between (self->first[0], self->last[0])
      && self->last[1] > self->last[0] && self->last[1] <= self->today)
    return KASSA_DATE_ORDER_YMD;
  /* Hardly anyone writes the month first with dots, so one such date is more likely a fault. */
  gboolean day_first = self->any_undotted ? self->n_day_first > 0 && self->n_day_first >= self->n_month_first
                                          : self->n_month_first < 2 || self->n_day_first > 0;

  /* Otherwise these would be the same day of several years, far apart. */
  if (year_may_lead && self->n_dates >= MIN_DATES_FOR_YEAR_FIRST && self->n_month_first == 0
      && kassa_date_days_between (self->first[1], self->last[1]) * MIN_SPAN_RATIO
             < kassa_date_days_between (self->first[0], self->last[0]))
    return KASSA_DATE_ORDER_YMD;
  if (!year_may_lead && (day_first || self->n_month_first > 0))
    return day_first ? KASSA_DATE_ORDER_DMY : KASSA_DATE_ORDER_MDY;
  report->question = KASSA_QUESTION_DATE_ORDER;
  g_set_error (
      error, KASSA_ERROR, KASSA_ERROR_AMBIGUOUS,
      year_may_lead
          ? _ ("Line %u: the date “%s” is ambiguous, because the year could come first or last")
          : _ ("Line %u: the date “%s” is ambiguous, because either the day or the month could come first"),
      self->unsure_line, self->unsure);
  return KASSA_DATE_ORDER_AUTO;
}

KassaDate
kassa_date_read (const char *text, KassaDateOrder order, guint line, GError **error)
{
  KassaParsedDate written;

  if (!text || *text == '\0')
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u has an amount but no date"), line);
  if (!kassa_parsed_date_from_text (text, &written))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” is not a date"), line, text);

  KassaDate date = kassa_parsed_date_resolve (&written, order);
  return date ? date
              : kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: the date “%s” does not exist"), line,
                            text);
}
