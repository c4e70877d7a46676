#include "receipts/scanner/kassa-text-detection.h"

#include <math.h>

#define DETECTION_PIXELS 900000.0
#define SIDE_MULTIPLE 32
#define PIXEL_THRESHOLD 0.3
#define REGION_THRESHOLD 0.5
/* The detector marks the core of a text. The margin is this factor times the core's area per perimeter. */
#define UNCLIP_RATIO 1.6
#define MAX_BOX_COUNT 500
#define MAX_CROP_WIDTH 2400

typedef struct
{
  int x, y;
} Point;

float *
kassa_convert_to_planes (GdkPixbuf *picture)
{
  gsize width = gdk_pixbuf_get_width (picture), height = gdk_pixbuf_get_height (picture);
  float *planes = g_new (float, 3 * width * height);

  for (gsize y = 0; y < height; y++)
    {
      const guchar *row = gdk_pixbuf_read_pixels (picture) + y * gdk_pixbuf_get_rowstride (picture);

      for (gsize plane = 0; plane < 3; plane++)
        for (gsize x = 0; x < width; x++)
          planes[(plane * height + y) * width + x] = (float) row[3 * x + 2 - plane] / 127.5f - 1;
    }
  return planes;
}

/* Moves the region that is connected to `start` from `map` into `points`, and returns its mean probability.
 */
static double
extract_region (float *map, int width, int height, Point start, GArray *points)
{
  double sum = map[start.y * width + start.x];

  map[start.y * width + start.x] = 0;
  g_array_set_size (points, 0);
  g_array_append_val (points, start);
  for (guint i = 0; i < points->len; i++)
    {
      Point at = g_array_index (points, Point, i);
      Point neighbors[] = { { at.x - 1, at.y }, { at.x + 1, at.y }, { at.x, at.y - 1 }, { at.x, at.y + 1 } };

      for (const Point *next = neighbors; next < neighbors + 4; next++)
        if (next->x >= 0 && next->x < width && next->y >= 0 && next->y < height
            && map[next->y * width + next->x] > PIXEL_THRESHOLD)
          {
            sum += map[next->y * width + next->x];
            map[next->y * width + next->x] = 0;
            g_array_append_val (points, *next);
          }
    }
  return sum / points->len;
}

/* The rectangle along the principal axis of `points`, whose coordinates are multiplied by the scales. */
static KassaTextBox
fit_box (GArray *points, double scale_x, double scale_y)
{
  const Point *first = (Point *) points->data, *end = first + points->len;
  double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
  double left = 0, right = 0, top = 0, bottom = 0;

  for (const Point *point = first; point < end; point++)
    {
      mean_x += (double) point->x / points->len;
      mean_y += (double) point->y / points->len;
    }
  for (const Point *point = first; point < end; point++)
    {
      double x = (point->x - mean_x) * scale_x, y = (point->y - mean_y) * scale_y;

      xx += x * x;
      xy += x * y;
      yy += y * y;
    }

  /* A region that is not clearly wider than high has no usable axis. */
  double angle = xx > 2.5 * yy ? atan2 (2 * xy, xx - yy) / 2 : 0, cosine = cos (angle), sine = sin (angle);

  for (const Point *point = first; point < end; point++)
    {
      double x = (point->x - mean_x) * scale_x, y = (point->y - mean_y) * scale_y;

      left = MIN (left, x * cosine + y * sine);
      right = MAX (right, x * cosine + y * sine);
      top = MIN (top, y * cosine - x * sine);
      bottom = MAX (bottom, y * cosine - x * sine);
    }

  double width = right - left + scale_x / 2, height = bottom - top + scale_y / 2;
  double margins = UNCLIP_RATIO * width * height / (width + height);
  double along = (left + right) / 2, across = (top + bottom) / 2;

  return (KassaTextBox){ .x = (mean_x + 0.5) * scale_x + along * cosine - across * sine,
                         .y = (mean_y + 0.5) * scale_y + along * sine + across * cosine,
                         .width = width + margins,
                         .height = height + margins,
                         .angle = angle };
}

GArray *
kassa_detect_text (KassaNetwork *detector, GdkPixbuf *picture, GError **error)
{
  double full_width = gdk_pixbuf_get_width (picture), full_height = gdk_pixbuf_get_height (picture);
  double scale = MIN (1.25, sqrt (DETECTION_PIXELS / (full_width * full_height)));
  int width = SIDE_MULTIPLE * (int) MAX (1, round (full_width * scale / SIDE_MULTIPLE));
  int height = SIDE_MULTIPLE * (int) MAX (1, round (full_height * scale / SIDE_MULTIPLE));
  g_autoptr (GdkPixbuf) scaled = gdk_pixbuf_scale_simple (picture, width, height, GDK_INTERP_BILINEAR);
  g_autofree float *input = kassa_convert_to_planes (scaled);
  gsize length;
  g_autofree float *map = kassa_network_run (detector, input, width, height, &length, error);

  if (!map)
    return NULL;

  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (Point));
  GArray *boxes = kassa_text_boxes_new ();

  for (int i = 0; i < width * height && boxes->len < MAX_BOX_COUNT; i++)
    if (map[i] > PIXEL_THRESHOLD
        && extract_region (map, width, height, (Point){ i % width, i / width }, points) > REGION_THRESHOLD
        && points->len >= 12)
      {
        KassaTextBox box = fit_box (points, full_width / width, full_height / height);

        g_array_append_val (boxes, box);
      }
  return boxes;
}

GdkPixbuf *
kassa_crop_text_box (GdkPixbuf *picture, const KassaTextBox *box, int height, double x_scale)
{
  int width = CLAMP ((int) (x_scale * box->width * height / box->height), height / 2, MAX_CROP_WIDTH);
  /* Large print is sampled more densely and then averaged, against aliasing. */
  int factor = CLAMP ((int) (box->height / height + 0.5), 1, 3);
  g_autoptr (GdkPixbuf) crop = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, width * factor, height * factor);
  const guchar *pixels = gdk_pixbuf_read_pixels (picture);
  gsize stride = gdk_pixbuf_get_rowstride (picture);
  int last_x = gdk_pixbuf_get_width (picture) - 1, last_y = gdk_pixbuf_get_height (picture) - 1;
  double cosine = cos (box->angle), sine = sin (box->angle);

  for (int row = 0; row < height * factor; row++)
    {
      guchar *target = gdk_pixbuf_get_pixels (crop) + (gsize) row * gdk_pixbuf_get_rowstride (crop);
      double across = ((row + 0.5) / (height * factor) - 0.5) * box->height;

      for (int column = 0; column < width * factor; column++)
        {
          double along = ((column + 0.5) / (width * factor) - 0.5) * box->width;
          double x = CLAMP (box->x + along * cosine - across * sine - 0.5, 0, last_x);
          double y = CLAMP (box->y + along * sine + across * cosine - 0.5, 0, last_y);
          gsize left = (gsize) x, top = (gsize) y, step = x < last_x ? 3 : 0;
          const guchar *above = pixels + top * stride + 3 * left, *below = above + (y < last_y ? stride : 0);

          x -= (double) left;
          y -= (double) top;
          for (int channel = 0; channel < 3; channel++, above++, below++)
            *target++ = (guchar) ((above[0] * (1 - x) + above[step] * x) * (1 - y)
                                  + (below[0] * (1 - x) + below[step] * x) * y);
        }
    }
  return gdk_pixbuf_scale_simple (crop, width, height, GDK_INTERP_BILINEAR);
}
