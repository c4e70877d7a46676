#pragma once

#include <glib.h>

/* Maps the name of a category or a merchant to a subject, by keywords in several languages. */

/* Subjects that households may keep apart, such as bakeries and supermarkets, can share an icon. */
typedef struct
{
  const char *icon, *color; /* as a category stores them */
  const char *keywords;     /* folded ASCII; a keyword of two words is written without the space */
} KassaSubject;

/* The subject of the longest keyword in `folded`, a result of kassa_text_fold_for_search(); or NULL. */
const KassaSubject *kassa_keywords_find_subject (const char *folded);

/* The icon and color of a category without stored ones. Both depend only on `name`, so all devices agree.
 * The icon can be NULL. */
const char *kassa_keywords_get_default_icon (const char *name);
const char *kassa_keywords_get_default_color (const char *name);
