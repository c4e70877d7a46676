#pragma once

#include <glib.h>

/* A name from a bank's payee field, without the card processor and the place that it may carry. */
char *kassa_payee_clean_name (const char *name);
/* The name within a free description, without the kind of payment, dates, and card and reference numbers.
 * Empty if nothing else is there. */
char *kassa_payee_from_description (const char *description);
/* The name after a word such as "from" or "presso", for a description that starts with no name; or NULL. */
char *kassa_payee_find_after_label (const char *description);
