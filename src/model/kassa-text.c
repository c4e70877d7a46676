#include "model/kassa-text.h"

/* The Latin letters with accents end here. */
#define LATIN_END 0x180
#define NO_BREAK_SPACE 0xa0

/* FALSE for each byte that can start a space or a control character in UTF-8. */
static inline gboolean
is_plain_byte (guchar byte)
{
  return G_LIKELY (byte > ' ' && byte < 0x7f)
         || (byte >= 0x80 && byte != 0xc2 && (byte < 0xe1 || byte > 0xe3));
}

/* Works in place, and returns the new length. */
static gsize
collapse_spaces (char *trimmed)
{
  char *out = trimmed;
  gboolean gap = FALSE;

  /* Most texts have nothing to change. */
  while (is_plain_byte (*out) || (*out == ' ' && out != trimmed && is_plain_byte (out[1])))
    out++;
  for (const char *p = out, *next; *p != '\0'; p = next)
    {
      if (*p > ' ' && (guchar) *p < 0x7f && !gap)
        {
          *out++ = *p;
          next = p + 1;
          continue;
        }

      gunichar c = (guchar) *p < 0x80 ? (gunichar) *p : g_utf8_get_char (p);
      next = g_utf8_next_char (p);
      if (c <= ' ' || (c >= 0x7f && (g_unichar_isspace (c) || g_unichar_iscntrl (c))))
        {
          gap = out != trimmed;
          continue;
        }
      if (gap)
        *out++ = ' ';
      gap = FALSE;
      while (p < next)
        *out++ = *p++;
    }
  *out = '\0';
  return out - trimmed;
}

char *
kassa_text_collapse_spaces (const char *text)
{
  char *trimmed = g_strdup (text ? text : "");

  collapse_spaces (trimmed);
  return trimmed;
}

void
kassa_text_append_collapsed (GString *output, const char *text)
{
  gsize start = output->len;

  g_string_append (output, text ? text : "");
  g_string_truncate (output, start + collapse_spaces (output->str + start));
}

char *
kassa_text_fold (const char *text)
{
  g_autofree char *trimmed = kassa_text_collapse_spaces (text);

  if (g_str_is_ascii (trimmed))
    return g_ascii_strdown (trimmed, -1);

  g_autofree char *folded = g_utf8_casefold (trimmed, -1);
  return g_utf8_normalize (folded, -1, G_NORMALIZE_NFKD);
}

static char *
fold_without_marks (const char *text)
{
  char *folded = kassa_text_fold (text);
  char *out = folded;

  for (const char *p = folded, *next; *p != '\0'; p = next)
    {
      next = g_utf8_next_char (p);
      if ((guchar) *p < 0x80 || !g_unichar_ismark (g_utf8_get_char (p)))
        while (p < next)
          *out++ = *p++;
    }
  *out = '\0';
  return folded;
}

int
kassa_text_find (const char *const *words, const char *word)
{
  for (int i = 0; words[i]; i++)
    if (g_strcmp0 (words[i], word) == 0)
      return i;
  return -1;
}

gboolean
kassa_text_equal (const char *a, const char *b)
{
  return g_str_equal (a ? a : "", b ? b : "");
}

/* Imports and downloads fold every booking's text, and Unicode's general rules are slow. */
static const char *const *
get_folded_latin (void)
{
  static char *folded[LATIN_END];
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      for (gunichar c = 0x80; c < LATIN_END; c++)
        {
          char letter[8] = "";

          g_unichar_to_utf8 (c, letter);
          folded[c] = fold_without_marks (letter);
        }
      g_once_init_leave (&ready, 1);
    }
  return (const char *const *) folded;
}

char *
kassa_text_fold_for_search (const char *text)
{
  /* The longest expansion is that of “¼”, from two bytes to five. */
  char *folded = g_malloc (text ? 3 * strlen (text) + 1 : 1), *out = folded;
  gboolean has_gap = FALSE;

  /* Collapses the spaces in the same pass. */
  for (const guchar *p = (const guchar *) (text ? text : ""); *p != '\0'; p++)
    {
      if (*p <= ' ' || *p == 0x7f)
        {
          has_gap = out != folded;
          continue;
        }
      if (has_gap)
        *out++ = ' ';
      has_gap = FALSE;
      if (*p < 0x80)
        *out++ = (guint) (*p - 'A') < 26 ? *p + ('a' - 'A') : *p;
      else if (g_utf8_get_char ((const char *) p) > NO_BREAK_SPACE
               && g_utf8_get_char ((const char *) p) < LATIN_END)
        out = g_stpcpy (out, get_folded_latin ()[g_utf8_get_char ((const char *) p++)]);
      else
        {
          g_free (folded);
          return fold_without_marks (text);
        }
    }
  *out = '\0';
  return folded;
}

static inline gboolean
is_word_byte (char byte)
{
  return g_ascii_isalnum (byte) || (guchar) byte >= 0x80;
}

const char *
kassa_text_find_word (const char *text, gsize *length)
{
  while (text && *text != '\0' && !is_word_byte (*text))
    text++;
  for (*length = 0; text && is_word_byte (text[*length]);)
    (*length)++;
  return *length > 0 ? text : NULL;
}
