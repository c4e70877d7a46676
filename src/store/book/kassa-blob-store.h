#pragma once

#include "store/book/kassa-transaction.h"

/* The contents of attachments, kept in the book in chunks under their SHA-256. A file is whole once all its
 * chunks are there and have that hash. */

#define KASSA_FILE_MAX_MIB 25
#define KASSA_FILE_MAX_BYTES (KASSA_FILE_MAX_MIB * 1024 * 1024)
#define KASSA_CHUNK_BYTES (256 * 1024)

/* In lower-case hexadecimal, held by value. */
typedef struct
{
  char text[65];
} KassaHash;

/* Empty if `text` is NULL or not a hash. */
KassaHash kassa_hash_from_string (const char *text);
guint kassa_blob_store_count_chunks (gint64 size);

/* 0 unless the file is whole. */
gint64 kassa_blob_store_get_size (KassaDb *db, const char *hash);
/* NULL if the book does not have it. */
GBytes *kassa_blob_store_load_chunk (KassaDb *db, const char *hash, guint part);
GBytes *kassa_blob_store_load (KassaDb *db, const char *hash, GError **error);

KassaHash kassa_blob_store_add (KassaTransaction *transaction, GBytes *bytes);
void kassa_blob_store_add_chunk (KassaTransaction *transaction, const char *hash, guint part, GBytes *bytes);
/* Makes the chunks a whole file. If they have another hash, it drops them and is FALSE. */
gboolean kassa_blob_store_finish (KassaTransaction *transaction, const char *hash);
/* From another book, if it is whole there. */
void kassa_blob_store_copy (KassaTransaction *transaction, KassaDb *source, const char *hash);
/* Erases the files that no attachment names, not even one in the trash. */
void kassa_blob_store_erase_unused (KassaDb *db);
