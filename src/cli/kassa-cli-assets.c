#include "cli/kassa-cli-assets.h"

#include "model/kassa-error.h"
#include "store/accounts/kassa-loans.h"
#include "store/accounts/kassa-valuations.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaAccount *account;
  KassaAmount value;
  KassaDate date;
} ValuationJob;

static gboolean
parse_amount (const char *text, const KassaAccount *account, KassaAmount *amount, GError **error)
{
  return !text || kassa_amount_parse (text, account->currency, amount, error);
}

gboolean
kassa_cli_enter_loan_terms (KassaTransaction *transaction, const char *account,
                            const KassaEnteredTerms *entered, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaDate from = kassa_date_today ();

  if (!entered->rate && !entered->payment && !entered->due_day && !entered->category)
    return !entered->from || kassa_cli_require (NULL, "interest-rate", error);

  g_autoptr (KassaAccount) loan = kassa_account_load (db, account, error);
  if (!loan || !kassa_cli_parse_date (entered->from, &from, error))
    return FALSE;

  g_autoptr (KassaLoanStatus) status = kassa_loan_status_load (db, loan);
  KassaStoredTerms terms = kassa_loan_status_get_terms (status, from);

  terms.id = (KassaId){ "" };
  terms.values.from = from;
  return (!entered->rate || kassa_interest_rate_parse (entered->rate, &terms.values.rate, error))
         && parse_amount (entered->payment, loan, &terms.values.payment, error)
         && kassa_cli_parse_number (entered->due_day, 1, 31, &terms.due_day, error)
         && (!entered->category
             || kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, entered->category, NULL,
                                    &terms.category, error))
         && kassa_loan_set_terms (transaction, account, &terms, error);
}

static JsonArray *
list_instalments (GArray *instalments, const KassaCurrency *currency)
{
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < instalments->len; i++)
    {
      const KassaInstalment *instalment = &g_array_index (instalments, KassaInstalment, i);
      JsonObject *row = kassa_cli_add_row (rows, "date", kassa_date_to_iso (instalment->date).text, NULL);

      kassa_cli_set_amount (row, "interest", instalment->interest, currency);
      kassa_cli_set_amount (row, "principal", instalment->principal, currency);
      kassa_cli_set_amount (row, "balance", instalment->balance, currency);
    }
  return rows;
}

static gboolean
print_instalments (KassaCli *cli, GArray *instalments, const KassaCurrency *currency, GError **error)
{
  return kassa_cli_print_table (cli, list_instalments (instalments, currency),
                                (const char *[]){ "date", ">interest", ">principal", ">balance", NULL },
                                error);
}

static gboolean
print_plan (KassaCli *cli, GArray *plan, GArray *regular_plan, const KassaCurrency *currency, GError **error)
{
  KassaAmount interest = kassa_loan_plan_sum_interest (plan);
  g_autofree char *total = kassa_amount_format (interest, currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *summary = g_strdup_printf (
      ngettext ("%u payment, with %s of interest", "%u payments, with %s of interest", plan->len), plan->len,
      total);

  if (!cli->json && !print_instalments (cli, plan, currency, error))
    return FALSE;

  JsonObject *result = json_object_new ();
  json_object_set_int_member (result, "payment_count", plan->len);
  kassa_cli_set_amount (result, "total_interest", interest, currency);
  if (regular_plan)
    {
      json_object_set_int_member (result, "payments_saved", regular_plan->len - plan->len);
      kassa_cli_set_amount (result, "interest_saved", kassa_loan_plan_sum_interest (regular_plan) - interest,
                            currency);
    }
  json_object_set_array_member (result, "payments", list_instalments (plan, currency));
  return kassa_cli_print (cli, result, summary);
}

static gboolean
run_loan (KassaCli *cli, GError **error)
{
  const char *name = NULL, *monthly = NULL, *once = NULL;
  gboolean lists_booked = FALSE;
  KassaExtraPayments extra = { 0 };
  const GOptionEntry options[] = {
    KASSA_OPTION ("extra", &monthly, N_ ("AMOUNT"), N_ ("Pay this much more each month")),
    KASSA_OPTION ("extra-once", &once, N_ ("AMOUNT"), N_ ("Pay this much more with the next payment")),
    KASSA_FLAG ("booked", &lists_booked, N_ ("List the payments that are booked instead")),
    { NULL },
  };

  if (!kassa_cli_start (cli, options, error, &name, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (KassaAccount) loan = kassa_account_find (db, name, error);
  if (!loan || !parse_amount (monthly, loan, &extra.monthly, error)
      || !parse_amount (once, loan, &extra.once, error))
    return FALSE;
  if (loan->kind != KASSA_ACCOUNT_LOAN)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not a loan"), loan->name);

  g_autoptr (KassaLoanStatus) status = kassa_loan_status_load (db, loan);
  if (lists_booked)
    return print_instalments (cli, status->payments, loan->currency, error);

  g_autoptr (GArray) plan = kassa_loan_status_compute_plan (status, extra, error);
  g_autoptr (GArray) regular_plan = kassa_loan_status_compute_plan (status, (KassaExtraPayments){ 0 }, NULL);
  return plan && kassa_cli_check_reads (cli, error)
         && print_plan (cli, plan, regular_plan, loan->currency, error);
}

static gboolean
add_valuation (KassaTransaction *transaction, gpointer data, GError **error)
{
  const ValuationJob *job = data;

  return kassa_valuation_add (transaction, job->account->id.text, job->value, job->date, error);
}

static gboolean
run_account_value (KassaCli *cli, GError **error)
{
  ValuationJob job = { .date = kassa_date_today () };
  const char *name = NULL, *value = NULL, *date = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("date", &date, N_ ("YYYY-MM-DD"), N_ ("The day; today by default")), { NULL }
  };

  if (!kassa_cli_start (cli, options, error, &name, &value, NULL))
    return FALSE;

  g_autoptr (KassaAccount) account = job.account =
      kassa_account_find (kassa_book_get_db (cli->book), name, error);
  if (!account || !parse_amount (value, account, &job.value, error)
      || !kassa_cli_parse_date (date, &job.date, error))
    return FALSE;
  job.value = kassa_account_read_balance (account->kind, job.value, value);
  return kassa_book_write (cli->book, NULL, add_valuation, &job, error)
         && kassa_cli_print_id (cli, account->id.text);
}

static gboolean
run_valuations (KassaCli *cli, GError **error)
{
  const char *name = NULL;

  if (!kassa_cli_start (cli, NULL, error, &name, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (KassaAccount) account = kassa_account_find (db, name, error);
  if (!account)
    return FALSE;

  g_autoptr (GPtrArray) valuations = kassa_valuations_load (db, account);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < valuations->len; i++)
    {
      const KassaValuation *valuation = valuations->pdata[i];
      JsonObject *row = kassa_cli_add_row (rows, "id", valuation->id.text, "date",
                                           kassa_date_to_iso (valuation->date).text, NULL);

      kassa_cli_set_amount (row, "value", valuation->amount, account->currency);
      kassa_cli_set_amount (row, "change", valuation->change, account->currency);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "date", ">value", ">change", "id", NULL },
                                error);
}

static gboolean
delete_valuation (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_transaction_delete (transaction, KASSA_RECORD_BALANCE, id, error);
}

const KassaCommand kassa_asset_commands[] = {
  { "account value", "NAME AMOUNT", N_ ("Enter the value of an investment or asset, or a lender’s balance"),
    run_account_value },
  { "valuations", "NAME", N_ ("List an account’s dated values"), run_valuations },
  { "valuations delete", "ID", N_ ("Delete one of them"), .write = delete_valuation },
  { "loan", "NAME", N_ ("Show a loan’s payoff plan"), run_loan },
  { NULL },
};
