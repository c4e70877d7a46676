#pragma once

#include <gio/gio.h>

#define KASSA_MAX_ELEMENT_DEPTH 100
#define KASSA_MAX_ELEMENTS_HELD 4000000
#define KASSA_MAX_ELEMENT_TEXT_MIB 8

/* An element of XML or SGML. Names have no namespace prefix. */
typedef struct KassaElement KassaElement;
struct KassaElement
{
  KassaElement *parent, *children, *next;
  char *text;       /* without space at its ends; NULL rather than empty, and where there are children */
  GStrv attributes; /* names and values in turn, or NULL */
  guint line;
  char name[];
};

typedef gboolean (*KassaElementFunc) (const KassaElement *element, gpointer data, GError **error);

/* Each element with one of `names` goes to `func` when it ends, and is then dropped, so a long file never
 * becomes a large tree. Its ancestors are there with what they have had so far. */
typedef struct
{
  const char *const *names;
  KassaElementFunc func;
  gpointer data;
  GCancellable *cancellable;
} KassaElementHandler;

/* Takes a parser's events. Start with `handler` and all else zero. */
typedef struct
{
  const KassaElementHandler *handler;
  KassaElement *open; /* the innermost; until it ends, its children are listed last first */
  GString *text;
  guint depth, n_held;
} KassaElementBuilder;

/* Fails if an element with `depth` ancestors exceeds KASSA_MAX_ELEMENT_DEPTH. */
gboolean kassa_element_check_depth (guint depth, guint line, GError **error);
gboolean kassa_element_builder_open (KassaElementBuilder *self, const char *name, guint line, GError **error);
gboolean kassa_element_builder_add_text (KassaElementBuilder *self, const char *text, gsize length,
                                         GError **error);
gboolean kassa_element_builder_close (KassaElementBuilder *self, GError **error);
void kassa_element_builder_clear (KassaElementBuilder *self);

/* These take NULL for an element, and give NULL for what is missing. A path is names with "/" between them.
 */
const KassaElement *kassa_element_find (const KassaElement *self, const char *path);
const char *kassa_element_get (const KassaElement *self, const char *path);
const char *kassa_element_get_attribute (const KassaElement *self, const char *name);
/* The next sibling of the same name. */
const KassaElement *kassa_element_find_next (const KassaElement *self);

#define KASSA_ELEMENT_FOREACH(child, element, path)                                                          \
  for (const KassaElement *(child) = kassa_element_find ((element), (path)); (child);                        \
       (child) = kassa_element_find_next (child))

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaElementBuilder, kassa_element_builder_clear)
