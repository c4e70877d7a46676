/* What the table of bookings needs from the store: orders, totals, cells and saved filters. */

#include "kassa-test-book.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-booking-text.h"
#include "store/bookings/kassa-booking-total.h"
#include "store/bookings/kassa-draft-cells.h"
#include "store/bookings/kassa-saved-filters.h"
#include "store/kassa-store.h"

#define COLUMN(name) KASSA_BOOKING_COLUMN_##name

static void
wait_until_loaded (KassaSortedBookings *rows)
{
  while (kassa_sorted_bookings_is_loading (rows) || g_main_context_pending (NULL))
    g_main_context_iteration (NULL, TRUE);
}

static KassaSortedBookings *
open_rows (KassaBook *book, KassaFilter filter)
{
  KassaSortedBookings *rows = kassa_sorted_bookings_new (book);
  g_autoptr (KassaBookingList) list = kassa_booking_list_new (book, &filter);

  kassa_sorted_bookings_set_list (rows, list);
  wait_until_loaded (rows);
  return rows;
}

static KassaId
save_random_booking (KassaBook *book, GRand *rand, KassaId account)
{
  static const char *const texts[] = { NULL, "apple", "Äther", "Bakery", "zoo" };

  return test_book_save (
      book,
      &(KassaDraft){ .date = kassa_date_add_days (20260101, g_rand_int_range (rand, 0, 90)),
                     .account = account,
                     .amount = g_rand_int_range (rand, -500, 500),
                     .payee = (char *) texts[g_rand_int_range (rand, 0, 5)],
                     .category = (char *) texts[g_rand_int_range (rand, 0, 5)],
                     .tags = (char *) texts[g_rand_int_range (rand, 0, 5)],
                     .note = (char *) texts[g_rand_int_range (rand, 0, 5)],
                     .clearing = { g_rand_boolean (rand) ? KASSA_CLEARING_SET : KASSA_CLEARING_KEEP } });
}

static gint64
compare_rows (const KassaBookingRow *a, const KassaBookingRow *b, KassaBookingOrder order)
{
  g_autofree char *first = kassa_booking_row_dup_text (a, order.column),
                  *second = kassa_booking_row_dup_text (b, order.column);
  g_autofree char *first_folded = kassa_text_fold_for_search (first),
                  *second_folded = kassa_text_fold_for_search (second);
  gint64 sign = order.descending ? -1 : 1;

  if (order.column == COLUMN (DATE))
    return sign * (a->date - b->date);
  if (order.column == COLUMN (AMOUNT))
    return sign * (a->amount - b->amount);
  if (order.column == COLUMN (MARK))
    return sign * (a->cleared - b->cleared);
  return first && second ? sign * g_strcmp0 (first_folded, second_folded) : !first - !second;
}

static void
assert_sorted (KassaSortedBookings *rows, KassaBookingOrder order, guint expected_count)
{
  g_assert_cmpuint (kassa_sorted_bookings_get_count (rows), ==, expected_count);
  for (guint i = 1; i < expected_count; i++)
    {
      g_autoptr (KassaBookingRow) above = kassa_sorted_bookings_load_row (rows, i - 1),
                                  below = kassa_sorted_bookings_load_row (rows, i);

      g_assert_cmpint (compare_rows (above, below, order), <=, 0);
    }
}

/* An added row is 0 until it is read. */
static void
apply_splice (GArray *keys, const KassaSplice *splice)
{
  g_array_remove_range (keys, splice->position, splice->n_removed);
  for (guint i = 0; i < splice->n_added; i++)
    g_array_insert_vals (keys, splice->position, &(KassaKey){ 0 }, 1);
}

/* Returns the number of rows that were added. */
static guint
read_added_keys (GArray *keys, KassaSortedBookings *rows)
{
  guint added_count = 0;

  g_assert_cmpuint (keys->len, ==, kassa_sorted_bookings_get_count (rows));
  for (guint i = 0; i < keys->len; i++)
    {
      KassaKey *key = &g_array_index (keys, KassaKey, i),
               actual = kassa_sorted_bookings_get_posting (rows, i).booking;

      g_assert_true (*key == 0 || *key == actual);
      added_count += *key == 0;
      *key = actual;
    }
  return added_count;
}

static void
test_orders_follow_the_book (void)
{
  static const KassaBookingColumn columns[] = { COLUMN (DATE), COLUMN (PAYEE), COLUMN (CATEGORY),
                                                COLUMN (TAGS), COLUMN (NOTE),  COLUMN (AMOUNT),
                                                COLUMN (MARK) };
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GRand) rand = g_rand_new_with_seed (17);
  KassaId account = test_book_add_account (book, "Bank", "EUR");
  guint count = 40;

  for (guint i = 0; i < count; i++)
    save_random_booking (book, rand, account);

  g_autoptr (KassaSortedBookings) rows = open_rows (book, (KassaFilter){ 0 });
  for (guint i = 0; i < 2 * G_N_ELEMENTS (columns); i++)
    {
      KassaBookingOrder order = { columns[i / 2], i % 2 };
      g_autoptr (GArray) keys = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (KassaKey)), count);

      kassa_sorted_bookings_set_order (rows, order);
      wait_until_loaded (rows);
      assert_sorted (rows, order, count);
      read_added_keys (keys, rows);

      gulong handler = g_signal_connect_swapped (rows, "spliced", G_CALLBACK (apply_splice), keys);
      g_autoptr (KassaBookingRow) deleted =
          kassa_sorted_bookings_load_row (rows, g_rand_int_range (rand, 0, (int) count));

      test_book_delete (book, KASSA_RECORD_BOOKING, deleted->id.text);
      save_random_booking (book, rand, account);
      wait_until_loaded (rows);
      assert_sorted (rows, order, count);
      g_assert_cmpuint (read_added_keys (keys, rows), ==, 1);
      g_signal_handler_disconnect (rows, handler);
    }
}

static KassaPostingFile *
create_file (const GArray *postings)
{
  KassaPostingFile *file = kassa_posting_file_new ();

  for (guint i = 0; i < postings->len; i++)
    kassa_posting_file_append (file, &g_array_index (postings, KassaPosting, i));
  g_assert_true (kassa_posting_file_finish (file, NULL));
  return file;
}

static void
test_file_outgrows_its_cache (void)
{
  const guint count = 30000;
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_autoptr (KassaPostingFile) file = kassa_posting_file_new ();

  for (guint i = 0; i < count; i++)
    kassa_posting_file_append (file, &(KassaPosting){ .booking = i + 1 });
  g_assert_true (kassa_posting_file_finish (file, NULL));
  g_assert_cmpuint (kassa_posting_file_get_count (file), ==, count);
  for (int i = 0; i < 500; i++)
    {
      guint index = g_rand_int_range (rand, 0, (int) count);

      g_assert_cmpint (kassa_posting_file_get (file, index).booking, ==, index + 1);
    }
  g_assert_cmpint (kassa_posting_file_get (file, count - 1).booking, ==, count);
  g_assert_cmpint (kassa_posting_file_get (file, count).booking, ==, 0);
}

static void
test_diff_of_random_arrays (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int round = 0; round < 40; round++)
    {
      g_autoptr (GArray) before = g_array_new (FALSE, FALSE, sizeof (KassaPosting)),
                         after = g_array_new (FALSE, FALSE, sizeof (KassaPosting));
      g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (KassaKey));

      for (KassaKey key = 1; key <= 1000; key++)
        {
          KassaPosting posting = { .booking = key };
          guint index = g_rand_int_range (rand, 0, 100) < round
                            ? (guint) g_rand_int_range (rand, 0, (int) after->len + 1)
                            : after->len;

          if (g_rand_int_range (rand, 0, 100) >= round)
            {
              g_array_append_val (before, posting);
              g_array_append_val (keys, key);
            }
          if (g_rand_int_range (rand, 0, 100) >= round)
            g_array_insert_val (after, index, posting);
        }

      g_autoptr (KassaPostingFile) before_file = create_file (before), after_file = create_file (after);
      g_autoptr (GArray) splices = kassa_postings_diff (before_file, after_file);
      for (guint i = 0; i < splices->len; i++)
        apply_splice (keys, &g_array_index (splices, KassaSplice, i));
      g_assert_cmpuint (keys->len, ==, after->len);
      g_assert_true ((splices->len == 0) == (round == 0));
      for (guint i = 0; i < keys->len; i++)
        g_assert_true (g_array_index (keys, KassaKey, i) == 0
                       || g_array_index (keys, KassaKey, i)
                              == g_array_index (after, KassaPosting, i).booking);
    }
}

static void
store_total (gpointer result, const KassaBookingTotal *total)
{
  *(KassaBookingTotal *) result = *total;
}

static KassaBookingTotal
add_up_range (KassaBook *book, KassaSortedBookings *rows, guint start, guint length)
{
  g_autoptr (GArray) ranges = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (KassaRowRange)),
                                                   &(KassaRowRange){ start, length }, 1);
  KassaBookingTotal total = { 0 };
  KassaTotalJob *job = kassa_total_job_start (book, rows, ranges, store_total, &total);

  while (!total.currency)
    g_main_context_iteration (NULL, TRUE);
  kassa_total_job_free (job);
  return total;
}

static gboolean
enter_yen_rates (KassaTransaction *transaction, gpointer data, GError **error)
{
  return kassa_rates_enter (transaction, kassa_currency_lookup ("JPY", NULL), 20260201, "0.01", error)
         && kassa_rates_enter (transaction, kassa_currency_lookup ("JPY", NULL), 20260301, "0.005", error);
}

static void
test_totals_convert_by_day (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId bank = test_book_add_account (book, "Bank", "EUR"),
          yen = test_book_add_account (book, "Yen", "JPY");

  test_book_write (book, enter_yen_rates, NULL);
  test_book_save (book, &(KassaDraft){ .date = 20260401, .account = bank, .amount = -700 });
  test_book_save (book, &(KassaDraft){ .date = 20260305, .account = yen, .amount = -1000 });
  test_book_save (book, &(KassaDraft){ .date = 20260205, .account = yen, .amount = -900 });
  test_book_save (book, &(KassaDraft){ .date = 20260105, .account = yen, .amount = -1 });

  g_autoptr (KassaSortedBookings) rows = open_rows (book, (KassaFilter){ 0 });
  KassaBookingTotal total = add_up_range (book, rows, 1, 3);

  g_assert_cmpint (total.amount, ==, -1901);
  g_assert_cmpstr (total.currency->code, ==, "JPY");
  g_assert_false (total.converted || total.missing.currency);

  total = add_up_range (book, rows, 0, 3);
  g_assert_cmpint (total.amount, ==, -700 - 500 - 900);
  g_assert_true (total.converted && !total.missing.currency);

  total = add_up_range (book, rows, 0, 4);
  g_assert_cmpint (total.amount, ==, -2100);
  g_assert_cmpint (total.missing.date, ==, 20260105);

  kassa_sorted_bookings_set_order (rows, (KassaBookingOrder){ COLUMN (AMOUNT) });
  wait_until_loaded (rows);
  g_assert_cmpint (kassa_sorted_bookings_get_posting (rows, 0).amount, ==, -900);
  g_assert_cmpint (kassa_sorted_bookings_get_posting (rows, 2).amount, ==, -1000);
}

static KassaDraft *
save_and_load (KassaBook *book, const KassaDraft *draft)
{
  return kassa_draft_load (kassa_book_get_db (book), test_book_save (book, draft).text, NULL);
}

static void
assert_cell_text (KassaBook *book, const KassaDraft *draft, KassaDraftCell cell, const char *expected)
{
  g_autofree char *text = kassa_draft_dup_cell_text (draft, book, cell);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_cells (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId bank = test_book_add_account (book, "Bank", "EUR"),
          wallet = test_book_add_account (book, "Wallet", "EUR");
  KassaDraftCell amount = { COLUMN (AMOUNT) }, received = { COLUMN (AMOUNT), 1 },
                 account = { COLUMN (ACCOUNT) };
  g_autoptr (KassaDraft) plain =
      save_and_load (book, &(KassaDraft){ .date = 20260401, .account = bank, .amount = -700 });
  g_autoptr (KassaDraft) transfer = save_and_load (
      book, &(KassaDraft){ .date = 20260401, .account = bank, .amount = -700, .to_account = wallet });

  test_book_add_account (book, "Yen", "JPY");
  g_assert_true (kassa_draft_set_cell_text (plain, book, amount, "2*4", NULL));
  assert_cell_text (book, plain, amount, "-8.00");
  g_assert_true (kassa_draft_set_cell_text (plain, book, amount, " +5", NULL));
  g_assert_true (kassa_draft_set_cell_text (plain, book, amount, "6", NULL));
  g_assert_false (kassa_draft_set_cell_text (plain, book, amount, "", NULL));
  g_assert_false (kassa_draft_set_cell_text (plain, book, amount, "1.234", NULL));
  assert_cell_text (book, plain, amount, "6.00");
  g_assert_false (kassa_draft_set_cell_text (plain, book, account, "Yen", NULL));
  g_assert_false (kassa_draft_set_cell_text (plain, book, (KassaDraftCell){ COLUMN (DATE) }, "31", NULL));
  g_assert_true (kassa_draft_set_cell_text (plain, book, (KassaDraftCell){ COLUMN (DATE) }, "30", NULL));
  g_assert_cmpint (plain->date, ==, 20260430);

  g_assert_false (kassa_draft_set_cell_text (transfer, book, account, "wallet", NULL));
  g_assert_false (kassa_draft_set_cell_text (transfer, book, received, "-9", NULL));
  g_assert_true (kassa_draft_set_cell_text (transfer, book, received, "9", NULL));
  assert_cell_text (book, transfer, (KassaDraftCell){ COLUMN (CATEGORY) }, NULL);
  test_book_write (book, kassa_draft_save, transfer);
  g_assert_cmpint (test_book_get_balance (book, wallet.text), ==, 900);
  g_assert_cmpint (test_book_get_balance (book, bank.text), ==, -1600);

  plain->locked = TRUE;
  assert_cell_text (book, plain, amount, NULL);
  assert_cell_text (book, plain, (KassaDraftCell){ COLUMN (NOTE) }, "");
  plain->locked = FALSE;
  kassa_draft_add_split (plain, 600, "Gifts", NULL);
  assert_cell_text (book, plain, amount, NULL);
  assert_cell_text (book, plain, (KassaDraftCell){ COLUMN (CATEGORY), .line = 1 }, "Gifts");
  assert_cell_text (book, plain, (KassaDraftCell){ COLUMN (CATEGORY), .line = 2 }, NULL);
}

static void
test_saved_filters (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaSavedFilter saved = { .name = "Large",
                             { test_book_add_account (book, "Bank", "EUR"), .group = "Home",
                               .flow = KASSA_FLOW_SPENDING, .least = 5000, .search = "50% 'off'" },
                             TRUE };
  KassaSavedFilter duplicate = { .name = " large " };
  g_autoptr (GError) error = NULL;

  kassa_filter_set_date_range (&saved.filter, KASSA_DATES_LAST_MONTH);
  test_book_write (book, kassa_saved_filter_save, &saved);
  g_assert_false (kassa_book_write (book, NULL, kassa_saved_filter_save, &duplicate, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_INVALID);

  g_autoptr (GPtrArray) filters = kassa_saved_filters_load (kassa_book_get_db (book));
  g_autoptr (KassaRecord) record =
      kassa_record_load (kassa_book_get_db (book), KASSA_RECORD_SAVED_FILTER, saved.id.text);
  const KassaSavedFilter *loaded = filters->pdata[0];

  g_assert_cmpuint (filters->len, ==, 1);
  g_assert_true (kassa_filter_equal (&loaded->filter, &saved.filter));
  g_assert_false (kassa_filter_equal (&loaded->filter, &duplicate.filter));
  g_assert_cmpstr (KASSA_GET (record->fields, saved_filter, date_range), ==, "last_month");
  g_assert_cmpint (KASSA_GET (record->fields, saved_filter, first_date), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  kassa_store_init ();
  g_test_add_func ("/booking-table/orders-follow-the-book", test_orders_follow_the_book);
  g_test_add_func ("/booking-table/diff-of-random-arrays", test_diff_of_random_arrays);
  g_test_add_func ("/booking-table/file-outgrows-its-cache", test_file_outgrows_its_cache);
  g_test_add_func ("/booking-table/totals-convert-by-day", test_totals_convert_by_day);
  g_test_add_func ("/booking-table/cells", test_cells);
  g_test_add_func ("/booking-table/saved-filters", test_saved_filters);
  return g_test_run ();
}
