#pragma once

#include "store/accounts/kassa-accounts.h"
#include <gtk/gtk.h>

/* A loan’s payoff plan with the effect of extra payments, its terms and its booked payments. */
#define KASSA_TYPE_LOAN_VIEW (kassa_loan_view_get_type ())
G_DECLARE_FINAL_TYPE (KassaLoanView, kassa_loan_view, KASSA, LOAN_VIEW, GtkBox)

KassaLoanView *kassa_loan_view_new (KassaBook *book, const char *account);
