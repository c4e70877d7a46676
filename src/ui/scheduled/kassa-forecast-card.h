#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* The expected balance of the chosen accounts, with its lowest point and the trials of "What If". */
#define KASSA_TYPE_FORECAST_CARD (kassa_forecast_card_get_type ())
G_DECLARE_FINAL_TYPE (KassaForecastCard, kassa_forecast_card, KASSA, FORECAST_CARD, AdwBin)

void kassa_forecast_card_set_book (KassaForecastCard *self, KassaBook *book);
/* Whether any forecast that it has loaded shows a change of the balance. */
gboolean kassa_forecast_card_has_changes (KassaForecastCard *self);
