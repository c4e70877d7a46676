#pragma once

#include "store/index/kassa-posting-blocks.h"

/* The words of a search, made ready for scanning postings. A posting matches if each word is part of its
 * payee, categories, tags, people, notes, statement text, receipts or other account, or is its amount. Letter
 * case and accents are ignored, and no character has a special meaning. */
typedef struct KassaSearch KassaSearch;

/* NULL if `text` has no words. It knows the names that the book has now. */
KassaSearch *kassa_search_new (KassaDb *db, const char *text);
void kassa_search_free (KassaSearch *self);
/* FALSE if no posting of the block matches. It does not load the postings. */
gboolean kassa_search_may_match (KassaSearch *self, KassaPostingBlock *block);
/* Removes those that do not match from the ascending `indexes` of postings. Returns the new `count`. */
guint kassa_search_filter (KassaSearch *self, KassaPostingBlock *block, guint32 *indexes, guint count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaSearch, kassa_search_free)
