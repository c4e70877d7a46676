#pragma once

#include "store/activity/kassa-looks.h"

#include <adwaita.h>

/* A category's icon on a disc of its colour. It is decoration, so show the name beside it. */
#define KASSA_TYPE_BADGE (kassa_badge_get_type ())
G_DECLARE_FINAL_TYPE (KassaBadge, kassa_badge, KASSA, BADGE, AdwBin)

/* `icon` and `color` are a category's words. For NULL and unknown ones it shows a grey tag. */
void kassa_badge_set_category (KassaBadge *self, const char *icon, const char *color);
/* Any icon of the theme, in grey. */
void kassa_badge_set_icon_name (KassaBadge *self, const char *icon_name);
char *kassa_category_icon_name (const char *icon);
/* Gives `widget` and its children the CSS variable --tint. */
void kassa_set_tint (gpointer widget, const char *color);
