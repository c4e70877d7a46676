#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

#define KASSA_TYPE_SCHEDULED_PAGE (kassa_scheduled_page_get_type ())
G_DECLARE_FINAL_TYPE (KassaScheduledPage, kassa_scheduled_page, KASSA, SCHEDULED_PAGE, AdwBin)

GtkWidget *kassa_scheduled_page_new (KassaBook *book);
