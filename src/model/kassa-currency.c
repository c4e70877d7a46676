#include "model/kassa-currency.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <stdlib.h>

/* clang-format off */
static const KassaCurrency currencies[] = {
  { "AED", 2 }, { "AFN", 2 }, { "ALL", 2 }, { "AMD", 2 }, { "ANG", 2 }, { "AOA", 2 }, { "ARS", 2 },
  { "AUD", 2 }, { "AWG", 2 }, { "AZN", 2 }, { "BAM", 2 }, { "BBD", 2 }, { "BDT", 2 }, { "BGN", 2 },
  { "BHD", 3 }, { "BIF", 0 }, { "BMD", 2 }, { "BND", 2 }, { "BOB", 2 }, { "BRL", 2, "R$" }, { "BSD", 2 },
  { "BTN", 2 }, { "BWP", 2 }, { "BYN", 2 }, { "BZD", 2 }, { "CAD", 2 }, { "CDF", 2 }, { "CHF", 2 },
  { "CLP", 0 }, { "CNY", 2 }, { "COP", 2 }, { "CRC", 2 }, { "CUP", 2 }, { "CVE", 2 }, { "CZK", 2, "Kč" },
  { "DJF", 0 }, { "DKK", 2 }, { "DOP", 2 }, { "DZD", 2 }, { "EGP", 2 }, { "ERN", 2 }, { "ETB", 2 },
  { "EUR", 2, "€" }, { "FJD", 2 }, { "FKP", 2 }, { "GBP", 2, "£" }, { "GEL", 2 }, { "GHS", 2 },
  { "GIP", 2 }, { "GMD", 2 }, { "GNF", 0 }, { "GTQ", 2 }, { "GYD", 2 }, { "HKD", 2 }, { "HNL", 2 },
  { "HRK", 2 }, { "HTG", 2 }, { "HUF", 2 }, { "IDR", 2 }, { "ILS", 2, "₪" }, { "INR", 2, "₹" },
  { "IQD", 3 }, { "IRR", 2 }, { "ISK", 0 }, { "JMD", 2 }, { "JOD", 3 }, { "JPY", 0, "¥" }, { "KES", 2 },
  { "KGS", 2 }, { "KHR", 2 }, { "KMF", 0 }, { "KPW", 2 }, { "KRW", 0, "₩" }, { "KWD", 3 }, { "KYD", 2 },
  { "KZT", 2 }, { "LAK", 2 }, { "LBP", 2 }, { "LKR", 2 }, { "LRD", 2 }, { "LSL", 2 }, { "LYD", 3 },
  { "MAD", 2 }, { "MDL", 2 }, { "MGA", 2 }, { "MKD", 2 }, { "MMK", 2 }, { "MNT", 2 }, { "MOP", 2 },
  { "MRU", 2 }, { "MUR", 2 }, { "MVR", 2 }, { "MWK", 2 }, { "MXN", 2 }, { "MYR", 2 }, { "MZN", 2 },
  { "NAD", 2 }, { "NGN", 2, "₦" }, { "NIO", 2 }, { "NOK", 2 }, { "NPR", 2 }, { "NZD", 2 }, { "OMR", 3 },
  { "PAB", 2 }, { "PEN", 2 }, { "PGK", 2 }, { "PHP", 2, "₱" }, { "PKR", 2 }, { "PLN", 2, "zł" },
  { "PYG", 0 }, { "QAR", 2 }, { "RON", 2 }, { "RSD", 2 }, { "RUB", 2, "₽" }, { "RWF", 0 }, { "SAR", 2 },
  { "SBD", 2 }, { "SCR", 2 }, { "SDG", 2 }, { "SEK", 2 }, { "SGD", 2 }, { "SHP", 2 }, { "SLE", 2 },
  { "SOS", 2 }, { "SRD", 2 }, { "SSP", 2 }, { "STN", 2 }, { "SVC", 2 }, { "SYP", 2 }, { "SZL", 2 },
  { "THB", 2, "฿" }, { "TJS", 2 }, { "TMT", 2 }, { "TND", 3 }, { "TOP", 2 }, { "TRY", 2, "₺" },
  { "TTD", 2 }, { "TWD", 2 }, { "TZS", 2 }, { "UAH", 2, "₴" }, { "UGX", 0 }, { "USD", 2, "$" },
  { "UYU", 2 }, { "UZS", 2 }, { "VES", 2 }, { "VND", 0, "₫" }, { "VUV", 0 }, { "WST", 2 }, { "XAF", 0 },
  { "XCD", 2 }, { "XCG", 2 }, { "XOF", 0 }, { "XPF", 0 }, { "YER", 2 }, { "ZAR", 2 }, { "ZMW", 2 },
  { "ZWG", 2 },
};
/* clang-format on */

#define MAX_NAME_LENGTH 8

static GSList *added;
G_LOCK_DEFINE_STATIC (added);

static int
compare_currencies (gconstpointer a, gconstpointer b)
{
  return strcmp (((const KassaCurrency *) a)->code, ((const KassaCurrency *) b)->code);
}

static int
compare_code (const void *code, const void *currency)
{
  return g_ascii_strcasecmp (code, ((const KassaCurrency *) currency)->code);
}

static const KassaCurrency *
find_iso (const char *code)
{
  return bsearch (code, currencies, G_N_ELEMENTS (currencies), sizeof *currencies, compare_code);
}

static const KassaCurrency *
find_added (const char *code)
{
  size_t length = strspn (code, G_CSET_A_2_Z G_CSET_a_2_z);

  if (length < 2 || length > MAX_NAME_LENGTH || code[length] != ':' || code[length + 1] < '0'
      || code[length + 1] > '0' + KASSA_CURRENCY_MAX_DIGITS || code[length + 2] != '\0')
    return NULL;

  g_autofree char *name = g_ascii_strup (code, (gssize) length);
  KassaCurrency requested = { .digits = code[length + 1] - '0' };
  const KassaCurrency *iso = find_iso (name);

  if (iso && iso->digits == requested.digits)
    return iso;
  g_snprintf (requested.code, sizeof requested.code, "%s:%d", name, requested.digits);

  G_LOCK (added);
  GSList *found = g_slist_find_custom (added, &requested, compare_currencies);
  KassaCurrency *currency = found ? found->data : g_memdup2 (&requested, sizeof requested);
  if (!found)
    {
      currency->symbol = g_intern_string (name);
      added = g_slist_insert_sorted (added, currency, compare_currencies);
    }
  G_UNLOCK (added);
  return currency;
}

const KassaCurrency *
kassa_currency_lookup (const char *code, GError **error)
{
  const KassaCurrency *found = !code ? NULL : strchr (code, ':') ? find_added (code) : find_iso (code);

  if (!found)
    g_set_error (
        error, KASSA_ERROR, KASSA_ERROR_INVALID,
        _ ("“%s” is not a currency code such as EUR, GBP or USD, nor one of your own with its decimals, such as BTC:8"),
        code ? code : "");
  return found;
}

static const KassaCurrency *
lookup_locale_currency (void)
{
  char code[4];

  g_strlcpy (code, nl_langinfo (INT_CURR_SYMBOL), sizeof code);
  return kassa_currency_lookup (code, NULL);
}

const KassaCurrency *
kassa_currency_from_locale (void)
{
  const KassaCurrency *currency = lookup_locale_currency ();

  return currency ? currency : kassa_currency_lookup ("EUR", NULL);
}

const KassaCurrency *
kassa_currency_list (guint *n_currencies)
{
  *n_currencies = G_N_ELEMENTS (currencies);
  return currencies;
}

const char *
kassa_currency_get_symbol (const KassaCurrency *self)
{
  const KassaCurrency *local = lookup_locale_currency ();
  const char *local_symbol = nl_langinfo (CURRENCY_SYMBOL);

  if (self == local)
    return local_symbol;
  /* In Canada a bare $ would read as the Canadian dollar. */
  if (self->symbol && !(local && g_str_equal (self->symbol, local_symbol)))
    return self->symbol;
  return self->code;
}

const char *
kassa_currency_get_name (const KassaCurrency *self)
{
  return strchr (self->code, ':') ? self->symbol : self->code;
}

GPtrArray *
kassa_currency_list_added (void)
{
  GPtrArray *all = g_ptr_array_new ();

  G_LOCK (added);
  for (GSList *link = added; link; link = link->next)
    g_ptr_array_add (all, link->data);
  G_UNLOCK (added);
  return all;
}
