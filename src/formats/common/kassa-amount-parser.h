#pragma once

#include "formats/common/kassa-statement.h"

/* An amount as a file spells it: "-1.234,56 €", "(12.00)", "£5 CR". */
typedef struct
{
  KassaMilli magnitude;          /* with `unsure_mark` as a decimal mark */
  double remainder;              /* the further decimals, as a fraction of a thousandth */
  int sign;                      /* 0 if none is written */
  char decimal_mark;             /* what the spelling shows it to be, or 0 */
  char unsure_mark;              /* as in "1.234", where it may as well group thousands */
  gboolean is_bare;              /* only digits, as in a reference number */
  const KassaCurrency *currency; /* if named unmistakably */
} KassaParsedAmount;

/* Fails for more than three decimals, unless they are zeros or floating-point error. */
gboolean kassa_parsed_amount_from_text (const char *text, KassaParsedAmount *amount);
/* The same with any number of decimals, as prices and quantities have. */
gboolean kassa_parsed_number_from_text (const char *text, KassaParsedAmount *amount);
KassaMilli kassa_parsed_amount_resolve (const KassaParsedAmount *self, char decimal_mark);
/* The currency that a heading such as "Betrag (€)" or "Amount in EUR" names, or NULL. */
const KassaCurrency *kassa_written_currency_find (const char *text);
/* The currency whose code or symbol `text` is, or NULL. */
const KassaCurrency *kassa_written_currency_parse (const char *text);
