#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* Offers the recurring payments that have no schedule, and lists price rises and payments that stopped. It
 * hides itself if there are none. */
#define KASSA_TYPE_FINDINGS_VIEW (kassa_findings_view_get_type ())
G_DECLARE_FINAL_TYPE (KassaFindingsView, kassa_findings_view, KASSA, FINDINGS_VIEW, GtkBox)

/* It follows the book while `page`, its ancestor, is shown. */
void kassa_findings_view_set_book (KassaFindingsView *self, KassaBook *book, GtkWidget *page);
