#pragma once

#include <glib.h>

/* Text that starts with "==> " lists the members of a zip file: each is a line "==> NAME" and then its
 * content. This returns that zip file, and any other `bytes` unchanged. Tests and the fuzzer can thus edit a
 * member without breaking its checksum. */
GBytes *pack_listed_members (GBytes *bytes);
