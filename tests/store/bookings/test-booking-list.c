#include "kassa-test-book.h"

#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/bookings/kassa-booking-list.h"
#include "store/bookings/kassa-row-finder.h"
#include "store/bookings/kassa-selection.h"
#include "store/kassa-store.h"

/* Follows a list only by its signals, as a view does. */
typedef struct
{
  KassaBookingList *list;
  KassaFilter filter;
  GPtrArray *items;
  guint n_announced;
} Mirror;

static void
on_items_changed (GListModel *list, guint position, guint removed, guint added, Mirror *mirror)
{
  g_ptr_array_remove_range (mirror->items, position, removed);
  for (guint i = 0; i < added; i++)
    g_ptr_array_insert (mirror->items, position + i, g_list_model_get_item (list, position + i));
  mirror->n_announced += removed + added;
}

static void
mirror_init (Mirror *mirror, KassaBook *book)
{
  mirror->list = kassa_booking_list_new (book, &mirror->filter);
  mirror->items = g_ptr_array_new_with_free_func (g_object_unref);
  on_items_changed (G_LIST_MODEL (mirror->list), 0, 0, g_list_model_get_n_items (G_LIST_MODEL (mirror->list)),
                    mirror);
  g_signal_connect (mirror->list, "items-changed", G_CALLBACK (on_items_changed), mirror);
}

static void
mirror_clear (Mirror *mirror)
{
  g_object_unref (mirror->list);
  g_ptr_array_unref (mirror->items);
}

static void
print_row (const KassaBookingRow *row, gpointer text)
{
  g_string_append_printf (text, "%s %d %d %" G_GINT64_FORMAT " %s\n", row->id.text, row->side, row->date,
                          row->amount, row->note);
}

static void
assert_mirrors_the_book (Mirror *mirror, KassaBook *book)
{
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (GString) shown = g_string_new (NULL);
  KassaAmount balance = 0, sum;

  while (kassa_booking_list_is_loading (mirror->list))
    g_main_context_iteration (NULL, TRUE);
  kassa_booking_rows_foreach (kassa_book_get_db (book), &mirror->filter, -1, KASSA_ROW_ALL, print_row,
                              expected);
  for (guint i = 0; i < mirror->items->len; i++)
    print_row (kassa_item_get_row (mirror->items->pdata[i]), shown);
  g_assert_cmpstr (shown->str, ==, expected->str);

  for (guint i = mirror->items->len; i-- > 0;)
    {
      const KassaBookingRow *row = kassa_item_get_row (mirror->items->pdata[i]);
      g_autoptr (KassaItem) item = g_list_model_get_item (G_LIST_MODEL (mirror->list), i);

      balance += row->amount;
      g_assert_true (item == mirror->items->pdata[i]);
      g_assert_cmpint (row->has_balance, ==, !mirror->filter.search && mirror->filter.account.text[0]);
      if (row->has_balance)
        g_assert_cmpint (row->balance, ==, balance);
    }
  kassa_booking_list_get_sum (mirror->list, &sum);
  g_assert_cmpint (sum, ==, balance);
}

static void
change_at_random (KassaBook *book, GRand *random, const KassaId accounts[2], GPtrArray *items)
{
  int action = g_rand_int_range (random, 0, 10), from = g_rand_boolean (random);
  const char *id =
      items->len > 0 ? kassa_item_get_id (items->pdata[g_rand_int_range (random, 0, items->len)]) : NULL;

  if (action == 0 && id)
    test_book_delete (book, KASSA_RECORD_BOOKING, id);
  else if (action == 1 && items->len > 5)
    test_book_undo (book);
  else
    {
      g_autoptr (KassaDraft) draft =
          action < 5 && id ? kassa_draft_load (kassa_book_get_db (book), id, NULL) : kassa_draft_new ();

      if (action != 2 || !id)
        draft->date = kassa_date_add_days (20230101, g_rand_int_range (random, 0, 60) * 25);
      draft->account = accounts[from];
      draft->amount = -g_rand_int_range (random, 1, 9999);
      draft->to_account = action % 4 == 0 ? accounts[!from] : (KassaId){ "" };
      draft->to_amount = -draft->amount;
      g_set_str (&draft->note, g_rand_boolean (random) ? "Kaltmiete" : "Bread");
      test_book_save (book, draft);
    }
}

static void
test_lists_follow_random_changes (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  KassaId accounts[] = { test_book_add_account (book, "Giro", "EUR"),
                         test_book_add_account (book, "Cash", "EUR") };
  Mirror mirrors[] = { { .filter.search = NULL },
                       { .filter.account = accounts[1] },
                       { .filter.search = "miete" } };

  for (guint i = 0; i < G_N_ELEMENTS (mirrors); i++)
    mirror_init (&mirrors[i], book);
  for (int step = 0; step < 150; step++)
    {
      change_at_random (book, random, accounts, mirrors[0].items);
      for (guint i = 0; i < G_N_ELEMENTS (mirrors); i++)
        assert_mirrors_the_book (&mirrors[i], book);
    }
  for (guint i = 0; i < G_N_ELEMENTS (mirrors); i++)
    {
      g_assert_cmpuint (mirrors[i].items->len, >, 10);
      mirror_clear (&mirrors[i]);
    }
}

static gboolean
save_account (KassaTransaction *transaction, gpointer draft, GError **error)
{
  return kassa_account_save (transaction, draft, error);
}

/* Each view lacks the months that have only the other scope's bookings. */
static void
test_lists_follow_the_view (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  KassaAccountDraft private_account = { .name = "Own",
                                        .currency = kassa_currency_lookup ("EUR", NULL),
                                        .scope = KASSA_SCOPE_PRIVATE };

  test_book_write (book, save_account, &private_account);

  KassaId accounts[] = { test_book_add_account (book, "Giro", "EUR"), private_account.id };
  Mirror mirrors[] = { { .filter.search = NULL }, { .filter.search = "miete" } };

  for (guint i = 0; i < G_N_ELEMENTS (mirrors); i++)
    mirror_init (&mirrors[i], book);
  for (int step = 0; step < 40; step++)
    {
      test_book_save (
          book, &(KassaDraft){ .date = kassa_date_add_days (20230101, g_rand_int_range (random, 0, 900)),
                               .account = accounts[g_rand_boolean (random)],
                               .amount = -1 - step,
                               .note = step % 3 ? "Kaltmiete" : "Bread" });
      kassa_book_set_view (book, g_rand_int_range (random, KASSA_VIEW_ALL, KASSA_VIEW_MINE + 1));
      for (guint i = 0; i < G_N_ELEMENTS (mirrors); i++)
        assert_mirrors_the_book (&mirrors[i], book);
    }
  for (guint i = 0; i < G_N_ELEMENTS (mirrors); i++)
    mirror_clear (&mirrors[i]);
}

static gboolean
add_three_a_day (KassaTransaction *transaction, gpointer account, GError **error)
{
  for (int i = 0; i < 600; i++)
    if (!kassa_draft_save (transaction,
                           &(KassaDraft){ .date = kassa_date_add_days (20260101, i / 3),
                                          .account = *(KassaId *) account,
                                          .amount = -1 },
                           error))
      return FALSE;
  return TRUE;
}

static void
test_one_change_is_announced_narrowly (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR");
  Mirror mirror = { 0 };
  guint start, end;

  test_book_write (book, add_three_a_day, &giro);
  mirror_init (&mirror, book);
  mirror.n_announced = 0;

  KassaId id = test_book_save (book, &(KassaDraft){ .date = 20260102, .account = giro, .amount = -5 });
  g_assert_cmpuint (mirror.n_announced, ==, 1);
  g_assert_cmpint (kassa_booking_list_get_posting (mirror.list, 594).booking, ==, kassa_id_get_key (id.text));
  kassa_booking_list_get_day (mirror.list, 596, &start, &end);
  g_assert_cmpuint (start, ==, 594);
  g_assert_cmpuint (end, ==, 598);
  assert_mirrors_the_book (&mirror, book);
  mirror_clear (&mirror);
}

static void
count_row (const KassaBookingRow *row, gpointer count)
{
  (*(int *) count)++;
}

static void
test_search (void)
{
  static const struct
  {
    const char *text;
    int hits;
  } cases[] = {
    { "backer", 1 },  { "MÜLLER", 1 }, { "rolls müller", 1 }, { "rolls rent", 0 },  { "grocer", 1 },
    { "holiday", 1 }, { "12,5", 1 },   { "12", 2 },           { "-12.99", 1 },      { "100%", 1 },
    { "%", 1 },       { "_", 0 },      { "\"or*", 1 },        { "' OR 1=1 --", 0 }, { " ", 2 },
  };
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR");

  test_book_save (book, &(KassaDraft){ .date = 20270102,
                                       .account = giro,
                                       .amount = -1250,
                                       .payee = "Bäckerei Müller",
                                       .category = "Groceries",
                                       .note = "Rolls" });
  test_book_save (book, &(KassaDraft){ .date = 20270102,
                                       .account = giro,
                                       .amount = -1299,
                                       .tags = "Work, Holiday",
                                       .note = "Rent 100% \"OR*" });
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      int hits = 0;

      kassa_booking_rows_foreach (kassa_book_get_db (book), &(KassaFilter){ .search = cases[i].text }, -1,
                                  KASSA_ROW_ALL, count_row, &hits);
      g_test_message ("%s", cases[i].text);
      g_assert_cmpint (hits, ==, cases[i].hits);
    }
}

static void
test_selection (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR"),
          cash = test_book_add_account (book, "Cash", "EUR");
  KassaId deselected =
      test_book_save (book, &(KassaDraft){ .date = 20270102, .account = giro, .amount = -1 });
  KassaId transfer = test_book_save (
      book,
      &(KassaDraft){ .date = 20270103, .account = giro, .amount = -2, .to_account = cash, .to_amount = 2 });
  g_autoptr (KassaSelection) selection = kassa_selection_new (&(KassaFilter){ .from = 20270101 });

  test_book_save (book, &(KassaDraft){ .date = 20261231, .account = giro, .amount = -3 });
  kassa_selection_set_all (selection, TRUE);
  kassa_selection_set (selection, kassa_id_get_key (deselected.text), FALSE);
  g_auto (GStrv) all_but_one = kassa_selection_list_ids (selection, kassa_book_get_db (book));
  g_assert_cmpstrv (all_but_one, ((const char *[]){ transfer.text, NULL }));

  kassa_selection_set_all (selection, FALSE);
  kassa_selection_set (selection, kassa_id_get_key (deselected.text), TRUE);
  kassa_selection_set (selection, kassa_id_get_key (transfer.text), TRUE);
  test_book_delete (book, KASSA_RECORD_BOOKING, transfer.text);
  g_auto (GStrv) remaining = kassa_selection_list_ids (selection, kassa_book_get_db (book));
  g_assert_cmpstrv (remaining, ((const char *[]){ deselected.text, NULL }));
}

static const KassaCurrency *
sum_up (KassaBook *book, KassaFilter filter, KassaAmount *sum)
{
  g_autoptr (KassaBookingList) list = kassa_booking_list_new (book, &filter);

  while (kassa_booking_list_is_loading (list))
    g_main_context_iteration (NULL, TRUE);
  return kassa_booking_list_get_sum (list, sum);
}

static void
test_sums_never_mix_currencies (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR"),
          coins = test_book_add_account (book, "Coins", "btc:8");
  KassaAmount sum;

  test_book_save (book, &(KassaDraft){ .date = 20270102, .account = giro, .amount = -500 });
  test_book_save (book, &(KassaDraft){ .date = 20270202, .account = coins, .amount = -700 });
  g_assert_null (sum_up (book, (KassaFilter){ .from = 20270101 }, &sum));
  g_assert_cmpstr (sum_up (book, (KassaFilter){ .from = 20270201 }, &sum)->code, ==, "BTC:8");
  g_assert_cmpint (sum, ==, -700);
  g_assert_cmpstr (sum_up (book, (KassaFilter){ .least = 100 }, &sum)->code, ==, "EUR");
  g_assert_cmpint (sum, ==, -500);
}

/* There are enough lookups for the finder to copy the index. */
static void
test_row_finder_agrees_with_the_index (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId account = test_book_add_account (book, "Giro", "EUR");
  KassaDb *db = kassa_book_get_db (book);

  for (int i = 1; i <= 40; i++)
    test_book_save (book, &(KassaDraft){ .date = 20270110, .account = account, .amount = -i });

  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (KassaRowFinder) finder = kassa_row_finder_new (db);
  guint lookup_count = 0;
  for (int round = 0; round < 100; round++)
    {
      g_autoptr (KassaQuery) query =
          kassa_db_query (db, "SELECT key, row FROM records WHERE type = 'booking'");

      for (; kassa_query_next (query); lookup_count++)
        g_assert_cmpint (kassa_row_finder_find_row (finder, kassa_query_int (query, 0)), ==,
                         kassa_query_int (query, 1));
    }
  g_assert_cmpuint (lookup_count, ==, 4000);
  g_assert_cmpint (kassa_row_finder_find_row (finder, kassa_id_get_key (kassa_id_new ().text)), ==, 0);
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/booking-list/lists-follow-random-changes", test_lists_follow_random_changes);
  g_test_add_func ("/booking-list/one-change-is-announced-narrowly", test_one_change_is_announced_narrowly);
  g_test_add_func ("/booking-list/lists-follow-the-view", test_lists_follow_the_view);
  g_test_add_func ("/booking-list/search", test_search);
  g_test_add_func ("/booking-list/selection", test_selection);
  g_test_add_func ("/booking-list/sums-never-mix-currencies", test_sums_never_mix_currencies);
  g_test_add_func ("/booking-list/row-finder-agrees-with-the-index", test_row_finder_agrees_with_the_index);
  return g_test_run ();
}
