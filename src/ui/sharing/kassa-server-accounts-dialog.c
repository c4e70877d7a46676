#include "sync/kassa-server-accounts.h"
#include "ui/sharing/kassa-book-sync.h"
#include "ui/sharing/kassa-dialogs.h"
#include "ui/sharing/kassa-step.h"

#include <glib/gi18n.h>

#define ACCOUNT_KEY "kassa-account"

typedef struct
{
  KassaSession *session;
  GPtrArray *accounts;
  GtkListBox *list;
  KassaServerAccount selected; /* its e-mail address belongs to `accounts` */
  AdwSwitchRow *may_create_row;
  AdwSwitchRow *disabled_row;
} Dialog;

static void
dialog_free (gpointer data)
{
  Dialog *dialog = data;

  g_object_unref (dialog->session);
  g_clear_pointer (&dialog->accounts, g_ptr_array_unref);
  g_free (dialog);
}

static gboolean
save_account (gpointer data, GCancellable *cancellable, GError **error)
{
  const Dialog *dialog = data;

  return kassa_server_account_save (dialog->session, &dialog->selected, cancellable, error);
}

static gboolean
delete_account (gpointer data, GCancellable *cancellable, GError **error)
{
  const Dialog *dialog = data;

  return kassa_server_account_delete (dialog->session, &dialog->selected, cancellable, error);
}

static void
on_saved (KassaStep *step, gpointer data)
{
  kassa_context_show_toast (kassa_context_find (step), _ ("Rights saved"), NULL, NULL);
  kassa_step_close (step);
}

static void
on_deleted (KassaStep *step, gpointer data)
{
  kassa_context_show_toast (kassa_context_find (step), _ ("Sign-in deleted"), NULL, NULL);
  kassa_step_close (step);
}

static void
submit_rights (KassaStep *step, gpointer data)
{
  Dialog *dialog = data;

  dialog->selected.may_create_books = adw_switch_row_get_active (dialog->may_create_row);
  dialog->selected.disabled = adw_switch_row_get_active (dialog->disabled_row);
  kassa_step_run (step, _ ("Working…"), save_account, on_saved);
}

static void
submit_deletion (KassaStep *step, gpointer data)
{
  kassa_step_run (step, _ ("Working…"), delete_account, on_deleted);
}

static void
confirm_deletion (KassaStep *from, gpointer data)
{
  g_autofree char *description = g_strdup_printf (
      _ ("This deletes the sign-in of %s and the server’s copy of every book that they own. What they have booked in "
         "other people’s books stays, and so does what is on their computers."),
      ((Dialog *) data)->selected.email);
  KassaStep *step =
      kassa_step_new (_ ("Delete from the Server?"), description, _ ("_Delete"), submit_deletion);

  kassa_step_set_destructive (step);
  kassa_step_push (from, step);
}

static AdwSwitchRow *
add_switch (GtkListBox *list, const char *title, const char *subtitle, gboolean active)
{
  GtkWidget *row =
      g_object_new (ADW_TYPE_SWITCH_ROW, "title", title, "subtitle", subtitle, "active", active, NULL);

  gtk_list_box_append (list, row);
  return ADW_SWITCH_ROW (row);
}

static void
on_account_activated (GtkWidget *row, Dialog *dialog)
{
  dialog->selected = *(KassaServerAccount *) g_object_get_data (G_OBJECT (row), ACCOUNT_KEY);

  KassaStep *step = kassa_step_new (_ ("Rights"), dialog->selected.email, _ ("_Save"), submit_rights);
  GtkListBox *list = kassa_step_add_list (step);

  dialog->may_create_row = add_switch (list, _ ("Books of Their Own"),
                                       _ ("May put books on this server and invite others to them"),
                                       dialog->selected.may_create_books);
  dialog->disabled_row =
      add_switch (list, _ ("Locked Out"), _ ("Cannot sign in or sync"), dialog->selected.disabled);
  kassa_step_add_link (step, _ ("Delete from the Server…"), confirm_deletion);
  kassa_step_push (KASSA_STEP (gtk_widget_get_ancestor (row, KASSA_TYPE_STEP)), step);
}

static void
show_accounts (KassaStep *step, gpointer data)
{
  Dialog *dialog = data;

  gtk_list_box_remove_all (dialog->list);
  gtk_widget_set_visible (GTK_WIDGET (dialog->list), TRUE);
  for (guint i = 0; i < dialog->accounts->len; i++)
    {
      KassaServerAccount *account = dialog->accounts->pdata[i];
      g_autofree char *size = g_format_size (MAX (account->used_bytes, 0));
      g_autofree char *subtitle = g_strjoin (" · ", size,
                                             account->is_first           ? _ ("You")
                                             : account->disabled         ? _ ("Locked Out")
                                             : account->may_create_books ? _ ("Books of Their Own")
                                                                         : NULL,
                                             NULL);
      AdwActionRow *row = kassa_step_add_row (dialog->list, NULL, account->email, subtitle, NULL);

      if (account->is_first)
        continue;
      gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
      adw_action_row_add_suffix (row,
                                 g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                               "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
      g_object_set_data (G_OBJECT (row), ACCOUNT_KEY, account);
      g_signal_connect (row, "activated", G_CALLBACK (on_account_activated), dialog);
    }
}

static gboolean
load_accounts (gpointer data, GCancellable *cancellable, GError **error)
{
  Dialog *dialog = data;

  dialog->accounts = kassa_server_accounts_list (dialog->session, cancellable, error);
  return dialog->accounts != NULL;
}

void
kassa_server_accounts_dialog_open (KassaContext *context)
{
  KassaSession *session =
      kassa_session_obtain_for (kassa_book_sync_get_sharing (kassa_book_sync_find (context)), NULL);

  if (!session)
    return;

  Dialog *dialog = g_new0 (Dialog, 1);
  KassaStep *step =
      kassa_step_new (_ ("People on This Server"),
                      _ ("Everyone who can sign in, and the storage that their books take."), NULL, NULL);

  dialog->session = session;
  dialog->list = kassa_step_add_list (step);
  gtk_widget_set_visible (GTK_WIDGET (dialog->list), FALSE);
  kassa_step_present (step, GTK_WIDGET (context), TRUE, dialog, dialog_free);
  kassa_step_run (step, _ ("Working…"), load_accounts, show_accounts);
}
