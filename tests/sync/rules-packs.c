#include "kassa-fixture.h"

#include "store/replication/kassa-packs.h"
#include "sync/kassa-key-replacement.h"

#define FULL_PUSH_COUNT (KASSA_PUSH_MAX_PACKS * KASSA_PACK_MAX_BOOKINGS)

/* Returns one of `count` bookings that Ann has saved and not sent. */
static const char *
save_packable_bookings (Fixture *s, guint count)
{
  const char *id = book_expense (s->ann, NULL, "{'note':'packed'}");

  kassa_harness_set_min_packed_count (3);
  book_many (s->ann, count - 1, 0);
  kassa_proxy_clear_log ();
  return id;
}

static void
assert_new_device_is_equal (Fixture *s)
{
  KassaBook *third = kassa_harness_add_device (s->ann, 0);

  KASSA_SETTLE (s->ann, s->ben, third);
  g_assert_cmpstr (describe_conflict (third), ==, "none");
  kassa_harness_drop (third);
}

static void
test_push_and_pull (Fixture *s)
{
  save_packable_bookings (s, FULL_PUSH_COUNT + 501);
  g_assert_cmpuint (kassa_harness_sync (s->ann).pushed, ==, FULL_PUSH_COUNT + 501);
  g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 2);
  g_assert_cmpuint (kassa_proxy_count ("sync_all"), ==, 1);

  fail_calls ("sync_all", 1, 1, LOSE_RESPONSE);
  assert_cycle_fails (s->ben, KASSA_SYNC_STEP_PULL, KASSA_SYNC_ERROR_UNREACHABLE);
  g_assert_cmpint (count_bookings (s->ben), ==, FULL_PUSH_COUNT + 1);
  g_assert_cmpuint (pull_changes (s->ben), ==, 501);
  g_assert_cmpint (query_int (s->ben, "SELECT sum (amount) FROM account_months"), ==,
                   -1250 * (gint64) (FULL_PUSH_COUNT + 502));
}

static void
test_large_bookings (Fixture *s)
{
  kassa_harness_set_min_packed_count (3);
  book_many (s->ann, 120, 10000);
  push_changes (s->ann);
  g_assert_cmpuint (
      kassa_json_array_length (kassa_json_get_array (kassa_proxy_get_request ("sync_push", -1), "packs")), ==,
      3);
  g_assert_cmpuint (pull_changes (s->ben), ==, 120);
}

static void
test_edits_merge (Fixture *s)
{
  const char *id = save_packable_bookings (s, 5);

  KASSA_SETTLE (s->ann, s->ben);
  edit_record (s->ben, id, "{'note':'edited'}");
  edit_record (s->ann, id, "{'cleared':true}");
  g_assert_cmpuint (kassa_harness_sync (s->ben).pulled, ==, 0);
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpuint (kassa_proxy_count ("unpack_bookings"), ==, 1);
  assert_field (s->ann, id, "note", "'edited'");
  assert_field (s->ben, id, "cleared", "true");
  assert_new_device_is_equal (s);
}

static void
test_undo_after_push (Fixture *s)
{
  gint64 previous_count = count_bookings (s->ben);

  save_packable_bookings (s, KASSA_PACK_MAX_BOOKINGS + 2);
  KASSA_SETTLE (s->ann, s->ben);
  undo_last_step (s->ann);
  assert_new_device_is_equal (s);
  g_assert_cmpuint (kassa_proxy_count ("unpack_bookings"), ==, 2);
  g_assert_cmpint (query_int (s->ben, "SELECT sum (amount) FROM account_months"), ==,
                   -1250 * (previous_count + 1));
}

static void
test_lost_answer (Fixture *s)
{
  const char *id = save_packable_bookings (s, 5);

  push_unanswered (s->ann);
  pull_changes (s->ben);
  edit_record (s->ben, id, "{'note':'edited'}");
  push_changes (s->ben);
  assert_new_device_is_equal (s);
  assert_field (s->ann, id, "note", "'edited'");
}

static void
test_lost_answer_with_new_key (Fixture *s)
{
  const char *id = book_expense (s->ben, NULL, "{'note':'packed'}");

  kassa_harness_set_min_packed_count (1);
  push_unanswered (s->ben);
  pull_changes (s->ann);
  g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  edit_record (s->ann, id, "{'note':'edited'}");
  kassa_harness_sync (s->ann);
  assert_new_device_is_equal (s);
  assert_field (s->ben, id, "note", "'edited'");
}

static void
test_failure_in_pipeline (Fixture *s)
{
  guint count =
      kassa_harness_get_count ("KASSA_PIPELINED_BOOKINGS", 2 * FULL_PUSH_COUNT + 3, FULL_PUSH_COUNT + 3);

  save_packable_bookings (s, count);
  fail_calls ("sync_push", 1, 1, LOSE_REQUEST);
  assert_cycle_fails (s->ann, KASSA_SYNC_STEP_PUSH, KASSA_SYNC_ERROR_UNREACHABLE);
  g_assert_cmpint (count_queued (s->ann), ==, count - FULL_PUSH_COUNT);
  push_changes (s->ann);
  g_assert_cmpuint (pull_changes (s->ben), ==, count);
}

static void
test_refused_packs (Fixture *s)
{
  save_packable_bookings (s, 5);
  fail_calls ("sync_push", 0, 1, 413);
  push_changes (s->ann);
  g_assert_cmpuint (count_entries (-1), ==, 5);
  g_assert_cmpuint (pull_changes (s->ben), ==, 5);
}

static void
test_restore_brings_pack_back (Fixture *s)
{
  const char *id = save_packable_bookings (s, 5);

  KASSA_SETTLE (s->ann, s->ben);
  kassa_harness_back_up ();
  edit_record (s->ben, id, "{'note':'edited'}");
  KASSA_SETTLE (s->ann, s->ben);
  kassa_harness_restore ();
  assert_new_device_is_equal (s);
  assert_field (s->ann, id, "note", "'edited'");
}

static void
test_damaged_pack (Fixture *s)
{
  const char *id = save_packable_bookings (s, 5);
  g_autofree char *sql = g_strdup_printf (
      "update kassa.records set fields = jsonb_set(fields, '{data}', to_jsonb('AAAA' || (fields ->> 'data')))"
      " where book = '%s' and type = 'pack'",
      kassa_book_get_id (s->ann));

  push_changes (s->ann);
  kassa_harness_run_sql (sql);
  pull_changes (s->ben);
  g_assert_cmpint (count_bookings (s->ben), ==, 1);
  g_assert_cmpuint (get_backlog (s->ben).unreadable, ==, 1);

  /* The edit that needs the pack holds up no other. */
  edit_record (s->ann, id, "{'note':'edited'}");
  edit_record (s->ann, s->lunch, "{'note':'unrelated'}");
  push_changes (s->ann);
  g_assert_cmpuint (get_backlog (s->ann).failed, ==, 1);
  pull_changes (s->ben);
  assert_field (s->ben, s->lunch, "note", "'unrelated'");

  g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  g_assert_true (kassa_harness_try (s->ann, KASSA_SYNC_STEP_BOTH | KASSA_SYNC_STEP_RETRY, NULL));
  assert_new_device_is_equal (s);
  assert_field (s->ben, id, "note", "'edited'");
  g_assert_cmpuint (get_backlog (s->ben).unreadable, ==, 0);
}

static void
test_edit_during_upload (Fixture *s)
{
  KassaBook *own = kassa_harness_new_book ();
  const char *sent = book_expense (own, NULL, "{'note':'first'}"), *waiting;

  kassa_harness_set_min_packed_count (1);
  waiting = book_expense (own, NULL, "{'note':'first'}");
  kassa_harness_share (own);
  edit_record (own, waiting, "{'cleared':true}");
  fail_calls ("sync_push", 1, 1, LOSE_RESPONSE);
  assert_cycle_fails (own, KASSA_SYNC_STEP_PUSH, KASSA_SYNC_ERROR_UNREACHABLE);
  edit_record (own, sent, "{'note':'second'}");

  KassaBook *partners = kassa_harness_join (own, 1);
  KASSA_SETTLE (own, partners);
  assert_field (partners, sent, "note", "'second'");
  assert_field (partners, waiting, "note", "'first'");
  assert_field (partners, waiting, "cleared", "true");
  g_assert_cmpstr (describe_conflict (partners), ==, "none");
  kassa_harness_drop (partners);
  g_assert_true (kassa_sharing_service_delete_from_server (own, NULL, NULL));
  kassa_harness_drop (own);
}

void
add_pack_tests (void)
{
  fixture_add ("/packs/push-and-pull", test_push_and_pull);
  fixture_add ("/packs/large-bookings", test_large_bookings);
  fixture_add ("/packs/edits-merge", test_edits_merge);
  fixture_add ("/packs/undo-after-push", test_undo_after_push);
  fixture_add ("/packs/lost-answer", test_lost_answer);
  fixture_add ("/packs/lost-answer-with-new-key", test_lost_answer_with_new_key);
  fixture_add ("/packs/failure-in-pipeline", test_failure_in_pipeline);
  fixture_add ("/packs/refused", test_refused_packs);
  fixture_add ("/packs/restore", test_restore_brings_pack_back);
  fixture_add ("/packs/damaged", test_damaged_pack);
  fixture_add ("/packs/edit-during-upload", test_edit_during_upload);
}
