#include "formats/common/kassa-amount-parser.h"
#include "formats/common/kassa-date-parser.h"
#include "formats/common/kassa-merchant.h"
#include "formats/common/kassa-payee.h"
#include "formats/common/kassa-purchase-date.h"

static void
test_amounts (void)
{
  static const struct
  {
    const char *text;
    KassaMilli value;
  } cases[] = {
    { "12", 12000 },
    { "-8.95000", -8950 },
    { " -110.7 €", -110700 },
    { "−5,00", -5000 },
    { "(12.00)", -12000 },
    { "1.234,56", 1234560 },
    { "1,234.56", 1234560 },
    { "1'234.50", 1234500 },
    { "1\u202f234,5", 1234500 },
    { "1,23,456.00", 123456000 },
    { "1.000.000", 1000000000 },
    { "12,50-", -12500 },
    { "12,-", 12000 },
    { "-£5", -5000 },
    { "$-.50", -500 },
    { "7.00 DR", -7000 },
    { "7,00 H", 7000 },
    { "2 000,00 PLN", 2000000 },
    { "kr. 45,00", 45000 },
    { "0.125", 125 },
  };
  static const char *const refused[] = {
    "",         "abc",    "12.3.4",           "1,2,3",      "--5", "(5", "1e5", "12 34",
    "5 apples", "0.0001", "1234567890123456", "12.34.56,7", "NaN"
  };
  KassaParsedAmount amount;

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s", cases[i].text);
      g_assert_true (kassa_parsed_amount_from_text (cases[i].text, &amount));
      g_assert_cmpint (amount.unsure_mark, ==, 0);
      g_assert_cmpint (kassa_parsed_amount_resolve (&amount, 0), ==, cases[i].value);
    }
  for (guint i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      g_test_message ("%s", refused[i]);
      g_assert_false (kassa_parsed_amount_from_text (refused[i], &amount));
    }
  g_assert_true (kassa_parsed_amount_from_text ("1.234", &amount));
  g_assert_cmpint (kassa_parsed_amount_resolve (&amount, '.'), ==, 1234);
  g_assert_cmpint (kassa_parsed_amount_resolve (&amount, ','), ==, 1234000);
}

static void
test_dates (void)
{
  static const char *const spellings[] = {
    "2024-03-05",
    "2024/3/5",
    "20240305",
    "2024. 03. 05.",
    "05.03.2024",
    "5/3/24",
    "05032024",
    "5 Mar 2024",
    "5\u00a0Mar\u00a02024",
    "05-MAR-24",
    "05MAR2024",
    "March 5th, 2024",
    "Tue, 5 Mar 2024",
    "5. März 2024",
    "5 de marzo de 2024",
    "5 mrt. 2024",
    "2024-03-05T23:30:00-08:00",
    "05/03/2024 9:15 PM",
  };
  static const char *const others[] = { "",           "12.50",
                                        "1.234.567",  "99966633",
                                        "5 Foo 2024", "2024-03-05 rent",
                                        "1,234,56",   "05.03.2024 - 06.03.2024" };
  KassaParsedDate date;

  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_test_message ("%s", spellings[i]);
      g_assert_true (kassa_parsed_date_from_text (spellings[i], &date));
      g_assert_cmpint (kassa_parsed_date_resolve (&date, KASSA_DATE_ORDER_DMY), ==, 20240305);
    }
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_test_message ("%s", others[i]);
      g_assert_false (kassa_parsed_date_matches (others[i]));
    }
}

static void
test_payees (void)
{
  static const char *const cases[][2] = {
    { "CARD PAYMENT TO SAMPLE CAFE 4711 ON 05-03-2024", "SAMPLE CAFE" },
    { "POS05MAR SAMPLE FUEL", "SAMPLE FUEL" },
    { "SAMPLE BOOKS        LEEDS     GBR", "SAMPLE BOOKS" },
    { "PAYPAL *SAMPLESHOP 35314369001", "SAMPLESHOP" },
    { "ÜBERWEISUNG\nMusterverein\nBeitrag", "Musterverein" },
    { "Musterladen/Musterstadt//DE", "Musterladen" },
    { "Empfänger: Musterverein Buchungstext: Beitrag", "Musterverein" },
    { "Sample Cafe |Card nr. XXXX 4410", "Sample Cafe" },
    { "Amazon.de*2K4LM09 4711", "Amazon.de*2K4LM09" },
    { "BAKERY50356506 855-555-0100 MA", "BAKERY" },
    { "ACH WEBRECUR   XXXXX0001 ALDER POWER          PAYMENT", "ALDER POWER" },
    { "Studio 54", "Studio 54" },
    { "Post office", "Post office" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *payee = kassa_payee_from_description (cases[i][0]);

      g_assert_cmpstr (payee, ==, cases[i][1]);
    }
}

static void
test_merchants (void)
{
  static const char *const cases[][2] = {
    { "AMZN Mktp DE*2K4LM0", "Amazon" },
    { "Amazon.de*AB12", "Amazon" },
    { "AMAZON MKTPLACE PMTS", "Amazon" },
    { "AMAZON EU S.A R.L., NIEDERLASSUNG DEUTSCHLAND", "Amazon" },
    { "VISA ALDI SUED SAGT DANKE", "Aldi Süd" },
    { "UBER *EATS", "Uber Eats" },
    { "Zettle_*Sample Cafe", "Sample Cafe" },
    { "Sample Cafe via Mollie", "Sample Cafe" },
    { "Sample Books #12 Leeds", "Sample Books" },
    { "Musterladen Fil. 12", "Musterladen" },
    { "SAMPLE BOOKS 412", "SAMPLE BOOKS" },
    { "SAMPLE BOOKS NEW YORK NY", "SAMPLE BOOKS" },
    { "Sample Games*AB12CD", "Sample Games" },
    { "SAMPLE BOOKS SAN MATEO CA", "SAMPLE BOOKS" },
  };
  static const char *const unchanged[] = {
    "Amazon River Tours",
    "Tesco Bank",
    "Shell Beach Motel",
    "Aldi Santoso",
    "Stadtwerke München",
    "HOTEL BERLIN DE",
    "TSV 1860 München",
    "Studio 54",
    "Flat 1201",
    "SWISH 0701234567",
    "Pizzeria Via Roma",
    "Miller, Austin",
    "***",
    "",
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = kassa_merchant_normalize_name (cases[i][0]);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
  for (guint i = 0; i < G_N_ELEMENTS (unchanged); i++)
    {
      g_autofree char *name = kassa_merchant_normalize_name (unchanged[i]);

      g_assert_cmpstr (name, ==, unchanged[i]);
    }
}

static void
test_merchants_in_text (void)
{
  static const char *const cases[][3] = {
    { "PayPal Europe", "1040/PP.1.PP/. Wool Shop, Ihr Einkauf bei Wool Shop", "Wool Shop" },
    { "PayPal Europe", "PP.1.PP . , Ihr Einkauf bei", NULL },
    { "PAYPAL", "PAYPAL DES:INST XFER ID:WOOLSHOP INDN:A B", "WOOLSHOP" },
    { "Recurring Payment authorized on", "Recurring Payment authorized on 09/08 Wool Shop S3842811",
      "Wool Shop" },
    { "Zelle payment", "Zelle payment 1234567 to Ann Lee", "Zelle payment to Ann Lee" },
    { "TSV", "TSV 1860 München Beitrag", "TSV 1860 München" },
    { "TSV", "TSV 2026 Beitrag", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *merchant = kassa_merchant_find_in_text (cases[i][0], cases[i][1]);

      g_assert_true (kassa_merchant_needs_text (cases[i][0]));
      g_assert_cmpstr (merchant, ==, cases[i][2]);
    }
}

static void
test_merchant_keys (void)
{
  static const struct
  {
    const char *first, *second;
    gboolean are_equal;
  } cases[] = {
    { "Bäckerei Weiß", "BAECKEREI WEISS", TRUE },
    { "Joe’s Café", "JOES CAFE", TRUE },
    { "Ann Alee", "Anna Lee", FALSE },
    { "Möller", "Moller", FALSE },
    { "?", "!", FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *first = kassa_merchant_dup_key (cases[i].first),
                      *second = kassa_merchant_dup_key (cases[i].second);

      g_assert_cmpint (g_str_equal (first, second), ==, cases[i].are_equal);
    }
}

static void
test_purchase_dates (void)
{
  static const struct
  {
    const char *text;
    KassaDate booking_date, expected;
  } cases[] = {
    { "PURCHASE AUTHORIZED ON 11/03 SHOP", 20261105, 20261103 },
    { "PURCHASE AUTHORIZED ON 12/31 SHOP", 20270102, 20261231 },
    { "Kortköp 261115 SHOP", 20261117, 20261115 },
    { "2026-11-03T18:22 Debitk.1 2029-12", 20261105, 20261103 },
    { "CARTE X1234 03/11 SHOP", 20261105, 20261103 },
    { "CB SHOP FACT 031126", 20261105, 20261103 },
    { "CHECKCARD 1103 SHOP", 20261105, 20261103 },
    { "POS03NOV SHOP", 20261105, 20261103 },
    { "BEA, Betaalpas SHOP NR:A1 03.11.26/12:15", 20261105, 20261103 },
    { "Varekjøp 03.11 SHOP", 20261105, 20261103 },
    { "Rent 03.11.2026", 20261105, 0 },
    { "CARD 1103 SHOP", 20261105, 0 },
    { "Kartenzahlung 03.11 EUR", 20261105, 0 },
    { "Visa Abrechnung vom 03.11.2026", 20261105, 0 },
    { "CARTE 03/10 SHOP", 20261105, 0 },
    { "CARTE 06/11 SHOP", 20261105, 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s", cases[i].text);
      g_assert_cmpint (kassa_purchase_date_find (cases[i].text, cases[i].booking_date), ==,
                       cases[i].expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/parsers/amounts", test_amounts);
  g_test_add_func ("/parsers/dates", test_dates);
  g_test_add_func ("/parsers/payees", test_payees);
  g_test_add_func ("/parsers/merchants", test_merchants);
  g_test_add_func ("/parsers/merchants-in-text", test_merchants_in_text);
  g_test_add_func ("/parsers/merchant-keys", test_merchant_keys);
  g_test_add_func ("/parsers/purchase-dates", test_purchase_dates);
  return g_test_run ();
}
