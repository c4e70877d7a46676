#include "store/reports/kassa-net-worth.h"

#include "store/accounts/kassa-valuations.h"

struct KassaNetWorthReader
{
  KassaRates *rates;
  GPtrArray *accounts;
  GPtrArray *gains;    /* a GArray for each account */
  GPtrArray *balances; /* a KassaBalanceReader for each account */
};

KassaNetWorthReader *
kassa_net_worth_reader_new (KassaDb *db, KassaRates *rates)
{
  KassaNetWorthReader self = { rates, kassa_accounts_load (db),
                               g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
                               g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_balance_reader_free) };

  for (guint i = 0; i < self.accounts->len; i++)
    {
      g_ptr_array_add (self.gains, kassa_gains_load (db, self.accounts->pdata[i]));
      g_ptr_array_add (self.balances, kassa_balance_reader_new (db, self.accounts->pdata[i], KASSA_DATE_MIN));
    }
  return g_memdup2 (&self, sizeof self);
}

KassaNetWorth
kassa_net_worth_reader_read (KassaNetWorthReader *self, KassaDate date)
{
  KassaNetWorth worth = { 0 };

  for (guint i = 0; i < self->accounts->len; i++)
    {
      const KassaAccount *account = self->accounts->pdata[i];
      const char *currency = account->currency->code;

      worth.incomplete |=
          !kassa_rates_add (self->rates, &worth.total,
                            kassa_balance_reader_read (self->balances->pdata[i], date), currency, date);
      worth.incomplete |= !kassa_rates_add (
          self->rates, &worth.gained, kassa_gains_sum_until (self->gains->pdata[i], date), currency, date);
    }
  return worth;
}

void
kassa_net_worth_reader_free (KassaNetWorthReader *self)
{
  g_ptr_array_unref (self->balances);
  g_ptr_array_unref (self->accounts);
  g_ptr_array_unref (self->gains);
  g_free (self);
}
