#include "ui/widgets/kassa-rows.h"

#include "ui/widgets/kassa-first-layout.h"

#include <glib/gi18n.h>

#define DATA_KEY "kassa-follower"
#define TOOLTIP_KEY "kassa-tooltip"

typedef struct
{
  GtkWidget *widget;
  KassaItem *item;
  KassaShowFunc show;
} Follower;

typedef struct
{
  GType row_type;
  KassaShowFunc show;
} Binding;

static void
on_item_changed (KassaItem *item, Follower *follower)
{
  follower->show (follower->widget, kassa_item_get_row (item));
}

static void
follower_free (gpointer data)
{
  Follower *follower = data;

  g_signal_handlers_disconnect_by_data (follower->item, follower);
  g_object_unref (follower->item);
  g_free (follower);
}

static GtkWidget *
create_row (gpointer item, gpointer data)
{
  const Binding *binding = data;
  GtkWidget *row = g_object_new (binding->row_type, NULL);

  kassa_follow_item (row, item, binding->show);
  return row;
}

static gboolean
test_item (gpointer item, gpointer data)
{
  gboolean (*test) (gconstpointer row) = data;

  return test (kassa_item_get_row (item));
}

static void
refilter_list (GtkFilter *filter)
{
  gtk_filter_changed (filter, GTK_FILTER_CHANGE_DIFFERENT);
}

void
kassa_follow_item (gpointer widget, KassaItem *item, KassaShowFunc show)
{
  Follower *follower = item ? g_new (Follower, 1) : NULL;

  if (follower)
    {
      *follower = (Follower){ widget, g_object_ref (item), show };
      g_signal_connect (item, "changed", G_CALLBACK (on_item_changed), follower);
    }
  g_object_set_data_full (widget, DATA_KEY, follower, follower ? follower_free : NULL);
  if (follower)
    on_item_changed (item, follower);
}

KassaItem *
kassa_get_followed_item (gpointer widget)
{
  const Follower *follower = g_object_get_data (widget, DATA_KEY);

  return follower ? follower->item : NULL;
}

gconstpointer
kassa_get_followed_row (gpointer widget)
{
  KassaItem *item = kassa_get_followed_item (widget);

  return item ? kassa_item_get_row (item) : NULL;
}

void
kassa_list_box_bind (GtkListBox *box, GListModel *model, GType row_type, KassaShowFunc show)
{
  Binding binding = { row_type, show };

  gtk_list_box_bind_model (box, model, create_row, g_memdup2 (&binding, sizeof binding), g_free);
}

GListModel *
kassa_filter_rows (GListModel *list, gboolean (*test) (gconstpointer row))
{
  GtkFilter *filter = GTK_FILTER (gtk_custom_filter_new (test_item, test, NULL));

  g_signal_connect_object (list, "reloaded", G_CALLBACK (refilter_list), filter, G_CONNECT_SWAPPED);
  return G_LIST_MODEL (gtk_filter_list_model_new (g_object_ref (list), filter));
}

void
kassa_label_show_text (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text && *text);
}

void
kassa_label_show_amount (GtkLabel *label, KassaAmount amount, const KassaCurrency *currency)
{
  g_autofree char *text = kassa_amount_format (amount, currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  gtk_label_set_text (label, text);
}

const char *
kassa_status_get_icon_name (KassaStatus status)
{
  return kassa_status_is_failed (status) ? "dialog-warning-symbolic" : "kassa-waiting-symbolic";
}

const char *
kassa_status_get_label (KassaStatus status)
{
  return kassa_status_is_failed (status) ? _ ("Refused by the server") : _ ("Waiting to be sent");
}

const char *
kassa_image_show_status (GtkImage *image, KassaStatus status)
{
  gboolean failed = kassa_status_is_failed (status);
  const char *text = kassa_status_get_label (status);

  gtk_widget_set_visible (GTK_WIDGET (image), status != KASSA_STATUS_SYNCED);
  if (status == KASSA_STATUS_SYNCED)
    return NULL;
  gtk_image_set_from_icon_name (image, kassa_status_get_icon_name (status));
  gtk_widget_set_tooltip_text (GTK_WIDGET (image), text);
  gtk_widget_set_css_classes (GTK_WIDGET (image), (const char *[]){ failed ? "error" : "dimmed", NULL });
  return text;
}

char *
kassa_format_with_amount (const char *format, KassaAmount amount, const KassaCurrency *currency)
{
  g_autofree char *text = kassa_amount_format (amount, currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  return g_strdup_printf (format, text);
}

void
kassa_set_css_class (gpointer widget, const char *css_class, gboolean present)
{
  if (present)
    gtk_widget_add_css_class (widget, css_class);
  else
    gtk_widget_remove_css_class (widget, css_class);
}

void
kassa_set_accessible_label (gpointer accessible, const char *label)
{
  gtk_accessible_update_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

static void
create_menu_popover (GtkMenuButton *button, gpointer model)
{
  if (!gtk_menu_button_get_menu_model (button))
    gtk_menu_button_set_menu_model (button, model);
}

void
kassa_menu_button_set_lazy_model (GtkMenuButton *button, GMenuModel *model)
{
  gtk_menu_button_set_create_popup_func (button, create_menu_popover, g_object_ref (model), g_object_unref);
}

static gboolean
on_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, g_object_get_data (G_OBJECT (widget), TOOLTIP_KEY));
  return TRUE;
}

void
kassa_set_lazy_tooltip (gpointer widget, const char *text)
{
  gboolean has_text = text && *text;

  g_object_set_data_full (widget, TOOLTIP_KEY, g_strdup (text), g_free);
  if (has_text && !gtk_widget_get_has_tooltip (widget))
    g_signal_connect (widget, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  else if (!has_text)
    g_signal_handlers_disconnect_by_func (widget, on_query_tooltip, NULL);
  gtk_widget_set_has_tooltip (widget, has_text);
}

void
kassa_type_left_to_right (gpointer editable, gboolean at_end)
{
  gboolean mirrored = gtk_widget_get_direction (editable) == GTK_TEXT_DIR_RTL;

  gtk_widget_set_direction (GTK_WIDGET (gtk_editable_get_delegate (editable)), GTK_TEXT_DIR_LTR);
  gtk_editable_set_alignment (editable, at_end != mirrored ? 1 : 0);
}

void
kassa_allocate_at_least (GtkWidget *child, int x, int y, int width, int height)
{
  GtkRequisition minimum;

  gtk_widget_get_preferred_size (child, &minimum, NULL);
  gtk_widget_size_allocate (
      child, &(GtkAllocation){ x, y, MAX (width, minimum.width), MAX (height, minimum.height) }, -1);
}

/* Setting the width also makes the dialog measure its height. */
static void
measure_dialog (AdwDialog *dialog, GdkFrameClock *clock)
{
  g_signal_handlers_disconnect_by_func (clock, measure_dialog, dialog);
  adw_dialog_set_content_width (dialog, adw_dialog_get_content_width (dialog));
}

void
kassa_present_dialog (AdwDialog *dialog, GtkWidget *parent)
{
  double width = adw_length_unit_to_px (ADW_LENGTH_UNIT_SP, adw_dialog_get_content_width (dialog), NULL);
  GdkFrameClock *clock = parent ? gtk_widget_get_frame_clock (parent) : NULL;
  GtkWidget *content = adw_dialog_get_child (dialog);

  kassa_preset_style_classes (content, (int) width);
  /* GTK styles new widgets after a frame's update phase, and discards any earlier measurement. So the dialog
   * does not see `content` until then. */
  gtk_widget_set_visible (content, !clock);
  adw_dialog_set_content_width (dialog, (int) width);
  adw_dialog_present (dialog, parent);
  gtk_widget_set_visible (content, TRUE);
  if (clock)
    g_signal_connect_object (clock, "update", G_CALLBACK (measure_dialog), dialog,
                             G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
