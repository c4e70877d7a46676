/* Two or three members record one true month while mostly offline. At its end, every figure is right or
 * becomes so by true answers to Review. With even seeds the members work in the ordinary way. With odd seeds
 * they also record things twice, mistype, skip statements and type balances. KASSA_SEEDS says how many seeds
 * run and KASSA_FIRST_SEED where they start; KASSA_TRACE prints each step. */

#include "kassa-audit.h"
#include "kassa-harness.h"

#include "store/book/kassa-aliases.h"
#include "store/book/kassa-book-private.h"
#include "store/kassa-store.h"
#include "store/review/kassa-review.h"

#define MAX_ANSWERS 100
/* With fewer bookings, the rate of doubts is mostly chance. */
#define MIN_BOOKINGS_FOR_RATE 1000

/* What a device or the server has heard of. */
typedef struct
{
  guint64 imported_days[N_BANK_ACCOUNTS]; /* a bit for each day */
  gboolean is_typed[MAX_PAYMENTS];
  gboolean has_repayment, has_budget_move;
} Knowledge;

typedef struct
{
  Household household;
  GRand *rand;
  gboolean is_careless;
  int n_members, today;
  KassaBook *books[MAX_MEMBERS];
  Knowledge knowledge[MAX_MEMBERS], server;
  int sync_percent;
  gboolean is_unshared;
  StatementFormat formats[N_BANK_ACCOUNTS];
  /* For each payment and member, the day from which they mean to type it, or 0. */
  int typing_days[MAX_PAYMENTS][MAX_MEMBERS];
  gboolean is_mistyped[MAX_PAYMENTS];
  GHashTable *shown_items;
} Simulation;

static struct
{
  guint n_seeds, n_bookings, n_shown, n_open;
} totals[2];

static int
get_random (Simulation *simulation, int count)
{
  return g_rand_int_range (simulation->rand, 0, count);
}

static gboolean
is_chosen (Simulation *simulation, int percent)
{
  return get_random (simulation, 100) < percent;
}

static void
plan_typing (Simulation *simulation)
{
  const TrueMonth *month = &simulation->household.month;
  int typed_percent = 20 + get_random (simulation, 70);

  for (int i = 0; i < month->n_payments; i++)
    {
      const Payment *payment = &month->payments[i];
      gboolean is_cash = payment->account >= N_BANK_ACCOUNTS || payment->to_account >= N_BANK_ACCOUNTS;
      int member = get_random (simulation, simulation->n_members);

      if (payment->schedule != NONE
          || !(is_cash || payment->is_shared || payment->split_amount
               || is_chosen (simulation, typed_percent)))
        continue;
      simulation->typing_days[i][member] =
          payment->day + (is_chosen (simulation, 70) ? 0 : get_random (simulation, 4));
      if (simulation->is_careless && is_chosen (simulation, 4))
        simulation->typing_days[i][(member + 1) % simulation->n_members] =
            payment->day + get_random (simulation, 2);
    }
}

static void
add_knowledge (Knowledge *self, const Knowledge *other)
{
  for (int i = 0; i < N_BANK_ACCOUNTS; i++)
    self->imported_days[i] |= other->imported_days[i];
  for (int i = 0; i < MAX_PAYMENTS; i++)
    self->is_typed[i] |= other->is_typed[i];
  self->has_repayment |= other->has_repayment;
  self->has_budget_move |= other->has_budget_move;
}

static void
share_again (Simulation *simulation)
{
  TRACE ("  shares again\n");
  kassa_harness_share (simulation->books[0]);
  simulation->is_unshared = FALSE;
}

static void
sync_member (Simulation *simulation, int member)
{
  if (member == 0 && simulation->is_unshared)
    return;
  TRACE ("  syncs\n");
  kassa_harness_sync (simulation->books[member]);
  add_knowledge (&simulation->server, &simulation->knowledge[member]);
  simulation->knowledge[member] = simulation->server;
}

static gboolean
has_line (const Knowledge *knowledge, const Payment *payment, int account)
{
  return account != NONE && account < N_BANK_ACCOUNTS
         && knowledge->imported_days[account] >> true_month_get_bank_day (payment, account) & 1;
}

/* Until a statement reaches a week past it, a booking with a wrong amount looks like a payment still to come.
 */
static gboolean
can_mistype (const TrueMonth *month, const Payment *payment)
{
  gboolean has_earlier_line = FALSE, has_later_line = FALSE;

  for (const Payment *other = month->payments; other < month->payments + month->n_payments; other++)
    if (other->account == payment->account)
      {
        has_earlier_line |= other->bank_days[0] <= payment->day;
        has_later_line |= other->bank_days[0] >= payment->day + 7;
      }
  return has_earlier_line && has_later_line && payment->payee && payment->account < N_BANK_ACCOUNTS
         && payment->is_unique && !payment->is_shared && !payment->split_amount;
}

static void
type_payments (Simulation *simulation, int member)
{
  const Household *household = &simulation->household;
  Knowledge *knowledge = &simulation->knowledge[member];

  for (int i = 0; i < household->month.n_payments; i++)
    {
      const Payment *payment = &household->month.payments[i];
      int *day = &simulation->typing_days[i][member];
      gboolean is_imported = has_line (knowledge, payment, payment->account)
                             || has_line (knowledge, payment, payment->to_account);
      gboolean is_mistyped =
          simulation->is_careless && is_chosen (simulation, 2) && can_mistype (&household->month, payment);

      if (*day == 0 || *day > simulation->today)
        continue;
      *day = 0;
      if (knowledge->is_typed[i])
        continue;
      knowledge->is_typed[i] = TRUE;
      simulation->is_mistyped[i] |= is_mistyped;
      if (is_imported && !(simulation->is_careless && is_chosen (simulation, 20)))
        member_edit_imported (simulation->books[member], household, payment);
      else
        member_type_payment (simulation->books[member], household, payment,
                             payment->amount + (is_mistyped ? 9 : 0));
    }
}

/* The day up to which the member has all statements of the account. */
static int
get_last_imported_day (const Knowledge *knowledge, int account)
{
  int day = 0;

  while (knowledge->imported_days[account] >> (day + 1) & 1)
    day++;
  return day;
}

static void
import_statement (Simulation *simulation, int member, int account, int last_day, gboolean may_skip)
{
  Knowledge *knowledge = &simulation->knowledge[member];
  int first_day = get_last_imported_day (knowledge, account) + 1;
  StatementFormat format = simulation->formats[account];

  first_day -= is_chosen (simulation, 50) ? get_random (simulation, first_day) : 0;
  if (may_skip && is_chosen (simulation, 20))
    first_day = 1 + get_random (simulation, simulation->today);
  if (simulation->is_careless && is_chosen (simulation, 15))
    format = get_random (simulation, N_STATEMENT_FORMATS);
  member_import (simulation->books[member], &simulation->household, account, first_day, last_day, format);
  for (int day = first_day; day <= last_day; day++)
    knowledge->imported_days[account] |= G_GUINT64_CONSTANT (1) << day;
}

static void
merge_two (Simulation *simulation, int member, KassaRecordType type, const KassaId *ids, int *groups,
           int count)
{
  int source = get_random (simulation, count), target = get_random (simulation, count),
      merged = groups[source];

  if (!member_merge (simulation->books[member], type, &ids[source], &ids[target]))
    return;
  for (int i = 0; i < count; i++)
    groups[i] = groups[i] == merged ? groups[target] : groups[i];
}

/* The balance of a bank's website, or the cash of all that the member has as this account. */
static void
type_balance (Simulation *simulation, int member)
{
  const Household *household = &simulation->household;
  KassaDb *db = kassa_book_get_db (simulation->books[member]);
  int account = get_random (simulation, N_ACCOUNTS);
  KassaId root = kassa_aliases_resolve (db, household->accounts[account].text);
  gint64 balance = 0;

  for (int i = 0; i < N_ACCOUNTS; i++)
    if (g_str_equal (kassa_aliases_resolve (db, household->accounts[i].text).text, root.text))
      balance += true_month_get_balance (&household->month, i, simulation->today);
  member_type_balance (simulation->books[member], household, account, balance, simulation->today);
}

static void
clean_up_book (Simulation *simulation, int member)
{
  Household *household = &simulation->household;
  KassaBook *book = simulation->books[member];
  int account = get_random (simulation, N_BANK_ACCOUNTS);
  int last_day = get_last_imported_day (&simulation->knowledge[member], account);
  g_autofree char *suffix = g_strdup_printf ("%d", member);

  if (is_chosen (simulation, 3))
    merge_two (simulation, member, KASSA_RECORD_ACCOUNT, household->accounts + N_BANK_ACCOUNTS,
               household->account_groups + N_BANK_ACCOUNTS, N_ACCOUNTS - N_BANK_ACCOUNTS);
  if (is_chosen (simulation, 3))
    merge_two (simulation, member, KASSA_RECORD_CATEGORY, household->categories, household->category_groups,
               3);
  if (is_chosen (simulation, 2))
    member_merge (book, KASSA_RECORD_PERSON, &household->nickname, &household->people[1]);
  if (is_chosen (simulation, 2))
    member_rename (book, KASSA_RECORD_CATEGORY, &household->categories[get_random (simulation, N_CATEGORIES)],
                   suffix);
  if (is_chosen (simulation, 1))
    member_rename (book, KASSA_RECORD_ACCOUNT, &household->accounts[get_random (simulation, N_ACCOUNTS)],
                   suffix);
  if (last_day > 0 && is_chosen (simulation, 10))
    member_reconcile (book, household, account, last_day);
  if (simulation->is_careless && is_chosen (simulation, 4))
    type_balance (simulation, member);
}

static void
record_movements (Simulation *simulation, int member)
{
  const Household *household = &simulation->household;
  Knowledge *knowledge = &simulation->knowledge[member];
  gboolean is_responsible = member == 1 || (simulation->is_careless && member == 0);

  if (is_responsible && !knowledge->has_repayment && simulation->today >= household->month.repayment.day)
    {
      member_record_repayment (simulation->books[member], household,
                               household->month.repayment.day + 1 - member);
      knowledge->has_repayment = TRUE;
    }
  if (is_responsible && !knowledge->has_budget_move && simulation->today >= household->month.budget_move.day)
    {
      member_move_budget (simulation->books[member], household);
      knowledge->has_budget_move = TRUE;
    }
}

static guint
collect_review_items (Simulation *simulation, int member)
{
  g_autoptr (GPtrArray) items = kassa_review_load (kassa_book_get_db (simulation->books[member]), G_MAXINT);

  for (guint i = 0; i < items->len; i++)
    {
      const KassaReviewItem *item = items->pdata[i];
      g_autofree char *text = kassa_review_item_describe (item);

      if (g_hash_table_add (simulation->shown_items, g_strdup (item->id.text)))
        TRACE ("  sees: %s\n", text);
    }
  return items->len;
}

static void
use_device (Simulation *simulation, int member)
{
  gboolean is_last_day = simulation->today == LAST_DAY;

  TRACE ("day %d, member %d\n", simulation->today, member);
  if (member == 0 && simulation->is_unshared && is_chosen (simulation, 25))
    share_again (simulation);
  if (is_chosen (simulation, simulation->sync_percent))
    sync_member (simulation, member);
  member_post_bills (simulation->books[member], simulation->today, is_last_day || is_chosen (simulation, 40));
  type_payments (simulation, member);
  record_movements (simulation, member);
  for (int account = 0; account < N_BANK_ACCOUNTS; account++)
    if (is_last_day && account % simulation->n_members == member)
      import_statement (simulation, member, account, LAST_DAY, FALSE);
    else if (is_chosen (simulation, 6))
      import_statement (simulation, member, account, simulation->today - 1, simulation->is_careless);
  clean_up_book (simulation, member);
  if (is_chosen (simulation, simulation->sync_percent))
    sync_member (simulation, member);
  if (member == 0 && !simulation->is_unshared && is_chosen (simulation, 2))
    {
      TRACE ("  stops sharing\n");
      simulation->is_unshared = kassa_sharing_service_stop_sharing (simulation->books[0], NULL, NULL);
    }
  collect_review_items (simulation, member);
}

static void
set_up (Simulation *simulation)
{
  true_month_generate (&simulation->household.month, simulation->rand);
  simulation->n_members = 2 + get_random (simulation, 2);
  simulation->sync_percent = (const int[]){ 3, 15, 40 }[get_random (simulation, 3)];
  for (int i = 0; i < N_BANK_ACCOUNTS; i++)
    simulation->formats[i] = get_random (simulation, N_STATEMENT_FORMATS);
  plan_typing (simulation);

  kassa_clock_set_today (bank_get_date (0));
  simulation->books[0] = kassa_harness_new_book ();
  member_set_up_book (simulation->books[0], &simulation->household);
  kassa_harness_share (simulation->books[0]);
  kassa_harness_sync (simulation->books[0]);
  for (int member = 1; member < simulation->n_members; member++)
    kassa_harness_sync (simulation->books[member] = kassa_harness_join (simulation->books[0], member));
}

/* Gives a category to what nobody has typed, and leaves all that someone has. */
static void
categorize_imported (Simulation *simulation, KassaBook *book)
{
  const Household *household = &simulation->household;
  Knowledge all = { 0 };

  for (int member = 0; member < simulation->n_members; member++)
    add_knowledge (&all, &simulation->knowledge[member]);
  for (int i = 0; i < household->month.n_payments; i++)
    {
      const Payment *payment = &household->month.payments[i];

      if (payment->payee && payment->schedule == NONE
          && (!all.is_typed[i] || simulation->is_mistyped[i] || !payment->is_unique))
        member_edit_imported (book, household, payment);
    }
  member_merge (book, KASSA_RECORD_PERSON, &household->nickname, &household->people[1]);
}

static void
audit_books (Simulation *simulation)
{
  int reviewer = get_random (simulation, simulation->n_members);
  KassaBook *book = simulation->books[reviewer];
  guint n_answers = 0;

  if (simulation->is_unshared)
    share_again (simulation);
  TRACE ("all sync\n");
  kassa_harness_settle (simulation->books, simulation->n_members);
  totals[simulation->is_careless].n_open += collect_review_items (simulation, reviewer);
  while (audit_answer_item (book, &simulation->household))
    g_assert_cmpuint (++n_answers, <, MAX_ANSWERS);
  categorize_imported (simulation, book);
  kassa_harness_settle (simulation->books, simulation->n_members);

  for (int member = 0; member < simulation->n_members && !g_test_failed (); member++)
    {
      g_autofree char *errors = audit_list_errors (simulation->books[member], &simulation->household);

      if (*errors || collect_review_items (simulation, member) > 0)
        g_test_fail_printf ("member %d: %s", member,
                            *errors ? g_strdelimit (errors, "\n", ';') : "Review is not empty");
    }
  if (g_test_failed ())
    audit_trace_records (book);
}

static void
test_seed (gconstpointer data)
{
  guint seed = GPOINTER_TO_UINT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (GHashTable) shown_items = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree Simulation *simulation = g_new0 (Simulation, 1);

  simulation->rand = rand;
  simulation->is_careless = seed % 2;
  simulation->shown_items = shown_items;
  kassa_clock_seed_ids (seed);
  kassa_harness_set_min_packed_count (seed % 3);
  TRACE ("seed %u\n", seed);
  set_up (simulation);
  for (simulation->today = 1; simulation->today <= LAST_DAY; simulation->today++)
    {
      int first = get_random (simulation, simulation->n_members);

      kassa_clock_set_today (bank_get_date (simulation->today));
      kassa_clock_set_skew (simulation->today * (gint64) 24 * 3600);
      for (int i = 0; i < simulation->n_members; i++)
        if (simulation->today == LAST_DAY || is_chosen (simulation, 75))
          use_device (simulation, (first + i) % simulation->n_members);
    }
  audit_books (simulation);

  totals[simulation->is_careless].n_seeds++;
  totals[simulation->is_careless].n_bookings += simulation->household.month.n_payments;
  totals[simulation->is_careless].n_shown += g_hash_table_size (shown_items);
  g_assert_true (kassa_sharing_service_delete_from_server (simulation->books[0], NULL, NULL));
  for (int member = 0; member < simulation->n_members; member++)
    kassa_harness_drop (simulation->books[member]);
  kassa_proxy_clear_log ();
}

static void
test_doubt_rate (void)
{
  for (int i = 0; i < 2; i++)
    g_print ("# %s work: %u seeds, %u bookings, %u doubts shown, %u of them open at the end\n",
             i ? "careless" : "ordinary", totals[i].n_seeds, totals[i].n_bookings, totals[i].n_shown,
             totals[i].n_open);
  if (totals[0].n_bookings < MIN_BOOKINGS_FOR_RATE)
    g_test_skip ("too few bookings for a rate");
  else if (100 * totals[0].n_shown >= totals[0].n_bookings)
    g_test_fail_printf ("ordinary work raises a doubt for one booking in a hundred, or more");
}

int
main (int argc, char **argv)
{
  guint first = kassa_harness_get_count ("KASSA_FIRST_SEED", 1, 1);

  kassa_store_init ();
  g_test_init (&argc, &argv, NULL);
  for (guint seed = first; seed < first + kassa_harness_get_count ("KASSA_SEEDS", 24, 4); seed++)
    {
      g_autofree char *path = g_strdup_printf ("/intent/%u", seed);

      g_test_add_data_func (path, GUINT_TO_POINTER (seed), test_seed);
    }
  g_test_add_func ("/intent/doubt-rate", test_doubt_rate);
  return kassa_harness_run ();
}
