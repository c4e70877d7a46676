#include "ui/review/kassa-review-banner.h"

#include "store/review/kassa-inbox.h"

#include <glib/gi18n.h>

void
kassa_review_banner_reveal (GtkWidget *banner, KassaBook *book)
{
  KassaInboxCounts counts = kassa_inbox_count_items (book);
  g_autofree char *title = kassa_inbox_counts_describe (&counts);

  if (title)
    adw_banner_set_title (ADW_BANNER (banner), title);
  adw_banner_set_revealed (ADW_BANNER (banner), title != NULL);
}

static void
on_book_changed (GtkWidget *banner, KassaTopics topics, KassaBook *book)
{
  if (adw_banner_get_revealed (ADW_BANNER (banner)))
    kassa_review_banner_reveal (banner, book);
}

static void
hide_banner (AdwBanner *banner)
{
  adw_banner_set_revealed (banner, FALSE);
}

GtkWidget *
kassa_review_banner_new (KassaBook *book, GtkStack *pages)
{
  GtkWidget *banner = g_object_new (ADW_TYPE_BANNER, "use-markup", FALSE, "button-label", _ ("Review _Now"),
                                    "button-style", ADW_BANNER_BUTTON_SUGGESTED, NULL);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (banner), "win.show-page::review");
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), banner, G_CONNECT_SWAPPED);
  g_signal_connect_object (pages, "notify::visible-child", G_CALLBACK (hide_banner), banner,
                           G_CONNECT_SWAPPED);
  return banner;
}
