#pragma once

#include <glib.h>

/* IBANs and account numbers. Each function takes NULL for none. */

/* Letters and digits only, in upper case. */
char *kassa_number_compact (const char *number);
/* An IBAN equals the old number that it ends with. */
gboolean kassa_number_equal (const char *a, const char *b);
/* By its shape alone, since banks mask digits. */
gboolean kassa_number_is_iban (const char *text);
