#pragma once

#include "store/reimbursements/kassa-reimbursements.h"
#include "ui/widgets/kassa-figure-row.h"

/* The reimbursable expenses with what is outstanding. It is empty while the book has none. */
#define KASSA_TYPE_REIMBURSEMENT_VIEW (kassa_reimbursement_view_get_type ())
G_DECLARE_FINAL_TYPE (KassaReimbursementView, kassa_reimbursement_view, KASSA, REIMBURSEMENT_VIEW, GtkBox)

GtkWidget *kassa_reimbursement_view_new (KassaBook *book);
/* Fills the text, badge and outstanding amount of `row`. */
void kassa_reimbursement_show (KassaFigureRow *row, const KassaReimbursement *reimbursement);
