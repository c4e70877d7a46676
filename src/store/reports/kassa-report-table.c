#include "store/reports/kassa-report-table.h"

#include <glib/gi18n.h>

#define AT(member) offsetof (KassaReportRow, member)

static const KassaReportColumn spending_columns[] = {
  { N_ ("Spent"), AT (amount), .of_this_span = TRUE, .has_bookings = TRUE },
  { N_ ("Dated Ahead"), AT (future_amount), .needs_future = TRUE },
  { N_ ("Period Before"), AT (earlier_amount), .of_earlier_span = TRUE },
  { N_ ("Change"), AT (change), .is_change = TRUE, .of_this_span = TRUE, .of_earlier_span = TRUE },
  { NULL },
};

static const KassaReportColumn income_columns[] = {
  { N_ ("Income"), AT (income), .of_this_span = TRUE, .has_bookings = TRUE },
  { N_ ("Expenses"), AT (amount), .of_this_span = TRUE, .has_bookings = TRUE },
  { N_ ("Left Over"), AT (change), .is_change = TRUE, .of_this_span = TRUE },
  { N_ ("Income Before"), AT (earlier_income), .of_earlier_span = TRUE },
  { N_ ("Expenses Before"), AT (earlier_amount), .of_earlier_span = TRUE },
  { NULL },
};

static const KassaReportColumn net_worth_columns[] = {
  { N_ ("Net Worth"), AT (amount), .of_this_span = TRUE },
  { N_ ("Change"), AT (change), .is_change = TRUE, .of_this_span = TRUE, .has_bookings = TRUE },
  { N_ ("Paid In"), AT (paid_in), .of_this_span = TRUE, .needs_gains = TRUE },
  { N_ ("Gained"), AT (gained), .is_change = TRUE, .of_this_span = TRUE, .needs_gains = TRUE },
  { N_ ("Period Before"), AT (earlier_amount), .of_earlier_span = TRUE },
  { NULL },
};

static const KassaReportColumn interval_columns[] = {
  { N_ ("Total"), AT (amount), .of_this_span = TRUE, .has_bookings = TRUE },
  { N_ ("Average"), AT (average), .of_this_span = TRUE },
  { NULL },
};

static const KassaReportColumn flow_columns[] = {
  { N_ ("Income"), AT (income), .of_this_span = TRUE, .has_bookings = TRUE },
  { N_ ("Expenses"), AT (amount), .of_this_span = TRUE, .has_bookings = TRUE },
  { NULL },
};

static const struct
{
  const char *title, *row_title;
  const KassaReportColumn *columns;
  const char *income_title;
} kinds[] = {
  [KASSA_REPORT_CATEGORIES] = { N_ ("Spending by Category"), N_ ("Category"), spending_columns,
                                N_ ("Income by Category") },
  [KASSA_REPORT_GROUPS] = { N_ ("Spending by Group"), N_ ("Group"), spending_columns,
                            N_ ("Income by Group") },
  [KASSA_REPORT_PAYEES] = { N_ ("Top Payees"), N_ ("Payee"), spending_columns, N_ ("Income by Payee") },
  [KASSA_REPORT_TAGS] = { N_ ("Spending by Tag"), N_ ("Tag"), spending_columns, N_ ("Income by Tag") },
  [KASSA_REPORT_ACCOUNTS] = { N_ ("Spending by Account"), N_ ("Account"), spending_columns,
                              N_ ("Income by Account") },
  [KASSA_REPORT_PEOPLE] = { N_ ("Spending by Member"), N_ ("Member"), spending_columns,
                            N_ ("Income by Member") },
  [KASSA_REPORT_FLOW] = { N_ ("From Income to Spending"), N_ ("Category"), flow_columns },
  [KASSA_REPORT_INCOME_AND_EXPENSES] = { N_ ("Income and Expenses"), N_ ("Month"), income_columns },
  [KASSA_REPORT_NET_WORTH] = { N_ ("Net Worth"), N_ ("Month"), net_worth_columns },
  [KASSA_REPORT_TREND] = { N_ ("Category Trend"), N_ ("Month"), spending_columns },
};

const char *
kassa_report_get_title (const KassaReportRequest *request)
{
  return _ (kassa_report_request_sums_income (request) ? kinds[request->kind].income_title
                                                       : kinds[request->kind].title);
}

const char *
kassa_report_get_row_title (const KassaReport *self)
{
  return _ (kinds[self->request.kind].row_title);
}

GPtrArray *
kassa_report_list_columns (const KassaReport *self)
{
  GPtrArray *columns = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->buckets->len; i++)
    {
      const KassaReportBucket *bucket = &g_array_index (self->buckets, KassaReportBucket, i);
      KassaReportColumn column = { bucket->label, .has_bookings = TRUE, .bucket = bucket, .cell_index = i };

      g_ptr_array_add (columns, g_memdup2 (&column, sizeof column));
    }
  for (const KassaReportColumn *source = self->buckets->len > 0 ? interval_columns
                                                                : kinds[self->request.kind].columns;
       source->title; source++)
    if ((self->has_earlier || !source->of_earlier_span) && (self->has_gains || !source->needs_gains)
        && (self->has_future || !source->needs_future))
      {
        KassaReportColumn *column = g_memdup2 (source, sizeof *source);

        column->title = source == spending_columns && kassa_report_request_sums_income (&self->request)
                            ? _ ("Income")
                            : _ (source->title);
        g_ptr_array_add (columns, column);
      }
  return columns;
}

guint
kassa_report_count_lines (const KassaReport *self)
{
  return self->rows->len + 1;
}

const KassaReportRow *
kassa_report_get_line (const KassaReport *self, guint index)
{
  return index < self->rows->len ? self->rows->pdata[index] : &self->total;
}

KassaAmount
kassa_report_column_get (const KassaReportColumn *self, const KassaReportRow *row)
{
  return self->bucket ? row->cells[self->cell_index].amount
                      : G_STRUCT_MEMBER (KassaAmount, row, self->offset);
}

gboolean
kassa_report_column_is_incomplete (const KassaReportColumn *self, const KassaReportRow *row)
{
  if (self->bucket)
    return row->cells[self->cell_index].incomplete;
  return (self->of_this_span && row->incomplete) || (self->of_earlier_span && row->earlier_incomplete)
         || (self->is_change && row->change_unknown);
}

char *
kassa_report_column_format (const KassaReportColumn *self, const KassaReport *report,
                            const KassaReportRow *row)
{
  KassaAmount amount = kassa_report_column_get (self, row);
  g_autofree char *text =
      kassa_amount_format (amount, report->currency,
                           KASSA_AMOUNT_FORMAT_SYMBOL | (self->is_change ? KASSA_AMOUNT_FORMAT_PLUS : 0));

  if (!kassa_report_column_is_incomplete (self, row))
    return g_steal_pointer (&text);
  if (amount == 0 || self->is_change)
    return g_strdup (_ ("Rate missing"));
  /* Translators: %s is a sum from which amounts in another currency are left out. */
  return g_strdup_printf (_ ("%s, rate missing"), text);
}

KassaFilter
kassa_report_column_get_filter (const KassaReportColumn *self, const KassaReportRow *row)
{
  KassaFilter filter = row->filter;

  if (self->bucket)
    {
      filter.from = self->bucket->from;
      filter.to = self->bucket->to;
    }
  if (self->offset == AT (income))
    filter.flow = KASSA_FLOW_INCOME;
  return filter;
}

gboolean
kassa_report_column_has_bookings (const KassaReportColumn *self, const KassaReportRow *row)
{
  return self->has_bookings && !row->lacks_filter;
}
