#pragma once

#include "model/kassa-id.h"
#include "model/kassa-record-type.h"
#include "store/book/kassa-scope.h"

typedef enum
{
  KASSA_STATUS_SYNCED,
  KASSA_STATUS_CREATED_LOCALLY,
  KASSA_STATUS_UPDATED_LOCALLY,
  KASSA_STATUS_PENDING_DELETE,
  KASSA_STATUS_UPSERT_FAILED,
  KASSA_STATUS_DELETE_FAILED,
} KassaStatus;

/* A row of the table `records`. Its JSON objects are shared, so replace them rather than changing them. */
typedef struct
{
  gint64 row; /* 0 until stored */
  KassaRecordType type;
  KassaId id;
  JsonObject *fields;
  gboolean deleted;
  KassaStatus status;
  gint64 version;
  JsonObject *server_fields; /* NULL if the server is not known to have the record */
  gboolean server_deleted;
  KassaId created_by; /* empty if made here */
  gint64 created_at;
  gboolean resolved; /* `fields` differs from what is stored, because it names the roots of aliases */
} KassaRecord;

const char *kassa_status_to_string (KassaStatus status);
KassaStatus kassa_status_from_string (const char *text);
gboolean kassa_status_is_failed (KassaStatus status);

KassaScope kassa_record_get_scope (const KassaRecord *self);

extern const KassaKeyFilter kassa_record_keys;

KassaRecord *kassa_record_new (KassaRecordType type, const char *id);
void kassa_record_free (KassaRecord *self);
/* NULL if the book has no such record. One in the trash is found too. References to aliases are resolved. */
KassaRecord *kassa_record_load (KassaDb *db, KassaRecordType type, const char *id);
KassaRecord *kassa_record_load_by_key (KassaDb *db, KassaRecordType type, KassaKey key);
/* These three leave references as they are stored, for the write path and for sync. */
KassaRecord *kassa_record_load_stored (KassaDb *db, KassaRecordType type, const char *id);
KassaRecord *kassa_record_load_stored_by_key (KassaDb *db, KassaRecordType type, KassaKey key);
KassaRecord *kassa_record_load_by_row (KassaDb *db, gint64 row);
/* Those of a type that the view shows and that are neither deleted nor aliases, in the order that they
 * reached this book. */
GPtrArray *kassa_record_load_all (KassaDb *db, KassaRecordType type);
/* Like kassa_record_load(), but a record that is missing or deleted is an error. */
KassaRecord *kassa_record_require (KassaDb *db, KassaRecordType type, const char *id, GError **error);
/* Parses a column of stored JSON. Never NULL: damage becomes the connection's failure. */
JsonObject *kassa_record_parse_column (KassaDb *db, KassaQuery *query, int column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaRecord, kassa_record_free)
