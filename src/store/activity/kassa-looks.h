#pragma once

/* The icons and colors that a category can have. */

typedef struct
{
  const char *word;  /* as the book stores it */
  const char *label; /* untranslated */
} KassaLook;

/* Each ends with one that has no word. */
extern const KassaLook kassa_category_icons[];
extern const KassaLook kassa_category_colors[];

/* The first of `looks` if `word` is NULL or unknown. */
const KassaLook *kassa_look_find (const KassaLook *looks, const char *word);
