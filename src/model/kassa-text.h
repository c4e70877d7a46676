#pragma once

#include <glib.h>

/* In characters. */
#define KASSA_MAX_NAME_LENGTH 200
#define KASSA_MAX_TEXT_LENGTH 10000

/* Each takes valid UTF-8, or NULL for empty text. */

/* One line with single spaces and none at the ends, as names are stored. */
char *kassa_text_collapse_spaces (const char *text);
void kassa_text_append_collapsed (GString *output, const char *text);
/* Equal for names that differ only in spacing or letter case. */
char *kassa_text_fold (const char *text);
/* Folded and without accents, for searching. */
char *kassa_text_fold_for_search (const char *text);
/* The index of `word` among NULL-terminated `words`, or -1. */
int kassa_text_find (const char *const *words, const char *word);
gboolean kassa_text_equal (const char *a, const char *b);
/* The first run of ASCII letters, digits and non-ASCII characters in `text`, with its `length` in bytes; or
 * NULL. */
const char *kassa_text_find_word (const char *text, gsize *length);
