#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

#define KASSA_TYPE_SHOPPING_PAGE (kassa_shopping_page_get_type ())
G_DECLARE_FINAL_TYPE (KassaShoppingPage, kassa_shopping_page, KASSA, SHOPPING_PAGE, AdwBin)

GtkWidget *kassa_shopping_page_new (KassaBook *book);
