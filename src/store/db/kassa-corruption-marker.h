#pragma once

#include <glib.h>

/* A process that finds a book corrupt writes a marker file beside it, which blocks all writes to the book.
 * The marker has the inode, size and time of the book's file, so it expires when the file is replaced or
 * repaired. */

#define KASSA_CORRUPTION_MARKER_SUFFIX "-damaged"

void kassa_corruption_marker_write (const char *path);
gboolean kassa_corruption_marker_exists (const char *path);
/* Whether `error`, from a file that has been a book, means that it needs a backup. */
gboolean kassa_error_is_corruption (const GError *error);
