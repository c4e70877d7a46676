#pragma once

#include "store/book/kassa-record.h"
#include "store/bookings/kassa-posting-scan.h"

/* A posting with the texts that lists show. */

/* Strings that a booking does not have are NULL. */
typedef struct
{
  KassaId id; /* empty, for a moment, if another thread or process has just taken the booking away */
  int side;
  KassaDate date;
  KassaAmount amount;
  const KassaCurrency *currency;
  KassaId account_id;
  char *account;       /* the payer's name, if no account paid */
  char *other_account; /* of a transfer */
  char *part_accounts; /* the other accounts of a split's transfer parts, with ", " between them */
  char *payee;
  char *category;
  char *category_icon;
  char *category_color;
  char *note;
  char *tags; /* their names, with ", " between them */
  char *payer;
  char *division; /* in words: the interest of a loan payment, or what is reimbursed */
  gboolean is_loan_payment;
  gboolean split; /* `category` then has the names of all parts' categories */
  gboolean has_shares;
  gboolean has_receipts;
  gboolean cleared;
  gboolean reconciled;
  KassaStatus status;
  gboolean shared; /* set by a list if the book is shared; until then no booking is waiting for anything */
  /* The account's running balance after this row. Only the unfiltered list of one account has one. */
  gboolean has_balance;
  KassaAmount balance;
} KassaBookingRow;

/* How much of a row is read. Each level includes those before it. */
typedef enum
{
  KASSA_ROW_NAMES,  /* all that the indexes have */
  KASSA_ROW_RECORD, /* `id`, `note` and `status` */
  KASSA_ROW_ALL,    /* `division`, `is_loan_payment` and `has_receipts` */
} KassaRowDetail;

typedef void (*KassaBookingRowFunc) (const KassaBookingRow *row, gpointer data);

KassaBookingRow *kassa_booking_row_load (KassaDb *db, const KassaPosting *posting);
/* The same with `scan`, which has no filter. It remembers the names that it has read, which halves the cost
 * of further rows. */
KassaBookingRow *kassa_booking_row_read (KassaPostingScan *scan, const KassaPosting *posting);
void kassa_booking_row_free (KassaBookingRow *self);
/* Newest first. A negative `limit` is none. */
void kassa_booking_rows_foreach (KassaDb *db, const KassaFilter *filter, gint64 limit, KassaRowDetail detail,
                                 KassaBookingRowFunc func, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBookingRow, kassa_booking_row_free)
