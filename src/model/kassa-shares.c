#include "model/kassa-shares.h"

#define MAX_EXACT_PEOPLE 16

__extension__ typedef __int128 Wide;

void
kassa_shares_divide (KassaShare *shares, guint n_shares, KassaAmount total)
{
  g_autofree gint64 *remainders = g_new (gint64, n_shares);
  KassaAmount left = ABS (total);
  int sign = total < 0 ? -1 : 1;
  gint64 weights = 0;

  for (guint i = 0; i < n_shares; i++)
    weights += shares[i].weight;
  g_return_if_fail (n_shares > 0 && weights > 0);

  for (guint i = 0; i < n_shares; i++)
    {
      Wide scaled = (Wide) ABS (total) * shares[i].weight;

      shares[i].amount = sign * (KassaAmount) (scaled / weights);
      remainders[i] = (gint64) (scaled % weights);
      left -= ABS (shares[i].amount);
    }
  for (; left > 0; left--)
    {
      guint largest = 0;

      for (guint i = 1; i < n_shares; i++)
        largest = remainders[i] > remainders[largest] ? i : largest;
      shares[largest].amount += sign;
      remainders[largest] = -1;
    }
}

/* Orders the people so that they fall into as many runs that sum to zero as possible. A run of n settles in n
 * − 1 payments, so the most runs make the fewest. */
static void
order_into_runs (guint *people, guint n_people, const KassaAmount *balances)
{
  guint everyone = (1u << n_people) - 1;
  g_autofree guint8 *runs = g_new0 (guint8, everyone + 1);
  g_autofree guint8 *last = g_new0 (guint8, everyone + 1);
  g_autofree guint *original = g_memdup2 (people, n_people * sizeof *people);

  for (guint group = 1; group <= everyone; group++)
    {
      Wide sum = 0;

      for (guint i = 0; i < n_people; i++)
        if (group & (1u << i))
          {
            sum += balances[people[i]];
            if (runs[group ^ (1u << i)] >= runs[group])
              {
                runs[group] = runs[group ^ (1u << i)];
                last[group] = i;
              }
          }
      runs[group] += sum == 0;
    }
  for (guint group = everyone, i = n_people; i-- > 0; group ^= 1u << last[group])
    people[i] = original[last[group]];
}

/* The largest debtor pays the largest creditor until the run is even. */
static void
settle_run (const guint *people, guint n_people, KassaAmount *balances, GArray *payments)
{
  for (;;)
    {
      KassaPayment payment = { people[0], people[0] };

      for (guint i = 1; i < n_people; i++)
        {
          payment.from = balances[people[i]] < balances[payment.from] ? people[i] : payment.from;
          payment.to = balances[people[i]] > balances[payment.to] ? people[i] : payment.to;
        }
      payment.amount = MIN (-balances[payment.from], balances[payment.to]);
      if (payment.amount <= 0)
        return;
      balances[payment.from] += payment.amount;
      balances[payment.to] -= payment.amount;
      g_array_append_val (payments, payment);
    }
}

GArray *
kassa_shares_settle (const KassaAmount *balances, guint n_balances)
{
  GArray *payments = g_array_new (FALSE, FALSE, sizeof (KassaPayment));
  g_autofree KassaAmount *open = g_memdup2 (balances, n_balances * sizeof *balances);
  g_autofree guint *people = g_new (guint, n_balances);
  guint n_people = 0, start = 0;
  Wide sum = 0;

  for (guint i = 0; i < n_balances; i++)
    if (balances[i] != 0)
      people[n_people++] = i;
  if (n_people <= MAX_EXACT_PEOPLE)
    order_into_runs (people, n_people, balances);

  for (guint i = 0; i < n_people; i++)
    if ((sum += balances[people[i]]) == 0 || i == n_people - 1)
      {
        settle_run (people + start, i + 1 - start, open, payments);
        start = i + 1;
      }
  return payments;
}
