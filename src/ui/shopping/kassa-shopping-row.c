#include "ui/shopping/kassa-shopping-row.h"

#include "store/shopping/kassa-shopping.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaShoppingRow
{
  GtkListBoxRow parent_instance;

  GtkCheckButton *check;
  GtkLabel *name;
  GtkImage *status;
  GtkWidget *remove;
};

G_DEFINE_FINAL_TYPE (KassaShoppingRow, kassa_shopping_row, GTK_TYPE_LIST_BOX_ROW)

typedef struct
{
  KassaId id;
  gboolean done;
} Tick;

static gboolean
write_tick (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Tick *tick = data;

  return kassa_shopping_tick (transaction, tick->id.text, tick->done, error);
}

static void
on_toggled (KassaShoppingRow *self)
{
  const KassaShoppingItem *item = kassa_get_followed_row (self);
  Tick tick = { item->id, gtk_check_button_get_active (self->check) };

  kassa_write_with_toast (self, tick.done ? _ ("Tick Item") : _ ("Untick Item"), NULL, write_tick,
                          g_memdup2 (&tick, sizeof tick), g_free);
}

static void
remove_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const KassaShoppingItem *item = kassa_get_followed_row (widget);
  g_autofree char *toast = g_strdup_printf (_ ("Removed “%s”"), item->name);

  if (!gtk_widget_get_visible (KASSA_SHOPPING_ROW (widget)->remove))
    return;
  kassa_delete_with_toast (widget, _ ("Remove Item"), toast, KASSA_RECORD_SHOPPING_ITEM, item->id.text);
}

static void
kassa_shopping_row_dispose (GObject *object)
{
  kassa_follow_item (object, NULL, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SHOPPING_ROW);

  G_OBJECT_CLASS (kassa_shopping_row_parent_class)->dispose (object);
}

static void
kassa_shopping_row_class_init (KassaShoppingRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_shopping_row_dispose;

  gtk_widget_class_install_action (widget_class, "item.remove", NULL, remove_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Delete, 0, "item.remove", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/shopping/kassa-shopping-row.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingRow, check);
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingRow, name);
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingRow, status);
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingRow, remove);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
}

static void
kassa_shopping_row_init (KassaShoppingRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_shopping_row_show (GtkWidget *widget, gconstpointer data)
{
  KassaShoppingRow *self = KASSA_SHOPPING_ROW (widget);
  const KassaShoppingItem *item = data;
  const char *status = kassa_image_show_status (self->status, item->status);
  g_autofree char *state = g_strdup_printf (item->done ? _ ("%s, bought") : "%s", item->name);
  g_autofree char *label = g_strjoin (", ", state, status, NULL);

  g_signal_handlers_block_by_func (self->check, on_toggled, self);
  gtk_check_button_set_active (self->check, item->done);
  g_signal_handlers_unblock_by_func (self->check, on_toggled, self);
  gtk_label_set_text (self->name, item->name);
  kassa_set_css_class (self->name, "bought", item->done);
  kassa_set_accessible_label (self->check, item->name);
  kassa_set_accessible_label (self, label);

  gtk_widget_set_visible (self->remove, !item->read_only);
  gtk_widget_set_sensitive (GTK_WIDGET (self->check), !item->read_only);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (self), !item->read_only);
}

void
kassa_shopping_row_toggle (KassaShoppingRow *self)
{
  gtk_check_button_set_active (self->check, !gtk_check_button_get_active (self->check));
}
