#pragma once

#include <glib.h>

/* Calls `func` when the computer wakes from suspend, or its clock is set. It needs no system bus, which a
 * sandbox lacks, and causes no wake-ups. Returns the source's ID, or 0. */
guint kassa_resume_monitor_add (GSourceOnceFunc func, gpointer data);
