#pragma once

#include "receipts/kassa-text-layout.h"
#include "receipts/scanner/kassa-network.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Runs PP-OCR's detector on an RGB picture. Returns KassaTextBox without text, in pixels, from the top. */
GArray *kassa_detect_text (KassaNetwork *detector, GdkPixbuf *picture, GError **error);
/* The levelled RGB contents of `box`, `height` pixels high, with its width multiplied by `x_scale`. */
GdkPixbuf *kassa_crop_text_box (GdkPixbuf *picture, const KassaTextBox *box, int height, double x_scale);
/* The input of PP-OCR's networks: planes of blue, green and red from -1 to 1. */
float *kassa_convert_to_planes (GdkPixbuf *picture);
