#include "cli/kassa-cli.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/organize/kassa-named-record-operations.h"
#include "store/organize/kassa-scope-changes.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaRecordType type;
  KassaId id;
  const char *other;
  gboolean undone;
} Job;

static gboolean
parse_kind (const char *kind, KassaRecordType *type, GError **error)
{
  static const char *const kinds[] = { "account", "category", "payee", "tag", "person", NULL };

  return kassa_cli_parse_word (kind, kinds, &(int){ 0 }, error) && kassa_record_type_from_name (kind, type);
}

static gboolean
run_names (KassaCli *cli, GError **error)
{
  const char *kind = NULL;
  KassaRecordType type;

  if (!kassa_cli_start (cli, NULL, error, &kind, NULL) || !parse_kind (kind, &type, error))
    return FALSE;

  g_autoptr (GPtrArray) all = kassa_named_load (kassa_book_get_db (cli->book), type);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < all->len; i++)
    {
      const KassaNamed *named = all->pdata[i];

      gboolean is_private =
          kassa_scope_find (kassa_book_get_db (cli->book), named->id.text) == KASSA_SCOPE_PRIVATE;

      kassa_cli_add_row (rows, "id", named->id.text, "name", named->name, "state",
                         named->archived ? "archived" : NULL, "scope", is_private ? "private" : NULL, NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "name", "state", "scope", NULL }, error);
}

static gboolean
run_job (KassaCli *cli, const GOptionEntry *options, KassaWriteFunc func, Job *job, GError **error)
{
  const char *kind = NULL, *name = NULL;

  return kassa_cli_start (cli, options, error, &kind, &name, &job->other, NULL)
         && parse_kind (kind, &job->type, error)
         && kassa_names_require (kassa_book_get_db (cli->book), job->type, name, &job->id, error)
         && kassa_book_write (cli->book, NULL, func, job, error) && kassa_cli_print_id (cli, job->id.text);
}

static gboolean
rename_record (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;

  return kassa_named_record_rename (transaction, job->type, job->id.text, job->other, error);
}

static gboolean
run_rename (KassaCli *cli, GError **error)
{
  return run_job (cli, NULL, rename_record, &(Job){ 0 }, error);
}

static gboolean
merge_records (KassaTransaction *transaction, gpointer data, GError **error)
{
  Job *job = data;
  KassaId source = job->id;

  return kassa_names_require (kassa_transaction_get_db (transaction), job->type, job->other, &job->id, error)
         && kassa_named_record_merge (transaction, job->type, source.text, job->id.text, error);
}

static gboolean
run_merge (KassaCli *cli, GError **error)
{
  return run_job (cli, NULL, merge_records, &(Job){ 0 }, error);
}

static gboolean
archive_record (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;

  return kassa_named_record_archive (transaction, job->type, job->id.text, !job->undone, error);
}

static gboolean
run_archive (KassaCli *cli, GError **error)
{
  Job job = { 0 };
  const GOptionEntry options[] = { KASSA_FLAG ("undo", &job.undone, N_ ("Take it out of the archive")),
                                   { NULL } };

  return run_job (cli, options, archive_record, &job, error);
}

static gboolean
share_record (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;

  return job->type == KASSA_RECORD_ACCOUNT
             ? kassa_account_change_scope (transaction, job->id.text, KASSA_SCOPE_HOUSEHOLD, error)
             : kassa_record_share (transaction, job->type, job->id.text, error);
}

static gboolean
run_publish (KassaCli *cli, GError **error)
{
  return run_job (cli, NULL, share_record, &(Job){ 0 }, error);
}

const KassaCommand kassa_organize_commands[] = {
  { "names", "KIND", N_ ("List the names of a kind: account, category, payee, tag or person"), run_names },
  { "rename", "KIND NAME NEW-NAME", N_ ("Rename one"), run_rename },
  { "merge", "KIND NAME INTO", N_ ("Merge one into another"), run_merge },
  { "archive", "KIND NAME", N_ ("Stop offering one for new bookings"), run_archive },
  { "publish", "KIND NAME", N_ ("Share a private one with the household"), run_publish },
  { NULL },
};
