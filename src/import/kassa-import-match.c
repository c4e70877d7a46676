#include "import/kassa-import-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-line-lookup.h"
#include "store/bookings/kassa-make-transfer.h"
#include "store/matching/kassa-matches.h"
#include "store/matching/kassa-matching.h"
#include "store/matching/kassa-transfer-detection.h"

#include <glib/gi18n.h>

static void
describe_line (const KassaMatchSide *side, KassaMatchFacts *facts)
{
  const KassaImportLine *line = side->data;
  const KassaStatementLine *source = line->source;
  const KassaImportAccount *account = line->account;
  const char *ruled = kassa_rule_engine_find_payee (account->rules, line->rule_subject, source->text,
                                                    side->account, side->amount);

  *facts = (KassaMatchFacts){
    .id = line->id,
    .stored_account = side->account,
    .payee_key = kassa_id_get_key (ruled ? ruled : kassa_import_get_payee_id (account, line->payee)->text),
    .payee = source->payee,
    .note = source->note,
    .text = source->text,
    .payee_number = source->payee_number,
    .bank_id = source->bank_id,
    .transfer_account = source->transfer_account,
    .bank_date = source->date,
    .purchase_date = source->purchase_date,
    .is_cash = source->is_cash,
    .is_exchange = source->is_exchange,
    .is_batch = source->is_batch,
    .has_parts = source->parts != NULL,
    .imported = TRUE,
    .keeps_plain = source->parts != NULL,
  };
}

/* Two bookings that no bank has confirmed are two, unless they are the sides of one transfer. */
static void
add_lines (KassaImport *self, KassaImportAccount *account)
{
  KassaKey key = kassa_id_get_key (account->id.text);

  KASSA_IMPORT_FOREACH_LINE (line, account)
    {
      const KassaStatementLine *source = line->source;
      /* A book says itself what is a transfer. */
      gboolean may_transfer = !source->parts && (!self->statement->is_book || source->transfer_account);

      if (line->outcome == KASSA_OUTCOME_ADDED && !line->partner && key && !source->is_opening
          && (source->cleared || source->transfer_account))
        kassa_matcher_add (
            self->matcher,
            &(KassaMatchSide){ line->amount, key, .day = source->date, .linked = source->cleared,
                               .roles =
                                   KASSA_ROLE_SUBJECT
                                   | (self->accounts->len > 1 && may_transfer ? KASSA_ROLE_CANDIDATE : 0),
                               .may_transfer = may_transfer, .is_exchange = source->is_exchange,
                               .describe = describe_line, .data = line });
    }
}

void
kassa_import_match_lines (KassaImport *self, KassaDb *db, GHashTable *known)
{
  guint n_reworded = 0;

  self->matcher = kassa_matcher_new (db, KASSA_MATCH_UNSTORED);
  for (guint i = 0; i < self->accounts->len; i++)
    add_lines (self, self->accounts->pdata[i]);
  kassa_matcher_add_candidates (self->matcher, known);

  GArray *pairs = kassa_matcher_run (self->matcher);
  for (guint i = 0; i < pairs->len; i++)
    {
      const KassaPair *pair = &g_array_index (pairs, KassaPair, i);
      KassaImportLine *line = pair->subject->data;

      line->pair = pair;
      self->n_doubts += !pair->proven && !(pair->kind == KASSA_PAIR_TRANSFER && self->no_transfers);
      n_reworded += !pair->proven && pair->kind == KASSA_PAIR_LINES;
      if (pair->proven && pair->kind != KASSA_PAIR_TRANSFER)
        line->outcome = pair->kind == KASSA_PAIR_LINES ? KASSA_OUTCOME_REWORDED : KASSA_OUTCOME_MATCHED;
    }
  for (guint i = 0; i < self->accounts->len && kassa_matcher_found_changed_ids (self->matcher); i++)
    KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) self->accounts->pdata[i])
      if (line->outcome == KASSA_OUTCOME_ADDED && line->has_deleted_twin && !line->pair)
        line->outcome = KASSA_OUTCOME_DELETED;
  if (n_reworded > 0)
    kassa_warn (
        self->warnings,
        ngettext (
            "%u new line has the date and amount of an imported booking, but other text; Review asks whether it is there twice",
            "%u new lines have the date and amount of imported bookings, but other text; Review asks whether they are there twice",
            n_reworded),
        n_reworded);
}

static const KassaAccount *
find_peer (const KassaImport *self, KassaKey key)
{
  for (guint i = 0; i < self->peers->len; i++)
    if (kassa_id_get_key (((KassaAccount *) self->peers->pdata[i])->id.text) == key)
      return self->peers->pdata[i];
  return NULL;
}

/* Where the other account's statements cover that day and lack the money, it went elsewhere. */
static gboolean
may_get_side (const KassaImport *self, KassaDb *db, const KassaAccount *peer, KassaDate date)
{
  for (guint i = 0; i < self->accounts->len; i++)
    if (g_str_equal (((KassaImportAccount *) self->accounts->pdata[i])->id.text, peer->id.text))
      return FALSE;
  return peer->kind == KASSA_ACCOUNT_CASH
         || !kassa_lines_exist (db, peer->id.text, kassa_date_add_days (date, -31),
                                kassa_date_add_days (date, -1))
         || !kassa_lines_exist (db, peer->id.text, kassa_date_add_days (date, KASSA_MATCH_DAYS),
                                kassa_date_add_days (date, 31));
}

/* The other account of a line that has no other side in the book. Another app's book has its own record of
 * it. */
static const KassaAccount *
find_named_peer (const KassaImport *self, KassaDb *db, const KassaImportLine *line,
                 const KassaAccount *account)
{
  const KassaStatementLine *source = line->source;
  KassaTransferEvidence evidence = { account,        line->amount,         source->text,
                                     source->payee,  source->payee_number, NULL,
                                     source->is_cash };

  if (self->statement->is_book || source->transfer_account || source->parts || line->amount == 0)
    return NULL;

  const KassaAccount *peer = kassa_transfer_evidence_find_peer (&evidence, self->peers);
  return peer && may_get_side (self, db, peer, source->date) ? peer : NULL;
}

static void
propose_transfer (KassaImport *self, KassaImportLine *line, const KassaAccount *account,
                  const KassaAccount *peer)
{
  KassaImportTransfer *transfer = g_new (KassaImportTransfer, 1);
  KassaImportLine *opposite = line->pair && line->pair->proven ? line->pair->candidate->data : NULL;

  *transfer = (KassaImportTransfer){
    line, account, peer,
    self->no_transfers || (self->declined && g_hash_table_contains (self->declined, line->id.text))
  };
  g_ptr_array_add (self->transfers, line->transfer = transfer);
  if (opposite)
    opposite->transfer = transfer;
  if (opposite && !transfer->declined)
    {
      line->partner = opposite;
      opposite->partner = line;
    }
}

gboolean
kassa_import_plan_transfers (KassaImport *self, KassaDb *db, GError **error)
{
  self->peers = kassa_accounts_load (db);
  for (guint i = self->peers->len; i-- > 0;)
    if (((KassaAccount *) self->peers->pdata[i])->orphaned)
      g_ptr_array_remove_index (self->peers, i);

  /* The matcher's pairs come first, because a line of the file can be the candidate of one. */
  for (int is_named = FALSE; is_named <= TRUE && self->peers->len > 1; is_named++)
    for (guint i = 0; i < self->accounts->len; i++)
      {
        KassaImportAccount *source = self->accounts->pdata[i];
        const KassaAccount *account = find_peer (self, kassa_id_get_key (source->id.text)), *peer;

        KASSA_IMPORT_FOREACH_LINE (line, source)
          {
            gboolean has_opposite = line->pair && line->pair->kind == KASSA_PAIR_TRANSFER;

            if (!account || line->outcome != KASSA_OUTCOME_ADDED || line->partner || line->transfer
                || g_cancellable_is_cancelled (self->cancellable))
              continue;
            peer = is_named ? (has_opposite ? NULL : find_named_peer (self, db, line, account))
                   : has_opposite && line->pair->proven ? find_peer (self, line->pair->candidate->account)
                                                        : NULL;
            if (peer)
              propose_transfer (self, line, account, peer);
          }
      }
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

gboolean
kassa_import_is_written (const KassaImport *self, const KassaImportLine *line)
{
  if (line->source->is_opening)
    return FALSE;
  /* What is only another app's record confirms nothing. */
  return line->outcome == KASSA_OUTCOME_ADDED
         || (line->pair && line->pair->proven && line->pair->kind != KASSA_PAIR_TRANSFER
             && kassa_import_is_from_bank (self, line));
}

static gboolean
write_pair (KassaImport *self, KassaTransaction *transaction, const KassaImportLine *line, GError **error)
{
  const KassaPair *pair = line->pair;
  const KassaImportTransfer *transfer = line->transfer;
  gboolean is_transfer = pair && pair->kind == KASSA_PAIR_TRANSFER, made;

  if (line->partner || !kassa_import_is_written (self, line))
    return TRUE;
  if (transfer && !transfer->declined && !is_transfer && transfer->line == line
      && !kassa_make_transfer (transaction, line->id.text, transfer->peer->id.text, NULL, &made, error))
    return FALSE;
  if (!pair)
    return TRUE;

  const char *other =
      kassa_match_side_get_facts (pair->candidate, kassa_transaction_get_db (transaction))->id.text;
  if (is_transfer && transfer && transfer->declined)
    return kassa_matches_answer (transaction,
                                 &(KassaMatchKey){ KASSA_RECORD_BOOKING, line->id.text, other, pair->kind },
                                 KASSA_ANSWER_DISTINCT, error);
  return (is_transfer && self->no_transfers)
         || kassa_matching_apply (transaction, pair, line->id.text, other, error);
}

gboolean
kassa_import_write_pairs (KassaImport *self, KassaTransaction *transaction, GError **error)
{
  for (guint i = 0; i < self->accounts->len; i++)
    KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) self->accounts->pdata[i])
      if (!write_pair (self, transaction, line, error))
        return FALSE;
  return TRUE;
}
