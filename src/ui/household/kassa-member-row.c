#include "ui/household/kassa-member-row.h"

#include "ui/sharing/kassa-book-sync.h"
#include "ui/sharing/kassa-requests.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaMemberRow
{
  AdwActionRow parent_instance;

  AdwAvatar *avatar;
  GtkWidget *menu_button;
};

G_DEFINE_FINAL_TYPE (KassaMemberRow, kassa_member_row, ADW_TYPE_ACTION_ROW)

static void
member_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const KassaMember *member = kassa_get_followed_row (widget);
  KassaContext *context = kassa_context_find (widget);

  if (g_str_equal (name, "member.remove"))
    kassa_request_removal (context, member);
  else if (g_str_equal (name, "member.reset-password"))
    kassa_request_password_reset (context, member);
  else
    kassa_request_role (context, member, kassa_role_from_string (name + strlen ("member.make-")));
}

static void
update_menu (KassaMemberRow *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const KassaMember *member = kassa_get_followed_row (self);
  KassaContext *context = kassa_context_find (self);
  KassaBookSync *sync = context ? kassa_book_sync_find (context) : NULL;

  if (!member || !sync)
    return;

  const KassaSyncState *sharing = kassa_book_sync_get_sharing (sync);
  gboolean manages = sharing->role == KASSA_ROLE_OWNER && !sharing->ended;
  gboolean hosts = kassa_book_sync_is_hosted (sync);

  gtk_widget_action_set_enabled (widget, "member.make-editor", manages && member->role != KASSA_ROLE_EDITOR);
  gtk_widget_action_set_enabled (widget, "member.make-viewer", manages && member->role != KASSA_ROLE_VIEWER);
  gtk_widget_action_set_enabled (widget, "member.make-owner", manages);
  gtk_widget_action_set_enabled (widget, "member.remove", manages);
  gtk_widget_action_set_enabled (widget, "member.reset-password", hosts);
  gtk_widget_set_visible (self->menu_button, !member->is_me && (manages || hosts));
}

static void
kassa_member_row_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (kassa_member_row_parent_class)->root (widget);

  update_menu (KASSA_MEMBER_ROW (widget));
}

static void
kassa_member_row_dispose (GObject *object)
{
  kassa_follow_item (object, NULL, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_MEMBER_ROW);

  G_OBJECT_CLASS (kassa_member_row_parent_class)->dispose (object);
}

static void
kassa_member_row_class_init (KassaMemberRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_member_row_dispose;
  widget_class->root = kassa_member_row_root;

  gtk_widget_class_install_action (widget_class, "member.make-editor", NULL, member_action);
  gtk_widget_class_install_action (widget_class, "member.make-viewer", NULL, member_action);
  gtk_widget_class_install_action (widget_class, "member.make-owner", NULL, member_action);
  gtk_widget_class_install_action (widget_class, "member.reset-password", NULL, member_action);
  gtk_widget_class_install_action (widget_class, "member.remove", NULL, member_action);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/household/kassa-member-row.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaMemberRow, avatar);
  gtk_widget_class_bind_template_child (widget_class, KassaMemberRow, menu_button);
}

static void
kassa_member_row_init (KassaMemberRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_member_row_show (GtkWidget *widget, gconstpointer data)
{
  KassaMemberRow *self = KASSA_MEMBER_ROW (widget);
  const KassaMember *member = data;
  g_autofree char *subtitle =
      g_strjoin (" · ", kassa_role_describe (member->role), member->is_me ? _ ("You") : NULL, NULL);
  g_autofree char *manage = g_strdup_printf (_ ("Manage %s"), member->email);

  g_object_set (self, "title", member->email, "subtitle", subtitle, NULL);
  adw_avatar_set_text (self->avatar, member->email);
  gtk_widget_set_tooltip_text (self->menu_button, manage);
  update_menu (self);
}
