#include "ui/budget/kassa-move-editor.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaMoveEditor
{
  KassaEditor parent_instance;

  KassaAmountRow *amount;
  AdwComboRow *from;
  AdwComboRow *to;

  KassaBudgetPeriod period;
  const KassaCurrency *currency;
  GArray *ids; /* the KassaId of each choice; the first is empty */
};

typedef struct
{
  KassaId from, to;
  KassaBudgetPeriod period;
  KassaAmount amount;
} Move;

G_DEFINE_FINAL_TYPE (KassaMoveEditor, kassa_move_editor, KASSA_TYPE_EDITOR)

static gboolean
write_move (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Move *move = data;

  return kassa_budget_move (transaction, move->from.text, move->to.text, move->period, move->amount, error);
}

static void
kassa_move_editor_save (KassaEditor *editor)
{
  KassaMoveEditor *self = KASSA_MOVE_EDITOR (editor);
  Move move = { g_array_index (self->ids, KassaId, adw_combo_row_get_selected (self->from)),
                g_array_index (self->ids, KassaId, adw_combo_row_get_selected (self->to)), self->period };
  g_autoptr (GError) error = NULL;

  if (!kassa_amount_row_get_amount (self->amount, &move.amount, &error))
    {
      kassa_editor_refuse (editor, self->amount, error->message);
      return;
    }

  g_autofree char *toast = kassa_format_with_amount (_ ("%s moved"), move.amount, self->currency);
  kassa_editor_write (editor, _ ("Move Money"), toast, write_move, g_memdup2 (&move, sizeof move), g_free);
}

static void
add_choice (KassaMoveEditor *self, GtkStringList *labels, KassaId id, const char *name, KassaAmount left)
{
  g_autofree char *amount = kassa_amount_format (left, self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  gtk_string_list_take (labels, g_strjoin (" · ", name, amount, NULL));
  g_array_append_val (self->ids, id);
}

static guint
find_choice (KassaMoveEditor *self, const char *id)
{
  for (guint i = 0; i < self->ids->len; i++)
    if (g_strcmp0 (g_array_index (self->ids, KassaId, i).text, id) == 0)
      return i;
  return 0;
}

static void
kassa_move_editor_dispose (GObject *object)
{
  KassaMoveEditor *self = KASSA_MOVE_EDITOR (object);

  g_clear_pointer (&self->ids, g_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_MOVE_EDITOR);

  G_OBJECT_CLASS (kassa_move_editor_parent_class)->dispose (object);
}

static void
kassa_move_editor_class_init (KassaMoveEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_move_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_move_editor_save;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-move-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaMoveEditor, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaMoveEditor, from);
  gtk_widget_class_bind_template_child (widget_class, KassaMoveEditor, to);
}

static void
kassa_move_editor_init (KassaMoveEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->ids = g_array_new (FALSE, FALSE, sizeof (KassaId));
}

void
kassa_move_editor_open (KassaContext *context, KassaBudgetPeriod period, const char *from, const char *to,
                        KassaAmount amount)
{
  KassaMoveEditor *self = g_object_new (KASSA_TYPE_MOVE_EDITOR, NULL);
  KassaBook *book = kassa_context_get_book (context);
  g_autoptr (KassaBudgetSheet) sheet = kassa_book_load_budget_sheet (book, period.first_day);
  GPtrArray *rows = sheet->rows;
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  self->period = period;
  self->currency = kassa_book_get_currency (book);
  add_choice (self, labels, (KassaId){ "" }, _ ("Unassigned"), sheet->funds.unassigned);
  for (guint i = 0; i < rows->len; i++)
    {
      const KassaBudgetRow *row = rows->pdata[i];

      if (row->takes_money)
        add_choice (self, labels, row->category.id, row->category.name, row->left);
    }
  g_object_set (self->from, "model", labels, "selected", find_choice (self, from), NULL);
  g_object_set (self->to, "model", labels, "selected", find_choice (self, to), NULL);
  if (!from && !to && self->ids->len > 1)
    adw_combo_row_set_selected (amount < 0 ? self->from : self->to, 1);

  kassa_amount_row_set_currency (self->amount, self->currency);
  if (amount != 0)
    kassa_amount_row_set_amount (self->amount, ABS (amount));
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
