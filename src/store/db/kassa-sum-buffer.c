#include "store/db/kassa-sum-buffer.h"

#include "model/kassa-amount.h"

#define MAX_VALUE_COUNT 7
#define MAX_ROW_COUNT 30000

static const char *const tables[] = { "account_days", "account_months", "category_months", "debts",
                                      "inbox_groups", "openings",       "payee_habits",    NULL };

typedef struct
{
  const KassaSumStatement *statement;
  KassaDbValue values[MAX_VALUE_COUNT + 1];
} Row;

struct KassaSumBuffer
{
  KassaSumRunner run_statement;
  gpointer data;
  GHashTable *row_set;
  GPtrArray *rows; /* in the order of their first addition; it owns them */
};

static guint
hash_row (gconstpointer data)
{
  const Row *row = data;
  guint64 hash = GPOINTER_TO_SIZE (row->statement);

  for (guint i = 0; i < row->statement->key_count; i++)
    hash = (hash + row->values[i].number) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash >> 32;
}

static gboolean
have_equal_keys (gconstpointer first, gconstpointer second)
{
  const Row *a = first, *b = second;

  if (a->statement != b->statement)
    return FALSE;
  for (guint i = 0; i < a->statement->key_count; i++)
    if (a->values[i].number != b->values[i].number || a->values[i].data != b->values[i].data)
      return FALSE;
  return TRUE;
}

KassaSumBuffer *
kassa_sum_buffer_new (KassaSumRunner run_statement, gpointer data)
{
  KassaSumBuffer *self = g_new (KassaSumBuffer, 1);

  *self = (KassaSumBuffer){ run_statement, data, g_hash_table_new (hash_row, have_equal_keys),
                            g_ptr_array_new_with_free_func (g_free) };
  return self;
}

void
kassa_sum_buffer_free (KassaSumBuffer *self)
{
  g_hash_table_unref (self->row_set);
  g_ptr_array_unref (self->rows);
  g_free (self);
}

gboolean
kassa_sum_buffer_add (KassaSumBuffer *self, const KassaSumStatement *statement, const KassaDbValue *values,
                      GError **error)
{
  Row added = { statement };
  guint count = 0;

  for (; values[count].kind != KASSA_DB_END; count++)
    {
      g_assert (count < MAX_VALUE_COUNT);
      added.values[count] = values[count];
    }

  Row *row = g_hash_table_lookup (self->row_set, &added);
  if (!row)
    {
      g_ptr_array_add (self->rows, row = g_memdup2 (&added, sizeof added));
      g_hash_table_add (self->row_set, row);
      if (self->rows->len == MAX_ROW_COUNT)
        kassa_sum_buffer_flush (self);
      return TRUE;
    }
  for (guint i = statement->key_count; i < count; i++)
    if (i >= statement->key_count + statement->sum_count)
      row->values[i].number = MAX (row->values[i].number, values[i].number);
    else if (!kassa_amount_add (&row->values[i].number, values[i].number, error))
      return FALSE;
  return TRUE;
}

void
kassa_sum_buffer_flush (KassaSumBuffer *self)
{
  if (self->rows->len == 0)
    return;

  /* Each statement flushes the buffer before it runs, and must find it empty. */
  g_autoptr (GPtrArray) rows = self->rows;
  self->rows = g_ptr_array_new_with_free_func (g_free);
  g_hash_table_remove_all (self->row_set);
  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = rows->pdata[i];

      self->run_statement (row->statement->sql, row->values, self->data);
    }
}

void
kassa_sum_buffer_discard (KassaSumBuffer *self)
{
  g_hash_table_remove_all (self->row_set);
  g_ptr_array_set_size (self->rows, 0);
}

gboolean
kassa_sum_buffer_covers_table (const char *table)
{
  return table && g_strv_contains (tables, table);
}
