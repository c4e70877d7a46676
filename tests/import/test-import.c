#include "kassa-test-book.h"

#include "formats/kassa-reader.h"
#include "import/kassa-import.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-sync-state.h"
#include "store/kassa-store.h"
#include "store/organize/kassa-named-record-operations.h"

#define PLAIN "Date,Payee,Amount\n"
#define WITH_BALANCE "Date,Payee,Amount,Balance\n"

static KassaImport *
prepare_import (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaStatement) statement =
      kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, NULL, &error);

  g_assert_no_error (error);

  KassaImport *import = kassa_import_new (statement);
  import->account = g_strdup ("Giro");
  return import;
}

/* `expected` has a letter for each line: Added, Matched, Known, Reworded, Deleted, Correction or Superseded,
 * and "!" for each warning. */
static void
import_text (KassaBook *book, const char *text, const char *expected)
{
  g_autoptr (KassaImport) import = prepare_import (text);
  g_autoptr (GString) outcomes = g_string_new (NULL);

  test_book_write (book, kassa_import_run, import);
  KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) import->accounts->pdata[0])
    g_string_append_c (outcomes, "AMKRDCS"[line->outcome]);
  for (guint i = 0; i < import->warnings->len; i++)
    g_string_append_c (outcomes, '!');
  g_assert_cmpstr (outcomes->str, ==, expected);
}

static KassaId
find_giro (KassaBook *book)
{
  return kassa_names_find (kassa_book_get_db (book), KASSA_RECORD_ACCOUNT, "Giro");
}

static KassaAmount
get_balance (KassaBook *book)
{
  return test_book_get_balance (book, find_giro (book).text);
}

/* A column of the postings, oldest first. */
#define dup_postings(book, column)                                                                           \
  kassa_db_dup_text (kassa_book_get_db (book),                                                               \
                     "SELECT group_concat (value, ' ') FROM (SELECT " column " AS value FROM postings"       \
                     " JOIN records ON key = booking ORDER BY day, position)")

static void
test_overlap (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, PLAIN "2024-03-01,Kiosk,-1.50\n", "A");
  import_text (book, PLAIN "2024-03-03,Kiosk,-1.50\n2024-03-03,Kiosk,-1.50\n", "AA");
  import_text (
      book,
      PLAIN
      "2024-03-01,KIOSK,-1.50\n2024-03-03,Kiosk,-1.50\n2024-03-03,Kiosk,-1.50\n2024-03-03,Kiosk,-1.50\n",
      "KKKA");
  g_assert_cmpint (get_balance (book), ==, -600);
}

static void
test_other_columns (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, PLAIN "2024-03-01,Alder,-100.00\n2024-03-08,Birch,-200.00\n", "AA");
  import_text (book,
               PLAIN "2024-03-01,Alder Fund,-101.00\n2024-03-08,Birch Fund,-202.00\n2024-03-09,Elm,-3.00\n",
               "KKA!");
  g_assert_cmpint (get_balance (book), ==, -30300);
  /* One line is no evidence. */
  import_text (book, PLAIN "2024-03-08,Birch Bar,-199.00\n", "A!");
  import_text (book, PLAIN "2024-04-02,Fir,-50.00\n2024-04-02,Oak,-70.00\n", "AA");
  import_text (book, PLAIN "2024-04-02,Fir Fund,-51.00\n2024-04-02,Oak Fund,-70.50\n", "KK!");
}

static void
test_misread_earlier (void)
{
  static const struct
  {
    const char *earlier, *text, *message;
  } cases[] = {
    { PLAIN "2024-10-03,Alder,-5.50\n2024-11-03,Birch,-2.80\n",
      PLAIN "2024-03-10,Alder,-5.50\n2024-03-11,Birch,-2.80\n2024-03-20,Elm,-1.00\n", "*on other dates*" },
    { PLAIN "2014-03-24,Alder,-5.50\n2015-03-24,Birch,-2.80\n",
      PLAIN "2024-03-14,Alder,-5.50\n2024-03-15,Birch,-2.80\n", "*on other dates*" },
    { PLAIN "2024-05-01,Alder,-5.50\n2024-05-01,Birch,-2.80\n",
      "created_at,paid_on,payee,amount\n2024-05-01,2024-03-14,Alder,-5.50\n2024-05-01,2024-03-15,Birch,-2.80\n",
      "*on other dates*" },
    { PLAIN "2024-03-14,Refund,5.50\n2024-03-15,Refund,2.80\n",
      PLAIN "2024-03-14,Alder,-5.50\n2024-03-15,Birch,-2.80\n", "*opposite signs*" },
    { PLAIN "2024-03-14,Alder,-5.50\n2024-03-15,Birch,-2.80\n",
      "Account," PLAIN
      "Main,2024-03-14,Alder,-5.50\nTrip,2024-03-15,Birch,-2.80\nTrip,2024-03-17,Fir,-9.00\n",
      "*into “Giro”*" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (KassaBook) book = test_book_new ("EUR");
      g_autoptr (KassaImport) earlier = prepare_import (cases[i].earlier);
      g_autoptr (KassaImport) import = prepare_import (cases[i].text);
      g_autoptr (GError) error = NULL;

      test_book_write (book, kassa_import_run, earlier);
      g_test_message ("Importing %s", cases[i].text);
      g_assert_false (kassa_book_write (book, NULL, kassa_import_run, import, &error));
      g_assert_true (g_pattern_match_simple (cases[i].message, error->message));
    }
}

static void
test_standing_order_on_swapped_date (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, PLAIN "2024-01-02,Alder,-800.00\n2024-01-02,Birch,-40.00\n", "AA");
  import_text (book, PLAIN "2024-02-01,Alder,-800.00\n2024-02-01,Birch,-40.00\n", "AA!");
}

static void
test_devices_agree (void)
{
  static const char text[] =
      "IBAN,DE00111122223333444455\n" PLAIN "2024-03-02,C,-3\n2024-03-01,B,-2\n2024-03-01,A,-1\n";
  g_autoptr (KassaBook) first = test_book_new ("EUR");
  g_autoptr (KassaBook) second = test_book_new ("EUR");
  g_autoptr (KassaImport) named_otherwise = prepare_import (text);

  import_text (first, text, "AAA");
  g_set_str (&named_otherwise->account, "Joint");
  test_book_write (second, kassa_import_run, named_otherwise);

  g_autofree char *ours = dup_postings (first, "id || fields"),
                  *theirs = dup_postings (second, "id || fields");
  g_autofree char *amounts = dup_postings (first, "amount");
  g_assert_cmpstr (ours, ==, theirs);
  g_assert_cmpstr (amounts, ==, "-100 -200 -300");
}

static void
test_undo_and_delete (void)
{
  static const char text[] = WITH_BALANCE "2024-03-01,A,-1,99\n2024-03-02,B,-2,97\n";
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, text, "AA");
  test_book_undo (book);
  g_assert_cmpstr (find_giro (book).text, ==, "");
  import_text (book, text, "AA");
  g_assert_cmpint (get_balance (book), ==, 9700);
  g_assert_cmpstr (kassa_names_find (kassa_book_get_db (book), KASSA_RECORD_PAYEE, "A").text, !=, "");

  g_autofree char *ids = dup_postings (book, "id");
  test_book_delete (book, KASSA_RECORD_BOOKING, strchr (ids, ' ') + 1);
  import_text (book, text, "KD!");
  g_assert_cmpint (get_balance (book), ==, 9900);
}

static gboolean
delete_account (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_record_delete (transaction, KASSA_RECORD_ACCOUNT, id, error);
}

static void
test_deleted_account (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, WITH_BALANCE "2024-03-01,A,-1,99\n", "A");
  test_book_write (book, delete_account, find_giro (book).text);
  import_text (book, WITH_BALANCE "2024-03-01,A,-1,99\n", "A");
  g_assert_cmpint (get_balance (book), ==, 9900);
}

static void
test_typed (void)
{
  static const char text[] = PLAIN "2024-03-04,A,-5\n2024-03-06,B,-5\n2024-03-07,C,30\n2024-03-20,D,-8\n";
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR"),
          cash = test_book_add_account (book, "Cash", "EUR");
  KassaId typed = test_book_save (book, &(KassaDraft){ .date = 20240306, .account = giro, .amount = -500 });

  test_book_save (
      book, &(KassaDraft){
                .date = 20240305, .account = cash, .amount = -3000, .to_account = giro, .to_amount = 3000 });
  test_book_save (book, &(KassaDraft){ .date = 20240310, .account = giro, .amount = -800 });
  import_text (book, text, "AMMA");
  g_assert_cmpint (get_balance (book), ==, 400);

  g_autofree char *cleared = dup_postings (book, "linked || coalesce (fields ->> 'to_cleared', '')");
  g_assert_cmpstr (cleared, ==, "1 01 11 1 0 1");
  import_text (book, text, "KKKK");
  test_book_delete (book, KASSA_RECORD_BOOKING, typed.text);
  import_text (book, text, "KDKK");
}

static void
test_other_layout (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, PLAIN "2024-03-01,Bakery,-1\n2024-03-02,Kiosk,-2\n", "AA");
  import_text (book, "Date,Type,Payee,Amount\n2024-03-01,Card,Bakery,-1\n", "R");
  import_text (book, PLAIN "2024-03-01,REF 1,-1\n2024-03-02,REF 2,-2\n2024-03-03,REF 3,-3\n", "RRA");
  /* The rest of a day, from a statement that does not overlap. */
  import_text (book, PLAIN "2024-03-03,REF 4,-3\n2024-03-04,REF 5,-3\n", "AA!");
  g_assert_cmpint (get_balance (book), ==, -1200);
}

static void
test_categories (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR");

  test_book_save (
      book, &(KassaDraft){
                .date = 20240101, .account = giro, .amount = -1, .payee = "Bakery", .category = "Bread" });
  import_text (
      book,
      "Date,Payee,Amount,Category\n2024-03-01,BAKERY,-1,\n2024-03-02,B,-2,bread\n2024-03-03,C,-3,Misc 7\n",
      "AAA");

  g_autofree char *names =
      dup_postings (book, "coalesce ((SELECT name FROM names WHERE key = category), '-')");
  g_assert_cmpstr (names, ==, "Bread Bread Bread -");
}

static void
test_older_history (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, WITH_BALANCE "2024-03-10,C,-3,94\n", "A");
  import_text (book, WITH_BALANCE "2024-03-01,A,-1,99\n2024-03-05,B,-2,97\n", "AA");
  g_assert_cmpint (get_balance (book), ==, 9400);
  /* The day of the balance, with a line before it and one after. */
  import_text (book, PLAIN "2024-03-10,Early,-7\n2024-03-10,C,-3\n2024-03-10,Late,-4\n", "AKA");
  g_assert_cmpint (get_balance (book), ==, 9000);
  import_text (book, PLAIN "2024-03-10,Later still,-10\n", "A");
  g_assert_cmpint (get_balance (book), ==, 8000);
}

static void
test_balance_of_a_quiet_morning (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, "Balance on 2024-03-10,99.00\n" PLAIN "2024-03-01,A,-1\n", "A");
  import_text (book, "Balance on 2024-03-12,90.00\n" PLAIN "2024-03-10,B,-4\n2024-03-11,C,-5\n", "AA");
  g_assert_cmpint (get_balance (book), ==, 9000);
}

static void
test_balance_of_today (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (KassaImport) import = prepare_import (PLAIN "2024-03-01,A,-1\n");
  g_autofree char *today =
      g_strdup_printf (PLAIN "2024-03-02,B,-2\n%s,C,-3\n", kassa_date_to_iso (kassa_date_today ()).text);

  import->has_balance = TRUE;
  import->balance = 5000;
  test_book_write (book, kassa_import_run, import);
  import_text (book, today, "AA");
  g_assert_cmpint (get_balance (book), ==, 5000);
}

static void
test_cancel (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (KassaImport) import = prepare_import (PLAIN "2024-03-01,A,-1\n");
  g_autoptr (GError) error = NULL;

  import->cancellable = g_cancellable_new ();
  g_cancellable_cancel (import->cancellable);
  g_assert_false (kassa_book_write (book, NULL, kassa_import_run, import, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpstr (find_giro (book).text, ==, "");
}

static gboolean
start_download (KassaTransaction *transaction, gpointer data, GError **error)
{
  kassa_sync_state_set_stage (transaction, KASSA_STAGE_DOWNLOADING);
  return TRUE;
}

static void
test_incomplete (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (KassaImport) import = prepare_import (PLAIN "2024-03-01,A,-1\n");
  g_autoptr (GError) error = NULL;

  test_book_write (book, start_download, NULL);
  g_assert_false (kassa_book_write (book, NULL, kassa_import_run, import, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_INCOMPLETE);
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/import/overlap", test_overlap);
  g_test_add_func ("/import/devices-agree", test_devices_agree);
  g_test_add_func ("/import/undo-and-delete", test_undo_and_delete);
  g_test_add_func ("/import/deleted-account", test_deleted_account);
  g_test_add_func ("/import/typed", test_typed);
  g_test_add_func ("/import/other-layout", test_other_layout);
  g_test_add_func ("/import/categories", test_categories);
  g_test_add_func ("/import/older-history", test_older_history);
  g_test_add_func ("/import/balance-of-a-quiet-morning", test_balance_of_a_quiet_morning);
  g_test_add_func ("/import/balance-of-today", test_balance_of_today);
  g_test_add_func ("/import/other-columns", test_other_columns);
  g_test_add_func ("/import/misread-earlier", test_misread_earlier);
  g_test_add_func ("/import/standing-order-on-swapped-date", test_standing_order_on_swapped_date);
  g_test_add_func ("/import/cancel", test_cancel);
  g_test_add_func ("/import/incomplete", test_incomplete);
  return g_test_run ();
}
