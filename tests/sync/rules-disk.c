/* The book's file: a disk that fills up, and the locks that processes share. */

#include "kassa-fixture.h"

#include "model/kassa-error.h"

#include <errno.h>

#define UNLIMITED (-1)

/* SQLite lets a program replace its system calls, which needs no privileges and fills nothing. */
static int writes_left = UNLIMITED;

static gboolean
has_capacity (void)
{
  errno = ENOSPC;
  if (writes_left == 0)
    return FALSE;
  if (writes_left != UNLIMITED)
    writes_left--;
  return TRUE;
}

static ssize_t
write_within_quota (int fd, const void *bytes, size_t size)
{
  return has_capacity () ? write (fd, bytes, size) : -1;
}

static ssize_t
pwrite_within_quota (int fd, const void *bytes, size_t size, off64_t offset)
{
  return has_capacity () ? pwrite64 (fd, bytes, size, offset) : -1;
}

/* Fills the disk at each of the action's writes in turn, until it fits. `check` runs after each failure. */
static void
squeeze (Fixture *s, gboolean (*action) (Fixture *s, GError **error), void (*check) (Fixture *s))
{
  sqlite3_vfs *vfs = sqlite3_vfs_find (NULL);
  int quota = 0;

  vfs->xSetSystemCall (vfs, "write", (sqlite3_syscall_ptr) write_within_quota);
  vfs->xSetSystemCall (vfs, "pwrite", (sqlite3_syscall_ptr) pwrite_within_quota);
  vfs->xSetSystemCall (vfs, "pwrite64", (sqlite3_syscall_ptr) pwrite_within_quota);
  for (;; quota++)
    {
      g_autoptr (GError) error = NULL;

      writes_left = quota;
      if (action (s, &error))
        break;
      g_assert_error (error, KASSA_ERROR, KASSA_ERROR_STORAGE);
      g_assert_cmpstr (error->message, ==, "The disk is full, so nothing was saved");
      check (s);
    }
  writes_left = UNLIMITED;
  vfs->xSetSystemCall (vfs, NULL, NULL);
  g_assert_cmpint (quota, >, 2);
  kassa_harness_reopen (&s->ann);
  KASSA_SETTLE (s->ann, s->ben);
}

static gboolean
trash_lunch (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_transaction_delete (transaction, KASSA_RECORD_BOOKING, id, error);
}

static gboolean
save_booking (Fixture *s, GError **error)
{
  return kassa_book_write (s->ann, "Delete", trash_lunch, (gpointer) s->lunch, error);
}

static void
check_nothing_saved (Fixture *s)
{
  assert_field (s->ann, s->lunch, "status", "synced");
  g_assert_cmpint (count_queued (s->ann), ==, 1);
  g_assert_cmpint (query_int (s->ann, "SELECT count (*) FROM postings"), ==, 2);
}

static void
test_full_while_saving (Fixture *s)
{
  const char *earlier = book_expense (s->ann, NULL, "{}");

  squeeze (s, save_booking, check_nothing_saved);
  assert_field (s->ben, s->lunch, "deleted", "true");
  assert_field (s->ben, earlier, "deleted", "false");
}

static gboolean
try_pull (Fixture *s, GError **error)
{
  return kassa_harness_try (s->ann, KASSA_SYNC_STEP_PULL, error);
}

static void
check_nothing_pulled (Fixture *s)
{
  g_assert_cmpint (count_bookings (s->ann), ==, 1);
  assert_field (s->ann, s->lunch, "note", "'ann'");
}

static void
test_full_while_pulling (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'ann'}");
  book_many (s->ben, 20, 0);
  push_changes (s->ben);
  squeeze (s, try_pull, check_nothing_pulled);
  g_assert_cmpint (count_bookings (s->ann), ==, 21);
}

static gboolean
try_push (Fixture *s, GError **error)
{
  return kassa_harness_try (s->ann, KASSA_SYNC_STEP_PUSH, error);
}

static void
check_still_waiting (Fixture *s)
{
  assert_field (s->ann, s->lunch, "status", "updated_locally");
  /* Nothing leaves before its seal is on the disk. */
  g_assert_cmpint (query_int (s->ann, "SELECT sealed FROM queue_items"), ==,
                   kassa_proxy_count ("sync_push") > 0);
}

static void
test_full_while_pushing (Fixture *s)
{
  edit_record (s->ann, s->lunch, "{'note':'ann'}");
  squeeze (s, try_push, check_still_waiting);
  assert_field (s->ben, s->lunch, "note", "'ann'");
  g_assert_cmpint (query_int (s->ben, "SELECT count (*) FROM history"), ==, 1);
}

static gboolean
is_locked (KassaBook *book, const char *suffix)
{
  g_autofree char *path = g_strconcat (kassa_book_get_path (book), suffix, NULL);
  g_autoptr (GCancellable) at_once = g_cancellable_new ();

  g_cancellable_cancel (at_once);

  g_autoptr (KassaFileLock) lock = kassa_file_lock_acquire (path, at_once, NULL);
  return !lock;
}

static gboolean
check_write_lock (KassaTransaction *transaction, gpointer book, GError **error)
{
  g_assert_true (is_locked (book, "-lock"));
  return TRUE;
}

static void
save_during_cycle (Fixture *s)
{
  g_assert_true (is_locked (s->ann, "-sync"));
  edit_record (s->ann, s->lunch, "{'note':'never waits for the network'}");
}

static void
test_locks (Fixture *s)
{
  write_to (s->ann, check_write_lock, s->ann);
  during_call ("sync_all", save_during_cycle, s);
  pull_changes (s->ann);
  assert_field (s->ann, s->lunch, "status", "updated_locally");
  g_assert_false (is_locked (s->ann, "-sync") || is_locked (s->ann, "-lock"));
}

void
add_disk_tests (void)
{
  fixture_add ("/disk/full-while-saving", test_full_while_saving);
  fixture_add ("/disk/full-while-pulling", test_full_while_pulling);
  fixture_add ("/disk/full-while-pushing", test_full_while_pushing);
  fixture_add ("/disk/locks", test_locks);
}
