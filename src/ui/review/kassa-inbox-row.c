#include "ui/review/kassa-inbox-row.h"

#include "model/kassa-text.h"
#include "store/review/kassa-inbox-answers.h"
#include "ui/review/kassa-review-focus.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-name-completion.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaInboxRow
{
  GtkListBoxRow parent_instance;

  GtkOrientable *layout;
  GtkImage *arrow;
  GtkLabel *title, *details, *amount, *target, *reason;
  GtkWidget *controls, *slot, *chip;
  KassaBadge *badge;

  GtkTreeListRow *tree_row;
  gboolean is_read_only;
  /* Both are made on first use. */
  GtkWidget *entry;
  KassaNameCompletion *completion;
};

typedef struct
{
  KassaInboxKey key;
  KassaInboxAction action;
  KassaInboxTarget target; /* owns only `name` */
} Answer;

enum
{
  PROP_NARROW = 1,
};

G_DEFINE_FINAL_TYPE (KassaInboxRow, kassa_inbox_row, GTK_TYPE_LIST_BOX_ROW)

static const KassaInboxItem *
get_item (KassaInboxRow *self)
{
  return kassa_get_followed_row (self);
}

static gboolean
write_answer (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Answer *answer = data;

  return kassa_inbox_answer_item (transaction, &answer->key, answer->action, &answer->target, &(guint){ 0 },
                                  error);
}

static void
free_answer (gpointer data)
{
  g_free (((Answer *) data)->target.name);
  g_free (data);
}

static void
submit_answer (KassaInboxRow *self, KassaInboxAction action, const KassaInboxTarget *target)
{
  const KassaInboxItem *item = get_item (self);
  Answer answer = { item->key, action, { target->category, target->account, g_strdup (target->name) } };
  g_autofree char *label = kassa_inbox_target_describe (target, item->key.is_inflow);
  /* Translators: a payee, and its category or transfer. */
  g_autofree char *toast = g_strdup_printf (_ ("%s → %s"), item->title, label ? label : _ ("No Category"));

  gtk_widget_grab_focus (GTK_WIDGET (self));
  kassa_review_write_answer (GTK_WIDGET (self), _ ("Answer in Review"), toast, write_answer,
                             g_memdup2 (&answer, sizeof answer), free_answer);
}

static GPtrArray *
list_targets (KassaInboxRow *self, const char *text)
{
  return kassa_inbox_complete_target (kassa_context_get_book (kassa_context_find (self)), get_item (self),
                                      text);
}

static GStrv
list_target_labels (GtkWidget *slot, const char *text)
{
  KassaInboxRow *self = KASSA_INBOX_ROW (gtk_widget_get_ancestor (slot, KASSA_TYPE_INBOX_ROW));
  g_autoptr (GPtrArray) targets = list_targets (self, text);
  GStrv labels = g_new0 (char *, targets->len + 1);

  for (guint i = 0; i < targets->len; i++)
    labels[i] = kassa_inbox_target_describe (targets->pdata[i], get_item (self)->key.is_inflow);
  return labels;
}

static void
close_entry (KassaInboxRow *self)
{
  if (!self->entry || !gtk_widget_get_visible (self->entry))
    return;
  gtk_widget_set_visible (self->entry, FALSE);
  gtk_widget_set_visible (self->chip, TRUE);
}

/* Text that is no target's label is the name of a new category. */
static void
on_entry_activated (KassaInboxRow *self)
{
  g_autofree char *text = kassa_text_collapse_spaces (gtk_editable_get_text (GTK_EDITABLE (self->entry)));
  g_autofree char *folded = kassa_text_fold (text);
  g_autoptr (GPtrArray) targets = list_targets (self, "");
  const KassaInboxTarget new_category = { .name = text }, *target = &new_category;

  for (guint i = 0; i < targets->len && target == &new_category; i++)
    {
      g_autofree char *label =
          kassa_inbox_target_describe (targets->pdata[i], get_item (self)->key.is_inflow);
      g_autofree char *folded_label = kassa_text_fold (label);

      if (g_str_equal (folded, folded_label))
        target = targets->pdata[i];
    }
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (*text)
    submit_answer (self, KASSA_INBOX_CORRECT, target);
}

static gboolean
on_entry_key_pressed (KassaInboxRow *self, guint key)
{
  return key == GDK_KEY_Escape && gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
ensure_entry (KassaInboxRow *self)
{
  if (self->entry)
    return;

  GtkEventController *keys = gtk_event_controller_key_new (), *focus = gtk_event_controller_focus_new ();

  self->entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Category or Account"), "width-chars", 1,
                              "max-width-chars", 1, "max-length", KASSA_MAX_NAME_LENGTH, NULL);
  kassa_set_accessible_label (self->entry, _ ("Category or Account"));
  gtk_widget_set_parent (self->entry, self->slot);
  self->completion = kassa_name_completion_new (self->slot, GTK_EDITABLE (self->entry));
  kassa_name_completion_set_func (self->completion, list_target_labels);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_entry_key_pressed), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (close_entry), self);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (on_entry_activated), self);
  gtk_widget_add_controller (self->controls, keys);
  gtk_widget_add_controller (self->entry, focus);
}

static void
open_entry (KassaInboxRow *self, const char *text)
{
  ensure_entry (self);
  gtk_widget_set_size_request (self->entry, -1, gtk_widget_get_height (self->slot));
  gtk_editable_set_text (GTK_EDITABLE (self->entry), text);
  gtk_widget_set_visible (self->chip, FALSE);
  gtk_widget_set_visible (self->entry, TRUE);
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->entry));
  gtk_editable_set_position (GTK_EDITABLE (self->entry), -1);
  kassa_name_completion_show_popover (self->completion);
}

static void
choose_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  open_entry (KASSA_INBOX_ROW (widget), "");
}

static void
accept_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaInboxRow *self = KASSA_INBOX_ROW (widget);
  const KassaInboxItem *item = get_item (self);

  if (item->reason)
    submit_answer (self, KASSA_INBOX_ACCEPT, &item->suggestion);
  else if (!item->has_mixed_lines)
    open_entry (self, "");
  else
    {
      gtk_tree_list_row_set_expanded (self->tree_row, TRUE);
      gtk_widget_grab_focus (gtk_widget_get_next_sibling (widget));
    }
}

static void
leave_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  submit_answer (KASSA_INBOX_ROW (widget), KASSA_INBOX_LEAVE, &(KassaInboxTarget){ 0 });
}

static gboolean
on_key_pressed (KassaInboxRow *self, guint key, guint keycode, GdkModifierType modifiers)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gunichar character = gdk_keyval_to_unicode (key);

  if (!gtk_widget_is_focus (widget) || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK)))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    {
      gboolean expands = (key == GDK_KEY_Right) == (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_LTR);

      gtk_tree_list_row_set_expanded (self->tree_row, expands && get_item (self)->line_count > 1);
      return GDK_EVENT_STOP;
    }
  if (key == GDK_KEY_space)
    {
      kassa_inbox_row_open_item (self);
      return GDK_EVENT_STOP;
    }
  if (self->is_read_only)
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    accept_action (widget, NULL, NULL);
  else if (key == GDK_KEY_Delete || key == GDK_KEY_KP_Delete)
    leave_action (widget, NULL, NULL);
  else if (g_unichar_isgraph (character))
    {
      char text[8] = "";

      g_unichar_to_utf8 (character, text);
      open_entry (self, text);
    }
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* The window activates the focused row for an Enter that on_key_pressed() did not get, such as before the
 * row's first frame. */
static void
kassa_inbox_row_activate (GtkListBoxRow *row)
{
  if (!KASSA_INBOX_ROW (row)->is_read_only)
    accept_action (GTK_WIDGET (row), NULL, NULL);
}

static const char *
describe_reason (const KassaInboxItem *item)
{
  switch (item->reason)
    {
    case KASSA_REASON_RECURRING:
      return _ ("Same amount as before");
    case KASSA_REASON_PAYEE:
      return item->key.category ? NULL : _ ("As for this payee before");
    case KASSA_REASON_SIMILAR:
      return _ ("Guessed from the text");
    default:
      return item->has_mixed_lines ? _ ("The bookings differ") : NULL;
    }
}

static void
update_arrow (KassaInboxRow *self)
{
  const KassaInboxItem *item = get_item (self);
  gboolean is_expanded = gtk_tree_list_row_get_expanded (self->tree_row);

  if (item && (item->line_count > 1 || is_expanded))
    {
      gtk_image_set_from_icon_name (self->arrow, is_expanded ? "pan-down-symbolic" : "pan-end-symbolic");
      gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED, is_expanded, -1);
    }
  else
    {
      gtk_image_clear (self->arrow);
      gtk_accessible_reset_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED);
    }
}

static void
show_item (GtkWidget *widget, gconstpointer data)
{
  KassaInboxRow *self = KASSA_INBOX_ROW (widget);
  const KassaInboxItem *item = data;
  gboolean is_line = item->key.booking != 0;
  g_autofree char *extent =
      item->line_count > 1
          ? g_strdup_printf (ngettext ("%'u booking", "%'u bookings", item->line_count), item->line_count)
          : kassa_day_format (item->date, FALSE);
  g_autofree char *title =
      is_line ? g_strjoin (" · ", extent, item->account_name, NULL) : g_strdup (item->title);
  g_autofree char *details = is_line ? g_strdup (item->text) : g_strjoin (" · ", extent, item->text, NULL);
  g_autofree char *amount = item->currency
                                ? kassa_amount_format (item->amount, item->currency,
                                                       KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS)
                                : g_strdup (_ ("Several currencies"));
  g_autofree char *target = item->reason
                                ? kassa_inbox_target_describe (&item->suggestion, item->key.is_inflow)
                                : g_strdup (_ ("Choose a Category…"));
  g_autofree char *summary = g_strjoin (", ", item->title, extent, amount, target, NULL);

  gtk_label_set_text (self->title, title);
  kassa_label_show_text (self->details, details);
  kassa_set_lazy_tooltip (self->details, item->text);
  gtk_label_set_text (self->amount, amount);
  kassa_set_css_class (self->amount, "success", item->key.is_inflow);
  gtk_label_set_text (self->target, target);
  kassa_label_show_text (self->reason, describe_reason (item));
  if (item->suggestion.account.text[0])
    kassa_badge_set_icon_name (self->badge, "kassa-transfer-symbolic");
  else
    kassa_badge_set_category (self->badge, item->suggestion.icon, item->suggestion.color);
  kassa_set_css_class (self->chip, "empty", !item->reason);
  kassa_set_css_class (self, "line", is_line);
  gtk_widget_action_set_enabled (widget, "inbox.accept", item->reason && !self->is_read_only);
  kassa_set_accessible_label (self->chip, target);
  kassa_set_accessible_label (self, summary);
  update_arrow (self);
}

static void
kassa_inbox_row_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, gtk_orientable_get_orientation (KASSA_INBOX_ROW (object)->layout)
                                  == GTK_ORIENTATION_VERTICAL);
}

static void
kassa_inbox_row_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  KassaInboxRow *self = KASSA_INBOX_ROW (object);
  gboolean is_narrow = g_value_get_boolean (value);

  gtk_orientable_set_orientation (self->layout,
                                  is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  kassa_set_css_class (self->layout, "narrow", is_narrow);
  gtk_widget_set_size_request (
      self->slot, is_narrow ? -1 : (int) adw_length_unit_to_px (ADW_LENGTH_UNIT_SP, 240, NULL), -1);
}

static void
kassa_inbox_row_dispose (GObject *object)
{
  KassaInboxRow *self = KASSA_INBOX_ROW (object);

  kassa_follow_item (self, NULL, NULL);
  g_clear_pointer (&self->completion, kassa_name_completion_free);
  g_clear_pointer (&self->entry, gtk_widget_unparent);
  if (self->tree_row)
    g_signal_handlers_disconnect_by_data (self->tree_row, self);
  g_clear_object (&self->tree_row);
  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (self), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_INBOX_ROW);

  G_OBJECT_CLASS (kassa_inbox_row_parent_class)->dispose (object);
}

static void
kassa_inbox_row_class_init (KassaInboxRowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = kassa_inbox_row_get_property;
  object_class->set_property = kassa_inbox_row_set_property;
  object_class->dispose = kassa_inbox_row_dispose;
  GTK_LIST_BOX_ROW_CLASS (klass)->activate = kassa_inbox_row_activate;

  g_object_class_install_property (
      object_class, PROP_NARROW,
      g_param_spec_boolean ("narrow", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_install_action (widget_class, "inbox.accept", NULL, accept_action);
  gtk_widget_class_install_action (widget_class, "inbox.choose", NULL, choose_action);
  gtk_widget_class_install_action (widget_class, "inbox.leave", NULL, leave_action);

  g_type_ensure (KASSA_TYPE_BADGE);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/review/kassa-inbox-row.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, layout);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, arrow);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, title);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, details);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, target);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, reason);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, controls);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, slot);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, chip);
  gtk_widget_class_bind_template_child (widget_class, KassaInboxRow, badge);
}

static void
kassa_inbox_row_init (KassaInboxRow *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

GtkWidget *
kassa_inbox_row_new (GtkTreeListRow *tree_row, gboolean is_read_only)
{
  KassaInboxRow *self = g_object_new (KASSA_TYPE_INBOX_ROW, NULL);
  g_autoptr (KassaItem) item = gtk_tree_list_row_get_item (tree_row);

  self->tree_row = g_object_ref (tree_row);
  self->is_read_only = is_read_only;
  gtk_widget_set_sensitive (self->controls, !is_read_only);
  g_signal_connect_swapped (tree_row, "notify::expanded", G_CALLBACK (update_arrow), self);
  kassa_follow_item (self, item, show_item);
  return GTK_WIDGET (self);
}

void
kassa_inbox_row_open_item (KassaInboxRow *self)
{
  gboolean is_expanded = gtk_tree_list_row_get_expanded (self->tree_row);

  if (is_expanded || get_item (self)->line_count > 1)
    gtk_tree_list_row_set_expanded (self->tree_row, !is_expanded);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.edit-booking", "s", get_item (self)->booking.text);
}
