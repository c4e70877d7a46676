#pragma once

#include "store/reimbursements/kassa-reimbursements.h"
#include "ui/widgets/kassa-editor.h"

/* The part of the booking editor that marks an expense as reimbursable. */
#define KASSA_TYPE_REIMBURSABLE_BOX (kassa_reimbursable_box_get_type ())
G_DECLARE_FINAL_TYPE (KassaReimbursableBox, kassa_reimbursable_box, KASSA, REIMBURSABLE_BOX, GtkBox)

/* `stored` is NULL for an expense that is not reimbursable yet. */
KassaReimbursableBox *kassa_reimbursable_box_new (KassaBook *book, const KassaReimbursement *stored);
void kassa_reimbursable_box_set_currency (KassaReimbursableBox *self, const KassaCurrency *currency);
GtkWidget *kassa_reimbursable_box_get_first_field (KassaReimbursableBox *self);
/* `draft` borrows from the box. `has_changed` tells whether it differs from what is stored. */
gboolean kassa_reimbursable_box_read (KassaReimbursableBox *self, KassaEditor *editor,
                                      KassaReimbursementDraft *draft, gboolean *has_changed);
