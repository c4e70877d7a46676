#pragma once

#include "store/book/kassa-book.h"

/* Every KassaRecord of a book by its ID, deleted ones too. */
GHashTable *kassa_load_records (KassaDb *db);
/* Both have the same records at the same versions, and nothing waits in either. */
void kassa_assert_same_records (KassaBook *a, KassaBook *b);
/* The index tables are what indexing each record afresh gives. */
void kassa_assert_indexes (KassaBook *book);
/* KASSA_TRACE can be a text, such as an ID. The records that have it are then printed after each step. */
void kassa_trace_records (KassaBook *const *books, guint book_count);
