#include "formats/banks/kassa-ofx-investments.h"

#include "formats/banks/kassa-bank-entry.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name_prefix, *amount_path, *payee;
  gboolean is_debit;
} CashMovement;

/* A reinvestment spends its income at once, and the other transactions move only securities or move cash
 * within the account. */
static const CashMovement cash_movements[] = {
  { "BUY", "TOTAL", N_ ("Purchase of Securities"), TRUE },
  { "SELL", "TOTAL", N_ ("Sale of Securities") },
  { "SPLIT", "FRACCASH", N_ ("Sale of Securities") },
  { "INCOME", "TOTAL", N_ ("Investment Income") },
  { "RETOFCAP", "TOTAL", N_ ("Return of Capital") },
  { "INVEXPENSE", "TOTAL", N_ ("Investment Fee"), TRUE },
  { "MARGININTEREST", "TOTAL", N_ ("Margin Interest") },
};

const KassaElement *
kassa_ofx_investment_get_details (const KassaElement *transaction)
{
  const KassaElement *details =
      kassa_element_find (transaction, g_str_has_prefix (transaction->name, "BUY") ? "INVBUY" : "INVSELL");

  return details ? details : transaction;
}

static const CashMovement *
find_cash_movement (const KassaElement *transaction, const KassaElement *details)
{
  /* A retirement plan's trades are paid from outside the account's cash. */
  if (kassa_element_get (details, "INV401KSOURCE") && details != transaction
      && g_strcmp0 (kassa_element_get (details, "SUBACCTFUND"), "CASH") != 0)
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS (cash_movements); i++)
    if (g_str_has_prefix (transaction->name, cash_movements[i].name_prefix))
      return &cash_movements[i];
  return NULL;
}

gboolean
kassa_ofx_investment_read_amount (const char *text, guint line, KassaMilli *amount, GError **error)
{
  const char *mark = strchr (text, '.');
  gboolean has_excess_decimals =
      mark && strspn (mark + 1, "0123456789") == strlen (mark + 1) && strlen (mark + 1) > 3;
  g_autofree char *thousandths = has_excess_decimals ? g_strndup (text, mark + 4 - text) : g_strdup (text);

  if (!kassa_bank_read_amount (thousandths, line, amount, error))
    return FALSE;
  *amount = (*amount + (*amount < 0 ? -5 : 5)) / 10 * 10;
  return TRUE;
}

gboolean
kassa_ofx_investment_read (const KassaElement *transaction, KassaStatement *statement,
                           KassaStatementLine *line, GError **error)
{
  const KassaElement *details = kassa_ofx_investment_get_details (transaction);
  const CashMovement *movement = find_cash_movement (transaction, details);
  const char *amount = movement ? kassa_element_get (details, movement->amount_path) : NULL;
  const char *units = kassa_element_get (details, "UNITS");
  const char *security = kassa_element_get (details, "SECID/UNIQUEID");

  if (!amount)
    return TRUE;
  if (!kassa_ofx_investment_read_amount (amount, line->line, &line->amount, error))
    return FALSE;
  /* Some brokers leave out the minus sign. A cancelled purchase has negative units. */
  if (movement->is_debit && !(units && *units == '-'))
    line->amount = -ABS (line->amount);

  g_autoptr (GString) text = g_string_new (transaction->name);
  kassa_bank_append (text, kassa_element_get (details, "INCOMETYPE"));
  kassa_bank_append (text, security);
  kassa_bank_append (text, kassa_element_get (details, "INVTRAN/MEMO"));
  line->text = kassa_statement_store_trimmed (statement, text->str, KASSA_MAX_TEXT_LENGTH);
  line->payee = _ (movement->payee);
  line->note = kassa_statement_keep (statement, security, KASSA_MAX_NAME_LENGTH);
  line->date = kassa_bank_read_day (kassa_element_get (details, "INVTRAN/DTTRADE"), line->line, error);
  return line->date != 0;
}
