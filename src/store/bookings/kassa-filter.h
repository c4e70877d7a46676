#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-date.h"
#include "model/kassa-id.h"
#include "model/kassa-text.h"
#include "store/db/kassa-db.h"

/* Which of the money that counts in the budget and in reports. */
typedef enum
{
  KASSA_FLOW_ANY, /* also what does not count */
  KASSA_FLOW_SPENDING,
  KASSA_FLOW_INCOME,
} KassaFlow;

/* All zero means everything. Filtered by category or flow, a split booking shows only the parts that match.
 * Filtered by person and spending, a shared booking shows only that person's share.
 */
typedef struct
{
  KassaId account;
  KassaId category;
  gboolean uncategorized;
  char group[4 * KASSA_MAX_NAME_LENGTH + 1]; /* the name of a group of categories, in UTF-8 */
  KassaFlow flow;
  KassaId payee;
  gboolean without_payee;
  KassaId tag;
  KassaId person; /* paid it or has a share in it */
  gboolean joint; /* no one person paid it */
  gboolean unreconciled;
  KassaDate from;
  KassaDate to;
  KassaAmount least; /* bounds on the amount without its sign, which leave out other currencies */
  KassaAmount most;
  const char *search;
  gboolean as_in_budget; /* a loan payment counts in its category with its interest */
} KassaFilter;

/* Whether it leaves out more than other accounts. */
gboolean kassa_filter_is_narrow (const KassaFilter *self);
/* The currency of its bounds: its account's, or else the book's. */
const KassaCurrency *kassa_filter_get_currency (const KassaFilter *self, KassaDb *db);
