#include "store/kassa-queries.h"
#include "sync/kassa-host.h"
#include "sync/kassa-sharing-service.h"
#include "ui/sharing/kassa-dialogs.h"
#include "ui/sharing/kassa-step.h"
#include "ui/widgets/kassa-dates.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaBook *book;
  GtkCheckButton *viewer;
  KassaRole role;
  char *link;
  gint64 expires_at;
} Invitation;

static void
invitation_free (gpointer data)
{
  Invitation *invitation = data;

  g_object_unref (invitation->book);
  g_free (invitation->link);
  g_free (invitation);
}

static void
copy_link (KassaStep *step, gpointer data)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (step)), ((Invitation *) data)->link);
  kassa_step_set_button (step, _ ("_Copied"));
  gtk_accessible_announce (GTK_ACCESSIBLE (step), _ ("Copied"), GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
}

static void
show_link (KassaStep *from, gpointer data)
{
  const Invitation *invitation = data;
  g_autoptr (KassaSyncState) sharing = kassa_book_load_sync_state (invitation->book);
  g_autofree char *until = kassa_moment_format (invitation->expires_at);
  g_autofree char *validity = g_strdup_printf (_ ("It works once, for whoever has it. Expires: %s"), until);
  KassaStep *step = kassa_step_new (
      _ ("Invitation"),
      _ ("Send this link privately. They click it, or choose Join a Book in Kassa and paste it."),
      _ ("_Copy Link"), copy_link);
  g_autoptr (PangoAttrList) unhyphenated = pango_attr_list_from_string ("0 -1 insert-hyphens false");

  kassa_step_set_icon (step, "mail-send-symbolic");
  kassa_step_add (step,
                  g_object_new (GTK_TYPE_LABEL, "label", invitation->link, "wrap", TRUE, "wrap-mode",
                                PANGO_WRAP_CHAR, "attributes", unhyphenated, "xalign", 0.0, "css-classes",
                                (const char *[]){ "card", "monospace", "invitation", NULL }, NULL));
  kassa_step_add_note (step, validity);
  if (kassa_host_serves (&sharing->server))
    kassa_step_add_note (
        step,
        _ ("The other computer joins and syncs while Kassa is running here and both are on the same network."));
  kassa_step_push (from, step);
}

static gboolean
create_invitation (gpointer data, GCancellable *cancellable, GError **error)
{
  Invitation *invitation = data;

  g_free (invitation->link);
  invitation->link = kassa_sharing_service_invite (invitation->book, invitation->role, NULL,
                                                   &invitation->expires_at, cancellable, error);
  return invitation->link != NULL;
}

static void
submit_step (KassaStep *step, gpointer data)
{
  Invitation *invitation = data;

  invitation->role = gtk_check_button_get_active (invitation->viewer) ? KASSA_ROLE_VIEWER : KASSA_ROLE_EDITOR;
  kassa_step_run (step, _ ("Creating the invitation…"), create_invitation, show_link);
}

static GtkCheckButton *
add_choice (GtkListBox *list, KassaRole role, const char *subtitle, GtkCheckButton *group)
{
  AdwActionRow *row = kassa_step_add_row (list, NULL, kassa_role_describe (role), subtitle, NULL);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "group", group, "active", !group, "valign",
                                   GTK_ALIGN_CENTER, NULL);

  adw_action_row_add_prefix (row, check);
  adw_action_row_set_activatable_widget (row, check);
  return GTK_CHECK_BUTTON (check);
}

void
kassa_invite_dialog_open (KassaContext *context)
{
  kassa_invite_dialog_open_with_news (context, NULL);
}

void
kassa_invite_dialog_open_with_news (KassaContext *context, const char *news)
{
  Invitation *invitation = g_new0 (Invitation, 1);
  KassaStep *step = kassa_step_new (_ ("Invite Someone"), news, _ ("C_reate Invitation"), submit_step);
  GtkListBox *list = kassa_step_add_list (step);
  GtkCheckButton *editor =
      add_choice (list, KASSA_ROLE_EDITOR, _ ("Adds and changes bookings, like you"), NULL);

  invitation->book = g_object_ref (kassa_context_get_book (context));
  invitation->viewer =
      add_choice (list, KASSA_ROLE_VIEWER, _ ("Sees everything and changes nothing"), editor);
  kassa_step_set_icon (step, "system-users-symbolic");
  kassa_step_add_note (step, _ ("Each person needs an invitation of their own."));
  kassa_step_present (step, GTK_WIDGET (context), TRUE, invitation, invitation_free);
}
