#pragma once

#include "store/book/kassa-sync-state.h"

/* "Host on This Computer": one kassa-server for all of the user's books, as a child of this process that
 * cannot outlive it. Any thread may call these, and those that take a cancellable wait. */

/* Whether `server` is this computer's, running or not. */
gboolean kassa_host_serves (const KassaServer *server);
gboolean kassa_host_is_running (void);
/* Returns once the server answers, and fills `server`, which may be NULL. Cancelling ends only the wait. */
gboolean kassa_host_start (KassaServer *server, GCancellable *cancellable, GError **error);
/* Waits until the server and its PostgreSQL have ended. */
void kassa_host_stop (void);

/* What admits the first account. */
char *kassa_host_dup_setup_code (GError **error);
/* The e-mail address of the first account; NULL until it has been set. */
char *kassa_host_dup_owner (void);
gboolean kassa_host_set_owner (const char *email, GError **error);
gboolean kassa_host_reset_password (const char *email, const char *password, GCancellable *cancellable,
                                    GError **error);
/* The URL at which the other computers of the home network find the server. It sends nothing. */
char *kassa_host_dup_address (GError **error);
