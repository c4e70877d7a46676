#include "kassa-test-book.h"

#include "model/kassa-error.h"
#include "store/accounts/kassa-accounts.h"
#include "store/activity/kassa-history.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/kassa-store.h"
#include "store/organize/kassa-named-record-operations.h"
#include "store/people/kassa-people.h"
#include "store/reimbursements/kassa-reimbursements.h"
#include "store/schedules/kassa-schedules.h"

typedef struct
{
  KassaBook *book;
  KassaDb *db;
  KassaId giro, cash;
} Fixture;

static void
set_up (Fixture *f, gconstpointer data)
{
  f->book = test_book_new ("EUR");
  f->db = kassa_book_get_db (f->book);
  f->giro = test_book_add_account (f->book, "Giro", "EUR");
  f->cash = test_book_add_account (f->book, "Cash", "EUR");
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  g_assert_true (kassa_db_check (f->db, NULL));
  g_assert_finalize_object (f->book);
}

static KassaId
add_expense (Fixture *f, KassaAmount amount, char *payee, char *category)
{
  return test_book_save (
      f->book,
      &(KassaDraft){
          .date = 20270102, .account = f->giro, .amount = -amount, .payee = payee, .category = category });
}

static KassaId
add_withdrawal (Fixture *f, KassaAmount amount)
{
  return test_book_save (f->book, &(KassaDraft){ .date = 20270102,
                                                 .account = f->giro,
                                                 .amount = -amount,
                                                 .to_account = f->cash,
                                                 .to_amount = amount });
}

static void
test_undo_and_redo (Fixture *f, gconstpointer data)
{
  KassaId id = add_expense (f, 100, "Bakery", NULL);
  g_autoptr (KassaDraft) draft = kassa_draft_load (f->db, id.text, NULL);
  const KassaAmount balances[] = { 0, -100, -250, 0 };

  draft->amount = -250;
  test_book_save (f->book, draft);
  test_book_delete (f->book, KASSA_RECORD_BOOKING, id.text);
  for (int step = 2; step >= 0; step--)
    {
      test_book_undo (f->book);
      g_assert_cmpint (test_book_get_balance (f->book, f->giro.text), ==, balances[step]);
    }
  g_assert_cmpstr (kassa_names_find (f->db, KASSA_RECORD_PAYEE, "Bakery").text, ==, "");
  for (int step = 1; step <= 3; step++)
    {
      test_book_redo (f->book);
      g_assert_cmpint (test_book_get_balance (f->book, f->giro.text), ==, balances[step]);
    }
  g_assert_null (kassa_book_get_redo_label (f->book));

  test_book_undo (f->book);
  add_expense (f, 1, NULL, NULL);
  g_assert_null (kassa_book_get_redo_label (f->book));
}

static void
test_stale_editor_writes_only_its_fields (Fixture *f, gconstpointer data)
{
  KassaId id = add_expense (f, 100, "Bakery", "Groceries");
  g_autoptr (KassaDraft) first = kassa_draft_load (f->db, id.text, NULL);
  g_autoptr (KassaDraft) second = kassa_draft_load (f->db, id.text, NULL);

  first->amount = -120;
  g_set_str (&first->tags, "b, a,B,");
  g_set_str (&second->note, "Rolls");
  test_book_save (f->book, first);
  test_book_save (f->book, second);

  g_autoptr (KassaDraft) saved = kassa_draft_load (f->db, id.text, NULL);
  g_assert_cmpint (saved->amount, ==, -120);
  g_assert_cmpstr (saved->tags, ==, "b, a");
  g_assert_cmpstr (saved->note, ==, "Rolls");
  g_assert_cmpstr (saved->category, ==, "Groceries");
}

static void
test_transfer_is_one_booking (Fixture *f, gconstpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaDraft) draft = kassa_draft_load (f->db, add_withdrawal (f, 5000).text, NULL);

  g_assert_cmpint (test_book_get_balance (f->book, f->giro.text), ==, -5000);
  g_assert_cmpint (test_book_get_balance (f->book, f->cash.text), ==, 5000);

  draft->to_amount = 4999;
  g_assert_false (kassa_book_write (f->book, NULL, kassa_draft_save, draft, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_INVALID);

  draft->to_account = (KassaId){ "" };
  test_book_save (f->book, draft);
  g_assert_cmpint (test_book_get_balance (f->book, f->giro.text), ==, -5000);
  g_assert_cmpint (test_book_get_balance (f->book, f->cash.text), ==, 0);
}

static gboolean
delete_account (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_record_delete (transaction, KASSA_RECORD_ACCOUNT, id, error);
}

static void
test_deleting_an_account_leaves_other_balances (Fixture *f, gconstpointer data)
{
  add_expense (f, 100, NULL, NULL);
  add_withdrawal (f, 5000);
  test_book_write (f->book, delete_account, f->giro.text);

  g_autoptr (GPtrArray) accounts = kassa_accounts_load (f->db);
  g_assert_cmpuint (accounts->len, ==, 1);
  g_assert_cmpint (((KassaAccount *) accounts->pdata[0])->balance, ==, 5000);

  test_book_undo (f->book);
  g_assert_cmpint (test_book_get_balance (f->book, f->giro.text), ==, -5100);
  g_assert_cmpint (test_book_get_balance (f->book, f->cash.text), ==, 5000);
}

static void
test_schedules_go_with_their_account (Fixture *f, gconstpointer data)
{
  KassaDraft savings = { .account = f->giro, .amount = -50, .to_account = f->cash, .to_amount = 50 };
  KassaDraft rent = { .account = f->giro, .amount = -800 };
  KassaRecurrence monthly = { 20270102, 1, KASSA_UNIT_MONTH };

  test_book_write (f->book, kassa_schedule_draft_save,
                   &(KassaScheduleDraft){ .rule = monthly, .booking = &savings });
  test_book_write (f->book, kassa_schedule_draft_save,
                   &(KassaScheduleDraft){ .rule = monthly, .booking = &rent });
  test_book_write (f->book, delete_account, f->cash.text);

  g_autoptr (GPtrArray) left = kassa_schedules_load (f->db);
  g_assert_cmpuint (left->len, ==, 1);
  g_assert_cmpint (((KassaOccurrence *) left->pdata[0])->amount, ==, -800);

  test_book_undo (f->book);
  g_autoptr (GPtrArray) restored = kassa_schedules_load (f->db);
  g_assert_cmpuint (restored->len, ==, 2);
}

static void
test_money_never_drops_out (Fixture *f, gconstpointer data)
{
  KassaAmount total = 0;

  add_expense (f, 100, NULL, NULL);
  test_book_delete (f->book, KASSA_RECORD_ACCOUNT, f->giro.text);
  test_book_save (f->book, &(KassaDraft){ .date = 20270102, .account = kassa_id_new (), .amount = -7 });

  g_autoptr (GPtrArray) accounts = kassa_accounts_load (f->db);
  for (guint i = 0; i < accounts->len; i++)
    total += ((const KassaAccount *) accounts->pdata[i])->balance;
  g_assert_cmpint (total, ==, -107);
}

static gboolean
confirm_balance (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_account_confirm_balance (transaction, id, 1000, 20270102, error);
}

static void
test_confirmed_balance_leaves_later_bookings (Fixture *f, gconstpointer data)
{
  add_expense (f, 100, NULL, NULL);
  test_book_save (f->book, &(KassaDraft){ .date = 20270103, .account = f->giro, .amount = -30 });
  test_book_write (f->book, confirm_balance, f->giro.text);
  g_assert_cmpint (test_book_get_balance (f->book, f->giro.text), ==, 970);
}

static gboolean
rename_payee (KassaTransaction *transaction, gpointer id, GError **error)
{
  g_autoptr (JsonObject) changes = kassa_json_new_strings ("name", "Corner Shop", NULL);

  return kassa_transaction_edit (transaction, KASSA_RECORD_PAYEE, id, changes, NULL, error);
}

static void
test_names_derive_their_ids (Fixture *f, gconstpointer data)
{
  KassaId first = kassa_id_derive ("payee", "bakery", "0", NULL);

  add_expense (f, 1, " BAKERY ", NULL);
  g_assert_cmpstr (kassa_names_find (f->db, KASSA_RECORD_PAYEE, "Bakery").text, ==, first.text);

  test_book_delete (f->book, KASSA_RECORD_PAYEE, first.text);
  add_expense (f, 1, "bakery", NULL);
  g_assert_cmpstr (kassa_names_find (f->db, KASSA_RECORD_PAYEE, "Bakery").text, ==, first.text);

  test_book_write (f->book, rename_payee, first.text);
  add_expense (f, 1, "Bakery", NULL);
  g_assert_cmpstr (kassa_names_find (f->db, KASSA_RECORD_PAYEE, "Bakery").text, ==,
                   kassa_id_derive ("payee", "bakery", "1", NULL).text);
}

static void
test_payee_brings_its_habit (Fixture *f, gconstpointer data)
{
  KassaPayeeDefaults defaults;

  add_expense (f, 1, "Market", "Groceries");
  add_expense (f, 1, "Market", "Groceries");
  add_expense (f, 1, "Market", "Gifts");
  add_expense (f, 1, "Marina", NULL);
  add_expense (f, 1, "Supermarket", NULL);
  g_assert_true (kassa_bookings_get_payee_defaults (
      f->db, kassa_names_find (f->db, KASSA_RECORD_PAYEE, "market").text, &defaults));
  g_assert_cmpstr (defaults.category.text, ==,
                   kassa_names_find (f->db, KASSA_RECORD_CATEGORY, "Groceries").text);
  g_assert_cmpstr (defaults.account.text, ==, f->giro.text);

  g_auto (GStrv) names = kassa_names_complete (f->db, KASSA_RECORD_PAYEE, "mar", 5);
  g_assert_cmpstrv (names, ((const char *[]){ "Market", "Marina", "Supermarket", NULL }));
}

static void
test_history (Fixture *f, gconstpointer data)
{
  KassaId id = add_expense (f, 100, "Bakery", NULL);
  g_autoptr (KassaDraft) draft = kassa_draft_load (f->db, id.text, NULL);

  g_set_str (&draft->note, "Rolls");
  test_book_save (f->book, draft);
  test_book_delete (f->book, KASSA_RECORD_BOOKING, id.text);

  g_autoptr (GPtrArray) events = kassa_history_load (f->db, id.text);
  KassaEvent **event = (KassaEvent **) events->pdata;
  g_assert_cmpuint (events->len, ==, 3);
  g_assert_cmpint (event[0]->kind, ==, KASSA_EVENT_DELETED);
  g_assert_cmpstr (event[1]->changes, ==, "Note: (none) → Rolls");
  g_assert_cmpint (event[2]->kind, ==, KASSA_EVENT_CREATED);
  g_assert_cmpstr (event[2]->who, ==, "You");
}

static void
test_history_folds_a_run (Fixture *f, gconstpointer data)
{
  for (int i = 0; i < 9; i++)
    add_expense (f, 1, "Bakery", NULL);

  g_autoptr (GPtrArray) events = kassa_history_load (f->db, NULL);
  g_assert_cmpuint (((KassaEvent *) events->pdata[0])->n_alike, ==, 8);
  g_assert_cmpint (((KassaEvent *) events->pdata[1])->type, ==, KASSA_RECORD_ACCOUNT);

  g_autoptr (GListModel) list = kassa_history_list_new (f->book, NULL, 1);
  g_autoptr (KassaItem) item = g_list_model_get_item (list, 0);
  g_assert_cmpuint (g_list_model_get_n_items (list), ==, 1);
  g_assert_cmpuint (((const KassaEvent *) kassa_item_get_row (item))->n_alike, ==, 8);
}

static gboolean
mark_reimbursable (KassaTransaction *transaction, gpointer booking, GError **error)
{
  return kassa_reimbursement_save (transaction, booking, &(KassaReimbursementDraft){ 0 }, error);
}

static void
increment_count (guint *count)
{
  (*count)++;
}

static void
test_reimbursement_list_follows_only_its_bookings (Fixture *f, gconstpointer data)
{
  KassaId id = add_expense (f, 100, "Hotel", NULL);
  g_autoptr (GListModel) list = kassa_reimbursement_list_new (f->book);
  guint reload_count = 0;

  test_book_write (f->book, mark_reimbursable, id.text);
  g_signal_connect_swapped (list, "reloaded", G_CALLBACK (increment_count), &reload_count);
  add_expense (f, 5, "Hotel", NULL);
  g_assert_cmpuint (reload_count, ==, 0);

  g_autoptr (KassaItem) item = g_list_model_get_item (list, 0);
  g_autoptr (KassaDraft) draft = kassa_draft_load (f->db, id.text, NULL);
  draft->date = 20270101;
  test_book_save (f->book, draft);
  g_assert_cmpint (((const KassaReimbursement *) kassa_item_get_row (item))->expense.date, ==, 20270101);
  test_book_delete (f->book, KASSA_RECORD_BOOKING, id.text);
  g_assert_cmpuint (g_list_model_get_n_items (list), ==, 0);
}

static gboolean
save_shared_split (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaDraft *draft = data;
  g_autoptr (KassaAccount) account =
      kassa_account_load (kassa_transaction_get_db (transaction), draft->account.text, error);
  KassaAccountDraft owned = kassa_account_to_draft (account);
  KassaId partner;

  g_assert_true (kassa_people_add (transaction, "Ann", &owned.owner, error));
  g_assert_true (kassa_people_add (transaction, "Ben", &partner, error));
  kassa_draft_add_share (draft, owned.owner.text, 1, 0);
  kassa_draft_add_share (draft, partner.text, 1, 0);
  return kassa_account_save (transaction, &owned, error) && kassa_draft_save (transaction, draft, error);
}

static void
assert_debt (Fixture *f, KassaAmount expected)
{
  g_autoptr (GPtrArray) debts = kassa_debts_load (f->db);

  g_assert_cmpuint (debts->len, ==, 1);
  g_assert_cmpint (((KassaDebt *) debts->pdata[0])->amount, ==, expected);
}

static void
test_deleting_an_account_of_a_split (Fixture *f, gconstpointer data)
{
  KassaId savings = test_book_add_account (f->book, "Savings", "EUR");
  const KassaId *accounts[] = { &f->giro, &f->cash, &savings };
  const KassaAmount balances[] = { -10000, 2000, 3000 };
  g_autoptr (KassaDraft) draft = kassa_draft_new ();

  draft->account = f->giro;
  draft->amount = -10000;
  kassa_draft_add_transfer_split (draft, -2000, f->cash.text, NULL, NULL);
  kassa_draft_add_split (draft, -5000, "Groceries", NULL);
  kassa_draft_add_transfer_split (draft, -3000, savings.text, NULL, NULL);
  test_book_write (f->book, save_shared_split, draft);

  for (guint deleted = 0; deleted < G_N_ELEMENTS (accounts); deleted++)
    {
      assert_debt (f, 2500);
      test_book_delete (f->book, KASSA_RECORD_ACCOUNT, accounts[deleted]->text);
      for (guint i = 0; i < G_N_ELEMENTS (accounts); i++)
        if (i != deleted)
          g_assert_cmpint (test_book_get_balance (f->book, accounts[i]->text), ==, balances[i]);
      if (deleted > 0)
        assert_debt (f, 2500);
      test_book_undo (f->book);
      g_assert_cmpint (test_book_get_balance (f->book, accounts[deleted]->text), ==, balances[deleted]);
    }
}

#define ADD(name, func) g_test_add ("/bookings/" name, Fixture, NULL, set_up, func, tear_down)

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  ADD ("undo-and-redo", test_undo_and_redo);
  ADD ("stale-editor-writes-only-its-fields", test_stale_editor_writes_only_its_fields);
  ADD ("transfer-is-one-booking", test_transfer_is_one_booking);
  ADD ("deleting-an-account-leaves-other-balances", test_deleting_an_account_leaves_other_balances);
  ADD ("deleting-an-account-of-a-split", test_deleting_an_account_of_a_split);
  ADD ("schedules-go-with-their-account", test_schedules_go_with_their_account);
  ADD ("money-never-drops-out", test_money_never_drops_out);
  ADD ("confirmed-balance-leaves-later-bookings", test_confirmed_balance_leaves_later_bookings);
  ADD ("names-derive-their-ids", test_names_derive_their_ids);
  ADD ("payee-brings-its-habit", test_payee_brings_its_habit);
  ADD ("history", test_history);
  ADD ("history-folds-a-run", test_history_folds_a_run);
  ADD ("reimbursement-list-follows-only-its-bookings", test_reimbursement_list_follows_only_its_bookings);
  return g_test_run ();
}
