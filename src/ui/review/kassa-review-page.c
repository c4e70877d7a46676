#include "ui/review/kassa-review-page.h"

#include "store/review/kassa-review.h"
#include "ui/feeds/kassa-drop-section.h"
#include "ui/review/kassa-inbox-section.h"
#include "ui/review/kassa-review-focus.h"
#include "ui/review/kassa-review-row.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaReviewPage
{
  AdwBreakpointBin parent_instance;

  AdwWindowTitle *title;
  GtkWidget *filled, *sections, *empty;

  gboolean is_narrow;
};

enum
{
  PROP_NARROW = 1,
};

G_DEFINE_FINAL_TYPE (KassaReviewPage, kassa_review_page, ADW_TYPE_BREAKPOINT_BIN)

static const struct
{
  const char *title, *description;
} doubt_sections[] = {
  [KASSA_REVIEW_FAILED] = { N_ ("Not Sent"),
                            N_ ("The server refused these changes. They are only on this computer.") },
  [KASSA_REVIEW_LOST] = { N_ ("Lost in a Restore"),
                          N_ ("A viewer’s computer has these changes, and the restored server does not. They count once you accept them.") },
  [KASSA_REVIEW_CONFLICT] = { N_ ("Conflicts"),
                              N_ ("Two different things were entered. The current one counts for now.") },
  [KASSA_REVIEW_DUPLICATE] = { N_ ("Possible Duplicates"), N_ ("Both count until you decide.") },
  [KASSA_REVIEW_IMPORT] = { N_ ("Imported With an Unknown Status"), N_ ("These count until you decide.") },
  [KASSA_REVIEW_BALANCE] = { N_ ("Balances"),
                             N_ ("The bookings do not agree with a balance from you or the bank.") },
  [KASSA_REVIEW_UNREADABLE] = { N_ ("Could Not Be Read"),
                                N_ ("These are missing from the book here. Kassa tries again at each start; an update may help.") },
};

G_STATIC_ASSERT (G_N_ELEMENTS (doubt_sections) == KASSA_N_REVIEW_KINDS);

static gboolean
has_kind (gpointer item, gpointer kind)
{
  return ((const KassaReviewItem *) kassa_item_get_row (item))->kind == GPOINTER_TO_UINT (kind);
}

static GtkWidget *
create_doubt_section (GListModel *items, KassaReviewKind kind)
{
  g_autoptr (GtkFilterListModel) of_kind = gtk_filter_list_model_new (
      g_object_ref (items), GTK_FILTER (gtk_custom_filter_new (has_kind, GUINT_TO_POINTER (kind), NULL)));
  GtkWidget *section = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (doubt_sections[kind].title),
                                     "description", _ (doubt_sections[kind].description), NULL);
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list-separate");
  kassa_list_box_bind (GTK_LIST_BOX (list), G_LIST_MODEL (of_kind), KASSA_TYPE_REVIEW_ROW,
                       kassa_review_row_show);
  kassa_review_link_list (list);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (section), list);
  g_object_bind_property (of_kind, "n-items", section, "visible", G_BINDING_SYNC_CREATE);
  return section;
}

static void
update_visibility (KassaReviewPage *self)
{
  gboolean has_items = FALSE, has_bookings = FALSE;

  if (!self->sections)
    return;
  for (GtkWidget *section = gtk_widget_get_first_child (self->sections); section;
       section = gtk_widget_get_next_sibling (section))
    {
      has_items |= gtk_widget_get_visible (section);
      has_bookings |= gtk_widget_get_visible (section) && KASSA_IS_INBOX_SECTION (section);
    }
  gtk_widget_set_visible (self->filled, has_items);
  gtk_widget_set_visible (self->empty, !has_items);
  adw_window_title_set_subtitle (self->title, has_bookings ? _ ("Enter accepts, typing corrects") : "");
}

static void
add_section (KassaReviewPage *self, GtkWidget *section)
{
  gtk_box_append (GTK_BOX (self->sections), section);
  g_signal_connect_object (section, "notify::visible", G_CALLBACK (update_visibility), self,
                           G_CONNECT_SWAPPED);
}

static gboolean
kassa_review_page_grab_focus (GtkWidget *widget)
{
  return kassa_review_focus_row (KASSA_REVIEW_PAGE (widget)->filled, GTK_DIR_DOWN);
}

static void
kassa_review_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, KASSA_REVIEW_PAGE (object)->is_narrow);
}

static void
kassa_review_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  KASSA_REVIEW_PAGE (object)->is_narrow = g_value_get_boolean (value);
}

static void
kassa_review_page_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_REVIEW_PAGE);

  G_OBJECT_CLASS (kassa_review_page_parent_class)->dispose (object);
}

static void
kassa_review_page_class_init (KassaReviewPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = kassa_review_page_get_property;
  object_class->set_property = kassa_review_page_set_property;
  object_class->dispose = kassa_review_page_dispose;
  widget_class->grab_focus = kassa_review_page_grab_focus;

  g_object_class_install_property (
      object_class, PROP_NARROW,
      g_param_spec_boolean ("narrow", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/review/kassa-review-page.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaReviewPage, title);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewPage, filled);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewPage, sections);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewPage, empty);
}

static void
kassa_review_page_init (KassaReviewPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
add_doubt_sections (gpointer self, KassaBook *book)
{
  g_autoptr (GListModel) doubts = kassa_read_while_shown (self, kassa_review_list_new (book));

  for (KassaReviewKind kind = 0; kind < KASSA_N_REVIEW_KINDS; kind++)
    add_section (self, create_doubt_section (doubts, kind));
  add_section (self, kassa_drop_section_new (book));
}

static void
add_inbox_sections (gpointer self, KassaBook *book)
{
  for (KassaInboxKind kind = 0; kind < KASSA_N_INBOX_KINDS; kind++)
    add_section (self, kassa_inbox_section_new (book, kind, GTK_WIDGET (self)));
  update_visibility (self);
}

GtkWidget *
kassa_review_page_new (KassaBook *book)
{
  KassaReviewPage *self = g_object_new (KASSA_TYPE_REVIEW_PAGE, NULL);

  kassa_page_add_setup_step (self, add_doubt_sections);
  kassa_page_add_setup_step (self, add_inbox_sections);
  return GTK_WIDGET (self);
}
