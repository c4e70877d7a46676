#include "receipts/kassa-invoice-xml.h"

#include "formats/common/kassa-xml.h"
#include "receipts/kassa-receipt-regex.h"

#define CREDIT_NOTE_TYPE "381"

typedef struct
{
  KassaReceiptFacts facts;
  gboolean is_credit_note;
} Invoice;

/* In hundredths; 0 if `text` is NULL or no amount. */
static KassaAmount
parse_amount (const char *text)
{
  g_autofree char *trimmed =
      text ? g_regex_replace_literal (kassa_receipt_regex ("(?<=\\.\\d\\d)0+$"), text, -1, 0, "", 0, NULL)
           : NULL;
  KassaAmount amount;

  return trimmed && kassa_amount_parse (trimmed, kassa_currency_lookup ("EUR", NULL), &amount, NULL) ? amount
                                                                                                     : 0;
}

static gboolean
read_element (const KassaElement *element, gpointer data, GError **error)
{
  Invoice *invoice = data;
  KassaReceiptFacts *facts = &invoice->facts;

  if (strstr (element->name, "ExchangedDocument"))
    {
      const char *digits = kassa_element_get (element, "IssueDateTime/DateTimeString");
      int number = digits && strlen (digits) == 8 ? (int) g_ascii_strtoll (digits, NULL, 10) : 0;

      facts->date = kassa_date_from_parts (number / 10000, number / 100 % 100, number % 100);
      invoice->is_credit_note = g_strcmp0 (kassa_element_get (element, "TypeCode"), CREDIT_NOTE_TYPE) == 0;
    }
  else if (g_str_equal (element->name, "SellerTradeParty"))
    {
      if (g_set_str (&facts->payee, kassa_element_get (element, "Name")) && facts->payee)
        g_strdelimit (facts->payee, "\r\n\t", ' ');
    }
  else if (g_str_equal (element->name, "InvoiceCurrencyCode"))
    {
      const KassaCurrency *currency = element->text ? kassa_currency_lookup (element->text, NULL) : NULL;

      facts->currency = currency ? currency->code : NULL;
    }
  else if (kassa_element_find (element, "GrandTotalAmount"))
    {
      /* Nothing is due on an invoice that is paid already. */
      KassaAmount due = parse_amount (kassa_element_get (element, "DuePayableAmount"));

      facts->total = due ? due : parse_amount (kassa_element_get (element, "GrandTotalAmount"));
    }
  return TRUE;
}

gboolean
kassa_invoice_xml_read (GBytes *xml, KassaReceiptFacts *facts)
{
  static const char *const names[] = { "ExchangedDocument",
                                       "HeaderExchangedDocument",
                                       "SellerTradeParty",
                                       "InvoiceCurrencyCode",
                                       "SpecifiedTradeSettlementHeaderMonetarySummation",
                                       "SpecifiedTradeSettlementMonetarySummation",
                                       NULL };
  Invoice invoice = { 0 };

  if (!kassa_xml_read (xml, &(KassaElementHandler){ names, read_element, &invoice }, NULL)
      || !invoice.facts.total)
    {
      kassa_receipt_facts_clear (&invoice.facts);
      return FALSE;
    }
  if (invoice.is_credit_note)
    invoice.facts.total = -ABS (invoice.facts.total);
  invoice.facts.total_confidence = KASSA_CONFIDENCE_CONFIRMED;
  invoice.facts.date_confidence = invoice.facts.date ? KASSA_CONFIDENCE_CONFIRMED : KASSA_CONFIDENCE_NONE;
  kassa_receipt_facts_clear (facts);
  *facts = invoice.facts;
  return TRUE;
}
