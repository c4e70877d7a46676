#pragma once

#include <glib.h>

/* A read-only database in memory that replaces a file for all new connections of this process, until its last
 * reference is released. Images are keyed by inode, so a file that is renamed over the path has none. */
typedef struct KassaDbImage KassaDbImage;

/* Takes `bytes`, a serialized database. */
KassaDbImage *kassa_db_image_register (const char *path, GBytes *bytes);
/* Returns a new reference, or NULL if `path` has no image. */
KassaDbImage *kassa_db_image_lookup (const char *path);
void kassa_db_image_unref (KassaDbImage *self);
GBytes *kassa_db_image_get_bytes (KassaDbImage *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaDbImage, kassa_db_image_unref)
