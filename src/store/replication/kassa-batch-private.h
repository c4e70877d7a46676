#pragma once

#include "store/replication/kassa-batch.h"

/* Whether the row `q` of `queue_items` is not its record's only one. */
#define HAS_OTHER_ENTRY "EXISTS (SELECT 1 FROM queue_items WHERE record = q.record AND seq <> q.seq)"

typedef struct
{
  gint64 seq;
  gint64 record;
  KassaId key;
  gboolean creates;
  KassaRecordType type;
} Sent;

struct KassaBatch
{
  GArray *sent;
  GString *request;
  gboolean ends_upload;
  gboolean has_packs;
  gboolean retracts; /* it has only retractions */
};
