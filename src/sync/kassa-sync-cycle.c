#include "sync/kassa-sync-cycle.h"

#include "store/replication/kassa-backlog.h"
#include "store/replication/kassa-batch.h"
#include "store/replication/kassa-delta.h"
#include "store/replication/kassa-recovery.h"
#include "store/replication/kassa-retractions.h"
#include "store/review/kassa-proposal-requests.h"
#include "store/review/kassa-proposals.h"
#include "sync/kassa-book-keys.h"
#include "sync/kassa-server-changes.h"
#include "sync/kassa-sync-error.h"
#include "sync/kassa-sync-pass.h"

/* A record that changes its scope takes one round for its create and one for its retraction, and one more if
 * that was stale. What is left waits for the next cycle. */
#define MAX_ROUNDS 4

typedef struct
{
  KassaSyncContext context;
  KassaSyncSteps steps;
  KassaSession *session;
  KassaBookClient *clients[KASSA_N_SCOPES];
  KassaBookKey *new_private_key;
  guint erased_count;

  /* As of the last call of read_state(). */
  KassaSyncState *sharing;
  gboolean has_private_records;
  gboolean is_private_current;
  gboolean has_tombstones[KASSA_N_SCOPES];
  gboolean has_retractions;
  gboolean has_proposals;
} Cycle;

static void
cycle_clear (Cycle *cycle)
{
  g_clear_pointer (&cycle->sharing, kassa_sync_state_free);
  g_clear_object (&cycle->session);
  for (KassaScope scope = 0; scope < KASSA_N_SCOPES; scope++)
    g_clear_pointer (&cycle->clients[scope], kassa_book_client_free);
  g_clear_pointer (&cycle->new_private_key, kassa_book_key_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cycle, cycle_clear)

static gboolean
read_state (KassaTransaction *transaction, gpointer data, GError **error)
{
  Cycle *cycle = data;
  KassaDb *db = kassa_transaction_get_db (transaction);

  g_clear_pointer (&cycle->sharing, kassa_sync_state_free);
  cycle->sharing = kassa_sync_state_load (db);
  cycle->has_private_records = kassa_scope_has_private_records (db);
  cycle->is_private_current =
      kassa_delta_is_current (db, KASSA_SCOPE_PRIVATE, cycle->context.private_version);
  cycle->has_proposals = kassa_proposals_need_exchange (db);
  cycle->has_retractions = FALSE;
  for (KassaScope scope = 0; scope < KASSA_N_SCOPES; scope++)
    {
      cycle->has_tombstones[scope] = kassa_tombstones_exist (db, scope);
      cycle->has_retractions |= kassa_batch_has_retractions (db, scope);
    }
  return TRUE;
}

static gboolean
begin_cycle (KassaTransaction *transaction, gpointer data, GError **error)
{
  if (((Cycle *) data)->steps & KASSA_SYNC_STEP_RETRY)
    kassa_dead_letters_retry (transaction, NULL);
  return read_state (transaction, data, error);
}

static gboolean
run_pass (Cycle *cycle, KassaScope scope, KassaSyncSteps steps, GError **error)
{
  return kassa_sync_pass_run (&cycle->context, cycle->clients[scope], scope, steps, error)
         && kassa_book_write (cycle->context.book, NULL, read_state, cycle, error);
}

static gboolean
note_ending (KassaTransaction *transaction, gpointer reason, GError **error)
{
  kassa_sync_state_set_ended (transaction, reason);
  return TRUE;
}

static gboolean
sync_household (Cycle *cycle, KassaSyncSteps steps, GError **error)
{
  KassaBook *book = cycle->context.book;
  KassaBookClient **client = &cycle->clients[KASSA_SCOPE_HOUSEHOLD];
  g_autoptr (GError) cause = NULL;

  if (!*client)
    *client = kassa_book_client_new (book, cycle->session, kassa_book_get_id (book),
                                     cycle->context.cancellable, &cause);
  if (*client && run_pass (cycle, KASSA_SCOPE_HOUSEHOLD, steps, &cause))
    return TRUE;

  const char *ending = kassa_sync_error_get_ending (cause);
  if (!ending || kassa_book_write (book, NULL, note_ending, (gpointer) ending, error))
    g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

/* The device derives the ID, because a server could name a book whose key others have. */
static KassaId
get_private_book_id (const Cycle *cycle)
{
  return kassa_id_derive ("private book", kassa_book_get_id (cycle->context.book), cycle->sharing->user.text,
                          NULL);
}

/* A recovery downloads what the server book has, and sends what it lacks. */
static gboolean
store_private_book (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Cycle *cycle = data;
  KassaId id = get_private_book_id (cycle);

  kassa_book_keys_store (transaction, id.text, cycle->new_private_key);
  kassa_sync_state_set_private_book (transaction, id.text);
  kassa_delta_select_scope (transaction, KASSA_SCOPE_PRIVATE);
  kassa_recovery_start (transaction);
  return TRUE;
}

static gboolean
open_private_book (Cycle *cycle, gboolean creates, GError **error)
{
  KassaBook *book = cycle->context.book;
  KassaId id = get_private_book_id (cycle);

  g_clear_pointer (&cycle->clients[KASSA_SCOPE_PRIVATE], kassa_book_client_free);
  if (creates)
    {
      g_clear_pointer (&cycle->new_private_key, kassa_book_key_free);
      cycle->new_private_key = kassa_book_keys_create (cycle->session, id.text, kassa_book_get_id (book),
                                                       "private", cycle->context.cancellable, error);
      if (!cycle->new_private_key || !kassa_book_write (book, NULL, store_private_book, cycle, error))
        return FALSE;
    }
  cycle->clients[KASSA_SCOPE_PRIVATE] =
      kassa_book_client_new (book, cycle->session, id.text, cycle->context.cancellable, error);
  return cycle->clients[KASSA_SCOPE_PRIVATE] != NULL;
}

/* A device that still has its records gives them back to the book that takes its place. */
static gboolean
delete_private_book (Cycle *cycle, GError **error)
{
  g_autoptr (JsonObject) answer =
      kassa_session_call (cycle->session, "delete_book", get_private_book_id (cycle).text, NULL,
                          cycle->context.cancellable, error);

  return answer != NULL;
}

static gboolean
is_book_missing (const GError *error)
{
  return g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_NOT_MEMBER)
         || g_error_matches (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_BOOK_DELETED);
}

static gboolean
sync_private (Cycle *cycle, KassaSyncSteps steps, GError **error)
{
  gint64 version = cycle->context.private_version;
  gboolean is_linked = g_str_equal (cycle->sharing->private_book.text, get_private_book_id (cycle).text);
  gboolean creates = !cycle->clients[KASSA_SCOPE_PRIVATE] && (!is_linked || version == KASSA_NO_PRIVATE_BOOK);
  g_autoptr (GError) cause = NULL;

  if (!cycle->has_private_records && version < 0 && (!is_linked || version == KASSA_NO_PRIVATE_BOOK))
    return TRUE;
  if (cycle->is_private_current && version >= 0)
    steps &= ~KASSA_SYNC_STEP_PULL;
  /* Each batch would scan the household's entries. */
  if (cycle->sharing->stage == KASSA_STAGE_UPLOADING)
    steps &= ~KASSA_SYNC_STEP_PUSH;
  if ((cycle->clients[KASSA_SCOPE_PRIVATE] || open_private_book (cycle, creates, &cause))
      && run_pass (cycle, KASSA_SCOPE_PRIVATE, steps, &cause))
    return TRUE;
  if (is_book_missing (cause))
    return open_private_book (cycle, TRUE, error) && run_pass (cycle, KASSA_SCOPE_PRIVATE, steps, error);
  /* After a password reset the household's book syncs while the account key is locked. */
  if (!cycle->has_private_records && g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN))
    return TRUE;
  /* With a new account key, the private book waits for a device that has its key, until this one needs it. */
  if (g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_KEY_MISSING))
    return !cycle->has_private_records
           || (delete_private_book (cycle, error) && open_private_book (cycle, TRUE, error)
               && run_pass (cycle, KASSA_SCOPE_PRIVATE, steps, error));
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
apply_tombstones (Cycle *cycle, KassaTransaction *transaction, KassaScope scope)
{
  guint count = kassa_tombstones_apply (transaction, scope);

  cycle->erased_count += count;
  cycle->context.tally->pulled += count;
  return TRUE;
}

static gboolean
apply_household_tombstones (KassaTransaction *transaction, gpointer cycle, GError **error)
{
  return apply_tombstones (cycle, transaction, KASSA_SCOPE_HOUSEHOLD);
}

static gboolean
apply_private_tombstones (KassaTransaction *transaction, gpointer cycle, GError **error)
{
  return apply_tombstones (cycle, transaction, KASSA_SCOPE_PRIVATE);
}

static gboolean
is_household_complete (const Cycle *cycle)
{
  return cycle->sharing->stage == KASSA_STAGE_LIVE || cycle->sharing->stage == KASSA_STAGE_UPLOADING;
}

typedef struct
{
  gint64 last_row;
  char *request;
  JsonObject *answer;
  guint obsolete_count;
} ProposalExchange;

static gboolean
advance_exchange (KassaTransaction *transaction, gpointer data, GError **error)
{
  ProposalExchange *exchange = data;
  KassaDb *db = kassa_transaction_get_db (transaction);

  if (!kassa_sync_state_is_read_only (db))
    {
      exchange->obsolete_count = kassa_proposals_delete_obsolete (transaction);
      return TRUE;
    }
  kassa_proposals_store_answer (transaction, exchange->answer);
  exchange->request = kassa_proposals_print_request (db, &exchange->last_row);
  return TRUE;
}

/* A viewer's device sends its proposals, and an editor's deletes the obsolete ones. */
static gboolean
exchange_proposals (Cycle *cycle, GError **error)
{
  ProposalExchange exchange = { 0 };

  do
    {
      gboolean is_written = kassa_book_write (cycle->context.book, NULL, advance_exchange, &exchange, error);
      g_autofree char *request = g_steal_pointer (&exchange.request);

      g_clear_pointer (&exchange.answer, json_object_unref);
      if (!is_written || !request)
        return is_written
               && (exchange.obsolete_count == 0 || sync_household (cycle, KASSA_SYNC_STEP_PUSH, error));
      exchange.answer = kassa_book_client_call (cycle->clients[KASSA_SCOPE_HOUSEHOLD], "propose_changes",
                                                request, cycle->context.cancellable, error);
    }
  while (exchange.answer);
  return FALSE;
}

/* A scope's tombstones apply after a later pull of the other scope, which brings what this member has moved.
 */
static gboolean
sync_scopes (Cycle *cycle, GError **error)
{
  KassaBook *book = cycle->context.book;
  KassaSyncSteps steps = cycle->steps;

  for (int round = 0; round < MAX_ROUNDS; round++)
    {
      gboolean pulls = (steps & KASSA_SYNC_STEP_PULL) != 0;
      gboolean had_tombstones = cycle->has_tombstones[KASSA_SCOPE_PRIVATE];

      if (!sync_household (cycle, steps, error))
        return FALSE;
      if (!is_household_complete (cycle))
        return TRUE;
      if ((pulls && had_tombstones && !kassa_book_write (book, NULL, apply_private_tombstones, cycle, error))
          || !sync_private (cycle, steps, error))
        return FALSE;

      gboolean erases = pulls && cycle->has_tombstones[KASSA_SCOPE_HOUSEHOLD];
      if (erases && !kassa_book_write (book, NULL, apply_household_tombstones, cycle, error))
        return FALSE;

      /* One scope's pull can queue changes in the other. */
      gboolean may_have_changes =
          erases || cycle->has_retractions || (pulls && cycle->clients[KASSA_SCOPE_PRIVATE]);
      gboolean pulls_again = (pulls && cycle->has_tombstones[KASSA_SCOPE_PRIVATE])
                             || (erases && cycle->clients[KASSA_SCOPE_PRIVATE]);
      steps = (may_have_changes ? cycle->steps & KASSA_SYNC_STEP_PUSH : 0)
              | (pulls_again ? KASSA_SYNC_STEP_PULL : 0);
      if (!steps)
        break;
    }
  return !cycle->has_proposals || !(cycle->steps & KASSA_SYNC_STEP_PUSH) || exchange_proposals (cycle, error);
}

static gboolean
run_cycle (KassaBook *book, KassaSyncSteps steps, KassaSyncCounts *tally, GCancellable *cancellable,
           GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_book_lock_sync (book, cancellable, error);
  g_auto (Cycle) cycle = { { book, tally, cancellable, KASSA_UNKNOWN_PRIVATE_VERSION }, steps };

  if (!lock || !kassa_book_write (book, NULL, begin_cycle, &cycle, error))
    return FALSE;
  if (cycle.sharing->stage == KASSA_STAGE_PRIVATE)
    return TRUE;
  cycle.context.session = cycle.session = kassa_session_obtain_for (cycle.sharing, error);

  gboolean succeeded = cycle.session && sync_scopes (&cycle, error);
  if (cycle.erased_count > 0)
    kassa_book_purge_undo_and_vacuum (book);
  return succeeded;
}

gboolean
kassa_sync_cycle_run (KassaBook *book, KassaSyncSteps steps, KassaSyncCounts *tally,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (run_cycle (book, steps, tally, cancellable, &cause))
    {
      kassa_server_send_move_notice (book, cancellable);
      return TRUE;
    }
  if (kassa_server_follow_address (book, cause, cancellable))
    return run_cycle (book, steps, tally, cancellable, error);
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}
