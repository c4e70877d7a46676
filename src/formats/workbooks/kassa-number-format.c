#include "formats/workbooks/kassa-number-format.h"

#include "formats/common/kassa-amount-parser.h"

#include <float.h>
#include <math.h>

#define MAX_DECIMAL_COUNT 10
#define MAX_FIXED_POINT_VALUE 1e18
#define ABSOLUTE_TOLERANCE 2e-8
#define SECONDS_PER_DAY 86400
/* GDate's number of 30 December 1899, from which serial dates count. */
#define EPOCH_JULIAN_DAY 693594
#define DAYS_TO_1904_EPOCH 1462
/* Excel counts a 29 February 1900, so smaller serial numbers are off by one. No booking has them. */
#define MIN_SERIAL_DATE 61
#define MAX_SERIAL_DATE 2900000

/* Splits the first section of `code` into placeholders, in lower case, and literal text. Returns whether a
 * section for negative numbers follows. */
static gboolean
split_code (const char *code, GString *placeholders, GString *literals)
{
  const char *p = code;

  while (*p != '\0' && *p != ';')
    if (*p == '"' || *p == '[')
      {
        gsize length = strcspn (p + 1, *p == '"' ? "\"" : "]");

        if (*p == '"')
          g_string_append_len (literals, p + 1, length);
        else if (p[1] == '$')
          g_string_append_len (literals, p + 2, strcspn (p + 2, "-]"));
        else if (length > 0 && strspn (p + 1, "hH") == length)
          g_string_append_c (placeholders, 'h');
        p += 1 + length + (p[1 + length] != '\0');
      }
    else if (g_ascii_strncasecmp (p, "General", strlen ("General")) == 0)
      p += strlen ("General");
    else
      {
        char prefix = strchr ("\\_*", *p) && p[1] != '\0' ? *p++ : '\0';
        const char *next = g_utf8_next_char (p);

        if (prefix == '\\' || (!prefix && next - p > 1))
          g_string_append_len (literals, p, next - p);
        else if (!prefix)
          g_string_append_c (placeholders, g_ascii_tolower (*p));
        p = next;
      }
  return *p == ';' && p[1] != '@';
}

KassaNumberFormat
kassa_number_format_parse (const char *code)
{
  g_autoptr (GString) placeholders = g_string_new (NULL);
  g_autoptr (GString) literals = g_string_new (NULL);
  gboolean has_negative_section = split_code (code, placeholders, literals);
  KassaNumberFormat format = { 0 };

  if (!strpbrk (placeholders->str, "0#") || strstr (placeholders->str, "s.0"))
    format.kind = strchr (placeholders->str, 'd')     ? KASSA_NUMBER_DATE
                  : strpbrk (placeholders->str, "hs") ? KASSA_NUMBER_TIME
                  : strpbrk (placeholders->str, "my") ? KASSA_NUMBER_MONTH
                                                      : KASSA_NUMBER_PLAIN;

  const char *point = strchr (placeholders->str, '.');
  if (point && !strchr (placeholders->str, '%') && !strstr (placeholders->str, "e+"))
    format.decimal_count = MIN (strspn (point + 1, "0#"), MAX_DECIMAL_COUNT);

  g_autofree char *sample = g_strconcat ("1 ", g_strstrip (literals->str), NULL);
  KassaParsedAmount amount;
  if (strlen (literals->str) < sizeof format.unit && kassa_parsed_amount_from_text (sample, &amount)
      && amount.magnitude == 1000 && (amount.sign ? !has_negative_section : amount.currency != NULL))
    g_strlcpy (format.unit, literals->str, sizeof format.unit);
  return format;
}

KassaNumberFormat
kassa_number_format_get_builtin (guint id)
{
  static const struct
  {
    guint first_id, last_id;
    KassaNumberFormat format;
  } ranges[] = {
    { 2, 2, { .decimal_count = 2 } },   { 4, 4, { .decimal_count = 2 } },
    { 7, 8, { .decimal_count = 2 } },   { 14, 16, { KASSA_NUMBER_DATE } },
    { 17, 17, { KASSA_NUMBER_MONTH } }, { 18, 21, { KASSA_NUMBER_TIME } },
    { 22, 22, { KASSA_NUMBER_DATE } },  { 27, 36, { KASSA_NUMBER_DATE } },
    { 39, 40, { .decimal_count = 2 } }, { 43, 44, { .decimal_count = 2 } },
    { 45, 47, { KASSA_NUMBER_TIME } },  { 50, 58, { KASSA_NUMBER_DATE } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (ranges); i++)
    if (id >= ranges[i].first_id && id <= ranges[i].last_id)
      return ranges[i].format;
  return (KassaNumberFormat){ 0 };
}

static KassaCellText
format_serial_date (KassaNumberKind kind, double value, gboolean uses_1904_epoch)
{
  gint64 seconds = (gint64) (value * SECONDS_PER_DAY + 0.0005);
  int time = (int) (seconds % SECONDS_PER_DAY), length = 0;
  KassaCellText result = { "" };

  if (kind != KASSA_NUMBER_TIME)
    {
      GDate date = { 0 };

      g_date_set_julian (&date, EPOCH_JULIAN_DAY + (uses_1904_epoch ? DAYS_TO_1904_EPOCH : 0)
                                    + seconds / SECONDS_PER_DAY);
      length = g_snprintf (result.text, sizeof result.text, "%04d-%02d-%02d", g_date_get_year (&date),
                           g_date_get_month (&date), g_date_get_day (&date));
      /* The months of a summary must not pass for booking dates. */
      if (kind == KASSA_NUMBER_MONTH && g_date_get_day (&date) == 1 && time == 0)
        result.text[strlen ("YYYY-MM")] = '\0';
    }
  if (time != 0 || kind == KASSA_NUMBER_TIME)
    g_snprintf (result.text + length, sizeof result.text - length, "%s%02d:%02d:%02d", length ? " " : "",
                time / 3600, time / 60 % 60, time % 60);
  return result;
}

/* The number of decimals that `magnitude` has without its floating-point error, also that of single
 * precision.
 */
static int
count_decimals (double magnitude)
{
  double tolerance = MAX (magnitude * FLT_EPSILON / 2, ABSOLUTE_TOLERANCE);

  if (magnitude == floor (magnitude))
    return 0;
  if (fabs (magnitude - round (magnitude * 100) / 100) <= MIN (tolerance, 0.0005))
    return 2;
  return fabs (magnitude - round (magnitude * 1000) / 1000) <= tolerance ? 3 : MAX_DECIMAL_COUNT;
}

static KassaCellText
format_decimal (const KassaNumberFormat *self, double value)
{
  KassaCellText result;

  if (!(fabs (value) < MAX_FIXED_POINT_VALUE))
    {
      g_ascii_formatd (result.text, sizeof result.text, "%e", value);
      return result;
    }

  /* A quotient is taken as it is displayed, unless the format hides the cents. */
  int decimal_count = count_decimals (fabs (value));
  if (self->decimal_count >= 2)
    decimal_count = CLAMP (decimal_count, 2, self->decimal_count);

  double scale = pow (10, decimal_count), whole;
  gint64 fraction = llround (modf (fabs (value), &whole) * scale + 1e-6);
  if (fraction >= (gint64) scale)
    {
      whole++;
      fraction = 0;
    }

  int length = g_snprintf (result.text, sizeof result.text, "%s%" G_GINT64_FORMAT,
                           value < 0 && (whole > 0 || fraction > 0) ? "-" : "", (gint64) whole);
  /* A fourth decimal tells 1.234 from a grouped thousand. */
  if (decimal_count > 0)
    length += g_snprintf (result.text + length, sizeof result.text - length, ".%0*" G_GINT64_FORMAT "%s",
                          decimal_count, fraction, decimal_count == 3 ? "0" : "");
  if (*self->unit != '\0')
    g_snprintf (result.text + length, sizeof result.text - length, " %s", self->unit);
  return result;
}

KassaCellText
kassa_number_format_apply (const KassaNumberFormat *self, double value, gboolean uses_1904_epoch)
{
  if (self->kind != KASSA_NUMBER_PLAIN && value >= (self->kind == KASSA_NUMBER_TIME ? 0 : MIN_SERIAL_DATE)
      && value < MAX_SERIAL_DATE)
    return format_serial_date (self->kind, value, uses_1904_epoch);
  return format_decimal (self, value);
}
