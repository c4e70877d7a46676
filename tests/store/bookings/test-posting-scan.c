/* Compares what is read from the packed postings, and by the exports, with the plain computation. */

#include "kassa-test-book.h"

#include "model/kassa-error.h"
#include "store/accounts/kassa-loans.h"
#include "store/balances/kassa-revaluations.h"
#include "store/book/kassa-book-private.h"
#include "store/bookings/kassa-booking-stream.h"
#include "store/bookings/kassa-postings.h"
#include "store/budget/kassa-categories.h"
#include "store/db/kassa-corruption-marker.h"
#include "store/kassa-store.h"
#include "store/organize/kassa-named-record-operations.h"
#include "store/reimbursements/kassa-reimbursements.h"
#include "store/reports/kassa-report-sums.h"

#include <glib/gstdio.h>

#define FIRST_DATE 20240101
#define DAY_COUNT 150
#define DRAW(self, array) ((array)[draw_number ((self), G_N_ELEMENTS (array))])

enum
{
  JOINT,
  OWNED,
  SPARE,
  DOLLARS,
  LOAN,
  PRIVATE,
  ACCOUNT_COUNT,
};

typedef struct
{
  GRand *random;
  KassaId accounts[ACCOUNT_COUNT], people[2];
  GArray *bookings; /* KassaId */
  int write_count;  /* of the next transaction */
} Generator;

static const char *const category_names[] = { "Diesel", "Repairs", "Food", "Wages", NULL };
static const char *const payee_names[] = { "Garage", "Market", "Café \"Zentral\"", NULL };

static int
draw_number (const Generator *self, int count)
{
  return g_rand_int_range (self->random, 0, count);
}

static KassaDate
draw_date (const Generator *self)
{
  return kassa_date_add_days (FIRST_DATE, draw_number (self, DAY_COUNT));
}

static gboolean
add_names (KassaTransaction *transaction, gpointer data, GError **error)
{
  static const char *const names[] = { "Joint", "Owned", "Spare", "Dollars", "Loan", "Private" };
  Generator *self = data;
  gboolean succeeded =
      kassa_category_save (transaction,
                           &(KassaCategory){ .name = (char *) "Diesel", .group = (char *) "Car" }, error)
      && kassa_category_save (transaction, &(KassaCategory){ .name = (char *) "Wages", .income = TRUE },
                              error)
      && kassa_names_ensure (transaction, KASSA_RECORD_PERSON, "Ada", NULL, &self->people[0], error)
      && kassa_names_ensure (transaction, KASSA_RECORD_PERSON, "Bo", NULL, &self->people[1], error);

  for (int i = 0; i < ACCOUNT_COUNT && succeeded; i++)
    {
      KassaAccountDraft draft = { .name = names[i],
                                  kassa_currency_lookup (i == DOLLARS ? "USD" : "EUR", NULL),
                                  i == LOAN ? KASSA_ACCOUNT_LOAN : KASSA_ACCOUNT_BANK,
                                  .off_budget = i == LOAN,
                                  .owner = i == OWNED || i == PRIVATE ? self->people[0] : (KassaId){ "" },
                                  .scope = i == PRIVATE ? KASSA_SCOPE_PRIVATE : KASSA_SCOPE_HOUSEHOLD };

      succeeded = kassa_account_save (transaction, &draft, error);
      self->accounts[i] = draft.id;
    }
  return succeeded
         && kassa_rates_enter (transaction, kassa_currency_lookup ("USD", NULL), 20240201, "0.9137", error)
         && kassa_account_confirm_balance (transaction, self->accounts[LOAN].text, -900000, FIRST_DATE, error)
         && kassa_loan_set_terms (transaction, self->accounts[LOAN].text,
                                  &(KassaStoredTerms){ .values = { FIRST_DATE, 36000, 9000 } }, error);
}

static void
draw_money (const Generator *self, KassaDraft *draft)
{
  static const int sources[] = { JOINT, OWNED, SPARE, DOLLARS, PRIVATE },
                   targets[] = { SPARE, LOAN, PRIVATE };
  int kind = draw_number (self, 12);

  draft->account = self->accounts[kind <= 3 ? JOINT : DRAW (self, sources)];
  draft->amount = -1 - draw_number (self, 9000);
  if (kind <= 2)
    draft->to_account = self->accounts[DRAW (self, targets)];
  else if (kind <= 5)
    {
      if (kind == 3)
        kassa_draft_add_transfer_split (draft, -700,
                                        self->accounts[draw_number (self, 2) ? SPARE : LOAN].text,
                                        DRAW (self, category_names), NULL);
      kassa_draft_add_split (draft, 333, DRAW (self, category_names), "refund");
      kassa_draft_add_split (draft, draft->amount - 333 + (kind == 3 ? 700 : 0), DRAW (self, category_names),
                             NULL);
    }
  else if (kind == 6)
    draft->amount = -draft->amount;
  if (kind == 5 || kind == 7 || kind == 8)
    {
      draft->account = kind == 8 ? (KassaId){ "" } : self->accounts[draw_number (self, 2) ? OWNED : PRIVATE];
      draft->payer = DRAW (self, self->people);
      draft->currency = kassa_currency_lookup (draw_number (self, 3) ? "EUR" : "USD", NULL);
      kassa_draft_add_share (draft, self->people[0].text, 1, 0);
      kassa_draft_add_share (draft, self->people[1].text, 2, 0);
    }
}

static gboolean
add_booking (KassaTransaction *transaction, Generator *self, GError **error)
{
  static const char *const tags[] = { "car", "trip, car", NULL, NULL };
  static const char *const notes[] = { "Öl wechseln", "line one\nline \\two", "for 12 eggs", NULL };
  g_autoptr (KassaDraft) draft = kassa_draft_new ();

  draft->date = draw_date (self);
  draft->payee = g_strdup (DRAW (self, payee_names));
  draft->category = g_strdup (DRAW (self, category_names));
  draft->tags = g_strdup (DRAW (self, tags));
  draft->note = g_strdup (DRAW (self, notes));
  draft->clearing[draw_number (self, 2)] = KASSA_CLEARING_SET;
  draw_money (self, draft);
  if (!kassa_draft_save (transaction, draft, error))
    return FALSE;
  g_array_append_val (self->bookings, draft->id);
  return draw_number (self, 8) > 0 || draft->amount > -1000 || draft->to_account.text[0] || draft->splits
         || draft->shares
         || kassa_reimbursement_save (transaction, draft->id.text, &(KassaReimbursementDraft){ 500 }, error);
}

/* Adds, deletes and redates bookings. */
static gboolean
write_randomly (KassaTransaction *transaction, gpointer data, GError **error)
{
  Generator *self = data;
  gboolean succeeded = TRUE;

  for (int i = 0; i < self->write_count && succeeded; i++)
    {
      int action = self->bookings->len > 0 ? draw_number (self, 8) : 2;
      guint index = draw_number (self, MAX ((int) self->bookings->len, 1));
      g_autoptr (JsonObject) changes = json_object_new ();

      kassa_json_set_date (changes, "date", draw_date (self));
      if (action >= 2)
        succeeded = add_booking (transaction, self, error);
      else if (action == 1)
        succeeded = kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING,
                                            g_array_index (self->bookings, KassaId, index).text, changes,
                                            NULL, error);
      else
        {
          succeeded = kassa_record_delete (transaction, KASSA_RECORD_BOOKING,
                                           g_array_index (self->bookings, KassaId, index).text, error);
          g_array_remove_index_fast (self->bookings, index);
        }
    }
  return succeeded;
}

static gboolean
merge_names (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Generator *self = data;
  KassaDb *db = kassa_transaction_get_db (transaction);

  return kassa_named_record_merge (transaction, KASSA_RECORD_PAYEE,
                                   kassa_names_find (db, KASSA_RECORD_PAYEE, "Market").text,
                                   kassa_names_find (db, KASSA_RECORD_PAYEE, "Garage").text, error)
         && kassa_named_record_merge (transaction, KASSA_RECORD_ACCOUNT, self->accounts[SPARE].text,
                                      self->accounts[JOINT].text, error);
}

static KassaFilter
draw_filter (const Generator *self, KassaDb *db)
{
  static const char *const words[] = { "ol", "car", "cafe", "refund", "two", "ada", "loan", "absent" };
  KassaFilter filter = { .flow = draw_number (self, 3), .as_in_budget = draw_number (self, 2) };

  for (int count = draw_number (self, 4); count > 0; count--)
    switch (draw_number (self, 12))
      {
      case 0:
        filter.account = DRAW (self, self->accounts);
        break;
      case 1:
        filter.category = kassa_names_find (db, KASSA_RECORD_CATEGORY, category_names[draw_number (self, 4)]);
        break;
      case 2:
        filter.uncategorized = TRUE;
        break;
      case 3:
        g_strlcpy (filter.group, "Car", sizeof filter.group);
        break;
      case 4:
        filter.payee = draw_number (self, 2) ? kassa_names_find (db, KASSA_RECORD_PAYEE, "Garage")
                                             : self->accounts[LOAN];
        break;
      case 5:
        filter.without_payee = TRUE;
        break;
      case 6:
        filter.tag = kassa_names_find (db, KASSA_RECORD_TAG, "trip");
        break;
      case 7:
        filter.person = DRAW (self, self->people);
        break;
      case 8:
        filter.joint = TRUE;
        break;
      case 9:
        filter.from = draw_date (self);
        filter.to = draw_number (self, 2) ? kassa_date_add_days (filter.from, 40) : 0;
        break;
      case 10:
        filter.least = draw_number (self, 4000);
        filter.most = draw_number (self, 2) ? 6000 : 0;
        break;
      default:
        filter.search = DRAW (self, words);
      }
  return filter;
}

/* clang-format off */
#define PAYER "iif (payer, payer, coalesce ((SELECT owner FROM names WHERE key = account), 0))"
#define PART_MATCHES \
  "((?4 = 0 OR category = ?4) AND (NOT ?5 OR category NOT IN (SELECT key FROM names WHERE type = 'category'))" \
  " AND (?15 = '' OR category IN (SELECT key FROM records WHERE type = 'category' AND fields ->> 'group' = ?15))" \
  " AND (?7 = 0 OR " KASSA_SQL_IS_INCOME ("amount > 0") " = (?7 = 2))" \
  " AND ((peer = 0 AND ?7 = 0) OR " KASSA_SQL_IN_BUDGET "))"
#define BY_PARTS \
  "(split AND NOT (split = 2 AND peer IN off_budget AND (?11 OR (?7 = 0 AND (?5 OR category = ?4)))))"
#define OF_POSTING "s.day = postings.day AND s.booking = postings.booking AND NOT side"
#define MATCHING_PARTS "FROM split_parts s WHERE " OF_POSTING " AND " PART_MATCHES
#define BY_SHARES "(?7 = 1 AND (?17 OR ?16))"
#define SELECT_POSTINGS \
  "SELECT booking, side, day, iif (" BY_SHARES " AND " PAYER " <> ?17, 0," \
  "  iif (" BY_PARTS " AND ?14, (SELECT sum (amount) " MATCHING_PARTS "), amount))" \
  " + iif (" BY_SHARES ", (SELECT coalesce (sum (s.amount * ((s.person = ?17) - (s.payer = ?17))), 0)" \
  "  FROM shares s WHERE " OF_POSTING "), 0)" \
  " FROM postings WHERE day BETWEEN ?1 AND ?2 AND ?3 IN (0, account) AND (?8 IS NULL OR iif (payee, payee, peer) = ?8)" \
  " AND (?9 = 0 OR instr (tags, key_bytes (?9))) AND (?17 = 0 OR instr (mentions, key_bytes (?17)) OR " PAYER " = ?17)" \
  " AND (NOT ?16 OR " PAYER " = 0) AND abs (amount) BETWEEN ?12 AND ?13" \
  " AND (?10 IS NULL OR account NOT IN (SELECT key FROM names WHERE currency <> ?10))" \
  " AND (NOT ?14 OR iif (" BY_PARTS ", EXISTS (SELECT 1 " MATCHING_PARTS "), " PART_MATCHES "))" \
  " AND (?6 IS NULL OR instr (search, ?6) OR EXISTS (SELECT 1 FROM names n WHERE instr (n.search, ?6)" \
  "  AND (key IN (payee, category, peer) OR instr (tags, key_bytes (key)) OR instr (mentions, key_bytes (key)))))" \
  " ORDER BY day DESC, position DESC, booking DESC, side DESC"
/* clang-format on */

static void
sql_key_bytes (sqlite3_context *context, int argument_count, sqlite3_value **arguments)
{
  KassaKey key = GINT64_TO_LE (sqlite3_value_int64 (arguments[0]));

  sqlite3_result_blob (context, &key, sizeof key, SQLITE_TRANSIENT);
}

/* Returns the number of matches. */
static guint
assert_scan_matches_sql (KassaDb *db, const KassaFilter *filter)
{
  KASSA_HOLD_SNAPSHOT (db);
  guint match_count = 0;

  kassa_db_ensure_function (db, "key_bytes", 1, sql_key_bytes);

  g_autoptr (KassaPostingScan) scan = kassa_posting_scan_new (db, filter);
  g_autoptr (KassaQuery) expected = kassa_db_query (
      db, SELECT_POSTINGS, DB_INT (filter->from), DB_INT (filter->to ? filter->to : KASSA_DATE_MAX),
      DB_KEY (filter->account.text), DB_KEY (filter->category.text), DB_INT (filter->uncategorized),
      DB_TEXT (filter->search), DB_INT (filter->flow),
      filter->payee.text[0] || filter->without_payee ? DB_KEY (filter->payee.text) : DB_NULL,
      DB_KEY (filter->tag.text),
      DB_TEXT (filter->least || filter->most ? kassa_filter_get_currency (filter, db)->code : NULL),
      DB_INT (filter->as_in_budget), DB_INT (filter->least),
      DB_INT (filter->most ? filter->most : G_MAXINT64),
      DB_INT (filter->category.text[0] || filter->uncategorized || filter->group[0] || filter->flow),
      DB_TEXT (filter->group), DB_INT (filter->joint), DB_KEY (filter->person.text));

  while (kassa_posting_scan_read_next_month (scan))
    for (guint i = 0; i < scan->match_count; i++, match_count++)
      {
        KassaPosting actual = kassa_posting_scan_get_posting (scan, scan->matches[i]);

        g_assert_true (kassa_query_next (expected));
        g_assert_cmpint (actual.booking, ==, kassa_query_int (expected, 0));
        g_assert_cmpint (actual.side, ==, kassa_query_int (expected, 1));
        g_assert_cmpint (actual.date, ==, kassa_query_int (expected, 2));
        g_assert_cmpint (actual.amount, ==, kassa_query_int (expected, 3));
      }
  g_assert_false (kassa_query_next (expected));
  return match_count;
}

typedef struct
{
  KassaDb *db;
  KassaReportKind kind;
  KassaAmount total;
} SumCheck;

static void
check_report_sum (const KassaReportSum *sum, gpointer data)
{
  SumCheck *check = data;

  check->total += sum->amount;
  if (check->kind == KASSA_REPORT_PAYEES)
    g_assert_cmpint (
        sum->amount, ==,
        kassa_db_get_int (check->db,
                          "SELECT sum (amount) FROM parts WHERE day / 100 = ? AND payee = ? AND ? ="
                          " coalesce ((SELECT currency FROM names WHERE key = account), 'EUR')"
                          " AND " KASSA_SQL_IN_BUDGET " AND NOT " KASSA_SQL_IS_INCOME ("amount > 0"),
                          DB_INT (sum->month), DB_INT (sum->key), DB_TEXT (sum->currency ? "USD" : "EUR")));
}

static void
assert_reports_match_sql (KassaDb *db)
{
  static const KassaReportKind kinds[] = { KASSA_REPORT_PAYEES, KASSA_REPORT_ACCOUNTS, KASSA_REPORT_PEOPLE };
  KassaAmount expected = kassa_db_get_int (db, "SELECT sum (amount) FROM parts WHERE " KASSA_SQL_IN_BUDGET
                                               " AND NOT " KASSA_SQL_IS_INCOME ("amount > 0"));

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      SumCheck check = { db, kinds[i] };

      kassa_report_sums_foreach (db, &(KassaReportRequest){ kinds[i] }, KASSA_DATE_MIN, KASSA_DATE_MAX,
                                 check_report_sum, &check);
      g_assert_cmpint (check.total, ==, expected);
    }
}

static void
assert_balances_match_sql (const Generator *self, KassaDb *db)
{
  g_autoptr (GPtrArray) accounts = kassa_accounts_load (db);

  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];
      g_autoptr (KassaBalanceReader) reader = kassa_balance_reader_new (db, account, FIRST_DATE);
      KassaDate date = draw_date (self);
      KassaAmount expected =
          account->balance - kassa_revaluations_sum_after (account->revaluations, date)
          - kassa_db_get_int (db, "SELECT sum (amount) FROM postings WHERE account = ? AND day > ?",
                              DB_KEY (account->id.text), DB_INT (date));

      g_assert_cmpint (kassa_balance_reader_read (reader, date), ==, expected);
      g_assert_cmpint (kassa_account_get_balance_on (db, account, date), ==, expected);
    }
}

static void
assert_parts_equal (const GArray *actual, JsonArray *expected)
{
  g_assert_cmpuint (actual->len, ==, kassa_json_array_length (expected));
  for (guint i = 0; i < actual->len; i++)
    {
      const KassaStreamedPart *part = &g_array_index (actual, KassaStreamedPart, i);
      JsonObject *fields = kassa_json_array_get_object (expected, i);

      g_assert_cmpint (part->amount, ==, KASSA_GET (fields, split, amount));
      g_assert_cmpstr (part->account, ==, KASSA_GET (fields, split, account));
      g_assert_cmpstr (part->category, ==, KASSA_GET (fields, split, category));
      g_assert_cmpstr (part->note, ==, KASSA_GET (fields, split, note));
      g_assert_cmpstr (part->person, ==, KASSA_GET (fields, share, person));
      g_assert_cmpint (part->weight, ==, KASSA_GET (fields, share, weight));
    }
}

static void
check_exported_booking (gpointer db, const KassaStreamedBooking *exported, int index)
{
  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_BOOKING, exported->id);
  KassaBooking expected = kassa_booking_view (record->fields);
  const KassaSide *side = &exported->view.sides[index];

  g_assert_cmpint (exported->view.n_sides, ==, expected.n_sides);
  g_assert_cmpint (exported->view.is_transfer, ==, expected.is_transfer);
  g_assert_cmpstr (exported->view.payee, ==, expected.payee);
  g_assert_cmpstr (exported->view.note, ==, expected.note);
  g_assert_cmpstr (exported->view.payer, ==, expected.payer);
  g_assert_cmpstr (exported->view.currency, ==, expected.currency);
  g_assert_cmpstr (side->account, ==, expected.sides[index].account);
  g_assert_cmpstr (side->category, ==, expected.sides[index].category);
  g_assert_cmpint (side->amount, ==, expected.sides[index].amount);
  g_assert_cmpint (side->date, ==, expected.sides[index].date);
  g_assert_cmpint (side->cleared, ==, expected.sides[index].cleared);
  assert_parts_equal (exported->parts, expected.splits);
  assert_parts_equal (exported->shares, expected.shares);
  g_assert_cmpuint (exported->tags->len, ==, kassa_json_array_length (expected.tags));
  for (guint i = 0; i < exported->tags->len; i++)
    g_assert_cmpstr (exported->tags->pdata[i], ==, json_array_get_string_element (expected.tags, i));
}

static KassaBook *
create_book (Generator *generator)
{
  KassaBook *book = test_book_new ("EUR");

  test_book_write (book, add_names, generator);
  generator->write_count = 250;
  test_book_write (book, write_randomly, generator);
  return book;
}

static void
test_reads_match_plain_queries (void)
{
  const int round_count = 9;
  g_autoptr (GRand) random = g_rand_new_with_seed (20);
  g_autoptr (GArray) bookings = g_array_new (FALSE, FALSE, sizeof (KassaId));
  Generator generator = { random, .bookings = bookings };
  g_autoptr (KassaBook) book = create_book (&generator);
  KassaDb *db = kassa_book_get_db (book);
  guint match_count = 0, stale_round_count = 0;

  for (int round = 0; round < round_count; round++)
    {
      generator.write_count = round % 2 ? 1 : 12;
      test_book_write (book, round == round_count - 1 ? merge_names : write_randomly, &generator);
      stale_round_count += kassa_db_get_int (db, "SELECT EXISTS (SELECT 1 FROM stale_months)");
      g_assert_cmpint (kassa_db_get_int (db, "SELECT count (*) FROM stale_months"), <=, 2);
      for (KassaView view = KASSA_VIEW_ALL; view <= KASSA_VIEW_MINE; view++)
        {
          KASSA_HOLD_VIEW (db, view);

          for (int i = 0; i < 40; i++)
            {
              KassaFilter filter = draw_filter (&generator, db);

              match_count += assert_scan_matches_sql (db, &filter);
            }
          assert_reports_match_sql (db);
          assert_balances_match_sql (&generator, db);
        }
      if (round >= round_count - 2)
        g_assert_cmpint (kassa_bookings_stream (db, FALSE, check_exported_booking, db), ==,
                         kassa_db_get_int (db, "SELECT count (*) FROM postings"));
      g_assert_true (kassa_db_check (db, NULL));
    }
  g_assert_cmpuint (match_count, >, 10000);
  g_assert_cmpuint (stale_round_count, >, 0);
}

typedef struct
{
  KassaBlockArray array;
  gboolean truncates;
} Damage;

static gboolean
read_damaged_block (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Damage *damage = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  gint64 id = kassa_date_get_month (FIRST_DATE) * 10 + damage->array;
  gint64 size = kassa_db_get_int (db, "SELECT length (bytes) FROM posting_blocks WHERE id = ?", DB_INT (id));
  g_autofree char *bytes = g_strnfill (size, 'o');
  g_autoptr (GError) failure = NULL;

  kassa_db_run (db, "UPDATE posting_blocks SET bytes = ? WHERE id = ?",
                DB_BLOB (bytes, damage->truncates ? size / 2 : size), DB_INT (id));
  g_array_unref (kassa_postings_list_keys (db, &(KassaFilter){ .search = "o" }));
  g_assert_false (kassa_db_check (db, &failure));
  g_assert_error (failure, KASSA_ERROR, KASSA_ERROR_CORRUPT);
  return kassa_fail (error, KASSA_ERROR_INVALID, "Rolls the damage back");
}

static void
test_damaged_block_is_an_error (void)
{
  static const Damage damages[] = {
    { KASSA_ARRAY_POSTINGS, FALSE },   { KASSA_ARRAY_POSTINGS, TRUE },   { KASSA_ARRAY_ITEMS, FALSE },
    { KASSA_ARRAY_ITEMS, TRUE },       { KASSA_ARRAY_IDENTITIES, TRUE }, { KASSA_ARRAY_TEXT, TRUE },
    { KASSA_ARRAY_TEXT_SPANS, FALSE },
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (21);
  g_autoptr (GArray) bookings = g_array_new (FALSE, FALSE, sizeof (KassaId));
  g_autoptr (KassaBook) book = create_book (&(Generator){ random, .bookings = bookings });
  g_autofree char *marker = g_strconcat (kassa_book_get_path (book), KASSA_CORRUPTION_MARKER_SUFFIX, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (damages); i++)
    {
      g_autoptr (GError) error = NULL;

      kassa_book_write (book, NULL, read_damaged_block, (gpointer) &damages[i], &error);
      g_assert_error (error, KASSA_ERROR, KASSA_ERROR_INVALID);
      g_assert_no_errno (g_remove (marker));
    }
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/posting-scan/reads-match-plain-queries", test_reads_match_plain_queries);
  g_test_add_func ("/posting-scan/damaged-block-is-an-error", test_damaged_block_is_an_error);
  return g_test_run ();
}
