#pragma once

#include <glib.h>

/* What really happened in a household's month, and the figures that follow from it. It uses nothing of Kassa.
 * Amounts are in cents, and days count from 1; the opening balances are those of day 0. */

#define MONTH_DAYS 28
/* By then the banks have booked everything, and the members have typed it. */
#define LAST_DAY (MONTH_DAYS + 5)
#define MAX_PAYMENTS 256
#define MAX_MEMBERS 3
#define NONE (-1)

typedef enum
{
  ACCOUNT_GIRO,
  ACCOUNT_SAVINGS,
  ACCOUNT_CARD,   /* of member 0 */
  ACCOUNT_SECOND, /* of member 1 */
  N_BANK_ACCOUNTS,
  ACCOUNT_CASH = N_BANK_ACCOUNTS,
  ACCOUNT_PURSE,
  ACCOUNT_JAR,
  N_ACCOUNTS,
} AccountIndex;

#define N_CATEGORIES 8

typedef struct
{
  const char *name;      /* as a member types it */
  const char *bank_name; /* as a statement has it */
  int category;
  int min_amount, max_amount;
} Payee;

typedef struct
{
  int account, to_account; /* `to_account` is NONE unless this is a transfer */
  gint64 amount;           /* positive for money that leaves `account` */
  int day;
  int bank_days[2];   /* in `account` and in `to_account` */
  const Payee *payee; /* NULL for a transfer */
  int category;
  int split_category;
  gint64 split_amount; /* the part of `amount` in `split_category`, or 0 */
  gboolean is_shared;  /* in equal parts between members 0 and 1 */
  gboolean is_unique;  /* no other payment has this amount */
  int schedule;        /* an index into `bills`, or NONE */
} Payment;

typedef struct
{
  int first_payment;
  gint64 amount; /* as scheduled, which may be an estimate */
  gboolean is_weekly, is_automatic;
} Bill;

typedef struct
{
  int day;
  int from, to; /* members for a repayment, categories for a budget move */
  gint64 amount;
} Movement;

typedef struct
{
  gint64 openings[N_ACCOUNTS];
  gint64 budgets[N_CATEGORIES];
  Payment payments[MAX_PAYMENTS];
  int n_payments;
  Bill bills[6];
  int n_bills;
  Movement repayment, budget_move;
} TrueMonth;

extern const char *const true_month_account_names[N_ACCOUNTS];
extern const char *const true_month_category_names[N_CATEGORIES];

void true_month_generate (TrueMonth *self, GRand *rand);
/* NONE for a joint account. */
int true_month_get_owner (int account);
/* What the payment adds to the account; 0 if it is not in it. */
gint64 true_month_get_change (const Payment *payment, int account);
int true_month_get_bank_day (const Payment *payment, int account);
/* At the end of `day`, as the bank or the person who counts the cash has it. */
gint64 true_month_get_balance (const TrueMonth *self, int account, int day);
gint64 true_month_get_spent (const TrueMonth *self, int category);
gint64 true_month_get_available (const TrueMonth *self, int category);
/* What member 1 owes member 0. */
gint64 true_month_get_debt (const TrueMonth *self);
