#pragma once

#include "store/book/kassa-transaction.h"
#include "store/index/kassa-posting-packer.h"

/* A block has one month's rows of `postings`, `split_parts` and `shares` as arrays, which C scans some twenty
 * times as fast as SQL does. The table `posting_blocks` caches them. A month that it lacks is packed from the
 * rows when it is read, so results never depend on the cache. */

typedef enum
{
  KASSA_SECTION_KEYS = 1 << KASSA_ARRAY_KEYS,
  KASSA_SECTION_POSTINGS = 1 << KASSA_ARRAY_POSTINGS, /* with their items */
  KASSA_SECTION_IDENTITIES = 1 << KASSA_ARRAY_IDENTITIES,
  KASSA_SECTION_TEXT = 1 << KASSA_ARRAY_TEXT,
  KASSA_SECTION_TEXT_SPANS = 1 << KASSA_ARRAY_TEXT_SPANS,
} KassaBlockSections;

/* A member is valid once its section has been loaded, until the next load. */
typedef struct
{
  KassaMonth month;
  guint key_count, posting_count;
  gsize text_length;
  guint8 view_mask; /* the connection shows the postings whose `views` have one of these bits */
  const KassaKey *keys;
  const KassaPackedPosting *postings; /* newest first */
  const KassaPackedItem *items;
  const KassaPackedIdentity *identities;
  const char *text;                      /* each posting's `search` and a line feed; terminated by NUL */
  const KassaPackedTextSpan *text_spans; /* has a further element with the offset `text_length` */
} KassaPostingBlock;

/* The block reuses its memory for each month. */
KassaPostingBlock *kassa_posting_block_new (KassaDb *db);
void kassa_posting_block_free (KassaPostingBlock *self);
/* Loads KASSA_SECTION_KEYS. A block that is not cached has only the postings of `range`, and another has its
 * whole month. Hold a snapshot until the month's last section has been loaded. */
void kassa_posting_block_open (KassaPostingBlock *block, const KassaPostingRange *range);
/* A damaged section becomes the connection's failure, and leaves the block without postings. */
void kassa_posting_block_load (KassaPostingBlock *block, KassaBlockSections sections);
/* KASSA_NO_KEY_INDEX if the block lacks `key`. */
KassaKeyIndex kassa_posting_block_find_key (const KassaPostingBlock *self, KassaKey key);
/* Appends `key` to the loaded keys if they lack it. */
KassaKeyIndex kassa_posting_block_ensure_key (KassaPostingBlock *block, KassaKey key);

/* Call it for each month whose rows a transaction changes. */
void kassa_posting_blocks_invalidate (KassaTransaction *transaction, KassaMonth month);
/* Leaves the packing to a later transaction, because this one is not the last of a series. */
void kassa_posting_blocks_defer_packing (KassaTransaction *transaction, gboolean defers);

#define KASSA_FOREACH_ITEM(item, block, posting)                                                             \
  for (const KassaPackedItem *(item) = (block)->items + (posting)->first_item;                               \
       (item) < (block)->items + (posting)[1].first_item; (item)++)

/* Sets `*parts` to the posting's rows of the view `parts`, and returns their number. `whole` is the storage
 * for that of a posting that is not split. */
static inline guint
kassa_posting_block_get_parts (const KassaPostingBlock *self, const KassaPackedPosting *posting,
                               KassaPackedItem *whole, const KassaPackedItem **parts)
{
  guint count = 0;

  *whole = (KassaPackedItem) { posting->amount, posting->category, posting->peer };
  *parts = posting->split ? self->items + posting->first_item : whole;
  if (!posting->split)
    return 1;
  KASSA_FOREACH_ITEM (item, self, posting)
  count += item->kind == KASSA_ITEM_PART;
  return count;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaPostingBlock, kassa_posting_block_free)
