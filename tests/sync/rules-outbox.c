#include "kassa-fixture.h"

#include "store/book/kassa-book-private.h"

static const char *
get_queued_key (KassaBook *book)
{
  g_autofree char *key =
      kassa_db_dup_text (kassa_book_get_db (book), "SELECT key FROM queue_items ORDER BY seq");

  return g_intern_string (key);
}

static void
test_statuses (Fixture *s)
{
  const char *id = book_expense (s->ann, NULL, "{}");

  assert_field (s->ann, id, "status", "created_locally");
  push_changes (s->ann);
  assert_field (s->ann, id, "status", "synced");
  edit_record (s->ann, id, "{'note':'a'}");
  assert_field (s->ann, id, "status", "updated_locally");
  delete_record (s->ann, id);
  assert_field (s->ann, id, "status", "pending_delete");
  g_assert_cmpint (query_int (s->ann, "SELECT count (*) FROM postings"), ==, 1);
  push_changes (s->ann);
  assert_field (s->ann, id, "status", "synced");

  /* No status, time or version is ever sent. */
  g_assert_cmpstr (peek_entry (1, 0, "set"), ==, "{'note':'a'}");
  for (const char *const *name = (const char *[]){ "status", "version", "created_at", "updated_at", NULL };
       *name; name++)
    {
      g_assert_cmpstr (peek_entry (0, 0, *name), ==, "null");
      g_assert_null (strstr (peek_entry (0, 0, "set"), *name));
    }
}

static void
test_private_book (Fixture *s)
{
  KassaBook *own = kassa_harness_new_book ();
  const char *id = book_expense (own, NULL, "{}");

  edit_record (own, id, "{'note':'a'}");
  g_assert_cmpint (count_queued (own), ==, 0);
  kassa_harness_sync (own);
  g_assert_cmpuint (kassa_proxy_count ("sync_push") + kassa_proxy_count ("sync_all"), ==, 0);
  kassa_harness_share (own);
  g_assert_cmpint (count_queued (own), ==, query_int (own, "SELECT count (*) FROM records"));

  KassaBook *partners = kassa_harness_join (own, 1);
  KASSA_SETTLE (own, partners);
  assert_field (partners, id, "note", "'a'");
  kassa_harness_drop (own);
  kassa_harness_drop (partners);
}

static void
test_five_edits_send_one (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'1'}");
  const char *first_key = get_queued_key (s->ann);
  edit_record (s->ann, s->lunch, "{'note':'2'}");
  g_assert_cmpstr (get_queued_key (s->ann), !=, first_key);
  edit_record (s->ann, s->lunch, "{'cleared':true}");
  edit_record (s->ann, s->lunch, "{'note':'4'}");
  edit_record (s->ann, s->lunch, "{'note':'5'}");
  push_changes (s->ann);

  g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 1);
  g_assert_cmpuint (count_entries (0), ==, 1);
  g_assert_cmpstr (peek_entry (0, 0, "set"), ==, "{'note':'5','cleared':true}");
  g_assert_cmpstr (peek_entry (0, 0, "seen"), ==, "{'note':'start','cleared':null}");
}

static void
test_create_then_edit (Fixture *s)
{
  edit_record (s->ann, book_expense (s->ann, NULL, "{'note':'a'}"), "{'note':'b'}");
  push_changes (s->ann);
  g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 1);
  g_assert_cmpstr (peek_entry (0, 0, "op"), ==, "'create'");
  g_assert_nonnull (strstr (peek_entry (0, 0, "set"), "'note':'b'"));
}

static void
test_create_then_delete (Fixture *s)
{
  const char *id = book_expense (s->ann, NULL, "{'note':'a'}");

  delete_record (s->ann, id);
  push_changes (s->ann);
  g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 0);
  restore_record (s->ann, id);
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpstr (peek_entry (0, 0, "op"), ==, "'create'");
  assert_field (s->ben, id, "deleted", "false");
}

static void
test_edit_then_delete (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'last words'}");
  delete_record (s->ann, s->lunch);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, s->lunch, "deleted", "true");
  assert_field (s->ben, s->lunch, "note", "'last words'");
  g_assert_cmpstr (describe_conflict (s->ben), ==, "none");
}

static void
test_delete_then_restore (Fixture *s)
{
  /* The sealed edit in front must make no difference. */
  edit_record (s->ann, s->lunch, "{'note':'a'}");
  push_unanswered (s->ann);
  delete_record (s->ann, s->lunch);
  restore_record (s->ann, s->lunch);
  pull_changes (s->ben);
  delete_record (s->ben, s->lunch);
  KASSA_SETTLE (s->ben, s->ann);
  assert_field (s->ann, s->lunch, "deleted", "true");
}

static void
test_derived_create_stays_apart (Fixture *s)
{
  KassaId id = kassa_id_derive ("line", NULL);

  book_expense (s->ben, id.text, "{}");
  push_changes (s->ben);
  book_expense (s->ann, id.text, "{}");
  edit_record (s->ann, id.text, "{'note':'typed'}");
  delete_record (s->ann, id.text);
  g_assert_cmpint (count_queued (s->ann), ==, 2);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, id.text, "note", "'typed'");
  assert_field (s->ben, id.text, "deleted", "true");
}

static void
test_undo_saw_its_step (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'ann'}");
  KASSA_SETTLE (s->ann, s->ben);
  edit_record (s->ben, s->lunch, "{'note':'ben'}");
  KASSA_SETTLE (s->ann, s->ben);
  undo_last_step (s->ann);
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpstr (describe_conflict (s->ben), ==, "note: 'start' over 'ben'");
}

static void
test_seal_outlives_a_restart (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'first'}");
  push_unanswered (s->ann);
  kassa_harness_reopen (&s->ann);
  edit_record (s->ann, s->lunch, "{'cleared':true}");
  pull_changes (s->ben);
  edit_record (s->ben, s->lunch, "{'note':'later'}");
  push_changes (s->ben);
  KASSA_SETTLE (s->ann, s->ben);

  g_assert_cmpstr (peek_entry (2, 0, "key"), ==, peek_entry (0, 0, "key"));
  g_assert_cmpstr (peek_entry (2, 0, "set"), ==, "{'note':'first'}");
  g_assert_cmpstr (peek_entry (3, 0, "set"), ==, "{'cleared':true}");
  assert_field (s->ann, s->lunch, "note", "'later'");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
edit_lunch (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'meanwhile'}");
}

static void
test_save_during_a_push (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'first'}");
  during_call ("sync_push", edit_lunch, s);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, s->lunch, "note", "'meanwhile'");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_deletes_go_first (Fixture *s)
{
  const char *old = book_expense (s->ann, NULL, "{}");

  push_changes (s->ann);
  edit_record (s->ann, s->lunch, "{'note':'sealed'}");
  push_unanswered (s->ann);
  delete_record (s->ann, s->lunch);
  book_expense (s->ann, NULL, "{}");
  delete_record (s->ann, old);
  kassa_proxy_clear_log ();
  push_changes (s->ann);

  g_assert_cmpuint (count_entries (0), ==, 3);
  g_assert_nonnull (strstr (peek_entry (0, 0, "id"), old));
  g_assert_cmpstr (peek_entry (0, 1, "set"), ==, "{'note':'sealed'}");
  g_assert_cmpstr (peek_entry (0, 2, "op"), ==, "'create'");
  g_assert_nonnull (strstr (peek_entry (1, 0, "id"), s->lunch));
  g_assert_cmpstr (peek_entry (1, 0, "deleted"), ==, "true");
}

static void
test_batch_limits (Fixture *s)
{
  book_many (s->ann, 501, 0);
  push_changes (s->ann);
  g_assert_cmpuint (count_entries (0), ==, 500);
  g_assert_cmpuint (count_entries (1), ==, 1);

  book_many (s->ann, 120, 10000);
  push_changes (s->ann);

  g_autofree char *request = kassa_json_print (kassa_proxy_get_request ("sync_push", 2));
  /* Base64 adds a third to the plaintext. */
  g_assert_cmpuint (strlen (request), <=, 1400000);
  g_assert_cmpuint (count_entries (2) + count_entries (3), ==, 120);
}

typedef struct
{
  guint status;
  const char *body;
} Rejection;

static gboolean
has_poison (KassaExchange *exchange)
{
  JsonArray *entries = kassa_json_get_array (exchange->request, "entries");

  for (guint i = 0; i < kassa_json_array_length (entries); i++)
    if (strstr (peek_entry (-1, i, "set"), "poison"))
      return TRUE;
  return FALSE;
}

static char *
reject_failing_entry (KassaExchange *exchange, gpointer data)
{
  const Rejection *rejection = data;

  return has_poison (exchange) ? kassa_response_new (rejection->status, rejection->body)
                               : kassa_exchange_forward (exchange);
}

static void
test_halving (Fixture *s)
{
  static const Rejection rejections[] = { { 413, "{}" }, { 400, "{}" }, { 500, "{\"code\":\"57014\"}" } };

  for (guint i = 0; i < G_N_ELEMENTS (rejections); i++)
    {
      book_many (s->ann, 7, 0);
      const char *id = book_expense (s->ann, NULL, "{'note':'poison'}");

      kassa_proxy_clear_log ();
      kassa_proxy_set_func (reject_failing_entry, (gpointer) &rejections[i]);
      /* A time-out says nothing against the entry. */
      g_assert_cmpint (kassa_harness_try (s->ann, KASSA_SYNC_STEP_PUSH, NULL), ==,
                       rejections[i].status != 500);
      g_assert_cmpuint (count_entries (0), ==, 8);
      g_assert_cmpuint (count_entries (1), ==, 4);
      g_assert_cmpint (count_queued (s->ann), ==, 1);
      assert_field (s->ann, id, "status", rejections[i].status == 500 ? "created_locally" : "upsert_failed");
      delete_record (s->ann, id);
    }
}

static void
make_dead_letter (Fixture *s)
{
  static const Rejection too_large = { 413, "{}" };

  kassa_proxy_set_func (reject_failing_entry, (gpointer) &too_large);
  edit_record (s->ann, s->lunch, "{'note':'poison','cleared':true}");
  push_changes (s->ann);
  g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 3);
  g_assert_cmpuint (get_backlog (s->ann).failed, ==, 1);
  g_assert_cmpuint (get_backlog (s->ann).pending, ==, 0);
  assert_field (s->ann, s->lunch, "status", "upsert_failed");
  assert_field (s->ann, s->lunch, "note", "'poison'");
}

static void
test_dead_letter_steps_aside (Fixture *s)
{
  make_dead_letter (s);

  const char *other = book_expense (s->ann, NULL, "{}");
  push_changes (s->ann);
  g_assert_cmpuint (kassa_proxy_count ("sync_push"), ==, 4);
  assert_field (s->ann, other, "status", "synced");

  kassa_proxy_set_func (NULL, NULL);
  g_assert_true (kassa_harness_try (s->ann, KASSA_SYNC_STEP_PUSH | KASSA_SYNC_STEP_RETRY, NULL));
  assert_field (s->ann, s->lunch, "status", "synced");
}

static void
test_dead_letter_is_corrected (Fixture *s)
{
  make_dead_letter (s);
  edit_record (s->ann, s->lunch, "{'note':'fine'}");
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, s->lunch, "note", "'fine'");
  assert_field (s->ben, s->lunch, "cleared", "true");
}

static gboolean
discard_change (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_dead_letter_discard (transaction, id, error);
}

static void
test_dead_letter_is_discarded (Fixture *s)
{
  make_dead_letter (s);
  edit_record (s->ben, s->lunch, "{'note':'ben'}");
  push_changes (s->ben);
  pull_changes (s->ann);
  write_to (s->ann, discard_change, s->lunch);
  assert_field (s->ann, s->lunch, "note", "'ben'");
  assert_field (s->ann, s->lunch, "cleared", "null");
  KASSA_SETTLE (s->ann, s->ben);
}

static char *
hold_up (KassaExchange *exchange, gpointer held)
{
  *(KassaExchange **) held = kassa_exchange_ref (exchange);
  return NULL;
}

static void
test_refused_entry_arrives_late (Fixture *s)
{
  KassaExchange *late = NULL;

  edit_record (s->ben, s->lunch, "{'note':'old'}");
  kassa_proxy_set_func (hold_up, &late);
  assert_cycle_fails (s->ben, KASSA_SYNC_STEP_PUSH, KASSA_SYNC_ERROR_UNREACHABLE);
  kassa_proxy_set_func (NULL, NULL);
  kassa_harness_set_role (s->ann, 1, KASSA_ROLE_VIEWER);
  push_changes (s->ben);
  assert_field (s->ben, s->lunch, "status", "upsert_failed");
  kassa_harness_set_role (s->ann, 1, KASSA_ROLE_EDITOR);
  edit_record (s->ben, s->lunch, "{'note':'new'}");
  push_changes (s->ben);

  g_free (kassa_exchange_forward (late));
  kassa_exchange_unref (late);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ann, s->lunch, "note", "'new'");
}

static void
test_promoted_viewer_resends (Fixture *s)
{
  edit_record (s->ben, s->lunch, "{'note':'ben'}");
  kassa_harness_set_role (s->ann, 1, KASSA_ROLE_VIEWER);
  kassa_harness_sync (s->ben);
  assert_field (s->ben, s->lunch, "status", "upsert_failed");
  kassa_harness_set_role (s->ann, 1, KASSA_ROLE_EDITOR);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ann, s->lunch, "note", "'ben'");
}

static void
test_failed_delete (Fixture *s)
{
  delete_record (s->ben, s->lunch);
  kassa_harness_set_role (s->ann, 1, KASSA_ROLE_VIEWER);
  kassa_harness_sync (s->ben);
  assert_field (s->ben, s->lunch, "status", "delete_failed");
  write_to (s->ben, discard_change, s->lunch);
  assert_field (s->ben, s->lunch, "deleted", "false");
}

static char *
expire_until_refreshed (KassaExchange *exchange, gpointer unused)
{
  if (kassa_proxy_count ("token") == 0)
    kassa_exchange_set_token (exchange, kassa_harness_get_expired_token ());
  return kassa_exchange_forward (exchange);
}

static void
test_expired_token (Fixture *s)
{
  kassa_harness_get_expired_token ();
  kassa_harness_set_password_known (FALSE);
  edit_record (s->ann, s->lunch, "{'note':'a'}");
  kassa_proxy_set_func (expire_until_refreshed, NULL);
  push_changes (s->ann);
  kassa_harness_set_password_known (TRUE);
  g_assert_cmpuint (kassa_proxy_count ("token"), ==, 1);
  assert_field (s->ann, s->lunch, "status", "synced");
}

static char *
answer_nonsense (KassaExchange *exchange, gpointer body)
{
  return kassa_response_new (200, body);
}

static void
test_nonsense_answers (Fixture *s)
{
  static const char *const bodies[] = { "<html>Hotel sign-in</html>", "{}",
                                        "{\"results\":[{\"key\":\"other\",\"status\":\"applied\"}]}" };

  edit_record (s->ann, s->lunch, "{'note':'a'}");
  for (guint i = 0; i < G_N_ELEMENTS (bodies); i++)
    {
      kassa_proxy_set_func (answer_nonsense, (gpointer) bodies[i]);
      g_assert_false (kassa_harness_try (s->ann, KASSA_SYNC_STEP_PUSH, NULL));
      g_assert_false (kassa_harness_try (s->ann, KASSA_SYNC_STEP_PULL, NULL));
      assert_field (s->ann, s->lunch, "status", "updated_locally");
    }
}

void
add_outbox_tests (void)
{
  fixture_add ("/device/statuses", test_statuses);
  fixture_add ("/device/private-book-queues-nothing", test_private_book);
  fixture_add ("/outbox/five-edits-send-one", test_five_edits_send_one);
  fixture_add ("/outbox/create-then-edit", test_create_then_edit);
  fixture_add ("/outbox/create-then-delete", test_create_then_delete);
  fixture_add ("/outbox/edit-then-delete", test_edit_then_delete);
  fixture_add ("/outbox/delete-then-restore", test_delete_then_restore);
  fixture_add ("/outbox/derived-create-stays-apart", test_derived_create_stays_apart);
  fixture_add ("/outbox/undo-saw-its-step", test_undo_saw_its_step);
  fixture_add ("/outbox/seal-outlives-a-restart", test_seal_outlives_a_restart);
  fixture_add ("/outbox/save-during-a-push", test_save_during_a_push);
  fixture_add ("/outbox/deletes-go-first", test_deletes_go_first);
  fixture_add ("/outbox/batch-limits", test_batch_limits);
  fixture_add ("/outbox/halving", test_halving);
  fixture_add ("/outbox/dead-letter-steps-aside", test_dead_letter_steps_aside);
  fixture_add ("/outbox/dead-letter-is-corrected", test_dead_letter_is_corrected);
  fixture_add ("/outbox/dead-letter-is-discarded", test_dead_letter_is_discarded);
  fixture_add ("/outbox/refused-entry-arrives-late", test_refused_entry_arrives_late);
  fixture_add ("/outbox/promoted-viewer-resends", test_promoted_viewer_resends);
  fixture_add ("/outbox/failed-delete", test_failed_delete);
  fixture_add ("/outbox/expired-token", test_expired_token);
  fixture_add ("/outbox/nonsense-answers", test_nonsense_answers);
}
