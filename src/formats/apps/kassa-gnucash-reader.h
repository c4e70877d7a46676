#pragma once

#include "formats/common/kassa-element.h"
#include "formats/common/kassa-statement.h"

/* Passes the elements of GnuCash's XML format in `source` to `handler`. */
typedef gboolean (*KassaGnucashParseFunc) (gpointer source, const KassaElementHandler *handler,
                                           GError **error);

/* The one conversion of a GnuCash book, whichever storage `parse` reads. */
gboolean kassa_gnucash_convert (KassaGnucashParseFunc parse, gpointer source, KassaStatement *statement,
                                GCancellable *cancellable, GError **error);
