#pragma once

#include "receipts/kassa-receipt-values.h"

#include <gio/gio.h>

/* Photos and PDFs are decoded only by the program kassa-scanner, so that its libraries do not slow the start
 * and a crash in them does not reach the book. The functions that take a cancellable block. */

/* A file made ready for attaching, and what could be read from it. */
typedef struct
{
  char *name;
  GBytes *contents; /* a PDF as it was; a photo upright, scaled down and without its metadata */
  char *text;
  KassaAmount total; /* in hundredths, negative for a refund; 0 if unread */
  char *currency;    /* an ISO code, "$" for any dollar, or NULL */
  KassaDate date;
  char *payee;
  gboolean total_doubtful; /* nothing else on the receipt confirms it */
  gboolean date_doubtful;  /* unclear, one of several, or with a guessed order of day and month */
  GArray *items;           /* KassaReceiptItem that add up to the printed total; may be empty */
  GArray *values;          /* KassaReceiptValue */
} KassaReceipt;

/* A page as rows of 8-bit RGB. */
typedef struct
{
  GBytes *pixels;
  int width, height, stride;
  int n_pages;
} KassaReceiptPage;

KassaReceipt *kassa_receipt_scan (const char *name, GBytes *bytes, GCancellable *cancellable, GError **error);
KassaReceipt *kassa_receipt_scan_file (GFile *file, GCancellable *cancellable, GError **error);
void kassa_receipt_free (KassaReceipt *self);
/* Draws a page, counted from 0, at most `width` pixels wide. */
KassaReceiptPage *kassa_receipt_draw (GBytes *contents, int page, int width, GCancellable *cancellable,
                                      GError **error);
void kassa_receipt_page_free (KassaReceiptPage *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaReceipt, kassa_receipt_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaReceiptPage, kassa_receipt_page_free)
