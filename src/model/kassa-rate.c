#include "model/kassa-rate.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define MAX_DIGITS 12
#define SMALLEST_OF_SIX_DIGITS 100000

__extension__ typedef __int128 Wide;

gboolean
kassa_rate_parse (const char *text, const KassaCurrency *foreign, const KassaCurrency *own, KassaRate *rate,
                  GError **error)
{
  gint64 digits = 0, scale = 1;
  gboolean in_fraction = FALSE;
  int n_digits = 0;
  const char *next = text ? text : "";

  for (; n_digits <= MAX_DIGITS; next++)
    if (g_ascii_isdigit (*next))
      {
        digits = digits * 10 + (*next - '0');
        scale *= in_fraction ? 10 : 1;
        n_digits++;
      }
    else if ((*next == '.' || *next == ',') && !in_fraction)
      in_fraction = TRUE;
    else
      break;

  if (*next != '\0' || digits == 0 || n_digits > MAX_DIGITS)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("“%s” is not a rate: a positive number of up to %d digits"), text ? text : "",
                       MAX_DIGITS);

  KassaAmount foreign_unit = kassa_amount_get_unit (foreign), own_unit = kassa_amount_get_unit (own);
  KassaAmount common = MIN (foreign_unit, own_unit);

  if (__builtin_mul_overflow (scale, foreign_unit / common, &rate->foreign)
      || __builtin_mul_overflow (digits, own_unit / common, &rate->own))
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The rate “%s” has too many digits"), text);
  return TRUE;
}

static Wide
divide_rounding (Wide dividend, Wide divisor)
{
  Wide magnitude = (2 * ABS (dividend) + divisor) / (2 * divisor);

  return dividend < 0 ? -magnitude : magnitude;
}

char *
kassa_rate_to_string (KassaRate rate, const KassaCurrency *foreign, const KassaCurrency *own)
{
  Wide dividend = (Wide) rate.own * kassa_amount_get_unit (foreign),
       divisor = (Wide) rate.foreign * kassa_amount_get_unit (own);
  KassaCurrency precision = { .digits = 0 };

  for (; precision.digits < MAX_DIGITS - 1 && dividend / divisor < SMALLEST_OF_SIX_DIGITS
         && dividend % divisor != 0;
       precision.digits++)
    dividend *= 10;
  return kassa_amount_to_string ((KassaAmount) divide_rounding (dividend, divisor), &precision);
}

gboolean
kassa_rate_convert (KassaRate rate, KassaAmount amount, KassaAmount *converted, GError **error)
{
  Wide result = divide_rounding ((Wide) amount * rate.own, rate.foreign);

  if (ABS (result) > G_MAXINT64)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The total is too large"));
  *converted = (KassaAmount) result;
  return TRUE;
}
