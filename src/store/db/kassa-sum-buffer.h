#pragma once

#include "store/db/kassa-db-value.h"

/* Collects additions to tables of sums, so that many additions to one row take one statement. */
typedef struct KassaSumBuffer KassaSumBuffer;

/* A statement, usually an upsert, that changes a row of a table that kassa-sum-buffer.c lists. Its parameters
 * are the key, then the summands, then any numbers of which the row keeps the maximum. Text in the key must
 * be interned. */
typedef struct
{
  const char *sql;
  guint key_count;
  guint sum_count;
} KassaSumStatement;

typedef void (*KassaSumRunner) (const char *sql, const KassaDbValue *values, gpointer data);

KassaSumBuffer *kassa_sum_buffer_new (KassaSumRunner run_statement, gpointer data);
void kassa_sum_buffer_free (KassaSumBuffer *self);
/* Fails if a sum overflows. */
gboolean kassa_sum_buffer_add (KassaSumBuffer *self, const KassaSumStatement *statement,
                               const KassaDbValue *values, GError **error);
/* Runs the statements. */
void kassa_sum_buffer_flush (KassaSumBuffer *self);
void kassa_sum_buffer_discard (KassaSumBuffer *self);
/* Whether a KassaSumStatement may write to the table. */
gboolean kassa_sum_buffer_covers_table (const char *table);
