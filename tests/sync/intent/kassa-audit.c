#include "kassa-audit.h"

#include "model/kassa-booking.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-book-private.h"
#include "store/budget/kassa-budget.h"
#include "store/people/kassa-people.h"
#include "store/review/kassa-review.h"

static void
compare_figure (GString *errors, const char *figure, const char *name, gint64 actual, gint64 expected)
{
  if (actual != expected)
    g_string_append_printf (errors, "%s of %s is %" G_GINT64_FORMAT ", expected %" G_GINT64_FORMAT "\n",
                            figure, name, actual, expected);
}

/* The index of the first of `ids` that the book now knows as `id`, or NONE. */
static int
find_index (KassaDb *db, const KassaId *ids, int count, const char *id)
{
  for (int i = 0; i < count; i++)
    if (g_strcmp0 (kassa_aliases_resolve (db, ids[i].text).text, id) == 0)
      return i;
  return NONE;
}

/* Whether the record with this index is the first of those that the book knows as one. */
static gboolean
is_first_alias (KassaDb *db, const KassaId *ids, int index)
{
  return find_index (db, ids, index + 1, kassa_aliases_resolve (db, ids[index].text).text) == index;
}

static void
check_merges (KassaDb *db, const KassaId *ids, const int *groups, int count, GString *errors)
{
  for (int i = 0; i < count; i++)
    for (int j = 0; j < i; j++)
      compare_figure (errors, "merge", ids[i].text,
                      g_str_equal (kassa_aliases_resolve (db, ids[i].text).text,
                                   kassa_aliases_resolve (db, ids[j].text).text),
                      groups[i] == groups[j]);
}

static gint64
get_expected_balance (const Household *household, int account)
{
  gint64 balance = 0;

  for (int i = 0; i < N_ACCOUNTS; i++)
    if (household->account_groups[i] == household->account_groups[account])
      balance += true_month_get_balance (&household->month, i, LAST_DAY);
  return balance;
}

static gint64
get_actual_balance (KassaDb *db, const Household *household, int account)
{
  gint64 balance = 0;

  for (int i = 0; i < N_ACCOUNTS; i++)
    if (household->account_groups[i] == household->account_groups[account]
        && is_first_alias (db, household->accounts, i))
      {
        g_autoptr (KassaAccount) loaded =
            kassa_account_load (db, kassa_aliases_resolve (db, household->accounts[i].text).text, NULL);

        balance += loaded->balance;
      }
  return balance;
}

/* A bank may book a payment of the month in the next period, so this sums both. */
static void
check_category (KassaDb *db, const Household *household, int category, GPtrArray *const periods[2],
                GString *errors)
{
  gint64 spent = 0, available = 0, expected_spent = 0, expected_available = 0;

  for (int i = 0; i < N_CATEGORIES; i++)
    if (household->category_groups[i] == household->category_groups[category])
      {
        expected_spent += true_month_get_spent (&household->month, i);
        expected_available += true_month_get_available (&household->month, i);
      }
  for (int period = 0; period < 2; period++)
    for (guint i = 0; i < periods[period]->len; i++)
      {
        const KassaBudgetRow *row = periods[period]->pdata[i];
        int index = find_index (db, household->categories, N_CATEGORIES, row->category.id.text);

        if (index != NONE && household->category_groups[index] == household->category_groups[category])
          {
            spent += row->spent;
            available += period == 0 ? row->available : 0;
          }
      }
  compare_figure (errors, "spending", true_month_category_names[category], spent, expected_spent);
  compare_figure (errors, "budget", true_month_category_names[category], available, expected_available);
}

char *
audit_list_errors (KassaBook *book, const Household *household)
{
  KassaDb *db = kassa_book_get_db (book);
  GString *errors = g_string_new (NULL);
  g_autoptr (GPtrArray) month = kassa_budget_load (db, bank_get_date (1));
  g_autoptr (GPtrArray) next_month = kassa_budget_load (db, bank_get_date (LAST_DAY));
  g_autoptr (GPtrArray) debts = kassa_debts_load (db);
  gint64 debt = 0;

  for (int i = 0; i < N_ACCOUNTS; i++)
    compare_figure (errors, "balance", true_month_account_names[i], get_actual_balance (db, household, i),
                    get_expected_balance (household, i));
  for (int i = 0; i < N_CATEGORIES; i++)
    check_category (db, household, i, (GPtrArray *[]){ month, next_month }, errors);
  if (!household->has_merge_conflict)
    {
      check_merges (db, household->accounts, household->account_groups, N_ACCOUNTS, errors);
      check_merges (db, household->categories, household->category_groups, N_CATEGORIES, errors);
    }
  for (guint i = 0; i < debts->len; i++)
    {
      const KassaDebt *row = debts->pdata[i];

      debt += g_str_equal (row->to.text, household->people[0].text) ? row->amount : -row->amount;
    }
  compare_figure (errors, "debt", "Ben", debt, true_month_get_debt (&household->month));
  compare_figure (errors, "count", "debts", debts->len, debt != 0);
  compare_figure (errors, "count", "bookings",
                  kassa_db_get_int (db, "SELECT count (DISTINCT booking) FROM postings"),
                  household->month.n_payments);
  return g_string_free_and_steal (errors);
}

typedef struct
{
  int account;
  gint64 amount;
  int true_count; /* of the payments that add this amount to the account */
  int book_count;
} SideCount;

static SideCount
count_side (KassaDb *db, const Household *household, const KassaSide *side)
{
  const TrueMonth *month = &household->month;
  SideCount count = { find_index (db, household->accounts, N_ACCOUNTS, side->account), side->amount };

  for (int account = 0; account < N_ACCOUNTS; account++)
    for (int i = 0; i < month->n_payments; i++)
      count.true_count += household->account_groups[account] == household->account_groups[count.account]
                          && true_month_get_change (&month->payments[i], account) == side->amount;
  for (int account = 0; account < N_ACCOUNTS; account++)
    if (household->account_groups[account] == household->account_groups[count.account])
      count.book_count +=
          kassa_db_get_int (db, "SELECT count (*) FROM postings WHERE account = ? AND amount = ?",
                            DB_KEY (household->accounts[account].text), DB_INT (side->amount));
  return count;
}

static SideCount
count_booking (KassaDb *db, const Household *household, const KassaReviewItem *item, guint index)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load (db, KASSA_RECORD_BOOKING, g_array_index (item->records, KassaId, index).text);
  KassaBooking booking = kassa_booking_view (record->fields);

  return count_side (db, household, &booking.sides[0]);
}

static gboolean
is_one_payment (KassaDb *db, const Household *household, const KassaReviewItem *item)
{
  SideCount a = count_booking (db, household, item, 0), b = count_booking (db, household, item, 1);
  const TrueMonth *month = &household->month;

  if (a.book_count > a.true_count || b.book_count > b.true_count)
    return TRUE;
  for (int i = 0; a.account != b.account && i < month->n_payments; i++)
    if (true_month_get_change (&month->payments[i], a.account) == a.amount
        && true_month_get_change (&month->payments[i], b.account) == b.amount)
      return TRUE;
  return FALSE;
}

static gboolean
has_answer (const KassaReviewItem *item, const char *name)
{
  for (const KassaReviewAnswer *answer = item->answers; answer->name; answer++)
    if (g_str_equal (answer->name, name))
      return TRUE;
  return FALSE;
}

static const char *
choose_answer (KassaDb *db, const Household *household, const KassaReviewItem *item)
{
  if (item->kind == KASSA_REVIEW_CONFLICT)
    return "keep";
  if (item->kind == KASSA_REVIEW_DUPLICATE)
    return item->type != KASSA_RECORD_BOOKING || is_one_payment (db, household, item) ? "merge" : "keep";

  g_assert_cmpint (item->kind, ==, KASSA_REVIEW_BALANCE);
  if (has_answer (item, "delete"))
    {
      SideCount first = count_booking (db, household, item, 1);

      return first.book_count > first.true_count ? "delete" : "accept";
    }

  int account =
      find_index (db, household->accounts, N_ACCOUNTS, g_array_index (item->records, KassaId, 0).text);
  if (get_actual_balance (db, household, account) == get_expected_balance (household, account))
    return "accept";
  return has_answer (item, "include") ? "include" : "discard";
}

gboolean
audit_answer_item (KassaBook *book, Household *household)
{
  KassaDb *db = kassa_book_get_db (book);
  g_autoptr (GPtrArray) items = kassa_review_load (db, G_MAXINT);

  if (items->len == 0)
    return FALSE;

  /* A booking that the bank lacks explains a difference, so it comes first. */
  const KassaReviewItem *item = items->pdata[0];
  for (guint i = 0; i < items->len && item->kind == KASSA_REVIEW_BALANCE; i++)
    if (has_answer (items->pdata[i], "delete"))
      item = items->pdata[i];

  const char *answer = choose_answer (db, household, item);
  g_autofree char *text = kassa_review_item_describe (item);

  TRACE ("answers %s: %s\n", answer, text);
  member_answer (book, item->id.text, answer);
  household->has_merge_conflict |= g_strcmp0 (item->explanation, "Merged into") == 0;
  return TRUE;
}

void
audit_trace_records (KassaBook *book)
{
  g_autoptr (KassaQuery) records =
      kassa_db_query (kassa_book_get_db (book),
                      "SELECT concat_ws (' ', type, id, json (fields)) FROM records WHERE NOT deleted");

  while (kassa_query_next (records))
    TRACE ("record %s\n", kassa_query_text (records, 0));
}
