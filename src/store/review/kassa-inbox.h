#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-date.h"
#include "store/book/kassa-book.h"
#include "store/review/kassa-suggester.h"

/* The part of Review that lists bookings by payee: those without a category, and those whose category an
 * import guessed. */

/* Of each kind, and of a group's lines, in the window. */
#define KASSA_INBOX_MAX_LISTED 50

typedef enum
{
  KASSA_INBOX_UNCATEGORIZED,
  KASSA_INBOX_GUESSED,
  KASSA_N_INBOX_KINDS,
} KassaInboxKind;

/* Selects a group of lines, or one line of it. */
typedef struct
{
  KassaKey subject; /* see `inbox_lines` */
  gboolean is_inflow;
  KassaKey category; /* the guessed one, or 0 */
  KassaKey booking;  /* 0 for the whole group */
} KassaInboxKey;

/* What a booking can be assigned: a category, a transfer, or both if the transfer leaves the budget. */
typedef struct
{
  KassaId category, account;
  char *name;         /* of the account, or else of the category; with both IDs empty, of a new category */
  char *icon, *color; /* of the category, or NULL */
} KassaInboxTarget;

/* A group, or one of its lines. */
typedef struct
{
  KassaId id; /* the same on every device; for a line, the booking's */
  KassaInboxKey key;
  guint line_count;
  KassaAmount amount;
  const KassaCurrency *currency; /* NULL if the lines have several */
  char *title;

  /* Of the newest line. */
  KassaId booking;
  KassaDate date;
  char *text, *account_name; /* or NULL */
  KassaKey account;
  gboolean can_become_transfer;

  KassaSuggestionReason reason; /* KASSA_REASON_NONE if `suggestion` is empty */
  KassaInboxTarget suggestion;
  gboolean has_mixed_lines; /* whose suggestions differ, so that the group has none */
} KassaInboxItem;

typedef struct
{
  guint group_counts[KASSA_N_INBOX_KINDS];
  guint line_counts[KASSA_N_INBOX_KINDS];
} KassaInboxCounts;

const char *kassa_inbox_kind_get_name (KassaInboxKind kind);
void kassa_inbox_item_free (KassaInboxItem *self);
/* Such as "Groceries" or "Transfer to Savings". */
char *kassa_inbox_target_describe (const KassaInboxTarget *self, gboolean is_inflow);

/* KassaInboxItem for the `limit` largest groups, by title. */
GPtrArray *kassa_inbox_load_groups (KassaDb *db, KassaInboxKind kind, guint limit);
/* The item with this `id`, which can be that of a line; or NULL. */
KassaInboxItem *kassa_inbox_find_item (KassaDb *db, const char *id);
/* The KassaId of each booking that `key` selects, newest first. */
GArray *kassa_inbox_list_bookings (KassaDb *db, const KassaInboxKey *key);
KassaInboxCounts kassa_inbox_count_items (KassaBook *book);
/* Such as "65 bookings need a category"; NULL if there are none. */
char *kassa_inbox_counts_describe (const KassaInboxCounts *self);
GListModel *kassa_inbox_group_list_new (KassaBook *book, KassaInboxKind kind);
GListModel *kassa_inbox_line_list_new (KassaBook *book, const KassaInboxKey *key);
/* The KassaInboxTarget for `item` that match `text`, best first. */
GPtrArray *kassa_inbox_complete_target (KassaBook *book, const KassaInboxItem *item, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaInboxItem, kassa_inbox_item_free)
