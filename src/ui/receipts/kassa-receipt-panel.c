#include "ui/receipts/kassa-receipt-panel.h"

#include "ui/receipts/kassa-receipt-picture.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define VALUE_KEY "kassa-receipt-value"

struct _KassaReceiptPanel
{
  GtkBox parent_instance;

  KassaReceiptEntry *entry;
  KassaReceiptPicture *picture;
  GtkWidget *split_button, *page_button;
  KassaAmount amount;
  KassaDate date;
};

G_DEFINE_FINAL_TYPE (KassaReceiptPanel, kassa_receipt_panel, GTK_TYPE_BOX)

static guint value_signal, split_signal;

static gboolean
on_get_child_position (GtkWidget *overlay, GObject *button, GdkRectangle *area)
{
  const KassaReceiptValue *value = g_object_get_data (button, VALUE_KEY);
  GtkPicture *picture = GTK_PICTURE (gtk_overlay_get_child (GTK_OVERLAY (overlay)));
  double ratio = gdk_paintable_get_intrinsic_aspect_ratio (gtk_picture_get_paintable (picture));
  double full_width = gtk_widget_get_width (overlay), full_height = gtk_widget_get_height (overlay);
  /* The picture is centred in the overlay, and keeps its aspect ratio. */
  double width = MIN (full_width, full_height * ratio), height = width / ratio;

  area->width = MAX (8, (int) (value->width * width));
  area->height = MAX (8, (int) (value->height * height) + 2);
  area->x = (int) ((full_width - area->width) / 2 + (value->x - 0.5) * width);
  area->y = (int) ((full_height - area->height) / 2 + (value->y - 0.5) * height);
  return TRUE;
}

static void
on_value_clicked (KassaReceiptPanel *self, GObject *button)
{
  g_signal_emit (self, value_signal, 0, g_object_get_data (button, VALUE_KEY));
}

static void
on_split_clicked (KassaReceiptPanel *self)
{
  g_signal_emit (self, split_signal, 0);
}

static void
on_next_page_clicked (KassaReceiptPanel *self)
{
  kassa_receipt_picture_set_page (self->picture, (kassa_receipt_picture_get_page (self->picture) + 1)
                                                     % kassa_receipt_picture_get_n_pages (self->picture));
}

static GtkWidget *
create_value_button (KassaReceiptPanel *self, KassaReceiptValue *value)
{
  /* Any currency with two decimals would do. */
  g_autofree char *text = value->date
                              ? kassa_day_format (value->date, FALSE)
                              : kassa_amount_format (value->amount, kassa_currency_lookup ("EUR", NULL), 0);
  /* Translators: %s is an amount or a date that is printed on a receipt. */
  g_autofree char *label = g_strdup_printf (_ ("Use %s"), text);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "tooltip-text", label, "focus-on-click", FALSE, NULL);

  kassa_set_accessible_label (button, label);
  gtk_widget_add_css_class (button, "receipt-value");
  g_object_set_data (G_OBJECT (button), VALUE_KEY, value);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_value_clicked), self);
  return button;
}

static void
on_picture_changed (KassaReceiptPanel *self)
{
  GtkOverlay *overlay = kassa_receipt_picture_get_overlay (self->picture);
  GArray *values = self->entry->unsaved->values;

  if (!overlay)
    return;
  g_signal_connect (overlay, "get-child-position", G_CALLBACK (on_get_child_position), NULL);
  for (guint i = 0; i < values->len; i++)
    {
      KassaReceiptValue *value = &g_array_index (values, KassaReceiptValue, i);

      if (value->page == kassa_receipt_picture_get_page (self->picture))
        gtk_overlay_add_overlay (overlay, create_value_button (self, value));
    }
  gtk_widget_set_visible (self->page_button, kassa_receipt_picture_get_n_pages (self->picture) > 1);
  kassa_receipt_panel_highlight (self, self->amount, self->date);
}

void
kassa_receipt_panel_highlight (KassaReceiptPanel *self, KassaAmount amount, KassaDate date)
{
  GtkWidget *overlay = GTK_WIDGET (kassa_receipt_picture_get_overlay (self->picture));

  self->amount = amount;
  self->date = date;
  for (GtkWidget *child = overlay ? gtk_widget_get_first_child (overlay) : NULL; child;
       child = gtk_widget_get_next_sibling (child))
    {
      const KassaReceiptValue *value = g_object_get_data (G_OBJECT (child), VALUE_KEY);

      if (value && (value->date ? value->date == date : value->amount == amount))
        gtk_widget_add_css_class (child, "selected");
      else
        gtk_widget_remove_css_class (child, "selected");
    }
}

void
kassa_receipt_panel_set_can_split (KassaReceiptPanel *self, gboolean can_split)
{
  gtk_widget_set_visible (self->split_button, can_split);
}

static void
kassa_receipt_panel_finalize (GObject *object)
{
  kassa_receipt_entry_unref (KASSA_RECEIPT_PANEL (object)->entry);

  G_OBJECT_CLASS (kassa_receipt_panel_parent_class)->finalize (object);
}

static void
kassa_receipt_panel_class_init (KassaReceiptPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_receipt_panel_finalize;
  value_signal = g_signal_new ("value-activated", KASSA_TYPE_RECEIPT_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  split_signal = g_signal_new ("split-activated", KASSA_TYPE_RECEIPT_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
}

static void
kassa_receipt_panel_init (KassaReceiptPanel *self)
{
}

static GtkWidget *
append_button (KassaReceiptPanel *self, const char *label, GCallback callback)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", label, "can-shrink", TRUE, "visible", FALSE, NULL);

  g_signal_connect_swapped (button, "clicked", callback, self);
  gtk_box_append (GTK_BOX (self), button);
  return button;
}

KassaReceiptPanel *
kassa_receipt_panel_new (KassaBook *book, KassaReceiptEntry *unsaved)
{
  KassaReceiptPanel *self =
      g_object_new (KASSA_TYPE_RECEIPT_PANEL, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  guint item_count = unsaved->unsaved->items->len;
  g_autofree char *split_label =
      g_strdup_printf (ngettext ("Split into %u Item", "Split into %u Items", item_count), item_count);

  self->entry = kassa_receipt_entry_ref (unsaved);
  self->picture = kassa_receipt_picture_new (book, unsaved, FALSE);
  kassa_receipt_picture_enable_overlay (self->picture);
  gtk_widget_set_vexpand (GTK_WIDGET (self->picture), TRUE);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->picture));
  self->page_button = append_button (self, _ ("Next Page"), G_CALLBACK (on_next_page_clicked));
  self->split_button = append_button (self, split_label, G_CALLBACK (on_split_clicked));
  g_signal_connect_swapped (self->picture, "changed", G_CALLBACK (on_picture_changed), self);
  return self;
}
