#pragma once

#include "sync/kassa-syncer.h"
#include "ui/widgets/kassa-context.h"

/* While the window is open, posts what automatic schedules have due and notifies of the other due bills. It
 * looks at once, at midnight, after a suspend and when schedules change, each time after any sync under way.
 */
void kassa_schedule_runner_start (KassaContext *context, KassaSyncer *syncer);
