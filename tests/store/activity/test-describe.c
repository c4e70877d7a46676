#include "kassa-test-book.h"

#include "store/activity/kassa-describe.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/budget/kassa-categories.h"
#include "store/kassa-store.h"

static void
test_values_are_described_in_words (void)
{
  static const struct
  {
    KassaRecordType type;
    const char *field, *json, *expected;
  } cases[] = {
    { KASSA_RECORD_SCHEDULE, "rule", "{'start':'2026-12-22','every':1,'unit':'month'}",
      "Every month, Start: 12/22/2026" },
    { KASSA_RECORD_SCHEDULE, "rule",
      "{'start':'2026-12-31','every':2,'unit':'month','last_day':true,'weekend':'before','end':'2027-06-30'}",
      "Every 2 months, Start: 12/31/2026, Last day of the month, Friday before a weekend, End: 06/30/2027" },
    { KASSA_RECORD_BUDGET_CALENDAR, "rule",
      "{'from':'2027-01-01','every':2,'unit':'week','anchor':'2027-01-01'}",
      "Every 2 weeks, From: 01/01/2027" },
    { KASSA_RECORD_BUDGET_POLICY, "rollover", "{}", "No" },
    { KASSA_RECORD_BUDGET_POLICY, "target",
      "{'kind':'date','amount':9000,'date':'2027-03-01','months':12,'priority':'high'}",
      "Save by a date, €90.00, 03/01/2027, Every 12 months, High priority" },
    { KASSA_RECORD_ACCOUNT, "kind", "'card'", "Credit Card" },
    { KASSA_RECORD_CATEGORY, "icon", "'eating-out'", "Cutlery" },
    { KASSA_RECORD_CATEGORY, "color", "'teal'", "Teal" },
    { KASSA_RECORD_RULE, "direction", "'out'", "Money out" },
    { KASSA_RECORD_RULE, "range", "{'least':500,'most':900,'currency':'JPY'}",
      "At least: ¥500, At most: ¥900" },
    { KASSA_RECORD_PAYEE, "name", "'card'", "card" },
  };
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *json = g_strdelimit (g_strdup (cases[i].json), "'", '"');
      g_autoptr (JsonNode) value = json_from_string (json, NULL);
      g_autoptr (JsonObject) fields = json_object_new ();
      g_autofree char *text = kassa_describe_value (kassa_book_get_db (book),
                                                    &(KassaRecord){ .type = cases[i].type, .fields = fields },
                                                    cases[i].field, value);

      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

static void
test_categories_made_by_name_are_colored (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId account = test_book_add_account (book, "Giro", "EUR");
  char *names[] = { "Lebensmittel", "Auto:Tanken", "Zyx", "日用品" };
  const char *expected_icons[] = { "groceries", "fuel", NULL, NULL };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      test_book_save (
          book, &(KassaDraft){ .date = 20240105, .account = account, .amount = -1, .category = names[i] });

      KassaDb *db = kassa_book_get_db (book);
      KassaId id = kassa_names_find (db, KASSA_RECORD_CATEGORY, names[i]);
      g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_CATEGORY, id.text);
      g_autoptr (KassaCategory) category = g_new0 (KassaCategory, 1);
      g_autofree char *indexed_color =
          kassa_db_dup_text (db, "SELECT color FROM names WHERE key = ?", DB_KEY (id.text));

      kassa_category_init_from_record (category, record);
      g_assert_cmpstr (category->icon, ==, expected_icons[i]);
      g_assert_nonnull (category->color);
      g_assert_cmpstr (category->color, !=, "slate");
      g_assert_cmpstr (category->color, ==, indexed_color);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  kassa_store_init ();
  g_test_add_func ("/describe/values-are-described-in-words", test_values_are_described_in_words);
  g_test_add_func ("/describe/categories-made-by-name-are-colored", test_categories_made_by_name_are_colored);
  return g_test_run ();
}
