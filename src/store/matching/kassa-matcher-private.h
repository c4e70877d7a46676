#pragma once

#include "store/accounts/kassa-accounts.h"
#include "store/matching/kassa-matcher.h"

/* A score is a tier less a penalty for distance, and a better tier always wins. */
#define KASSA_TIER(number) ((number) * 100 + 99)

/* Between the days on which the two legs of an exchange are booked. */
#define KASSA_EXCHANGE_DAYS 3

struct KassaMatcher
{
  KassaDb *db;
  KassaMatchMode mode;
  GArray *sides;       /* KassaMatchSide */
  GPtrArray *subjects; /* sorted by amount, account and day, as are the candidates */
  GPtrArray *candidates;
  GHashTable *accounts;      /* KassaKey → KassaAccount, loaded on first use */
  GHashTable *last_lines;    /* KassaKey of an account → the day of its last line that is not stored */
  GHashTable *paired_payees; /* see kassa_matcher_pair_typed() */
  GArray *pairs;
  GArray *doubts;
  gboolean ids_changed;
};

/* Fills in kind, score and `proven`. FALSE if the two are unrelated. */
typedef gboolean (*KassaRateFunc) (KassaMatcher *self, KassaPair *pair);

/* The rated KassaPair of each free subject with the free candidates of its amount in its account, or of the
 * opposite amount in others. `is_comparable` is tested first, and must not load facts. */
GArray *kassa_matcher_list_pairs (KassaMatcher *self, gboolean opposite, int max_days,
                                  gboolean (*is_comparable) (const KassaMatchSide *subject,
                                                             const KassaMatchSide *candidate),
                                  KassaRateFunc rate);
/* Takes `rated`, assigns the best of its proven pairs and keeps its doubts. */
void kassa_matcher_assign (KassaMatcher *self, GArray *rated);
const KassaAccount *kassa_matcher_get_account (KassaMatcher *self, KassaKey key);

/* How many subjects that are not stored have the account and amount of `side` near its day, but for `other`.
 */
guint kassa_matcher_count_unstored (KassaMatcher *self, const KassaMatchSide *side,
                                    const KassaMatchSide *other);
/* Whether a statement of the account reaches past `day`. */
gboolean kassa_matcher_has_line_after (KassaMatcher *self, KassaKey account, KassaDate day);
/* Whether the line's text names that account, or says that it is a transfer. */
gboolean kassa_matcher_line_points_to (KassaMatcher *self, KassaMatchSide *line, KassaKey account);
/* Whether it has the number of another of the book's accounts, and not of that one. */
gboolean kassa_matcher_line_excludes (KassaMatcher *self, KassaMatchSide *line, KassaKey account);

/* The passes, in their order. */
void kassa_matcher_pair_lines (KassaMatcher *self);
void kassa_matcher_pair_typed (KassaMatcher *self);
void kassa_matcher_pair_transfers (KassaMatcher *self);
void kassa_matcher_pair_exchanges (KassaMatcher *self);
void kassa_matcher_pair_amounts (KassaMatcher *self);

void kassa_matcher_pair_changed_lines (KassaMatcher *self);
