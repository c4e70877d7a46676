#pragma once

#include "model/kassa-json.h"

/* An HTTP proxy on loopback, between the devices and the server, where a test decides each call's fate. */

typedef struct
{
  char *head;
  char *body;
  const char *function; /* the last part of the path, such as "sync_push"; interned */
  JsonObject *request;  /* the argument of a function call, or NULL */
} KassaExchange;

/* Runs on the connection's thread. Returns the HTTP response, or NULL to hang up. */
typedef char *(*KassaProxyFunc) (KassaExchange *exchange, gpointer data);

typedef enum
{
  KASSA_SOCKETS_PASS,
  KASSA_SOCKETS_BLOCKED,
  /* They stay open and deliver nothing, as after a router's restart. */
  KASSA_SOCKETS_MUTE,
} KassaSockets;

/* Returns the proxy's URL. */
const char *kassa_proxy_start (void);
void kassa_proxy_set_upstream (guint16 port);
/* NULL forwards everything. */
void kassa_proxy_set_func (KassaProxyFunc func, gpointer data);
/* Blocking also cuts the websockets that are open. */
void kassa_proxy_set_sockets (KassaSockets sockets);
int kassa_proxy_count_open_sockets (void);

/* The calls that have arrived since the log was cleared. A negative `index` counts from the end. */
void kassa_proxy_clear_log (void);
guint kassa_proxy_count (const char *function);
JsonObject *kassa_proxy_get_request (const char *function, int index);

KassaExchange *kassa_exchange_ref (KassaExchange *self);
void kassa_exchange_unref (KassaExchange *self);
void kassa_exchange_set_token (KassaExchange *self, const char *token);
/* The server's response, or NULL if it is down. */
char *kassa_exchange_forward (const KassaExchange *self);
char *kassa_response_new (guint status, const char *body);
