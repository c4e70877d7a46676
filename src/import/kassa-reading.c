#include "import/kassa-reading.h"

#include "formats/kassa-reader.h"
#include "import/kassa-import-private.h"
#include "model/kassa-account-number.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/bookings/kassa-bookings.h"

#include <glib/gi18n.h>

#define LAYOUT_KEY_LENGTH 16
#define N_EXAMPLES 3
#define COLUMNS_KEY "columns"
#define CONVENTIONS_KEY "conventions"

void
kassa_reading_free (KassaReading *self)
{
  g_clear_object (&self->file);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->options.roles, g_array_unref);
  g_clear_pointer (&self->statement, kassa_statement_unref);
  g_clear_error (&self->error);
  kassa_read_report_clear (&self->report);
  for (int i = 0; i < KASSA_MAX_CHOICES; i++)
    g_free (self->examples[i]);
  g_free (self->account);
  g_free (self);
}

static char *
dup_layout_key (const char *layout)
{
  char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, layout, -1);

  key[LAYOUT_KEY_LENGTH] = '\0';
  return key;
}

/* The account's answers by layout key, or NULL. */
static JsonObject *
get_saved_layouts (const KassaRecord *account)
{
  return kassa_json_get_object (account ? account->fields : NULL, KASSA_KEY (account, import_answers));
}

/* Fills in what `options` leaves open. The caller owns new roles. */
static void
add_saved_answers (KassaReadOptions *options, JsonObject *saved)
{
  KASSA_FOREACH_CHOICE_QUESTION (question)
    if (!kassa_read_options_get_answer (options, question))
      kassa_read_options_set_answer (
          options, question,
          kassa_question_parse_answer (
              question, kassa_json_get_string (saved, kassa_question_get_info (question)->name)));
  if (options->roles)
    g_array_ref (options->roles);
  else if (kassa_json_get_string (saved, COLUMNS_KEY))
    options->roles = kassa_column_roles_parse (kassa_json_get_string (saved, COLUMNS_KEY), NULL);
}

static JsonObject *
serialize_answers (const KassaReadOptions *options)
{
  JsonObject *saved = json_object_new ();
  g_autoptr (GString) columns = g_string_new (NULL);

  /* The next file's unknown status may be another word. */
  KASSA_FOREACH_CHOICE_QUESTION (question)
    {
      const KassaQuestionInfo *info = kassa_question_get_info (question);
      int answer = kassa_read_options_get_answer (options, question);

      if (answer && question != KASSA_QUESTION_UNKNOWN_STATES)
        kassa_json_set_string (saved, info->name, info->choices[answer - 1].name);
    }
  for (guint i = 0; options->roles && i < options->roles->len; i++)
    g_string_append_printf (columns, "%s%s", i > 0 ? "," : "",
                            kassa_column_role_get_name (g_array_index (options->roles, KassaColumnRole, i)));
  if (columns->len > 0)
    kassa_json_set_string (saved, COLUMNS_KEY, columns->str);
  return saved;
}

static KassaConventions
parse_conventions (JsonObject *saved)
{
  JsonObject *conventions = kassa_json_get_object (saved, CONVENTIONS_KEY);
  KassaReadOptions options = { 0 };

  add_saved_answers (&options, conventions);
  g_clear_pointer (&options.roles, g_array_unref);
  return (KassaConventions){ options.date_order, options.unsigned_amounts };
}

/* Adds those that the file has shown, or else those of `saved`. The sheets of a workbook may differ in them.
 */
static void
add_conventions (JsonObject *answers, const KassaReadReport *report, JsonObject *saved)
{
  KassaConventions earlier = parse_conventions (saved), shown = report->conventions;
  g_autoptr (JsonObject) conventions = serialize_answers (&(KassaReadOptions){
      .date_order = shown.date_order ? shown.date_order : earlier.date_order,
      .unsigned_amounts = shown.unsigned_amounts ? shown.unsigned_amounts : earlier.unsigned_amounts });

  if (json_object_get_size (conventions) > 0 && !(report->sheets && g_strv_length (report->sheets) > 1))
    json_object_set_object_member (answers, CONVENTIONS_KEY, g_steal_pointer (&conventions));
}

static gboolean
save_answers (KassaTransaction *transaction, const char *account, const KassaReading *reading, GError **error)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load (kassa_transaction_get_db (transaction), KASSA_RECORD_ACCOUNT, account);
  g_autofree char *key = dup_layout_key (reading->report.layout);
  g_autoptr (JsonObject) answers = serialize_answers (&reading->options), replacement = json_object_new (),
                         changes = json_object_new ();

  add_conventions (answers, &reading->report, kassa_json_get_object (get_saved_layouts (record), key));
  if (!record || (json_object_get_size (answers) == 0 && !kassa_json_get (get_saved_layouts (record), key)))
    return TRUE;
  if (json_object_get_size (answers) > 0)
    json_object_set_object_member (replacement, key, g_steal_pointer (&answers));
  else
    json_object_set_null_member (replacement, key);
  json_object_set_object_member (changes, KASSA_KEY (account, import_answers),
                                 kassa_json_merge (get_saved_layouts (record), replacement));
  return kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, account, changes, NULL, error);
}

gboolean
kassa_answered_import_run (KassaTransaction *transaction, gpointer data, GError **error)
{
  const KassaAnsweredImport *self = data;

  if (!kassa_import_run (transaction, self->import, error))
    return FALSE;
  for (guint i = 0; !self->import->dry_run && self->reading->report.layout && i < self->import->accounts->len;
       i++)
    if (!save_answers (transaction, ((KassaImportAccount *) self->import->accounts->pdata[i])->id.text,
                       self->reading, error))
      return FALSE;
  return TRUE;
}

static int
get_payee_sign (const char *payee, gpointer db)
{
  KassaId id = kassa_names_find (db, KASSA_RECORD_PAYEE, payee);
  KassaPayeeDefaults defaults;

  return id.text[0] && kassa_bookings_get_payee_defaults (db, id.text, &defaults) ? (defaults.income ? 1 : -1)
                                                                                  : 0;
}

static KassaStatement *
read_with_options (const KassaReading *self, GBytes *bytes, KassaReadOptions options, KassaReadReport *report,
                   GError **error)
{
  if (self->is_interactive && !options.unknown_states)
    options.unknown_states = KASSA_UNKNOWN_STATES_REVIEW;
  return kassa_statement_read (bytes, &options, report, self->cancellable, error);
}

static gboolean
is_statement_of (const KassaReading *self, KassaDb *db, const KassaStatement *statement,
                 const KassaAccount *account)
{
  g_autofree char *file_name = g_file_get_basename (self->file),
                  *prefix = g_strconcat (account->name, ".", NULL);

  for (guint i = 0; i < statement->accounts->len; i++)
    {
      const KassaStatementAccount *source = statement->accounts->pdata[i];

      if (kassa_number_equal (source->number, account->number) || g_strcmp0 (source->name, account->name) == 0
          || kassa_import_is_in_account (db, source, account))
        return TRUE;
    }
  return g_str_has_prefix (file_name, prefix);
}

typedef enum
{
  ACCOUNT_CHOSEN,
  ACCOUNT_BY_CONTENT, /* the reading counts only if the file then proves to be the account's */
  ACCOUNT_GUESSED,
} AccountMatch;

/* Reads the file again with the account's answers and conventions. Answers with which it cannot be read were
 * for another layout. */
static gboolean
apply_saved_answers (KassaReading *self, KassaDb *db, GBytes *bytes, const KassaAccount *account,
                     AccountMatch match)
{
  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_ACCOUNT, account->id.text);
  g_autofree char *key = dup_layout_key (self->report.layout);
  JsonObject *saved = kassa_json_get_object (get_saved_layouts (record), key);
  KassaReadOptions options = self->options;

  gboolean has_conventions = kassa_json_get_object (saved, CONVENTIONS_KEY) != NULL;
  gboolean has_answers = saved && json_object_get_size (saved) > (guint) has_conventions;
  /* Conventions only fill in what the file leaves open, so most files need no second reading. */
  gboolean needs_conventions =
      has_conventions && match != ACCOUNT_GUESSED
      && (self->report.has_assumed_signs || self->report.question == KASSA_QUESTION_DATE_ORDER
          || self->report.question == KASSA_QUESTION_UNSIGNED);
  gboolean is_chosen = match != ACCOUNT_BY_CONTENT;

  if (!has_answers && !needs_conventions)
    return FALSE;
  if (match != ACCOUNT_GUESSED)
    options.evidence.conventions = parse_conventions (saved);
  add_saved_answers (&options, saved);

  g_autoptr (GArray) roles = options.roles;
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaStatement) statement = read_with_options (self, bytes, options, &report, &error);
  if (statement ? !is_chosen && !is_statement_of (self, db, statement, account)
                : !is_chosen || !report.question)
    return FALSE;
  if (statement && has_answers)
    kassa_warn (statement->warnings, _ ("Read with the answers that “%s” keeps for files of this layout"),
                account->name);
  else if (statement && (self->error || options.evidence.conventions.unsigned_amounts == KASSA_UNSIGNED_OUT))
    kassa_warn (statement->warnings, _ ("Dates and signs were read as in the earlier files of “%s”"),
                account->name);
  g_clear_pointer (&self->options.roles, g_array_unref);
  g_clear_pointer (&self->statement, kassa_statement_unref);
  g_clear_error (&self->error);
  kassa_read_report_clear (&self->report);
  self->options = options;
  self->options.roles = g_steal_pointer (&roles);
  self->statement = g_steal_pointer (&statement);
  self->error = g_steal_pointer (&error);
  self->report = report;
  report = (KassaReadReport){ 0 };
  if (has_answers)
    self->answers_account = account->id;
  return TRUE;
}

static void
find_saved_answers (KassaReading *self, KassaDb *db, GBytes *bytes, const KassaAccount *chosen)
{
  if (chosen && apply_saved_answers (self, db, bytes, chosen, ACCOUNT_CHOSEN))
    return;

  g_autoptr (GPtrArray) accounts = kassa_accounts_load (db);
  gboolean is_of_one_account = !self->statement || self->statement->accounts->len == 1;

  for (guint i = 0; !(self->account && is_of_one_account) && i < accounts->len; i++)
    if (apply_saved_answers (self, db, bytes, accounts->pdata[i], ACCOUNT_BY_CONTENT))
      return;
  /* The window shows the account, and a person can choose another. */
  for (guint i = 0;
       self->is_interactive && !self->account && !chosen && self->report.question && i < accounts->len; i++)
    if (apply_saved_answers (self, db, bytes, accounts->pdata[i], ACCOUNT_GUESSED))
      return;
}

/* Any further question gets its first choice. */
static KassaStatement *
read_with_answer (const KassaReading *self, GBytes *bytes, int answer)
{
  KassaReadOptions options = self->options;

  for (KassaQuestion question = self->report.question;
       question && question != KASSA_QUESTION_COLUMNS && !kassa_read_options_get_answer (&options, question);
       answer = 1)
    {
      g_auto (KassaReadReport) report = { 0 };

      kassa_read_options_set_answer (&options, question, answer);

      g_autoptr (GError) error = NULL;
      KassaStatement *statement = read_with_options (self, bytes, options, &report, &error);
      if (statement)
        return statement;
      question = report.question;
    }
  return NULL;
}

static int
compare_line_numbers (gconstpointer a, gconstpointer b)
{
  return GPOINTER_TO_INT (a) - GPOINTER_TO_INT (b);
}

/* The statement's lines by their number in the file. */
static GTree *
index_lines (const KassaStatement *statement)
{
  GTree *lines = g_tree_new (compare_line_numbers);

  for (guint i = 0; statement && i < statement->accounts->len; i++)
    {
      GArray *source = ((KassaStatementAccount *) statement->accounts->pdata[i])->lines;

      for (guint j = 0; j < source->len; j++)
        g_tree_insert (lines, GUINT_TO_POINTER (g_array_index (source, KassaStatementLine, j).line),
                       &g_array_index (source, KassaStatementLine, j));
    }
  return lines;
}

static void
append_example (GString *text, const KassaStatementLine *line)
{
  g_autofree char *date = kassa_date_format (line->date, _ ("%-d %B %Y")),
                  *amount = kassa_milli_to_string (ABS (line->amount), NULL);

  g_string_append (text, text->len > 0 ? "\n" : "");
  /* Translators: a date, an amount and a payee. */
  g_string_append_printf (text, line->amount < 0 ? _ ("%s: paid %s to %s") : _ ("%s: received %s from %s"),
                          date, amount, line->payee ? line->payee : _ ("someone"));
}

/* The first lines that `other` reads differently. */
static char *
describe_lines (GTree *lines, GTree *other)
{
  GString *text = g_string_new (NULL);
  int count = 0;

  for (GTreeNode *node = g_tree_node_first (lines); node && count < N_EXAMPLES;
       node = g_tree_node_next (node))
    {
      const KassaStatementLine *line = g_tree_node_value (node),
                               *twin = g_tree_lookup (other, g_tree_node_key (node));

      if (!twin || twin->date != line->date || twin->amount != line->amount)
        {
          append_example (text, line);
          count++;
        }
    }
  return g_string_free (text, count == 0);
}

static void
find_examples (KassaReading *self, GBytes *bytes)
{
  KassaStatement *statements[KASSA_MAX_CHOICES] = { NULL };
  GTree *lines[KASSA_MAX_CHOICES];

  for (int i = 0; i < KASSA_MAX_CHOICES; i++)
    {
      if (kassa_question_get_info (self->report.question)->choices[i].name)
        statements[i] = read_with_answer (self, bytes, i + 1);
      lines[i] = index_lines (statements[i]);
    }
  for (int i = 0; i < KASSA_MAX_CHOICES; i++)
    self->examples[i] = describe_lines (lines[i], lines[i == 0 ? 1 : i - 1]);
  for (int i = 0; i < KASSA_MAX_CHOICES; i++)
    {
      g_tree_unref (lines[i]);
      g_clear_pointer (&statements[i], kassa_statement_unref);
    }
}

gboolean
kassa_reading_run (KassaBook *book, gpointer reading, GError **error)
{
  KassaReading *self = reading;
  KassaDb *db = kassa_book_get_db (book);
  g_autoptr (GBytes) bytes = kassa_statement_load_bytes (self->file, self->cancellable, &self->error);
  g_autoptr (KassaAccount) chosen = self->account ? kassa_account_find (db, self->account, NULL)
                                                  : kassa_account_load (db, self->default_account.text, NULL);

  if (!bytes)
    return TRUE;
  self->options.evidence = (KassaBookEvidence){ chosen != NULL,
                                                chosen ? chosen->kind : KASSA_ACCOUNT_BANK,
                                                get_payee_sign,
                                                db,
                                                chosen ? chosen->currency : kassa_settings_get_currency (db),
                                                kassa_date_today () };
  self->statement = read_with_options (self, bytes, self->options, &self->report, &self->error);
  /* Only a reading shows the layout. */
  if (self->report.layout && !self->ignores_saved_answers)
    find_saved_answers (self, db, bytes, chosen);
  if (self->is_interactive && self->report.question && self->report.question != KASSA_QUESTION_COLUMNS)
    find_examples (self, bytes);
  self->options.evidence = (KassaBookEvidence){ 0 };
  return TRUE;
}
