#pragma once

#include "model/forecast/kassa-projection.h"
#include "store/db/kassa-db.h"

/* A KassaAllowance for each category and period that overlaps `from` to `until`, by category and date: what
 * the budget still expects to be spent there, scheduled bills included. Money that was carried over or is
 * saved for a target is not expected to be spent. */
GArray *kassa_budget_load_allowances (KassaDb *db, KassaDate from, KassaDate until);
