#include "kassa-test-locale.h"

#include "model/kassa-date.h"

#define TODAY 20270315

static void
test_iso (void)
{
  static const char *const refused[] = { "2027-02-29", "2100-02-29",  "2027-13-01",
                                         "2027-00-10", "1899-12-31",  "27-01-02",
                                         "02.01.2027", "2027-01-02x", "" };

  g_assert_cmpint (kassa_date_parse_iso ("2028-02-29", NULL), ==, 20280229);
  g_assert_cmpstr (kassa_date_to_iso (20270102).text, ==, "2027-01-02");
  for (guint i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_cmpint (kassa_date_parse_iso (refused[i], &error), ==, 0);
      g_assert_nonnull (strstr (error->message, refused[i]));
    }
}

static void
test_add_days_agrees_with_days_between (void)
{
  for (KassaDate date = 20271101; date < 20280401; date = kassa_date_add_days (date, 1))
    for (int days = -40; days <= 40; days++)
      g_assert_cmpint (kassa_date_days_between (date, kassa_date_add_days (date, days)), ==, days);
  /* From 29 days on, kassa_date_add_days() goes through GDate. 109,572 days reach KASSA_DATE_MAX. */
  for (int days = 0; days <= 109572; days++)
    g_assert_cmpint (kassa_date_days_between (KASSA_DATE_MIN, kassa_date_add_days (KASSA_DATE_MIN, days)), ==,
                     days);
}

static void
test_typed (void)
{
  use_locale ("de_DE.UTF-8");
  g_assert_cmpint (kassa_date_parse_typed ("1.2.", TODAY, NULL), ==, 20270201);
  g_assert_cmpint (kassa_date_parse_typed ("1/2/26", TODAY, NULL), ==, 20260201);
  g_assert_cmpint (kassa_date_parse_typed ("1.2.99", TODAY, NULL), ==, 19990201);
  g_assert_cmpint (kassa_date_parse_typed ("7", TODAY, NULL), ==, 20270307);
  g_assert_cmpint (kassa_date_parse_typed ("2026-01-02", TODAY, NULL), ==, 20260102);
  g_assert_cmpint (kassa_date_parse_typed ("30.2.2027", TODAY, NULL), ==, 0);
  g_assert_cmpint (kassa_date_parse_typed ("soon", TODAY, NULL), ==, 0);
  use_locale ("de_AT.UTF-8");
  g_assert_cmpint (kassa_date_parse_typed ("14.3.27", TODAY, NULL), ==, 20270314);
  g_assert_cmpint (kassa_date_parse_typed ("1/2", TODAY, NULL), ==, 20270201);
  g_assert_cmpint (kassa_date_parse_typed ("27-03-14", TODAY, NULL), ==, 20270314);
  use_locale ("en_US.UTF-8");
  g_assert_cmpint (kassa_date_parse_typed ("1/2/26", TODAY, NULL), ==, 20260102);
  g_assert_cmpint (kassa_date_parse_typed ("1.2.2026", TODAY, NULL), ==, 20260201);
}

static void
test_every_day_reads_back (void)
{
  static const char *const locales[] = { "C", "de_AT.UTF-8", "de_DE.UTF-8", "en_US.UTF-8" };

  for (guint i = 0; i < G_N_ELEMENTS (locales); i++)
    {
      use_locale (locales[i]);
      for (int days = 0; days < 800; days++)
        {
          KassaDate date = kassa_date_add_days (TODAY, days);
          g_autofree char *text = kassa_date_format_editable (date);

          g_assert_cmpint (kassa_date_parse_typed (text, TODAY, NULL), ==, date);
          g_assert_cmpint (kassa_date_days_between (TODAY, date), ==, days);
        }
    }
}

static void
test_months (void)
{
  g_assert_cmpint (kassa_month_add (202701, -1), ==, 202612);
  g_assert_cmpint (kassa_month_add (202712, 13), ==, 202901);
  g_assert_cmpint (kassa_month_last_day (202802), ==, 20280229);
  g_assert_cmpint (kassa_date_add_days (KASSA_DATE_MAX, 5), ==, KASSA_DATE_MAX);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/date/iso", test_iso);
  g_test_add_func ("/date/typed", test_typed);
  g_test_add_func ("/date/every-day-reads-back", test_every_day_reads_back);
  g_test_add_func ("/date/months", test_months);
  g_test_add_func ("/date/add-days", test_add_days_agrees_with_days_between);
  return g_test_run ();
}
