#pragma once

#include <glib.h>

/* Microsoft's compound file binary format (MS-CFB), the container of XLS files and of encrypted XLSX files.
 */

gboolean kassa_compound_file_recognise (GBytes *bytes);
/* Sets `stream` to the content of the root storage's stream `name`, or to NULL if there is none. Returns
 * FALSE if the file is corrupt. */
gboolean kassa_compound_file_read_stream (GBytes *bytes, const char *name, GBytes **stream);

static inline guint
kassa_read_uint16_le (const guint8 *data)
{
  return data[0] | data[1] << 8;
}

static inline guint32
kassa_read_uint32_le (const guint8 *data)
{
  return kassa_read_uint16_le (data) | kassa_read_uint16_le (data + 2) << 16;
}
