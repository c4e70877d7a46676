#include "model/loans/kassa-loan.h"

#include "model/kassa-error.h"
#include "model/kassa-rate.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define RATE_SCALE 1000000
#define MONTHS_PER_YEAR 12

static const KassaCurrency percent_precision = { .code = "%", .digits = 4 };

gboolean
kassa_interest_rate_parse (const char *text, KassaInterestRate *rate, GError **error)
{
  g_autofree char *number = g_strstrip (g_strdup (text ? text : ""));
  KassaAmount value;

  if (g_str_has_suffix (number, "%"))
    number[strlen (number) - 1] = '\0';
  if (!kassa_amount_parse (g_strchomp (number), &percent_precision, &value, NULL) || value < 0
      || value > RATE_SCALE)
    return kassa_fail (
        error, KASSA_ERROR_INVALID,
        _ ("“%s” is not an interest rate: a percentage from 0 to 100 with up to four decimal places"),
        text ? text : "");
  *rate = (KassaInterestRate) value;
  return TRUE;
}

char *
kassa_interest_rate_to_string (KassaInterestRate rate)
{
  KassaCurrency precision = percent_precision;

  for (; precision.digits > 0 && rate % 10 == 0; precision.digits--)
    rate /= 10;
  return kassa_amount_to_string (rate, &precision);
}

char *
kassa_interest_rate_format (KassaInterestRate rate)
{
  GString *text = g_string_new_take (kassa_interest_rate_to_string (rate));

  if (g_str_equal (nl_langinfo (RADIXCHAR), ","))
    g_string_replace (text, ".", ",", 1);
  return g_string_free_and_steal (text);
}

KassaAmount
kassa_interest_for_month (KassaAmount debt, KassaInterestRate rate)
{
  KassaAmount interest = 0;

  kassa_rate_convert ((KassaRate){ (gint64) RATE_SCALE * MONTHS_PER_YEAR, rate }, MAX (debt, 0), &interest,
                      NULL);
  return interest;
}

const KassaLoanTerms *
kassa_loan_get_terms (const KassaLoan *self, KassaDate date)
{
  guint index = self->terms_count - 1;

  while (index > 0 && self->terms[index].from > date)
    index--;
  return &self->terms[index];
}

KassaDate
kassa_loan_get_due_date (const KassaLoan *self, KassaMonth month)
{
  return MIN (month * 100 + self->due_day, kassa_month_last_day (month));
}

KassaMonth
kassa_loan_find_period (const KassaLoan *self, KassaDate date)
{
  int offset = date % 100 - self->due_day;

  return kassa_month_add (kassa_date_get_month (date), offset > 15 ? 1 : offset <= -16 ? -1 : 0);
}

GArray *
kassa_loan_compute_plan (const KassaLoan *self, KassaAmount debt, KassaMonth first, KassaExtraPayments extra,
                         GError **error)
{
  g_autoptr (GArray) plan = g_array_new (FALSE, FALSE, sizeof (KassaInstalment));

  for (int i = 0; debt > 0; i++)
    {
      KassaMonth month = kassa_month_add (first, i);

      if (i == KASSA_MAX_LOAN_PAYMENTS || month > kassa_date_get_month (KASSA_DATE_MAX))
        {
          g_set_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT,
                       _ ("The loan is not paid off within %d payments"), i);
          return NULL;
        }

      KassaInstalment instalment = { kassa_loan_get_due_date (self, month) };
      const KassaLoanTerms *terms = kassa_loan_get_terms (self, instalment.date);

      instalment.interest = kassa_interest_for_month (debt, terms->rate);
      instalment.principal =
          MIN (debt, terms->payment + extra.monthly + (i == 0 ? extra.once : 0) - instalment.interest);
      /* Later terms can end an interest-only phase. */
      if (instalment.principal < 0
          || (instalment.principal == 0 && terms == &self->terms[self->terms_count - 1]))
        {
          g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                       _ ("The monthly payment does not exceed the interest, so the loan is never paid off"));
          return NULL;
        }
      instalment.balance = debt -= instalment.principal;
      g_array_append_val (plan, instalment);
    }
  return g_steal_pointer (&plan);
}

KassaAmount
kassa_loan_plan_sum_interest (GArray *plan)
{
  KassaAmount sum = 0;

  for (guint i = 0; i < plan->len; i++)
    kassa_amount_add (&sum, g_array_index (plan, KassaInstalment, i).interest, NULL);
  return sum;
}
