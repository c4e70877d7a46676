#pragma once

#include "store/book/kassa-transaction-state.h"

/* How a feature takes part in the write path. Each member may be NULL. */
typedef struct
{
  /* Moves the feature's index tables from what `record` holds, if anything, to `fields` and `deleted`. */
  void (*index) (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields,
                 gboolean deleted);
  /* The SQL that empties those tables. */
  const char *clear_sql;
  /* Derives what follows from the transaction's writes. */
  void (*before_commit) (KassaTransaction *transaction);
  /* Before a book of an older format is changed. A failure leaves it as it is. */
  gboolean (*before_upgrade) (KassaDb *db, GError **error);
  /* After that book has been migrated and reindexed, in the same transaction. */
  void (*after_upgrade) (KassaTransaction *transaction);
  /* Before a valid change that is made on this device is stored. It may refuse the change, replace `*fields`,
   * and write other records. `record` has no fields if it is new. */
  gboolean (*prepare) (KassaTransaction *transaction, const KassaRecord *record, JsonObject **fields,
                       gboolean deleted, GError **error);
} KassaFeature;

/* `features` ends with NULL, and its hooks run in its order. Call it once, before a book is opened. */
void kassa_features_register (const KassaFeature *const *features);
const KassaFeature *const *kassa_features_get_all (void);

#define KASSA_FOREACH_FEATURE(feature, member)                                                               \
  for (const KassaFeature *const *next_ = kassa_features_get_all (), *(feature); ((feature) = *next_);       \
       next_++)                                                                                              \
    if ((feature)->member)
