#include "ui/app/kassa-sidebar.h"

#include "store/kassa-queries.h"
#include "store/library/kassa-library.h"
#include "store/review/kassa-inbox.h"
#include "store/review/kassa-review.h"
#include "ui/accounts/kassa-account-tile.h"
#include "ui/app/kassa-pages.h"
#include "ui/app/kassa-view-switcher.h"
#include "ui/feeds/kassa-drop-section.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-idle-queue.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaSidebar
{
  AdwNavigationPage parent_instance;

  GtkMenuButton *switcher;
  GtkMenuButton *menu_button;
  GMenuModel *book_menu, *main_menu;
  GMenu *books;
  GtkListBox *pages;
  GtkListBox *accounts;
  GtkLabel *total;
  GtkButton *missing_rate;
  GtkToggleButton *show_archived;
  AdwBin *view_slot;
  AdwBin *status_slot; /* for the sync indicator */

  GtkLabel *review_count;
  KassaBook *book;
  GListModel *account_list;
  KassaAccountTotals totals;
  char *item_id;
};

G_DEFINE_FINAL_TYPE (KassaSidebar, kassa_sidebar, ADW_TYPE_NAVIGATION_PAGE)

static GtkWidget *
page_row_new (KassaSidebar *self, const KassaPageInfo *info)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_IMAGE, "icon-name", info->icon, "accessible-role",
                                     GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (box, gtk_label_new (_ (info->title)));
  kassa_set_accessible_label (row, _ (info->title));
  if (g_str_equal (info->name, "review"))
    {
      self->review_count =
          g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_CENTER,
                        "css-classes", (const char *[]){ "review-count", "numeric", NULL }, NULL);
      gtk_box_append (box, GTK_WIDGET (self->review_count));
    }
  return row;
}

/* Also when the focus leaves a list, which has selected every row that it passed. */
static void
show_item (KassaSidebar *self)
{
  GtkListBoxRow *page = NULL, *account = NULL, *row;

  if (!self->pages || !self->accounts)
    return;
  for (int i = 0; kassa_pages[i].name; i++)
    if (g_strcmp0 (kassa_pages[i].name, self->item_id) == 0)
      page = gtk_list_box_get_row_at_index (self->pages, i);
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->accounts, i)); i++)
    if (g_strcmp0 (((const KassaAccount *) kassa_get_followed_row (row))->id.text, self->item_id) == 0)
      account = row;
  gtk_list_box_select_row (self->pages, page);
  gtk_list_box_select_row (self->accounts, account);
}

static KassaAccountGroup
get_group (GtkListBoxRow *row)
{
  return kassa_account_get_group (kassa_get_followed_row (row));
}

static GtkWidget *
group_heading_new (KassaSidebar *self, KassaAccountGroup group)
{
  static const char *const titles[] = { N_ ("In the Budget"), N_ ("Off Budget"), N_ ("Archived") };
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 12, "css-classes",
                              (const char *[]){ "account-group", "dimmed", "numeric", NULL }, NULL);
  GtkLabel *sum = GTK_LABEL (gtk_label_new (_ ("Rate missing")));

  if (!self->totals.groups[group].lacks_rate)
    kassa_label_show_amount (sum, self->totals.groups[group].sum, kassa_book_get_currency (self->book));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", _ (titles[group]), "xalign", 0.0, "hexpand",
                                     TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (box, GTK_WIDGET (sum));
  return GTK_WIDGET (box);
}

/* Accounts that are all in the budget need no heading. */
static void
update_heading (GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  KassaSidebar *self = data;
  KassaAccountGroup group = get_group (row);
  gboolean starts =
      before ? get_group (before) != group
             : group != KASSA_GROUP_IN_BUDGET || self->totals.groups[KASSA_GROUP_OFF_BUDGET].n_accounts > 0;

  gtk_list_box_row_set_header (row, starts ? group_heading_new (self, group) : NULL);
}

static void
show_accounts (KassaSidebar *self)
{
  gboolean with_archived = gtk_toggle_button_get_active (self->show_archived);
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->accounts, i)); i++)
    gtk_widget_set_visible (GTK_WIDGET (row), with_archived || get_group (row) != KASSA_GROUP_ARCHIVED);
  gtk_list_box_invalidate_headers (self->accounts);
  show_item (self);
}

static void
on_accounts_reloaded (KassaSidebar *self)
{
  guint n_accounts = g_list_model_get_n_items (self->account_list);

  self->totals = kassa_account_list_get_totals (self->account_list, self->book);

  const KassaCurrency *unrated = self->totals.missing.currency;
  guint n_archived = self->totals.groups[KASSA_GROUP_ARCHIVED].n_accounts;
  g_autofree char *archived =
      g_strdup_printf (ngettext ("%'u archived account", "%'u archived accounts", n_archived), n_archived);
  /* Translators: %s is a currency code, and this stands under a total. */
  g_autofree char *missing =
      unrated ? g_strdup_printf (_ ("Without %s: add a rate"), kassa_currency_get_name (unrated)) : NULL;

  kassa_label_show_amount (self->total, self->totals.sum, kassa_book_get_currency (self->book));
  gtk_widget_set_visible (GTK_WIDGET (self->total), n_accounts > 1);
  gtk_widget_set_visible (GTK_WIDGET (self->accounts), n_accounts > 0);
  gtk_button_set_label (self->missing_rate, missing ? missing : "");
  gtk_widget_set_visible (GTK_WIDGET (self->missing_rate), missing != NULL);
  gtk_button_set_label (GTK_BUTTON (self->show_archived), archived);
  gtk_widget_set_visible (GTK_WIDGET (self->show_archived), n_archived > 0);
  show_accounts (self);
}

static void
update_review_count (KassaSidebar *self)
{
  if (!self->pages)
    return;

  KassaInboxCounts inbox = kassa_inbox_count_items (self->book);
  guint count = kassa_review_count (self->book) + g_list_model_get_n_items (kassa_drop_list_get (self->book))
                + inbox.group_counts[KASSA_INBOX_UNCATEGORIZED] + inbox.group_counts[KASSA_INBOX_GUESSED];
  g_autofree char *text = count > 0 ? g_strdup_printf ("%'u", count) : NULL;
  g_autofree char *description = g_strdup_printf (ngettext ("%'u item", "%'u items", count), count);

  kassa_label_show_text (self->review_count, text);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (gtk_widget_get_ancestor (GTK_WIDGET (self->review_count), GTK_TYPE_LIST_BOX_ROW)),
      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

static void
on_book_changed (KassaSidebar *self, KassaTopics topics)
{
  if (topics & KASSA_TOPIC_REVIEW)
    kassa_idle_queue_add (self, G_CALLBACK (update_review_count));
}

static void
on_drop_list_changed (KassaSidebar *self)
{
  on_book_changed (self, KASSA_TOPIC_REVIEW);
}

static void
list_books (GtkMenuButton *button, gpointer data)
{
  KassaSidebar *self = data;
  g_autoptr (GPtrArray) entries = kassa_library_list ();

  g_menu_remove_all (self->books);
  for (guint i = 0; i < entries->len; i++)
    {
      const KassaLibraryEntry *entry = entries->pdata[i];
      g_autoptr (GString) label = g_string_new (entry->name);

      /* A single underscore would be a mnemonic. */
      g_string_replace (label, "_", "__", 0);

      g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target_value (item, "win.switch-book",
                                               g_variant_new_bytestring (entry->path));
      g_menu_append_item (self->books, item);
    }
  if (!gtk_menu_button_get_menu_model (button))
    gtk_menu_button_set_menu_model (button, self->book_menu);
}

static void
on_page_activated (KassaSidebar *self, GtkListBoxRow *row)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-page", "s",
                              kassa_pages[gtk_list_box_row_get_index (row)].name);
}

static void
on_account_activated (KassaSidebar *self, GtkListBoxRow *row)
{
  const KassaAccount *account = kassa_get_followed_row (row);

  kassa_context_show_bookings (kassa_context_find (self), &(KassaFilter){ .account = account->id });
}

static void
kassa_sidebar_dispose (GObject *object)
{
  KassaSidebar *self = KASSA_SIDEBAR (object);

  if (self->accounts)
    gtk_list_box_set_header_func (self->accounts, NULL, NULL, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_SIDEBAR);
  g_clear_object (&self->account_list);
  g_clear_pointer (&self->item_id, g_free);

  G_OBJECT_CLASS (kassa_sidebar_parent_class)->dispose (object);
}

static void
kassa_sidebar_class_init (KassaSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_sidebar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/app/kassa-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, switcher);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, menu_button);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, books);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, book_menu);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, main_menu);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, pages);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, accounts);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, total);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, status_slot);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, view_slot);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, missing_rate);
  gtk_widget_class_bind_template_child (widget_class, KassaSidebar, show_archived);
  gtk_widget_class_bind_template_callback (widget_class, show_accounts);
  gtk_widget_class_bind_template_callback (widget_class, show_item);
  gtk_widget_class_bind_template_callback (widget_class, on_page_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_account_activated);
}

static void
kassa_sidebar_init (KassaSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->switcher, list_books, self, NULL);
  kassa_menu_button_set_lazy_model (self->menu_button, self->main_menu);
  for (const KassaPageInfo *info = kassa_pages; info->name; info++)
    gtk_list_box_append (self->pages, page_row_new (self, info));
}

void
kassa_sidebar_set_book (KassaSidebar *self, KassaBook *book)
{
  g_object_bind_property (kassa_context_find (self), "title", self, "title", G_BINDING_SYNC_CREATE);
  self->book = book;
  adw_bin_set_child (self->view_slot, kassa_view_switcher_new (book));
  gtk_list_box_set_header_func (self->accounts, update_heading, self, NULL);
  self->account_list = kassa_account_list_new (book);
  kassa_list_box_bind (self->accounts, self->account_list, KASSA_TYPE_ACCOUNT_TILE, kassa_account_tile_show);
  g_signal_connect_object (self->account_list, "reloaded", G_CALLBACK (on_accounts_reloaded), self,
                           G_CONNECT_SWAPPED);
  on_accounts_reloaded (self);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (kassa_drop_list_get (book), "items-changed", G_CALLBACK (on_drop_list_changed),
                           self, G_CONNECT_SWAPPED);
  update_review_count (self);
}

void
kassa_sidebar_select (KassaSidebar *self, const char *item_id)
{
  g_set_str (&self->item_id, item_id);
  show_item (self);
}

void
kassa_sidebar_open_menu (KassaSidebar *self)
{
  gtk_menu_button_popup (self->menu_button);
}

void
kassa_sidebar_set_status (KassaSidebar *self, GtkWidget *widget)
{
  adw_bin_set_child (self->status_slot, widget);
}
