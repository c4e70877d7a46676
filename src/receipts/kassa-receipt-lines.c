/* Finds the amounts on each printed row, and its role by its label. The patterns allow for the letters that
 * OCR confuses, and for missing spaces. */

#include "receipts/kassa-receipt-lines.h"

#include "receipts/kassa-receipt-regex.h"

#define TAX_WORD                                                                                                         \
  "(\\b(m[wvu]\\.? ?st|mehrwertst|u\\.?st\\b|umsatzst|vat\\b|tax(es|able)?\\b|[hps]st\\b|tv[aq]\\b|tps\\b|iva\\b|btw\\b" \
  "|dph\\b|moms\\b|ptu\\b)|gst|steuer)"
#define TOTAL_WORD                                                                                           \
  "(su[mn]{1,3}[ea]\\b|su[mn]{2,3}e|\\b[tl1i][o0]ta{1,2}[l1i]|t[o0]tal|gesa[mn]t|celkem|ukupno|razem|yhteensa)"
/* All that may follow the label of a total, which tells it from an item such as "Total Care". */
#define FILLERS                                                                                                              \
  "(?>\\W*([a-z]{0,3}\\d\\w*|\\w{1,3}|euro?s?|brutto|gross|a\\w{1,2}ount|betrag|summe|price|sales?|paid|charged?|this|order" \
  "|purchase|bill|fare|payment|tout|bestellung|rechnung|einkauf|artikel|posten|items?|positionen|factura|compra)\\b)*\\W*$"

/* The first that matches counts. */
static const struct
{
  KassaLineRole role;
  const char *pattern;
} labels[] = {
  { KASSA_LINE_NOTICE,
    "gespart|ersparnis|sparen|\\bsav(ed|ings?)\\b|punkte|\\bpoints?\\b|guthaben|ubertrag|carried|skonto"
    "|suggest|previous|remaining|(card|new) balance|umsatz\\b.*(jahr|monat|bisher)|bonus|kurs\\b" },
  /* A quantity and its unit price. */
  { KASSA_LINE_NOTICE, "^\\W*[\\d.,]+ ?(kg|stk?\\.?|l)? ?[x×*@a] ?([€$£]|rm|eur)? ?\\d+[.,]\\d\\d\\D*$" },
  { KASSA_LINE_SUBTOTAL,
    "zwi?s?chen|\\bzw\\W*su|\\bsub\\W*t|sous\\W*total|warenwert|\\b(before|vor)\\b.*(disc|rabatt|round)" },
  { KASSA_LINE_CHANGE,
    "r.{1,2}ck ?ge[l1i]|wechselgeld|restgeld|\\bzur.{1,2}ck\\b|\\bretour(geld)?\\b|\\bcha[nm]ge|herausgeld"
    "|^\\W*rest\\b|\\brendu|monnaie|wisselgeld|\\bterug|\\bcambio|\\bresto\\b|reszta|\\bbaki\\b" },
  { KASSA_LINE_NOTICE, "cash ?back|auszahlung" },
  { KASSA_LINE_DUE,
    "(" TOTAL_WORD "|betrag).*\\b(in[ck]l?\\w*|mit|with)\\W*(trinkgeld|tip|gratuity|service)" },
  { KASSA_LINE_DUE,
    "(" TOTAL_WORD "|amount|amt).*(r[o0]unded|after ?(adj|r[o0]und|rnd))|r[o0]und(ed|ing)? ?t[o0]t" },
  { KASSA_LINE_ROUNDING, "r[o0]un?d(ing|ed|\\b)|\\brnd|\\badj|rundung|afronding|arrondi|zaokr" },
  { KASSA_LINE_TIP, "trinkgeld|\\btip\\b|gratuity|(service|svc|serv)\\W*(charge|chg)|pourboire" },
  { KASSA_LINE_TAX, "(\\bex[ck]l?|\\b(ohne|before|zzgl)\\b).*" TAX_WORD "|netto|\\bht\\b|excl" },
  { KASSA_LINE_DUE,
    "zu ?zah[l1i]|zahlbetrag|(rechnungs|end) ?(betrag|summe)|gra?nd\\W*t|\\bto ?pay\\b|a ?payer|te ?betalen"
    "|(amount|amt|total|bal(ance)?)\\W*(due|payable|to be paid)|\\bnett?\\W*(t[o0]tal|amt|amount)|^\\W*due\\b"
    "|a pagar|da pagare|do zaplaty|k (uhrade|platbe)|att betala|\\bttc\\b" },
  { KASSA_LINE_TOTAL,
    "(" TOTAL_WORD "|betrag|amount|amt|preis).*([il1]n[ck]l|\\b(in[ck]|mit|with)\\b).*" TAX_WORD },
  { KASSA_LINE_TOTAL, "^\\W*" TOTAL_WORD ".*" TAX_WORD "\\W*in[ck]l" },
  { KASSA_LINE_TAX, TAX_WORD "|\\bnet\\b" },
  { KASSA_LINE_DISCOUNT,
    "rabatt|nachlass|\\bdisc(ount|\\b)|korting|remise|coupon|gutschein|voucher|gift ?card|geschenkkarte" },
  { KASSA_LINE_CARD,
    "karte|\\bcard\\b|\\bec\\b|giroc|\\bvisa|\\bmaster|maestro|bankomat|\\bdebit|\\bcredit|\\bamex|v ?pay\\b|american ex"
    "|contactless|kontaktlos|paypal|twint|\\bunbar|(apple|google) pay|\\bpin(nen)?\\b|\\bcarte\\b|tarjeta|\\bkarta" },
  { KASSA_LINE_CASH,
    "gegeben|\\bgeg\\b|^\\W*(zahlung\\W*|betrag\\W*)?bar(geld|zahlung)?\\b|\\bcash(?!ier)|tender|erhalten|especes"
    "|received|^\\W*(payment|pay|paid|zahlung)\\b|contant|comptant|efectivo|hotovost|gotowka|tunai" },
  { KASSA_LINE_NOTICE,
    "(summe|total)\\W*(pfand|artikel|items?|qty|quantity|menge)|(pfand|items?|qty)\\W*(summe|total)" },
  { KASSA_LINE_TOTAL,
    "(^(\\W*\\w{1,2}\\W+)?\\W*((bon|brutto|bestell|einkaufs|beleg|ihre?|your|order|sales?|invoice|bill|final|check|eur|chf"
    "|(take|eat|dine|carry)\\W*(out|in|away))\\W*)?|\\d\\W+)" TOTAL_WORD
    "(e|betrag|summe|preis|amount|sales|rm|eur)?" FILLERS "|bruttobetrag" },
  { KASSA_LINE_AMOUNT,
    "^\\W*(betrag|amount|amt|bezahlt|bal(ance)?|brutto|nett|montant|importe?|bedrag|jumlah|fare|price|preis"
    "|kaufpreis|fahrpreis|parkgebuhr|parkentgelt)" FILLERS },
  { KASSA_LINE_SUBTOTAL, TOTAL_WORD "\\W*[\\d.,]+\\W*$" },
};

static KassaAmount
read_digits (const char *text, int start, int end)
{
  KassaAmount number = 0;

  for (int i = start; i < end; i++)
    if (g_ascii_isdigit (text[i]))
      number = number * 10 + (text[i] - '0');
  return number;
}

static void
read_amounts (KassaReceiptLine *line, const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;
  /* Only a total is grouped by spaces; elsewhere, what stands before an amount is a quantity. */
  gboolean spaced = line->role >= KASSA_LINE_CHANGE || line->role == KASSA_LINE_SUBTOTAL;

  g_regex_match (
      kassa_receipt_regex (
          "([-\\x{2212}] ?(?:(?:[€$£]|rm) ?)?)?(?<![\\d/])(?<!\\d[.,:])(?:(\\d{1,3}) (?=\\d{3}[.,]))?"
          "(\\d{1,3}(?:[.,'’]\\d{3}){1,2}|\\d{1,7}|(?<=rm |rm|\\s)(?<!\\d )(?=\\.\\d)) ?[.,] ?(\\d\\d|-{1,2})"
          "(?!\\d| ?[.:/]\\d|,\\d|\\x{fffd}? ?(?:%|kg\\b|uhr))(-(?!-))?(\\S*\\x{fffd})?"),
      text, 0, &match);
  for (; g_match_info_matches (match) && line->n_amounts < KASSA_LINE_MAX_AMOUNTS;
       g_match_info_next (match, NULL))
    {
      int start[7], end[7];

      for (int i = 0; i < 7; i++)
        if (!g_match_info_fetch_pos (match, i, &start[i], &end[i]))
          start[i] = end[i] = -1;

      gboolean grouped = spaced && start[2] >= 0;
      gboolean leader = start[1] > 0 && text[start[1] - 1] == '-';
      KassaAmount amount = read_digits (text, grouped ? start[2] : start[3], end[3]) * 100
                           + read_digits (text, start[4], end[4]);

      line->last = line->amounts[line->n_amounts++] =
          (start[1] >= 0 && !leader) || start[5] >= 0 ? -amount : amount;
      line->doubtful = start[6] >= 0;
    }
}

static KassaLineRole
find_role (const char *text)
{
  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    if (kassa_receipt_matches (labels[i].pattern, text))
      return labels[i].role;
  return KASSA_LINE_OTHER;
}

KassaReceiptLine
kassa_receipt_line_parse (const char *text)
{
  /* Without the marks of doubt, and without the gaps in "S U M M E". */
  g_autofree char *plain = g_regex_replace_literal (
      kassa_receipt_regex ("\\x{fffd}|(?<=\\b[a-z]) (?=[a-z]\\b)"), text, -1, 0, "", 0, NULL);
  KassaReceiptLine line = { .bare = !kassa_receipt_matches ("\\b(?!eur|chf|usd|myr|gbp)\\pL{3}", plain) };
  g_autofree char *joined =
      g_regex_replace_literal (kassa_receipt_regex ("(?<=\\pL) (?=\\pL)"), plain, -1, 0, "", 0, NULL);

  /* OCR may put a space inside a word. */
  line.role = find_role (plain);
  if (line.role == KASSA_LINE_OTHER)
    line.role = find_role (joined);
  read_amounts (&line, text);

  /* A sum with several amounts is the last row of a tax table, or is in two currencies. */
  if (line.role >= KASSA_LINE_AMOUNT && line.n_amounts > 1 && line.amounts[0] != line.last
      && !kassa_receipt_matches (TAX_WORD, plain) && line.amounts[0] != 0)
    line.role = KASSA_LINE_TAX;
  else if (line.role >= KASSA_LINE_AMOUNT && line.n_amounts > 1)
    line.last = MAX (line.amounts[0], line.last);
  /* "Total rounding 0.02" is the adjustment, and "Rounding 12.50" its result. */
  if (line.role == KASSA_LINE_ROUNDING && ABS (line.last) >= 100)
    line.role = KASSA_LINE_TOTAL;
  return line;
}

/* Payment follows the sum, so a "card" above it is a thing that was bought. */
static void
demote_early_payments (KassaReceiptLine *lines, guint count)
{
  guint sum = 0;

  while (sum < count && (!kassa_receipt_line_is_sum (&lines[sum]) || lines[sum].role == KASSA_LINE_AMOUNT))
    sum++;
  for (guint i = 0; sum < count && i < sum; i++)
    if (lines[i].role == KASSA_LINE_CHANGE || kassa_receipt_line_is_payment (&lines[i]))
      lines[i].role = KASSA_LINE_OTHER;
}

GArray *
kassa_receipt_lines_parse (char **texts)
{
  GArray *lines = g_array_sized_new (FALSE, FALSE, sizeof (KassaReceiptLine), 1);
  KassaLineRole pending_role = KASSA_LINE_OTHER;

  for (guint i = 0; texts[i]; i++)
    {
      KassaReceiptLine line = kassa_receipt_line_parse (texts[i]);

      line.index = i;
      /* A label and its amount often end up in two rows. */
      if (pending_role >= KASSA_LINE_CHANGE && line.bare && line.n_amounts == 1)
        line.role = pending_role;
      pending_role = line.n_amounts == 0 ? line.role : KASSA_LINE_OTHER;
      if (line.n_amounts > 0)
        g_array_append_val (lines, line);
    }
  demote_early_payments ((KassaReceiptLine *) lines->data, lines->len);
  return lines;
}
