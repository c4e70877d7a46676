#include "store/budget/kassa-budget.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-query-list.h"
#include "store/budget/kassa-budget-records.h"

gboolean
kassa_budget_row_is_budgeted (const KassaBudgetRow *self)
{
  return self->assigned != 0 || self->carried != 0 || self->moved != 0;
}

gboolean
kassa_budget_row_is_saving (const KassaBudgetRow *self)
{
  return self->target.kind == KASSA_TARGET_BY_DATE || self->target.kind == KASSA_TARGET_SCHEDULE;
}

KassaAmount
kassa_budget_row_get_lacking (const KassaBudgetRow *self)
{
  return self->category.archived || self->target.kind == KASSA_TARGET_NONE
             ? 0
             : MAX (self->needed - self->assigned, 0);
}

static KassaBudgetSheet *
load_one_sheet (KassaDb *db, KassaDate date, gboolean with_funds)
{
  g_autoptr (GPtrArray) sheets = kassa_budget_load_sheets (
      db, &(KassaBudgetRequest){ .date = date, .period_count = 1, .with_funds = with_funds });

  return g_ptr_array_steal_index (sheets, 0);
}

KassaBudgetSheet *
kassa_budget_load_sheet (KassaDb *db, KassaDate date)
{
  return load_one_sheet (db, date, TRUE);
}

KassaBudgetSheet *
kassa_book_load_budget_sheet (KassaBook *book, KassaDate date)
{
  return kassa_budget_load_sheet (kassa_book_get_db (book), date);
}

GPtrArray *
kassa_budget_load (KassaDb *db, KassaDate date)
{
  g_autoptr (KassaBudgetSheet) sheet = load_one_sheet (db, date, FALSE);

  return g_steal_pointer (&sheet->rows);
}

typedef struct
{
  KassaDate date;
  KassaBudgetSheet *summary;
} ListArgument;

static GPtrArray *
load_list_rows (KassaDb *db, gconstpointer data)
{
  const ListArgument *argument = data;
  g_autoptr (KassaBudgetSheet) sheet = load_one_sheet (db, argument->date, argument->summary != NULL);
  GPtrArray *rows = g_steal_pointer (&sheet->rows);

  if (argument->summary)
    *argument->summary = *sheet;
  return rows;
}

GListModel *
kassa_budget_list_new_with_summary (KassaBook *book, KassaDate date, KassaBudgetSheet *summary)
{
  static const KassaListQuery query = {
    .topics = KASSA_TOPIC_BUDGET,
    .free_row = (GDestroyNotify) kassa_budget_row_free,
    .load_with = load_list_rows,
  };

  return kassa_query_list_new_with (book, &query, &(ListArgument){ date, summary }, sizeof (ListArgument));
}

GListModel *
kassa_budget_list_new (KassaBook *book, KassaDate date)
{
  return kassa_budget_list_new_with_summary (book, date, NULL);
}

void
kassa_budget_list_set_date (GListModel *list, KassaDate date, KassaBudgetSheet *summary)
{
  kassa_query_list_set_argument (KASSA_QUERY_LIST (list), &(ListArgument){ date, summary },
                                 sizeof (ListArgument));
}

gboolean
kassa_budget_totals_add_row (KassaBudgetTotals *totals, const KassaBudgetRow *row, GError **error)
{
  totals->n_foreign += row->n_foreign;
  if (row->missing.currency)
    totals->missing = row->missing;
  if (!kassa_amount_add (&totals->lacking, kassa_budget_row_get_lacking (row), error))
    return FALSE;
  if (row->category.income)
    return kassa_amount_add (&totals->income, -row->spent, error);
  if (!kassa_budget_row_is_budgeted (row))
    return kassa_amount_add (&totals->spent_unbudgeted, row->spent, error);
  if (kassa_budget_row_is_saving (row))
    return kassa_amount_add (&totals->saved, row->left, error)
           && kassa_amount_add (&totals->spent_saved, row->spent, error);
  return kassa_amount_add (&totals->assigned, row->available, error)
         && kassa_amount_add (&totals->spent, row->spent, error)
         && kassa_amount_add (&totals->left, row->left, error);
}

gboolean
kassa_budget_list_get_totals (GListModel *list, KassaBudgetTotals *totals, GError **error)
{
  *totals = (KassaBudgetTotals){ 0 };
  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (list, i);

      if (!kassa_budget_totals_add_row (totals, kassa_item_get_row (item), error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_budget_has_amounts (KassaDb *db, const char *category)
{
  return kassa_db_get_int (db,
                           "SELECT 1 FROM records WHERE type = 'budget' AND fields ->> 'category' = ?"
                           " AND fields ->> 'amount' IS NOT NULL AND scope = ?",
                           DB_TEXT (category), DB_INT (kassa_budget_get_scope (db)));
}
