#include "ui/organize/kassa-list-dialog.h"

#include "model/kassa-text.h"
#include "store/kassa-queries.h"
#include "ui/widgets/kassa-rows.h"
#include "ui/widgets/kassa-type-ahead.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkBox *tools;
  GtkEditable *search;
  GtkStack *stack;
  GtkWidget *scroller;
  GtkListView *list_view;
  GtkWidget *empty;
  GtkWidget *no_results;

  KassaBook *book;
  GtkFilterListModel *matches;
  char *search_text;
} KassaListDialogPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (KassaListDialog, kassa_list_dialog, ADW_TYPE_DIALOG)

#define PRIVATE(self) ((KassaListDialogPrivate *) kassa_list_dialog_get_instance_private (self))

static void
line_clear (KassaLine *line)
{
  g_free (line->title);
  g_free (line->subtitle);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaLine, line_clear)

static char *
line_to_string (const KassaLine *line)
{
  return g_strjoin (", ", line->title, line->subtitle, NULL);
}

static gboolean
is_editable (KassaListDialog *self)
{
  return !kassa_book_is_read_only (PRIVATE (self)->book);
}

static gboolean
item_matches (gpointer item, gpointer self)
{
  const char *search_text = PRIVATE (self)->search_text;

  if (!search_text || !*search_text)
    return TRUE;

  g_auto (KassaLine) line = KASSA_LIST_DIALOG_GET_CLASS (self)->describe (self, kassa_item_get_row (item));
  g_autofree char *text = line_to_string (&line);
  g_autofree char *folded = kassa_text_fold_for_search (text);
  return strstr (folded, search_text) != NULL;
}

static void
update_stack (KassaListDialog *self)
{
  KassaListDialogPrivate *priv = PRIVATE (self);

  gtk_stack_set_visible_child (priv->stack, g_list_model_get_n_items (G_LIST_MODEL (priv->matches)) > 0
                                                ? priv->scroller
                                            : priv->search_text && *priv->search_text ? priv->no_results
                                                                                      : priv->empty);
}

static void
on_search_changed (KassaListDialog *self)
{
  KassaListDialogPrivate *priv = PRIVATE (self);

  g_free (priv->search_text);
  priv->search_text = kassa_text_fold_for_search (gtk_editable_get_text (priv->search));
  gtk_filter_changed (gtk_filter_list_model_get_filter (priv->matches), GTK_FILTER_CHANGE_DIFFERENT);
  update_stack (self);
}

static void
on_activate (KassaListDialog *self, guint position)
{
  g_autoptr (KassaItem) item = g_list_model_get_item (G_LIST_MODEL (PRIVATE (self)->matches), position);

  if (item && is_editable (self))
    KASSA_LIST_DIALOG_GET_CLASS (self)->activate (self, kassa_item_get_row (item));
}

static void
on_button_clicked (GtkListItem *item)
{
  on_activate (g_object_get_data (G_OBJECT (item), "dialog"), gtk_list_item_get_position (item));
}

static void
show_line (GtkWidget *box, gconstpointer row)
{
  GtkListItem *item = g_object_get_data (G_OBJECT (box), "item");
  KassaListDialog *self = g_object_get_data (G_OBJECT (item), "dialog");
  g_auto (KassaLine) line = KASSA_LIST_DIALOG_GET_CLASS (self)->describe (self, row);
  g_autofree char *text = line_to_string (&line);
  GtkWidget *warning = gtk_widget_get_first_child (box);
  GtkWidget *labels = gtk_widget_get_next_sibling (warning);

  gtk_widget_set_visible (warning, line.warns);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (labels)), line.title);
  kassa_label_show_text (GTK_LABEL (gtk_widget_get_last_child (labels)), line.subtitle);
  gtk_list_item_set_accessible_label (item, text);
}

static GtkWidget *
label_new (const char *const *css_classes)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "single-line-mode",
                       TRUE, "css-classes", css_classes, NULL);
}

static GtkWidget *
icon_new (const char *name, const char *css_class)
{
  return g_object_new (GTK_TYPE_IMAGE, "icon-name", name, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                       "css-classes", (const char *[]){ css_class, NULL }, NULL);
}

static void
on_setup (KassaListDialog *self, GtkListItem *item)
{
  const char *verb = KASSA_LIST_DIALOG_GET_CLASS (self)->verb;
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkBox *labels = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2,
                                 "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_box_append (labels, label_new (NULL));
  gtk_box_append (labels, label_new ((const char *[]){ "caption", "dimmed", NULL }));
  gtk_box_append (box, icon_new ("dialog-warning-symbolic", "warning"));
  gtk_box_append (box, GTK_WIDGET (labels));
  if (is_editable (self) && verb)
    {
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ (verb), "valign", GTK_ALIGN_CENTER, NULL);

      g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_button_clicked), item);
      gtk_box_append (box, button);
    }
  else if (is_editable (self))
    gtk_box_append (box, icon_new ("document-edit-symbolic", "dimmed"));
  g_object_set_data (G_OBJECT (box), "item", item);
  g_object_set_data (G_OBJECT (item), "dialog", self);
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
on_bind (KassaListDialog *self, GtkListItem *item)
{
  kassa_follow_item (gtk_list_item_get_child (item), gtk_list_item_get_item (item), show_line);
}

static void
on_unbind (KassaListDialog *self, GtkListItem *item)
{
  kassa_follow_item (gtk_list_item_get_child (item), NULL, NULL);
}

static void
kassa_list_dialog_dispose (GObject *object)
{
  KassaListDialogPrivate *priv = PRIVATE (KASSA_LIST_DIALOG (object));

  if (priv->matches)
    {
      g_signal_handlers_disconnect_by_data (priv->matches, object);
      gtk_filter_list_model_set_model (priv->matches, NULL);
    }
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_LIST_DIALOG);
  g_clear_object (&priv->matches);
  g_clear_object (&priv->book);
  g_clear_pointer (&priv->search_text, g_free);

  G_OBJECT_CLASS (kassa_list_dialog_parent_class)->dispose (object);
}

static void
kassa_list_dialog_class_init (KassaListDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_list_dialog_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/organize/kassa-list-dialog.ui");
  gtk_widget_class_bind_template_child_private (widget_class, KassaListDialog, tools);
  gtk_widget_class_bind_template_child_private (widget_class, KassaListDialog, search);
  gtk_widget_class_bind_template_child_private (widget_class, KassaListDialog, stack);
  gtk_widget_class_bind_template_child_private (widget_class, KassaListDialog, scroller);
  gtk_widget_class_bind_template_child_private (widget_class, KassaListDialog, list_view);
  gtk_widget_class_bind_template_child_private (widget_class, KassaListDialog, empty);
  gtk_widget_class_bind_template_child_private (widget_class, KassaListDialog, no_results);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_unbind);
  gtk_widget_class_bind_template_callback (widget_class, adw_dialog_close);
}

static void
kassa_list_dialog_init (KassaListDialog *self)
{
  KassaListDialogPrivate *priv = PRIVATE (self);

  gtk_widget_init_template (GTK_WIDGET (self));
  priv->matches =
      gtk_filter_list_model_new (NULL, GTK_FILTER (gtk_custom_filter_new (item_matches, self, NULL)));
  g_signal_connect_swapped (priv->matches, "items-changed", G_CALLBACK (update_stack), self);

  g_autoptr (GtkNoSelection) model = gtk_no_selection_new (G_LIST_MODEL (g_object_ref (priv->matches)));
  gtk_list_view_set_model (priv->list_view, GTK_SELECTION_MODEL (model));
}

void
kassa_list_dialog_present (KassaListDialog *self, KassaContext *context, const char *title, GtkWidget *tool)
{
  KassaListDialogPrivate *priv = PRIVATE (self);

  priv->book = g_object_ref (kassa_context_get_book (context));
  if (tool)
    gtk_box_append (priv->tools, tool);
  gtk_list_view_set_single_click_activate (priv->list_view, !KASSA_LIST_DIALOG_GET_CLASS (self)->verb);
  adw_dialog_set_title (ADW_DIALOG (self), title);
  kassa_set_accessible_label (self, title);
  kassa_set_accessible_label (priv->list_view, title);
  kassa_context_dismiss_toast (context);
  kassa_type_ahead_present (ADW_DIALOG (self), GTK_WINDOW (context));
}

void
kassa_list_dialog_take_list (KassaListDialog *self, GListModel *list, const char *icon_name,
                             const char *title, const char *description)
{
  KassaListDialogPrivate *priv = PRIVATE (self);

  g_object_set (priv->empty, "icon-name", icon_name, "title", title, "description", description, NULL);
  gtk_filter_list_model_set_model (priv->matches, list);
  g_object_unref (list);
  update_stack (self);
}

KassaBook *
kassa_list_dialog_get_book (KassaListDialog *self)
{
  return PRIVATE (self)->book;
}
