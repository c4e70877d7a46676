#include "sync/kassa-address.h"
#include "sync/kassa-sharing-service.h"
#include "ui/sharing/kassa-dialogs.h"
#include "ui/sharing/kassa-server-step.h"
#include "ui/sharing/kassa-sign-in.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaSignIn sign_in;
  GtkEditable *link_row;
  char *secret; /* of the invitation */
  GPtrArray *books;
  KassaRemoteBook *accepted;
  const KassaRemoteBook *chosen;
  char *elsewhere; /* a copy of the chosen book that syncs with another server */
  gboolean moves;
  char *path;
} Join;

static void
join_free (gpointer data)
{
  Join *join = data;

  kassa_sign_in_clear (&join->sign_in);
  g_clear_pointer (&join->books, g_ptr_array_unref);
  g_clear_pointer (&join->accepted, kassa_remote_book_free);
  g_free (join->secret);
  g_free (join->elsewhere);
  g_free (join->path);
  g_free (join);
}

static void
open_book (KassaStep *step, gpointer data)
{
  g_autofree char *path = g_steal_pointer (&((Join *) data)->path);

  kassa_step_close (step);
  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "open-path",
                                  g_variant_new_bytestring (path));
}

static gboolean
prepare_book (gpointer data, GCancellable *cancellable, GError **error)
{
  Join *join = data;

  g_free (join->path);
  join->path = kassa_sharing_service_prepare_download (join->sign_in.session, join->chosen,
                                                       join->moves ? join->elsewhere : NULL, error);
  return join->path != NULL;
}

static void
add_book (KassaStep *step, Join *join, gboolean moves)
{
  join->moves = moves;
  kassa_step_run (step, _ ("Adding the book…"), prepare_book, open_book);
}

static void
move_copy (KassaStep *step, gpointer data)
{
  add_book (step, data, TRUE);
}

static void
keep_apart (KassaStep *step, gpointer data)
{
  add_book (step, data, FALSE);
}

static void
open_or_ask (KassaStep *from, gpointer data)
{
  Join *join = data;

  if (!join->elsewhere)
    {
      open_book (from, join);
      return;
    }

  g_autofree char *server = kassa_server_describe (&join->sign_in.server);
  g_autofree char *description =
      g_strdup_printf (_ ("You have this book already, but it syncs with another server than %s."), server);
  KassaStep *step = kassa_step_new (_ ("Has the Book Moved?"), description, NULL, NULL);
  GtkListBox *list = kassa_step_add_list (step);

  kassa_step_add_row (list, NULL, _ ("Keep Them Apart"),
                      _ ("Your copy stays as it is, and you get a second book."), keep_apart);
  kassa_step_add_row (list, NULL, _ ("Move My Copy"),
                      _ ("All that is in your copy goes to the new server, and its members see it."),
                      move_copy);
  kassa_step_push (from, step);
}

static gboolean
prepare_chosen (gpointer data, GCancellable *cancellable, GError **error)
{
  Join *join = data;

  g_free (join->elsewhere);
  join->elsewhere = kassa_sharing_service_find_copy_elsewhere (join->sign_in.session, join->chosen);
  return join->elsewhere || prepare_book (join, cancellable, error);
}

static gboolean
accept_invitation (gpointer data, GCancellable *cancellable, GError **error)
{
  Join *join = data;

  g_clear_pointer (&join->accepted, kassa_remote_book_free);
  join->chosen = join->accepted = kassa_sharing_service_accept (join->sign_in.session, join->sign_in.code,
                                                                join->secret, cancellable, error);
  return join->chosen && prepare_chosen (join, cancellable, error);
}

static void
read_link (KassaStep *step, gpointer data)
{
  Join *join = data;
  KassaSignIn *sign_in = &join->sign_in;
  g_autoptr (GError) error = NULL;

  if (!kassa_invitation_parse (gtk_editable_get_text (join->link_row), &sign_in->server, &sign_in->code,
                               &join->secret, &error))
    {
      kassa_step_refuse (step, join->link_row, error->message);
      return;
    }
  sign_in->may_create = TRUE;
  sign_in->finish = accept_invitation;
  sign_in->done = open_or_ask;
  kassa_step_push (step, kassa_account_step_new (sign_in));
}

static void
note_choice (Join *join, GtkListBoxRow *row)
{
  join->chosen = join->books->pdata[gtk_list_box_row_get_index (row)];
}

static void
download_chosen (KassaStep *step, gpointer data)
{
  kassa_step_run (step, _ ("Adding the book…"), prepare_chosen, open_or_ask);
}

static void
show_books (KassaStep *from, gpointer data)
{
  Join *join = data;
  KassaStep *step = kassa_step_new (
      _ ("Your Books"),
      join->books->len > 0 ? _ ("Choose the book to use on this computer.")
                           : _ ("This account has no books. Ask a book’s owner for an invitation."),
      NULL, NULL);
  GtkListBox *list = join->books->len > 0 ? kassa_step_add_list (step) : NULL;

  /* A row connects to its list when it is added, so this handler runs before the row’s. */
  if (list)
    g_signal_connect_swapped (list, "row-activated", G_CALLBACK (note_choice), join);
  for (guint i = 0; i < join->books->len; i++)
    {
      const KassaRemoteBook *remote = join->books->pdata[i];

      kassa_step_add_row (list, NULL, remote->name, kassa_role_describe (remote->role), download_chosen);
    }
  kassa_step_push (from, step);
}

static gboolean
list_books (gpointer data, GCancellable *cancellable, GError **error)
{
  Join *join = data;

  g_clear_pointer (&join->books, g_ptr_array_unref);
  join->books = kassa_sharing_service_list_books (join->sign_in.session, cancellable, error);
  return join->books != NULL;
}

static void
sign_in_instead (KassaStep *step, gpointer data)
{
  KassaSignIn *sign_in = data;

  g_clear_pointer (&sign_in->code, g_free);
  sign_in->may_create = FALSE;
  sign_in->finish = list_books;
  sign_in->done = show_books;
  kassa_step_push (step,
                   kassa_server_step_new (
                       sign_in, _ ("Your Server"),
                       _ ("Your other computer shows the address on its Household page, under Server.")));
}

void
kassa_join_dialog_open (GtkWindow *parent, const char *link)
{
  Join *join = g_new0 (Join, 1);
  KassaStep *step =
      kassa_step_new (_ ("Join a Book"), _ ("Paste the invitation that the book’s owner sent you."),
                      _ ("Co_ntinue"), read_link);

  join->link_row =
      kassa_step_add_entry (kassa_step_add_list (step), ADW_TYPE_ENTRY_ROW, _ ("Invitation Link"), link);
  kassa_step_add_row (kassa_step_add_list (step), NULL, _ ("Already a Member?"),
                      _ ("Sign in to get a book that you use on another computer"), sign_in_instead);
  kassa_step_set_icon (step, "system-users-symbolic");
  kassa_step_present (step, GTK_WIDGET (parent), TRUE, join, join_free);
  if (link)
    read_link (step, join);
}
