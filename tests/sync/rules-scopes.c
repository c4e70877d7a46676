/* An account that changes its scope while other devices edit it, or move it too. */

#include "kassa-fixture.h"
#include "store/bookings/kassa-bookings.h"
#include "store/organize/kassa-scope-changes.h"
#include "store/scopes/kassa-published-expenses.h"

typedef struct
{
  KassaBook *ann, *laptop, *ben; /* `laptop` is Ann's second computer */
  const char *joint, *moving;
  const char *anns, *bens; /* private accounts */
  const char *expense;     /* in `moving`, with the note "start" */
} Household;

typedef struct
{
  const char *id;
  KassaScope scope;
} ScopeChange;

static gboolean
run_scope_change (KassaTransaction *transaction, gpointer data, GError **error)
{
  const ScopeChange *change = data;

  return kassa_account_change_scope (transaction, change->id, change->scope, error);
}

static void
make_private (const Household *h, KassaBook *book)
{
  write_to (book, run_scope_change, &(ScopeChange){ h->moving, KASSA_SCOPE_PRIVATE });
}

static void
share_account (const Household *h, KassaBook *book)
{
  write_to (book, run_scope_change, &(ScopeChange){ h->moving, KASSA_SCOPE_HOUSEHOLD });
}

static void
sync_all_devices (const Household *h)
{
  kassa_proxy_set_func (NULL, NULL);
  for (int round = 0; round < 3; round++)
    {
      kassa_harness_sync (h->ann);
      kassa_harness_sync (h->laptop);
      kassa_harness_sync (h->ben);
    }
  g_assert_cmpint (count_queued (h->ann) + count_queued (h->laptop) + count_queued (h->ben), ==, 0);
}

static const char *
add_account (KassaBook *book, const char *name, gboolean is_private)
{
  g_autofree char *json = g_strdup_printf ("{'name':'%s','currency':'EUR','kind':'bank'%s}", name,
                                           is_private ? ",'private':true" : "");

  return create_record (book, KASSA_RECORD_ACCOUNT, NULL, json);
}

/* With a NULL `to_account`, an expense. */
static const char *
add_booking (KassaBook *book, const char *account, const char *to_account, KassaAmount amount)
{
  g_autoptr (KassaDraft) draft = kassa_draft_new ();

  draft->account = kassa_id_from_string (account);
  draft->to_account = kassa_id_from_string (to_account);
  draft->amount = -amount;
  draft->note = g_strdup ("start");
  write_to (book, kassa_draft_save, draft);
  return g_intern_string (draft->id.text);
}

static void
set_money (KassaBook *book, const char *id, const char *account, KassaAmount amount, const char *members)
{
  g_autofree char *json = g_strdup_printf ("{'money':{'account':'%s','amount':%" G_GINT64_FORMAT "%s}}",
                                           account, amount, members);

  edit_record (book, id, json);
}

static gint64
count_postings (KassaBook *book, KassaAmount amount, KassaView view)
{
  return query_int (book, "SELECT count (*) FROM main.postings WHERE abs (amount) = ? AND views & ?",
                    DB_INT (amount), DB_INT (KASSA_VIEW_BIT (view)));
}

static const char *
get_counterpart_id (const char *id)
{
  return g_intern_string (kassa_id_derive_companion (id, "counterpart").text);
}

static char *
drop_private_pushes (KassaExchange *exchange, gpointer household_id)
{
  return g_str_equal (exchange->function, "sync_push") && !strstr (exchange->body, household_id)
             ? NULL
             : kassa_exchange_forward (exchange);
}

static char *
drop_retraction_answers (KassaExchange *exchange, gpointer unused)
{
  g_autofree char *response = kassa_exchange_forward (exchange);

  return strstr (exchange->body, "\"retract\"") ? NULL : g_steal_pointer (&response);
}

static void
push_with_fault (KassaBook *book, char *(*func) (KassaExchange *, gpointer))
{
  kassa_proxy_set_func (func, (gpointer) kassa_book_get_id (book));
  assert_cycle_fails (book, KASSA_SYNC_STEP_PUSH, KASSA_SYNC_ERROR_UNREACHABLE);
  kassa_proxy_set_func (NULL, NULL);
}

static void
check_unused_name_goes_private (const Household *h)
{
  const char *payee = create_record (h->ann, KASSA_RECORD_PAYEE, NULL, "{'name':'Bakery'}");
  g_autofree char *with_payee = g_strdup_printf ("{'payee':'%s'}", payee);

  edit_record (h->ann, h->expense, with_payee);
  sync_all_devices (h);
  edit_record (h->ann, h->expense, "{'payee':null}");
  make_private (h, h->ann);
  kassa_harness_sync (h->ann);
  kassa_harness_sync (h->laptop);
  assert_field (h->laptop, payee, "private", "true");
}

static void
check_transfer_keeps_its_ids (const Household *h)
{
  const char *transfer = add_booking (h->ann, h->joint, h->moving, 300);

  sync_all_devices (h);
  for (int i = 0; i < 3; i++)
    {
      make_private (h, i < 2 ? h->ann : h->laptop);
      share_account (h, i < 2 ? h->ann : h->laptop);
    }
  sync_all_devices (h);
  assert_field (h->ben, transfer, "joined", "null");
  g_assert_cmpint (count_postings (h->ben, 300, KASSA_VIEW_ALL), ==, 2);
  g_assert_cmpint (query_int (h->ben, "SELECT count (*) FROM joins"), ==, 1);

  /* A device that has pulled the counterpart before the transfer separates them. */
  edit_record (h->ben, get_counterpart_id (transfer), "{'joined':null}");
  sync_all_devices (h);
  g_assert_cmpint (count_postings (h->ben, 300, KASSA_VIEW_ALL), ==, 2);

  /* A transfer that is still to be retracted does not take its new counterpart. */
  make_private (h, h->ann);
  push_with_fault (h->ann, drop_private_pushes);
  kassa_harness_sync (h->ben);
  assert_field (h->ben, get_counterpart_id (transfer), "joined", "null");
}

static void
check_expense_is_not_published_twice (const Household *h)
{
  const char *person = create_record (h->ann, KASSA_RECORD_PERSON, NULL, "{'name':'Ann'}");
  g_autofree char *shares =
      g_strdup_printf (",'payer':'%s','shares':[{'person':'%s','amount':-500}]", person, person);

  set_money (h->ann, h->expense, h->moving, -500, shares);
  sync_all_devices (h);
  make_private (h, h->laptop);
  share_account (h, h->laptop);
  make_private (h, h->ann);
  sync_all_devices (h);
  assert_field (h->ben, h->expense, "deleted", "false");
  assert_field (h->ben, kassa_published_expense_get_id (h->expense).text, "deleted", "true");
  g_assert_cmpint (count_postings (h->ben, 500, KASSA_VIEW_HOUSEHOLD), ==, 1);

  make_private (h, h->ann);
  edit_record (h->ann, kassa_published_expense_get_id (h->expense).text, "{'note':'published'}");
  share_account (h, h->ann);
  g_assert_cmpstr (describe_conflict (h->ann), ==, "note: 'start' over 'published'");
}

static void
check_edit_after_unanswered_create (const Household *h)
{
  const char *id = add_booking (h->ben, h->moving, NULL, 700);

  push_unanswered (h->ben);
  edit_record (h->ben, id, "{'note':'later'}");
  kassa_harness_sync (h->ann);
  make_private (h, h->ann);
  sync_all_devices (h);
  g_assert_cmpstr (describe_conflict (h->ann), ==, "note: 'start' over 'later'");
}

static void
check_edit_of_deleted_private_copy (const Household *h)
{
  edit_record (h->ben, h->expense, "{'note':'ben'}");
  edit_record (h->ann, h->expense, "{'note':'ann'}");
  make_private (h, h->ann);
  delete_record (h->ann, h->expense);
  kassa_harness_sync (h->ben);
  pull_changes (h->ann);
  sync_all_devices (h);
  g_assert_cmpstr (describe_conflict (h->ann), ==, "deleted: true over false; note: 'ann' over 'ben'");
}

/* The private book still has the copy from before the account was shared. */
static void
check_move_replaces_outdated_copy (const Household *h)
{
  make_private (h, h->ann);
  sync_all_devices (h);
  share_account (h, h->laptop);
  push_with_fault (h->laptop, drop_private_pushes);
  pull_changes (h->ann);
  edit_record (h->ann, h->expense, "{'note':'newer'}");
  kassa_harness_sync (h->ann);
  make_private (h, h->ann);
  make_private (h, h->laptop);
  share_account (h, h->laptop);
  push_with_fault (h->laptop, drop_private_pushes);
  pull_changes (h->ann);
  sync_all_devices (h);
  assert_field (h->laptop, h->expense, "note", "'newer'");
}

static void
check_copy_created_after_retraction (const Household *h)
{
  make_private (h, h->ann);
  sync_all_devices (h);
  share_account (h, h->laptop);
  edit_record (h->laptop, h->expense, "{'note':'laptop'}");
  share_account (h, h->ann);
  edit_record (h->ann, h->expense, "{'note':'ann'}");
  kassa_harness_sync (h->ann);
  make_private (h, h->ann);
  push_with_fault (h->ann, drop_retraction_answers);
  push_with_fault (h->laptop, drop_private_pushes);
  sync_all_devices (h);
  g_assert_cmpstr (describe_conflict (h->ann), ==, "note: 'laptop' over 'ann'");
}

static void
check_both_members_move_a_booking (const Household *h)
{
  set_money (h->ben, h->expense, h->bens, -100, "");
  make_private (h, h->ann);
  kassa_harness_sync (h->ben);
  sync_all_devices (h);
  g_assert_cmpstr (describe_conflict (h->laptop), ==, "deleted: false over true");
  g_assert_cmpstr (describe_conflict (h->ben), ==, "none");
}

static void
check_move_while_tombstone_waits (const Household *h)
{
  set_money (h->ben, h->expense, h->bens, -100, "");
  kassa_harness_sync (h->ben);
  edit_record (h->ann, h->anns, "{'name':'Renamed'}");
  kassa_proxy_set_func (drop_private_pushes, (gpointer) kassa_book_get_id (h->ann));
  assert_cycle_fails (h->ann, KASSA_SYNC_STEP_BOTH, KASSA_SYNC_ERROR_UNREACHABLE);
  make_private (h, h->ann);
  sync_all_devices (h);
  g_assert_cmpstr (describe_conflict (h->laptop), ==, "deleted: false over true");
}

static char *
drop_private_push_answers (KassaExchange *exchange, gpointer household_id)
{
  g_autofree char *response = kassa_exchange_forward (exchange);

  return g_str_equal (exchange->function, "sync_push") && !strstr (exchange->body, household_id)
             ? NULL
             : g_steal_pointer (&response);
}

/* The create is a replay, and the other computer has retracted its record from the private book meanwhile. */
static void
check_replayed_move_keeps_booking (const Household *h)
{
  make_private (h, h->ann);
  push_with_fault (h->ann, drop_private_push_answers);
  kassa_harness_sync (h->laptop);
  share_account (h, h->laptop);
  kassa_harness_sync (h->laptop);
  push_changes (h->ann);
  assert_field (h->ann, h->moving, "deleted", "false");
  sync_all_devices (h);
  assert_field (h->ann, h->expense, "deleted", "false");
  assert_field (h->laptop, h->expense, "deleted", "false");
}

static void
save_edit (KassaBook *book, const char *id, KassaAmount amount, const char *note)
{
  g_autoptr (KassaDraft) draft = kassa_draft_load (kassa_book_get_db (book), id, NULL);

  if (amount != 0)
    {
      draft->amount = amount;
      draft->to_amount = 0;
    }
  g_set_str (&draft->note, note);
  write_to (book, kassa_draft_save, draft);
}

static void
check_sides_that_differ (const Household *h)
{
  const char *transfer = add_booking (h->ann, h->joint, h->moving, 300);
  g_autofree char *link = g_strdup_printf (",'counterpart':{'booking':'%s','account':'%s','amount':-300}",
                                           get_counterpart_id (transfer), h->joint);

  for (const KassaAmount *amount = (const KassaAmount[]){ 400, -300, 0 }; *amount; amount++)
    {
      make_private (h, h->ann);
      set_money (h->ann, transfer, h->moving, *amount, link);
      save_edit (h->ann, transfer, 0, "edited");
      share_account (h, h->ann);
      assert_field (h->ann, get_counterpart_id (transfer), "joined", "null");
      g_assert_cmpint (
          query_int (h->ann, "SELECT amount FROM main.postings WHERE booking = ?", DB_KEY (transfer)), ==,
          *amount);
    }
}

/* Ben's transfer outlives the account on his device, until its side there has been sent. */
static void
check_transfer_with_erased_account (const Household *h)
{
  const char *transfer = add_booking (h->ben, h->moving, h->bens, 300);

  make_private (h, h->ann);
  kassa_harness_sync (h->ann);
  pull_changes (h->ben);
  assert_field (h->ben, h->moving, "name", "absent");
  save_edit (h->ben, transfer, -600, "doubled");
  g_assert_cmpint (count_postings (h->ben, 600, KASSA_VIEW_MINE), ==, 1);
}

static void
check_pair_arrives_in_one_scope (const Household *h)
{
  const char *transfer = add_booking (h->ann, h->moving, h->anns, 300);

  make_private (h, h->laptop);
  push_with_fault (h->ann, drop_private_pushes);
  kassa_harness_sync (h->laptop);
  push_changes (h->ann);
  kassa_harness_sync (h->laptop);
  g_assert_cmpint (
      query_int (h->laptop, "SELECT count (*) FROM main.transfers WHERE booking = ?", DB_KEY (transfer)), ==,
      1);
  share_account (h, h->laptop);
  sync_all_devices (h);
  g_assert_cmpint (count_postings (h->ann, 300, KASSA_VIEW_ALL), ==, 2);
  g_assert_cmpint (count_postings (h->ben, 300, KASSA_VIEW_ALL), ==, 1);
}

static void
check_former_counterpart_stays_private (const Household *h)
{
  const char *transfer = add_booking (h->ann, h->joint, h->moving, 300),
             *former = get_counterpart_id (transfer);

  make_private (h, h->ann);
  share_account (h, h->ann);
  edit_record (h->ann, former, "{'joined':null}");
  set_money (h->ann, former, h->anns, -900, "");
  edit_record (h->ann, former, "{'note':'secret'}");
  make_private (h, h->ann);
  sync_all_devices (h);
  assert_field (h->ben, former, "note", "absent");
  g_assert_cmpint (count_postings (h->ben, 300, KASSA_VIEW_ALL), ==, 1);
  g_assert_cmpint (count_postings (h->ann, 900, KASSA_VIEW_MINE), ==, 1);
}

static void
check_waiting_transfer_edit_is_separated (const Household *h)
{
  const char *transfer = add_booking (h->ann, h->moving, h->joint, 300);

  sync_all_devices (h);
  save_edit (h->laptop, transfer, -600, "doubled");
  make_private (h, h->ann);
  kassa_harness_sync (h->ann);
  pull_changes (h->laptop);
  sync_all_devices (h);
  g_assert_cmpint (count_postings (h->ann, 600, KASSA_VIEW_MINE), ==, 1);
  g_assert_cmpint (count_postings (h->ben, 600, KASSA_VIEW_HOUSEHOLD), ==, 1);
}

/* The late edit reaches the transfer in the pull that finds it in a private account. */
static void
check_late_edit_of_misplaced_transfer (const Household *h)
{
  const char *transfer = add_booking (h->laptop, h->joint, h->moving, 300);

  make_private (h, h->laptop);
  share_account (h, h->laptop);
  kassa_harness_sync (h->laptop);
  push_foreign (h->laptop, "booking", get_counterpart_id (transfer), "edit", "{'note':'late'}");
  make_private (h, h->ann);
  pull_changes (h->ann);
  sync_all_devices (h);
  assert_field (h->ann, transfer, "private", "true");
  g_assert_cmpint (count_postings (h->ann, 300, KASSA_VIEW_ALL), ==, 2);
}

static void
check_edit_of_pair_in_shared_account (const Household *h)
{
  make_private (h, h->ann);
  sync_all_devices (h);

  const char *transfer = add_booking (h->laptop, h->joint, h->moving, 300);
  kassa_harness_sync (h->laptop);
  share_account (h, h->ann);
  kassa_harness_sync (h->ann);
  save_edit (h->ann, transfer, 0, "edited");
  assert_field (h->ann, get_counterpart_id (transfer), "deleted", "false");
  sync_all_devices (h);
  assert_field (h->ben, transfer, "note", "'edited'");
  g_assert_cmpint (count_postings (h->ben, 300, KASSA_VIEW_ALL), ==, 2);
}

/* Both books get a copy with the count 2. */
static void
check_copies_with_one_count (const Household *h)
{
  make_private (h, h->ann);
  sync_all_devices (h);
  set_money (h->laptop, h->expense, h->joint, -100, "");
  edit_record (h->laptop, h->expense, "{'note':'shared'}");
  push_with_fault (h->laptop, drop_private_pushes);
  edit_record (h->ann, h->expense, "{'note':'private','scope_version':2}");
  push_changes (h->ann);
  sync_all_devices (h);
  g_assert_nonnull (strstr (describe_conflict (h->ann), "'private'"));
  g_assert_nonnull (strstr (describe_conflict (h->ann), "'shared'"));
  g_assert_cmpstr (describe_conflict (h->ben), ==, "none");
}

static void
check_edit_of_booking_in_trash (const Household *h)
{
  edit_record (h->ben, h->expense, "{'note':'ben'}");
  delete_record (h->ann, h->expense);
  kassa_harness_sync (h->ann);
  pull_changes (h->ben);
  make_private (h, h->ann);
  sync_all_devices (h);
  g_assert_cmpstr (describe_conflict (h->ann), ==, "note: 'start' over 'ben'");
}

/* In each case the laptop's waiting edit covers a value that it has pulled since. */
static void
check_move_keeps_displaced_value (const Household *h)
{
  make_private (h, h->ann);
  sync_all_devices (h);
  edit_record (h->laptop, h->expense, "{'note':'laptop'}");
  edit_record (h->ann, h->expense, "{'note':'ann'}");
  kassa_harness_sync (h->ann);
  pull_changes (h->laptop);
  share_account (h, h->laptop);
  sync_all_devices (h);
  g_assert_cmpstr (describe_conflict (h->ann), ==, "note: 'laptop' over 'ann'");
  g_assert_cmpstr (describe_conflict (h->ben), ==, "none");

  edit_record (h->laptop, h->expense, "{'note':'second'}");
  edit_record (h->ben, h->expense, "{'note':'ben'}");
  kassa_harness_sync (h->ben);
  pull_changes (h->laptop);
  set_money (h->laptop, h->expense, h->anns, -100, "");
  sync_all_devices (h);
  g_assert_nonnull (strstr (describe_conflict (h->ann), "note: 'second' over 'ben'"));
  g_assert_cmpint (query_int (h->ben, "SELECT count (*) FROM records WHERE type = 'conflict'"), ==, 0);
}

static void
check_moved_booking_stays_private (const Household *h)
{
  set_money (h->ben, h->expense, h->bens, -100, "");
  edit_record (h->ben, h->expense, "{'note':'secret'}");
  make_private (h, h->ann);
  share_account (h, h->ann);
  sync_all_devices (h);
  assert_field (h->ann, h->expense, "note", "absent");
  assert_field (h->ben, h->expense, "note", "'secret'");
  assert_field (h->ben, h->expense, "private", "true");
}

static void
check_second_move_keeps_covered_value (const Household *h)
{
  make_private (h, h->ann);
  edit_record (h->ben, h->expense, "{'note':'ben'}");
  share_account (h, h->ann);
  kassa_harness_sync (h->ben);
  pull_changes (h->ann);
  make_private (h, h->ann);
  sync_all_devices (h);
  g_assert_cmpstr (describe_conflict (h->ann), ==, "note: 'start' over 'ben'");
}

static const struct
{
  const char *path;
  void (*check) (const Household *h);
} cases[] = {
  { "/scopes/unused-name-goes-private", check_unused_name_goes_private },
  { "/scopes/transfer-keeps-its-ids", check_transfer_keeps_its_ids },
  { "/scopes/expense-is-not-published-twice", check_expense_is_not_published_twice },
  { "/scopes/edit-after-unanswered-create", check_edit_after_unanswered_create },
  { "/scopes/edit-of-deleted-private-copy", check_edit_of_deleted_private_copy },
  { "/scopes/move-replaces-outdated-copy", check_move_replaces_outdated_copy },
  { "/scopes/copy-created-after-retraction", check_copy_created_after_retraction },
  { "/scopes/both-members-move-a-booking", check_both_members_move_a_booking },
  { "/scopes/former-counterpart-stays-private", check_former_counterpart_stays_private },
  { "/scopes/waiting-transfer-edit-is-separated", check_waiting_transfer_edit_is_separated },
  { "/scopes/move-while-tombstone-waits", check_move_while_tombstone_waits },
  { "/scopes/replayed-move-keeps-booking", check_replayed_move_keeps_booking },
  { "/scopes/late-edit-of-misplaced-transfer", check_late_edit_of_misplaced_transfer },
  { "/scopes/edit-of-pair-in-shared-account", check_edit_of_pair_in_shared_account },
  { "/scopes/copies-with-one-count", check_copies_with_one_count },
  { "/scopes/edit-of-booking-in-trash", check_edit_of_booking_in_trash },
  { "/scopes/move-keeps-displaced-value", check_move_keeps_displaced_value },
  { "/scopes/moved-booking-stays-private", check_moved_booking_stays_private },
  { "/scopes/second-move-keeps-covered-value", check_second_move_keeps_covered_value },
  { "/scopes/sides-that-differ", check_sides_that_differ },
  { "/scopes/transfer-with-erased-account", check_transfer_with_erased_account },
  { "/scopes/pair-arrives-in-one-scope", check_pair_arrives_in_one_scope },
};

/* Runs the case that has the current test's path. */
static void
run_case (Fixture *s)
{
  Household h = { s->ann, kassa_harness_add_device (s->ann, 0), s->ben };

  h.joint = add_account (h.ann, "Joint", FALSE);
  h.moving = add_account (h.ann, "Moving", FALSE);
  h.anns = add_account (h.ann, "Ann", TRUE);
  h.bens = add_account (h.ben, "Ben", TRUE);
  h.expense = add_booking (h.ann, h.moving, NULL, 100);
  sync_all_devices (&h);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    if (g_str_equal (cases[i].path, g_test_get_path ()))
      cases[i].check (&h);
  kassa_harness_drop (h.laptop);
}

void
add_scope_tests (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    fixture_add (cases[i].path, run_case);
}
