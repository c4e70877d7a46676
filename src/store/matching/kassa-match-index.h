#pragma once

#include "store/book/kassa-record.h"
#include "store/book/kassa-transaction.h"

/* Keeps the tables of joins and matches, and notes what the matcher has to look at. */

typedef enum
{
  KASSA_ORIGIN_OWN = 1 << 0,
  KASSA_ORIGIN_PULLED = 1 << 1,
} KassaOrigin;

typedef enum
{
  KASSA_ANSWER_NONE,
  KASSA_ANSWER_SAME,
  KASSA_ANSWER_DISTINCT,
} KassaMatchAnswer;

/* The targets in `joins`. */
extern const KassaKeyFilter kassa_join_targets;

/* What a transaction remembers for the matcher. */
typedef struct
{
  /* These two spare a query for each record. They may overstate what the tables hold. */
  gboolean has_own_changes; /* in `match_queue` */
  gboolean has_links;       /* in `joins` or `claims` */
  /* The keys of the bookings that a person has saved, with the range of their dates, and of those that a
   * merge has moved to another account. Each array may be NULL. */
  GArray *saved_bookings, *merged_bookings;
  KassaDate first_saved, last_saved;
} KassaMatchState;

extern const char *const kassa_match_answer_names[];

KassaMatchState *kassa_match_index_get_state (KassaTransaction *transaction);
void kassa_match_index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                               gboolean deleted);
/* For a booking that a person saves. `old` is NULL for a new one. */
void kassa_match_index_note_saved (KassaTransaction *transaction, const char *id, JsonObject *old,
                                   JsonObject *new);
/* `bookings` has the keys of those whose account has changed its root. */
void kassa_match_index_note_account_merge (KassaTransaction *transaction, GArray *bookings);
/* For a record that both this device and another have created. */
void kassa_match_index_note_shared_create (KassaDb *db, const char *id);
/* Drops the own changes that the server has. Call it when this device has pulled all that the server had at
 * their push. */
void kassa_match_index_clear_acknowledged (KassaTransaction *transaction);

/* The same for one row of `records`. */
void kassa_match_index_clear_record (KassaDb *db, gint64 row);
