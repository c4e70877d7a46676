#include "formats/common/kassa-words-private.h"
#include "formats/common/kassa-words.h"

/* Maps a column's heading to its role. */

#define MAX_HEADING_DIGITS 3

/* clang-format off */
#define AMOUNT_WORDS \
  "amount|amt|\\w*betrag|umsatz|\\w*bedrag|montant|importe?|importo|montante|valor|bel.{1,2}[pb]|kwota|" \
  "castka|ciastka|objem|suma|(net+o)?summa|maara|.sszege?|tutar[iı]?|iznos|znesek|сумма|сума|ποσο|monto|quantia|ammontare|" \
  "upph.{1,2}.|summe|ertek|vsota|hodnota|obrat|valoare|import|miktar|shuma|\\w*belopp|\\w*bel.{1,2}[pb]et|износ|стоимость|" \
  "jumlah|nominal transaksi|\\w*金額\\w*|\\w*金额\\w*"
#define DATE_WORDS \
  "date|\\w*datum[as]?|data|fecha|\\w*dato|\\w*dag|\\w*paiva|paivamaara|pvm|day|tag|tarihi?|дата|ημερομηνια|" \
  "kuupaev|dagsetning|tanggal|dt|日付|\\w*日期|\\w*[引用]き?日"
/* The first pattern that matches decides. */
static const struct
{
  KassaHeading heading;
  const char *pattern;
} heading_rules[] = {
  /* Amounts and currencies other than the account's, and identifiers. */
  { { KASSA_COLUMN_NONE, 1 },
    "foreign|\\butl(andskt)?\\b|\\borig(inal|ine|inele?)?\\b(?! description)|ursprung|original(betrag|w)|fremdw|\\blocal\\b|"
    "exchange|\\brate\\b|kurs\\b|koers|\\boorspr|\\binstructed|auslagen|(asset|instrument|security) ?(currency|valuta)|"
    "\\b(vat|tax|mwst|limit|intl|bps|percent(age)?|points|miles|accrued|profit|gain|(un)?reali[sz]ed\\w*|cost basis|"
    "per (share|unit)|(unit|share) price|cotacao|cotizacion)\\b|^(result|resultat)\\b" },
  { { KASSA_COLUMN_ID, 1 },
    "^(((unique|bank|transaction|transaktions?|transactie|trans|txn|tx|transfer|transferwise|transfer wise|payment|buchungs?|umsatz) ?)?id|"
    "fitid|transaktionscode|transaction (number|no|code))$" },
  { { KASSA_COLUMN_NONE, 1 },
    WORD ("id|bic|swift|blz|bankleitzahl|sort code|bank ?name|mandat\\w*|\\w+referenz|address|adresse|tegenrekening$|"
          "tegenrekening iban|gegenkonto|isin|cusip|wkn|sedol|url|time ?zone|country|mcc|\\w+referentie|e ?mail|"
          "zeitzone|zona horaria|fuseau horaire|fuso (orario|horario)|tijdzone|adres|adress|direccion|indirizzo|"
          "city|town|province|zip|post(al)? ?code|merchant (state|place)|(nazwa|nazev|nom de la|denumire) banc?[kq]?(u|y|ue|a)") },
  { { KASSA_COLUMN_DATE, 1 },
    "value (date|dt)|valuta ?dat|wertstellung|(date|dt) (de )?valeur|^valeur$|(fecha|data|f) (de )?(valor|valuta|waluty)|"
    "datum valut|data valutei|valor tarihi|дата валютирования|rentedat|interest date|arvopaiva|valutadag|^valuta$|^wert$|erteknap|\\b(due|ex|statement|maturity) date" },
  { { KASSA_COLUMN_AMOUNT, 2 }, ALL ("balance change|change in balance") },
  { { KASSA_COLUMN_BALANCE, 1 }, WORD ("available|verf.{0,2}gbar\\w*|disponible") },
  { { KASSA_COLUMN_BALANCE, 2 }, WORD (BALANCE_WORDS "|running total|zwischensumme|^guthaben$") },
  { { KASSA_COLUMN_DATE, 5 },
    "buchungs(tag|datum)|^buchung$|(ge|ver)bucht am|boek(ings)?datum|bokf|bogf|kirjausp|"
    "konyveles|data inregistrar|data (di )?registrazione|datum knji|comptab|fecha contab|data contab|ksiegowania|zauctovani|posted on|"
    "(post(ed|ing)?|book(ed|ing)?|completed?|processed|clear(ed|ing)) date|"
    "date (posted|booked|completed|processed)|дата (обработки|проводки)" },
  { { KASSA_COLUMN_DATE, 4 }, ALL (DATE_WORDS) },
  { { KASSA_COLUMN_DATE, 3 }, WORD (DATE_WORDS "|created|timestamp|datetime|zeitpunkt|tidspunkt|ajankohta|^f (operativa|operacion|contable)") },
  { { KASSA_COLUMN_FEE, 1 },
    "^(?!.*\\b(incl\\w*|excl\\w*|before|after|net of)\\b).*"
    WORD ("fees?|\\w*geb.{0,2}hr(en)?|frais|comision(es)?|commissione?s?|commissioni|courtage|kurtasje|brokerage|"
          "prowizja|comissao|comissoes|comision|op.at[ay]|palkkio|naknada|provizija|komisja|komisiniai|teenustasu|"
          "transa(ctie|ktions)kosten|(transaction|transfer) (costs?|charges?)|poplat(ek|ky|ok)|avgift|gebyr|stamp duty|комиссия|комиси[яї]") },
  { { KASSA_COLUMN_AMOUNT, 2 }, "(?=.*" WORD (OUT_WORDS "|dr") ").*" WORD (IN_WORDS "|cr|in$") },
  { { KASSA_COLUMN_OUT, 1 }, WORD (OUT_WORDS "|dr") "|^(payments?|charges?|purchases)$" },
  { { KASSA_COLUMN_IN, 1 }, WORD (IN_WORDS "|cr|receipts$") "|(paid|money|amount|cash|funds) in$|(paid|money) in |^in( [a-z]{3})?$" },
  { { KASSA_COLUMN_AMOUNT, KASSA_RANK_NET_AMOUNT },
    "^net(t?o)?( (cash )?(amount|value|proceeds|total|cash))?( [a-z]{3})?$|^netto(betrag|bedrag)$|^(montant|importe|importo|waarde) net(t?o)?$|"
    "(billing|billed|charged|settlement) amount|fakturabelopp|amount (billed|charged)|abrechnungsbetrag|cash flow|"
    "amount in (account|card) currency|betrag in kontow|(kwota|castka) .*(rachunku|uctu)|сумм?а .*валют. (счета|карт)" },
  { { KASSA_COLUMN_AMOUNT, 3 }, "^(" AMOUNT_WORDS ")\\b" },
  { { KASSA_COLUMN_AMOUNT, 2 },
    WORD (AMOUNT_WORDS "|value|sum|total|gross|brutto|^(costs?|price|kosten|preis|cout|prix|coste|costo|prijs|turnover|money|"
          "change|mutatie|waarde|valeur|valore|wartosc|totale|totaal|brut|bruto|lordo)$") },
  { { KASSA_COLUMN_STATUS, 1 },
    WORD ("\\w*status|state|statut|etat|estado|stato|stan|situacion|situacao|esito|info|stav|tila|olek|staatus|busena|allapot|statusz|stare|"
          "durum|статус|состояние|κατασταση|\\w*状态") },
  { { KASSA_COLUMN_CATEGORY, 1 }, "\\b(sub|sous|unter) ?[ck]ategor" },
  { { KASSA_COLUMN_CATEGORY, 2 }, "[ck]ategor|категор" },
  { { KASSA_COLUMN_PAYEE, 1 },
    ALL ("tegenrekening ?(houder|naam)|naam tegenrekening|name gegenkonto|(counter ?party|partner) account (name|holder)|ellenoldali nev") },
  { { KASSA_COLUMN_ACCOUNT, 3 }, "auftragskonto|^(own|my) account|eigene? (iban|konto)|^iban bban$" },
  { { KASSA_COLUMN_ACCOUNT, 2 },
    ALL (ACCOUNT_WORDS "|account name|(konto|rekening)(name|naam|navn|namn|bezeichnung)|nom du compte|wallet") },
  { { KASSA_COLUMN_ACCOUNT, 1 },
    ALL ("iban|(account|konto|rekening) ?(number|nummer|no|nr)|numero de (compte|cuenta)") },
  { { KASSA_COLUMN_NONE, 1 },
    WORD (ACCOUNT_WORDS "|iban|kontonummer|number|nummer|nr|no|code|card|cardholder|" QUANTITY_WORDS "|" UNIT_PRICE_WORDS) },
  { { KASSA_COLUMN_PAYEE, 1 },
    WORD (PAYEE_WORDS "|merchant|counter ?party|c(tp|pt)y|partner\\w*|name|naam|nom|navn|namn|nazwa|nazev|tegenpartij|"
          "zahlungsbeteiligter|h.{0,2}ndler|kontrahent|tiers|comercio|esercente|commercant|handelaar|libelle simplifie|^to$|"
          "nombre|nome|nimi|neve?|nume|naziv|pavadinimas|nosaukums|kontrahenta|protistrana|obchodnik|motpart|"
          "modpart|comerciante|brukersted|inkopsstalle|kauppias|контрагент|кореспондент|"
          "other party|contrepartie|controparte|contraparte|gegenpartei|estabelecimento|establecimiento|^vendor$") },
  { { KASSA_COLUMN_PAYER, 1 }, WORD (PAYER_WORDS) },
  { { KASSA_COLUMN_TYPE, 1 },
    WORD ("\\w*type?|tipo|art|\\w+sart|umsatzart|vorgang$|mutatiesoort|rodzaj|tapahtumalaji|tipusa?|тип|\\w*tyyppi|tyyp|tuup|tipas|veids|vrsta|druh|tip|"
          "betaalwijze|τυποσ") },
  { { KASSA_COLUMN_NOTE, 1 }, WORD ("notes?|notiz\\w*|notitie|comments?|kommentar") },
  { { KASSA_COLUMN_TEXT, 1 },
    WORD ("details?|buchungstext|reference|referentie|referencia|informations?|^transaction$|referens|referanse|"
          "detalles?|detalhes|dettagli|detalii|detaljer|szczego.y|podrobnosti|osservazioni|observaciones") },
  { { KASSA_COLUMN_TEXT, 2 },
    WORD ("desc\\w*|\\w*beschreibung\\w*|verwendungszweck|\\w*text|\\w*tekst|memo|narrative|narration|particulars|"
          "purpose|message|transaction|omschrijving\\w*|mededeling\\w*|libelle|intitule|communication|motif|concepto|"
          "causale|historico|beskriv\\w*|forklaring|rubrik|meddelande|melding|opis|tytu.|popis|zprava|viesti|"
          "selitys|kozlemeny|aciklama|описание|περιγραφη|beskryw\\w*|remarks|назначение|основание|опис|paaiskinimai|selgitus|"
          "keterangan|vwz ?1?|zahlungs(grund|zweck)|betreff|bezeichnung|bewegung|otsikko|titel|tittel|tekstas|"
          "merkis|apraksts|paskirtis|kirjeldus|namen|svrha|ucel|megjegyzes|leiras|explicatie|concepte|"
          "lancamento|movimento|skyring|призначення|αιτιολογια|摘要") },
};
/* clang-format on */

KassaHeading
kassa_words_read_heading (const char *text)
{
  static GRegex *regexes[G_N_ELEMENTS (heading_rules)];
  int n_digits = 0;

  for (const char *p = text; *p != '\0'; p++)
    n_digits += g_ascii_isdigit (*p);

  g_autofree char *normalized = kassa_words_normalize_identifier (n_digits > MAX_HEADING_DIGITS ? "" : text);

  for (guint i = 0; *normalized != '\0' && i < G_N_ELEMENTS (heading_rules); i++)
    if (kassa_words_match_pattern (&regexes[i], heading_rules[i].pattern, normalized))
      return heading_rules[i].heading;
  return (KassaHeading){ 0 };
}
