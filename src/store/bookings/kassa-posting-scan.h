#pragma once

#include "store/bookings/kassa-filter.h"
#include "store/index/kassa-posting-blocks.h"

/* Applies a KassaFilter to the postings of the connection's view, one month at a time. */

typedef struct
{
  KassaDate date;
  int side;
  gint64 position;
  KassaKey booking;
  KassaAmount amount;
  KassaKey account; /* 0 if a person paid from outside the book */
} KassaPosting;

/* A key's row of `names`. All zero if there is none. */
typedef struct
{
  KassaKey key;
  KassaId id;
  char *name, *icon, *color;
  const char *currency; /* interned */
  KassaKey owner;
  guint is_category : 1, is_income : 1, is_in_group : 1; /* that of the filter */
  guint is_account : 1, is_off_budget : 1;
  guint is_currency : 1; /* it stands for the account of what a person paid in that currency */
} KassaNameInfo;

typedef struct
{
  KassaDb *db;
  KassaPostingBlock *block;
  guint32 *matches; /* the indexes of the block's postings that pass the filter, newest first */
  guint match_count;
  const KassaNameInfo **names; /* by KassaKeyIndex; use kassa_posting_scan_get_name() */
} KassaPostingScan;

/* The scan remembers the names that it has read, so make a new one when the book changes. */
KassaPostingScan *kassa_posting_scan_new (KassaDb *db, const KassaFilter *filter);
void kassa_posting_scan_free (KassaPostingScan *scan);

/* These replace `matches`. Hold a snapshot while reading and using them. */
void kassa_posting_scan_read_month (KassaPostingScan *scan, KassaMonth month);
/* From the newest month to the oldest. Returns FALSE after the last. */
gboolean kassa_posting_scan_read_next_month (KassaPostingScan *scan);
/* Reads the sides that the booking of `posting` has on that date. */
void kassa_posting_scan_read_booking (KassaPostingScan *self, const KassaPosting *posting);

/* With the amount that passes the filter. */
KassaPosting kassa_posting_scan_get_posting (KassaPostingScan *scan, guint index);
/* One from before its account had an owner counts for that owner. */
KassaKey kassa_posting_scan_get_payer (KassaPostingScan *self, const KassaPackedPosting *posting);
/* The spending of `person` in a posting that costs `amount`: what they paid, less what was for others, and
 * their share in what others paid. */
KassaAmount kassa_posting_scan_get_borne_amount (KassaPostingScan *self, const KassaPackedPosting *posting,
                                                 KassaKey person, KassaAmount amount);
const KassaNameInfo *kassa_posting_scan_load_name (KassaPostingScan *scan, KassaKeyIndex index);

static inline const KassaNameInfo *
kassa_posting_scan_get_name (KassaPostingScan *self, KassaKeyIndex index)
{
  return G_LIKELY (self->names[index]) ? self->names[index] : kassa_posting_scan_load_name (self, index);
}

/* As KASSA_SQL_IN_BUDGET. */
static inline gboolean
kassa_posting_scan_is_in_budget (KassaPostingScan *self, const KassaPackedPosting *posting,
                                 const KassaPackedItem *part)
{
  return !kassa_posting_scan_get_name (self, posting->account)->is_off_budget
         && (!part->peer || kassa_posting_scan_get_name (self, part->peer)->is_off_budget);
}

/* As KASSA_SQL_IS_INCOME. */
static inline KassaFlow
kassa_posting_scan_get_flow (KassaPostingScan *self, const KassaPackedItem *part)
{
  return (part->key ? kassa_posting_scan_get_name (self, part->key)->is_income : part->amount > 0)
             ? KASSA_FLOW_INCOME
             : KASSA_FLOW_SPENDING;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaPostingScan, kassa_posting_scan_free)
