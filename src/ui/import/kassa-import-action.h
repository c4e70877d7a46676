#pragma once

#include "ui/widgets/kassa-context.h"

/* Asks for a file, and opens the import dialog for it. */
void kassa_import_choose_file (KassaContext *context);
/* Lets files be dropped on the window. */
void kassa_import_accept_drops (KassaContext *context);
/* Scans a GdkTexture, a photo or a PDF as a receipt, and imports any other GFile as a statement. */
void kassa_import_open (GtkWidget *window, GObject *source);
