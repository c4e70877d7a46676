#pragma once

#include "formats/common/kassa-element.h"

/* Reads XML in the encoding that it declares. Nothing is fetched, and declared entities are refused. */
gboolean kassa_xml_read (GBytes *bytes, const KassaElementHandler *handler, GError **error);
/* Whether the bytes start as XML with an element of that name near the top. */
gboolean kassa_xml_starts_with (GBytes *bytes, const char *name);
gboolean kassa_xml_is_well_formed (GBytes *bytes);

typedef struct KassaXmlAttributes KassaXmlAttributes;

/* Callbacks for documents in which white space and mixed content matter. Names have no namespace prefix. */
typedef struct
{
  gboolean (*start) (gpointer data, const char *name, KassaXmlAttributes *attributes, GError **error);
  gboolean (*text) (gpointer data, const char *text, gsize length, GError **error);
  gboolean (*end) (gpointer data, const char *name, GError **error);
} KassaXmlEvents;

/* As kassa_xml_read(), but builds no elements. */
gboolean kassa_xml_read_events (GBytes *bytes, const KassaXmlEvents *events, gpointer data, GError **error);
/* NULL for a missing attribute. The value is valid until the next call. */
const char *kassa_xml_get_attribute (KassaXmlAttributes *attributes, const char *name);
