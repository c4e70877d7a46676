#include "ui/widgets/kassa-name-row.h"

#include "ui/widgets/kassa-name-completion.h"

struct _KassaNameRow
{
  AdwEntryRow parent_instance;

  KassaNameCompletion *completion;
};

G_DEFINE_FINAL_TYPE (KassaNameRow, kassa_name_row, ADW_TYPE_ENTRY_ROW)

static void
kassa_name_row_dispose (GObject *object)
{
  g_clear_pointer (&KASSA_NAME_ROW (object)->completion, kassa_name_completion_free);

  G_OBJECT_CLASS (kassa_name_row_parent_class)->dispose (object);
}

static void
kassa_name_row_class_init (KassaNameRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = kassa_name_row_dispose;
}

static void
kassa_name_row_init (KassaNameRow *self)
{
  self->completion = kassa_name_completion_new (GTK_WIDGET (self), GTK_EDITABLE (self));
}

void
kassa_name_row_set_source (KassaNameRow *self, KassaBook *book, KassaRecordType type)
{
  kassa_name_completion_set_source (self->completion, book, type);
}
