#include "ui/editor/kassa-booking-editor-private.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaBookingCommand command;
  GPtrArray *receipts; /* the KassaReceiptEntry to apply, or NULL */
  gboolean is_reimbursable, changes_reimbursement;
  KassaReimbursementDraft reimbursement; /* owns its string */
  KassaBookingSavedFunc saved;
  gpointer saved_data;
} Entered;

static void
entered_free (Entered *entered)
{
  kassa_booking_command_clear (&entered->command);
  g_clear_pointer (&entered->receipts, g_ptr_array_unref);
  g_free ((char *) entered->reimbursement.debtor);
  g_free (entered);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Entered, entered_free)

static gboolean
save_entered (KassaTransaction *transaction, gpointer data, GError **error)
{
  Entered *entered = data;
  KassaDraft *draft = entered->command.schedule->booking;

  if (!kassa_booking_command_run (transaction, &entered->command, error))
    return FALSE;
  if (entered->command.editing == KASSA_EDITING_OCCURRENCE)
    return TRUE;
  for (guint i = 0; entered->receipts && i < entered->receipts->len; i++)
    if (!kassa_receipt_entry_apply (entered->receipts->pdata[i], transaction, draft->id.text, error))
      return FALSE;
  if (entered->changes_reimbursement
      && !kassa_reimbursement_save (transaction, draft->id.text,
                                    entered->is_reimbursable ? &entered->reimbursement : NULL, error))
    return FALSE;
  return !entered->saved || entered->saved (transaction, draft, entered->saved_data, error);
}

/* The toggles give the direction. */
static gboolean
read_magnitude (KassaEditor *editor, KassaAmountRow *row, KassaAmount *amount)
{
  g_autoptr (GError) error = NULL;

  if (!kassa_amount_row_get_amount (row, amount, &error))
    return kassa_editor_refuse (editor, row, error->message);
  *amount = ABS (*amount);
  return TRUE;
}

static gboolean
read_money (KassaBookingEditor *self, KassaDraft *draft)
{
  KassaEditor *editor = KASSA_EDITOR (self);
  const KassaAccount *from = kassa_account_row_get_account (self->account);
  const KassaAccount *to = kassa_account_row_get_account (self->to_account);
  KassaAmount amount;

  if (!read_magnitude (editor, self->amount, &amount))
    return FALSE;
  draft->account = from->id;
  draft->amount = kassa_booking_editor_get_sign (self) * amount;
  draft->is_income = kassa_booking_editor_get_kind (self) == KASSA_BOOKING_INCOME;
  draft->to_account = (KassaId){ 0 };
  draft->to_amount = 0;
  if (kassa_booking_editor_get_kind (self) != KASSA_BOOKING_TRANSFER)
    return TRUE;

  if (from == to)
    return kassa_editor_refuse (editor, self->to_account, _ ("A transfer needs two different accounts"));
  draft->to_account = to->id;
  return !gtk_widget_get_visible (GTK_WIDGET (self->to_amount))
         || read_magnitude (editor, self->to_amount, &draft->to_amount);
}

static void
read_text (GtkEditable *field, char **text)
{
  g_set_str (text, gtk_widget_get_visible (GTK_WIDGET (field)) ? gtk_editable_get_text (field) : NULL);
}

static KassaClearing
read_clearing (KassaBookingEditor *self, int side, GtkToggleButton *chip)
{
  if (!self->chose_cleared[side] || !gtk_widget_get_visible (GTK_WIDGET (chip)))
    return KASSA_CLEARING_KEEP;
  return gtk_toggle_button_get_active (chip) ? KASSA_CLEARING_SET : KASSA_CLEARING_UNSET;
}

static gboolean
read_details (KassaBookingEditor *self, KassaDraft *draft)
{
  g_autoptr (GError) error = NULL;

  draft->date = kassa_date_row_get_date (self->date, &error);
  if (!draft->date)
    return kassa_editor_refuse (KASSA_EDITOR (self), self->date, error->message);
  read_text (self->payee, &draft->payee);
  read_text (self->category, &draft->category);
  read_text (self->tags, &draft->tags);
  read_text (self->note, &draft->note);
  draft->clearing[0] = read_clearing (self, 0, self->cleared_chip);
  draft->clearing[1] = read_clearing (self, 1, self->to_cleared_chip);
  if (kassa_booking_editor_get_kind (self) == KASSA_BOOKING_REFUND && draft->category && !*draft->category)
    return kassa_editor_refuse (KASSA_EDITOR (self), self->category,
                                _ ("Choose the category that gets its money back"));
  return TRUE;
}

static gboolean
read_extras (KassaBookingEditor *self, Entered *entered)
{
  KassaEditor *editor = KASSA_EDITOR (self);
  KassaDraft *draft = entered->command.schedule->booking;

  g_clear_pointer (&draft->splits, g_array_unref);
  g_clear_pointer (&draft->shares, g_array_unref);
  draft->payer = (KassaId){ 0 };
  if (draft->share_mode == KASSA_SHARED_AS_GIVEN)
    draft->share_mode = KASSA_SHARED_WITH_NOBODY;
  return (!gtk_widget_get_visible (GTK_WIDGET (self->parts_slot))
          || kassa_parts_box_read (self->parts, editor, draft, kassa_booking_editor_get_sign (self)))
         && (!gtk_widget_get_visible (GTK_WIDGET (self->shares_slot))
             || kassa_shares_box_read (self->shares, editor, draft, &entered->command.setup))
         && (!self->repeat || kassa_repeat_box_read (self->repeat, editor, entered->command.schedule));
}

static gboolean
read_receipts (KassaBookingEditor *self, Entered *entered)
{
  if (!self->receipts)
    return TRUE;
  if (kassa_receipt_strip_is_reading (self->receipts))
    return kassa_editor_refuse (KASSA_EDITOR (self), NULL, _ ("Save again once the receipt has been read"));
  entered->receipts = kassa_receipt_strip_dup_changes (self->receipts);
  return TRUE;
}

static gboolean
read_reimbursement (KassaBookingEditor *self, Entered *entered)
{
  KassaReimbursementDraft draft;

  entered->is_reimbursable = gtk_widget_get_visible (GTK_WIDGET (self->reimbursable_slot));
  entered->changes_reimbursement = self->was_reimbursable;
  if (!entered->is_reimbursable)
    return TRUE;
  if (!kassa_reimbursable_box_read (self->reimbursable, KASSA_EDITOR (self), &draft,
                                    &entered->changes_reimbursement))
    return FALSE;
  entered->reimbursement =
      (KassaReimbursementDraft){ draft.amount, g_strdup (draft.debtor), draft.written_off };
  return TRUE;
}

static void
name_step (KassaBookingEditor *self, const char **undo_label, const char **toast)
{
  gboolean is_new = !self->draft->seen || self->editing == KASSA_EDITING_OCCURRENCE;

  *undo_label = is_new ? _ ("Add Booking") : _ ("Edit Booking");
  *toast = is_new ? _ ("Booking added") : _ ("Booking changed");
  if (!self->repeat)
    return;
  *undo_label = self->schedule.text[0] ? _ ("Edit Schedule") : _ ("Add Schedule");
  *toast = self->schedule.text[0]                             ? _ ("Schedule changed")
           : is_new && self->editing == KASSA_EDITING_BOOKING ? _ ("Booking and schedule added")
                                                              : _ ("Schedule added");
}

void
kassa_booking_editor_save (KassaEditor *editor)
{
  KassaBookingEditor *self = KASSA_BOOKING_EDITOR (editor);
  const KassaAccount *account = kassa_account_row_get_account (self->account);
  KassaDraft *draft = kassa_draft_copy (self->draft);
  g_autoptr (Entered) entered = g_new0 (Entered, 1);
  const char *undo_label, *toast;

  *entered =
      (Entered){ { kassa_schedule_draft_new (draft), self->editing, self->repeat != NULL, self->nominal },
                 .saved = self->saved,
                 .saved_data = self->saved_data };
  entered->command.schedule->id = self->schedule;
  if (!read_money (self, draft) || !read_details (self, draft) || !read_extras (self, entered)
      || !read_receipts (self, entered) || !read_reimbursement (self, entered))
    return;
  if (self->lacks_account && gtk_widget_get_visible (GTK_WIDGET (self->account)))
    entered->command.first_account =
        (KassaAccountDraft){ .name = g_strdup (account->name), account->currency, account->kind };
  name_step (self, &undo_label, &toast);
  kassa_editor_write (editor, undo_label, toast, save_entered, g_steal_pointer (&entered),
                      (GDestroyNotify) entered_free);
}
