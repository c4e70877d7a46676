#pragma once

#include "ui/receipts/kassa-receipt-entry.h"

#include <adwaita.h>

/* Shows a page of a receipt, or why it cannot. It follows a receipt that is still on its way.
 *
 * Signal: "changed" when it shows something else. */
#define KASSA_TYPE_RECEIPT_PICTURE (kassa_receipt_picture_get_type ())
G_DECLARE_FINAL_TYPE (KassaReceiptPicture, kassa_receipt_picture, KASSA, RECEIPT_PICTURE, AdwBin)

KassaReceiptPicture *kassa_receipt_picture_new (KassaBook *book, KassaReceiptEntry *entry,
                                                gboolean thumbnail);
/* Pages count from 0. There are none until the first has been drawn. */
void kassa_receipt_picture_set_page (KassaReceiptPicture *self, int page);
int kassa_receipt_picture_get_page (KassaReceiptPicture *self);
int kassa_receipt_picture_get_n_pages (KassaReceiptPicture *self);
/* In full size, rather than as wide as there is room. */
void kassa_receipt_picture_set_zoomed (KassaReceiptPicture *self, gboolean zoomed);
/* Puts each page that is drawn from now on into a GtkOverlay, and leaves the keyboard focus where it is. */
void kassa_receipt_picture_enable_overlay (KassaReceiptPicture *self);
/* That of the current page, or NULL. */
GtkOverlay *kassa_receipt_picture_get_overlay (KassaReceiptPicture *self);
/* Why there is no picture, in a few words; NULL if there is one or will be in a moment. */
const char *kassa_receipt_picture_get_error_message (KassaReceiptPicture *self);
