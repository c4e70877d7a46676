#include "formats/common/kassa-element.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>

static void
drop_element (KassaElementBuilder *self, KassaElement *element)
{
  for (KassaElement *child = element->children, *next; child; child = next)
    {
      next = child->next;
      drop_element (self, child);
    }
  g_strfreev (element->attributes);
  g_free (element->text);
  g_free (element);
  self->n_held--;
}

gboolean
kassa_element_check_depth (guint depth, guint line, GError **error)
{
  return depth < KASSA_MAX_ELEMENT_DEPTH
         || kassa_fail (error, KASSA_ERROR_LIMIT,
                        _ ("Line %u: elements are nested too deeply; the limit is %d levels"), line,
                        KASSA_MAX_ELEMENT_DEPTH);
}

gboolean
kassa_element_builder_open (KassaElementBuilder *self, const char *name, guint line, GError **error)
{
  if (!kassa_element_check_depth (self->depth, line, error))
    return FALSE;
  if (self->n_held == KASSA_MAX_ELEMENTS_HELD)
    return kassa_fail (error, KASSA_ERROR_LIMIT,
                       _ ("Line %u: an entry has too many elements; the limit is %d"), line,
                       KASSA_MAX_ELEMENTS_HELD);

  gsize size = strlen (name) + 1;
  KassaElement *element = g_malloc (sizeof (KassaElement) + size);

  *element = (KassaElement){ .parent = self->open, .line = line };
  memcpy (element->name, name, size);
  self->text = self->text ? g_string_truncate (self->text, 0) : g_string_new (NULL);
  self->open = element;
  self->depth++;
  self->n_held++;
  return TRUE;
}

gboolean
kassa_element_builder_add_text (KassaElementBuilder *self, const char *text, gsize length, GError **error)
{
  if (!self->open || self->open->children)
    return TRUE;
  if (self->text->len + length > (gsize) KASSA_MAX_ELEMENT_TEXT_MIB * 1024 * 1024)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("Line %u: the text is too long; the limit is %d MiB"),
                       self->open->line, KASSA_MAX_ELEMENT_TEXT_MIB);
  g_string_append_len (self->text, text, length);
  return TRUE;
}

static void
reverse_children (KassaElement *element)
{
  KassaElement *rest = g_steal_pointer (&element->children);

  while (rest)
    {
      KassaElement *child = rest;

      rest = child->next;
      child->next = element->children;
      element->children = child;
    }
}

gboolean
kassa_element_builder_close (KassaElementBuilder *self, GError **error)
{
  const KassaElementHandler *handler = self->handler;
  KassaElement *element = self->open;

  reverse_children (element);
  if (!element->children && *g_strstrip (self->text->str) != '\0')
    element->text = g_strdup (self->text->str);
  g_string_truncate (self->text, 0);
  self->open = element->parent;
  self->depth--;

  gboolean requested = g_strv_contains (handler->names, element->name);
  if (!requested && self->open)
    {
      element->next = self->open->children;
      self->open->children = element;
      return TRUE;
    }

  gboolean done = !requested
                  || (!g_cancellable_set_error_if_cancelled (handler->cancellable, error)
                      && handler->func (element, handler->data, error));
  drop_element (self, element);
  return done;
}

void
kassa_element_builder_clear (KassaElementBuilder *self)
{
  while (self->open)
    {
      KassaElement *element = self->open;

      self->open = element->parent;
      drop_element (self, element);
    }
  if (self->text)
    g_string_free (g_steal_pointer (&self->text), TRUE);
}

const KassaElement *
kassa_element_find (const KassaElement *self, const char *path)
{
  while (self && *path != '\0')
    {
      gsize length = strcspn (path, "/");

      self = self->children;
      while (self && (strncmp (self->name, path, length) != 0 || self->name[length] != '\0'))
        self = self->next;
      path += length + (path[length] == '/');
    }
  return self;
}

const char *
kassa_element_get (const KassaElement *self, const char *path)
{
  const KassaElement *found = kassa_element_find (self, path);

  return found ? found->text : NULL;
}

const char *
kassa_element_get_attribute (const KassaElement *self, const char *name)
{
  for (GStrv pair = self ? self->attributes : NULL; pair && *pair; pair += 2)
    if (g_str_equal (pair[0], name))
      return pair[1];
  return NULL;
}

const KassaElement *
kassa_element_find_next (const KassaElement *self)
{
  const KassaElement *next = self ? self->next : NULL;

  while (next && !g_str_equal (next->name, self->name))
    next = next->next;
  return next;
}
