#include "receipts/scanner/kassa-ocr.h"

#include "receipts/kassa-receipt-facts.h"
#include "receipts/kassa-receipt-regex.h"
#include "receipts/scanner/kassa-special-characters.h"
#include "receipts/scanner/kassa-text-detection.h"

#define LINE_HEIGHT 48
/* Recognition time is proportional to the width, so boxes longer than this many heights are narrowed. */
#define LONG_BOX_ASPECT 9
#define NARROW_SCALE 0.65
#define CLEAR_CHARACTER 0.7
#define LEGIBLE_LINE 0.9
#define MIN_LINE_CONFIDENCE 0.5
/* The recognizer was trained mostly on Chinese, and seldom ranks a space first. */
#define SPACE_THRESHOLD 0.03
#define ORIENTATION_SAMPLE_COUNT 4
#define MAX_THREAD_COUNT 4

struct KassaOcr
{
  KassaNetwork *detector, *recognizer;
  KassaTesseract *tesseract;
  /* The text of each class of the recognizer; NULL for the blank and for scripts other than Latin. The last
   * class is the space. */
  GPtrArray *classes;
};

typedef struct
{
  KassaOcr *ocr;
  GdkPixbuf *picture;
} Recognition;

static int
get_thread_count (void)
{
  return (int) MIN (g_get_num_processors (), MAX_THREAD_COUNT);
}

static gboolean
load_classes (KassaOcr *self, GError **error)
{
  g_autofree char *path = kassa_network_find_file ("ppocr_keys_v1.txt"), *contents = NULL;

  if (!g_file_get_contents (path, &contents, NULL, error))
    return FALSE;

  g_auto (GStrv) keys = g_strsplit (g_strchomp (contents), "\n", -1);

  g_ptr_array_add (self->classes, NULL);
  for (char **key = keys; *key; key++)
    {
      /* Maps full-width forms to ASCII. */
      g_autofree char *text = g_utf8_normalize (*key, -1, G_NORMALIZE_NFKC);

      g_ptr_array_add (self->classes,
                       text && g_utf8_get_char (text) < 0x250 ? g_steal_pointer (&text) : NULL);
    }
  g_ptr_array_add (self->classes, NULL);
  return TRUE;
}

KassaOcr *
kassa_ocr_new (GError **error)
{
  g_autoptr (KassaOcr) self = g_new0 (KassaOcr, 1);

  /* First, since loading the networks occupies only one core. */
  self->tesseract = kassa_tesseract_new ();
  self->classes = g_ptr_array_new_with_free_func (g_free);
  self->detector = kassa_network_load ("ch_PP-OCRv4_det_infer.onnx", get_thread_count (), error);
  self->recognizer = self->detector ? kassa_network_load ("ch_PP-OCRv4_rec_infer.onnx", 1, error) : NULL;
  return self->recognizer && load_classes (self, error) ? g_steal_pointer (&self) : NULL;
}

void
kassa_ocr_free (KassaOcr *self)
{
  g_clear_pointer (&self->detector, kassa_network_free);
  g_clear_pointer (&self->recognizer, kassa_network_free);
  kassa_tesseract_free (self->tesseract);
  g_ptr_array_unref (self->classes);
  g_free (self);
}

/* Greedy CTC decoding. `confidence` is the mean probability of the characters. */
static char *
decode_frames (const KassaOcr *self, const float *frames, gsize length, double *confidence)
{
  guint class_count = self->classes->len, previous = 0, character_count = 0;
  GString *text = g_string_new (NULL);
  gboolean doubtful = FALSE;
  double sum = 0, space = 0, peak = 1;

  for (const float *frame = frames; frame + class_count <= frames + length; frame += class_count)
    {
      guint best = 0;

      for (guint i = 1; frame[0] < 0.5 && i < class_count; i++)
        if (frame[i] > frame[best] && self->classes->pdata[i])
          best = i;
      if (best == 0 || frame[best] < 0.05)
        {
          space = MAX (space, frame[class_count - 1]);
          previous = 0;
          continue;
        }
      if (best != previous)
        {
          doubtful |= peak < CLEAR_CHARACTER;
          if (space > SPACE_THRESHOLD && text->len > 0)
            {
              g_string_append (text, doubtful ? KASSA_DOUBT " " : " ");
              doubtful = FALSE;
            }
          g_string_append (text, self->classes->pdata[best]);
          sum += frame[best];
          character_count++;
          space = peak = 0;
        }
      /* Punctuation is often unclear and seldom matters. */
      peak = g_ascii_isalnum (text->str[text->len - 1]) ? MAX (peak, frame[best]) : 1;
      previous = best;
    }
  if (doubtful || peak < CLEAR_CHARACTER)
    g_string_append (text, KASSA_DOUBT);
  *confidence = sum / MAX (character_count, 1);
  return g_string_free_and_steal (text);
}

static char *
recognize_box (KassaOcr *self, GdkPixbuf *picture, const KassaTextBox *box, double x_scale,
               double *confidence)
{
  g_autoptr (GdkPixbuf) crop = kassa_crop_text_box (picture, box, LINE_HEIGHT, x_scale);
  g_autofree float *input = kassa_convert_to_planes (crop);
  gsize length;
  g_autofree float *frames =
      kassa_network_run (self->recognizer, input, gdk_pixbuf_get_width (crop), LINE_HEIGHT, &length, NULL);

  return frames ? decode_frames (self, frames, length, confidence) : NULL;
}

/* Leaves the text NULL if it is illegible. */
static void
fill_box (gpointer element, gpointer data)
{
  KassaTextBox *box = element;
  const Recognition *recognition = data;
  double confidence = 0;

  if (box->width > LONG_BOX_ASPECT * box->height)
    box->text = recognize_box (recognition->ocr, recognition->picture, box, NARROW_SCALE, &confidence);
  /* Narrowing can merge repeated digits, so amounts and dates are read at their full width. */
  if (!box->text || kassa_receipt_matches ("\\d ?[.,] ?\\d\\d|\\d[-/]\\d\\d?[-/]\\d", box->text))
    {
      g_free (box->text);
      box->text = recognize_box (recognition->ocr, recognition->picture, box, 1, &confidence);
    }
  if (confidence < MIN_LINE_CONFIDENCE)
    g_clear_pointer (&box->text, g_free);
}

static gboolean
is_sideways (GArray *boxes)
{
  double balance = 0;

  for (guint i = 0; i < boxes->len; i++)
    balance += g_array_index (boxes, KassaTextBox, i).height - g_array_index (boxes, KassaTextBox, i).width;
  return boxes->len >= 3 && balance > 0;
}

/* The mean confidence of a sample of the boxes, each turned by `angle`. */
static double
measure_legibility (KassaOcr *self, GdkPixbuf *picture, GArray *boxes, double angle)
{
  double sum = 0;
  guint count = 0;

  for (guint i = boxes->len / 4; i < boxes->len && count < ORIENTATION_SAMPLE_COUNT; i++)
    {
      KassaTextBox box = g_array_index (boxes, KassaTextBox, i);
      double confidence = 0;

      if (box.width < 2 * box.height)
        continue;
      box.width = MIN (box.width, 6 * box.height);
      box.angle += angle;
      g_free (recognize_box (self, picture, &box, NARROW_SCALE, &confidence));
      sum += confidence;
      count++;
    }
  return sum / MAX (count, 1);
}

static GArray *
rotate_and_detect (KassaOcr *self, GdkPixbuf **picture, GdkPixbufRotation rotation, GError **error)
{
  g_autoptr (GdkPixbuf) original = *picture;

  *picture = gdk_pixbuf_rotate_simple (original, rotation);
  return kassa_detect_text (self->detector, *picture, error);
}

GArray *
kassa_ocr_read (KassaOcr *self, GdkPixbuf **picture, GdkPixbufRotation *rotation, GError **error)
{
  g_autoptr (GArray) boxes = kassa_detect_text (self->detector, *picture, error);

  *rotation = GDK_PIXBUF_ROTATE_NONE;
  if (boxes && is_sideways (boxes))
    {
      *rotation = GDK_PIXBUF_ROTATE_COUNTERCLOCKWISE;
      g_array_unref (boxes);
      boxes = rotate_and_detect (self, picture, *rotation, error);
    }

  if (!boxes)
    return NULL;

  double legibility = measure_legibility (self, *picture, boxes, 0);

  if (legibility < LEGIBLE_LINE && measure_legibility (self, *picture, boxes, G_PI) > legibility + 0.05)
    {
      *rotation += GDK_PIXBUF_ROTATE_UPSIDEDOWN;
      g_array_unref (boxes);
      boxes = rotate_and_detect (self, picture, GDK_PIXBUF_ROTATE_UPSIDEDOWN, error);
    }
  if (!boxes)
    return NULL;

  Recognition recognition = { self, *picture };
  GThreadPool *pool = g_thread_pool_new (fill_box, &recognition, get_thread_count (), FALSE, NULL);

  for (guint i = 0; i < boxes->len; i++)
    g_thread_pool_push (pool, &g_array_index (boxes, KassaTextBox, i), NULL);
  g_thread_pool_free (pool, FALSE, TRUE);
  for (guint i = boxes->len; i-- > 0;)
    if (!g_array_index (boxes, KassaTextBox, i).text)
      g_array_remove_index (boxes, i);
  kassa_restore_special_characters (self->tesseract, *picture, boxes);
  return g_steal_pointer (&boxes);
}
