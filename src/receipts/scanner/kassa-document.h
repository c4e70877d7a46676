#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <poppler.h>

/* A photo or a PDF. */
typedef struct
{
  GBytes *bytes;
  PopplerDocument *pdf; /* NULL for a photo */
  int n_pages;
} KassaDocument;

gboolean kassa_document_open (KassaDocument *self, GBytes *bytes, GError **error);
void kassa_document_clear (KassaDocument *self);
/* Upright RGB on white, of at most `pixels` pixels and `width` of them across. A photo is never enlarged. */
GdkPixbuf *kassa_document_draw (const KassaDocument *self, int page, int width, int pixels, GError **error);
/* The JPEG that the book keeps of a photo. It has no metadata. */
GBytes *kassa_document_encode (GdkPixbuf *photo, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaDocument, kassa_document_clear)
