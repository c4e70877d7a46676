#include "model/kassa-account-number.h"

#define MIN_NUMBER_LENGTH 6
#define MIN_IBAN_LENGTH 15
#define MAX_IBAN_LENGTH 34

char *
kassa_number_compact (const char *number)
{
  GString *compact = g_string_new (NULL);

  for (const char *p = number ? number : ""; *p != '\0'; p++)
    if (g_ascii_isalnum (*p))
      g_string_append_c (compact, g_ascii_toupper (*p));
  return g_string_free_and_steal (compact);
}

gboolean
kassa_number_equal (const char *a, const char *b)
{
  g_autofree char *first = kassa_number_compact (a), *second = kassa_number_compact (b);
  const char *longer = strlen (first) > strlen (second) ? first : second,
             *shorter = longer == first ? second : first;

  return *shorter != '\0'
         && (g_str_equal (shorter, longer)
             || (strlen (shorter) >= MIN_NUMBER_LENGTH && g_ascii_isalpha (*longer)
                 && g_str_has_suffix (longer, shorter)));
}

gboolean
kassa_number_is_iban (const char *text)
{
  int length = 0, n_digits = 0;

  for (const char *p = text ? text : ""; *p != '\0'; p++)
    if (*p != ' ')
      {
        if (!(length < 2 ? g_ascii_isalpha (*p) : length < 4 ? g_ascii_isdigit (*p) : g_ascii_isalnum (*p)))
          return FALSE;
        length++;
        n_digits += g_ascii_isdigit (*p);
      }
  return length >= MIN_IBAN_LENGTH && length <= MAX_IBAN_LENGTH && 2 * n_digits > length;
}
