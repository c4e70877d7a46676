#include "kassa-test-book.h"

#include "receipts/kassa-receipt-draft.h"
#include "store/attachments/kassa-attachments.h"
#include "store/book/kassa-book-private.h"
#include "store/kassa-store.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-matching.h"
#include "store/schedules/kassa-schedules-match.h"

static void
test_draft (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR");
  KassaId earlier = test_book_save (
      book,
      &(KassaDraft){
          .date = 20250304, .account = giro, .amount = -439, .payee = "Nahkauf", .category = "Groceries" });
  KassaReceipt receipt = { .total = 439, .currency = "EUR", .date = 20250302, .payee = "NAHKAUF SÜD" };
  g_autoptr (KassaDraft) draft = kassa_receipt_to_draft (&receipt, book);

  g_assert_cmpint (draft->amount, ==, -439);
  g_assert_cmpstr (draft->payee, ==, "Nahkauf");
  g_assert_cmpstr (draft->category, ==, "Groceries");
  g_assert_cmpstr (kassa_receipt_find_booking (&receipt, book).text, ==, earlier.text);
  receipt.date = 20250305;
  g_assert_cmpstr (kassa_receipt_find_booking (&receipt, book).text, ==, "");

  /* Francs are not euros. */
  receipt = (KassaReceipt){ .total = 439, .currency = "CHF", .date = 20250304 };
  g_autoptr (KassaDraft) foreign = kassa_receipt_to_draft (&receipt, book);
  g_assert_cmpint (foreign->amount, ==, 0);
  g_assert_cmpstr (kassa_receipt_find_booking (&receipt, book).text, ==, "");
  receipt.payee = "Nahkauf";
  g_assert_cmpstr (kassa_receipt_find_booking (&receipt, book).text, ==, earlier.text);

  /* Of two bookings of the amount, the shop's wins over the nearer one. */
  test_book_save (book, &(KassaDraft){ .date = 20250228, .account = giro, .amount = -439, .payee = "Kiosk" });
  receipt = (KassaReceipt){ .total = 439, .date = 20250227, .payee = "Nahkauf" };
  g_assert_cmpstr (kassa_receipt_find_booking (&receipt, book).text, ==, earlier.text);
}

static gboolean
attach_receipt (KassaTransaction *transaction, gpointer booking, GError **error)
{
  g_autoptr (GBytes) contents = g_bytes_new_static ("%PDF", 4);

  return kassa_attachments_add (transaction, booking, "bill.pdf", contents, NULL, NULL, error);
}

static gboolean
merge_drafts (KassaTransaction *transaction, gpointer data, GError **error)
{
  const KassaId *ids = data;

  return kassa_joins_join (transaction, ids[0].text, ids[1].text, TRUE, error);
}

/* As when it arrives from a device that had not heard of the merge. */
static gboolean
attach_late (KassaTransaction *transaction, gpointer booking, GError **error)
{
  g_autoptr (JsonObject) fields = kassa_json_new_strings ("booking", booking, "hash", "0", NULL);
  gboolean made =
      kassa_transaction_create (transaction, KASSA_RECORD_ATTACHMENT, kassa_id_new ().text, fields, error);

  kassa_matching_after_pull (transaction, kassa_match_schedules_run);
  return made;
}

static guint
count_attachments (KassaBook *book, const KassaId *booking)
{
  g_autoptr (GPtrArray) all = kassa_attachments_load (kassa_book_get_db (book), booking->text);

  return all->len;
}

static void
test_merging (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaDraft draft = { .date = 20250304,
                       .account = test_book_add_account (book, "Giro", "EUR"),
                       .amount = -1 };
  KassaId ids[] = { test_book_save (book, &draft), test_book_save (book, &draft) };

  test_book_write (book, attach_receipt, ids[1].text);
  test_book_write (book, merge_drafts, ids);
  g_assert_cmpuint (count_attachments (book, &ids[0]), ==, 1);
  test_book_undo (book);
  g_assert_cmpuint (count_attachments (book, &ids[0]), ==, 0);
  g_assert_cmpuint (count_attachments (book, &ids[1]), ==, 1);
  test_book_redo (book);
  test_book_write (book, attach_late, ids[1].text);
  g_assert_cmpuint (count_attachments (book, &ids[0]), ==, 2);
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/receipt/draft", test_draft);
  g_test_add_func ("/receipt/merging", test_merging);
  return g_test_run ();
}
