#include "ui/bookings/kassa-new-booking-row.h"

#include "store/bookings/kassa-draft-cells.h"
#include "store/bookings/kassa-saved-filters.h"
#include "store/kassa-queries.h"
#include "ui/bookings/kassa-cell-entry.h"
#include "ui/bookings/kassa-table-cell.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define N_ENTRIES (KASSA_BOOKING_COLUMN_AMOUNT + 1)

struct _KassaNewBookingRow
{
  GtkWidget parent_instance;

  KassaBook *book;
  KassaFilter filter; /* without its search */
  GtkWidget *titles[KASSA_N_BOOKING_COLUMNS];
  KassaCellEntry *entries[N_ENTRIES];
  GtkWidget *add_button;
  /* What was typed or comes from the filter is not replaced by the payee's usual value. */
  gboolean chose_category, chose_account;
  gboolean suggesting;
};

G_DEFINE_FINAL_TYPE (KassaNewBookingRow, kassa_new_booking_row, GTK_TYPE_WIDGET)

static const char *
get_text (KassaNewBookingRow *self, KassaBookingColumn column)
{
  return kassa_cell_entry_get_text (self->entries[column]);
}

static void
show_name (KassaNewBookingRow *self, KassaBookingColumn column, KassaId id)
{
  g_autofree char *name = kassa_book_dup_record_name (self->book, id.text);

  kassa_cell_entry_set_text (self->entries[column], name);
}

static KassaPayeeDefaults
get_payee_defaults (KassaNewBookingRow *self)
{
  KassaId payee =
      kassa_book_find_record (self->book, KASSA_RECORD_PAYEE, get_text (self, KASSA_BOOKING_COLUMN_PAYEE));
  KassaPayeeDefaults defaults = { 0 };

  kassa_book_get_payee_defaults (self->book, payee.text, &defaults);
  return defaults;
}

static KassaId
get_default_account (KassaNewBookingRow *self)
{
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (self->book);
  const KassaAccount *account = kassa_find_default_account (accounts);

  return account ? account->id : (KassaId){ "" };
}

static void
on_payee_changed (KassaNewBookingRow *self)
{
  KassaPayeeDefaults defaults = get_payee_defaults (self);
  gboolean has_payee = *get_text (self, KASSA_BOOKING_COLUMN_PAYEE) != '\0';

  self->suggesting = TRUE;
  if (!self->chose_category)
    show_name (self, KASSA_BOOKING_COLUMN_CATEGORY, defaults.category);
  if (!self->chose_account)
    show_name (self, KASSA_BOOKING_COLUMN_ACCOUNT,
               defaults.account.text[0] || !has_payee ? defaults.account : get_default_account (self));
  self->suggesting = FALSE;
}

static void
on_choice_changed (KassaNewBookingRow *self, GtkEditable *entry)
{
  gboolean is_category =
      GTK_ENTRY (entry) == kassa_cell_entry_get_entry (self->entries[KASSA_BOOKING_COLUMN_CATEGORY]);

  if (!self->suggesting)
    *(is_category ? &self->chose_category : &self->chose_account) = *gtk_editable_get_text (entry) != '\0';
}

/* Keeps the date, for the next booking of the same day. */
static void
clear_entries (GtkWidget *widget)
{
  KassaNewBookingRow *self = KASSA_NEW_BOOKING_ROW (widget);

  show_name (self, KASSA_BOOKING_COLUMN_CATEGORY, self->filter.category);
  show_name (self, KASSA_BOOKING_COLUMN_ACCOUNT, self->filter.account);
  show_name (self, KASSA_BOOKING_COLUMN_TAGS, self->filter.tag);
  show_name (self, KASSA_BOOKING_COLUMN_PAYEE, self->filter.payee);
  kassa_cell_entry_set_text (self->entries[KASSA_BOOKING_COLUMN_NOTE], NULL);
  kassa_cell_entry_set_text (self->entries[KASSA_BOOKING_COLUMN_AMOUNT], NULL);
  self->chose_category = self->filter.category.text[0] != '\0';
  self->chose_account = self->filter.account.text[0] != '\0';
  on_payee_changed (self);
  if (gtk_widget_get_focus_child (widget))
    gtk_widget_grab_focus (widget);
}

/* By the category if the book has it, or else as the payee usually is. */
static gboolean
expects_inflow (KassaNewBookingRow *self)
{
  KassaId id = kassa_book_find_record (self->book, KASSA_RECORD_CATEGORY,
                                       get_text (self, KASSA_BOOKING_COLUMN_CATEGORY));
  g_autoptr (KassaRecord) category = kassa_book_load_record (self->book, KASSA_RECORD_CATEGORY, id.text);

  return category ? KASSA_GET (category->fields, category, income) : get_payee_defaults (self).income;
}

/* NULL after refusing an entry. Unless `needs_amount`, an empty amount is 0. */
static KassaDraft *
read_draft (KassaNewBookingRow *self, gboolean needs_amount)
{
  g_autoptr (KassaDraft) draft = kassa_draft_new ();

  draft->account = self->filter.account.text[0] ? self->filter.account : get_default_account (self);
  draft->amount = expects_inflow (self) ? 1 : -1;
  for (KassaBookingColumn column = 0; column < N_ENTRIES; column++)
    {
      const char *text = get_text (self, column);
      g_autoptr (GError) error = NULL;

      if (column == KASSA_BOOKING_COLUMN_AMOUNT && !*text && !needs_amount)
        draft->amount = 0;
      else if ((*text || column == KASSA_BOOKING_COLUMN_AMOUNT)
               && !(column == KASSA_BOOKING_COLUMN_ACCOUNT && self->filter.account.text[0])
               && !kassa_draft_set_cell_text (draft, self->book, (KassaDraftCell){ column }, text, &error))
        {
          kassa_cell_entry_refuse (self->entries[column], error->message);
          return NULL;
        }
    }
  draft->is_income = draft->amount > 0;
  return g_steal_pointer (&draft);
}

static void
add_booking (KassaNewBookingRow *self)
{
  GtkWidget *amount = GTK_WIDGET (self->entries[KASSA_BOOKING_COLUMN_AMOUNT]);

  if (!*get_text (self, KASSA_BOOKING_COLUMN_AMOUNT) && !gtk_widget_get_focus_child (amount))
    {
      gtk_widget_grab_focus (amount);
      return;
    }

  KassaDraft *draft = read_draft (self, TRUE);
  if (draft)
    kassa_write_with_callback (self, _ ("Add Booking"), _ ("Booking added"), kassa_draft_save, draft,
                               (GDestroyNotify) kassa_draft_free, clear_entries);
}

static gboolean
continue_in_editor (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  KassaDraft *draft = read_draft (KASSA_NEW_BOOKING_ROW (widget), FALSE);

  if (draft)
    {
      clear_entries (widget);
      kassa_booking_editor_open_draft (kassa_context_find (widget), draft, NULL, NULL, NULL);
    }
  return TRUE;
}

static gboolean
on_escape (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  kassa_cell_entry_set_text (KASSA_NEW_BOOKING_ROW (widget)->entries[KASSA_BOOKING_COLUMN_DATE], NULL);
  clear_entries (widget);
  gtk_widget_grab_focus (gtk_widget_get_ancestor (widget, ADW_TYPE_BIN));
  return TRUE;
}

/* An empty date is today. Filling it in lets Up and Down step from there. */
static void
on_date_focused (KassaNewBookingRow *self)
{
  g_autofree char *today = kassa_date_format_editable (kassa_date_today ());
  KassaCellEntry *date = self->entries[KASSA_BOOKING_COLUMN_DATE];

  if (*kassa_cell_entry_get_text (date))
    return;
  kassa_cell_entry_set_text (date, today);
  gtk_editable_select_region (GTK_EDITABLE (kassa_cell_entry_get_entry (date)), 0, -1);
}

static void
allocate_under_title (KassaNewBookingRow *self, GtkWidget *child, KassaBookingColumn column)
{
  graphene_rect_t bounds;

  if (gtk_widget_get_visible (child)
      && gtk_widget_compute_bounds (self->titles[column], GTK_WIDGET (self), &bounds))
    kassa_allocate_at_least (child, (int) bounds.origin.x, 0, (int) bounds.size.width,
                             gtk_widget_get_height (GTK_WIDGET (self)));
}

static void
kassa_new_booking_row_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  KassaNewBookingRow *self = KASSA_NEW_BOOKING_ROW (widget);

  for (KassaBookingColumn column = 0; column < N_ENTRIES; column++)
    allocate_under_title (self, GTK_WIDGET (self->entries[column]), column);
  allocate_under_title (self, self->add_button, KASSA_BOOKING_COLUMN_MARK);
}

static gboolean
kassa_new_booking_row_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (
      GTK_WIDGET (KASSA_NEW_BOOKING_ROW (widget)->entries[KASSA_BOOKING_COLUMN_PAYEE]));
}

static void
kassa_new_booking_row_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object)));)
    gtk_widget_unparent (child);
  g_clear_object (&KASSA_NEW_BOOKING_ROW (object)->book);

  G_OBJECT_CLASS (kassa_new_booking_row_parent_class)->dispose (object);
}

static void
kassa_new_booking_row_class_init (KassaNewBookingRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_new_booking_row_dispose;
  widget_class->size_allocate = kassa_new_booking_row_size_allocate;
  widget_class->grab_focus = kassa_new_booking_row_grab_focus;
  gtk_widget_class_set_css_name (widget_class, "newbooking");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, GDK_CONTROL_MASK, continue_in_editor, NULL);
}

static void
kassa_new_booking_row_init (KassaNewBookingRow *self)
{
  kassa_set_accessible_label (self, _ ("New Booking"));
}

static void
add_entry (KassaNewBookingRow *self, KassaBookingColumn column)
{
  const char *title = kassa_booking_column_get_title (column);
  KassaCellEntry *entry = self->entries[column] = kassa_cell_entry_new (self->book, column, title);
  GtkEntry *inner = kassa_cell_entry_get_entry (entry);

  gtk_entry_set_placeholder_text (inner, column == KASSA_BOOKING_COLUMN_DATE    ? _ ("Today")
                                         : column == KASSA_BOOKING_COLUMN_PAYEE ? _ ("New Booking")
                                                                                : title);
  gtk_widget_set_parent (GTK_WIDGET (entry), GTK_WIDGET (self));
  g_object_bind_property (self->titles[column], "visible", entry, "visible", G_BINDING_SYNC_CREATE);
  g_signal_connect_swapped (inner, "activate", G_CALLBACK (add_booking), self);
  if (column == KASSA_BOOKING_COLUMN_PAYEE)
    g_signal_connect_swapped (inner, "changed", G_CALLBACK (on_payee_changed), self);
  else if (column == KASSA_BOOKING_COLUMN_CATEGORY || column == KASSA_BOOKING_COLUMN_ACCOUNT)
    g_signal_connect_swapped (inner, "changed", G_CALLBACK (on_choice_changed), self);
}

KassaNewBookingRow *
kassa_new_booking_row_new (KassaBook *book, GtkWidget *const *titles)
{
  KassaNewBookingRow *self = g_object_new (KASSA_TYPE_NEW_BOOKING_ROW, NULL);
  GtkEventController *date_focus = gtk_event_controller_focus_new ();

  self->book = g_object_ref (book);
  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    {
      self->titles[column] = titles[column];
      if (column < N_ENTRIES)
        add_entry (self, column);
    }
  g_signal_connect_swapped (date_focus, "enter", G_CALLBACK (on_date_focused), self);
  gtk_widget_add_controller (GTK_WIDGET (self->entries[KASSA_BOOKING_COLUMN_DATE]), date_focus);
  g_signal_connect_object (titles[KASSA_BOOKING_COLUMN_BALANCE], "notify::visible",
                           G_CALLBACK (gtk_widget_queue_resize), self, G_CONNECT_SWAPPED);

  self->add_button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "list-add-symbolic", "tooltip-text", _ ("Add Booking"),
                    "has-frame", FALSE, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_set_parent (self->add_button, GTK_WIDGET (self));
  g_signal_connect_swapped (self->add_button, "clicked", G_CALLBACK (add_booking), self);
  return self;
}

void
kassa_new_booking_row_set_filter (KassaNewBookingRow *self, const KassaFilter *filter)
{
  g_autoptr (KassaRecord) payee = kassa_book_load_record (self->book, KASSA_RECORD_PAYEE, filter->payee.text);
  KassaFilter presets = {
    .account = filter->account, .category = filter->category, .payee = filter->payee, .tag = filter->tag
  };

  /* A filter's payee may be the other account of transfers. */
  if (!payee)
    presets.payee = (KassaId){ "" };
  if (kassa_filter_equal (&presets, &self->filter))
    return;
  self->filter = presets;
  clear_entries (GTK_WIDGET (self));
}
