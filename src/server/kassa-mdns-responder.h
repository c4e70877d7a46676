#pragma once

#include <gio/gio.h>

/* Answers multicast DNS queries for the IPv4 address of "kassa-<32 digits of the fingerprint>.local". It
 * sends nothing unasked. */
typedef struct _KassaMdnsResponder KassaMdnsResponder;

/* NULL if KASSA_DISCOVERY is 0, or if the port cannot be shared. */
KassaMdnsResponder *kassa_mdns_responder_new (const char *fingerprint);
void kassa_mdns_responder_free (KassaMdnsResponder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaMdnsResponder, kassa_mdns_responder_free)
