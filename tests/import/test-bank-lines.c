/* Corrections, batches, exchanges, purchase dates and payees, from a file's text to the book. */

#include "kassa-test-book.h"

#include "formats/kassa-reader.h"
#include "import/kassa-import.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-make-transfer.h"
#include "store/kassa-store.h"
#include "store/review/kassa-review.h"

#define OFX_IN(currency, number, entries, balance)                                                           \
  "<OFX><STMTRS><CURDEF>" currency "<BANKACCTFROM><ACCTID>" number "</BANKACCTFROM><BANKTRANLIST>" entries   \
  "</BANKTRANLIST>" balance "</STMTRS></OFX>"
#define OFX(entries, balance) OFX_IN ("EUR", "77", entries, balance)
#define TRN(day, amount, id, rest)                                                                           \
  "<STMTTRN><TRNTYPE>POS<DTPOSTED>202403" day "<TRNAMT>" amount "<FITID>" id "<NAME>" rest "</STMTTRN>\n"
#define REPLACES(id) "<CORRECTFITID>" id "<CORRECTACTION>REPLACE"
#define DELETES(id) "<CORRECTFITID>" id "<CORRECTACTION>DELETE"
#define BALANCE(day, amount) "<LEDGERBAL><BALAMT>" amount "<DTASOF>202403" day "</LEDGERBAL>"
#define CAMT(root, report, currency, entries)                                                                \
  "<Document><" root "><" report "><Acct><Id><IBAN>DE77" currency "</IBAN></Id></Acct>" entries "</" report  \
  "></" root "></Document>"
#define NTRY(currency, amount, mark, rest)                                                                   \
  "<Ntry><Amt Ccy='" currency "'>" amount "</Amt><CdtDbtInd>" mark                                           \
  "</CdtDbtInd><BookgDt><Dt>2024-03-14</Dt></BookgDt>" rest "</Ntry>"
#define REFERENCE(id) "<AcctSvcrRef>" id "</AcctSvcrRef>"
#define DETAIL(amount, name)                                                                                 \
  "<TxDtls><Amt Ccy='EUR'>" amount "</Amt><RltdPties><Cdtr><Nm>" name                                        \
  "</Nm></Cdtr></RltdPties><RmtInf><Ustrd>Bill</Ustrd></RmtInf></TxDtls>"
#define STATEMENT(entries) CAMT ("BkToCstmrStmt", "Stmt", "EUR", entries)
#define NOTIFICATION(entries) CAMT ("BkToCstmrDbtCdtNtfctn", "Ntfctn", "EUR", entries)
#define TWO_DATES "Transaction Date,Posted Date,Payee,Amount\n"
#define LEGS(currency, entries) CAMT ("BkToCstmrStmt", "Stmt", currency, entries)
#define LEG(currency, amount, mark, text)                                                                    \
  NTRY (currency, amount, mark,                                                                              \
        "<BkTxCd><Domn><Cd>FORX</Cd></Domn></BkTxCd><AddtlNtryInf>" text "</AddtlNtryInf>")

/* Files that must give one result in each order, and when they are imported again. */
typedef struct
{
  const char *name;
  const char *files[3];
  const char *expected; /* see assert_book() */
} Scenario;

/* clang-format off */
#define ORIGINALS OFX (TRN ("02", "1000", "1", "Pay") TRN ("05", "-50", "2", "Inn") TRN ("06", "-80", "3", "Hotel"), BALANCE ("07", "870"))
#define CORRECTIONS OFX (TRN ("05", "-60", "4", "Inn" REPLACES ("2")) TRN ("06", "-80", "5", "Hotel" DELETES ("3")), BALANCE ("10", "940"))
#define BATCH_TOTAL(id) STATEMENT (NTRY ("EUR", "300", "DBIT", REFERENCE (id) "<NtryDtls><Btch/></NtryDtls><AddtlNtryInf>Batch Payment</AddtlNtryInf>"))
#define BATCH_DETAILS NOTIFICATION (NTRY ("EUR", "300", "DBIT", REFERENCE ("R1") "<NtryDtls>" DETAIL ("100", "A") DETAIL ("200", "B") "</NtryDtls>"))
#define PAYMENT(id, amount) NTRY ("EUR", amount, "DBIT", REFERENCE (id) "<NtryDtls>" DETAIL (amount, "A") "</NtryDtls>")

static const Scenario scenarios[] = {
  { "corrections", { ORIGINALS, CORRECTIONS }, "2 100000 Pay|5 -6000 Inn|=94000" },
  { "corrections-without-balance", { ORIGINALS, OFX (TRN ("06", "-55", "4", "Inn" REPLACES ("2")), "") },
    "2 100000 Pay|6 -8000 Hotel|6 -5500 Inn|=86500" },
  { "correction-of-payee", { OFX (TRN ("05", "-50", "1", "Inn"), ""), OFX (TRN ("05", "-50", "2", "Pub" REPLACES ("1")), "") }, "5 -5000 Pub|=-5000" },
  { "correction-chain", { OFX (TRN ("05", "-50", "1", "Inn"), BALANCE ("06", "50")), OFX (TRN ("05", "-60", "2", "Inn" REPLACES ("1")), BALANCE ("08", "40")),
    OFX (TRN ("05", "-70", "3", "Inn" REPLACES ("2")), BALANCE ("10", "30")) }, "5 -7000 Inn|=3000" },
  { "correction-chain-to-deletion", { OFX (TRN ("05", "-50", "1", "Inn"), ""), OFX (TRN ("05", "-60", "2", "Inn" REPLACES ("1")), ""),
    OFX (TRN ("05", "-60", "3", "Inn" DELETES ("2")), "") }, "=0" },
  { "correction-chain-in-one-file", { OFX (TRN ("05", "-50", "1", "Inn"), ""),
    OFX (TRN ("05", "-70", "3", "Inn" REPLACES ("2")) TRN ("05", "-60", "2", "Inn" REPLACES ("1")), "") }, "5 -7000 Inn|=-7000" },
  { "deletion-with-the-same-id", { OFX (TRN ("05", "-50", "1", "Inn"), ""), OFX (TRN ("05", "-50", "1", "Inn" DELETES ("1")), "") }, "=0" },
  { "correction-of-a-reused-id", { OFX (TRN ("01", "-9", "1", "Cinema") TRN ("05", "-50", "1", "Inn"), ""), OFX (TRN ("05", "-60", "2", "Inn" REPLACES ("1")), ""),
    OFX (TRN ("09", "-3", "1", "Kiosk"), "") }, "1 -900 Cinema|5 -6000 Inn|9 -300 Kiosk|=-7200" },

  { "batch", { BATCH_TOTAL ("R1"), BATCH_DETAILS }, "14 -30000 Batch Payment split|=-30000" },
  { "batch-as-entries", { BATCH_TOTAL ("R1"), NOTIFICATION (PAYMENT ("R1", "100") PAYMENT ("R1", "200")) }, "14 -30000 Batch Payment split|=-30000" },
  { "batch-with-two-references", { BATCH_TOTAL ("R2"), BATCH_DETAILS }, "14 -30000 Batch Payment|14 -30000 Batch Payment split|=-60000|review" },
  { "equal-payments", { NOTIFICATION (PAYMENT ("R1", "3")), NOTIFICATION (PAYMENT ("R2", "3")) }, "14 -300 A|14 -300 A|=-600" },

  { "exchange", { LEGS ("EUR", LEG ("EUR", "200", "DBIT", "Sold")), LEGS ("GBP", LEG ("GBP", "170", "CRDT", "Bought")) },
    "14 -20000 >17000|14 17000 >-20000|=-20000|=17000" },
  { "exchanges-of-one-day", { LEGS ("EUR", LEG ("EUR", "200", "DBIT", "To GBP") LEG ("EUR", "100", "DBIT", "To GBP") LEG ("EUR", "50", "DBIT", "To XAU")),
    LEGS ("GBP", LEG ("GBP", "85", "CRDT", "To GBP") LEG ("GBP", "170", "CRDT", "To GBP")) },
    "14 -20000 >17000|14 -10000 >8500|14 -5000 To XAU|14 8500 >-10000|14 17000 >-20000|=-35000|=25500" },
  { "exchange-by-text", { LEGS ("EUR", NTRY ("EUR", "200", "DBIT", "<AddtlNtryInf>Converted 200.00 EUR to 170.00 GBP</AddtlNtryInf>")),
    LEGS ("GBP", NTRY ("GBP", "170", "CRDT", "<AddtlNtryInf>Converted 200.00 EUR to 170.00 GBP</AddtlNtryInf>")) },
    "14 -20000 >17000|14 17000 >-20000|=-20000|=17000" },
  { "exchange-in-doubt", { LEGS ("EUR", LEG ("EUR", "200", "DBIT", "To GBP")), LEGS ("GBP", LEG ("GBP", "85", "CRDT", "To GBP") LEG ("GBP", "170", "CRDT", "To GBP")) },
    "14 -20000 To GBP|14 8500 To GBP|14 17000 To GBP|=-20000|=25500|review" },
  { "exchange-beside-a-payment", { LEGS ("EUR", LEG ("EUR", "200", "DBIT", "To GBP")), LEGS ("GBP", NTRY ("GBP", "170", "CRDT", "<AddtlNtryInf>Pay</AddtlNtryInf>")) },
    "14 -20000 To GBP|14 17000 Pay|=-20000|=17000" },

  { "purchase-before-a-balance", { OFX (TRN ("02", "-1", "1", "A"), BALANCE ("04", "99")), OFX (TRN ("05", "-2", "2", "B<DTUSER>20240303"), BALANCE ("06", "97")) },
    "2 -100 A|3 -200 B|=9700" },
  { "purchases-with-new-ids", { OFX (TRN ("11", "-1", "1", "A<DTUSER>20240302") TRN ("12", "-2", "2", "B<DTUSER>20240303"), ""),
    OFX (TRN ("11", "-1", "8", "A<DTUSER>20240302") TRN ("12", "-2", "9", "B<DTUSER>20240303"), "") }, "2 -100 A|3 -200 B|=-300" },
};
/* clang-format on */

/* Returns the number of warnings about balances. */
static guint
import_text (KassaBook *book, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaStatement) statement =
      kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, NULL, &error);
  guint warning_count = 0;

  g_assert_no_error (error);

  g_autoptr (KassaImport) import = kassa_import_new (statement);
  import->account = g_str_has_prefix (text, "<Document>") ? NULL : g_strdup ("Giro");
  test_book_write (book, kassa_import_run, import);
  for (guint i = 0; i < import->warnings->len; i++)
    warning_count += strstr (import->warnings->pdata[i], "balances") != NULL;
  return warning_count;
}

/* `expected` has each posting's day of the month, amount, payee or other side's amount, and category, then
 * each account's balance, then "review" for each item of Review. */
static void
assert_book (KassaBook *book, const char *expected)
{
  KassaDb *db = kassa_book_get_db (book);
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();
  g_autoptr (KassaQuery) postings = kassa_db_query (
      db, "SELECT concat_ws (' ', day % 100, amount, coalesce ((SELECT '>' || amount FROM postings"
          " WHERE booking = p.booking AND side <> p.side), (SELECT name FROM names WHERE key = payee)),"
          " (SELECT name FROM names WHERE key = category), iif (split, 'split', NULL))"
          " FROM postings p ORDER BY day, amount, split");
  g_autoptr (KassaQuery) accounts =
      kassa_db_query (db, "SELECT id FROM names WHERE type = 'account' ORDER BY name");
  g_autoptr (GPtrArray) items = kassa_review_load (db, 10);

  while (kassa_query_next (postings))
    g_strv_builder_add (parts, kassa_query_text (postings, 0));
  while (kassa_query_next (accounts))
    g_strv_builder_take (
        parts,
        g_strdup_printf ("=%" G_GINT64_FORMAT, test_book_get_balance (book, kassa_query_text (accounts, 0))));
  for (guint i = 0; i < items->len; i++)
    g_strv_builder_add (parts, "review");

  g_auto (GStrv) all = g_strv_builder_end (parts);
  g_autofree char *described = g_strjoinv ("|", all);
  g_assert_cmpstr (described, ==, expected);
}

static void
test_scenario (gconstpointer data)
{
  static const char *const orders[] = { "012", "102", "021", "120", "201", "210" };
  const Scenario *scenario = data;

  for (guint i = 0; i < (scenario->files[2] ? G_N_ELEMENTS (orders) : 2); i++)
    {
      g_autoptr (KassaBook) book = test_book_new ("EUR");

      g_test_message ("Order %s", orders[i]);
      for (int round = 0; round < 2; round++)
        {
          guint warning_count = 0;

          for (const char *index = orders[i]; *index != '\0'; index++)
            if (scenario->files[*index - '0'])
              warning_count += import_text (book, scenario->files[*index - '0']);
          /* The balances do differ while the middle one of three files is missing. */
          if (round > 0 || !scenario->files[2])
            g_assert_cmpuint (warning_count, ==, 0);
          assert_book (book, scenario->expected);
        }
    }
}

static void
save_typed (KassaBook *book, KassaDate date, KassaAmount amount, const char *payee, const char *category)
{
  KassaId giro = kassa_names_find (kassa_book_get_db (book), KASSA_RECORD_ACCOUNT, "Giro");

  if (!giro.text[0])
    giro = test_book_add_account (book, "Giro", "EUR");
  test_book_save (book, &(KassaDraft){ .date = date,
                                       .account = giro,
                                       .amount = amount,
                                       .payee = (char *) payee,
                                       .category = (char *) category });
}

static void
test_corrections_keep_typed_bookings (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  save_typed (book, 20240304, -5000, "Inn", "Dining");
  save_typed (book, 20240306, -8000, "Hotel", "Travel");
  import_text (book, ORIGINALS);
  for (int round = 0; round < 2; round++)
    {
      import_text (book, CORRECTIONS);
      import_text (book, ORIGINALS);
      assert_book (book, "2 100000 Pay|4 -6000 Inn Dining|6 -8000 Hotel Travel|=86000");
    }
}

static gboolean
make_transfers (KassaTransaction *transaction, gpointer account, GError **error)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      kassa_transaction_get_db (transaction),
      "SELECT group_concat (id, ' ') FROM postings JOIN records ON key = booking WHERE amount < 0");
  g_auto (GStrv) ids = g_strsplit (kassa_query_next (query) ? kassa_query_text (query, 0) : "", " ", -1);
  gboolean made = TRUE;

  for (GStrv id = ids; *id && made; id++)
    if (!kassa_make_transfer (transaction, *id, account, NULL, &made, error))
      return FALSE;
  g_assert_true (made);
  return TRUE;
}

static void
test_corrections_of_transfers (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, ORIGINALS);
  test_book_write (book, make_transfers, test_book_add_account (book, "Cash", "EUR").text);
  import_text (book, CORRECTIONS);
  assert_book (book, "2 100000 Pay|5 -6000 >6000|5 6000 >-6000|=6000|=94000");
}

static void
test_undo_corrections (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, ORIGINALS);
  import_text (book, CORRECTIONS);
  test_book_undo (book);
  assert_book (book, "2 100000 Pay|5 -5000 Inn|6 -8000 Hotel|=87000");
  import_text (book, CORRECTIONS);
  assert_book (book, "2 100000 Pay|5 -6000 Inn|=94000");
}

static gboolean
confirm_balance (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaId giro = kassa_names_find (kassa_transaction_get_db (transaction), KASSA_RECORD_ACCOUNT, "Giro");

  return kassa_account_confirm_balance (transaction, giro.text, 10000, 20240304, error);
}

static void
test_purchase_before_typed_balance (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  test_book_add_account (book, "Giro", "EUR");
  test_book_write (book, confirm_balance, NULL);
  import_text (book, OFX (TRN ("05", "-2", "1", "B<DTUSER>20240303"), ""));
  assert_book (book, "3 -200 B|=9800");
}

static void
test_purchase_finds_typed_booking (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  save_typed (book, 20240303, -2000, "Inn", "Dining");
  import_text (book, OFX (TRN ("12", "-20", "1", "INN<DTUSER>20240303"), ""));
  assert_book (book, "3 -2000 Inn Dining|=-2000");
}

static void
test_lines_stored_by_purchase_date (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  import_text (book, "Date,Payee,Amount\n2024-03-01,A,-1\n2024-03-03,B,-2\n2024-03-04,C,-3\n");
  import_text (
      book, TWO_DATES
      "2024-03-01,2024-03-02,A,-1\n2024-03-03,2024-03-03,B,-2\n2024-03-04,2024-03-05,C,-3\n2024-03-03,2024-03-12,B,-2\n");
  assert_book (book, "1 -100 A|3 -200 B|3 -200 B|4 -300 C|=-800");
  import_text (book, TWO_DATES "2024-03-03,2024-03-12,B,-2\n2024-03-04,2024-03-13,C,-3\n");
  assert_book (book, "1 -100 A|3 -200 B|3 -200 B|4 -300 C|4 -300 C|=-1100");
}

static void
test_earlier_payees_keep_categories (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  save_typed (book, 20240101, -1, "AMZN Mktp", "Books");
  save_typed (book, 20240101, -2, "AMZN Mktp", "Books");
  save_typed (book, 20240101, -3, "AMAZON EU SARL", "Toys");
  save_typed (book, 20240101, -4, "PayPal Europe", "Online");
  import_text (book, OFX (TRN ("05", "-1", "1", "Amazon.de*AB12") TRN ("06", "-2", "2", "AMAZON EU SARL")
                              TRN ("07", "-3", "3",
                                   "PayPal Europe<MEMO>PP.1.PP . Wool Shop, Ihr Einkauf bei Wool Shop"),
                          ""));
  assert_book (book,
               "1 -4 PayPal Europe Online|1 -3 AMAZON EU SARL Toys|1 -2 AMZN Mktp Books|1 -1 AMZN Mktp Books|"
               "5 -100 AMZN Mktp Books|6 -200 AMAZON EU SARL Toys|7 -300 Wool Shop Online|=-610");
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (scenarios); i++)
    {
      g_autofree char *path = g_strconcat ("/bank-lines/", scenarios[i].name, NULL);

      g_test_add_data_func (path, &scenarios[i], test_scenario);
    }
  g_test_add_func ("/bank-lines/corrections-keep-typed-bookings", test_corrections_keep_typed_bookings);
  g_test_add_func ("/bank-lines/corrections-of-transfers", test_corrections_of_transfers);
  g_test_add_func ("/bank-lines/undo-corrections", test_undo_corrections);
  g_test_add_func ("/bank-lines/purchase-before-typed-balance", test_purchase_before_typed_balance);
  g_test_add_func ("/bank-lines/purchase-finds-typed-booking", test_purchase_finds_typed_booking);
  g_test_add_func ("/bank-lines/lines-stored-by-purchase-date", test_lines_stored_by_purchase_date);
  g_test_add_func ("/bank-lines/earlier-payees-keep-categories", test_earlier_payees_keep_categories);
  return g_test_run ();
}
