#include "sync/kassa-sync-pass.h"

#include "store/book/kassa-outbox.h"
#include "store/book/kassa-sync-state.h"
#include "store/replication/kassa-backlog.h"
#include "store/replication/kassa-delta.h"
#include "store/replication/kassa-recovery.h"
#include "sync/kassa-push.h"
#include "sync/kassa-server-changes.h"
#include "sync/kassa-sync-error.h"

/* A long pull stores several pages in one transaction, which holds up other writes for this long at most. */
#define MAX_TRANSACTION_US G_USEC_PER_SEC
/* A transaction ends if the next page takes longer than this to arrive. */
#define NEXT_PAGE_TIMEOUT_US (50 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  KassaBook *book;
  KassaSyncSteps steps;
  KassaSyncCounts *tally;
  GCancellable *cancellable;
  KassaBookClient *client;
  KassaScope scope;
  gint64 *private_version;

  KassaWriteFunc write_func;
  gboolean is_recovering;
  char *pull_request;
  gboolean has_asked_for_recent;
  gboolean awaits_recent; /* the request is that of kassa_delta_print_recent_request() */
  gint64 pull_start_time;
  GThread *fetcher;
  GAsyncQueue *finished_fetches; /* gets an item when `fetcher` can be joined */
  GError *fetch_error;
  JsonObject *stored_page; /* freeing one takes a third as long as storing it, so the fetcher does that */
  /* What the next transaction is to store. */
  JsonObject *answer;
  guint counted;
  gboolean has_repairs; /* a pull has queued changes */
} Pass;

static void
pass_clear (Pass *pass)
{
  g_clear_pointer (&pass->pull_request, g_free);
  g_clear_pointer (&pass->finished_fetches, g_async_queue_unref);
  g_clear_error (&pass->fetch_error);
  g_clear_pointer (&pass->stored_page, json_object_unref);
  g_clear_pointer (&pass->answer, json_object_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pass, pass_clear)

static gboolean
is_sync_error (const GError *error, KassaSyncError code)
{
  return g_error_matches (error, KASSA_SYNC_ERROR, code);
}

static gboolean
begin_pass (KassaTransaction *transaction, gpointer data, GError **error)
{
  Pass *pass = data;

  pass->is_recovering = kassa_sync_state_is_recovering (kassa_transaction_get_db (transaction), pass->scope);
  if (pass->steps & KASSA_SYNC_STEP_RETRY)
    kassa_delta_retry_unreadable (transaction);
  return TRUE;
}

static gboolean
run_in_scope (KassaTransaction *transaction, gpointer data, GError **error)
{
  Pass *pass = data;

  kassa_delta_select_scope (transaction, pass->scope);
  return pass->write_func (transaction, pass, error);
}

static gboolean
write_in_scope (Pass *pass, KassaWriteFunc func, GError **error)
{
  pass->write_func = func;
  return kassa_book_write (pass->book, NULL, run_in_scope, pass, error);
}

static gboolean
push_changes (Pass *pass, GError **error)
{
  return kassa_push_run (pass->book, pass->client, pass->scope, &pass->tally->pushed, pass->cancellable,
                         error);
}

static gpointer
fetch_page (gpointer data)
{
  Pass *pass = data;

  g_clear_pointer (&pass->stored_page, json_object_unref);
  return kassa_book_client_call (pass->client, "sync_all", pass->pull_request, pass->cancellable,
                                 &pass->fetch_error);
}

static gpointer
fetch_page_and_notify (gpointer data)
{
  Pass *pass = data;
  JsonObject *page = fetch_page (pass);

  g_async_queue_push (pass->finished_fetches, pass);
  return page;
}

/* Replaces the stored page by the next one, if there is a request for it. */
static void
advance_to_next_page (Pass *pass)
{
  JsonObject *page = g_steal_pointer (&pass->answer);

  if (pass->fetcher)
    pass->answer = g_thread_join (g_steal_pointer (&pass->fetcher));
  else if (pass->pull_request)
    pass->answer = fetch_page (pass);
  g_async_queue_try_pop (pass->finished_fetches);
  g_clear_pointer (&pass->pull_request, g_free);
  g_clear_pointer (&pass->stored_page, json_object_unref);
  pass->stored_page = page;
}

static void
choose_next_request (Pass *pass, KassaTransaction *transaction, JsonObject *page)
{
  if (page && !pass->has_asked_for_recent)
    {
      pass->pull_request = kassa_delta_print_recent_request (transaction, page);
      pass->has_asked_for_recent = TRUE;
    }
  pass->awaits_recent = pass->pull_request != NULL;
  if (!pass->pull_request)
    pass->pull_request = kassa_delta_print_request (transaction);
}

/* A page also tells the role. What was refused from a viewer is sent again once they may edit. */
static gboolean
store_cursors (KassaTransaction *transaction, JsonObject *page, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  gboolean was_read_only = kassa_sync_state_is_read_only (db);

  if (!kassa_delta_store_cursors (transaction, page, error))
    return FALSE;
  if (was_read_only && !kassa_sync_state_is_read_only (db))
    kassa_dead_letters_retry (transaction, NULL);
  return TRUE;
}

/* The next page is fetched and parsed while this one's records are stored. */
static gboolean
store_and_ask (KassaTransaction *transaction, Pass *pass, GError **error)
{
  JsonObject *page = pass->answer;
  gboolean is_recent = page && pass->awaits_recent;

  if (page && !is_recent && !store_cursors (transaction, page, error))
    return FALSE;
  if (!page || is_recent || kassa_json_get_boolean (page, "more"))
    choose_next_request (pass, transaction, page);
  if (page && pass->pull_request)
    pass->fetcher = g_thread_new ("kassa-fetch", fetch_page_and_notify, pass);

  if (page && pass->scope == KASSA_SCOPE_HOUSEHOLD)
    {
      JsonObject *private_book = kassa_json_get_object (page, "private");

      *pass->private_version =
          private_book ? kassa_json_get_int (private_book, "version") : KASSA_NO_PRIVATE_BOOK;
    }

  gint64 last_queued = kassa_outbox_get_last_sequence (transaction);
  pass->counted += is_recent ? kassa_delta_store_recent_bookings (transaction, page)
                   : page    ? kassa_delta_store_records (transaction, page)
                             : 0;
  pass->has_repairs |= kassa_outbox_get_last_sequence (transaction) > last_queued;
  return TRUE;
}

/* The first transactions are short, so that the first records show early. */
static gboolean
store_pages (KassaTransaction *transaction, gpointer data, GError **error)
{
  Pass *pass = data;
  gint64 now = g_get_monotonic_time ();
  gint64 deadline = now + MIN (now - pass->pull_start_time, MAX_TRANSACTION_US);

  while (store_and_ask (transaction, pass, error))
    {
      if (!pass->fetcher || pass->awaits_recent || g_get_monotonic_time () > deadline
          || !g_async_queue_timeout_pop (pass->finished_fetches, NEXT_PAGE_TIMEOUT_US))
        return TRUE;
      advance_to_next_page (pass);
      if (!pass->answer)
        return TRUE;
    }
  return FALSE;
}

static gboolean
pull_changes (Pass *pass, GError **error)
{
  pass->pull_start_time = g_get_monotonic_time ();
  do
    {
      pass->counted = 0;

      gboolean stored = write_in_scope (pass, store_pages, error);
      if (!stored && !pass->fetcher)
        g_clear_pointer (&pass->pull_request, g_free);
      advance_to_next_page (pass);
      if (!stored)
        return FALSE;
      pass->tally->pulled += pass->counted;
    }
  while (pass->answer);

  if (!pass->fetch_error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&pass->fetch_error));
  return FALSE;
}

static gboolean
start_recovery (KassaTransaction *transaction, gpointer data, GError **error)
{
  kassa_recovery_start (transaction);
  return TRUE;
}

static gboolean
run_steps (Pass *pass, GError **error)
{
  gboolean pushes = (pass->steps & KASSA_SYNC_STEP_PUSH) != 0;

  if (pass->is_recovering)
    return pull_changes (pass, error) && (!pushes || push_changes (pass, error));
  if ((pushes && !push_changes (pass, error))
      || ((pass->steps & KASSA_SYNC_STEP_PULL) && !pull_changes (pass, error)))
    return FALSE;
  /* What the matcher has joined after the pull goes out in the same cycle. */
  return !(pushes && pass->has_repairs) || push_changes (pass, error);
}

gboolean
kassa_sync_pass_run (KassaSyncContext *context, KassaBookClient *client, KassaScope scope,
                     KassaSyncSteps steps, GError **error)
{
  g_auto (Pass) pass = { context->book,
                         steps,
                         context->tally,
                         context->cancellable,
                         client,
                         scope,
                         &context->private_version,
                         .finished_fetches = g_async_queue_new () };
  g_autoptr (GError) cause = NULL;
  gboolean succeeded = write_in_scope (&pass, begin_pass, &cause) && run_steps (&pass, &cause);

  if (is_sync_error (cause, KASSA_SYNC_ERROR_TIMELINE))
    {
      g_clear_error (&cause);
      pass.is_recovering = TRUE;
      succeeded =
          (scope == KASSA_SCOPE_PRIVATE
           || kassa_server_restore_members (context->book, context->session, context->cancellable, &cause))
          && write_in_scope (&pass, start_recovery, &cause) && run_steps (&pass, &cause);
    }
  if (succeeded)
    kassa_book_client_publish_keys (client, context->cancellable);
  else
    g_propagate_error (error, g_steal_pointer (&cause));
  return succeeded;
}
