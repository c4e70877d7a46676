#pragma once

#include "store/reports/kassa-reports.h"

/* The report's table as a whole CSV file. A cell that lacks a rate is text, so that nothing sums it
 * unnoticed.
 */
void kassa_csv_append_report (GString *out, const KassaReport *report);
