#include "config.h"

#include "store/kassa-store.h"
#include "ui/app/kassa-application.h"

#include <glib/gi18n.h>
#include <locale.h>

int
main (int argc, char **argv)
{
  kassa_store_init ();
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_application_name (_ ("Kassa"));

  g_autoptr (KassaApplication) application = kassa_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
