#include "cli/kassa-cli-schedules.h"
#include "cli/kassa-cli-entry.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/schedules/kassa-schedules.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *id;
  KassaEntered entered;
  const char *every, *unit, *last_day, *weekend, *end, *automatic;
  KassaId saved;
} Job;

static gboolean
enter_rule (const Job *job, KassaScheduleDraft *draft, GError **error)
{
  KassaRecurrence *rule = &draft->rule;
  int unit = rule->unit, weekend = rule->weekend;

  if (job->end)
    rule->end = 0;
  if (!kassa_cli_parse_number (job->every, 1, G_MAXINT, &rule->every, error)
      || !kassa_cli_parse_word (job->unit, kassa_unit_names, &unit, error)
      || !kassa_cli_parse_word (job->weekend, kassa_weekend_names, &weekend, error)
      || !kassa_cli_parse_switch (job->last_day, &rule->last_day, error)
      || !kassa_cli_parse_switch (job->automatic, &draft->automatic, error)
      || !kassa_cli_parse_date (job->end && *job->end ? job->end : NULL, &rule->end, error))
    return FALSE;
  rule->start = draft->booking->date;
  rule->unit = unit;
  rule->weekend = weekend;
  return TRUE;
}

static gboolean
save_schedule (KassaTransaction *transaction, gpointer data, GError **error)
{
  Job *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaScheduleDraft) draft = job->id ? kassa_schedule_draft_load (db, job->id, error)
                                                 : kassa_schedule_draft_new (kassa_draft_new ());

  if (!draft || !kassa_cli_enter (db, &job->entered, draft->booking, error) || !enter_rule (job, draft, error)
      || !kassa_schedule_draft_save (transaction, draft, error))
    return FALSE;
  job->saved = draft->id;
  return TRUE;
}

static gboolean
run_save (KassaCli *cli, GError **error)
{
  Job job = { NULL };
  const GOptionEntry options[] = {
    KASSA_ENTRY_OPTIONS (job.entered),
    KASSA_OPTION ("every", &job.every, N_ ("NUMBER"),
                  N_ ("How many units lie between two bookings; 1 by default")),
    KASSA_OPTION ("unit", &job.unit, "day|week|month|year", N_ ("The unit; month by default")),
    KASSA_OPTION ("last-day", &job.last_day, "yes|no", N_ ("Book on the last day of the month")),
    KASSA_OPTION ("weekend", &job.weekend, "keep|before|after",
                  N_ ("Move a Saturday or Sunday to Friday or Monday")),
    KASSA_OPTION ("end", &job.end, N_ ("DATE"), N_ ("The last day; “” for none")),
    KASSA_OPTION ("automatic", &job.automatic, "yes|no", N_ ("Book it without asking")),
    { NULL },
  };

  return kassa_cli_start (cli, options, error, &job.id, NULL)
         && kassa_book_write (cli->book, NULL, save_schedule, &job, error)
         && kassa_cli_print_id (cli, job.saved.text);
}

static gboolean
print_occurrences (KassaCli *cli, GPtrArray *loaded, GError **error)
{
  g_autoptr (GPtrArray) occurrences = loaded;
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < occurrences->len; i++)
    {
      const KassaOccurrence *next = occurrences->pdata[i];
      KassaIsoDate date = kassa_date_to_iso (next->date);
      g_autofree char *rule = kassa_recurrence_describe (&next->rule);

      JsonObject *row = kassa_cli_add_row (
          rows, "id", next->schedule.text, "date", next->date ? date.text : NULL, "title", next->title,
          "account", next->account_name, "rule", rule, "posting", next->automatic ? "automatic" : "ask",
          "to_account", next->to_account_name, NULL);

      kassa_cli_set_amount (row, "amount", next->amount, next->currency);
      kassa_cli_set_amount (row, "per_year", kassa_recurrence_get_yearly_amount (&next->rule, next->amount),
                            next->currency);
    }
  return kassa_cli_print_table (
      cli, rows,
      (const char *[]){ "date", "title", ">amount", "account", "to_account", "rule", "posting", "id", NULL },
      error);
}

static gboolean
run_schedules (KassaCli *cli, GError **error)
{
  return kassa_cli_start (cli, NULL, error, NULL)
         && print_occurrences (cli, kassa_schedules_load (kassa_book_get_db (cli->book)), error);
}

gboolean
kassa_cli_start_with_day (KassaCli *cli, KassaDate *day, GError **error)
{
  const char *date = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("date", &date, N_ ("YYYY-MM-DD"), N_ ("The day; today by default")), { NULL }
  };

  *day = kassa_date_today ();
  return kassa_cli_start (cli, options, error, NULL) && kassa_cli_parse_date (date, day, error);
}

static gboolean
run_due (KassaCli *cli, GError **error)
{
  KassaDate until;

  return kassa_cli_start_with_day (cli, &until, error)
         && print_occurrences (cli, kassa_occurrences_load (kassa_book_get_db (cli->book), until), error);
}

typedef struct
{
  KassaDate until;
  guint n_posted;
} Run;

static gboolean
post_due (KassaTransaction *transaction, gpointer data, GError **error)
{
  Run *run = data;

  return kassa_schedules_post_due (transaction, run->until, &run->n_posted, error);
}

static gboolean
run_run (KassaCli *cli, GError **error)
{
  Run run = { 0 };

  if (!kassa_cli_start_with_day (cli, &run.until, error)
      || !kassa_book_write (cli->book, NULL, post_due, &run, error))
    return FALSE;

  JsonObject *result = json_object_new ();
  g_autofree char *text = g_strdup_printf (_ ("Booked: %u"), run.n_posted);
  json_object_set_int_member (result, "posted", run.n_posted);
  return kassa_cli_print (cli, result, text);
}

static KassaDate
find_next (KassaTransaction *transaction, const char *id, GError **error)
{
  g_autoptr (GPtrArray) schedules = kassa_schedules_load (kassa_transaction_get_db (transaction));

  for (guint i = 0; i < schedules->len; i++)
    {
      const KassaOccurrence *next = schedules->pdata[i];

      if (g_str_equal (next->schedule.text, id) && next->nominal)
        return next->nominal;
    }
  return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("No schedule with the ID “%s” has a date to come"), id);
}

static gboolean
post_next (KassaTransaction *transaction, gpointer id, GError **error)
{
  KassaDate nominal = find_next (transaction, id, error);

  return nominal && kassa_occurrence_post (transaction, id, nominal, NULL, error);
}

static gboolean
skip_next (KassaTransaction *transaction, gpointer id, GError **error)
{
  KassaDate nominal = find_next (transaction, id, error);

  return nominal && kassa_occurrence_skip (transaction, id, nominal, error);
}

static gboolean
delete_schedule (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_transaction_delete (transaction, KASSA_RECORD_SCHEDULE, id, error);
}

const KassaCommand kassa_schedule_commands[] = {
  { "schedules", "", N_ ("List the schedules with their next dates"), run_schedules },
  { "schedules add", "", N_ ("Add a schedule that starts on its --date"), run_save },
  { "schedules edit", "ID", N_ ("Change a schedule"), run_save },
  { "schedules delete", "ID", N_ ("Delete a schedule and keep its bookings"), .write = delete_schedule },
  { "schedules due", "", N_ ("List what is due"), run_due },
  { "schedules run", "", N_ ("Book what automatic schedules have due"), run_run },
  { "schedules post", "ID", N_ ("Book a schedule’s next date"), .write = post_next },
  { "schedules skip", "ID", N_ ("Skip a schedule’s next date"), .write = skip_next },
  { NULL },
};
