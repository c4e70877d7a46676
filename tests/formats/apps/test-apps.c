#include "formats/apps/kassa-migration-data.h"
#include "kassa-test-reading.h"
#include "kassa-test-zip.h"
#include "model/kassa-error.h"

#include <sqlite3.h>

/* A sample is a path in the tests directory. One that ends in .sql stands for the database that it creates.
 */
typedef struct
{
  const char *name, *path, *expected;
  guint skipped[KASSA_N_SKIPPED_ITEM_KINDS];
} Sample;

#define SKIPPED(kind) [KASSA_SKIPPED_ITEM_##kind]
#define SEEDS "fuzz/seeds/"
#define SCRIPTS "formats/apps/scripts/"

/* Amounts are thousandths, and satoshis for Bitcoin. A budget has its month, its amount and its move. */
/* clang-format off */
static const Sample samples[] = {
  { "actual", SCRIPTS "actual.sql",
    "Giro EUR bank 100000\n"
    "20240305 -12500 Market Hall note=Shop #weekly tags=,weekly reconciled (-10000 Groceries) (-2500 Housing)\n"
    "20240306 -30000 category=Housing cleared transfer\n"
    "Mortgage EUR bank 0 off-budget\n"
    "20240308 30000 transfer\n"
    "budget Groceries 202403 4000 0\nbudget Groceries 202404 0 6000\n"
    "budget Housing 202403 30000 0\nbudget Housing 202404 0 0\n"
    "schedule Giro 20240324 20240407 until 20240407 automatic: 0 -15000 Market Hall category=Groceries\n"
    "rule text=MKT HALL account=Giro payee=Market Hall\nrule text=MKT account=Giro payee=Market Hall\n"
    "rule if_payee=Market Hall category=Groceries\n",
    { SKIPPED (RULE) = 1 } },
  { "gnucash-database", SCRIPTS "gnucash.sql",
    "Giro EUR bank 100000\n"
    "20240305 -30000 Own Bank note=March reconciled (-10000 Interest) (-20000 Mortgage)\n"
    "20240306 -7000 Exchange cleared transfer\n"
    "Mortgage EUR loan 0 off-budget\n"
    "20240305 20000 Own Bank note=March peer=Giro\n"
    "Coins BTC:8 investment 0 off-budget\n"
    "20240306 12345 Exchange transfer\n"
    "budget Interest 202403 10000 0\nbudget Interest 202404 9000 0\n"
    "schedule Giro 20240402 20240502 until 0 automatic: 0 -15000 Own Bank category=Interest\n"
    "rate BTC:8 EUR 50000\n",
    { SKIPPED (OTHER_BUDGET) = 1 } },
  { "mmex", SCRIPTS "mmex.sql",
    "Giro EUR bank 100100\n"
    "20240301 500000 Mill category=Wages note=March · 17 reconciled\n"
    "20240305 -12500 Market Hall tags=,weekly (-10000 Groceries) (-2500 Food)\n"
    "20240306 -7000 category=Food transfer\n"
    "Coins BTC:8 investment 0 off-budget archived\n"
    "20240306 1234 category=Food transfer\n"
    "income Wages\n"
    "budget Groceries 202401 300000 0\nbudget Groceries 202403 350000 0\nbudget Groceries 202404 300000 0\n"
    "budget Groceries 202501 0 0\n"
    "schedule Giro 20240402 20240702 until 20240702 automatic: 20230102 -15000 Market Hall category=Groceries\n"
    "rule text=MKT payee=Market Hall category=Food\n"
    "rate BTC:8 EUR 50000\n",
    { SKIPPED (VOID) = 1, SKIPPED (RULE) = 1, SKIPPED (BUDGET) = 1, SKIPPED (HOLDING) = 1 } },
  { "kmymoney", SEEDS "kmymoney/home.xml",
    "Giro EUR bank 100000\n"
    "20240305 -12500 Market Hall category=Groceries note=Cheese tags=weekly, reconciled\n"
    "20240306 -30000 Own Bank cleared (-10000 Interest) (-20000 Mortgage)\n"
    "20240307 -7000 transfer\n"
    "Mortgage EUR loan 0 off-budget\n"
    "20240306 20000 Own Bank peer=Giro\n"
    "Coins BTC:8 cash 0 archived\n"
    "20240307 12345 transfer\n"
    "budget Groceries 202401 300000 0\nbudget Interest 202401 0 0\nbudget Interest 202403 10000 0\n"
    "budget Interest 202404 0 0\n"
    "schedule Giro 20240229 20240330 until 0 automatic: 20240229 -15000 Market Hall category=Groceries\n"
    "rule text=MKT HALL payee=Market Hall category=Groceries\n",
    { SKIPPED (SCHEDULE) = 1, SKIPPED (RULE) = 1, SKIPPED (OTHER_BUDGET) = 1 } },
  { "ynab", SEEDS "ynab/budget.json",
    "Giro KWD bank 100000\n"
    "20240305 -32625 Market Hall tags=,Red reconciled (-12625 Groceries) (-20000 Wallet)\n"
    "20240306 -30000 category=Housing transfer\n"
    "Wallet KWD cash 0\n"
    "20240305 20000 peer=Giro\n"
    "Mortgage KWD loan -905000 off-budget\n"
    "20240306 30000 transfer\n"
    "budget Groceries 202403 10000 0\nbudget Groceries 202404 10000 2625\nbudget Groceries 202405 0 0\n"
    "budget Housing 202403 35000 0\nbudget Housing 202404 0 -5000\n"
    "schedule Giro 20240405 20240505 until 0 automatic: 0 -15000 Market Hall category=Groceries\n"
    "schedule Giro 20240420 20240520 until 0 automatic: 0 -15000 Market Hall category=Groceries\n",
    { SKIPPED (GOAL) = 1, SKIPPED (LOAN_INTEREST) = 1 } },
  { "ynab4", SEEDS "ynab/ynab4-archive.txt",
    "Giro - bank 0\n"
    "20240305 -12100 Market Hall cleared (-11000 Groceries) (-1100 -)\n"
    "20240307 50500 category=Income\n"
    "income Income\n"
    "budget Groceries 202403 10000 0\nbudget Groceries 202404 0 0\n"
    "rule text=MKT payee=Market Hall category=Groceries\n" },
  { "mint", SEEDS "app-tables/mint.csv",
    "Visa - card 0\n"
    "20240305 -12500 Market Hall category=Groceries note=Cheese tags=weekly,fresh cleared\n"
    "20240309 12500 Card Payment cleared peer=Giro\n"
    "Giro - bank 0\n"
    "20240301 100000 Mill category=Paycheck cleared\n"
    "20240306 -40000 Broker category=Transfer cleared\n"
    "20240307 -12500 Card Payment cleared peer=Visa\n"
    "income Paycheck\n",
    { SKIPPED (ONE_SIDED) = 1 } },
  { "monarch", SEEDS "app-tables/monarch.csv",
    "Savings - bank 0\n"
    "20240320 20000 Own Bank cleared peer=Giro\n"
    "Giro - bank 0\n"
    "20240305 -12500 Market Hall category=Groceries note=Cheese tags=weekly,farm shop cleared\n"
    "20240319 -20000 Own Bank cleared peer=Savings\n" },
  { "firefly", SEEDS "app-tables/firefly.csv",
    "Giro EUR bank 100000\n"
    "20240302 500000 Mill category=Salary note=March\n"
    "20240305 -12500 Market Hall note=Shopping tags=weekly reconciled (-10000 Groceries) (-2500 Home)\n"
    "20240308 -40000 note=Exchange transfer\n"
    "20240309 -30000 category=Housing note=Instalment transfer\n"
    "House Loan EUR loan -900000 off-budget\n"
    "20240309 30000 note=Instalment transfer\n"
    "Dinars KWD bank 0\n"
    "20240308 13125 note=Exchange transfer\n"
    "income Salary\n" },
  { "splitwise", SEEDS "app-tables/splitwise.csv",
    "Splitwise EUR EUR cash 0 outside\n"
    "20240301 -90000 Market Hall category=Groceries payer=Ann [Ben -30000] [Cem -30000] [Ann -30000]\n"
    "20240302 -45000 Boat category=Travel payer=Ann [Cem -20000] [Ann -25000]\n"
    "20240302 -55000 Boat category=Travel payer=Ben [Cem -30000] [Ben -25000]\n"
    "20240303 30000 Deposit category=Travel payer=Cem [Ann 10000] [Ben 10000] [Cem 10000]\n"
    "Splitwise GBP GBP cash 0\n"
    "20240305 -20000 Taxi category=Travel payer=Ben [Ann -10000] [Ben -10000]\n"
    "settlement 20240304 Cem Ann 25000\n" },
};
/* clang-format on */

static GBytes *
create_database (const char *script)
{
  sqlite3 *db;
  sqlite3_int64 size;

  g_assert_cmpint (sqlite3_open (":memory:", &db), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_exec (db, script, NULL, NULL, NULL), ==, SQLITE_OK);

  guint8 *image = sqlite3_serialize (db, "main", &size, 0);
  sqlite3_close (db);
  return g_bytes_new_with_free_func (image, size, sqlite3_free, image);
}

/* `suffix` is appended to the file's text. */
static GBytes *
load_sample (const char *path, const char *suffix)
{
  g_autofree char *absolute_path = g_build_filename (TESTS_DIRECTORY, path, NULL), *contents = NULL;

  g_assert_true (g_file_get_contents (absolute_path, &contents, NULL, NULL));

  g_autofree char *text = g_strconcat (contents, suffix, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  return g_str_has_suffix (path, ".sql") ? create_database (text) : pack_listed_members (bytes);
}

static void
append_field (GString *text, const char *prefix, const char *value)
{
  if (value)
    g_string_append_printf (text, " %s%s", prefix, value);
}

static void
describe_line (GString *text, const KassaStatementLine *line)
{
  g_string_append_printf (text, "%d %" G_GINT64_FORMAT, line->date, line->amount);
  append_field (text, "", line->payee);
  append_field (text, "category=", line->category);
  append_field (text, "note=", line->note);
  append_field (text, "tags=", line->tags);
  append_field (text, "", line->reconciled ? "reconciled" : line->cleared ? "cleared" : NULL);
  append_field (text, "", line->booking ? "transfer" : NULL);
  append_field (text, "peer=", line->transfer_account);
  for (guint i = 0; i < line->n_parts; i++)
    {
      const KassaStatementPart *part = &line->parts[i];

      g_string_append_printf (text, " (%" G_GINT64_FORMAT " %s)", part->amount,
                              part->transfer_account ? part->transfer_account
                              : part->category       ? part->category
                                                     : "-");
    }
  append_field (text, "payer=", line->shares ? line->shares->payer : NULL);
  for (guint i = 0; line->shares && i < line->shares->n_shares; i++)
    g_string_append_printf (text, " [%s %" G_GINT64_FORMAT "]", line->shares->shares[i].person,
                            line->shares->shares[i].amount);
  g_string_append_c (text, '\n');
}

static void
describe_account (GString *text, const KassaStatementAccount *account)
{
  g_string_append_printf (
      text, "%s %s %s %" G_GINT64_FORMAT "%s%s%s\n", account->name,
      account->currency ? account->currency->code : "-", kassa_account_kind_to_string (account->kind),
      account->migrated->opening, account->migrated->off_budget ? " off-budget" : "",
      account->migrated->archived ? " archived" : "", account->migrated->outside ? " outside" : "");
  for (guint i = 0; i < account->lines->len; i++)
    describe_line (text, &g_array_index (account->lines, KassaStatementLine, i));
}

/* Leaves out the months that repeat a category's amount without a move. */
static void
describe_budgets (GString *text, GArray *budgets)
{
  g_autoptr (GHashTable) previous = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < budgets->len; i++)
    {
      KassaMigratedBudget *budget = &g_array_index (budgets, KassaMigratedBudget, i);
      const KassaMigratedBudget *before = g_hash_table_lookup (previous, budget->category);

      if (!before || before->assigned != budget->assigned || budget->moved != 0)
        g_string_append_printf (text, "budget %s %d %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n",
                                budget->category, budget->month, budget->assigned, budget->moved);
      g_hash_table_insert (previous, (char *) budget->category, budget);
    }
}

/* With its next two dates. */
static void
describe_schedule (GString *text, const KassaMigratedSchedule *schedule)
{
  KassaDate following;

  for (int i = 0;
       (following = kassa_recurrence_get_nominal (&schedule->rule, i)) && following <= schedule->next;)
    i++;
  g_string_append_printf (text, "schedule %s %d %d until %d%s: ", schedule->account->name, schedule->next,
                          following, schedule->rule.end, schedule->automatic ? " automatic" : "");
  describe_line (text, &schedule->line);
}

static void
describe_rule (GString *text, const KassaMigratedRule *rule)
{
  g_string_append (text, "rule");
  append_field (text, "if_payee=", rule->if_payee);
  append_field (text, "text=", rule->if_text);
  append_field (text, "account=", rule->if_account ? rule->if_account->name : NULL);
  append_field (text, "payee=", rule->payee);
  append_field (text, "category=", rule->category);
  g_string_append_c (text, '\n');
}

static char *
describe_book (const KassaStatement *statement)
{
  const KassaMigration *migration = statement->migration;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < statement->accounts->len; i++)
    describe_account (text, statement->accounts->pdata[i]);
  for (guint i = 0; i < statement->categories->len; i++)
    if (g_array_index (statement->categories, KassaStatementCategory, i).income)
      g_string_append_printf (text, "income %s\n",
                              g_array_index (statement->categories, KassaStatementCategory, i).name);
  describe_budgets (text, migration->budgets);
  for (guint i = 0; i < migration->schedules->len; i++)
    describe_schedule (text, &g_array_index (migration->schedules, KassaMigratedSchedule, i));
  for (guint i = 0; i < migration->rules->len; i++)
    describe_rule (text, &g_array_index (migration->rules, KassaMigratedRule, i));
  for (guint i = 0; i < migration->rates->len; i++)
    {
      const KassaMigratedRate *rate = &g_array_index (migration->rates, KassaMigratedRate, i);

      if (rate->of != rate->in)
        g_string_append_printf (text, "rate %s %s %" G_GINT64_FORMAT "\n", rate->of->code, rate->in->code,
                                rate->value.numerator / rate->value.denominator);
    }
  for (guint i = 0; i < migration->settlements->len; i++)
    {
      const KassaMigratedSettlement *settlement =
          &g_array_index (migration->settlements, KassaMigratedSettlement, i);

      g_string_append_printf (text, "settlement %d %s %s %" G_GINT64_FORMAT "\n", settlement->date,
                              settlement->from, settlement->to, settlement->amount);
    }
  return g_string_free_and_steal (text);
}

static KassaStatement *
read_bytes (GBytes *bytes, GCancellable *cancellable, GError **error)
{
  g_auto (KassaReadReport) report = { 0 };

  return kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, cancellable, error);
}

static void
assert_book (GBytes *bytes, const Sample *sample)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaStatement) statement = read_bytes (bytes, NULL, &error);

  g_assert_no_error (error);

  g_autofree char *description = describe_book (statement);
  g_assert_cmpstr (description, ==, sample->expected);
  g_assert_cmpuint (statement->warnings->len, ==, 0);
  for (KassaSkippedItemKind kind = 0; kind < KASSA_N_SKIPPED_ITEM_KINDS; kind++)
    if (statement->migration->left[kind] != sample->skipped[kind])
      g_test_fail_printf ("Skipped %u items of kind %d, expected %u", statement->migration->left[kind], kind,
                          sample->skipped[kind]);
}

static void
assert_text_book (const char *text, const Sample *sample)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  assert_book (bytes, sample);
}

static void
assert_refused (GBytes *bytes, const char *message_pattern)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (read_bytes (bytes, NULL, &error));
  g_test_message ("%s", error->message);
  g_assert_true (g_pattern_match_simple (message_pattern, error->message));
  g_bytes_unref (bytes);
}

static void
test_sample (gconstpointer data)
{
  g_autoptr (GBytes) bytes = load_sample (((const Sample *) data)->path, NULL);

  assert_book (bytes, data);
}

static void
test_wal_header (void)
{
  gsize size;
  guint8 *image = g_bytes_unref_to_data (load_sample (samples[0].path, NULL), &size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (image, size);

  image[18] = image[19] = 2;
  assert_book (bytes, &samples[0]);
}

static void
test_damaged_database (void)
{
  g_autoptr (GBytes) whole = load_sample (SCRIPTS "mmex.sql", NULL);

  assert_refused (g_bytes_new_from_bytes (whole, 0, g_bytes_get_size (whole) / 2), "*damaged*");
  assert_refused (load_sample (SCRIPTS "mmex.sql", "DROP TABLE PAYEE_V1"),
                  "The Money Manager Ex file is damaged*PAYEE_V1");
  assert_refused (load_sample (SCRIPTS "mmex.sql", "UPDATE CHECKINGACCOUNT_V1 SET TRANSDATE = '2024-02-30'"),
                  "*“2024-02-30” is not a date*");
  assert_refused (load_sample (SCRIPTS "mmex.sql", "UPDATE CHECKINGACCOUNT_V1 SET TRANSAMOUNT = 'twelve'"),
                  "*“twelve” is not an amount*");
  assert_refused (load_sample (SCRIPTS "gnucash.sql", "DELETE FROM accounts WHERE guid = 'loan'"),
                  "*names an account that the file does not have");
  assert_refused (
      load_sample (
          SCRIPTS "actual.sql",
          "DROP TABLE zero_budgets; CREATE VIEW zero_budgets AS SELECT 1 AS month, 1 AS category, 1 AS amount, 1 AS carryover"),
      "*view*");
}

static void
test_several_budgets (void)
{
  assert_refused (load_sample (SEEDS "ynab/ynab4-archive.txt", "==> Other.ynab4/Budget.ymeta\n{}\n"),
                  "*several budgets*");
}

/* Duplicate IDs make a join quadratic. */
static void
test_work_limit (void)
{
  assert_refused (
      load_sample (SCRIPTS "actual.sql",
                   "WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter LIMIT 10000)"
                   " INSERT INTO payees SELECT 'p1', 'x', NULL FROM counter;"
                   "INSERT INTO payee_mapping SELECT id, id FROM payees"),
      "*more time or memory than the limit*");
}

static void
test_cancellation (void)
{
  g_autoptr (GBytes) bytes =
      load_sample (SCRIPTS "actual.sql",
                   "WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter LIMIT 5000)"
                   " INSERT INTO payee_mapping SELECT n, 'p1' FROM counter");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (read_bytes (bytes, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_unreadable_files (void)
{
  g_autoptr (GRand) generator = g_rand_new_with_seed (1);
  guint32 page[1024];

#define LITERAL(text) g_bytes_new_static ((text), sizeof (text) - 1)
  assert_refused (LITERAL ("\xac\x9e\xbd\x8f\0\0"), "*Quicken*QIF*");
  assert_refused (LITERAL ("\0\1\0\0MSISAM Database\0"), "*Microsoft Money*QIF*");
  assert_refused (LITERAL ("<?xml version=\"1.0\"?>\n<Grisbi><General/></Grisbi>"), "*Grisbi*QIF*");
  assert_refused (LITERAL ("-----BEGIN PGP MESSAGE-----\n"), "*KMyMoney*without encryption*");
  assert_refused (create_database ("CREATE TABLE suboperation (id)"), "*Skrooge*KMyMoney file*");
  assert_refused (create_database ("CREATE TABLE ZLINEITEM (id)"), "*Banktivity*QIF*");
  assert_refused (create_database ("CREATE TABLE notes (id)"),
                  "*SQLite database of an app that Kassa does not know*");

  g_autoptr (GBytes) listing = LITERAL ("==> Home.moneydance/safe/tiksync/trunk\nx\n");
  assert_refused (pack_listed_members (listing), "*Moneydance*QIF*");
  for (guint i = 0; i < G_N_ELEMENTS (page); i++)
    page[i] = g_rand_int (generator);
  assert_refused (g_bytes_new (page, sizeof page), "*encrypted database*.mmb*");
}

static void
test_homebank (void)
{
  /* Day 738945 is 29 February 2024. */
  const char *records =
      "<properties curr='1'/><cur key='1' iso='EUR'/><cur key='2' iso='' name='Bitcoin' symb='฿' frac='8'/>"
      "<account key='1' type='1' name='Giro'/><account key='2' type='3' curr='2' name='Coins' initial='1e-08'/>"
      "<cat key='1' name='Fuel'/>"
      "<asg flags='4' pos='3' name='Third' category='1'/><asg flags='4' pos='1' name='Second' category='1'/>"
      "<asg flags='1024' pos='2' name='Overwriting' category='1'/>"
      "<fav amount='-5' account='1' recflg='3' limit='2' nextdate='738945' every='1' unit='2' gap='1'/>"
      "<ope date='738945' amount='-7' account='1' flags='512'/></homebank>";
  g_autofree char *current = g_strconcat ("<homebank d='050905'>", records, NULL);
  g_autofree char *earlier = g_strconcat ("<homebank d='050804'>", records, NULL);

#define REST                                                                                                 \
  "Coins BTC:8 asset 1 off-budget\n"                                                                         \
  "schedule Giro 20240229 20240330 until 20240330 automatic: 0 -5000\n"                                      \
  "rule text=Overwriting category=Fuel\nrule text=Second category=Fuel\nrule text=Third category=Fuel\n"
  assert_text_book (
      current, &(Sample){ .expected = "Giro EUR bank 0\n" REST, .skipped = { SKIPPED (UNAPPROVED) = 1 } });
  /* Before version 5.9 that flag only marked a new booking. */
  assert_text_book (earlier, &(Sample){ .expected = "Giro EUR bank 0\n20240229 -7000\n" REST });
}

static void
test_ynab_register (void)
{
  assert_text_book ("Account,Date,Payee,Category Group/Category,Category Group,Category,Memo,Outflow,Inflow\n"
                    "Giro,2024-03-05,Transfer : Visa,,,,Split (1/2),5.00,0\n"
                    "Giro,2024-03-05,Own Bank,,Home,Fees,Split (2/2),1.00,0\n"
                    "Visa,2024-03-05,Transfer : Giro,,,,,0,5.00\n"
                    "Giro,2024-03-06,Transfer : Mortgage,,Home,Housing,,30.00,0\n"
                    "Mortgage,2024-03-06,Transfer : Giro,,,,,0,30.00\n"
                    "Visa,2024-03-01,Starting Balance,,,,,50.00,0\n"
                    "Mortgage,2024-03-01,Starting Balance,,,,,900.00,0\n",
                    &(Sample){ .expected = "Giro - bank 0\n"
                                           "20240305 -6000 Own Bank (-1000 Fees) (-5000 Visa)\n"
                                           "20240306 -30000 category=Housing transfer\n"
                                           "Visa - bank -50000\n"
                                           "20240305 5000 peer=Giro\n"
                                           "Mortgage - bank -900000 off-budget\n"
                                           "20240306 30000 transfer\n" });
}

static void
test_ynab_dinars (void)
{
  assert_text_book ("Account,Date,Payee,Category Group/Category,Outflow,Inflow\n"
                    "Giro,2024-03-05,Market Hall,,د.ك.1.255,د.ك.0.000\n",
                    &(Sample){ .expected = "Giro KWD bank 0\n20240305 -1255 Market Hall\n" });
}

static void
test_splitwise_totals (void)
{
  g_autoptr (GBytes) bytes =
      load_sample (SEEDS "app-tables/splitwise.csv", "2024-03-31,Total, , ,GBP,-9.00,9.00,0.00\n");
  g_autoptr (KassaStatement) statement = read_bytes (bytes, NULL, NULL);

  g_assert_cmpuint (statement->migration->left[KASSA_SKIPPED_ITEM_STATED_BALANCE], ==, 2);
  assert_refused (
      load_sample (SEEDS "app-tables/splitwise.csv", "2024-04-01,Taxi,Travel,9.00,EUR,5.00,-4.00,0.00\n"),
      "Line 11: *do not add up to zero");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *path = g_strconcat ("/apps/reads/", samples[i].name, NULL);

      g_test_add_data_func (path, &samples[i], test_sample);
    }
  g_test_add_func ("/apps/reads/homebank", test_homebank);
  g_test_add_func ("/apps/reads/ynab-register", test_ynab_register);
  g_test_add_func ("/apps/reads/ynab-dinars", test_ynab_dinars);
  g_test_add_func ("/apps/reads/wal-header", test_wal_header);
  g_test_add_func ("/apps/splitwise-totals", test_splitwise_totals);
  g_test_add_func ("/apps/refuses/damaged-database", test_damaged_database);
  g_test_add_func ("/apps/refuses/several-budgets", test_several_budgets);
  g_test_add_func ("/apps/refuses/excessive-work", test_work_limit);
  g_test_add_func ("/apps/refuses/unreadable-files", test_unreadable_files);
  g_test_add_func ("/apps/cancellation", test_cancellation);
  return g_test_run ();
}
