#pragma once

#include <glib.h>

/* Whether `text` matches `pattern`, which must be a literal. */
#define kassa_receipt_matches(pattern, text) g_regex_match (kassa_receipt_regex (pattern), (text), 0, NULL)
GRegex *kassa_receipt_regex (const char *pattern);
