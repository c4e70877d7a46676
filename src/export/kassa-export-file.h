#pragma once

#include "store/db/kassa-db.h"

#include <gio/gio.h>

/* A file that an export streams into, with a cache of the book's names. */
typedef struct KassaExportFile KassaExportFile;

/* Appends to `out`, and returns the number of bookings or rows. */
typedef guint (*KassaExportFunc) (KassaExportFile *file, GString *out, KassaDb *db);

/* Runs `func` on one snapshot. A failure leaves an existing `file` unchanged, and creates none. */
gboolean kassa_export_to_file (KassaDb *db, GFile *file, KassaExportFunc func, guint *count, GError **error);
/* Writes and empties `out` if it has grown large. */
void kassa_export_file_flush_if_full (KassaExportFile *self);
/* As kassa_names_dup(), but the file owns the result. */
const char *kassa_export_file_get_name (KassaExportFile *self, const char *id);
/* The names of `ids` with ", " between them, or NULL if there is none. */
char *kassa_export_file_join_names (KassaExportFile *self, const GPtrArray *ids);
