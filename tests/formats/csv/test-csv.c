#include "kassa-test-reading.h"

/* The usual result: two bookings, which most files below spell in some way. */
#define USUAL "20240314 -1234.50 Bakery|20240315 20.00 Café"

#define FUNDED_BY_CARD                                                                                       \
  "Date,Payee,Amount,Paid from\n2024-03-14,A,-5.00,Wallet balance\n2024-03-15,B,-7.00,Visa Debit 4410\n"
#define SOURCE_AND_TARGET                                                                                      \
  "Date,Direction,Payee,Source fee,Source amount (after fees),Source currency,Target amount,Target currency\n" \
  "2024-03-14,OUT,A,0.40,12.00,EUR,10.00,GBP\n2024-03-15,IN,B,,75.00,GBP,90.00,EUR\n"
#define INTEGERS "Date,Payee,Amount\n2024-03-14,A,-1250\n2024-03-15,B,-399\n"
#define MORE_INTEGERS "2024-03-16,C,-475\n2024-03-17,D,-2318\n2024-03-18,E,-905\n"
#define CONFLICTING_SIGNS                                                                                    \
  "Date,Payee,Amount,D/C\n2024-03-14,A,-5.00,D\n2024-03-15,B,7.00,D\n2024-03-16,E,-1.00,C\n2024-03-17,F,2.00,C\n"

#define CARRY_FORWARD                                                                                        \
  "Datum;Text;Betrag\n01.03.2024;Übertrag;-115,30\n14.03.2024;A;-5,00\n15.03.2024;B;-7,00\n"
#define REVERSAL_FLAGS "Datum;Text;Betrag;S/H;Storno\n14.03.2024;A;5,00;S;\n15.03.2024;B;7,00;S;N\n"
#define MIXED_DEBITS                                                                                         \
  "Date,Payee,Withdrawals,Deposits\n2024-03-14,A,-5.00,\n2024-03-15,B,7.00,\n2024-03-16,C,,20.00\n"
#define MONTHLY_DATES "Date,Payee,Amount\n03/01/2024,A,-5.00\n03/04/2024,A,-5.00\n20/03/2024,E,-1.00\n"
#define TWO_DATES "Booking date,Value date,Payee,Amount,Balance\n"

/* clang-format off */
static const Reading readings[] = {
  { "plain", "Date,Payee,Amount\n2024-03-14,Bakery,-1234.50\n2024-03-15,Café,20\n", USUAL },
  { "carry-forward-skipped", CARRY_FORWARD, "20240314 -5.00 A|20240315 -7.00 B|skipped 2|warning", { .unknown_states = KASSA_UNKNOWN_STATES_SKIP } },
  { "carry-forward-without-amount", "Date,Text,Amount,Balance\n2024-03-01,Carried over,,50\n2024-03-14,A,-5.00,45\n", "20240314 -5.00 A|=45.00|skipped 2" },
  { "transfer-named-like-carry-forward", "Datum;Text;Betrag;Saldo\n01.03.2024;Übertrag;-20,00;80,00\n14.03.2024;A;-5,00;75,00\n",
    "20240301 -20.00 Übertrag|20240314 -5.00 A|=75.00" },
  { "reversal-with-original-direction", REVERSAL_FLAGS "16.03.2024;B;7,00;S;J\n", "20240314 -5.00 A|20240315 -7.00 B|20240316 7.00 B" },
  { "reversal-with-true-direction", REVERSAL_FLAGS "16.03.2024;B;7,00;H;J\n", "20240314 -5.00 A|20240315 -7.00 B|20240316 7.00 B" },
  { "reversal-by-balance", "Date,Payee,Amount,Reversal,Balance\n2024-03-14,A,-5.00,N,45.00\n2024-03-15,B,-7.00,Y,52.00\n",
    "20240314 -5.00 A|20240315 7.00 B|=52.00" },
  { "mixed-debit-signs-given", MIXED_DEBITS, "20240314 -5.00 A|20240315 -7.00 B|20240316 20.00 C", { .unsigned_amounts = KASSA_UNSIGNED_OUT } },
  { "mixed-debit-signs-by-balance", "Date,Payee,Debit,Credit,Balance\n2024-03-13,A,,9.00,50.00\n2024-03-14,B,-5.00,,45.00\n2024-03-15,E,7.00,,38.00\n",
    "20240313 9.00 A|20240314 -5.00 B|20240315 -7.00 E|=38.00" },
  { "available-credit-or-balance", "Date;Libellé;Montant;Disponible\n14/03/2024;A;-5,00;995,00\n15/03/2024;B;-7,00;988,00\n",
    "20240314 -5.00 A|20240315 -7.00 B|warning" },
  { "creation-date-beside-event-date", "created_at,occurred_on,payee,amount\n2024-05-01 10:00,2024-03-14,A,-5.00\n2024-05-02 10:00,2024-03-15,B,-7.00\n",
    "20240314 -5.00 A|20240315 -7.00 B" },
  { "creation-date-after-unknown-date", "Erstellungsdatum;Wann;Name;Betrag\n01.05.2024;14.03.2024;A;-5,00\n02.05.2024;15.03.2024;B;-7,00\n",
    "20240314 -5.00 A|20240315 -7.00 B" },
  { "creation-date-before-payout", "created,arrives,payee,amount\n2024-03-14,2024-03-20,A,-5.00\n", "20240314 -5.00 A" },
  { "ledger-account-names", "Date,Description,Debit Account,Credit Account,Amount\n2024-03-14,A,Food,Bank,5.00\n2024-03-15,B,Bank,Work,20.00\n2024-03-16,E,Car,Bank,7.00\n",
    "20240314 -5.00 A|20240315 20.00 B|20240316 -7.00 E" },
  { "ledger-account-codes", "Datum;Text;Soll;Haben;Betrag\n14.03.2024;A;4650;1200;5,00\n15.03.2024;B;1200;8400;20,00\n16.03.2024;E;4530;1200;7,00\n",
    "20240314 -5.00 A|20240315 20.00 B|20240316 -7.00 E" },
  { "bank-debit-and-credit-accounts", "Date,Payee,Debit account,Credit account,Amount\n2024-03-14,A,11112222,33334444,5.00\n2024-03-15,B,11112222,55556666,7.00\n",
    "20240314 -5.00 A|20240315 -7.00 B" },
  { "ledger-postings", "Date,Description,Account,Amount\n2024-03-14,A,Assets:Bank,-5.00\n2024-03-14,A,Expenses:Food,3.00\n2024-03-14,A,Expenses:Car,2.00\n",
    "Assets:Bank|20240314 -5.00 A|skipped 3|skipped 4|warning" },
  { "ledger-postings-in-two-columns", "Date,Description,Account,Debit,Credit\n2024-03-14,A,Expenses:Food,5.00,\n2024-03-14,A,Assets:Bank,,5.00\n",
    "Assets:Bank|20240314 -5.00 A|skipped 2|warning" },
  { "partly-swapped-dates", "Date,Payee,Amount\n2024-04-03,A,-5.00\n14/03/2024,B,-7.00\n20/03/2024,E,-1.00\n",
    "20240304 -5.00 A|20240314 -7.00 B|20240320 -1.00 E|warning" },
  { "partly-swapped-dates-in-one-spelling", "Date,Payee,Amount\n03/04/2024,A,-5.00\n03/07/2024,B,-7.00\n03/08/2024,F,-2.00\n03/11/2024,G,-3.00\n20/03/2024,E,-1.00\n",
    "20240304 -5.00 A|20240307 -7.00 B|20240308 -2.00 F|20240311 -3.00 G|20240320 -1.00 E|warning" },
  { "monthly-dates-confirmed", MONTHLY_DATES, "20240103 -5.00 A|20240320 -1.00 E|20240403 -5.00 A", { .date_order = KASSA_DATE_ORDER_DMY } },
  { "ledger-with-two-amounts", "Date,Text,Debit Account,Debit Amount,Credit Account,Credit Amount\n2024-03-14,A,Food,5.00,Bank,5.00\n2024-03-15,B,Bank,20.00,Work,20.00\n",
    "20240314 -5.00 A|20240315 20.00 B" },
  { "ledger-with-negative-amount", "Date,Text,Sollkonto,Habenkonto,Amount\n2024-03-14,A,4650,1200,5.00\n2024-03-15,B,4530,1200,7.00\n2024-03-16,E,4530,1200,-3.00\n",
    "20240314 -5.00 A|20240315 -7.00 B|20240316 3.00 E" },
  { "from-and-to-accounts", "Date,Text,From Account,To Account,Amount\n2024-03-14,A,Bank,Food,5.00\n2024-03-15,B,Bank,Car,7.00\n2024-03-16,E,Work,Bank,20.00\n",
    "20240314 -5.00 A|20240315 -7.00 B|20240316 20.00 E" },
  { "balance-without-booking-date", TWO_DATES "2024-03-14,2024-03-14,A,-5.00,45.00\n,2024-03-15,B,-7.00,38.00\n", "20240314 -5.00 A|20240315 -7.00 B|=38.00" },
  { "repeated-balance-without-booking-date", TWO_DATES "2024-03-14,2024-03-14,A,-5.00,45.00\n,2024-03-15,B,-7.00,45.00\n",
    "20240314 -5.00 A|=45.00|skipped 3|warning" },
  { "split-parent", "Date,Payee,Split Type,Amount\n2024-03-14,A,Parent,-12.00\n2024-03-14,B,Split,-5.00\n2024-03-14,E,Split,-7.00\n",
    "20240314 -5.00 B|20240314 -7.00 E|skipped 2|warning" },
  { "newest-first", "DATE\tPAYEE\tAMOUNT\r\r15/03/2024\tCafé\t20\r14/03/2024\tBakery\t-1,234.50", USUAL },
  { "month-first", "Date|Name|Amount\n3/14/24|Bakery|(1,234.50)\n3/15/24|Café|20.00\n", USUAL },
  { "title-and-footer",
    "Musterbank\nIBAN;DE00 1111 2222 3333 4444 55\nZeitraum;01.03.2024;31.03.2024\nAlter Kontostand;2.000,00 EUR\n;;\n"
    "Wertstellung;Buchungstag;Empfänger;Umsatz;\n13.03.24;14.03.24;Bakery;1.234,50;S\n\n"
    "16.03.24;15.03.24;Café;20,00;H\nSumme;;;-1.214,50\nAlle Angaben ohne Gewähr\n",
    "DE00 1111 2222 3333 4444 55|EUR|" USUAL "|=785.50|skipped 10" },
  { "two-columns", "Fecha;Concepto;Cargo;Abono\n14/03/2024;Bakery;1.234,50;\n15/03/2024;Café;;20,00\n", USUAL },
  { "one-side-named", "Date,Payee,Paid out,Arian\n2024-03-14,Bakery,1234.50,\n2024-03-15,Café,,20\n", USUAL },
  { "two-signed-columns", "Date;Libellé;Débit;Crédit\n14/03/2024;Bakery;-1 234,50;\n15/03/2024;Café;;+20\n", USUAL },
  { "direction-words", "Datum,Naam,Af Bij,Bedrag\n20240314,Bakery,Af,\"1234,50\"\n20240315,Café,Bij,\"20,00\"\n", USUAL },
  { "only-credit-marked", "Date,Details,Amount\n14 Mar 2024,Bakery,1234.50\n15 Mar 2024,Café,20.00 CR\n", USUAL },
  { "no-header", "14.03.2024;4711;Bakery;-1234,50\n15.03.2024;4712;Café;20,00\n", USUAL },
  { "unknown-language", "Dyddiad,Disgrifiad,Swm\n2024-03-14,Bakery,-1234.50\n2024-03-15,Café,20.00\n", USUAL },
  { "no-header-money-in-first", "2024-03-14,Bakery,,1234.50,100.00\n2024-03-15,Café,20.00,,120.00\n", USUAL "|=120.00" },
  { "balance-before", "2024-03-14,Bakery,2000.00,-1234.50\n2024-03-15,Café,765.50,20.00\n", USUAL "|=785.50" },
  { "balance-owed", "Date,Payee,Debit,Credit,Balance\n2024-03-14,Bakery,1234.50,,1300\n2024-03-15,Café,,20,1280\n",
    USUAL "|=-1280.00" },
  { "balance-broken", "Date,Payee,Amount,Balance\n2024-03-14,Bakery,-1234.50,10\n2024-03-15,Café,20,99\n",
    USUAL "|=99.00|warning" },
  { "balance-orders-a-day", "Date,Payee,Amount,Balance\n2024-03-14,B,-2,7\n2024-03-14,A,-1,9\n",
    "20240314 -1.00 A|20240314 -2.00 B|=7.00" },
  { "balance-gives-signs",
    "Date,Payee,Amount,Balance\n2024-03-13,Opening balance,,50\n2024-03-14,A,5,45\n2024-03-15,B,7,52\n2024-03-16,C,2,50\n",
    "20240314 -5.00 A|20240315 7.00 B|20240316 -2.00 C|=50.00|skipped 2" },
  { "fee-on-top", "Date,Payee,Amount,Fee,Balance\n2024-03-14,A,-5,0,45\n2024-03-15,B,-10,0.50,34.50\n",
    "20240314 -5.00 A|20240315 -10.50 B|=34.50" },
  { "card-payoff", "Date,Description,Amount\n2024-03-14,A,5\n2024-03-15,B,7\n2024-03-16,PAYMENT THANK YOU,-9\n",
    "20240314 -5.00 A|20240315 -7.00 B|20240316 9.00 PAYMENT THANK YOU|warning" },
  { "card-payoff-in-portuguese", "date,title,amount\n2024-03-14,A,5\n2024-03-15,B,7\n2024-03-16,Pagamento recebido,-9\n",
    "20240314 -5.00 A|20240315 -7.00 B|20240316 9.00 Pagamento recebido|warning" },
  { "card-without-header", "2024-03-14,Bakery,5.00,,105.00\n2024-03-15,PAYMENT THANK YOU,,9.00,96.00\n2024-03-16,Café,7.00,,103.00\n",
    "20240314 -5.00 Bakery|20240315 9.00 PAYMENT THANK YOU|20240316 -7.00 Café|=-103.00|warning" },
  { "booked-balance", "Bokföringsdag,Beskrivning,Belopp,Bokfört saldo\n2024-03-14,Bakery,-1234.50,100\n2024-03-15,Café,20,120\n",
    USUAL "|=120.00" },
  { "from-and-to", "Date,Note,From,To,Amount\n2024-03-14,Cake,Me,Bakery,-1234.50\n2024-03-15,Tip,Café,Me,+20\n", USUAL },
  { "structured-text", "Date;Description;Amount\n2024-03-14;/TRTP/SEPA/NAME/Bakery/REMI/Cake;-1234.50\n"
    "2024-03-15;'Café DES:PAYROLL ID:7;20\n", USUAL },
  { "pending", "Date,Payee,Amount,Status\n2024-03-14,Bakery,-1234.50,Booked\n2024-03-15,Café,20,Booked\n"
    "2024-03-16,A,-1,Pending\nPending,B,-2,\n2024-03-16,C,-3,Declined\n", USUAL "|skipped 4|skipped 5|skipped 6|warning|warning" },
  { "text-is-no-status", "Date,Payee,Amount,Info\n2024-03-14,A,-5,Processing fee\n", "20240314 -5.00 A" },
  { "payee-is-no-direction", "Date,Payee,Amount\n2024-03-14,Refund,-5\n2024-03-15,Bakery,-7\n", "20240314 -5.00 Refund|20240315 -7.00 Bakery" },
  { "short-last-row", "14/03/2024;-1234,5;Bakery;;0\n15/03/2024;20;Café;;0\n31/03/2024;785,5\n", USUAL "|skipped 3|warning" },
  { "own-account-never-changes", "Date,Payee,IBAN,Amount\n2024-03-14,Bakery,NL00TEST0123456789,-1234.50\n"
    "2024-03-15,Café,NL00TEST0123456789,20\n", "NL00TEST0123456789|" USUAL },
  { "repeated-header", "Date,Payee,Amount\n2024-03-14,Bakery,-1234.50\nDate,Payee,Amount\n2024-03-15,Café,20\n", USUAL },
  { "shops-named-like-summaries", "Date,Payee,Amount\n2024-03-14,New Balance,-5\n2024-03-15,Total,-7\n",
    "20240314 -5.00 New Balance|20240315 -7.00 Total" },
  { "quotes", "Date,Payee,Amount\n2024-03-14,\"A, \"\"B\"\"\nC\",-5\n2024-03-15,12\" pizza,-7\n",
    "20240314 -5.00 A, \"B\" C|20240315 -7.00 12\" pizza" },
  { "thousands-by-column", "Date;Payee;Amount\n2024-03-14;A;-1.000\n2024-03-15;B;2,50\n", "20240314 -1000.00 A|20240315 2.50 B" },
  { "order-from-value-date", "Date,Value date,Payee,Amount\n03/12/2024,03/13/2024,A,-5\n", "20240312 -5.00 A" },
  { "several-accounts", "Account,Date,Payee,Amount,Currency\nMain,2024-03-14,A,-5,EUR\nTrip,2024-03-15,B,-7,USD\n",
    "Main|EUR|20240314 -5.00 A|Trip|USD|20240315 -7.00 B" },
  { "payee-account-is-not-own", "Date,Payee,IBAN,Amount\n2024-03-14,A,DE00111122223333444455,-5\n", "20240314 -5.00 A" },
  { "one-decimal-among-two", "Date,Payee,Amount\n2024-03-14,A,\" -110.7 €\"\n2024-03-15,B,-2.50\n",
    "EUR|20240314 -110.70 A|20240315 -2.50 B" },
  { "other-minus-signs", "Date,Payee,Amount\n2024-03-14,A,\u22125.00\n2024-03-15,B,(12.00)\n", "20240314 -5.00 A|20240315 -12.00 B" },
  { "no-break-spaces", "Date,Description,Amount\n2024-03-14,CARD\u00a0PAYMENT\u00a0TO\u00a0A,-5\n", "20240314 -5.00 A" },
  { "date-once-a-day", "Date,Payee,Amount\n2024-03-14,A,-5\n,B,-7\n2024-03-15,C,-1\n",
    "20240314 -5.00 A|20240314 -7.00 B|20240315 -1.00 C|warning" },
  { "pending-in-date", "Date,Payee,Amount\nPENDING - 03/16/2024,C,-1\n2024-03-14,Bakery,-1234.50\n2024-03-15,Café,20\n", USUAL "|skipped 2|warning" },
  { "newest-row-without-balance", "Date,Payee,Amount,Balance\n2024-03-14,Bakery,-1234.50,100\n2024-03-15,Café,20,120\n2024-03-16,C,-1,\n",
    USUAL "|=120.00|skipped 4|warning" },
  { "balance-once-a-day", "Date,Payee,Amount,Balance\n2024-03-13,A,-1,10\n2024-03-14,B,-2,\n2024-03-14,C,-3,5\n2024-03-15,D,-1,\n",
    "20240313 -1.00 A|20240314 -2.00 B|20240314 -3.00 C|20240315 -1.00 D|=4.00" },
  { "row-outside-the-balance", "Date,Payee,Amount,Balance\n2024-03-14,Bakery,-1234.50,100\n2024-03-15,C,-3,\n2024-03-16,Café,20,120\n",
    "20240314 -1234.50 Bakery|20240316 20.00 Café|=120.00|skipped 3|warning" },
  { "pending-moves-the-balance", "Date,Payee,Amount,Status,Balance\n2024-03-13,A,-5,Completed,-5\n2024-03-13,B,5,Pending,0\n"
    "2024-03-14,C,-7,Completed,-7\n2024-03-14,B,7,Pending,0\n",
    "20240313 -5.00 A|20240313 5.00 B|20240314 -7.00 C|20240314 7.00 B|=0.00" },
  { "foreign-status-by-balance", "Date,Payee,Amount,Status,Balance\n2024-03-14,Bakery,-1234.50,Kész,100\n2024-03-15,Café,20,Kész,120\n"
    "2024-03-15,C,-3,Visszavont,\n", USUAL "|=120.00|skipped 4|warning" },
  { "status-without-heading", "Date,Payee,Amount,Cyflwr\n2024-03-14,Bakery,-1234.50,Posted\n2024-03-15,Café,20,Posted\n2024-03-15,C,-3,Declined\n",
    USUAL "|skipped 4|warning" },
  { "given-status", "Date,Payee,Amount,Status\n2024-03-14,A,-5,Booked\n2024-03-15,B,-7,Disputed\n", "20240314 -5.00 A|skipped 3|warning",
    { .unknown_states = KASSA_UNKNOWN_STATES_SKIP } },
  { "memo-beside-debits", "Date,Payee,Amount,Effaith\n2024-03-13,Bakery,-1234.50,Memo\n2024-03-14,Bakery,-1234.50,Debit\n2024-03-15,Café,20,Credit\n",
    USUAL "|skipped 2|warning" },
  { "undated-reservation", "Date,Payee,Type,Amount\n2024-03-14,Bakery,Kjøp,-1234.50\n2024-03-15,Café,Innbetaling,20\n,C,Reservert,-3\n",
    USUAL "|skipped 4|warning" },
  { "pending-deposit-funds-payment", "Date,Payee,Amount,Status,Guthaben\n2024-03-14,A,-5,Completed,-5\n2024-03-14,B,5,Pending,0\n",
    "20240314 -5.00 A|20240314 5.00 B|=0.00" },
  { "given-external-funding", FUNDED_BY_CARD, "20240314 -5.00 A|skipped 3|warning", { .unknown_states = KASSA_UNKNOWN_STATES_SKIP } },
  { "source-and-target-amounts", SOURCE_AND_TARGET, "EUR|20240314 -12.40 A|20240315 90.00 B", { .fees = KASSA_FEES_ADDED } },
  { "card-with-statement-credit", "Date,Description,Amount\n2024-03-14,Lidl,5\n2024-03-15,Aldi,7\n2024-03-16,Tesco,3\n2024-03-17,Dining Credit,-9\n",
    "20240314 -5.00 Lidl|20240315 -7.00 Aldi|20240316 -3.00 Tesco|20240317 9.00 Dining Credit|warning" },
  { "integers-in-own-sheet", "Date,Payee,Category,Amount\n2024-03-14,Alder,Car,-320\n2024-03-15,Birch,Home,-450\n2024-03-16,Cedar,Car,-120\n2024-03-17,Elm,Food,-45\n",
    "20240314 -320.00 Alder|20240315 -450.00 Birch|20240316 -120.00 Cedar|20240317 -45.00 Elm" },
  { "integers-in-crowns", "Date,Payee,Amount (SEK)\n2024-03-14,A,-1250\n2024-03-15,B,-399\n", "SEK|20240314 -1250.00 A|20240315 -399.00 B" },
  { "iban-before-a-date", "ES1111222233334444555566,07/12/2025\nDate,Payee,Amount\n2024-03-14,Bakery,-1234.50\n2024-03-15,Café,20\n",
    "ES1111222233334444555566|" USUAL },
  { "payee-beside-payment-kind", "Date,Item,Transaction,Amount\n2024-03-13,Alder,Card payment,-1\n2024-03-14,Bakery,Card payment,-1234.50\n2024-03-15,Café,Refund,20\n",
    "20240313 -1.00 Alder|" USUAL },
  { "equal-balance-out-of-order", "Date,Payee,Amount,Balance\n2024-03-14,A,-5,10\n2024-03-16,B,20,30\n2024-03-15,C,20,30\n2024-03-17,D,-1,29\n2024-03-18,E,-2,27\n",
    "20240314 -5.00 A|20240315 20.00 C|20240316 20.00 B|20240317 -1.00 D|20240318 -2.00 E|=27.00|warning" },
  { "given-cents", INTEGERS "Closing balance,,5000\n", "20240314 -12.50 A|20240315 -3.99 B|=50.00|skipped 4", { .amount_unit = KASSA_AMOUNT_UNIT_CENTS } },
  { "given-whole-amounts", INTEGERS, "20240314 -1250.00 A|20240315 -399.00 B", { .amount_unit = KASSA_AMOUNT_UNIT_WHOLE } },
  { "given-cents-with-decimals", INTEGERS "2024-03-16,C,-1.50\n", "20240314 -1250.00 A|20240315 -399.00 B|20240316 -1.50 C",
    { .amount_unit = KASSA_AMOUNT_UNIT_CENTS } },
  { "integers-in-forints", "Date,Payee,Amount (HUF)\n2024-03-14,A,-1250\n2024-03-15,B,-399\n" MORE_INTEGERS,
    "HUF|20240314 -1250.00 A|20240315 -399.00 B|20240316 -475.00 C|20240317 -2318.00 D|20240318 -905.00 E" },
  { "round-integers", "Date,Payee,Amount\n2024-03-01,Rent,-800\n2024-03-02,Salary,2500\n2024-03-03,A,-500\n2024-03-04,B,-250\n2024-03-05,C,-315\n",
    "20240301 -800.00 Rent|20240302 2500.00 Salary|20240303 -500.00 A|20240304 -250.00 B|20240305 -315.00 C" },
  { "small-integers", "Date,Payee,Amount\n2024-03-01,A,-12\n2024-03-02,B,-450\n", "20240301 -12.00 A|20240302 -450.00 B" },
  { "headings-beside-their-columns", ",Data,,Detalii tranzactie,,,Debit,Credit\n14 martie 2024,,Cumparare POS,,,\"1.234,50\",,\n,,Nr. card:**** 4410,,,,,\n"
    ",,Terminal:Bakery,,,,,\n15 martie 2024,,Incasare,,,,,\"20,00\"\n,,Ordonator:Café,,,,,\n", USUAL },
  { "name-after-the-kind", "Data,Histórico,Valor\n2024-03-14,Compra com Cartão - 13/03 09:51 Bakery,-1234.50\n"
    "2024-03-15,\"Pagamento Maestro CHF ,30394689-0 Café\",20.00\n", USUAL },
  { "text-under-a-money-heading", "Date,Amount,Expense description\n2024-03-14,-1234.50,Bakery\n2024-03-15,20,Café\n", USUAL },
  { "money-under-a-text-heading", "date,description,transaction,deposit\n2024-03-14,Bakery,1234.50,\n2024-03-15,Café,,20.00\n", USUAL },
  { "landlord", "Date,Payee,Amount\n2024-03-01,Rent A,850.00\n2024-03-01,Rent B,900.00\n2024-03-01,Rent C,700.00\n2024-03-02,Lidl,-5\n2024-03-03,Ikea,-7\n",
    "20240301 850.00 Rent A|20240301 900.00 Rent B|20240301 700.00 Rent C|20240302 -5.00 Lidl|20240303 -7.00 Ikea" },
  { "total-above-the-rows", "Datum;Text;Belastung;Gutschrift\nUmsatztotal;;1234.50;20.00\n14.03.2024;Bakery;1234.50;\n15.03.2024;Café;;20.00\n", USUAL "|skipped 2" },
  { "weekday-after-the-date", "03/14/2024  Thu,Bakery,-1234.50\n03/15/2024  Fri,Café,20.00\n", USUAL },
  { "order-from-purchase-date", "Trans. Date,Post Date,Payee,Amount\n10/01/2024,10/02/2024,A,-5\n", "20241002 -5.00 A" },
  { "order-from-today", "Date,Payee,Amount\n01/08/2024,A,-5\n", "20240108 -5.00 A", { .evidence.today = 20240110 } },
  { "fee-by-balance", "Date,Payee,Amount,Tal,Balance\n2024-03-14,A,-5,0.00,45\n2024-03-15,B,-10,0.50,34.50\n2024-03-16,C,-1,0.00,33.50\n",
    "20240314 -5.00 A|20240315 -10.50 B|20240316 -1.00 C|=33.50" },
  { "row-with-unchanged-balance", "Date,Payee,Amount,Balance\n2024-03-12,Z,-4,11\n2024-03-13,A,-1,10\n2024-03-14,Sweep,-2,10\n2024-03-15,C,-3,7\n",
    "20240312 -4.00 Z|20240313 -1.00 A|20240315 -3.00 C|=7.00|skipped 4|warning" },
  { "unchanged-balance-after-a-missing-row", "Date,Payee,Amount,Balance\n2024-03-11,A,-4,11\n2024-03-12,B,-1,10\n2024-03-13,C,-2,10\n2024-03-14,D,-3,7\n"
    "2024-03-15,E,-1,6\n2024-03-16,F,-1,50\n",
    "20240311 -4.00 A|20240312 -1.00 B|20240313 -2.00 C|20240314 -3.00 D|20240315 -1.00 E|20240316 -1.00 F|=50.00|warning" },
  { "end-of-day-balance-on-the-first-day", "Date,Payee,Amount,Balance\n2024-03-13,A,-1,10\n2024-03-13,B,-2,10\n2024-03-14,C,-3,7\n2024-03-15,D,-4,3\n",
    "20240313 -1.00 A|20240313 -2.00 B|20240314 -3.00 C|20240315 -4.00 D|=3.00" },
  { "end-of-day-balance-in-each-row", "Date,Payee,Amount,Balance\n2024-03-13,A,-1,10\n2024-03-14,B,-2,5\n2024-03-14,C,-3,5\n",
    "20240313 -1.00 A|20240314 -2.00 B|20240314 -3.00 C|=5.00" },
  { "summaries-with-codes", "2024-03-01,Opening balance,100.00,AS\n2024-03-14,Bakery,-1234.50,MK\n2024-03-15,Café,20.00,M\n2024-03-31,Apyvarta,1234.50,K2\n",
    USUAL "|=-1114.50|skipped 1|skipped 4" },
  { "notice-with-two-dates", "14.03.2024;13.03.2024;Bakery;-1234,50\n14.03.2024;14.03.2024;15 points;\n15.03.2024;14.03.2024;Café;20,00\n", USUAL "|skipped 2|warning" },
  { "name-beside-account-number", "Date,Counterparty,Name,Amount\n2024-03-14,NL91ABNA0417164300,Bakery,-1234.50\n2024-03-15,NL20INGB0001234567,Café,20\n", USUAL },
  { "payer-is-the-holder", "Date,Description,Payer,Amount\n2024-03-14,A,Me,-5\n2024-03-15,B,Me,-7\n", "20240314 -5.00 A|20240315 -7.00 B" },
  { "state-of-an-address", "Date,Payee,Amount,City/State\n2024-03-14,Bakery,-1234.50,SALEM OR\n2024-03-15,Café,20,BEND OR\n", USUAL },
  { "sides-by-words", "2024-03-14,Lidl,,5.00\n2024-03-15,Corner Cafe,,7.00\n2024-03-16,Salary,90.00,\n", "20240314 -5.00 Lidl|20240315 -7.00 Corner Cafe|20240316 90.00 Salary" },
  { "only-spending", "Date,Payee,Amount\n2024-03-14,Lidl,5.10\n2024-03-15,Ikea,7\n2024-03-16,Corner Cafe,9\n2024-03-17,Aldi,4\n",
    "20240314 -5.10 Lidl|20240315 -7.00 Ikea|20240316 -9.00 Corner Cafe|20240317 -4.00 Aldi|warning" },
  { "card-number-in-each-row", "2024-03-14,Lidl,4500********4410,5.10\n2024-03-15,Ikea,4500********4410,7.00\n2024-03-16,Alder,4500********4410,9.00\n",
    "20240314 -5.10 Lidl|20240315 -7.00 Ikea|20240316 -9.00 Alder|warning" },
  { "negative-salary", "Date,Payee,Amount\n2024-03-14,Lidl,5.10\n2024-03-15,Ikea,7\n2024-03-16,Aldi,9\n2024-03-17,Salary,-90\n2024-03-18,Alder,-1\n",
    "20240314 -5.10 Lidl|20240315 -7.00 Ikea|20240316 -9.00 Aldi|20240317 90.00 Salary|20240318 1.00 Alder|warning" },
  { "constant-status-without-header", ",2024-03-16,C,PENDING DEBIT CARD PURCHASE,-3.00\nposted,2024-03-13,Deposit,Deposit,9.00\n"
    "posted,2024-03-14,Bakery,Food,-5.00\nposted,2024-03-15,Café,Food,-7.00\n",
    "20240313 9.00 Deposit|20240314 -5.00 Bakery|20240315 -7.00 Café|skipped 1|warning" },
  { "card-details-before-payee", "Date,Description,Amount\n2024-03-14,DBT PURCHASE ON 03/13 @ 10:23  5411 Bakery,-1234.50\n"
    "2024-03-15,DOP. VISA 555500******1234 PŁATNOŚĆ KARTĄ 4.50 EUR Café,20.00\n", USUAL },
  { "payment-codes", "Date,Description,Amount\n2024-03-14,Withdrawal POS #000123/Bakery,-1234.50\n2024-03-15,[PR]Café,20.00\n", USUAL },
  { "balance-change", "Date,Payee,Balance Change\n2024-03-14,Bakery,-1234.50\n2024-03-15,Café,20.00\n", USUAL },
  { "scheduled-transfer", "Date,Payee,Amount,Status\n2024-03-14,A,-5,Posted\n2024-03-15,B,-7,Scheduled Funds Transfer\n",
    "20240314 -5.00 A|skipped 3|warning" },
  { "given-fees", "Date,Payee,Amount,Fee\n2024-03-14,A,-5,0.50\n", "20240314 -5.50 A", { .fees = KASSA_FEES_ADDED } },
  { "dated-summaries", "Date;Details;Type;Amount;D/C\n01.03.2024;Opening balance;AS;2000,00;C\n14.03.2024;Bakery;K;1234,50;D\n"
    "15.03.2024;Café;MK;20,00;C\n31.03.2024;Turnover;K2;1234,50;D\n31.03.2024;Closing balance;LS;785,50;C\n",
    USUAL "|=785.50|skipped 2|skipped 5|skipped 6" },
  { "summaries-by-arithmetic", "Date;Details;Amount\n01.03.2024;Agor;2000,00\n14.03.2024;Bakery;-1234,50\n15.03.2024;Café;20,00\n"
    "31.03.2024;Allan;-1234,50\n31.03.2024;Mewn;20,00\n31.03.2024;Cau;785,50\n",
    USUAL "|=785.50|skipped 2|skipped 5|skipped 6|skipped 7|warning" },
  { "round-sum-is-no-summary", "Date,Payee,Amount\n2024-03-14,A,-50\n2024-03-15,B,-50\n2024-03-16,C,-100\n2024-03-17,D,-200\n",
    "20240314 -50.00 A|20240315 -50.00 B|20240316 -100.00 C|20240317 -200.00 D" },
  { "holder-is-no-payee", "Date,Description,Debit,Credit,Member Name\n2024-03-14,Bakery,1234.50,,A B\n2024-03-15,Café,,-20,A B\n", USUAL },
  { "billed-amount", "Date,Payee,Amount,Currency,Amount in EUR\n2024-03-14,Bakery,-1400.00,USD,-1234.50\n2024-03-15,Café,20.00,EUR,20.00\n", "EUR|" USUAL },
  { "accounts-by-balance", "Date,Poced,Payee,Amount,Balance\n2024-03-14,X,A,-1,9\n2024-03-15,Y,B,-2,98\n2024-03-16,X,C,-3,6\n2024-03-17,Y,D,-4,94\n",
    "X|20240314 -1.00 A|20240316 -3.00 C|=6.00|Y|20240315 -2.00 B|20240317 -4.00 D|=94.00" },
  { "costs", "Date,Item,Cost\n2024-03-14,A,5\n2024-03-15,B,7\n", "20240314 -5.00 A|20240315 -7.00 B" },
  { "income-by-words", "Date,Payee,Amount\n2024-01-31,Salary,5\n2024-02-29,Salary,5\n2024-03-31,Interest,1\n",
    "20240131 5.00 Salary|20240229 5.00 Salary|20240331 1.00 Interest" },
  { "given-mixed-signs", "Date,Item,Category,Amount\n2024-03-14,A,Food,5\n2024-03-15,B,Salary,70\n", "20240314 -5.00 A|20240315 70.00 B",
    { .unsigned_amounts = KASSA_UNSIGNED_MIXED } },
  { "currency-of-the-original", "Date,Payee,Amount,Currency,Original amount\n2024-03-14,Bakery,-1234.50,USD,-1400.00\n2024-03-15,Café,20,EUR,20\n", USUAL },
  { "balances-as-amounts", "Date,Payee,Amount,Balance\n2024-03-01,Agor,2000.00,2000.00\n2024-03-14,Bakery,-1234.50,765.50\n"
    "2024-03-15,Café,20,785.50\n2024-03-31,Cau,785.50,785.50\n", USUAL "|=785.50|skipped 5|skipped 2" },
  { "currency-with-a-dollar-sign", "Date,Payee,Amount CAD$\n2024-03-14,A,-5\n", "CAD|20240314 -5.00 A" },
  { "holds-with-balance-zero", "Date,Payee,Amount,Balance\n2024-03-14,Bakery,-1234.50,100\n2024-03-15,Café,20,120\n2024-03-16,C,-3,0\n",
    USUAL "|=120.00|skipped 4|warning" },
  { "balance-reaches-zero", "Date,Payee,Amount,Balance\n2024-03-14,A,-5,7\n2024-03-15,B,-4,3\n2024-03-16,C,-3,0\n",
    "20240314 -5.00 A|20240315 -4.00 B|20240316 -3.00 C|=0.00" },
  { "daily-balances", "Date,Payee,Amount\n2024-03-14,Bakery,-1234.50\n2024-03-14,End of day balance,100\n2024-03-15,Café,20\n"
    "2024-03-15,End of day balance,120\n", USUAL "|=120.00|skipped 3|skipped 5|warning" },
  { "subtotals", "Date,Payee,Amount\n2024-03-14,Bakery,-1234.50\n2024-03-15,Café,20\n2024-03-31,March total,-1214.50\n", USUAL "|skipped 4|warning" },
  { "pending-flag", "Date,Payee,Amount,Pending\n2024-03-14,Bakery,-1234.50,false\n2024-03-15,Café,20,false\n2024-03-16,C,-3,true\n",
    USUAL "|skipped 4|warning" },
  { "sections", "Account: Main\nDate,Payee,Amount\n2024-03-14,A,-5\nAccount: Trip\nDate,Payee,Amount\n2024-03-15,B,-7\n",
    "Main|20240314 -5.00 A|Trip|20240315 -7.00 B" },
  { "pages-of-one-account", "Account: 12345678, page 1\nDate,Payee,Amount\n2024-03-14,Bakery,-1234.50\nAccount: 12345678, page 2\n"
    "Date,Payee,Amount\n2024-03-15,Café,20\n", "12345678|" USUAL },
  { "constant-description", "Date,Action,Description,Amount\n2024-03-14,Bakery,None,-1234.50\n2024-03-15,Café,None,20\n", USUAL },
  { "billed-in-one-currency", "Date,Payee,Amount,Currency,Card amount,Card currency\n2024-03-14,Bakery,-1400.00,USD,-1234.50,EUR\n"
    "2024-03-15,Café,20.00,EUR,20.00,EUR\n", "EUR|" USUAL },
  { "memo-like-a-summary", "Date,Payee,Description,Amount\n2024-03-14,Bakery,Closing balance,-1234.50\n2024-03-15,Café,Grand total,20\n", USUAL },
  { "shop-that-equals-a-sum", "Date,Payee,Amount\n2024-03-14,A,-20\n2024-03-15,B,-30\n2024-03-16,Total Wine,-50\n2024-03-17,Balance 24,-9\n2024-03-18,C,-1\n",
    "20240314 -20.00 A|20240315 -30.00 B|20240316 -50.00 Total Wine|20240317 -9.00 Balance 24|20240318 -1.00 C" },
  { "first-deposit", "Date,Payee,Amount,Balance\n2024-03-14,A,500,500\n2024-03-15,B,0,500\n2024-03-16,C,-5,495\n",
    "20240314 500.00 A|20240315 0.00 B|20240316 -5.00 C|=495.00" },
  { "hold-by-its-text", "Datum;Text;Belopp\n2024-03-14;Bakery;-1234,50\n2024-03-15;Café;20\n2024-03-16;Reserverat Belopp;-99,00\n", USUAL "|skipped 4|warning" },
  { "autopay-is-no-payoff", "Date,Payee,Amount,Balance\n2024-03-14,A,2000,2100\n2024-03-15,B,300,2400\n2024-03-16,AUTOPAY PAYMENT C,-80,2320\n",
    "20240314 2000.00 A|20240315 300.00 B|20240316 -80.00 AUTOPAY PAYMENT C|=2320.00" },
  { "signs-by-type", "Date,Type,Payee,Amount\n2024-03-14,ATM_WITHDRAWAL,Bakery,1234.50\n2024-03-15,TopUp,Café,20\n", USUAL },
  { "unsigned-trades", "Date,Action,Ticker,Name,Shares,Price,Total\n2024-03-14,Market buy,AL,Alder,2,10.125,20.25\n"
    "2024-03-15,Sale,AL,Alder,1,11,11\n2024-03-16,Custody fee,,,,,-0.50\n",
    "20240314 -20.25 Alder|20240315 11.00 Alder|20240316 -0.50 Custody fee" },
  { "trade-fee-included", "Date,Action,Symbol,Description,Quantity,Price,Commission,Amount\n2024-03-14,Buy,AL,Alder,4,10.0625,1.00,-41.25\n",
    "20240314 -41.25 Alder" },
  { "trade-fee-added", "Date,Action,Symbol,Description,Quantity,Price,Commission,Amount\n2024-03-14,Buy,AL,Alder,4,10.0625,1.00,-40.25\n",
    "20240314 -41.25 Alder" },
  { "fractions-of-a-cent", "Date,Type,ISIN,Name,Shares,Amount\n2024-03-14,Buy,X,Alder,0.3,-24.999996\n", "20240314 -25.00 Alder|warning" },
  { "floating-point-error", "Date,Payee,Amount\n2024-03-14,A,-24.989999999999998\n", "20240314 -24.99 A" },
  { "amounts-in-cents", "Date,Payee,AmountInCents\n2024-03-14,Bakery,-123450\n2024-03-15,Café,2000\n", USUAL },
  { "card-by-shops", "Date,Payee,Amount\n2024-03-14,Lidl,5\n2024-03-15,Netflix,7\n2024-03-16,Ikea,9\n2024-03-17,Ikea,-3\n",
    "20240314 -5.00 Lidl|20240315 -7.00 Netflix|20240316 -9.00 Ikea|20240317 3.00 Ikea|warning" },
  { "giro-by-ibans", "Date,Payee,Gegenkonto,Amount\n2024-03-14,Alder,DE02120300000000202051,5\n2024-03-15,Birch,,7\n2024-03-16,Cedar,,9\n2024-03-17,B,,-3\n",
    "20240314 5.00 Alder|20240315 7.00 Birch|20240316 9.00 Cedar|20240317 -3.00 B" },
  { "first-sign-by-flag", "Date,Payee,Amount,Cyfeiriad,Balance\n2024-03-13,A,1,allan,49\n2024-03-14,B,4,allan,45\n2024-03-15,C,7,mewn,52\n2024-03-16,D,2,allan,50\n",
    "20240313 -1.00 A|20240314 -4.00 B|20240315 7.00 C|20240316 -2.00 D|=50.00" },
  { "order-by-locale-and-span", "Fecha;Concepto;Importe\n02/03/2024;A;-5\n07/03/2024;B;-6\n", "20240302 -5.00 A|20240307 -6.00 B" },
  { "order-by-span", "Date,Payee,Amount\n03/02/2024,A,-5\n03/03/2024,B,-6\n03/07/2024,C,-7\n03/11/2024,D,-8\n",
    "20240302 -5.00 A|20240303 -6.00 B|20240307 -7.00 C|20240311 -8.00 D" },
  { "year-first-by-span", "Date,Payee,Amount\n24-03-14,A,-5\n24-03-15,B,-6\n24-03-19,C,-7\n24-03-22,D,-8\n",
    "20240314 -5.00 A|20240315 -6.00 B|20240319 -7.00 C|20240322 -8.00 D" },
  { "date-with-suffix", "Date,Payee,Amount\n03/14/2024 as of 03/12/2024,Bakery,-1234.50\n03/15/2024 at 9:30,Café,20\n", USUAL },
  { "repeated-heading", "Datum;Text;Fremdwährung;Betrag;Betrag\n14.03.2024;Bakery;USD;-1400,00;-1234,50\n15.03.2024;Café;;;20,00\n", USUAL },
  { "sections-with-fewer-columns", "Booking date,Payee,Amount\n2024-03-14,Bakery,-1234.50\nPurchase date,Booking date,Payee,Amount\n"
    "2024-03-13,2024-03-15,Café,20\n", USUAL },
  { "heading-over-two-columns", "Date,Payee,Amount,,Balance,\n2024-03-14,Bakery,EUR,-1234.50,EUR,100.00\n2024-03-15,Café,EUR,20.00,EUR,120.00\n",
    "EUR|" USUAL "|=120.00" },
  { "net-pair-beside-gross", "Date,Description,NET_CREDIT,NET_DEBIT,Gross,Fee\n2024-03-14,Bakery,0.00,1234.50,-1234.50,0.00\n2024-03-15,Café,20.00,0.00,21.00,-1.00\n", USUAL },
  { "placeholder-cells", "Date,Payee,Debit,Credit\n2024-03-14,Bakery,1234.50,NULL\n2024-03-15,Café,N/A,20\n", USUAL },
  { "stray-quote-in-footer", "Date,Payee,Amount\n2024-03-14,Bakery,-1234.50\n2024-03-15,Café,20\n\"Branch office\n\"No signature is needed\"\n", USUAL },
  { "cyrillic-status", "Дата;Описание;Сумма;Статус\n14.03.2024;Bakery;-1234,50;Исполнено\n15.03.2024;Café;20;Исполнено\n16.03.2024;C;-3;В обработке\n",
    USUAL "|skipped 4|warning" },
  { "payment-kind-is-no-payee", "Date,Name,Memo,Amount\n2024-03-14,Lastschrift,Bakery,-1234.50\n2024-03-15,ELECTRONIC DEPOSIT,Café,20\n", USUAL },
  { "one-row-with-the-balance-before", "14-03-2024,NL00ASNB0123456789,,Bakery,,,,EUR,100.00,EUR,-5.00,14-03-2024,14-03-2024,1,BEA,1,,Cake,1\n",
    "NL00ASNB0123456789|EUR|20240314 -5.00 Bakery|=95.00" },
  { "foreign-amount-of-zeros", "Data,Descrizione,Importo euro,Importo divisa\n14-03-2024,Bakery,-1234.50,0\n15-03-2024,Café,20,0\n", "EUR|" USUAL },
  { "trades-without-a-ticker", "Date,Name,Order,Units,Price,Amount\n2024-03-14,Alder,buy,2,10,20\n2024-03-15,Alder,sale,1,11,11\n",
    "20240314 -20.00 Alder|20240315 11.00 Alder" },
  { "fee-of-an-option", "Date,Action,Symbol,Description,Quantity,Price,Fees,Amount\n2024-03-14,Buy,AL,Alder,2,0.45,1.30,-91.30\n", "20240314 -91.30 Alder" },
  { "fees-by-heading", "Date,Payee,Amount (excl. fees),Fee\n2024-03-14,A,-5,0.50\n", "20240314 -5.50 A" },
  { "last-row-repeats-the-balance", "Date,Payee,Amount,Balance\n2024-03-14,Bakery,-1234.50,100\n2024-03-15,Café,20,120\n2024-03-31,Cau,,120\n",
    USUAL "|=120.00|skipped 4|warning" },
  { "lone-reversed-credit", "Date,Payee,Paid out,Paid in,Balance\n2024-03-14,A,5,,95\n2024-03-15,B,,-40,55\n2024-03-16,C,5,,50\n",
    "20240314 -5.00 A|20240315 -40.00 B|20240316 -5.00 C|=50.00" },
  { "direction-letters", "Fecha;Concepto;Importe;Tipo\n14/03/2024;Bakery;1234,50;C\n15/03/2024;Café;20,00;A\n", USUAL },
  { "direction-of-the-balance", "Date,Payee,Balance,Dr/Cr,Amount,Dr/Cr\n2024-03-14,Bakery,100,CR,1234.50,DR\n2024-03-15,Café,120,CR,20,CR\n", USUAL "|=120.00" },
  { "payments-beside-purchases", "Date,Payee,Payments,Purchases\n2024-03-14,Bakery,,1234.50\n2024-03-15,Café,20,\n", USUAL },
  { "billed-beside-one-foreign-currency", "Date,Payee,Amount,Currency,Account amount,Account currency\n2024-03-14,A,-14.00,USD,-12.00,EUR\n", "EUR|20240314 -12.00 A" },
  { "booked-flag", "Date,Payee,Amount,Settled\n2024-03-14,A,-5,true\n2024-03-15,B,-7,false\n", "20240314 -5.00 A|skipped 3|warning" },
  { "unbooked-types", "Date,Type,Payee,Amount\n2024-03-14,Declined payment fee,A,-5\n2024-03-15,Declined purchase,B,-7\n2024-03-15,Card authorisation,C,-9\n",
    "20240314 -5.00 A|skipped 3|skipped 4|warning|warning" },
  { "qualified-opening-balance", "Data;Descrizione;Importo\n01/03/2024;Saldo contabile iniziale;500,00\n14/03/2024;A;-5,00\n", "20240314 -5.00 A|=495.00|skipped 2" },
  { "trade-in-the-description", "Date,Description,Symbol,Amount\n2024-03-14,Bought Alder,AL,130\n2024-03-15,Sold Alder,AL,110\n",
    "20240314 -130.00 Bought Alder|20240315 110.00 Sold Alder" },
  { "quoted-lines", "\"Date,Payee,Amount\"\n\"2024-03-14,\"\"Bakery\"\",-1234.50\"\n\"2024-03-15,Café,20\"\n", USUAL },
  { "order-by-purchases", "Date,Payee,Amount\n01/09/2024,Alder,-5\n02/09/2024,Bakery,-6\n03/09/2024,Cedar,-7\n",
    "20240901 -5.00 Alder|20240902 -6.00 Bakery|20240903 -7.00 Cedar" },
  { "currency-code", "Date,Payee,Amount,Currency Code\n2024-03-14,A,-5,EUR\n2024-03-15,B,-7,USD\n", "EUR|20240314 -5.00 A|USD|20240315 -7.00 B" },
  { "total-beside-value", "Date,Product,ISIN,Quantity,Value,,Total,\n2024-03-14,Alder,X,2,-20.00,EUR,-21.00,EUR\n", "EUR|20240314 -21.00 Alder" },
  { "no-bookings", "Date,Payee,Amount\n", "" },
  { "given-order", "Date,Payee,Amount\n01/02/2024,A,-5\n", "20240102 -5.00 A", { .date_order = KASSA_DATE_ORDER_MDY } },
  { "given-mark", "Date,Payee,Amount\n2024-03-14,A,-1.250\n", "20240314 -1.25 A", { .decimal_mark = '.' } },
  { "given-signs", "Date,Payee,Card Member,Amount\n2024-03-14,A,B,5\n", "20240314 -5.00 A",
    { .unsigned_amounts = KASSA_UNSIGNED_OUT } },
  { "sort-code-is-no-date",
    "Transaction Date,Transaction Type,Sort Code,Account Number,Transaction Description,Debit Amount,Credit Amount,Balance\n"
    "10/03/2024,DEB,11-22-33,55501234,Alder,5.00,,95.00\n",
    "55501234|20240310 -5.00 Alder|=95.00" },
  { "reference-is-no-date",
    "20200101,14.03.2024,Alder,-5.00\n20200102,15.03.2024,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "statement-date",
    "Statement date,Date of entry,Payee,Amount\n2024-03-31,2024-03-14,Alder,-5.00\n"
    "2024-03-31,2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "title-with-date-and-balance",
    "Compte;Compte;****4410;16/03/2024;;88,00\n14/03/2024;CB;CB;Alder;-5,00\n"
    "15/03/2024;CB;CB;Birch;-7,00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "month-first-with-short-years",
    "Date,Payee,Amount,Check Number\n03/01/24,Alder,-5.00,\n03/04/24,Birch,-7.00,\n",
    "20240301 -5.00 Alder|20240304 -7.00 Birch" },
  { "sender-name",
    "Date,Sender name,Recipient name,Amount\n2024-03-14,Ann Holder,Alder,-5.00\n"
    "2024-03-15,Ann Holder,Birch,-7.00\n2024-03-16,Cedar,Ann Holder,20.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|20240316 20.00 Cedar" },
  { "holder-in-turn",
    "Date,Anfonwr,Name,Amount\n2024-03-14,Ann Holder,Alder,-5.00\n2024-03-15,Ann Holder,Birch,-7.00\n"
    "2024-03-16,Cedar,Ann Holder,20.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|20240316 20.00 Cedar" },
  { "merchant-attribute",
    "Date,Text,Merchant Area,Amount\n2024-03-14,Alder,Oslo,-5.00\n2024-03-15,Birch,Bergen,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "counterparty-holder",
    "Datum;Gegenkonto Inhaber;Verwendungszweck;Betrag\n14.03.2024;Alder;Eins;-5,00\n"
    "15.03.2024;Birch;Zwei;-7,00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "description-named-like-a-date",
    "Date;Période;Texte comptable;Montant\n14.03.2024;Mars;Alder;-5,00\n"
    "15.03.2024;Février;Birch;-7,00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "payee-in-the-note",
    "Date,Amount,Note,Author\n2024-03-14,-5.00,Alder,Ann Holder\n2024-03-15,-7.00,Birch,Ann Holder\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "constant-first-description",
    "Date,Description,Description 1,Amount\n2024-03-14,Main account,Alder,-5.00\n"
    "2024-03-15,Main account,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "number-above-the-name",
    "Date,Payee,Amount\n2024-03-14,\"55501234\nAlder\nMain Street\",-5.00\n2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "name-after-a-label",
    "Data;Descrizione;Importo\n"
    "14/03/2024;Operazione Mastercard del 12/03 con carta 4410 presso Alder;-5,00\n"
    "15/03/2024;Birch;-7,00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "only-a-credit",
    "Date,Payee,Amount,Debit/Credit\n2024-03-16,Cedar,-20.00,Credit\n",
    "20240316 20.00 Cedar" },
  { "card-name-is-no-direction",
    "Date,Payee,Amount,Card name\n2024-03-14,Alder,-5.00,Debit\n2024-03-15,Birch,-7.00,Debit\n"
    "2024-03-16,Cedar,20.00,Debit\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|20240316 20.00 Cedar" },
  { "only-dashes-as-direction",
    "Date,Payee,+/-,Amount\n2024-03-14,Alder,-,5.00\n2024-03-15,Birch,-,7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "income-flag",
    "date,payee,amount,is_income\n2024-03-14,Alder,5.00,false\n2024-03-15,Birch,7.00,false\n"
    "2024-03-16,Cedar,-20.00,true\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|20240316 20.00 Cedar|warning" },
  { "purchase-and-its-refund",
    "Date,Description,Amount\n2024-03-14,Alder Shop,5.00\n2024-03-15,Refund,-2.00\n",
    "20240314 -5.00 Alder Shop|20240315 2.00 Refund|warning" },
  { "sections-give-signs",
    "Deposits\nDate,Payee,Amount\n2024-03-16,Cedar,20.00\nWithdrawals\nDate,Payee,Amount\n"
    "2024-03-14,Alder,5.00\n2024-03-15,Birch,7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|20240316 20.00 Cedar" },
  { "empty-column-of-money-in",
    "2024-03-14,Alder,5.00,,95.00\n2024-03-15,Birch,7.00,,88.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|=88.00" },
  { "refunds-among-debits",
    "Date,Payee,Debit,Credit\n2024-03-14,Alder,5.00,\n2024-03-15,Refund,-7.00,\n"
    "2024-03-16,Refund,-2.00,\n",
    "20240314 -5.00 Alder|20240315 7.00 Refund|20240316 2.00 Refund" },
  { "placeholder-balance",
    "Date,Payee,Amount,Balance\n2024-03-14,Alder,-5.00,0.00\n2024-03-15,Birch,-7.00,0.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "constant-balance",
    "Date,Payee,Amount,Balance\n2024-03-14,Alder,-5.00,88.00\n2024-03-15,Birch,-7.00,88.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|=88.00" },
  { "available-credit",
    "Date,Payee,Amount,Available credit\n2024-03-14,Alder,-5.00,995.00\n2024-03-15,Birch,-7.00,988.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "gross-with-vat",
    "Datum;Empfänger;Netto;MwSt;Brutto\n14.03.2024;Alder;-4,20;-0,80;-5,00\n"
    "15.03.2024;Birch;-5,88;-1,12;-7,00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "total-with-tip",
    "Date,Payee,Amount,Tip,Total\n2024-03-14,Alder,-4.50,-0.50,-5.00\n"
    "2024-03-15,Birch,-6.00,-1.00,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "points-are-no-money",
    "Datum;Text;Betrag;Punkte\n14.03.2024;Alder;-5,00;+2\n15.03.2024;Birch;-7,00;+3\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "split-and-its-parts",
    "Date,Payee,Category,Amount\n2024-03-14,Alder,Split,-5.00\n2024-03-14,Alder,Food,-3.00\n"
    "2024-03-14,Alder,Home,-2.00\n",
    "20240314 -3.00 Alder|20240314 -2.00 Alder|skipped 2|warning" },
  { "batch-with-a-balance",
    "Date,Payee,Amount,Balance\n2024-03-14,Alder,-5.00,95.00\n,Elm,-3.00,\n,Fir,-2.00,\n"
    "2024-03-15,Birch,-7.00,88.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|=88.00|skipped 3|skipped 4|warning" },
  { "parts-by-chance",
    "Date,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-14,Elm,-3.00\n2024-03-14,Fir,-2.00\n",
    "20240314 -5.00 Alder|20240314 -3.00 Elm|20240314 -2.00 Fir" },
  { "booked-flag-in-czech",
    "Datum;Popis;Částka;Zaúčtováno\n14.03.2024;Alder;-5,00;Ano\n15.03.2024;Birch;-7,00;Ano\n"
    "16.03.2024;Elm;-1,00;Ne\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|skipped 4|warning" },
  { "rejection-date",
    "Date,Rejection date,Payee,Amount\n2024-03-14,,Alder,-5.00\n2024-03-15,,Birch,-7.00\n"
    "2024-03-16,2024-03-17,Elm,-1.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|skipped 4|warning" },
  { "cancelled-as-date",
    "Date,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\nCancelled,Elm,-1.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|skipped 4|warning" },
  { "pending-labels",
    "Date,Description,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\n"
    "2024-03-16,PENDING - Elm,-1.00\n2024-03-16,Fir (Pending),-2.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|skipped 4|skipped 5|warning" },
  { "accounts-by-their-names",
    "Date,Payee,Amount,Source Account\n2024-03-14,Alder,-5.00,Checking\n2024-03-15,Birch,-7.00,Savings\n",
    "Checking|20240314 -5.00 Alder|Savings|20240315 -7.00 Birch" },
  { "accounts-of-other-parties",
    "Datum;Konto;Text;Betrag\n14.03.2024;DE00111122220000000001;Alder;-5,00\n"
    "15.03.2024;DE00111122220000000002;Birch;-7,00\n16.03.2024;DE00111122220000000003;Cedar;20,00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|20240316 20.00 Cedar" },
  { "ledger-categories",
    "Date,Payee,Account,Amount\n2024-03-14,Alder,Expenses:Food,-5.00\n"
    "2024-03-15,Birch,Expenses:Car,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "import-date",
    "Import Date,Transaction Date,Payee,Amount\n2024-05-01,2024-03-14,Alder,-5.00\n"
    "2024-05-02,2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "balance-before-and-after",
    "Date,Payee,Opening balance,Amount,Closing balance\n2024-03-14,Alder,100.00,-5.00,95.00\n",
    "20240314 -5.00 Alder|=95.00" },
  { "one-row-of-a-card",
    "Credit card\nDate,Payee,Debit,Credit,Balance\n2024-03-14,Alder,5.00,,105.00\n",
    "20240314 -5.00 Alder|=-105.00" },
  { "card-balance-without-a-sign",
    "Credit card\nCurrent balance,112.00\nDate,Payee,Amount\n2024-03-14,Alder,-5.00\n"
    "2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "other-balances-in-the-title",
    "Balance,88.00\nAverage balance,91.00\nPoints balance,12.00\nPending balance,-3.00\n"
    "Date,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|=88.00" },
  { "two-balances-in-one-row",
    "Closing balance,88.00,Opening balance,100.00\nDate,Payee,Amount\n2024-03-14,Alder,-5.00\n"
    "2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|=88.00" },
  { "closing-balance-by-arithmetic",
    "Saldo A,88.00\nSaldo B,100.00\nDate,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|=88.00" },
  { "pending-section-first",
    "Pending Transactions\nDate,Payee,Amount\n2024-03-16,Elm,-1.00\nPosted Transactions\n"
    "Date,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|skipped 3|warning" },
  { "pending-filter-in-the-title",
    "Pending Transactions\nDate,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "upcoming-section",
    "Date,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\nOpérations à venir\n"
    "2024-03-16,Elm,-1.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch|skipped 5|warning" },
  { "all-rows-abroad",
    "Date,Payee,Currency,Foreign Amount,Amount\n2024-03-14,Alder,USD,-5.50,-5.00\n"
    "2024-03-15,Birch,USD,-7.70,-7.00\n",
    "20240314 -5.00 Alder|20240315 -7.00 Birch" },
  { "transfers-name-both-ends",
    "Date,Description,Amount,Balance\n2024-03-14,Transfer from A to B,-5.00,95.00\n"
    "2024-03-15,Transfer from A to B,-7.00,88.00\n2024-03-16,Cedar,20.00,108.00\n",
    "20240314 -5.00 Transfer from A to B|20240315 -7.00 Transfer from A to B|20240316 20.00 Cedar|=108.00" },
  { "newest-row-without-a-balance",
    "Buchungsdatum;Avisierungstext;Gutschrift in CHF;Lastschrift in CHF;Valuta;Saldo in CHF\n"
    "2024-03-16;Cedar;20.00;;2024-03-16;\n2024-03-15;Birch;;-7.00;2024-03-15;88.00\n2024-03-14;Alder;;-5.00;2024-03-14;95.00\n",
    "CHF|20240314 -5.00 Alder|20240315 -7.00 Birch|20240316 20.00 Cedar|=108.00" },
  { "balance-goes-before-a-booked-rule",
    "Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Balance,Balance Impact\n"
    "03/14/2024,10:00:00,PDT,Alder,Payment,Completed,USD,-5.00,0.00,-5.00,A1,95.00,Debit\n"
    "03/15/2024,10:00:00,PDT,Birch,Payment,Canceled,USD,-7.00,0.00,-7.00,A2,95.00,Debit\n",
    "USD|20240314 -5.00 Alder|=95.00|skipped 3|warning" },
  { "dollars-beside-euros",
    "Date,Payee,Amount\n2024-03-14,Alder,-€5.00\n2024-03-15,Birch,-$7.00\n",
    "EUR|20240314 -5.00 Alder|USD|20240315 -7.00 Birch" },
};

#define HEAD "Date,Payee,Amount\n2024-03-14,A,-5.00\n"

static const Refusal refusals[] = {
  { "prose", "Dear reader,\nthis is a letter.\n", "*not a bank statement*" },
  { "empty", "", "*not a bank statement*" },
  { "measurements", "day,temperature\n2024-03-14,7.5\n2024-03-15,8.5\n", "*not be a bank statement*", KASSA_QUESTION_COLUMNS },
  { "carry-forward", CARRY_FORWARD, "Line 2*balance*", KASSA_QUESTION_UNKNOWN_STATES },
  { "carry-forward-with-balance", "Date,Text,Amount,Balance\n2024-03-14,A,-5.00,45.00\n2024-03-01,Riporto,50.00,50.00\n", "Line 3*balance*", KASSA_QUESTION_UNKNOWN_STATES },
  { "reversal-without-original", REVERSAL_FLAGS "16.03.2024;E;9,00;S;J\n", "Line 4*Storno*", KASSA_QUESTION_UNKNOWN_STATES },
  { "mixed-debit-signs", MIXED_DEBITS, "Line 2*-5.00*another sign*", KASSA_QUESTION_UNSIGNED },
  { "ledger-of-several-accounts", "Date,Text,Debit account,Credit account,Amount\n2024-03-14,Lidl,Food,Bank,5.00\n2024-03-15,Shell,Car,Cash,7.00\n",
    "Columns 3 and 4*", KASSA_QUESTION_COLUMNS },
  { "partly-swapped-dates-unsorted", "Date,Payee,Amount\n14/03/2024,B,-7.00\n2024-07-03,A,-5.00\n20/03/2024,E,-1.00\n", "Line 2*swapped*" },
  { "unexplained-balance-without-booking-date", TWO_DATES "2024-03-14,2024-03-14,A,-5.00,45.00\n,2024-03-15,B,-7.00,12.00\n",
    "Line 3*no booking date*", KASSA_QUESTION_UNKNOWN_STATES },
  { "one-row-of-each-sign", "Date,Description,Amount\n03/14/2024,Alder,55.50\n03/16/2024,CHK 1234,-400.00\n", "Line 2*55.50*", KASSA_QUESTION_UNSIGNED },
  { "split-parent-after-parts", "Date,Payee,Part,Amount\n2024-03-14,B,Split,-5.00\n2024-03-14,E,Split,-7.00\n2024-03-14,A,Parent,-12.00\n",
    "Line 4*Parent*", KASSA_QUESTION_UNKNOWN_STATES },
  { "monthly-or-swapped-dates", MONTHLY_DATES, "Line 2*swapped*", KASSA_QUESTION_DATE_ORDER },
  { "carry-forward-as-type", "Datum;Art;Empfänger;Betrag\n01.03.2024;Übertrag;;115,30\n14.03.2024;Lastschrift;A;-5,50\n15.03.2024;Lastschrift;B;-7,00\n",
    "Line 2*balance*", KASSA_QUESTION_UNKNOWN_STATES },
  { "postings-with-plain-names", "Date,Text,Account,Debit,Credit\n2024-03-14,A,Food,5.00,\n2024-03-14,A,Checking,,5.00\n2024-03-15,B,Fuel,7.00,\n2024-03-15,B,Checking,,7.00\n",
    "*add up to 0*column 3*", KASSA_QUESTION_COLUMNS },
  { "impossible-date", HEAD "2024-02-30,B,-1\n", "Line 3*2024-02-30*" },
  { "word-for-date", HEAD "yesterday,B,-1\n", "Line 3*yesterday*" },
  { "missing-date", "Date,Payee,Amount\n,B,-1\n2024-03-15,C,-1\n", "Line 2*no date*" },
  { "word-for-amount", HEAD "2024-03-15,B,lots\n", "Line 3*lots*" },
  { "one-side-is-bad", "Date,Payee,Debit,Credit\n2024-03-14,A,5,\n2024-03-15,B,,9.0E+02\n", "Line 3*9.0E+02*" },
  { "only-row-is-bad", "Date,Payee,Amount\n2024-03-15,B,lots\n", "Line 2*lots*" },
  { "first-row-is-bad", "2024-03-13,A,lots\n2024-03-14,B,-1.00\n2024-03-15,C,-2.00\n", "Line 1*lots*" },
  { "missing-amount", HEAD "2024-03-15,B,\n", "Line 3*no amount*" },
  { "cut-off", HEAD "2024-03-15,B", "Line 3*no amount*" },
  { "slipped-cells", HEAD "x,2024-03-15,B,-1\n", "Line 3*" },
  { "unquoted-comma", HEAD "2024-03-15,B,-12,50\n", "Line 3*more columns*" },
  { "open-quote", HEAD "2024-03-15,\"B,-1\n2024-03-16,\"C\",-2\n", "Line 3*quotation mark*" },
  { "second-table", HEAD "Date,Amount,Balance\n2024-03-15,-1,7\n", "Line 3*second table*" },
  { "day-or-month", "Date,Payee,Amount\n01/02/2024,A,-5\n", "Line 2*01/02/2024*", KASSA_QUESTION_DATE_ORDER },
  { "year-first", "Date,Payee,Amount\n24-03-14,A,-5\n24-03-19,B,-5\n", "Line 2*24-03-14*", KASSA_QUESTION_DATE_ORDER },
  { "decimals-or-thousands", "Date;Payee;Amount\n2024-03-14;A;-1.250\n", "Line 2*-1.250*", KASSA_QUESTION_DECIMAL_MARK },
  { "card-signs", "Date,Payee,Card Member,Amount\n2024-03-14,A,B,5\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "maybe-a-card", "Date,Payee,Amount\n2024-03-14,A,5\n2024-03-15,B,7\n2024-03-16,AUTOPAY,-9\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "no-signs", "Date,Payee,Amount\n2024-03-14,A,5\n2024-03-15,B,7\n2024-03-16,C,9\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "one-refund", "Date,Payee,Amount\n2024-03-14,A,5\n2024-03-15,B,7\n2024-03-16,C,9\n2024-03-17,A,-5\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "shop-pays-in", "Date,Payee,Amount\n2024-03-14,Corner Market,5\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "possible-cents", INTEGERS MORE_INTEGERS, "Line 2*-1250*cents*", KASSA_QUESTION_AMOUNT_UNIT },
  { "one-row-in-cents", "Date,Payee,Amount\n2024-03-14,A,-1299\n", "Line 2*cents*", KASSA_QUESTION_AMOUNT_UNIT },
  { "round-cents", "Date,Payee,Amount\n2024-03-01,Rent,-80000\n2024-03-02,Salary,250000\n2024-03-03,A,-500\n2024-03-04,B,-1000\n2024-03-05,C,-150\n",
    "Line 2*cents*", KASSA_QUESTION_AMOUNT_UNIT },
  { "interest-in-cents", "Date,Payee,Out,In\n2024-03-31,Interest,,12\n2024-04-02,A,10000,\n2024-04-30,Interest,,13\n", "Line 3*cents*", KASSA_QUESTION_AMOUNT_UNIT },
  { "card-with-mostly-credits", "Date,Payee,Amount\n2024-03-14,Corner Cafe,12.40\n2024-03-15,Alder,-30.00\n2024-03-16,Autopay,-200.00\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "due-a-month-later", "Date,Due date,Payee,Amount\n03/05/2024,04/05/2024,A,-5\n03/06/2024,04/06/2024,A,-6\n", "Line 2*", KASSA_QUESTION_DATE_ORDER },
  { "spending-and-an-unknown-row", "Date,Payee,Amount\n2024-03-14,Lidl,5.10\n2024-03-15,Ikea,7\n2024-03-16,Corner Cafe,9\n2024-03-17,Aldi,4\n2024-03-18,Alder,900\n",
    "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "signs-against-direction", CONFLICTING_SIGNS, "Column 4 contradicts*", KASSA_QUESTION_COLUMNS },
  { "unsigned-top-ups-and-fee", "Date,Description,Amount\n2024-03-14,Top up,50.00\n2024-03-15,Fee,1.50\n2024-03-16,Top up,20.00\n",
    "Line 2*money in*", KASSA_QUESTION_UNSIGNED },
  { "unsigned-income-and-unknown-row", "Date,Description,Amount\n2024-03-14,Salary,50.00\n2024-03-15,Lee,1.50\n2024-03-16,Salary,20.00\n",
    "Line 2*money in*", KASSA_QUESTION_UNSIGNED },
  { "external-funding", FUNDED_BY_CARD, "Line 3*Visa Debit 4410*", KASSA_QUESTION_UNKNOWN_STATES },
  { "amount-after-fees", SOURCE_AND_TARGET, "Line 2*fee*", KASSA_QUESTION_FEES },
  { "completed-authorization", "Date,Payee,Type,Status,Amount\n2024-03-14,A,Autorisation,Completed,-5\n2024-03-15,A,Paiement,Completed,-5\n",
    "Line 2*Autorisation*", KASSA_QUESTION_UNKNOWN_STATES },
  { "refunded-without-refund-row", "Date,Payee,Status,Amount\n2024-03-14,A,Completed,-5\n2024-03-15,B,Refunded,-7\n",
    "Line 3*Refunded*", KASSA_QUESTION_UNKNOWN_STATES },
  { "reservation-in-text", "Date,Description,Amount\n2024-03-14,A,-5\n2024-03-15,B Reservert transaksjon,-7\n",
    "Line 3*Reservert*", KASSA_QUESTION_UNKNOWN_STATES },
  { "cost-in-oldest-row", "Date,Payee,Amount,Costo,Balance\n2024-03-14,A,-12.28,0.12,87.60\n2024-03-15,B,-7.00,0.00,80.60\n",
    "Line 2*fee*", KASSA_QUESTION_FEES },
  { "payoffs-with-both-signs", "Date,Description,Amount\n2024-03-11,Lidl,5\n2024-03-12,Aldi,7\n2024-03-13,Tesco,3\n2024-03-14,Rewe,4\n"
    "2024-03-15,PAYMENT THANK YOU,-9\n2024-03-16,PAYMENT THANK YOU,8\n", "Line 2*money in*", KASSA_QUESTION_UNSIGNED },
  { "hold-without-release", "Date,Payee,Type,Amount\n2024-03-14,A,Temporary hold,-9\n2024-03-15,A,Payment,-5\n",
    "Line 2*hold*", KASSA_QUESTION_UNKNOWN_STATES },
  { "fee-without-balance", "Date,Payee,Amount,Fee\n2024-03-14,A,-5,0.50\n", "Line 2*fee*", KASSA_QUESTION_FEES },
  { "unknown-status", "Date,Payee,Amount,Status\n2024-03-14,A,-5,Booked\n2024-03-15,B,-7,Disputed\n", "Line 3*Disputed*", KASSA_QUESTION_UNKNOWN_STATES },
  { "unexplained-amounts", "Date,Payee,Amount,Treth\n2024-03-14,A,-5.00,-0.30\n2024-03-15,B,-7.00,-0.10\n", "Column 4*", KASSA_QUESTION_COLUMNS },
  { "constant-name", "Date,Name,Description,Amount\n2024-03-14,Z,A,-5\n2024-03-15,Z,B,-5\n2024-03-16,Z,C,-6\n", "*Z*holder*", KASSA_QUESTION_COLUMNS },
  { "contradicting-balances", "Date,Payee,Amount,Balance\n2024-03-14,A,-5,90\n2024-03-15,B,-5,70\n2024-03-16,C,-6,61\n2024-03-17,D,-6,13\n",
    "Line 3*contradict*", KASSA_QUESTION_COLUMNS },
  { "refund-of-a-purchase", "Date,Payee,Amount\n2024-03-14,Alder,5\n2024-03-15,Birch,7\n2024-03-17,Alder,-5\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "balance-that-may-be-owed", "Date,Payee,Amount,Balance\n2024-03-14,Alder,5,105\n2024-03-15,Birch,7,112\n2024-03-17,Cedar,1,113\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "withheld-tax", "Date,Payee,Amount,Tax\n2024-03-14,Interest,14.30,-3.77\n2024-03-15,B,-7.00,\n", "Line 2*fee*", KASSA_QUESTION_FEES },
  { "second-date-may-be-the-booking-date", "Date,Archebwyd,Payee,Amount\n2024-03-14,2024-03-15,A,-5\n2024-03-15,2024-03-16,B,-5\n2024-03-17,,C,-6\n",
    "Column 2*pending*", KASSA_QUESTION_COLUMNS },
  { "one-purchase-and-one-payment", "Date,Payee,Amount\n2024-03-14,A,45.10\n2024-03-15,ACH DEPOSIT,-300\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "last-row-is-a-sum", "Date,Payee,Amount\n2024-03-14,A,-12.50\n2024-03-15,B,-2.50\n2024-03-16,C,-4.50\n2024-03-17,D,-19.50\n",
    "Line 5*total*", KASSA_QUESTION_UNKNOWN_STATES },
  { "unknown-type-among-unsigned", "Date,Type,Payee,Amount\n2024-03-14,Deposit,A,5\n2024-03-15,Deposit,B,6\n2024-03-16,Transfer,C,7\n2024-03-17,Fee,D,1\n",
    "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "trades-as-costs", "Date,Type,ISIN,Name,Amount\n2024-03-14,Buy,X,A,50\n2024-03-15,Sell,X,A,-60\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "monthly-dates", "Date,Payee,Amount\n01/01/2024,A,-5\n01/02/2024,B,-5\n01/03/2024,C,-5\n01/04/2024,D,-5\n", "Line 3*", KASSA_QUESTION_DATE_ORDER },
  { "locale-against-span", "Fecha;Concepto;Importe\n03/02/2024;A;-5\n03/07/2024;B;-6\n", "Line 2*", KASSA_QUESTION_DATE_ORDER },
  { "coins", "Date,Description,Amount,Asset\n2024-03-14,A,-5.25,ETH\n", "Line 2*ETH*", KASSA_QUESTION_COLUMNS },
  { "four-decimals", HEAD "2024-03-15,B,-1.2345\n", "Line 3*1.2345*" },
  { "stray-quote-before-bookings", HEAD "\"Notice\n\"Page\"\n2024-03-15,B,-1\n", "Line 3*quotation mark*" },
  { "as-many-refunds-as-purchases", "Date,Payee,Amount\n2024-03-14,Ikea,90\n2024-03-15,Ikea,-40\n2024-03-16,Ikea,-30\n2024-03-17,Lidl,9\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "seller-on-marketplaces", "Date,Payee,Amount\n2024-03-14,Amazon,90\n2024-03-15,eBay,40\n2024-03-16,Airbnb,30\n2024-03-17,Alder,-9\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "deposit-and-payment", "Date,Payee,Amount,Type\n2024-03-14,A,1000,Deposit\n2024-03-15,B,60,Payment\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "credit-as-a-kind-of-card", "Date,Item,Amount,Payment method\n2024-03-14,A,10,Credit\n2024-03-15,B,20,Debit\n2024-03-15,C,5,Debit\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "balance-at-the-start", "Date,Payee,Amount\n2024-03-01,Last month's balance,500\n2024-03-14,A,-5\n2024-03-15,B,-7\n", "Line 2*balance*", KASSA_QUESTION_UNKNOWN_STATES },
  { "whose-currency", "Date,Payee,Amount,Transaction currency\n2024-03-14,A,-5,EUR\n2024-03-15,B,-7,USD\n", "Column 4*currencies*", KASSA_QUESTION_COLUMNS },
  { "two-unsigned-rows", "Date,Payee,Amount\n2024-03-14,A,5\n2024-03-15,B,7\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "charges-of-a-seller", "Date,Type,Payee,Amount\n2024-03-14,charge,A,80\n2024-03-15,charge,B,25\n2024-03-16,refund,A,-80\n", "Line 2*", KASSA_QUESTION_UNSIGNED },
  { "which-amount", "2024-03-14,A,-5.00,-6.00\n2024-03-15,B,-1.00,-1.20\n", "Line 1*", KASSA_QUESTION_COLUMNS },
  { "which-side", "2024-03-14,A,5.00,\n2024-03-15,B,,1.20\n", "Line 1*column 3*", KASSA_QUESTION_COLUMNS },
  { "only-a-card-payment",
    "Date,Description,Amount\n2024-03-14,PAYMENT - THANK YOU,-50.00\n",
    "*could be money out*", KASSA_QUESTION_UNSIGNED },
  { "small-card-without-words",
    "Date,Payee,Amount\n2024-03-14,Alder,5.50\n2024-03-15,Birch,7.20\n2024-03-16,Cedar,-90.00\n",
    "*could be money in*", KASSA_QUESTION_UNSIGNED },
  { "balance-may-be-owed",
    "Date,Payee,Amount,Balance\n2024-03-14,Alder,5.50,15.50\n2024-03-15,Birch,7.20,22.70\n"
    "2024-03-16,Cedar,1.00,23.70\n",
    "*could be money in*", KASSA_QUESTION_UNSIGNED },
  { "signs-against-the-profile",
    "Date,Description,Card Member,Account #,Amount\n03/14/2024,Lidl,Ann,-1,-5.50\n"
    "03/15/2024,Netflix,Ann,-1,-7.20\n03/16/2024,Uber,Ann,-1,-1.00\n",
    "*could be money out*", KASSA_QUESTION_UNSIGNED },
  { "ledger-sides",
    "Date,Payee,Debit,Credit\n2024-03-14,Lidl,,5.50\n2024-03-15,Netflix,,7.20\n"
    "2024-03-16,Salary,900.00,\n",
    "*column 3 or column 4*", KASSA_QUESTION_COLUMNS },
  { "currency-beside-a-rate",
    "Date,Payee,Currency,Rate,Amount\n2024-03-14,Alder,USD,0.92,-5.50\n2024-03-15,Birch,EUR,1.00,-7.20\n",
    "*several currencies*", KASSA_QUESTION_COLUMNS },
  { "transaction-costs",
    "Date,Payee,Amount,Transaction costs\n2024-03-14,Alder,-5.50,0.20\n",
    "*has a fee*", KASSA_QUESTION_FEES },
  { "status-under-any-heading",
    "Date,Payee,Amount,Outcome\n2024-03-14,Alder,-5.50,Successful\n2024-03-15,Birch,-7.20,Blocked\n",
    "*“Blocked”*", KASSA_QUESTION_UNKNOWN_STATES },
  { "declined-in-the-note",
    "Date,Payee,Amount,Notes\n2024-03-14,Alder,-5.50,\n2024-03-15,Birch,-7.20,Declined: no funds\n",
    "Line 3*", KASSA_QUESTION_UNKNOWN_STATES },
  { "opening-with-a-category",
    "Date,Payee,Category,Amount\n2024-03-01,Beginning balance,Equity,90.00\n2024-03-14,Alder,Food,-5.50\n"
    "2024-03-15,Birch,Food,-7.20\n",
    "Line 2 may be*", KASSA_QUESTION_UNKNOWN_STATES },
  { "cost-beside-the-amount",
    "Date,Payee,Amount,Cost\n2024-03-14,Alder,-5.50,-0.20\n2024-03-15,Birch,-7.20,0.00\n",
    "*has a fee*", KASSA_QUESTION_FEES },
  { "unknown-amounts-among-zeros",
    "Date,Payee,Amount,Costau\n2024-03-14,Alder,-5.50,0.20\n2024-03-15,Birch,-7.20,0.00\n",
    "Column 4*", KASSA_QUESTION_COLUMNS },
  { "currencies-by-name",
    "Date,Payee,Amount,Currency\n2024-03-14,Alder,-5.50,Euro\n2024-03-15,Birch,-7.20,US Dollar\n",
    "*several currencies*", KASSA_QUESTION_COLUMNS },
  { "unreadable-debits",
    "Date,Payee,Debit,Credit,Balance\n2024-03-14,Alder,5.5E+01,,45.00\n2024-03-15,Birch,1.2E+01,,33.00\n"
    "2024-03-16,Cedar,,9.00,42.00\n",
    "Column 3*", KASSA_QUESTION_COLUMNS },
  { "unquoted-decimal-comma",
    "Date,Payee,Amount,Note\n2024-03-14,Alder,-5,50\n2024-03-15,Birch,-7,20\n",
    "*column 4*decimals*", KASSA_QUESTION_COLUMNS },
  { "direction-against-the-words",
    "Date,Payee,Type,Amount\n2024-03-14,Lidl,Credit,5.50\n2024-03-15,Netflix,Credit,7.20\n"
    "2024-03-16,Salary,Debit,900.00\n",
    "Column 3 marks*", KASSA_QUESTION_COLUMNS },
  { "undated-subtotal",
    "Date,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\n,March,-12.00\n"
    "2024-04-02,Elm,-1.00\n",
    "Line 4 may be*", KASSA_QUESTION_UNKNOWN_STATES },
  { "undated-footer",
    "Date,Payee,Amount\n2024-03-14,Alder,-5.00\n2024-03-15,Birch,-7.00\n,Average,-6.00\n",
    "Line 4 may be*", KASSA_QUESTION_UNKNOWN_STATES },
  { "usual-status-is-declined",
    "Date,Payee,Amount,Status\n2024-03-14,Alder,-5.50,Declined by bank\n",
    "*“Declined by bank”*", KASSA_QUESTION_UNKNOWN_STATES },
};
/* clang-format on */

static void
test_encodings (void)
{
  static const char *const encodings[] = { "UTF-16", "UTF-16LE", "UTF-16BE", "WINDOWS-1252" };

  for (guint i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize size;
      g_autofree char *encoded = g_convert (readings[0].text, -1, encodings[i], "UTF-8", NULL, &size, NULL);

      assert_reads (encoded, size, &(KassaReadOptions){ 0 }, USUAL);
    }
}

static void
test_given_encoding (void)
{
  static const char text[] = "Date;Payee;Amount\n2024-03-14;\xaf"
                             "abka;-5,00\n";

  assert_reads (text, strlen (text), &(KassaReadOptions){ .encoding = KASSA_ENCODING_CENTRAL_EUROPEAN },
                "20240314 -5.00 Żabka");
  assert_reads (readings[0].text, strlen (readings[0].text),
                &(KassaReadOptions){ .encoding = KASSA_ENCODING_CENTRAL_EUROPEAN }, USUAL);
}

static void
test_account_currency (void)
{
  static const char converted[] =
      "Date,Payee,Currency,Amount,Amount (in USD)\n2024-03-14,Alder,EUR,-5.00,-5.44\n";
  static const char year_first[] = "Datum;Text;Belopp\n24-03-14;Alder;-5,00\n";

  assert_reads (converted, strlen (converted),
                &(KassaReadOptions){ .evidence.currency = kassa_currency_lookup ("EUR", NULL) },
                "EUR|20240314 -5.00 Alder");
  assert_reads (year_first, strlen (year_first),
                &(KassaReadOptions){
                    .evidence = { .currency = kassa_currency_lookup ("SEK", NULL), .today = 20240401 } },
                "20240314 -5.00 Alder");
}

/* Whatever a damaged file yields, it is a statement or an error. The sanitizers watch the rest. */
static void
test_damaged_files (void)
{
  static const char pieces[] = "\",;\n-0919.,( ";
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (int round = 0; round < 1500; round++)
    {
      char *text = g_strdup (readings[round % G_N_ELEMENTS (readings)].text);
      gint32 size = strlen (text);

      for (int i = 0; i < 3; i++)
        text[g_rand_int_range (random, 0, size)] = pieces[g_rand_int_range (random, 0, sizeof pieces - 1)];

      g_autoptr (GBytes) bytes = g_bytes_new_take (text, size);
      g_auto (KassaReadReport) report = { 0 };
      g_autoptr (GError) error = NULL;
      g_autoptr (KassaStatement) statement =
          kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, NULL, &error);

      g_assert_true ((statement == NULL) != (error == NULL));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_readings ("csv", readings, G_N_ELEMENTS (readings));
  add_refusals ("csv", refusals, G_N_ELEMENTS (refusals));
  g_test_add_func ("/csv/encodings", test_encodings);
  g_test_add_func ("/csv/given-encoding", test_given_encoding);
  g_test_add_func ("/csv/account-currency", test_account_currency);
  g_test_add_func ("/csv/damaged-files", test_damaged_files);
  return g_test_run ();
}
