/* The floor for the window's launch time and memory. */

#include <adwaita.h>

static void
on_activate (GtkApplication *application)
{
  GtkWidget *view = adw_toolbar_view_new ();

  adw_toolbar_view_add_top_bar (ADW_TOOLBAR_VIEW (view), adw_header_bar_new ());
  gtk_window_present (g_object_new (ADW_TYPE_APPLICATION_WINDOW, "application", application, "title", "Empty",
                                    "default-width", 1000, "default-height", 700, "content", view, NULL));
}

int
main (int argc, char **argv)
{
  g_autoptr (AdwApplication) application =
      adw_application_new ("org.example.Empty", G_APPLICATION_DEFAULT_FLAGS);

  g_signal_connect (application, "activate", G_CALLBACK (on_activate), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
