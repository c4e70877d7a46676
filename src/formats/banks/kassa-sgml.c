#include "formats/banks/kassa-sgml.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define MAX_NAME_BYTES 64
#define MAX_ENTITY_BYTES 10

typedef struct
{
  KassaElementBuilder builder;
  const char *const *aggregates;
  gboolean in_leaf;
  guint line;
} Sgml;

/* The end of the tag at `p`, or NULL where a "<" is only text. */
static const char *
read_tag (const char *p, char name[MAX_NAME_BYTES])
{
  int length = 0;

  p += 1 + (p[1] == '/');
  if (!g_ascii_isalpha (*p))
    return NULL;
  for (; length < MAX_NAME_BYTES - 1 && (g_ascii_isalnum (*p) || *p == '.' || *p == '_' || *p == '-'); p++)
    name[length++] = g_ascii_toupper (*p);
  name[length] = '\0';
  p += strspn (p, " /");
  /* Only the root is known to have attributes. */
  if (g_str_equal (name, "OFX"))
    p += strcspn (p, "<>");
  return *p == '>' ? p + 1 : NULL;
}

/* Ends the open element of that name, if there is one, with those in it. */
static gboolean
close_element (Sgml *self, const char *name, GError **error)
{
  guint count = 1;
  const KassaElement *element = self->builder.open;

  for (; element && !g_str_equal (element->name, name); element = element->parent)
    count++;
  while (element && count-- > 0)
    if (!kassa_element_builder_close (&self->builder, error))
      return FALSE;
  return TRUE;
}

static gboolean
take_tag (Sgml *self, const char *name, gboolean closes, GError **error)
{
  gboolean is_aggregate = g_strv_contains (self->aggregates, name);

  if (self->in_leaf && !kassa_element_builder_close (&self->builder, error))
    return FALSE;
  self->in_leaf = !closes && !is_aggregate;
  /* No aggregate holds its like, so the next one ends it. */
  return (!is_aggregate || close_element (self, name, error))
         && (closes || kassa_element_builder_open (&self->builder, name, self->line, error));
}

/* The character that the entity at `*p` stands for. Banks also write a bare "&". */
static gunichar
read_entity (const char **p)
{
  static const char *const names[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&nbsp;" };
  const char *start = (*p)++;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_ascii_strncasecmp (start, names[i], strlen (names[i])) == 0)
      {
        *p = start + strlen (names[i]);
        return "&<>\"' "[i];
      }
  if (start[1] != '#')
    return '&';

  gboolean hexadecimal = g_ascii_tolower (start[2]) == 'x';
  char *end;
  gunichar c = g_ascii_strtoull (start + 2 + hexadecimal, &end, hexadecimal ? 16 : 10);
  if (*end != ';' || end - start > MAX_ENTITY_BYTES || c == 0 || !g_unichar_validate (c))
    return '&';
  *p = end + 1;
  return c;
}

static const char *
find_end (const char *p, const char *mark)
{
  const char *end = strstr (p, mark);

  return end ? end : p + strlen (p);
}

/* Reads one tag, comment, entity or run of text. */
static gboolean
parse_token (Sgml *self, const char **p, GError **error)
{
  const char *start = *p, *text = start, *end;
  char buffer[MAX_NAME_BYTES];
  gsize length = 0;

  if (*start == '<' && (end = read_tag (start, buffer)))
    {
      *p = end;
      return take_tag (self, buffer, start[1] == '/', error);
    }
  if (*start == '&')
    {
      text = buffer;
      length = g_unichar_to_utf8 (read_entity (p), buffer);
    }
  else if (strncmp (start, "<![CDATA[", strlen ("<![CDATA[")) == 0)
    {
      text += strlen ("<![CDATA[");
      end = find_end (text, "]]>");
      length = end - text;
      *p = end + strnlen (end, 3);
    }
  else if (strncmp (start, "<!--", strlen ("<!--")) == 0)
    {
      end = find_end (start, "-->");
      *p = end + strnlen (end, 3);
    }
  else
    {
      do
        (*p)++;
      while (**p != '\0' && **p != '<' && **p != '&');
      length = *p - start;
    }
  for (; start < *p; start++)
    self->line += *start == '\n' || (*start == '\r' && start[1] != '\n');
  return !self->in_leaf || kassa_element_builder_add_text (&self->builder, text, length, error);
}

/* Where only the outer tags are missing, nothing is lost. */
static gboolean
check_end (Sgml *self, GError **error)
{
  for (const KassaElement *element = self->builder.open; element; element = element->parent)
    if (g_strv_contains (self->builder.handler->names, element->name))
      return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: the file is cut off within <%s>"),
                         self->line, element->name);
  return TRUE;
}

gboolean
kassa_sgml_read (const char *text, const char *const *aggregates, const KassaElementHandler *handler,
                 GError **error)
{
  Sgml self = { { handler }, aggregates, .line = 1 };
  gboolean done = TRUE;

  while (done && *text != '\0')
    done = parse_token (&self, &text, error);
  done = done && check_end (&self, error);
  kassa_element_builder_clear (&self.builder);
  return done;
}
