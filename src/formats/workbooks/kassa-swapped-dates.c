#include "formats/workbooks/kassa-swapped-dates.h"

#include "formats/common/kassa-date-order.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define MIN_DATE_LENGTH 6

typedef struct
{
  KassaDate first, last;
} DateRange;

typedef struct
{
  gboolean is_consistent;          /* has a date that such a program would not have left */
  const KassaCell *text_date;      /* the first */
  DateRange as_stored, if_swapped; /* of all dates */
} Column;

static void
extend_range (DateRange *range, KassaDate date)
{
  *range = (DateRange){ range->first ? MIN (range->first, date) : date, MAX (range->last, date) };
}

static int
count_days (DateRange range)
{
  return kassa_date_days_between (range.first, range.last);
}

static void
add_date (Column *column, const KassaCell *cell, const KassaParsedDate *parsed)
{
  KassaDate day_first = kassa_parsed_date_resolve (parsed, KASSA_DATE_ORDER_DMY);
  KassaDate month_first = kassa_parsed_date_resolve (parsed, KASSA_DATE_ORDER_MDY);
  KassaDate date = MAX (day_first, month_first), swapped = date;

  if (parsed->order == KASSA_DATE_ORDER_YMD)
    swapped = kassa_date_swap_day_and_month (date);
  else if (!column->text_date)
    column->text_date = cell;
  column->is_consistent = !swapped || (parsed->order != KASSA_DATE_ORDER_YMD && day_first && month_first);
  extend_range (&column->as_stored, date);
  extend_range (&column->if_swapped, swapped);
}

gboolean
kassa_worksheet_check_swapped_dates (const KassaWorksheet *self, GError **error)
{
  g_autofree Column *columns = g_new0 (Column, self->column_count);

  for (guint i = 0; i < self->cells->len; i++)
    {
      const KassaCell *cell = &g_array_index (self->cells, KassaCell, i);
      const char *text = self->texts->str + cell->offset;
      KassaParsedDate parsed;

      if (!columns[cell->column].is_consistent && g_ascii_isdigit (*text)
          && strspn (text, "0123456789") < MIN_DATE_LENGTH && kassa_parsed_date_from_text (text, &parsed))
        add_date (&columns[cell->column], cell, &parsed);
    }
  for (guint i = 0; i < self->column_count; i++)
    if (!columns[i].is_consistent && columns[i].text_date
        && 2 * count_days (columns[i].if_swapped) < count_days (columns[i].as_stored))
      return kassa_fail (
          error, KASSA_ERROR_INVALID,
          _ ("Line %u: “%s” is text among dates whose day and month seem to be swapped; import the bank’s original file, or correct the dates"),
          columns[i].text_date->row + 1, self->texts->str + columns[i].text_date->offset);
  return TRUE;
}
