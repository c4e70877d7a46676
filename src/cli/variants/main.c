#include "config.h"

#include "cli/kassa-cli-backups.h"
#include "cli/kassa-cli-schedules.h"
#include "cli/variants/kassa-cli-variant.h"
#include "model/kassa-error.h"
#include "store/kassa-store.h"
#include "store/library/kassa-library.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>

/* NULL if `index` is the number of lists. */
static const KassaCommand *
get_command_list (guint index)
{
  static const KassaCommand *const common_lists[] = {
    kassa_book_commands,          kassa_booking_commands,  kassa_review_commands,   kassa_organize_commands,
    kassa_budget_commands,        kassa_schedule_commands, kassa_forecast_commands, kassa_household_commands,
    kassa_reimbursement_commands, kassa_asset_commands,    kassa_report_commands,   kassa_backup_commands,
    kassa_rule_commands,
  };

  return index < G_N_ELEMENTS (common_lists)
             ? common_lists[index]
             : kassa_cli_variant_command_lists[index - G_N_ELEMENTS (common_lists)];
}

static void
print_help (void)
{
  printf ("%s\n", _ ("Usage: kassa-cli [--book FILE] [--json] COMMAND [--help]"));
  for (guint i = 0; get_command_list (i); i++)
    {
      putchar ('\n');
      for (const KassaCommand *command = get_command_list (i); command->name; command++)
        {
          g_autofree char *synopsis = g_strjoin (" ", command->name, command->operands, NULL);

          printf ("  %s%*s %s\n", synopsis, 32 - (int) g_utf8_strlen (synopsis, -1), "",
                  _ (command->summary));
        }
    }
}

/* The command that the first one or two words name. Two words win. */
static const KassaCommand *
find_command (char **words)
{
  g_autofree char *two_words = g_strjoin (" ", words[0], words[1], NULL);
  const KassaCommand *found = NULL;

  for (guint i = 0; get_command_list (i); i++)
    for (const KassaCommand *command = get_command_list (i); command->name; command++)
      if (g_str_equal (command->name, two_words) || (!found && g_str_equal (command->name, words[0])))
        found = command;
  return found;
}

/* Whether `words` can name a command of two words, such as "rates fetch", that this program lacks. */
static gboolean
has_unknown_subcommand (const KassaCommand *command, char **words)
{
  return !strchr (command->name, ' ') && command->operands[0] == '\0' && words[1] && words[1][0] != '-';
}

static gboolean
write_to_id (KassaCli *cli, GError **error)
{
  const char *id = NULL;

  return kassa_cli_start (cli, NULL, error, &id, NULL)
         && kassa_book_write (cli->book, NULL, cli->command->write, (gpointer) id, error)
         && kassa_cli_print_id (cli, id);
}

static gboolean
run_command_line (KassaCli *cli, char **arguments, GError **error)
{
  guint start = 1;

  for (guint i = 1; arguments[i]; i++)
    if (!g_utf8_validate (arguments[i], -1, NULL))
      return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Argument %u is not UTF-8 text"), i);

  for (; arguments[start] && arguments[start][0] == '-'; start++)
    if (g_str_equal (arguments[start], "--version"))
      return puts ("kassa-cli " PACKAGE_VERSION) >= 0;
    else if (g_str_equal (arguments[start], "--help") || g_str_equal (arguments[start], "-h"))
      {
        if (!kassa_cli_variant_ensure_full (arguments, error))
          return FALSE;
        print_help ();
        return TRUE;
      }
    else if ((g_str_equal (arguments[start], "--book") || g_str_equal (arguments[start], "--view"))
             && arguments[start + 1])
      start++;

  if (!arguments[start])
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A command is missing; --help lists them"));
  cli->command = find_command (arguments + start);
  if ((!cli->command || has_unknown_subcommand (cli->command, arguments + start))
      && !kassa_cli_variant_ensure_full (arguments, error))
    return FALSE;
  if (!cli->command)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not a command; --help lists them"),
                       arguments[start]);

  /* The command reads the options on both sides of its name. */
  g_autoptr (GStrvBuilder) rest = g_strv_builder_new ();
  guint end = start + 1 + (strchr (cli->command->name, ' ') != NULL);
  for (guint i = 0; arguments[i]; i++)
    if (i < start || i >= end)
      g_strv_builder_add (rest, arguments[i]);
  cli->arguments = g_strv_builder_end (rest);
  return (cli->command->write ? write_to_id : cli->command->run) (cli, error)
         && kassa_cli_check_reads (cli, error);
}

int
main (int argc, char **argv)
{
  KassaCli cli = { .values = g_ptr_array_new_with_free_func (g_free) };
  g_autoptr (GError) error = NULL;

  kassa_store_init ();
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  kassa_cli_variant_init ();

  gboolean succeeded = run_command_line (&cli, argv, &error);
  if (succeeded && (fflush (stdout) != 0 || ferror (stdout)))
    succeeded =
        kassa_fail (&error, KASSA_ERROR_STORAGE, _ ("Cannot print the result: %s"), g_strerror (errno));
  if (succeeded && cli.book)
    kassa_library_set_last_used (cli.book);
  if (error)
    kassa_cli_warn (error->message);
  if (g_error_matches (error, KASSA_ERROR, KASSA_ERROR_RECONCILED))
    kassa_cli_warn (_ ("Add --unlock if you mean it"));
  kassa_cli_variant_print_hints (error);
  kassa_cli_look_after_book (&cli, error);

  g_clear_object (&cli.book);
  g_strfreev (cli.arguments);
  g_free (cli.book_path);
  g_ptr_array_unref (cli.values);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
