#include "store/accounts/kassa-reference-rates.h"

#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"

#define MAX_MONTH_DAYS 31

struct KassaReferenceRates
{
  KassaDb *db;
  KassaDate today;
  GHashTable *months; /* KassaMonth → JsonObject: the record's field "rates" */
  GHashTable *series; /* "YYYYMM CODE" → GStrv, by day */
};

static KassaId
derive_id (KassaMonth month)
{
  return kassa_id_derive ("reference rates", kassa_date_to_iso (kassa_month_first_day (month)).text, NULL);
}

/* A copy, which is empty if the book has no record for `month`. */
static JsonObject *
load_month (KassaDb *db, KassaMonth month)
{
  g_autoptr (KassaRecord) record =
      kassa_record_load_stored (db, KASSA_RECORD_REFERENCE_RATES, derive_id (month).text);
  JsonNode *rates = record && !record->deleted ? KASSA_GET (record->fields, reference_rates, rates) : NULL;

  return kassa_json_merge (rates && JSON_NODE_HOLDS_OBJECT (rates) ? json_node_get_object (rates) : NULL,
                           NULL);
}

/* MAX_MONTH_DAYS strings. */
static GStrv
split_series (JsonObject *rates, const char *code)
{
  const char *text = kassa_json_get_string (rates, code);
  g_auto (GStrv) stored = g_strsplit (text ? text : "", ",", MAX_MONTH_DAYS);
  GStrv days = g_new0 (char *, MAX_MONTH_DAYS + 1);
  guint stored_count = g_strv_length (stored);

  for (guint i = 0; i < MAX_MONTH_DAYS; i++)
    days[i] = g_strdup (i < stored_count ? stored[i] : "");
  return days;
}

KassaReferenceRates *
kassa_reference_rates_new (KassaDb *db)
{
  KassaReferenceRates *self = g_new (KassaReferenceRates, 1);

  *self = (KassaReferenceRates){
    db, kassa_date_today (), g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) json_object_unref),
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev)
  };
  return self;
}

void
kassa_reference_rates_free (KassaReferenceRates *self)
{
  g_hash_table_unref (self->months);
  g_hash_table_unref (self->series);
  g_free (self);
}

static GStrv
get_series (KassaReferenceRates *self, KassaMonth month, const char *code)
{
  char key[32];

  g_snprintf (key, sizeof key, "%d %s", month, code);

  GStrv days = g_hash_table_lookup (self->series, key);
  if (days)
    return days;

  JsonObject *rates = g_hash_table_lookup (self->months, GINT_TO_POINTER (month));
  if (!rates)
    g_hash_table_insert (self->months, GINT_TO_POINTER (month), rates = load_month (self->db, month));
  days = split_series (rates, code);
  g_hash_table_insert (self->series, g_strdup (key), days);
  return days;
}

/* `rate` converts euros into `currency`. */
static gboolean
find_euro_rate (KassaReferenceRates *self, const KassaCurrency *currency, KassaDate date, KassaRate *rate)
{
  const KassaCurrency *euro = kassa_currency_lookup ("EUR", NULL);

  *rate = (KassaRate){ 1, 1 };
  if (currency == euro)
    return TRUE;
  for (int age = 0; age <= 1; age++)
    {
      KassaMonth month = kassa_month_add (kassa_date_get_month (date), -age);
      GStrv days = get_series (self, month, currency->code);

      for (int day = age ? MAX_MONTH_DAYS : date % 100; day >= 1; day--)
        if (*days[day - 1])
          return month * 100 + day >= kassa_date_add_days (date, -KASSA_REFERENCE_RATE_MAX_AGE_DAYS)
                 && kassa_rate_parse (days[day - 1], euro, currency, rate, NULL);
    }
  return FALSE;
}

gboolean
kassa_reference_rates_find (KassaReferenceRates *self, const KassaCurrency *foreign, const KassaCurrency *own,
                            KassaDate date, KassaRate *rate)
{
  KassaRate to_foreign, to_own;

  date = MIN (date, self->today);
  return date >= KASSA_DATE_MIN && find_euro_rate (self, foreign, date, &to_foreign)
         && find_euro_rate (self, own, date, &to_own)
         && !__builtin_mul_overflow (to_foreign.own, to_own.foreign, &rate->foreign)
         && !__builtin_mul_overflow (to_foreign.foreign, to_own.own, &rate->own);
}

static int
compare_rates (gconstpointer first, gconstpointer second)
{
  const KassaReferenceRate *a = first, *b = second;
  int order = kassa_date_get_month (a->date) - kassa_date_get_month (b->date);

  return order ? order : strcmp (a->code, b->code);
}

/* The rates from `next` to `end` are of one month, and sorted by currency. */
static gboolean
store_month (KassaTransaction *transaction, const KassaReferenceRate *next, const KassaReferenceRate *end,
             GError **error)
{
  KassaMonth month = kassa_date_get_month (next->date);
  g_autoptr (JsonObject) rates = load_month (kassa_transaction_get_db (transaction), month);
  g_autoptr (JsonObject) derivation = json_object_new ();
  g_autoptr (JsonObject) changes = json_object_new ();

  while (next < end)
    {
      const char *code = next->code;
      g_auto (GStrv) days = split_series (rates, code);

      for (; next < end && g_str_equal (next->code, code); next++)
        g_set_str (&days[next->date % 100 - 1], next->units_per_euro);

      g_autofree char *text = g_strjoinv (",", days);
      json_object_set_string_member (rates, code, text);
    }

  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), rates);
  KASSA_SET (derivation, reference_rates, month, kassa_month_first_day (month));
  KASSA_SET (changes, reference_rates, rates, node);
  return kassa_transaction_upsert (transaction, KASSA_RECORD_REFERENCE_RATES, derive_id (month).text,
                                   derivation, changes, error);
}

gboolean
kassa_reference_rates_store (KassaTransaction *transaction, gpointer rates, GError **error)
{
  GArray *array = rates;
  const KassaReferenceRate *all = (gconstpointer) array->data;

  g_array_sort (array, compare_rates);
  for (guint first = 0, end = 0; first < array->len; first = end)
    {
      while (end < array->len
             && kassa_date_get_month (all[end].date) == kassa_date_get_month (all[first].date))
        end++;
      if (!store_month (transaction, all + first, all + end, error))
        return FALSE;
    }
  return TRUE;
}

KassaMonth
kassa_reference_rates_get_first_needed_month (KassaDb *db)
{
  KassaMonth month = kassa_db_get_int (
      db,
      "SELECT min (min (?2, coalesce ((SELECT min (month) FROM account_months WHERE account = key AND count > 0), ?2)))"
      " FROM names WHERE " KASSA_SQL_HAS_USED_CURRENCY " AND currency <> ?1",
      DB_TEXT (kassa_settings_get_currency (db)->code), DB_INT (kassa_date_get_month (kassa_date_today ())));

  /* From the December before, which has the rate for New Year's Day. */
  return month ? (month / 100 - 1) * 100 + 12 : 0;
}

gboolean
kassa_reference_rates_cover_months (KassaDb *db, KassaMonth first, KassaMonth last)
{
  for (KassaMonth month = first; month <= last; month = kassa_month_add (month, 1))
    {
      g_autoptr (JsonObject) rates = load_month (db, month);
      g_auto (GStrv) days = split_series (rates, "USD");
      int last_day = kassa_month_last_day (month) % 100;
      gboolean has_rate = FALSE;

      for (int day = last_day - 6; day <= last_day; day++)
        has_rate |= *days[day - 1] != '\0';
      if (!has_rate)
        return FALSE;
    }
  return TRUE;
}
