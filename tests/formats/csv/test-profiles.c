#include "kassa-test-reading.h"

#include "formats/csv/kassa-csv-profile-private.h"

/* Reads each sample in profiles/. A row of expected.tsv has a file, its profile's name and what it holds. */

static char *
read_sample (const char *name, gsize *size)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "formats/csv/profiles", name, NULL);
  char *contents;

  g_file_get_contents (path, &contents, size, &error);
  g_assert_no_error (error);
  return contents;
}

static void
test_sample (gconstpointer row)
{
  g_auto (GStrv) cells = g_strsplit (row, "\t", -1);
  gsize size;
  g_autofree char *contents = read_sample (cells[0], &size);
  g_autoptr (GBytes) bytes = g_bytes_new (contents, size);
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (KassaStatement) statement =
      kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, NULL, NULL);

  g_assert_cmpuint (g_strv_length (cells), ==, 3);
  g_assert_cmpstr (report.profile, ==, cells[1]);
  assert_reads (contents, size, &(KassaReadOptions){ 0 }, cells[2]);
}

static guint
count_profiles (const char *name)
{
  const GPtrArray *profiles = kassa_profile_data_get_all ();
  guint count = 0;

  for (guint i = 0; i < profiles->len; i++)
    count += g_str_equal (((KassaProfileData *) profiles->pdata[i])->settings.name, name);
  return count;
}

static void
test_each_profile_has_a_sample (gconstpointer table)
{
  const GPtrArray *profiles = kassa_profile_data_get_all ();

  for (guint i = 0; i < profiles->len; i++)
    {
      const char *name = ((KassaProfileData *) profiles->pdata[i])->settings.name;
      g_autofree char *cell = g_strdup_printf ("\t%s\t", name);
      g_auto (GStrv) pieces = g_strsplit (table, cell, -1);

      g_test_message ("%s", name);
      g_assert_cmpuint (g_strv_length (pieces) - 1, >=, count_profiles (name));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_autofree char *table = read_sample ("expected.tsv", NULL);
  g_auto (GStrv) rows = g_strsplit (table, "\n", -1);
  for (guint i = 0; rows[i] && *rows[i] != '\0'; i++)
    {
      g_autofree char *path = g_strdup_printf ("/profiles/%.*s", (int) strcspn (rows[i], "\t"), rows[i]);

      g_test_add_data_func (path, rows[i], test_sample);
    }
  g_test_add_data_func ("/profiles/each-has-a-sample", table, test_each_profile_has_a_sample);
  return g_test_run ();
}
