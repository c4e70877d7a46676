#pragma once

#include <adwaita.h>

/* One table in kassa-shortcuts.c both sets the accelerators and fills the dialog that lists them. */

void kassa_shortcuts_install (GtkApplication *application);
AdwDialog *kassa_shortcuts_dialog_new (void);
