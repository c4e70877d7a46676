#pragma once

#include "formats/kassa-reader.h"

/* Tables of files and what Kassa reads in them. A result lists each account's name, number, currency, lines
 * and closing balance, then the skipped rows and the warnings, with "|" between them. */

typedef struct
{
  const char *name, *text, *expected;
  KassaReadOptions options;
} Reading;

typedef struct
{
  const char *name, *text, *message;
  KassaQuestion question;
} Refusal;

void assert_reads (const char *data, gsize size, const KassaReadOptions *options, const char *expected);
void add_readings (const char *suite, const Reading *readings, guint count);
void add_refusals (const char *suite, const Refusal *refusals, guint count);
