#include "kassa-fixture.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-sync-state.h"

static void
test_pending_edits_survive (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'ann'}");
  edit_record (s->ben, s->lunch, "{'cleared':true}");
  push_changes (s->ben);
  g_assert_cmpuint (pull_changes (s->ann), ==, 1);
  g_assert_cmpuint (kassa_proxy_count ("sync_all"), ==, 1);
  assert_field (s->ann, s->lunch, "note", "'ann'");
  assert_field (s->ann, s->lunch, "cleared", "true");
  assert_field (s->ann, s->lunch, "status", "updated_locally");
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_answer_brings_the_merged_record (Fixture *s)
{
  edit_record (s->ben, s->lunch, "{'note':'ben','cleared':true}");
  push_changes (s->ben);
  edit_record (s->ann, s->lunch, "{'note':'ann'}");
  push_changes (s->ann);
  assert_field (s->ann, s->lunch, "cleared", "true");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "note: 'ann' over 'ben'");
  KASSA_SETTLE (s->ann, s->ben);
}

static char *
repeat_first_response (KassaExchange *exchange, gpointer data)
{
  char **first = data;

  if (!*first)
    *first = kassa_exchange_forward (exchange);
  return g_strdup (*first);
}

static void
test_version_never_goes_back (Fixture *s)
{
  g_autofree char *cached = NULL;

  edit_record (s->ben, s->lunch, "{'note':'old'}");
  push_changes (s->ben);
  kassa_proxy_set_func (repeat_first_response, &cached);
  pull_changes (s->ann);
  kassa_proxy_set_func (NULL, NULL);
  edit_record (s->ann, s->lunch, "{'note':'new'}");
  push_changes (s->ann);
  kassa_proxy_set_func (repeat_first_response, &cached);
  pull_changes (s->ann);
  assert_field (s->ann, s->lunch, "note", "'new'");
}

static void
test_own_changes_stay_out (Fixture *s)
{
  g_autofree char *response = NULL;
  const char *shared = book_expense (s->ann, NULL, "{}");

  edit_record (s->ann, s->lunch, "{'note':'only mine'}");
  push_changes (s->ann);
  pull_changes (s->ben);
  edit_record (s->ben, shared, "{'note':'ben'}");
  push_changes (s->ben);
  kassa_proxy_set_func (repeat_first_response, &response);
  g_assert_cmpuint (pull_changes (s->ann), ==, 1);
  g_assert_null (strstr (response, "only mine"));
  assert_field (s->ann, shared, "note", "'ben'");

  kassa_proxy_set_func (NULL, NULL);
  pull_changes (s->ann);
  g_assert_cmpuint (
      json_array_get_length (kassa_json_get_array (kassa_proxy_get_request ("sync_all", -1), "own")), ==, 0);
}

static gboolean
is_incomplete (KassaBook *book)
{
  return kassa_sync_state_is_incomplete (kassa_book_get_db (book));
}

static void
test_first_download_resumes (Fixture *s)
{
  KassaBook *third = kassa_harness_join (s->ann, 2);

  book_many (s->ann, 1200, 0);
  push_changes (s->ann);
  fail_calls ("sync_all", 1, 1, LOSE_RESPONSE);
  assert_cycle_fails (third, KASSA_SYNC_STEP_PULL, KASSA_SYNC_ERROR_UNREACHABLE);
  kassa_harness_reopen (&third);
  g_assert_cmpint (count_bookings (third), ==, 1000);
  g_assert_true (is_incomplete (third));

  kassa_proxy_clear_log ();
  g_assert_cmpuint (pull_changes (third), ==, 201);
  g_assert_cmpuint (kassa_proxy_count ("sync_all"), ==, 1);
  g_assert_false (is_incomplete (third));
  kassa_harness_drop (third);
}

static void
test_recent_bookings_come_early (Fixture *s)
{
  KassaBook *third = kassa_harness_join (s->ann, 2);
  g_autofree char *sql = g_strdup_printf ("select kassa.raise_version('%s') from generate_series(1, 510)",
                                          kassa_book_get_id (s->ann));

  book_many (s->ann, 2100, 0);
  push_changes (s->ann);
  kassa_harness_run_sql (sql);

  const char *recent = book_expense (s->ann, NULL, "{'note':'recent'}");
  push_changes (s->ann);
  fail_calls ("sync_all", 2, 1, LOSE_RESPONSE);
  assert_cycle_fails (third, KASSA_SYNC_STEP_PULL, KASSA_SYNC_ERROR_UNREACHABLE);
  assert_field (third, recent, "note", "'recent'");
  g_assert_cmpint (count_bookings (third), ==, 1001);
  g_assert_true (is_incomplete (third));
  g_assert_cmpuint (pull_changes (third), ==, 1101);
  g_assert_false (is_incomplete (third));
  kassa_harness_drop (third);
}

static void
test_incomplete_until_uploaded (Fixture *s)
{
  KassaBook *own = kassa_harness_new_book ();

  book_many (own, 600, 0);
  kassa_harness_share (own);

  KassaBook *partners = kassa_harness_join (own, 1);
  fail_calls ("sync_push", 1, 1, LOSE_REQUEST);
  assert_cycle_fails (own, KASSA_SYNC_STEP_PUSH, KASSA_SYNC_ERROR_UNREACHABLE);
  pull_changes (partners);
  g_assert_true (is_incomplete (partners));
  push_changes (own);
  pull_changes (partners);
  g_assert_false (is_incomplete (partners));
  g_assert_cmpint (count_bookings (partners), ==, 600);
  kassa_harness_drop (partners);
  g_assert_true (kassa_sharing_service_delete_from_server (own, NULL, NULL));
  kassa_harness_drop (own);
}

static void
test_many_share_one_version (Fixture *s)
{
  guint third = kassa_harness_get_count ("KASSA_THIRD_OF_RECORDS", 10000, 1000);
  book_many (s->ben, 3 * third, 0);
  while (count_queued (s->ben) > 0)
    push_changes (s->ben);

  /* No push can write so many at once, but nothing in the protocol says that none ever will. */
  g_autofree char *sql = g_strdup_printf (
      "select kassa.raise_version('%1$s') from generate_series(1, 21);"
      "update kassa.records r"
      " set version = b.version - case when r.version <= b.version - 21 - %2$u / 500 then 10 else 11 + r.version %% 10 end"
      " from kassa.books b where b.id = '%1$s' and r.book = b.id and r.type = 'booking' and r.id <> '%3$s'",
      kassa_book_get_id (s->ann), third, s->lunch);

  kassa_harness_run_sql (sql);
  g_assert_cmpuint (pull_changes (s->ann), ==, 3 * third);
  g_assert_cmpint (query_int (s->ann, "SELECT count (*) FROM records GROUP BY version ORDER BY 1 DESC"), ==,
                   2 * third);
  g_assert_cmpint (query_int (s->ann, "SELECT sum (amount) FROM account_months"), ==,
                   -1250 * (3 * (gint64) third + 1));
}

static char *
take_a_while (KassaExchange *exchange, gpointer unused)
{
  kassa_clock_skip (11000);
  return kassa_exchange_forward (exchange);
}

static void
test_long_outbox_gives_way (Fixture *s)
{
  book_many (s->ann, 501, 0);
  kassa_proxy_set_func (take_a_while, NULL);
  g_assert_cmpuint (kassa_harness_sync (s->ann).pushed, ==, 500);
  g_assert_cmpuint (kassa_proxy_count ("sync_all"), ==, 1);
}

static void
test_newer_app (Fixture *s)
{
  KassaId sample_record = kassa_id_new ();

  push_foreign (s->ann, "gadget", sample_record.text, "create", "{'name':'x'}");
  push_foreign (s->ann, "booking", s->lunch, "edit", "{'mood':{'a':[1,null]}}");
  pull_changes (s->ann);
  g_assert_false (json_object_has_member (
      kassa_json_get_object (kassa_proxy_get_request ("sync_all", 0), "cursors"), "gadget"));
  edit_record (s->ann, s->lunch, "{'note':'a'}");
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ann, s->lunch, "mood", "{'a':[1,null]}");
}

static gboolean
make_readable (KassaTransaction *transaction, gpointer unused, GError **error)
{
  kassa_db_run (kassa_transaction_get_db (transaction),
                "UPDATE unreadable SET raw = json_set (raw, '$.fields.name', 'Understood')");
  return TRUE;
}

static void
test_unreadable_record (Fixture *s)
{
  KassaId odd = kassa_id_new ();

  push_foreign (s->ann, "payee", odd.text, "create", "{'name':42}");
  edit_record (s->ben, s->lunch, "{'note':'ben'}");
  push_changes (s->ben);
  pull_changes (s->ann);
  g_assert_cmpuint (get_backlog (s->ann).unreadable, ==, 1);
  assert_field (s->ann, odd.text, "name", "absent");
  assert_field (s->ann, s->lunch, "note", "'ben'");

  /* In the place of an upgrade that understands it. */
  write_to (s->ann, make_readable, NULL);
  g_assert_true (kassa_harness_try (s->ann, KASSA_SYNC_STEP_PULL | KASSA_SYNC_STEP_RETRY, NULL));
  g_assert_cmpuint (get_backlog (s->ann).unreadable, ==, 0);
  assert_field (s->ann, odd.text, "name", "'Understood'");
}

static void
test_edit_crosses_delete (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'ann'}");
  delete_record (s->ben, s->lunch);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, s->lunch, "note", "'ann'");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "deleted: true over false");
  restore_record (s->ann, s->lunch);
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_purged_item (Fixture *s)
{
  const char *milk = create_record (s->ann, KASSA_RECORD_SHOPPING_ITEM, NULL, "{'name':'Milk'}");

  KASSA_SETTLE (s->ann, s->ben);
  edit_record (s->ann, milk, "{'name':'Oat milk'}");
  edit_record (s->ben, milk, "{'name':'Soy milk'}");
  KASSA_SETTLE (s->ann, s->ben);
  delete_record (s->ann, milk);
  edit_record (s->ben, milk, "{'done':true}");
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, milk, "deleted", "true");
  g_assert_cmpstr (describe_conflict (s->ben), ==, "none");

  undo_last_step (s->ann);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, milk, "deleted", "true");
  g_assert_cmpint (
      query_int (s->ben, "SELECT count (*) FROM records WHERE type = 'shopping_item' AND NOT deleted"), ==,
      1);
}

void
add_delta_tests (void)
{
  fixture_add ("/delta/pending-edits-survive", test_pending_edits_survive);
  fixture_add ("/delta/answer-brings-the-merged-record", test_answer_brings_the_merged_record);
  fixture_add ("/delta/version-never-goes-back", test_version_never_goes_back);
  fixture_add ("/delta/own-changes-stay-out", test_own_changes_stay_out);
  fixture_add ("/delta/first-download-resumes", test_first_download_resumes);
  fixture_add ("/delta/recent-bookings-come-early", test_recent_bookings_come_early);
  fixture_add ("/delta/incomplete-until-uploaded", test_incomplete_until_uploaded);
  fixture_add ("/delta/many-share-one-version", test_many_share_one_version);
  fixture_add ("/delta/long-outbox-gives-way", test_long_outbox_gives_way);
  fixture_add ("/delta/newer-app", test_newer_app);
  fixture_add ("/delta/unreadable-record", test_unreadable_record);
  fixture_add ("/delta/edit-crosses-delete", test_edit_crosses_delete);
  fixture_add ("/delta/purged-item", test_purged_item);
}
