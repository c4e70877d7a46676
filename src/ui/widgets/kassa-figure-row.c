#include "ui/widgets/kassa-figure-row.h"

#include "ui/widgets/kassa-rows.h"

#define AVATAR_SIZE 36

struct _KassaFigureRow
{
  AdwActionRow parent_instance;

  GtkLabel *amount;
  /* Each is NULL until it is used. */
  KassaBadge *badge;
  AdwAvatar *avatar;
  GtkWidget *button;
};

G_DEFINE_FINAL_TYPE (KassaFigureRow, kassa_figure_row, ADW_TYPE_ACTION_ROW)

static void
kassa_figure_row_dispose (GObject *object)
{
  KassaFigureRow *self = KASSA_FIGURE_ROW (object);

  kassa_follow_item (self, NULL, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_FIGURE_ROW);

  G_OBJECT_CLASS (kassa_figure_row_parent_class)->dispose (object);
}

static void
kassa_figure_row_class_init (KassaFigureRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_figure_row_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/widgets/kassa-figure-row.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaFigureRow, amount);
}

static void
kassa_figure_row_init (KassaFigureRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_figure_row_set_text (KassaFigureRow *self, const char *title, const char *subtitle)
{
  g_object_set (self, "title", title, "subtitle", subtitle ? subtitle : "", NULL);
}

void
kassa_figure_row_set_amount (KassaFigureRow *self, KassaAmount amount, const KassaCurrency *currency,
                             gboolean with_plus)
{
  g_autofree char *text = kassa_amount_format (
      amount, currency, KASSA_AMOUNT_FORMAT_SYMBOL | (with_plus ? KASSA_AMOUNT_FORMAT_PLUS : 0));
  g_autofree char *label =
      g_strjoin (", ", adw_preferences_row_get_title (ADW_PREFERENCES_ROW (self)), text, NULL);

  kassa_label_show_text (self->amount, text);
  kassa_set_css_class (self->amount, "success", with_plus && amount > 0);
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  kassa_set_accessible_label (self, label);
}

void
kassa_figure_row_set_person (KassaFigureRow *self, const char *name)
{
  if (!self->avatar)
    {
      self->avatar = g_object_new (ADW_TYPE_AVATAR, "size", AVATAR_SIZE, "show-initials", TRUE,
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      adw_action_row_add_prefix (ADW_ACTION_ROW (self), GTK_WIDGET (self->avatar));
    }
  adw_avatar_set_text (self->avatar, name);
}

KassaBadge *
kassa_figure_row_show_badge (KassaFigureRow *self)
{
  if (!self->badge)
    {
      self->badge = g_object_new (KASSA_TYPE_BADGE, NULL);
      adw_action_row_add_prefix (ADW_ACTION_ROW (self), GTK_WIDGET (self->badge));
    }
  return self->badge;
}

void
kassa_figure_row_set_button (KassaFigureRow *self, const char *icon_name, const char *label,
                             const char *action, const char *target)
{
  if (!self->button)
    {
      GtkWidget *amount = GTK_WIDGET (self->amount);

      self->button = g_object_new (GTK_TYPE_BUTTON, "sensitive", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
      g_object_bind_property (self->button, "sensitive", self->button, "visible", G_BINDING_SYNC_CREATE);
      gtk_box_insert_child_after (GTK_BOX (gtk_widget_get_parent (amount)), self->button, amount);
    }
  if (icon_name)
    g_object_set (self->button, "icon-name", icon_name, "tooltip-text", label, "has-frame", FALSE, NULL);
  else
    gtk_button_set_label (GTK_BUTTON (self->button), label);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->button), "s", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->button), action);
}

void
kassa_figure_row_set_action (KassaFigureRow *self, const char *action, const char *target)
{
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (self), TRUE);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self), "s", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self), action);
}
