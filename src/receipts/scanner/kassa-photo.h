#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Decodes a JPEG, PNG, WebP or HEIC file, upright by its metadata. `pixels` is how many the caller needs; the
 * result may have more. */
GdkPixbuf *kassa_photo_decode (GBytes *bytes, int pixels, GError **error);
