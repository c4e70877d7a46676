#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* A banner that leads to Review. It hides once the inbox is empty or `pages` shows another page. */
GtkWidget *kassa_review_banner_new (KassaBook *book, GtkStack *pages);
/* Shows the banner if the inbox has bookings. */
void kassa_review_banner_reveal (GtkWidget *banner, KassaBook *book);
