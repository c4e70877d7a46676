#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor-private.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

static gboolean
is_in_draft (const KassaDraft *draft, const KassaAccount *account)
{
  for (guint i = 0; account->id.text[0] && draft->splits && i < draft->splits->len; i++)
    if (g_str_equal (account->id.text, g_array_index (draft->splits, KassaSplit, i).account.text))
      return TRUE;
  return (draft->account.text[0] && g_str_equal (account->id.text, draft->account.text))
         || (draft->to_account.text[0] && g_str_equal (account->id.text, draft->to_account.text));
}

static gboolean
is_as_likely (const KassaAccount *account, const KassaAccount *other)
{
  return account->off_budget == other->off_budget ? account->n_bookings >= other->n_bookings
                                                  : other->off_budget;
}

const KassaAccount *
kassa_find_default_account (GPtrArray *accounts)
{
  const KassaAccount *busiest = NULL;

  for (guint i = accounts->len; i-- > 0;)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (!account->orphaned && !account->archived && (!busiest || is_as_likely (account, busiest)))
        busiest = account;
    }
  return busiest;
}

/* A book without an account gets its first one along with the booking. */
static void
fill_accounts (KassaBookingEditor *self, KassaBook *book)
{
  g_autoptr (GPtrArray) accounts = kassa_book_load_accounts (book);
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  KassaView view = kassa_book_get_view (book);
  gboolean listed = FALSE;

  for (guint i = 0; i < accounts->len; i++)
    if (view == KASSA_VIEW_ALL
        || ((const KassaAccount *) accounts->pdata[i])->scope == kassa_view_get_scope (view))
      g_ptr_array_add (shown, accounts->pdata[i]);

  const KassaAccount *busiest = kassa_find_default_account (shown->len > 0 ? shown : accounts);
  for (guint i = accounts->len; i-- > 0;)
    {
      const KassaAccount *account = accounts->pdata[i];

      if ((account->orphaned || account->archived)
          && !(self->draft->seen && is_in_draft (self->draft, account)))
        {
          g_ptr_array_remove_index (accounts, i);
          continue;
        }
      listed |= g_str_equal (account->id.text, self->draft->account.text);
    }
  if (accounts->len == 0)
    {
      KassaAccount cash = { .name = g_strdup (_ ("Cash")),
                            kassa_book_get_currency (book),
                            KASSA_ACCOUNT_CASH };

      self->lacks_account = TRUE;
      g_ptr_array_add (accounts, g_memdup2 (&cash, sizeof cash));
    }
  else if (busiest && !listed && (self->draft->account.text[0] || !self->draft->payer.text[0]))
    self->draft->account = busiest->id;

  kassa_account_row_set_accounts (self->account, accounts);
  kassa_account_row_set_accounts (self->to_account, accounts);
  kassa_account_row_select (self->account, self->draft->account.text);
  kassa_booking_editor_keep_accounts_apart (self);
  kassa_account_row_select (self->to_account, self->draft->to_account.text);
}

static void
fill_text (GtkEditable *field, const char *text)
{
  gtk_editable_set_text (field, text ? text : "");
}

static void
fill_money (KassaBookingEditor *self)
{
  const KassaDraft *draft = self->draft;

  if (draft->shares || (draft->payer.text[0] && !draft->account.text[0]))
    kassa_booking_editor_add_shares (self, draft);
  if (draft->splits)
    kassa_booking_editor_add_parts (self, draft);
  kassa_booking_editor_update (self);
  if (draft->amount || draft->seen || draft->splits)
    kassa_amount_row_set_amount (self->amount, ABS (draft->amount));
  if (draft->to_account.text[0] && gtk_widget_get_visible (GTK_WIDGET (self->to_amount)))
    kassa_amount_row_set_amount (self->to_amount, draft->to_amount);
}

static KassaBookingEditor *
editor_new (KassaContext *context, KassaDraft *draft, KassaEditing editing)
{
  KassaBookingEditor *self = g_object_new (KASSA_TYPE_BOOKING_EDITOR, NULL);
  KassaBook *book = kassa_context_get_book (context);

  self->draft = draft;
  self->editing = editing;
  self->chose_kind = draft->seen || draft->amount || draft->to_account.text[0];
  self->chose_account = draft->account.text[0] != '\0';
  fill_accounts (self, book);
  adw_toggle_group_set_active (self->kind, draft->to_account.text[0] ? KASSA_BOOKING_TRANSFER
                                           : draft->amount > 0       ? KASSA_BOOKING_INCOME
                                                                     : KASSA_BOOKING_EXPENSE);
  kassa_name_row_set_source (KASSA_NAME_ROW (self->payee), book, KASSA_RECORD_PAYEE);
  kassa_name_row_set_source (KASSA_NAME_ROW (self->category), book, KASSA_RECORD_CATEGORY);
  kassa_name_row_set_source (KASSA_NAME_ROW (self->tags), book, KASSA_RECORD_TAG);
  kassa_date_row_set_date (self->date, draft->date);
  fill_text (self->payee, draft->payee);
  /* Hidden behind the parts, it tells a refund from income, and stays if the split is taken away. */
  fill_text (self->category,
             draft->splits ? g_array_index (draft->splits, KassaSplit, 0).category : draft->category);
  fill_text (self->tags, draft->tags);
  fill_text (self->note, draft->note);

  self->book = g_object_ref (book);
  if (editing == KASSA_EDITING_BOOKING)
    kassa_booking_editor_add_receipts (self);
  fill_money (self);
  kassa_booking_editor_follow_category (self);
  if (!draft->seen && draft->payee && !draft->to_account.text[0])
    kassa_booking_editor_suggest (self);
  return self;
}

KassaBookingEditor *
kassa_booking_editor_open_draft (KassaContext *context, KassaDraft *draft, KassaBookingSavedFunc saved,
                                 gpointer data, GDestroyNotify free_data)
{
  KassaBookingEditor *self = editor_new (context, draft, KASSA_EDITING_BOOKING);

  self->saved = saved;
  self->saved_data = data;
  self->free_saved_data = free_data;
  kassa_editor_present (KASSA_EDITOR (self), context, TRUE);
  return self;
}

void
kassa_booking_editor_open_new (KassaContext *context, const KassaFilter *filter)
{
  KassaDraft *draft = kassa_draft_new ();

  draft->account = filter->account;
  draft->category = kassa_book_dup_record_name (kassa_context_get_book (context), filter->category.text);
  kassa_booking_editor_open_draft (context, draft, NULL, NULL, NULL);
}

void
kassa_booking_editor_open (KassaContext *context, const char *id)
{
  g_autoptr (GError) error = NULL;
  KassaDraft *draft = kassa_book_load_draft (kassa_context_get_book (context), id, &error);

  if (!draft)
    {
      kassa_show_error (GTK_WIDGET (context), _ ("Could Not Open the Booking"), error);
      return;
    }

  KassaBookingEditor *self = editor_new (context, draft, KASSA_EDITING_BOOKING);
  g_autoptr (KassaReimbursement) reimbursement =
      draft->amount < 0 ? kassa_book_load_reimbursement (self->book, id) : NULL;

  if (reimbursement)
    kassa_booking_editor_add_reimbursable (self, reimbursement);
  adw_dialog_set_title (ADW_DIALOG (self), _ ("Edit Booking"));
  adw_action_row_set_subtitle (self->bank_text, draft->bank_text ? draft->bank_text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->bank_text), draft->bank_text != NULL);
  gtk_widget_set_visible (self->delete_box, TRUE);
  if (draft->locked)
    adw_dialog_set_focus (
        ADW_DIALOG (self),
        GTK_WIDGET (gtk_widget_get_visible (GTK_WIDGET (self->payee)) ? self->payee : self->note));
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}

void
kassa_booking_editor_open_schedule (KassaContext *context, const char *id)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaScheduleDraft) schedule =
      id ? kassa_book_load_schedule_draft (kassa_context_get_book (context), id, &error)
         : kassa_schedule_draft_new (kassa_draft_new ());

  if (!schedule)
    {
      kassa_show_error (GTK_WIDGET (context), _ ("Could Not Open the Schedule"), error);
      return;
    }
  if (schedule->next)
    schedule->booking->date = schedule->next;

  KassaBookingEditor *self =
      editor_new (context, kassa_draft_copy (schedule->booking), KASSA_EDITING_SCHEDULE);
  self->schedule = schedule->id;
  kassa_booking_editor_add_repeat (self, schedule);
  adw_dialog_set_title (ADW_DIALOG (self), id ? _ ("Edit Schedule") : _ ("New Schedule"));
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->date),
                                 schedule->next ? _ ("Next Date") : _ ("First Date"));
  adw_preferences_row_set_title (self->delete, _ ("_Delete Schedule"));
  gtk_widget_set_visible (self->duplicate, FALSE);
  gtk_widget_set_visible (self->delete_box, id != NULL);
  kassa_editor_present (KASSA_EDITOR (self), context, id == NULL);
}

void
kassa_booking_editor_open_occurrence (KassaContext *context, const char *schedule, KassaDate nominal)
{
  g_autoptr (GError) error = NULL;
  KassaDraft *draft =
      kassa_book_load_occurrence_draft (kassa_context_get_book (context), schedule, nominal, &error);

  if (!draft)
    {
      kassa_show_error (GTK_WIDGET (context), _ ("Could Not Open the Schedule"), error);
      return;
    }

  KassaBookingEditor *self = editor_new (context, draft, KASSA_EDITING_OCCURRENCE);
  self->schedule = kassa_id_from_string (schedule);
  self->nominal = nominal;
  adw_dialog_set_title (ADW_DIALOG (self), _ ("Scheduled Booking"));
  kassa_editor_present (KASSA_EDITOR (self), context, TRUE);
}
