#pragma once

#include "store/budget/kassa-budget-policies.h"
#include "ui/widgets/kassa-editor.h"

/* The rows of the category editor for rollover and the target. */
#define KASSA_TYPE_TARGET_FORM (kassa_target_form_get_type ())
G_DECLARE_FINAL_TYPE (KassaTargetForm, kassa_target_form, KASSA, TARGET_FORM, AdwBin)

/* Call it once. */
void kassa_target_form_show (KassaTargetForm *self, KassaBook *book, const KassaBudgetPolicy *policy);
/* Turns the target on, and returns the row to focus. */
GtkWidget *kassa_target_form_enable_target (KassaTargetForm *self);
/* On invalid input it calls kassa_editor_refuse() and is FALSE. */
gboolean kassa_target_form_read (KassaTargetForm *self, KassaEditor *editor, KassaBudgetPolicy *policy);
