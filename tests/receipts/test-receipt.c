#include "receipts/kassa-receipt-facts.h"
#include "receipts/kassa-text-layout.h"

#define TODAY 20260601
#define D KASSA_DOUBT

static void
test_totals (void)
{
  static const struct
  {
    const char *text;
    KassaAmount total;
  } cases[] = {
    { "Brot 3,20\nMilch 1,19\nSUMME EUR 4,39\nGeg. BAR EUR 10,00\nRückgeld BAR EUR 5,61", 439 },
    { "Summe\n1.234,56 €", 123456 },
    { "Gesamtbetrag 1 234,56", 123456 },
    { "Summe (3 Artikel) 12,-", 1200 },
    { "Subtotal $20.00\nTax $1.45\nTotal $21.45\nTotal savings $3.00", 2145 },
    { "Total 40.00\nTip 6.00\nTotal 46.00", 4600 },
    { "Summe 40,00\nTrinkgeld 4,00\nVISA 44,00", 4400 },
    { "Summe netto 100,00\nzzgl. 19 % USt. 19,00\nGesamt 119,00", 11900 },
    { "Total excl. VAT 100.00\nVAT 20.00\nTotal incl. VAT 120.00\nAmount due 0.00", 12000 },
    { "Summe 30,00\nRabatt -3,00\nZu zahlen 27,00", 2700 },
    { "Summe 11,90\nA 19,00% 10,00 1,90 11,90\nGesamtbetrag 10,00 1,90 11,90", 1190 },
    { "Summe inkl. 19% MwSt 23,80", 2380 },
    { "Total Care Rinse 4.99\nSoap 1.00\nTOTAL 5.99", 599 },
    { "Leergut -3,25\nSUMME -3,25", -325 },
    { "Total..........8.20", 820 },
    { "Kartenzahlung\ngirocard\nBetrag EUR 17,80", 1780 },
    { "Brot 3,20\nMilch 1,19\nSumme 4,39\nBar 2,00\nEC-Karte 2,39", 439 },
    { "Fahrkarte 3,20\nHeft 1,19\nS U M M E 4,39", 439 },
    { "Summe 30,00\nRabatt -3,00\nZv zohlcn 27,00", 2700 },
    { "Parkgebühr 4,50 EUR\ninkl. 19% MwSt 0,72 EUR", 450 },
    { "Gutschrift Nr. 12\nSchuhe 49,00\nGesamtbetrag 49,00", -4900 },
    { "Schuhe 49,00\nGutschrift\n-9,00\nGesamtbetrag 40,00", 4000 },
    { "Net Amt 12.40\nCash 20.00\nChange 7.60", 1240 },
    { "Total 12.42\nRounding -0.02\nTotal Amt Payable 12.40", 1240 },
    { "Total 12.42\nCash 12.40", 1240 },
    { "Milk 2.00\nEggs 3.10\n**** BAL 5.10", 510 },
    { "Totaal 7,35\nPinnen 7,35", 735 },
    { "Total 10.60\nGST Summary\nSR 6% 10.00 0.60\nTotal 10.00 0.60", 1060 },
    { "Total RM 4.90\nCash RM 5.00\nChange RM .10", 490 },
    /* Misread, but the rest of the receipt agrees on what it was. */
    { "Brot 3,20\nMilch 1,19\nSumme 4,89\nBar 10,00\nRückgeld 5,61", 439 },
    { "Brot 3,20\nMilch 1,19\nSvnnc 4,39\nVISA 4,39", 439 },
    /* Doubtful, or without a total. */
    { "Summe 4,89\nBar 10,00\nRückgeld 5,61", 0 },
    { "Summe 4,89" D, 0 },
    { "Brot 3,20\nMilch 1,19\nBar 10,00", 0 },
    { "Zwischensumme 9,00\nMwSt gesamt 1,44", 0 },
    { "Total 10.00\nTotal 17.00", 0 },
    { "Subtotal 30.00\nDiscount -5.00\nTotal 25.00\nCorkage 2.06\nTotal 27.50\nGrand Total 27.50", 0 },
    { "Summe 12.03.2025", 0 },
    { "", 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (KassaReceiptFacts) facts = kassa_receipt_facts_from_text (cases[i].text, TODAY);
      KassaAmount total = facts.total_confidence >= KASSA_CONFIDENCE_READ ? facts.total : 0;

      if (total != cases[i].total)
        {
          g_test_message ("%" G_GINT64_FORMAT " from: %s", total, cases[i].text);
          g_test_fail ();
        }
    }
}

static void
test_dates (void)
{
  static const struct
  {
    const char *text;
    KassaDate date;
  } cases[] = {
    { "Umtausch bis 02.04.2025\n03.03.25 14:07 Bon 12", 20250303 },
    { "Lieferdatum 01.03.2025\nRechnungsdatum: 4. März 2025\nFällig am 18.03.2025", 20250304 },
    { "Dayton, OH 45402\n03/04/2025", 20250304 },
    { "Total £3.00\n03/04/2025", 20250403 },
    { "Coffee 3 Mar 7, 2025", 20250307 },
    { "TSE-Start: 2025-03-04T10:00:00.000Z", 20250304 },
    { "Chk 12 10Nov'18 12:37", 20181110 },
    { "Mo-Sa 8.00 - 20.00\n09:5118.04.2020", 20200418 },
    { "Total RM 3.00\n03/04/20188:26", 20180403 },
    { "24.06 .2022", 20220624 },
    { "Date: 02/01/2019\nNew GST rate effective 01/06/2018", 20190102 },
    { "05/12/2026", 20260512 },
    { "13/04/25", 20250413 },
    { "03/04/2025", 0 },
    { "01.03.2025\n05.03.2025", 0 },
    { "01.03.2035", 0 },
    { "01.03.2025" D, 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (KassaReceiptFacts) facts = kassa_receipt_facts_from_text (cases[i].text, TODAY);
      KassaDate date = facts.date_confidence >= KASSA_CONFIDENCE_READ ? facts.date : 0;

      if (date != cases[i].date)
        {
          g_test_message ("%d from: %s", date, cases[i].text);
          g_test_fail ();
        }
    }
}

static void
test_a_date_without_one_separator_is_doubtful (void)
{
  static const char *const texts[] = { "Bon 4711 17 04.25 09:30", "Order 88 1704/2025 07:13PM",
                                       "17-04 25\t9:30" };
  g_auto (KassaReceiptFacts) item = kassa_receipt_facts_from_text ("Eggs 12 10.25", TODAY);

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_auto (KassaReceiptFacts) facts = kassa_receipt_facts_from_text (texts[i], TODAY);

      g_assert_cmpint (facts.date, ==, 20250417);
      g_assert_cmpint (facts.date_confidence, ==, KASSA_CONFIDENCE_DOUBTFUL);
    }
  g_assert_cmpint (item.date, ==, 0);
}

static void
test_payees (void)
{
  static const char *const cases[][2] = {
    { "*** Kassenbon ***\nBäckerei Sonnenkorn\nGartenstraße 14", "Bäckerei Sonnenkorn" },
    { "Willkommen bei Alpenmarkt!", "Alpenmarkt" },
    { "Radhaus Berger GmbH & Co. KG · Ring 3 · 8020 Graz", "Radhaus Berger" },
    { "QUICKSTOP #1042", "QUICKSTOP" },
    { "Bxkerel" D "\nFrisch jeden Tag\nGartenstraße 14", NULL },
    { "Typ Netto MwSt Brutto\nSumme 3,20", NULL },
    { "Gartenstraße 14\nFreiburg\nBrot 3,20", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (KassaReceiptFacts) facts = kassa_receipt_facts_from_text (cases[i][0], TODAY);

      g_assert_cmpstr (facts.payee, ==, cases[i][1]);
    }
}

static void
test_items (void)
{
  g_auto (KassaReceiptFacts) facts = kassa_receipt_facts_from_text (
      "Laden\nBrot\t3,20 A\nSeife\n2 x 1,00\t2,00 B\nRabatt -0,50\nSumme 4,70\nBar 4,70", TODAY);
  g_auto (KassaReceiptFacts) incomplete =
      kassa_receipt_facts_from_text ("Brot 3,20\nSeife 2,00\nSumme 9,00", TODAY);
  const KassaReceiptItem *items = (KassaReceiptItem *) facts.items->data;

  g_assert_cmpuint (facts.items->len, ==, 2);
  g_assert_cmpstr (items[0].name, ==, "Brot");
  g_assert_cmpint (items[0].amount, ==, 320);
  g_assert_cmpstr (items[1].name, ==, "Seife");
  g_assert_cmpint (items[1].amount, ==, 150);
  g_assert_null (incomplete.items);
}

static void
test_only_a_second_source_confirms_a_total (void)
{
  g_auto (KassaReceiptFacts) labelled = kassa_receipt_facts_from_text ("Total 8.20", TODAY);
  g_auto (KassaReceiptFacts) paid = kassa_receipt_facts_from_text ("Total 8.20\nVisa 8.20", TODAY);

  g_assert_cmpint (labelled.total_confidence, ==, KASSA_CONFIDENCE_READ);
  g_assert_cmpint (paid.total_confidence, ==, KASSA_CONFIDENCE_CONFIRMED);
}

static void
test_slanted_rows (void)
{
  g_autoptr (GArray) boxes = kassa_text_boxes_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  /* Each amount is level with the label of the next row. */
  KassaTextBox slanted[] = { { g_strdup ("Total"), 50, 10, 90, 18, 0.1 },
                             { g_strdup ("Cash"), 50, 30, 90, 18, 0.1 },
                             { g_strdup ("4.39"), 250, 30, 50, 18, 0.1 },
                             { g_strdup ("5.00"), 250, 50, 50, 18, 0.1 } };

  g_array_append_vals (boxes, slanted, G_N_ELEMENTS (slanted));
  kassa_text_boxes_append_rows (boxes, text);
  g_assert_cmpstr (text->str, ==, "Total\t4.39\nCash\t5.00\n");
}

static void
test_currencies (void)
{
  static const char *const cases[][2] = {
    { "Total 450,00 TL", "TRY" },
    { "Total RON 1.450,00", "RON" },
    { "Kedai Buku Sdn Bhd\nTotal 4.50", "MYR" },
    { "Dayton, OH 45402\nTotal $4.50", "USD" },
    { "Total $4.50", "$" },
    { "Total 45,00 zł", "PLN" },
    { "Total R$ 45,00", "BRL" },
    { "Tea $4.50\nTotal $4.50\nAll prices in CAD", "CAD" },
    { "Jalan Kerja, Sek 13\nTotal 4.50", "MYR" },
    { "Totalt 45,00 SEK", "SEK" },
    { "Total 4,50\nUSt-ID DE 123 456 789", "EUR" },
    { "Total HK$85.00", "HKD" },
    { "Total $1,204.50", "$" },
    { "Beck Huber GmbH\nTotal Fr. 12.50", "CHF" },
    { "Beck Huber GmbH\nwww.beck-huber.ch\nTotal 12.50", "CHF" },
    { "Celkem 450,00 CZK\nVISA 450,00\nWe accept EUR\nChange for EUR notes in coins", "CZK" },
    { "Total 4.50\nTry 2 for 1", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (KassaReceiptFacts) facts = kassa_receipt_facts_from_text (cases[i][0], TODAY);

      g_assert_cmpstr (facts.currency, ==, cases[i][1]);
    }
}

static void
test_codes (void)
{
  g_auto (KassaReceiptFacts) facts = { 0 };

  g_assert_false (kassa_receipt_facts_take_code (&facts, "https://example.org/survey"));
  g_assert_false (
      kassa_receipt_facts_take_code (&facts, "V0;K;Kassenbeleg-V1;AVTraining^1.00_0.00_0.00_0.00_0.00^;1"));
  g_assert_true (kassa_receipt_facts_take_code (
      &facts, "V0;K;Kassenbeleg-V1;Beleg^10.00_2.50_0.00_0.00_-0.25^12.25:Bar;7;9;"
              "2025-07-01T22:30:00.000Z;2025-07-01T22:30:05.000Z;ecdsa"));
  g_assert_cmpint (facts.total, ==, 1225);
  g_assert_cmpint (facts.date, ==, 20250702);
}

static void
test_readings_that_differ_are_doubtful (void)
{
  g_auto (KassaReceiptFacts) first = kassa_receipt_facts_from_text ("Summe 4,39", TODAY);
  g_auto (KassaReceiptFacts) second = kassa_receipt_facts_from_text ("Summe 4,89\n01.03.2025", TODAY);

  kassa_receipt_facts_combine (&first, &second);
  g_assert_cmpint (first.total_confidence, ==, KASSA_CONFIDENCE_DOUBTFUL);
  g_assert_cmpint (first.date, ==, 20250301);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/receipt/totals", test_totals);
  g_test_add_func ("/receipt/dates", test_dates);
  g_test_add_func ("/receipt/missing-separator", test_a_date_without_one_separator_is_doubtful);
  g_test_add_func ("/receipt/payees", test_payees);
  g_test_add_func ("/receipt/items", test_items);
  g_test_add_func ("/receipt/confirmation", test_only_a_second_source_confirms_a_total);
  g_test_add_func ("/receipt/slanted-rows", test_slanted_rows);
  g_test_add_func ("/receipt/currencies", test_currencies);
  g_test_add_func ("/receipt/codes", test_codes);
  g_test_add_func ("/receipt/readings-that-differ", test_readings_that_differ_are_doubtful);
  return g_test_run ();
}
