#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

#define KASSA_TYPE_HOUSEHOLD_PAGE (kassa_household_page_get_type ())
G_DECLARE_FINAL_TYPE (KassaHouseholdPage, kassa_household_page, KASSA, HOUSEHOLD_PAGE, AdwBin)

GtkWidget *kassa_household_page_new (KassaBook *book);
