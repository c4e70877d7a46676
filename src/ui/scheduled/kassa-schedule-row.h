#pragma once

#include "store/schedules/kassa-schedules.h"
#include "ui/widgets/kassa-badge.h"

#include <gtk/gtk.h>

/* A row that follows an item of KassaOccurrence: a date that is due, or a schedule with its next date. */
#define KASSA_TYPE_SCHEDULE_ROW (kassa_schedule_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaScheduleRow, kassa_schedule_row, KASSA, SCHEDULE_ROW, GtkListBoxRow)

/* A KassaShowFunc for a KassaOccurrence. */
void kassa_schedule_row_show (GtkWidget *widget, gconstpointer row);
/* Opens the due booking, or the schedule. */
void kassa_schedule_row_open (KassaScheduleRow *self);
/* Such as "Giro to Savings". `to_account` is NULL for what is no transfer. */
char *kassa_describe_accounts (const char *account, const char *to_account);
void kassa_occurrence_show_badge (const KassaOccurrence *occurrence, KassaBadge *badge);
