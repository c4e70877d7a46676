#include "ui/accounts/kassa-loan-words.h"

#include "store/accounts/kassa-valuations.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

char *
kassa_loan_terms_describe (const KassaLoanTerms *terms, const KassaCurrency *currency)
{
  g_autofree char *number = kassa_interest_rate_format (terms->rate);
  /* Translators: an interest rate, as in “3.6% interest”. */
  g_autofree char *rate = g_strdup_printf (_ ("%s%% interest"), number);
  g_autofree char *payment = kassa_format_with_amount (_ ("%s a month"), terms->payment, currency);

  return g_strjoin (" · ", rate, terms->payment > 0 ? payment : NULL, NULL);
}

char *
kassa_loan_plan_format_end (GArray *plan)
{
  return kassa_month_format (
      kassa_date_get_month (g_array_index (plan, KassaInstalment, plan->len - 1).date));
}

char *
kassa_loan_plan_describe (GArray *plan, GArray *regular_plan, const KassaCurrency *currency)
{
  KassaAmount interest = kassa_loan_plan_sum_interest (plan);
  g_autofree char *total = kassa_amount_format (interest, currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, ngettext ("%u payment, with %s of interest", "%u payments, with %s of interest", plan->len),
      plan->len, total);
  if (regular_plan)
    {
      guint months = regular_plan->len - plan->len;
      g_autofree char *saved = kassa_amount_format (kassa_loan_plan_sum_interest (regular_plan) - interest,
                                                    currency, KASSA_AMOUNT_FORMAT_SYMBOL);

      g_string_append_printf (g_string_append_c (text, '\n'),
                              ngettext ("%u month sooner, and %s less interest",
                                        "%u months sooner, and %s less interest", months),
                              months, saved);
    }
  return g_string_free_and_steal (text);
}

char *
kassa_account_describe_loan (KassaBook *book, const KassaAccount *account)
{
  g_autoptr (KassaLoanStatus) status = kassa_book_load_loan_status (book, account);

  if (status->terms->len == 0)
    return g_strdup (_ ("Enter the interest rate and the payment to see when it is paid off"));

  KassaStoredTerms current = kassa_loan_status_get_terms (status, kassa_date_today ());
  g_autofree char *terms = kassa_loan_terms_describe (&current.values, account->currency);
  g_autoptr (GArray) plan = kassa_loan_status_compute_plan (status, (KassaExtraPayments){ 0 }, NULL);
  if (!plan || plan->len == 0)
    return g_steal_pointer (&terms);

  g_autofree char *month = kassa_loan_plan_format_end (plan);
  /* Translators: %s is a month and year. */
  g_autofree char *end = g_strdup_printf (_ ("paid off in %s"), month);
  return g_strjoin (" · ", terms, end, NULL);
}

char *
kassa_account_describe_gains (KassaBook *book, const KassaAccount *account)
{
  KassaAmount gained = kassa_book_sum_gains (book, account);
  g_autofree char *paid_in =
      kassa_format_with_amount (_ ("%s paid in"), account->balance_today - gained, account->currency);
  g_autofree char *gain = kassa_format_with_amount (gained < 0 ? _ ("%s lost") : _ ("%s gained"),
                                                    ABS (gained), account->currency);

  return g_strjoin (" · ", paid_in, gained != 0 ? gain : NULL, NULL);
}
