#pragma once

#include <adwaita.h>

/* Shows while a book of an older format is migrated on a worker thread. */
#define KASSA_TYPE_UPGRADE_WINDOW (kassa_upgrade_window_get_type ())
G_DECLARE_FINAL_TYPE (KassaUpgradeWindow, kassa_upgrade_window, KASSA, UPGRADE_WINDOW, AdwApplicationWindow)

/* `files` has the GFile of the book, and then those that were added. `action` may be NULL, and `error` is
 * NULL on success. */
typedef void (*KassaUpgradedFunc) (GPtrArray *files, const char *action, const GError *error);

void kassa_upgrade_window_open (GtkApplication *application, const char *path, KassaUpgradedFunc done);
gboolean kassa_upgrade_window_has_path (KassaUpgradeWindow *self, const char *path);
/* A detailed action, such as "show-page::budget", to activate on the book's window afterwards. */
void kassa_upgrade_window_set_action (KassaUpgradeWindow *self, const char *action);
/* A statement to open with the book afterwards. */
void kassa_upgrade_window_add_file (KassaUpgradeWindow *self, GFile *file);
