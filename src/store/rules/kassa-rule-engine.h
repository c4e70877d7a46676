#pragma once

#include "store/rules/kassa-rules.h"

/* The book's rules, made ready for applying them to many bookings within one transaction. Of the rules that
 * match, the first to set a payee, a category or a transfer decides it, and all add their tags. */
typedef struct KassaRuleEngine KassaRuleEngine;

/* Applying rules to the bookings that the book has. */
typedef struct
{
  KassaId only; /* a rule, or empty for all */
  gboolean dry_run;
  guint n_changed;
} KassaRuleRun;

KassaRuleEngine *kassa_rule_engine_new (KassaDb *db);
void kassa_rule_engine_free (KassaRuleEngine *self);
/* Changes the `fields` of a booking that is about to be made under `id`, and whose payee is so far only a
 * name. They get a payee only if a rule sets one. */
void kassa_rule_engine_prepare (KassaRuleEngine *self, const char *id, const char *payee, JsonObject *fields);
/* The ID of the payee that the rules would give such a booking, or NULL. */
const char *kassa_rule_engine_find_payee (KassaRuleEngine *self, const char *payee, const char *text,
                                          KassaKey account, KassaAmount amount);
/* Once those bookings are made, turns those into transfers that a rule wants to be. */
gboolean kassa_rule_engine_finish (KassaRuleEngine *self, KassaTransaction *transaction, GError **error);

/* A KassaWriteFunc whose data is a KassaRuleRun. Transfers are left alone, and splits keep their parts. */
gboolean kassa_rules_run (KassaTransaction *transaction, gpointer run, GError **error);
/* The IDs of the rules that tell of nothing but these accounts: they name one, or match only their bookings.
 */
GStrv kassa_rules_list_personal (KassaDb *db, const char *const *accounts);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaRuleEngine, kassa_rule_engine_free)
