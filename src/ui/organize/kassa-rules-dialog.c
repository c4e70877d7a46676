#include "ui/organize/kassa-rules-dialog.h"

#include "store/kassa-queries.h"
#include "store/rules/kassa-rule-engine.h"
#include "ui/organize/kassa-rule-editor.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

struct _KassaRulesDialog
{
  KassaListDialog parent_instance;

  KassaRuleRun count; /* the book's write has it while `counting` */
  gboolean counting;
};

G_DEFINE_FINAL_TYPE (KassaRulesDialog, kassa_rules_dialog, KASSA_TYPE_LIST_DIALOG)

static void
on_add (KassaRulesDialog *self)
{
  kassa_rule_editor_open (kassa_context_find (self), NULL);
}

static void
on_confirmed (KassaRulesDialog *self)
{
  kassa_write_with_toast (self, _ ("Apply Rules"), _ ("Rules applied"), kassa_rules_run,
                          g_new0 (KassaRuleRun, 1), g_free);
}

static void
confirm_apply (KassaRulesDialog *self, guint count)
{
  AdwAlertDialog *alert = ADW_ALERT_DIALOG (adw_alert_dialog_new (
      NULL, _ ("The rules also replace payees and categories that you chose yourself. You can undo this.")));

  adw_alert_dialog_format_heading (alert, ngettext ("Change %'u Booking?", "Change %'u Bookings?", count),
                                   count);
  adw_alert_dialog_add_responses (alert, "close", _ ("_Cancel"), "apply", _ ("_Apply Rules"), NULL);
  adw_alert_dialog_set_response_appearance (alert, "apply", ADW_RESPONSE_SUGGESTED);
  adw_alert_dialog_set_default_response (alert, "apply");
  g_signal_connect_object (alert, "response::apply", G_CALLBACK (on_confirmed), self, G_CONNECT_SWAPPED);
  adw_dialog_present (ADW_DIALOG (alert), GTK_WIDGET (self));
}

static void
on_counted (GObject *book, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaRulesDialog) self = data;
  g_autoptr (GError) error = NULL;
  gboolean counted = kassa_book_write_finish (KASSA_BOOK (book), result, &error);

  self->counting = FALSE;
  if (!kassa_context_find (self))
    return;
  if (!counted)
    kassa_show_error (GTK_WIDGET (self), _ ("Nothing Was Changed"), error);
  else if (self->count.n_changed == 0)
    kassa_context_show_toast (kassa_context_find (self), _ ("The rules would change no booking"), NULL, NULL);
  else
    confirm_apply (self, self->count.n_changed);
}

static void
on_apply (KassaRulesDialog *self)
{
  if (self->counting)
    return;
  self->counting = TRUE;
  self->count = (KassaRuleRun){ .dry_run = TRUE };
  kassa_book_write_async (kassa_list_dialog_get_book (KASSA_LIST_DIALOG (self)), NULL, kassa_rules_run,
                          &self->count, NULL, on_counted, g_object_ref (self));
}

static KassaLine
kassa_rules_dialog_describe (KassaListDialog *self, gconstpointer row)
{
  KassaBook *book = kassa_list_dialog_get_book (self);

  return (KassaLine){ kassa_rule_describe_conditions (book, row), kassa_rule_describe_effects (book, row) };
}

static void
kassa_rules_dialog_activate (KassaListDialog *self, gconstpointer row)
{
  kassa_rule_editor_open (kassa_context_find (self), ((const KassaRule *) row)->id.text);
}

static void
kassa_rules_dialog_class_init (KassaRulesDialogClass *klass)
{
  KassaListDialogClass *list_class = KASSA_LIST_DIALOG_CLASS (klass);

  list_class->describe = kassa_rules_dialog_describe;
  list_class->activate = kassa_rules_dialog_activate;
}

static void
kassa_rules_dialog_init (KassaRulesDialog *self)
{
}

static void
add_tool (KassaListDialog *self, GtkWidget *tools, const char *label, GCallback callback)
{
  GtkWidget *button = gtk_button_new_with_mnemonic (label);

  g_signal_connect_swapped (button, "clicked", callback, self);
  gtk_box_append (GTK_BOX (tools), button);
}

void
kassa_rules_dialog_open (KassaContext *context)
{
  KassaListDialog *self = g_object_new (KASSA_TYPE_RULES_DIALOG, NULL);
  KassaBook *book = kassa_context_get_book (context);
  GtkWidget *tools =
      g_object_new (GTK_TYPE_BOX, "spacing", 6, "visible", !kassa_book_is_read_only (book), NULL);

  add_tool (self, tools, _ ("_Add Rule…"), G_CALLBACK (on_add));
  add_tool (self, tools, _ ("A_pply All…"), G_CALLBACK (on_apply));
  kassa_list_dialog_present (self, context, _ ("Rules"), tools);
  kassa_list_dialog_take_list (
      self, kassa_rule_list_new (book), "kassa-filter-symbolic", _ ("No Rules"),
      _ ("Imported bookings get the category that their payee usually has. Add a rule to decide for yourself."));
}
