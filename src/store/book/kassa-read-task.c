#include "store/book/kassa-read-task.h"

#include "store/book/kassa-book-private.h"

#define STEPS_BETWEEN_CANCELLATION_CHECKS 20000

typedef struct
{
  char *path;
  KassaView view;
  KassaReadFunc func;
  gpointer data;
  GDestroyNotify free_data;
} Read;

static void
read_free (gpointer data)
{
  Read *read = data;

  if (read->free_data)
    read->free_data (read->data);
  g_free (read->path);
  g_free (read);
}

static int
is_cancelled (void *cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

static void
run_read (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Read *read = data;
  GError *error = NULL;
  KassaBook *reader = kassa_book_open_reader (read->path, read->view, &error);

  if (reader)
    {
      KassaDb *db = kassa_book_get_db (reader);

      sqlite3_progress_handler (kassa_db_get_handle (db), STEPS_BETWEEN_CANCELLATION_CHECKS, is_cancelled,
                                cancellable);
      if (!read->func (reader, read->data, &error))
        kassa_db_take_error (db, g_steal_pointer (&error));
      kassa_db_check (db, &error);
      g_object_unref (reader);
    }
  if (error)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, read->data, NULL);
}

void
kassa_book_read_async (KassaBook *book, KassaReadFunc func, gpointer data, GDestroyNotify free_data,
                       GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  /* The task does not hold the book, because the worker may be the last to let go of it. */
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Read read = { g_strdup (kassa_book_get_path (book)), kassa_book_get_view (book), func, data, free_data };

  g_task_set_source_tag (task, kassa_book_read_async);
  g_task_set_task_data (task, g_memdup2 (&read, sizeof read), read_free);
  g_task_run_in_thread (task, run_read);
}

gpointer
kassa_book_read_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
