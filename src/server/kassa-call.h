#pragma once

#include <libsoup/soup.h>

#include "server/kassa-database.h"
#include "server/kassa-secrets.h"

/* What every request may read. It does not change while the server runs. */
typedef struct
{
  KassaPool *pool;
  const char *database_url;
  const char *signing_key;
  const char *setup_code;
  gboolean open_signup;
  int token_lifetime;
} KassaService;

/* One HTTP request, copied for a worker thread, and its answer. */
typedef struct
{
  const KassaService *service;
  char *path;
  GHashTable *query;
  char *bearer;
  char *peer;
  char *body;
  gsize body_length;

  guint status;
  GBytes *answer;
} KassaCall;

/* Runs on a worker thread, and leaves an answer in the call. */
typedef void (*KassaCallHandler) (KassaCall *call);

KassaCall *kassa_call_new (const KassaService *service, SoupServerMessage *message);
void kassa_call_free (KassaCall *call);

const char *kassa_call_get_parameter (KassaCall *call, const char *name, const char *fallback);
/* Returns NULL once it has turned a failure into the call's answer. */
PGresult *kassa_call_query (KassaCall *call, const char *sql, const char *const *params);
/* Answers with the one JSON value that a query yields. */
void kassa_call_answer_query (KassaCall *call, const char *sql, const char *const *params);
void kassa_call_answer (KassaCall *call, guint status, const char *format, ...) G_GNUC_PRINTF (3, 4);
void kassa_call_fail (KassaCall *call, guint status, const char *code, const char *sentence);
void kassa_call_send (KassaCall *call, SoupServerMessage *message);

/* An error body in the shape that clients expect under this path. */
char *kassa_format_error (const char *path, guint status, const char *code, const char *sentence);
void kassa_refuse (SoupServerMessage *message, guint status, const char *code, const char *sentence);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaCall, kassa_call_free)
