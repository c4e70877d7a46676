/* Review's items for what sync could not decide. */

#include "store/replication/kassa-backlog.h"
#include "store/replication/kassa-conflicts.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

static void
load_dead_letters (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (GPtrArray) problems = kassa_dead_letters_load (db, limit);

  for (guint i = 0; i < problems->len; i++)
    {
      const KassaProblem *problem = problems->pdata[i];
      KassaReviewItem *item = kassa_review_add_item (
          items, KASSA_REVIEW_FAILED, problem->id.text, problem->type, problem->id.text,
          g_strdup (problem->subject), g_strdup (problem->explanation));

      kassa_review_item_add_version (item, g_strdup (_ ("Only on this computer")),
                                     g_strdup (problem->changes));
      kassa_review_item_add_answer (item, "discard", _ ("Discard…"));
      kassa_review_item_add_answer (item, "retry", _ ("Retry"));
    }
}

static gboolean
answer_dead_letter (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer,
                    GError **error)
{
  if (g_str_equal (answer, "discard"))
    return kassa_dead_letter_discard (transaction, item->id.text, error);
  kassa_dead_letters_retry (transaction, item->id.text);
  return TRUE;
}

static void
load_conflicts (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (GPtrArray) conflicts = kassa_conflicts_load (db, limit);

  for (guint i = 0; i < conflicts->len; i++)
    {
      const KassaConflict *conflict = conflicts->pdata[i];
      KassaReviewItem *item = kassa_review_add_item (
          items, KASSA_REVIEW_CONFLICT, conflict->id.text, conflict->type, conflict->record.text,
          g_strdup (conflict->subject), g_strdup (conflict->field_label));
      /* Translators: %s is who wrote it, an e-mail address or “You”. */
      char *kept = conflict->is_from_join ? g_strdup (_ ("Current"))
                                          : g_strdup_printf (_ ("Current · %s"), conflict->kept_by);
      /* Translators: %s is who wrote it, an e-mail address or “You”. */
      char *displaced = conflict->is_from_join ? g_strdup (_ ("Also entered for this payment"))
                                               : g_strdup_printf (_ ("Other · %s"), conflict->displaced_by);

      kassa_review_item_add_version (item, kept, g_strdup (conflict->kept_text));
      kassa_review_item_add_version (item, displaced, g_strdup (conflict->displaced_text));
      kassa_review_item_add_answer (item, "keep", _ ("Keep Current"));
      kassa_review_item_add_answer (item, "take", _ ("Take the Other"));
    }
}

static gboolean
answer_conflict (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer,
                 GError **error)
{
  return kassa_conflict_resolve (transaction, item->id.text, g_str_equal (answer, "take"), error);
}

static void
load_unreadable (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (GPtrArray) problems = kassa_unreadable_load (db, limit);

  for (guint i = 0; i < problems->len; i++)
    {
      const KassaProblem *problem = problems->pdata[i];

      kassa_review_add_item (items, KASSA_REVIEW_UNREADABLE,
                             kassa_id_derive ("unreadable", problem->id.text, NULL).text, problem->type,
                             problem->id.text, g_strdup (problem->subject), g_strdup (problem->explanation));
    }
}

static guint
count_unreadable (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT count (*) FROM unreadable");
}

const KassaReviewSource kassa_review_dead_letters = { load_dead_letters, kassa_backlog_count_failed,
                                                      answer_dead_letter };
const KassaReviewSource kassa_review_conflicts = { load_conflicts, kassa_conflicts_count, answer_conflict };
const KassaReviewSource kassa_review_unreadable = { load_unreadable, count_unreadable };
