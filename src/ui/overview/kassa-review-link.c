#include "ui/overview/kassa-review-link.h"

#include "store/review/kassa-inbox.h"
#include "store/review/kassa-review.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaReviewLink
{
  AdwBin parent_instance;

  KassaFigureRow *row;
};

G_DEFINE_FINAL_TYPE (KassaReviewLink, kassa_review_link, ADW_TYPE_BIN)

static void
kassa_review_link_class_init (KassaReviewLinkClass *klass)
{
}

static void
kassa_review_link_init (KassaReviewLink *self)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  self->row = g_object_new (KASSA_TYPE_FIGURE_ROW, NULL);

  KassaBadge *badge = kassa_figure_row_show_badge (self->row);
  kassa_badge_set_icon_name (badge, "kassa-review-symbolic");
  kassa_set_tint (badge, "blue");
  kassa_figure_row_set_action (self->row, "win.show-page", "review");
  adw_action_row_add_suffix (ADW_ACTION_ROW (self->row),
                             g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic", "accessible-role",
                                           GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_widget_add_css_class (list, "boxed-list");
  gtk_list_box_append (GTK_LIST_BOX (list), GTK_WIDGET (self->row));
  adw_bin_set_child (ADW_BIN (self), list);
}

void
kassa_review_link_update_counts (KassaReviewLink *self, KassaBook *book)
{
  KassaInboxCounts counts = kassa_inbox_count_items (book);
  guint doubt_count = kassa_review_count (book);
  g_autofree char *bookings = kassa_inbox_counts_describe (&counts);
  g_autofree char *doubts = doubt_count > 0
                                ? g_strdup_printf (ngettext ("%'u question needs your answer",
                                                             "%'u questions need your answer", doubt_count),
                                                   doubt_count)
                                : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), bookings || doubts);
  if (bookings || doubts)
    kassa_figure_row_set_text (self->row, doubts ? doubts : bookings,
                               doubts && bookings ? bookings : _ ("Open Review"));
}
