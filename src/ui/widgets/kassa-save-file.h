#pragma once

#include "ui/widgets/kassa-context.h"

typedef gboolean (*KassaSaveFunc) (KassaBook *book, GFile *file, gpointer data, GError **error);

/* Asks where to save, proposing `title`, today's date and `suffix` as the name. Then it runs `func` on a
 * worker thread and says how that went. It never overwrites a book. */
void kassa_save_file (KassaContext *context, const char *title, const char *suffix, KassaSaveFunc func,
                      gpointer data, GDestroyNotify free_data);
