#include "server/kassa-call.h"

#include "server/kassa-wire.h"

static gboolean
is_auth_path (const char *path)
{
  return g_str_has_prefix (path, "/auth/");
}

static char *
format_rest_error (const char *code, const char *message, const char *details)
{
  g_autofree char *quoted_message = kassa_wire_quote (message);
  g_autofree char *quoted_details = kassa_wire_quote (details);

  return g_strdup_printf ("{\"code\":\"%s\",\"message\":%s,\"details\":%s,\"hint\":null}", code,
                          quoted_message, quoted_details);
}

char *
kassa_format_error (const char *path, guint status, const char *code, const char *sentence)
{
  g_autofree char *quoted = kassa_wire_quote (sentence);
  g_autofree char *state = g_strdup_printf ("PT%u", status);

  if (is_auth_path (path))
    return g_strdup_printf ("{\"code\":%u,\"error_code\":\"%s\",\"msg\":%s}", status, code, quoted);
  if (g_str_has_prefix (code, "PGRST"))
    return format_rest_error (code, sentence, NULL);
  return format_rest_error (state, code, sentence);
}

void
kassa_refuse (SoupServerMessage *message, guint status, const char *code, const char *sentence)
{
  char *body =
      kassa_format_error (g_uri_get_path (soup_server_message_get_uri (message)), status, code, sentence);

  soup_server_message_set_status (message, status, NULL);
  soup_server_message_set_response (message, "application/json", SOUP_MEMORY_TAKE, body, strlen (body));
}

static char *
dup_bearer (SoupServerMessage *message)
{
  const char *value =
      soup_message_headers_get_one (soup_server_message_get_request_headers (message), "Authorization");

  if (value == NULL || g_ascii_strncasecmp (value, "Bearer ", strlen ("Bearer ")) != 0)
    return NULL;
  value += strlen ("Bearer ");
  /* Supabase's clients send their API key here while signed out. */
  return g_str_has_prefix (value, "sb_") ? NULL : g_strdup (value);
}

KassaCall *
kassa_call_new (const KassaService *service, SoupServerMessage *message)
{
  KassaCall *call = g_new0 (KassaCall, 1);
  GUri *uri = soup_server_message_get_uri (message);
  SoupMessageBody *body = soup_server_message_get_request_body (message);
  const char *peer = soup_server_message_get_remote_host (message);

  call->service = service;
  call->path = g_strdup (g_uri_get_path (uri));
  call->query = g_uri_get_query (uri) != NULL ? soup_form_decode (g_uri_get_query (uri)) : NULL;
  call->bearer = dup_bearer (message);
  call->peer = g_strdup (peer != NULL ? peer : "");
  call->body = g_strndup (body->data != NULL ? body->data : "", body->length);
  call->body_length = body->length;
  return call;
}

void
kassa_call_free (KassaCall *call)
{
  g_free (call->path);
  g_clear_pointer (&call->query, g_hash_table_unref);
  g_free (call->bearer);
  g_free (call->peer);
  g_free (call->body);
  g_bytes_unref (call->answer);
  g_free (call);
}

const char *
kassa_call_get_parameter (KassaCall *call, const char *name, const char *fallback)
{
  const char *value = call->query != NULL ? g_hash_table_lookup (call->query, name) : NULL;

  return value != NULL ? value : fallback;
}

static void
take_answer (KassaCall *call, guint status, char *json)
{
  call->status = status;
  call->answer = g_bytes_new_take (json, strlen (json));
}

void
kassa_call_answer (KassaCall *call, guint status, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  take_answer (call, status, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
kassa_call_fail (KassaCall *call, guint status, const char *code, const char *sentence)
{
  take_answer (call, status, kassa_format_error (call->path, status, code, sentence));
}

/* PostgREST's mapping, as far as Kassa's functions can raise these. */
static guint
status_for_state (KassaCall *call, const char *state)
{
  if (g_str_equal (state, "42501"))
    return call->bearer != NULL ? SOUP_STATUS_FORBIDDEN : SOUP_STATUS_UNAUTHORIZED;
  if (g_str_has_prefix (state, "22"))
    return SOUP_STATUS_BAD_REQUEST;
  if (g_str_has_prefix (state, "08") || g_str_has_prefix (state, "53") || g_str_has_prefix (state, "57P"))
    return SOUP_STATUS_SERVICE_UNAVAILABLE;
  return SOUP_STATUS_INTERNAL_SERVER_ERROR;
}

static void
fail_with_result (KassaCall *call, const PGresult *result)
{
  const char *state = PQresultErrorField (result, PG_DIAG_SQLSTATE);
  const char *message = PQresultErrorField (result, PG_DIAG_MESSAGE_PRIMARY);
  const char *details = PQresultErrorField (result, PG_DIAG_MESSAGE_DETAIL);
  guint status;

  if (state == NULL)
    kassa_call_fail (call, SOUP_STATUS_SERVICE_UNAVAILABLE, "PGRST000", "The database cannot be reached.");
  else if (g_str_has_prefix (state, "PT"))
    kassa_call_fail (call, g_ascii_strtoull (state + 2, NULL, 10), message, details);
  else if (g_str_equal (state, "42883"))
    kassa_call_fail (call, SOUP_STATUS_NOT_FOUND, "PGRST202", message);
  else
    {
      status = status_for_state (call, state);
      if (SOUP_STATUS_IS_SERVER_ERROR (status))
        g_printerr ("%s failed: %s (%s)\n", call->path, message, state);
      if (is_auth_path (call->path))
        kassa_call_fail (call, status, "unexpected_failure", message);
      else
        take_answer (call, status, format_rest_error (state, message, details));
    }
}

PGresult *
kassa_call_query (KassaCall *call, const char *sql, const char *const *params)
{
  g_autoptr (PGresult) result = kassa_pool_query (call->service->pool, sql, params);

  if (kassa_result_is_ok (result))
    return g_steal_pointer (&result);
  fail_with_result (call, result);
  return NULL;
}

void
kassa_call_answer_query (KassaCall *call, const char *sql, const char *const *params)
{
  PGresult *result = kassa_call_query (call, sql, params);

  if (result == NULL)
    return;
  call->status = SOUP_STATUS_OK;
  call->answer = g_bytes_new_with_free_func (PQgetvalue (result, 0, 0), PQgetlength (result, 0, 0),
                                             (GDestroyNotify) PQclear, result);
}

void
kassa_call_send (KassaCall *call, SoupServerMessage *message)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);

  soup_server_message_set_status (message, call->status, NULL);
  soup_message_headers_replace (headers, "Cache-Control", "no-store");
  if (call->status == SOUP_STATUS_UNAUTHORIZED)
    soup_message_headers_replace (headers, "WWW-Authenticate", "Bearer");
  if (call->answer != NULL)
    {
      soup_message_headers_set_content_type (headers, "application/json", NULL);
      soup_message_body_append_bytes (soup_server_message_get_response_body (message), call->answer);
    }
}
