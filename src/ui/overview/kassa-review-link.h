#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* A boxed row that says what waits in Review, and leads there. */
#define KASSA_TYPE_REVIEW_LINK (kassa_review_link_get_type ())
G_DECLARE_FINAL_TYPE (KassaReviewLink, kassa_review_link, KASSA, REVIEW_LINK, AdwBin)

/* Counts the items again, and hides the widget if there are none. */
void kassa_review_link_update_counts (KassaReviewLink *self, KassaBook *book);
