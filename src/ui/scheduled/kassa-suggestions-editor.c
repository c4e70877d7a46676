#include "ui/scheduled/kassa-suggestions-editor.h"

#include "store/book/kassa-item.h"
#include "store/forecast/kassa-recurring.h"
#include "ui/scheduled/kassa-schedule-row.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaSuggestionsEditor
{
  KassaEditor parent_instance;

  GtkListBox *list;
  AdwSwitchRow *automatic;

  GPtrArray *findings; /* KassaFinding, one for each row */
};

G_DEFINE_FINAL_TYPE (KassaSuggestionsEditor, kassa_suggestions_editor, KASSA_TYPE_EDITOR)

typedef struct
{
  GPtrArray *findings;
  gboolean *accepted;
  gboolean automatic;
} Decision;

static void
decision_free (gpointer data)
{
  Decision *self = data;

  g_ptr_array_unref (self->findings);
  g_free (self->accepted);
  g_free (self);
}

static gboolean
write_decision (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Decision *decision = data;

  for (guint i = 0; i < decision->findings->len; i++)
    if (!(decision->accepted[i]
              ? kassa_finding_accept (transaction, decision->findings->pdata[i], decision->automatic, error)
              : kassa_finding_ignore (transaction, decision->findings->pdata[i], error)))
      return FALSE;
  return TRUE;
}

static void
kassa_suggestions_editor_save (KassaEditor *editor)
{
  KassaSuggestionsEditor *self = KASSA_SUGGESTIONS_EDITOR (editor);
  Decision *decision = g_new (Decision, 1);
  guint count = 0;

  *decision = (Decision){ g_ptr_array_ref (self->findings), g_new (gboolean, self->findings->len),
                          adw_switch_row_get_active (self->automatic) };
  for (guint i = 0; i < self->findings->len; i++)
    {
      AdwActionRow *row = ADW_ACTION_ROW (gtk_list_box_get_row_at_index (self->list, (int) i));

      decision->accepted[i] =
          gtk_check_button_get_active (GTK_CHECK_BUTTON (adw_action_row_get_activatable_widget (row)));
      count += decision->accepted[i];
    }

  g_autofree char *toast =
      g_strdup_printf (ngettext ("%u schedule added", "%u schedules added", count), count);
  kassa_editor_write (editor, _ ("Add Schedules"), toast, write_decision, decision, decision_free);
}

static void
kassa_suggestions_editor_dispose (GObject *object)
{
  KassaSuggestionsEditor *self = KASSA_SUGGESTIONS_EDITOR (object);

  g_clear_pointer (&self->findings, g_ptr_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SUGGESTIONS_EDITOR);

  G_OBJECT_CLASS (kassa_suggestions_editor_parent_class)->dispose (object);
}

static void
kassa_suggestions_editor_class_init (KassaSuggestionsEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_suggestions_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_suggestions_editor_save;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/kassa/ui/scheduled/kassa-suggestions-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaSuggestionsEditor, list);
  gtk_widget_class_bind_template_child (widget_class, KassaSuggestionsEditor, automatic);
}

static void
kassa_suggestions_editor_init (KassaSuggestionsEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->findings = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_finding_free);
}

static GtkWidget *
create_row (const KassaFinding *finding)
{
  KassaFigureRow *row = g_object_new (KASSA_TYPE_FIGURE_ROW, NULL);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "active", TRUE, "valign", GTK_ALIGN_CENTER,
                                   "focusable", FALSE, NULL);
  g_autofree char *rule = kassa_recurrence_describe (&finding->series.rule);
  g_autofree char *accounts = kassa_describe_accounts (finding->account_name, finding->to_account_name);
  g_autofree char *day = kassa_day_format (finding->next_date, FALSE);
  g_autofree char *next = g_strdup_printf (_ ("Next: %s"), day);
  g_autofree char *details =
      g_strjoin (" · ", accounts, rule, next, finding->series.varies ? _ ("Amount varies") : NULL, NULL);

  kassa_figure_row_set_text (row, finding->title, details);
  kassa_figure_row_set_amount (row, finding->series.amount, finding->currency, TRUE);
  kassa_set_accessible_label (check, finding->title);
  adw_action_row_add_prefix (ADW_ACTION_ROW (row), check);
  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (row), check);
  return GTK_WIDGET (row);
}

void
kassa_suggestions_editor_open (KassaContext *context, GListModel *suggestions)
{
  KassaSuggestionsEditor *self = g_object_new (KASSA_TYPE_SUGGESTIONS_EDITOR, NULL);

  for (guint i = 0; i < g_list_model_get_n_items (suggestions); i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (suggestions, i);

      g_ptr_array_add (self->findings, kassa_finding_copy (kassa_item_get_row (item)));
      gtk_list_box_append (self->list, create_row (kassa_item_get_row (item)));
    }
  adw_dialog_set_focus (ADW_DIALOG (self), GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
  kassa_editor_present (KASSA_EDITOR (self), context, TRUE);
}
