#pragma once

#include <glib.h>

/* A run of text on one printed row. Coordinates are in the units of its page, with y pointing down. */
typedef struct
{
  char *text;
  double x, y; /* of the centre */
  double width, height;
  double angle; /* of the baseline, in radians, clockwise */
} KassaTextBox;

/* An empty array of KassaTextBox that frees their text. */
GArray *kassa_text_boxes_new (void);
/* Appends a line for each printed row, with a tab for each wide gap. Rows may be slanted or curved. */
void kassa_text_boxes_append_rows (GArray *boxes, GString *text);
