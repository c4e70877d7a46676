#include "cli/kassa-cli.h"
#include "export/kassa-csv-export.h"
#include "export/kassa-ledger-export.h"
#include "formats/kassa-book-file.h"
#include "formats/kassa-reader.h"
#include "import/kassa-import.h"
#include "import/kassa-reading.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

static char *
list_choices (KassaQuestion question, const char *separator)
{
  const KassaQuestionInfo *info = kassa_question_get_info (question);
  GString *names = g_string_new (NULL);

  for (int i = 0; info->choices[i].name; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? separator : "", info->choices[i].name);
  return g_string_free_and_steal (names);
}

/* `answers` has the options' values by question, or NULL. */
static gboolean
parse_answers (const char *const *answers, KassaReadOptions *options, GError **error)
{
  KASSA_FOREACH_CHOICE_QUESTION (question)
    {
      int answer = kassa_question_parse_answer (question, answers[question]);

      if (answers[question] && !answer)
        {
          g_autofree char *option = g_strconcat ("--", kassa_question_get_info (question)->name, NULL),
                          *choices = list_choices (question, ", ");

          return kassa_fail (error, KASSA_ERROR_INVALID, _ ("%s takes one of %s, not “%s”"), option, choices,
                             answers[question]);
        }
      kassa_read_options_set_answer (options, question, answer);
    }
  return !answers[KASSA_QUESTION_COLUMNS]
         || (options->roles = kassa_column_roles_parse (answers[KASSA_QUESTION_COLUMNS], error));
}

static gboolean
name_option (const char *option, GError **error)
{
  g_autoptr (GError) cause = g_steal_pointer (error);

  /* Translators: the first %s is what is ambiguous, and the second an option with its values. */
  return kassa_fail (error, KASSA_ERROR_AMBIGUOUS, _ ("%s; settle it with %s"), cause->message, option);
}

static gboolean
name_answer (const KassaReadReport *report, GError **error)
{
  g_autoptr (GString) option = g_string_new (NULL);

  if (report->question == KASSA_QUESTION_NONE)
    return FALSE;
  if (report->question != KASSA_QUESTION_COLUMNS)
    {
      g_autofree char *values = list_choices (report->question, "|");

      g_string_printf (option, "--%s %s", kassa_question_get_info (report->question)->name, values);
      return name_option (option->str, error);
    }

  g_autofree char *known = kassa_column_roles_list_names ();
  g_string_assign (option, "--columns");
  for (guint i = 0; report->columns && i < report->columns->len; i++)
    g_string_append_printf (
        option, "%c%s", i > 0 ? ',' : '=',
        kassa_column_role_get_name (g_array_index (report->columns, KassaColumn, i).role));
  g_string_append_c (option, ' ');
  g_string_append_printf (option, _ ("(correct that guess, with one of these for each column: %s)"), known);
  return name_option (option->str, error);
}

/* The file's booked lines, whatever became of them. */
static JsonObject *
describe_read (const KassaImport *import)
{
  const KassaCurrency *finest = NULL;
  KassaDate first = 0, last = 0;
  KassaMilli sum = 0;
  gint64 count = 0;

  for (guint i = 0; i < import->accounts->len; i++)
    {
      const KassaImportAccount *account = import->accounts->pdata[i];

      if (!finest || account->currency->digits > finest->digits)
        finest = account->currency;
      KASSA_IMPORT_FOREACH_LINE (line, account)
        {
          first = count++ > 0 ? MIN (first, line->source->date) : line->source->date;
          last = MAX (last, line->source->date);
          sum += line->source->amount;
        }
    }

  g_autofree char *sum_text = kassa_milli_to_string (sum, finest);
  JsonObject *read = json_object_new ();
  json_object_set_int_member (read, "count", count);
  kassa_json_set_string (read, "sum", sum_text);
  kassa_json_set_date (read, "first", first);
  kassa_json_set_date (read, "last", last);
  return read;
}

static void
print_for_people (const KassaImport *import, const KassaReadReport *report)
{
  if (report->profile)
    g_print ("%s: %s\n", _ ("Layout"), report->profile);
  if (report->relevant_questions & 1u << KASSA_QUESTION_CATEGORIES)
    g_print ("%s\n", import->statement->keeps_categories
                         ? _ ("The file’s categories are created where the book lacks them.")
                         : _ ("The file’s categories are used only where the book has them."));
  for (guint i = 0; i < import->accounts->len; i++)
    {
      const KassaImportAccount *account = import->accounts->pdata[i];
      g_autofree char *line =
          g_strdup_printf (account->is_new ? _ ("New account: %s") : _ ("Account: %s"), account->name);

      g_print ("%s\n", line);
    }
  if (import->carried)
    g_print ("%s\n", import->carried);
  for (KassaOutcome outcome = 0; outcome < KASSA_N_OUTCOMES; outcome++)
    if (outcome == KASSA_OUTCOME_ADDED || import->counts[outcome] > 0)
      g_print ("%s: %u\n", kassa_outcome_describe (outcome), import->counts[outcome]);
  if (!import->no_transfers && import->transfers->len > 0)
    g_print ("%s: %u\n", _ ("Transfers between your accounts"), import->transfers->len);
  if (import->n_doubts > 0)
    g_print ("%s: %u\n", _ ("Possible duplicates, for Review"), import->n_doubts);
  if (import->dry_run)
    g_print ("%s\n", _ ("This was a dry run; the book is unchanged."));
  for (guint i = 0; i < import->warnings->len; i++)
    kassa_cli_warn (import->warnings->pdata[i]);
}

static gboolean
print_result (KassaCli *cli, const KassaImport *import, const KassaReadReport *report)
{
  JsonObject *result = json_object_new (), *read = describe_read (import);
  JsonArray *warnings = json_array_new ();

  for (guint i = 0; i < import->warnings->len; i++)
    json_array_add_string_element (warnings, import->warnings->pdata[i]);
  json_object_set_object_member (result, "read", read);
  json_object_set_int_member (result, "added", import->counts[KASSA_OUTCOME_ADDED]);
  json_object_set_int_member (result, "duplicates",
                              kassa_json_get_int (read, "count") - import->counts[KASSA_OUTCOME_ADDED]);
  json_object_set_int_member (result, "transfers", import->no_transfers ? 0 : import->transfers->len);
  json_object_set_int_member (result, "doubts", import->n_doubts);
  json_object_set_array_member (result, "warnings", warnings);
  if (report->profile)
    kassa_json_set_string (result, "profile", report->profile);
  if (report->relevant_questions & 1u << KASSA_QUESTION_CATEGORIES)
    kassa_json_set_string (result, "categories", import->statement->keeps_categories ? "create" : "existing");
  if (!cli->json)
    print_for_people (import, report);
  return kassa_cli_print (cli, result, NULL);
}

static gboolean
run_import (KassaCli *cli, GError **error)
{
  const char *path = NULL, *account = NULL, *sheet = NULL, *answers[KASSA_QUESTION_COLUMNS + 1] = { NULL };
  gboolean dry_run = FALSE, no_transfers = FALSE, catch_up = FALSE;
  const GOptionEntry options[] = {
    KASSA_OPTION ("account", &account, N_ ("NAME"),
                  N_ ("The account of a file that covers one; made if it is missing")),
    KASSA_OPTION ("sheet", &sheet, N_ ("NAME"), N_ ("The only sheet of a workbook to import")),
    KASSA_OPTION ("date-order", &answers[KASSA_QUESTION_DATE_ORDER], "dmy|mdy|ymd",
                  N_ ("The order of day, month and year in dates such as 01/02/03")),
    KASSA_OPTION ("decimal-mark", &answers[KASSA_QUESTION_DECIMAL_MARK], "point|comma",
                  N_ ("The decimal mark, for amounts such as 1.234")),
    KASSA_OPTION (
        "unsigned", &answers[KASSA_QUESTION_UNSIGNED], "in|out|mixed",
        N_ ("Whether an amount without a sign is money in, out, or out unless its row names an income")),
    KASSA_OPTION ("amount-unit", &answers[KASSA_QUESTION_AMOUNT_UNIT], "whole|cents",
                  N_ ("Whether an amount such as 1250 is 1,250.00 or 12.50")),
    KASSA_OPTION ("fees", &answers[KASSA_QUESTION_FEES], "included|added",
                  N_ ("Whether a column of fees is part of the amounts or charged on top")),
    KASSA_OPTION ("unknown-status", &answers[KASSA_QUESTION_UNKNOWN_STATES], "review|book|skip",
                  N_ ("What to do with rows whose status Kassa does not know")),
    KASSA_OPTION ("categories", &answers[KASSA_QUESTION_CATEGORIES], "create|existing",
                  N_ ("Whether a table’s categories are created if the book lacks them")),
    KASSA_OPTION (
        "encoding", &answers[KASSA_QUESTION_ENCODING], N_ ("NAME"),
        N_ ("The encoding of a file that is not UTF-8: windows-1252, windows-1250 or windows-1257")),
    KASSA_OPTION ("columns", &answers[KASSA_QUESTION_COLUMNS], N_ ("LIST"),
                  N_ ("What each column holds, such as date,-,payee,amount")),
    KASSA_FLAG ("no-transfers", &no_transfers,
                N_ ("Make no transfers of lines that seem to move money between your accounts")),
    KASSA_FLAG ("catch-up", &catch_up, N_ ("Book the dates that another app’s schedules have missed")),
    KASSA_FLAG ("dry-run", &dry_run, N_ ("Say what would happen, and change nothing")),
    { NULL },
  };
  g_autoptr (KassaReading) reading = g_new0 (KassaReading, 1);

  if (!kassa_cli_parse (cli, options, error, &path, NULL)
      || !parse_answers (answers, &reading->options, error) || !kassa_cli_open_book (cli, error))
    return FALSE;
  reading->file = g_file_new_for_path (path);
  reading->account = g_strdup (account);
  reading->options.sheet = sheet;
  if (!kassa_reading_run (cli->book, reading, error))
    return FALSE;
  if (!reading->statement)
    {
      g_propagate_error (error, g_steal_pointer (&reading->error));
      return name_answer (&reading->report, error);
    }

  g_autoptr (KassaImport) import = kassa_import_new (reading->statement);
  import->account = g_strdup (account);
  import->file_name = g_path_get_basename (path);
  import->dry_run = dry_run;
  import->no_transfers = no_transfers;
  import->catch_up = catch_up;
  if (!kassa_book_write (cli->book, NULL, kassa_answered_import_run,
                         &(KassaAnsweredImport){ import, reading }, error))
    return g_error_matches (*error, KASSA_ERROR, KASSA_ERROR_AMBIGUOUS) && name_option ("--account", error);
  if (import->n_missed > 0 && !catch_up)
    kassa_warn (
        import->warnings,
        ngettext ("The schedules have missed %u date, which only a first import with --catch-up books",
                  "The schedules have missed %u dates, which only a first import with --catch-up books",
                  import->n_missed),
        import->n_missed);
  return print_result (cli, import, &reading->report);
}

static gboolean
run_export (KassaCli *cli, GError **error)
{
  const char *path = NULL, *format = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("format", &format, "csv|ledger", N_ ("The file’s format")),
    { NULL },
  };
  int as_journal = FALSE;
  guint count;

  if (!kassa_cli_parse (cli, options, error, &path, NULL) || !kassa_cli_open_book (cli, error))
    return FALSE;

  g_autoptr (GFile) file = g_file_new_for_path (path);
  if (!kassa_cli_parse_word (format, (const char *[]){ "csv", "ledger", NULL }, &as_journal, error)
      || !kassa_file_check_overwrite (file, error)
      || !(as_journal ? kassa_ledger_export : kassa_csv_export) (cli->book, file, &count, error))
    return FALSE;

  JsonObject *result = json_object_new ();
  g_autofree char *text =
      g_strdup_printf (ngettext ("Exported %u booking", "Exported %u bookings", count), count);
  json_object_set_int_member (result, "count", count);
  kassa_cli_warn_of_private_data (cli);
  return kassa_cli_print (cli, result, text);
}

const KassaCommand kassa_import_commands[] = {
  { "import", "FILE",
    N_ ("Import a statement (CSV, spreadsheet, OFX, QIF, CAMT, MT940) or another app’s book"), run_import },
  { "export", "FILE", N_ ("Write all bookings to a CSV file or a ledger journal"), run_export },
  { NULL },
};
