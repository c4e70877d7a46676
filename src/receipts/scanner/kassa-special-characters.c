#include "receipts/scanner/kassa-special-characters.h"

#include "receipts/kassa-receipt-facts.h"
#include "receipts/kassa-receipt-regex.h"
#include "receipts/scanner/kassa-text-detection.h"

#include <tesseract/capi.h>

#define LINE_HEIGHT 48
#define HEADER_BOX_COUNT 3
#define AMOUNT_BOX_COUNT 5
/* Tesseract's confidence, out of 100. */
#define MIN_CONFIDENCE 70

struct KassaTesseract
{
  GThread *loader;
  TessBaseAPI *engine;
};

/* NULL if the result is unclear. */
static char *
recognize_box (TessBaseAPI *engine, GdkPixbuf *picture, const KassaTextBox *box)
{
  g_autoptr (GdkPixbuf) crop = kassa_crop_text_box (picture, box, LINE_HEIGHT, 1);

  TessBaseAPISetImage (engine, gdk_pixbuf_read_pixels (crop), gdk_pixbuf_get_width (crop), LINE_HEIGHT, 3,
                       gdk_pixbuf_get_rowstride (crop));
  TessBaseAPISetSourceResolution (engine, 300);

  char *output = TessBaseAPIGetUTF8Text (engine);
  char *text = output && TessBaseAPIMeanTextConf (engine) >= MIN_CONFIDENCE
                   ? g_strstrip (g_utf8_make_valid (output, -1))
                   : NULL;

  TessDeleteText (output);
  return text;
}

/* The letters and digits of `text` without accents, with a B for ß as PP-OCR reads it. */
static char *
reduce_to_ascii (const char *text)
{
  g_autofree char *decomposed = g_utf8_normalize (text, -1, G_NORMALIZE_NFD);
  g_autoptr (GString) reduced = g_string_new (decomposed);

  g_string_replace (reduced, "ß", "B", 0);
  return g_regex_replace_literal (kassa_receipt_regex ("[^a-z0-9]"), reduced->str, -1, 0, "", 0, NULL);
}

static void
restore_accents (KassaTextBox *box, const char *second)
{
  g_autofree char *expected = reduce_to_ascii (box->text), *actual = reduce_to_ascii (second);

  if (g_ascii_strcasecmp (expected, actual) == 0
      && (g_str_is_ascii (box->text) || !g_str_is_ascii (second) || strstr (box->text, KASSA_DOUBT)))
    g_set_str (&box->text, second);
}

static void
restore_currency_sign (KassaTextBox *box, const char *second)
{
  const char *sign = kassa_receipt_matches ("€ ?\\d+[.,]\\d\\d|[.,]\\d\\d ?€", second) ? " €"
                     : kassa_receipt_matches ("£ ?\\d+[.,]\\d\\d", second)             ? " £"
                                                                                       : "";
  g_autofree char *first = box->text;

  box->text = g_strconcat (first, sign, NULL);
}

static gpointer
load_engine (gpointer unused)
{
  TessBaseAPI *engine = TessBaseAPICreate ();

  if (TessBaseAPIInit2 (engine, NULL, "deu+eng", OEM_LSTM_ONLY) != 0)
    {
      TessBaseAPIDelete (engine);
      return NULL;
    }
  TessBaseAPISetPageSegMode (engine, PSM_SINGLE_LINE);
  return engine;
}

KassaTesseract *
kassa_tesseract_new (void)
{
  KassaTesseract *self = g_new0 (KassaTesseract, 1);

  self->loader = g_thread_new ("tesseract", load_engine, NULL);
  return self;
}

/* NULL if the engine could not be loaded. */
static TessBaseAPI *
wait_for_engine (KassaTesseract *self)
{
  if (self->loader)
    self->engine = g_thread_join (g_steal_pointer (&self->loader));
  return self->engine;
}

void
kassa_tesseract_free (KassaTesseract *self)
{
  if (wait_for_engine (self))
    TessBaseAPIDelete (self->engine);
  g_free (self);
}

void
kassa_restore_special_characters (KassaTesseract *self, GdkPixbuf *picture, GArray *boxes)
{
  TessBaseAPI *engine = wait_for_engine (self);
  guint header_count = 0, amount_count = 0;

  for (guint i = 0; engine && i < boxes->len; i++)
    {
      KassaTextBox *top = &g_array_index (boxes, KassaTextBox, i);
      KassaTextBox *bottom = &g_array_index (boxes, KassaTextBox, boxes->len - 1 - i);
      g_autofree char *name = NULL, *amount = NULL;

      if (kassa_receipt_matches ("^\\D*\\pL{3}\\D*$", top->text) && header_count++ < HEADER_BOX_COUNT
          && (name = recognize_box (engine, picture, top)))
        restore_accents (top, name);
      if (kassa_receipt_matches ("^.{0,6}\\d[.,]\\d\\d.{0,3}$", bottom->text)
          && amount_count++ < AMOUNT_BOX_COUNT && (amount = recognize_box (engine, picture, bottom)))
        restore_currency_sign (bottom, amount);
    }
}
