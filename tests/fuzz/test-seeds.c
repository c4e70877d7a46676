#include "../formats/kassa-test-zip.h"
#include "formats/kassa-reader.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

/* Replays a seed whole and cut off at many places. One whose name starts with "bad" is to be refused. */
static void
test_seed (gconstpointer path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);
  g_autoptr (GBytes) packed = pack_listed_members (bytes);
  g_autofree char *name = g_path_get_basename (path);
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaStatement) statement =
      kassa_statement_read (packed, &(KassaReadOptions){ 0 }, &report, NULL, &error);
  gssize size = g_bytes_get_size (bytes);

  if (g_str_has_prefix (name, "bad"))
    g_assert_null (statement);
  else
    g_assert_no_error (error);
  for (gssize length = size; length >= 0; length -= 1 + size / 40)
    LLVMFuzzerTestOneInput (g_bytes_get_data (bytes, NULL), length);
}

static void
add_seeds (const char *path, const char *test_path)
{
  g_autoptr (GDir) directory = g_dir_open (path, 0, NULL);

  if (!directory)
    g_test_add_data_func_full (test_path, g_strdup (path), test_seed, g_free);
  for (const char *name; directory && (name = g_dir_read_name (directory));)
    {
      g_autofree char *child = g_build_filename (path, name, NULL),
                      *child_test = g_build_filename (test_path, name, NULL);

      add_seeds (child, child_test);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_seeds (SEEDS, "/seeds");
  return g_test_run ();
}
