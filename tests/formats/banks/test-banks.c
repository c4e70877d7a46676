#include "kassa-test-reading.h"

#include "model/kassa-error.h"

#define OFX(entries)                                                                                         \
  "<OFX><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>77</BANKACCTFROM><BANKTRANLIST>" entries                    \
  "</BANKTRANLIST></STMTRS></OFX>"
#define TRN(date, amount, rest) "<STMTTRN><DTPOSTED>" date "<TRNAMT>" amount rest "</STMTTRN>\n"
#define CURRENCY(tag, rate, code) "<NAME>A<" tag "><CURRATE>" rate "<CURSYM>" code "</" tag ">"
#define INVTRAN(id) "<INVTRAN><FITID>" id "<DTTRADE>20240314</INVTRAN>"
#define CAMT(content)                                                                                        \
  "<Document><BkToCstmrStmt><Stmt><Acct><Id><IBAN>DE77</IBAN></Id></Acct>" content                           \
  "</Stmt></BkToCstmrStmt></Document>"
#define MONEY(amount, mark) "<Amt Ccy='EUR'>" amount "</Amt><CdtDbtInd>" mark "</CdtDbtInd>"
#define NTRY(amount, mark, rest)                                                                             \
  "<Ntry>" MONEY (amount, mark) "<BookgDt><Dt>2024-03-14</Dt></BookgDt>" rest "</Ntry>\n"
#define PARTY(role, name) "<" role "><Nm>" name "</Nm></" role ">"
#define DETAIL(amount, parties)                                                                              \
  "<TxDtls><AmtDtls><TxAmt><Amt Ccy='EUR'>" amount "</Amt></TxAmt></AmtDtls><RltdPties>" parties             \
  "</RltdPties></TxDtls>"
#define BAL(code, amount)                                                                                    \
  "<Bal><Tp><CdOrPrtry><Cd>" code                                                                            \
  "</Cd></CdOrPrtry></Tp>" MONEY (amount, "CRDT") "<Dt><Dt>2024-03-14</Dt></Dt></Bal>"
#define MT940(entries) ":20:1\n:25:77\n" entries

/* clang-format off */
static const Reading readings[] = {
  { "ofx-five-decimals", OFX (TRN ("20240314", "-8.95000", "<NAME>A")), "77|USD|20240314 -8.95 A" },
  { "ofx-zones", OFX (TRN ("20240314235900.000[-8:PST]", "-1", "<NAME>A") TRN ("20240315000100[+12:NZST]", "+2,50", "<NAME>B")),
    "77|USD|20240314 -1.00 A|20240315 2.50 B" },
  { "ofx-shared-fitid", OFX (TRN ("20240314", "-30", "<FITID>1<NAME>A") TRN ("20240314", "-0.5", "<FITID>1<NAME>Fee")),
    "77|USD|20240314 -30.00 A|20240314 -0.50 Fee" },
  { "ofx-loose-tags", OFX ("<stmttrn><fitid><dtposted>20240314<trnamt>-1<name>A & B &amp; C < D" TRN ("20240315", "-2", "<NAME><MEMO>E")),
    "77|USD|20240314 -1.00 A & B & C < D|20240315 -2.00 E" },
  { "ofx-xml", "<?xml version='1.0'?><OFX><CCSTMTRS><CCACCTFROM><ACCTID>77</ACCTID></CCACCTFROM><BANKTRANLIST><STMTTRN>"
    "<DTPOSTED>20240314</DTPOSTED><TRNAMT>-1</TRNAMT><NAME>POS PURCHASE Café 123456</NAME></STMTTRN></BANKTRANLIST>"
    "<LEDGERBAL><BALAMT>-9</BALAMT><DTASOF>20240331</DTASOF></LEDGERBAL></CCSTMTRS></OFX>", "77|20240314 -1.00 Café|=-9.00" },
  { "ofx-xml-with-open-tags", "<?xml version='1.0'?>" OFX (TRN ("20240314", "-1", "<NAME>A")), "77|USD|20240314 -1.00 A" },
  { "ofx-not-booked", OFX ("<STMTTRNP><TRNAMT>-1</STMTTRNP>\n<JRNLSEC><INVTRAN><FITID>1</INVTRAN></JRNLSEC>"),
    "77|USD|skipped 1|skipped 2|warning|warning" },
  { "ofx-debit-without-minus", OFX (TRN ("20240314", "1", "<TRNTYPE>DEBIT<NAME>A")), "77|USD|20240314 1.00 A|warning" },
  { "ofx-currency", OFX (TRN ("20240314", "-1001", CURRENCY ("CURRENCY", ".00670000000000001", "JPY")) TRN ("20240314", "-10", CURRENCY ("CURRENCY", "1,10", "EUR"))
    TRN ("20240314", "-3", CURRENCY ("ORIGCURRENCY", "1.1", "EUR")) TRN ("20240314", "-4", CURRENCY ("CURRENCY", "5.2", "USD"))),
    "77|USD|20240314 -6.71 A|20240314 -11.00 A|20240314 -3.00 A|20240314 -4.00 A|warning" },
  { "ofx-correction", OFX (TRN ("20240314", "-2", "<FITID>2<CORRECTFITID>1<CORRECTACTION>REPLACE<NAME>A") TRN ("20240314", "-1", "<FITID>1<NAME>A")),
    "77|USD|20240314 -2.00 A|skipped 2|warning" },
  { "ofx-investments", "<OFX><INVSTMTRS><DTASOF>20240331<CURDEF>USD<INVTRANLIST><BUYMF><INVBUY>" INVTRAN ("1") "<UNITS>2<TOTAL>89.99512</INVBUY></BUYMF>"
    "<SELLSTOCK><INVSELL>" INVTRAN ("2") "<UNITS>-1<TOTAL>10<CURRENCY><CURRATE>2<CURSYM>GBP</CURRENCY></INVSELL></SELLSTOCK>"
    "<INCOME>" INVTRAN ("3") "<TOTAL>3</INCOME><REINVEST>" INVTRAN ("4") "<TOTAL>-7</REINVEST><INVEXPENSE>" INVTRAN ("5") "<TOTAL>1</INVEXPENSE>"
    "</INVTRANLIST><INVBAL><AVAILCASH>32.0049</INVBAL></INVSTMTRS></OFX>",
    "USD|20240314 -90.00 Purchase of Securities|20240314 20.00 Sale of Securities|20240314 3.00 Investment Income|20240314 -1.00 Investment Fee|"
    "=32.00|skipped 1|warning|warning" },

  { "camt-latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?>"
    CAMT (NTRY ("4.20", "DBIT", "<NtryDtls>" DETAIL ("4.20", PARTY ("Cdtr", "M\xfcller")) "</NtryDtls>")), "DE77|EUR|20240314 -4.20 Müller" },
  { "camt-batch", CAMT (NTRY ("429.56", "DBIT", "<NtryDtls>" DETAIL ("329.56", PARTY ("Cdtr", "A")) DETAIL ("100.00", PARTY ("Cdtr", "B")) "</NtryDtls>")),
    "DE77|EUR|20240314 -429.56 Batch Payment|-329.56|-100.00" },
  { "camt-reversal", CAMT (NTRY ("5", "CRDT", "<RvslInd>true</RvslInd><NtryDtls>" DETAIL ("5", PARTY ("Dbtr", "Me") PARTY ("Cdtr", "Gym")) "</NtryDtls>")),
    "DE77|EUR|20240314 5.00 Gym" },
  { "camt-reversal-as-digit", CAMT (NTRY ("5", "CRDT", "<RvslInd>1</RvslInd><NtryDtls>" DETAIL ("5", PARTY ("Dbtr", "Me") PARTY ("Cdtr", "Gym")) "</NtryDtls>")),
    "DE77|EUR|20240314 5.00 Gym" },
  { "camt-lone-interim", CAMT (BAL ("ITBD", "7") BAL ("CLAV", "6") NTRY ("1", "DBIT", "<AddtlNtryInf>A</AddtlNtryInf>")), "DE77|EUR|20240314 -1.00 A|=7.00" },
  { "camt-two-interims", CAMT (BAL ("ITBD", "8") BAL ("ITBD", "7") NTRY ("1", "DBIT", "<AddtlNtryInf>A</AddtlNtryInf>")), "DE77|EUR|20240314 -1.00 A|=7.00" },
  { "camt-interim-after-closing", CAMT (BAL ("OPBD", "8") BAL ("CLBD", "7") BAL ("ITBD", "8") NTRY ("1", "DBIT", "<AddtlNtryInf>A</AddtlNtryInf>")),
    "DE77|EUR|20240314 -1.00 A|=7.00" },
  { "camt-pending", CAMT (BAL ("CLBD", "7") NTRY ("1", "DBIT", "<Sts><Cd>PDNG</Cd></Sts>")), "DE77|EUR|=7.00|skipped 1|warning" },
  { "camt-balances-differ", CAMT (BAL ("PRCD", "9") BAL ("CLBD", "7") NTRY ("1", "DBIT", "<AddtlNtryInf>A</AddtlNtryInf>")),
    "DE77|EUR|20240314 -1.00 A|=7.00|warning" },

  { "mt940-new-year", MT940 (":61:2312310105D1,NTRF\n:86:A\n:61:2501021231D2,NTRF\n:86:B\n"), "77|20240105 -1.00 A|20241231 -2.00 B" },
  { "mt940-reversals", MT940 (":61:240314RC1,50NTRF\n:86:A\n:61:240315RDR2,5NTRF\n:86:B\n"), "77|20240314 -1.50 A|20240315 2.50 B" },
  { "mt940-name-after-reference", MT940 (":61:240314D1,N0600555001234      Fern Cafe   \n:86:INVOICE 5\n"), "77|20240314 -1.00 Fern Cafe" },
  { "mt940-name-after-account", MT940 (":61:240314D1,NTRF\n:86:REK: NL00TEST0123456789/NAAM: Fern Cafe\n"), "77|20240314 -1.00 Fern Cafe" },
  { "mt940-name-after-bic", MT940 (":61:240314D1,NTRF\n:86:NL00TEST0123456789 TESTNL2A Fern Cafe\n"), "77|20240314 -1.00 Fern Cafe" },
  { "mt940-february-30", MT940 (":61:240230DR1,NCHG\n:86:A\n"), "77|20240229 -1.00 A" },
  { "mt940-subfields", MT940 (":61:240314D1,NTRF\r:86:105?00LASTSCHRIFT?20SVWZ+Strom?3\r2Stadtwerke Musterstadt und ?33Land\r"),
    "77|20240314 -1.00 Stadtwerke Musterstadt und Land" },
  { "mt940-code-words", MT940 (":61:240314D1,NTRF\n:86:/EREF/1/BENM//NAME/Sample Bak\nery/REMI/At 12\n:15: sharp\n"), "77|20240314 -1.00 Sample Bakery" },
  { "mt940-pages", "{1:X}{4::20:1\n:25:11112222/33\n:60F:D240313EUR1,\n:61:240314C3,NTRF\n:86:A\n:62M:C240314EUR2,\n-}\n"
    ":20:1\n:25:11112222/33\n:60M:C240314EUR2,\n:61:240314C3,NTRF\n:86:A\n:62F:C240314EUR5,\n-",
    "11112222/0000000033|EUR|20240314 3.00 A|20240314 3.00 A|=5.00" },
  { "mt940-no-closing-balance", MT940 (":60F:C240313EUR9,\n:61:240314D1,NTRF\n:86:A"), "77|EUR|20240314 -1.00 A|=8.00|warning" },

  { "qif-day-first", "Export\n!type:bank\nD1/2/24\nT-1,234.50\nPA\n^\n\nD13/2/24\nT1,000\nPB", "20240201 -1234.50 A|20240213 1000.00 B" },
  { "qif-quicken-years", "!Type:CCard\nD2/13' 4\nU-1,50\nPA\n^\n", "20040213 -1.50 A" },
  { "qif-split-with-transfers", "!Type:Bank\nD2/13/24\nT-10.00\nPA\nS[Savings]\n$-6.00\nS[Loan]\n$-3.00\nSFood\n$-1.00\n^\n",
    "20240213 -10.00 A|-6.00|-3.00|-1.00" },
  { "qif-split-with-a-rest", "!Type:Bank\nD2/13/24\nT-10.00\nPA\nSFood\n$-1.00\n^\n", "20240213 -10.00 A|-1.00|-9.00|warning" },
  { "qif-opening-names-account", "!Type:Bank\nD2/13/24\nT5.00\nPOpening Balance\nL[Giro]\n^\n", "Giro|20240213 5.00 Opening Balance" },
  { "qif-investments", "!Type:Invst\nD2/13/24\nNBuy\nPA\nT5.00\n^\nD2/14/24\nNReinvDiv\nT1.00\n^\n", "20240213 -5.00 A|skipped 7|warning" },
};

static const Refusal refusals[] = {
  { "ofx-cut-off", "<OFX><STMTRS>\n<STMTTRN><DTPOSTED>20240314<TRNAMT>-1", "Line 2*cut off*" },
  { "ofx-bad-amount", OFX ("\n" TRN ("20240314", "lots", "")), "Line 2*lots*" },
  { "ofx-bad-date", OFX (TRN ("20240230", "1", "")), "Line 1*20240230*" },
  { "ofx-open-date-order", OFX (TRN ("01/02/2024", "1", "")), "Line 1*01/02/2024*" },
  { "ofx-zero-rate", OFX (TRN ("20240314", "-1", CURRENCY ("CURRENCY", "0", "JPY"))), "Line 1*JPY*rate*" },
  { "ofx-refused-by-bank", "<OFX><STATUS><SEVERITY>ERROR<MESSAGE>Wrong PIN</STATUS></OFX>", "*Wrong PIN*" },
  { "camt-cut-off", "<Document><BkToCstmrStmt><Stmt>\n" NTRY ("1", "DBIT", ""), "Line *cut off*" },
  { "camt-no-direction", CAMT (NTRY ("1", "", "")), "Line 1*neither credit nor debit*" },
  { "camt-entities", "<!DOCTYPE Document [<!ENTITY a 'b'>]>" CAMT (""), "Line 1*document type*" },
  { "mt940-cut-off", MT940 (":61:240314D12"), "Line 3*240314D12*" },
  { "mt940-no-direction", MT940 (":61:240314X1,NTRF"), "Line 3*" },
  { "qif-day-or-month", "!Type:Bank\nD1/2/24\nT1\n^\n", "Line 2*1/2/24*", KASSA_QUESTION_DATE_ORDER },
  { "qif-decimals-or-thousands", "!Type:Bank\nD13/2/24\nT1,250\n^\n", "Line 3*1,250*", KASSA_QUESTION_DECIMAL_MARK },
  { "qif-records-run-together", "!Type:Bank\nD13/2/24\nT1\nD14/2/24\nT2\n^\n", "Line 5*second amount*" },
  { "qif-no-date", "!Type:Bank\nT1\n^\n", "Line 2*no date*" },
};
/* clang-format on */

static void
test_nesting_limit (void)
{
  GString *text = g_string_new ("<Document><BkToCstmrStmt>");

  for (int i = 0; i < 200; i++)
    g_string_append (text, "<a>");

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (text);
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;
  g_assert_null (kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, NULL, &error));
  g_assert_error (error, KASSA_ERROR, KASSA_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_readings ("banks", readings, G_N_ELEMENTS (readings));
  add_refusals ("banks", refusals, G_N_ELEMENTS (refusals));
  g_test_add_func ("/banks/nesting-limit", test_nesting_limit);
  return g_test_run ();
}
