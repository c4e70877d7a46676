#include "kassa-member.h"

#include "formats/kassa-reader.h"
#include "import/kassa-import.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-make-transfer.h"
#include "store/bookings/kassa-reconcile.h"
#include "store/budget/kassa-budget.h"
#include "store/organize/kassa-named-record-operations.h"
#include "store/people/kassa-people.h"
#include "store/review/kassa-review.h"
#include "store/schedules/kassa-schedules.h"

/* The arguments of a write. Each function uses some of them. */
typedef struct
{
  KassaRecordType type;
  const char *id, *text;
  KassaDate date;
  gboolean flag;
} Arguments;

static void
write_book (KassaBook *book, KassaWriteFunc func, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  kassa_book_write (book, "Edit", func, (gpointer) data, &error);
  g_assert_no_error (error);
}

static KassaId
resolve_id (KassaDb *db, const KassaId *id)
{
  return kassa_aliases_resolve (db, id->text);
}

static char *
dup_name (KassaDb *db, const KassaId *id)
{
  return kassa_names_dup (db, resolve_id (db, id).text);
}

static void
set_details (KassaDb *db, const Household *household, const Payment *payment, KassaDraft *draft)
{
  g_autofree char *category =
      payment->category != NONE ? dup_name (db, &household->categories[payment->category]) : NULL;

  g_set_str (&draft->category, payment->split_amount ? NULL : category);
  if (payment->split_amount && !draft->splits)
    {
      g_autofree char *second = dup_name (db, &household->categories[payment->split_category]);

      kassa_draft_add_split (draft, draft->amount + payment->split_amount, category, NULL);
      kassa_draft_add_split (draft, -payment->split_amount, second, NULL);
    }
  if (payment->is_shared && !draft->shares)
    {
      gboolean uses_nickname = payment->account == ACCOUNT_CARD && payment->day % 2;

      kassa_draft_add_share (draft, household->people[0].text, 1, 0);
      kassa_draft_add_share (
          draft, resolve_id (db, uses_nickname ? &household->nickname : &household->people[1]).text, 1, 0);
    }
}

static KassaDraft *
new_draft (KassaDb *db, const Household *household, const Payment *payment, gint64 amount)
{
  KassaDraft *draft = kassa_draft_new ();

  draft->date = bank_get_date (payment->day);
  draft->account = resolve_id (db, &household->accounts[payment->account]);
  draft->amount = -amount;
  if (payment->to_account != NONE)
    {
      draft->to_account = resolve_id (db, &household->accounts[payment->to_account]);
      draft->to_amount = amount;
    }
  g_set_str (&draft->payee, payment->payee ? payment->payee->name : NULL);
  set_details (db, household, payment, draft);
  return draft;
}

static gboolean
add_accounts (KassaTransaction *transaction, Household *household, GError **error)
{
  for (int i = 0; i < N_ACCOUNTS; i++)
    {
      int owner = true_month_get_owner (i);
      KassaAccountDraft draft = { .name = true_month_account_names[i],
                                  .currency = kassa_currency_lookup ("EUR", NULL),
                                  .kind = i >= N_BANK_ACCOUNTS   ? KASSA_ACCOUNT_CASH
                                          : i == ACCOUNT_CARD    ? KASSA_ACCOUNT_CARD
                                          : i == ACCOUNT_SAVINGS ? KASSA_ACCOUNT_SAVINGS
                                                                 : KASSA_ACCOUNT_BANK,
                                  .number = bank_get_iban (i),
                                  .owner = owner != NONE ? household->people[owner] : (KassaId){ "" } };

      if (!kassa_account_save (transaction, &draft, error)
          || !kassa_account_confirm_balance (transaction, draft.id.text, household->month.openings[i],
                                             bank_get_date (0), error))
        return FALSE;
      household->accounts[i] = draft.id;
      household->account_groups[i] = i;
    }
  return TRUE;
}

static gboolean
add_categories (KassaTransaction *transaction, Household *household, GError **error)
{
  for (int i = 0; i < N_CATEGORIES; i++)
    {
      KassaCategory category = { .name = (char *) true_month_category_names[i] };

      if (!kassa_category_save (transaction, &category, error)
          || !kassa_budget_assign (
              transaction, category.id.text,
              kassa_budget_get_period (kassa_transaction_get_db (transaction), bank_get_date (1)),
              household->month.budgets[i], error))
        return FALSE;
      household->categories[i] = category.id;
      household->category_groups[i] = i;
    }
  return TRUE;
}

static gboolean
fill_book (KassaTransaction *transaction, gpointer data, GError **error)
{
  Household *household = data;
  const TrueMonth *month = &household->month;

  if (!kassa_people_add (transaction, "Ann", &household->people[0], error)
      || !kassa_people_add (transaction, "Ben", &household->people[1], error)
      || !kassa_people_add (transaction, "Benny", &household->nickname, error)
      || !add_accounts (transaction, household, error) || !add_categories (transaction, household, error))
    return FALSE;
  for (const Bill *bill = month->bills; bill < month->bills + month->n_bills; bill++)
    {
      g_autoptr (KassaScheduleDraft) draft =
          kassa_schedule_draft_new (new_draft (kassa_transaction_get_db (transaction), household,
                                               &month->payments[bill->first_payment], bill->amount));

      draft->rule.unit = bill->is_weekly ? KASSA_UNIT_WEEK : KASSA_UNIT_MONTH;
      draft->rule.end = bank_get_date (MONTH_DAYS);
      draft->automatic = bill->is_automatic;
      if (!kassa_schedule_draft_save (transaction, draft, error))
        return FALSE;
    }
  return TRUE;
}

void
member_set_up_book (KassaBook *book, Household *household)
{
  write_book (book, fill_book, household);
}

static void
trace_payment (const char *action, const Payment *payment, gint64 amount)
{
  TRACE ("  %s %s %d, %s, day %d, bank day %d\n", action, payment->payee ? payment->payee->name : "transfer",
         (int) amount, true_month_account_names[payment->account], payment->day, payment->bank_days[0]);
}

void
member_type_payment (KassaBook *book, const Household *household, const Payment *payment, gint64 amount)
{
  g_autoptr (KassaDraft) draft = new_draft (kassa_book_get_db (book), household, payment, amount);

  trace_payment ("types", payment, amount);
  write_book (book, kassa_draft_save, draft);
}

static gboolean
make_transfer (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Arguments *arguments = data;

  return kassa_make_transfer (transaction, arguments->id, arguments->text, NULL, &(gboolean){ FALSE }, error);
}

void
member_edit_imported (KassaBook *book, const Household *household, const Payment *payment)
{
  KassaDb *db = kassa_book_get_db (book);
  g_autoptr (GArray) keys = kassa_query_finish_ints (kassa_db_query (
      db, "SELECT booking FROM postings WHERE account = ? AND amount = ? AND linked AND NOT peer",
      DB_KEY (household->accounts[payment->account].text), DB_INT (-payment->amount)));

  for (guint i = 0; i < keys->len; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, g_array_index (keys, KassaKey, i));
      g_autoptr (KassaDraft) draft = kassa_draft_load (db, record->id.text, NULL);

      if (!draft->bank_text || !strstr (draft->bank_text, bank_get_counterparty (payment, payment->account)))
        continue;
      trace_payment ("edits", payment, payment->amount);
      if (payment->payee)
        {
          set_details (db, household, payment, draft);
          write_book (book, kassa_draft_save, draft);
        }
      else if (payment->to_account >= N_BANK_ACCOUNTS)
        write_book (book, make_transfer,
                    &(Arguments){ .id = record->id.text,
                                  .text = resolve_id (db, &household->accounts[payment->to_account]).text });
    }
}

void
member_import (KassaBook *book, const Household *household, int account, int first_day, int last_day,
               StatementFormat format)
{
  g_autoptr (GBytes) bytes = bank_write_statement (&household->month, account, first_day, last_day, format);
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;

  if (!bytes)
    return;

  g_autoptr (KassaStatement) statement = kassa_statement_read (
      bytes, &(KassaReadOptions){ .unsigned_amounts = KASSA_UNSIGNED_IN }, &report, NULL, &error);
  g_assert_no_error (error);

  g_autoptr (KassaImport) import = kassa_import_new (statement);
  import->account = g_strdup (household->accounts[account].text);
  write_book (book, kassa_import_run, import);
  TRACE ("  imports %s, days %d to %d, format %d: %u added, %u matched\n", true_month_account_names[account],
         first_day, last_day, format, import->counts[KASSA_OUTCOME_ADDED],
         import->counts[KASSA_OUTCOME_MATCHED]);
}

static gboolean
post_bills (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Arguments *arguments = data;
  guint n_posted = 0;

  if (!kassa_schedules_post_due (transaction, arguments->date, &n_posted, error))
    return FALSE;
  if (n_posted > 0)
    TRACE ("  posts %u automatic bills\n", n_posted);

  g_autoptr (GPtrArray) due =
      kassa_occurrences_load (kassa_transaction_get_db (transaction), arguments->date);
  for (guint i = 0; arguments->flag && i < due->len; i++)
    {
      const KassaOccurrence *occurrence = due->pdata[i];

      TRACE ("  ticks %s of %d\n", occurrence->title, occurrence->nominal);
      if (!kassa_occurrence_post (transaction, occurrence->schedule.text, occurrence->nominal, NULL, error))
        return FALSE;
    }
  return TRUE;
}

void
member_post_bills (KassaBook *book, int today, gboolean ticks_manual)
{
  write_book (book, post_bills, &(Arguments){ .date = bank_get_date (today), .flag = ticks_manual });
}

static gboolean
settle_debt (KassaTransaction *transaction, gpointer debt, GError **error)
{
  return kassa_debt_settle (transaction, debt, error);
}

void
member_record_repayment (KassaBook *book, const Household *household, int day)
{
  const Movement *repayment = &household->month.repayment;
  KassaDb *db = kassa_book_get_db (book);

  TRACE ("  records the repayment\n");
  write_book (book, settle_debt,
              &(KassaDebt){ .from = resolve_id (db, &household->people[repayment->from]),
                            .to = household->people[repayment->to],
                            .currency = kassa_currency_lookup ("EUR", NULL),
                            .amount = repayment->amount,
                            .date = bank_get_date (day) });
}

static gboolean
move_budget (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Household *household = data;
  const Movement *move = &household->month.budget_move;

  return kassa_budget_move (
      transaction, household->categories[move->from].text, household->categories[move->to].text,
      kassa_budget_get_period (kassa_transaction_get_db (transaction), bank_get_date (1)), move->amount,
      error);
}

void
member_move_budget (KassaBook *book, const Household *household)
{
  TRACE ("  moves budget\n");
  write_book (book, move_budget, household);
}

static gboolean
confirm_balance (KassaTransaction *transaction, gpointer data, GError **error)
{
  const KassaBankBalance *balance = data;

  return kassa_account_confirm_balance (transaction, balance->account.text, balance->balance, balance->date,
                                        error);
}

void
member_type_balance (KassaBook *book, const Household *household, int account, gint64 balance, int day)
{
  TRACE ("  types the balance %d of %s\n", (int) balance, true_month_account_names[account]);
  write_book (book, confirm_balance,
              &(KassaBankBalance){ resolve_id (kassa_book_get_db (book), &household->accounts[account]),
                                   bank_get_date (day), balance });
}

static gboolean
finish_reconciliation (KassaTransaction *transaction, gpointer bank, GError **error)
{
  return kassa_reconcile_finish (transaction, bank, FALSE, error);
}

void
member_reconcile (KassaBook *book, const Household *household, int account, int day)
{
  KassaBankBalance bank = { household->accounts[account], bank_get_date (day),
                            true_month_get_balance (&household->month, account, day) };

  if (kassa_reconcile_get_cleared (kassa_book_get_db (book), &bank) != bank.balance)
    return;
  TRACE ("  reconciles %s up to day %d\n", true_month_account_names[account], day);
  write_book (book, finish_reconciliation, &bank);
}

static gboolean
merge_records (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Arguments *arguments = data;

  return kassa_named_record_merge (transaction, arguments->type, arguments->id, arguments->text, error);
}

gboolean
member_merge (KassaBook *book, KassaRecordType type, const KassaId *source, const KassaId *target)
{
  KassaDb *db = kassa_book_get_db (book);
  KassaId from = resolve_id (db, source), into = resolve_id (db, target);
  g_autofree char *from_name = dup_name (db, source), *into_name = dup_name (db, target);

  if (g_str_equal (from.text, into.text))
    return FALSE;
  TRACE ("  merges %s into %s\n", from_name, into_name);
  write_book (book, merge_records, &(Arguments){ .type = type, .id = from.text, .text = into.text });
  return TRUE;
}

static gboolean
rename_record (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Arguments *arguments = data;

  return kassa_named_record_rename (transaction, arguments->type, arguments->id, arguments->text, error);
}

void
member_rename (KassaBook *book, KassaRecordType type, const KassaId *id, const char *suffix)
{
  KassaDb *db = kassa_book_get_db (book);
  g_autofree char *old_name = dup_name (db, id), *name = g_strconcat (old_name, " ", suffix, NULL);

  TRACE ("  renames %s\n", old_name);
  write_book (book, rename_record,
              &(Arguments){ .type = type, .id = resolve_id (db, id).text, .text = name });
}

static gboolean
answer_item (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Arguments *arguments = data;

  return kassa_review_answer (transaction, arguments->id, arguments->text, error);
}

void
member_answer (KassaBook *book, const char *item, const char *answer)
{
  write_book (book, answer_item, &(Arguments){ .id = item, .text = answer });
}
