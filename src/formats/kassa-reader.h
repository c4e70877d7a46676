#pragma once

#include "formats/common/kassa-format.h"

/* A zip or gzip file is unpacked, and all its statements make one. */
KassaStatement *kassa_statement_read (GBytes *bytes, const KassaReadOptions *options, KassaReadReport *report,
                                      GCancellable *cancellable, GError **error);
/* Fails for a file above the size limit. */
GBytes *kassa_statement_load_bytes (GFile *file, GCancellable *cancellable, GError **error);
KassaStatement *kassa_statement_read_file (GFile *file, const KassaReadOptions *options,
                                           KassaReadReport *report, GCancellable *cancellable,
                                           GError **error);
/* Whether its name is that of a photo or a PDF. */
gboolean kassa_file_is_receipt (GFile *file);
