#pragma once

#include "model/budget/kassa-calendar.h"
#include "ui/widgets/kassa-editor.h"

/* Moves money between categories, for one period. */
#define KASSA_TYPE_MOVE_EDITOR (kassa_move_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaMoveEditor, kassa_move_editor, KASSA, MOVE_EDITOR, KassaEditor)

/* `from` and `to` are categories' IDs, and NULL for the unassigned money. If both are, the first category
 * takes the place of `to`, or of `from` for a negative `amount`. An `amount` of 0 is left to be typed. */
void kassa_move_editor_open (KassaContext *context, KassaBudgetPeriod period, const char *from,
                             const char *to, KassaAmount amount);
