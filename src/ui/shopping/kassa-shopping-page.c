#include "ui/shopping/kassa-shopping-page.h"

#include "model/kassa-text.h"
#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/shopping/kassa-shopping-row.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaShoppingPage
{
  AdwBin parent_instance;

  GtkEntry *entry;
  GtkStack *stack;
  GtkWidget *empty;
  GtkWidget *scroller;
  GtkListBox *list;
  GtkActionBar *trip;

  KassaBook *book;
  GListModel *items;
};

G_DEFINE_FINAL_TYPE (KassaShoppingPage, kassa_shopping_page, ADW_TYPE_BIN)

static gboolean
write_item (KassaTransaction *transaction, gpointer name, GError **error)
{
  return kassa_shopping_add (transaction, name, NULL, error);
}

static gboolean
write_clearing (KassaTransaction *transaction, gpointer ids, GError **error)
{
  return kassa_shopping_clear (transaction, ids, error);
}

static gboolean
clear_booked (KassaTransaction *transaction, const KassaDraft *booking, gpointer ids, GError **error)
{
  return write_clearing (transaction, ids, error);
}

static void
add_item (KassaShoppingPage *self)
{
  g_autofree char *name = kassa_text_collapse_spaces (gtk_editable_get_text (GTK_EDITABLE (self->entry)));

  gtk_editable_set_text (GTK_EDITABLE (self->entry), "");
  if (name && *name)
    kassa_write_with_toast (self, _ ("Add Item"), NULL, write_item, g_steal_pointer (&name), g_free);
}

static void
clear_ticked (KassaShoppingPage *self)
{
  kassa_write_with_toast (self, _ ("Clear Ticked Items"), _ ("Ticked items cleared"), write_clearing,
                          kassa_book_list_ticked_items (self->book, NULL), (GDestroyNotify) g_strfreev);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
book_trip (KassaShoppingPage *self)
{
  KassaDraft *draft = kassa_draft_new ();
  GStrv ids = kassa_book_list_ticked_items (self->book, &draft->note);

  /* The button goes away with the items, so the dialog must hand the focus back elsewhere. */
  gtk_widget_grab_focus (GTK_WIDGET (self));
  kassa_booking_editor_open_draft (kassa_context_find (self), draft, clear_booked, ids,
                                   (GDestroyNotify) g_strfreev);
}

static void
on_row_activated (GtkListBox *list, KassaShoppingRow *row)
{
  kassa_shopping_row_toggle (row);
}

static void
update_view (KassaShoppingPage *self)
{
  g_auto (GStrv) ticked = kassa_book_list_ticked_items (self->book, NULL);

  gtk_stack_set_visible_child (self->stack,
                               g_list_model_get_n_items (self->items) > 0 ? self->scroller : self->empty);
  gtk_action_bar_set_revealed (self->trip, ticked[0] && gtk_widget_get_visible (GTK_WIDGET (self->entry)));
}

static gboolean
kassa_shopping_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (KASSA_SHOPPING_PAGE (widget)->entry));
}

static void
kassa_shopping_page_dispose (GObject *object)
{
  KassaShoppingPage *self = KASSA_SHOPPING_PAGE (object);

  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SHOPPING_PAGE);
  g_clear_object (&self->items);
  g_clear_object (&self->book);

  G_OBJECT_CLASS (kassa_shopping_page_parent_class)->dispose (object);
}

static void
kassa_shopping_page_class_init (KassaShoppingPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_shopping_page_dispose;
  widget_class->grab_focus = kassa_shopping_page_grab_focus;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/shopping/kassa-shopping-page.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingPage, entry);
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingPage, stack);
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingPage, empty);
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingPage, list);
  gtk_widget_class_bind_template_child (widget_class, KassaShoppingPage, trip);
  gtk_widget_class_bind_template_callback (widget_class, add_item);
  gtk_widget_class_bind_template_callback (widget_class, clear_ticked);
  gtk_widget_class_bind_template_callback (widget_class, book_trip);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
kassa_shopping_page_init (KassaShoppingPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_entry_set_max_length (self->entry, KASSA_MAX_NAME_LENGTH);
}

GtkWidget *
kassa_shopping_page_new (KassaBook *book)
{
  KassaShoppingPage *self = g_object_new (KASSA_TYPE_SHOPPING_PAGE, NULL);

  self->book = g_object_ref (book);
  self->items = kassa_shopping_list_new (book);
  gtk_widget_set_visible (GTK_WIDGET (self->entry), !kassa_book_is_read_only (book));
  kassa_list_box_bind (self->list, self->items, KASSA_TYPE_SHOPPING_ROW, kassa_shopping_row_show);
  g_signal_connect_object (self->items, "reloaded", G_CALLBACK (update_view), self, G_CONNECT_SWAPPED);
  update_view (self);
  return GTK_WIDGET (self);
}
