#pragma once

#include "store/review/kassa-review.h"

/* Where one sort of items comes from. */
typedef struct
{
  void (*load) (KassaDb *db, guint limit, GPtrArray *items);
  /* NULL if loading is cheap enough for counting. */
  guint (*count) (KassaDb *db);
  /* `answer` is one of the item's. */
  gboolean (*answer) (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer,
                      GError **error);
} KassaReviewSource;

extern const KassaReviewSource kassa_review_dead_letters, kassa_review_conflicts, kassa_review_unreadable;
extern const KassaReviewSource kassa_review_matches, kassa_review_names, kassa_review_same_accounts;
extern const KassaReviewSource kassa_review_deleted_pairs, kassa_review_opposite_answers;
extern const KassaReviewSource kassa_review_balances, kassa_review_orphans, kassa_review_imports;
extern const KassaReviewSource kassa_review_counterparts, kassa_review_proposals;

/* FALSE while a book downloads: its balances then lack bookings, and its pairs may lack their answers. */
gboolean kassa_review_is_ready (KassaDb *db);
/* Appends an item that is about the record `record`. It takes both texts. */
KassaReviewItem *kassa_review_add_item (GPtrArray *items, KassaReviewKind kind, const char *id,
                                        KassaRecordType type, const char *record, char *title,
                                        char *explanation);
void kassa_review_item_add_record (KassaReviewItem *self, const char *id);
const char *kassa_review_item_get_record (const KassaReviewItem *self, guint index);
/* Takes both texts. */
void kassa_review_item_add_version (KassaReviewItem *self, char *label, char *value);
void kassa_review_item_add_answer (KassaReviewItem *self, const char *name, const char *label);
