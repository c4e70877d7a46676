#include "sync/kassa-server-accounts.h"

static void
account_free (gpointer data)
{
  g_free (((KassaServerAccount *) data)->email);
  g_free (data);
}

GPtrArray *
kassa_server_accounts_list (KassaSession *session, GCancellable *cancellable, GError **error)
{
  g_autoptr (JsonObject) answer =
      kassa_session_call (session, "list_accounts", NULL, NULL, cancellable, error);
  JsonArray *listed = kassa_json_get_array (answer, "accounts");
  GPtrArray *accounts = answer ? g_ptr_array_new_with_free_func (account_free) : NULL;

  for (guint i = 0; i < kassa_json_array_length (listed); i++)
    {
      JsonObject *object = kassa_json_array_get_object (listed, i);
      const char *email = kassa_json_get_string (object, "email");
      KassaServerAccount account = {
        .user = kassa_id_from_string (kassa_json_get_string (object, "user")),
        .email = g_strdup (email ? email : ""),
        .is_first = kassa_json_get_boolean (object, "first"),
        .may_create_books = kassa_json_get_boolean (object, "may_create_books"),
        .disabled = kassa_json_get_boolean (object, "disabled"),
        .used_bytes = kassa_json_get_int (object, "used"),
      };

      g_ptr_array_add (accounts, g_memdup2 (&account, sizeof account));
    }
  return accounts;
}

gboolean
kassa_server_account_save (KassaSession *session, const KassaServerAccount *account,
                           GCancellable *cancellable, GError **error)
{
  g_autofree char *members =
      g_strdup_printf ("\"user\":\"%s\",\"may_create_books\":%s,\"disabled\":%s", account->user.text,
                       account->may_create_books ? "true" : "false", account->disabled ? "true" : "false");
  g_autoptr (JsonObject) answer =
      kassa_session_call (session, "set_account", NULL, members, cancellable, error);

  return answer != NULL;
}

gboolean
kassa_server_account_delete (KassaSession *session, const KassaServerAccount *account,
                             GCancellable *cancellable, GError **error)
{
  g_autofree char *members = g_strdup_printf ("\"user\":\"%s\"", account->user.text);
  g_autoptr (JsonObject) answer =
      kassa_session_call (session, "delete_account", NULL, members, cancellable, error);

  return answer != NULL;
}
