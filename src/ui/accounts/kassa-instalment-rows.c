#include "ui/accounts/kassa-instalment-rows.h"

#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  GArray *instalments;
  guint first, end;
  const KassaCurrency *currency;
} Year;

static void
year_free (gpointer data, GClosure *closure)
{
  g_array_unref (((Year *) data)->instalments);
  g_free (data);
}

static char *
describe_parts (const KassaInstalment *instalment, const KassaCurrency *currency)
{
  g_autofree char *interest = kassa_format_with_amount (_ ("%s interest"), instalment->interest, currency);
  g_autofree char *principal = kassa_format_with_amount (_ ("%s principal"), instalment->principal, currency);
  g_autofree char *balance = kassa_format_with_amount (_ ("%s still owed"), instalment->balance, currency);

  return g_strjoin (" · ", interest, principal, balance, NULL);
}

/* A plan has hundreds of payments, so their rows are made when they are first shown. */
static void
on_expanded (AdwExpanderRow *row, GParamSpec *pspec, Year *year)
{
  for (; year->first < year->end; year->first++)
    {
      const KassaInstalment *instalment = &g_array_index (year->instalments, KassaInstalment, year->first);
      KassaFigureRow *child = g_object_new (KASSA_TYPE_FIGURE_ROW, NULL);
      g_autofree char *day = kassa_day_format_short (instalment->date, FALSE);
      g_autofree char *parts = describe_parts (instalment, year->currency);

      kassa_figure_row_set_text (child, day, parts);
      kassa_figure_row_set_amount (child, instalment->interest + instalment->principal, year->currency,
                                   FALSE);
      adw_expander_row_add_row (row, GTK_WIDGET (child));
    }
}

gboolean
kassa_instalment_rows_fill (GtkListBox *box, GArray *instalments, const KassaCurrency *currency,
                            int first_year, guint year_limit)
{
  const KassaInstalment *items = (const KassaInstalment *) (gpointer) instalments->data;
  guint next = 0;

  gtk_list_box_remove_all (box);
  while (next < instalments->len && items[next].date / 10000 < first_year)
    next++;

  gboolean has_earlier_years = next > 0;
  for (guint count = 0; count < year_limit && next < instalments->len; count++)
    {
      Year year = { g_array_ref (instalments), next, .currency = currency };
      int number = items[next].date / 10000;
      KassaInstalment sum = { 0 };

      for (; next < instalments->len && items[next].date / 10000 == number; next++)
        sum = (KassaInstalment){ 0, sum.interest + items[next].interest,
                                 sum.principal + items[next].principal, items[next].balance };
      year.end = next;

      g_autofree char *title = g_strdup_printf ("%d", number);
      g_autofree char *parts = describe_parts (&sum, currency);
      GtkWidget *row = g_object_new (ADW_TYPE_EXPANDER_ROW, "use-markup", FALSE, "title", title, NULL);

      adw_expander_row_set_subtitle (ADW_EXPANDER_ROW (row), parts);
      g_signal_connect_data (row, "notify::expanded", G_CALLBACK (on_expanded),
                             g_memdup2 (&year, sizeof year), year_free, 0);
      gtk_list_box_append (box, row);
    }
  return !has_earlier_years && next == instalments->len;
}
