#pragma once

#include "import/kassa-import.h"

#include <adwaita.h>

/* Fills `list` with what an import that has run did to its lines, and why. The IDs of the lines whose
 * transfers the person declines are kept in the set `declined`. */
void kassa_import_preview_show_lines (GtkListBox *list, const KassaImport *import, GHashTable *declined);
void kassa_import_preview_show_warnings (GtkListBox *list, const KassaImport *import);
