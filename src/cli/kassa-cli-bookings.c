#include "cli/kassa-cli-entry.h"
#include "cli/kassa-cli-filter.h"
#include "store/accounts/kassa-accounts.h"
#include "store/activity/kassa-history.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/bookings/kassa-bulk-edit.h"
#include "store/bookings/kassa-postings.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaEntered entered;
  const char *const *ids; /* NULL for a new booking */
  gboolean duplicates;
  KassaId saved;
} Job;

static gboolean
save_one (KassaTransaction *transaction, Job *job, const char *id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaDraft) draft = id ? kassa_draft_load (db, id, error) : kassa_draft_new ();

  if (draft && job->duplicates)
    {
      g_autoptr (KassaDraft) original = draft;

      draft = kassa_draft_duplicate (original);
    }
  if (!draft || !kassa_cli_enter (db, &job->entered, draft, error)
      || !kassa_draft_save (transaction, draft, error))
    return FALSE;
  job->saved = draft->id;
  return TRUE;
}

static gboolean
save_booking (KassaTransaction *transaction, gpointer data, GError **error)
{
  Job *job = data;

  for (guint i = 0; job->ids && job->ids[i]; i++)
    if (!save_one (transaction, job, job->ids[i], error))
      return FALSE;
  return job->ids || save_one (transaction, job, NULL, error);
}

static gboolean
run_save (KassaCli *cli, GError **error)
{
  Job job = { .duplicates = g_str_equal (cli->command->name, "duplicate") };
  const GOptionEntry options[] = { KASSA_ENTRY_OPTIONS (job.entered),
                                   KASSA_UNLOCK_OPTION (&job.entered.unlock),
                                   { NULL } };

  if (!kassa_cli_start (cli, options, error, NULL))
    return FALSE;
  job.ids = (const char *const *) cli->rest;
  return kassa_book_write (cli->book, NULL, save_booking, &job, error)
         && kassa_cli_print_id (cli, job.saved.text);
}

static gboolean
delete_bookings (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;

  return kassa_bulk_delete (transaction, job->ids, job->entered.unlock, error);
}

static gboolean
restore_booking (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_booking_restore (transaction, id, error);
}

static gboolean
run_delete (KassaCli *cli, GError **error)
{
  Job job = { 0 };
  const GOptionEntry options[] = { KASSA_UNLOCK_OPTION (&job.entered.unlock), { NULL } };

  if (!kassa_cli_start (cli, options, error, NULL))
    return FALSE;
  job.ids = (const char *const *) cli->rest;
  return kassa_book_write (cli->book, NULL, delete_bookings, &job, error)
         && kassa_cli_print_id (cli, job.ids[0]);
}

static gboolean
run_trash (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  g_autoptr (GPtrArray) trash = kassa_trash_load (kassa_book_get_db (cli->book));
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < trash->len; i++)
    {
      const KassaTrashed *trashed = trash->pdata[i];

      kassa_cli_add_row (rows, "id", trashed->id.text, "subject", trashed->subject, "note", trashed->note,
                         NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "id", "subject", "note", NULL }, error);
}

static const char *const booking_members[] = {
  "id",   "date",     "account",       "amount",  "currency", "payee", "category", "note",
  "tags", "transfer", "part_accounts", "paid_by", "mark",     "sync",  NULL
};

typedef struct
{
  KassaDb *db;
  const KassaFilter *filter;
  int limit;
} Listing;

static void
write_booking_row (const KassaBookingRow *row, gpointer writer)
{
  g_autofree char *amount = kassa_amount_to_string (row->amount, row->currency);
  KassaIsoDate date = kassa_date_to_iso (row->date);
  const char *mark = row->reconciled ? "reconciled" : row->cleared ? "cleared" : NULL;

  kassa_row_writer_add (writer, (const char *[]){ row->id.text, date.text, row->account, amount,
                                                  row->currency->code, row->payee, row->category, row->note,
                                                  row->tags, row->other_account, row->part_accounts,
                                                  row->payer, mark, kassa_status_to_string (row->status) });
}

static void
write_booking_rows (KassaRowWriter *writer, gpointer data)
{
  const Listing *listing = data;

  kassa_booking_rows_foreach (
      listing->db, listing->filter, listing->limit,
      kassa_row_writer_request_widths_only (writer, listing->limit) ? KASSA_ROW_NAMES : KASSA_ROW_RECORD,
      write_booking_row, writer);
}

static gboolean
run_list (KassaCli *cli, GError **error)
{
  static const char *const columns[] = { "date",     "account", ">amount", "payee", "transfer",
                                         "category", "id",      "note",    NULL };
  KassaFilter filter = { 0 };
  KassaFilterOptions given = { NULL };
  const char *limit_text = NULL;
  const GOptionEntry options[] = {
    KASSA_FILTER_OPTIONS (given),
    KASSA_OPTION ("limit", &limit_text, N_ ("NUMBER"), N_ ("No more than this many")),
    { NULL },
  };
  int limit = -1;

  if (!kassa_cli_start (cli, options, error, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  if (!kassa_cli_parse_number (limit_text, 0, G_MAXINT, &limit, error)
      || !kassa_cli_parse_filter (db, &given, &filter, error))
    return FALSE;

  KASSA_HOLD_SNAPSHOT (db);
  return kassa_cli_stream_table (cli, booking_members, columns, write_booking_rows,
                                 &(Listing){ db, &filter, limit }, error);
}

static gboolean
run_history (KassaCli *cli, GError **error)
{
  static const char *const kinds[] = { "created", "changed", "deleted", "restored" };
  const char *id = NULL;

  if (!kassa_cli_start (cli, NULL, error, &id, NULL))
    return FALSE;

  g_autoptr (GPtrArray) events = kassa_history_load (kassa_book_get_db (cli->book), id);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < events->len; i++)
    {
      const KassaEvent *event = events->pdata[i];
      g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (event->at);
      g_autofree char *at = time ? g_date_time_format_iso8601 (time) : NULL;
      g_autofree char *more = event->n_alike > 0 ? g_strdup_printf ("+%u", event->n_alike) : NULL;

      kassa_cli_add_row (rows, "at", at, "who", event->who, "event", kinds[event->kind], "record",
                         event->record.text, "subject", event->subject, "more", more, "changes",
                         event->changes, NULL);
    }
  return kassa_cli_print_table (
      cli, rows, (const char *[]){ "at", "who", "event", "subject", "more", "changes", NULL }, error);
}

const KassaCommand kassa_booking_commands[] = {
  { "add", "", N_ ("Add an expense, income or a transfer"), run_save },
  { "edit", "ID…", N_ ("Change one booking or several"), run_save },
  { "duplicate", "ID…", N_ ("Book the same again, today"), run_save },
  { "delete", "ID…", N_ ("Move bookings to the trash"), run_delete },
  { "trash", "", N_ ("List the bookings in the trash"), run_trash },
  { "restore", "ID", N_ ("Take a booking out of the trash"), .write = restore_booking },
  { "list", "", N_ ("List bookings, newest first"), run_list },
  { "history", "[ID]", N_ ("Show who changed what, and when"), run_history },
  { NULL },
};
