#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-date.h"
#include "model/kassa-id.h"
#include "store/db/kassa-db.h"

/* Packs a month's rows into the arrays of a KassaPostingBlock. */

/* An index into a block's `keys`. The index 0 stands for the key 0. */
typedef guint32 KassaKeyIndex;

#define KASSA_NO_KEY_INDEX G_MAXUINT32

/* The members are the columns of `postings`. */
typedef struct
{
  KassaAmount amount;
  KassaKeyIndex account, payee, category, peer;
  guint32 first_item; /* the items end at the next posting's */
  guint8 day;         /* of the month */
  guint8 side;
  guint8 views;
  guint8 mark : 2, split : 2, is_peer_in_other_scope : 1, linked : 1;
} KassaPackedPosting;

/* A posting's items are in this order. */
typedef enum
{
  KASSA_ITEM_PART,
  KASSA_ITEM_SHARE,
  KASSA_ITEM_PAYER,
  KASSA_ITEM_TAG,
} KassaPackedItemKind;

typedef struct
{
  KassaAmount amount;      /* of a part or share */
  KassaKeyIndex key;       /* a part's category, a person or a tag */
  KassaKeyIndex peer : 30; /* of a part */
  guint32 kind : 2;
} KassaPackedItem;

typedef struct
{
  gint64 position;
  KassaKey booking;
} KassaPackedIdentity;

typedef struct
{
  guint32 offset;      /* into the block's `text` */
  guint32 note_length; /* the note is a prefix of the posting's text */
} KassaPackedTextSpan;

typedef enum
{
  KASSA_ARRAY_KEYS, /* starts with a KassaBlockHeader */
  KASSA_ARRAY_POSTINGS,
  KASSA_ARRAY_ITEMS,
  KASSA_ARRAY_IDENTITIES,
  KASSA_ARRAY_TEXT,
  KASSA_ARRAY_TEXT_SPANS,
  KASSA_N_ARRAYS,
} KassaBlockArray;

/* The arrays have the machine's byte order. A block with another `format` is treated as missing. */
#define KASSA_BLOCK_FORMAT 0x4b424c31

typedef struct
{
  guint32 format;
  guint32 posting_count;
} KassaBlockHeader;

/* Days of one month. With a `booking`, it is that booking's sides on one day. */
typedef struct
{
  KassaDate first_day, last_day;
  gint64 position;
  KassaKey booking;
} KassaPostingRange;

/* Replaces the contents of `arrays`. It packs the rows of all views. */
void kassa_postings_pack (KassaDb *db, const KassaPostingRange *range, GString *arrays[KASSA_N_ARRAYS]);
