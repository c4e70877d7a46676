#include "ui/budget/kassa-category-editor.h"

#include "store/kassa-queries.h"
#include "ui/budget/kassa-target-form.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-privacy-banner.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaCategoryEditor
{
  KassaEditor parent_instance;

  GtkEditable *name;
  KassaBadge *badge;
  GtkEditable *group;
  GtkMenuButton *groups;
  AdwSwitchRow *income;
  GtkEditable *note;
  KassaTargetForm *target;
  AdwSwitchRow *archived;
  GtkFlowBox *colors;
  GtkFlowBox *icons;
  GtkWidget *delete_box;

  KassaCategory category; /* with the name that it had, and the look that is chosen */
  KassaCategory seen;
  KassaBudgetPolicy seen_policy;
};

typedef struct
{
  KassaCategory entered, seen;
  KassaBudgetPolicy entered_policy, seen_policy;
} Edit;

G_DEFINE_FINAL_TYPE (KassaCategoryEditor, kassa_category_editor, KASSA_TYPE_EDITOR)

static void
read_choice (GtkFlowBox *box, const KassaLook *looks, char **word)
{
  g_autoptr (GList) selected = gtk_flow_box_get_selected_children (box);

  if (selected)
    g_set_str (word, looks[gtk_flow_box_child_get_index (selected->data)].word);
}

static void
update_look (KassaCategoryEditor *self)
{
  if (!self->colors || !self->icons || !self->badge)
    return;
  read_choice (self->colors, kassa_category_colors, &self->category.color);
  read_choice (self->icons, kassa_category_icons, &self->category.icon);
  kassa_badge_set_category (self->badge, self->category.icon, self->category.color);
  kassa_set_tint (self->icons, self->category.color);
}

static void
add_choice (GtkFlowBox *box, const KassaLook *look, const char *icon_name, const char *chosen)
{
  GtkWidget *image = g_object_new (GTK_TYPE_IMAGE, "icon-name", icon_name, "accessible-role",
                                   GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkWidget *child = g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", image, "tooltip-text", _ (look->label),
                                   "halign", GTK_ALIGN_CENTER, NULL);

  kassa_set_accessible_label (child, _ (look->label));
  gtk_flow_box_append (box, child);
  if (g_strcmp0 (look->word, chosen) == 0)
    gtk_flow_box_select_child (box, GTK_FLOW_BOX_CHILD (child));
}

static void
add_choices (KassaCategoryEditor *self)
{
  for (int i = 0; kassa_category_colors[i].word; i++)
    {
      add_choice (self->colors, &kassa_category_colors[i], "object-select-symbolic", self->category.color);
      kassa_set_tint (gtk_flow_box_get_child_at_index (self->colors, i), kassa_category_colors[i].word);
    }
  for (const KassaLook *look = kassa_category_icons; look->word; look++)
    {
      g_autofree char *icon_name = kassa_category_icon_name (look->word);

      add_choice (self->icons, look, icon_name, self->category.icon);
    }
  update_look (self);
}

static void
add_groups (KassaCategoryEditor *self, KassaBook *book)
{
  g_autoptr (GPtrArray) categories = kassa_book_load_categories (book);
  g_autoptr (GMenu) menu = g_menu_new ();
  const char *last = NULL;

  for (guint i = 0; i < categories->len; i++)
    {
      const KassaCategory *category = categories->pdata[i];

      if (category->income || !category->group || g_strcmp0 (category->group, last) == 0)
        continue;

      g_autoptr (GString) label = g_string_new (category->group);
      g_string_replace (label, "_", "__", 0);

      g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "category.group", "s", category->group);
      g_menu_append_item (menu, item);
      last = category->group;
    }
  gtk_menu_button_set_menu_model (self->groups, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->groups), last != NULL);
}

static void
group_action (GtkWidget *widget, const char *name, GVariant *group)
{
  gtk_editable_set_text (KASSA_CATEGORY_EDITOR (widget)->group, g_variant_get_string (group, NULL));
}

static void
edit_free (gpointer data)
{
  Edit *edit = data;

  kassa_category_clear (&edit->entered);
  kassa_category_clear (&edit->seen);
  g_free (edit);
}

static gboolean
save_category (KassaTransaction *transaction, gpointer data, GError **error)
{
  Edit *edit = data;
  const KassaBudgetPolicy *entered = &edit->entered_policy, *seen = &edit->seen_policy;
  const char *id = edit->entered.id.text;

  return kassa_category_save_changes (transaction, &edit->entered, edit->seen.id.text[0] ? &edit->seen : NULL,
                                      error)
         && (entered->rollover == seen->rollover
             || kassa_budget_set_rollover (transaction, id, 0, entered->rollover, error))
         && (kassa_target_equal (&entered->target, &seen->target)
             || kassa_budget_set_target (transaction, id, 0, &entered->target, error));
}

static void
kassa_category_editor_save (KassaEditor *editor)
{
  KassaCategoryEditor *self = KASSA_CATEGORY_EDITOR (editor);
  KassaCategory entered = {
    .id = self->category.id,
    .name = (char *) gtk_editable_get_text (self->name),
    .group = (char *) gtk_editable_get_text (self->group),
    .income = adw_switch_row_get_active (self->income),
    .icon = self->category.icon,
    .color = self->category.color,
    .note = (char *) gtk_editable_get_text (self->note),
    .archived = adw_switch_row_get_active (self->archived),
  };
  KassaBudgetPolicy policy = self->seen_policy;

  if (!entered.income && !kassa_target_form_read (self->target, editor, &policy))
    return;

  Edit *edit = g_new (Edit, 1);
  edit->entered_policy = policy;
  edit->seen_policy = self->seen_policy;
  kassa_category_copy (&edit->entered, &entered);
  kassa_category_copy (&edit->seen, &self->seen);
  kassa_editor_write (editor, entered.id.text[0] ? _ ("Edit Category") : _ ("Add Category"),
                      entered.archived && !self->seen.archived ? _ ("Category archived") : NULL,
                      save_category, edit, edit_free);
}

static void
kassa_category_editor_delete (KassaEditor *editor)
{
  const KassaCategory *category = &KASSA_CATEGORY_EDITOR (editor)->category;
  g_autofree char *toast = g_strdup_printf (_ ("“%s” deleted"), category->name);

  kassa_delete_with_toast (editor, _ ("Delete Category"), toast, KASSA_RECORD_CATEGORY, category->id.text);
}

static void
kassa_category_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_CATEGORY_EDITOR);
  kassa_category_clear (&KASSA_CATEGORY_EDITOR (object)->category);
  kassa_category_clear (&KASSA_CATEGORY_EDITOR (object)->seen);

  G_OBJECT_CLASS (kassa_category_editor_parent_class)->dispose (object);
}

static void
kassa_category_editor_class_init (KassaCategoryEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_category_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_category_editor_save;
  KASSA_EDITOR_CLASS (klass)->delete = kassa_category_editor_delete;

  gtk_widget_class_install_action (widget_class, "category.group", "s", group_action);

  g_type_ensure (KASSA_TYPE_BADGE);
  g_type_ensure (KASSA_TYPE_TARGET_FORM);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-category-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, name);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, badge);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, group);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, groups);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, income);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, note);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, target);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, archived);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, colors);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, icons);
  gtk_widget_class_bind_template_child (widget_class, KassaCategoryEditor, delete_box);
  gtk_widget_class_bind_template_callback (widget_class, update_look);
}

static void
kassa_category_editor_init (KassaCategoryEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_category (KassaCategoryEditor *self, const KassaCategory *category)
{
  kassa_category_copy (&self->seen, category);
  adw_dialog_set_title (ADW_DIALOG (self), _ ("Edit Category"));
  gtk_editable_set_text (self->name, category->name);
  gtk_editable_set_text (self->group, category->group ? category->group : "");
  adw_switch_row_set_active (self->income, category->income);
  gtk_editable_set_text (self->note, category->note ? category->note : "");
  adw_switch_row_set_active (self->archived, category->archived);
  gtk_widget_set_visible (self->delete_box, TRUE);
}

void
kassa_category_editor_open_at (KassaContext *context, const KassaCategory *category, KassaCategoryField field)
{
  KassaCategoryEditor *self = g_object_new (KASSA_TYPE_CATEGORY_EDITOR, NULL);
  KassaBook *book = kassa_context_get_book (context);

  kassa_category_copy (&self->category,
                       category ? category : &(KassaCategory){ .icon = "tag", .color = "blue" });
  if (category)
    {
      show_category (self, category);
      self->seen_policy = kassa_book_get_budget_policy (book, category->id.text, kassa_date_today ());
    }
  kassa_target_form_show (self->target, book, &self->seen_policy);
  add_groups (self, book);
  add_choices (self);
  if (field != KASSA_CATEGORY_FIELD_NAME)
    adw_dialog_set_focus (ADW_DIALOG (self), field == KASSA_CATEGORY_FIELD_NOTE
                                                 ? GTK_WIDGET (self->note)
                                                 : kassa_target_form_enable_target (self->target));
  kassa_privacy_banner_add (KASSA_EDITOR (self), book, KASSA_RECORD_CATEGORY, self->category.id);
  kassa_editor_present (KASSA_EDITOR (self), context, !category);
}

void
kassa_category_editor_open (KassaContext *context, const KassaCategory *category)
{
  kassa_category_editor_open_at (context, category, KASSA_CATEGORY_FIELD_NAME);
}
