#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor-private.h"

#include <glib/gi18n.h>

static KassaAmount
get_magnitude (KassaBookingEditor *self)
{
  KassaAmount amount;

  return kassa_amount_row_get_amount (self->amount, &amount, NULL) ? ABS (amount) : 0;
}

const KassaCurrency *
kassa_booking_editor_get_currency (KassaBookingEditor *self, gboolean outside)
{
  if (!outside)
    return kassa_account_row_get_account (self->account)->currency;
  return self->draft->currency ? self->draft->currency : kassa_book_get_currency (self->book);
}

static void
update_cleared (KassaBookingEditor *self, int side, GtkToggleButton *chip, KassaAccountRow *row)
{
  const KassaAccount *account = kassa_account_row_get_account (row);
  gboolean was_suggesting = self->suggesting;
  g_autofree char *label = g_strdup_printf (_ ("Cleared in %s"), account->name);
  GtkWidget *content = gtk_button_get_child (GTK_BUTTON (chip));
  gboolean transfer = kassa_booking_editor_get_kind (self) == KASSA_BOOKING_TRANSFER;

  g_object_set (content, "use-underline", !transfer, "label", transfer ? label : _ ("C_leared"), NULL);
  gtk_widget_set_visible (GTK_WIDGET (chip), self->editing == KASSA_EDITING_BOOKING
                                                 && gtk_widget_get_visible (GTK_WIDGET (row)));
  self->suggesting = TRUE;
  if (!self->chose_cleared[side])
    gtk_toggle_button_set_active (chip, kassa_draft_was_cleared (self->draft, account->id.text));
  self->suggesting = was_suggesting;
  adw_button_content_set_icon_name (ADW_BUTTON_CONTENT (content), gtk_toggle_button_get_active (chip)
                                                                      ? "checkbox-checked-symbolic"
                                                                      : "checkbox-symbolic");
}

static void
update_shares (KassaBookingEditor *self, const KassaCurrency *currency)
{
  const KassaAccount *account = kassa_account_row_get_account (self->account);
  KassaDraft entered = *self->draft;
  g_autoptr (GArray) usual = NULL;

  entered.account = account->id;
  entered.amount = kassa_booking_editor_get_sign (self)
                   * (self->parts ? kassa_parts_box_get_shared_amount (self->parts) : get_magnitude (self));
  entered.splits = NULL;
  entered.date = kassa_date_row_get_date (self->date, NULL);
  entered.category = (char *) gtk_editable_get_text (self->category);
  if (self->shares)
    kassa_shares_box_follow (self->shares, &entered, account, currency);
  else if (entered.share_mode == KASSA_SHARED_AS_USUAL && account->owner.text[0])
    usual = kassa_draft_get_usual_shares (self->book, &entered);
  adw_button_content_set_label (ADW_BUTTON_CONTENT (gtk_button_get_child (GTK_BUTTON (self->share_chip))),
                                usual ? _ ("S_hared") : _ ("S_hare"));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->share_chip),
                               usual ? _ ("Shared by the household’s usual shares")
                                     : _ ("Say who paid, and for whom"));
}

static void
update_parts (KassaBookingEditor *self, const KassaCurrency *currency)
{
  kassa_parts_box_set_total (self->parts, get_magnitude (self), currency,
                             kassa_account_row_get_account (self->account));
}

/* A dialog keeps the height that it opened with. */
static void
free_capacity (AdwDialog *dialog)
{
  GtkWidget *child = adw_dialog_get_child (dialog);
  int natural;

  if (!child || !gtk_widget_get_root (child) || adw_dialog_get_content_height (dialog) < 0)
    return;

  int width = gtk_widget_get_width (child);

  /* A scanned receipt is added before the first layout. */
  if (width == 0)
    gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, width, NULL, &natural, NULL, NULL);
  if (natural > adw_dialog_get_content_height (dialog))
    adw_dialog_set_content_height (dialog, natural);
}

void
kassa_booking_editor_update_extras (KassaBookingEditor *self, const KassaCurrency *currency)
{
  KassaBookingKind kind = kassa_booking_editor_get_kind (self);
  gboolean transfer = kind == KASSA_BOOKING_TRANSFER;

  gtk_widget_set_visible (GTK_WIDGET (self->split_chip), !transfer);
  gtk_widget_set_visible (GTK_WIDGET (self->share_chip),
                          !transfer && (self->shares || kind != KASSA_BOOKING_INCOME));
  gtk_widget_set_visible (GTK_WIDGET (self->repeat_chip), self->editing == KASSA_EDITING_BOOKING);
  gtk_widget_set_visible (GTK_WIDGET (self->parts_slot), self->parts && !transfer);
  gtk_widget_set_visible (GTK_WIDGET (self->shares_slot), self->shares && !transfer);
  gtk_widget_set_visible (GTK_WIDGET (self->repeat_slot), self->repeat != NULL);
  gboolean is_expense = kind == KASSA_BOOKING_EXPENSE && self->editing == KASSA_EDITING_BOOKING;
  gtk_widget_set_visible (GTK_WIDGET (self->reimbursable_chip), is_expense);
  gtk_widget_set_visible (GTK_WIDGET (self->reimbursable_slot), self->reimbursable && is_expense);
  if (self->reimbursable)
    kassa_reimbursable_box_set_currency (self->reimbursable, currency);
  update_cleared (self, 0, self->cleared_chip, self->account);
  update_cleared (self, 1, self->to_cleared_chip, self->to_account);
  if (self->parts)
    update_parts (self, currency);
  update_shares (self, currency);
  if (self->repeat)
    kassa_repeat_box_set_date (self->repeat, kassa_date_row_get_date (self->date, NULL));
  free_capacity (ADW_DIALOG (self));
}

void
kassa_booking_editor_add_parts (KassaBookingEditor *self, const KassaDraft *draft)
{
  self->parts = kassa_parts_box_new (self->book, kassa_account_row_get_accounts (self->account));
  adw_bin_set_child (self->parts_slot, GTK_WIDGET (self->parts));
  update_parts (self, kassa_booking_editor_get_currency (
                          self, self->shares && kassa_shares_box_is_outside (self->shares)));
  for (guint i = 0; draft && i < draft->splits->len; i++)
    kassa_parts_box_add (self->parts, &g_array_index (draft->splits, KassaSplit, i),
                         kassa_booking_editor_get_sign (self));
  g_signal_connect_swapped (self->parts, "transfers-changed", G_CALLBACK (kassa_booking_editor_update), self);
  gtk_toggle_button_set_active (self->split_chip, TRUE);
}

void
kassa_booking_editor_add_shares (KassaBookingEditor *self, const KassaDraft *draft)
{
  self->shares = kassa_shares_box_new (
      self->book, draft, kassa_booking_editor_get_currency (self, draft && !draft->account.text[0]));
  adw_bin_set_child (self->shares_slot, GTK_WIDGET (self->shares));
  g_signal_connect_swapped (self->shares, "payer-changed", G_CALLBACK (kassa_booking_editor_update), self);
  gtk_toggle_button_set_active (self->share_chip, TRUE);
}

void
kassa_booking_editor_add_repeat (KassaBookingEditor *self, const KassaScheduleDraft *schedule)
{
  self->repeat = kassa_repeat_box_new (schedule, self->editing == KASSA_EDITING_BOOKING);
  adw_bin_set_child (self->repeat_slot, GTK_WIDGET (self->repeat));
  gtk_toggle_button_set_active (self->repeat_chip, TRUE);
}

void
kassa_booking_editor_add_reimbursable (KassaBookingEditor *self, const KassaReimbursement *stored)
{
  self->was_reimbursable |= stored != NULL;
  self->reimbursable = kassa_reimbursable_box_new (self->book, stored);
  adw_bin_set_child (self->reimbursable_slot, GTK_WIDGET (self->reimbursable));
  gtk_toggle_button_set_active (self->reimbursable_chip, TRUE);
}

/* The category that was there becomes the first part, and takes what the others leave. */
static GtkWidget *
start_split (KassaBookingEditor *self)
{
  KassaSplit first = { .category = (char *) gtk_editable_get_text (self->category) };

  kassa_booking_editor_add_parts (self, NULL);

  GtkWidget *first_field = kassa_parts_box_add (self->parts, &first, 0);
  GtkWidget *second_field = kassa_parts_box_add (self->parts, &(KassaSplit){ 0 }, 0);
  return *first.category ? second_field : first_field;
}

static void
remove_extra (KassaBookingEditor *self, GtkToggleButton *chip)
{
  gtk_widget_grab_focus (GTK_WIDGET (chip));
  if (chip == self->split_chip)
    self->parts = NULL;
  else if (chip == self->share_chip)
    self->shares = NULL;
  else if (chip == self->reimbursable_chip)
    self->reimbursable = NULL;
  else
    self->repeat = NULL;
  adw_bin_set_child (chip == self->split_chip          ? self->parts_slot
                     : chip == self->share_chip        ? self->shares_slot
                     : chip == self->reimbursable_chip ? self->reimbursable_slot
                                                       : self->repeat_slot,
                     NULL);
}

void
kassa_booking_editor_on_chip_toggled (KassaBookingEditor *self, GtkToggleButton *chip)
{
  GtkWidget *field = NULL;

  if (chip == self->cleared_chip || chip == self->to_cleared_chip)
    {
      self->chose_cleared[chip == self->to_cleared_chip] |= !self->suggesting;
      if (!self->suggesting)
        kassa_booking_editor_update (self);
      return;
    }

  if (!gtk_toggle_button_get_active (chip))
    remove_extra (self, chip);
  else if (chip == self->split_chip && !self->parts)
    field = start_split (self);
  else if (chip == self->share_chip && !self->shares)
    {
      kassa_booking_editor_add_shares (self, NULL);
      kassa_booking_editor_update (self);
      field = kassa_shares_box_get_first_field (self->shares);
    }
  else if (chip == self->reimbursable_chip && !self->reimbursable)
    {
      kassa_booking_editor_add_reimbursable (self, NULL);
      field = kassa_reimbursable_box_get_first_field (self->reimbursable);
    }
  else if (chip == self->repeat_chip && !self->repeat)
    {
      kassa_booking_editor_add_repeat (self, NULL);
      field = kassa_repeat_box_get_first_field (self->repeat);
    }
  kassa_booking_editor_update (self);
  if (field)
    kassa_editor_focus (field);
}
