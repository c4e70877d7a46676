#include "store/balances/kassa-revaluations.h"

void
kassa_revaluations_store (KassaDb *db, const char *account, const KassaBalanceResult *result)
{
  kassa_db_run (db, "DELETE FROM revaluations WHERE account = ?", DB_KEY (account));
  kassa_db_run (db, "DELETE FROM loan_payments WHERE account = ?", DB_KEY (account));
  for (guint i = 0; i < result->revaluations->len; i++)
    {
      const KassaRevaluation *row = &g_array_index (result->revaluations, KassaRevaluation, i);

      kassa_db_run (db,
                    "INSERT INTO revaluations VALUES (?1, ?2, ?3, ?4)"
                    " ON CONFLICT DO UPDATE SET amount = amount + ?4",
                    DB_KEY (account), DB_INT (row->date), DB_INT (row->kind), DB_INT (row->amount));
    }
  for (guint i = 0; i < result->payments->len; i++)
    {
      const KassaLoanPayment *row = &g_array_index (result->payments, KassaLoanPayment, i);

      kassa_db_run (db, "INSERT INTO loan_payments VALUES (?, ?, ?, ?, ?, ?, ?)", DB_KEY (account),
                    DB_INT (i), DB_INT (row->date), DB_INT (row->booking), DB_INT (row->amount),
                    DB_INT (row->interest), DB_ID (row->category));
    }
}

KassaAmount
kassa_revaluations_sum_after (GArray *revaluations, KassaDate date)
{
  KassaAmount sum = 0;

  for (guint i = 0; revaluations && i < revaluations->len; i++)
    if (g_array_index (revaluations, KassaRevaluation, i).date > date)
      kassa_amount_add (&sum, g_array_index (revaluations, KassaRevaluation, i).amount, NULL);
  return sum;
}
