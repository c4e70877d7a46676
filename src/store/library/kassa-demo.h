#pragma once

#include <glib.h>

/* Makes a sample household's book, with over a year of bookings up to today, in a new temporary directory.
 * Returns its path. */
char *kassa_demo_create (GError **error);
/* Removes that book and its directory. */
void kassa_demo_remove (const char *path);
