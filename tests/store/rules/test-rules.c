#include "kassa-test-book.h"

#include "store/kassa-queries.h"
#include "store/kassa-store.h"
#include "store/rules/kassa-rule-engine.h"

static KassaId
add_rule (KassaBook *book, KassaRule rule)
{
  test_book_write (book, kassa_rule_save, &rule);
  return rule.id;
}

static KassaId
add_booking (KassaBook *book, KassaId account, KassaAmount amount, char *payee)
{
  return test_book_save (
      book, &(KassaDraft){ .date = 20240105, .account = account, .amount = amount, .payee = payee });
}

static guint
run_rules (KassaBook *book, KassaRuleRun run)
{
  test_book_write (book, kassa_rules_run, &run);
  return run.n_changed;
}

static void
assert_booking (KassaBook *book, KassaId id, const char *expected_category, const char *expected_tags)
{
  g_autoptr (KassaDraft) draft = kassa_book_load_draft (book, id.text, NULL);

  g_assert_cmpstr (draft->category, ==, expected_category);
  g_assert_cmpstr (draft->tags, ==, expected_tags);
}

static void
test_first_rule_decides_and_all_add_tags (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId booking = add_booking (book, test_book_add_account (book, "Giro", "EUR"), -450, "Café Müller");

  add_rule (book, (KassaRule){ .if_payee = "CAFE", .category = "Coffee", .tags = "a" });
  KassaId second = add_rule (book, (KassaRule){ .if_payee = "müller", .category = "Cake", .tags = "b" });
  g_assert_cmpuint (run_rules (book, (KassaRuleRun){ 0 }), ==, 1);
  assert_booking (book, booking, "Coffee", "a, b");
  g_assert_cmpuint (run_rules (book, (KassaRuleRun){ 0 }), ==, 0);

  test_book_write (book, kassa_rule_shift, &(KassaRuleShift){ second, -1 });
  run_rules (book, (KassaRuleRun){ 0 });
  assert_booking (book, booking, "Cake", "a, b");
}

static void
test_all_conditions_must_match (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR"),
          cash = test_book_add_account (book, "Cash", "EUR");
  KassaId at_minimum = add_booking (book, giro, -1000, "100% Shop"),
          at_maximum = add_booking (book, giro, -2000, "100% Shop");

  add_booking (book, giro, -999, "100% Shop");
  add_booking (book, giro, -2001, "100% Shop");
  add_booking (book, giro, 1500, "100% Shop");
  add_booking (book, cash, -1500, "100% Shop");
  add_booking (book, giro, -1500, "1000 Shops");
  add_rule (book, (KassaRule){ .if_payee = "100%",
                               .if_account = giro,
                               .direction = KASSA_DIRECTION_OUT,
                               .least = 1000,
                               .most = 2000,
                               .currency = kassa_book_get_currency (book),
                               .category = "Tools" });
  g_assert_cmpuint (run_rules (book, (KassaRuleRun){ 0 }), ==, 2);
  assert_booking (book, at_minimum, "Tools", NULL);
  assert_booking (book, at_maximum, "Tools", NULL);
}

static void
test_dry_run_and_undo (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId booking = add_booking (book, test_book_add_account (book, "Giro", "EUR"), -450, "Bakery");

  add_rule (book, (KassaRule){ .if_payee = "bak", .category = "Bread" });
  g_assert_cmpuint (run_rules (book, (KassaRuleRun){ .dry_run = TRUE }), ==, 1);
  assert_booking (book, booking, NULL, NULL);
  run_rules (book, (KassaRuleRun){ 0 });
  assert_booking (book, booking, "Bread", NULL);
  test_book_undo (book);
  assert_booking (book, booking, NULL, NULL);
}

static void
test_rule_makes_transfer (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR"),
          savings = test_book_add_account (book, "Savings", "EUR");

  add_booking (book, giro, -20000, "Standing order");
  add_rule (book, (KassaRule){ .if_payee = "standing", .transfer = savings });
  g_assert_cmpuint (run_rules (book, (KassaRuleRun){ 0 }), ==, 1);
  g_assert_cmpuint (run_rules (book, (KassaRuleRun){ 0 }), ==, 0);
  g_assert_cmpint (test_book_get_balance (book, giro.text), ==, -20000);
  g_assert_cmpint (test_book_get_balance (book, savings.text), ==, 20000);
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/rules/first-rule-decides-and-all-add-tags", test_first_rule_decides_and_all_add_tags);
  g_test_add_func ("/rules/all-conditions-must-match", test_all_conditions_must_match);
  g_test_add_func ("/rules/dry-run-and-undo", test_dry_run_and_undo);
  g_test_add_func ("/rules/rule-makes-transfer", test_rule_makes_transfer);
  return g_test_run ();
}
