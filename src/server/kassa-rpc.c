#include "server/kassa-rpc.h"

#include "server/kassa-wire.h"

static const char *const functions[] = {
  "accept_invitation", "create_book",     "create_invitation", "delete_account",
  "delete_book",       "delete_files",    "find_files",        "find_private_book",
  "get_chunk",         "get_storage",     "list_accounts",     "list_books",
  "move_book",         "put_chunk",       "remove_member",     "restore_members",
  "set_account",       "set_member_role", "sync_all",          "sync_push",
  "get_account_key",   "get_book",        "put_account_key",   "put_book_key",
  "replace_book_key",  "propose_changes", "unpack_bookings",   NULL,
};

void
kassa_rpc_call (KassaCall *call)
{
  const char *name = call->path + strlen (KASSA_RPC_PREFIX);
  g_auto (KassaClaims) claims = { 0 };
  KassaTokenState token = call->bearer != NULL
                              ? kassa_token_verify (call->service->signing_key, call->bearer, &claims)
                              : KASSA_TOKEN_VALID;

  if (token == KASSA_TOKEN_EXPIRED)
    kassa_call_fail (call, SOUP_STATUS_UNAUTHORIZED, "PGRST303", "JWT expired");
  else if (token == KASSA_TOKEN_INVALID)
    kassa_call_fail (call, SOUP_STATUS_UNAUTHORIZED, "PGRST301", "The access token is not valid.");
  else if (!g_strv_contains (functions, name))
    kassa_call_fail (call, SOUP_STATUS_NOT_FOUND, "PGRST202", "There is no such function.");
  else if (!kassa_wire_is_safe (call->body, call->body_length))
    kassa_call_fail (call, SOUP_STATUS_BAD_REQUEST, "PGRST102",
                     "The body must be UTF-8 JSON of at most " G_STRINGIFY (KASSA_MAX_NESTING) " levels.");
  else
    kassa_call_answer_query (call,
                             "select gateway.call($1, $2, $3) from set_config('kassa.open_signup', $4, true)",
                             KASSA_PARAMS (name, claims.json != NULL ? claims.json : "", call->body,
                                           call->service->open_signup ? "on" : "off"));
}
