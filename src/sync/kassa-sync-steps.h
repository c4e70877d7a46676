#pragma once

#include <glib.h>

typedef enum
{
  KASSA_SYNC_STEP_PUSH = 1 << 0,
  KASSA_SYNC_STEP_PULL = 1 << 1,
  /* First give dead letters and unreadable records another chance. */
  KASSA_SYNC_STEP_RETRY = 1 << 2,
} KassaSyncSteps;

/* It also counts what a failed cycle got done. */
typedef struct
{
  guint pushed;
  guint pulled;
} KassaSyncCounts;
