#pragma once

#include "store/book/kassa-book.h"

typedef enum
{
  KASSA_EVENT_CREATED,
  KASSA_EVENT_CHANGED,
  KASSA_EVENT_DELETED,
  KASSA_EVENT_RESTORED,
} KassaEventKind;

/* Who changed what, when. */
typedef struct
{
  KassaId id;
  KassaEventKind kind;
  KassaRecordType type;
  KassaId record;
  char *who;
  gint64 at;     /* Unix seconds */
  char *subject; /* the record in words */
  char *changes; /* a line for each field; may be empty */
  guint n_alike; /* further records that the same person added or deleted in the same go */
} KassaEvent;

/* KassaEvent, newest first: all of one record's, or the book's latest if `record` is NULL. */
GPtrArray *kassa_history_load (KassaDb *db, const char *record);
/* The same, but `max_count` events at most. */
GListModel *kassa_history_list_new (KassaBook *book, const char *record, guint max_count);
