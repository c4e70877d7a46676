#include "receipts/kassa-receipt-draft.h"

#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-postings.h"

#define MAX_DAYS_LATE 7
/* How far back a receipt without a date is looked for. */
#define MAX_UNDATED_AGE_DAYS 31

gboolean
kassa_receipt_get_amount (const KassaReceipt *self, const KassaCurrency *currency, KassaAmount *amount)
{
  KassaAmount scaled;

  if (self->total == 0 || __builtin_mul_overflow (-self->total, kassa_amount_get_unit (currency), &scaled)
      || scaled % 100 != 0)
    return FALSE;
  if (self->currency && !g_str_equal (self->currency, currency->code)
      && !(g_str_equal (self->currency, "$") && kassa_receipt_uses_dollar_sign (currency->code)))
    return FALSE;
  *amount = scaled / 100;
  return TRUE;
}

KassaDraft *
kassa_receipt_to_draft (const KassaReceipt *self, KassaBook *book)
{
  KassaDb *db = kassa_book_get_db (book);
  KassaDraft *draft = kassa_draft_new ();
  KassaId payee = kassa_names_find_by_prefix (db, KASSA_RECORD_PAYEE, self->payee);
  KassaPayeeDefaults defaults = { 0 };
  g_autoptr (GPtrArray) accounts = kassa_accounts_load (db);
  gint64 most_used = -1;

  draft->date = self->date;
  draft->payee = payee.text[0] ? kassa_names_dup (db, payee.text) : g_strdup (self->payee);
  if (payee.text[0] && kassa_bookings_get_payee_defaults (db, payee.text, &defaults)
      && defaults.category.text[0])
    draft->category = kassa_names_dup (db, defaults.category.text);

  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];
      gint64 use = g_str_equal (account->id.text, defaults.account.text) ? G_MAXINT64 : account->n_bookings;

      if (!account->archived && !account->orphaned && use > most_used
          && (self->total == 0 || kassa_receipt_get_amount (self, account->currency, &draft->amount)))
        {
          draft->account = account->id;
          most_used = use;
        }
    }
  return draft;
}

typedef struct
{
  const KassaReceipt *receipt;
  char *payee; /* the book's name for the shop, or NULL */
  KassaId found;
  int score;
} Match;

/* Rows come newest first, so the last of equal matches is the nearest. */
static void
consider_row (const KassaBookingRow *row, gpointer data)
{
  Match *match = data;
  const KassaReceipt *receipt = match->receipt;
  KassaAmount amount;
  gboolean comparable = kassa_receipt_get_amount (receipt, row->currency, &amount);
  gboolean same_payee = match->payee && g_strcmp0 (match->payee, row->payee) == 0;
  int score = 1 + 2 * comparable + same_payee;

  if (row->has_receipts && row->date != receipt->date)
    return;
  /* The bank converts a foreign total at its own rate, so only the shop can identify that booking. */
  if (comparable ? amount != row->amount || (!receipt->date && !same_payee)
                 : !same_payee || !receipt->date || (row->amount > 0) != (receipt->total < 0))
    return;
  if (score >= match->score)
    {
      match->found = row->id;
      match->score = score;
    }
}

KassaId
kassa_receipt_find_booking (const KassaReceipt *self, KassaBook *book)
{
  KassaDb *db = kassa_book_get_db (book);
  KassaId payee = kassa_names_find_by_prefix (db, KASSA_RECORD_PAYEE, self->payee);
  g_autofree char *name = payee.text[0] ? kassa_names_dup (db, payee.text) : NULL;
  KassaDate today = kassa_date_today ();
  KassaFilter filter = { .from = self->date ? self->date : kassa_date_add_days (today, -MAX_UNDATED_AGE_DAYS),
                         .to = self->date ? kassa_date_add_days (self->date, MAX_DAYS_LATE) : today };
  Match match = { self, name };

  if (self->total)
    kassa_booking_rows_foreach (db, &filter, -1, KASSA_ROW_ALL, consider_row, &match);
  return match.found;
}
