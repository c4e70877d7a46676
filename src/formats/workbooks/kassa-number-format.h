#pragma once

#include <glib.h>

typedef enum
{
  KASSA_NUMBER_PLAIN,
  KASSA_NUMBER_DATE,
  KASSA_NUMBER_MONTH, /* a date that is displayed without its day */
  KASSA_NUMBER_TIME,
} KassaNumberKind;

/* What a cell's number format says about its value. All zero is the format "General". */
typedef struct
{
  KassaNumberKind kind;
  int decimal_count;
  char unit[12]; /* the displayed currency, "CR" or "DR"; or empty */
} KassaNumberFormat;

typedef struct
{
  char text[64];
} KassaCellText;

/* Parses an Excel format code such as "#,##0.00 [$€-407]". */
KassaNumberFormat kassa_number_format_parse (const char *code);
/* The format that Excel implies for an `id` that a file does not define. */
KassaNumberFormat kassa_number_format_get_builtin (guint id);
/* `value` as an ISO date, a time, or a number that has a decimal point and cannot be read as grouped. */
KassaCellText kassa_number_format_apply (const KassaNumberFormat *self, double value,
                                         gboolean uses_1904_epoch);
