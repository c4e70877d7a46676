#pragma once

#include "store/accounts/kassa-loans.h"
#include "ui/widgets/kassa-editor.h"

/* Edits a loan’s rate and payment from a day on. */
#define KASSA_TYPE_LOAN_TERMS_EDITOR (kassa_loan_terms_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaLoanTermsEditor, kassa_loan_terms_editor, KASSA, LOAN_TERMS_EDITOR, KassaEditor)

/* Terms with an empty ID are new, and give the initial values. */
void kassa_loan_terms_editor_open (KassaContext *context, const KassaAccount *loan,
                                   const KassaStoredTerms *terms);
