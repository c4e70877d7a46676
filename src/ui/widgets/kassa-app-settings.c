#include "config.h"

#include "ui/widgets/kassa-app-settings.h"

/* A program that is not installed has its compiled schema beside it. */
static GSettings *
open_settings (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname (program ? program : "/");
  GSettingsSchemaSource *beside = g_settings_schema_source_new_from_directory (directory, NULL, FALSE, NULL);

  if (!beside)
    return g_settings_new (APP_ID);

  g_autoptr (GSettingsSchema) schema = g_settings_schema_source_lookup (beside, APP_ID, FALSE);
  g_settings_schema_source_unref (beside);
  return g_settings_new_full (schema, NULL, NULL);
}

GSettings *
kassa_app_settings_get (void)
{
  static GSettings *settings;

  if (!settings)
    settings = open_settings ();
  return settings;
}
