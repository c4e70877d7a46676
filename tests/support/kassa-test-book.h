#pragma once

#include "store/book/kassa-book.h"
#include "store/bookings/kassa-bookings.h"

/* Real book files for tests. Every helper asserts that it worked. Initialise the test with
 * G_TEST_OPTION_ISOLATE_DIRS, which gives each case a data directory of its own. */

KassaBook *test_book_new (const char *currency);
/* One step of undo. The book's models are up to date afterwards. */
void test_book_write (KassaBook *book, KassaWriteFunc func, gconstpointer data);
KassaId test_book_add_account (KassaBook *book, const char *name, const char *currency);
/* Saves the draft, which may live on the stack and borrow its strings, and returns the booking's ID. */
KassaId test_book_save (KassaBook *book, const KassaDraft *draft);
void test_book_delete (KassaBook *book, KassaRecordType type, const char *id);
void test_book_undo (KassaBook *book);
void test_book_redo (KassaBook *book);
KassaAmount test_book_get_balance (KassaBook *book, const char *account);
