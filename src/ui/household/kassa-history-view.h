#pragma once

#include "store/activity/kassa-history.h"
#include "ui/widgets/kassa-context.h"

/* `row` is an AdwActionRow. */
void kassa_history_show_event (GtkWidget *row, const KassaEvent *event, gboolean with_changes);
/* A list of who changed what, when: in one record, or in the book if `record` is NULL. */
GtkWidget *kassa_history_view_new (KassaBook *book, const char *record, guint max_events);
void kassa_history_dialog_open (KassaContext *context, const char *record);
