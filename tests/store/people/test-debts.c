#include "kassa-test-book.h"

#include "store/book/kassa-book-private.h"
#include "store/kassa-queries.h"
#include "store/kassa-store.h"

static gboolean
add_people (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaId *ids = data;

  return kassa_people_add (transaction, "Ana", &ids[0], error)
         && kassa_people_add (transaction, "Ben", &ids[1], error)
         && kassa_people_add (transaction, "Cem", &ids[2], error);
}

static gboolean
settle_debt (KassaTransaction *transaction, gpointer payment, GError **error)
{
  return kassa_debt_settle (transaction, payment, error);
}

static gboolean
set_usual_shares (KassaTransaction *transaction, gpointer shares, GError **error)
{
  return kassa_people_set_usual_shares (transaction, shares, 20240201, error);
}

/* The first `n_sharers` of `people` share it equally. With none, the usual shares apply. */
static KassaId
add_expense (KassaBook *book, KassaDate date, KassaId payer, KassaAmount amount, const KassaId *people,
             int n_sharers)
{
  g_autoptr (KassaDraft) draft = kassa_draft_new ();

  draft->date = date;
  draft->payer = payer;
  draft->amount = amount;
  for (int i = 0; i < n_sharers; i++)
    kassa_draft_add_share (draft, people[i].text, 1, 0);
  return test_book_save (book, draft);
}

static void
assert_debts (KassaBook *book, const char *expected)
{
  g_autoptr (GPtrArray) debts = kassa_debts_load (kassa_book_get_db (book));
  g_autoptr (GString) actual = g_string_new (NULL);

  for (guint i = 0; i < debts->len; i++)
    {
      const KassaDebt *debt = debts->pdata[i];

      g_string_append_printf (actual, "%s%s>%s %d", i ? ", " : "", debt->from_name, debt->to_name,
                              (int) debt->amount);
    }
  g_assert_cmpstr (actual->str, ==, expected);
}

static void
test_debts_are_netted (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId people[3];

  test_book_write (book, add_people, people);
  add_expense (book, 20240105, people[0], -6000, people, 2);
  assert_debts (book, "Ben>Ana 3000");

  KassaId second = add_expense (book, 20240106, people[1], -4500, people, 3);
  assert_debts (book, "Cem>Ana 1500");
  test_book_delete (book, KASSA_RECORD_BOOKING, second.text);
  assert_debts (book, "Ben>Ana 3000");
}

static void
test_partial_settlement (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId people[3];

  test_book_write (book, add_people, people);
  add_expense (book, 20240105, people[0], -6000, people, 2);
  test_book_write (book, settle_debt,
                   &(KassaDebt){ .from = people[1],
                                 .to = people[0],
                                 .currency = kassa_book_get_currency (book),
                                 .amount = 1000,
                                 .date = 20240107 });
  assert_debts (book, "Ben>Ana 2000");
  test_book_undo (book);
  assert_debts (book, "Ben>Ana 3000");
}

static void
test_usual_shares_apply_from_their_date (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (KassaShare));
  KassaId people[3];

  test_book_write (book, add_people, people);
  add_expense (book, 20240131, people[0], -100000, NULL, 0);
  add_expense (book, 20240201, people[0], -1000, NULL, 0);
  assert_debts (book, "");

  g_array_append_vals (shares, (KassaShare[]){ { people[0], 60 }, { people[1], 40 } }, 2);
  test_book_write (book, set_usual_shares, shares);
  assert_debts (book, "Ben>Ana 400");
  add_expense (book, 20240210, people[1], -2000, NULL, 0);
  assert_debts (book, "Ana>Ben 800");
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/debts/debts-are-netted", test_debts_are_netted);
  g_test_add_func ("/debts/partial-settlement", test_partial_settlement);
  g_test_add_func ("/debts/usual-shares-apply-from-their-date", test_usual_shares_apply_from_their_date);
  return g_test_run ();
}
