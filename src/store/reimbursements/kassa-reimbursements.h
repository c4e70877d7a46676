#pragma once

#include "model/kassa-reimbursement.h"
#include "store/book/kassa-book.h"

/* Expenses that are expected back, and the bookings that repay them. */

#define KASSA_MAX_REPAYMENT_CANDIDATES 8

/* A booking as these lists show it. */
typedef struct
{
  KassaId id;
  KassaDate date;
  char *title; /* its payee, category or note; may be NULL */
  KassaId account;
  const KassaCurrency *currency;
  KassaAmount amount; /* of an expense, what is outstanding; of a repayment, the part in question */
  gboolean is_linked; /* of a repayment */
} KassaBookingSummary;

typedef struct
{
  KassaBookingSummary expense;
  char *debtor; /* may be NULL */
  KassaReimbursable amounts;
} KassaReimbursement;

/* What a person enters. It borrows its string. */
typedef struct
{
  KassaAmount amount; /* 0 for all of the expense */
  const char *debtor;
  gboolean written_off;
} KassaReimbursementDraft;

void kassa_reimbursement_free (KassaReimbursement *self);
/* KassaReimbursement: the outstanding ones, oldest first, and then the others, newest first. */
GPtrArray *kassa_reimbursements_load (KassaDb *db);
GListModel *kassa_reimbursement_list_new (KassaBook *book);
/* NULL unless the booking is a reimbursable expense. */
KassaReimbursement *kassa_reimbursement_load (KassaDb *db, const char *booking);
KassaReimbursement *kassa_book_load_reimbursement (KassaBook *book, const char *booking);
/* KassaBookingSummary: the repayments of `expense` with what each pays of it, and then the incoming bookings
 * since its date that are likeliest to be one, with what each has left. */
GPtrArray *kassa_book_load_repayment_candidates (KassaBook *book, const char *expense);

/* A NULL `draft` makes the expense an ordinary one again. */
gboolean kassa_reimbursement_save (KassaTransaction *transaction, const char *booking,
                                   const KassaReimbursementDraft *draft, GError **error);
gboolean kassa_reimbursement_write_off (KassaTransaction *transaction, const char *booking,
                                        gboolean written_off, GError **error);
/* Books the amount of `booking` on its account and date, as a refund from the debtor, and links it. */
gboolean kassa_repayment_add (KassaTransaction *transaction, const char *expense,
                              const KassaBookingSummary *booking, GError **error);
gboolean kassa_repayment_link (KassaTransaction *transaction, const char *expense, const char *repayment,
                               GError **error);
/* A NULL `repayment` unlinks all. */
gboolean kassa_repayment_unlink (KassaTransaction *transaction, const char *expense, const char *repayment,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaReimbursement, kassa_reimbursement_free)
