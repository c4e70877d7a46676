#pragma once

#include <glib.h>

/* Reduces the names that banks write for one merchant to one. A name is shortened only on evidence, because
 * two payees are easier to merge than one is to separate. */

/* `name` without its processor, store number, reference and place, or the usual name of a known merchant. */
char *kassa_merchant_normalize_name (const char *name);
/* Equal for names that differ only in letter case, accents, punctuation and the spelling of umlauts. */
char *kassa_merchant_dup_key (const char *name);
/* Whether the text of a line with this payee can name the merchant better: `name` is a payment processor's,
 * only says the kind of payment, or is short enough to be followed by a year, as in "TSV 1860". */
gboolean kassa_merchant_needs_text (const char *name);
/* For such a `name`, the merchant that `text` names, or NULL. `text` may be NULL. */
char *kassa_merchant_find_in_text (const char *name, const char *text);
