/* Chooses among a document's sources: embedded XML, a QR code, the text layer and OCR. */

#include "receipts/scanner/kassa-reading.h"

#include "receipts/kassa-receipt-values.h"
#include "receipts/kassa-text-layout.h"
#include "receipts/scanner/kassa-ocr.h"
#include "receipts/scanner/kassa-pdf-text.h"
#include "receipts/scanner/kassa-qr-code.h"

#define READ_PIXELS 6000000
#define MAX_TEXT_PAGE_COUNT 20
#define MAX_OCR_PAGE_COUNT 3

static void
init_empty (KassaReading *self)
{
  *self = (KassaReading){ .text = g_string_new (NULL),
                          .values = g_array_new (FALSE, FALSE, sizeof (KassaReceiptValue)) };
}

static gboolean
is_complete (const KassaReceiptFacts *facts)
{
  return facts->total_confidence == KASSA_CONFIDENCE_CONFIRMED
         && facts->date_confidence >= KASSA_CONFIDENCE_READ;
}

static void
add_page (KassaReading *self, GArray *boxes, int page, double width, double height)
{
  kassa_text_boxes_append_rows (boxes, self->text);
  kassa_receipt_facts_clear (&self->facts);
  self->facts = kassa_receipt_facts_from_text (self->text->str, kassa_date_today ());
  kassa_receipt_values_collect (self->values, boxes, page, width, height, self->facts.date_order);
}

/* A PDF is kept as it is, so positions on its upright copy are mapped back. */
static void
undo_rotation (GArray *values, guint first, GdkPixbufRotation rotation)
{
  for (guint i = first; i < values->len; i++)
    for (int degrees = 0; degrees < (int) rotation; degrees += 90)
      {
        KassaReceiptValue *value = &g_array_index (values, KassaReceiptValue, i), old = *value;

        *value =
            (KassaReceiptValue){ old.amount, old.date, old.page, 1 - old.y, old.x, old.height, old.width };
      }
}

static gboolean
recognize_pages (KassaReading *self, const KassaDocument *document, GError **error)
{
  g_autoptr (KassaOcr) ocr = NULL;

  for (int page = 0; page < MIN (document->n_pages, MAX_OCR_PAGE_COUNT) && !is_complete (&self->facts);
       page++)
    {
      g_autoptr (GdkPixbuf) picture = kassa_document_draw (document, page, G_MAXINT, READ_PIXELS, error);
      guint first_value = self->values->len;
      GdkPixbufRotation rotation;

      if (!picture || (!ocr && !(ocr = kassa_ocr_new (error))))
        return FALSE;

      g_autoptr (GArray) boxes = kassa_ocr_read (ocr, &picture, &rotation, error);

      if (!boxes)
        return FALSE;
      add_page (self, boxes, page, gdk_pixbuf_get_width (picture), gdk_pixbuf_get_height (picture));
      if (!is_complete (&self->facts))
        kassa_qr_code_read (picture, &self->facts);
      if (document->pdf)
        undo_rotation (self->values, first_value, rotation);
      else
        self->photo = g_steal_pointer (&picture);
    }
  return TRUE;
}

/* Returns whether the first page is a scan. */
static gboolean
read_text_layer (KassaReading *self, const KassaDocument *document)
{
  gboolean scanned = FALSE;

  for (int index = 0; index < MIN (document->n_pages, MAX_TEXT_PAGE_COUNT); index++)
    {
      /* Poppler 25.03 has no g_autoptr for a page. */
      g_autoptr (GObject) page = G_OBJECT (poppler_document_get_page (document->pdf, index));
      g_autoptr (GArray) boxes = page ? kassa_pdf_read_text (POPPLER_PAGE (page)) : NULL;
      double width, height;

      if (!page)
        continue;
      poppler_page_get_size (POPPLER_PAGE (page), &width, &height);
      add_page (self, boxes, index, MAX (width, 1), MAX (height, 1));
      scanned |= index == 0 && kassa_pdf_is_scanned (POPPLER_PAGE (page));
    }
  return scanned;
}

static gboolean
read_pdf (KassaReading *self, const KassaDocument *document, GError **error)
{
  gboolean scanned = read_text_layer (self, document);

  if (kassa_pdf_read_invoice (document->pdf, &self->facts) || (!scanned && is_complete (&self->facts)))
    return TRUE;
  if (!scanned && self->facts.total_confidence >= KASSA_CONFIDENCE_READ)
    {
      g_autoptr (GdkPixbuf) picture = kassa_document_draw (document, 0, G_MAXINT, READ_PIXELS, error);

      if (picture)
        kassa_qr_code_read (picture, &self->facts);
      return picture != NULL;
    }

  g_auto (KassaReading) embedded = *self;

  init_empty (self);
  if (!recognize_pages (self, document, error))
    return FALSE;
  /* The errors of another program's OCR have no KASSA_DOUBT. */
  if (scanned)
    embedded.facts.date_confidence = MIN (embedded.facts.date_confidence, KASSA_CONFIDENCE_DOUBTFUL);
  kassa_receipt_facts_combine (&self->facts, &embedded.facts);
  g_string_append (self->text, embedded.text->str);
  return TRUE;
}

gboolean
kassa_reading_init (KassaReading *self, const KassaDocument *document, GError **error)
{
  init_empty (self);
  if (!(document->pdf ? read_pdf (self, document, error) : recognize_pages (self, document, error)))
    return FALSE;
  g_string_replace (self->text, KASSA_DOUBT, "", 0);
  return TRUE;
}

void
kassa_reading_clear (KassaReading *self)
{
  kassa_receipt_facts_clear (&self->facts);
  g_string_free (self->text, TRUE);
  g_array_unref (self->values);
  g_clear_object (&self->photo);
}
