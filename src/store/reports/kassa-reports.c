#include "store/reports/kassa-reports.h"

#include "model/kassa-period.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/reports/kassa-net-worth.h"

#include <glib/gi18n.h>

/* One of a report's spans, while it is summed. */
typedef struct
{
  KassaDb *db;
  KassaReport *report;
  KassaRates *rates;
  GHashTable *rows; /* KassaKey → KassaReportRow, which several keys may share */
  KassaDate from, to;
  KassaMonth last_row_month; /* the month of this span that the last monthly row shows */
  gboolean earlier, future;
} Span;

static void
row_free (gpointer data)
{
  KassaReportRow *row = data;

  g_free (row->label);
  g_free (row->icon);
  g_free (row->color);
  g_free (row->cells);
  g_free (row);
}

void
kassa_report_free (KassaReport *self)
{
  g_ptr_array_unref (self->rows);
  g_free (self->total.label);
  g_free (self->total.color);
  g_free (self->total.cells);
  for (guint i = 0; i < self->buckets->len; i++)
    g_free (g_array_index (self->buckets, KassaReportBucket, i).label);
  g_array_unref (self->buckets);
  g_free (self->category);
  g_free (self);
}

static KassaDate
get_last_day (const Span *span, KassaMonth month)
{
  return MIN (kassa_month_last_day (month), span->to);
}

static KassaFilter
get_span_filter (const KassaReportRequest *request)
{
  KassaFilter filter = kassa_report_request_get_filter (request);

  if (request->kind != KASSA_REPORT_NET_WORTH && !kassa_report_request_sums_income (request))
    filter.flow = KASSA_FLOW_SPENDING;
  return filter;
}

/* NULL if the report has no buckets, or none for that month. */
static KassaReportCell *
find_cell (const KassaReport *report, const KassaReportRow *row, KassaMonth month)
{
  guint low = 0, high = report->buckets->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (kassa_date_get_month (g_array_index (report->buckets, KassaReportBucket, middle).to) < month)
        low = middle + 1;
      else
        high = middle;
    }
  return low < report->buckets->len ? &row->cells[low] : NULL;
}

static void
add_to_row (const Span *span, KassaReportRow *row, gboolean income, KassaAmount amount, const char *currency,
            KassaDate day)
{
  KassaAmount *const targets[2][2] = { { &row->amount, &row->income },
                                       { &row->earlier_amount, &row->earlier_income } };
  KassaReportCell *cell = span->earlier ? NULL : find_cell (span->report, row, kassa_date_get_month (day));
  KassaAmount converted = 0;
  gboolean has_rate = kassa_rates_add (span->rates, &converted, amount, currency, day);

  if (span->future)
    {
      kassa_db_add (span->db, &row->future_amount, income ? 0 : converted);
      span->report->has_future |= row->future_amount != 0;
      return;
    }
  kassa_db_add (span->db, targets[span->earlier][income], converted);
  *(span->earlier ? &row->earlier_incomplete : &row->incomplete) |= !has_rate;
  if (cell)
    {
      kassa_db_add (span->db, &cell->amount, converted);
      cell->incomplete |= !has_rate;
    }
  if (amount != 0 && span->earlier)
    span->report->has_earlier = TRUE;
  else if (amount != 0)
    span->report->is_empty = FALSE;
}

static char *
format_bucket (KassaReportInterval interval, KassaMonth month)
{
  if (interval == KASSA_INTERVAL_YEAR)
    return g_strdup_printf ("%d", month / 100);
  if (interval == KASSA_INTERVAL_QUARTER)
    /* Translators: the number of a quarter, and the year. */
    return g_strdup_printf (_ ("Q%d %d"), (month % 100 + 2) / 3, month / 100);
  return kassa_date_format (kassa_month_first_day (month), _ ("%Ob %Y"));
}

/* Buckets that have neither begun nor have bookings are left out. An average takes the whole buckets that
 * have ended and do not precede the book's first month, or all if there is none such. */
static void
add_buckets (KassaDb *db, KassaReport *self, KassaDate today)
{
  static const int month_counts[] = { [KASSA_INTERVAL_MONTH] = 1,
                                      [KASSA_INTERVAL_QUARTER] = 3,
                                      [KASSA_INTERVAL_YEAR] = 12 };
  const KassaReportRequest *request = &self->request;
  int month_count = month_counts[request->interval];
  KassaMonth first_booked_month = kassa_date_get_month (kassa_postings_get_first_date (db, NULL));
  KassaDate last_booked_date = kassa_db_get_int (
      db, "SELECT day FROM postings WHERE day <= ? ORDER BY day DESC LIMIT 1", DB_INT (request->to));
  KassaMonth first = kassa_date_get_month (request->from);
  KassaDate end = MIN (request->to, MAX (MAX (today, last_booked_date), request->from));
  gboolean has_averaged = FALSE;

  first = kassa_month_add (first, -((first % 100 - 1) % month_count));
  for (int i = 0; i <= kassa_months_between (first, kassa_date_get_month (end)); i += month_count)
    {
      KassaMonth month = kassa_month_add (first, i);
      KassaDate from = kassa_month_first_day (month),
                to = kassa_month_last_day (kassa_month_add (month, month_count - 1));
      KassaReportBucket bucket = { MAX (from, request->from), MIN (to, request->to),
                                   format_bucket (request->interval, month),
                                   from >= request->from && to <= request->to && to < today
                                       && month >= first_booked_month };

      has_averaged |= bucket.is_averaged;
      g_array_append_val (self->buckets, bucket);
    }
  for (guint i = 0; !has_averaged && i < self->buckets->len; i++)
    {
      KassaReportBucket *bucket = &g_array_index (self->buckets, KassaReportBucket, i);

      bucket->is_averaged = kassa_date_get_month (bucket->to) >= first_booked_month;
    }
  self->total.cells = g_new0 (KassaReportCell, self->buckets->len);
}

static void
add_month_rows (KassaReport *report)
{
  const KassaReportRequest *request = &report->request;
  KassaMonth first = kassa_date_get_month (request->from);

  for (int i = 0; i <= kassa_months_between (first, kassa_date_get_month (request->to)); i++)
    {
      KassaReportRow *row = g_new0 (KassaReportRow, 1);

      row->month = kassa_month_add (first, i);
      row->label = kassa_date_format (kassa_month_first_day (row->month), _ ("%OB %Y"));
      row->filter = get_span_filter (request);
      row->filter.from = MAX (kassa_month_first_day (row->month), request->from);
      row->filter.to = MIN (kassa_month_last_day (row->month), request->to);
      g_ptr_array_add (report->rows, row);
    }
}

static KassaReportRow *
get_month_row (const Span *span, KassaMonth month)
{
  GPtrArray *rows = span->report->rows;
  int from_the_end = kassa_months_between (month, span->last_row_month);

  return rows->pdata[MAX ((int) rows->len - 1 - from_the_end, 0)];
}

static KassaReportRow *
append_row (KassaReport *report, const char *label)
{
  KassaReportRow *row = g_new0 (KassaReportRow, 1);

  row->label = g_strdup (label);
  row->filter = get_span_filter (&report->request);
  row->cells = g_new0 (KassaReportCell, report->buckets->len);
  g_ptr_array_add (report->rows, row);
  return row;
}

/* The row of the bookings that have no category, payee, account or person. */
static KassaReportRow *
append_unnamed_row (KassaReport *report)
{
  KassaReportKind kind = report->request.kind;
  KassaReportRow *row = append_row (report, kind == KASSA_REPORT_PAYEES     ? _ ("No Payee")
                                            : kind == KASSA_REPORT_PEOPLE   ? _ ("Joint")
                                            : kind == KASSA_REPORT_ACCOUNTS ? _ ("No Account")
                                                                            : _ ("Uncategorized"));

  *(kind == KASSA_REPORT_PAYEES     ? &row->filter.without_payee
    : kind == KASSA_REPORT_PEOPLE   ? &row->filter.joint
    : kind == KASSA_REPORT_ACCOUNTS ? &row->lacks_filter
                                    : &row->filter.uncategorized) = TRUE;
  return row;
}

static KassaReportRow *
get_group_row (KassaReport *report, const char *group)
{
  for (guint i = 0; i < report->rows->len; i++)
    {
      KassaReportRow *row = report->rows->pdata[i];

      if (g_str_equal (row->filter.group, group) && g_str_equal (row->label, group))
        return row;
    }

  KassaReportRow *row = append_row (report, group);
  g_strlcpy (row->filter.group, group, sizeof row->filter.group);
  return row;
}

static KassaId *
get_filter_id (KassaFilter *filter, KassaReportKind kind)
{
  switch (kind)
    {
    case KASSA_REPORT_PAYEES:
      return &filter->payee;
    case KASSA_REPORT_TAGS:
      return &filter->tag;
    case KASSA_REPORT_ACCOUNTS:
      return &filter->account;
    case KASSA_REPORT_PEOPLE:
      return &filter->person;
    default:
      return &filter->category;
    }
}

/* NULL for a tag that the book does not have. */
static KassaReportRow *
get_named_row (const Span *span, KassaKey key)
{
  KassaReportKind kind = span->report->request.kind;
  KassaReportRow *row = g_hash_table_lookup (span->rows, &key);

  if (row)
    return row;
  if (kind == KASSA_REPORT_TAGS && key == 0)
    return &span->report->total;

  g_autoptr (KassaQuery) name = kassa_db_query (
      span->db,
      "SELECT id, name, icon, color, iif (?2, (SELECT fields ->> 'group' FROM records WHERE key = ?1), NULL) FROM names WHERE key = ?1",
      DB_INT (key), DB_INT (kind == KASSA_REPORT_GROUPS));

  if (key == 0)
    row = append_unnamed_row (span->report);
  else if (!kassa_query_next (name))
    return kind == KASSA_REPORT_TAGS ? NULL : get_named_row (span, 0);
  else if (!kassa_query_is_null (name, 4))
    row = get_group_row (span->report, kassa_query_text (name, 4));
  else
    {
      row = append_row (span->report, kassa_query_text (name, 1));
      row->icon = g_strdup (kassa_query_text (name, 2));
      row->color = g_strdup (kassa_query_text (name, 3));
      row->lacks_filter = kind == KASSA_REPORT_TAGS && row->filter.tag.text[0]
                          && kassa_id_get_key (row->filter.tag.text) != key;
      *get_filter_id (&row->filter, kind) = kassa_id_from_string (kassa_query_text (name, 0));
    }
  g_hash_table_insert (span->rows, g_memdup2 (&key, sizeof key), row);
  return row;
}

static void
add_sum (const KassaReportSum *sum, gpointer data)
{
  const Span *span = data;
  const KassaReportRequest *request = &span->report->request;
  gboolean has_both_flows =
      request->kind == KASSA_REPORT_FLOW || request->kind == KASSA_REPORT_INCOME_AND_EXPENSES;

  if (!has_both_flows && sum->is_income != kassa_report_request_sums_income (request))
    return;

  KassaReportRow *row = kassa_report_kind_is_monthly (request->kind) ? get_month_row (span, sum->month)
                                                                     : get_named_row (span, sum->key);
  /* The day within the month matters only for an exchange rate. */
  if (row)
    add_to_row (span, row, has_both_flows && sum->is_income, sum->is_income ? sum->amount : -sum->amount,
                sum->currency,
                sum->currency ? get_last_day (span, sum->month) : kassa_month_first_day (sum->month));
}

static void
sum_net_worth (const Span *span, KassaNetWorthReader *reader)
{
  KassaReport *report = span->report;
  KassaMonth last = kassa_date_get_month (span->to);
  int n_months =
      MIN (kassa_months_between (kassa_date_get_month (span->from), last) + 1, (int) report->rows->len);

  for (int back = 0; back < n_months; back++)
    {
      KassaMonth month = kassa_month_add (last, -back);
      KassaReportRow *row = get_month_row (span, month);
      KassaDate day = MIN (get_last_day (span, month), kassa_date_today ());
      KassaNetWorth worth = kassa_net_worth_reader_read (reader, day);

      add_to_row (span, row, FALSE, worth.total, NULL, day);
      *(span->earlier ? &row->earlier_incomplete : &row->incomplete) = worth.incomplete;
      report->is_empty &= span->earlier || !worth.incomplete;
      if (span->earlier)
        continue;
      row->filter.to = day;
      row->gained = worth.gained;
      row->paid_in = worth.total;
      kassa_db_add (span->db, &row->paid_in, -worth.gained);
      report->has_gains |= worth.gained != 0;
    }
}

static int
compare_by_amount (gconstpointer a, gconstpointer b)
{
  const KassaReportRow *first = a, *second = b;

  if (first->amount != second->amount)
    return first->amount < second->amount ? 1 : -1;
  if (first->income != second->income)
    return first->income < second->income ? 1 : -1;
  return g_utf8_collate (first->label, second->label);
}

static void
compute_change (KassaDb *db, KassaReportKind kind, KassaReportRow *row)
{
  gboolean is_balance = kind == KASSA_REPORT_INCOME_AND_EXPENSES || kind == KASSA_REPORT_FLOW;

  row->change = is_balance ? row->income : row->amount;
  kassa_db_add (db, &row->change, is_balance ? -row->amount : -row->earlier_amount);
  kassa_db_add (db, &row->change, is_balance ? 0 : -row->future_amount);
}

static void
compute_average (KassaDb *db, const GArray *buckets, KassaReportRow *row)
{
  KassaAmount sum = 0;
  int count = 0;

  for (guint i = 0; i < buckets->len; i++)
    if (g_array_index (buckets, KassaReportBucket, i).is_averaged)
      {
        kassa_db_add (db, &sum, row->cells[i].amount);
        count++;
      }
  if (count > 0)
    kassa_rate_convert ((KassaRate){ count, 1 }, sum, &row->average, NULL);
}

static void
compute_net_worth_changes (KassaDb *db, KassaReport *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      KassaReportRow *row = self->rows->pdata[i];
      /* The span before ends on the day before the first row. */
      const KassaReportRow *before = self->rows->pdata[(i > 0 ? i : self->rows->len) - 1];

      row->change = i > 0 ? -before->amount : -before->earlier_amount;
      row->change_unknown = row->incomplete || (i > 0 ? before->incomplete : before->earlier_incomplete);
      kassa_db_add (db, &row->change, row->amount);
      kassa_db_add (db, &self->total.change, row->change);
      self->total.change_unknown |= row->change_unknown;
    }
}

static void
add_to_total (KassaDb *db, KassaReport *self, const KassaReportRow *row)
{
  KassaReportRow *total = &self->total;

  kassa_db_add (db, &total->amount, row->amount);
  kassa_db_add (db, &total->income, row->income);
  kassa_db_add (db, &total->paid_in, row->paid_in);
  kassa_db_add (db, &total->gained, row->gained);
  kassa_db_add (db, &total->earlier_amount, row->earlier_amount);
  kassa_db_add (db, &total->earlier_income, row->earlier_income);
  kassa_db_add (db, &total->future_amount, row->future_amount);
  total->incomplete |= row->incomplete;
  total->earlier_incomplete |= row->earlier_incomplete;
  for (guint i = 0; i < self->buckets->len; i++)
    {
      kassa_db_add (db, &total->cells[i].amount, row->cells[i].amount);
      total->cells[i].incomplete |= row->cells[i].incomplete;
    }
}

/* A booking with two tags is in two rows, so the total of tags has been summed by itself. */
static void
finish_flows (KassaDb *db, KassaReport *self)
{
  KassaReportKind kind = self->request.kind;

  if (!kassa_report_kind_is_monthly (kind))
    g_ptr_array_sort_values (self->rows, compare_by_amount);
  for (guint i = 0; i < self->rows->len; i++)
    {
      compute_change (db, kind, self->rows->pdata[i]);
      compute_average (db, self->buckets, self->rows->pdata[i]);
      if (kind != KASSA_REPORT_TAGS)
        add_to_total (db, self, self->rows->pdata[i]);
    }
  compute_change (db, kind, &self->total);
  compute_average (db, self->buckets, &self->total);
  self->total.label = g_strdup (kind == KASSA_REPORT_TAGS ? _ ("With Any Tag") : _ ("Total"));
  self->total.lacks_filter = kind == KASSA_REPORT_TAGS && !self->request.filter.tag.text[0];
  if (kind == KASSA_REPORT_TREND)
    {
      self->total.color = kassa_db_dup_text (db, "SELECT color FROM names WHERE key = ?",
                                             DB_KEY (self->request.category.text));
      self->category = kassa_names_dup (db, self->request.category.text);
    }
}

static void
load_flows (Span span, Span earlier, KassaDate today)
{
  KassaReport *self = span.report;
  gboolean is_running = span.from <= today && today < span.to;
  gboolean is_compared =
      self->request.kind != KASSA_REPORT_FLOW && self->request.interval == KASSA_INTERVAL_NONE;

  if (is_running)
    earlier.to = self->earlier_to = kassa_span_get_earlier_date (span.from, span.to, today);
  if (self->request.interval != KASSA_INTERVAL_NONE)
    add_buckets (span.db, self, today);
  kassa_report_sums_foreach (span.db, &self->request, span.from, span.to, add_sum, &span);
  if (is_compared && earlier.to < span.from)
    kassa_report_sums_foreach (span.db, &self->request, earlier.from, earlier.to, add_sum, &earlier);
  span.future = TRUE;
  if (is_running && self->has_earlier)
    kassa_report_sums_foreach (span.db, &self->request, kassa_date_add_days (today, 1), span.to, add_sum,
                               &span);
  finish_flows (span.db, self);
}

static void
load_net_worth (Span span, Span earlier, KassaDate today)
{
  KassaReport *self = span.report;
  g_autoptr (KassaNetWorthReader) reader = kassa_net_worth_reader_new (span.db, span.rates);

  sum_net_worth (&span, reader);
  sum_net_worth (&earlier, reader);
  compute_net_worth_changes (span.db, self);
  add_to_total (span.db, self, self->rows->pdata[self->rows->len - 1]);
  self->total.label = g_strdup (_ ("Whole Period"));
  self->total.filter.to = MIN (self->total.filter.to, today);
}

KassaReport *
kassa_report_load (KassaDb *db, const KassaReportRequest *request)
{
  KASSA_HOLD_SNAPSHOT (db);
  KassaReport *self = g_new0 (KassaReport, 1);
  g_autoptr (KassaRates) rates = kassa_rates_new (db);
  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  KassaDate today = kassa_date_today ();

  self->request = *request;
  self->is_empty = TRUE;
  self->currency = kassa_settings_get_currency (db);
  self->rows = g_ptr_array_new_with_free_func (row_free);
  self->buckets = g_array_new (FALSE, FALSE, sizeof (KassaReportBucket));
  kassa_report_request_resolve (&self->request, db, today);
  kassa_span_before (self->request.from, self->request.to, &self->earlier_from, &self->earlier_to);
  self->total.filter = get_span_filter (&self->request);
  if (kassa_report_kind_is_monthly (request->kind))
    add_month_rows (self);

  Span span = {
    db, self, rates, rows, self->request.from, self->request.to, kassa_date_get_month (self->request.to)
  };
  Span earlier = { db,
                   self,
                   rates,
                   rows,
                   self->earlier_from,
                   self->earlier_to,
                   kassa_date_get_month (self->earlier_to),
                   .earlier = TRUE };
  (request->kind == KASSA_REPORT_NET_WORTH ? load_net_worth : load_flows) (span, earlier, today);
  self->missing = kassa_rates_get_missing (rates);
  return self;
}
