#include "ui/reports/kassa-report-text.h"

#include "ui/widgets/kassa-dates.h"

#include <glib/gi18n.h>

char *
kassa_span_format (KassaDate from, KassaDate to)
{
  KassaMonth first = kassa_date_get_month (from), last = kassa_date_get_month (to);
  gboolean whole_months = from == kassa_month_first_day (first) && to == kassa_month_last_day (last);

  if (!whole_months)
    return kassa_day_range_format (from, to, TRUE);
  if (first == last)
    return kassa_month_format (first);

  /* Translators: this is a pattern of g_date_time_format(), for “Sep 2027”. */
  const char *pattern = _ ("%Ob %Y");
  g_autofree char *start = kassa_date_format (from, pattern);
  g_autofree char *end = kassa_date_format (to, pattern);

  return g_strdup_printf (_ ("%s – %s"), start, end);
}

const char *
kassa_report_get_heading (const KassaReport *report)
{
  if (report->request.kind != KASSA_REPORT_TREND)
    return kassa_report_get_title (&report->request);
  return report->category ? report->category : _ ("Uncategorized");
}

static gboolean
shows_balance (const KassaReport *report)
{
  return report->request.kind == KASSA_REPORT_INCOME_AND_EXPENSES
         || report->request.kind == KASSA_REPORT_FLOW;
}

char *
kassa_report_format_figure (const KassaReport *report)
{
  static const KassaReportColumn amount = { .offset = offsetof (KassaReportRow, amount),
                                            .of_this_span = TRUE };
  static const KassaReportColumn left_over = { .offset = offsetof (KassaReportRow, change),
                                               .is_change = TRUE,
                                               .of_this_span = TRUE };

  return kassa_report_column_format (shows_balance (report) ? &left_over : &amount, report, &report->total);
}

static char *
format_amount (const KassaReport *report, KassaAmount amount)
{
  return kassa_amount_format (amount, report->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
}

static char *
compare_income (const KassaReport *report, const char *before)
{
  g_autofree char *income = format_amount (report, report->total.income);
  g_autofree char *spent = format_amount (report, report->total.amount);
  g_autofree char *earlier_income = format_amount (report, report->total.earlier_income);
  g_autofree char *earlier_spent = format_amount (report, report->total.earlier_amount);

  if (!report->has_earlier)
    return g_strdup_printf (_ ("%s came in and %s went out"), income, spent);
  /* Translators: four amounts, and then the period before, such as “May 2027”. */
  return g_strdup_printf (_ ("%s came in and %s went out, against %s and %s in %s"), income, spent,
                          earlier_income, earlier_spent, before);
}

static char *
describe_gains (const KassaReport *report)
{
  const KassaReportRow *total = &report->total;
  g_autofree char *paid_in = format_amount (report, total->paid_in);
  g_autofree char *gained = format_amount (report, ABS (total->gained));
  g_autofree char *change = kassa_amount_format (total->change, report->currency,
                                                 KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);

  /* Translators: the change of net worth, and then the two parts of net worth. */
  return g_strdup_printf (total->gained < 0 ? _ ("%s in this period. Overall, %s paid in and %s lost.")
                                            : _ ("%s in this period. Overall, %s paid in and %s gained."),
                          change, paid_in, gained);
}

static char *
describe_average (const KassaReport *report)
{
  g_autofree char *average = format_amount (report, report->total.average);

  if (report->total.incomplete)
    return g_strdup (_ ("The average needs the missing rate"));
  return g_strdup_printf (report->request.interval == KASSA_INTERVAL_MONTH     ? _ ("%s a month on average")
                          : report->request.interval == KASSA_INTERVAL_QUARTER ? _ ("%s a quarter on average")
                                                                               : _ ("%s a year on average"),
                          average);
}

char *
kassa_report_format_remark (const KassaReport *report)
{
  const KassaReportRow *total = &report->total;
  g_autofree char *before = kassa_span_format (report->earlier_from, report->earlier_to);
  g_autofree char *change = format_amount (report, ABS (total->change));

  if (report->buckets->len > 0)
    return describe_average (report);
  if (total->incomplete || total->earlier_incomplete)
    return g_strdup (_ ("The comparison with the period before needs the missing rate"));
  if (shows_balance (report))
    return compare_income (report, before);
  if (report->has_gains)
    return describe_gains (report);
  if (!report->has_earlier)
    return g_strdup (_ ("The period before has nothing to compare with"));
  if (total->change == 0)
    return g_strdup_printf (_ ("The same as in %s"), before);
  if (report->request.kind == KASSA_REPORT_NET_WORTH)
    return g_strdup_printf (
        total->change > 0 ? _ ("Up by %s in this period") : _ ("Down by %s in this period"), change);
  if (report->request.to > kassa_date_today ())
    /* Translators: an amount, and then the same days of the period before. */
    return g_strdup_printf (total->change > 0 ? _ ("So far %s more than in %s")
                                              : _ ("So far %s less than in %s"),
                            change, before);
  /* Translators: an amount, and then the period before, such as “May 2027”. */
  return g_strdup_printf (total->change > 0 ? _ ("%s more than in %s") : _ ("%s less than in %s"), change,
                          before);
}

char *
kassa_report_describe_row (const KassaReport *report, const KassaReportRow *row,
                           const KassaReportColumn *only_column, const char *separator)
{
  g_autoptr (GPtrArray) columns = kassa_report_list_columns (report);
  GString *text = g_string_new (row->label);

  for (guint i = 0; i < (only_column ? 1 : columns->len); i++)
    {
      const KassaReportColumn *column = only_column ? only_column : columns->pdata[i];
      g_autofree char *amount = kassa_report_column_format (column, report, row);

      g_string_append (text, separator);
      /* Translators: a column's title and an amount, as in “Spent: €12.00”. */
      g_string_append_printf (text, _ ("%s: %s"), column->title, amount);
    }
  return g_string_free_and_steal (text);
}
