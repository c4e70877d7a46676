#pragma once

#include "ui/sharing/kassa-book-sync.h"

#include <adwaita.h>

/* The line at the foot of the sidebar. It opens an explanation and what can be done. */
#define KASSA_TYPE_SYNC_INDICATOR (kassa_sync_indicator_get_type ())
G_DECLARE_FINAL_TYPE (KassaSyncIndicator, kassa_sync_indicator, KASSA, SYNC_INDICATOR, AdwBin)

GtkWidget *kassa_sync_indicator_new (KassaBookSync *sync);
