#pragma once

#include <glib.h>

/* Starts the bank's ID of a line that came from a feed. A provider assigns new IDs to each connection, so
 * such an ID can show that two lines are one, but never that they are two. */
#define KASSA_FEED_ID_PREFIX "feed:"

/* Whether `bank_id`, which may be NULL, tells its line from an otherwise equal one. */
static inline gboolean
kassa_bank_id_is_distinctive (const char *bank_id)
{
  return bank_id && !g_str_has_prefix (bank_id, KASSA_FEED_ID_PREFIX);
}
