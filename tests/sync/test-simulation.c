/* Devices edit and sync at random while the network, the clocks, they themselves and the server misbehave.
 * KASSA_SEEDS says how many seeds run and KASSA_FIRST_SEED where they start; KASSA_TRACE prints each step. */

#include "kassa-compare.h"
#include "kassa-harness.h"
#include "kassa-ledger.h"
#include "kassa-random-edit.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/kassa-store.h"
#include "store/replication/kassa-backlog.h"
#include "store/replication/kassa-conflicts.h"
#include "sync/kassa-sync-error.h"

#define MAX_DEVICES 5
#define N_STEPS 100
#define YEAR ((gint64) 365 * 24 * 3600)

typedef struct
{
  KassaDice dice;
  KassaLedger *ledger;
  KassaBook *books[MAX_DEVICES + 1];
  gint64 skews[MAX_DEVICES];
  gboolean syncing[MAX_DEVICES];
  guint n_devices;
  guint caller; /* the device whose request the proxy has */
  GPtrArray *delayed;
  guint commits_until_crash;
} Simulation;

static GData *tally;
static KassaRecordOutcomes record_outcomes;

static void
log_event (const char *event, guint device)
{
  g_datalist_set_data (&tally, event,
                       GUINT_TO_POINTER (GPOINTER_TO_UINT (g_datalist_get_data (&tally, event)) + 1));
  if (g_getenv ("KASSA_TRACE"))
    g_printerr ("device %u: %s\n", device, event);
}

static guint
roll_die (Simulation *simulation, guint n_sides)
{
  return kassa_dice_roll (&simulation->dice, n_sides);
}

static GHashTable *
load_state (Simulation *simulation, guint device)
{
  return kassa_load_records (kassa_book_get_db (simulation->books[device]));
}

static gboolean
resolve_conflict (KassaTransaction *transaction, gpointer simulation, GError **error)
{
  /* The server's IDs are random, so only this order repeats with the seed. */
  g_autofree char *id = kassa_db_dup_text (kassa_transaction_get_db (transaction),
                                           "SELECT id FROM records WHERE type = 'conflict' AND NOT deleted"
                                           " ORDER BY version, fields ->> 'record', fields ->> 'field'");
  gboolean takes = roll_die (simulation, 2);

  return !id || kassa_conflict_resolve (transaction, id, takes, error);
}

static void
save_edit (Simulation *simulation, guint device)
{
  KassaBook *book = simulation->books[device];
  g_autoptr (GHashTable) before = load_state (simulation, device);
  g_autoptr (GError) error = NULL;
  guint kind = roll_die (simulation, 16);

  kassa_clock_set_skew (simulation->skews[device]);
  if (kind < 3)
    kassa_book_write (book, NULL, kind < 2 ? kassa_book_undo : kassa_book_redo, book, &error);
  else if (kind == 3)
    kassa_book_write (book, "Resolve", resolve_conflict, simulation, &error);
  else
    kassa_book_write (book, "Edit", kassa_random_edit, &simulation->dice, &error);

  /* A viewer cannot save, and a purged value cannot be taken back. */
  if (!g_error_matches (error, KASSA_ERROR, KASSA_ERROR_READ_ONLY)
      && !(kind == 3 && g_error_matches (error, KASSA_ERROR, KASSA_ERROR_NOT_FOUND)))
    g_assert_no_error (error);

  g_autoptr (GHashTable) after = load_state (simulation, device);
  kassa_ledger_note_save (simulation->ledger, device, before, after);
  if (!error)
    log_event (kind < 3 ? "undos and redos" : "saves", device);
}

static void
sync_device (Simulation *simulation, guint device, KassaSyncSteps steps)
{
  guint outer = simulation->caller;
  g_autoptr (GError) error = NULL;

  if (simulation->syncing[device])
    return;
  log_event ("rounds", device);
  kassa_clock_set_skew (simulation->skews[device]);
  simulation->caller = device;
  simulation->syncing[device] = TRUE;
  if (!kassa_harness_try (simulation->books[device], steps, &error)
      && !(error->domain == KASSA_SYNC_ERROR && error->code <= KASSA_SYNC_ERROR_TIMELINE)
      && !(simulation->commits_until_crash == 1 && g_error_matches (error, KASSA_ERROR, KASSA_ERROR_STORAGE)))
    g_assert_no_error (error);
  simulation->syncing[device] = FALSE;
  simulation->caller = outer;
}

static void
deliver_delayed (Simulation *simulation)
{
  if (simulation->delayed->len == 0)
    return;

  guint index = roll_die (simulation, simulation->delayed->len);
  log_event ("requests that arrived late", 0);
  g_free (kassa_exchange_forward (simulation->delayed->pdata[index]));
  g_ptr_array_remove_index (simulation->delayed, index);
}

/* The caller waits meanwhile, so only one thread at a time touches the world. */
static void
act_meanwhile (Simulation *simulation)
{
  if (simulation->commits_until_crash)
    return;
  if (roll_die (simulation, 5) == 0)
    save_edit (simulation, simulation->caller);
  if (roll_die (simulation, 12) == 0)
    sync_device (simulation, roll_die (simulation, simulation->n_devices), KASSA_SYNC_STEP_BOTH);
}

static char *
inject_fault (KassaExchange *exchange, gpointer data)
{
  Simulation *simulation = data;
  gboolean pushes = g_str_equal (exchange->function, "sync_push");

  if (!pushes && !g_str_equal (exchange->function, "sync_all"))
    return kassa_exchange_forward (exchange);

  act_meanwhile (simulation);
  guint fault = roll_die (simulation, 24);
  if (g_getenv ("KASSA_TRACE") && pushes)
    g_printerr ("device %u: %s\n", simulation->caller, exchange->body);
  switch (fault)
    {
    case 0:
      log_event ("requests lost", simulation->caller);
      return NULL;
    case 1:
    case 2:
      log_event ("responses lost", simulation->caller);
      g_free (kassa_exchange_forward (exchange));
      return NULL;
    case 3:
      log_event ("requests duplicated", simulation->caller);
      g_free (kassa_exchange_forward (exchange));
      break;
    case 4:
    case 5:
      /* Either the request itself is held up, or a copy of it. */
      if (pushes)
        g_ptr_array_add (simulation->delayed, kassa_exchange_ref (exchange));
      if (fault == 4)
        return NULL;
      break;
    case 6:
      log_event ("tokens expired", simulation->caller);
      kassa_exchange_set_token (exchange, kassa_harness_get_expired_token ());
      break;
    case 7:
      log_event ("server faults", simulation->caller);
      return kassa_response_new (500, roll_die (simulation, 2) ? "{\"code\":\"57014\"}" : "{}");
    default:
      break;
    }

  char *response = kassa_exchange_forward (exchange);
  act_meanwhile (simulation);
  return response;
}

static int
fail_commit (gpointer data)
{
  Simulation *simulation = data;

  if (simulation->commits_until_crash == 1)
    return TRUE;
  simulation->commits_until_crash -= simulation->commits_until_crash > 0;
  return FALSE;
}

static gboolean
arm_crash (KassaTransaction *transaction, gpointer simulation, GError **error)
{
  sqlite3_commit_hook (kassa_db_get_handle (kassa_transaction_get_db (transaction)), fail_commit, simulation);
  return TRUE;
}

/* From some commit of a cycle on, nothing reaches the disk, and then the app starts again. */
static void
crash_device (Simulation *simulation, guint device)
{
  g_assert_true (kassa_book_write (simulation->books[device], NULL, arm_crash, simulation, NULL));
  simulation->commits_until_crash = 2 + roll_die (simulation, 4);
  log_event ("client crashes", device);
  sync_device (simulation, device, KASSA_SYNC_STEP_BOTH);
  simulation->commits_until_crash = 0;
  kassa_harness_reopen (&simulation->books[device]);
  if (roll_die (simulation, 2))
    sync_device (simulation, device, KASSA_SYNC_STEP_BOTH | KASSA_SYNC_STEP_RETRY);
}

static gboolean
discard_dead_letter (KassaTransaction *transaction, gpointer unused, GError **error)
{
  g_autoptr (GPtrArray) letters = kassa_dead_letters_load (kassa_transaction_get_db (transaction), G_MAXINT);

  return letters->len > 0
             ? kassa_dead_letter_discard (transaction, ((KassaProblem *) letters->pdata[0])->id.text, error)
             : TRUE;
}

static void
discard_rejected (Simulation *simulation, guint device)
{
  if (kassa_backlog_count (kassa_book_get_db (simulation->books[device])).failed == 0)
    return;

  g_autoptr (GHashTable) before = load_state (simulation, device);
  g_assert_true (kassa_book_write (simulation->books[device], NULL, discard_dead_letter, NULL, NULL));

  g_autoptr (GHashTable) after = load_state (simulation, device);
  kassa_ledger_note_discard (simulation->ledger, before, after);
  log_event ("dead letters discarded", device);
}

static void
take_step (Simulation *simulation)
{
  static const KassaSyncSteps steps[] = { KASSA_SYNC_STEP_PUSH, KASSA_SYNC_STEP_PULL, KASSA_SYNC_STEP_BOTH,
                                          KASSA_SYNC_STEP_BOTH, KASSA_SYNC_STEP_BOTH };
  guint device = roll_die (simulation, simulation->n_devices), kind = roll_die (simulation, 100);

  if (kind < 58)
    save_edit (simulation, device);
  else if (kind < 86)
    sync_device (simulation, device, steps[roll_die (simulation, G_N_ELEMENTS (steps))]);
  else if (kind < 90)
    deliver_delayed (simulation);
  else if (kind < 93)
    crash_device (simulation, device);
  else if (kind < 96)
    kassa_harness_set_role (simulation->books[0], 1,
                            roll_die (simulation, 2) ? KASSA_ROLE_VIEWER : KASSA_ROLE_EDITOR);
  else
    discard_rejected (simulation, device);
}

/* One seed in four has a backup restored, one in eight a file copied, and one in ten a server crash. */
static void
inject_failures (Simulation *simulation, guint seed, guint step)
{
  if (seed % 4 == 0 && step == N_STEPS / 3)
    kassa_harness_back_up ();
  if (seed % 4 == 0 && step == 2 * N_STEPS / 3)
    {
      log_event ("backups restored", 0);
      kassa_ledger_allow_repeats (simulation->ledger);
      kassa_harness_restore ();
    }
  if (seed % 8 == 2 && step == N_STEPS / 2 && simulation->n_devices < MAX_DEVICES)
    {
      guint original = roll_die (simulation, simulation->n_devices);

      log_event ("files copied", original);
      kassa_ledger_allow_repeats (simulation->ledger);
      simulation->books[simulation->n_devices++] = kassa_harness_copy (simulation->books[original]);
    }
  if (seed % 10 == 1 && step == N_STEPS / 2)
    {
      log_event ("server crashes", 0);
      kassa_harness_crash_server ();
    }
}

static void
set_up (Simulation *simulation)
{
  simulation->n_devices = 3 + roll_die (simulation, MAX_DEVICES - 2);
  simulation->books[0] = kassa_harness_new_book ();

  g_autoptr (GHashTable) nothing = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) starters = load_state (simulation, 0);

  kassa_ledger_note_save (simulation->ledger, 0, nothing, starters);
  kassa_harness_share (simulation->books[0]);
  for (guint device = 1; device < simulation->n_devices; device++)
    {
      /* The last of five is the owner's second device. */
      simulation->books[device] = kassa_harness_join (simulation->books[0], device % KASSA_HARNESS_N_PEOPLE);
      simulation->skews[device] = ((gint64) roll_die (simulation, 41) - 20) * YEAR;
    }
}

static void
come_to_rest (Simulation *simulation)
{
  kassa_harness_set_role (simulation->books[0], 1, KASSA_ROLE_EDITOR);
  for (guint device = 0; device < simulation->n_devices; device++)
    g_assert_true (
        kassa_harness_try (simulation->books[device], KASSA_SYNC_STEP_BOTH | KASSA_SYNC_STEP_RETRY, NULL));
  while (simulation->delayed->len > 0)
    deliver_delayed (simulation);

  /* A device that joins now has the server's view, with all of its history. */
  KassaBook *witness = simulation->books[simulation->n_devices] =
      kassa_harness_join (simulation->books[0], 0);
  kassa_harness_settle (simulation->books, simulation->n_devices);
  kassa_harness_sync (witness);
  kassa_assert_same_records (simulation->books[0], witness);

  g_autoptr (GHashTable) records = load_state (simulation, simulation->n_devices);
  g_autoptr (KassaQuery) history = kassa_db_query (kassa_book_get_db (witness), "SELECT change FROM history");

  while (kassa_query_next (history))
    kassa_ledger_note_applied (simulation->ledger, kassa_query_text (history, 0));
  kassa_trace_records (simulation->books, 1);
  kassa_ledger_audit (simulation->ledger, records, &record_outcomes);
}

static void
test_seed (gconstpointer data)
{
  guint seed = GPOINTER_TO_UINT (data);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (KassaLedger) ledger = kassa_ledger_new ();
  g_autoptr (GPtrArray) delayed = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_exchange_unref);
  Simulation simulation = { { rand }, ledger, .delayed = delayed };

  kassa_harness_get_expired_token ();
  kassa_clock_set_skew (0);
  kassa_clock_seed_ids (seed);
  kassa_harness_set_min_packed_count (seed % 3);
  set_up (&simulation);
  kassa_proxy_set_func (inject_fault, &simulation);
  for (guint step = 0; step < N_STEPS; step++)
    {
      inject_failures (&simulation, seed, step);
      take_step (&simulation);
      kassa_trace_records (simulation.books, simulation.n_devices);
    }
  kassa_proxy_set_func (NULL, NULL);
  come_to_rest (&simulation);

  g_assert_true (kassa_sharing_service_delete_from_server (simulation.books[0], NULL, NULL));
  for (guint device = 0; device <= simulation.n_devices; device++)
    kassa_harness_drop (simulation.books[device]);
  kassa_proxy_clear_log ();
}

static void
print_count (GQuark event, gpointer count, gpointer unused)
{
  g_print ("# %s: %u\n", g_quark_to_string (event), GPOINTER_TO_UINT (count));
}

int
main (int argc, char **argv)
{
  guint first = kassa_harness_get_count ("KASSA_FIRST_SEED", 1, 1);

  kassa_store_init ();
  g_test_init (&argc, &argv, NULL);
  for (guint seed = first; seed < first + kassa_harness_get_count ("KASSA_SEEDS", 20, 4); seed++)
    {
      g_autofree char *path = g_strdup_printf ("/simulation/%u", seed);

      g_test_add_data_func (path, GUINT_TO_POINTER (seed), test_seed);
    }
  g_test_add_data_func ("/simulation/create-with-null-values", GUINT_TO_POINTER (145), test_seed);

  int status = kassa_harness_run ();

  g_datalist_foreach (&tally, print_count, NULL);
  g_print ("# values: %u applied, %u replaced, %u in conflicts, %u discarded, %u deleted, %u yielded\n",
           record_outcomes.applied, record_outcomes.replaced, record_outcomes.displaced,
           record_outcomes.discarded, record_outcomes.deleted, record_outcomes.yielded);
  g_datalist_clear (&tally);
  return status;
}
