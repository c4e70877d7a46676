#include "store/book/kassa-undo-step.h"

static void
entry_clear (gpointer data)
{
  KassaUndoEntry *entry = data;

  g_free (entry->old);
  g_free (entry->written);
}

KassaUndoStep *
kassa_undo_step_new (const char *label)
{
  KassaUndoStep *self = g_new (KassaUndoStep, 1);

  self->label = g_strdup (label);
  self->entries = g_array_new (FALSE, FALSE, sizeof (KassaUndoEntry));
  g_array_set_clear_func (self->entries, entry_clear);
  self->successions = g_array_new (FALSE, FALSE, sizeof (KassaUndoSuccession));
  return self;
}

void
kassa_undo_step_free (KassaUndoStep *self)
{
  g_free (self->label);
  g_array_unref (self->entries);
  g_array_unref (self->successions);
  g_free (self);
}

const char *
kassa_undo_step_get_label (const KassaUndoStep *self)
{
  return self->label;
}

gboolean
kassa_undo_step_is_empty (const KassaUndoStep *self)
{
  return self->entries->len == 0;
}

void
kassa_undo_step_note_create (KassaUndoStep *self, const KassaRecord *record, const char *fields)
{
  if (kassa_record_type_has_flag (record->type, KASSA_RECORD_PERMANENT))
    return;

  KassaUndoEntry entry = {
    .type = record->type, .id = record->id, .created = TRUE, .written = g_strdup (fields)
  };
  g_array_append_val (self->entries, entry);
}

void
kassa_undo_step_note_change (KassaUndoStep *self, const KassaRecord *record, JsonObject *old,
                             const KassaChange *change)
{
  gboolean purges =
      change->move == KASSA_TRASH_DELETE && kassa_record_type_has_flag (record->type, KASSA_RECORD_PURGED);
  KassaUndoEntry entry = {
    .type = record->type,
    .id = record->id,
    .move = change->move,
    .old = kassa_json_print (purges ? record->fields : old),
    .written = kassa_json_print (change->set),
  };

  g_array_append_val (self->entries, entry);
}

void
kassa_undo_step_follow (KassaUndoStep *self, const KassaUndoStep *later)
{
  for (guint i = 0; i < later->successions->len; i++)
    for (guint j = 0; j < self->entries->len; j++)
      {
        const KassaUndoSuccession *succession = &g_array_index (later->successions, KassaUndoSuccession, i);
        KassaUndoEntry *entry = &g_array_index (self->entries, KassaUndoEntry, j);

        if (g_str_equal (entry->id.text, succession->purged.text))
          entry->id = succession->successor;
      }
}
