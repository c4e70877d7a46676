/* Review's items for the changes that a restored server has lost and only a viewer's device has. */

#include "store/activity/kassa-describe.h"
#include "store/book/kassa-sync-state.h"
#include "store/review/kassa-proposals.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

static void
append_line (GString *lines, const char *line)
{
  if (*line)
    g_string_append_printf (lines, "%s%s", lines->len > 0 ? "\n" : "", line);
}

/* Fields without a label are named too, because the editor accepts them with the others. */
static char *
describe_proposal (KassaDb *db, const KassaProposal *proposal)
{
  const KassaRecord *target = proposal->target;
  g_autofree char *changes = kassa_describe_changes (db, target, proposal->old_fields, proposal->set);
  g_autoptr (GString) unlabelled = g_string_new (NULL);
  GString *lines = g_string_new (NULL);

  if (target->deleted != proposal->was_deleted)
    append_line (lines, target->deleted ? _ ("Deleted") : _ ("Restored"));
  append_line (lines, changes);
  KASSA_JSON_FOREACH (proposal->set, name, value)
    if (!kassa_describe_field (target->type, name) && !g_str_equal (name, KASSA_KEY (booking, position)))
      g_string_append_printf (unlabelled, "%s%s", unlabelled->len > 0 ? ", " : "", name);
  if (unlabelled->len > 0)
    {
      /* Translators: %s is a list of untranslated field names. */
      g_autofree char *line = g_strdup_printf (_ ("Internal fields: %s"), unlabelled->str);

      append_line (lines, line);
    }
  return g_string_free_and_steal (lines);
}

static void
load_proposals (KassaDb *db, guint limit, GPtrArray *items)
{
  if (kassa_sync_state_is_read_only (db))
    return;

  g_autoptr (GPtrArray) proposals = kassa_proposals_load (db, limit);
  for (guint i = 0; i < proposals->len; i++)
    {
      const KassaProposal *proposal = proposals->pdata[i];
      const KassaRecord *target = proposal->target;
      g_autofree char *proposer =
          kassa_describe_user (db, proposal->proposer.text[0] ? proposal->proposer.text : NULL);
      KassaReviewItem *item =
          kassa_review_add_item (items, KASSA_REVIEW_LOST, proposal->id.text, target->type, target->id.text,
                                 kassa_describe_record (db, target),
                                 g_strdup (_ (kassa_record_type_get_info (target->type)->label)));

      /* Translators: %s is an e-mail address or “You”. */
      kassa_review_item_add_version (item, g_strdup_printf (_ ("Proposed · %s"), proposer),
                                     describe_proposal (db, proposal));
      kassa_review_item_add_answer (item, "discard", _ ("Discard"));
      kassa_review_item_add_answer (item, "accept", _ ("Accept"));
      kassa_review_item_add_answer (item, "accept-all", _ ("Accept All"));
    }
}

static gboolean
answer_proposal (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer,
                 GError **error)
{
  if (g_str_equal (answer, "discard"))
    return kassa_transaction_delete (transaction, KASSA_RECORD_PROPOSAL, item->id.text, error);
  return g_str_equal (answer, "accept") ? kassa_proposal_accept (transaction, item->id.text, error)
                                        : kassa_proposals_accept_all (transaction, item->id.text, error);
}

const KassaReviewSource kassa_review_proposals = { load_proposals, NULL, answer_proposal };
