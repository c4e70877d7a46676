/* A process saves, pushes and pulls, and gets SIGKILL at a random moment. KASSA_KILLS says how often. */

#include "kassa-fixture.h"

#include "store/book/kassa-book-private.h"
#include "store/kassa-store.h"

#define BOOKINGS_A_SAVE 10

typedef enum
{
  SAVING,
  PUSHING,
  PULLING,
  DONE,
} Phase;

static const char *program;

static void
enter_phase (Phase phase)
{
  g_assert_cmpint (write (STDOUT_FILENO, &(char){ phase }, 1), ==, 1);
}

/* The length of the notes tells one life's bookings from another's. */
static int
live_until_killed (const char *path, guint life)
{
  g_autoptr (KassaBook) book = kassa_book_open (path, NULL);
  g_autoptr (KassaSyncState) sharing = kassa_sync_state_load (kassa_book_get_db (book));
  g_autoptr (KassaSession) session = kassa_session_obtain_for (sharing, NULL);

  kassa_harness_set_password_known (TRUE);
  g_ptr_array_unref (kassa_sharing_service_list_books (session, NULL, NULL));

  enter_phase (SAVING);
  book_many (book, BOOKINGS_A_SAVE, life);
  enter_phase (PUSHING);
  push_changes (book);
  enter_phase (PULLING);
  pull_changes (book);
  enter_phase (DONE);
  return EXIT_SUCCESS;
}

static GSubprocess *
spawn_client (const char *path, guint life)
{
  g_autofree char *number = g_strdup_printf ("%u", life);

  return g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, program, "live", path, number, NULL);
}

/* Returns the last phase that the process reports, reading no further than `expected`. */
static Phase
read_progress (GSubprocess *process, Phase known, Phase expected)
{
  char phase = known;

  while (g_input_stream_read (g_subprocess_get_stdout_pipe (process), &phase, 1, NULL, NULL) == 1
         && (Phase) phase != expected)
    ;
  return phase;
}

static Phase
kill_during (const char *path, guint life, Phase aim, double microseconds)
{
  g_autoptr (GSubprocess) process = spawn_client (path, life);

  g_assert_cmpint (read_progress (process, DONE, aim), ==, aim);
  g_usleep (g_test_rand_double_range (0, microseconds));
  g_subprocess_force_exit (process);
  g_assert_true (g_subprocess_wait (process, NULL, NULL));
  g_assert_true (g_subprocess_get_successful (process) || g_subprocess_get_term_sig (process) == SIGKILL);
  return read_progress (process, aim, DONE);
}

/* Returns how many bookings this life saved. */
static guint
check_book (const char *path, guint life, Phase killed_in)
{
  g_autoptr (KassaBook) book = kassa_book_open (path, NULL);
  g_autofree char *health = kassa_db_dup_text (kassa_book_get_db (book), "PRAGMA integrity_check");
  guint n_saved = query_int (book,
                             "SELECT count (*) FROM records WHERE fields ->> 'note' GLOB 'x*'"
                             " AND length (fields ->> 'note') = ?",
                             DB_INT (life));

  g_assert_cmpstr (health, ==, "ok");
  g_assert_true (n_saved == BOOKINGS_A_SAVE || (n_saved == 0 && killed_in == SAVING));
  g_assert_cmpint (query_int (book, "SELECT count (*) FROM records WHERE status <> 'synced'"), ==,
                   count_queued (book));
  return n_saved;
}

static void
test_kills (Fixture *s)
{
  guint expected = kassa_harness_get_count ("KASSA_KILLS", 200, 15), n_bookings = 1,
        kill_counts[DONE + 1] = { 0 };
  g_autofree char *path = g_strdup (kassa_book_get_path (s->ann));
  double spans[DONE] = { 2000, 10000, 10000 };

  /* With no other connection open, each start has to recover the write-ahead log. */
  g_clear_object (&s->ann);
  for (guint life = 1; kill_counts[SAVING] + kill_counts[PUSHING] + kill_counts[PULLING] < expected; life++)
    {
      Phase aim = SAVING;

      g_assert_cmpuint (life, <, 10 * expected + 100);
      for (Phase phase = PUSHING; phase < DONE; phase++)
        aim = kill_counts[phase] < kill_counts[aim] ? phase : aim;
      book_many (s->ben, BOOKINGS_A_SAVE, 0);
      push_changes (s->ben);

      Phase killed_in = kill_during (path, life, aim, spans[aim]);

      /* The delays settle where they just cover the phase, however fast the machine is. */
      spans[aim] *= killed_in == aim ? 1.1 : 0.6;
      kill_counts[killed_in]++;
      n_bookings += BOOKINGS_A_SAVE + check_book (path, life, killed_in);
    }
  g_test_message ("killed while saving: %u, pushing: %u, pulling: %u", kill_counts[SAVING],
                  kill_counts[PUSHING], kill_counts[PULLING]);

  s->ann = kassa_book_open (path, NULL);
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpint (count_bookings (s->ben), ==, n_bookings);
  g_assert_cmpstr (describe_conflict (s->ben), ==, "none");
}

static void
test_processes_share_a_book (Fixture *s)
{
  GSubprocess *others[3];
  guint n_bookings = 1;

  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    others[i] = spawn_client (kassa_book_get_path (s->ann), 1);
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    {
      read_progress (others[i], DONE, SAVING);
      book_many (s->ann, BOOKINGS_A_SAVE, 0);
      kassa_harness_sync (s->ann);
      n_bookings += 2 * BOOKINGS_A_SAVE;
    }
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_assert_true (g_subprocess_wait_check (others[i], NULL, NULL));
      g_object_unref (others[i]);
    }
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpint (count_bookings (s->ben), ==, n_bookings);

  guint n_sent = 0;
  for (guint i = 0; i < kassa_proxy_count ("sync_push"); i++)
    n_sent += count_entries (i);
  g_assert_cmpuint (n_sent, ==, n_bookings - 1);
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  if (argc == 4 && g_str_equal (argv[1], "live"))
    return live_until_killed (argv[2], g_ascii_strtoull (argv[3], NULL, 10));

  program = argv[0];
  g_test_init (&argc, &argv, NULL);
  fixture_add ("/processes/kills", test_kills);
  fixture_add ("/processes/share-a-book", test_processes_share_a_book);
  return kassa_harness_run ();
}
