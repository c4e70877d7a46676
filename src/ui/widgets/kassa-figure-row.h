#pragma once

#include "model/kassa-amount.h"
#include "ui/widgets/kassa-badge.h"

/* A row of plain text, with a badge or an avatar before it and an amount or a button after it. */
#define KASSA_TYPE_FIGURE_ROW (kassa_figure_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaFigureRow, kassa_figure_row, KASSA, FIGURE_ROW, AdwActionRow)

/* `subtitle` may be NULL. */
void kassa_figure_row_set_text (KassaFigureRow *self, const char *title, const char *subtitle);
void kassa_figure_row_set_amount (KassaFigureRow *self, KassaAmount amount, const KassaCurrency *currency,
                                  gboolean with_plus);
void kassa_figure_row_set_person (KassaFigureRow *self, const char *name);
KassaBadge *kassa_figure_row_show_badge (KassaFigureRow *self);
/* With an `icon_name`, `label` is the tooltip. The button hides while its action is disabled. */
void kassa_figure_row_set_button (KassaFigureRow *self, const char *icon_name, const char *label,
                                  const char *action, const char *target);
/* Makes the whole row activate the action. */
void kassa_figure_row_set_action (KassaFigureRow *self, const char *action, const char *target);
