#include "cli/kassa-cli-inbox.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/review/kassa-inbox-answers.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *id; /* NULL for all items */
  char *category, *transfer;
  guint booking_count;
} AcceptJob;

static char *
describe_item (const KassaInboxItem *item)
{
  GString *text = g_string_new (item->title);

  g_string_append (text, " – ");
  g_string_append_printf (text, ngettext ("%'u booking", "%'u bookings", item->line_count), item->line_count);
  if (item->currency)
    {
      g_autofree char *amount =
          kassa_amount_format (item->amount, item->currency, KASSA_AMOUNT_FORMAT_SYMBOL);

      g_string_append_printf (text, ", %s", amount);
    }
  if (item->reason)
    {
      g_autofree char *target = kassa_inbox_target_describe (&item->suggestion, item->key.is_inflow);

      g_string_append_printf (text, " → %s", target);
    }
  return g_string_free_and_steal (text);
}

static void
add_item_row (KassaCli *cli, JsonArray *rows, KassaInboxKind kind, const KassaInboxItem *item)
{
  static const char *const reasons[] = { NULL, "recurring", "payee", "similar" };
  KassaDb *db = kassa_book_get_db (cli->book);
  g_autofree char *text = describe_item (item);
  g_autofree char *category = kassa_names_dup (db, item->suggestion.category.text);
  g_autofree char *transfer = kassa_names_dup (db, item->suggestion.account.text);
  JsonObject *row = kassa_cli_add_row (rows, "id", item->id.text, "kind", kassa_inbox_kind_get_name (kind),
                                       "text", text, "payee", item->title, "category", category, "transfer",
                                       transfer, "reason", reasons[item->reason], NULL);

  if (!cli->json)
    {
      json_object_set_string_member (row, "answers", item->reason ? "accept|leave" : "leave");
      return;
    }

  g_autoptr (GArray) bookings = kassa_inbox_list_bookings (db, &item->key);
  JsonArray *records = json_array_new (), *answers = json_array_new ();

  for (guint i = 0; i < bookings->len; i++)
    json_array_add_string_element (records, g_array_index (bookings, KassaId, i).text);
  if (item->reason)
    json_array_add_string_element (answers, "accept");
  json_array_add_string_element (answers, "leave");
  json_object_set_array_member (row, "records", records);
  json_object_set_array_member (row, "answers", answers);
}

void
kassa_cli_add_inbox_rows (KassaCli *cli, JsonArray *rows)
{
  for (KassaInboxKind kind = 0; kind < KASSA_N_INBOX_KINDS; kind++)
    {
      g_autoptr (GPtrArray) items = kassa_inbox_load_groups (kassa_book_get_db (cli->book), kind, G_MAXINT);

      for (guint i = 0; i < items->len; i++)
        add_item_row (cli, rows, kind, items->pdata[i]);
    }
}

gboolean
kassa_cli_answer_inbox_item (KassaTransaction *transaction, const char *id, const char *answer,
                             gboolean *is_found, GError **error)
{
  g_autoptr (KassaInboxItem) item = kassa_inbox_find_item (kassa_transaction_get_db (transaction), id);
  guint booking_count = 0;

  *is_found = item != NULL;
  if (!item)
    return TRUE;
  if (g_str_equal (answer, "leave"))
    return kassa_inbox_answer_item (transaction, &item->key, KASSA_INBOX_LEAVE, NULL, &booking_count, error);
  if (g_str_equal (answer, "accept") && item->reason)
    return kassa_inbox_answer_item (transaction, &item->key, KASSA_INBOX_ACCEPT, &item->suggestion,
                                    &booking_count, error);
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not one of this item’s answers: %s"), answer,
                     item->reason ? "accept, leave" : "leave");
}

static gboolean
accept_all_items (KassaTransaction *transaction, gpointer data, GError **error)
{
  AcceptJob *job = data;

  for (KassaInboxKind kind = 0; kind < KASSA_N_INBOX_KINDS; kind++)
    if (!kassa_inbox_accept_groups (transaction, kind, G_MAXINT, &job->booking_count, error))
      return FALSE;
  return TRUE;
}

static gboolean
accept_item (KassaTransaction *transaction, gpointer data, GError **error)
{
  AcceptJob *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaInboxItem) item = kassa_inbox_find_item (db, job->id);
  KassaInboxTarget target = { .name = job->category };

  if (!item)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("Review has no item “%s”; it may have been answered"),
                       job->id);
  if (!job->category && !job->transfer)
    return kassa_inbox_answer_item (transaction, &item->key, KASSA_INBOX_ACCEPT, &item->suggestion,
                                    &job->booking_count, error);
  if (job->transfer
      && (!kassa_names_require (db, KASSA_RECORD_ACCOUNT, job->transfer, &target.account, error)
          || (job->category
              && !kassa_names_require (db, KASSA_RECORD_CATEGORY, job->category, &target.category, error))))
    return FALSE;
  return kassa_inbox_answer_item (transaction, &item->key, KASSA_INBOX_CORRECT, &target, &job->booking_count,
                                  error);
}

gboolean
kassa_cli_run_review_accept (KassaCli *cli, GError **error)
{
  AcceptJob job = { NULL };
  gboolean accepts_all = FALSE;
  const GOptionEntry options[] = {
    KASSA_FLAG ("all", &accepts_all, N_ ("Accept every suggestion")),
    KASSA_OPTION ("category", &job.category, "NAME", N_ ("Assign this category instead, and remember it")),
    KASSA_OPTION ("transfer", &job.transfer, "ACCOUNT",
                  N_ ("Make transfers with this account instead, and remember it")),
    { NULL },
  };

  if (!kassa_cli_start (cli, options, error, &job.id, NULL))
    return FALSE;
  if (accepts_all ? job.id || job.category || job.transfer : !job.id)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Give either an ID, or --all without other options"));
  if (!kassa_book_write (cli->book, NULL, accepts_all ? accept_all_items : accept_item, &job, error))
    return FALSE;

  JsonObject *result = json_object_new ();
  g_autofree char *text = g_strdup_printf (
      ngettext ("Assigned %'u booking", "Assigned %'u bookings", job.booking_count), job.booking_count);

  json_object_set_int_member (result, "count", job.booking_count);
  return kassa_cli_print (cli, result, text);
}
