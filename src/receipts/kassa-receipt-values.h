#pragma once

#include "model/kassa-json.h"
#include "receipts/kassa-receipt-facts.h"

/* An amount or a date that is printed on a receipt. */
typedef struct
{
  KassaAmount amount; /* in hundredths and positive; 0 for a date */
  KassaDate date;
  int page;
  double x, y, width, height; /* the centre and the size, as fractions of the page */
} KassaReceiptValue;

/* Appends the KassaReceiptValue of the KassaTextBox in `boxes`, which lie on a page of that size. */
void kassa_receipt_values_collect (GArray *values, GArray *boxes, int page, double page_width,
                                   double page_height, KassaDateOrder order);
JsonArray *kassa_receipt_values_to_json (GArray *values);
GArray *kassa_receipt_values_from_json (JsonArray *array);
