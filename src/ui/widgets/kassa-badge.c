#include "ui/widgets/kassa-badge.h"

struct _KassaBadge
{
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE (KassaBadge, kassa_badge, ADW_TYPE_BIN)

static void
show_icon (KassaBadge *self, const char *icon_name, const char *color)
{
  gtk_image_set_from_icon_name (GTK_IMAGE (adw_bin_get_child (ADW_BIN (self))), icon_name);
  kassa_set_tint (self, color);
}

static void
kassa_badge_class_init (KassaBadgeClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "badge");
}

static void
kassa_badge_init (KassaBadge *self)
{
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_IMAGE, "accessible-role",
                                                   GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_widget_set_halign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
}

void
kassa_badge_set_category (KassaBadge *self, const char *icon, const char *color)
{
  g_autofree char *icon_name = kassa_category_icon_name (icon);

  show_icon (self, icon_name, color);
}

void
kassa_badge_set_icon_name (KassaBadge *self, const char *icon_name)
{
  show_icon (self, icon_name, NULL);
}

char *
kassa_category_icon_name (const char *icon)
{
  return g_strdup_printf ("kassa-%s-symbolic", kassa_look_find (kassa_category_icons, icon)->word);
}

void
kassa_set_tint (gpointer widget, const char *color)
{
  const KassaLook *chosen = kassa_look_find (kassa_category_colors, color);

  if (gtk_widget_has_css_class (widget, chosen->word))
    return;
  for (const KassaLook *look = kassa_category_colors; look->word; look++)
    gtk_widget_remove_css_class (widget, look->word);
  gtk_widget_add_css_class (widget, chosen->word);
}
