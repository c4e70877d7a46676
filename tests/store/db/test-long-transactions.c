/* The statement queue, the key filters and the lookup cache must not change any result. */

#include "model/kassa-error.h"
#include "store/db/kassa-key-filter.h"

#define KEY_COUNT 3000
#define STEP_COUNT 30000
#define NAME_COUNT 20

static const KassaKeyFilter item_keys = { "SELECT key FROM items WHERE key BETWEEN ?1 AND ?2" };

typedef struct
{
  gint64 items[KEY_COUNT]; /* 0 for an absent row */
  gint64 names[NAME_COUNT];
} Model;

static KassaDb *
open_database (void)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "test.sqlite", NULL);

  g_mkdir_with_parents (g_get_user_data_dir (), 0700);
  g_file_set_contents (path, "", 0, NULL);

  KassaDb *db = kassa_db_open (path, NULL);
  kassa_db_run_script (
      db, "PRAGMA synchronous = OFF; CREATE TABLE items (key INTEGER PRIMARY KEY, value TEXT) STRICT;"
          "CREATE TABLE names (key INTEGER PRIMARY KEY, value INTEGER) STRICT");
  return db;
}

static KassaKey
get_key (int index)
{
  return (KassaKey) (index * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15));
}

static void
store_item (KassaDb *db, Model *model, int index, gint64 value)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, value);

  model->items[index] = value;
  kassa_db_run (db, "REPLACE INTO items VALUES (?, ?)", DB_INT (get_key (index)), DB_TEXT (text));
  kassa_key_filter_add (&item_keys, db, get_key (index));
}

/* Returns whether the filter has spared a query. */
static gboolean
run_random_step (KassaDb *db, Model *model, GRand *random)
{
  int choice = g_rand_int_range (random, 0, 1000), index = g_rand_int_range (random, 0, KEY_COUNT);
  int name = index % NAME_COUNT;
  gint64 value = g_rand_int_range (random, 1, G_MAXINT32);

  if (choice < 400)
    store_item (db, model, index - index % 2, value);
  else if (choice < 600)
    {
      model->items[index] = 0;
      kassa_db_run (db, "DELETE FROM items WHERE key = ?", DB_INT (get_key (index)));
    }
  else if (choice < 800 && !kassa_key_filter_may_contain (&item_keys, db, get_key (index)))
    {
      g_assert_cmpint (model->items[index], ==, 0);
      return TRUE;
    }
  else if (choice < 998)
    g_assert_cmpint (kassa_db_get_int (db, "SELECT value FROM names WHERE key = ?", DB_INT (name)), ==,
                     model->names[name]);
  else if (choice == 998)
    kassa_db_run (db, "REPLACE INTO names VALUES (?, ?)", DB_INT (name), DB_INT (model->names[name] = value));
  else
    g_assert_cmpint (kassa_db_get_int (db, "SELECT value FROM items WHERE key = ?", DB_INT (get_key (index))),
                     ==, model->items[index]);
  return FALSE;
}

static void
test_results_match_model (void)
{
  g_autoptr (KassaDb) db = open_database ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Model committed = { 0 };
  guint spared_count = 0;

  for (int round = 0; round < 6; round++)
    {
      Model model = committed;

      kassa_db_begin_write (db);
      for (int i = 0; i < STEP_COUNT; i++)
        spared_count += run_random_step (db, &model, random);
      if (round % 2 == 0)
        {
          kassa_db_run (db, "COMMIT");
          committed = model;
        }
      kassa_db_roll_back (db);
      for (int i = 0; i < KEY_COUNT; i++)
        g_assert_cmpint (kassa_db_get_int (db, "SELECT value FROM items WHERE key = ?", DB_INT (get_key (i))),
                         ==, committed.items[i]);
      g_assert_true (kassa_db_check (db, NULL));
    }
  g_assert_cmpuint (spared_count, >, STEP_COUNT / 10);
}

static void
test_queued_failure_prevents_commit (void)
{
  g_autoptr (KassaDb) db = open_database ();
  g_autoptr (GError) error = NULL;

  kassa_db_run_script (db, "PRAGMA max_page_count = 20");
  kassa_db_begin_write (db);
  for (int i = 0; i < STEP_COUNT; i++)
    kassa_db_run (db, "INSERT INTO items VALUES (?, 'a')", DB_INT (i));
  kassa_db_run (db, "COMMIT");
  kassa_db_roll_back (db);
  g_assert_false (kassa_db_check (db, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_STORAGE);
  g_assert_cmpstr (error->message, ==, "The disk is full, so nothing was saved");
  g_assert_cmpint (kassa_db_get_int (db, "SELECT count (*) FROM items"), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/long-transactions/results-match-model", test_results_match_model);
  g_test_add_func ("/long-transactions/queued-failure-prevents-commit", test_queued_failure_prevents_commit);
  return g_test_run ();
}
