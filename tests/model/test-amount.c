#include "kassa-test-locale.h"

#include "model/kassa-error.h"
#include "model/kassa-expression.h"

#define REFUSED G_MININT64

typedef gboolean (*Parse) (const char *text, const KassaCurrency *currency, KassaAmount *amount,
                           GError **error);

typedef struct
{
  const char *text;
  const char *currency;
  KassaAmount expected;
} Case;

static void
check_cases (Parse parse, const Case *cases)
{
  for (const Case *c = cases; c->text; c++)
    {
      g_autoptr (GError) error = NULL;
      KassaAmount amount = REFUSED;
      gboolean parsed = parse (c->text, kassa_currency_lookup (c->currency, NULL), &amount, &error);

      if (amount != c->expected)
        g_test_message ("%s %s", c->text, c->currency);
      g_assert_cmpint (amount, ==, c->expected);
      g_assert_cmpint (parsed, ==, error == NULL);
    }
}

static void
test_parse (void)
{
  static const Case cases[] = {
    { "-12.50", "EUR", -1250 },
    { "12,5", "EUR", 1250 },
    { "+.5", "EUR", 50 },
    { "\u22127", "EUR", -700 },
    { "-8.95000", "EUR", -895 },
    { "1200", "JPY", 1200 },
    { "1.234", "KWD", 1234 },
    { "9999999999999.99", "EUR", KASSA_AMOUNT_MAX },
    { "10000000000000", "EUR", REFUSED },
    { "99999999999999999999999", "EUR", REFUSED },
    { "1.000", "EUR", REFUSED },
    { "1,234.56", "EUR", REFUSED },
    { "0.005", "EUR", REFUSED },
    { "1.5", "JPY", REFUSED },
    { "", "EUR", REFUSED },
    { "-", "EUR", REFUSED },
    { "1e3", "EUR", REFUSED },
    { "12 50", "EUR", REFUSED },
    { "NaN", "EUR", REFUSED },
    { NULL },
  };

  check_cases (kassa_amount_parse, cases);
}

static void
test_expressions_in_any_locale (void)
{
  static const char *const locales[] = { "C", "de_CH.UTF-8", "de_DE.UTF-8", "en_US.UTF-8" };
  static const Case cases[] = {
    { "12,50", "EUR", 1250 },
    { "12.50", "EUR", 1250 },
    { "3*4,20+1", "EUR", 1360 },
    { " 2 x (1,5 - 4) ", "EUR", -500 },
    { "1.234,56 €", "EUR", 123456 },
    { "EUR 1,234.56", "EUR", 123456 },
    { "1'234.5", "CHF", 123450 },
    { "1 234 567", "JPY", 1234567 },
    { "1.234.567", "EUR", 123456700 },
    { "12,34,567.00", "INR", 123456700 },
    { "\u2066\u2212€4.20\u2069", "EUR", -420 },
    { "10/3", "EUR", 333 },
    { "0,05/2", "EUR", 3 },
    { "-0,05/2", "EUR", -3 },
    { "0.1+0.2", "EUR", 30 },
    { "100*0.195", "EUR", 1950 },
    { "12,", "EUR", 1200 },
    { "1/0", "EUR", REFUSED },
    { "12,5,0", "EUR", REFUSED },
    { "1.2.2027", "EUR", REFUSED },
    { "12 50", "EUR", REFUSED },
    { "0.001", "EUR", REFUSED },
    { "3*", "EUR", REFUSED },
    { "(1", "EUR", REFUSED },
    { "ten", "EUR", REFUSED },
    { "", "EUR", REFUSED },
    { "12 USD", "EUR", REFUSED },
    { "999999999999*999999999999*999999999999", "EUR", REFUSED },
    { NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (locales); i++)
    {
      use_locale (locales[i]);
      check_cases (kassa_expression_evaluate, cases);
    }
}

static void
test_one_group_follows_the_locale (void)
{
  use_locale ("de_DE.UTF-8");
  check_cases (kassa_expression_evaluate, (const Case[]){ { "1.000", "EUR", 100000 },
                                                          { "1,000", "EUR", REFUSED },
                                                          { "1,234", "EUR", REFUSED },
                                                          { NULL } });
  use_locale ("de_AT.UTF-8");
  check_cases (kassa_expression_evaluate,
               (const Case[]){ { "1.200", "EUR", 120000 }, { "1,200", "EUR", REFUSED }, { NULL } });
  use_locale ("en_US.UTF-8");
  check_cases (kassa_expression_evaluate, (const Case[]){ { "1,000", "USD", 100000 },
                                                          { "1.000", "USD", REFUSED },
                                                          { "1.234", "KWD", 1234 },
                                                          { NULL } });
}

static void
assert_formats (KassaAmount amount, const char *code, const char *expected)
{
  g_autofree char *text =
      kassa_amount_format (amount, kassa_currency_lookup (code, NULL), KASSA_AMOUNT_FORMAT_SYMBOL);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_format (void)
{
  use_locale ("de_DE.UTF-8");
  g_assert_cmpstr (kassa_currency_from_locale ()->code, ==, "EUR");
  assert_formats (-123456789, "EUR", "\u22121.234.567,89\u00a0€");
  use_locale ("en_US.UTF-8");
  g_assert_cmpstr (kassa_currency_from_locale ()->code, ==, "USD");
  assert_formats (5, "USD", "$0.05");
  assert_formats (100000, "JPY", "¥100,000");
  assert_formats (1500, "KWD", "KWD\u00a01.500");
}

static void
test_what_is_printed_reads_back (void)
{
  static const char *const locales[] = { "C", "de_CH.UTF-8", "de_DE.UTF-8", "en_US.UTF-8" };
  static const char *const codes[] = { "EUR", "JPY", "KWD" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 4000; i++)
    {
      if (i % 1000 == 0)
        use_locale (locales[i / 1000]);

      const KassaCurrency *currency = kassa_currency_lookup (codes[i % 3], NULL);
      KassaAmount amount = (KassaAmount) (g_rand_double_range (random, -1, 1) * KASSA_AMOUNT_MAX)
                           / ((KassaAmount) 1 << (i % 49));
      g_autofree char *plain = kassa_amount_to_string (amount, currency);
      g_autofree char *editable = kassa_amount_format (amount, currency, KASSA_AMOUNT_FORMAT_EDITABLE);
      g_autofree char *shown = kassa_amount_format (amount, currency, KASSA_AMOUNT_FORMAT_SYMBOL);

      check_cases (kassa_amount_parse, (const Case[]){ { plain, currency->code, amount }, { NULL } });
      check_cases (kassa_expression_evaluate, (const Case[]){ { editable, currency->code, amount },
                                                              { shown, currency->code, amount },
                                                              { NULL } });
    }
}

static void
test_sums_do_not_overflow (void)
{
  g_autoptr (GError) error = NULL;
  KassaAmount sum = G_MAXINT64 - 1;

  g_assert_true (kassa_amount_add (&sum, 1, NULL));
  g_assert_false (kassa_amount_add (&sum, 1, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/amount/parse", test_parse);
  g_test_add_func ("/amount/expressions-in-any-locale", test_expressions_in_any_locale);
  g_test_add_func ("/amount/one-group-follows-the-locale", test_one_group_follows_the_locale);
  g_test_add_func ("/amount/format", test_format);
  g_test_add_func ("/amount/what-is-printed-reads-back", test_what_is_printed_reads_back);
  g_test_add_func ("/amount/sums-do-not-overflow", test_sums_do_not_overflow);
  return g_test_run ();
}
