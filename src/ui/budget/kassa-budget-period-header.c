#include "ui/budget/kassa-budget-period-header.h"

#include "ui/budget/kassa-budget-grid-row.h"
#include "ui/budget/kassa-budget-text.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

enum
{
  COLUMN_ASSIGNED,
  COLUMN_SPENT,
  COLUMN_LEFT,
  COLUMN_COUNT,
};

struct _KassaBudgetPeriodHeader
{
  GtkBox parent_instance;

  GtkLabel *title, *unassigned, *scheduled, *expected;
  GtkLabel *column_titles[COLUMN_COUNT], *totals[COLUMN_COUNT];
};

G_DEFINE_FINAL_TYPE (KassaBudgetPeriodHeader, kassa_budget_period_header, GTK_TYPE_BOX)

static void
show_funds (KassaBudgetPeriodHeader *self, const KassaBudgetSheet *sheet, const KassaCurrency *currency)
{
  const KassaBudgetFunds *funds = &sheet->funds;
  gboolean has_schedules = funds->scheduled_income != 0 || funds->scheduled_bills != 0;
  g_autofree char *unassigned = kassa_format_with_amount (_ ("%s unassigned"), funds->unassigned, currency);
  g_autofree char *income =
      kassa_amount_format (funds->scheduled_income, currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *bills = kassa_amount_format (funds->scheduled_bills, currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  /* Translators: the amounts of a period's scheduled income and bills. */
  g_autofree char *scheduled = g_strdup_printf (_ ("Scheduled: %s in, %s out"), income, bills);
  g_autofree char *expected =
      kassa_format_with_amount (_ ("%s unassigned after that"), funds->expected, currency);

  gtk_label_set_text (self->unassigned, sheet->started ? unassigned : _ ("Before the budget’s start"));
  kassa_set_css_class (self->unassigned, "error",
                       sheet->started && funds->unassigned < 0 && funds->expected < 0);
  kassa_label_show_text (self->scheduled, has_schedules ? scheduled : NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->scheduled), scheduled);
  kassa_label_show_text (self->expected,
                         sheet->started && funds->expected != funds->unassigned ? expected : NULL);
  kassa_set_css_class (self->expected, "error", funds->expected < 0);
}

void
kassa_budget_period_header_show (KassaBudgetPeriodHeader *self, const KassaBudgetSheet *sheet,
                                 const KassaCurrency *currency)
{
  g_autofree char *title = kassa_budget_period_format (sheet->period);
  KassaAmount sums[COLUMN_COUNT] = { 0 }, scheduled = 0;

  for (guint i = 0; i < sheet->rows->len; i++)
    {
      const KassaBudgetRow *row = sheet->rows->pdata[i];

      if (row->category.income)
        continue;
      kassa_amount_add (&sums[COLUMN_ASSIGNED], row->assigned, NULL);
      kassa_amount_add (&sums[COLUMN_SPENT], row->spent, NULL);
      kassa_amount_add (&sums[COLUMN_LEFT], kassa_budget_row_is_budgeted (row) ? row->left : 0, NULL);
      kassa_amount_add (&scheduled, row->scheduled, NULL);
    }

  gboolean is_scheduled = sums[COLUMN_SPENT] == 0 && scheduled != 0;
  if (is_scheduled)
    sums[COLUMN_SPENT] = scheduled;
  gtk_label_set_text (self->column_titles[COLUMN_SPENT], is_scheduled ? _ ("Scheduled") : _ ("Spent"));
  for (int i = 0; i < COLUMN_COUNT; i++)
    {
      g_autofree char *text = kassa_amount_format (sums[i], currency, 0);

      gtk_label_set_text (self->totals[i], text);
    }
  gtk_label_set_text (self->title, title);
  kassa_set_accessible_label (self, title);
  kassa_set_css_class (self, "current", kassa_budget_period_contains (sheet->period, kassa_date_today ()));
  show_funds (self, sheet, currency);
}

static void
kassa_budget_period_header_class_init (KassaBudgetPeriodHeaderClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "periodheader");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static GtkLabel *
append_line (KassaBudgetPeriodHeader *self, const char *css_class)
{
  GtkLabel *label = kassa_budget_grid_create_figure ();

  gtk_label_set_xalign (label, 0);
  gtk_widget_add_css_class (GTK_WIDGET (label), css_class);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (label));
  return label;
}

static void
kassa_budget_period_header_init (KassaBudgetPeriodHeader *self)
{
  const char *const titles[COLUMN_COUNT] = { _ ("Budgeted"), _ ("Spent"), C_ ("money that remains", "Left") };
  GtkGrid *columns = g_object_new (GTK_TYPE_GRID, "column-homogeneous", TRUE, "vexpand", TRUE, "valign",
                                   GTK_ALIGN_END, "margin-top", 6, NULL);

  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  self->title = append_line (self, "period-title");
  self->unassigned = append_line (self, "unassigned");
  self->scheduled = append_line (self, "caption");
  self->expected = append_line (self, "caption");
  gtk_widget_set_tooltip_text (
      GTK_WIDGET (self->unassigned),
      _ ("What the accounts in the budget hold, less what is left in the categories"));
  for (int i = 0; i < COLUMN_COUNT; i++)
    {
      self->column_titles[i] = kassa_budget_grid_create_figure ();
      self->totals[i] = kassa_budget_grid_create_figure ();
      gtk_label_set_text (self->column_titles[i], titles[i]);
      gtk_widget_add_css_class (GTK_WIDGET (self->column_titles[i]), "caption");
      gtk_widget_add_css_class (GTK_WIDGET (self->totals[i]), "heading");
      gtk_grid_attach (columns, GTK_WIDGET (self->column_titles[i]), i, 0, 1, 1);
      gtk_grid_attach (columns, GTK_WIDGET (self->totals[i]), i, 1, 1, 1);
    }
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (columns));
}
