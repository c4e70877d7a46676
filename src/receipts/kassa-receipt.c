#include "config.h"

#include "receipts/kassa-receipt.h"

#include "model/kassa-error.h"
#include "store/book/kassa-blob-store.h"

#include <glib/gi18n.h>
#include <sys/mman.h>

#define SCANNER "kassa-scanner"

/* In the build tree if this program runs from there, and otherwise where it is installed. */
static char *
find_scanner (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname (program ? program : "/");
  g_autofree char *built = g_build_filename (directory, "..", "receipts", "scanner", SCANNER, NULL);

  if (g_file_test (built, G_FILE_TEST_IS_EXECUTABLE))
    return g_steal_pointer (&built);
  return g_build_filename (LIBEXECDIR, SCANNER, NULL);
}

/* A file in memory rather than a pipe, whose writer would get SIGPIPE if the scanner ended early. */
static gboolean
offer_input (GSubprocessLauncher *launcher, GBytes *input, GError **error)
{
  int fd = memfd_create ("receipt", MFD_CLOEXEC);
  gssize size = g_bytes_get_size (input);

  g_subprocess_launcher_take_stdin_fd (launcher, fd);
  return (fd >= 0 && pwrite (fd, g_bytes_get_data (input, NULL), size, 0) == size)
         || kassa_fail (error, KASSA_ERROR_STORAGE, "%s", g_strerror (errno));
}

/* The scanner answers with a line of JSON and then `payload`. */
static JsonObject *
run_scanner (const char *page, const char *width, GBytes *input, GBytes **payload, GCancellable *cancellable,
             GError **error)
{
  g_autofree char *scanner = find_scanner ();
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GBytes) output = NULL;

  if (!g_file_test (scanner, G_FILE_TEST_IS_EXECUTABLE))
    {
      g_set_error (error, KASSA_ERROR, KASSA_ERROR_NOT_FOUND,
                   _ ("Reading receipts needs %s, which is not installed"), scanner);
      return NULL;
    }
  /* Tesseract's threads spend more time waiting for each other than they save. */
  g_subprocess_launcher_setenv (launcher, "OMP_THREAD_LIMIT", "1", TRUE);

  g_autoptr (GSubprocess) process =
      offer_input (launcher, input, error)
          ? g_subprocess_launcher_spawn (launcher, error, scanner, page, width, NULL)
          : NULL;
  if (!process)
    return NULL;
  if (!g_subprocess_communicate (process, NULL, cancellable, &output, NULL, error))
    {
      g_subprocess_force_exit (process);
      return NULL;
    }

  gsize size;
  const char *data = g_bytes_get_data (output, &size);
  const char *end = size > 0 && g_subprocess_get_successful (process) ? memchr (data, '\n', size) : NULL;
  g_autoptr (JsonObject) answer = end ? kassa_json_parse (data, end - data) : NULL;
  const char *refusal =
      answer ? kassa_json_get_string (answer, "error") : _ ("The file is damaged or too complex to read");

  if (refusal)
    {
      g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID, refusal);
      return NULL;
    }
  *payload = g_bytes_new_from_bytes (output, end + 1 - data, size - (end + 1 - data));
  return g_steal_pointer (&answer);
}

static GArray *
parse_items (JsonArray *array)
{
  GArray *items = kassa_receipt_items_new ();

  for (guint i = 0; i < kassa_json_array_length (array); i++)
    {
      JsonObject *object = kassa_json_array_get_object (array, i);
      KassaReceiptItem item = { g_strdup (kassa_json_get_string (object, "name")),
                                kassa_json_get_int (object, "amount") };

      g_array_append_val (items, item);
    }
  return items;
}

KassaReceipt *
kassa_receipt_scan (const char *name, GBytes *bytes, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) contents = NULL;
  g_autoptr (JsonObject) answer = NULL;

  if (g_bytes_get_size (bytes) > KASSA_FILE_MAX_BYTES)
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT, _ ("The file is too large; the limit is %d MiB"),
                 KASSA_FILE_MAX_MIB);
  else
    answer = run_scanner (NULL, NULL, bytes, &contents, cancellable, error);
  if (!answer)
    {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }

  KassaReceipt *self = g_new (KassaReceipt, 1);
  self->name = g_strdup (name);
  self->contents = g_steal_pointer (&contents);
  self->text = g_strdup (kassa_json_get_string (answer, "text"));
  self->total = kassa_json_get_int (answer, "total");
  self->currency = g_strdup (kassa_json_get_string (answer, "currency"));
  self->date = kassa_json_get_date (answer, "date");
  self->payee = g_strdup (kassa_json_get_string (answer, "payee"));
  self->total_doubtful = kassa_json_get_boolean (answer, "total_doubtful");
  self->date_doubtful = kassa_json_get_boolean (answer, "date_doubtful");
  self->items = parse_items (kassa_json_get_array (answer, "items"));
  self->values = kassa_receipt_values_from_json (kassa_json_get_array (answer, "values"));
  return self;
}

KassaReceipt *
kassa_receipt_scan_file (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);
  g_autofree char *data = g_malloc (KASSA_FILE_MAX_BYTES + 1);
  gsize size;

  /* One byte more than the limit tells that the file is beyond it. */
  if (!stream
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), data, KASSA_FILE_MAX_BYTES + 1, &size,
                                   cancellable, error))
    return NULL;

  g_autoptr (GBytes) bytes = g_bytes_new_take (g_steal_pointer (&data), size);
  g_autofree char *base = g_file_get_basename (file);
  g_autofree char *name = g_filename_display_name (base);

  return kassa_receipt_scan (name, bytes, cancellable, error);
}

void
kassa_receipt_free (KassaReceipt *self)
{
  g_free (self->name);
  g_bytes_unref (self->contents);
  g_free (self->text);
  g_free (self->currency);
  g_free (self->payee);
  g_array_unref (self->items);
  g_array_unref (self->values);
  g_free (self);
}

KassaReceiptPage *
kassa_receipt_draw (GBytes *contents, int page, int width, GCancellable *cancellable, GError **error)
{
  g_autofree char *page_text = g_strdup_printf ("%d", page), *width_text = g_strdup_printf ("%d", width);
  GBytes *pixels = NULL;
  g_autoptr (JsonObject) answer = run_scanner (page_text, width_text, contents, &pixels, cancellable, error);

  if (!answer)
    return NULL;

  KassaReceiptPage drawn = { pixels, kassa_json_get_int (answer, "width"),
                             kassa_json_get_int (answer, "height"), kassa_json_get_int (answer, "stride"),
                             kassa_json_get_int (answer, "pages") };
  return g_memdup2 (&drawn, sizeof drawn);
}

void
kassa_receipt_page_free (KassaReceiptPage *self)
{
  g_bytes_unref (self->pixels);
  g_free (self);
}
