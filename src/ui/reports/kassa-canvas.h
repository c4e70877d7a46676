#pragma once

#include <adwaita.h>

/* A cairo context with the look to draw in, on the screen or on paper. */
typedef struct
{
  cairo_t *cr;
  PangoContext *pango; /* has the font */
  GdkRGBA ink;
  AdwAccentColor accent;
  gboolean dark, high_contrast;
} KassaCanvas;

typedef struct
{
  double align; /* 0 puts the text's left edge at x, and 1 its right edge */
  double width; /* at which it is cut short, or 0 */
  double scale; /* of the font, or 0 */
  gboolean bold, dimmed, wrap;
} KassaTextStyle;

/* The height of a line of text. Charts measure in it, so that they grow with large text. */
double kassa_canvas_get_line (const KassaCanvas *self);
/* High contrast strengthens faint ink. */
void kassa_canvas_use_ink (const KassaCanvas *self, double opacity);
/* A category's colour word; grey for NULL and unknown ones. */
AdwAccentColor kassa_color_from_word (const char *word);
void kassa_canvas_use_color (const KassaCanvas *self, AdwAccentColor color, double opacity);
void kassa_canvas_fill_box (const KassaCanvas *self, double x, double y, double width, double height,
                            double radius);
void kassa_canvas_fill_dot (const KassaCanvas *self, double x, double y, double radius);
/* These two paint the current path: as a line of a chart, and as the area under one. */
void kassa_canvas_stroke_line (const KassaCanvas *self, AdwAccentColor color);
void kassa_canvas_fill_translucent (const KassaCanvas *self, AdwAccentColor color);
graphene_size_t kassa_canvas_measure (const KassaCanvas *self, const char *text, KassaTextStyle text_style);
/* Draws plain `text` with its top at y, and returns its size. */
graphene_size_t kassa_canvas_write (const KassaCanvas *self, const char *text, double x, double y,
                                    KassaTextStyle text_style);
