#include "receipts/scanner/kassa-pdf-text.h"

#include "receipts/kassa-invoice-xml.h"
#include "receipts/kassa-text-layout.h"

#include <math.h>

#define MAX_ATTACHMENT_BYTES (16 * 1024 * 1024)

static void
append_box (GArray *boxes, const char *start, const char *end, PopplerRectangle area)
{
  KassaTextBox box = { g_strndup (start, end - start), (area.x1 + area.x2) / 2, (area.y1 + area.y2) / 2,
                       fabs (area.x2 - area.x1), fabs (area.y2 - area.y1) };

  g_array_append_val (boxes, box);
}

/* Poppler gives text column by column, and may put no space between the cells of a table's row. */
GArray *
kassa_pdf_read_text (PopplerPage *page)
{
  GArray *boxes = kassa_text_boxes_new ();
  g_autofree char *text = poppler_page_get_text (page);
  g_autofree PopplerRectangle *areas = NULL;
  const char *start = NULL, *end = NULL, *at = text;
  PopplerRectangle run = { 0 };
  guint area_count = 0;

  if (!text || !poppler_page_get_text_layout (page, &areas, &area_count))
    return boxes;
  for (guint i = 0; i < area_count && *at; i++, at = g_utf8_next_char (at))
    {
      double height = fabs (areas[i].y2 - areas[i].y1);

      if (g_unichar_isspace (g_utf8_get_char (at)))
        continue;
      if (start
          && (at - end > 2 || *end == '\n' || fabs (areas[i].x1 - run.x2) > (at == end ? 0.5 : 0.8) * height))
        {
          append_box (boxes, start, end, run);
          start = NULL;
        }
      if (!start)
        {
          start = at;
          run = areas[i];
        }
      run.x2 = areas[i].x2;
      end = g_utf8_next_char (at);
    }
  if (start)
    append_box (boxes, start, end, run);
  return boxes;
}

gboolean
kassa_pdf_is_scanned (PopplerPage *page)
{
  GList *images = poppler_page_get_image_mapping (page);
  double width, height;
  gboolean scanned = FALSE;

  poppler_page_get_size (page, &width, &height);
  for (const GList *link = images; link; link = link->next)
    {
      const PopplerRectangle *area = &((PopplerImageMapping *) link->data)->area;

      scanned |= fabs ((area->x2 - area->x1) * (area->y2 - area->y1)) > 0.8 * width * height;
    }
  poppler_page_free_image_mapping (images);
  return scanned;
}

static gboolean
append_chunk (const char *chunk, gsize size, gpointer data, GError **error)
{
  GByteArray *contents = data;

  g_byte_array_append (contents, (const guint8 *) chunk, size);
  return contents->len <= MAX_ATTACHMENT_BYTES;
}

gboolean
kassa_pdf_read_invoice (PopplerDocument *pdf, KassaReceiptFacts *facts)
{
  GList *attachments = poppler_document_get_attachments (pdf);
  gboolean found = FALSE;

  for (const GList *link = attachments; link && !found; link = link->next)
    {
      GByteArray *contents = g_byte_array_new ();
      gboolean complete = poppler_attachment_save_to_callback (link->data, append_chunk, contents, NULL);
      g_autoptr (GBytes) xml = g_byte_array_free_to_bytes (contents);

      found = complete && kassa_invoice_xml_read (xml, facts);
    }
  g_list_free_full (attachments, g_object_unref);
  return found;
}
