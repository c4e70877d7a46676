#include "cli/kassa-cli-inbox.h"
#include "store/book/kassa-book-private.h"
#include "store/replication/kassa-conflicts.h"
#include "store/review/kassa-review.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *id, *answer;
} Job;

static gboolean
run_review (KassaCli *cli, GError **error)
{
  gboolean lists_only_doubts = FALSE;
  const GOptionEntry options[] = {
    KASSA_FLAG ("doubts", &lists_only_doubts, N_ ("Leave out the bookings that only need a category")),
    { NULL },
  };

  if (!kassa_cli_start (cli, options, error, NULL))
    return FALSE;

  g_autoptr (GPtrArray) items = kassa_review_load (kassa_book_get_db (cli->book), G_MAXINT);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < items->len; i++)
    {
      const KassaReviewItem *item = items->pdata[i];
      g_autofree char *text = kassa_review_item_describe (item);
      g_autoptr (GString) choices = g_string_new (NULL);
      JsonArray *records = json_array_new (), *answers = json_array_new ();

      for (guint j = 0; j < item->records->len; j++)
        json_array_add_string_element (records, g_array_index (item->records, KassaId, j).text);
      for (const KassaReviewAnswer *answer = item->answers; answer->name; answer++)
        {
          json_array_add_string_element (answers, answer->name);
          g_string_append_printf (choices, "%s%s", choices->len > 0 ? "|" : "", answer->name);
        }

      JsonObject *row = kassa_cli_add_row (rows, "id", item->id.text, "kind",
                                           kassa_review_kind_get_name (item->kind), "text", text, NULL);
      json_object_set_array_member (row, "records", records);
      json_object_set_array_member (row, "answers", answers);
      if (!cli->json)
        json_object_set_string_member (row, "answers", choices->str);
    }
  if (!lists_only_doubts)
    kassa_cli_add_inbox_rows (cli, rows);
  return kassa_cli_print_table (cli, rows, (const char *[]){ "id", "kind", "answers", "text", NULL }, error);
}

static gboolean
answer_item (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;
  gboolean is_in_inbox;

  return kassa_cli_answer_inbox_item (transaction, job->id, job->answer, &is_in_inbox, error)
         && (is_in_inbox || kassa_review_answer (transaction, job->id, job->answer, error));
}

static gboolean
run_answer (KassaCli *cli, GError **error)
{
  Job job = { NULL };

  return kassa_cli_start (cli, NULL, error, &job.id, &job.answer, NULL)
         && kassa_book_write (cli->book, NULL, answer_item, &job, error) && kassa_cli_print_id (cli, job.id);
}

static gboolean
run_conflicts (KassaCli *cli, GError **error)
{
  static const char *const columns[] = { "id",      "subject",        "field",        "kept_text",
                                         "kept_by", "displaced_text", "displaced_by", NULL };

  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (GPtrArray) conflicts = kassa_conflicts_load (db, G_MAXINT);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < conflicts->len; i++)
    {
      const KassaConflict *conflict = conflicts->pdata[i];
      JsonObject *row = kassa_cli_add_row (
          rows, "id", conflict->id.text, "record", conflict->record.text, "field", conflict->field, "subject",
          conflict->subject, "kept_text", conflict->kept_text, "kept_by", conflict->kept_by, "displaced_text",
          conflict->displaced_text, "displaced_by", conflict->displaced_by, NULL);

      json_object_set_member (row, "kept", kassa_conflict_export_value (db, conflict, conflict->kept));
      json_object_set_member (row, "displaced",
                              kassa_conflict_export_value (db, conflict, conflict->displaced));
    }
  return kassa_cli_print_table (cli, rows, columns, error);
}

static gboolean
keep_current (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_conflict_resolve (transaction, id, FALSE, error);
}

static gboolean
take_displaced (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_conflict_resolve (transaction, id, TRUE, error);
}

const KassaCommand kassa_review_commands[] = {
  { "review", "", N_ ("List all that needs a decision"), run_review },
  { "review answer", "ID ANSWER", N_ ("Give one of an item’s answers"), run_answer },
  { "review accept", "[ID]", N_ ("Accept or correct a suggested category"), kassa_cli_run_review_accept },
  { "conflicts", "", N_ ("List values that were displaced by someone else’s"), run_conflicts },
  { "conflicts keep", "ID", N_ ("End a conflict with the value that was kept"), .write = keep_current },
  { "conflicts take", "ID", N_ ("End a conflict with the value that was displaced"),
    .write = take_displaced },
  { NULL },
};
