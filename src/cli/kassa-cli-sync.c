#include "cli/kassa-cli-sync.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-sync-state.h"
#include "store/keys/kassa-key-store.h"
#include "sync/kassa-syncer.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

typedef struct
{
  KassaCli *cli;
  gboolean interrupted;
  KassaSyncerState state;
} Watch;

static JsonObject *
describe_backlog (KassaBacklog backlog)
{
  JsonObject *result = json_object_new ();

  json_object_set_int_member (result, "pending", backlog.pending);
  json_object_set_int_member (result, "failed", backlog.failed);
  json_object_set_int_member (result, "conflicts", backlog.conflicts);
  json_object_set_int_member (result, "unreadable", backlog.unreadable);
  return result;
}

static JsonObject *
describe_sync (KassaSyncer *syncer, guint pushed, guint pulled)
{
  KassaBacklog backlog = kassa_syncer_get_backlog (syncer);
  JsonObject *result = json_object_new ();

  json_object_set_int_member (result, "pushed", pushed);
  json_object_set_int_member (result, "pulled", pulled);
  json_object_set_int_member (result, "pending", backlog.pending);
  json_object_set_int_member (result, "failed", backlog.failed);
  return result;
}

static gboolean
print_sync (KassaCli *cli, JsonObject *result)
{
  g_autofree char *text = g_strdup_printf (
      _ ("Sent: %u, received: %u, waiting: %u, failed: %u"), (guint) kassa_json_get_int (result, "pushed"),
      (guint) kassa_json_get_int (result, "pulled"), (guint) kassa_json_get_int (result, "pending"),
      (guint) kassa_json_get_int (result, "failed"));

  return kassa_cli_print (cli, result, text);
}

static gboolean
check_shared (KassaCli *cli, GError **error)
{
  return kassa_sync_state_is_active (kassa_book_get_db (cli->book))
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("This book is not shared"));
}

/* Stops the syncer, and fails if its last sync cycle did. */
static gboolean
finish_sync (KassaSyncer *syncer, gboolean reports_error, GError **error)
{
  const GError *cause = reports_error ? kassa_syncer_get_error (syncer) : NULL;

  if (reports_error && !cause)
    cause = kassa_attachment_scheduler_get_error (kassa_syncer_get_attachment_scheduler (syncer));

  gboolean failed = cause != NULL;

  if (failed)
    g_propagate_error (error, g_error_copy (cause));
  kassa_syncer_stop (syncer);
  while (kassa_syncer_is_busy (syncer))
    g_main_context_iteration (NULL, TRUE);
  return !failed;
}

gboolean
kassa_cli_sync (KassaCli *cli, JsonObject **result, GError **error)
{
  if (!check_shared (cli, error))
    return FALSE;

  kassa_book_refresh (cli->book);

  g_autoptr (KassaSyncer) syncer = kassa_syncer_new (cli->book);
  while (kassa_syncer_is_busy (syncer))
    g_main_context_iteration (NULL, TRUE);

  KassaSyncCounts tally = kassa_syncer_get_tally (syncer);
  g_autofree char *warning =
      kassa_attachment_scheduler_format_storage_warning (kassa_syncer_get_attachment_scheduler (syncer));

  if (!finish_sync (syncer, TRUE, error))
    return FALSE;
  if (warning)
    kassa_cli_warn (warning);
  if (result)
    *result = describe_sync (syncer, tally.pushed, tally.pulled);
  return TRUE;
}

static void
suggest_encryption (KassaCli *cli)
{
  g_autoptr (KassaSyncState) sharing = kassa_sync_state_load (kassa_book_get_db (cli->book));
  KassaEncryption encryption = kassa_book_get_encryption (cli->book);

  if (sharing->role == KASSA_ROLE_OWNER && encryption == KASSA_ENCRYPTION_NONE)
    kassa_cli_warn (_ ("Whoever runs the server can read this book; “encrypt” ends that"));
  else if (sharing->role == KASSA_ROLE_OWNER && encryption == KASSA_ENCRYPTION_EXPOSED)
    kassa_cli_warn (_ ("A former member still has this book’s key; “encrypt” replaces it"));
}

static gboolean
run_sync (KassaCli *cli, GError **error)
{
  JsonObject *result = NULL;

  if (!kassa_cli_start (cli, NULL, error, NULL) || !kassa_cli_sync (cli, &result, error))
    return FALSE;
  suggest_encryption (cli);
  return print_sync (cli, result);
}

static void
on_synced (KassaSyncer *syncer, guint pushed, guint pulled, Watch *watch)
{
  print_sync (watch->cli, describe_sync (syncer, pushed, pulled));
}

static gboolean
on_interrupted (gpointer watch)
{
  ((Watch *) watch)->interrupted = TRUE;
  return G_SOURCE_CONTINUE;
}

static gboolean
run_watch (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL) || !check_shared (cli, error))
    return FALSE;

  Watch watch = { cli };
  guint sources[] = { g_unix_signal_add (SIGINT, on_interrupted, &watch),
                      g_unix_signal_add (SIGTERM, on_interrupted, &watch) };
  g_autoptr (KassaSyncer) syncer = kassa_syncer_new (cli->book);

  kassa_book_watch (cli->book);
  g_signal_connect (syncer, "synced", G_CALLBACK (on_synced), &watch);
  kassa_syncer_set_listening (syncer, TRUE);
  while (!watch.interrupted)
    {
      KassaSyncerState state = kassa_syncer_get_state (syncer);
      const GError *cause = kassa_syncer_get_error (syncer);

      if (state == KASSA_SYNC_PRIVATE
          || (cause && (state == KASSA_SYNC_SIGN_IN || state == KASSA_SYNC_ENDED)))
        break;
      if (cause && state != watch.state)
        kassa_cli_warn (cause->message);
      watch.state = state;
      g_main_context_iteration (NULL, TRUE);
    }

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    g_source_remove (sources[i]);
  return finish_sync (syncer, !watch.interrupted, error);
}

static gboolean
run_status (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  KassaBacklog backlog = kassa_backlog_count (kassa_book_get_db (cli->book));
  g_autofree char *text =
      g_strdup_printf (_ ("Waiting: %u, failed: %u, conflicts: %u, unreadable: %u"), backlog.pending,
                       backlog.failed, backlog.conflicts, backlog.unreadable);

  return kassa_cli_check_reads (cli, error) && kassa_cli_print (cli, describe_backlog (backlog), text);
}

static gboolean
run_failed (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  g_autoptr (GPtrArray) problems = kassa_dead_letters_load (kassa_book_get_db (cli->book), G_MAXINT);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < problems->len; i++)
    {
      const KassaProblem *problem = problems->pdata[i];

      kassa_cli_add_row (rows, "id", problem->id.text, "subject", problem->subject, "changes",
                         problem->changes, "reason", problem->explanation, NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "id", "subject", "reason", NULL }, error);
}

static gboolean
discard_change (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_dead_letter_discard (transaction, id, error);
}

const KassaCommand kassa_sync_commands[] = {
  { "sync", "", N_ ("Send what waits, then fetch what is new"), run_sync },
  { "watch", "", N_ ("Stay connected and keep the book in sync"), run_watch },
  { "status", "", N_ ("Count what waits, has failed or conflicts"), run_status },
  { "failed", "", N_ ("List changes that the server refuses"), run_failed },
  { "failed discard", "ID", N_ ("Drop a refused change and go back to the server’s values"),
    .write = discard_change },
  { NULL },
};
