#include "store/accounts/kassa-rates.h"

#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/accounts/kassa-reference-rates.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"

#include <glib/gi18n.h>

struct KassaRates
{
  KassaDb *db;
  const KassaCurrency *own;
  GPtrArray *rates;
  KassaReferenceRates *reference_rates; /* NULL until needed */
  KassaMissingRate missing;
};

static KassaId
derive_id (const KassaCurrency *currency, KassaDate date)
{
  return kassa_id_derive ("rate", currency->code, kassa_date_to_iso (date).text, NULL);
}

GPtrArray *
kassa_rates_load (KassaDb *db)
{
  GPtrArray *rates = g_ptr_array_new_with_free_func (g_free);
  const KassaCurrency *own = kassa_settings_get_currency (db);
  /* Of a day's rates, an entered one comes first, and then that of the largest transfer. */
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT upper (fields ->> 'currency'), CAST (replace (fields ->> 'date', '-', '') AS INTEGER), fields "
      "->> 'rate', 0, 0"
      " FROM records WHERE type = 'rate' AND deleted = 0 AND fields ->> 'rate' IS NOT NULL"
      " UNION ALL SELECT iif (a.currency = ?1, b.currency, a.currency), day, NULL,"
      "   iif (a.currency = ?1, to_amount, amount), iif (a.currency = ?1, amount, to_amount)"
      " FROM names a CROSS JOIN names b CROSS JOIN transfers ON account = a.key AND to_account = b.key"
      " WHERE a.type = 'account' AND b.type = 'account' AND (a.currency = ?1) <> (b.currency = ?1)"
      "   AND amount > 0 AND to_amount > 0"
      " ORDER BY 1, 2 DESC, 3 DESC, 4 DESC, 5",
      DB_TEXT (own->code));

  while (kassa_query_next (query))
    {
      const KassaDatedRate *last = rates->len > 0 ? rates->pdata[rates->len - 1] : NULL;
      KassaDatedRate rate = {
        .currency = kassa_currency_lookup (kassa_query_text (query, 0), NULL),
        .date = kassa_query_int (query, 1),
        .entered = !kassa_query_is_null (query, 2),
        .rate = { kassa_query_int (query, 3), kassa_query_int (query, 4) },
      };

      if (!rate.currency || (last && last->currency == rate.currency && last->date == rate.date)
          || (rate.entered
              && !kassa_rate_parse (kassa_query_text (query, 2), rate.currency, own, &rate.rate, NULL)))
        continue;
      rate.id = derive_id (rate.currency, rate.date);
      g_ptr_array_add (rates, g_memdup2 (&rate, sizeof rate));
    }
  return rates;
}

KassaRates *
kassa_rates_new (KassaDb *db)
{
  KassaRates *self = g_new0 (KassaRates, 1);

  self->db = db;
  self->own = kassa_settings_get_currency (db);
  return self;
}

void
kassa_rates_free (KassaRates *self)
{
  g_clear_pointer (&self->rates, g_ptr_array_unref);
  g_clear_pointer (&self->reference_rates, kassa_reference_rates_free);
  g_free (self);
}

static const KassaDatedRate *
find_book_rate (KassaRates *self, const KassaCurrency *currency, KassaDate date)
{
  if (!self->rates)
    self->rates = kassa_rates_load (self->db);

  guint low = 0, high = self->rates->len;
  while (low < high)
    {
      guint middle = (low + high) / 2;
      const KassaDatedRate *rate = self->rates->pdata[middle];
      int order = strcmp (rate->currency->code, currency->code);

      if (order < 0 || (order == 0 && rate->date > date))
        low = middle + 1;
      else
        high = middle;
    }

  const KassaDatedRate *found = low < self->rates->len ? self->rates->pdata[low] : NULL;
  return found && found->currency == currency ? found : NULL;
}

static gboolean
find_rate (KassaRates *self, const KassaCurrency *currency, KassaDate date, KassaRate *rate)
{
  const KassaDatedRate *found = find_book_rate (self, currency, date);

  if (!self->reference_rates)
    self->reference_rates = kassa_reference_rates_new (self->db);
  if (kassa_reference_rates_find (self->reference_rates, currency, self->own, date, rate)
      && (!found || kassa_date_days_between (found->date, date) > KASSA_REFERENCE_RATE_MAX_AGE_DAYS))
    return TRUE;
  if (found)
    *rate = found->rate;
  return found != NULL;
}

gboolean
kassa_rates_add (KassaRates *self, KassaAmount *sum, KassaAmount amount, const char *code, KassaDate date)
{
  const KassaCurrency *currency = code && amount != 0 ? kassa_currency_lookup (code, NULL) : NULL;

  if (currency && currency != self->own)
    {
      KassaRate rate;
      GError *error = NULL;

      if (!find_rate (self, currency, date, &rate))
        {
          if (!self->missing.currency || date < self->missing.date)
            self->missing = (KassaMissingRate){ currency, date };
          return FALSE;
        }
      if (!kassa_rate_convert (rate, amount, &amount, &error))
        kassa_db_take_error (self->db, error);
    }
  kassa_db_add (self->db, sum, amount);
  return TRUE;
}

static GPtrArray *
load_with_missing (KassaDb *db)
{
  g_autoptr (KassaRates) rates = kassa_rates_new (db);
  GPtrArray *all = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (KassaQuery) first_days =
      kassa_db_query (db,
                      "WITH first AS MATERIALIZED (SELECT key, currency,"
                      "   (SELECT min (month) FROM account_months WHERE account = key AND count > 0) AS month"
                      "   FROM names WHERE " KASSA_SQL_HAS_USED_CURRENCY " AND currency <> ?1)"
                      " SELECT currency, min (?2, min (coalesce ((SELECT min (day) FROM postings"
                      "   WHERE day BETWEEN month * 100 AND month * 100 + 31 AND account = key), ?2)))"
                      " FROM first GROUP BY currency ORDER BY currency",
                      DB_TEXT (rates->own->code), DB_INT (kassa_date_today ()));

  rates->rates = kassa_rates_load (db);
  while (kassa_query_next (first_days))
    {
      KassaDatedRate missing = { .currency = kassa_currency_lookup (kassa_query_text (first_days, 0), NULL),
                                 .date = kassa_query_int (first_days, 1) };

      if (!missing.currency || find_rate (rates, missing.currency, missing.date, &(KassaRate){ 0 }))
        continue;
      missing.id = derive_id (missing.currency, missing.date);
      g_ptr_array_add (all, g_memdup2 (&missing, sizeof missing));
    }
  g_ptr_array_extend_and_steal (all, g_steal_pointer (&rates->rates));
  return all;
}

GListModel *
kassa_rate_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_RATES, g_free, load_with_missing };

  return kassa_query_list_new (book, &query);
}

KassaMissingRate
kassa_rates_get_missing (KassaRates *self)
{
  return self->missing;
}

char *
kassa_missing_rate_describe (KassaMissingRate missing)
{
  if (!missing.currency)
    return NULL;

  g_autofree char *date = kassa_date_format_editable (missing.date);
  return g_strdup_printf (_ ("Amounts in %s are left out, because there is no exchange rate for %s"),
                          kassa_currency_get_name (missing.currency), date);
}

gboolean
kassa_rates_enter (KassaTransaction *transaction, const KassaCurrency *currency, KassaDate date,
                   const char *text, GError **error)
{
  g_autofree char *trimmed = g_strdelimit (kassa_text_collapse_spaces (text), ",", '.');
  g_autoptr (JsonObject) derivation =
      kassa_json_new_strings ("currency", currency->code, "date", kassa_date_to_iso (date).text, NULL);
  g_autoptr (JsonObject) entered = json_object_new ();

  if (currency == kassa_settings_get_currency (kassa_transaction_get_db (transaction)))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("%s is the book’s own currency"), currency->code);
  json_object_set_string_member (entered, "rate", text ? trimmed : NULL);
  return kassa_transaction_upsert (transaction, KASSA_RECORD_RATE, derive_id (currency, date).text,
                                   derivation, entered, error);
}
