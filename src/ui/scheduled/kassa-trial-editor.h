#pragma once

#include "store/forecast/kassa-forecast.h"
#include "ui/widgets/kassa-editor.h"

/* Asks for an expense or income to try against the forecast. */
#define KASSA_TYPE_TRIAL_EDITOR (kassa_trial_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaTrialEditor, kassa_trial_editor, KASSA, TRIAL_EDITOR, KassaEditor)

typedef void (*KassaTrialFunc) (GtkWidget *owner, const KassaTrial *trial, const char *name,
                                KassaAmount reserve);

/* `name` is empty if the user gave none. */
void kassa_trial_editor_open (GtkWidget *owner, const KassaCurrency *currency, KassaAmount reserve,
                              KassaTrialFunc apply);
