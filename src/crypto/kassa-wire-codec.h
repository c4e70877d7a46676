#pragma once

#include "crypto/kassa-codec.h"

/* Applies a codec to the JSON of the sync protocol. Both functions return NULL for text that is not a JSON
 * object of the protocol's structure. */

/* The space keeps it apart from the fields of records. */
#define KASSA_PACK_BOOKINGS_FIELD "packed bookings"

/* Encrypts the "id", "set" and "seen" of each element of "entries". An element of "packs" has an "id", and
 * the objects "bookings" and "keys", whose members are named by the bookings' IDs. */
char *kassa_wire_encrypt_request (const KassaCodec *codec, const char *request);
/* Decrypts each element of "records", "packs", "upserts" and "deletes". A pack comes out with the field
 * KASSA_PACK_BOOKINGS_FIELD. A record with a value that fails authentication comes out as not deleted and
 * without fields, which no valid record is. */
char *kassa_wire_decrypt_answer (const KassaCodec *codec, const char *answer);

/* A book's name is encrypted as the field "name" of its record of type "book". Both take and return a JSON
 * value. */
char *kassa_wire_encrypt_book_name (const KassaCodec *codec, const char *server_book, const char *name);
char *kassa_wire_decrypt_book_name (const KassaCodec *codec, const char *server_book, const char *ciphertext);
