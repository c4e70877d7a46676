#include "store/balances/kassa-loan-terms.h"

#include "model/kassa-account-rules.h"

static int
compare_by_date (gconstpointer a, gconstpointer b)
{
  const KassaStoredTerms *first = a, *second = b;

  return first->values.from != second->values.from ? first->values.from - second->values.from
                                                   : strcmp (first->id.text, second->id.text);
}

static KassaStoredTerms
read_terms (const KassaRecord *record)
{
  JsonObject *fields = record->fields;
  KassaStoredTerms terms = {
    record->id,
    { KASSA_GET (fields, loan_terms, date), .payment = MAX (KASSA_GET (fields, loan_terms, payment), 0) },
    CLAMP (KASSA_GET (fields, loan_terms, due_day), 0, 31),
    kassa_id_from_string (KASSA_GET (fields, loan_terms, category)),
  };

  kassa_interest_rate_parse (KASSA_GET (fields, loan_terms, rate), &terms.values.rate, NULL);
  return terms;
}

GArray *
kassa_loan_terms_load (KassaDb *db, const char *account)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (KassaStoredTerms));
  g_autoptr (GArray) keys = kassa_query_finish_ints (kassa_db_query (
      db,
      "SELECT key FROM loan_terms WHERE account IN (SELECT ?1 UNION SELECT key FROM aliases WHERE root = ?1)",
      DB_KEY (account)));
  g_autoptr (KassaRecord) loan = keys->len > 0 ? kassa_record_load (db, KASSA_RECORD_ACCOUNT, account) : NULL;

  if (!loan || kassa_account_kind_from_string (KASSA_GET (loan->fields, account, kind)) != KASSA_ACCOUNT_LOAN)
    return list;
  for (guint i = 0; i < keys->len; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (db, KASSA_RECORD_LOAN_TERMS, g_array_index (keys, KassaKey, i));

      if (record)
        g_array_append_vals (list, (KassaStoredTerms[]){ read_terms (record) }, 1);
    }
  g_array_sort (list, compare_by_date);
  return list;
}

GArray *
kassa_loan_terms_list_values (GArray *stored)
{
  GArray *values = g_array_sized_new (FALSE, FALSE, sizeof (KassaLoanTerms), stored->len);

  for (guint i = 0; i < stored->len; i++)
    g_array_append_val (values, g_array_index (stored, KassaStoredTerms, i).values);
  return values;
}
