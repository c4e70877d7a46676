#include "ui/widgets/kassa-first-layout.h"

/* A clamp's child reaches its maximum size this many times further above the tightening threshold. */
#define CLAMP_EASING_FACTOR 3

static const char *
get_clamp_class (GtkWidget *clamp, int width)
{
  AdwClampLayout *layout = ADW_CLAMP_LAYOUT (gtk_widget_get_layout_manager (clamp));
  double scale = adw_length_unit_to_px (adw_clamp_layout_get_unit (layout), 1, NULL);
  double maximum = scale * adw_clamp_layout_get_maximum_size (layout);
  double threshold = MIN (scale * adw_clamp_layout_get_tightening_threshold (layout), maximum);

  if (width >= threshold + CLAMP_EASING_FACTOR * (maximum - threshold))
    return "large";
  return width <= threshold ? "small" : "medium";
}

static void
preset_clamp_class (GtkWidget *clamp, GtkWidget *child, int width)
{
  static const char *const classes[] = { "small", "medium", "large" };
  const char *expected = get_clamp_class (clamp, width);

  for (guint i = 0; i < G_N_ELEMENTS (classes); i++)
    if (!g_str_equal (classes[i], expected))
      gtk_widget_remove_css_class (child, classes[i]);
  gtk_widget_add_css_class (child, expected);
}

void
kassa_preset_style_classes (GtkWidget *widget, int width)
{
  GtkWidget *first_child = gtk_widget_get_first_child (widget);

  if (ADW_IS_TOOLBAR_VIEW (widget))
    gtk_widget_add_css_class (widget, "undershoot-top");
  else if (first_child && ADW_IS_CLAMP_LAYOUT (gtk_widget_get_layout_manager (widget)))
    preset_clamp_class (widget, first_child, width);
  else if (GTK_IS_LIST_BOX (widget))
    return;
  for (GtkWidget *child = first_child; child; child = gtk_widget_get_next_sibling (child))
    kassa_preset_style_classes (child, width);
}

/* Appends the breakpoint bins under `widget` to `bins`, outer ones first. */
static void
find_breakpoint_bins (GtkWidget *widget, GPtrArray *bins)
{
  if (ADW_IS_BREAKPOINT_BIN (widget) && adw_breakpoint_bin_get_child (ADW_BREAKPOINT_BIN (widget)))
    g_ptr_array_add (bins, widget);
  for (GtkWidget *child = GTK_IS_SCROLLED_WINDOW (widget) ? NULL : gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    find_breakpoint_bins (child, bins);
}

static void
allocate_widget (GtkWidget *widget, int width, int height)
{
  GtkRequisition minimum;

  gtk_widget_get_preferred_size (widget, &minimum, NULL);
  gtk_widget_allocate (widget, MAX (width, minimum.width), MAX (height, minimum.height), -1, NULL);
}

/* Maps `page`, as the visible child of `stack` unless that is NULL. */
static void
map_with_breakpoints (GtkStack *stack, GtkWidget *page, int width, int height)
{
  g_autoptr (GPtrArray) bins = g_ptr_array_new ();

  kassa_preset_style_classes (page, width);
  find_breakpoint_bins (page, bins);
  for (guint i = 0; i < bins->len; i++)
    gtk_widget_set_visible (adw_breakpoint_bin_get_child (bins->pdata[i]), FALSE);
  gtk_widget_set_visible (page, TRUE);
  if (stack)
    gtk_stack_set_visible_child (stack, page);
  else
    gtk_widget_set_child_visible (page, TRUE);
  for (guint i = 0; i < bins->len; i++)
    {
      /* Only a mapped bin applies a breakpoint without waiting for a frame. */
      if (gtk_widget_get_mapped (bins->pdata[i]))
        allocate_widget (bins->pdata[i], width, height);
      gtk_widget_set_visible (adw_breakpoint_bin_get_child (bins->pdata[i]), TRUE);
    }
  /* A breakpoint may have changed a clamp. */
  kassa_preset_style_classes (page, width);
}

void
kassa_stack_show_new_page (GtkStack *stack, GtkWidget *page, int width, int height)
{
  map_with_breakpoints (stack, page, width, height);
}

void
kassa_stack_show_only_child (GtkStack *stack, GtkWidget *child)
{
  gtk_widget_set_visible (child, TRUE);
  gtk_stack_set_visible_child (stack, child);
  for (GtkWidget *other = gtk_widget_get_first_child (GTK_WIDGET (stack)); other;
       other = gtk_widget_get_next_sibling (other))
    gtk_widget_set_visible (other, other == child);
}

void
kassa_stack_prepare_hidden_page (GtkWidget *page, int width, int height)
{
  map_with_breakpoints (NULL, page, width, height);
  gtk_widget_set_child_visible (page, FALSE);
}

void
kassa_stack_allocate_hidden_page (GtkWidget *page, int width, int height)
{
  gtk_widget_set_child_visible (page, TRUE);
  allocate_widget (page, width, height);
  gtk_widget_set_child_visible (page, FALSE);
}
