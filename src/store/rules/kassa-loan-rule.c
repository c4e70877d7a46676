#include "store/rules/kassa-loan-rule.h"

#include "model/kassa-text.h"
#include "store/rules/kassa-rule-engine.h"

gboolean
kassa_loan_rule_add (KassaTransaction *transaction, const char *loan, const char *payee, GError **error)
{
  g_autoptr (KassaRule) rule = kassa_rule_new ();

  rule->if_payee = kassa_text_collapse_spaces (payee);
  if (*rule->if_payee == '\0')
    return TRUE;

  g_autoptr (GPtrArray) rules = kassa_rules_load (kassa_transaction_get_db (transaction));
  for (guint i = 0; i < rules->len; i++)
    {
      const KassaRule *other = rules->pdata[i];

      if (g_str_equal (other->transfer.text, loan) && kassa_text_equal (other->if_payee, rule->if_payee))
        return kassa_rules_run (transaction, &(KassaRuleRun){ other->id }, error);
    }
  rule->direction = KASSA_DIRECTION_OUT;
  rule->transfer = kassa_id_from_string (loan);
  return kassa_rule_save (transaction, rule, error)
         && kassa_rules_run (transaction, &(KassaRuleRun){ rule->id }, error);
}
