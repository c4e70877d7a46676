#pragma once

#include "store/book/kassa-transaction-state.h"

typedef struct
{
  KassaRecordType type;
  KassaId id;
  gboolean created;
  KassaTrashMove move;
  /* As text, which is a tenth of the size of the objects. */
  char *old;
  char *written;
} KassaUndoEntry;

typedef struct
{
  KassaId purged;
  KassaId successor;
} KassaUndoSuccession;

struct KassaUndoStep
{
  char *label;
  GArray *entries;
  GArray *successions;
};

/* What one transaction changed, kept so that it can be taken back. */
KassaUndoStep *kassa_undo_step_new (const char *label);
void kassa_undo_step_free (KassaUndoStep *self);
const char *kassa_undo_step_get_label (const KassaUndoStep *self);
gboolean kassa_undo_step_is_empty (const KassaUndoStep *self);
void kassa_undo_step_note_create (KassaUndoStep *self, const KassaRecord *record, const char *fields);
/* Call it before `record` is changed. `old` has the values that the change replaces. */
void kassa_undo_step_note_change (KassaUndoStep *self, const KassaRecord *record, JsonObject *old,
                                  const KassaChange *change);
/* Points this step at the records that `later` made in the place of purged ones. */
void kassa_undo_step_follow (KassaUndoStep *self, const KassaUndoStep *later);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaUndoStep, kassa_undo_step_free)
