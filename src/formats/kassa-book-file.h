#pragma once

#include <gio/gio.h>

/* Whether the file is a Kassa book or backup. Other apps' SQLite files are not. */
gboolean kassa_file_is_book (GFile *file);
/* Refuses such a file as the target of an export. */
gboolean kassa_file_check_overwrite (GFile *file, GError **error);
