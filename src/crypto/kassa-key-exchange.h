#pragma once

#include "crypto/kassa-secret-key.h"

/* How a replacement for a book's key reaches the members through a server that is not trusted.
 *
 * The owner seals the new key to each member's public key. A proof, made with the old key, shows the owner
 * that a public key is a member's. The lineage shows the member that the new key comes from a holder of the
 * old one: it has a secret token of each former key, and travels encrypted with the new key. */

/* The public name of a book key, by which the server tells ciphertexts of different keys apart. */
char *kassa_book_key_compute_id (const KassaSecretKey *book_key);
char *kassa_book_key_compute_proof (const KassaSecretKey *book_key, const char *user, const char *public_key);
/* `user`, `public_key` and `proof` may be NULL. */
gboolean kassa_book_key_verify_proof (const KassaSecretKey *book_key, const char *user,
                                      const char *public_key, const char *proof);

/* The X25519 public key that follows from an account key, in hexadecimal. */
char *kassa_account_key_compute_public_key (const KassaSecretKey *account_key);
/* NULL if `public_key` is not valid. */
char *kassa_offer_seal (const char *public_key, const KassaSecretKey *book_key);
/* Anyone can seal an offer, so check the key's lineage before using it. `offer` may be NULL. */
gboolean kassa_offer_open (const KassaSecretKey *account_key, const char *offer, KassaSecretKey *book_key);

/* A lineage is a list of tokens in hexadecimal, separated by spaces. NULL is the empty list. */
gboolean kassa_lineage_has_key (const char *lineage, const KassaSecretKey *book_key);
gboolean kassa_lineage_has_key_id (const char *lineage, const char *key_id);
/* A lineage also lists the proofs, made with its own key, of the members to whom that key was offered. The
 * owner can thus offer it again when a restored server has only proofs made with a former key. */
void kassa_lineage_add_recipient (GString *lineage, const char *proof);
gboolean kassa_lineage_has_recipient (const char *lineage, const char *proof);
/* The server's time in microseconds before the lineage's key replaced the former one; 0 if it is not listed.
 */
void kassa_lineage_add_time (GString *lineage, gint64 time);
gint64 kassa_lineage_get_time (const char *lineage);
/* The union of two lineages without the recipients and the time of `second`, with the token of `book_key`
 * unless that is NULL. */
char *kassa_lineage_merge (const char *first, const char *second, const KassaSecretKey *book_key);
