#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

#define KASSA_TYPE_REVIEW_PAGE (kassa_review_page_get_type ())
G_DECLARE_FINAL_TYPE (KassaReviewPage, kassa_review_page, KASSA, REVIEW_PAGE, AdwBreakpointBin)

GtkWidget *kassa_review_page_new (KassaBook *book);
