#pragma once

#include "formats/common/kassa-format.h"

/* What a sheet's name, such as "Visa March 2024" or "Expenses", says about its bookings. */
typedef struct
{
  char *account;      /* the name without period, numbering and direction; may be empty */
  gboolean is_part;   /* it names a period or a direction, so other sheets may have the rest of the account */
  gboolean has_index; /* it has a small number, which may count pages, months or accounts */
  KassaUnsigned direction;
} KassaSheetName;

/* Free `account` with g_free(). */
KassaSheetName kassa_sheet_name_parse (const char *name);
