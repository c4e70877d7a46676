#include "cli/kassa-cli-assets.h"
#include "cli/kassa-cli-entry.h"
#include "model/kassa-error.h"
#include "store/accounts/kassa-valuations.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/bookings/kassa-reconcile.h"
#include "store/library/kassa-library.h"
#include "store/library/kassa-personal-book.h"
#include "store/organize/kassa-scope-changes.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *existing; /* NULL for a new account */
  const char *name, *currency, *balance, *number, *kind, *off_budget, *owner, *is_private;
  KassaEnteredTerms terms;
  KassaId saved;
} AccountJob;

typedef struct
{
  const char *account;
  const char *const *ids;
  int mark;
  gboolean unlock;
  KassaBankBalance bank;
  gboolean books_difference;
} ReconcileJob;

static gboolean
run_init (KassaCli *cli, GError **error)
{
  const char *code = NULL, *name = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("currency", &code, N_ ("CODE"),
                  N_ ("The currency of budgets and totals; the locale’s by default")),
    KASSA_OPTION ("name", &name, N_ ("NAME"), N_ ("The book’s name")),
    { NULL },
  };

  if (!kassa_cli_parse (cli, options, error, NULL))
    return FALSE;

  const KassaCurrency *currency = code ? kassa_currency_lookup (code, error) : kassa_currency_from_locale ();
  if (currency)
    cli->book = kassa_library_create (cli->book_path, name ? name : _ ("Household"), currency, error);
  return cli->book && kassa_cli_print_id (cli, kassa_book_get_id (cli->book));
}

static gboolean
enter_account (KassaDb *db, const AccountJob *job, KassaAccountDraft *draft, GError **error)
{
  gboolean is_private = draft->scope == KASSA_SCOPE_PRIVATE;

  if (!kassa_cli_parse_switch (job->is_private, &is_private, error))
    return FALSE;
  draft->scope = is_private ? KASSA_SCOPE_PRIVATE : KASSA_SCOPE_HOUSEHOLD;
  if (job->number)
    draft->number = job->number;
  if (job->owner)
    draft->owner = (KassaId){ "" };
  if (job->kind)
    {
      draft->kind = kassa_account_kind_from_string (job->kind);
      if (g_ascii_strcasecmp (kassa_account_kind_to_string (draft->kind), job->kind) != 0)
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not a kind of account"), job->kind);
      draft->off_budget |= !job->existing && kassa_account_kind_starts_off_budget (draft->kind);
    }
  return (!job->currency || (draft->currency = kassa_currency_lookup (job->currency, error)))

         && kassa_cli_parse_switch (job->off_budget, &draft->off_budget, error)
         && (!job->owner || *job->owner == '\0'
             || kassa_names_require (db, KASSA_RECORD_PERSON, job->owner, &draft->owner, error));
}

static gboolean
save_account (KassaTransaction *transaction, gpointer data, GError **error)
{
  AccountJob *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) account = job->existing ? kassa_account_find (db, job->existing, error) : NULL;
  KassaAccountDraft draft = account
                                ? kassa_account_to_draft (account)
                                : (KassaAccountDraft){ .scope = kassa_view_get_scope (kassa_view_get (db)),
                                                       .name = job->name,
                                                       .currency = kassa_settings_get_currency (db) };
  KassaAmount balance;

  if ((job->existing && !account) || !enter_account (db, job, &draft, error)
      || !kassa_account_save_with_scope (transaction, &draft, error))
    return FALSE;
  job->saved = draft.id;
  if (!kassa_cli_enter_loan_terms (transaction, draft.id.text, &job->terms, error))
    return FALSE;
  if (!job->balance)
    return TRUE;
  if (!kassa_amount_parse (job->balance, draft.currency, &balance, error))
    return FALSE;
  balance = kassa_account_read_balance (draft.kind, balance, job->balance);
  return account ? kassa_account_change_balance (transaction, draft.id.text, balance, error)
                 : kassa_account_confirm_balance (transaction, draft.id.text, balance, kassa_date_today (),
                                                  error);
}

static gboolean
run_account (KassaCli *cli, GError **error)
{
  AccountJob job = { NULL };
  const GOptionEntry options[] = {
    KASSA_OPTION ("currency", &job.currency, N_ ("CODE"),
                  N_ ("The account’s currency; the book’s by default")),
    KASSA_OPTION ("balance", &job.balance, N_ ("AMOUNT"),
                  N_ ("Today’s balance; of a card or loan, what is owed, or with + a credit")),
    KASSA_OPTION ("number", &job.number, N_ ("NUMBER"), N_ ("The IBAN or account number")),
    KASSA_OPTION ("kind", &job.kind, "bank|cash|card|savings|loan|investment|asset",
                  N_ ("The kind of account")),
    KASSA_OPTION ("off-budget", &job.off_budget, "yes|no",
                  N_ ("Keep it out of the budget, as a new loan, investment or asset is")),
    KASSA_OPTION ("owner", &job.owner, N_ ("PERSON"), N_ ("Whose it is; “” for a joint account")),
    KASSA_OPTION ("private", &job.is_private, "yes|no", N_ ("Keep it from the book’s other members")),
    KASSA_OPTION ("interest-rate", &job.terms.rate, N_ ("PERCENT"), N_ ("A loan’s annual interest rate")),
    KASSA_OPTION ("payment", &job.terms.payment, N_ ("AMOUNT"), N_ ("A loan’s monthly payment")),
    KASSA_OPTION ("due-day", &job.terms.due_day, "1–31", N_ ("The day of the month on which that is due")),
    KASSA_OPTION ("interest-category", &job.terms.category, N_ ("NAME"),
                  N_ ("The category in which reports count the interest")),
    KASSA_OPTION ("terms-from", &job.terms.from, N_ ("DATE"),
                  N_ ("The day from which these four apply; today by default")),
    { NULL },
  };

  return kassa_cli_start (cli, options, error,
                          g_str_equal (cli->command->name, "account add") ? &job.name : &job.existing, NULL)
         && kassa_book_write (cli->book, NULL, save_account, &job, error)
         && kassa_cli_print_id (cli, job.saved.text);
}

static gboolean
run_add_book (KassaCli *cli, GError **error)
{
  const char *path = NULL;

  return kassa_cli_start (cli, NULL, error, &path, NULL)
         && kassa_book_write (cli->book, NULL, kassa_personal_book_add, (gpointer) path, error)
         && kassa_cli_print_id (cli, kassa_book_get_id (cli->book));
}

static gboolean
run_balance (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  g_autoptr (GPtrArray) accounts = kassa_accounts_load (kassa_book_get_db (cli->book));
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];

      JsonObject *row =
          kassa_cli_add_row (rows, "account", account->name, "currency", account->currency->code, NULL);

      json_object_set_boolean_member (row, "private", account->scope == KASSA_SCOPE_PRIVATE);
      kassa_cli_set_amount (row, "balance", account->balance, account->currency);
      kassa_cli_set_amount (row, "today", account->balance_today, account->currency);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "account", ">balance", "currency", NULL },
                                error);
}

static gboolean
mark_bookings (KassaTransaction *transaction, gpointer data, GError **error)
{
  const ReconcileJob *job = data;

  for (guint i = 0; job->ids[i]; i++)
    if (!kassa_reconcile_mark (transaction, job->ids[i], job->bank.account.text, job->mark, job->unlock,
                               error))
      return FALSE;
  return TRUE;
}

static gboolean
run_mark (KassaCli *cli, GError **error)
{
  ReconcileJob job = { NULL };
  const char *mark = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("account", &job.account, N_ ("NAME"), N_ ("Of a transfer, the side in this account")),
    KASSA_UNLOCK_OPTION (&job.unlock),
    { NULL },
  };

  if (!kassa_cli_start (cli, options, error, &mark, NULL))
    return FALSE;
  job.ids = (const char *const *) cli->rest;
  return kassa_cli_parse_word (mark, (const char *[]){ "open", "cleared", NULL }, &job.mark, error)
         && (!job.account
             || kassa_names_require (kassa_book_get_db (cli->book), KASSA_RECORD_ACCOUNT, job.account,
                                     &job.bank.account, error))
         && kassa_book_write (cli->book, NULL, mark_bookings, &job, error)
         && kassa_cli_print_id (cli, job.ids[0]);
}

static gboolean
reconcile_account (KassaTransaction *transaction, gpointer data, GError **error)
{
  const ReconcileJob *job = data;

  return kassa_reconcile_finish (transaction, &job->bank, job->books_difference, error);
}

static gboolean
run_reconcile (KassaCli *cli, GError **error)
{
  ReconcileJob job = { .bank.date = kassa_date_today () };
  const char *balance = NULL, *date = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("balance", &balance, N_ ("AMOUNT"), N_ ("The balance that the bank gives")),
    KASSA_OPTION ("date", &date, N_ ("YYYY-MM-DD"), N_ ("The day; today by default")),
    KASSA_FLAG ("book-difference", &job.books_difference, N_ ("Book what does not agree")),
    { NULL },
  };

  if (!kassa_cli_start (cli, options, error, &job.account, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (KassaAccount) account = kassa_account_find (db, job.account, error);
  if (!account || !kassa_cli_require (balance, "balance", error)
      || !kassa_cli_parse_date (date, &job.bank.date, error)
      || !kassa_amount_parse (balance, account->currency, &job.bank.balance, error))
    return FALSE;

  job.bank.account = account->id;
  if (kassa_book_write (cli->book, NULL, reconcile_account, &job, error))
    return kassa_cli_print_id (cli, account->id.text);

  g_auto (GStrv) suspects = kassa_reconcile_explain (db, &job.bank);
  g_autofree char *ids = g_strjoinv (" ", suspects);
  g_autofree char *hint =
      g_strdup_printf (_ ("It would agree if the cleared marks of these were the other way: %s"), ids);
  kassa_cli_warn (suspects[0] ? hint : NULL);
  return FALSE;
}

const KassaCommand kassa_book_commands[] = {
  { "init", "", N_ ("Make a book"), run_init },
  { "account add", "NAME", N_ ("Add an account"), run_account },
  { "account edit", "NAME", N_ ("Change an account"), run_account },
  { "account add-book", "FILE", N_ ("Copy another book’s accounts into this one, as private accounts"),
    run_add_book },
  { "balance", "", N_ ("Show each account’s balance"), run_balance },
  { "mark", "open|cleared ID…", N_ ("Say whether the bank has these bookings"), run_mark },
  { "reconcile", "ACCOUNT", N_ ("Check an account against the bank’s balance"), run_reconcile },
  { NULL },
};
