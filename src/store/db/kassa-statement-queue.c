#include "store/db/kassa-statement-queue.h"

#include <string.h>

#define BATCH_STATEMENT_COUNT 256
#define BATCH_VALUE_COUNT 4096
#define BATCH_DATA_BYTES (64 * 1024)
#define MAX_WAITING_BATCH_COUNT 128

typedef struct
{
  sqlite3_stmt *statements[BATCH_STATEMENT_COUNT];
  guint statement_count;
  GArray *values; /* each statement's, up to KASSA_DB_END */
  GStringChunk *data;
  gsize data_size;
} Batch;

struct KassaStatementQueue
{
  Batch *open_batch;
  GThreadPool *worker;
  int result; /* belongs to `worker` while that exists */
};

static int
bind_value (sqlite3_stmt *statement, int index, const KassaDbValue *value, sqlite3_destructor_type destructor)
{
  switch (value->kind)
    {
    case KASSA_DB_TEXT:
      return sqlite3_bind_text (statement, index, value->data, -1, destructor);
    case KASSA_DB_BLOB:
      return sqlite3_bind_blob64 (statement, index, value->data, value->number, destructor);
    case KASSA_DB_POINTER:
      return sqlite3_bind_pointer (statement, index, (gpointer) value->data, KASSA_DB_POINTER_TYPE, NULL);
    default:
      return sqlite3_bind_int64 (statement, index, value->number);
    }
}

int
kassa_statement_bind (sqlite3_stmt *statement, const KassaDbValue *values, sqlite3_destructor_type destructor)
{
  int result = SQLITE_OK;

  for (int i = 0; values[i].kind != KASSA_DB_END && result == SQLITE_OK; i++)
    result = bind_value (statement, i + 1, &values[i], destructor);
  return result;
}

int
kassa_statement_run (sqlite3_stmt *statement, const KassaDbValue *values)
{
  int result = kassa_statement_bind (statement, values, SQLITE_STATIC);

  if (result != SQLITE_OK)
    return result;
  while (sqlite3_step (statement) == SQLITE_ROW)
    ;
  return sqlite3_reset (statement);
}

static Batch *
create_batch (void)
{
  Batch *batch = g_new0 (Batch, 1);

  batch->values = g_array_sized_new (FALSE, FALSE, sizeof (KassaDbValue), BATCH_VALUE_COUNT);
  batch->data = g_string_chunk_new (BATCH_DATA_BYTES);
  return batch;
}

static void
run_and_free_batch (gpointer data, gpointer queue)
{
  KassaStatementQueue *self = queue;
  Batch *batch = data;
  const KassaDbValue *values = &g_array_index (batch->values, KassaDbValue, 0);

  for (guint i = 0; i < batch->statement_count && self->result == SQLITE_OK; i++)
    {
      self->result = kassa_statement_run (batch->statements[i], values);
      while ((values++)->kind != KASSA_DB_END)
        ;
    }
  g_array_unref (batch->values);
  g_string_chunk_free (batch->data);
  g_free (batch);
}

static void
join_worker (KassaStatementQueue *self)
{
  if (self->worker)
    g_thread_pool_free (g_steal_pointer (&self->worker), FALSE, TRUE);
}

static void
submit_open_batch (KassaStatementQueue *self)
{
  if (self->worker && g_thread_pool_unprocessed (self->worker) >= MAX_WAITING_BATCH_COUNT)
    join_worker (self);
  if (!self->worker)
    self->worker = g_thread_pool_new (run_and_free_batch, self, 1, FALSE, NULL);
  g_thread_pool_push (self->worker, g_steal_pointer (&self->open_batch), NULL);
}

KassaStatementQueue *
kassa_statement_queue_new (void)
{
  return g_new0 (KassaStatementQueue, 1);
}

void
kassa_statement_queue_free (KassaStatementQueue *self)
{
  kassa_statement_queue_finish (self);
  g_free (self);
}

void
kassa_statement_queue_push (KassaStatementQueue *self, sqlite3_stmt *statement, const KassaDbValue *values)
{
  if (!self->open_batch)
    self->open_batch = create_batch ();

  Batch *batch = self->open_batch;
  guint first = batch->values->len, count = 0;

  while (values[count++].kind != KASSA_DB_END)
    ;
  g_array_append_vals (batch->values, values, count);
  for (guint i = first; i < batch->values->len; i++)
    {
      KassaDbValue *copy = &g_array_index (batch->values, KassaDbValue, i);

      if (!copy->data)
        continue;
      g_assert (copy->kind != KASSA_DB_POINTER);

      gsize size = copy->kind == KASSA_DB_TEXT ? strlen (copy->data) : (gsize) copy->number;
      copy->data = g_string_chunk_insert_len (batch->data, copy->data, (gssize) size);
      batch->data_size += size;
    }
  batch->statements[batch->statement_count++] = statement;
  if (batch->statement_count == BATCH_STATEMENT_COUNT || batch->data_size >= BATCH_DATA_BYTES)
    submit_open_batch (self);
}

int
kassa_statement_queue_finish (KassaStatementQueue *self)
{
  join_worker (self);
  if (self->open_batch)
    run_and_free_batch (g_steal_pointer (&self->open_batch), self);

  int result = self->result;
  self->result = SQLITE_OK;
  return result;
}
