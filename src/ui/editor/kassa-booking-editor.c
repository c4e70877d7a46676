#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor-private.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (KassaBookingEditor, kassa_booking_editor, KASSA_TYPE_EDITOR)

/* Hiding the focused row would leave the keyboard nowhere. */
static void
show_row (KassaBookingEditor *self, gpointer row, gboolean visible)
{
  if (!visible && gtk_widget_get_focus_child (gtk_widget_get_parent (row)) == row)
    gtk_widget_grab_focus (GTK_WIDGET (self->amount));
  gtk_widget_set_visible (row, visible);
}

/* A transfer's category depends on its accounts, so it comes after them, where Tab goes next. */
static void
position_category_row (KassaBookingEditor *self, gboolean transfer)
{
  GtkWidget *row = GTK_WIDGET (self->category);
  GtkListBox *list = GTK_LIST_BOX (gtk_widget_get_parent (row));
  GtkListBoxRow *previous = transfer ? GTK_LIST_BOX_ROW (self->to_amount) : GTK_LIST_BOX_ROW (self->payee);

  if (gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row)) == gtk_list_box_row_get_index (previous) + 1)
    return;

  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (list)) == row;

  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self->amount));
  gtk_list_box_remove (list, row);
  gtk_list_box_insert (list, row, gtk_list_box_row_get_index (previous) + 1);
  if (had_focus)
    gtk_widget_grab_focus (row);
}

/* The guard covers what the bank has confirmed. */
static void
update_lock (KassaBookingEditor *self)
{
  gpointer guarded[] = { self->kind,         self->amount,          self->account,
                         self->to_account,   self->to_amount,       self->date,
                         self->cleared_chip, self->to_cleared_chip, self->delete };

  gtk_widget_set_visible (self->lock_box, self->draft->locked);
  for (guint i = 0; i < G_N_ELEMENTS (guarded); i++)
    {
      gtk_widget_set_sensitive (guarded[i], !self->draft->locked);
      /* GTK does not tell screen readers that a field lies in an insensitive row. */
      if (GTK_IS_EDITABLE (guarded[i]))
        gtk_widget_set_sensitive (GTK_WIDGET (gtk_editable_get_delegate (guarded[i])), !self->draft->locked);
    }
}

void
kassa_booking_editor_update (KassaBookingEditor *self)
{
  if (!self->book)
    return;

  KassaBookingKind kind = kassa_booking_editor_get_kind (self);
  gboolean transfer = kind == KASSA_BOOKING_TRANSFER;
  gboolean outside = !transfer && self->shares && kassa_shares_box_is_outside (self->shares);
  const KassaAccount *from = kassa_account_row_get_account (self->account);
  const KassaAccount *to = kassa_account_row_get_account (self->to_account);
  const KassaCurrency *currency = kassa_booking_editor_get_currency (self, outside);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->account), transfer ? _ ("From") : _ ("Account"));
  kassa_amount_row_set_currency (self->amount, currency);
  kassa_amount_row_set_currency (self->to_amount, to->currency);
  position_category_row (self, transfer);
  show_row (self, self->payee, !transfer || self->draft->payee);
  show_row (self, self->category,
            transfer
                ? kassa_transfer_get_terms (from->currency, from->off_budget, to->currency, to->off_budget)
                          .takes_category
                      || (from->scope != to->scope && !from->off_budget)
                : !self->parts);
  show_row (self, self->account, !outside);
  show_row (self, self->to_account, transfer);
  show_row (self, self->to_amount, transfer && from->currency != to->currency);
  gtk_widget_set_visible (GTK_WIDGET (self->refund_hint), kind == KASSA_BOOKING_REFUND);

  g_autofree char *member =
      transfer && from->scope != to->scope
          ? kassa_book_dup_member_name (self->book, (from->scope == KASSA_SCOPE_PRIVATE ? from : to)->id.text)
          : NULL;
  /* Translators: %s is the user's name. */
  g_autofree char *published =
      member
          ? g_strdup_printf (
                _ ("The household sees the date, the amount and “%s”, and nothing of your account"), member)
          : NULL;
  kassa_label_show_text (self->privacy_hint, published);
  update_lock (self);
  kassa_booking_editor_update_extras (self, currency);

  /* Whether the account is the payer's own is known only now. */
  if (!transfer && self->shares && outside != kassa_shares_box_is_outside (self->shares))
    kassa_booking_editor_update (self);
}

void
kassa_booking_editor_keep_accounts_apart (KassaBookingEditor *self)
{
  AdwComboRow *to = ADW_COMBO_ROW (self->to_account);
  guint from = adw_combo_row_get_selected (ADW_COMBO_ROW (self->account));

  if (adw_combo_row_get_selected (to) == from)
    adw_combo_row_set_selected (to, (from + 1) % g_list_model_get_n_items (adw_combo_row_get_model (to)));
}

static void
on_account_changed (KassaBookingEditor *self)
{
  if (!self->book)
    return;
  self->chose_account |= !self->suggesting;
  kassa_booking_editor_keep_accounts_apart (self);
  kassa_booking_editor_update (self);
}

static void
on_kind_changed (KassaBookingEditor *self)
{
  if (!self->book)
    return;
  self->chose_kind |= !self->suggesting;
  if (!self->suggesting)
    self->chose_refund = kassa_booking_editor_get_kind (self) == KASSA_BOOKING_REFUND;

  /* Income that turns out to be a transfer arrived in its account, and did not leave it. */
  if (self->draft->amount > 0 && kassa_booking_editor_get_kind (self) == KASSA_BOOKING_TRANSFER)
    {
      kassa_account_row_select (self->account, kassa_account_row_get_account (self->to_account)->id.text);
      kassa_account_row_select (self->to_account, self->draft->account.text);
    }
  else if (self->draft->amount > 0 && gtk_widget_get_visible (GTK_WIDGET (self->to_account)))
    kassa_account_row_select (self->account, kassa_account_row_get_account (self->to_account)->id.text);
  kassa_booking_editor_update (self);
}

static void
show_kind (KassaBookingEditor *self, KassaBookingKind kind)
{
  gboolean was_suggesting = self->suggesting;

  self->suggesting = TRUE;
  adw_toggle_group_set_active (self->kind, kind);
  self->suggesting = was_suggesting;
}

/* Is FALSE, and leaves `category` empty, for a name that the book does not have. */
static gboolean
load_category (KassaBookingEditor *self, KassaCategory *category)
{
  KassaBook *book = self->book;
  KassaId id = kassa_book_find_record (book, KASSA_RECORD_CATEGORY, gtk_editable_get_text (self->category));
  g_autoptr (KassaRecord) record = kassa_book_load_record (book, KASSA_RECORD_CATEGORY, id.text);

  *category = (KassaCategory){ 0 };
  if (record)
    kassa_category_init_from_record (category, record);
  return record != NULL;
}

/* Money that comes in to a category for spending is a refund. */
static void
show_direction (KassaBookingEditor *self, gboolean incoming)
{
  KassaCategory category;
  gboolean refund = load_category (self, &category) ? !category.income : self->chose_refund;

  show_kind (self, !incoming ? KASSA_BOOKING_EXPENSE : refund ? KASSA_BOOKING_REFUND : KASSA_BOOKING_INCOME);
  kassa_category_clear (&category);
}

/* A sign in front, or a result below zero, chooses the direction. */
static void
on_amount_changed (KassaBookingEditor *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->amount));
  KassaAmount amount;

  if (self->book && kassa_booking_editor_get_kind (self) != KASSA_BOOKING_TRANSFER
      && kassa_amount_row_get_amount (self->amount, &amount, NULL) && (amount < 0 || *text == '+'))
    {
      self->chose_kind = TRUE;
      show_direction (self, amount >= 0);
    }
  kassa_booking_editor_update (self);
}

void
kassa_booking_editor_follow_category (KassaBookingEditor *self)
{
  if (!self->book)
    return;

  KassaCategory category;
  gboolean known = load_category (self, &category);

  kassa_badge_set_category (self->badge, category.icon, category.color);
  gtk_widget_set_visible (GTK_WIDGET (self->badge), known);
  if (!self->suggesting)
    self->chose_category = *gtk_editable_get_text (self->category) != '\0';
  if (known && !self->suggesting && !self->chose_kind)
    show_direction (self, category.income);
  else if (kassa_booking_editor_get_sign (self) > 0)
    show_direction (self, TRUE);
  kassa_category_clear (&category);
  kassa_booking_editor_update (self);
}

/* A payee that is not known takes back what an earlier one brought. */
void
kassa_booking_editor_suggest (KassaBookingEditor *self)
{
  if (!self->book)
    return;

  KassaBook *book = self->book;
  KassaId payee = kassa_book_find_record (book, KASSA_RECORD_PAYEE, gtk_editable_get_text (self->payee));
  KassaPayeeDefaults defaults = { .account = self->draft->account };
  gboolean known = kassa_book_get_payee_defaults (book, payee.text, &defaults);
  g_autofree char *category = kassa_book_dup_record_name (book, defaults.category.text);

  self->suggesting = TRUE;
  if (!self->chose_category)
    gtk_editable_set_text (self->category, category ? category : "");
  if (!self->chose_account)
    kassa_account_row_select (self->account, defaults.account.text);
  if (!self->chose_kind && (known || !self->chose_category))
    show_direction (self, defaults.income);
  self->suggesting = FALSE;
}

static void
kind_action (GtkWidget *widget, const char *name, GVariant *kind)
{
  KassaBookingEditor *self = KASSA_BOOKING_EDITOR (widget);

  if (self->draft->locked)
    return;
  self->chose_kind = TRUE;
  adw_toggle_group_set_active (self->kind, g_variant_get_uint32 (kind));
}

static void
on_unlock_clicked (KassaBookingEditor *self)
{
  self->draft->locked = FALSE;
  kassa_booking_editor_update (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->amount));
}

static void
on_duplicate_activated (KassaBookingEditor *self)
{
  KassaContext *context = kassa_context_find (self);
  KassaDraft *copy = kassa_draft_duplicate (self->draft);

  adw_dialog_close (ADW_DIALOG (self));
  kassa_booking_editor_open_draft (context, copy, NULL, NULL, NULL);
}

static void
kassa_booking_editor_delete (KassaEditor *editor)
{
  KassaBookingEditor *self = KASSA_BOOKING_EDITOR (editor);

  if (self->editing == KASSA_EDITING_SCHEDULE)
    kassa_schedule_delete (kassa_context_find (editor), self->schedule.text);
  else
    kassa_delete_with_toast (editor, _ ("Delete Booking"), _ ("Booking deleted"), KASSA_RECORD_BOOKING,
                             self->draft->id.text);
}

static void
kassa_booking_editor_dispose (GObject *object)
{
  KassaBookingEditor *self = KASSA_BOOKING_EDITOR (object);

  g_clear_object (&self->book);
  if (self->free_saved_data)
    g_clear_pointer (&self->saved_data, self->free_saved_data);
  g_clear_pointer (&self->draft, kassa_draft_free);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_BOOKING_EDITOR);

  G_OBJECT_CLASS (kassa_booking_editor_parent_class)->dispose (object);
}

static void
kassa_booking_editor_class_init (KassaBookingEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_booking_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_booking_editor_save;
  KASSA_EDITOR_CLASS (klass)->delete = kassa_booking_editor_delete;

  gtk_widget_class_install_action (widget_class, "editor.kind", "u", kind_action);
  for (guint kind = 0; kind <= KASSA_BOOKING_REFUND; kind++)
    gtk_widget_class_add_binding_action (widget_class, GDK_KEY_1 + kind, GDK_ALT_MASK, "editor.kind", "u",
                                         kind);

  g_type_ensure (KASSA_TYPE_ACCOUNT_ROW);
  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_BADGE);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  g_type_ensure (KASSA_TYPE_NAME_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/editor/kassa-booking-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, kind);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, payee);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, category);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, badge);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, account);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, to_account);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, to_amount);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, date);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, tags);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, note);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, bank_text);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, delete_box);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, duplicate);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, delete);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, lock_box);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, refund_hint);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, privacy_hint);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, split_chip);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, share_chip);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, repeat_chip);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, cleared_chip);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, to_cleared_chip);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, receipt_chip);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, parts_slot);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, shares_slot);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, repeat_slot);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, reimbursable_chip);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingEditor, reimbursable_slot);
  gtk_widget_class_bind_template_callback (widget_class, on_unlock_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_duplicate_activated);
  gtk_widget_class_bind_template_callback (widget_class, kassa_booking_editor_on_chip_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_kind_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_amount_changed);
  gtk_widget_class_bind_template_callback (widget_class, kassa_booking_editor_suggest);
  gtk_widget_class_bind_template_callback (widget_class, kassa_booking_editor_follow_category);
  gtk_widget_class_bind_template_callback (widget_class, on_account_changed);
  gtk_widget_class_bind_template_callback (widget_class, kassa_booking_editor_update);
}

static void
kassa_booking_editor_init (KassaBookingEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_schedule_delete (KassaContext *context, const char *id)
{
  kassa_delete_with_toast (context, _ ("Delete Schedule"), _ ("Schedule deleted"), KASSA_RECORD_SCHEDULE, id);
}
