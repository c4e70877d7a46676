#include "ui/accounts/kassa-loan-terms-editor.h"

#include "store/kassa-queries.h"
#include "store/rules/kassa-loan-rule.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-date-row.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-name-row.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaId account;
  KassaStoredTerms terms;
  char *category, *lender;
} Entered;

struct _KassaLoanTermsEditor
{
  KassaEditor parent_instance;

  GtkEditable *rate;
  KassaAmountRow *payment;
  KassaDateRow *from;
  GtkEditable *due_day;
  GtkEditable *category;
  GtkEditable *lender;
  GtkWidget *delete_box;

  KassaId account, edited;
};

G_DEFINE_FINAL_TYPE (KassaLoanTermsEditor, kassa_loan_terms_editor, KASSA_TYPE_EDITOR)

static void
entered_free (gpointer data)
{
  Entered *entered = data;

  g_free (entered->category);
  g_free (entered->lender);
  g_free (entered);
}

static gboolean
save_terms (KassaTransaction *transaction, gpointer data, GError **error)
{
  Entered *entered = data;
  const char *account = entered->account.text;

  return kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, entered->category, NULL,
                             &entered->terms.category, error)
         && kassa_loan_set_terms (transaction, account, &entered->terms, error)
         && kassa_loan_rule_add (transaction, account, entered->lender, error);
}

static gboolean
read_terms (KassaLoanTermsEditor *self, KassaStoredTerms *terms)
{
  KassaEditor *editor = KASSA_EDITOR (self);
  const char *day = gtk_editable_get_text (self->due_day);
  g_autoptr (GError) error = NULL;
  gint64 due_day = 0;

  if (!kassa_interest_rate_parse (gtk_editable_get_text (self->rate), &terms->values.rate, &error))
    return kassa_editor_refuse (editor, self->rate, error->message);
  if (!kassa_amount_row_is_empty (self->payment)
      && !kassa_amount_row_get_amount (self->payment, &terms->values.payment, &error))
    return kassa_editor_refuse (editor, self->payment, error->message);
  terms->values.from = kassa_date_row_get_date (self->from, &error);
  if (error)
    return kassa_editor_refuse (editor, self->from, error->message);
  if (*day && !g_ascii_string_to_signed (day, 10, 1, 31, &due_day, NULL))
    return kassa_editor_refuse (editor, self->due_day, _ ("The day of the month is a number from 1 to 31"));
  terms->due_day = (int) due_day;
  return TRUE;
}

static void
kassa_loan_terms_editor_save (KassaEditor *editor)
{
  KassaLoanTermsEditor *self = KASSA_LOAN_TERMS_EDITOR (editor);
  Entered entered = { self->account, { self->edited } };

  if (!read_terms (self, &entered.terms))
    return;
  entered.category = g_strdup (gtk_editable_get_text (self->category));
  entered.lender = g_strdup (gtk_editable_get_text (self->lender));
  kassa_editor_write (editor, _ ("Edit Loan Terms"), NULL, save_terms, g_memdup2 (&entered, sizeof entered),
                      entered_free);
}

static void
kassa_loan_terms_editor_delete (KassaEditor *editor)
{
  kassa_delete_with_toast (editor, _ ("Delete Loan Terms"), _ ("Loan terms deleted"), KASSA_RECORD_LOAN_TERMS,
                           KASSA_LOAN_TERMS_EDITOR (editor)->edited.text);
}

static void
kassa_loan_terms_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_LOAN_TERMS_EDITOR);

  G_OBJECT_CLASS (kassa_loan_terms_editor_parent_class)->dispose (object);
}

static void
kassa_loan_terms_editor_class_init (KassaLoanTermsEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_loan_terms_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_loan_terms_editor_save;
  KASSA_EDITOR_CLASS (klass)->delete = kassa_loan_terms_editor_delete;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  g_type_ensure (KASSA_TYPE_NAME_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/accounts/kassa-loan-terms-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaLoanTermsEditor, rate);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanTermsEditor, payment);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanTermsEditor, from);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanTermsEditor, due_day);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanTermsEditor, category);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanTermsEditor, lender);
  gtk_widget_class_bind_template_child (widget_class, KassaLoanTermsEditor, delete_box);
}

static void
kassa_loan_terms_editor_init (KassaLoanTermsEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_loan_terms_editor_open (KassaContext *context, const KassaAccount *loan, const KassaStoredTerms *terms)
{
  KassaLoanTermsEditor *self = g_object_new (KASSA_TYPE_LOAN_TERMS_EDITOR, NULL);
  KassaBook *book = kassa_context_get_book (context);
  g_autofree char *rate = kassa_interest_rate_format (terms->values.rate);
  g_autofree char *due_day = g_strdup_printf ("%d", terms->due_day);
  g_autofree char *category = kassa_book_dup_record_name (book, terms->category.text);

  self->account = loan->id;
  self->edited = terms->id;
  gtk_editable_set_text (self->rate, terms->values.from ? rate : "");
  kassa_amount_row_set_currency (self->payment, loan->currency);
  if (terms->values.payment > 0)
    kassa_amount_row_set_amount (self->payment, terms->values.payment);
  kassa_date_row_set_date (self->from, terms->id.text[0] ? terms->values.from : kassa_date_today ());
  gtk_editable_set_text (self->due_day, terms->due_day ? due_day : "");
  gtk_editable_set_text (self->category, category ? category : _ ("Loan Interest"));
  kassa_name_row_set_source (KASSA_NAME_ROW (self->category), book, KASSA_RECORD_CATEGORY);
  kassa_name_row_set_source (KASSA_NAME_ROW (self->lender), book, KASSA_RECORD_PAYEE);
  gtk_widget_set_visible (self->delete_box, terms->id.text[0] != '\0');
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
