#include "ui/reports/kassa-canvas.h"

#include <math.h>

#define DIMMED_OPACITY 0.62

static PangoLayout *
lay_out (const KassaCanvas *self, const char *text, KassaTextStyle text_style)
{
  PangoLayout *layout = pango_layout_new (self->pango);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  if (text_style.scale > 0)
    pango_attr_list_insert (attributes, pango_attr_scale_new (text_style.scale));
  if (text_style.bold)
    pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_text (layout, text, -1);
  if (text_style.width > 0)
    {
      pango_layout_set_width (layout, pango_units_from_double (text_style.width));
      pango_layout_set_ellipsize (layout, text_style.wrap ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
    }
  return layout;
}

graphene_size_t
kassa_canvas_measure (const KassaCanvas *self, const char *text, KassaTextStyle text_style)
{
  g_autoptr (PangoLayout) layout = lay_out (self, text, text_style);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  return GRAPHENE_SIZE_INIT (width, height);
}

graphene_size_t
kassa_canvas_write (const KassaCanvas *self, const char *text, double x, double y, KassaTextStyle text_style)
{
  g_autoptr (PangoLayout) layout = lay_out (self, text, text_style);
  PangoRectangle extents;

  pango_layout_get_pixel_extents (layout, NULL, &extents);
  kassa_canvas_use_ink (self, text_style.dimmed ? DIMMED_OPACITY : 1);
  cairo_move_to (self->cr, round (x - extents.x - extents.width * text_style.align), round (y));
  pango_cairo_show_layout (self->cr, layout);
  cairo_new_path (self->cr);
  return GRAPHENE_SIZE_INIT (extents.width, extents.height);
}

double
kassa_canvas_get_line (const KassaCanvas *self)
{
  return kassa_canvas_measure (self, "0", (KassaTextStyle){ 0 }).height;
}

void
kassa_canvas_use_ink (const KassaCanvas *self, double opacity)
{
  cairo_set_source_rgba (self->cr, self->ink.red, self->ink.green, self->ink.blue,
                         self->ink.alpha * (self->high_contrast ? MIN (opacity * 3, 1) : opacity));
}

static GdkRGBA
get_color (const KassaCanvas *self, AdwAccentColor color)
{
  GdkRGBA rgba;

  if (self->high_contrast)
    adw_accent_color_to_standalone_rgba (color, self->dark, &rgba);
  else
    adw_accent_color_to_rgba (color, &rgba);
  return rgba;
}

AdwAccentColor
kassa_color_from_word (const char *word)
{
  g_autoptr (GEnumClass) colors = g_type_class_ref (ADW_TYPE_ACCENT_COLOR);
  const GEnumValue *color = word ? g_enum_get_value_by_nick (colors, word) : NULL;

  return color ? (AdwAccentColor) color->value : ADW_ACCENT_COLOR_SLATE;
}

void
kassa_canvas_use_color (const KassaCanvas *self, AdwAccentColor color, double opacity)
{
  GdkRGBA rgba = get_color (self, color);

  cairo_set_source_rgba (self->cr, rgba.red, rgba.green, rgba.blue, opacity);
}

void
kassa_canvas_fill_box (const KassaCanvas *self, double x, double y, double width, double height,
                       double radius)
{
  radius = MIN (radius, MIN (width, height) / 2);
  cairo_new_path (self->cr);
  cairo_arc (self->cr, x + width - radius, y + radius, radius, -G_PI_2, 0);
  cairo_arc (self->cr, x + width - radius, y + height - radius, radius, 0, G_PI_2);
  cairo_arc (self->cr, x + radius, y + height - radius, radius, G_PI_2, G_PI);
  cairo_arc (self->cr, x + radius, y + radius, radius, G_PI, 3 * G_PI_2);
  cairo_fill (self->cr);
}

void
kassa_canvas_fill_dot (const KassaCanvas *self, double x, double y, double radius)
{
  kassa_canvas_fill_box (self, x - radius, y - radius, 2 * radius, 2 * radius, radius);
}

void
kassa_canvas_stroke_line (const KassaCanvas *self, AdwAccentColor color)
{
  kassa_canvas_use_color (self, color, 1);
  cairo_set_line_join (self->cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width (self->cr, 3);
  cairo_stroke (self->cr);
}

void
kassa_canvas_fill_translucent (const KassaCanvas *self, AdwAccentColor color)
{
  kassa_canvas_use_color (self, color, 0.14);
  cairo_fill (self->cr);
}
