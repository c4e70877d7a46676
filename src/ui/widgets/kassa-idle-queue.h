#pragma once

#include <glib-object.h>

/* Work that can wait for the next frame. Each task gets a turn of the main loop to itself, in the order of
 * queueing, so input and drawing never wait for more than one. */

/* Queues a call of `task` with `object`, unless that call is queued already. Disposing `object` cancels it.
 */
void kassa_idle_queue_add (gpointer object, GCallback task);
