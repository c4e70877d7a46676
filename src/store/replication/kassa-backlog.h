#pragma once

#include "store/book/kassa-book.h"

/* What sync has not got through. */
typedef struct
{
  guint pending; /* records with changes that wait to be sent */
  guint failed;  /* records whose change the server has refused three times */
  guint conflicts;
  guint unreadable; /* downloaded records that this Kassa cannot validate */
} KassaBacklog;

/* A dead letter, or a record that could not be read. */
typedef struct
{
  KassaId id; /* the record's */
  KassaRecordType type;
  gboolean deleted;
  char *subject;
  char *changes; /* a line for each field */
  char *explanation;
} KassaProblem;

KassaBacklog kassa_backlog_count (KassaDb *db);
guint kassa_backlog_count_failed (KassaDb *db);
/* Whether the outbox has something that a push would send. */
gboolean kassa_backlog_is_sendable (KassaDb *db);

/* KassaProblem. */
GPtrArray *kassa_dead_letters_load (KassaDb *db, guint limit);
GPtrArray *kassa_unreadable_load (KassaDb *db, guint limit);
/* Gives a record's dead letter another try, or all of them if `id` is NULL. */
void kassa_dead_letters_retry (KassaTransaction *transaction, const char *id);
/* Drops the record's changes. It goes back to the server's values, or to the trash if the server has none. */
gboolean kassa_dead_letter_discard (KassaTransaction *transaction, const char *id, GError **error);
