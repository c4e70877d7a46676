#include "store/book/kassa-book.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-feature.h"
#include "store/book/kassa-transaction-private.h"
#include "store/book/kassa-undo.h"
#include "store/db/kassa-corruption-marker.h"
#include "store/db/kassa-lock-monitor.h"
#include "store/db/kassa-schema.h"
#include "store/db/kassa-wal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define MAX_UNDO_STEPS 200
#define IDLE_CHECKPOINT_SECONDS 2

enum
{
  UNDO,
  REDO,
  N_STACKS,
};

struct _KassaBook
{
  GObject parent_instance;

  char *path;
  char *lock_path;
  ino_t inode;
  KassaId id;
  GMainContext *context;
  GSource *monitor;
  GThreadPool *write_thread;
  guint n_writes;
  GSource *checkpoint_timer;
  gboolean lacks_wal;

  KassaDb *reader;
  int view; /* a KassaView; atomic */
  gint64 announced_stamp;
  char *labels[N_STACKS];

  /* These belong to the holder of the write lock. */
  KassaDb *writer;
  GQueue *reverted_from;
  gboolean has_unpublished_mark;
  gboolean has_changed_files;
  gboolean needs_checkpoint; /* atomic, and read without the lock */

  GMutex stacks_mutex;
  GQueue stacks[N_STACKS];
};

typedef struct
{
  char *undo_label;
  KassaWriteFunc func; /* NULL for a checkpoint */
  gpointer data;
  GDestroyNotify free_data;
  GError *error;
} Write;

G_DEFINE_FINAL_TYPE (KassaBook, kassa_book, G_TYPE_OBJECT)

static GParamSpec *label_properties[N_STACKS];
static guint changed_signal, read_failed_signal;
/* Whoever holds the mutex keeps these from being finalized. */
static GSList *open_books;
static GMutex open_books_mutex;

static void checkpoint_book (KassaBook *self);

static void
clear_stack (GQueue *stack)
{
  g_queue_clear_full (stack, (GDestroyNotify) kassa_undo_step_free);
}

static void
push_step (KassaBook *self, KassaUndoStep *made)
{
  g_autoptr (KassaUndoStep) step = made;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->stacks_mutex);
  GQueue *target = &self->stacks[self->reverted_from == &self->stacks[UNDO] ? REDO : UNDO];

  if (self->reverted_from)
    {
      kassa_undo_step_free (g_queue_pop_head (self->reverted_from));
      for (int stack = 0; stack < N_STACKS; stack++)
        for (GList *link = self->stacks[stack].head; link; link = link->next)
          kassa_undo_step_follow (link->data, step);
    }
  if (kassa_undo_step_is_empty (step))
    return;
  if (!self->reverted_from)
    clear_stack (&self->stacks[REDO]);
  g_queue_push_head (target, g_steal_pointer (&step));
  if (target->length > MAX_UNDO_STEPS)
    kassa_undo_step_free (g_queue_pop_tail (target));
}

static gboolean
revert_top_step (KassaBook *self, KassaTransaction *transaction, GQueue *stack, GError **error)
{
  const KassaUndoStep *step = g_queue_peek_head (stack);

  g_assert (!transaction->undo);

  if (!step)
    return TRUE;
  self->reverted_from = stack;
  transaction->undo = kassa_undo_step_new (kassa_undo_step_get_label (step));
  return kassa_undo_step_revert (step, transaction, error);
}

static void
refresh_label (KassaBook *self, int stack)
{
  g_mutex_lock (&self->stacks_mutex);
  const KassaUndoStep *step = g_queue_peek_head (&self->stacks[stack]);
  gboolean changed = g_set_str (&self->labels[stack], step ? kassa_undo_step_get_label (step) : NULL);
  g_mutex_unlock (&self->stacks_mutex);

  if (changed)
    g_object_notify_by_pspec (G_OBJECT (self), label_properties[stack]);
}

static KassaTopics
take_changed_topics (KassaBook *self)
{
  KassaTopics topics = 0;
  g_autoptr (KassaQuery) query = kassa_db_query (
      self->reader, "SELECT topic, stamp FROM topics WHERE stamp > ?", DB_INT (self->announced_stamp));

  while (kassa_query_next (query))
    {
      topics |= KASSA_TOPIC (kassa_query_int (query, 0) % KASSA_N_TOPICS);
      self->announced_stamp = MAX (self->announced_stamp, kassa_query_int (query, 1));
    }
  return topics;
}

static void
clear_checkpoint_timer (KassaBook *self)
{
  if (self->checkpoint_timer)
    g_source_destroy (self->checkpoint_timer);
  g_clear_pointer (&self->checkpoint_timer, g_source_unref);
}

static void
free_weak_ref (gpointer data)
{
  g_weak_ref_clear (data);
  g_free (data);
}

static GWeakRef *
create_weak_ref (KassaBook *self)
{
  GWeakRef *weak = g_new0 (GWeakRef, 1);

  g_weak_ref_init (weak, self);
  return weak;
}

static gboolean
on_checkpoint_due (gpointer data)
{
  g_autoptr (KassaBook) self = g_weak_ref_get (data);

  if (self)
    kassa_book_write_async (self, NULL, NULL, NULL, NULL, NULL, NULL);
  return G_SOURCE_REMOVE;
}

/* Only for a watched book, because any other is about to be closed. */
static void
restart_checkpoint_timer (KassaBook *self)
{
  if (!self->monitor)
    return;
  clear_checkpoint_timer (self);
  self->checkpoint_timer = g_timeout_source_new_seconds (IDLE_CHECKPOINT_SECONDS);
  g_source_set_callback (self->checkpoint_timer, on_checkpoint_due, create_weak_ref (self), free_weak_ref);
  g_source_attach (self->checkpoint_timer, self->context);
}

static gboolean
on_written (gpointer data)
{
  g_autoptr (KassaBook) self = g_weak_ref_get (data);

  if (self)
    {
      restart_checkpoint_timer (self);
      kassa_book_refresh (self);
    }
  return G_SOURCE_REMOVE;
}

static void
call_in_context (KassaBook *self, int priority, GSourceFunc func, gpointer data, GDestroyNotify free_data)
{
  g_autoptr (GSource) source = g_idle_source_new ();

  g_source_set_priority (source, priority);
  g_source_set_callback (source, func, data, free_data);
  g_source_attach (source, self->context);
}

static void
write_free (gpointer data)
{
  Write *write = data;

  if (write->free_data)
    write->free_data (write->data);
  g_free (write->undo_label);
  g_free (write);
}

static gboolean
on_write_done (gpointer data)
{
  GTask *task = data;
  KassaBook *self = g_task_get_source_object (task);
  Write *write = g_task_get_task_data (task);

  self->n_writes--;
  kassa_book_refresh (self);
  if (write->error)
    g_task_return_error (task, g_steal_pointer (&write->error));
  else
    g_task_return_boolean (task, TRUE);
  return G_SOURCE_REMOVE;
}

static void
run_write (gpointer task, gpointer user_data)
{
  KassaBook *self = g_task_get_source_object (task);
  Write *write = g_task_get_task_data (task);

  if (!write->func)
    checkpoint_book (self);
  else
    kassa_book_write (self, write->undo_label, write->func, write->data, &write->error);
  /* The callback gets a turn of its own, after the one that announces the change and before the next frame.
   */
  call_in_context (self, G_PRIORITY_HIGH_IDLE, on_write_done, task, g_object_unref);
}

static void
kassa_book_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_string (value, KASSA_BOOK (object)->labels[id - 1]);
}

static void
kassa_book_finalize (GObject *object)
{
  KassaBook *self = KASSA_BOOK (object);

  if (self->write_thread)
    g_thread_pool_free (self->write_thread, FALSE, TRUE);
  g_mutex_lock (&open_books_mutex);
  open_books = g_slist_remove (open_books, self);
  g_mutex_unlock (&open_books_mutex);
  clear_checkpoint_timer (self);
  checkpoint_book (self);
  if (self->monitor)
    g_source_destroy (self->monitor);
  g_clear_pointer (&self->monitor, g_source_unref);
  g_clear_pointer (&self->writer, kassa_db_close);
  g_clear_pointer (&self->reader, kassa_db_close);
  for (int stack = 0; stack < N_STACKS; stack++)
    {
      clear_stack (&self->stacks[stack]);
      g_free (self->labels[stack]);
    }
  g_mutex_clear (&self->stacks_mutex);
  g_main_context_unref (self->context);
  g_free (self->lock_path);
  g_free (self->path);

  G_OBJECT_CLASS (kassa_book_parent_class)->finalize (object);
}

static void
kassa_book_class_init (KassaBookClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = kassa_book_get_property;
  object_class->finalize = kassa_book_finalize;

  for (int stack = 0; stack < N_STACKS; stack++)
    {
      label_properties[stack] = g_param_spec_string (stack == UNDO ? "undo-label" : "redo-label", NULL, NULL,
                                                     NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
      g_object_class_install_property (object_class, stack + 1, label_properties[stack]);
    }
  changed_signal = g_signal_new ("changed", KASSA_TYPE_BOOK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_UINT64);
  read_failed_signal = g_signal_new ("read-failed", KASSA_TYPE_BOOK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
kassa_book_init (KassaBook *self)
{
  self->context = g_main_context_ref_thread_default ();
  g_mutex_init (&self->stacks_mutex);
}

static gboolean
check_db_writable (KassaDb *db, GError **error)
{
  return !kassa_db_is_read_only (db)
         || kassa_fail (
             error, KASSA_ERROR_STORAGE,
             _ ("The book is write-protected or its disk is full, so it can be read but not changed"));
}

/* The writer is opened on first use, so that a command that only reads starts sooner. */
static gboolean
open_writer (KassaBook *self, GError **error)
{
  if (self->writer)
    return TRUE;
  self->writer = kassa_db_open (self->path, error);
  if (self->writer && !check_db_writable (self->writer, error))
    g_clear_pointer (&self->writer, kassa_db_close);
  if (!self->writer)
    return FALSE;
  kassa_db_run_script (self->writer,
                       "PRAGMA synchronous = FULL; PRAGMA cache_size = -24000;"
                       " PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 20000000");
  if (!kassa_db_check (self->writer, error))
    g_clear_pointer (&self->writer, kassa_db_close);
  return self->writer != NULL;
}

static gboolean
migrate_file (KassaBook *self, gboolean is_new, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_file_lock_acquire (self->lock_path, NULL, error);
  gboolean is_outdated = TRUE;

  /* Another process may have migrated it while this one waited for the lock. */
  if (!lock || !open_writer (self, error)
      || (!is_new && !kassa_schema_check (self->writer, &is_outdated, error)))
    return FALSE;
  if (!is_outdated)
    return TRUE;
  KASSA_FOREACH_FEATURE (feature, before_upgrade)
    if (!is_new && !feature->before_upgrade (self->writer, error))
      return FALSE;
  return kassa_schema_migrate (self->writer, kassa_transaction_upgrade_book, error);
}

/* Replaces the reader by a read-only one, and leaves the file in its format. */
static gboolean
migrate_in_memory (KassaBook *self)
{
  g_autoptr (KassaDb) copy = kassa_db_copy_to_memory (self->reader);
  KassaDb *reader = copy && kassa_schema_migrate (copy, kassa_transaction_upgrade_book, NULL)
                        ? kassa_db_open_as_image (copy)
                        : NULL;

  if (!reader)
    return FALSE;
  g_clear_pointer (&self->writer, kassa_db_close);
  kassa_db_close (self->reader);
  self->reader = reader;
  return TRUE;
}

/* The file or its backup cannot be written on a read-only or full disk. */
static gboolean
migrate_outdated_book (KassaBook *self, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if ((kassa_book_check_writable (self, &cause) && migrate_file (self, FALSE, &cause))
      || (!kassa_error_is_corruption (cause) && !g_error_matches (cause, KASSA_ERROR, KASSA_ERROR_TOO_NEW)
          && migrate_in_memory (self)))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

char *
kassa_book_resolve_path (const char *path)
{
  g_autofree char *resolved = realpath (path, NULL);

  if (resolved)
    return g_steal_pointer (&resolved);

  g_autofree char *directory = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  resolved = realpath (directory, NULL);
  return g_canonicalize_filename (resolved ? name : path, resolved);
}

static ino_t
get_inode (const char *path)
{
  GStatBuf file;

  return g_stat (path, &file) == 0 ? file.st_ino : 0;
}

/* After a restore the connections lead to the replaced file, where a write would be lost. */
static gboolean
check_not_replaced (KassaBook *self, GError **error)
{
  return get_inode (self->path) == self->inode
         || kassa_fail (error, KASSA_ERROR_STORAGE,
                        _ ("The book’s file was replaced or moved; close the book and open it again"));
}

static gboolean
check_not_corrupt (KassaBook *self, GError **error)
{
  return !kassa_corruption_marker_exists (self->path)
         || kassa_fail (error, KASSA_ERROR_CORRUPT,
                        _ ("The book’s file is damaged, so nothing is saved to it; restore a backup"));
}

/* Returns the write lock, with the writer open. */
static KassaFileLock *
lock_for_writing (KassaBook *self, GError **error)
{
  if (self->reader && !kassa_book_check_writable (self, error))
    return NULL;

  g_autoptr (KassaFileLock) lock = kassa_file_lock_acquire (self->lock_path, NULL, error);
  return lock && check_not_replaced (self, error) && check_not_corrupt (self, error)
                 && open_writer (self, error)
             ? g_steal_pointer (&lock)
             : NULL;
}

static void
checkpoint_book (KassaBook *self)
{
  g_autoptr (KassaFileLock) lock =
      g_atomic_int_exchange (&self->needs_checkpoint, FALSE) ? lock_for_writing (self, NULL) : NULL;

  if (!lock)
    return;
  if (self->has_changed_files)
    kassa_db_vacuum_if_sparse (self->writer);
  self->has_changed_files = FALSE;
  kassa_wal_checkpoint (self->writer);
}

void
kassa_book_checkpoint_all (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&open_books_mutex);

  for (GSList *link = open_books; link; link = link->next)
    checkpoint_book (link->data);
}

gboolean
kassa_book_check_writable (KassaBook *self, GError **error)
{
  return check_db_writable (self->reader, error);
}

gboolean
kassa_book_check_whole (KassaBook *self, GError **error)
{
  return !self->lacks_wal
         || kassa_fail (
             error, KASSA_ERROR_INCOMPLETE,
             _ ("This file was copied while Kassa was saving to it, or after a crash, and may lack the "
                "latest changes. They are in the file with the ending “-wal” beside the original. Open the "
                "original with the Kassa that wrote it, quit, and copy it again."));
}

static KassaBook *
book_new (const char *path)
{
  KassaBook *self = g_object_new (KASSA_TYPE_BOOK, NULL);

  /* Every name of the file must lead to the same locks. */
  self->path = kassa_book_resolve_path (path);
  self->inode = get_inode (self->path);
  self->lock_path = g_strconcat (self->path, KASSA_WRITE_LOCK_SUFFIX, NULL);
  return self;
}

static gboolean
open_reader (KassaBook *self, GError **error)
{
  gboolean outdated = FALSE;

  if (!g_file_test (self->path, G_FILE_TEST_EXISTS))
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("There is no such file"));
  self->reader = kassa_db_open (self->path, error);
  if (!self->reader || !kassa_schema_check (self->reader, &outdated, error)
      || (outdated && !migrate_outdated_book (self, error)))
    return FALSE;

  kassa_db_run (self->reader, "PRAGMA query_only = ON");

  g_autofree char *id = kassa_db_dup_text (self->reader, "SELECT id FROM book");
  self->id = kassa_id_from_string (id);
  take_changed_topics (self);
  self->lacks_wal = kassa_wal_is_missing (self->reader);
  /* What a crashed process has left. */
  self->needs_checkpoint = !self->lacks_wal && kassa_wal_is_pending (self->reader);
  kassa_view_select (self->reader, KASSA_VIEW_ALL, TRUE);
  return kassa_db_check (self->reader, error);
}

KassaBook *
kassa_book_open (const char *path, GError **error)
{
  g_autoptr (KassaBook) self = book_new (path);
  g_autofree char *name = g_filename_display_name (path);

  if (open_reader (self, error))
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&open_books_mutex);

      open_books = g_slist_prepend (open_books, self);
      return g_steal_pointer (&self);
    }
  g_prefix_error (error, _ ("Cannot open “%s”: "), name);
  return NULL;
}

static gboolean
fill_file (const char *path, const char *id, KassaWriteFunc fill, gpointer data, GError **error)
{
  g_autoptr (KassaBook) self = book_new (path);

  if (!migrate_file (self, TRUE, error))
    return FALSE;
  kassa_db_run (self->writer, "INSERT INTO book (id) VALUES (?)", DB_TEXT (id));
  if (!kassa_book_write (self, NULL, fill, data, error))
    return FALSE;
  /* Only the main file is renamed, so it has to hold everything. */
  kassa_db_run_script (self->writer, "DELETE FROM wal_pending; PRAGMA wal_checkpoint (TRUNCATE)");
  return kassa_db_check (self->writer, error);
}

static gboolean
create_file (const char *path, const char *id, KassaWriteFunc fill, gpointer data, GError **error)
{
  g_autofree char *draft = g_strconcat (path, ".XXXXXX", NULL);
  g_autoptr (GFile) draft_file = NULL;
  g_autoptr (GFile) file = g_file_new_for_path (path);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return kassa_fail (error, KASSA_ERROR_EXISTS, _ ("The file already exists"));

  int fd = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, 0600);
  if (fd < 0)
    return kassa_fail (error, KASSA_ERROR_STORAGE, "%s", g_strerror (errno));
  g_close (fd, NULL);

  draft_file = g_file_new_for_path (draft);
  gboolean created = fill_file (draft, id, fill, data, error)
                     && g_file_move (draft_file, file, G_FILE_COPY_NONE, NULL, NULL, NULL, error);
  kassa_book_remove_files (draft);
  return created;
}

KassaBook *
kassa_book_create (const char *path, const char *id, KassaWriteFunc fill, gpointer data, GError **error)
{
  g_return_val_if_fail (kassa_id_is_valid (id), NULL);

  if (create_file (path, id, fill, data, error))
    return kassa_book_open (path, error);

  g_autofree char *name = g_filename_display_name (path);
  g_prefix_error (error, _ ("Cannot create “%s”: "), name);
  return NULL;
}

void
kassa_book_remove_files (const char *path)
{
  static const char *const suffixes[] = { "",
                                          "-wal",
                                          "-shm",
                                          KASSA_WRITE_LOCK_SUFFIX,
                                          KASSA_SYNC_LOCK_SUFFIX,
                                          "-journal",
                                          KASSA_CORRUPTION_MARKER_SUFFIX };

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *file = g_strconcat (path, suffixes[i], NULL);

      g_unlink (file);
    }
}

static gboolean
on_announced (gpointer data)
{
  g_autoptr (KassaBook) self = g_weak_ref_get (data);
  GError *error = NULL;

  if (!self)
    return G_SOURCE_REMOVE;
  if (!check_not_replaced (self, &error))
    kassa_db_take_error (self->reader, error);
  kassa_book_refresh (self);
  return G_SOURCE_CONTINUE;
}

void
kassa_book_watch (KassaBook *self)
{
  g_return_if_fail (KASSA_IS_BOOK (self));

  if (self->monitor)
    return;

  self->monitor = kassa_lock_monitor_new (self->lock_path);
  if (!self->monitor)
    return;
  g_source_set_callback (self->monitor, on_announced, create_weak_ref (self), free_weak_ref);
  g_source_attach (self->monitor, self->context);
  restart_checkpoint_timer (self);
}

const char *
kassa_book_get_path (KassaBook *self)
{
  return self->path;
}

const char *
kassa_book_get_id (KassaBook *self)
{
  return self->id.text;
}

KassaDb *
kassa_book_get_db (KassaBook *self)
{
  return self->reader;
}

KassaView
kassa_book_get_view (KassaBook *self)
{
  return g_atomic_int_get (&self->view);
}

void
kassa_book_set_view (KassaBook *self, KassaView view)
{
  if (view == kassa_book_get_view (self))
    return;
  g_atomic_int_set (&self->view, view);
  kassa_view_select (self->reader, view, TRUE);
  g_signal_emit (self, changed_signal, 0, ~(KASSA_TOPIC_OUTBOX | KASSA_TOPIC_SHARING));
}

void
kassa_book_check_reads (KassaBook *self)
{
  g_autoptr (GError) error = NULL;

  if (!kassa_db_check (self->reader, &error))
    g_signal_emit (self, read_failed_signal, 0, error);
}

KassaFileLock *
kassa_book_lock_sync (KassaBook *self, GCancellable *cancellable, GError **error)
{
  g_autofree char *path = g_strconcat (self->path, KASSA_SYNC_LOCK_SUFFIX, NULL);

  return kassa_file_lock_acquire (path, cancellable, error);
}

void
kassa_book_refresh (KassaBook *self)
{
  g_return_if_fail (KASSA_IS_BOOK (self));

  KassaTopics topics = take_changed_topics (self);
  if (topics & KASSA_TOPIC_NAMES)
    kassa_view_select (self->reader, kassa_book_get_view (self), TRUE);
  if (topics)
    g_signal_emit (self, changed_signal, 0, topics);
  for (int stack = 0; stack < N_STACKS; stack++)
    refresh_label (self, stack);
  kassa_book_check_reads (self);
}

gboolean
kassa_book_write (KassaBook *self, const char *undo_label, KassaWriteFunc func, gpointer data, GError **error)
{
  g_return_val_if_fail (KASSA_IS_BOOK (self), FALSE);

  g_autoptr (KassaFileLock) lock = lock_for_writing (self, error);
  if (!lock)
    return FALSE;

  KassaTransaction transaction = { .undo = undo_label ? kassa_undo_step_new (undo_label) : NULL };
  g_autoptr (GError) refusal = NULL;

  self->reverted_from = NULL;
  kassa_view_select (self->writer, kassa_book_get_view (self), FALSE);
  kassa_transaction_begin (&transaction, self->writer);

  gint64 change_count = sqlite3_total_changes64 (kassa_db_get_handle (self->writer));
  gboolean has_written = FALSE;

  /* A failure of the file comes first, because it may be why `func` found nothing. */
  if (func (&transaction, data, &refusal))
    {
      has_written = sqlite3_total_changes64 (kassa_db_get_handle (self->writer)) != change_count;
      if (has_written && kassa_wal_mark_pending (self->writer))
        self->has_unpublished_mark = TRUE;
      kassa_transaction_end (&transaction);
    }
  else
    kassa_db_take_error (self->writer, g_steal_pointer (&refusal));
  kassa_db_roll_back (self->writer);
  kassa_transaction_clear_states (&transaction);

  g_autoptr (KassaUndoStep) step = transaction.undo;
  if (!kassa_db_check (self->writer, error))
    return FALSE;
  if (step && !transaction.discarded)
    push_step (self, g_steal_pointer (&step));
  /* A file that is being filled has no reader to tell. */
  if (!self->reader)
    return TRUE;
  if (has_written)
    {
      g_atomic_int_set (&self->needs_checkpoint, TRUE);
      self->has_changed_files |= (transaction.topics & KASSA_TOPIC_RECORDS (KASSA_RECORD_ATTACHMENT)) != 0;
      if (self->has_unpublished_mark)
        self->has_unpublished_mark = !kassa_wal_publish_mark (self->writer);
    }
  if (has_written || transaction.topics)
    call_in_context (self, G_PRIORITY_DEFAULT, on_written, create_weak_ref (self), free_weak_ref);
  if (transaction.topics)
    kassa_file_lock_announce (lock);
  return TRUE;
}

void
kassa_book_purge_undo_and_vacuum (KassaBook *self)
{
  g_autoptr (KassaFileLock) lock = lock_for_writing (self, NULL);

  if (!lock)
    return;

  g_mutex_lock (&self->stacks_mutex);
  for (int stack = 0; stack < N_STACKS; stack++)
    clear_stack (&self->stacks[stack]);
  g_mutex_unlock (&self->stacks_mutex);

  /* Without room for this, the free pages stay as they are; nothing ever reads or sends them. */
  kassa_db_run_script (self->writer, "VACUUM");
  kassa_db_check (self->writer, NULL);
  kassa_wal_checkpoint (self->writer);
}

void
kassa_book_write_async (KassaBook *self, const char *undo_label, KassaWriteFunc func, gpointer data,
                        GDestroyNotify free_data, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (KASSA_IS_BOOK (self));

  GTask *task = g_task_new (self, NULL, callback, user_data);
  Write write = { g_strdup (undo_label), func, data, free_data };

  g_task_set_source_tag (task, kassa_book_write_async);
  g_task_set_task_data (task, g_memdup2 (&write, sizeof write), write_free);
  if (!self->write_thread)
    self->write_thread = g_thread_pool_new (run_write, NULL, 1, FALSE, NULL);
  self->n_writes++;
  g_thread_pool_push (self->write_thread, task, NULL);
}

gboolean
kassa_book_write_finish (KassaBook *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

gboolean
kassa_book_has_written (KassaBook *self)
{
  return self->writer != NULL;
}

gboolean
kassa_book_is_writing (KassaBook *self)
{
  return self->n_writes > 0;
}

gboolean
kassa_book_undo (KassaTransaction *transaction, gpointer book, GError **error)
{
  return revert_top_step (book, transaction, &KASSA_BOOK (book)->stacks[UNDO], error);
}

gboolean
kassa_book_redo (KassaTransaction *transaction, gpointer book, GError **error)
{
  return revert_top_step (book, transaction, &KASSA_BOOK (book)->stacks[REDO], error);
}

const char *
kassa_book_get_undo_label (KassaBook *self)
{
  return self->labels[UNDO];
}

const char *
kassa_book_get_redo_label (KassaBook *self)
{
  return self->labels[REDO];
}

gboolean
kassa_book_needs_upgrade (const char *path)
{
  g_autoptr (KassaDb) db = kassa_db_open (path, NULL);
  gboolean outdated = FALSE;

  return db && kassa_schema_check (db, &outdated, NULL) && outdated;
}

KassaDb *
kassa_book_connect (KassaBook *self, GError **error)
{
  return kassa_db_open (self->path, error);
}

KassaBook *
kassa_book_open_reader (const char *path, KassaView view, GError **error)
{
  g_autoptr (KassaBook) self = book_new (path);

  self->reader = kassa_db_open (path, error);
  if (!self->reader)
    return NULL;
  self->view = view;
  kassa_view_select (self->reader, view, TRUE);
  return g_steal_pointer (&self);
}

void
kassa_book_report_read_failure (KassaBook *self, GError *error)
{
  kassa_db_take_error (self->reader, error);
  kassa_book_check_reads (self);
}

gboolean
kassa_book_check (KassaBook *self, GError **error)
{
  return kassa_db_check (self->reader, error);
}
