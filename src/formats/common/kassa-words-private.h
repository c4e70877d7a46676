#pragma once

#include <glib.h>

/* Parts of the regular expressions for headings and cells. They match the result of kassa_words_normalize().
 * A dot or two stand for an umlaut, which banks write as "ä" or "ae", or lose. */

#define WORD(words) "\\b(" words ")\\b"
#define ALL(words) "^(" words ")$"

/* clang-format off */
#define OUT_WORDS \
  "debits?|debet|debitos?|debe|soll|belastung(en)?|lastschrift|ausgang|ausgaben?|abgang|auszahlung(en)?|af|" \
  "afschrijving|withdrawals?|out|outflow|outgoing|expenses?|spent|cargos?|uscite|addebit[io]|dare|uttag|ut|" \
  "h.vet|obciazeni[ae]|wydatki|vydaje?|depenses?|sorties?|retraits?|saidas?|veloitus|otto|terheles|wn|winien|" \
  "разход|расход|дебет|gastos?|despesas?|spese?a?|debited|withdrawn|retiros?|egresos?|uscita|ausgehend|" \
  "abhebung|uitgaven?|uitgaand|utgift(er)?|udgift(er)?|uttak|menot|kiadas|odchozi|debetas|debets|deebet|" \
  "borc|isplata|duguje|breme|odliv|odlazn[io]|wyp.at[ay]|izejos\\w*|islaidos|valjaminek|cheltuieli|iesiri|" \
  "pagamentos|levantamentos|reintegros?|carrecs?|deure|salidas?|ausgange|belastet|udbetalt|utbetalt|cikan|" \
  "списани[ея]|дебит|витрати|χρεωση|出金\\w*|\\w*引き出し\\w*|支出\\w*"
#define IN_WORDS \
  "credits?|kredit|creditos?|haber|haben|gutschrift(en)?|eingang|einnahmen?|zugang|einzahlung(en)?|bij|" \
  "bijschrijving|deposits?|inflow|incoming|income|received|abonos?|ingresos?|entrate|accredit[io]|avere|" \
  "insattning(ar)?|inn|indsat|uznani[ae]|wp.ywy|prijem|recettes?|entrees?|depots?|entradas?|hyvitys|pano|" \
  "jovairas|приход|кредит|revenus?|einkommen|receitas?|entrata|credited|depositos?|eingehend|lodgements?|" \
  "inkomsten|inkomend|inkomst(er)?|innskudd|indt.{1,2}gt(er)?|tulot|bevetel|prichozi|prijmy|kreditas|kredits|" \
  "kreedit|alacak|priliv|dolazn[io]|wp.at[ay]|przychody|ienakos\\w*|iplaukos|pajamos|sissetulek|incasari|" \
  "intrari|venituri|recebimentos|abonaments?|haver|eingange|gutgeschrieben|indbetalt|innbetalt|giren|" \
  "uplata|potrazuje|dobro|поступлени[ея]|зачисление|доход|πιστωση|入金\\w*|\\w*預け入れ\\w*|收入\\w*"
#define BALANCE_WORDS \
  "\\w*balance|bal|\\w*saldo|saldi|saldovortrag|\\w*kontostand|solde?|zustatek|zostatok|egyenleg|bakiye|остаток|υπολοιπο|" \
  "saldos|likutis|atlikums|jaak|stanje|sta.a|balans|balanco|bilancio|баланс|залишок|салдо|\\w*残高\\w*|\\w*余额\\w*"
#define ACCOUNT_WORDS \
  "account|acct|\\w*konto|rekening|compte|cuenta|conto|conta|rachunek|ucet|tili|szamlaszam|konts|saskaita"
#define PAYER_WORDS \
  "payer|sender|^(paid |received )?from|zahlungspflichtige\\w*|auftraggeber\\w*|absender|avsender|avsandare|afsender|nadawca|" \
  "maksaja|ordonator|remitente|remetente|mittente|afzender|opdrachtgever|donneur d ordre|expediteur|" \
  "moketojas|maksatajs|platce|platitel|kuldo|gonderen|плательщик|отправитель|платник|наредител|ordenante|ordinante|emetteur|debtor"
#define PAYEE_WORDS \
  "payee|recipient|beneficiary|\\w*empf.{0,2}nger\\w*|beg.{0,2}nstigte\\w*|beneficiaire|beneficiario|" \
  "mottaker|mottagare|modtager|odbiorca|saaja\\w*|prijemce|creditor|receiver|begunstigde|gavejas|sanemejs|получатель|" \
  "beneficiar|destinataire|destinatario|favorecido|ontvanger|maksunsaaja|betalningsmottagare|prijemca|" \
  "kedvezmenyezett|jogosult|primatelj|primalac|prejemnik|al[iı]c[iı]|vi.takandi|получател|отримувач|δικαιουχοσ"
#define SECURITY_WORDS \
  "isin|ticker|cusip|wkn|sedol|^symbole?$|^simbolo$|^security( name)?$|^instrument( name)?$|wertpapier\\w*|" \
  "vardepapper|verdipapir|v.{1,2}rdipapir(er)?|^fund( name)?$|shares"
#define QUANTITY_WORDS \
  "quantity|qty|shares|^units$|anzahl|st.{1,2}ck(zahl)?|menge|nominale?|aantal|volume|quantite|qte|quantita|" \
  "cantidad|titulos|quantidade|antall?|ilosc|liczba|pocet|mnozstvi"
#define UNIT_PRICE_WORDS "price|\\w*kurs|koers|preis|prix|cours|prezzo|precio|preco|pris|cena|nav"
/* clang-format on */

/* Compiles `pattern` into `cache` on first use. */
gboolean kassa_words_match_pattern (GRegex **cache, const char *pattern, const char *text);
