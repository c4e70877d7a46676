#include "import/kassa-import-private.h"
#include "store/balances/kassa-balance-marks.h"
#include "store/balances/kassa-periods.h"
#include "store/bookings/kassa-line-lookup.h"

#include <glib/gi18n.h>

/* Two statements date one line at most this far apart. */
#define MAX_DATE_SHIFT_DAYS 14

static gboolean
get_closing (const KassaImportAccount *account, KassaAmount *closing)
{
  return account->source->closing.known && !account->is_combined
         && kassa_milli_to_amount (account->source->closing.amount, account->currency, closing);
}

/* What the bank had at the end of `date`, if the statement tells. */
static gboolean
get_bank_balance_on (const KassaImportAccount *account, KassaDate date, KassaAmount *balance)
{
  if (!get_closing (account, balance))
    return FALSE;
  KASSA_IMPORT_FOREACH_LINE (line, account)
    *balance +=
        line->amount * ((line->source->date <= date) - (line->source->date <= account->source->closing.date));
  return TRUE;
}

/* The book's balance at the end of `date`, with each line on the day that the bank booked it. */
static KassaAmount
get_booked_balance_on (KassaDb *db, const KassaAccount *stored, KassaDate date)
{
  KassaAmount balance = kassa_account_get_balance_on (db, stored, date);

  kassa_db_add (db, &balance, kassa_lines_get_bank_difference (db, stored->id.text, date));
  return balance;
}

static gboolean
has_correction (const KassaImportAccount *account)
{
  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (kassa_import_is_correction (line))
      return TRUE;
  return FALSE;
}

/* A balance is confirmed at some moment of its day, so it holds that day's lines up to one of them. */
static void
include_same_day (KassaDb *db, KassaImportAccount *account, const KassaAccount *stored)
{
  KassaImportLine *first = NULL, *end = NULL, *after_known = NULL;
  KassaAmount with_all = get_booked_balance_on (db, stored, stored->confirmed), bank;

  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (line->source->date == stored->confirmed)
      {
        first = first ? first : line;
        end = line + 1;
        if (line->outcome == KASSA_OUTCOME_ADDED)
          with_all += line->amount;
        else if (line->outcome != KASSA_OUTCOME_MATCHED)
          after_known = line + 1;
      }
  if (!first)
    return;

  /* Best is the moment that makes the book agree with the bank. */
  KassaImportLine *moment = NULL;
  if (get_bank_balance_on (account, stored->confirmed, &bank))
    for (KassaImportLine *line = first; line <= end && !moment; line++)
      {
        if (with_all == bank)
          moment = line;
        else if (line < end && line->outcome == KASSA_OUTCOME_ADDED)
          with_all -= line->amount;
      }

  /* Otherwise what follows the lines of an earlier statement is later, and a day without any is held whole.
   */
  if (!moment && after_known)
    moment = after_known;
  if (!moment)
    moment = kassa_lines_exist (db, account->id.text, stored->confirmed, stored->confirmed) ? first : end;
  for (KassaImportLine *line = first; line < moment; line++)
    line->included = TRUE;
}

/* The sum of the new lines that the bank dated before the anchor's statement, but added after it. */
static KassaAmount
sum_backdated_lines (const KassaImportAccount *account)
{
  KassaAmount sum = 0;

  if (account->anchor.source != KASSA_SOURCE_STATEMENT || !account->anchor.first_date
      || account->anchor.date > account->source->closing.date)
    return 0;
  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (line->outcome == KASSA_OUTCOME_ADDED && line->included)
      sum += line->amount;
  return sum;
}

static void
compare_with_bank (KassaImport *self, KassaDb *db, const KassaImportAccount *account,
                   const KassaAccount *stored, KassaAmount closing)
{
  KassaDate date = account->source->closing.date;
  KassaAmount balance = get_booked_balance_on (db, stored, date);

  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (line->outcome == KASSA_OUTCOME_ADDED)
      balance += line->amount * ((line->source->date <= date) - line->included);
    else if (line->outcome == KASSA_OUTCOME_MATCHED && line->pair)
      balance += line->amount * ((line->source->date <= date) - (line->pair->candidate->day <= date));

  if (balance == closing || balance + sum_backdated_lines (account) == closing
      || kassa_import_has_corrected_line (account))
    return;

  g_autofree char *day = kassa_date_format_editable (date);
  g_autofree char *ours = kassa_amount_format (balance, account->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *theirs = kassa_amount_format (closing, account->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  /* Translators: a date, an amount, an account’s name and another amount. */
  kassa_warn (
      self->warnings,
      _ ("The balances differ on %s: the statement says %s, and “%s” has %s with it; a booking may be missing or not at the bank yet"),
      day, theirs, account->name, ours);
}

gboolean
kassa_import_plan_balance (KassaImport *self, KassaTransaction *transaction, KassaImportAccount *account,
                           GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) stored = kassa_account_load (db, account->id.text, error);
  const KassaObservation *anchor = kassa_balance_get_anchor (transaction, account->id.text);
  KassaAmount closing;

  if (!stored)
    return FALSE;

  gboolean stated = get_closing (account, &closing), is_known = stored->confirmed || stored->opening != 0;
  if (anchor)
    {
      account->anchor = *anchor;
      account->anchor.accepted = NULL;
      stored->confirmed = anchor->date;
    }
  if (stored->confirmed)
    {
      KASSA_IMPORT_FOREACH_LINE (line, account)
        line->included = line->source->date < stored->confirmed;
      include_same_day (db, account, stored);
    }
  account->kind = stored->kind;
  account->needs_balance = !is_known && !stated && !self->statement->is_book;
  /* A correction also changes the balances of earlier statements. Review checks the result. */
  if (stated && is_known && !has_correction (account))
    compare_with_bank (self, db, account, stored, closing);
  return TRUE;
}

/* A file that is shorter than KASSA_POSTING_DAYS still connects the periods before and after it. */
static gboolean
write_period (KassaImport *self, KassaTransaction *transaction, const KassaImportAccount *account,
              GError **error)
{
  guint n_lines = account->source->lines->len;

  return self->statement->is_book || !account->id.text[0] || n_lines == 0
         || kassa_period_add (transaction, account->id.text, account->lines[0].source->date,
                              account->lines[n_lines - 1].source->date, error);
}

/* Whether an earlier statement has `line` with a bank date before `date`. Its booking keeps that date. */
static gboolean
is_stored_before (KassaDb *db, const KassaImportLine *line, KassaDate date)
{
  if (line->outcome == KASSA_OUTCOME_REWORDED && line->pair)
    return kassa_match_side_get_bank_date (line->pair->candidate, db) < date;
  if (line->outcome != KASSA_OUTCOME_KNOWN
      || kassa_date_days_between (date, line->source->date) > MAX_DATE_SHIFT_DAYS)
    return FALSE;

  g_autoptr (KassaRecord) record = kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, line->booking);
  KassaBooking booking = record ? kassa_booking_view (record->fields) : (KassaBooking){ 0 };

  for (int i = 0; i < booking.n_sides; i++)
    if (booking.sides[i].bank_date && g_strcmp0 (booking.sides[i].account, line->account->id.text) == 0)
      return booking.sides[i].bank_date < date;
  return FALSE;
}

gboolean
kassa_import_write_balance (KassaImport *self, KassaTransaction *transaction,
                            const KassaImportAccount *account, GError **error)
{
  KassaObservation closing = { .source = KASSA_SOURCE_STATEMENT, .date = account->source->closing.date };

  if (!write_period (self, transaction, account, error))
    return FALSE;
  if (self->has_balance && self->accounts->len == 1)
    return kassa_account_confirm_balance (transaction, account->id.text, self->balance, kassa_date_today (),
                                          error);
  if (!account->id.text[0] || !get_closing (account, &closing.amount))
    return TRUE;

  /* An earlier download of the same day has no line that is new. */
  gboolean is_outdated = account->anchor.source == KASSA_SOURCE_STATEMENT
                         && account->anchor.date == closing.date && !has_correction (account);
  KASSA_IMPORT_FOREACH_LINE (line, account)
    is_outdated &= line->outcome != KASSA_OUTCOME_ADDED && line->outcome != KASSA_OUTCOME_MATCHED;
  if (is_outdated)
    return TRUE;

  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (line->source->date <= closing.date)
      {
        closing.first_date = closing.first_date ? closing.first_date : line->source->date;
        if (!is_stored_before (kassa_transaction_get_db (transaction), line, closing.first_date)
            && !kassa_amount_add (&closing.total, line->amount, error))
          return FALSE;
      }
  return kassa_observation_add (transaction, account->id.text, &closing, &closing.id, error)
         && kassa_import_correct_balance (transaction, account, closing.id.text, error);
}
