#include "store/bookings/kassa-sorted-bookings.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-read-task.h"
#include "store/book/kassa-sync-state.h"

#define TOPICS                                                                                               \
  (KASSA_TOPIC_NAMES | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING) | KASSA_TOPIC_RECORDS (KASSA_RECORD_RATE)  \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_REFERENCE_RATES))

typedef struct
{
  KassaFilter filter; /* owns its `search` */
  KassaBookingOrder order;
  KassaPostingFile *before; /* the postings to compare with, or NULL for a new list or order */
  KassaPostingFile *postings;
  GArray *splices;
} SortJob;

struct _KassaSortedBookings
{
  GObject parent_instance;

  KassaBook *book;
  KassaBookingList *requested_list;
  KassaBookingOrder requested_order;
  GCancellable *cancellable; /* set while a SortJob runs */
  gboolean job_is_outdated;

  KassaBookingList *list;
  KassaPostingFile *postings; /* NULL in an order by date */
  gboolean reversed;
  guint changed_id;
};

G_DEFINE_FINAL_TYPE (KassaSortedBookings, kassa_sorted_bookings, G_TYPE_OBJECT)

static guint spliced_signal, replaced_signal, changed_signal;

static void start_sort (KassaSortedBookings *self, KassaPostingFile *before);

static void
emit_changed (KassaSortedBookings *self)
{
  g_clear_handle_id (&self->changed_id, g_source_remove);
  g_signal_emit (self, changed_signal, 0);
}

static gboolean
on_changed_idle (gpointer self)
{
  emit_changed (self);
  return G_SOURCE_REMOVE;
}

/* Once for all splices of a write, and before the next key or frame. */
static void
queue_changed (KassaSortedBookings *self)
{
  if (!self->changed_id)
    self->changed_id = g_idle_add_full (G_PRIORITY_HIGH, on_changed_idle, self, NULL);
}

static void
on_items_changed (KassaSortedBookings *self, guint position, guint n_removed, guint n_added)
{
  if (self->postings)
    return;
  if (self->reversed)
    position = kassa_sorted_bookings_get_count (self) - position - n_added;
  g_signal_emit (self, spliced_signal, 0, &(KassaSplice){ position, n_removed, n_added });
  queue_changed (self);
}

/* Takes `postings`. */
static void
replace_rows (KassaSortedBookings *self, KassaPostingFile *postings)
{
  if (self->list)
    g_signal_handlers_disconnect_by_data (self->list, self);
  g_set_object (&self->list, self->requested_list);
  g_signal_connect_object (self->list, "items-changed", G_CALLBACK (on_items_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->list, "notify::loading", G_CALLBACK (queue_changed), self,
                           G_CONNECT_SWAPPED);
  g_clear_pointer (&self->postings, kassa_posting_file_unref);
  self->postings = postings;
  self->reversed = !self->requested_order.descending;
  g_signal_emit (self, replaced_signal, 0);
}

static void
sort_job_free (gpointer data)
{
  SortJob *job = data;

  g_free ((char *) job->filter.search);
  g_clear_pointer (&job->before, kassa_posting_file_unref);
  g_clear_pointer (&job->postings, kassa_posting_file_unref);
  g_clear_pointer (&job->splices, g_array_unref);
  g_free (job);
}

static gboolean
run_sort_job (KassaBook *book, gpointer data, GError **error)
{
  SortJob *job = data;

  job->postings = kassa_postings_load_sorted (kassa_book_get_db (book), &job->filter, job->order, error);
  if (job->postings && job->before)
    job->splices = kassa_postings_diff (job->before, job->postings);
  return job->postings != NULL;
}

static void
on_sorted (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  SortJob *job = kassa_book_read_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_autoptr (KassaSortedBookings) self = g_object_ref (data);

  g_clear_object (&self->cancellable);
  if (!job)
    kassa_book_report_read_failure (self->book, g_steal_pointer (&error));
  else if (!job->before)
    replace_rows (self, g_steal_pointer (&job->postings));
  else
    {
      kassa_posting_file_unref (self->postings);
      self->postings = g_steal_pointer (&job->postings);
      for (guint i = 0; i < job->splices->len; i++)
        g_signal_emit (self, spliced_signal, 0, &g_array_index (job->splices, KassaSplice, i));
    }
  if (job && self->job_is_outdated)
    start_sort (self, self->postings);
  emit_changed (self);
}

static void
cancel_sort (KassaSortedBookings *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  self->job_is_outdated = FALSE;
}

static void
start_sort (KassaSortedBookings *self, KassaPostingFile *before)
{
  SortJob *job = g_new0 (SortJob, 1);

  cancel_sort (self);
  job->filter = *kassa_booking_list_get_filter (self->requested_list);
  job->filter.search = g_strdup (job->filter.search);
  job->order = self->requested_order;
  job->before = before ? kassa_posting_file_ref (before) : NULL;
  self->cancellable = g_cancellable_new ();
  kassa_book_read_async (self->book, run_sort_job, job, sort_job_free, self->cancellable, on_sorted, self);
}

static void
apply_request (KassaSortedBookings *self)
{
  if (!self->requested_list)
    return;
  cancel_sort (self);
  if (self->requested_order.column == KASSA_BOOKING_COLUMN_DATE)
    replace_rows (self, NULL);
  else
    start_sort (self, NULL);
  emit_changed (self);
}

/* A running job is left to finish, or a steady series of writes would starve the sort. */
static void
on_book_changed (KassaSortedBookings *self, KassaTopics topics)
{
  if ((topics & TOPICS) && self->cancellable)
    self->job_is_outdated = TRUE;
  else if ((topics & TOPICS) && self->postings)
    start_sort (self, self->postings);
  if (topics & (TOPICS | KASSA_TOPIC_SHARING))
    queue_changed (self);
}

static void
kassa_sorted_bookings_finalize (GObject *object)
{
  KassaSortedBookings *self = KASSA_SORTED_BOOKINGS (object);

  cancel_sort (self);
  g_clear_handle_id (&self->changed_id, g_source_remove);
  g_clear_pointer (&self->postings, kassa_posting_file_unref);
  g_clear_object (&self->list);
  g_clear_object (&self->requested_list);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_sorted_bookings_parent_class)->finalize (object);
}

static void
kassa_sorted_bookings_class_init (KassaSortedBookingsClass *klass)
{
  GType type = KASSA_TYPE_SORTED_BOOKINGS;

  G_OBJECT_CLASS (klass)->finalize = kassa_sorted_bookings_finalize;
  spliced_signal =
      g_signal_new ("spliced", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  replaced_signal = g_signal_new ("replaced", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  changed_signal = g_signal_new ("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
kassa_sorted_bookings_init (KassaSortedBookings *self)
{
  self->requested_order = KASSA_NEWEST_FIRST;
}

KassaSortedBookings *
kassa_sorted_bookings_new (KassaBook *book)
{
  KassaSortedBookings *self = g_object_new (KASSA_TYPE_SORTED_BOOKINGS, NULL);

  self->book = g_object_ref (book);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  return self;
}

void
kassa_sorted_bookings_set_list (KassaSortedBookings *self, KassaBookingList *list)
{
  if (g_set_object (&self->requested_list, list))
    apply_request (self);
}

KassaBookingList *
kassa_sorted_bookings_get_list (KassaSortedBookings *self)
{
  return self->list;
}

void
kassa_sorted_bookings_set_order (KassaSortedBookings *self, KassaBookingOrder order)
{
  if (order.column == self->requested_order.column && order.descending == self->requested_order.descending)
    return;
  self->requested_order = order;
  apply_request (self);
}

gboolean
kassa_sorted_bookings_is_loading (KassaSortedBookings *self)
{
  return self->cancellable || (self->list && kassa_booking_list_is_loading (self->list));
}

guint
kassa_sorted_bookings_get_count (KassaSortedBookings *self)
{
  return self->postings ? kassa_posting_file_get_count (self->postings)
         : self->list   ? g_list_model_get_n_items (G_LIST_MODEL (self->list))
                        : 0;
}

static guint
get_list_position (KassaSortedBookings *self, guint position)
{
  return self->reversed ? kassa_sorted_bookings_get_count (self) - 1 - position : position;
}

KassaPosting
kassa_sorted_bookings_get_posting (KassaSortedBookings *self, guint position)
{
  if (position >= kassa_sorted_bookings_get_count (self))
    return (KassaPosting){ 0 };
  return self->postings ? kassa_posting_file_get (self->postings, position)
                        : kassa_booking_list_get_posting (self->list, get_list_position (self, position));
}

KassaBookingRow *
kassa_sorted_bookings_load_row (KassaSortedBookings *self, guint position)
{
  if (position >= kassa_sorted_bookings_get_count (self))
    return NULL;
  if (!self->postings)
    return kassa_booking_list_load_row (self->list, get_list_position (self, position));

  KassaDb *db = kassa_book_get_db (self->book);
  KassaPosting posting = kassa_posting_file_get (self->postings, position);
  KassaBookingRow *row = kassa_booking_row_load (db, &posting);

  row->shared = kassa_sync_state_is_active (db);
  return row;
}
