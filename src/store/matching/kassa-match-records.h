#pragma once

#include "store/book/kassa-transaction.h"

/* Asks about the repayments, moves between categories and schedules that this device and another have both
 * entered, going by `match_queue`. */
void kassa_match_records_run (KassaTransaction *transaction);
