#include "model/kassa-id.h"
#include "model/kassa-record-type.h"
#include "model/kassa-text.h"

#define ACCOUNT "'11111111-1111-7111-8111-111111111111'"
#define OTHER "'22222222-2222-7222-8222-222222222222'"

static JsonObject *
parse_json (const char *quoted)
{
  g_autofree char *text = g_strdelimit (g_strdup (quoted), "'", '"');
  JsonObject *object = kassa_json_parse (text, -1);

  g_assert_nonnull (object);
  return object;
}

static gboolean
is_valid_booking (const char *members, const char *money)
{
  g_autofree char *text = g_strdup_printf ("{%s, 'money': {'account': " ACCOUNT ", %s}}", members, money);
  g_autoptr (JsonObject) fields = parse_json (text);

  return kassa_record_type_validate (KASSA_RECORD_BOOKING, fields, NULL);
}

static void
test_validation (void)
{
  g_assert_true (is_valid_booking ("'date': '2027-01-02', 'from_a_newer_app': [1]", "'amount': -5"));
  g_assert_true (
      is_valid_booking ("'date': '2027-01-02'", "'amount': -5, 'to_account': " OTHER ", 'to_amount': 5"));
  g_assert_false (is_valid_booking ("'note': 'no date'", "'amount': -5"));
  g_assert_false (is_valid_booking ("'date': '2027-02-30'", "'amount': -5"));
  g_assert_false (is_valid_booking ("'date': '2027-01-02'", "'amount': -5.5"));
  g_assert_false (is_valid_booking ("'date': '2027-01-02'", "'amount': '-5'"));
  g_assert_false (is_valid_booking ("'date': '2027-01-02'", "'amount': 1000000000000000"));
  g_assert_false (is_valid_booking ("'date': '2027-01-02', 'tags': [5]", "'amount': -5"));
  g_assert_false (
      is_valid_booking ("'date': '2027-01-02'", "'amount': -5, 'to_account': " ACCOUNT ", 'to_amount': 5"));
  g_assert_false (
      is_valid_booking ("'date': '2027-01-02'", "'amount': 5, 'to_account': " OTHER ", 'to_amount': 5"));
}

/* Books and other devices rely on these values. They were computed with Python's uuid and an FNV-1a of its
 * own. */
static void
test_derived_values_never_change (void)
{
  g_assert_cmpstr (kassa_id_derive ("payee", "bakery", "0", NULL).text, ==,
                   "2402dc02-6f22-5836-bf2b-923af8fb041e");
  g_assert_cmpint (kassa_id_get_key ("11111111-1111-7111-8111-111111111111"), ==,
                   G_GINT64_CONSTANT (2844713742560972832));
  g_assert_cmpstr (kassa_id_derive ("ab", "c", NULL).text, !=, kassa_id_derive ("a", "bc", NULL).text);
}

static void
test_new_ids (void)
{
  KassaId first = kassa_id_new (), second = kassa_id_new ();

  g_assert_true (g_uuid_string_is_valid (first.text));
  g_assert_false (kassa_id_is_derived (first.text));
  g_assert_cmpstr (first.text, !=, second.text);
}

static void
test_folding (void)
{
  g_autofree char *composed = kassa_text_fold (" BÄCKER\t Straße\u00a0");
  g_autofree char *decomposed = kassa_text_fold ("ba\u0308cker strasse");
  g_autofree char *search = kassa_text_fold_for_search ("Café Bäcker");

  g_assert_cmpstr (composed, ==, decomposed);
  g_assert_cmpstr (search, ==, "cafe backer");
}

static void
test_equality_and_merging (void)
{
  g_autoptr (JsonObject) base = parse_json ("{'a': {'x': 1, 'y': [1, 2]}, 'b': 2, 'c': 3}");
  g_autoptr (JsonObject) changes = parse_json ("{'b': null, 'c': 4}");
  g_autoptr (JsonObject) expected = parse_json ("{'c': 4, 'a': {'y': [1, 2], 'x': 1}}");
  g_autoptr (JsonObject) other = parse_json ("{'c': 4, 'a': {'y': [2, 1], 'x': 1}}");
  g_autoptr (JsonObject) merged = kassa_json_merge (base, changes);

  g_assert_true (json_object_equal (merged, expected));
  g_assert_false (kassa_json_equal (kassa_json_get (merged, "a"), kassa_json_get (other, "a")));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/validation", test_validation);
  g_test_add_func ("/record/derived-values-never-change", test_derived_values_never_change);
  g_test_add_func ("/record/new-ids", test_new_ids);
  g_test_add_func ("/record/folding", test_folding);
  g_test_add_func ("/record/equality-and-merging", test_equality_and_merging);
  return g_test_run ();
}
