#pragma once

#include "formats/common/kassa-date-parser.h"

/* What a file's dates say about the order of their parts, where their spelling leaves it open. Start with all
 * zero. */
typedef struct
{
  guint n_dates, n_day_first, n_month_first;
  gboolean any_undotted;
  const char *unsure; /* the first whose day depends on the order */
  guint unsure_line;
  /* For dates such as 24-03-15: the days that they cover with the day, the year and the month first. */
  gboolean year_is_last;
  KassaDate today;             /* or 0 */
  gboolean prefers_year_first; /* the locale writes it so; set it before the first date */
  KassaDate first[3], last[3];
} KassaDateEvidence;

/* A booking's date. `text` must outlive the evidence. */
void kassa_date_evidence_add (KassaDateEvidence *self, const char *text, guint line);
/* Whether the bookings' dates leave it open, so that the file's other dates are worth a look. */
gboolean kassa_date_evidence_wants_hints (const KassaDateEvidence *self);
void kassa_date_evidence_add_hint (KassaDateEvidence *self, const char *text);
/* AUTO, with the question in `report`, if it is ambiguous. */
KassaDateOrder kassa_date_evidence_decide (const KassaDateEvidence *self, KassaReadReport *report,
                                           GError **error);

/* 0 if the day of `date` is after the 12th. */
static inline KassaDate
kassa_date_swap_day_and_month (KassaDate date)
{
  return date % 100 > 12 ? 0 : date / 10000 * 10000 + date % 100 * 100 + date / 100 % 100;
}

/* A booking's date, or 0 and an error that names the line. */
KassaDate kassa_date_read (const char *text, KassaDateOrder order, guint line, GError **error);
