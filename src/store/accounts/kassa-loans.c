#include "store/accounts/kassa-loans.h"

#include "model/kassa-error.h"
#include "model/loans/kassa-loan-history.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"

#include <glib/gi18n.h>

void
kassa_loan_status_free (KassaLoanStatus *self)
{
  g_array_unref (self->terms);
  g_array_unref (self->payments);
  g_free (self);
}

static GArray *
load_payments (KassaDb *db, const KassaAccount *account)
{
  GArray *payments = g_array_new (FALSE, FALSE, sizeof (KassaInstalment));
  g_autoptr (KassaBalanceReader) balances = kassa_balance_reader_new (db, account, KASSA_DATE_MIN);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT day, interest, amount - interest FROM loan_payments WHERE account = ? ORDER BY day, position",
      DB_KEY (account->id.text));

  while (kassa_query_next (query))
    {
      KassaInstalment payment = { kassa_query_int (query, 0), kassa_query_int (query, 1),
                                  kassa_query_int (query, 2) };

      payment.balance = -kassa_balance_reader_read (balances, payment.date);
      g_array_append_val (payments, payment);
    }
  return payments;
}

static int
infer_due_day (GArray *payments)
{
  g_autofree KassaLoanEvent *events = g_new0 (KassaLoanEvent, payments->len);

  for (guint i = 0; i < payments->len; i++)
    events[i] =
        (KassaLoanEvent){ KASSA_LOAN_EVENT_PAYMENT, g_array_index (payments, KassaInstalment, i).date };
  return kassa_loan_history_infer_due_day (events, payments->len);
}

KassaLoanStatus *
kassa_loan_status_load (KassaDb *db, const KassaAccount *account)
{
  KASSA_HOLD_SNAPSHOT (db);
  KassaLoanStatus *self = g_new0 (KassaLoanStatus, 1);
  KassaDate today = kassa_date_today ();

  self->terms = kassa_loan_terms_load (db, account->id.text);
  self->payments = load_payments (db, account);
  self->debt = -account->balance;
  self->due_day = kassa_loan_status_get_terms (self, KASSA_DATE_MAX).due_day;
  if (!self->due_day)
    self->due_day = self->payments->len > 0 ? infer_due_day (self->payments) : today % 100;

  const KassaLoan calendar = { .due_day = self->due_day };
  self->next_period = kassa_date_get_month (today);
  if (kassa_loan_get_due_date (&calendar, self->next_period) <= today)
    self->next_period = kassa_month_add (self->next_period, 1);
  if (self->payments->len > 0)
    {
      KassaDate last = g_array_index (self->payments, KassaInstalment, self->payments->len - 1).date;

      self->next_period =
          MAX (self->next_period, kassa_month_add (kassa_loan_find_period (&calendar, last), 1));
    }
  return self;
}

KassaLoanStatus *
kassa_book_load_loan_status (KassaBook *book, const KassaAccount *account)
{
  return kassa_loan_status_load (kassa_book_get_db (book), account);
}

KassaStoredTerms
kassa_loan_status_get_terms (const KassaLoanStatus *self, KassaDate date)
{
  KassaStoredTerms terms = { 0 };

  for (guint i = 0; i < self->terms->len; i++)
    if (i == 0 || g_array_index (self->terms, KassaStoredTerms, i).values.from <= date)
      terms = g_array_index (self->terms, KassaStoredTerms, i);
  return terms;
}

gboolean
kassa_loan_status_is_tracked (const KassaLoanStatus *self)
{
  return self->terms->len > 0 && (self->debt > 0 || self->payments->len > 0);
}

KassaAmount
kassa_loan_status_compute_interest (const KassaLoanStatus *self, KassaAmount debt, KassaDate date)
{
  return kassa_interest_for_month (debt, kassa_loan_status_get_terms (self, date).values.rate);
}

GArray *
kassa_loan_status_compute_plan (const KassaLoanStatus *self, KassaExtraPayments extra, GError **error)
{
  g_autoptr (GArray) values = kassa_loan_terms_list_values (self->terms);

  if (extra.monthly < 0 || extra.once < 0)
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("An extra payment cannot be negative"));
  else if (kassa_loan_status_get_terms (self, KASSA_DATE_MAX).values.payment == 0)
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                 _ ("A payoff plan needs the loan’s interest rate and monthly payment"));
  else
    return kassa_loan_compute_plan (
        &(KassaLoan){ &g_array_index (values, KassaLoanTerms, 0), values->len, self->due_day }, self->debt,
        self->next_period, extra, error);
  return NULL;
}

gboolean
kassa_loan_set_terms (KassaTransaction *transaction, const char *account, const KassaStoredTerms *terms,
                      GError **error)
{
  g_autoptr (KassaAccount) loan = kassa_account_load (kassa_transaction_get_db (transaction), account, error);
  KassaId category = terms->category;

  if (!loan)
    return FALSE;
  if (loan->kind != KASSA_ACCOUNT_LOAN)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not a loan"), loan->name);
  if (terms->values.payment < 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The monthly payment cannot be negative"));
  if (!category.text[0] && terms->values.rate > 0
      && !kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, _ ("Loan Interest"), NULL, &category,
                              error))
    return FALSE;

  KassaIsoDate from = kassa_date_to_iso (terms->values.from);
  KassaId id = kassa_id_derive ("loan terms", loan->id.text, from.text, NULL);
  g_autofree char *rate = kassa_interest_rate_to_string (terms->values.rate);
  g_autoptr (JsonObject) identity = kassa_json_new_strings (KASSA_KEY (loan_terms, account), loan->id.text,
                                                            KASSA_KEY (loan_terms, date), from.text, NULL);
  g_autoptr (JsonObject) entered = json_object_new ();

  KASSA_SET (entered, loan_terms, rate, terms->values.rate > 0 ? rate : NULL);
  KASSA_SET (entered, loan_terms, category, category.text);
  KASSA_SET (entered, loan_terms, payment, terms->values.payment);
  KASSA_SET (entered, loan_terms, due_day, terms->due_day);
  if (terms->values.payment == 0)
    KASSA_UNSET (entered, loan_terms, payment);
  if (terms->due_day == 0)
    KASSA_UNSET (entered, loan_terms, due_day);
  if (terms->id.text[0] && !g_str_equal (terms->id.text, id.text)
      && !kassa_transaction_delete (transaction, KASSA_RECORD_LOAN_TERMS, terms->id.text, error))
    return FALSE;
  return kassa_transaction_upsert (transaction, KASSA_RECORD_LOAN_TERMS, id.text, identity, entered, error);
}
