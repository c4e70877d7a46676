#include "ui/sharing/kassa-sync-indicator.h"

#include "ui/sharing/kassa-sync-status.h"
#include "ui/widgets/kassa-rows.h"

struct _KassaSyncIndicator
{
  AdwBin parent_instance;

  GtkMenuButton *opener;
  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *caption;
  GtkLabel *explanation;
  GtkWidget *keyring_note;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (KassaSyncIndicator, kassa_sync_indicator, ADW_TYPE_BIN)

static void
update_view (KassaSyncIndicator *self, KassaBookSync *sync)
{
  g_auto (KassaSyncStatus) status = kassa_sync_status_describe (sync);
  g_autofree char *spoken = g_strjoin (", ", status.title, status.caption, NULL);

  gtk_image_set_from_icon_name (self->icon, status.icon);
  gtk_label_set_text (self->title, status.title);
  kassa_label_show_text (self->caption, status.caption);
  kassa_set_accessible_label (self->opener, spoken);
  kassa_set_css_class (self, "attention", status.needs_attention);

  gtk_label_set_text (self->explanation, status.explanation);
  gtk_widget_set_visible (self->keyring_note, kassa_book_sync_lacks_keyring (sync));
  gtk_button_set_label (self->button, status.button);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->button), status.action);
}

static void
close_popover (KassaSyncIndicator *self)
{
  gtk_menu_button_popdown (self->opener);
}

static void
kassa_sync_indicator_dispose (GObject *object)
{
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SYNC_INDICATOR);

  G_OBJECT_CLASS (kassa_sync_indicator_parent_class)->dispose (object);
}

static void
kassa_sync_indicator_class_init (KassaSyncIndicatorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_sync_indicator_dispose;

  gtk_widget_class_set_css_name (widget_class, "syncindicator");
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/sharing/kassa-sync-indicator.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaSyncIndicator, opener);
  gtk_widget_class_bind_template_child (widget_class, KassaSyncIndicator, icon);
  gtk_widget_class_bind_template_child (widget_class, KassaSyncIndicator, title);
  gtk_widget_class_bind_template_child (widget_class, KassaSyncIndicator, caption);
  gtk_widget_class_bind_template_child (widget_class, KassaSyncIndicator, explanation);
  gtk_widget_class_bind_template_child (widget_class, KassaSyncIndicator, keyring_note);
  gtk_widget_class_bind_template_child (widget_class, KassaSyncIndicator, button);
  gtk_widget_class_bind_template_callback (widget_class, close_popover);
}

static void
kassa_sync_indicator_init (KassaSyncIndicator *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
kassa_sync_indicator_new (KassaBookSync *sync)
{
  KassaSyncIndicator *self = g_object_new (KASSA_TYPE_SYNC_INDICATOR, NULL);

  g_signal_connect_object (sync, "changed", G_CALLBACK (update_view), self, G_CONNECT_SWAPPED);
  update_view (self, sync);
  return GTK_WIDGET (self);
}
