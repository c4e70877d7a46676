#pragma once

#include "store/reports/kassa-reports.h"

#include <adwaita.h>

/* Chooses a report's period: a preset, or two dates. It emits "changed". */
#define KASSA_TYPE_PERIOD_BUTTON (kassa_period_button_get_type ())
G_DECLARE_FINAL_TYPE (KassaPeriodButton, kassa_period_button, KASSA, PERIOD_BUTTON, AdwBin)

/* Sets the preset and the dates of `request`. */
void kassa_period_button_apply (KassaPeriodButton *self, KassaReportRequest *request);
/* Takes them from `request`, without emitting "changed". */
void kassa_period_button_show (KassaPeriodButton *self, const KassaReportRequest *request);
