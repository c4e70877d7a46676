/* A server that is restored from an older backup. */

#include "kassa-fixture.h"
#include "store/review/kassa-review.h"

static void
test_devices_give_back (Fixture *s)
{
  const char *to_delete = book_expense (s->ann, NULL, "{}");

  edit_record (s->ann, s->lunch, "{'note':'in the backup'}");
  KASSA_SETTLE (s->ann, s->ben);
  kassa_harness_back_up ();

  const char *bens = book_expense (s->ben, NULL, "{'note':'new'}");
  edit_record (s->ann, s->lunch, "{'note':'after the backup'}");
  delete_record (s->ben, to_delete);
  KASSA_SETTLE (s->ann, s->ben);
  edit_record (s->ben, bens, "{'cleared':true}");
  kassa_harness_restore ();
  KASSA_SETTLE (s->ann, s->ben);

  KassaBook *third = kassa_harness_join (s->ann, 0);
  KASSA_SETTLE (s->ann, third);
  assert_field (third, s->lunch, "note", "'after the backup'");
  assert_field (third, bens, "note", "'new'");
  assert_field (third, bens, "cleared", "true");
  assert_field (third, to_delete, "deleted", "true");
  g_assert_cmpstr (describe_conflict (third), ==, "none");
  kassa_harness_drop (third);
}

static void
test_versions_are_handed_out_again (Fixture *s)
{
  kassa_harness_back_up ();
  edit_record (s->ann, s->lunch, "{'note':'lost'}");
  kassa_harness_sync (s->ann);
  kassa_harness_restore ();

  /* Ben notices nothing, and takes the server past the number that Ann knows. */
  for (int i = 0; i < 3; i++)
    {
      book_expense (s->ben, NULL, "{}");
      push_changes (s->ben);
    }
  pull_changes (s->ann);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, s->lunch, "note", "'lost'");
}

static void
test_later_value_stays (Fixture *s)
{
  kassa_harness_back_up ();
  edit_record (s->ann, s->lunch, "{'note':'ann','cleared':true}");
  KASSA_SETTLE (s->ann, s->ben);
  edit_record (s->ben, s->lunch, "{'note':'ben'}");
  KASSA_SETTLE (s->ann, s->ben);
  kassa_harness_restore ();
  KASSA_SETTLE (s->ben, s->ann);
  assert_field (s->ann, s->lunch, "note", "'ben'");
  assert_field (s->ann, s->lunch, "cleared", "true");
}

static void
test_author_never_syncs_again (Fixture *s)
{
  const char *to_delete = book_expense (s->ann, NULL, "{'note':'first'}");

  edit_record (s->ann, s->lunch, "{'note':'920'}");
  KASSA_SETTLE (s->ann, s->ben);
  kassa_harness_back_up ();
  edit_record (s->ben, s->lunch, "{'note':'850','cleared':true}");
  edit_record (s->ben, to_delete, "{'note':'second'}");
  push_changes (s->ben);
  edit_record (s->ben, s->lunch, "{'note':'812'}");
  delete_record (s->ben, to_delete);
  KASSA_SETTLE (s->ben, s->ann);

  for (int i = 0; i < 2; i++)
    {
      kassa_harness_restore ();
      KASSA_SETTLE (s->ann);

      KassaBook *third = kassa_harness_join (s->ann, 0);
      KASSA_SETTLE (third, s->ann);
      assert_field (third, s->lunch, "note", "'812'");
      assert_field (third, s->lunch, "cleared", "true");
      assert_field (third, to_delete, "deleted", "true");
      g_assert_cmpstr (describe_conflict (third), ==, "none");
      kassa_harness_drop (third);
    }
}

/* Ann knows only the first of two changes, and the second brings back what the backup has. */
static void
check_later_change_wins (Fixture *s, gboolean is_in_backup, KassaBook *first, KassaBook *second)
{
  if (!is_in_backup)
    kassa_harness_back_up ();

  const char *id = book_expense (s->ann, NULL, "{}");
  KASSA_SETTLE (s->ann, s->ben);
  if (is_in_backup)
    kassa_harness_back_up ();
  edit_record (s->ann, id, "{'note':'temporary'}");
  push_changes (s->ann);
  delete_record (s->ann, id);
  KASSA_SETTLE (s->ann, s->ben);
  restore_record (s->ben, id);
  edit_record (s->ben, id, "{'note':null}");
  kassa_harness_sync (s->ben);

  kassa_harness_restore ();
  KASSA_SETTLE (first);
  KASSA_SETTLE (second, first);
  assert_field (s->ann, id, "deleted", "false");
  assert_field (s->ann, id, "note", "null");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_change_back_holds (Fixture *s)
{
  for (int is_in_backup = 0; is_in_backup < 2; is_in_backup++)
    {
      check_later_change_wins (s, is_in_backup, s->ben, s->ann);
      check_later_change_wins (s, is_in_backup, s->ann, s->ben);
    }
}

static void
test_deletes_hold (Fixture *s)
{
  kassa_harness_back_up ();

  const char *milk = create_record (s->ann, KASSA_RECORD_SHOPPING_ITEM, NULL, "{'name':'Milk'}");
  const char *tea = book_expense (s->ann, NULL, "{}");

  KASSA_SETTLE (s->ann, s->ben);
  delete_record (s->ann, milk);
  push_changes (s->ann);
  kassa_harness_restore ();

  /* Ann deletes the booking while her create of it waits, and Ben has heard of neither delete. */
  pull_changes (s->ann);
  delete_record (s->ann, tea);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, milk, "deleted", "true");
  assert_field (s->ben, tea, "deleted", "true");
}

static void
test_undo_of_unanswered_create (Fixture *s)
{
  kassa_harness_back_up ();

  const char *id = book_expense (s->ann, kassa_id_derive ("line", NULL).text, "{}");
  push_unanswered (s->ann);
  pull_changes (s->ann);
  kassa_harness_restore ();
  undo_last_step (s->ann);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ann, id, "deleted", "true");
}

static void
test_viewer (Fixture *s)
{
  kassa_harness_set_role (s->ann, 1, KASSA_ROLE_VIEWER);
  kassa_harness_back_up ();

  const char *id = book_expense (s->ann, NULL, "{'note':'first'}");
  edit_record (s->ann, s->lunch, "{'note':'first'}");
  KASSA_SETTLE (s->ann, s->ben);
  kassa_harness_restore ();
  kassa_harness_sync (s->ben);
  assert_field (s->ben, id, "deleted", "false");
  assert_field (s->ben, s->lunch, "note", "'first'");
  edit_record (s->ann, id, "{'note':'second'}");
  edit_record (s->ann, s->lunch, "{'note':'second'}");
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpint (count_queued (s->ben), ==, 0);
  g_assert_cmpstr (describe_conflict (s->ben), ==, "none");
  assert_field (s->ben, s->lunch, "note", "'second'");
  assert_field (s->ben, id, "note", "'second'");
  assert_field (s->ben, id, "deleted", "false");
  g_assert_cmpint (
      query_int (s->ann, "SELECT count (*) FROM records WHERE type = 'proposal' AND NOT deleted"), ==, 0);
}

typedef struct
{
  const char *record;
  const char *answer;
} Decision;

static guint
count_lost_items (KassaBook *book)
{
  g_autoptr (GPtrArray) items = kassa_review_load (kassa_book_get_db (book), G_MAXINT);
  guint count = 0;

  for (guint i = 0; i < items->len; i++)
    count += ((KassaReviewItem *) items->pdata[i])->kind == KASSA_REVIEW_LOST;
  return count;
}

/* The proposed changes, on separate lines. */
static const char *
describe_lost_items (KassaBook *book)
{
  g_autoptr (GPtrArray) items = kassa_review_load (kassa_book_get_db (book), G_MAXINT);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < items->len; i++)
    {
      const KassaReviewItem *item = items->pdata[i];

      if (item->kind == KASSA_REVIEW_LOST)
        g_string_append_printf (lines, "%s%s", lines->len > 0 ? "\n" : "", item->versions[0].value);
    }
  return g_intern_string (lines->str);
}

static gboolean
answer_lost_item (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Decision *decision = data;
  g_autofree char *id = kassa_db_dup_text (
      kassa_transaction_get_db (transaction),
      "SELECT id FROM records WHERE type = 'proposal' AND NOT deleted AND fields ->> 'record' = ?"
      " AND fields -> 'accepted' IS NULL",
      DB_TEXT (decision->record));

  return kassa_review_answer (transaction, id, decision->answer, error);
}

static void
test_only_viewer_has_changes (Fixture *s)
{
  KassaBook *author = kassa_harness_join (s->ann, 2);
  const char *to_delete = book_expense (s->ann, NULL, "{}"), *overwritten = book_expense (s->ann, NULL, "{}");

  kassa_harness_set_role (s->ann, 1, KASSA_ROLE_VIEWER);
  KASSA_SETTLE (s->ann, s->ben, author);
  kassa_harness_back_up ();

  const char *payee = create_record (author, KASSA_RECORD_PAYEE, NULL, "{'name':'Bakery'}");
  g_autofree char *with_payee = g_strdup_printf ("{'payee':'%s'}", payee);
  const char *added = book_expense (author, NULL, with_payee), *rejected = book_expense (author, NULL, "{}");
  edit_record (author, s->lunch, "{'note':'812'}");
  edit_record (author, overwritten, "{'note':'lost'}");
  delete_record (author, to_delete);
  KASSA_SETTLE (author, s->ben);
  kassa_harness_drop (author);

  /* The second restore loses the proposals. */
  for (int i = 0; i < 2; i++)
    {
      kassa_harness_restore ();
      kassa_harness_sync (s->ben);
      kassa_harness_sync (s->ann);
      kassa_harness_sync (s->ben);
      g_assert_cmpuint (count_lost_items (s->ann), ==, 6);
      g_assert_cmpuint (count_lost_items (s->ben), ==, 0);
    }
  g_assert_nonnull (strstr (describe_lost_items (s->ann), "Payee: Bakery"));
  assert_field (s->ann, s->lunch, "note", "'start'");
  assert_field (s->ann, added, "deleted", "absent");
  assert_field (s->ben, s->lunch, "note", "'812'");

  edit_record (s->ann, overwritten, "{'note':'newer'}");
  write_to (s->ann, answer_lost_item, &(Decision){ added, "accept" });
  assert_field (s->ann, payee, "name", "'Bakery'");
  write_to (s->ann, answer_lost_item, &(Decision){ rejected, "discard" });
  g_assert_cmpuint (count_lost_items (s->ann), ==, 3);
  write_to (s->ann, answer_lost_item, &(Decision){ s->lunch, "accept-all" });
  undo_last_step (s->ann);
  assert_field (s->ann, s->lunch, "note", "'start'");
  write_to (s->ann, answer_lost_item, &(Decision){ to_delete, "accept-all" });
  g_assert_cmpstr (describe_lost_items (s->ann), ==, "Note: newer → lost");
  write_to (s->ann, answer_lost_item, &(Decision){ overwritten, "discard" });

  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, s->lunch, "note", "'812'");
  assert_field (s->ben, added, "deleted", "false");
  assert_field (s->ben, rejected, "deleted", "true");
  assert_field (s->ben, to_delete, "deleted", "true");
  assert_field (s->ben, overwritten, "note", "'newer'");
  g_assert_cmpint (count_queued (s->ben), ==, 0);
  g_assert_cmpuint (count_lost_items (s->ann), ==, 0);
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static gboolean
accept_all_of_proposer (KassaTransaction *transaction, gpointer item_id, GError **error)
{
  return kassa_review_answer (transaction, item_id, "accept-all", error);
}

static gboolean
accept_first_item (KassaTransaction *transaction, gpointer unused, GError **error)
{
  g_autoptr (GPtrArray) items = kassa_review_load (kassa_transaction_get_db (transaction), G_MAXINT);

  return accept_all_of_proposer (transaction, ((KassaReviewItem *) items->pdata[0])->id.text, error);
}

static void
accept_all_items (KassaBook *book)
{
  for (int i = 0; i < 8 && count_lost_items (book) > 0; i++)
    write_to (book, accept_first_item, NULL);
  g_assert_cmpuint (count_lost_items (book), ==, 0);
}

typedef enum
{
  OLDER_ACCEPTED_FIRST, /* while the newer proposals are open too */
  NEWER_PROPOSED_LATER, /* after the older ones have been accepted */
  OLDER_PROPOSED_LATER,
} ProposalOrder;

/* Ben has pulled the first version of each booking, and the other viewer the second. */
static void
check_two_viewers (Fixture *s, ProposalOrder order)
{
  KassaBook *author = kassa_harness_join (s->ann, 2), *newer = kassa_harness_join (s->ann, 3);
  const char *reverted = book_expense (s->ann, NULL, "{'note':'start'}");

  kassa_harness_set_role (s->ann, 1, KASSA_ROLE_VIEWER);
  kassa_harness_set_role (s->ann, 3, KASSA_ROLE_VIEWER);
  KASSA_SETTLE (s->ann, s->ben, author, newer);
  kassa_harness_back_up ();

  const char *added = book_expense (author, NULL, "{'note':'first','cleared':true}");
  const char *deleted = book_expense (author, NULL, "{}");
  edit_record (author, s->lunch, "{'note':'first'}");
  edit_record (author, reverted, "{'note':'first'}");
  KASSA_SETTLE (author, s->ben);
  edit_record (author, added, "{'note':'second','cleared':null}");
  edit_record (author, s->lunch, "{'note':'second'}");
  edit_record (author, reverted, "{'note':'start'}");
  delete_record (author, deleted);
  KASSA_SETTLE (author, newer);
  kassa_harness_drop (author);
  kassa_harness_restore ();

  kassa_harness_sync (order == OLDER_PROPOSED_LATER ? newer : s->ben);
  kassa_harness_sync (s->ann);

  g_autofree char *first_item = kassa_db_dup_text (
      kassa_book_get_db (s->ann),
      "SELECT id FROM records WHERE type = 'proposal' AND fields ->> 'record' = ?", DB_TEXT (s->lunch));
  if (order == OLDER_ACCEPTED_FIRST)
    {
      kassa_harness_sync (newer);
      kassa_harness_sync (s->ann);
    }
  write_to (s->ann, accept_all_of_proposer, first_item);
  for (int i = 0; i < 2; i++)
    {
      kassa_harness_sync (s->ann);
      kassa_harness_sync (s->ben);
      kassa_harness_sync (newer);
    }
  kassa_harness_sync (s->ann);
  accept_all_items (s->ann);
  KASSA_SETTLE (s->ann, s->ben, newer);

  assert_field (s->ben, s->lunch, "note", "'second'");
  assert_field (s->ben, added, "note", "'second'");
  assert_field (s->ben, added, "cleared", "null");
  /* A proposal without an effect is deleted unless the one that it reverts has arrived. */
  if (order != OLDER_PROPOSED_LATER)
    {
      assert_field (s->ben, reverted, "note", "'start'");
      assert_field (s->ben, deleted, "deleted", "true");
    }
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
  kassa_harness_drop (newer);
}

static void
test_older_proposal_is_accepted_first (Fixture *s)
{
  check_two_viewers (s, OLDER_ACCEPTED_FIRST);
}

static void
test_newer_proposal_comes_later (Fixture *s)
{
  check_two_viewers (s, NEWER_PROPOSED_LATER);
}

static void
test_older_proposal_comes_later (Fixture *s)
{
  check_two_viewers (s, OLDER_PROPOSED_LATER);
}

static void
test_unreadable_is_not_lacking (Fixture *s)
{
  push_foreign (s->ann, "booking", s->lunch, "edit", "{'note':{'rich':'text'}}");
  kassa_harness_back_up ();
  book_expense (s->ann, NULL, "{}");
  push_foreign (s->ann, "payee", kassa_id_new ().text, "create", "{'name':42}");
  kassa_harness_sync (s->ann);
  kassa_harness_restore ();
  kassa_harness_sync (s->ann);
  g_assert_cmpuint (count_entries (-1), ==, 1);
  g_assert_cmpuint (get_backlog (s->ann).unreadable, ==, 1);
}

static void
test_interrupted (Fixture *s)
{
  kassa_harness_back_up ();
  edit_record (s->ann, s->lunch, "{'note':'first'}");
  push_changes (s->ann);
  kassa_harness_restore ();
  fail_calls ("sync_all", 0, 1, LOSE_RESPONSE);
  edit_record (s->ann, s->lunch, "{'note':'second'}");
  assert_cycle_fails (s->ann, KASSA_SYNC_STEP_PUSH, KASSA_SYNC_ERROR_UNREACHABLE);
  kassa_harness_reopen (&s->ann);
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, s->lunch, "note", "'second'");
  g_assert_cmpstr (describe_conflict (s->ben), ==, "none");

  kassa_harness_restore ();
  KASSA_SETTLE (s->ann, s->ben);
  assert_field (s->ben, s->lunch, "note", "'second'");
}

void
add_recovery_tests (void)
{
  fixture_add ("/recovery/devices-give-back", test_devices_give_back);
  fixture_add ("/recovery/versions-are-handed-out-again", test_versions_are_handed_out_again);
  fixture_add ("/recovery/later-value-stays", test_later_value_stays);
  fixture_add ("/recovery/author-never-syncs-again", test_author_never_syncs_again);
  fixture_add ("/recovery/change-back-holds", test_change_back_holds);
  fixture_add ("/recovery/deletes-hold", test_deletes_hold);
  fixture_add ("/recovery/undo-of-unanswered-create", test_undo_of_unanswered_create);
  fixture_add ("/recovery/viewer", test_viewer);
  fixture_add ("/recovery/only-viewer-has-changes", test_only_viewer_has_changes);
  fixture_add ("/recovery/older-proposal-is-accepted-first", test_older_proposal_is_accepted_first);
  fixture_add ("/recovery/newer-proposal-comes-later", test_newer_proposal_comes_later);
  fixture_add ("/recovery/older-proposal-comes-later", test_older_proposal_comes_later);
  fixture_add ("/recovery/unreadable-is-not-lacking", test_unreadable_is_not_lacking);
  fixture_add ("/recovery/interrupted-and-repeated", test_interrupted);
}
