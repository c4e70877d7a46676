#include "receipts/scanner/kassa-document.h"

#include "model/kassa-error.h"
#include "receipts/scanner/kassa-photo.h"

#include <glib/gi18n.h>
#include <math.h>

/* What graphics cards take as one texture. */
#define MAX_DRAWN_SIDE 8192
#define KEPT_PIXELS 4000000
#define PDF_HEADER_WITHIN 1024

gboolean
kassa_document_open (KassaDocument *self, GBytes *bytes, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autoptr (GError) cause = NULL;

  *self = (KassaDocument){ g_bytes_ref (bytes), NULL, 1 };
  if (size == 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The file is empty"));
  if (!memmem (data, MIN (size, PDF_HEADER_WITHIN), "%PDF-", 5))
    return TRUE;

  self->pdf = poppler_document_new_from_bytes (bytes, NULL, &cause);
  self->n_pages = self->pdf ? poppler_document_get_n_pages (self->pdf) : 0;
  if (g_error_matches (cause, POPPLER_ERROR, POPPLER_ERROR_ENCRYPTED))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The PDF is protected by a password"));
  return self->n_pages > 0 || kassa_fail (error, KASSA_ERROR_INVALID, _ ("The PDF is damaged"));
}

void
kassa_document_clear (KassaDocument *self)
{
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_clear_object (&self->pdf);
}

static double
get_fit_scale (double width, double height, int max_width, int pixels)
{
  return MIN (MIN (max_width / width, MAX_DRAWN_SIDE / MAX (width, height)),
              sqrt (pixels / (width * height)));
}

static int
scale_side (double side, double scale)
{
  return MAX (1, (int) (side * scale + 0.001));
}

static GdkPixbuf *
shrink_picture (GdkPixbuf *picture, int max_width, int pixels)
{
  int width = gdk_pixbuf_get_width (picture), height = gdk_pixbuf_get_height (picture);
  double scale = get_fit_scale (width, height, max_width, pixels);

  if (scale >= 1)
    return g_object_ref (picture);
  return gdk_pixbuf_scale_simple (picture, scale_side (width, scale), scale_side (height, scale),
                                  GDK_INTERP_BILINEAR);
}

static GdkPixbuf *
put_on_white (GdkPixbuf *picture)
{
  if (!gdk_pixbuf_get_has_alpha (picture))
    return g_object_ref (picture);

  int width = gdk_pixbuf_get_width (picture), height = gdk_pixbuf_get_height (picture);
  GdkPixbuf *flat = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, width, height);

  gdk_pixbuf_fill (flat, G_MAXUINT32);
  gdk_pixbuf_composite (picture, flat, 0, 0, width, height, 0, 0, 1, 1, GDK_INTERP_NEAREST, 255);
  return flat;
}

static GdkPixbuf *
draw_photo (GBytes *bytes, int width, int pixels, GError **error)
{
  g_autoptr (GdkPixbuf) upright = kassa_photo_decode (bytes, pixels, error);

  if (!upright)
    return NULL;

  g_autoptr (GdkPixbuf) small = shrink_picture (upright, width, pixels);
  return put_on_white (small);
}

static GdkPixbuf *
draw_page (PopplerPage *page, int max_width, int pixels)
{
  double page_width, page_height;

  poppler_page_get_size (page, &page_width, &page_height);

  double scale = get_fit_scale (MAX (page_width, 1), MAX (page_height, 1), max_width, pixels);
  int width = scale_side (page_width, scale), height = scale_side (page_height, scale);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  cairo_t *cairo = cairo_create (surface);
  GdkPixbuf *picture = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, width, height);

  cairo_set_source_rgb (cairo, 1, 1, 1);
  cairo_paint (cairo);
  cairo_scale (cairo, scale, scale);
  poppler_page_render (page, cairo);
  cairo_destroy (cairo);
  cairo_surface_flush (surface);

  for (int y = 0; y < height; y++)
    {
      const guint32 *from =
          (guint32 *) (cairo_image_surface_get_data (surface) + y * cairo_image_surface_get_stride (surface));
      guchar *to = gdk_pixbuf_get_pixels (picture) + y * gdk_pixbuf_get_rowstride (picture);

      for (int x = 0; x < width; x++)
        for (int shift = 16; shift >= 0; shift -= 8)
          *to++ = from[x] >> shift;
    }
  cairo_surface_destroy (surface);
  return picture;
}

GdkPixbuf *
kassa_document_draw (const KassaDocument *self, int page, int width, int pixels, GError **error)
{
  if (!self->pdf)
    return draw_photo (self->bytes, width, pixels, error);

  /* Poppler 25.03 has no g_autoptr for a page. */
  g_autoptr (GObject) chosen =
      G_OBJECT (poppler_document_get_page (self->pdf, CLAMP (page, 0, self->n_pages - 1)));
  if (chosen)
    return draw_page (POPPLER_PAGE (chosen), width, pixels);
  g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("The PDF is damaged"));
  return NULL;
}

GBytes *
kassa_document_encode (GdkPixbuf *photo, GError **error)
{
  g_autoptr (GdkPixbuf) small = shrink_picture (photo, G_MAXINT, KEPT_PIXELS);
  /* The same pixels without the options, in which a loader keeps metadata. */
  g_autoptr (GdkPixbuf) bare =
      gdk_pixbuf_new_subpixbuf (small, 0, 0, gdk_pixbuf_get_width (small), gdk_pixbuf_get_height (small));
  char *data;
  gsize size;

  if (!gdk_pixbuf_save_to_buffer (bare, &data, &size, "jpeg", error, "quality", "80", NULL))
    return NULL;
  return g_bytes_new_take (data, size);
}
