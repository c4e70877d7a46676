#pragma once

#include "store/schedules/kassa-schedules.h"
#include "ui/widgets/kassa-editor.h"

/* The rows of the booking editor that say how a schedule repeats, with the dates that follow from them. */
#define KASSA_TYPE_REPEAT_BOX (kassa_repeat_box_get_type ())
G_DECLARE_FINAL_TYPE (KassaRepeatBox, kassa_repeat_box, KASSA, REPEAT_BOX, GtkBox)

/* `schedule` is NULL for a monthly one. With `follows_booking`, the first date is a booking's. */
KassaRepeatBox *kassa_repeat_box_new (const KassaScheduleDraft *schedule, gboolean follows_booking);
/* The first date, or an existing schedule's next; 0 while it cannot be read. */
void kassa_repeat_box_set_date (KassaRepeatBox *self, KassaDate date);
GtkWidget *kassa_repeat_box_get_first_field (KassaRepeatBox *self);
/* Sets the rule and how it is posted, or refuses in `editor`. */
gboolean kassa_repeat_box_read (KassaRepeatBox *self, KassaEditor *editor, KassaScheduleDraft *schedule);
