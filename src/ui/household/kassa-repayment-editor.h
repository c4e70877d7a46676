#pragma once

#include "store/reimbursements/kassa-reimbursements.h"
#include "ui/widgets/kassa-editor.h"

/* Links or books the repayments of a reimbursable expense, or writes it off. */
#define KASSA_TYPE_REPAYMENT_EDITOR (kassa_repayment_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaRepaymentEditor, kassa_repayment_editor, KASSA, REPAYMENT_EDITOR, KassaEditor)

void kassa_repayment_editor_open (KassaContext *context, const KassaReimbursement *reimbursement);
/* Its date, who owes it and what has been repaid. */
char *kassa_reimbursement_describe (const KassaReimbursement *reimbursement);
