#include "kassa-true-month.h"

enum
{
  GROCERIES,
  FOOD,
  SNACKS,
  TRANSPORT,
  HOME,
  HEALTH,
  LEISURE,
  BILLS,
};

const char *const true_month_account_names[] = {
  "Giro", "Savings", "Visa", "Second", "Cash", "Purse", "Jar"
};
const char *const true_month_category_names[] = { "Provisions", "Food",  "Snacks",  "Commuting",
                                                  "House",      "Cures", "Hobbies", "Contracts" };

/* A shop with one price has equal payments, and a legal name need not resemble the typed one. */
static const Payee shops[] = {
  { "Rewe", "REWE SAGT DANKE 4411", GROCERIES, 300, 12000 },
  { "Aldi", "ALDI SUED FIL. 87", GROCERIES, 300, 9000 },
  { "Edeka", "E-CENTER NORD", GROCERIES, 300, 9000 },
  { "Baker", "BAECKEREI HUBER GMBH", FOOD, 150, 1500 },
  { "Pizzeria Roma", "SUMUP *PIZZERIA ROMA", FOOD, 1200, 6000 },
  { "Cafe Central", "CAFE CENTRAL", SNACKS, 350, 350 },
  { "Metro", "METRO TICKET AUTOMAT", TRANSPORT, 290, 290 },
  { "Shell", "SHELL 0815", TRANSPORT, 2000, 9000 },
  { "Obi", "OBI BAUMARKT 212", HOME, 400, 15000 },
  { "Amazon", "AMAZON PAYMENTS EUROPE", HOME, 500, 12000 },
  { "Pharmacy", "LOEWEN APOTHEKE", HEALTH, 300, 4500 },
  { "Cinema", "CINEMA AM MARKT", LEISURE, 900, 4000 },
  { "Thalia", "THALIA BUECHER", LEISURE, 600, 5000 },
};
static const Payee creditors[] = {
  { "Landlord", "HAUSVERWALTUNG KRAUSE", BILLS, 70000, 140000 },
  { "Stadtwerke", "STADTWERKE STROM", BILLS, 6000, 19000 },
  { "Telekom", "TELEKOM DEUTSCHLAND", BILLS, 3000, 6000 },
  { "Gym", "GYM NORD MITGLIEDSBEITRAG", LEISURE, 2000, 5000 },
  { "Veggie Box", "VEGGIE BOX HOF MEIER", GROCERIES, 1800, 3000 },
};
static const Payee employer = { "Acme", "ACME GMBH LOHN", NONE, 250000, 420000 };

static int
get_random (GRand *rand, int min, int max)
{
  return g_rand_int_range (rand, min, max + 1);
}

static gboolean
is_chosen (GRand *rand, int percent)
{
  return get_random (rand, 1, 100) <= percent;
}

static Payment *
add_payment (TrueMonth *self, GRand *rand, const Payee *payee, int account, int day, gint64 amount)
{
  Payment *payment = &self->payments[self->n_payments++];
  int bank_day = day + (account < N_BANK_ACCOUNTS ? get_random (rand, 0, 3) : 0);

  *payment = (Payment){
    account,         NONE, amount, day, { bank_day, bank_day }, payee, payee ? payee->category : NONE,
    .schedule = NONE
  };
  return payment;
}

/* Many prices are cycle or just below it. */
static gint64
draw_amount (GRand *rand, const Payee *payee)
{
  gint64 amount = get_random (rand, payee->min_amount, payee->max_amount);

  if (payee->min_amount == payee->max_amount || !is_chosen (rand, 25))
    return amount;
  return amount / 100 * 100 + (const int[]){ 0, 0, 50, 90, 99 }[get_random (rand, 0, 4)];
}

static Payment *
add_transfer (TrueMonth *self, GRand *rand, int to_account, gint64 amount)
{
  Payment *transfer = add_payment (self, rand, NULL, ACCOUNT_GIRO, get_random (rand, 1, MONTH_DAYS), amount);

  transfer->to_account = to_account;
  transfer->bank_days[0] = transfer->day + get_random (rand, 0, 1);
  transfer->bank_days[1] =
      to_account < N_BANK_ACCOUNTS ? transfer->bank_days[0] + get_random (rand, 0, 2) : transfer->day;
  return transfer;
}

static void
add_bills (TrueMonth *self, GRand *rand)
{
  for (int i = 0; i < (int) G_N_ELEMENTS (creditors); i++)
    {
      gboolean is_weekly = i == G_N_ELEMENTS (creditors) - 1, is_estimate = i == 1;
      gint64 amount = draw_amount (rand, &creditors[i]);

      self->bills[self->n_bills++] = (Bill){ self->n_payments, amount, is_weekly, is_chosen (rand, 50) };
      for (int day = get_random (rand, is_weekly ? 1 : 7, is_weekly ? 7 : MONTH_DAYS); day <= MONTH_DAYS;
           day += is_weekly ? 7 : MONTH_DAYS)
        add_payment (self, rand, &creditors[i], ACCOUNT_GIRO, day,
                     is_estimate ? amount * get_random (rand, 92, 108) / 100 : amount)
            ->schedule = i;
    }

  Payment *saving = add_transfer (self, rand, ACCOUNT_SAVINGS, get_random (rand, 11, 20) * (gint64) 5000);
  saving->schedule = self->n_bills;
  self->bills[self->n_bills++] = (Bill){ self->n_payments - 1, saving->amount, FALSE, is_chosen (rand, 50) };
}

/* A member finds a payment in the book by its amount, so only a unique one has details of its own. */
static void
add_details (TrueMonth *self, GRand *rand, Payment *payment)
{
  payment->is_unique = TRUE;
  for (const Payment *other = self->payments; other < self->payments + self->n_payments; other++)
    payment->is_unique &= other == payment || ABS (other->amount) != ABS (payment->amount);
  if (!payment->is_unique || payment->category == NONE || payment->schedule != NONE)
    return;
  if (is_chosen (rand, 15))
    payment->category = get_random (rand, 0, N_CATEGORIES - 1);
  if (is_chosen (rand, 8))
    {
      payment->split_category = (payment->category + get_random (rand, 1, N_CATEGORIES - 1)) % N_CATEGORIES;
      payment->split_amount = payment->amount / 3;
    }
  payment->is_shared =
      true_month_get_owner (payment->account) != NONE && payment->amount % 2 == 0 && is_chosen (rand, 60);
}

void
true_month_generate (TrueMonth *self, GRand *rand)
{
  static const int accounts[] = { ACCOUNT_GIRO,   ACCOUNT_GIRO, ACCOUNT_GIRO,  ACCOUNT_GIRO,
                                  ACCOUNT_GIRO,   ACCOUNT_CARD, ACCOUNT_CARD,  ACCOUNT_SECOND,
                                  ACCOUNT_SECOND, ACCOUNT_CASH, ACCOUNT_PURSE, ACCOUNT_JAR };

  *self = (TrueMonth){ 0 };
  for (int i = 0; i < N_ACCOUNTS; i++)
    self->openings[i] = (i == ACCOUNT_CARD ? -1 : 1) * (gint64) get_random (rand, 10000, 300000);
  for (int i = 0; i < N_CATEGORIES; i++)
    self->budgets[i] = get_random (rand, 5, 60) * (gint64) 1000;

  for (int count = get_random (rand, 60, 120); count > 0; count--)
    {
      const Payee *shop = &shops[get_random (rand, 0, G_N_ELEMENTS (shops) - 1)];
      int account = accounts[get_random (rand, 0, G_N_ELEMENTS (accounts) - 1)];
      int day = get_random (rand, 1, MONTH_DAYS);

      add_payment (self, rand, shop, account, day, draw_amount (rand, shop));
    }
  add_payment (self, rand, &employer, ACCOUNT_GIRO, 25, -(gint64) get_random (rand, 250000, 420000));
  add_bills (self, rand);
  add_transfer (self, rand, ACCOUNT_SAVINGS, get_random (rand, 2, 10) * (gint64) 5000);
  add_transfer (self, rand, ACCOUNT_CARD, -self->openings[ACCOUNT_CARD]);
  add_transfer (self, rand, ACCOUNT_SECOND, get_random (rand, 2, 10) * (gint64) 5000);
  add_transfer (self, rand, ACCOUNT_CASH, get_random (rand, 1, 4) * (gint64) 5000);
  for (int i = 0; i < self->n_payments; i++)
    add_details (self, rand, &self->payments[i]);

  self->repayment = (Movement){ get_random (rand, 10, MONTH_DAYS), 1, 0, get_random (rand, 10, 60) * 100L };
  self->budget_move =
      (Movement){ get_random (rand, 10, MONTH_DAYS - 1), HOME, HEALTH, get_random (rand, 5, 40) * 100L };
}

int
true_month_get_owner (int account)
{
  return account == ACCOUNT_CARD ? 0 : account == ACCOUNT_SECOND ? 1 : NONE;
}

gint64
true_month_get_change (const Payment *payment, int account)
{
  return account == payment->account      ? -payment->amount
         : account == payment->to_account ? payment->amount
                                          : 0;
}

int
true_month_get_bank_day (const Payment *payment, int account)
{
  return payment->bank_days[account != payment->account];
}

gint64
true_month_get_balance (const TrueMonth *self, int account, int day)
{
  gint64 balance = self->openings[account];

  for (const Payment *payment = self->payments; payment < self->payments + self->n_payments; payment++)
    if (true_month_get_bank_day (payment, account) <= day)
      balance += true_month_get_change (payment, account);
  return balance;
}

gint64
true_month_get_spent (const TrueMonth *self, int category)
{
  gint64 spent = 0;

  for (const Payment *payment = self->payments; payment < self->payments + self->n_payments; payment++)
    spent += (payment->category == category ? payment->amount - payment->split_amount : 0)
             + (payment->split_category == category ? payment->split_amount : 0);
  return spent;
}

gint64
true_month_get_available (const TrueMonth *self, int category)
{
  const Movement *move = &self->budget_move;

  return self->budgets[category] + ((move->to == category) - (move->from == category)) * move->amount;
}

gint64
true_month_get_debt (const TrueMonth *self)
{
  gint64 debt = -self->repayment.amount;

  for (const Payment *payment = self->payments; payment < self->payments + self->n_payments; payment++)
    if (payment->is_shared)
      debt += (true_month_get_owner (payment->account) == 0 ? 1 : -1) * payment->amount / 2;
  return debt;
}
