#pragma once

#include "formats/common/kassa-element.h"

/* Reads OFX's tags, which need not be closed, into elements with names in upper case. Only `aggregates` get
 * children, so what others hold goes to the nearest of those. */
gboolean kassa_sgml_read (const char *text, const char *const *aggregates, const KassaElementHandler *handler,
                          GError **error);
