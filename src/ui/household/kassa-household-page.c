#include "ui/household/kassa-household-page.h"

#include "store/keys/kassa-key-store.h"
#include "store/people/kassa-members.h"
#include "sync/kassa-host.h"
#include "ui/household/kassa-history-view.h"
#include "ui/household/kassa-member-row.h"
#include "ui/household/kassa-people-view.h"
#include "ui/household/kassa-reimbursement-view.h"
#include "ui/sharing/kassa-book-sync.h"
#include "ui/sharing/kassa-server-step.h"
#include "ui/sharing/kassa-sign-in.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define N_RECENT_EVENTS 8

struct _KassaHouseholdPage
{
  AdwBin parent_instance;

  AdwPreferencesGroup *people;
  GtkWidget *private_group;
  GtkWidget *member_group;
  GtkListBox *members;
  GtkWidget *settings_group;
  AdwExpanderRow *account;
  GtkWidget *sign_in;
  GtkWidget *change_password;
  GtkWidget *sign_out;
  AdwExpanderRow *server;
  AdwActionRow *address;
  AdwActionRow *fingerprint;
  AdwActionRow *encryption;
  AdwPreferencesGroup *history;

  KassaBookSync *sync;
};

G_DEFINE_FINAL_TYPE (KassaHouseholdPage, kassa_household_page, ADW_TYPE_BIN)

static void
show_server (KassaHouseholdPage *self, const KassaServer *server)
{
  gboolean hosted = kassa_book_sync_is_hosted (self->sync);
  g_autoptr (GError) error = NULL;
  g_autofree char *name = kassa_server_describe (server);
  g_autofree char *address = hosted ? kassa_host_dup_address (&error) : g_strdup (server->url);
  g_autofree char *digits = kassa_fingerprint_format (server->fingerprint ? server->fingerprint : "");

  adw_expander_row_set_subtitle (
      self->server, hosted ? _ ("This computer. The others sync while Kassa is running here.") : name);
  adw_action_row_set_subtitle (self->address, address ? address : error->message);
  adw_action_row_set_subtitle (self->fingerprint, digits);
  adw_action_row_set_subtitle (
      self->encryption,
      kassa_book_get_encryption (kassa_syncer_get_book (kassa_book_sync_get_syncer (self->sync)))
              == KASSA_ENCRYPTION_NONE
          ? _ ("None. The server can read the book until its owner encrypts it.")
          : _ ("End to end. Only members can read the book."));
  gtk_widget_set_visible (GTK_WIDGET (self->fingerprint), server->fingerprint != NULL);
}

static void
update_view (KassaHouseholdPage *self)
{
  const KassaSyncState *sharing = kassa_book_sync_get_sharing (self->sync);
  gboolean shared = sharing->stage != KASSA_STAGE_PRIVATE && sharing->server.url && sharing->email;
  gboolean signed_out =
      kassa_syncer_get_state (kassa_book_sync_get_syncer (self->sync)) == KASSA_SYNC_SIGN_IN;

  gtk_widget_set_visible (self->private_group, !shared);
  gtk_widget_set_visible (self->member_group, shared && !sharing->ended);
  gtk_widget_set_visible (self->settings_group, shared);
  if (!shared)
    return;

  g_autofree char *account =
      g_strjoin (" · ", sharing->email,
                 signed_out                                   ? _ ("Signed out")
                 : kassa_book_sync_lacks_keyring (self->sync) ? _ ("Not remembered without a keyring")
                                                              : NULL,
                 NULL);
  adw_expander_row_set_subtitle (self->account, account);
  gtk_widget_set_visible (self->sign_in, signed_out);
  gtk_widget_set_visible (self->change_password, !signed_out);
  gtk_widget_set_visible (self->sign_out, !signed_out);
  show_server (self, &sharing->server);
}

static void
kassa_household_page_map (GtkWidget *widget)
{
  KassaHouseholdPage *self = KASSA_HOUSEHOLD_PAGE (widget);

  self->sync = g_object_ref (kassa_book_sync_find (kassa_context_find (self)));
  g_signal_connect_swapped (self->sync, "changed", G_CALLBACK (update_view), self);
  update_view (self);

  GTK_WIDGET_CLASS (kassa_household_page_parent_class)->map (widget);
}

static void
kassa_household_page_unmap (GtkWidget *widget)
{
  KassaHouseholdPage *self = KASSA_HOUSEHOLD_PAGE (widget);

  g_signal_handlers_disconnect_by_data (self->sync, self);
  g_clear_object (&self->sync);

  GTK_WIDGET_CLASS (kassa_household_page_parent_class)->unmap (widget);
}

static void
kassa_household_page_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_HOUSEHOLD_PAGE);

  G_OBJECT_CLASS (kassa_household_page_parent_class)->dispose (object);
}

static void
kassa_household_page_class_init (KassaHouseholdPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_household_page_dispose;
  widget_class->map = kassa_household_page_map;
  widget_class->unmap = kassa_household_page_unmap;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/household/kassa-household-page.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, people);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, private_group);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, member_group);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, members);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, settings_group);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, account);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, sign_in);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, change_password);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, sign_out);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, server);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, address);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, fingerprint);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, encryption);
  gtk_widget_class_bind_template_child (widget_class, KassaHouseholdPage, history);
}

static void
kassa_household_page_init (KassaHouseholdPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
add_reimbursements (gpointer page, KassaBook *book)
{
  adw_preferences_group_add (KASSA_HOUSEHOLD_PAGE (page)->people, kassa_reimbursement_view_new (book));
}

static void
add_people (gpointer page, KassaBook *book)
{
  KassaHouseholdPage *self = page;
  g_autoptr (GListModel) members = kassa_member_list_new (book);

  adw_preferences_group_add (self->people, kassa_people_view_new (book));
  kassa_list_box_bind (self->members, members, KASSA_TYPE_MEMBER_ROW, kassa_member_row_show);
}

static void
add_history (gpointer page, KassaBook *book)
{
  adw_preferences_group_add (KASSA_HOUSEHOLD_PAGE (page)->history,
                             kassa_history_view_new (book, NULL, N_RECENT_EVENTS));
}

GtkWidget *
kassa_household_page_new (KassaBook *book)
{
  KassaHouseholdPage *self = g_object_new (KASSA_TYPE_HOUSEHOLD_PAGE, NULL);

  kassa_page_add_setup_step (self, add_reimbursements);
  kassa_page_add_setup_step (self, add_people);
  kassa_page_add_setup_step (self, add_history);
  return GTK_WIDGET (self);
}
