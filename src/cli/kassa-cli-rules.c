#include "cli/kassa-cli.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/organize/kassa-scope-changes.h"
#include "store/rules/kassa-rule-engine.h"

#include <glib/gi18n.h>

static gboolean
run_list (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (GPtrArray) rules = kassa_rules_load (db);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < rules->len; i++)
    {
      const KassaRule *rule = rules->pdata[i];
      g_autofree char *conditions = kassa_rule_describe_conditions (cli->book, rule);
      g_autofree char *effects = kassa_rule_describe_effects (cli->book, rule);

      kassa_cli_add_row (rows, "id", rule->id.text, "if", conditions, "then", effects, NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "id", "if", "then", NULL }, error);
}

/* Each of these leaves its value as it is if `text` is NULL, and takes it away if that is empty. */

static void
take_text (const char *text, char **value)
{
  if (text)
    g_set_str (value, text);
}

static gboolean
take_account (KassaDb *db, const char *text, KassaId *value, GError **error)
{
  if (text)
    *value = (KassaId){ "" };
  return !text || !*text || kassa_names_require (db, KASSA_RECORD_ACCOUNT, text, value, error);
}

static gboolean
take_amount (const char *text, const KassaCurrency *currency, KassaAmount *value, GError **error)
{
  if (text)
    *value = 0;
  return !text || !*text || kassa_amount_parse (text, currency, value, error);
}

static gboolean
run_save (KassaCli *cli, GError **error)
{
  const char *id = NULL, *if_payee = NULL, *if_text = NULL, *if_account = NULL, *direction = NULL,
             *least = NULL, *most = NULL, *payee = NULL, *category = NULL, *tags = NULL, *transfer = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("if-payee", &if_payee, N_ ("TEXT"), N_ ("If the payee contains this")),
    KASSA_OPTION ("if-text", &if_text, N_ ("TEXT"), N_ ("If the note or the statement’s text contains this")),
    KASSA_OPTION ("if-account", &if_account, N_ ("NAME"), N_ ("If it is in this account")),
    KASSA_OPTION ("if-money", &direction, "any|out|in", N_ ("If money goes out, or comes in")),
    KASSA_OPTION ("if-least", &least, N_ ("AMOUNT"), N_ ("If it is at least this much, without a sign")),
    KASSA_OPTION ("if-most", &most, N_ ("AMOUNT"), N_ ("If it is at most this much, without a sign")),
    KASSA_OPTION ("payee", &payee, N_ ("NAME"), N_ ("Set the payee")),
    KASSA_OPTION ("category", &category, N_ ("NAME"), N_ ("Set the category")),
    KASSA_OPTION ("tags", &tags, N_ ("LIST"), N_ ("Add these tags, with commas between them")),
    KASSA_OPTION ("transfer", &transfer, N_ ("NAME"), N_ ("Make it a transfer with this account")),
    { NULL },
  };

  if (!kassa_cli_start (cli, options, error, *cli->command->operands ? &id : NULL, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (KassaRule) rule = id ? kassa_rule_load (db, id, error) : kassa_rule_new ();
  int direction_number = rule ? (int) rule->direction : 0;

  if (!rule || !take_account (db, if_account, &rule->if_account, error)
      || !take_account (db, transfer, &rule->transfer, error)
      || !kassa_cli_parse_word (direction, kassa_direction_names, &direction_number, error))
    return FALSE;
  if (least || most)
    rule->currency = kassa_rule_get_account_currency (db, rule->if_account.text);
  rule->direction = direction_number;
  take_text (if_payee, &rule->if_payee);
  take_text (if_text, &rule->if_text);
  take_text (payee, &rule->payee);
  take_text (category, &rule->category);
  take_text (tags, &rule->tags);
  return take_amount (least, rule->currency, &rule->least, error)
         && take_amount (most, rule->currency, &rule->most, error)
         && kassa_book_write (cli->book, NULL, kassa_rule_save, rule, error)
         && kassa_cli_print_id (cli, rule->id.text);
}

static gboolean
find_rule (KassaCli *cli, const char *text, KassaId *id, GError **error)
{
  g_autoptr (KassaRule) rule = kassa_rule_load (kassa_book_get_db (cli->book), text, error);

  if (rule)
    *id = rule->id;
  return rule != NULL;
}

static gboolean
run_move (KassaCli *cli, GError **error)
{
  const char *id = NULL, *way = NULL;
  KassaRuleShift shift;
  int down = 0;

  if (!kassa_cli_start (cli, NULL, error, &id, &way, NULL) || !find_rule (cli, id, &shift.id, error)
      || !kassa_cli_parse_word (way, (const char *[]){ "up", "down", NULL }, &down, error))
    return FALSE;
  shift.step = down ? 1 : -1;
  return kassa_book_write (cli->book, NULL, kassa_rule_shift, &shift, error) && kassa_cli_print_id (cli, id);
}

static gboolean
delete_rule (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_transaction_delete (transaction, KASSA_RECORD_RULE, id, error);
}

static gboolean
run_apply (KassaCli *cli, GError **error)
{
  const char *id = NULL;
  KassaRuleRun run = { 0 };
  const GOptionEntry options[] = {
    KASSA_FLAG ("dry-run", &run.dry_run, N_ ("Say what would happen, and change nothing")),
    { NULL },
  };

  if (!kassa_cli_start (cli, options, error, &id, NULL) || (id && !find_rule (cli, id, &run.only, error))
      || !kassa_book_write (cli->book, NULL, kassa_rules_run, &run, error))
    return FALSE;

  JsonObject *result = json_object_new ();
  guint count = run.n_changed;
  g_autofree char *text =
      g_strdup_printf (run.dry_run ? ngettext ("%u booking would change", "%u bookings would change", count)
                                   : ngettext ("Changed %u booking", "Changed %u bookings", count),
                       count);
  json_object_set_int_member (result, "changed", count);
  return kassa_cli_print (cli, result, text);
}

static gboolean
publish_rule (KassaTransaction *transaction, gpointer id, GError **error)
{
  g_autoptr (KassaRule) rule = kassa_rule_load (kassa_transaction_get_db (transaction), id, error);

  return rule && kassa_record_share (transaction, KASSA_RECORD_RULE, rule->id.text, error);
}

const KassaCommand kassa_rule_commands[] = {
  { "rules", "", N_ ("List the rules, in the order in which they apply"), run_list },
  { "rule add", "", N_ ("Add a rule for imported bookings"), run_save },
  { "rule edit", "ID", N_ ("Change a rule; an empty value takes that part away"), run_save },
  { "rule move", "ID up|down", N_ ("Move a rule in the list"), run_move },
  { "rule delete", "ID", N_ ("Delete a rule"), .write = delete_rule },
  { "rule publish", "ID", N_ ("Share a private rule with the household"), .write = publish_rule },
  { "rule apply", "[ID]", N_ ("Apply one rule, or all, to the bookings that the book has"), run_apply },
  { NULL },
};
