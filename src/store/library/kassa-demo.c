#include "store/library/kassa-demo.h"

#include "model/kassa-booking.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-names.h"
#include "store/budget/kassa-budget-policies.h"
#include "store/budget/kassa-budget.h"
#include "store/library/kassa-demo-data.h"
#include "store/library/kassa-library.h"
#include "store/people/kassa-people.h"
#include "store/schedules/kassa-schedules.h"
#include "store/shopping/kassa-shopping.h"

#include <glib/gstdio.h>

#define DAYS_TO_CLEAR 3
#define LEAST_CASH 3000

typedef struct
{
  KassaTransaction *transaction;
  KassaDb *db;
  const KassaCurrency *currency;
  GRand *random;
  KassaDate today, first_day, reconciled_until;
  KassaId people[N_PEOPLE];
  KassaId accounts[N_ACCOUNTS];
  int balances[N_ACCOUNTS]; /* in cents */
} Demo;

/* A currency with no decimals has small units, so there a cent becomes one of them. */
static KassaAmount
from_cents (const Demo *demo, int cents)
{
  return (KassaAmount) cents * MAX (kassa_amount_get_unit (demo->currency) / 100, 1);
}

static char *
translate_text (const char *text)
{
  return text ? g_strdup (_ (text)) : NULL;
}

static KassaDraft *
draft_new (const Demo *demo, const Pattern *pattern, KassaDate date, int cents)
{
  KassaDraft *draft = kassa_draft_new ();
  KassaAmount part = from_cents (demo, cents / 4);

  draft->date = date;
  draft->account = demo->accounts[pattern->account];
  draft->to_account = demo->accounts[pattern->to_account];
  draft->amount = from_cents (demo, cents);
  draft->to_amount = -draft->amount;
  draft->payee = g_strdup (pattern->payee);
  draft->category = translate_text (pattern->category);
  draft->note = translate_text (pattern->note);
  draft->tags = translate_text (pattern->tags);
  draft->share_mode = pattern->personal ? KASSA_SHARED_WITH_NOBODY : KASSA_SHARED_AS_USUAL;
  if (pattern->split_with)
    {
      kassa_draft_add_split (draft, draft->amount - part, draft->category, NULL);
      kassa_draft_add_split (draft, part, _ (pattern->split_with), NULL);
    }
  return draft;
}

/* With its marks at once, since marking afterwards would write every booking twice. */
static gboolean
book_amount (Demo *demo, const Pattern *pattern, KassaDate date, int cents, GError **error)
{
  g_autoptr (KassaDraft) draft = draft_new (demo, pattern, date, cents);
  g_autoptr (JsonObject) fields = json_object_new ();
  KassaSide side = {
    .cleared = kassa_date_days_between (date, demo->today) >= DAYS_TO_CLEAR || date <= demo->reconciled_until,
    .reconciled = date <= demo->reconciled_until,
  };

  demo->balances[pattern->account] += cents;
  demo->balances[pattern->to_account] -= cents;
  if (pattern->to_account)
    kassa_booking_set_side (fields, 1, &side);
  side.date = date;
  kassa_booking_set_side (fields, 0, &side);
  KASSA_SET (fields, booking, position, kassa_booking_next_position ());
  if (!kassa_draft_write_template (demo->transaction, draft, fields, error))
    return FALSE;
  if (!pattern->personal)
    kassa_people_share_as_usual (demo->db, KASSA_GET (fields, booking, money), date);
  return kassa_transaction_create (demo->transaction, KASSA_RECORD_BOOKING, kassa_id_new ().text, fields,
                                   error);
}

static gboolean
add_booking (Demo *demo, const Pattern *pattern, KassaDate date, GError **error)
{
  int extra = pattern->spread ? g_rand_int_range (demo->random, 0, pattern->spread) : 0;

  return book_amount (demo, pattern, date, pattern->cents + (pattern->cents < 0 ? -extra : extra), error);
}

static gboolean
add_people_and_accounts (Demo *demo, GError **error)
{
  g_autoptr (KassaDraft) usual = kassa_draft_new ();

  for (int i = MIRA; i < N_PEOPLE; i++)
    {
      if (!kassa_people_add (demo->transaction, people[i], &demo->people[i], error))
        return FALSE;
      kassa_draft_add_share (usual, demo->people[i].text, 1, 0);
    }
  for (int i = JOINT; i < N_ACCOUNTS; i++)
    {
      KassaAccountDraft draft = { .name = _ (accounts[i].name),
                                  demo->currency,
                                  accounts[i].kind,
                                  .off_budget = i == LOAN,
                                  .owner = demo->people[accounts[i].owner] };

      if (!kassa_account_save (demo->transaction, &draft, error)
          || !kassa_account_confirm_balance (demo->transaction, draft.id.text,
                                             from_cents (demo, accounts[i].opening),
                                             kassa_date_add_days (demo->first_day, -1), error))
        return FALSE;
      demo->accounts[i] = draft.id;
      demo->balances[i] = accounts[i].opening;
    }
  return kassa_people_set_usual_shares (demo->transaction, usual->shares, demo->first_day, error);
}

static KassaId
find_category (const Demo *demo, const char *name)
{
  return kassa_names_find (demo->db, KASSA_RECORD_CATEGORY, _ (name));
}

static gboolean
add_budget (Demo *demo, GError **error)
{
  KassaMonth month = kassa_date_get_month (demo->today);

  for (const Envelope *envelope = envelopes; envelope < envelopes + G_N_ELEMENTS (envelopes); envelope++)
    {
      KassaCategory category = {
        .id = find_category (demo, envelope->name),
        .name = _ (envelope->name),
      };
      KassaTarget target = { KASSA_TARGET_BY_DATE, from_cents (demo, envelope->goal),
                             kassa_month_last_day (kassa_month_add (month, MONTHS_TO_GOAL)) };
      KassaMonth since = kassa_month_add (month, envelope->rolls_for ? -envelope->rolls_for : -N_PAST_MONTHS);

      if (envelope->group)
        {
          category.group = _ (envelope->group);
          category.icon = (char *) envelope->icon;
          category.color = (char *) envelope->color;
        }
      if ((envelope->group && !kassa_category_save (demo->transaction, &category, error))
          || (envelope->rolls_for
              && !kassa_budget_set_rollover (demo->transaction, category.id.text, 0, TRUE, error))
          || (envelope->goal
              && !kassa_budget_set_target (demo->transaction, category.id.text, 0, &target, error))
          || !kassa_budget_assign (demo->transaction, category.id.text,
                                   kassa_budget_get_monthly_period (demo->db, since),
                                   from_cents (demo, envelope->cents), error))
        return FALSE;
    }
  return TRUE;
}

/* The history would otherwise say that it all happened this second. */
static void
backdate_history (Demo *demo)
{
  kassa_db_run (demo->db, "DELETE FROM history");
  kassa_db_run (
      demo->db,
      "UPDATE records SET created_at = min (created_at - ((SELECT max (row) FROM records) - row + 1) * 90,"
      " unixepoch (coalesce (fields ->> 'date', ?), '+9 hours', 'utc') + row % 50 * 700)",
      DB_TEXT (kassa_date_to_iso (demo->first_day).text));
}

static gboolean
add_latest_changes (Demo *demo, GError **error)
{
  KassaBudgetPeriod period = kassa_budget_get_period (demo->db, demo->today);

  backdate_history (demo);
  return kassa_budget_assign (demo->transaction, find_category (demo, "Groceries").text, period,
                              from_cents (demo, 58000), error)
         && kassa_budget_move (demo->transaction, find_category (demo, "Transport").text,
                               find_category (demo, "Eating Out").text, period, from_cents (demo, 2000),
                               error);
}

static gboolean
settle_up (Demo *demo, KassaDate date, GError **error)
{
  g_autoptr (GPtrArray) debts = kassa_debts_load (demo->db);

  for (guint i = 0; i < debts->len; i++)
    {
      ((KassaDebt *) debts->pdata[i])->date = date;
      if (!kassa_debt_settle (demo->transaction, debts->pdata[i], error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
live_day (Demo *demo, KassaDate date, GError **error)
{
  int day = date % 100, month = date / 100 % 100;

  if (demo->balances[WALLET] < LEAST_CASH && !add_booking (demo, &withdrawal, date, error))
    return FALSE;
  if (day == card_payment.day && demo->balances[CARD] < 0
      && !book_amount (demo, &card_payment, date, demo->balances[CARD], error))
    return FALSE;
  for (const Pattern *pattern = patterns; pattern < patterns + G_N_ELEMENTS (patterns); pattern++)
    {
      gboolean due = pattern->day ? pattern->day == day && (!pattern->month || pattern->month == month)
                                  : g_rand_int_range (demo->random, 0, pattern->every) == 0;

      if (due && !add_booking (demo, pattern, date, error))
        return FALSE;
    }
  return day != 28 || month % 3 != 0 || settle_up (demo, date, error);
}

static gboolean
add_bookings (Demo *demo, GError **error)
{
  KassaDate month_start = kassa_month_first_day (kassa_date_get_month (demo->today));
  int n = G_N_ELEMENTS (lately);

  for (KassaDate date = demo->first_day; date <= demo->today; date = kassa_date_add_days (date, 1))
    if (!live_day (demo, date, error))
      return FALSE;
  for (int i = 0; i < n; i++)
    if (!add_booking (demo, &lately[i], MAX (kassa_date_add_days (demo->today, (i + 1 - n) / 2), month_start),
                      error))
      return FALSE;
  return TRUE;
}

static gboolean
add_schedule (Demo *demo, const Pattern *pattern, KassaDate start, GError **error)
{
  g_autoptr (KassaScheduleDraft) schedule =
      kassa_schedule_draft_new (draft_new (demo, pattern, start, pattern->cents));

  schedule->rule.unit = pattern->month ? KASSA_UNIT_YEAR : KASSA_UNIT_MONTH;
  schedule->automatic = pattern->day && !pattern->spread;
  return kassa_schedule_draft_save (demo->transaction, schedule, error);
}

static gboolean
add_plans (Demo *demo, GError **error)
{
  for (const Pattern *pattern = patterns; pattern < patterns + G_N_ELEMENTS (patterns); pattern++)
    {
      KassaMonth month = kassa_date_get_month (demo->today);

      if (!pattern->day)
        continue;
      while (month * 100 + pattern->day <= demo->today || (pattern->month && pattern->month != month % 100))
        month = kassa_month_add (month, 1);
      if (!add_schedule (demo, pattern, month * 100 + pattern->day, error))
        return FALSE;
    }
  for (guint i = 0; i < G_N_ELEMENTS (shopping); i++)
    {
      KassaId id;

      if (!kassa_shopping_add (demo->transaction, _ (shopping[i]), &id, error)
          || (i < N_BOUGHT && !kassa_shopping_tick (demo->transaction, id.text, TRUE, error)))
        return FALSE;
    }
  return add_schedule (demo, &due_today, demo->today, error);
}

static gboolean
fill_book (KassaTransaction *transaction, gpointer data, GError **error)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Demo demo = { transaction, kassa_transaction_get_db (transaction), kassa_currency_from_locale (), random,
                kassa_date_today () };
  KassaMonth month = kassa_date_get_month (demo.today);

  demo.first_day = kassa_month_first_day (kassa_month_add (month, -N_PAST_MONTHS));
  demo.reconciled_until = kassa_month_last_day (kassa_month_add (month, demo.today % 100 > 10 ? -1 : -2));
  return kassa_library_fill_book (transaction, _ ("Sample Household"), demo.currency, error)
         && add_people_and_accounts (&demo, error) && add_budget (&demo, error) && add_plans (&demo, error)
         && add_bookings (&demo, error) && add_latest_changes (&demo, error);
}

char *
kassa_demo_create (GError **error)
{
  g_autofree char *directory = g_dir_make_tmp ("kassa-demo-XXXXXX", error);

  if (!directory)
    return NULL;

  g_autofree char *path = g_build_filename (directory, "sample.kassa", NULL);
  g_autoptr (KassaBook) demo = kassa_book_create (path, kassa_id_new ().text, fill_book, NULL, error);

  if (!demo)
    kassa_demo_remove (path);
  return demo ? g_strdup (kassa_book_get_path (demo)) : NULL;
}

void
kassa_demo_remove (const char *path)
{
  g_autofree char *directory = g_path_get_dirname (path);

  kassa_book_remove_files (path);
  g_rmdir (directory);
}
