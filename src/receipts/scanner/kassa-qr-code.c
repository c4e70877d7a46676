#include "receipts/scanner/kassa-qr-code.h"

#include <zbar.h>

gboolean
kassa_qr_code_read (GdkPixbuf *picture, KassaReceiptFacts *facts)
{
  int width = gdk_pixbuf_get_width (picture), height = gdk_pixbuf_get_height (picture);
  g_autofree guchar *bytes = g_malloc ((gsize) width * height);
  zbar_image_scanner_t *scanner = zbar_image_scanner_create ();
  zbar_image_t *image = zbar_image_create ();
  gboolean taken = FALSE;

  for (gsize y = 0; y < (gsize) height; y++)
    {
      const guchar *green = gdk_pixbuf_read_pixels (picture) + y * gdk_pixbuf_get_rowstride (picture) + 1;

      for (gsize x = 0; x < (gsize) width; x++)
        bytes[y * width + x] = green[3 * x];
    }
  zbar_image_scanner_set_config (scanner, ZBAR_NONE, ZBAR_CFG_ENABLE, 0);
  zbar_image_scanner_set_config (scanner, ZBAR_QRCODE, ZBAR_CFG_ENABLE, 1);
  zbar_image_set_format (image, zbar_fourcc ('Y', '8', '0', '0'));
  zbar_image_set_size (image, width, height);
  zbar_image_set_data (image, bytes, (gsize) width * height, NULL);
  zbar_scan_image (scanner, image);
  for (const zbar_symbol_t *code = zbar_image_first_symbol (image); code && !taken;
       code = zbar_symbol_next (code))
    taken = g_utf8_validate (zbar_symbol_get_data (code), -1, NULL)
            && kassa_receipt_facts_take_code (facts, zbar_symbol_get_data (code));
  zbar_image_destroy (image);
  zbar_image_scanner_destroy (scanner);
  return taken;
}
