#pragma once

#include "receipts/kassa-receipt.h"

#include <gtk/gtk.h>

/* The ways in which a receipt comes in. A source is a GFile or a GdkTexture. */

typedef void (*KassaSourceFunc) (GtkWidget *widget, GObject *source);

/* Each calls `take` for every source that the user hands to `widget`. */
void kassa_receipt_sources_choose (GtkWidget *widget, const char *title, KassaSourceFunc take);
void kassa_receipt_sources_accept_drops (GtkWidget *widget, GtkPropagationPhase phase, KassaSourceFunc take);
void kassa_receipt_sources_accept_pastes (GtkWidget *widget, GtkPropagationPhase phase, KassaSourceFunc take);

/* Scans on a worker thread. */
void kassa_receipt_source_read_async (GObject *source, GCancellable *cancellable,
                                      GAsyncReadyCallback callback, gpointer data);
KassaReceipt *kassa_receipt_source_read_finish (GAsyncResult *result, GError **error);
