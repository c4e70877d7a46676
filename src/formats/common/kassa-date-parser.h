#pragma once

#include "formats/common/kassa-format.h"

/* A date as a file spells it: "2024-03-01 12:00", "1/3/24", "1 March 2024". It need not exist. */
typedef struct
{
  int parts[3];
  KassaDateOrder order; /* of the parts, or AUTO if the spelling leaves it open */
  gboolean dotted;
  gboolean short_year;
} KassaParsedDate;

/* Whether all of `text` has the shape of a date. A time of day after it is ignored. */
gboolean kassa_parsed_date_from_text (const char *text, KassaParsedDate *date);
gboolean kassa_parsed_date_matches (const char *text);
/* 0 if there is no such day. `order` counts only where the spelling leaves it open. */
KassaDate kassa_parsed_date_resolve (const KassaParsedDate *self, KassaDateOrder order);
