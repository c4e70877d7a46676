#include "receipts/scanner/kassa-photo.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <libheif/heif.h>
#include <webp/decode.h>

#define MAX_MEGAPIXELS 110
#define MAX_SIDE 30000
#define JPEG_START_OF_SCAN 0xda

typedef struct
{
  int pixels;
  gboolean oversized;
} Sizing;

static gboolean
is_oversized (int width, int height)
{
  return (gint64) width * height > (gint64) MAX_MEGAPIXELS * 1000000 || MAX (width, height) > MAX_SIDE;
}

/* JPEG decodes at a half, a quarter or an eighth of the size for next to nothing. */
static void
on_size_prepared (GdkPixbufLoader *loader, int width, int height, Sizing *sizing)
{
  gint64 pixels = (gint64) width * height;
  int divisor = 1;

  sizing->oversized = is_oversized (width, height);
  while (divisor < 8 && pixels / (4 * divisor * divisor) >= sizing->pixels / 2)
    divisor *= 2;
  if (sizing->oversized)
    gdk_pixbuf_loader_set_size (loader, 0, 0);
  else if (divisor > 1)
    gdk_pixbuf_loader_set_size (loader, (width + divisor - 1) / divisor, (height + divisor - 1) / divisor);
}

static GdkPixbuf *
decode_with_loader (GBytes *bytes, Sizing *sizing)
{
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new ();

  g_signal_connect (loader, "size-prepared", G_CALLBACK (on_size_prepared), sizing);
  if (!gdk_pixbuf_loader_write_bytes (loader, bytes, NULL) || !gdk_pixbuf_loader_close (loader, NULL)
      || !gdk_pixbuf_loader_get_pixbuf (loader) || sizing->oversized)
    return NULL;
  return gdk_pixbuf_apply_embedded_orientation (gdk_pixbuf_loader_get_pixbuf (loader));
}

static GdkPixbuf *
decode_webp (const guint8 *data, gsize size, Sizing *sizing)
{
  int width, height;

  if (!WebPGetInfo (data, size, &width, &height) || (sizing->oversized = is_oversized (width, height)))
    return NULL;

  g_autoptr (GdkPixbuf) picture = gdk_pixbuf_new (GDK_COLORSPACE_RGB, TRUE, 8, width, height);

  if (!WebPDecodeRGBAInto (data, size, gdk_pixbuf_get_pixels (picture), gdk_pixbuf_get_byte_length (picture),
                           gdk_pixbuf_get_rowstride (picture)))
    return NULL;
  return g_steal_pointer (&picture);
}

static void
release_heif_image (guchar *pixels, gpointer image)
{
  heif_image_release (image);
}

static GdkPixbuf *
decode_heif (const guint8 *data, gsize size, Sizing *sizing)
{
  heif_init (NULL);

  struct heif_context *context = heif_context_alloc ();
  struct heif_image_handle *handle = NULL;
  struct heif_image *image = NULL;
  GdkPixbuf *picture = NULL;
  int stride;

  if (heif_context_read_from_memory_without_copy (context, data, size, NULL).code == heif_error_Ok
      && heif_context_get_primary_image_handle (context, &handle).code == heif_error_Ok)
    sizing->oversized =
        is_oversized (heif_image_handle_get_width (handle), heif_image_handle_get_height (handle));
  if (handle && !sizing->oversized
      && heif_decode_image (handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGB, NULL).code
             == heif_error_Ok)
    {
      const guint8 *pixels = heif_image_get_plane_readonly (image, heif_channel_interleaved, &stride);

      picture = gdk_pixbuf_new_from_data (
          pixels, GDK_COLORSPACE_RGB, FALSE, 8, heif_image_get_width (image, heif_channel_interleaved),
          heif_image_get_height (image, heif_channel_interleaved), stride, release_heif_image, image);
    }
  g_clear_pointer (&handle, heif_image_handle_release);
  heif_context_free (context);
  return picture;
}

static gboolean
has_signature (const guint8 *data, gsize size, gsize offset, const char *signature)
{
  return size >= offset + strlen (signature) && memcmp (data + offset, signature, strlen (signature)) == 0;
}

/* GdkPixbuf fills the missing part of a JPEG or PNG without an error. */
static gboolean
is_truncated (const guint8 *data, gsize size)
{
  gsize offset = 2;

  if (has_signature (data, size, 0, "\x89PNG"))
    return !memmem (data, size, "IEND", 4);
  if (!has_signature (data, size, 0, "\xff\xd8"))
    return FALSE;
  /* Skips the metadata, whose thumbnail has an end marker of its own. */
  while (offset + 4 <= size && data[offset] == 0xff && data[offset + 1] != JPEG_START_OF_SCAN)
    offset += data[offset + 1] == 0xff ? 1 : 2 + (gsize) (data[offset + 2] << 8 | data[offset + 3]);
  return offset >= size || !memmem (data + offset, size - offset, "\xff\xd9", 2);
}

GdkPixbuf *
kassa_photo_decode (GBytes *bytes, int pixels, GError **error)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  Sizing sizing = { pixels };
  g_autoptr (GdkPixbuf) picture = has_signature (data, size, 8, "WEBP") ? decode_webp (data, size, &sizing)
                                  : has_signature (data, size, 4, "ftyp")
                                      ? decode_heif (data, size, &sizing)
                                      : decode_with_loader (bytes, &sizing);

  if (sizing.oversized)
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT,
                 _ ("The picture is too large; the limit is %d megapixels and %d pixels a side"),
                 MAX_MEGAPIXELS, MAX_SIDE);
  else if (is_truncated (data, size))
    g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("The picture is truncated"));
  else if (!picture)
    g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                         _ ("The file is not a readable JPEG, PNG, HEIC, WebP or PDF"));
  else
    return g_steal_pointer (&picture);
  return NULL;
}
