/* Stands in for a file manager and a screenshot tool: `drag_source FILE PICTURE` puts PICTURE on the
 * clipboard, and shows a window from which FILE can be dragged. */

#include <gtk/gtk.h>

int
main (int argc, char **argv)
{
  gtk_init ();

  g_autoptr (GFile) file = g_file_new_for_path (argv[1]);
  g_autoptr (GdkTexture) picture = gdk_texture_new_from_filename (argv[2], NULL);
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_typed (G_TYPE_FILE, file);
  GtkWidget *window = g_object_new (GTK_TYPE_WINDOW, "title", "Drag Source", "decorated", FALSE, NULL);

  gtk_widget_add_controller (window, g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
  gdk_clipboard_set_texture (gtk_widget_get_clipboard (window), picture);
  gtk_window_present (GTK_WINDOW (window));
  for (;;)
    g_main_context_iteration (NULL, TRUE);
}
