#include "cli/kassa-cli-entry.h"
#include "model/kassa-error.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/reimbursements/kassa-settlement-transfers.h"
#include "store/shopping/kassa-shopping.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *operands[3];
  const char *date, *currency, *from_account, *to_account;
  KassaId saved;
} Job;

static gboolean
run_job (KassaCli *cli, const GOptionEntry *options, KassaWriteFunc func, Job *job, GError **error)
{
  return kassa_cli_start (cli, options, error, &job->operands[0], &job->operands[1], &job->operands[2], NULL)
         && kassa_book_write (cli->book, NULL, func, job, error)
         && (job->saved.text[0] ? kassa_cli_print_id (cli, job->saved.text)
                                : kassa_cli_print (cli, json_object_new (), NULL));
}

static gboolean
add_person (KassaTransaction *transaction, gpointer data, GError **error)
{
  Job *job = data;

  return kassa_people_add (transaction, job->operands[0], &job->saved, error);
}

static gboolean
run_person_add (KassaCli *cli, GError **error)
{
  return run_job (cli, NULL, add_person, &(Job){ 0 }, error);
}

static gboolean
set_usual_shares (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaDraft) draft = kassa_draft_new ();

  if (strchr (job->operands[0], '='))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("The usual shares are equal or weighted, such as “A;B” or “A:60;B:40”"));
  return kassa_cli_parse_date (job->date, &draft->date, error)
         && kassa_cli_enter_shares (db, job->operands[0], kassa_settings_get_currency (db), draft, error)
         && kassa_people_set_usual_shares (transaction, draft->shares, draft->date, error);
}

static gboolean
run_debts_usual (KassaCli *cli, GError **error)
{
  Job job = { 0 };
  const GOptionEntry options[] = {
    KASSA_OPTION ("from", &job.date, N_ ("DATE"), N_ ("The first day; today by default")), { NULL }
  };

  return run_job (cli, options, set_usual_shares, &job, error);
}

static gboolean
run_debts (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (GPtrArray) debts =
      g_str_equal (cli->command->name, "debts") ? kassa_debts_load (db) : kassa_settlements_load (db);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < debts->len; i++)
    {
      const KassaDebt *debt = debts->pdata[i];
      JsonObject *row = kassa_cli_add_row (rows, "from", debt->from_name, "to", debt->to_name, "currency",
                                           debt->currency->code, NULL);

      kassa_cli_set_amount (row, "amount", debt->amount, debt->currency);
      if (!debt->date)
        continue;
      kassa_json_set_date (row, "date", debt->date);
      kassa_json_set_string (row, "id", debt->id.text);
      kassa_json_set_string (row, "booking", debt->booking.text);
    }
  return kassa_cli_print_table (
      cli, rows, (const char *[]){ "date", "from", "to", ">amount", "currency", "id", NULL }, error);
}

/* A person who bears the household's name comes first. */
static gboolean
find_party (KassaDb *db, const char *name, KassaId *id, GError **error)
{
  if (kassa_names_find (db, KASSA_RECORD_PERSON, name).text[0]
      || (g_ascii_strcasecmp (name, "household") != 0 && !g_str_equal (name, _ ("Household"))))
    return kassa_names_require (db, KASSA_RECORD_PERSON, name, id, error);
  *id = (KassaId){ KASSA_HOUSEHOLD_ID };
  return TRUE;
}

static gboolean
settle_by_transfer (KassaTransaction *transaction, const Job *job, const KassaDebt *payment, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);

  if (!kassa_cli_require (job->from_account, "from-account", error)
      || !kassa_cli_require (job->to_account, "to-account", error))
    return FALSE;

  g_autoptr (KassaAccount) from = kassa_account_find (db, job->from_account, error);
  g_autoptr (KassaAccount) to = from ? kassa_account_find (db, job->to_account, error) : NULL;
  return to && kassa_debt_settle_by_transfer (transaction, payment, from->id.text, to->id.text, error);
}

static gboolean
settle_debt (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaDebt payment = { .date = kassa_date_today () };

  payment.currency =
      job->currency ? kassa_currency_lookup (job->currency, error) : kassa_settings_get_currency (db);
  return payment.currency && find_party (db, job->operands[0], &payment.from, error)
         && find_party (db, job->operands[1], &payment.to, error)
         && kassa_amount_parse (job->operands[2], payment.currency, &payment.amount, error)
         && kassa_cli_parse_date (job->date, &payment.date, error)
         && (job->from_account || job->to_account ? settle_by_transfer (transaction, job, &payment, error)
                                                  : kassa_debt_settle (transaction, &payment, error));
}

static gboolean
run_debts_settle (KassaCli *cli, GError **error)
{
  Job job = { 0 };
  const GOptionEntry options[] = {
    KASSA_OPTION ("date", &job.date, N_ ("YYYY-MM-DD"), N_ ("The day; today by default")),
    KASSA_OPTION ("currency", &job.currency, N_ ("CODE"), N_ ("The debt’s currency; the book’s by default")),
    KASSA_OPTION ("from-account", &job.from_account, N_ ("NAME"), N_ ("Pay by a transfer from this account")),
    KASSA_OPTION ("to-account", &job.to_account, N_ ("NAME"), N_ ("The account that receives the transfer")),
    { NULL },
  };

  return run_job (cli, options, settle_debt, &job, error);
}

static gboolean
delete_settlement (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_transaction_delete (transaction, KASSA_RECORD_SETTLEMENT, id, error);
}

static gboolean
run_shopping (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  g_autoptr (GPtrArray) items = kassa_shopping_load (kassa_book_get_db (cli->book));
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < items->len; i++)
    {
      const KassaShoppingItem *item = items->pdata[i];

      kassa_cli_add_row (rows, "id", item->id.text, "name", item->name, "state", item->done ? "done" : "open",
                         NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "state", "name", "id", NULL }, error);
}

static gboolean
add_item (KassaTransaction *transaction, gpointer data, GError **error)
{
  Job *job = data;

  return kassa_shopping_add (transaction, job->operands[0], &job->saved, error);
}

static gboolean
run_shopping_add (KassaCli *cli, GError **error)
{
  return run_job (cli, NULL, add_item, &(Job){ 0 }, error);
}

static gboolean
tick_item (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_shopping_tick (transaction, id, TRUE, error);
}

static gboolean
clear_items (KassaTransaction *transaction, gpointer data, GError **error)
{
  g_auto (GStrv) done = kassa_shopping_list_done (kassa_transaction_get_db (transaction), NULL);

  return kassa_shopping_clear (transaction, (const char *const *) done, error);
}

static gboolean
run_shopping_clear (KassaCli *cli, GError **error)
{
  return run_job (cli, NULL, clear_items, &(Job){ 0 }, error);
}

const KassaCommand kassa_household_commands[] = {
  { "person add", "NAME", N_ ("Add someone who pays or shares; they need no login"), run_person_add },
  { "debts", "", N_ ("Show the fewest payments that would settle everything"), run_debts },
  { "debts usual", "SHARES", N_ ("Set how expenses from personal accounts are shared"), run_debts_usual },
  { "debts settle", "FROM TO AMOUNT", N_ ("Record that one person has paid another"), run_debts_settle },
  { "debts settled", "", N_ ("List those payments"), run_debts },
  { "debts unsettle", "ID", N_ ("Take one back"), .write = delete_settlement },
  { "shopping", "", N_ ("Show the shopping list"), run_shopping },
  { "shopping add", "NAME", N_ ("Put something on it, or untick it"), run_shopping_add },
  { "shopping tick", "ID", N_ ("Tick an item"), .write = tick_item },
  { "shopping clear", "", N_ ("Remove the ticked items"), run_shopping_clear },
  { NULL },
};
