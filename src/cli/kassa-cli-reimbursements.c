#include "cli/kassa-cli.h"
#include "store/book/kassa-book-private.h"
#include "store/matching/kassa-joins.h"
#include "store/reimbursements/kassa-reimbursement-state.h"
#include "store/reimbursements/kassa-reimbursements.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *expense, *repayment;
  const char *amount, *debtor, *written_off;
} Job;

static gboolean
run_list (KassaCli *cli, GError **error)
{
  gboolean lists_all = FALSE;
  const GOptionEntry options[] = {
    KASSA_FLAG ("all", &lists_all, N_ ("Include those that are repaid or written off")), { NULL }
  };

  if (!kassa_cli_start (cli, options, error, NULL))
    return FALSE;

  g_autoptr (GPtrArray) reimbursements = kassa_reimbursements_load (kassa_book_get_db (cli->book));
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < reimbursements->len; i++)
    {
      const KassaReimbursement *item = reimbursements->pdata[i];
      const KassaBookingSummary *expense = &item->expense;

      if (expense->amount == 0 && !lists_all)
        break;

      JsonObject *row = kassa_cli_add_row (rows, "id", expense->id.text, "date",
                                           kassa_date_to_iso (expense->date).text, "title", expense->title,
                                           "from", item->debtor, "currency", expense->currency->code, NULL);
      kassa_cli_set_amount (row, "expected", item->amounts.expected, expense->currency);
      kassa_cli_set_amount (row, "repaid", item->amounts.repaid, expense->currency);
      kassa_cli_set_amount (row, "outstanding", expense->amount, expense->currency);
      json_object_set_boolean_member (row, "written_off", item->amounts.written_off);
    }
  return kassa_cli_print_table (
      cli, rows,
      (const char *[]){ "date", "title", "from", ">repaid", ">outstanding", "currency", "id", NULL }, error);
}

static gboolean
mark_expense (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) booking = kassa_joins_require_root (db, job->expense, error);
  g_autoptr (KassaReimbursement) old = kassa_reimbursement_load (db, job->expense);
  KassaReimbursementDraft draft = { 0 };

  if (old)
    draft = (KassaReimbursementDraft){ old->amounts.expected, old->debtor, old->amounts.written_off };
  if (job->debtor)
    draft.debtor = job->debtor;
  return booking
         && (!job->amount
             || kassa_amount_parse (job->amount, kassa_reimbursement_get_booking_currency (db, booking),
                                    &draft.amount, error))
         && kassa_cli_parse_switch (job->written_off, &draft.written_off, error)
         && kassa_reimbursement_save (transaction, job->expense, &draft, error);
}

static gboolean
run_job (KassaCli *cli, const GOptionEntry *options, KassaWriteFunc func, Job *job, GError **error)
{
  return kassa_cli_start (cli, options, error, &job->expense, &job->repayment, NULL)
         && kassa_book_write (cli->book, NULL, func, job, error) && kassa_cli_print_id (cli, job->expense);
}

static gboolean
run_mark (KassaCli *cli, GError **error)
{
  Job job = { NULL };
  const GOptionEntry options[] = {
    KASSA_OPTION ("amount", &job.amount, N_ ("AMOUNT"), N_ ("What is expected back; all of it by default")),
    KASSA_OPTION ("from", &job.debtor, N_ ("NAME"), N_ ("Who will pay it back")),
    KASSA_OPTION ("written-off", &job.written_off, "yes|no", N_ ("Count what is outstanding as spending")),
    { NULL },
  };

  return run_job (cli, options, mark_expense, &job, error);
}

static gboolean
unmark_expense (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_reimbursement_save (transaction, id, NULL, error);
}

static gboolean
link_repayment (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;

  return kassa_repayment_link (transaction, job->expense, job->repayment, error);
}

static gboolean
unlink_repayment (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;

  return kassa_repayment_unlink (transaction, job->expense, job->repayment, error);
}

static gboolean
run_link (KassaCli *cli, GError **error)
{
  return run_job (cli, NULL, link_repayment, &(Job){ NULL }, error);
}

static gboolean
run_unlink (KassaCli *cli, GError **error)
{
  return run_job (cli, NULL, unlink_repayment, &(Job){ NULL }, error);
}

const KassaCommand kassa_reimbursement_commands[] = {
  { "reimbursable", "", N_ ("List the expenses that are expected back"), run_list },
  { "reimbursable mark", "ID", N_ ("Mark an expense as reimbursable"), run_mark },
  { "reimbursable unmark", "ID", N_ ("Make it an ordinary expense again"), .write = unmark_expense },
  { "reimbursable link", "ID REPAYMENT", N_ ("Name a booking that pays it back"), run_link },
  { "reimbursable unlink", "ID REPAYMENT", N_ ("Remove that link"), run_unlink },
  { NULL },
};
