#include "kassa-fixture.h"

#include "crypto/kassa-key-exchange.h"
#include "store/attachments/kassa-attachments.h"
#include "sync/kassa-account-key.h"
#include "sync/kassa-attachment-transfer.h"
#include "sync/kassa-book-client.h"
#include "sync/kassa-key-replacement.h"

#define RECEIPT_CONTENTS "contents of a receipt"

/* Counts down the requests, responses and commits of an operation. From the one at which it reaches zero, all
 * fail. */
static int steps_until_crash = -1;

static void G_GNUC_PRINTF (1, 2) run_sql (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *sql = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  kassa_harness_run_sql (sql);
}

/* `value` is an SQL expression of the type jsonb. */
static void
overwrite_note (Fixture *s, const char *value)
{
  run_sql (
      "update kassa.records set fields = jsonb_set(fields, '{note}', %s), version = kassa.raise_version(book)"
      " where id = '%s'",
      value, s->lunch);
}

static void
assert_note_is_refused (Fixture *s, const char *value)
{
  const char *unrelated = book_expense (s->ann, NULL, "{'note':'unrelated'}");

  push_changes (s->ann);
  overwrite_note (s, value);
  pull_changes (s->ben);
  assert_field (s->ben, s->lunch, "note", "'start'");
  assert_field (s->ben, unrelated, "note", "'unrelated'");

  g_autoptr (GPtrArray) problems = kassa_unreadable_load (kassa_book_get_db (s->ben), G_MAXINT);
  g_assert_cmpuint (problems->len, ==, 1);
  g_assert_cmpstr (((KassaProblem *) problems->pdata[0])->id.text, ==, s->lunch);
  g_assert_nonnull (strstr (((KassaProblem *) problems->pdata[0])->explanation, "altered"));

  g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpuint (get_backlog (s->ann).unreadable + get_backlog (s->ben).unreadable, ==, 0);
  assert_field (s->ben, s->lunch, "note", "'start'");
}

static void
test_tampered_field (Fixture *s)
{
  assert_note_is_refused (s, "to_jsonb(overlay(fields ->> 'note' placing 'AAAAAAAA' from 2))");
  assert_note_is_refused (s, "'\"plaintext\"'");
}

static void
test_moved_field (Fixture *s)
{
  g_autofree char *value = g_strdup_printf ("(select fields -> 'note' from kassa.records where id = '%s')",
                                            book_expense (s->ann, NULL, "{'note':'other'}"));

  assert_note_is_refused (s, value);
  assert_note_is_refused (s, "fields -> 'date'");
}

static char *
dup_secret (KassaBook *book)
{
  g_autoptr (KassaBookKey) key = kassa_key_store_load (kassa_book_get_db (book), kassa_book_get_id (book));

  return g_strdup (key->secret);
}

static void
set_key_id (Fixture *s, const char *secret)
{
  KassaSecretKey key;
  g_autofree char *key_id =
      kassa_secret_key_parse (&key, secret) ? kassa_book_key_compute_id (&key) : g_strdup ("");

  run_sql ("update kassa.books set key_id = nullif('%s', '') where id = '%s'", key_id,
           kassa_book_get_id (s->ann));
}

static void
test_wrong_key (Fixture *s)
{
  g_autofree char *secret = dup_secret (s->ben);
  KassaSecretKey account_key, wrong_key;

  kassa_secret_key_generate (&wrong_key);
  g_assert_true (kassa_account_key_find (kassa_harness_get_session (1), &account_key, NULL));

  g_autofree char *wrong_secret = kassa_secret_key_format (&wrong_key);
  g_autofree char *public_key = kassa_account_key_compute_public_key (&account_key);
  g_autofree char *offer = kassa_offer_seal (public_key, &wrong_key);

  edit_record (s->ben, s->lunch, "{'note':'ben'}");
  set_key_id (s, wrong_secret);
  run_sql ("update kassa.members set offered_key = '%s' where book = '%s'", offer,
           kassa_book_get_id (s->ann));
  assert_cycle_fails (s->ben, KASSA_SYNC_STEP_BOTH, KASSA_SYNC_ERROR_KEY_MISSING);
  set_key_id (s, NULL);
  assert_cycle_fails (s->ben, KASSA_SYNC_STEP_BOTH, KASSA_SYNC_ERROR_REFUSED);

  g_autofree char *secret_afterwards = dup_secret (s->ben);
  g_assert_cmpstr (secret_afterwards, ==, secret);
  for (int push = 0; push < (int) kassa_proxy_count ("sync_push"); push++)
    g_assert_cmpstr (peek_entry (push, 0, "set"), ==, "{'note':'ben'}");

  set_key_id (s, secret);
  KASSA_SETTLE (s->ben, s->ann);
  assert_field (s->ann, s->lunch, "note", "'ben'");
}

static gboolean
add_receipt (KassaTransaction *transaction, gpointer booking, GError **error)
{
  g_autoptr (GBytes) contents = g_bytes_new_static (RECEIPT_CONTENTS, strlen (RECEIPT_CONTENTS));

  return kassa_attachments_add (transaction, booking, "ring.pdf", contents, NULL, NULL, error);
}

static void
transfer_files (KassaBook *book)
{
  g_autoptr (GHashTable) confirmed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_assert_true (kassa_attachment_transfer_run (book, confirmed, NULL, NULL));
}

static void
remove_person (Fixture *s, guint person)
{
  g_assert_true (kassa_sharing_service_remove_member (
      s->ann, kassa_session_get_user (kassa_harness_get_session (person)).text, NULL, NULL));
}

static void
test_key_is_replaced_after_removal (Fixture *s)
{
  KassaBook *removed = kassa_harness_join (s->ann, 2);

  /* Only the server and the member who leaves have the receipt. */
  kassa_harness_sync (removed);
  write_to (removed, add_receipt, s->lunch);
  kassa_harness_sync (removed);
  transfer_files (removed);

  /* Ben's last edit is overtaken without his knowing, one push is unanswered, and one change waits. */
  edit_record (s->ben, s->lunch, "{'note':'ben'}");
  kassa_harness_sync (s->ben);
  const char *unanswered = book_expense (s->ben, NULL, "{'note':'unanswered'}");
  push_unanswered (s->ben);
  const char *waiting = book_expense (s->ben, NULL, "{'note':'waiting'}");
  kassa_harness_sync (s->ann);
  edit_record (s->ann, s->lunch, "{'note':'ann'}");
  edit_record (s->ann, unanswered, "{'note':'answered'}");

  remove_person (s, 2);
  kassa_harness_sync (s->ann);
  g_assert_cmpint (kassa_book_get_encryption (s->ann), ==, KASSA_ENCRYPTION_EXPOSED);
  for (int i = 0; i < 2; i++)
    g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  run_sql (
      "do $$ begin assert not exists (select from kassa.sync_log where book = '%1$s' and change is not null"
      " union all select from kassa.records where book = '%1$s' and type <> 'member'"
      " union all select from kassa.chunks where book = '%1$s'); end $$",
      kassa_book_get_id (s->ann));

  /* Before the owner has uploaded, and on a new computer of Ben's that gets only the offer. */
  KassaBook *second = kassa_harness_add_device (s->ann, 1);
  kassa_harness_sync (second);
  kassa_harness_sync (s->ben);
  KASSA_SETTLE (s->ann, s->ben, second);
  assert_field (second, s->lunch, "note", "'ann'");
  assert_field (second, unanswered, "note", "'answered'");
  assert_field (second, waiting, "note", "'waiting'");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
  g_assert_cmpint (kassa_book_get_encryption (s->ann), ==, KASSA_ENCRYPTION_CURRENT);

  transfer_files (s->ann);
  transfer_files (second);
  g_assert_cmpint (query_int (second, "SELECT count (*) FROM chunks WHERE CAST (bytes AS TEXT) = ?",
                              DB_TEXT (RECEIPT_CONTENTS)),
                   ==, 1);

  g_autofree char *old_secret = dup_secret (removed), *new_secret = dup_secret (s->ben);
  g_assert_cmpstr (old_secret, !=, new_secret);
  assert_cycle_fails (removed, KASSA_SYNC_STEP_BOTH, KASSA_SYNC_ERROR_REMOVED);
  kassa_harness_drop (second);
  kassa_harness_drop (removed);
}

static void
test_owners_computers_both_upload (Fixture *s)
{
  KassaBook *desktop = kassa_harness_join (s->ann, 0);

  edit_record (s->ben, s->lunch, "{'note':'ben'}");
  KASSA_SETTLE (s->ben, s->ann, desktop);
  g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  pull_changes (s->ann);
  pull_changes (desktop);
  KASSA_SETTLE (desktop, s->ann, s->ben);
  assert_field (s->ben, s->lunch, "note", "'ben'");
  g_assert_cmpint (query_int (s->ben, "SELECT count (*) FROM records WHERE type = 'conflict'"), ==, 0);
  kassa_harness_drop (desktop);
}

static void
push_as_ben (Fixture *s)
{
  edit_record (s->ben, s->lunch, "{'note':'late'}");
  push_changes (s->ben);
}

static void
test_push_during_replacement (Fixture *s)
{
  during_call ("get_book", push_as_ben, s);
  g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  g_assert_cmpuint (kassa_proxy_count ("replace_book_key"), ==, 2);
  kassa_harness_sync (s->ann);
  assert_field (s->ann, s->lunch, "note", "'late'");
}

static gboolean
has_crashed (void)
{
  if (steps_until_crash > 0)
    steps_until_crash--;
  return steps_until_crash == 0;
}

static char *
crash_exchange (KassaExchange *exchange, gpointer unused)
{
  g_autofree char *response = has_crashed () ? NULL : kassa_exchange_forward (exchange);

  return has_crashed () ? NULL : g_steal_pointer (&response);
}

static int
crash_commit (gpointer unused)
{
  return has_crashed ();
}

static gboolean
install_commit_hook (KassaTransaction *transaction, gpointer unused, GError **error)
{
  sqlite3_commit_hook (kassa_db_get_handle (kassa_transaction_get_db (transaction)), crash_commit, NULL);
  return TRUE;
}

static void
arm_crash (int step)
{
  steps_until_crash = step;
  kassa_proxy_set_func (crash_exchange, NULL);
}

/* Returns whether the crash happened. */
static gboolean
disarm_crash (void)
{
  gboolean has_happened = steps_until_crash == 0;

  steps_until_crash = -1;
  return has_happened;
}

static void
test_crash_during_replacement (Fixture *s)
{
  int step = 0;

  for (gboolean has_happened = TRUE; has_happened;)
    {
      g_autofree char *change = g_strdup_printf ("{'note':'%d'}", ++step);
      g_autofree char *expected = g_strdup_printf ("'%d'", step);

      g_assert_cmpint (step, <, 60);
      edit_record (s->ben, s->lunch, change);
      write_to (s->ann, install_commit_hook, NULL);
      arm_crash (step);
      if (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL))
        kassa_harness_try (s->ann, KASSA_SYNC_STEP_BOTH, NULL);
      has_happened = disarm_crash ();
      kassa_harness_reopen (&s->ann);
      KASSA_SETTLE (s->ben, s->ann, s->ben);
      assert_field (s->ann, s->lunch, "note", expected);
      g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
      g_assert_cmpint (count_bookings (s->ben), ==, 1);
    }
  g_assert_cmpint (step, >, 10);

  KassaBook *joined = kassa_harness_join (s->ann, 2);
  KASSA_SETTLE (joined, s->ann);
  kassa_harness_drop (joined);
}

static void
test_restore_predates_key (Fixture *s)
{
  KassaBook *removed = kassa_harness_join (s->ann, 2);

  kassa_harness_back_up ();
  remove_person (s, 2);
  g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  KASSA_SETTLE (s->ann, s->ben);
  edit_record (s->ben, s->lunch, "{'note':'overtaken'}");
  KASSA_SETTLE (s->ben, s->ann);
  edit_record (s->ann, s->lunch, "{'note':'after'}");
  kassa_harness_sync (s->ann);

  kassa_harness_restore ();
  const char *waiting = book_expense (s->ben, NULL, "{'note':'waiting'}");
  assert_cycle_fails (s->ben, KASSA_SYNC_STEP_BOTH, KASSA_SYNC_ERROR_REFUSED);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ann, waiting, "note", "'waiting'");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
  g_assert_false (kassa_harness_try (removed, KASSA_SYNC_STEP_BOTH, NULL));
  assert_field (removed, waiting, "note", "absent");

  KassaBook *second = kassa_harness_add_device (s->ann, 1);
  kassa_harness_sync (second);
  assert_field (second, s->lunch, "note", "'after'");
  kassa_harness_drop (second);
  kassa_harness_drop (removed);
}

static void
restore_into_new_database (void)
{
  kassa_harness_run_sql ("delete from kassa.members; delete from kassa.records where type = 'member'");
  kassa_harness_restore ();
}

static void
check_offline_member_gets_key (Fixture *s, void (*restore) (void))
{
  KassaBook *removed = kassa_harness_join (s->ann, 2), *second = kassa_harness_add_device (s->ann, 0);

  KASSA_SETTLE (s->ann, s->ben, removed, second);
  kassa_harness_back_up ();

  const char *waiting = book_expense (s->ben, NULL, "{'note':'waiting'}");
  remove_person (s, 2);
  for (int i = 0; i < 2; i++)
    g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));

  const char *secret = book_expense (s->ann, NULL, "{'note':'secret'}");
  KASSA_SETTLE (s->ann, second);
  restore ();

  /* This device of the owner has not made the replacement. */
  KASSA_SETTLE (second, s->ben, s->ann);
  assert_field (s->ann, waiting, "note", "'waiting'");
  assert_field (s->ben, secret, "note", "'secret'");
  g_assert_cmpint (kassa_book_get_encryption (s->ann), ==, KASSA_ENCRYPTION_CURRENT);
  g_assert_cmpint (kassa_book_get_encryption (second), ==, KASSA_ENCRYPTION_CURRENT);

  g_autofree char *assertion = g_strdup_printf (
      "do $$ begin assert (select offered_key is null from kassa.members where book = '%s' and member = '%s');"
      " end $$",
      kassa_book_get_id (s->ann), kassa_session_get_user (kassa_harness_get_session (2)).text);
  kassa_harness_run_sql (assertion);
  g_assert_false (kassa_harness_try (removed, KASSA_SYNC_STEP_BOTH, NULL));
  assert_field (removed, secret, "note", "absent");
  kassa_harness_drop (second);
  kassa_harness_drop (removed);
}

static void
test_restore_offers_key_again (Fixture *s)
{
  check_offline_member_gets_key (s, kassa_harness_restore);
  check_offline_member_gets_key (s, restore_into_new_database);
}

static void
test_restored_key_stays_exposed (Fixture *s)
{
  KassaBook *removed = kassa_harness_join (s->ann, 2);

  KASSA_SETTLE (s->ann, removed);
  kassa_harness_back_up ();
  g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  KASSA_SETTLE (s->ann, removed);
  remove_person (s, 2);
  KASSA_SETTLE (s->ann);
  g_assert_cmpint (kassa_book_get_encryption (s->ann), ==, KASSA_ENCRYPTION_EXPOSED);
  kassa_harness_restore ();

  /* Ben still has the backup's key, and pushes with it. */
  const char *early = book_expense (s->ben, NULL, "{'note':'early'}");
  edit_record (s->ben, s->lunch, "{'note':'early'}");
  kassa_harness_sync (s->ben);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ann, early, "note", "'early'");
  assert_field (s->ann, s->lunch, "note", "'early'");
  g_assert_cmpint (kassa_book_get_encryption (s->ann), ==, KASSA_ENCRYPTION_EXPOSED);
  kassa_harness_drop (removed);
}

/* Sessions with different API keys share nothing, like two computers. kassa-server ignores the key. */
static KassaSession *
obtain_new_session (const char *email)
{
  KassaId api_key = kassa_id_new ();
  KassaServer server = { kassa_session_get_server (kassa_harness_get_session (0))->url, api_key.text };

  return kassa_session_obtain (&server, email);
}

static void
test_crash_during_password_change (Fixture *s)
{
  g_autoptr (KassaSession) session = obtain_new_session ("crash@example.org");
  g_autofree char *password = g_strdup ("first password");
  KassaSecretKey expected, actual;
  int step = 0;

  g_assert_true (kassa_session_sign_up (session, password, NULL, NULL, NULL));
  g_assert_true (kassa_account_key_require (session, &expected, NULL, NULL));
  for (gboolean has_happened = TRUE; has_happened;)
    {
      g_autofree char *new_password = g_strdup_printf ("password %d", ++step);

      arm_crash (step);
      kassa_account_change_password (session, &(KassaPasswordChange){ new_password }, NULL, NULL, NULL);
      has_happened = disarm_crash ();

      g_object_unref (session);
      session = obtain_new_session ("crash@example.org");
      if (kassa_session_sign_in (session, new_password, NULL, NULL))
        g_set_str (&password, new_password);
      else
        g_assert_true (has_happened && kassa_session_sign_in (session, password, NULL, NULL));
      g_assert_true (kassa_account_key_require (session, &actual, NULL, NULL));
      g_assert_cmpmem (&actual, sizeof actual, &expected, sizeof expected);
    }
  g_assert_cmpint (step, >, 8);
}

static char *
refuse_sign_in (KassaExchange *exchange, gpointer password)
{
  g_assert_null (strstr (exchange->body, password));
  return kassa_response_new (400, "{\"error_code\":\"invalid_credentials\"}");
}

static void
test_error_reveals_no_password (Fixture *s)
{
  g_autoptr (KassaSession) session = obtain_new_session ("person0@example.org");

  kassa_book_prepare_session (s->ann, session);
  kassa_proxy_set_func (refuse_sign_in, "secret password");
  g_assert_false (kassa_session_sign_in (session, "secret password", NULL, NULL));
  g_assert_false (kassa_session_sign_up (session, "secret password", NULL, NULL, NULL));
}

static gboolean
remove_receipts (KassaTransaction *transaction, gpointer booking, GError **error)
{
  g_autoptr (GPtrArray) attachments =
      kassa_attachments_load (kassa_transaction_get_db (transaction), booking);

  return kassa_attachments_remove (transaction, ((KassaAttachment *) attachments->pdata[0])->id.text, error);
}

static void
test_removed_receipt_has_no_name (Fixture *s)
{
  write_to (s->ann, add_receipt, s->lunch);
  KASSA_SETTLE (s->ann, s->ben);
  write_to (s->ann, remove_receipts, s->lunch);
  for (guint person = 2; person < 4; person++)
    {
      KASSA_SETTLE (s->ann, s->ben);

      KassaBook *later = kassa_harness_join (s->ann, person);
      kassa_harness_sync (later);
      g_assert_cmpint (
          query_int (later,
                     "SELECT count (*) FROM (SELECT fields FROM records UNION ALL SELECT change FROM history)"
                     " WHERE fields LIKE '%ring.pdf%'"),
          ==, 0);
      kassa_harness_drop (later);
      g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
    }

  undo_last_step (s->ann);
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpint (query_int (s->ben, "SELECT count (*) FROM attachments WHERE name = 'ring.pdf'"), ==, 1);
}

static void
test_retraction_outlasts_replacement (Fixture *s)
{
  KassaId id = kassa_id_derive ("retracted", NULL), wire_id = id;

  book_expense (s->ann, id.text, "{}");
  KASSA_SETTLE (s->ann, s->ben);

  g_autoptr (KassaCodec) codec = create_codec (s->ann);
  kassa_codec_encrypt_id (codec, wire_id.text);
  run_sql ("update kassa.records set type = 'retraction', fields = '{}', version = kassa.raise_version(book)"
           " where id = '%s'",
           wire_id.text);
  g_assert_true (kassa_key_replacement_run (s->ann, KASSA_REPLACE_EXISTING_KEY, NULL, NULL));
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, id.text, "date", "absent");
}

void
add_encryption_tests (void)
{
  fixture_add ("/encryption/tampered-field", test_tampered_field);
  fixture_add ("/encryption/moved-field", test_moved_field);
  fixture_add ("/encryption/wrong-key", test_wrong_key);
  fixture_add ("/encryption/key-is-replaced-after-removal", test_key_is_replaced_after_removal);
  fixture_add ("/encryption/owners-computers-both-upload", test_owners_computers_both_upload);
  fixture_add ("/encryption/push-during-replacement", test_push_during_replacement);
  fixture_add ("/encryption/crash-during-replacement", test_crash_during_replacement);
  fixture_add ("/encryption/restore-predates-key", test_restore_predates_key);
  fixture_add ("/encryption/restore-offers-key-again", test_restore_offers_key_again);
  fixture_add ("/encryption/restored-key-stays-exposed", test_restored_key_stays_exposed);
  fixture_add ("/encryption/crash-during-password-change", test_crash_during_password_change);
  fixture_add ("/encryption/error-reveals-no-password", test_error_reveals_no_password);
  fixture_add ("/encryption/retraction-outlasts-replacement", test_retraction_outlasts_replacement);
  fixture_add ("/encryption/removed-receipt-has-no-name", test_removed_receipt_has_no_name);
}
