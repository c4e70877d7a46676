#include "import/kassa-import-private.h"

#include "store/bookings/kassa-postings.h"

#include <glib/gi18n.h>

/* `added` is the sum of the file's new lines before `line`. */
static gboolean
apply_line (KassaImport *import, KassaTransaction *transaction, KassaImportLine *line, KassaAmount added,
            gboolean is_first, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaAccount) account = kassa_account_load (db, line->account->id.text, error);

  if (!account)
    return FALSE;

  KassaDate first_date = kassa_postings_get_first_date (db, account->id.text);
  gboolean has_earlier_bookings = first_date && first_date < line->account->lines[0].source->date;
  if (is_first && line->amount != 0 && account->opening == 0 && !account->confirmed && !has_earlier_bookings)
    return kassa_account_adjust_opening (transaction, account->id.text, line->amount, error);

  KassaAmount balance =
      kassa_account_get_balance_on (db, account, kassa_date_add_days (line->source->date, -1));
  line->outcome = KASSA_OUTCOME_KNOWN;
  if (line->amount != balance + added && line->amount != account->opening)
    kassa_warn (import->warnings, _ ("“%s” keeps its own opening balance, which differs from the file’s"),
                account->name);
  return TRUE;
}

gboolean
kassa_import_apply_opening (KassaImport *import, KassaTransaction *transaction, KassaImportAccount *account,
                            GError **error)
{
  KassaAmount added = 0;
  gboolean is_first = TRUE;

  KASSA_IMPORT_FOREACH_LINE (line, account)
    {
      gboolean is_new = line->outcome == KASSA_OUTCOME_ADDED;

      /* An opening line that is known was imported as a booking, by book format 1. */
      if (is_new && line->source->is_opening
          && !apply_line (import, transaction, line, added, is_first, error))
        return FALSE;
      added += is_new && !line->source->is_opening ? line->amount : 0;
      is_first &= !line->source->is_opening;
    }
  return TRUE;
}
