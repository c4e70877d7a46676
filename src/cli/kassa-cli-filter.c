#include "cli/kassa-cli-filter.h"

#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-names.h"

static gboolean
parse_name (KassaDb *db, KassaRecordType type, const char *name, KassaId *id, GError **error)
{
  return !name || kassa_names_require (db, type, name, id, error);
}

static gboolean
parse_bound (const char *text, const KassaCurrency *currency, KassaAmount *bound, GError **error)
{
  if (text && !kassa_amount_parse (text, currency, bound, error))
    return FALSE;
  *bound = ABS (*bound);
  return TRUE;
}

gboolean
kassa_cli_parse_filter (KassaDb *db, const KassaFilterOptions *given, KassaFilter *filter, GError **error)
{
  g_autoptr (KassaAccount) account = given->account ? kassa_account_find (db, given->account, error) : NULL;

  if (given->account && !account)
    return FALSE;
  if (account)
    filter->account = account->id;
  if (given->group)
    g_utf8_strncpy (filter->group, given->group, KASSA_MAX_NAME_LENGTH);
  if (given->search)
    filter->search = given->search;

  const KassaCurrency *currency = kassa_filter_get_currency (filter, db);
  return parse_name (db, KASSA_RECORD_CATEGORY, given->category, &filter->category, error)
         && parse_name (db, KASSA_RECORD_PAYEE, given->payee, &filter->payee, error)
         && parse_name (db, KASSA_RECORD_TAG, given->tag, &filter->tag, error)
         && parse_name (db, KASSA_RECORD_PERSON, given->person, &filter->person, error)
         && kassa_cli_parse_date (given->from, &filter->from, error)
         && kassa_cli_parse_date (given->to, &filter->to, error)
         && parse_bound (given->least, currency, &filter->least, error)
         && parse_bound (given->most, currency, &filter->most, error);
}
