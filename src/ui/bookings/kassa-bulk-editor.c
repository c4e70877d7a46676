#include "ui/bookings/kassa-bulk-editor.h"

#include "model/kassa-text.h"
#include "store/bookings/kassa-bulk-edit.h"
#include "ui/widgets/kassa-choice-row.h"
#include "ui/widgets/kassa-date-row.h"
#include "ui/widgets/kassa-name-row.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaSelection *selection;
  KassaBulkEdit edit;
  GPtrArray *texts; /* owns those of `edit` */
  gboolean unlock;
} Change;

struct _KassaBulkEditor
{
  KassaEditor parent_instance;

  KassaNameRow *category;
  KassaNameRow *payee;
  KassaNameRow *added_tags;
  KassaNameRow *removed_tags;
  KassaChoiceRow *account;
  KassaDateRow *date;
  AdwSwitchRow *unlock;

  GtkWidget *page;
  KassaSelection *selection;
};

G_DEFINE_FINAL_TYPE (KassaBulkEditor, kassa_bulk_editor, KASSA_TYPE_EDITOR)

static void
change_clear (Change *change)
{
  kassa_selection_free (change->selection);
  g_ptr_array_unref (change->texts);
}

static void
change_free (gpointer change)
{
  change_clear (change);
  g_free (change);
}

static gboolean
apply_changes (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Change *change = data;
  g_auto (GStrv) ids = kassa_selection_list_for_write (change->selection, transaction);

  return kassa_bulk_edit (transaction, (const char *const *) ids, &change->edit, change->unlock, error);
}

static void
update_unlock (KassaBulkEditor *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->unlock),
                          kassa_choice_row_get_id (self->account).text[0]
                              || *gtk_editable_get_text (GTK_EDITABLE (self->date)));
}

/* NULL for an empty row. */
static const char *
read_name (Change *change, KassaNameRow *row)
{
  char *text = kassa_text_collapse_spaces (gtk_editable_get_text (GTK_EDITABLE (row)));

  g_ptr_array_add (change->texts, text);
  return *text ? text : NULL;
}

static void
kassa_bulk_editor_save (KassaEditor *editor)
{
  KassaBulkEditor *self = KASSA_BULK_EDITOR (editor);
  Change change = { .edit.account = kassa_choice_row_get_id (self->account),
                    .unlock = adw_switch_row_get_active (self->unlock) };

  if (!kassa_editor_read_optional_date (editor, self->date, &change.edit.date))
    return;
  change.selection = kassa_selection_copy (self->selection);
  change.texts = g_ptr_array_new_with_free_func (g_free);
  change.edit.category = read_name (&change, self->category);
  change.edit.payee = read_name (&change, self->payee);
  change.edit.added_tags = read_name (&change, self->added_tags);
  change.edit.removed_tags = read_name (&change, self->removed_tags);

  const KassaBulkEdit *edit = &change.edit;
  if (!edit->category && !edit->payee && !edit->added_tags && !edit->removed_tags && !edit->account.text[0]
      && !edit->date)
    {
      kassa_editor_refuse (editor, self->category, _ ("Fill in what should change"));
      change_clear (&change);
      return;
    }
  gtk_widget_activate_action (self->page, "bookings.end-selection", NULL);
  kassa_editor_write (editor, _ ("Edit Bookings"), _ ("Bookings changed"), apply_changes,
                      g_memdup2 (&change, sizeof change), change_free);
}

static void
kassa_bulk_editor_dispose (GObject *object)
{
  KassaBulkEditor *self = KASSA_BULK_EDITOR (object);

  g_clear_object (&self->page);
  g_clear_pointer (&self->selection, kassa_selection_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BULK_EDITOR);

  G_OBJECT_CLASS (kassa_bulk_editor_parent_class)->dispose (object);
}

static void
kassa_bulk_editor_class_init (KassaBulkEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_bulk_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_bulk_editor_save;

  g_type_ensure (KASSA_TYPE_CHOICE_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  g_type_ensure (KASSA_TYPE_NAME_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/bookings/kassa-bulk-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBulkEditor, category);
  gtk_widget_class_bind_template_child (widget_class, KassaBulkEditor, payee);
  gtk_widget_class_bind_template_child (widget_class, KassaBulkEditor, added_tags);
  gtk_widget_class_bind_template_child (widget_class, KassaBulkEditor, removed_tags);
  gtk_widget_class_bind_template_child (widget_class, KassaBulkEditor, account);
  gtk_widget_class_bind_template_child (widget_class, KassaBulkEditor, date);
  gtk_widget_class_bind_template_child (widget_class, KassaBulkEditor, unlock);
  gtk_widget_class_bind_template_callback (widget_class, update_unlock);
}

static void
kassa_bulk_editor_init (KassaBulkEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_bulk_editor_open (GtkWidget *page, const KassaSelection *selection)
{
  KassaContext *context = kassa_context_find (page);
  KassaBook *book = kassa_context_get_book (context);
  KassaBulkEditor *self = g_object_new (KASSA_TYPE_BULK_EDITOR, NULL);

  self->page = g_object_ref (page);
  self->selection = kassa_selection_copy (selection);
  kassa_name_row_set_source (self->category, book, KASSA_RECORD_CATEGORY);
  kassa_name_row_set_source (self->payee, book, KASSA_RECORD_PAYEE);
  kassa_name_row_set_source (self->added_tags, book, KASSA_RECORD_TAG);
  kassa_name_row_set_source (self->removed_tags, book, KASSA_RECORD_TAG);
  kassa_choice_row_fill (self->account, book, KASSA_RECORD_ACCOUNT,
                         (const char *[]){ _ ("Unchanged"), NULL });
  kassa_date_row_set_optional (self->date, 0);
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
