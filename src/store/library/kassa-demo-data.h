#pragma once

#include "store/accounts/kassa-accounts.h"

#include <glib/gi18n.h>

/* The sample household, for kassa-demo.c alone. Its people and shops are made up, and amounts are in cents.
 */

enum
{
  MIRA = 1,
  JONAS,
  N_PEOPLE,
};

enum
{
  JOINT = 1,
  MIRAS,
  JONASS,
  WALLET,
  CARD,
  SAVINGS,
  LOAN,
  N_ACCOUNTS,
};

#define N_PAST_MONTHS 14
#define MONTHS_TO_GOAL 5
#define N_BOUGHT 2

static const char *const people[N_PEOPLE] = { [MIRA] = "Mira", [JONAS] = "Jonas" };

static const struct
{
  const char *name;
  KassaAccountKind kind;
  int opening;
  int owner;
} accounts[N_ACCOUNTS] = {
  [JOINT] = { N_ ("Joint Account"), KASSA_ACCOUNT_BANK, 148417 },
  [MIRAS] = { N_ ("Mira’s Account"), KASSA_ACCOUNT_BANK, 61240, MIRA },
  [JONASS] = { N_ ("Jonas’s Account"), KASSA_ACCOUNT_BANK, 54875, JONAS },
  [WALLET] = { N_ ("Wallet"), KASSA_ACCOUNT_CASH, 8260 },
  [CARD] = { N_ ("Credit Card"), KASSA_ACCOUNT_CARD, -21895 },
  [SAVINGS] = { N_ ("Rainy Day Fund"), KASSA_ACCOUNT_SAVINGS, 310000 },
  [LOAN] = { N_ ("Car Loan"), KASSA_ACCOUNT_LOAN, -864000 },
};

/* Those without a group are starter categories, as they come. */
typedef struct
{
  const char *name;
  int cents;
  const char *group, *icon, *color;
  int rolls_for; /* months so far */
  int goal;
} Envelope;

static const Envelope envelopes[] = {
  { N_ ("Groceries"), 56000 },
  { N_ ("Eating Out"), 20000 },
  { N_ ("Transport"), 18000 },
  { N_ ("Health"), 8000 },
  { N_ ("Housing"), 115000 },
  { N_ ("Utilities"), 14000 },
  { N_ ("Phone & Internet"), 6000 },
  { N_ ("Insurance"), 9000 },
  { N_ ("Leisure"), 10000 },
  { N_ ("Gifts"), 5000 },
  { N_ ("Car Payment"), 24000, N_ ("Loans"), "car", "slate" },
  { N_ ("Repairs"), 6000, N_ ("Home"), "repairs", "orange", 6 },
  { N_ ("Clothing"), 9000, N_ ("Lifestyle"), "clothing", "pink", 3 },
  { N_ ("Travel"), 15000, N_ ("Lifestyle"), "travel", "teal", 4 },
  { N_ ("Cargo Bike"), 15000, N_ ("Saving Up"), "savings", "green", 6, 180000 },
};

/* One with a `day` is a schedule: monthly, or yearly in `month`. Others happen about once in `every` days. */
typedef struct
{
  int day;
  int every;
  int account;
  int cents;
  int spread; /* by up to so much it is larger */
  const char *payee;
  const char *category;
  const char *note;
  const char *tags;
  const char *split_with; /* the category of a quarter of it */
  int to_account;
  int month;
  gboolean personal;
} Pattern;

static const Pattern patterns[] = {
  { 1, 0, MIRAS, 204000, 0, "Paperkite Studio", N_ ("Salary") },
  { 1, 0, MIRAS, -180000, .to_account = JOINT },
  { 1, 0, JOINT, -115000, 0, "Linden Court Homes", N_ ("Housing"), N_ ("Rent") },
  { 2, 0, JOINT, -5800, 0, "Rivertown Transit", N_ ("Transport"), N_ ("Monthly pass") },
  { 3, 0, JOINT, -8640, 0, "Umbrella Oak Mutual", N_ ("Insurance") },
  { 6, 0, JOINT, -10900, 2900, "Millbrook Energy", N_ ("Utilities") },
  { 9, 0, JOINT, -5990, 0, "Swiftlet Telecom", N_ ("Phone & Internet") },
  { 12, 0, JOINT, -24000, .category = N_ ("Car Payment"), .to_account = LOAN },
  { 15, 0, JONASS, 118000, 12000, "Hillcrest Music School", N_ ("Salary") },
  { 16, 0, JONASS, -102000, .to_account = JOINT },
  { 18, 0, JOINT, -40000, .to_account = SAVINGS },
  { 26, 0, CARD, -1299, 0, "Nightjar Streaming", N_ ("Leisure") },
  { 20, 0, JOINT, -4800, 0, "Rivertown Library", N_ ("Leisure"), N_ ("Membership"), .month = 9 },
  { 0, 8, JOINT, -3400, 5500, "Greenbasket Market", N_ ("Groceries") },
  { 0, 40, JOINT, -4800, 4000, "Greenbasket Market", N_ ("Groceries"), .split_with = N_ ("Health") },
  { 0, 5, WALLET, -290, 690, "Crumb & Crust Bakery", N_ ("Groceries") },
  { 0, 12, MIRAS, -1800, 2600, "Two Turnips Farm Shop", N_ ("Groceries") },
  { 0, 8, WALLET, -420, 820, "Café Marigold", N_ ("Eating Out") },
  { 0, 20, JONASS, -3100, 3300, "Trattoria Lucciola", N_ ("Eating Out") },
  { 0, 14, MIRAS, -1100, 700, "Noodle Lantern", N_ ("Eating Out"), NULL, N_ ("work"), .personal = TRUE },
  { 0, 24, CARD, -4500, 2700, "Bluejay Fuel", N_ ("Transport") },
  { 0, 22, JOINT, -600, 2800, "Foxglove Pharmacy", N_ ("Health") },
  { 0, 30, CARD, -2400, 7100, "Thimble & Twill", N_ ("Clothing") },
  { 0, 50, CARD, -1200, 6400, "Hinge & Hammer", N_ ("Repairs") },
  { 0, 28, JONASS, -1800, 1400, "Starling Cinema", N_ ("Leisure") },
  { 0, 35, JONASS, -1200, 2600, "Dog-Ear Books", N_ ("Leisure"), .personal = TRUE },
  { 0, 50, CARD, -1800, 3700, "Petal & Post", N_ ("Gifts"), NULL, N_ ("birthday") },
  { 0, 110, CARD, -19000, 29000, "Gullwing Guesthouse", N_ ("Travel"), N_ ("By the sea"), N_ ("holiday") },
  { 0, 90, WALLET, 1500, 4500, "Riverside Flea Market", N_ ("Other Income") },
};

static const Pattern withdrawal = { 0, 0, JOINT, -10000, .to_account = WALLET };
static const Pattern card_payment = { 22, 0, JOINT, .to_account = CARD };
static const Pattern due_today = {
  0, 0, JOINT, -3500, 0, "Otter Lane Pool", N_ ("Health"), N_ ("Swimming course")
};

/* Booked in the last days of the current month so far, so that the overview has a story on any day. */
static const Pattern lately[] = {
  { 0, 0, CARD, -8990, 0, "Thimble & Twill", N_ ("Clothing") },
  { 0, 0, CARD, -6840, 0, "Petal & Post", N_ ("Gifts"), N_ ("For Grandma"), N_ ("birthday") },
  { 0, 0, MIRAS, -5600, 0, "Starling Cinema", N_ ("Leisure") },
  { 0, 0, JOINT, -3190, 0, "Dog-Ear Books", N_ ("Leisure") },
  { 0, 0, CARD, 3495, 0, "Thimble & Twill", N_ ("Clothing"), N_ ("Refund") },
  { 0, 0, JOINT, -7264, 0, "Greenbasket Market", N_ ("Groceries"), .split_with = N_ ("Health") },
  { 0, 0, JONASS, -4750, 0, "Trattoria Lucciola", N_ ("Eating Out"), N_ ("Pizza night") },
  { 0, 0, MIRAS, -3480, 0, "Two Turnips Farm Shop", N_ ("Groceries"), N_ ("Vegetable box") },
};

static const char *const shopping[] = {
  N_ ("Oat milk"),  N_ ("Coffee beans"), N_ ("Tomatoes"),
  N_ ("Olive oil"), N_ ("Dish soap"),    N_ ("Birthday candles"),
};
