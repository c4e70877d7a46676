#include "ui/organize/kassa-rule-editor.h"

#include "store/kassa-queries.h"
#include "store/rules/kassa-rule-engine.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-choice-row.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-name-row.h"
#include "ui/widgets/kassa-privacy-banner.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaRule *rule;
  int step; /* down the list */
  gboolean applies;
} Change;

struct _KassaRuleEditor
{
  KassaEditor parent_instance;

  GtkEditable *if_payee;
  GtkEditable *if_text;
  KassaChoiceRow *if_account;
  AdwComboRow *direction;
  KassaAmountRow *least;
  KassaAmountRow *most;
  GtkEditable *payee;
  GtkEditable *category;
  GtkEditable *tags;
  KassaChoiceRow *transfer;
  AdwSpinRow *position_row;
  AdwSwitchRow *applies;
  GtkWidget *delete_box;

  KassaBook *book;
  KassaRule *old;
  guint old_place;
  const KassaCurrency *currency;
};

G_DEFINE_FINAL_TYPE (KassaRuleEditor, kassa_rule_editor, KASSA_TYPE_EDITOR)

static void
change_free (gpointer change)
{
  kassa_rule_free (((Change *) change)->rule);
  g_free (change);
}

static gboolean
apply_changes (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Change *change = data;

  return kassa_rule_save (transaction, change->rule, error)
         && (change->step == 0
             || kassa_rule_shift (transaction, &(KassaRuleShift){ change->rule->id, change->step }, error))
         && (!change->applies || kassa_rules_run (transaction, &(KassaRuleRun){ change->rule->id }, error));
}

static void
set_currency (KassaRuleEditor *self, const KassaCurrency *currency)
{
  self->currency = currency;
  kassa_amount_row_set_currency (self->least, currency);
  kassa_amount_row_set_currency (self->most, currency);
}

static void
on_account_changed (KassaRuleEditor *self)
{
  set_currency (self,
                kassa_book_get_rule_currency (self->book, kassa_choice_row_get_id (self->if_account).text));
}

static gboolean
read_bound (KassaRuleEditor *self, KassaAmountRow *row, KassaAmount *amount)
{
  g_autoptr (GError) error = NULL;

  return kassa_amount_row_is_empty (row) || kassa_amount_row_get_amount (row, amount, &error)
         || kassa_editor_refuse (KASSA_EDITOR (self), row, error->message);
}

static void
kassa_rule_editor_save (KassaEditor *editor)
{
  KassaRuleEditor *self = KASSA_RULE_EDITOR (editor);
  g_autoptr (KassaRule) rule = kassa_rule_new ();

  if (!read_bound (self, self->least, &rule->least) || !read_bound (self, self->most, &rule->most))
    return;
  rule->id = self->old->id;
  rule->seen_fields = self->old->seen_fields ? json_object_ref (self->old->seen_fields) : NULL;
  rule->if_payee = g_strdup (gtk_editable_get_text (self->if_payee));
  rule->if_text = g_strdup (gtk_editable_get_text (self->if_text));
  rule->if_account = kassa_choice_row_get_id (self->if_account);
  rule->direction = adw_combo_row_get_selected (self->direction);
  rule->currency = self->currency;
  rule->payee = g_strdup (gtk_editable_get_text (self->payee));
  rule->category = g_strdup (gtk_editable_get_text (self->category));
  rule->tags = g_strdup (gtk_editable_get_text (self->tags));
  rule->transfer = kassa_choice_row_get_id (self->transfer);
  adw_spin_row_update (self->position_row);

  Change change = { g_steal_pointer (&rule),
                    (int) adw_spin_row_get_value (self->position_row) - (int) self->old_place,
                    adw_switch_row_get_active (self->applies) };
  kassa_editor_write (editor, self->old->seen_fields ? _ ("Edit Rule") : _ ("Add Rule"),
                      change.applies ? _ ("Rule saved and applied") : _ ("Rule saved"), apply_changes,
                      g_memdup2 (&change, sizeof change), change_free);
}

static void
kassa_rule_editor_delete (KassaEditor *editor)
{
  kassa_delete_with_toast (editor, _ ("Delete Rule"), _ ("Rule deleted"), KASSA_RECORD_RULE,
                           KASSA_RULE_EDITOR (editor)->old->id.text);
}

static void
kassa_rule_editor_dispose (GObject *object)
{
  KassaRuleEditor *self = KASSA_RULE_EDITOR (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_RULE_EDITOR);
  g_clear_pointer (&self->old, kassa_rule_free);
  g_clear_object (&self->book);

  G_OBJECT_CLASS (kassa_rule_editor_parent_class)->dispose (object);
}

static void
kassa_rule_editor_class_init (KassaRuleEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_rule_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_rule_editor_save;
  KASSA_EDITOR_CLASS (klass)->delete = kassa_rule_editor_delete;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_CHOICE_ROW);
  g_type_ensure (KASSA_TYPE_NAME_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/organize/kassa-rule-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, if_payee);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, if_text);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, if_account);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, direction);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, least);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, most);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, payee);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, category);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, tags);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, transfer);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, position_row);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, applies);
  gtk_widget_class_bind_template_child (widget_class, KassaRuleEditor, delete_box);
  gtk_widget_class_bind_template_callback (widget_class, on_account_changed);
}

static void
kassa_rule_editor_init (KassaRuleEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_name (KassaRuleEditor *self, GtkEditable *row, KassaRecordType type, const char *name)
{
  gtk_editable_set_text (row, name ? name : "");
  kassa_name_row_set_source (KASSA_NAME_ROW (row), self->book, type);
}

static void
show_account (KassaChoiceRow *row, KassaBook *book, const char *none, const KassaId *account)
{
  kassa_choice_row_fill (row, book, KASSA_RECORD_ACCOUNT, (const char *[]){ none, NULL });
  kassa_choice_row_choose (row, book, account, 0);
}

static void
show_item (KassaRuleEditor *self, KassaBook *book)
{
  g_autoptr (GPtrArray) rules = kassa_book_load_rules (book);
  guint index = 0;

  while (index < rules->len
         && !g_str_equal (((KassaRule *) rules->pdata[index])->id.text, self->old->id.text))
    index++;
  self->old_place = index + 1;

  guint n_places = MAX (rules->len, self->old_place);
  adw_spin_row_set_range (self->position_row, 1, n_places);
  adw_spin_row_set_value (self->position_row, self->old_place);
  gtk_widget_set_visible (GTK_WIDGET (self->position_row), n_places > 1);
}

/* Takes `rule`. */
static void
present_editor (KassaContext *context, KassaRule *rule)
{
  KassaRuleEditor *self = g_object_new (KASSA_TYPE_RULE_EDITOR, NULL);
  KassaBook *book = kassa_context_get_book (context);

  self->book = g_object_ref (kassa_context_get_book (context));
  self->old = rule;
  gtk_editable_set_text (self->if_payee, rule->if_payee ? rule->if_payee : "");
  gtk_editable_set_text (self->if_text, rule->if_text ? rule->if_text : "");
  show_account (self->if_account, book, _ ("Any"), &rule->if_account);
  adw_combo_row_set_selected (self->direction, rule->direction);
  set_currency (self,
                rule->currency ? rule->currency : kassa_book_get_rule_currency (book, rule->if_account.text));
  if (rule->least)
    kassa_amount_row_set_amount (self->least, rule->least);
  if (rule->most)
    kassa_amount_row_set_amount (self->most, rule->most);
  show_name (self, self->payee, KASSA_RECORD_PAYEE, rule->payee);
  show_name (self, self->category, KASSA_RECORD_CATEGORY, rule->category);
  show_name (self, self->tags, KASSA_RECORD_TAG, rule->tags);
  show_account (self->transfer, book, _ ("None"), &rule->transfer);
  show_item (self, book);
  gtk_widget_set_visible (self->delete_box, rule->seen_fields != NULL);
  kassa_privacy_banner_add (KASSA_EDITOR (self), book, KASSA_RECORD_RULE, rule->id);
  kassa_editor_present (KASSA_EDITOR (self), context, !rule->seen_fields);
}

void
kassa_rule_editor_open (KassaContext *context, const char *id)
{
  g_autoptr (GError) error = NULL;
  KassaRule *rule =
      id ? kassa_book_load_rule (kassa_context_get_book (context), id, &error) : kassa_rule_new ();

  if (rule)
    present_editor (context, rule);
  else
    kassa_show_error (GTK_WIDGET (context), _ ("Could Not Open the Rule"), error);
}

void
kassa_rule_editor_open_for_booking (KassaContext *context, const char *booking)
{
  g_autoptr (GError) error = NULL;
  KassaRule *rule = kassa_rule_propose (kassa_context_get_book (context), booking, &error);

  if (rule)
    present_editor (context, rule);
  else
    kassa_show_error (GTK_WIDGET (context), _ ("Could Not Open the Booking"), error);
}
