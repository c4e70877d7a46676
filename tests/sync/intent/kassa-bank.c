#include "kassa-bank.h"

gint32
bank_get_date (int day)
{
  g_assert_cmpint (day, <=, 31 + 30);
  return day == 0 ? 20260228 : day <= 31 ? 20260300 + day : 20260400 + day - 31;
}

const char *
bank_get_iban (int account)
{
  return (const char *[N_ACCOUNTS]){ "DE89370400440532013000", "DE02120300000000202051", NULL,
                                     "DE02500105170137075030" }[account];
}

static void
append_amount (GString *text, gint64 amount)
{
  g_string_append_printf (text, "%s%d.%02d", amount < 0 ? "-" : "", (int) (ABS (amount) / 100),
                          (int) (ABS (amount) % 100));
}

const char *
bank_get_counterparty (const Payment *payment, int account)
{
  if (payment->payee)
    return payment->payee->bank_name;
  if (payment->to_account == ACCOUNT_CARD)
    return account == ACCOUNT_CARD ? "AUSGLEICH KREDITKARTE" : "KREDITKARTENABRECHNUNG VISA";
  return payment->to_account == ACCOUNT_CASH ? "GELDAUTOMAT 4711" : "FAMILIE MUSTER";
}

static void
append_line (GString *text, const TrueMonth *month, int index, int account, gint64 balance,
             StatementFormat format)
{
  const Payment *payment = &month->payments[index];
  gint32 date = bank_get_date (true_month_get_bank_day (payment, account));
  const char *iban =
      payment->payee ? NULL
                     : bank_get_iban (account == payment->account ? payment->to_account : payment->account);
  g_autofree char *purpose = iban && payment->to_account != ACCOUNT_CARD
                                 ? g_strconcat ("IBAN ", iban, NULL)
                                 : g_strdup (payment->schedule != NONE ? "Lastschrift" : "Kartenzahlung");

  if (format == STATEMENT_OFX)
    g_string_append_printf (text, "<STMTTRN><TRNTYPE>OTHER<DTPOSTED>%d<FITID>%d<NAME>%s<MEMO>%s<TRNAMT>",
                            date, 7000000 + 1000 * account + index, bank_get_counterparty (payment, account),
                            purpose);
  else
    g_string_append_printf (text, "%d-%02d-%02d,%s,%s,", date / 10000, date / 100 % 100, date % 100,
                            bank_get_counterparty (payment, account), purpose);
  append_amount (text, true_month_get_change (payment, account));
  if (format == STATEMENT_CSV_WITH_BALANCES)
    append_amount (g_string_append_c (text, ','), balance);
  g_string_append (text, format == STATEMENT_OFX ? "</STMTTRN>\n" : "\n");
}

GBytes *
bank_write_statement (const TrueMonth *month, int account, int first_day, int last_day,
                      StatementFormat format)
{
  static const char *const headers[] = {
    "Date,Payee,Description,Amount\n", "Date,Payee,Description,Amount,Balance\n",
    "OFXHEADER:100\n\n<OFX><BANKMSGSRSV1><STMTRS><CURDEF>EUR<BANKTRANLIST>\n"
  };
  g_autoptr (GString) text = g_string_new (headers[format]);
  gint64 balance = true_month_get_balance (month, account, first_day - 1);

  for (int day = first_day; day <= last_day; day++)
    for (int i = 0; i < month->n_payments; i++)
      if (true_month_get_change (&month->payments[i], account) != 0
          && true_month_get_bank_day (&month->payments[i], account) == day)
        {
          balance += true_month_get_change (&month->payments[i], account);
          append_line (text, month, i, account, balance, format);
        }
  if (g_str_equal (text->str, headers[format]))
    return NULL;
  if (format == STATEMENT_OFX)
    {
      append_amount (g_string_append (text, "</BANKTRANLIST><LEDGERBAL><BALAMT>"), balance);
      g_string_append_printf (text, "<DTASOF>%d</LEDGERBAL></STMTRS></BANKMSGSRSV1></OFX>",
                              bank_get_date (last_day));
    }
  return g_string_free_to_bytes (g_steal_pointer (&text));
}
