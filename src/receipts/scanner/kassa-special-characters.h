#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

typedef struct KassaTesseract KassaTesseract;

/* Returns at once, and loads the models in a thread. */
KassaTesseract *kassa_tesseract_new (void);
void kassa_tesseract_free (KassaTesseract *self);

/* PP-OCRv4 has no class for ö, ß or €, and drops most accents. This has Tesseract read those KassaTextBox
 * again in which they matter: the top ones, with the shop's name, and the last ones with an amount. */
void kassa_restore_special_characters (KassaTesseract *self, GdkPixbuf *picture, GArray *boxes);
