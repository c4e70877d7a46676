#pragma once

#include "store/book/kassa-book.h"

/* Two members wrote one field without seeing each other's value. The later one was kept. */
typedef struct
{
  KassaId id;
  KassaRecordType type;
  KassaId record;
  char *field;
  JsonNode *kept;
  JsonNode *displaced;
  gboolean is_from_join; /* the displaced value is that of another booking of the same payment */
  /* The same in words. */
  char *subject;
  char *field_label;
  char *kept_text;
  char *displaced_text;
  char *kept_by;
  char *displaced_by;
} KassaConflict;

/* KassaConflict that nobody has reviewed, newest first. Those about Kassa's own bookkeeping are left out. */
GPtrArray *kassa_conflicts_load (KassaDb *db, guint limit);
/* A copy of one of its two values in which each amount is a decimal string. */
JsonNode *kassa_conflict_export_value (KassaDb *db, const KassaConflict *self, JsonNode *value);
guint kassa_conflicts_count (KassaDb *db);

/* Ends the conflict for every member, after writing the displaced value back if `take_displaced`. */
gboolean kassa_conflict_resolve (KassaTransaction *transaction, const char *id, gboolean take_displaced,
                                 GError **error);
