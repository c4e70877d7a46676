#include "sync/kassa-push.h"

#include "store/replication/kassa-batch.h"
#include "store/replication/kassa-delta.h"
#include "store/replication/kassa-packs.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

/* A long outbox gives way to a pull after this. */
#define MAX_PUSH_US (10 * G_USEC_PER_SEC)

/* A batch, and what the server has said to it. */
typedef struct
{
  KassaBatch *batch;
  JsonObject *answer;
  const char *refusal;
} Exchange;

typedef struct
{
  KassaBook *book;
  KassaBookClient *client;
  KassaScope scope;
  GCancellable *cancellable;
  gint64 deadline;
  guint batch_size;
  guint declined_count; /* of the entries that the server did not take as packs, those that are still to be
                           sent */
  gboolean may_pack;

  Exchange finished; /* for the next transaction to store */
  Exchange current;
  KassaBatch *next;
  GError *send_error;
  guint taken_count;
} Push;

static void
exchange_clear (Exchange *exchange)
{
  g_clear_pointer (&exchange->batch, kassa_batch_free);
  g_clear_pointer (&exchange->answer, json_object_unref);
  exchange->refusal = NULL;
}

static void
push_clear (Push *push)
{
  exchange_clear (&push->finished);
  exchange_clear (&push->current);
  g_clear_pointer (&push->next, kassa_batch_free);
  g_clear_error (&push->send_error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Push, push_clear)

static gboolean
is_sync_error (const GError *error, KassaSyncError code)
{
  return g_error_matches (error, KASSA_SYNC_ERROR, code);
}

/* Storing one answer and sealing the next batch share a transaction, and so a disk write. */
static gboolean
settle_and_seal (KassaTransaction *transaction, gpointer data, GError **error)
{
  Push *push = data;
  const Exchange *finished = &push->finished;
  /* Not in the middle of halving, which the next cycle would have to start again. */
  gboolean is_pull_due = (finished->answer || finished->refusal) && g_get_monotonic_time () > push->deadline;

  kassa_delta_select_scope (transaction, push->scope);
  if (finished->answer
      && !kassa_batch_settle (finished->batch, transaction, finished->answer, &push->taken_count, error))
    return FALSE;
  if (finished->refusal)
    kassa_batch_refuse (finished->batch, transaction, finished->refusal);
  if (!is_pull_due)
    push->next = push->current.batch ? kassa_batch_seal_next_packs (transaction, push->current.batch)
                                     : kassa_batch_seal (transaction, push->batch_size, push->may_pack);
  return TRUE;
}

static gboolean
unpack_bookings (Push *push, JsonObject *pack, GError **error)
{
  g_autofree char *request = kassa_pack_print_unpack_request (pack);
  g_autoptr (JsonObject) answer = NULL;

  if (request)
    answer = kassa_book_client_call (push->client, "unpack_bookings", request, push->cancellable, error);
  else
    g_set_error_literal (error, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_BAD_REQUEST,
                         _ ("The server has a damaged copy of a booking"));
  return answer != NULL;
}

/* The server answers with packs, and writes nothing, while the batch is about bookings in them. */
static JsonObject *
call_push (Push *push, GError **error)
{
  g_autoptr (GHashTable) unpacked = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (;;)
    {
      g_autoptr (JsonObject) answer = kassa_book_client_call (
          push->client, "sync_push", kassa_batch_get_request (push->current.batch), push->cancellable, error);
      JsonArray *packs = kassa_json_get_array (answer, "packs");

      if (kassa_json_array_length (packs) == 0)
        return g_steal_pointer (&answer);
      for (guint i = 0; i < kassa_json_array_length (packs); i++)
        {
          JsonObject *pack = kassa_json_array_get_object (packs, i);
          const char *id = kassa_json_get_string (pack, "id");

          /* An answer without results is then reported as one that does not fit. */
          if (!id || !g_hash_table_add (unpacked, g_strdup (id)))
            return g_steal_pointer (&answer);
          if (!unpack_bookings (push, pack, error))
            return NULL;
        }
    }
}

static gpointer
send_current_batch (gpointer data)
{
  Push *push = data;

  push->current.answer = call_push (push, &push->send_error);
  return NULL;
}

/* Decides how to go on after the current batch has been sent. */
static gboolean
finish_exchange (Push *push, GError **error)
{
  g_autoptr (GError) cause = g_steal_pointer (&push->send_error);
  Exchange *exchange = &push->finished;

  *exchange = push->current;
  push->current = (Exchange){ NULL };

  guint size = kassa_batch_get_size (exchange->batch);
  gboolean is_too_large = is_sync_error (cause, KASSA_SYNC_ERROR_TOO_LARGE);
  gboolean is_refused = is_too_large || is_sync_error (cause, KASSA_SYNC_ERROR_BAD_REQUEST);
  gboolean may_take_less = is_refused || is_sync_error (cause, KASSA_SYNC_ERROR_STATEMENT_TIMEOUT);

  if (kassa_batch_has_packs (exchange->batch)
      && (exchange->answer ? !kassa_json_get_int (exchange->answer, "version") : may_take_less))
    {
      exchange_clear (exchange);
      g_clear_pointer (&push->next, kassa_batch_free);
      push->declined_count = size;
    }
  else if (exchange->answer)
    {
      push->declined_count -= MIN (push->declined_count, size);
      push->batch_size = MIN (push->batch_size * 2, KASSA_BATCH_MAX_ENTRIES);
    }
  else if (size > 1 && may_take_less)
    push->batch_size = size / 2;
  else if (size == 1 && is_refused)
    exchange->refusal = is_too_large ? "too_large" : "invalid";
  else
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  return TRUE;
}

static gboolean
store_progress (Push *push, guint *pushed_count, GError **error)
{
  push->taken_count = 0;
  if (!kassa_book_write (push->book, NULL, settle_and_seal, push, error))
    return FALSE;
  *pushed_count += push->taken_count;
  exchange_clear (&push->finished);
  return TRUE;
}

/* While several packs are on their way, the previous ones are settled and the next ones sealed. */
static gboolean
send_next_batch (Push *push, guint *pushed_count, GError **error)
{
  push->current.batch = g_steal_pointer (&push->next);
  if (kassa_batch_get_size (push->current.batch) <= KASSA_PACK_MAX_BOOKINGS && !push->finished.batch)
    {
      send_current_batch (push);
      return finish_exchange (push, error);
    }

  GThread *sender = g_thread_new ("kassa-send", send_current_batch, push);
  gboolean is_stored = store_progress (push, pushed_count, error);

  g_thread_join (sender);
  return is_stored && finish_exchange (push, error);
}

gboolean
kassa_push_run (KassaBook *book, KassaBookClient *client, KassaScope scope, guint *pushed_count,
                GCancellable *cancellable, GError **error)
{
  g_auto (Push) push = {
    book, client, scope, cancellable, g_get_monotonic_time () + MAX_PUSH_US, KASSA_BATCH_MAX_ENTRIES
  };

  do
    {
      push.may_pack = push.declined_count == 0 && kassa_book_client_is_encrypted (client);
      if (!push.next && !store_progress (&push, pushed_count, error))
        return FALSE;
      if (!push.next)
        return TRUE;
    }
  while (send_next_batch (&push, pushed_count, error));
  return FALSE;
}
