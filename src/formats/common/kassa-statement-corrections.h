#pragma once

#include "formats/common/kassa-statement.h"

/* A correction is a line that replaces or deletes an earlier line, which it names by the bank's ID. */

/* The range of days around a correction's date in which its original can be. */
#define KASSA_CORRECTION_DAYS_BEFORE 90
#define KASSA_CORRECTION_DAYS_AFTER 10

/* How well a line that has the corrected ID fits `correction`; 0 if the bank must have reused the ID. Only
 * the date, amounts and text of each line are read. */
int kassa_correction_rate_original (const KassaStatementLine *correction, const KassaStatementLine *original);
/* Whether the line names its own ID as the corrected one. */
gboolean kassa_correction_is_self_reference (const KassaStatementLine *line);
/* Removes the lines that another line of `account` corrects. That line inherits their `corrected_ids`. */
void kassa_statement_remove_corrected_lines (KassaStatement *self, KassaStatementAccount *account);
