#include "server/kassa-auth.h"

#include "server/kassa-wire.h"

#define STATUS_UNPROCESSABLE 422
#define REFRESH_TOKEN_SIZE 32

/* Returns NULL once it has answered that one of these members is not text. */
static JsonObject *
read_body (KassaCall *call, const char *const *required)
{
  g_autoptr (JsonObject) body = kassa_wire_parse (call->body, call->body_length);

  if (body == NULL)
    {
      kassa_call_fail (call, SOUP_STATUS_BAD_REQUEST, "bad_json", "The body must be a JSON object.");
      return NULL;
    }
  for (; *required != NULL; required++)
    if (kassa_wire_get_string (body, *required) == NULL)
      {
        g_autofree char *sentence = g_strdup_printf ("\"%s\" must be text.", *required);

        kassa_call_fail (call, SOUP_STATUS_BAD_REQUEST, "validation_failed", sentence);
        return NULL;
      }
  return g_steal_pointer (&body);
}

static gboolean
read_claims (KassaCall *call, KassaClaims *claims)
{
  if (call->bearer == NULL)
    kassa_call_fail (call, SOUP_STATUS_UNAUTHORIZED, "no_authorization", "Sign in first.");
  else if (kassa_token_verify (call->service->signing_key, call->bearer, claims) != KASSA_TOKEN_VALID)
    kassa_call_fail (call, SOUP_STATUS_FORBIDDEN, "bad_jwt", "The access token is not valid or has expired.");
  return claims->json != NULL;
}

static char *
hash_new_password (KassaCall *call, JsonObject *body)
{
  g_autoptr (GError) error = NULL;
  char *hash = kassa_password_hash (kassa_wire_get_string (body, "password"), &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT))
    kassa_call_fail (call, STATUS_UNPROCESSABLE, "weak_password", error->message);
  else if (error != NULL)
    kassa_call_fail (call, SOUP_STATUS_SERVICE_UNAVAILABLE, "unexpected_failure", error->message);
  return hash;
}

/* The query yields a gateway.session_grant, or no row if the session has just ended. */
static void
grant_session (KassaCall *call, const char *refresh_token, const char *sql, const char *const *params)
{
  g_autoptr (PGresult) grant = kassa_call_query (call, sql, params);
  gint64 expires_at = g_get_real_time () / G_USEC_PER_SEC + call->service->token_lifetime;
  g_autofree char *access_token = NULL;

  if (grant == NULL)
    return;
  if (PQntuples (grant) == 0)
    {
      kassa_call_fail (call, SOUP_STATUS_BAD_REQUEST, "refresh_token_already_used",
                       "This session has ended. Sign in again.");
      return;
    }
  access_token = kassa_token_sign (call->service->signing_key, PQgetvalue (grant, 0, 1),
                                   PQgetvalue (grant, 0, 0), expires_at);
  kassa_call_answer (call, SOUP_STATUS_OK,
                     "{\"access_token\":\"%s\",\"token_type\":\"bearer\",\"expires_in\":%d,"
                     "\"expires_at\":%" G_GINT64_FORMAT ",\"refresh_token\":\"%s\",\"user\":%s}",
                     access_token, call->service->token_lifetime, expires_at, refresh_token,
                     PQgetvalue (grant, 0, 2));
}

static const char *
get_admission (const KassaService *service, const char *code)
{
  if (service->open_signup)
    return "open";
  return kassa_secret_equal (code, service->setup_code) ? "setup" : "invitation";
}

void
kassa_auth_sign_up (KassaCall *call)
{
  g_autoptr (JsonObject) body = read_body (call, KASSA_PARAMS ("email", "password"));
  const char *email = kassa_wire_get_string (body, "email");
  const char *given_code = kassa_wire_get_string (kassa_wire_get_object (body, "data"), "code");
  g_autofree char *code = g_strstrip (g_strdup (given_code != NULL ? given_code : ""));
  const char *admission = get_admission (call->service, code);
  g_autofree char *token = kassa_secret_new (REFRESH_TOKEN_SIZE);
  g_autofree char *token_hash = kassa_secret_hash (token);
  g_autofree char *password_hash = NULL;
  g_autoptr (PGresult) admitted = NULL;

  if (body == NULL)
    return;
  /* Asking first spares us the hashing for strangers. */
  admitted = kassa_call_query (call, "select gateway.check_sign_up($1, $2, $3)",
                               KASSA_PARAMS (email, admission, code));
  if (admitted != NULL && (password_hash = hash_new_password (call, body)) != NULL)
    grant_session (call, token, "select * from gateway.sign_up($1, $2, $3, $4, $5)",
                   KASSA_PARAMS (email, admission, code, password_hash, token_hash));
}

void
kassa_auth_sign_in (KassaCall *call)
{
  g_autoptr (JsonObject) body = read_body (call, KASSA_PARAMS ("email", "password"));
  const char *const *attempt = KASSA_PARAMS (kassa_wire_get_string (body, "email"), call->peer);
  g_autofree char *token = kassa_secret_new (REFRESH_TOKEN_SIZE);
  g_autofree char *token_hash = kassa_secret_hash (token);
  g_autoptr (PGresult) account = NULL;
  g_autoptr (PGresult) inserted = NULL;

  if (body == NULL
      || (account = kassa_call_query (call, "select * from gateway.begin_sign_in($1, $2)", attempt)) == NULL)
    return;

  if (kassa_password_verify (PQntuples (account) == 1 ? PQgetvalue (account, 0, 1) : NULL,
                             kassa_wire_get_string (body, "password")))
    {
      grant_session (call, token, "select * from gateway.open_session($1, $2)",
                     KASSA_PARAMS (PQgetvalue (account, 0, 0), token_hash));
      return;
    }
  inserted = kassa_call_query (call, "select gateway.fail_sign_in($1, $2)", attempt);
  if (inserted != NULL)
    kassa_call_fail (call, SOUP_STATUS_BAD_REQUEST, "invalid_credentials",
                     "The e-mail address or the password is wrong.");
}

void
kassa_auth_refresh (KassaCall *call)
{
  g_autoptr (JsonObject) body = read_body (call, KASSA_PARAMS ("refresh_token"));
  const char *token = kassa_wire_get_string (body, "refresh_token");

  if (token != NULL)
    {
      g_autofree char *next = kassa_secret_next (call->service->signing_key, token);
      g_autofree char *token_hash = kassa_secret_hash (token);
      g_autofree char *next_hash = kassa_secret_hash (next);

      grant_session (call, next, "select * from gateway.refresh($1, $2)",
                     KASSA_PARAMS (token_hash, next_hash));
    }
}

void
kassa_auth_change_password (KassaCall *call)
{
  g_auto (KassaClaims) claims = { 0 };
  g_autoptr (JsonObject) body =
      read_claims (call, &claims) ? read_body (call, KASSA_PARAMS ("password")) : NULL;
  g_autofree char *hash = body != NULL ? hash_new_password (call, body) : NULL;

  if (hash != NULL)
    kassa_call_answer_query (
        call, "select gateway.set_password((gateway.user_of($1)).id, $2, ($1 ->> 'session_id')::uuid)",
        KASSA_PARAMS (claims.json, hash));
}

void
kassa_auth_sign_out (KassaCall *call)
{
  g_auto (KassaClaims) claims = { 0 };
  g_autoptr (PGresult) result = NULL;

  if (!read_claims (call, &claims))
    return;
  result = kassa_call_query (call, "select gateway.sign_out($1, $2)",
                             KASSA_PARAMS (claims.json, kassa_call_get_parameter (call, "scope", "global")));
  if (result != NULL)
    call->status = SOUP_STATUS_NO_CONTENT;
}

void
kassa_auth_get_user (KassaCall *call)
{
  g_auto (KassaClaims) claims = { 0 };

  if (read_claims (call, &claims))
    kassa_call_answer_query (call, "select gateway.describe_user(gateway.user_of($1))",
                             KASSA_PARAMS (claims.json));
}

void
kassa_auth_get_settings (KassaCall *call)
{
  kassa_call_answer_query (call,
                           "select json_build_object('disable_signup', false, 'mailer_autoconfirm', true,"
                           " 'external', json_build_object('email', true),"
                           " 'kassa_signup', case when $1 then 'open'"
                           " when exists (select from auth.users) then 'invitation' else 'setup' end)",
                           KASSA_PARAMS (call->service->open_signup ? "true" : "false"));
}

void
kassa_auth_recover (KassaCall *call)
{
  kassa_call_fail (call, STATUS_UNPROCESSABLE, "email_provider_disabled",
                   "This server sends no mail. Ask whoever runs it to reset your password.");
}
