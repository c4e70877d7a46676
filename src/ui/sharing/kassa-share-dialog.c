#include "store/kassa-queries.h"
#include "store/organize/kassa-scope-changes.h"
#include "sync/kassa-host.h"
#include "sync/kassa-sharing-service.h"
#include "ui/sharing/kassa-dialogs.h"
#include "ui/sharing/kassa-server-step.h"
#include "ui/sharing/kassa-sign-in.h"

#include <glib/gi18n.h>

#define ID_KEY "kassa-account"

typedef struct
{
  KassaSignIn sign_in;
  KassaBook *book;
  GtkListBox *account_list;
  GtkLabel *note;
  GHashTable *scopes; /* an account's ID → the KassaScope that was chosen for it */
} Share;

static void
share_free (gpointer data)
{
  Share *share = data;

  kassa_sign_in_clear (&share->sign_in);
  g_object_unref (share->book);
  g_hash_table_unref (share->scopes);
  g_free (share);
}

static Share *
share_new (KassaContext *context, KassaWorkFunc finish, KassaStepFunc done)
{
  Share *share = g_new0 (Share, 1);
  g_autoptr (KassaSyncState) sharing = kassa_book_load_sync_state (kassa_context_get_book (context));

  share->scopes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  share->book = g_object_ref (kassa_context_get_book (context));
  share->sign_in = (KassaSignIn){ .email = g_strdup (sharing->email), .finish = finish, .done = done };
  kassa_server_copy (&share->sign_in.server, &sharing->server);
  return share;
}

static gboolean
apply_scopes (KassaTransaction *transaction, gpointer scopes, GError **error)
{
  GHashTableIter iter;
  gpointer id, scope;

  g_hash_table_iter_init (&iter, scopes);
  while (g_hash_table_iter_next (&iter, &id, &scope))
    if (!kassa_account_change_scope (transaction, id, GPOINTER_TO_INT (scope), error))
      return FALSE;
  return TRUE;
}

/* The accounts change their scope only now, so that giving up on the way changes nothing. */
static gboolean
upload_book (gpointer data, GCancellable *cancellable, GError **error)
{
  Share *share = data;

  return kassa_book_write (share->book, NULL, apply_scopes, share->scopes, error)
         && kassa_sharing_service_share (share->book, share->sign_in.session, cancellable, error);
}

static void
on_connected (KassaStep *step, gpointer data)
{
  KassaContext *context = kassa_context_find (step);

  kassa_book_refresh (kassa_context_get_book (context));
  kassa_step_close (step);
  gtk_widget_activate_action (GTK_WIDGET (context), "win.sync-now", NULL);
}

static void
on_shared (KassaStep *step, gpointer data)
{
  KassaContext *context = kassa_context_find (step);

  on_connected (step, data);
  kassa_invite_dialog_open_with_news (context, _ ("The book is now shared."));
}

static gboolean
start_host (gpointer data, GCancellable *cancellable, GError **error)
{
  return kassa_host_start (&((KassaSignIn *) data)->server, cancellable, error);
}

static void
ask_for_account (KassaStep *step, gpointer data)
{
  kassa_step_push (step, kassa_account_step_new (data));
}

static void
choose_host (KassaStep *step, gpointer data)
{
  kassa_step_run (step, _ ("Starting the server…"), start_host, ask_for_account);
}

static void
choose_server (KassaStep *step, gpointer data)
{
  kassa_step_push (step,
                   kassa_server_step_new (data, _ ("Use a Server"),
                                          _ ("Enter the address of your kassa-server or Supabase project.")));
}

static KassaStep *
server_choice_step_new (Share *share, const char *title, const char *description)
{
  KassaStep *step = kassa_step_new (title, description, NULL, NULL);
  GtkListBox *list = kassa_step_add_list (step);

  share->sign_in.may_create = TRUE;
  kassa_step_set_icon (step, "network-workgroup-symbolic");
  kassa_step_add_row (
      list, "computer-symbolic", _ ("Host on This Computer"),
      _ ("Nothing to set up. The others sync while Kassa is running here and you are on the same network."),
      choose_host);
  kassa_step_add_row (list, "network-server-symbolic", _ ("Use a Server"),
                      _ ("Syncs at any time, through a server that you run or rent."), choose_server);
  kassa_step_add_note (
      step,
      _ ("Everyone keeps a full copy of the book and can work offline. You can move to another server later."));
  return step;
}

static void
read_choice (Share *share)
{
  guint private_count = 0;
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (share->account_list, i)); i++)
    {
      KassaScope scope =
          adw_switch_row_get_active (ADW_SWITCH_ROW (row)) ? KASSA_SCOPE_HOUSEHOLD : KASSA_SCOPE_PRIVATE;

      private_count += scope == KASSA_SCOPE_PRIVATE;
      if (gtk_widget_get_sensitive (GTK_WIDGET (row)))
        g_hash_table_insert (share->scopes, g_strdup (g_object_get_data (G_OBJECT (row), ID_KEY)),
                             GINT_TO_POINTER (scope));
    }

  g_autofree char *private_note = g_strdup_printf (
      ngettext (
          "%u account stays private and syncs only between your own computers. Of a transfer with a shared account, the others see the date, the amount and your name.",
          "%u accounts stay private and sync only between your own computers. Of a transfer with a shared account, the others see the date, the amount and your name.",
          private_count),
      private_count);
  gtk_label_set_text (share->note,
                      private_count > 0 ? private_note : _ ("Switch off an account to keep it to yourself."));
}

static void
show_server_choice (KassaStep *step, gpointer data)
{
  kassa_step_push (step,
                   server_choice_step_new (data, _ ("Where to Sync"),
                                           _ ("Changes travel between your computers through one place.")));
}

static void
add_account_row (Share *share, const KassaAccount *account)
{
  g_autofree char *balance =
      kassa_amount_format (account->balance, account->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  /* Translators: the first is an account’s balance. */
  g_autofree char *subtitle =
      g_strdup_printf (ngettext ("%s · %u booking", "%s · %u bookings", account->n_bookings), balance,
                       (guint) account->n_bookings);
  GObject *row =
      g_object_new (ADW_TYPE_SWITCH_ROW, "use-markup", FALSE, "active",
                    account->scope == KASSA_SCOPE_HOUSEHOLD, "sensitive", !account->orphaned, NULL);

  g_object_set (row, "title", account->name, "subtitle", subtitle, NULL);
  g_object_set_data_full (row, ID_KEY, g_strdup (account->id.text), g_free);
  g_signal_connect_swapped (row, "notify::active", G_CALLBACK (read_choice), share);
  gtk_list_box_append (share->account_list, GTK_WIDGET (row));
}

void
kassa_share_dialog_open (KassaContext *context)
{
  Share *share = share_new (context, upload_book, on_shared);
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (share->book);
  KassaStep *step = kassa_step_new (
      _ ("Share Book"),
      _ ("Everyone you invite will see the book’s accounts with all their bookings, notes and receipts, the budget and the shopping list."),
      _ ("Co_ntinue"), show_server_choice);

  share->account_list = kassa_step_add_list (step);
  share->note = kassa_step_add_note (step, NULL);
  for (guint i = 0; i < accounts->len; i++)
    add_account_row (share, accounts->pdata[i]);
  gtk_widget_set_visible (GTK_WIDGET (share->account_list), accounts->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (share->note), accounts->len > 0);
  g_signal_connect_swapped (step, "showing", G_CALLBACK (read_choice), share);
  read_choice (share);
  kassa_step_present (step, GTK_WIDGET (context), TRUE, share, share_free);
}

void
kassa_move_dialog_open (KassaContext *context)
{
  Share *share = share_new (context, upload_book, on_shared);
  KassaStep *step = server_choice_step_new (
      share, _ ("Move to Another Server"),
      _ ("The book goes there as it is on this computer. The others need a new invitation, and "
         "keep the changes that they have not sent. The old server keeps its copy."));

  kassa_step_present (step, GTK_WIDGET (context), TRUE, share, share_free);
}

static gboolean
reconnect_book (gpointer data, GCancellable *cancellable, GError **error)
{
  const Share *share = data;

  return kassa_sharing_service_connect (share->book, share->sign_in.session, cancellable, error);
}

void
kassa_sign_in_dialog_open (KassaContext *context)
{
  Share *share = share_new (context, reconnect_book, on_connected);

  kassa_step_present (kassa_account_step_new (&share->sign_in), GTK_WIDGET (context), TRUE, share,
                      share_free);
}

void
kassa_address_dialog_open (KassaContext *context)
{
  Share *share = share_new (context, reconnect_book, on_connected);

  share->sign_in.keeps_sign_in = TRUE;
  kassa_step_present (
      kassa_server_step_new (&share->sign_in, _ ("Change Server Address"),
                             _ ("For when the same server has a new address. A host shows its address on "
                                "its Household page. Changes that are waiting are kept.")),
      GTK_WIDGET (context), TRUE, share, share_free);
}
