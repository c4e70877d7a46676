#include "ui/sharing/kassa-requests.h"

#include "sync/kassa-host.h"
#include "sync/kassa-key-replacement.h"
#include "sync/kassa-sharing-service.h"
#include "ui/sharing/kassa-book-sync.h"
#include "ui/sharing/kassa-sign-in.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaBook *book;
  KassaSession *session;
  KassaWorkFunc work;
  const char *toast;

  KassaId id; /* of the member or record */
  char *email;
  KassaRole role;
  KassaNewPassword password_rows;
  char *password;
} Request;

static Request *
request_new (KassaContext *context, const KassaMember *member, KassaWorkFunc work, const char *toast)
{
  Request *request = g_new0 (Request, 1);

  request->book = g_object_ref (kassa_context_get_book (context));
  request->session =
      kassa_session_obtain_for (kassa_book_sync_get_sharing (kassa_book_sync_find (context)), NULL);
  request->work = work;
  request->toast = toast;
  if (member)
    {
      request->id = member->id;
      request->email = g_strdup (member->email);
    }
  return request;
}

static void
request_free (gpointer data)
{
  Request *request = data;

  g_object_unref (request->book);
  g_clear_object (&request->session);
  g_free (request->email);
  g_free (request->password);
  g_free (request);
}

static void
on_done (KassaStep *step, gpointer data)
{
  const Request *request = data;
  KassaContext *context = kassa_context_find (step);

  kassa_book_refresh (request->book);
  kassa_book_sync_now (kassa_book_sync_find (context));
  kassa_context_show_toast (context, request->toast, NULL, NULL);
  kassa_step_close (step);
}

static void
submit_step (KassaStep *step, gpointer data)
{
  Request *request = data;

  if (!request->password_rows.first
      || kassa_new_password_read (&request->password_rows, step, &request->password))
    kassa_step_run (step, _ ("Working…"), request->work, on_done);
}

static void
confirm_request (KassaContext *context, Request *request, const char *title, const char *description,
                 const char *button, gboolean destructive)
{
  KassaStep *step = kassa_step_new (title, description, button, submit_step);

  if (destructive)
    kassa_step_set_destructive (step);
  kassa_step_present (step, GTK_WIDGET (context), FALSE, request, request_free);
}

static void
ask_for_password (KassaContext *context, Request *request, const char *title, const char *description)
{
  KassaStep *step = kassa_step_new (title, description, _ ("_Set Password"), submit_step);

  request->password_rows = kassa_new_password_add (kassa_step_add_list (step), _ ("New Password"));
  kassa_step_present (step, GTK_WIDGET (context), FALSE, request, request_free);
}

/* The host's own book is what starts the server. */
static char *
warn_host (KassaContext *context, const char *description)
{
  return g_strjoin ("\n\n", description,
                    kassa_book_sync_is_hosted (kassa_book_sync_find (context))
                        ? _ ("This computer is the host, so the others can no longer sync either.")
                        : NULL,
                    NULL);
}

static gboolean
set_role (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return kassa_sharing_service_set_role (request->book, request->id.text, request->role, cancellable, error);
}

void
kassa_request_role (KassaContext *context, const KassaMember *member, KassaRole role)
{
  gboolean hands_over = role == KASSA_ROLE_OWNER;
  Request *request =
      request_new (context, member, set_role, hands_over ? _ ("Book handed over") : _ ("Role changed"));
  g_autofree char *description = g_strdup_printf (
      hands_over
          ? _ ("%s becomes the owner and decides who is a member. You become an editor, and cannot take this back.")
      : role == KASSA_ROLE_EDITOR ? _ ("%s will be able to add, change and delete anything in the book.")
                                  : _ ("%s will still see everything, but can no longer change anything."),
      member->email);

  request->role = role;
  confirm_request (context, request, hands_over ? _ ("Hand Over the Book?") : _ ("Change Role?"), description,
                   hands_over                  ? _ ("_Hand Over")
                   : role == KASSA_ROLE_EDITOR ? _ ("_Make Editor")
                                               : _ ("_Make Viewer"),
                   hands_over);
}

static gboolean
remove_member (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  if (!kassa_sharing_service_remove_member (request->book, request->id.text, cancellable, error))
    return FALSE;
  /* If this fails, the sync indicator asks the owner to replace the key. */
  kassa_key_replacement_run (request->book, KASSA_REPLACE_EXISTING_KEY, cancellable, NULL);
  return TRUE;
}

void
kassa_request_removal (KassaContext *context, const KassaMember *member)
{
  g_autofree char *description = g_strdup_printf (
      _ ("%s will get no more changes and can send none. What is already on their computer stays there."),
      member->email);

  confirm_request (context, request_new (context, member, remove_member, _ ("Member removed")),
                   _ ("Remove Member?"), description, _ ("_Remove"), TRUE);
}

static gboolean
reset_password (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return kassa_host_reset_password (request->email, request->password, cancellable, error);
}

void
kassa_request_password_reset (KassaContext *context, const KassaMember *member)
{
  g_autofree char *description = g_strdup_printf (
      _ ("Choose a temporary password for %s and tell them. They are signed out until they enter it, and then choose their own."),
      member->email);

  ask_for_password (context, request_new (context, member, reset_password, _ ("Password reset")),
                    _ ("Reset Password"), description);
}

static gboolean
change_password (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return kassa_account_change_password (request->session, &(KassaPasswordChange){ request->password }, NULL,
                                        cancellable, error);
}

void
kassa_request_new_password (KassaContext *context)
{
  ask_for_password (context, request_new (context, NULL, change_password, _ ("Password changed")),
                    _ ("Change Password"), _ ("Your other computers will ask for the new password."));
}

static gboolean
sign_out (gpointer data, GCancellable *cancellable, GError **error)
{
  kassa_account_sign_out (((Request *) data)->session, cancellable);
  return TRUE;
}

void
kassa_request_sign_out (KassaContext *context)
{
  confirm_request (context, request_new (context, NULL, sign_out, _ ("Signed out")), _ ("Sign Out?"),
                   _ ("The book stays on this computer. Your changes wait here until you sign in again."),
                   _ ("Sign _Out"), FALSE);
}

static gboolean
leave_book (gpointer data, GCancellable *cancellable, GError **error)
{
  return kassa_sharing_service_leave (((Request *) data)->book, cancellable, error);
}

void
kassa_request_leaving (KassaContext *context)
{
  g_autofree char *description = warn_host (
      context, _ ("You keep a private copy on this computer. To come back, you need a new invitation."));

  confirm_request (context, request_new (context, NULL, leave_book, _ ("The book is now private")),
                   _ ("Leave the Book?"), description, _ ("_Leave"), TRUE);
}

static gboolean
stop_sharing (gpointer data, GCancellable *cancellable, GError **error)
{
  return kassa_sharing_service_stop_sharing (((Request *) data)->book, cancellable, error);
}

void
kassa_request_stop (KassaContext *context)
{
  g_autofree char *description = warn_host (
      context,
      _ ("This computer keeps the book as a private one, with all your changes, and no longer sends or "
         "receives any. The server and the other members keep their copies."));

  confirm_request (context, request_new (context, NULL, stop_sharing, _ ("The book is now private")),
                   _ ("Keep as Private Book?"), description, _ ("_Stop Sharing"), TRUE);
}

static gboolean
delete_from_server (gpointer data, GCancellable *cancellable, GError **error)
{
  return kassa_sharing_service_delete_from_server (((Request *) data)->book, cancellable, error);
}

void
kassa_request_deletion (KassaContext *context)
{
  confirm_request (
      context, request_new (context, NULL, delete_from_server, _ ("The book is now private")),
      _ ("Delete the Server’s Copy?"),
      _ ("Sync ends for everyone, and this cannot be undone. You and the other members keep what is on your computers."),
      _ ("_Delete from Server"), TRUE);
}

static gboolean
drop_changes (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_dead_letter_discard (transaction, id, error);
}

static gboolean
delete_remote_book (gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  return kassa_book_write (request->book, NULL, drop_changes, request->id.text, error);
}

void
kassa_request_discard (KassaContext *context, const KassaId *record, const char *subject)
{
  Request *request = request_new (context, NULL, delete_remote_book, _ ("Change discarded"));
  g_autofree char *description = g_strdup_printf (
      _ ("“%s” goes back to what the server has, or disappears if the server does not have it."), subject);

  request->id = *record;
  confirm_request (context, request, _ ("Discard Your Change?"), description, _ ("_Discard"), TRUE);
}
