#pragma once

#include "sync/kassa-session.h"

/* What the first account of a server may do with the others. These wait for the server. */

typedef struct
{
  KassaId user;
  char *email;
  gboolean is_first;
  gboolean may_create_books;
  gboolean disabled;
  gint64 used_bytes;
} KassaServerAccount;

/* An array of KassaServerAccount. */
GPtrArray *kassa_server_accounts_list (KassaSession *session, GCancellable *cancellable, GError **error);
/* Stores `may_create_books` and `disabled`. */
gboolean kassa_server_account_save (KassaSession *session, const KassaServerAccount *account,
                                    GCancellable *cancellable, GError **error);
gboolean kassa_server_account_delete (KassaSession *session, const KassaServerAccount *account,
                                      GCancellable *cancellable, GError **error);
