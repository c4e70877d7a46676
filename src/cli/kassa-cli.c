#include "config.h"

#include "cli/kassa-cli.h"

#include "cli/table/kassa-text-table.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-sync-state.h"
#include "store/library/kassa-library-copy.h"
#include "store/library/kassa-library.h"

#include <glib/gi18n.h>
#include <stdio.h>

static gboolean
take_operands (KassaCli *cli, va_list targets, GError **error)
{
  g_auto (GStrv) names = g_strsplit (cli->command->operands, " ", -1);
  char **next = cli->arguments + 1;

  if (g_strcmp0 (*next, "--") == 0)
    next++;
  for (guint i = 0; names[i]; i++)
    {
      if (!*next && names[i][0] != '[')
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” needs %s"), cli->command->name,
                           cli->command->operands);
      if (g_str_has_suffix (names[i], "…"))
        {
          cli->rest = next;
          return TRUE;
        }
      *va_arg (targets, const char **) = *next;
      next += *next != NULL;
    }
  return !*next
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” does not take “%s”"), cli->command->name, *next);
}

gboolean
kassa_cli_parse (KassaCli *cli, const GOptionEntry *options, GError **error, ...)
{
  g_autofree char *synopsis = g_strjoin (" ", cli->command->name, cli->command->operands, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (synopsis);
  g_autofree char *view = NULL;
  int view_index = KASSA_VIEW_ALL;
  const GOptionEntry common[] = {
    KASSA_OPTION ("book", &cli->book_path, N_ ("FILE"), N_ ("The book, instead of the one used last")),
    KASSA_FLAG ("json", &cli->json, N_ ("Print JSON")),
    KASSA_OPTION ("view", &view, "household|mine|all",
                  N_ ("Whose accounts to show; all by default, with the household’s budget")),
    { NULL },
  };

  g_option_context_set_summary (context, _ (cli->command->summary));
  if (options)
    g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, common, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, &cli->arguments, error))
    return FALSE;
  for (; options && options->long_name; options++)
    if (options->arg == G_OPTION_ARG_FILENAME)
      g_ptr_array_add (cli->values, *(char **) options->arg_data);
    else if (options->arg == G_OPTION_ARG_FILENAME_ARRAY && *(GStrv *) options->arg_data)
      {
        for (GStrv value = *(GStrv *) options->arg_data; *value; value++)
          g_ptr_array_add (cli->values, *value);
        g_ptr_array_add (cli->values, *(GStrv *) options->arg_data);
      }
  if (!kassa_cli_parse_word (view, kassa_view_names, &view_index, error))
    return FALSE;
  cli->view = view_index;

  va_list targets;
  va_start (targets, error);
  gboolean taken = take_operands (cli, targets, error);
  va_end (targets);
  return taken;
}

gboolean
kassa_cli_parse_date (const char *text, KassaDate *value, GError **error)
{
  return !text || (*value = kassa_date_parse_iso (text, error)) != 0;
}

gboolean
kassa_cli_parse_word (const char *text, const char *const *words, int *value, GError **error)
{
  if (!text || (*value = kassa_text_find (words, text)) >= 0)
    return TRUE;

  g_autofree char *choices = g_strjoinv (", ", (GStrv) words);
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not one of: %s"), text, choices);
}

gboolean
kassa_cli_parse_switch (const char *text, gboolean *value, GError **error)
{
  return kassa_cli_parse_word (text, (const char *[]){ "no", "yes", NULL }, value, error);
}

gboolean
kassa_cli_parse_number (const char *text, int least, int most, int *value, GError **error)
{
  gint64 number = *value;
  gboolean parsed = !text || g_ascii_string_to_signed (text, 10, least, most, &number, error);

  *value = (int) number;
  return parsed;
}

gboolean
kassa_cli_require (const char *value, const char *option, GError **error)
{
  return value || kassa_fail (error, KASSA_ERROR_INVALID, _ ("The option --%s is missing"), option);
}

gboolean
kassa_cli_open_book (KassaCli *cli, GError **error)
{
  g_autofree char *path = cli->book_path ? g_strdup (cli->book_path) : kassa_library_dup_last_used ();

  if (!path)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND,
                       _ ("There is no book yet; make one with “init” or name one with --book"));

  gboolean needs_copy = kassa_library_needs_copy (path);
  g_autoptr (GError) warning = NULL;

  cli->book = needs_copy ? kassa_library_open_copy (path, error) : kassa_book_open (path, error);
  if (!cli->book)
    return FALSE;
  kassa_book_set_view (cli->book, cli->view);
  if (needs_copy)
    {
      g_autofree char *name = g_filename_display_name (kassa_book_get_path (cli->book));
      g_autofree char *text = g_strdup_printf (
          _ ("The book cannot be used where it is, so this command uses the copy “%s”"), name);

      kassa_cli_warn (text);
    }
  if (!kassa_book_check_whole (cli->book, &warning))
    kassa_cli_warn (warning->message);
  return TRUE;
}

gboolean
kassa_cli_check_reads (KassaCli *cli, GError **error)
{
  return !cli->book || kassa_db_check (kassa_book_get_db (cli->book), error);
}

static void
print_node (JsonNode *node)
{
  g_autofree char *text = json_to_string (node, FALSE);

  puts (text);
  json_node_unref (node);
}

/* A line of users' text cannot move the terminal's cursor. */
static void
print_line (FILE *stream, const char *prefix, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *line = kassa_text_collapse_spaces (valid);

  fprintf (stream, "%s%s\n", prefix, line);
}

void
kassa_cli_warn (const char *text)
{
  if (text)
    print_line (stderr, "kassa-cli: ", text);
}

gboolean
kassa_cli_print (KassaCli *cli, JsonObject *value, const char *text)
{
  if (cli->json)
    print_node (json_node_init_object (json_node_alloc (), value));
  else if (text)
    print_line (stdout, "", text);
  json_object_unref (value);
  fflush (stdout);
  return TRUE;
}

gboolean
kassa_cli_print_id (KassaCli *cli, const char *id)
{
  return kassa_cli_print (cli, kassa_json_new_strings ("id", id, NULL), id);
}

JsonObject *
kassa_cli_add_row (JsonArray *rows, ...)
{
  JsonObject *row = json_object_new ();
  va_list pairs;

  va_start (pairs, rows);
  for (const char *name; (name = va_arg (pairs, const char *));)
    json_object_set_string_member (row, name, va_arg (pairs, const char *));
  va_end (pairs);
  json_array_add_object_element (rows, row);
  return row;
}

void
kassa_cli_set_amount (JsonObject *row, const char *name, KassaAmount amount, const KassaCurrency *currency)
{
  g_autofree char *text = kassa_amount_to_string (amount, currency);

  json_object_set_string_member (row, name, text);
}

static void
print_columns (JsonArray *rows, const char *const *columns)
{
  g_autoptr (KassaTextTable) table = kassa_text_table_new (columns);
  g_autofree const char **cells = g_new (const char *, g_strv_length ((GStrv) columns));

  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < json_array_get_length (rows); i++)
      {
        for (guint column = 0; columns[column]; column++)
          cells[column] = kassa_json_get_string (json_array_get_object_element (rows, i),
                                                 columns[column] + (*columns[column] == '>'));
        (pass == 0 ? kassa_text_table_measure_row : kassa_text_table_print_row) (table, cells);
      }
}

static gboolean
begin_table (KassaCli *cli, GError **error)
{
  if (!kassa_cli_check_reads (cli, error))
    return FALSE;
  if (cli->book && kassa_sync_state_is_incomplete (kassa_book_get_db (cli->book)))
    kassa_cli_warn (_ ("The book is still being downloaded, so this is incomplete"));
  return TRUE;
}

/* After a failed read the array stays open, so that no parser takes it for complete. */
gboolean
kassa_cli_stream_table (KassaCli *cli, const char *const *members, const char *const *columns,
                        KassaRowSource source, gpointer data, GError **error)
{
  if (!begin_table (cli, error))
    return FALSE;

  const char *ending = cli->json ? kassa_rows_print_open_json (members, source, data) : NULL;
  if (!ending)
    kassa_rows_print_text (members, columns, source, data);
  if (!kassa_cli_check_reads (cli, error))
    return FALSE;
  if (ending)
    puts (ending);
  return TRUE;
}

gboolean
kassa_cli_print_table (KassaCli *cli, JsonArray *rows, const char *const *columns, GError **error)
{
  g_autoptr (JsonArray) owned = rows;

  if (!begin_table (cli, error))
    return FALSE;
  if (cli->json)
    print_node (json_node_init_array (json_node_alloc (), rows));
  else
    print_columns (rows, columns);
  return TRUE;
}

void
kassa_cli_warn_of_private_data (KassaCli *cli)
{
  if (cli->view != KASSA_VIEW_HOUSEHOLD && kassa_scope_has_private_accounts (kassa_book_get_db (cli->book)))
    kassa_cli_warn (_ ("The file has your private accounts; --view household leaves them out"));
}
