/* make-book FILE COUNT SEED makes a household's book of 15 years with COUNT bookings, which uses every
 * planning feature and has a private account. To an existing book it adds only COUNT household bookings. */

#include "model/kassa-booking.h"
#include "store/accounts/kassa-loans.h"
#include "store/accounts/kassa-valuations.h"
#include "store/book/kassa-names.h"
#include "store/budget/kassa-budget-policies.h"
#include "store/budget/kassa-budget.h"
#include "store/kassa-store.h"
#include "store/library/kassa-library.h"
#include "store/people/kassa-people.h"
#include "store/reimbursements/kassa-reimbursements.h"
#include "store/schedules/kassa-schedules.h"

#define N_DAYS (15 * 365)
#define N_ACCOUNTS 6
#define N_CATEGORIES 40
#define N_PAYEES 500
#define N_TAGS 12
#define N_BILLS 20
#define N_SCHEDULED_BILLS 15
#define PRIVATE_PERCENT 3

typedef struct
{
  GRand *rand;
  int count; /* the bookings that are still to be made */
  gboolean is_new_book;
  KassaId private_account, loan, portfolio;
  KassaId accounts[N_ACCOUNTS], categories[N_CATEGORIES], payees[N_PAYEES], tags[N_TAGS], people[2];
} Maker;

static int
roll_die (Maker *self, int n_sides)
{
  return g_rand_int_range (self->rand, 0, n_sides);
}

static gboolean
ensure_names (KassaTransaction *transaction, KassaRecordType type, const char *stem, KassaId *ids, int count,
              JsonObject *fields, GError **error)
{
  for (int i = 0; i < count; i++)
    {
      g_autofree char *name = g_strdup_printf ("%s %d", stem, i + 1);

      if (!kassa_names_ensure (transaction, type, name, fields, &ids[i], error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
make_names (KassaTransaction *transaction, Maker *self, GError **error)
{
  g_autoptr (JsonObject) euro = kassa_json_new_strings ("currency", "EUR", NULL);

  return ensure_names (transaction, KASSA_RECORD_ACCOUNT, "Account", self->accounts, N_ACCOUNTS, euro, error)
         && ensure_names (transaction, KASSA_RECORD_CATEGORY, "Category", self->categories, N_CATEGORIES,
                          NULL, error)
         && ensure_names (transaction, KASSA_RECORD_PAYEE, "Geschäft", self->payees, N_PAYEES, NULL, error)
         && ensure_names (transaction, KASSA_RECORD_TAG, "tag", self->tags, N_TAGS, NULL, error)
         && ensure_names (transaction, KASSA_RECORD_PERSON, "Person", self->people, 2, NULL, error);
}

/* Each category gets a new amount every year, and every fourth rolls over. */
static gboolean
make_budgets (KassaTransaction *transaction, Maker *self, GError **error)
{
  KassaMonth now = kassa_date_get_month (kassa_date_today ());
  g_autoptr (JsonObject) rollover = json_object_new ();

  kassa_json_set_flag (rollover, "rollover", TRUE);
  for (int i = 0; i < N_CATEGORIES; i++)
    {
      const char *category = self->categories[i].text;

      if (i % 4 == 0
          && !kassa_transaction_edit (transaction, KASSA_RECORD_CATEGORY, category, rollover, NULL, error))
        return FALSE;
      for (int year = 0; year < 15; year++)
        if (!kassa_budget_assign (transaction, category,
                                  kassa_budget_get_monthly_period (kassa_transaction_get_db (transaction),
                                                                   kassa_month_add (now, -12 * year)),
                                  10000 + 100 * (i + year), error))
          return FALSE;
    }
  return TRUE;
}

/* Two parts of `amount`, each with `key` set to one of the two `ids`. */
static JsonArray *
split_in_half (KassaAmount amount, const char *key, const KassaId *ids)
{
  JsonArray *parts = json_array_new ();

  for (int i = 0; i < 2; i++)
    {
      JsonObject *part = kassa_json_new_strings (key, ids[i].text, NULL);

      json_object_set_int_member (part, "amount", i ? amount - amount / 2 : amount / 2);
      json_array_add_object_element (parts, part);
    }
  return parts;
}

static JsonObject *
make_money (Maker *self, int kind, int payee)
{
  int account = roll_die (self, N_ACCOUNTS);
  KassaAmount amount = -1 - roll_die (self, 9000);
  gboolean is_private = self->is_new_book && kind >= 22 && kind < 22 + PRIVATE_PERCENT;
  JsonObject *money = kassa_json_new_strings (
      "account", is_private ? self->private_account.text : self->accounts[account].text, NULL);

  json_object_set_int_member (money, "amount", kind >= 97 ? -32 * amount : amount);
  if (kind < 5)
    {
      kassa_json_set_string (money, "to_account", self->accounts[(account + 1) % N_ACCOUNTS].text);
      json_object_set_int_member (money, "to_amount", -amount);
    }
  else if (kind < 12)
    json_object_set_array_member (
        money, "splits",
        split_in_half (amount, "category", self->categories + roll_die (self, N_CATEGORIES - 1)));
  else if (kind < 97)
    kassa_json_set_string (money, "category", self->categories[payee % N_CATEGORIES].text);
  if (kind >= 12 && kind < 22)
    {
      kassa_json_set_string (money, "payer", self->people[kind % 2].text);
      json_object_set_array_member (money, "shares", split_in_half (amount, "person", self->people));
    }
  return money;
}

static char *
make_note (Maker *self)
{
  static const char *const words[] = { "Brötchen", "Wocheneinkauf", "Käse",   "Rechnung", "Abschlag",
                                       "Öl",       "Urlaub",        "Zubehör" };
  const char *first = roll_die (self, 1000) ? words[roll_die (self, G_N_ELEMENTS (words))] : "Kühlschrank";

  return roll_die (self, 5) ? g_strdup_printf ("%s Nr. %06d", first, roll_die (self, 1000000)) : NULL;
}

static gboolean
make_booking (KassaTransaction *transaction, Maker *self, KassaDate date, GError **error)
{
  int kind = roll_die (self, 100), payee = roll_die (self, 1 + roll_die (self, N_PAYEES));
  g_autofree char *note = make_note (self);
  g_autoptr (JsonObject) fields =
      kassa_json_new_strings ("note", note, "payee", kind < 5 ? NULL : self->payees[payee].text, NULL);

  kassa_json_set_date (fields, "date", date);
  json_object_set_int_member (fields, "position", kassa_booking_next_position ());
  json_object_set_object_member (fields, "money", make_money (self, kind, payee));
  if (roll_die (self, 10) == 0)
    {
      JsonArray *tags = json_array_new ();

      json_array_add_string_element (tags, self->tags[roll_die (self, N_TAGS)].text);
      json_object_set_array_member (fields, "tags", tags);
    }
  return kassa_transaction_create (transaction, KASSA_RECORD_BOOKING, kassa_id_new ().text, fields, error);
}

static gboolean
add_account (KassaTransaction *transaction, const char *name, KassaAccountKind kind, KassaScope scope,
             KassaId *id, GError **error)
{
  KassaAccountDraft draft = { .name = name,
                              kassa_currency_lookup ("EUR", NULL),
                              kind,
                              .off_budget = kassa_account_kind_starts_off_budget (kind),
                              .scope = scope };
  gboolean saved = kassa_account_save (transaction, &draft, error);

  *id = draft.id;
  return saved;
}

static gboolean
make_accounts (KassaTransaction *transaction, Maker *self, KassaDate first, GError **error)
{
  KassaStoredTerms terms = { .values = { first, 36000, 120000 } };

  return add_account (transaction, "Private", KASSA_ACCOUNT_BANK, KASSA_SCOPE_PRIVATE, &self->private_account,
                      error)
         && add_account (transaction, "Portfolio", KASSA_ACCOUNT_INVESTMENT, KASSA_SCOPE_HOUSEHOLD,
                         &self->portfolio, error)
         && add_account (transaction, "Mortgage", KASSA_ACCOUNT_LOAN, KASSA_SCOPE_HOUSEHOLD, &self->loan,
                         error)
         && kassa_account_confirm_balance (transaction, self->loan.text, -28000000,
                                           kassa_date_add_days (first, -1), error)
         && kassa_loan_set_terms (transaction, self->loan.text, &terms, error);
}

/* Every fifth category has a target, of each kind in turn. */
static gboolean
make_targets (KassaTransaction *transaction, Maker *self, GError **error)
{
  for (int i = 1; i < N_CATEGORIES; i += 5)
    {
      KassaTarget target = { KASSA_TARGET_BY_DATE + i % 3 };

      if (target.kind != KASSA_TARGET_SCHEDULE)
        target.amount = 50000 + 1000 * i;
      if (target.kind == KASSA_TARGET_BY_DATE)
        {
          target.date = kassa_date_add_days (kassa_date_today (), 30 + 8 * i);
          target.months = 12;
        }
      if (!kassa_budget_set_target (transaction, self->categories[i].text, 0, &target, error))
        return FALSE;
    }
  return TRUE;
}

static KassaDraft *
create_draft (Maker *self, KassaDate date, KassaAmount amount, const char *payee, int category)
{
  KassaDraft *draft = kassa_draft_new ();

  draft->date = date;
  draft->account = self->accounts[0];
  draft->amount = amount;
  draft->payee = g_strdup (payee);
  draft->category = g_strdup_printf ("Category %d", category + 1);
  return draft;
}

/* The first two bills are transfers to the loan and the portfolio. */
static KassaDraft *
create_bill (Maker *self, int index, KassaMonth month)
{
  g_autofree char *payee = index < 2 ? NULL : g_strdup_printf ("Vertrag %d", index);
  KassaDraft *draft = create_draft (self, kassa_month_first_day (month) + index,
                                    index == 0 ? -120000 : -1999 - 1500 * index, payee, index);

  if (index < 2)
    draft->to_account = index == 0 ? self->loan : self->portfolio;
  return draft;
}

static gboolean
save_draft (KassaTransaction *transaction, Maker *self, KassaDraft *draft, GError **error)
{
  self->count--;
  return kassa_draft_save (transaction, draft, error);
}

/* A reimbursable expense, which is repaid unless it is of the last three months. */
static gboolean
make_reimbursement (KassaTransaction *transaction, Maker *self, KassaMonth month, int age, GError **error)
{
  KassaAmount amount = 10000 + roll_die (self, 20000);
  g_autoptr (KassaDraft) expense = create_draft (self, kassa_month_first_day (month), -amount, "Hotel", 30);
  g_autoptr (KassaDraft) repayment =
      create_draft (self, kassa_month_last_day (month), amount, "Arbeitgeber", 30);

  return save_draft (transaction, self, expense, error)
         && kassa_reimbursement_save (transaction, expense->id.text, &(KassaReimbursementDraft){ 0 }, error)
         && (age <= 3
             || (save_draft (transaction, self, repayment, error)
                 && kassa_repayment_link (transaction, expense->id.text, repayment->id.text, error)));
}

/* The bills, a transfer between the scopes, a reimbursement and a valuation of the month `age` months ago. */
static gboolean
make_month (KassaTransaction *transaction, Maker *self, int age, GError **error)
{
  KassaMonth month = kassa_month_add (kassa_date_get_month (kassa_date_today ()), -age);
  g_autoptr (KassaDraft) allowance = create_draft (self, kassa_month_first_day (month), -20000, NULL, 31);

  for (int i = 0; i < N_BILLS; i++)
    {
      g_autoptr (KassaDraft) bill = create_bill (self, i, month);

      if (!save_draft (transaction, self, bill, error))
        return FALSE;
    }
  allowance->to_account = self->private_account;
  /* It is stored as a booking in each scope. */
  self->count--;
  return save_draft (transaction, self, allowance, error)
         && make_reimbursement (transaction, self, month, age, error)
         && kassa_valuation_add (transaction, self->portfolio.text,
                                 1000000 - 4000 * age + roll_die (self, 50000), kassa_month_last_day (month),
                                 error);
}

/* The bills without a schedule are left for the detection of recurring payments. */
static gboolean
make_plans (KassaTransaction *transaction, Maker *self, GError **error)
{
  KassaMonth next_month = kassa_month_add (kassa_date_get_month (kassa_date_today ()), 1);

  for (int age = MIN (self->count / 100, N_DAYS / 31); age > 0; age--)
    if (!make_month (transaction, self, age, error))
      return FALSE;
  for (int i = 0; i < N_SCHEDULED_BILLS; i++)
    {
      g_autoptr (KassaScheduleDraft) schedule = kassa_schedule_draft_new (create_bill (self, i, next_month));

      if (!kassa_schedule_draft_save (transaction, schedule, error))
        return FALSE;
    }
  return make_targets (transaction, self, error);
}

static gboolean
fill_book (KassaTransaction *transaction, gpointer data, GError **error)
{
  Maker *self = data;
  KassaDate first = kassa_date_add_days (kassa_date_today (), 1 - N_DAYS);

  if (!make_names (transaction, self, error) || !make_budgets (transaction, self, error))
    return FALSE;
  if (self->is_new_book
      && !(make_accounts (transaction, self, first, error) && make_plans (transaction, self, error)))
    return FALSE;
  for (gint64 i = 0; i < self->count; i++)
    if (!make_booking (transaction, self, kassa_date_add_days (first, (int) (i * N_DAYS / self->count)),
                       error))
      return FALSE;
  return TRUE;
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_assert_cmpint (argc, ==, 4);

  g_autoptr (GError) error = NULL;
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_ascii_strtoull (argv[3], NULL, 10));
  Maker maker = { rand, (int) g_ascii_strtoll (argv[2], NULL, 10),
                  !g_file_test (argv[1], G_FILE_TEST_EXISTS) };
  g_autoptr (KassaBook) book =
      !maker.is_new_book
          ? kassa_book_open (argv[1], &error)
          : kassa_library_create (argv[1], "Benchmark", kassa_currency_lookup ("EUR", NULL), &error);

  if (book)
    kassa_book_write (book, NULL, fill_book, &maker, &error);
  g_assert_no_error (error);
  return 0;
}
