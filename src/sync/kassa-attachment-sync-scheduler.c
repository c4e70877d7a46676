#include "sync/kassa-attachment-sync-scheduler.h"

#include "store/attachments/kassa-attachments.h"
#include "store/attachments/kassa-removed-files.h"
#include "store/book/kassa-book-private.h"
#include "sync/kassa-attachment-transfer.h"
#include "sync/kassa-backoff.h"
#include "sync/kassa-server-storage.h"
#include "sync/kassa-sync-error.h"

#define FIRST_RETRY_MS 4000
#define LONGEST_RETRY_MS (5 * 60 * 1000)

struct _KassaAttachmentScheduler
{
  GObject parent_instance;

  KassaBook *book;
  GCancellable *cancellable;
  GHashTable *confirmed; /* a running transfer has it to itself */
  gboolean running;
  gboolean requested;
  guint failures;
  GError *error;
  guint retry_id;
  KassaServerStorage storage;
};

typedef struct
{
  GHashTable *confirmed;
  KassaServerStorage storage;
} Job;

G_DEFINE_FINAL_TYPE (KassaAttachmentScheduler, kassa_attachment_scheduler, G_TYPE_OBJECT)

static guint done_signal;

static void
on_retry_due (gpointer data)
{
  KassaAttachmentScheduler *self = data;

  self->retry_id = 0;
  kassa_attachment_scheduler_wake (self);
}

static void
on_transfer_done (GObject *source, GAsyncResult *result, gpointer data)
{
  KassaAttachmentScheduler *self = KASSA_ATTACHMENT_SCHEDULER (source);

  g_clear_error (&self->error);
  self->failures = g_task_propagate_boolean (G_TASK (result), &self->error) ? 0 : self->failures + 1;
  self->running = FALSE;

  const Job *job = g_task_get_task_data (G_TASK (result));
  if (job->confirmed == self->confirmed)
    self->storage = job->storage;

  /* What only the user can mend waits for the next cycle that succeeds. */
  gboolean needs_user =
      self->error && self->error->domain == KASSA_SYNC_ERROR && self->error->code >= KASSA_SYNC_ERROR_SIGN_IN;

  if (self->requested)
    kassa_attachment_scheduler_wake (self);
  else if (self->error && !needs_user)
    self->retry_id = g_timeout_add_once (
        kassa_backoff_get_delay (self->failures - 1, FIRST_RETRY_MS, LONGEST_RETRY_MS, 0.5), on_retry_due,
        self);
  g_signal_emit (self, done_signal, 0);
}

static void
job_free (gpointer data)
{
  g_hash_table_unref (((Job *) data)->confirmed);
  g_free (data);
}

static void
run_transfer (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  KassaBook *book = KASSA_ATTACHMENT_SCHEDULER (source)->book;
  Job *job = data;
  g_autofree char *warning = kassa_server_storage_format_warning (&job->storage);
  GError *error = NULL;
  gboolean has_deleted = kassa_server_storage_delete_unused (book, job->confirmed, cancellable, &error);
  guint confirmed_count = g_hash_table_size (job->confirmed);

  if (!has_deleted || !kassa_attachment_transfer_run (book, job->confirmed, cancellable, &error))
    {
      g_task_return_error (task, error);
      return;
    }
  if (warning || g_hash_table_size (job->confirmed) != confirmed_count)
    kassa_server_storage_measure (book, &job->storage, cancellable);
  g_task_return_boolean (task, TRUE);
}

static gboolean
has_work (KassaDb *db)
{
  return kassa_released_files_exist (db) || kassa_attachments_exist (db);
}

static void
kassa_attachment_scheduler_finalize (GObject *object)
{
  KassaAttachmentScheduler *self = KASSA_ATTACHMENT_SCHEDULER (object);

  g_clear_handle_id (&self->retry_id, g_source_remove);
  g_clear_error (&self->error);
  g_hash_table_unref (self->confirmed);
  g_object_unref (self->cancellable);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_attachment_scheduler_parent_class)->finalize (object);
}

static void
kassa_attachment_scheduler_class_init (KassaAttachmentSchedulerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_attachment_scheduler_finalize;

  done_signal = g_signal_new ("done", KASSA_TYPE_ATTACHMENT_SCHEDULER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 0);
}

static void
kassa_attachment_scheduler_init (KassaAttachmentScheduler *self)
{
  kassa_attachment_scheduler_forget_server (self);
}

KassaAttachmentScheduler *
kassa_attachment_scheduler_new (KassaBook *book, GCancellable *cancellable)
{
  KassaAttachmentScheduler *self = g_object_new (KASSA_TYPE_ATTACHMENT_SCHEDULER, NULL);

  self->book = g_object_ref (book);
  self->cancellable = g_object_ref (cancellable);
  return self;
}

void
kassa_attachment_scheduler_wake (KassaAttachmentScheduler *self)
{
  g_clear_handle_id (&self->retry_id, g_source_remove);
  self->requested = self->running;
  if (self->running || g_cancellable_is_cancelled (self->cancellable)
      || !has_work (kassa_book_get_db (self->book)))
    return;

  g_autoptr (GTask) task = g_task_new (self, self->cancellable, on_transfer_done, NULL);

  self->running = TRUE;
  g_task_set_source_tag (task, kassa_attachment_scheduler_wake);
  g_task_set_task_data (
      task, g_memdup2 (&(Job){ g_hash_table_ref (self->confirmed), self->storage }, sizeof (Job)), job_free);
  g_task_run_in_thread (task, run_transfer);
}

void
kassa_attachment_scheduler_forget_server (KassaAttachmentScheduler *self)
{
  g_clear_pointer (&self->confirmed, g_hash_table_unref);
  self->confirmed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->storage = (KassaServerStorage){ 0 };
}

gboolean
kassa_attachment_scheduler_is_busy (KassaAttachmentScheduler *self)
{
  return self->running;
}

const GError *
kassa_attachment_scheduler_get_error (KassaAttachmentScheduler *self)
{
  return self->error;
}

char *
kassa_attachment_scheduler_format_storage_warning (KassaAttachmentScheduler *self)
{
  return kassa_server_storage_format_warning (&self->storage);
}
