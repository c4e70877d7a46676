#include "ui/review/kassa-review-focus.h"

#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-focus-keeper.h"

static GtkWidget *
get_sibling (GtkWidget *widget, GtkDirectionType direction)
{
  return direction == GTK_DIR_UP ? gtk_widget_get_prev_sibling (widget)
                                 : gtk_widget_get_next_sibling (widget);
}

gboolean
kassa_review_focus_row (GtkWidget *widget, GtkDirectionType direction)
{
  if (!gtk_widget_get_visible (widget))
    return FALSE;
  if (GTK_IS_LIST_BOX_ROW (widget))
    return gtk_widget_grab_focus (widget);
  for (GtkWidget *child = direction == GTK_DIR_UP ? gtk_widget_get_last_child (widget)
                                                  : gtk_widget_get_first_child (widget);
       child; child = get_sibling (child, direction))
    if (kassa_review_focus_row (child, direction))
      return TRUE;
  return FALSE;
}

static gboolean
on_keynav_failed (GtkWidget *list, GtkDirectionType direction)
{
  GtkWidget *section = gtk_widget_get_ancestor (list, ADW_TYPE_PREFERENCES_GROUP);

  while ((direction == GTK_DIR_UP || direction == GTK_DIR_DOWN)
         && (section = get_sibling (section, direction)))
    if (kassa_review_focus_row (section, direction))
      return TRUE;
  return FALSE;
}

void
kassa_review_link_list (GtkWidget *list)
{
  g_signal_connect (list, "keynav-failed", G_CALLBACK (on_keynav_failed), NULL);
}

/* After a section's last row, the focus keeper picks the next section's button, which Enter would press. */
static void
restore_row_focus (GtkWidget *sections)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (sections));

  kassa_focus_keeper_repair (window);

  GtkWidget *focus = gtk_window_get_focus (window);
  if (!focus || gtk_widget_get_ancestor (focus, GTK_TYPE_LIST_BOX_ROW))
    return;

  GtkWidget *section = gtk_widget_get_ancestor (focus, ADW_TYPE_PREFERENCES_GROUP);
  if (section)
    kassa_review_focus_row (section, GTK_DIR_DOWN);
}

void
kassa_review_write_answer (GtkWidget *widget, const char *undo_label, const char *toast, KassaWriteFunc func,
                           gpointer data, GDestroyNotify free_data)
{
  kassa_write_with_callback (
      gtk_widget_get_parent (gtk_widget_get_ancestor (widget, ADW_TYPE_PREFERENCES_GROUP)), undo_label, toast,
      func, data, free_data, restore_row_focus);
}
