#pragma once

#include "crypto/kassa-codec.h"
#include "kassa-compare.h"
#include "kassa-harness.h"
#include "store/book/kassa-book-private.h"
#include "store/replication/kassa-backlog.h"
#include "sync/kassa-sync-error.h"

/* Two partners with one book in sync, and short words for what they do. JSON is written with ' for ". */
typedef struct
{
  KassaBook *ann;    /* person 0, the owner */
  KassaBook *ben;    /* person 1 */
  const char *lunch; /* a booking that both have, with the note "start" */
} Fixture;

void fixture_add (const char *path, void (*test) (Fixture *fixture));
void add_outbox_tests (void);
void add_delta_tests (void);
void add_recovery_tests (void);
void add_scope_tests (void);
void add_sharing_tests (void);
void add_syncer_tests (void);
void add_disk_tests (void);
void add_encryption_tests (void);
void add_pack_tests (void);

/* Each of these is one step of undo. The strings that they return are interned. */
const char *create_record (KassaBook *book, KassaRecordType type, const char *id, const char *json);
/* A NULL `id` is a random one. */
const char *book_expense (KassaBook *book, const char *id, const char *json);
/* In one transaction, each with a note of `note_length` characters. */
void book_many (KassaBook *book, guint n_bookings, guint note_length);
void edit_record (KassaBook *book, const char *id, const char *json);
void delete_record (KassaBook *book, const char *id);
void restore_record (KassaBook *book, const char *id);
void undo_last_step (KassaBook *book);
void write_to (KassaBook *book, KassaWriteFunc func, gconstpointer data);

/* A field as JSON, or "status" or "deleted". "absent" if the book lacks the record. */
const char *get_field (KassaBook *book, const char *id, const char *field);
#define assert_field(book, id, field, json) g_assert_cmpstr (get_field ((book), (id), (field)), ==, (json))
#define query_int(book, ...) kassa_db_get_int (kassa_book_get_db (book), __VA_ARGS__)
#define count_queued(book) query_int (book, "SELECT count (*) FROM queue_items")
#define count_bookings(book)                                                                                 \
  query_int (                                                                                                \
      book,                                                                                                  \
      "SELECT count (*) FROM records WHERE type = 'booking' AND NOT deleted AND fields -> 'joined' IS NULL")
KassaBacklog get_backlog (KassaBook *book);
/* The open conflicts, each as "field: kept over displaced", or "none". */
const char *describe_conflict (KassaBook *book);

KassaCodec *create_codec (KassaBook *book);
/* The entries of a push in the proxy's log, and a member of one of them as JSON, with its values decrypted.
 */
guint count_entries (int push);
const char *peek_entry (int push, guint index, const char *member);

#define LOSE_REQUEST 0
#define LOSE_RESPONSE 1
/* After letting `n_passed` calls of the function through, the proxy fails `n_failed`: with one of the two
 * above, or with an HTTP status. */
void fail_calls (const char *function, guint n_passed, guint n_failed, guint how);
/* Runs `func` once, while the next call of the function is between the server and its caller. */
void during_call (const char *function, void (*func) (Fixture *fixture), Fixture *fixture);
void assert_cycle_fails (KassaBook *book, KassaSyncSteps steps, KassaSyncError code);
/* The entries reach the server, and the answer does not come back. */
void push_unanswered (KassaBook *book);
void push_changes (KassaBook *book);
guint pull_changes (KassaBook *book);
/* Sends one entry as another app would, from Ann's account. */
void push_foreign (KassaBook *book, const char *type, const char *id, const char *op, const char *set);
