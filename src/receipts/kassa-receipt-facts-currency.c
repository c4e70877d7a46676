/* Finds a receipt's currency and its order of day and month, by signs and by the country of the shop. */

#include "receipts/kassa-receipt-facts-private.h"
#include "receipts/kassa-receipt-lines.h"

/* A sign in a row with the total outweighs the signs in all other rows. */
#define TOTAL_ROW_WEIGHT 1000

/* For a currency whose sign could also be a word. */
#define BY_AMOUNT(sign) "\\b(" sign ")\\W*\\d[\\d.,]*[.,]\\d\\d\\b|[.,]\\d\\d ?(" sign ")\\b"

gboolean
kassa_receipt_uses_dollar_sign (const char *code)
{
  return g_strv_contains ((const char *[]){ "USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", NULL }, code);
}

static const char *
find_currency_sign (char **lines, KassaAmount total)
{
  static const char *const signs[][2] = {
    { "EUR", "€|(?<!\\pL)euro?(?!\\pL)" },
    { "CHF", "\\bchf\\b|" BY_AMOUNT ("s?fr") },
    { "GBP", "£|\\bgbp\\b" },
    { "$",
      "(?<!\\b[acrs]|\\bus|\\bca|\\bau|\\bhk|\\bnz|\\bmx|\\bsg)\\$ ?\\d[\\d,]*[.,]\\d\\d|[.,]\\d\\d ?\\$" },
    { "USD", "\\bus(d\\b|\\$)" },
    { "CAD", "\\bcad\\b|\\bca?\\$" },
    { "AUD", "\\bau?\\$|" BY_AMOUNT ("aud") },
    { "NZD", "\\bnz(d\\b|\\$)" },
    { "MXN", "\\bmx(n\\b|\\$)" },
    { "BRL", "\\bbrl\\b|\\br\\$" },
    { "SGD", "\\bsgd\\b|\\bsg?\\$" },
    { "HKD", "\\bhk(d\\b|\\$)" },
    { "MYR", "\\bmyr\\b|\\(rm\\)|" BY_AMOUNT ("rm") },
    { "HRK", "\\bhrk\\b|" BY_AMOUNT ("kn") },
    { "JPY", "\\bjpy\\b" },
    { "CZK", "\\bczk\\b|\\d ?kc\\b" },
    { "PLN", "\\bpln\\b|\\d ?z[lł](?!\\pL)" },
    { "HUF", "\\bhuf\\b|\\d ?ft$" },
    { "SEK", "\\(sek\\)|" BY_AMOUNT ("sek") },
    { "DKK", "\\bdkk\\b" },
    { "NOK", "\\bnok\\b" },
    { "TRY", "₺|" BY_AMOUNT ("try|tl") },
    { "RON", BY_AMOUNT ("ron|lei") },
    { "RSD", BY_AMOUNT ("rsd") },
    { "BGN", BY_AMOUNT ("bgn") },
    { "ILS", "₪|" BY_AMOUNT ("ils") },
    { "AED", BY_AMOUNT ("aed") },
    { "EGP", BY_AMOUNT ("egp") },
    { "ZAR", BY_AMOUNT ("zar") },
    { "INR", "₹|" BY_AMOUNT ("inr") },
    { "THB", "฿|" BY_AMOUNT ("thb|baht") },
    { "CNY", BY_AMOUNT ("cny|rmb") },
  };
  const char *best = NULL, *named_dollar = NULL;
  guint most = 0, named_dollar_count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (signs); i++)
    {
      guint count = 0;

      for (char **line = lines; *line; line++)
        if (kassa_receipt_matches (signs[i][1], *line))
          count += total && ABS (kassa_receipt_line_parse (*line).last) == ABS (total) ? TOTAL_ROW_WEIGHT : 1;
      if (count > 0 && kassa_receipt_uses_dollar_sign (signs[i][0]))
        {
          named_dollar = signs[i][0];
          named_dollar_count++;
        }
      if (count >= most)
        best = count > most ? signs[i][0] : NULL;
      most = MAX (most, count);
    }
  return g_strcmp0 (best, "$") == 0 && named_dollar_count == 1 ? named_dollar : best;
}

/* Addresses, company forms and names of taxes. The first that matches counts. */
static const struct
{
  const char *currency; /* NULL where only the language is known */
  KassaDateOrder order;
  const char *pattern;
} regions[] = {
  { "MYR", KASSA_DATE_ORDER_DMY, "sdn\\W*bhd|malaysia|\\b(jalan|selangor|johor)\\b|kuala ?lumpur" },
  { "CAD", KASSA_DATE_ORDER_AUTO,
    "(?-i)\\b(ON|QC|BC|AB|MB|NS),? +[A-Z]\\d[A-Z] ?\\d[A-Z]\\d\\b|\\b(TVQ|HST)\\b" },
  { "USD", KASSA_DATE_ORDER_MDY,
    "(?-i)\\b(A[KLRZ]|C[AOT]|DC|FL|GA|HI|I[ALN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI"
    "|S[CD]|T[NX]|UT|V[AT]|W[AIVY])[,.]? {1,2}\\d{5}\\b|, ?[A-Z]{2} ?\\d{5}\\b|(?i)sales ?tax|\\(\\d{3}\\) ?\\d{3}-\\d{4}\\b" },
  { "AUD", KASSA_DATE_ORDER_DMY, "\\babn\\W*\\d\\d ?\\d{3}" },
  { "SGD", KASSA_DATE_ORDER_DMY, "singapore ?\\d{6}" },
  { "CHF", KASSA_DATE_ORDER_DMY,
    "\\bche-? ?\\d{3}\\.\\d{3}|www\\.\\S+\\.ch\\b|\\+41 ?\\d\\d|\\bch-\\d{4}\\b" },
  { "GBP", KASSA_DATE_ORDER_DMY, "\\.co\\.uk\\b|\\bgb ?\\d{3} ?\\d{4} ?\\d\\d\\b|\\blondon,? [a-z]{1,2}\\d" },
  { "CZK", KASSA_DATE_ORDER_DMY, "\\bcz ?\\d{8}" },
  { "PLN", KASSA_DATE_ORDER_DMY, "paragon|\\bptu\\b" },
  { "EUR", KASSA_DATE_ORDER_DMY,
    "\\b(de( ?\\d{3}){3}|atu ?\\d{8})\\b|\\b(btw|siret|gmbh|deutschland)\\b|www\\.\\S+\\.(de|at|nl|fr)\\b" },
  { NULL, KASSA_DATE_ORDER_DMY, "\\b(vat|gst|mwst|ust|summe|tva|iva)\\b" },
};

void
kassa_receipt_find_currency (KassaReceiptFacts *facts, const char *text, char **folded)
{
  const char *sign = find_currency_sign (folded, facts->total);
  gboolean dollar = g_strcmp0 (sign, "$") == 0;

  facts->currency = sign;
  facts->date_order = KASSA_DATE_ORDER_AUTO;
  if (sign && !dollar && !g_str_equal (sign, "CAD"))
    {
      facts->date_order = g_str_equal (sign, "USD") ? KASSA_DATE_ORDER_MDY : KASSA_DATE_ORDER_DMY;
      return;
    }
  for (guint i = 0; i < G_N_ELEMENTS (regions); i++)
    if (kassa_receipt_matches (regions[i].pattern, text))
      {
        const char *code = regions[i].currency;

        /* Malaysian tills print $ for the ringgit too. */
        if (code
            && (!sign || (dollar && (kassa_receipt_uses_dollar_sign (code) || g_str_equal (code, "MYR")))))
          facts->currency = code;
        facts->date_order = regions[i].order;
        return;
      }
}
