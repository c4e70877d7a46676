#pragma once

#include "store/book/kassa-book.h"
#include "store/keys/kassa-key-store.h"
#include "sync/kassa-session.h"

/* What people do to share a book. These wait for the server, so the window runs them on a worker thread. */

typedef struct
{
  KassaId id;
  char *name;
  KassaRole role;
  KassaBookKey *key; /* NULL if this account cannot open it */
} KassaRemoteBook;

/* The session of a shared book's account. */
KassaSession *kassa_sharing_service_obtain_session (KassaBook *book, GError **error);
/* Makes the book remember the session's server and account. For a shared book, that server has to have it:
 * nothing is changed otherwise. Pending edits stay. */
gboolean kassa_sharing_service_connect (KassaBook *book, KassaSession *session, GCancellable *cancellable,
                                        GError **error);
/* Creates the book on the session's server, with a new key, and queues all that it holds. That also moves a
 * shared book there. A book that the server already has is only connected. */
gboolean kassa_sharing_service_share (KassaBook *book, KassaSession *session, GCancellable *cancellable,
                                      GError **error);
/* The link of a new invitation. `address` is where the invited person finds the server, or NULL for the
 * book's, which for a hosted book is this computer's on the home network. `expires_at`, in Unix seconds, may
 * be NULL. */
char *kassa_sharing_service_invite (KassaBook *book, KassaRole role, const char *address, gint64 *expires_at,
                                    GCancellable *cancellable, GError **error);
gboolean kassa_sharing_service_set_role (KassaBook *book, const char *user, KassaRole role,
                                         GCancellable *cancellable, GError **error);
/* The removed member still knows the book's key, so kassa_key_replacement_run() should follow. */
gboolean kassa_sharing_service_remove_member (KassaBook *book, const char *user, GCancellable *cancellable,
                                              GError **error);

/* These three keep the book on this device, pending edits included, as a private one. Stopping needs no
 * server, and leaves the membership and the server's copy as they are. */
gboolean kassa_sharing_service_stop_sharing (KassaBook *book, GCancellable *cancellable, GError **error);
gboolean kassa_sharing_service_leave (KassaBook *book, GCancellable *cancellable, GError **error);
gboolean kassa_sharing_service_delete_from_server (KassaBook *book, GCancellable *cancellable,
                                                   GError **error);

void kassa_remote_book_free (KassaRemoteBook *self);
/* The KassaRemoteBook that the account is a member of. */
GPtrArray *kassa_sharing_service_list_books (KassaSession *session, GCancellable *cancellable,
                                             GError **error);
/* `code` and `secret` are those of kassa_invitation_parse(). */
KassaRemoteBook *kassa_sharing_service_accept (KassaSession *session, const char *code, const char *secret,
                                               GCancellable *cancellable, GError **error);
/* The path of a copy of the book that syncs with another server, or NULL. Connecting that copy sends all of
 * it to the session's server, so a person has to agree. */
char *kassa_sharing_service_find_copy_elsewhere (KassaSession *session, const KassaRemoteBook *remote);
/* Makes the file that sync will download the book into, and returns its path. A NULL `path` is in the data
 * directory. If a shared copy of the book is there already, that copy is connected instead and keeps its
 * edits; without a `path`, only one that syncs with this server. */
char *kassa_sharing_service_prepare_download (KassaSession *session, const KassaRemoteBook *remote,
                                              const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaRemoteBook, kassa_remote_book_free)
