#pragma once

#include <gio/gio.h>

#define KASSA_MAX_UNPACKED_MIB 512
#define KASSA_MAX_ARCHIVE_FILES 10000

typedef struct
{
  char *name; /* NULL for the content of a gzip file */
  GBytes *bytes;
} KassaArchiveMember;

/* Whether the bytes start as a zip or gzip file does. */
gboolean kassa_archive_recognise (GBytes *bytes);
/* KassaArchiveMember, by name and without directories and hidden files. */
GArray *kassa_archive_unpack (GBytes *bytes, GCancellable *cancellable, GError **error);
/* The same for nested archives, which share one size limit: it adds to `unpacked_bytes`. */
GArray *kassa_archive_unpack_counted (GBytes *bytes, gint64 *unpacked_bytes, GCancellable *cancellable,
                                      GError **error);
/* The content of the member whose name is `name` in any letter case, or NULL. */
GBytes *kassa_archive_find_member (GArray *members, const char *name);
/* The index of the first of the NULL-terminated `names` that the zip file has a member of, or -1. It unpacks
 * nothing. */
int kassa_archive_find_name (GBytes *bytes, const char *const *names);
