#include "store/kassa-queries.h"
#include "store/keys/kassa-key-store.h"
#include "ui/app/kassa-window-private.h"
#include "ui/household/kassa-history-view.h"
#include "ui/sharing/kassa-book-sync.h"
#include "ui/sharing/kassa-dialogs.h"
#include "ui/sharing/kassa-key-dialogs.h"
#include "ui/sharing/kassa-requests.h"
#include "ui/sharing/kassa-sync-indicator.h"
#include "ui/sharing/kassa-sync-status.h"

#include <glib/gi18n.h>

#define DATA_KEY "kassa-sharing"

typedef struct
{
  KassaBookSync *sync;
  AdwBanner *alert;  /* something to do */
  AdwBanner *notice; /* something to know */
  gboolean knows_of_keyring;
} Parts;

typedef enum
{
  PRIVATE = 1 << 0,
  SHARED = 1 << 1,
  OWNER = 1 << 2,
  GUEST = 1 << 3,
  REMOTE = 1 << 4,
} Conditions;

static Parts *
get_parts (KassaWindow *self)
{
  return g_object_get_data (G_OBJECT (self), DATA_KEY);
}

static void
sync_now (KassaContext *context)
{
  kassa_book_sync_now (get_parts (KASSA_WINDOW (context))->sync);
}

static void
show_review (KassaContext *context)
{
  kassa_window_show_page (KASSA_WINDOW (context), "review");
}

static const struct
{
  const char *name;
  void (*run) (KassaContext *context);
  Conditions needs;
} actions[] = {
  { "share", kassa_share_dialog_open, PRIVATE },
  { "sync-now", sync_now, SHARED },
  { "review", show_review },
  { "invite", kassa_invite_dialog_open, OWNER },
  { "sign-in", kassa_sign_in_dialog_open, SHARED },
  { "sign-out", kassa_request_sign_out, SHARED },
  { "change-password", kassa_request_new_password, SHARED },
  { "recovery-code", kassa_recovery_code_dialog_open, SHARED },
  { "encrypt", kassa_encrypt_dialog_open, OWNER },
  { "change-address", kassa_address_dialog_open, SHARED | REMOTE },
  { "manage-server", kassa_server_accounts_dialog_open, SHARED },
  { "move-book", kassa_move_dialog_open, OWNER },
  { "leave", kassa_request_leaving, GUEST },
  { "stop-sharing", kassa_request_stop, SHARED },
  { "delete-from-server", kassa_request_deletion, OWNER },
};

static void
on_action (GAction *action, GVariant *parameter, gpointer self)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (actions[i].name, g_action_get_name (action)))
      actions[i].run (self);
}

static void
history_action (GSimpleAction *action, GVariant *id, gpointer self)
{
  kassa_history_dialog_open (self, g_variant_get_string (id, NULL));
}

static Conditions
get_conditions (KassaBookSync *sync)
{
  const KassaSyncState *sharing = kassa_book_sync_get_sharing (sync);
  Conditions met = SHARED | (kassa_book_sync_is_hosted (sync) ? 0 : REMOTE);

  if (sharing->stage == KASSA_STAGE_PRIVATE)
    return PRIVATE;
  if (!sharing->ended)
    met |= sharing->role == KASSA_ROLE_OWNER ? OWNER : GUEST;
  return met;
}

static void
show_banner (AdwBanner *banner, const char *title, const char *button)
{
  if (title)
    g_object_set (banner, "title", title, "button-label", button, NULL);
  adw_banner_set_revealed (banner, title != NULL);
}

static void
ask_for_encryption (AdwBanner *banner, KassaEncryption encryption)
{
  if (encryption == KASSA_ENCRYPTION_NONE)
    show_banner (banner, _ ("Whoever runs the server can read this book"), _ ("_Encrypt…"));
  else if (encryption == KASSA_ENCRYPTION_EXPOSED)
    show_banner (banner, _ ("A former member still has this book’s key"), _ ("_Replace Key…"));
  else
    show_banner (banner, NULL, NULL);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (banner), "win.encrypt");
}

static void
update_banners (KassaWindow *self)
{
  Parts *parts = get_parts (self);
  KassaBook *book = self->book;
  KassaSyncerState state = kassa_syncer_get_state (kassa_book_sync_get_syncer (parts->sync));
  g_auto (KassaSyncStatus) status = kassa_sync_status_describe (parts->sync);
  Conditions met = get_conditions (parts->sync);

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), actions[i].name)),
        (met & actions[i].needs) == actions[i].needs);

  /* The rest is left to the indicator, as long as that can be seen. */
  gboolean alerts = status.needs_attention
                    && (state == KASSA_SYNC_SIGN_IN || state == KASSA_SYNC_ENDED
                        || adw_navigation_split_view_get_collapsed (self->split_view));
  gboolean is_there = g_str_equal (status.action, "win.review")
                      && g_strcmp0 (gtk_stack_get_visible_child_name (self->pages), "review") == 0;
  const char *alert = g_str_equal (status.action, "win.review") ? status.title : status.explanation;
  if (alerts && !is_there)
    {
      show_banner (parts->alert, alert, status.button);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (parts->alert), status.action);
    }
  else
    ask_for_encryption (parts->alert,
                        (met & OWNER) ? kassa_book_get_encryption (book) : KASSA_ENCRYPTION_UNKNOWN);

  if (kassa_book_is_incomplete (book))
    show_banner (parts->notice, _ ("Totals are incomplete until the book has been downloaded"), NULL);
  else if (!parts->knows_of_keyring && kassa_book_sync_lacks_keyring (parts->sync))
    show_banner (parts->notice, _ ("This computer has no keyring, so your sign-in will not be remembered"),
                 _ ("_OK"));
  else if (kassa_book_is_read_only (book))
    show_banner (parts->notice, _ ("You are a viewer of this book, so you cannot change it"), NULL);
  else
    show_banner (parts->notice, NULL, NULL);
}

static void
on_notice_dismissed (KassaWindow *self)
{
  get_parts (self)->knows_of_keyring = TRUE;
  update_banners (self);
}

static void
follow_visibility (KassaWindow *self)
{
  kassa_syncer_set_listening (kassa_book_sync_get_syncer (get_parts (self)->sync),
                              gtk_widget_get_visible (GTK_WIDGET (self))
                                  && !gtk_window_is_suspended (GTK_WINDOW (self)));
}

static void
on_window_removed (GtkApplication *application, GtkWindow *window, KassaWindow *self)
{
  if (window != GTK_WINDOW (self))
    return;

  Parts *parts = get_parts (self);
  g_signal_handlers_disconnect_by_func (self, follow_visibility, NULL);
  g_signal_handlers_disconnect_by_func (self->split_view, update_banners, self);
  g_signal_handlers_disconnect_by_func (self->pages, update_banners, self);
  g_signal_handlers_disconnect_by_func (parts->sync, update_banners, self);
  kassa_book_sync_close (g_steal_pointer (&parts->sync));
}

static AdwBanner *
add_banner (KassaWindow *self)
{
  GtkWidget *banner = g_object_new (ADW_TYPE_BANNER, "use-markup", FALSE, NULL);

  gtk_box_append (self->banners, banner);
  return ADW_BANNER (banner);
}

void
kassa_window_add_sharing (KassaWindow *self)
{
  static const GActionEntry history = { "show-history", history_action, "s" };
  Parts *parts = g_new0 (Parts, 1);

  parts->sync = kassa_book_sync_new (self->book);
  kassa_book_sync_attach (parts->sync, self);
  parts->notice = add_banner (self);
  parts->alert = add_banner (self);
  g_object_set_data_full (G_OBJECT (self), DATA_KEY, parts, g_free);
  kassa_sidebar_set_status (self->sidebar, kassa_sync_indicator_new (parts->sync));

  g_action_map_add_action_entries (G_ACTION_MAP (self), &history, 1, self);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (actions[i].name, NULL);

      g_signal_connect (action, "activate", G_CALLBACK (on_action), self);
      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }

  g_signal_connect_swapped (parts->sync, "changed", G_CALLBACK (update_banners), self);
  g_signal_connect_swapped (self->split_view, "notify::collapsed", G_CALLBACK (update_banners), self);
  g_signal_connect_swapped (self->pages, "notify::visible-child-name", G_CALLBACK (update_banners), self);
  g_signal_connect_swapped (parts->notice, "button-clicked", G_CALLBACK (on_notice_dismissed), self);
  g_signal_connect (self, "notify::visible", G_CALLBACK (follow_visibility), NULL);
  g_signal_connect (self, "notify::suspended", G_CALLBACK (follow_visibility), NULL);
  g_signal_connect_object (gtk_window_get_application (GTK_WINDOW (self)), "window-removed",
                           G_CALLBACK (on_window_removed), self, G_CONNECT_DEFAULT);
  update_banners (self);
}
