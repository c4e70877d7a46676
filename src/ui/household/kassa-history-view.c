#include "ui/household/kassa-history-view.h"

#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-incremental-list.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define DIALOG_WIDTH 460
#define INITIAL_ROW_COUNT 14
#define MAX_DETAIL_LINES 8

static const char *
describe_kind (KassaEventKind kind)
{
  static const char *const verbs[] = {
    [KASSA_EVENT_CREATED] = NC_ ("history", "Added"),
    [KASSA_EVENT_CHANGED] = NC_ ("history", "Changed"),
    [KASSA_EVENT_DELETED] = NC_ ("history", "Deleted"),
    [KASSA_EVENT_RESTORED] = NC_ ("history", "Restored"),
  };

  return g_dpgettext2 (NULL, "history", verbs[kind]);
}

void
kassa_history_show_event (GtkWidget *row, const KassaEvent *event, gboolean with_changes)
{
  g_autofree char *when = kassa_moment_format (event->at);
  g_autofree char *title =
      event->n_alike == 0 ? g_strdup (event->subject)
                          : g_strdup_printf (ngettext ("%s and %u more", "%s and %u more", event->n_alike),
                                             event->subject, event->n_alike);
  g_autofree char *summary = g_strjoin (" · ", describe_kind (event->kind), event->who, when, NULL);
  g_autofree char *subtitle =
      g_strjoin ("\n", summary, with_changes && *event->changes ? event->changes : NULL, NULL);

  g_object_set (row, "use-markup", FALSE, "title-lines", 2, "subtitle-lines", MAX_DETAIL_LINES, NULL);
  g_object_set (row, "title", title, "subtitle", subtitle, NULL);
}

static void
show_event (GtkWidget *row, gconstpointer event)
{
  kassa_history_show_event (row, event, TRUE);
}

GtkWidget *
kassa_history_view_new (KassaBook *book, const char *record, guint max_events)
{
  GtkWidget *list =
      g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "valign", GTK_ALIGN_START, NULL);
  g_autoptr (GListModel) events =
      kassa_read_when_idle (list, book, kassa_history_list_new (book, record, max_events));
  g_autoptr (GListModel) rows = kassa_incremental_list_new (events, list, INITIAL_ROW_COUNT);

  gtk_widget_add_css_class (list, "boxed-list");
  kassa_set_accessible_label (list, _ ("History"));
  kassa_list_box_bind (GTK_LIST_BOX (list), rows, ADW_TYPE_ACTION_ROW, show_event);
  return list;
}

void
kassa_history_dialog_open (KassaContext *context, const char *record)
{
  AdwToolbarView *view = ADW_TOOLBAR_VIEW (adw_toolbar_view_new ());
  GtkWidget *form =
      g_object_new (ADW_TYPE_BIN, "child",
                    kassa_history_view_new (kassa_context_get_book (context), record, G_MAXINT), NULL);

  gtk_widget_add_css_class (form, "form");
  adw_toolbar_view_add_top_bar (view, adw_header_bar_new ());
  adw_toolbar_view_set_content (view,
                                g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", form, "hscrollbar-policy",
                                              GTK_POLICY_NEVER, "propagate-natural-height", TRUE, NULL));
  kassa_present_dialog (g_object_new (ADW_TYPE_DIALOG, "title", _ ("History"), "content-width", DIALOG_WIDTH,
                                      "child", view, NULL),
                        GTK_WIDGET (context));
}
