#pragma once

#include "store/book/kassa-transaction.h"

/* A pack is a server record that holds many new bookings, which are compressed and encrypted together. */

#define KASSA_PACK_TYPE "pack"
#define KASSA_PACK_MAX_BOOKINGS 500
#define KASSA_PUSH_MAX_PACKS 10

/* Appends the member "packs" of a push to a request. */
typedef struct KassaPackWriter KassaPackWriter;

/* Fewer new bookings than this are sent as ordinary entries. */
guint kassa_packs_get_min_booking_count (void);

KassaPackWriter *kassa_pack_writer_new (GString *request);
/* Returns FALSE if the push is full. `fields` is JSON. */
gboolean kassa_pack_writer_add (KassaPackWriter *self, const char *id, const char *key, const char *fields);
/* Ends the member and frees the writer. */
void kassa_pack_writer_finish (KassaPackWriter *self);

/* A new object of a decrypted pack, with each booking's fields by its ID. NULL if the pack
 * failed authentication. */
JsonObject *kassa_pack_parse_bookings (JsonObject *pack);
/* The request for unpack_bookings, as the members of a JSON object. NULL if the pack failed authentication.
 */
char *kassa_pack_print_unpack_request (JsonObject *pack);
