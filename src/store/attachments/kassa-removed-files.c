#include "store/attachments/kassa-removed-files.h"

#include "store/book/kassa-feature.h"

#define UNDO_RETENTION_SECONDS (30 * 24 * 3600)
#define EXPIRED_HASHES "SELECT hash FROM removed_files WHERE keep_until <= ?"
#define ATTACHED_HASHES "SELECT fields ->> 'hash' FROM main.records WHERE type = 'attachment'"

KassaReleasedFiles
kassa_released_files_load (KassaDb *db, KassaScope scope, guint limit)
{
  KassaReleasedFiles self = { scope, g_array_new (FALSE, FALSE, sizeof (KassaHash)) };
  g_autoptr (KassaQuery) rows = kassa_db_query (
      db,
      "SELECT hash FROM released_files WHERE scope = ?"
      " AND (hash IN (SELECT hash FROM files) OR hash NOT IN (SELECT hash FROM main.attachments)) LIMIT ?",
      DB_INT (scope), DB_INT (limit));

  while (kassa_query_next (rows))
    {
      KassaHash hash = kassa_hash_from_string (kassa_query_text (rows, 0));

      g_array_append_val (self.hashes, hash);
    }
  return self;
}

gboolean
kassa_released_files_exist (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT 1 FROM released_files") != 0;
}

gboolean
kassa_released_files_forget (KassaTransaction *transaction, gpointer files, GError **error)
{
  const KassaReleasedFiles *self = files;

  for (guint i = 0; i < self->hashes->len; i++)
    kassa_db_run (transaction->db, "DELETE FROM released_files WHERE scope = ? AND hash = ?",
                  DB_INT (self->scope), DB_TEXT (g_array_index (self->hashes, KassaHash, i).text));
  return TRUE;
}

void
kassa_released_files_forget_retracted (KassaDb *db)
{
  kassa_db_run (db, "DELETE FROM released_files WHERE hash NOT IN (" ATTACHED_HASHES ")");
}

void
kassa_released_files_clear (KassaReleasedFiles *self)
{
  g_clear_pointer (&self->hashes, g_array_unref);
}

static void
index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  if (record->type != KASSA_RECORD_ATTACHMENT || record->deleted || !record->fields)
    return;

  KassaHash hash = kassa_hash_from_string (KASSA_GET (record->fields, attachment, hash));
  KassaScope scope = kassa_record_get_scope (record);
  gboolean can_be_undone = transaction->undo || transaction->from_server;

  if (!hash.text[0])
    return;
  if (deleted)
    kassa_db_run (transaction->db, "REPLACE INTO removed_files VALUES (?, unixepoch () + ?)",
                  DB_TEXT (hash.text), DB_INT (can_be_undone ? UNDO_RETENTION_SECONDS : 0));
  if (transaction->shared && (deleted || kassa_scope_from_fields (fields) != scope))
    kassa_db_run (transaction->db, "REPLACE INTO released_files VALUES (?, ?)", DB_INT (scope),
                  DB_TEXT (hash.text));
}

static void
keep_attached_files (KassaDb *db)
{
  kassa_db_run (db, "DELETE FROM removed_files WHERE hash IN (SELECT hash FROM main.attachments)");
  kassa_db_run (
      db, "DELETE FROM released_files WHERE (scope, hash) IN"
          " (SELECT scope, fields ->> 'hash' FROM main.records WHERE type = 'attachment' AND NOT deleted)");
}

static void
erase_expired_files (KassaTransaction *transaction)
{
  KassaDb *db = transaction->db;

  if (transaction->topics & KASSA_TOPIC_RECORDS (KASSA_RECORD_ATTACHMENT))
    keep_attached_files (db);

  KassaDbValue now = DB_INT (kassa_db_get_int (db, "SELECT unixepoch ()"));
  if (!kassa_db_get_int (db, "SELECT EXISTS (" EXPIRED_HASHES ")", now))
    return;
  kassa_db_run (db, "DELETE FROM files WHERE hash IN (" EXPIRED_HASHES ")", now);
  kassa_db_run (db, "DELETE FROM chunks WHERE hash IN (" EXPIRED_HASHES ")", now);
  kassa_db_run (db, "DELETE FROM removed_files WHERE hash IN (" EXPIRED_HASHES ")", now);
  transaction->topics |= KASSA_TOPIC_RECORDS (KASSA_RECORD_ATTACHMENT);
}

const KassaFeature kassa_removed_files_feature = { .index = index_record,
                                                   .before_commit = erase_expired_files };
