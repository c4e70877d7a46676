#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Text recognition with the PP-OCRv4 networks. */
typedef struct KassaOcr KassaOcr;

KassaOcr *kassa_ocr_new (GError **error);
void kassa_ocr_free (KassaOcr *self);
/* Returns the KassaTextBox of the RGB `*picture`, which it first replaces with an upright copy if the print
 * is sideways or upside down. `*rotation` is what it applied. KASSA_DOUBT follows each word that may be
 * misread.
 */
GArray *kassa_ocr_read (KassaOcr *self, GdkPixbuf **picture, GdkPixbufRotation *rotation, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaOcr, kassa_ocr_free)
