#include "formats/common/kassa-words.h"

#include "formats/common/kassa-words-private.h"
#include "model/kassa-text.h"

#define MAX_LABEL_BYTES 160

/* A whole status such as "Pending transactions", but not a text such as "Processing fee". */
#define STATUS(words)                                                                                        \
  ALL ("((umsatz|transaction|payment|card|transfer|operation|operazione|operacion|noch) )?(" words           \
       ")( (ums.{0,2}tze?|buchungen|transactions?|payments?|authori[sz]ation))?")

#define OPENING_WORDS                                                                                                                                                               \
  "opening|beginning|starting|start|previous|brought|b f|anfangs\\w*|start\\w*|alter|letzter|vortrag|"                                                                              \
  "begin\\w*|vorige?|ancien|initial|precedent|anterior|inicial|iniziale|inn?g.{1,2}ende|alku\\w*|primo|bisher\\w*|vorherige?r?|ouverture|apertura|precedente|poczatkowe|pocatecni|" \
  "pociatocny|pradziai|sakuma|nyito|pocetno|zacetno|начальныи|входящии"
#define BALANCE_QUALIFIERS                                                                                   \
  OPENING_WORDS                                                                                              \
  "|closing|ending|final|finale|carried|forward|c f|neuer?|nouveau|nieuw|utg.ende|koncowe|"                  \
  "pabaigai|beigu|zaro|konecny|koncno|конечныи|исходящии|statement|contabile|crediteur|debiteur|ledger|as|at|of|on|am|vom|per|zum|au|al|do|dia|[0-9]+"

#define PENDING_WORDS                                                                                                                                           \
  "pending|processing|authori[sz]ed|authori[sz]ation|reserved|reservation|on hold|hold|unbilled|pdng|scheduled|"                                                \
  "in progress|vorgemerkte?|vormerkung(en)?|offen|ausstehend|reserviert|nicht gebucht|in bearbeitung|en attente|"                                               \
  "en cours|a venir|pendiente|pendente?|autorizzato|in attesa|in sospeso|non contabilizzato|in behandeling|"                                                    \
  "gereserveerd|reserver(t|et|at|ad)|preliminar|venter|afventer|oczekujac[aey]|blokada|blokace|(kate)?varaus|"                                                  \
  "memo post(ed)?|autorisation en cours|uncaptured|awaiting \\w+|unposted|not posted|in process|em processamento|agendado|en proceso|retenido|in elaborazione|" \
  "w trakcie( realizacji)?|nierozliczon[aey]|cekajici|nezauctovano|fuggo(ben)?|zarolt|in asteptare|beklemede|в обработке|ожидает|hold"

#define SALARY_WORDS                                                                                                         \
  "salary|payroll|payche(ck|que)|wages?|\\w*gehalt|lohn|salaire|nomina|stipendio|salaris|sueldo|salari[ou]|l[oø]nn?|palkka|" \
  "wynagrodzenie|mzda|munkaber|atlyginimas|зарплата"

#define SHOP_WORDS                                                                                                                                \
  "purchase|pos|atm|withdrawal|\\w*market|mktp|grocer(y|ies)?|cafe|coffee|restaurants?|diner|bakery|pharmacy|fuel|\\w*store|"                     \
  "shop(ping)?|pizza|taxi|cinema|amazon|amzn|uber|kartenzahlung|einkauf|\\w*markt|k[oø]b|dankort|b.{0,2}ckerei|apotheke|tankstelle|lebensmittel|" \
  "achat|retrait|supermarche|boulangerie|compra|supermercado|acquisto|prelievo|boodschappen|kortkop|varekj.p|"                                    \
  "food|dining|gasoline|parking|hotel|airlines?|burger|sushi|bistro|pub|grill|clothing|kleidung|drogerie|kino|pharmacie|"                         \
  "farmacia|ristorante|restaurante|supermercato|cumparare|zakupy?|korttiosto|vasarlas|pirkinys|pirkums"

#define PAYMENT_KIND_WORDS                                                                                                                                  \
  "ach|card|credit|debit|deposit|description|direct|eft|electronic|external|faster|incoming|no|none|online|order|outgoing|"                                 \
  "payment|pos|purchase|standing|transaction|transfer|withdrawal|sepa|\\w*gutschrift|\\w*lastschrift|\\w*berweisung|"                                       \
  "dauerauftrag|kartenzahlung|\\w*eingang|virement|prelevement|paiement|carte|overboeking|incasso|betaling|bonifico|"                                       \
  "pagamento|transferencia|przelew|platba|bill|spend|visa|mastercard|maestro|aft|in|out|\\w*berweisungs|"                                                   \
  "\\w*zahlung|\\w*umsatz|\\w*auftrag|kortkop|uttag|autogiro|swish|\\w*verf.{1,2}r(ing|sel)|betalning|varekj.p|"                                            \
  "betaalautomaat|overschrijving|ideal|italia|addebito|accredito|con|carta|compra|tarjeta|recibo|pago|pix|"                                                 \
  "einkauf|achat|cb|par|com|cartao|clearing|lsv|ordine|di|ted|credito|em|conta|eur|chf|usd|gbp|dkk|sek|nok|pln|czk|prelevamento|deposito|k.b|dankort|nota|" \
  "a vostro favore|bonifico n|del|su|ref|receipt|payments|contactless|operazione|tarj|"                                                                     \
  "p.atnosc|karta|kartou|\\w*chodzacy|\\w*chozi|cumparare|incasare|plata|korttiosto|tilisiirto|vasarlas|atutalas"

#define REVERSED_WORDS "reversed|storniert|extournee?|stornat[ao]|estornad[ao]|gestorneerd|revertid[ao]"

#define EXPENSE_ACCOUNT_WORDS "expenses?|ausgaben|aufwendungen|aufwand|depenses"

/* A side's word, alone or with a word for an account before or after it. */
#define SIDE_ACCOUNT(words)                                                                                  \
  ALL ("((" ACCOUNT_WORDS "|acct) (de |a )?)?(" words ") ?(" ACCOUNT_WORDS                                   \
       "|acct)?( (name|number|no|nr|code))?")

static const char *const word_patterns[KASSA_N_WORDS] = {
  [KASSA_WORDS_DEBIT] =
      ALL (OUT_WORDS "|s|d|χ|exp|dr|db|dbit|dbt|deb|sale|purchase|charge|(money|paid|cash) out"),
  [KASSA_WORDS_CREDIT] = ALL (IN_WORDS "|ma|h|c|k|π|inc|cr|crdt|cdt|cre|crd|in|refund|(money|paid|cash) in"),
  [KASSA_WORDS_SALE] = ALL ("sale|charge"),
  [KASSA_WORDS_PENDING] = STATUS (PENDING_WORDS "|scheduled ((funds )?transfer|bill pay(ment)?)"),
  [KASSA_WORDS_PENDING_PREFIX] = "^(" PENDING_WORDS ")\\b",
  [KASSA_WORDS_CANCELLED] = STATUS (
      "declined|refused|bounced|not approved|insufficient funds|anulad[ao]|denied|failed|reverted|cancell?ed|rejected|void(ed)?|expired|unsuccessful|abgelehnt|fehlgeschlagen|"
      "abgebrochen|abgewiesen|refusee?|annulee?|rejetee?|echouee?|rechazad[ao]|cancelad[ao]|denegad[ao]|fallid[ao]|"
      "recusad[ao]|rifiutat[ao]|annullat[ao]|negat[ao]|fallit[ao]|geweigerd|afgewezen|mislukt|geannuleerd|"
      "canceled|failure|error|aborted|timed out|not executed|nicht ausgef.{0,2}hrt|отклонен[ао]?|отменен[ао]?|elutasitva|sikertelen|tuhistatud|respins[a]?|iptal|makulerad|"
      "odrzucon[aoy]|anulowan[aoy]|zamitnuto|zruseno|nekad|avvist|afvist|hylatty|peruttu"),
  [KASSA_WORDS_BOOKED] = STATUS (
      "book(ed)?|posted|(un|not )?cleared|(un|not )?reconciled|completed?|settled|executed|processed|paid|done|ok|"
      "success(ful)?|approved|accepted|confirmed|closed|finished|billed|issued|sent|received|refunded|[crx]|yes|"
      "(ab)?gebucht|verbucht|ausgef.{0,2}hrt|abgeschlossen|abgerechnet|erledigt|bezahlt|best.{0,2}tigt|"
      "terminee?|effectuee?|executee?|comptabilisee?|validee?|acceptee?|realisee?|payee?|"
      "(completad|realizad|ejecutad|contabilizad|liquidad|confirmad|concluid|efetuad|pagad)[ao]|"
      "(contabilizzat|registrat|eseguit|completat|regolat)[ao]|voltooid|geboekt|verwerkt|uitgevoerd|"
      "bokf.{1,2}r[dt]|bogf.{1,2}rt|utf.{1,2}r[dt]|udf.{1,2}rt|genomford|gjennomf.{1,2}rt|toteutunut|kirjattu|"
      "(zaksiegowan|zrealizowan|rozliczon|zakonczon)[aeoy]|zauctovano|provedeno|dokonceno|konyvelt|finalizat[a]?|"
      "succeeded|charged|deposited|credited|debited|filled|captured|delivered|final|normal|genehmigt|erfolgreich|durchgef.{0,2}hrt|aprobad[ao]|aprovad[ao]|efetivad[ao]|geaccepteerd|"
      "исполнено|выполнен[ао]?|успешно|проведен[ао]?|teljesitve|teostatud|teljesult|uskutecneno|tamamlandi"),
  [KASSA_WORDS_BALANCE] = WORD (BALANCE_WORDS),
  [KASSA_WORDS_BALANCE_ALONE] = ALL (
      "((" BALANCE_QUALIFIERS ") )*((anfangs|end|(ab)?schluss|er.{1,2}ffnungs|start|tages|zwischen|begin|"
      "eind)?saldo|kontostand|solde|balance|balans|likutis|atlikums|zustatek|zostatok|egyenleg|stanje|остаток)( (" BALANCE_QUALIFIERS
      "))*"),
  [KASSA_WORDS_OPENING] = WORD (OPENING_WORDS "|alt"),
  [KASSA_WORDS_AVAILABLE] = WORD ("available|verf.{0,2}gbar\\w*|disponible|disponibile|beschikbaar|dostepne"),
  [KASSA_WORDS_OTHER_BALANCE] = WORD (
      "average|avg|m[ae][xd]i[om]\\w*|minim\\w+|lowest|highest|moyen|durchschnitt\\w*|gemiddeld\\w*|points?|rewards?|miles|"
      "\\w*punkte\\w*|cash ?back|pending|vorgemerkt\\w*|vormerk\\w+|retenido|reserv\\w+|a venir|limit|interest"),
  [KASSA_WORDS_BEFORE] = WORD (OPENING_WORDS "|before|vor|voor|avant|antes|przed|fore?"),
  [KASSA_WORDS_SECTION_PENDING] =
      "^(?!.*\\b(no|not|keine?|ohne|without|incl\\w*|inkl\\w*|excl\\w*|and|und)\\b)(\\w+ ){0,4}"
      "(pending|upcoming|scheduled|vorgemerkte?|nicht gebuchte?|a venir|en attente|pendientes|in attesa|gereserveerde?)( \\w+){0,2}$",
  [KASSA_WORDS_TOTAL] = WORD (
      "\\w*totals?|sum|\\w*summe|gesamt\\w*|totaal|totale|totaux|totalt|suma|summa|razem|celkem|osszesen|yhteensa|i alt|ukupno|toplam|итого|всего"),
  [KASSA_WORDS_ACCOUNT] = WORD (ACCOUNT_WORDS "|konto ?(nummer|nr)|rekeningnummer|iban|rachunku|uctu"),
  [KASSA_WORDS_ACCOUNT_ALONE] =
      ALL ("iban|(account|konto|rekening|compte|cuenta|conto|conta) ?(number|nummer|nr|no)?"),
  [KASSA_WORDS_ACCOUNT_NAME] = ALL ("account name|konto ?(name|bezeichnung|navn|namn)|nom du compte"),
  [KASSA_WORDS_CURRENCY] =
      ALL ("currency|(konto)?w.{0,2}hrung|devise|divisa|moneda|moeda|valuta|waluta|munt|mena"),
  [KASSA_WORDS_CARD] =
      WORD ("card ?(member|holder)|credit card|kreditkarte\\w*|creditcard|carte de credit|"
            "card (no|number|ending|last (4|four))|last (4|four)( digits)? of card|karteninhaber"),
  [KASSA_WORDS_PAYMENT] =
      "pay(ment)?\\b|pymn?t|zahlung|ausgleich|einzug|paiement|pagamento|\\bpago\\b|betal(n)?ing",
  [KASSA_WORDS_CARD_PURCHASE] =
      "((?<!credit )card|contactless|pos) payment|paiement (par )?(carte|cb)|pagamento (pos|carta)|kartenzahlung",
  [KASSA_WORDS_CARD_PAYOFF] =
      "payment.* thank you|payment received|zahlung.* (erhalten|dank)|"
      "paiement.* (merci|recu)|pagamento (recebido|ricevuto)|pago (recibido|.*gracias)|betaling ontvangen|"
      "^(direct ?pay|autopay)\\b.* (balance|thank)|^thank you.* payment|payment.* thanks|ihre .*zahlung|votre paiement|uw betaling|pagamento (da |de )?fatura",
  [KASSA_WORDS_BALANCE_ROW] = ALL (
      "(open(ing)?|clos(e|ing)|beginning|ending|starting) balance|balance (brought|carried) forward|"
      "(anfangs|end|schluss|begin|eind)saldo|solde? (initial|final)|saldo (inicial|final|iniziale|finale)|"
      "(opening|initial|closing|final) ((ledger|available) )?balance|balance [bc] f(wd)?|(brought|carried) forward|s a l d o|"
      "saldo (do dia|anterior)|saldovortrag( .*)?|.{1,2}bertrag (aus |vom )?vormonat"),
  [KASSA_WORDS_TOTAL_ROW] =
      ALL ("((debit|credit) )?turnover|total (debits?|credits?|in|out|balance)|(grand |sub ?)total|"
           "(gesamt|zwischen)summe|summe( (soll|haben))?|apyvarta|apgrozijums|kaive|obroty|оборот"),
  [KASSA_WORDS_MONEY_IN] = WORD (
      SALARY_WORDS
      "|pension|dividend\\w*|interest (paid|earned|credit|payment)|^interest$|refund\\w*|"
      "cashback|r.{1,2}ckverg.{1,2}tung|innbetaling|reembolso|estorno|terugbetaling|income|einkommen|einnahmen?|revenus?|ingresos|inkomen|^(ach )?deposit|\\bsell|direct dep\\w*|(transfer|xfer|payment) from(?!.* to )|top ?up|incoming|rente|"
      "\\w*gutschrift\\w*|\\w*erstattung|\\w*eingang|einzahlung|(haben)?zinsen|kindergeld|remboursement|"
      "virement (recu|de)|interets crediteurs|ingreso|devolucion|accredito|rimborso|"
      "(credit|gross|net) interest|cr$|bgc|interest received|reimbursement|insattning|incasare|wp.yw"),
  [KASSA_WORDS_SALARY] = WORD (SALARY_WORDS),
  [KASSA_WORDS_RENT] = WORD ("rent|mortgage|miete|loyer|alquiler|affitto|huur|hyra|husleje|vuokra|czynsz"),
  [KASSA_WORDS_CENT_AMOUNT] =
      WORD ("fees?|\\w*geb.{0,2}hr(en)?|frais|tax|round ?ups?|cash ?back|verif\\w*|adjustment"),
  [KASSA_WORDS_PARTY_LABEL] = ALL (
      "beneficiar(y|io)?|beneficiaire|ordonator|ordenante|ordinante|terminal|merchant|payee|payer|recipient|"
      "sender|name|naam|\\w*empf.{0,2}nger|auftraggeber|odbiorca|nadawca|nazwa (odbiorcy|nadawcy)"),
  [KASSA_WORDS_SHOP] = WORD (SHOP_WORDS),
  [KASSA_WORDS_MONEY_OUT] = WORD (
      SHOP_WORDS
      "|fees?|direct debit|rent|subscription|netflix|spotify|lastschrift|miete|prelevement|loyer|alquiler|(dd|dr)$"),
  [KASSA_WORDS_EXCHANGE] =
      WORD ("exchanged?|forex|conver(ted|sion|sione)|fx|\\w*umtausch\\w*|\\w*umrechnung|w.{0,2}hrungswechsel|"
            "change|cambio|cambi|omgewisseld|wymiana|smena|vaxling|omrekening|valutaomrekening|conversao"),
  [KASSA_WORDS_BUY] = WORD (
      "buy|bought|purchase|reinvest(ment| shares)|savings? plan|\\w*(?<!ver)kauf|sparplan|(aan)?koop|achat|souscription|"
      "acquisto|compra|k[oø]p|kjøp|køb|osto|kupno|zakup|nakup|vetel|покупка"),
  [KASSA_WORDS_SELL] =
      WORD ("sell|sold|sale|redemption|\\w*verkauf|verkoop|vente|rachat|vendita|venta|venda|salj|salg|"
            "myynti|sprzedaz|prodej|eladas|продажа"),
  [KASSA_WORDS_TYPE_OUT] = WORD (
      "debit|dr|out|outgoing|outflow|expenses?|spend|sent|send|withdraw(al|n)?|wdl|purchase|pos|atm|fees?|charges?|"
      "commission|tax(es)?|withholding|bill ?pay(ment)?|card (transaction|spend)|transfer to|investment|"
      "ausgabe|auszahlung|abbuchung|belastung|\\w*lastschrift|kartenzahlung|\\w*geb.{0,2}hr(en)?|\\w*steuern?|entnahme|"
      "retrait|depense|frais|prelevement|opname|onttrekking|uitgave|incasso|retirada|retiro|gasto|cargo|comision|compra|"
      "prelievo|addebito|uscita|saque|despesa|debito|uttag|kortkop|avgift|wyp.ata|op.ata|vyber|poplatek"),
  [KASSA_WORDS_TYPE_IN] = WORD (
      "credit(?! (card|transfer))|cr|in$|incoming|inflow|income|received?|(?<!security )deposit|dep|top ?up|funding|dividend\\w*|"
      "distribution|coupon|salary|payroll|cash ?back|rewards?|bonus|interest (earned|from)|transfer from|"
      "einnahme|einzahlung|einlage|\\w*gutschrift|\\w*eingang|aussch.{0,2}ttung|gehalt|versement|depot|recette|revenu|"
      "storting|inleg|inkomst(en)?|ingreso|abono|deposito|versamento|accredito|entrata|receita|credito|insattning|"
      "utdelning|utbytte|udbytte|wp.ata|dywidenda|vklad"),
  [KASSA_WORDS_REFUND] = WORD (
      "refund(ed)?|^((purchase|merchandise|pos) )?return$|\\w*erstattung|remboursement|rimborso|reembolso|terugbetaling"),
  [KASSA_WORDS_REVERSAL] =
      WORD ("revers(al|ed)|adjust(ment)?|correction|cancel\\w*|returned|recalled|storn\\w*|korrektur"),
  [KASSA_WORDS_INTEREST] =
      WORD ("interest|zins(en)?|interets?|rente|interessi|intereses|juros|ranta|odsetki"),
  [KASSA_WORDS_CHARGE] = "\\b(dividend|deposit|top ?up|interest) (fee|tax|charge)$|\\b(tax|fee) on\\b",
  [KASSA_WORDS_US_BANKING] = WORD ("check (number|no|num)|^check$|checking|ach|zelle|usd"),
  [KASSA_WORDS_COMMONWEALTH_BANKING] =
      WORD ("cheque|(money|paid) (in|out)|sort code|bsb|narration|particulars|eftpos"),
  [KASSA_WORDS_WITH_FEES] = "\\b(incl\\w*( of)?|net of) fees?",
  [KASSA_WORDS_WITHOUT_FEES] = "\\b(excl\\w*( of)?|before) fees?",
  [KASSA_WORDS_BILLED] = WORD ("account|home|card|base|native|buchung\\w*|konto\\w*"),
  [KASSA_WORDS_OWN_CURRENCY] = ALL (
      "(iso )?currency (iso )?code|(account|billing|settlement) (currency|ccy)( code)?|devise du compte|valuta rekening"),
  [KASSA_WORDS_BOOKED_FLAG] = ALL (
      "(is )?(settled|posted|booked|completed|gebucht|geboekt|zauctovano|contabilizz(ato|azione)|contabilizado|comptabilisee?|bo[kg]f.{1,2}r[dt]|zaksiegowan[aeo])"),
  [KASSA_WORDS_PAYMENTS_COLUMN] = ALL ("payments?"),
  [KASSA_WORDS_PAYMENT_METHOD] = ALL (
      "(payment|pay|card) (method|mode|type)|method|card|(card|account) name|account type|paid (with|by)|forma de pag\\w+"),
  [KASSA_WORDS_TYPE_DECLINED] =
      "^(?!.*\\b(fee|charge|refund|revers))(.* )?(declined|failed|rejected|abgelehnt)\\b",
  [KASSA_WORDS_TYPE_HOLD] =
      "^(?!.*\\bpre authori)(.* )?(authori[sz]ation|pending)\\b|^(reserved|reserver(t|et|at|ad)|reserviert|vorgemerkt|gereserveerd)$",
  [KASSA_WORDS_TYPE_DOUBTFUL] = "^(?!.*\\b(fee|debit|payment)\\b).*" WORD (
      "authori[sz]ation|autorisierung|autorisation|autorisatie|autorizzazione|autorizacion|autorizacao|autoryzacja") "|^(order|(invoice|request) (sent|received))$|^(bitcoin|btc|crypto) (withdrawal|deposit|transfer)$",
  [KASSA_WORDS_MEMO] = ALL ("memo|promemoria|nota"),
  [KASSA_WORDS_HOLD_SUFFIX] = "\\b(pending|reserved|reserver(t|et|ad)) transa[ck]\\w+$",
  [KASSA_WORDS_WALLET_BALANCE] =
      "^(\\w+ ){0,2}(balance|\\w*guthaben)$|^(solde|saldo)( \\w+){0,2}$|^your cash$",
  [KASSA_WORDS_LINKED_ACCOUNT] =
      "\\b(visa|master ?card|amex|discover|\\w*card|\\w*karte|carte|bank|checking|debit|credit)\\b.*[0-9]{4}$",
  [KASSA_WORDS_FUNDING_SOURCE] =
      ALL ("(funding|payment) source|source of funds|funded (by|from)|paid (from|with)|zahlungsquelle"),
  [KASSA_WORDS_DESTINATION] = WORD ("destination|target|to"),
  [KASSA_WORDS_REFUNDED] = ALL ("refunded"),
  [KASSA_WORDS_HOLD] = WORD ("hold|einbehaltung|reservierung|retencion|blocage"),
  [KASSA_WORDS_SOURCE_AMOUNT] = "^source amount",
  [KASSA_WORDS_TARGET_AMOUNT] = "^(target|destination) amount",
  [KASSA_WORDS_TARGET_CURRENCY] = "^(target|destination) currency",
  [KASSA_WORDS_STATEMENT_CREDIT] = "\\bcredit$",
  [KASSA_WORDS_TRUE] = ALL ("true|yes|y|1|ja?|oui|wahr|ano|si|sim|tak|kylla|igen"),
  [KASSA_WORDS_NET] = WORD ("net|netto"),
  [KASSA_WORDS_GRAND_TOTAL] = "^total( (amount|[a-z]{3}))?$",
  [KASSA_WORDS_ENGLISH_DATE] = "date|time|day|posted|created",
  [KASSA_WORDS_ENGLISH_BALANCE] = WORD ("balance|bal"),
  [KASSA_WORDS_ACTION] = ALL (
      "action|side|way|activity|event|buy sell|direction|operation|operacion|operazione|transactions?|transaktion(en)?|"
      "transactie|kind|trans code|aktion|movimiento"),
  [KASSA_WORDS_SECURITY_NAME] =
      ALL ("(security|instrument|fund|asset|investment)( name| isin)?|wertpapier|valor|title|product"),
  [KASSA_WORDS_PAYMENT_KIND] = "^(" PAYMENT_KIND_WORDS ")( (" PAYMENT_KIND_WORDS "))*$",
  [KASSA_WORDS_SECURITY] = WORD (SECURITY_WORDS),
  [KASSA_WORDS_QUANTITY] = "^(?!.*exchange).*" WORD (QUANTITY_WORDS),
  [KASSA_WORDS_UNIT_PRICE] = "^(?!.*(wechsel|devisen|valuta|currency|total)).*" WORD (UNIT_PRICE_WORDS),
  [KASSA_WORDS_UNIT] =
      ALL ("(base )?(currency|asset|coin|token)( code)?|ccy|w.{0,2}hrung|devise|moneda|moeda"),
  [KASSA_WORDS_CENTS] = WORD ("cents|in cent|minor units?|pence|centimes|centesimi|centimos|centen"),
  [KASSA_WORDS_COST] =
      WORD ("costs?|price|spent|kosten|preis|cout|prix|coste|precio|costo|prezzo|prijs|kostnad"),
  [KASSA_WORDS_CARD_DETAIL] = WORD (
      "mcc|^merchant( name)?$|merchant (category|city|country)|appears on your statement|card used|name on card|kortinnehav\\w+|kaarthouder"),
  [KASSA_WORDS_TAX] = WORD ("tax(es)?|\\w*steuern?|impots?|impuestos?|imposte|belasting"),
  [KASSA_WORDS_ORIGINAL] = "foreign|\\borig|\\butl(andskt)?\\b|ursprung|fremdw|\\blocal\\b|\\boorspr",
  [KASSA_WORDS_PENDING_FLAG] = ALL ("(is )?(" PENDING_WORDS "|planned|vormerkbuchung)"),
  [KASSA_WORDS_FAILURE_FLAG] = ALL (
      "(is )?(deleted|declined|failed|cancell?ed|rejected)|(decline|failure|rejection|cancell?ation) (reason|code)"),
  [KASSA_WORDS_FALSE] = ALL ("false|no|n|0|none|n a|nein|non|falsch|ne[eijm]?|nie|nao|ei"),
  [KASSA_WORDS_BALANCE_LABEL] = "^(\\w*saldo|solde|kontostand|balance (from|of|on))\\b|\\b(" BALANCE_WORDS
                                ")( (" BALANCE_QUALIFIERS "))*$",
  [KASSA_WORDS_TOTAL_LABEL] =
      "\\b((sub)?totals?|\\w*summe|totaal|totale)$|^((sub)?totals?|summe|totaal|totale) (for|of|du|de|des|fur|[0-9]+|"
      "(jan|feb|fev|mar|apr|avr|ma[iy]|ju[nil]|aug|aout|sep|o[ck]t|nov|de[cz])\\w*$)",
  [KASSA_WORDS_BARE_BALANCE] = ALL ("balance( [0-9]{1,3})?"),
  [KASSA_WORDS_BALANCE_SHOP] = "^(new )?balance\\b(?! (from|of|on)\\b)",
  [KASSA_WORDS_HOLD_TEXT] =
      "^((pending|vorgemerkt|reserverat|reservert|reserveret|skyddat) (belopp|bel.{1,2}[pb]|amount|betrag|transaction|card|(debit|credit) card|purchase|kortkop)|"
      "reservation kortkop|pending$)",
  [KASSA_WORDS_HOLDER] = WORD (
      "(card ?)?member|(card|account) ?holder|owner|\\w*inhaber\\w*|(kaart|rekening|pas)?houder|\\w*innehav\\w+|titulaire|tit[uo]lare?|"
      "(account|card|customer|client|employee|user|goal|plan|portfolio) name|name on card"),
  [KASSA_WORDS_PLAIN_NAME] = ALL ("((full|first|last) )?name|naam|nom|navn|namn|nazwa|nazev"),
  [KASSA_WORDS_PURCHASE_DATE] =
      "(trans(action)?|purchase|started) date|date of (transaction|purchase)|(beleg|kauf|transaktions|transactie|kop)datum|"
      "einkaufs ?datum|дата (совершения )?операции|^umsatz(tag|datum| vom)|date (d achat|de transaction)|data (di )?(operazione|transazione|transakcji)|fecha (de )?(operacion|compra)",
  [KASSA_WORDS_ATTRIBUTE] = WORD (
      "area|location|place|locality|street|region|phone|reference|ref|logo|website|type|group|changed|institution|"
      "author|period[eo]?|\\w*periode|zeitraum|tags?|labels?|icon|colou?r|accounts|secteur|sector|branche?"),
  [KASSA_WORDS_PARTY_NAME] = "^(?!.*institution).*" WORD (
      "\\w*name|\\w*naam|nom|\\w*navn|\\w*namn|nazwa|nazev|jmeno|nome|nombre|nimi|nev|elnevezese"),
  [KASSA_WORDS_COUNTERPARTY] = WORD (
      "gegen\\w+|tegen\\w+|counter ?\\w+|partner\\w*|proti\\w+|mot(part|konto)\\w*|contr[aeo]part\\w+|kontrahent\\w*|mottaker\\w*|mottagar\\w*|modtager\\w*"),
  [KASSA_WORDS_SORT_CODE] = "sort ?code",
  [KASSA_WORDS_CARD_OR_TYPE] = "card|karte|carte|\\btype?\\b|\\bart\\b|recipient|payee|beneficiar",
  [KASSA_WORDS_SURCHARGE] = WORD (
      "vat|mw ?st|ust|mehrwertsteuer|btw|tva|iva|moms|mva|alv|dph|afa|[gh]st|sales tax|tips?|gratuity|trinkgeld|shipping|versand\\w*"),
  [KASSA_WORDS_EXCHANGE_RATE] = ALL (
      "((exchange|fx|conversion|currency) )?rate|(wechsel|umrechnungs)?kurs|(wissel)?koers|taux( de change)?|cambio"),
  [KASSA_WORDS_FAILURE_DATE] = ALL (
      "(rejection|rejected|declined?|cancell?ation) date|date (rejected|declined|de rejet)|data odrzucenia|fecha de rechazo"),
  [KASSA_WORDS_CREDIT_LIMIT] =
      "available (credit|limit|to spend)|credit (available|disponible)|(limite|credito) disponi",
  [KASSA_WORDS_COMPLETED] = ALL (
      "booked|posted|completed?|settled|executed|processed|success(ful)?|succeeded|approved|gebucht|ausgef.{0,2}hrt|"
      "abgeschlossen|erfolgreich|comptabilisee?|(contabilizad|completad)[ao]|(contabilizzat|eseguit)[ao]|voltooid|geboekt|bokf.{1,2}r[dt]"),
  [KASSA_WORDS_OWN_ACCOUNT] = "^x+ ?[0-9]{4}$|^(?!expenses|income).*" WORD (
      "checking|chequing|savings?|current|joint|credit card|visa|mastercard|amex|cash|wallet|giro|assets|bank|kasse|\\w*konto|tagesgeld|compte|livret|"
      "cuenta|conto|conta|\\w*rekening"),
  [KASSA_WORDS_LEDGER_CATEGORY] =
      "^(" EXPENSE_ACCOUNT_WORDS "|income|revenues?|equity|einnahmen|ertrage) \\w",
  [KASSA_WORDS_SPLIT_PARENT] = ALL ("(split )?parent( transaction)?"),
  [KASSA_WORDS_TRANSFER_SIDE] = "^(from|source|to|destination|target) account$",
  [KASSA_WORDS_LEDGER_EXPENSE] = "^(" EXPENSE_ACCOUNT_WORDS ") ",
  [KASSA_WORDS_DEBIT_ACCOUNT] =
      SIDE_ACCOUNT ("debit(ed?|o)?|debet|dr|soll|debe|dare|wn") "|^(to|destination|target) account$",
  [KASSA_WORDS_CREDIT_ACCOUNT] =
      SIDE_ACCOUNT ("credit(ed?|o)?|kredit|cr|haben|haber|avere|ma") "|^(from|source) account$",
  [KASSA_WORDS_CARRY_FORWARD] = ALL (
      "(.{1,2}bertrag|vortrag|carr(y|ied) ?(over|forward)|[bc] f(wd)?|report|(report )?a nouveau|riporto|suma (anterior|y sigue)|"
      "overdracht|overgebracht|z przeniesienia|athozat)"
      "( (aus|vo[nm]|de[mr]?|from|du|last|previous|prior|month|year|page|vorjahr|vormonat|seite|blatt|[0-9]+|"
      "(jan|feb|fev|mar|apr|avr|ma[iy]|ju[nil]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}))*"),
  [KASSA_WORDS_REVERSAL_FLAG] =
      ALL ("(is )?(reversal|rvsl|storno|stornobuchung|stornierung|extourne|estorno|" REVERSED_WORDS
           ") ?(flag|ind(icator)?|kennzeichen|kz)?"),
  [KASSA_WORDS_REVERSED_FLAG] = WORD (REVERSED_WORDS),
  [KASSA_WORDS_CREATION_DATE] = WORD (
      "created?|creation|inserted|entered|recorded|erstell\\w+|erfass\\w+|angelegt|cree|creacion|creazione|criacao|aangemaakt|aanmaak\\w+|skapad"),
  [KASSA_WORDS_EVENT_DATE] = WORD (
      "occurred|happened|incurred|spent|paid|purchased?|transacted|transaction|expense|payment|effective|executed|made"),
  [KASSA_WORDS_BATCH] =
      WORD ("split|batch|collective|sammel\\w+|ordre (collectif|groupe)|ordine collettivo|verzamel\\w+"),
  [KASSA_WORDS_SECTION_OUT] =
      "^((atm|card|debit|electronic|other|and) )*(" OUT_WORDS "|purchases|checks paid|service fees)\\b",
  [KASSA_WORDS_SECTION_IN] = "^((electronic|other|payments|and) )*(" IN_WORDS ")\\b",
  [KASSA_WORDS_BANK] = "ban[ckq]",
  [KASSA_WORDS_PAYER_ONLY] =
      "^(?!.*" WORD (PAYEE_WORDS "|odbiorcy|to|merchant|partner|counter ?party") ").*" WORD (
          PAYER_WORDS "|nadawcy|maksajan|platitela"),
  [KASSA_WORDS_DESCRIPTION] = WORD ("\\w*te(x|ks)t[ei]?|testo|texto|\\w*details?|\\w*desc\\w+|libelle"),
  [KASSA_WORDS_STATEMENT_DATE] = WORD (
      "statement|import(ed)?|added|updated|modified|synced|period\\w*|perioad\\w*|export\\w*|download\\w*|generated|printed|report|valuation|extras\\w*|"
      "auszug\\w*|releve|extracto|estratto|afschrift\\w*|wyciagu|vypisu"),
  [KASSA_WORDS_INCOME_FLAG] = ALL ("(is )?(income|credit|incoming|deposit)"),
  [KASSA_WORDS_NO_MONEY] = WORD (
      "\\w*punkte|punt(i|os|en)|pontos|poang|meilen|cash ?back|rewards?|latitude|longitude|lat|lon|lng"),
  [KASSA_WORDS_PRODUCT] = ALL (
      "product|produ[ck]?to?|produit|prodotto|pocket|wallet|sub ?account|unterkonto|account type|funding source"),
};

gboolean
kassa_words_match_pattern (GRegex **cache, const char *pattern, const char *text)
{
  if (g_once_init_enter_pointer (cache))
    g_once_init_leave_pointer (cache, g_regex_new (pattern, G_REGEX_NO_AUTO_CAPTURE, 0, NULL));
  return g_regex_match (*cache, text, 0, NULL);
}

char *
kassa_words_normalize (const char *text)
{
  g_autofree char *folded = kassa_text_fold_for_search (strlen (text) > MAX_LABEL_BYTES ? "" : text);

  for (char *p = folded, *next; *p != '\0'; p = next)
    {
      next = g_utf8_next_char (p);
      if (!g_unichar_isalnum (g_utf8_get_char (p)))
        memset (p, ' ', next - p);
    }
  return kassa_text_collapse_spaces (folded);
}

gboolean
kassa_words_match_normalized (KassaWords words, const char *text)
{
  static GRegex *regexes[KASSA_N_WORDS];

  return kassa_words_match_pattern (&regexes[words], word_patterns[words], text);
}

gboolean
kassa_words_match (KassaWords words, const char *text)
{
  g_autofree char *normalized = *text != '\0' ? kassa_words_normalize (text) : NULL;

  return normalized && kassa_words_match_normalized (words, normalized);
}

int
kassa_words_get_sign (const char *text)
{
  /* Spares the regular expressions for most descriptions. */
  if (strpbrk (text, G_CSET_DIGITS))
    return 0;
  if (g_str_equal (text, "-") || kassa_words_match (KASSA_WORDS_DEBIT, text))
    return -1;
  return g_str_equal (text, "+") || kassa_words_match (KASSA_WORDS_CREDIT, text);
}

char *
kassa_words_normalize_identifier (const char *text)
{
  g_autoptr (GString) spaced = g_string_new (NULL);

  for (const char *p = text; *p != '\0' && spaced->len <= MAX_LABEL_BYTES; p++)
    {
      if (p > text && g_ascii_isupper (*p) && g_ascii_islower (p[-1]))
        g_string_append_c (spaced, ' ');
      g_string_append_c (spaced, *p);
    }
  return kassa_words_normalize (spaced->str);
}

gboolean
kassa_words_match_identifier (KassaWords words, const char *text)
{
  g_autofree char *normalized = kassa_words_normalize_identifier (text);

  return kassa_words_match_normalized (words, normalized);
}
