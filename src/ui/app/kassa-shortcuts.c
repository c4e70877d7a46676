#include "ui/app/kassa-shortcuts.h"

#include "ui/widgets/kassa-list-search.h"

#include <glib/gi18n.h>

/* A row with no keys starts a group. One with no action lists keys that a widget binds itself. */
static const struct
{
  const char *title;
  const char *keys;
  const char *action;
} shortcuts[] = {
  { N_ ("Bookings") },
  { N_ ("New Booking"), "<Control>n", "win.new-booking" },
  { N_ ("Search"), "<Control>f", "win.search" },
  { N_ ("Import a Statement"), "<Control>i", "win.import" },
  { N_ ("Scan a Receipt"), "<Control>r", "win.scan" },
  { N_ ("Edit Booking"), "Return" },
  { N_ ("Duplicate Booking"), "<Control>d" },
  { N_ ("Mark as Cleared, or Select"), "space" },
  { N_ ("Select All"), "<Control>a" },
  { N_ ("Filter"), "<Control><Shift>f" },
  { N_ ("Delete Booking"), "Delete" },
  { N_ ("Booking Menu"), "<Shift>F10" },
  { N_ ("Undo"), "<Control>z" },
  { N_ ("Redo"), "<Control><Shift>z" },

  { N_ ("Table of Bookings") },
  { N_ ("Go to the Row’s Cells"), "Right" },
  { N_ ("Edit the Cell"), "F2" },
  { N_ ("Edit the Selected Bookings"), "<Control>Return" },
  { N_ ("Go to the New Booking"), "Insert" },
  { N_ ("Unfold a Split"), "plus" },
  { N_ ("Fold a Split"), "minus" },
  { N_ ("Extend the Selection"), "<Shift>Down" },
  { N_ ("Add to the Selection"), "<Control>space" },
  { N_ ("Copy for a Spreadsheet"), "<Control>c" },

  { N_ ("Booking Editor") },
  { N_ ("Expense"), "<Alt>1" },
  { N_ ("Income"), "<Alt>2" },
  { N_ ("Transfer"), "<Alt>3" },
  { N_ ("Refund"), "<Alt>4" },
  { N_ ("Paste a Receipt"), "<Control>v" },
  { N_ ("Save the Open Receipt"), "<Control>s" },
  { N_ ("Next Day"), "Up" },
  { N_ ("Previous Day"), "Down" },
  { N_ ("Keep a Name as Typed"), "Delete" },
  { N_ ("Save From Any Field"), "<Control>Return" },

  { N_ ("Review") },
  { N_ ("Accept the Suggestion"), "Return" },
  { N_ ("Accept All"), "<Control>Return" },
  { N_ ("Leave Without a Category"), "Delete" },
  { N_ ("Show a Payee’s Bookings"), "space" },

  { N_ ("Budget Grid") },
  { N_ ("Save and Go to the Next Amount"), "Return" },
  { N_ ("Edit the Cell"), "F2" },
  { N_ ("Fold or Unfold a Group"), "space" },
  { N_ ("Move the Category or Group Up"), "<Alt>Up" },
  { N_ ("Move the Category or Group Down"), "<Alt>Down" },
  { N_ ("Category Menu"), "<Shift>F10" },

  { N_ ("Pages") },
  { N_ ("Overview"), "<Control>1", "win.show-page::overview" },
  { N_ ("Bookings"), "<Control>2", "win.show-page::bookings" },
  { N_ ("Budget"), "<Control>3", "win.show-page::budget" },
  { N_ ("Reports"), "<Control>4", "win.show-page::reports" },
  { N_ ("Scheduled"), "<Control>5", "win.show-page::scheduled" },
  { N_ ("Household"), "<Control>6", "win.show-page::household" },
  { N_ ("Shopping"), "<Control>7", "win.show-page::shopping" },
  { N_ ("Review"), "<Control>8", "win.show-page::review" },
  { N_ ("Previous Period"), "<Control>Page_Up" },
  { N_ ("Next Period"), "<Control>Page_Down" },
  { N_ ("Remove a Shopping Item"), "Delete" },

  { N_ ("General") },
  { N_ ("Open a Book"), "<Control>o", "app.open-book" },
  { N_ ("Main Menu"), "F10" },
  { N_ ("Preferences"), "<Control>comma", "win.preferences" },
  { N_ ("Keyboard Shortcuts"), "<Control>question", "app.shortcuts" },
  { N_ ("Close Window"), "<Control>w", "window.close" },
  { N_ ("Quit"), "<Control>q", "app.quit" },
};

static GtkWidget *
row_new (const char *title, const char *keys)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", title, NULL);
  GdkModifierType modifiers = 0;
  guint key = 0;

  gtk_accelerator_parse (keys, &key, &modifiers);

  g_autofree char *text = gtk_accelerator_get_label (key, modifiers);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (label, "keys");
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
  return row;
}

void
kassa_shortcuts_install (GtkApplication *application)
{
  kassa_list_search_install_hook ();
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].action)
      gtk_application_set_accels_for_action (application, shortcuts[i].action,
                                             (const char *[]){ shortcuts[i].keys, NULL });
}

AdwDialog *
kassa_shortcuts_dialog_new (void)
{
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  GtkWidget *view = g_object_new (ADW_TYPE_TOOLBAR_VIEW, "content", page, NULL);
  AdwPreferencesGroup *group = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].keys)
      adw_preferences_group_add (group, row_new (_ (shortcuts[i].title), shortcuts[i].keys));
    else
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (shortcuts[i].title), NULL);
        adw_preferences_page_add (page, group);
      }
  adw_toolbar_view_add_top_bar (ADW_TOOLBAR_VIEW (view), adw_header_bar_new ());
  return g_object_new (ADW_TYPE_DIALOG, "title", _ ("Keyboard Shortcuts"), "content-width", 460,
                       "content-height", 600, "child", view, NULL);
}
