/* Reads the photo or PDF on standard input, and writes a line of JSON followed by bytes:
 *
 *   kassa-scanner              what the receipt says, then the file for the book to keep
 *   kassa-scanner PAGE WIDTH   the size of that page's picture, then its pixels
 *
 * A refusal is a line with the member "error". */

#include "config.h"

#include "model/kassa-json.h"
#include "receipts/kassa-receipt-values.h"
#include "receipts/scanner/kassa-reading.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>
#include <sys/resource.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define MAX_CPU_SECONDS 60
#define DRAWN_PIXELS 8000000

static JsonArray *
serialize_items (GArray *items)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; items && i < items->len; i++)
    {
      const KassaReceiptItem *item = &g_array_index (items, KassaReceiptItem, i);
      JsonObject *object = kassa_json_new_strings ("name", item->name, NULL);

      json_object_set_int_member (object, "amount", item->amount);
      json_array_add_object_element (array, object);
    }
  return array;
}

static GBytes *
scan_document (const KassaDocument *document, JsonObject *answer, GError **error)
{
  g_auto (KassaReading) reading = { 0 };
  const KassaReceiptFacts *facts = &reading.facts;

  if (!kassa_reading_init (&reading, document, error))
    return NULL;
  json_object_set_int_member (answer, "total", facts->total);
  kassa_json_set_flag (answer, "total_doubtful",
                       facts->total && facts->total_confidence < KASSA_CONFIDENCE_CONFIRMED);
  kassa_json_set_date (answer, "date", facts->date);
  kassa_json_set_flag (answer, "date_doubtful",
                       facts->date && facts->date_confidence < KASSA_CONFIDENCE_READ);
  kassa_json_set_string (answer, "currency", facts->currency);
  kassa_json_set_string (answer, "payee", facts->payee);
  kassa_json_set_string (answer, "text", reading.text->str);
  json_object_set_array_member (answer, "items", serialize_items (facts->items));
  json_object_set_array_member (answer, "values", kassa_receipt_values_to_json (reading.values));
  return reading.photo ? kassa_document_encode (reading.photo, error) : g_bytes_ref (document->bytes);
}

static GBytes *
render_page (const KassaDocument *document, char **arguments, JsonObject *answer, GError **error)
{
  g_autoptr (GdkPixbuf) picture =
      kassa_document_draw (document, g_ascii_strtoll (arguments[0], NULL, 10),
                           g_ascii_strtoll (arguments[1], NULL, 10), DRAWN_PIXELS, error);

  if (!picture)
    return NULL;
  json_object_set_int_member (answer, "width", gdk_pixbuf_get_width (picture));
  json_object_set_int_member (answer, "height", gdk_pixbuf_get_height (picture));
  json_object_set_int_member (answer, "stride", gdk_pixbuf_get_rowstride (picture));
  json_object_set_int_member (answer, "pages", document->n_pages);
  return gdk_pixbuf_read_pixel_bytes (picture);
}

int
main (int argc, char **argv)
{
  setlocale (LC_MESSAGES, "");
  setlocale (LC_TIME, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  setrlimit (RLIMIT_CPU, &(struct rlimit){ MAX_CPU_SECONDS, MAX_CPU_SECONDS });
#ifdef __SANITIZE_ADDRESS__
  /* GdkPixbuf loses a path here, too deep in the stack for a suppression to match. */
  __lsan_disable ();
  g_type_class_ref (GDK_TYPE_PIXBUF);
  __lsan_enable ();
#endif

  g_autoptr (GError) error = NULL;
  g_autoptr (GMappedFile) input = g_mapped_file_new_from_fd (STDIN_FILENO, FALSE, &error);
  g_autoptr (GBytes) bytes = input ? g_mapped_file_get_bytes (input) : NULL;
  g_autoptr (JsonObject) answer = json_object_new ();
  g_autoptr (GBytes) payload = NULL;
  g_auto (KassaDocument) document = { NULL };

  if (bytes && kassa_document_open (&document, bytes, &error))
    payload = argc == 3 ? render_page (&document, argv + 1, answer, &error)
                        : scan_document (&document, answer, &error);
  if (error)
    kassa_json_set_string (answer, "error", error->message);

  g_autofree char *line = kassa_json_print (answer);
  puts (line);
  if (payload)
    fwrite (g_bytes_get_data (payload, NULL), 1, g_bytes_get_size (payload), stdout);
  return fflush (stdout) == 0 && !ferror (stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
