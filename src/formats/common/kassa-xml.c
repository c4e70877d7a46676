#include "formats/common/kassa-xml.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

#define CHUNK_BYTES ((gsize) 32 * 1024)

/* libxml2 2.12 made the error const. */
#if LIBXML_VERSION >= 21200
typedef const xmlError XmlError;
#else
typedef xmlError XmlError;
#endif

/* libxml2 gives five pointers for each: name, prefix, namespace, and the value's start and end. */
struct KassaXmlAttributes
{
  const xmlChar **items;
  int count;
  GString *value;
};

typedef struct
{
  xmlParserCtxt *context;
  GError *error;
  guint lines_before; /* the empty ones, which XML does not allow before its declaration */
  gboolean at_end;
  KassaElementBuilder builder;
  const char *search_key;
  gboolean found;
  const KassaXmlEvents *events; /* instead of `builder`; or NULL */
  gpointer events_data;
  GString *attribute_value;
  guint depth;
} Parser;

static guint
get_line (const Parser *self)
{
  return self->lines_before + xmlSAX2GetLineNumber (self->context);
}

static void
on_error (void *data, XmlError *error)
{
  Parser *self = data;

  if (self->error || error->level < XML_ERR_FATAL)
    return;

  g_autofree char *cause = g_utf8_make_valid (error->message ? error->message : "", -1);
  cause[strcspn (cause, "\n")] = '\0';
  if (self->at_end && self->builder.open)
    g_set_error (&self->error, KASSA_ERROR, KASSA_ERROR_INVALID,
                 _ ("Line %u: the file is cut off within <%s>"), get_line (self), self->builder.open->name);
  else
    g_set_error (&self->error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("Line %u: the XML is damaged: %s"),
                 get_line (self), cause);
}

static void
on_document_type (void *data, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id)
{
  Parser *self = data;

  /* Only an internal subset can declare entities, since no other is loaded. */
  if (self->error || *self->context->input->cur != '[')
    return;
  g_set_error (&self->error, KASSA_ERROR, KASSA_ERROR_INVALID,
               _ ("Line %u: the XML declares a document type of its own, which Kassa does not read"),
               get_line (self));
  self->found = self->search_key != NULL;
  xmlStopParser (self->context);
}

static const char *
get_attribute_value (KassaXmlAttributes *attributes, gsize index)
{
  const char *const *item = (const char *const *) attributes->items + 5 * index;
  GString *value = g_string_append_len (g_string_truncate (attributes->value, 0), item[3], item[4] - item[3]);

  /* libxml2 leaves this one escaped unless it may also expand entities. */
  if (strchr (value->str, '&'))
    g_string_replace (value, "&#38;", "&", 0);
  return value->str;
}

const char *
kassa_xml_get_attribute (KassaXmlAttributes *attributes, const char *name)
{
  for (gsize i = 0; i < (gsize) attributes->count; i++)
    if (strcmp ((const char *) attributes->items[5 * i], name) == 0)
      return get_attribute_value (attributes, i);
  return NULL;
}

static GStrv
copy_attributes (KassaXmlAttributes *attributes)
{
  GStrv pairs = g_new0 (char *, 2 * attributes->count + 1);

  for (gsize i = 0; i < (gsize) attributes->count; i++)
    {
      pairs[2 * i] = g_strdup ((const char *) attributes->items[5 * i]);
      pairs[2 * i + 1] = g_strdup (get_attribute_value (attributes, i));
    }
  return pairs;
}

static void
on_start (void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri, int n_namespaces,
          const xmlChar **namespaces, int n_attributes, int n_defaulted, const xmlChar **attributes)
{
  Parser *self = data;
  KassaXmlAttributes list = { attributes, n_attributes, self->attribute_value };

  if (self->events && !self->error
      && kassa_element_check_depth (self->depth++, get_line (self), &self->error))
    self->events->start (self->events_data, (const char *) name, &list, &self->error);
  self->found |= g_strcmp0 ((const char *) name, self->search_key) == 0;
  if (self->builder.handler && !self->error
      && kassa_element_builder_open (&self->builder, (const char *) name, get_line (self), &self->error)
      && n_attributes > 0)
    self->builder.open->attributes = copy_attributes (&list);
}

static void
on_text (void *data, const xmlChar *text, int length)
{
  Parser *self = data;

  if (self->events && !self->error)
    self->events->text (self->events_data, (const char *) text, length, &self->error);
  if (self->builder.open && !self->error)
    kassa_element_builder_add_text (&self->builder, (const char *) text, length, &self->error);
}

static void
on_end (void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
  Parser *self = data;

  if (self->events && !self->error
      && self->events->end (self->events_data, (const char *) name, &self->error))
    self->depth--;
  if (self->builder.open && !self->error)
    kassa_element_builder_close (&self->builder, &self->error);
}

static void
ignore_message (void *data, const char *format, ...)
{
}

static gboolean
parse_document (Parser *self, GBytes *bytes, gsize max_bytes, GError **error)
{
  xmlSAXHandler callbacks = { .initialized = XML_SAX2_MAGIC,
                              .internalSubset = on_document_type,
                              .startElementNs = on_start,
                              .characters = on_text,
                              .ignorableWhitespace = on_text,
                              .cdataBlock = on_text,
                              .endElementNs = on_end,
                              .serror = on_error };
  gsize size = g_bytes_get_size (bytes), done = 0;
  const char *data = size > 0 ? g_bytes_get_data (bytes, NULL) : "";
  g_autoptr (GString) attribute_value = g_string_new (NULL);

  self->attribute_value = attribute_value;
  for (; done < size && g_ascii_isspace (data[done]); done++)
    self->lines_before += data[done] == '\n';
  size = done + MIN (size - done, max_bytes);

  xmlInitParser ();
  /* Older versions print faults of the encoding, besides reporting them. */
  xmlSetGenericErrorFunc (NULL, ignore_message);
  self->context = xmlCreatePushParserCtxt (&callbacks, self, NULL, 0, NULL);
  xmlCtxtUseOptions (self->context, XML_PARSE_NONET);
  while (!self->at_end && !self->error)
    {
      gsize length = MIN (size - done, CHUNK_BYTES);

      self->at_end = length == 0;
      int code = xmlParseChunk (self->context, data + done, length, self->at_end);
      if (code != XML_ERR_OK
          && (!self->context->wellFormed || code == XML_ERR_INVALID_ENCODING || code == XML_I18N_CONV_FAILED))
        on_error (self, &(xmlError){ .level = XML_ERR_FATAL, .message = _ ("it is not valid text") });
      done += length;
    }
  xmlFreeDoc (self->context->myDoc);
  xmlFreeParserCtxt (self->context);
  kassa_element_builder_clear (&self->builder);
  if (!self->error)
    return TRUE;
  g_propagate_error (error, self->error);
  return FALSE;
}

gboolean
kassa_xml_read (GBytes *bytes, const KassaElementHandler *handler, GError **error)
{
  return parse_document (&(Parser){ .builder.handler = handler }, bytes, G_MAXSIZE, error);
}

gboolean
kassa_xml_read_events (GBytes *bytes, const KassaXmlEvents *events, gpointer data, GError **error)
{
  return parse_document (&(Parser){ .events = events, .events_data = data }, bytes, G_MAXSIZE, error);
}

gboolean
kassa_xml_starts_with (GBytes *bytes, const char *name)
{
  Parser parser = { .search_key = name };

  parse_document (&parser, bytes, CHUNK_BYTES, NULL);
  return parser.found;
}

gboolean
kassa_xml_is_well_formed (GBytes *bytes)
{
  return parse_document (&(Parser){ 0 }, bytes, G_MAXSIZE, NULL);
}
