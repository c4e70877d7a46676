#pragma once

#include "store/organize/kassa-named-record-operations.h"

#include <adwaita.h>

/* A row for choosing one of the book's names, or one of a few fixed choices above them, such as "Any". */
#define KASSA_TYPE_CHOICE_ROW (kassa_choice_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaChoiceRow, kassa_choice_row, KASSA, CHOICE_ROW, AdwComboRow)

/* Call it once. `fixed` ends with NULL. */
void kassa_choice_row_fill (KassaChoiceRow *self, KassaBook *book, KassaRecordType type,
                            const char *const *fixed);
void kassa_choice_row_leave_out (KassaChoiceRow *self, const char *id);
/* Chooses `id`, which is added if it is not listed, or if that is empty the fixed choice at `index`. */
void kassa_choice_row_choose (KassaChoiceRow *self, KassaBook *book, const KassaId *id, guint index);
/* Empty for a fixed choice. */
KassaId kassa_choice_row_get_id (KassaChoiceRow *self);
gboolean kassa_choice_row_is_fixed (KassaChoiceRow *self, guint index);
gboolean kassa_choice_row_has_names (KassaChoiceRow *self);
