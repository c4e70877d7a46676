#pragma once

#include "model/kassa-currency.h"
#include "store/book/kassa-topics.h"
#include "store/book/kassa-transaction.h"
#include "store/book/kassa-view.h"
#include "store/db/kassa-file-lock.h"

#define KASSA_WRITE_LOCK_SUFFIX "-lock"
#define KASSA_SYNC_LOCK_SUFFIX "-sync"

/* An open book file. It belongs to the thread that opened it, but for kassa_book_write() and the getters of
 * its path and ID.
 *
 * Signals: "changed" (KassaTopics) after writes by this process or, once watched, by another;
 * "read-failed" (GError *) when a model could not read the file.
 * Properties: "undo-label" and "redo-label", which are NULL when there is nothing to undo or redo. */
#define KASSA_TYPE_BOOK (kassa_book_get_type ())
G_DECLARE_FINAL_TYPE (KassaBook, kassa_book, KASSA, BOOK, GObject)

typedef gboolean (*KassaWriteFunc) (KassaTransaction *transaction, gpointer data, GError **error);

/* Makes the file, filled by `fill`, or nothing at all. It never overwrites one. */
KassaBook *kassa_book_create (const char *path, const char *id, KassaWriteFunc fill, gpointer data,
                              GError **error);
KassaBook *kassa_book_open (const char *path, GError **error);
/* Whether kassa_book_open() would migrate the file, which takes longer the larger it is. */
gboolean kassa_book_needs_upgrade (const char *path);
/* The one path that all names of a file lead to. The file need not exist. */
char *kassa_book_resolve_path (const char *path);
/* Removes the files of a book that is not open. */
void kassa_book_remove_files (const char *path);
/* Leaves every change of this process's open books in their main files. A watched book also does that when it
 * is idle, and any book when it is finalized. */
void kassa_book_checkpoint_all (void);
/* Fails if the file was opened without a write-ahead log that belongs to it. The book is usable all the same.
 */
gboolean kassa_book_check_whole (KassaBook *self, GError **error);
/* Fails if the file was write-protected or its disk full when it was opened. */
gboolean kassa_book_check_writable (KassaBook *self, GError **error);
/* Starts noticing what other processes write. */
void kassa_book_watch (KassaBook *self);

const char *kassa_book_get_path (KassaBook *self);
const char *kassa_book_get_id (KassaBook *self);
/* The view of all reads, which starts as KASSA_VIEW_ALL. A change emits "changed" for all records. */
KassaView kassa_book_get_view (KassaBook *self);
void kassa_book_set_view (KassaBook *self, KassaView view);
/* Emits "read-failed" if a read has failed since the last check. */
void kassa_book_check_reads (KassaBook *self);
/* The same for a read that failed on a worker thread. It takes `error`. */
void kassa_book_report_read_failure (KassaBook *self, GError *error);
/* Reports and clears the first failed read since the last check. */
gboolean kassa_book_check (KassaBook *self, GError **error);
/* Held for each cycle of sync, so that two processes take turns. */
KassaFileLock *kassa_book_lock_sync (KassaBook *self, GCancellable *cancellable, GError **error);

/* Runs `func` in one durable transaction, on the calling thread. If it fails, nothing is kept. With an
 * `undo_label`, such as "Delete Booking", it becomes one step of undo. */
gboolean kassa_book_write (KassaBook *self, const char *undo_label, KassaWriteFunc func, gpointer data,
                           GError **error);
/* The same on the book's own thread, in the order of the calls. The models are up to date when `callback`
 * runs, and `data` lives until it returns. */
void kassa_book_write_async (KassaBook *self, const char *undo_label, KassaWriteFunc func, gpointer data,
                             GDestroyNotify free_data, GAsyncReadyCallback callback, gpointer user_data);
gboolean kassa_book_write_finish (KassaBook *self, GAsyncResult *result, GError **error);
/* Whether kassa_book_write() has been called. */
gboolean kassa_book_has_written (KassaBook *self);
/* Whether an asynchronous write has not finished yet. Do not quit while one has not. */
gboolean kassa_book_is_writing (KassaBook *self);

/* Write functions that take the book as their data, and no undo label. With nothing to revert they do
 * nothing. */
gboolean kassa_book_undo (KassaTransaction *transaction, gpointer book, GError **error);
gboolean kassa_book_redo (KassaTransaction *transaction, gpointer book, GError **error);
const char *kassa_book_get_undo_label (KassaBook *self);
const char *kassa_book_get_redo_label (KassaBook *self);
/* Drops all steps of undo, and rewrites the file without what was erased. Any thread may call it. */
void kassa_book_purge_undo_and_vacuum (KassaBook *self);
/* Emits "changed" now for what has been written, rather than from the main loop. */
void kassa_book_refresh (KassaBook *self);
