#include "kassa-test-book.h"

#include "store/book/kassa-book-private.h"
#include "store/kassa-store.h"
#include "store/schedules/kassa-schedules.h"

#define RENT (-80000)

typedef struct
{
  KassaBook *book;
  KassaId account, schedule;
  KassaDate date; /* the parameter of the write functions */
  guint n_posted;
} Fixture;

/* Rent on the 31st of each month, from January to April 2024. */
static void
set_up (Fixture *fixture, gconstpointer is_automatic)
{
  g_autoptr (KassaScheduleDraft) draft = kassa_schedule_draft_new (kassa_draft_new ());

  fixture->book = test_book_new ("EUR");
  fixture->account = test_book_add_account (fixture->book, "Giro", "EUR");
  draft->rule = (KassaRecurrence){ .start = 20240131, .every = 1, .unit = KASSA_UNIT_MONTH, .end = 20240430 };
  draft->automatic = GPOINTER_TO_INT (is_automatic);
  draft->booking->account = fixture->account;
  draft->booking->amount = RENT;
  g_set_str (&draft->booking->payee, "Landlord");
  test_book_write (fixture->book, kassa_schedule_draft_save, draft);
  fixture->schedule = draft->id;
}

static void
tear_down (Fixture *fixture, gconstpointer unused)
{
  g_object_unref (fixture->book);
}

static gboolean
post_occurrence (KassaTransaction *transaction, gpointer data, GError **error)
{
  Fixture *fixture = data;

  return kassa_occurrence_post (transaction, fixture->schedule.text, fixture->date, NULL, error);
}

static gboolean
skip_occurrence (KassaTransaction *transaction, gpointer data, GError **error)
{
  Fixture *fixture = data;

  return kassa_occurrence_skip (transaction, fixture->schedule.text, fixture->date, error);
}

static gboolean
post_due (KassaTransaction *transaction, gpointer data, GError **error)
{
  Fixture *fixture = data;

  fixture->n_posted = 0;
  return kassa_schedules_post_due (transaction, fixture->date, &fixture->n_posted, error);
}

static void
write_on_date (Fixture *fixture, KassaWriteFunc func, KassaDate date)
{
  fixture->date = date;
  test_book_write (fixture->book, func, fixture);
}

static void
assert_state (Fixture *fixture, int n_payments, const char *expected_dates)
{
  g_autoptr (GPtrArray) occurrences = kassa_occurrences_load (kassa_book_get_db (fixture->book), 20241231);
  g_autoptr (GString) dates = g_string_new (NULL);

  for (guint i = 0; i < occurrences->len; i++)
    g_string_append_printf (dates, "%s%04d", i ? " " : "",
                            ((KassaOccurrence *) occurrences->pdata[i])->date % 10000);
  g_assert_cmpstr (dates->str, ==, expected_dates);
  g_assert_cmpint (test_book_get_balance (fixture->book, fixture->account.text), ==, n_payments * RENT);
}

static void
test_post_skip_and_undo (Fixture *fixture, gconstpointer unused)
{
  assert_state (fixture, 0, "0131 0229 0331 0430");
  write_on_date (fixture, post_occurrence, 20240131);
  write_on_date (fixture, skip_occurrence, 20240331);
  assert_state (fixture, 1, "0229 0430");
  test_book_undo (fixture->book);
  test_book_undo (fixture->book);
  assert_state (fixture, 0, "0131 0229 0331 0430");
}

static void
test_manual_schedule_is_not_posted (Fixture *fixture, gconstpointer unused)
{
  write_on_date (fixture, post_due, 20240501);
  assert_state (fixture, 0, "0131 0229 0331 0430");
}

static void
test_automatic_schedule_posts_once (Fixture *fixture, gconstpointer unused)
{
  write_on_date (fixture, post_due, 20240330);
  g_assert_cmpuint (fixture->n_posted, ==, 2);
  write_on_date (fixture, post_due, 20240330);
  g_assert_cmpuint (fixture->n_posted, ==, 0);
  assert_state (fixture, 2, "0331 0430");
}

static void
test_typed_booking_pays_occurrence (Fixture *fixture, gconstpointer unused)
{
  test_book_save (
      fixture->book,
      &(KassaDraft){ .date = 20240201, .account = fixture->account, .amount = RENT, .payee = "Landlord" });
  write_on_date (fixture, post_due, 20240210);
  assert_state (fixture, 1, "0229 0331 0430");
}

static void
test_delete_keeps_bookings (Fixture *fixture, gconstpointer unused)
{
  write_on_date (fixture, post_occurrence, 20240131);
  test_book_delete (fixture->book, KASSA_RECORD_SCHEDULE, fixture->schedule.text);
  assert_state (fixture, 1, "");
}

#define ADD_TEST(path, is_automatic, func)                                                                   \
  g_test_add ("/schedules/" path, Fixture, GINT_TO_POINTER (is_automatic), set_up, func, tear_down)

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  ADD_TEST ("post-skip-and-undo", FALSE, test_post_skip_and_undo);
  ADD_TEST ("manual-schedule-is-not-posted", FALSE, test_manual_schedule_is_not_posted);
  ADD_TEST ("automatic-schedule-posts-once", TRUE, test_automatic_schedule_posts_once);
  ADD_TEST ("typed-booking-pays-occurrence", TRUE, test_typed_booking_pays_occurrence);
  ADD_TEST ("delete-keeps-bookings", FALSE, test_delete_keeps_bookings);
  return g_test_run ();
}
