#include "ui/accounts/kassa-account-editor.h"

#include "store/accounts/kassa-loans.h"
#include "store/accounts/kassa-valuations.h"
#include "store/kassa-queries.h"
#include "store/organize/kassa-scope-changes.h"
#include "ui/accounts/kassa-currency-editor.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-choice-row.h"
#include "ui/widgets/kassa-currency-row.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

struct _KassaAccountEditor
{
  KassaEditor parent_instance;

  GtkEditable *name;
  KassaAmountRow *balance;
  AdwComboRow *kind;
  GtkEditable *rate;
  KassaAmountRow *payment;
  KassaCurrencyRow *currency;
  GtkWidget *other_currency;
  KassaAmountRow *opening;
  KassaChoiceRow *owner;
  AdwComboRow *visibility; /* in the order of KassaScope */
  AdwSwitchRow *in_budget;
  AdwSwitchRow *archived;
  GtkEditable *number;
  GtkWidget *delete_box;

  KassaAccount *account; /* NULL for a new one */
  KassaAmount shown_balance;
  KassaStoredTerms shown_terms;
  KassaAmountRow *typed_in; /* the one of the two balances that was edited last */
  gboolean has_typed_balance;
  gboolean following;
  gboolean has_audience; /* the book is shared, or has private accounts */
  gboolean has_asked;    /* who may see the account */
};

typedef struct
{
  KassaAccountDraft draft;
  gboolean confirms;
  KassaAmount balance;
  KassaAmount opening_change;
  gboolean is_new;
  KassaStoredTerms terms; /* without a date if they are unchanged */
  gboolean archived;
  gboolean was_archived;
} Entered;

G_DEFINE_FINAL_TYPE (KassaAccountEditor, kassa_account_editor, KASSA_TYPE_EDITOR)

static void
entered_free (gpointer data)
{
  Entered *entered = data;

  g_free ((char *) entered->draft.name);
  g_free ((char *) entered->draft.number);
  g_free (entered);
}

static gboolean
save_account (KassaTransaction *transaction, gpointer data, GError **error)
{
  Entered *entered = data;
  const char *id = entered->draft.id.text;

  return kassa_account_save_with_scope (transaction, &entered->draft, error)
         && (!entered->terms.values.from || kassa_loan_set_terms (transaction, id, &entered->terms, error))
         && (!entered->opening_change
             || kassa_account_adjust_opening (transaction, id, entered->opening_change, error))
         && (!entered->confirms
             || (entered->is_new ? kassa_account_confirm_balance (transaction, id, entered->balance,
                                                                  kassa_date_today (), error)
                                 : kassa_account_change_balance (transaction, id, entered->balance, error)))
         && (entered->archived == entered->was_archived
             || kassa_named_record_archive (transaction, KASSA_RECORD_ACCOUNT, id, entered->archived, error));
}

static gboolean
read_balance (KassaAccountEditor *self, KassaAmountRow *row, KassaAmount *amount, GError **error)
{
  if (!kassa_amount_row_get_amount (row, amount, error))
    return FALSE;
  *amount = kassa_account_read_balance (adw_combo_row_get_selected (self->kind), *amount,
                                        gtk_editable_get_text (GTK_EDITABLE (row)));
  return TRUE;
}

static void
show_balance (KassaAccountEditor *self, KassaAmountRow *row, KassaAmount amount)
{
  self->following = TRUE;
  kassa_amount_row_set_amount (row, amount);
  if (amount > 0 && kassa_account_kind_is_debt (adw_combo_row_get_selected (self->kind)))
    gtk_editable_insert_text (GTK_EDITABLE (row), "+", -1, &(int){ 0 });
  self->following = FALSE;
}

/* Whether a change of today's balance leaves the opening balance. */
static gboolean
has_independent_balances (KassaAccountEditor *self)
{
  return self->account && kassa_account_takes_valuations (self->account)
         && (self->account->revaluations || self->account->kind != KASSA_ACCOUNT_LOAN);
}

/* Without valuations the two balances differ by the bookings, so each follows the other. */
static void
on_balance_changed (KassaAccountEditor *self, KassaAmountRow *row)
{
  KassaAmount amount;

  if (!self->account || self->following)
    return;
  self->typed_in = row;
  self->has_typed_balance |= row == self->balance;
  if ((has_independent_balances (self) && (self->has_typed_balance || self->account->revaluations))
      || !read_balance (self, row, &amount, NULL))
    return;

  KassaAmount booked = self->shown_balance - self->account->opening;
  if (row == self->opening)
    show_balance (self, self->balance, amount + booked);
  else
    show_balance (self, self->opening, amount - booked);
}

static void
on_kind_changed (KassaAccountEditor *self)
{
  KassaAccountKind kind = adw_combo_row_get_selected (self->kind);
  gboolean is_debt = kassa_account_kind_is_debt (kind);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->balance),
                                 is_debt                               ? _ ("Owed Today (+ for a Credit)")
                                 : kassa_account_kind_is_valued (kind) ? _ ("Value Today")
                                                                       : _ ("Balance Today"));
  gtk_widget_set_visible (GTK_WIDGET (self->rate), kind == KASSA_ACCOUNT_LOAN);
  if (self->account && !self->typed_in)
    {
      show_balance (self, self->balance, self->shown_balance);
      show_balance (self, self->opening, kassa_account_get_initial_balance (self->account));
    }
  if (!self->account)
    adw_switch_row_set_active (self->in_budget, !kassa_account_kind_starts_off_budget (kind));
}

static void
on_currency_changed (KassaAccountEditor *self)
{
  kassa_amount_row_set_currency (self->balance, kassa_currency_row_get_currency (self->currency));
  kassa_amount_row_set_currency (self->payment, kassa_currency_row_get_currency (self->currency));
  kassa_amount_row_set_currency (self->opening, kassa_currency_row_get_currency (self->currency));
}

static void
update_visibility (KassaAccountEditor *self)
{
  KassaScope scope = adw_combo_row_get_selected (self->visibility);
  const char *effect = "";

  if (self->account && scope != self->account->scope)
    effect =
        scope == KASSA_SCOPE_PRIVATE
            ? _ ("It is removed from the server and from the other members’ computers. They may have seen it already. Debts stay as they are.")
            : _ ("The other members will see all its bookings, notes and receipts.");
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->visibility), self->has_audience ? effect : "");
  gtk_widget_set_visible (GTK_WIDGET (self->visibility),
                          self->has_audience || kassa_choice_row_get_id (self->owner).text[0]);
}

static void
on_visibility_chosen (KassaAccountEditor *self, const char *response)
{
  if (g_str_equal (response, "close"))
    return;
  self->has_asked = TRUE;
  adw_combo_row_set_selected (self->visibility, g_str_equal (response, "private") ? KASSA_SCOPE_PRIVATE
                                                                                  : KASSA_SCOPE_HOUSEHOLD);
  gtk_widget_activate_action (GTK_WIDGET (self), "editor.save", NULL);
}

/* A new account of one person is not sent to the others without a word. */
static gboolean
ask_for_visibility (KassaAccountEditor *self)
{
  if (self->account || self->has_asked || !self->has_audience
      || !kassa_choice_row_get_id (self->owner).text[0]
      || adw_combo_row_get_selected (self->visibility) == KASSA_SCOPE_PRIVATE)
    return FALSE;

  AdwDialog *dialog = adw_alert_dialog_new (
      _ ("Who May See This Account?"),
      _ ("A private account syncs only between your own computers. You can change this later."));
  adw_alert_dialog_add_responses (ADW_ALERT_DIALOG (dialog), "household", _ ("The _Household"), "private",
                                  _ ("Only _Me"), NULL);
  adw_alert_dialog_set_default_response (ADW_ALERT_DIALOG (dialog), "private");
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_visibility_chosen), self, G_CONNECT_SWAPPED);
  adw_dialog_present (dialog, GTK_WIDGET (self));
  return TRUE;
}

static void
show_terms (KassaAccountEditor *self, KassaBook *book)
{
  g_autoptr (KassaLoanStatus) status = kassa_book_load_loan_status (book, self->account);

  self->shown_terms = kassa_loan_status_get_terms (status, kassa_date_today ());

  g_autofree char *rate = kassa_interest_rate_format (self->shown_terms.values.rate);
  if (status->terms->len > 0)
    gtk_editable_set_text (self->rate, rate);
  if (self->shown_terms.values.payment > 0)
    kassa_amount_row_set_amount (self->payment, self->shown_terms.values.payment);
}

/* A change applies from today on. */
static gboolean
read_terms (KassaAccountEditor *self, KassaStoredTerms *terms)
{
  const char *rate = gtk_editable_get_text (self->rate);
  const KassaStoredTerms *shown = &self->shown_terms;
  KassaLoanTerms values = { kassa_date_today () };
  g_autoptr (GError) error = NULL;

  if (!gtk_widget_get_visible (GTK_WIDGET (self->rate)))
    return TRUE;
  if (*rate && !kassa_interest_rate_parse (rate, &values.rate, &error))
    return kassa_editor_refuse (KASSA_EDITOR (self), self->rate, error->message);
  if (!kassa_amount_row_is_empty (self->payment)
      && !kassa_amount_row_get_amount (self->payment, &values.payment, &error))
    return kassa_editor_refuse (KASSA_EDITOR (self), self->payment, error->message);
  if (values.rate != shown->values.rate || values.payment != shown->values.payment)
    *terms = (KassaStoredTerms){ .values = values, shown->due_day, shown->category };
  return TRUE;
}

/* Reads the balance that was not edited last. */
static gboolean
read_other_balance (KassaAccountEditor *self, KassaAmountRow *row, Entered *entered)
{
  g_autoptr (GError) error = NULL;
  KassaAmount amount;

  if (kassa_amount_row_is_empty (row) || (row == self->balance && !self->has_typed_balance))
    return TRUE;
  if (!read_balance (self, row, &amount, &error))
    return kassa_editor_refuse (KASSA_EDITOR (self), row, error->message);
  if (row == self->opening)
    entered->opening_change = amount - kassa_account_get_initial_balance (self->account);
  else
    {
      entered->balance = amount;
      entered->confirms = amount != self->shown_balance;
    }
  return TRUE;
}

static void
kassa_account_editor_save (KassaEditor *editor)
{
  KassaAccountEditor *self = KASSA_ACCOUNT_EDITOR (editor);
  KassaAmountRow *row = self->typed_in ? self->typed_in : self->balance;
  gboolean given = !kassa_amount_row_is_empty (row);
  Entered entered = { .confirms = given, .archived = adw_switch_row_get_active (self->archived) };
  g_autoptr (GError) error = NULL;

  if (given && !read_balance (self, row, &entered.balance, &error))
    {
      kassa_editor_refuse (editor, row, error->message);
      return;
    }
  if (ask_for_visibility (self))
    return;
  /* A balance that was left alone must not swallow bookings that arrived while the dialog was open. */
  if (self->account)
    {
      entered.draft.id = self->account->id;
      entered.was_archived = self->account->archived;
      entered.confirms &= row == self->balance && entered.balance != self->shown_balance;
      entered.opening_change =
          row == self->opening ? entered.balance - kassa_account_get_initial_balance (self->account) : 0;
    }
  if (!read_terms (self, &entered.terms)
      || (has_independent_balances (self)
          && !read_other_balance (self, row == self->opening ? self->balance : self->opening, &entered)))
    return;
  entered.is_new = !self->account;
  entered.draft.off_budget = !adw_switch_row_get_active (self->in_budget);
  entered.draft.scope = adw_combo_row_get_selected (self->visibility);
  entered.draft.owner = kassa_choice_row_get_id (self->owner);
  entered.draft.name = g_strdup (gtk_editable_get_text (self->name));
  entered.draft.number = g_strdup (gtk_editable_get_text (self->number));
  entered.draft.kind = adw_combo_row_get_selected (self->kind);
  entered.draft.currency = kassa_currency_row_get_currency (self->currency);
  kassa_editor_write (editor, self->account ? _ ("Edit Account") : _ ("Add Account"), NULL, save_account,
                      g_memdup2 (&entered, sizeof entered), entered_free);
}

static void
kassa_account_editor_delete (KassaEditor *editor)
{
  const KassaAccount *account = KASSA_ACCOUNT_EDITOR (editor)->account;
  g_autofree char *toast = g_strdup_printf (
      account->n_bookings > 0 ? _ ("“%s” and its bookings deleted") : _ ("“%s” deleted"), account->name);

  kassa_delete_with_toast (editor, _ ("Delete Account"), toast, KASSA_RECORD_ACCOUNT, account->id.text);
}

static void
kassa_account_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_ACCOUNT_EDITOR);
  g_clear_pointer (&KASSA_ACCOUNT_EDITOR (object)->account, kassa_account_free);

  G_OBJECT_CLASS (kassa_account_editor_parent_class)->dispose (object);
}

static void
kassa_account_editor_class_init (KassaAccountEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_account_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_account_editor_save;
  KASSA_EDITOR_CLASS (klass)->delete = kassa_account_editor_delete;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_CHOICE_ROW);
  g_type_ensure (KASSA_TYPE_CURRENCY_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/accounts/kassa-account-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, name);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, balance);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, kind);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, rate);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, payment);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, currency);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, number);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, delete_box);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, other_currency);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, opening);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, owner);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, visibility);
  gtk_widget_class_bind_template_callback (widget_class, update_visibility);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, in_budget);
  gtk_widget_class_bind_template_child (widget_class, KassaAccountEditor, archived);
  gtk_widget_class_bind_template_callback (widget_class, on_balance_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_kind_changed);
  gtk_widget_class_bind_template_callback (widget_class, kassa_currency_editor_open);
  gtk_widget_class_bind_template_callback (widget_class, on_currency_changed);
}

static void
kassa_account_editor_init (KassaAccountEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_account_editor_open (KassaContext *context, const char *id)
{
  KassaBook *book = kassa_context_get_book (context);
  g_autoptr (GError) error = NULL;
  KassaAccount *account = id ? kassa_book_load_account (book, id, &error) : NULL;

  if (error)
    {
      kassa_show_error (GTK_WIDGET (context), _ ("Could Not Open the Account"), error);
      return;
    }

  KassaAccountEditor *self = g_object_new (KASSA_TYPE_ACCOUNT_EDITOR, NULL);
  kassa_currency_row_set_currency (self->currency,
                                   account ? account->currency : kassa_book_get_currency (book));
  on_currency_changed (self);
  kassa_choice_row_fill (self->owner, book, KASSA_RECORD_PERSON,
                         (const char *[]){ _ ("Everyone (Joint)"), NULL });
  if (account)
    {
      self->account = account;
      self->shown_balance = account->balance_today;
      adw_dialog_set_title (ADW_DIALOG (self), _ ("Edit Account"));
      gtk_editable_set_text (self->name, account->name);
      gtk_editable_set_text (self->number, account->number ? account->number : "");
      adw_combo_row_set_selected (self->kind, account->kind);
      on_kind_changed (self);
      show_terms (self, book);
      gtk_widget_set_sensitive (GTK_WIDGET (self->currency), FALSE);
      kassa_choice_row_choose (self->owner, book, &account->owner, 0);
      adw_switch_row_set_active (self->in_budget, !account->off_budget);
      adw_switch_row_set_active (self->archived, account->archived);
      gtk_widget_set_visible (self->other_currency, FALSE);
      gtk_widget_set_visible (GTK_WIDGET (self->opening), TRUE);
      gtk_widget_set_visible (GTK_WIDGET (self->archived), TRUE);
      gtk_widget_set_visible (self->delete_box, TRUE);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->owner), kassa_choice_row_has_names (self->owner));

  g_autoptr (KassaSyncState) sharing = kassa_book_load_sync_state (book);
  self->has_audience = sharing->stage != KASSA_STAGE_PRIVATE || kassa_book_has_private_accounts (book);
  adw_combo_row_set_selected (self->visibility,
                              account ? account->scope : kassa_view_get_scope (kassa_book_get_view (book)));
  update_visibility (self);
  kassa_editor_present (KASSA_EDITOR (self), context, !account);
}
