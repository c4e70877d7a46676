#include "cli/kassa-cli.h"
#include "receipts/kassa-receipt.h"
#include "store/attachments/kassa-attachments.h"
#include "store/book/kassa-book-private.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *booking;
  KassaReceipt *receipt;
  KassaId id;
} Attaching;

static KassaReceipt *
scan_file (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  return kassa_receipt_scan_file (file, NULL, error);
}

static char *
describe_value (const char *value, gboolean doubtful)
{
  return value && doubtful ? g_strdup_printf (_ ("%s (doubtful)"), value) : g_strdup (value ? value : "?");
}

static gboolean
run_scan (KassaCli *cli, GError **error)
{
  const char *path = NULL;
  gboolean with_text = FALSE;
  const GOptionEntry options[] = {
    KASSA_FLAG ("text", &with_text, N_ ("Also print all the text that was read")), { NULL }
  };
  g_autoptr (KassaReceipt) receipt =
      kassa_cli_parse (cli, options, error, &path, NULL) ? scan_file (path, error) : NULL;

  if (!receipt)
    return FALSE;

  /* Any currency with two decimals would do. */
  g_autofree char *total =
      receipt->total ? kassa_amount_to_string (receipt->total, kassa_currency_lookup ("EUR", NULL)) : NULL;
  KassaIsoDate date = receipt->date ? kassa_date_to_iso (receipt->date) : (KassaIsoDate){ "" };
  /* A bare dollar sign is most often the US dollar. */
  gboolean currency_doubtful = g_strcmp0 (receipt->currency, "$") == 0;
  const char *currency = currency_doubtful ? "USD" : receipt->currency;
  g_autofree char *total_text = describe_value (total, receipt->total_doubtful);
  g_autofree char *date_text = describe_value (receipt->date ? date.text : NULL, receipt->date_doubtful);
  g_autofree char *currency_text = describe_value (currency, currency_doubtful);
  g_autofree char *summary =
      g_strdup_printf (_ ("Total: %s\nCurrency: %s\nDate: %s\nPayee: %s"), total_text, currency_text,
                       date_text, receipt->payee ? receipt->payee : "?");
  JsonArray *doubtful = json_array_new ();
  g_autofree char *text = g_strjoin ("\n\n", summary, with_text ? receipt->text : NULL, NULL);
  JsonObject *result = json_object_new ();

  kassa_json_set_string (result, "total", total);
  kassa_json_set_string (result, "date", date.text);
  kassa_json_set_string (result, "payee", receipt->payee);
  kassa_json_set_string (result, "currency", currency);
  if (receipt->total_doubtful)
    json_array_add_string_element (doubtful, "total");
  if (receipt->date_doubtful)
    json_array_add_string_element (doubtful, "date");
  if (currency_doubtful)
    json_array_add_string_element (doubtful, "currency");
  json_object_set_array_member (result, "doubtful", doubtful);
  if (with_text)
    kassa_json_set_string (result, "text", receipt->text);
  return kassa_cli_print (cli, result, text);
}

static gboolean
attach_file (KassaTransaction *transaction, gpointer data, GError **error)
{
  Attaching *job = data;

  return kassa_attachments_add (transaction, job->booking, job->receipt->name, job->receipt->contents,
                                job->receipt->text, &job->id, error);
}

static gboolean
run_add (KassaCli *cli, GError **error)
{
  const char *booking = NULL, *path = NULL;
  g_autoptr (KassaReceipt) receipt =
      kassa_cli_start (cli, NULL, error, &booking, &path, NULL) ? scan_file (path, error) : NULL;
  Attaching job = { booking, receipt };

  return receipt && kassa_book_write (cli->book, NULL, attach_file, &job, error)
         && kassa_cli_print_id (cli, job.id.text);
}

static gboolean
run_list (KassaCli *cli, GError **error)
{
  const char *id = NULL;

  if (!kassa_cli_start (cli, NULL, error, &id, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (KassaRecord) booking = kassa_record_require (db, KASSA_RECORD_BOOKING, id, error);
  if (!booking)
    return FALSE;

  g_autoptr (GPtrArray) all = kassa_attachments_load (db, id);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < all->len; i++)
    {
      const KassaAttachment *attachment = all->pdata[i];

      kassa_cli_add_row (rows, "id", attachment->id.text, "name", attachment->name, "hash",
                         attachment->hash.text, "state", attachment->size ? "here" : "waiting", NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "id", "name", "state", NULL }, error);
}

static gboolean
run_save (KassaCli *cli, GError **error)
{
  const char *id = NULL, *path = NULL;

  if (!kassa_cli_start (cli, NULL, error, &id, &path, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (KassaRecord) record = kassa_record_require (db, KASSA_RECORD_ATTACHMENT, id, error);
  g_autoptr (GBytes) bytes =
      record ? kassa_blob_store_load (db, KASSA_GET (record->fields, attachment, hash), error) : NULL;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) stream = bytes ? g_file_create (file, G_FILE_CREATE_NONE, NULL, error) : NULL;

  return stream
         && g_output_stream_write_all (G_OUTPUT_STREAM (stream), g_bytes_get_data (bytes, NULL),
                                       g_bytes_get_size (bytes), NULL, NULL, error)
         && g_output_stream_close (G_OUTPUT_STREAM (stream), NULL, error) && kassa_cli_print_id (cli, id);
}

static gboolean
remove_receipt (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_transaction_delete (transaction, KASSA_RECORD_ATTACHMENT, id, error);
}

const KassaCommand kassa_receipt_commands[] = {
  { "scan", "FILE", N_ ("Read the total, date and shop from a photo or PDF of a receipt"), run_scan },
  { "receipts", "BOOKING", N_ ("List a booking’s receipts"), run_list },
  { "receipts add", "BOOKING FILE", N_ ("Attach a photo or PDF to a booking"), run_add },
  { "receipts save", "ID FILE", N_ ("Copy a receipt to a new file"), run_save },
  { "receipts remove", "ID", N_ ("Take a receipt off its booking"), .write = remove_receipt },
  { NULL },
};
