#pragma once

#include "feeds/kassa-feed.h"
#include "store/book/kassa-book.h"

typedef struct
{
  guint added_count, duplicate_count;
  guint fetched_feed_count, failed_feed_count;
  gboolean has_problem; /* a feed or one of its accounts has */
  GPtrArray *warnings;  /* strings; NULL until there is one */
} KassaFeedResult;

void kassa_feed_result_clear (KassaFeedResult *self);
/* `subject` names the feed or account that has the problem `text`; it is NULL for a remark of the import. */
void kassa_feed_result_add_warning (KassaFeedResult *self, const char *subject, const char *text);

/* The book's account that has the number, the downloaded lines or the name of `account`; or an empty ID. For
 * an `is_private` one, it is a private account. It is none that `feed` links to already. */
KassaId kassa_feed_suggest_account (KassaDb *db, const KassaFeed *feed, const KassaFeedAccount *account);
/* Makes the next download start again from `first_date` if the book has lost the newest line, as it does by
 * Undo or by restoring a backup. */
void kassa_feed_rewind_lost_imports (KassaFeed *feed, KassaDb *db);
/* Imports the statements of the linked accounts of `feeds` (KassaFeed) as one step of undo, and advances
 * their dates. An account whose import fails gets a `problem`, and the others are imported without it. */
gboolean kassa_feeds_import (KassaBook *book, GPtrArray *feeds, KassaFeedResult *result, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaFeedResult, kassa_feed_result_clear)
