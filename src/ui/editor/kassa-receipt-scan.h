#pragma once

#include "ui/widgets/kassa-context.h"

/* Reads a GFile or a GdkTexture, and offers the booking that it belongs to or else a draft. Each waits until
 * no dialog is open. */
void kassa_receipt_scan_into (GtkWidget *window, GObject *source);
void kassa_receipt_choose_and_scan (KassaContext *context);
