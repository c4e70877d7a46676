#pragma once

#include "store/book/kassa-book.h"

/* The doubts of Review: items with a fixed set of answers. kassa-inbox.h has the bookings that need a
 * category. */

#define KASSA_REVIEW_MAX_ANSWERS 3
/* Of each kind, in the window. */
#define KASSA_REVIEW_MAX_LISTED 100

typedef enum
{
  KASSA_REVIEW_FAILED, /* a change that the server refuses */
  KASSA_REVIEW_LOST,   /* a change that a restored server lacks and only a viewer's device has */
  KASSA_REVIEW_CONFLICT,
  KASSA_REVIEW_DUPLICATE,
  KASSA_REVIEW_IMPORT, /* a statement's row that may not have been booked */
  KASSA_REVIEW_BALANCE,
  KASSA_REVIEW_UNREADABLE, /* a downloaded record that this version cannot validate */
  KASSA_N_REVIEW_KINDS,
} KassaReviewKind;

typedef struct
{
  const char *name;  /* for the command line */
  const char *label; /* translated */
} KassaReviewAnswer;

typedef struct
{
  KassaId id; /* the same on every device */
  KassaReviewKind kind;
  KassaRecordType type; /* of the first of `records` */
  GArray *records;      /* KassaId */
  char *title;
  char *explanation;
  /* The two things that are compared, or NULL. */
  struct
  {
    char *label, *value;
  } versions[2];
  KassaReviewAnswer answers[KASSA_REVIEW_MAX_ANSWERS + 1]; /* up to one without a name */
} KassaReviewItem;

const char *kassa_review_kind_get_name (KassaReviewKind kind);
void kassa_review_item_free (KassaReviewItem *self);
/* All of its texts on one line. */
char *kassa_review_item_describe (const KassaReviewItem *self);

/* KassaReviewItem by kind, with up to `limit` from each source. */
GPtrArray *kassa_review_load (KassaDb *db, guint limit);
GListModel *kassa_review_list_new (KassaBook *book);
guint kassa_review_count (KassaBook *book);
gboolean kassa_review_answer (KassaTransaction *transaction, const char *id, const char *answer,
                              GError **error);

#define KASSA_TOPIC_REVIEW (~KASSA_TOPIC_RECORDS (KASSA_RECORD_SHOPPING_ITEM))
