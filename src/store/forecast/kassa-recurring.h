#pragma once

#include "model/forecast/kassa-series.h"
#include "store/schedules/kassa-schedules.h"

/* The recurring payments in a book's history, and what there is to say about them. */

typedef enum
{
  KASSA_FINDING_SUGGESTION, /* it has no schedule and has not stopped */
  KASSA_FINDING_PRICE_RISE,
  KASSA_FINDING_STOPPED,
} KassaFindingKind;

typedef struct
{
  KassaId id; /* derived from the kind and the last booking */
  KassaFindingKind kind;
  KassaSeries series;
  KassaDate next_date; /* after any weekend shift */
  KassaId account, to_account, payee, category;
  char *title; /* the payee, or else the other account or the category */
  char *payee_name, *account_name, *to_account_name; /* NULL for what it does not have */
  char *category_icon, *category_color;
  const KassaCurrency *currency;
  KassaId schedule; /* empty if it has none */
  KassaAmount scheduled_amount;
} KassaFinding;

#define KASSA_TOPIC_FINDINGS (KASSA_TOPIC_SCHEDULES | KASSA_TOPIC_RECORDS (KASSA_RECORD_IGNORED_SERIES))

KassaFinding *kassa_finding_copy (const KassaFinding *self);
void kassa_finding_free (KassaFinding *self);
/* KassaFinding by kind, and then by the amount per year, largest first. */
GPtrArray *kassa_findings_load (KassaDb *db, KassaDate today);
/* It reads two years of bookings, so it belongs in a KassaReadFunc. */
GPtrArray *kassa_book_load_findings (KassaBook *book, KassaDate today);

/* Makes a schedule that continues a suggestion from its next date, with its last booking's contents. */
gboolean kassa_finding_accept (KassaTransaction *transaction, const KassaFinding *self, gboolean automatic,
                               GError **error);
/* Keeps the series out of all later findings. */
gboolean kassa_finding_ignore (KassaTransaction *transaction, const KassaFinding *self, GError **error);
/* Whether the finding has a schedule that kassa_finding_update_schedule() would change. */
gboolean kassa_finding_outdates_schedule (const KassaFinding *self);
/* A KassaWriteFunc whose data is the finding. Gives its schedule the new price, or ends it with the last
 * payment. */
gboolean kassa_finding_update_schedule (KassaTransaction *transaction, gpointer finding, GError **error);
