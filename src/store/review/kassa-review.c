#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-read-cache.h"
#include "store/book/kassa-sync-state.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

static const KassaReviewSource *const sources[] = {
  &kassa_review_dead_letters,  &kassa_review_proposals,        &kassa_review_conflicts,
  &kassa_review_names,         &kassa_review_same_accounts,    &kassa_review_matches,
  &kassa_review_deleted_pairs, &kassa_review_opposite_answers, &kassa_review_orphans,
  &kassa_review_imports,       &kassa_review_balances,         &kassa_review_unreadable,
  &kassa_review_counterparts,
};

const char *
kassa_review_kind_get_name (KassaReviewKind kind)
{
  static const char *const names[KASSA_N_REVIEW_KINDS] = { "failed", "lost",    "conflict",  "duplicate",
                                                           "import", "balance", "unreadable" };

  return names[kind];
}

void
kassa_review_item_free (KassaReviewItem *self)
{
  g_array_unref (self->records);
  g_free (self->title);
  g_free (self->explanation);
  for (guint i = 0; i < G_N_ELEMENTS (self->versions); i++)
    {
      g_free (self->versions[i].label);
      g_free (self->versions[i].value);
    }
  g_free (self);
}

char *
kassa_review_item_describe (const KassaReviewItem *self)
{
  GString *text = g_string_new (self->title);

  if (self->explanation)
    g_string_append_printf (text, " – %s", self->explanation);
  for (guint i = 0; i < G_N_ELEMENTS (self->versions) && self->versions[i].label; i++)
    g_string_append_printf (text, " [%s: %s]", self->versions[i].label, self->versions[i].value);
  return g_strdelimit (g_string_free_and_steal (text), "\n", ' ');
}

KassaReviewItem *
kassa_review_add_item (GPtrArray *items, KassaReviewKind kind, const char *id, KassaRecordType type,
                       const char *record, char *title, char *explanation)
{
  KassaReviewItem *self = g_new (KassaReviewItem, 1);

  *self = (KassaReviewItem){
    kassa_id_from_string (id), kind, type, g_array_new (FALSE, FALSE, sizeof (KassaId)), title, explanation
  };
  kassa_review_item_add_record (self, record);
  g_ptr_array_add (items, self);
  return self;
}

void
kassa_review_item_add_record (KassaReviewItem *self, const char *id)
{
  KassaId record = kassa_id_from_string (id);

  g_array_append_val (self->records, record);
}

const char *
kassa_review_item_get_record (const KassaReviewItem *self, guint index)
{
  return g_array_index (self->records, KassaId, index).text;
}

void
kassa_review_item_add_version (KassaReviewItem *self, char *label, char *value)
{
  guint index = self->versions[0].label != NULL;

  self->versions[index].label = label;
  self->versions[index].value = value;
}

void
kassa_review_item_add_answer (KassaReviewItem *self, const char *name, const char *label)
{
  KassaReviewAnswer *answer = self->answers;

  while (answer->name)
    answer++;
  g_return_if_fail (answer < self->answers + KASSA_REVIEW_MAX_ANSWERS);
  *answer = (KassaReviewAnswer){ name, label };
}

static GPtrArray *
items_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_review_item_free);
}

gboolean
kassa_review_is_ready (KassaDb *db)
{
  return kassa_sync_state_get_stage (db) != KASSA_STAGE_DOWNLOADING;
}

GPtrArray *
kassa_review_load (KassaDb *db, guint limit)
{
  KASSA_HOLD_SNAPSHOT (db);
  GPtrArray *items = items_new ();

  for (guint i = 0; i < G_N_ELEMENTS (sources) && kassa_review_is_ready (db); i++)
    sources[i]->load (db, limit, items);
  return items;
}

static GPtrArray *
load_first (KassaDb *db)
{
  return kassa_review_load (db, KASSA_REVIEW_MAX_LISTED);
}

GListModel *
kassa_review_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_REVIEW, (GDestroyNotify) kassa_review_item_free,
                                        load_first };

  return kassa_query_list_new (book, &query);
}

/* `today` is only the key in the cache. */
static gpointer
count_items (KassaDb *db, KassaDate today)
{
  g_autoptr (GPtrArray) loaded = items_new ();
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    if (sources[i]->count)
      count += sources[i]->count (db);
    else
      sources[i]->load (db, G_MAXINT, loaded);
  count += loaded->len;
  return g_memdup2 (&count, sizeof count);
}

guint
kassa_review_count (KassaBook *book)
{
  static const KassaReadCacheType cache_type = { ~KASSA_TOPIC_REVIEW, count_items, g_free };
  KassaDb *db = kassa_book_get_db (book);
  KASSA_HOLD_SNAPSHOT (db);

  if (!kassa_review_is_ready (db))
    return 0;
  return *(const guint *) kassa_read_cache_get_value (kassa_read_cache_open (db, &cache_type),
                                                      kassa_date_today ());
}

static gboolean
answer_item (KassaTransaction *transaction, const KassaReviewSource *source, const KassaReviewItem *item,
             const char *answer, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (const KassaReviewAnswer *known = item->answers; known->name; known++)
    if (g_str_equal (known->name, answer))
      return source->answer (transaction, item, answer, error);
    else
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", known->name);
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not one of this item’s answers: %s"), answer,
                     names->str);
}

gboolean
kassa_review_answer (KassaTransaction *transaction, const char *id, const char *answer, GError **error)
{
  /* The window shows only the first items, so the others are seldom needed. */
  for (guint limit = KASSA_REVIEW_MAX_LISTED; limit > 0; limit = limit == G_MAXINT ? 0 : G_MAXINT)
    for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
      {
        g_autoptr (GPtrArray) items = items_new ();

        sources[i]->load (kassa_transaction_get_db (transaction), limit, items);
        for (guint j = 0; j < items->len; j++)
          if (g_str_equal (((KassaReviewItem *) items->pdata[j])->id.text, id))
            return answer_item (transaction, sources[i], items->pdata[j], answer, error);
      }
  return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("Review has no item “%s”; it may have been answered"),
                     id);
}
