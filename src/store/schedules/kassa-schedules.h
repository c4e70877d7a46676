#pragma once

#include "model/kassa-booking.h"
#include "model/kassa-recurrence.h"
#include "store/book/kassa-book.h"
#include "store/bookings/kassa-bookings.h"

/* A schedule as a person enters it. Deleting one, with kassa_transaction_delete(), leaves its bookings. */
typedef struct
{
  KassaId id; /* saving a new schedule fills it in if it is empty */
  KassaRecurrence rule;
  gboolean automatic;  /* booked when due, without asking */
  KassaDraft *booking; /* its date is not used */
  KassaDate next;      /* when it was loaded: the first open nominal date, or 0 */
  KassaDate since;     /* of a new one: nominal dates before it never become due; or 0 */
} KassaScheduleDraft;

/* An occurrence that has been neither booked nor skipped. */
typedef struct
{
  KassaId id; /* the occurrence's; in a list of schedules, the schedule's */
  KassaId schedule;
  KassaRecurrence rule;
  gboolean automatic;
  gboolean paused; /* its account is archived or deleted; only a list of schedules has such */
  KassaDate
      nominal; /* before any weekend shift; 0 in a list of schedules for one that has ended or is paused */
  KassaDate date;
  char *title; /* the payee, or else the other account, the category or the note */
  KassaId account, to_account;
  char *account_name;
  char *to_account_name; /* NULL unless it is a transfer */
  const KassaCurrency *currency;
  KassaAmount amount;
  struct
  {
    KassaKey account; /* 0 for an unused element */
    KassaAmount amount;
  } sides[KASSA_MAX_SIDES];
  char *category_icon, *category_color;
} KassaOccurrence;

/* A schedule that is not paused, with the dates on which it will move money. */
typedef struct
{
  KassaRecord *record;
  KassaRecurrence rule;
  GArray *dates; /* KassaDate of the open occurrences, after any weekend shift */
} KassaSchedulePlan;

/* A transfer that is no spending, and so has no category. */
gboolean kassa_occurrence_is_plain_transfer (const KassaOccurrence *self);

#define KASSA_TOPIC_SCHEDULES                                                                                \
  (KASSA_TOPIC_NAMES | KASSA_TOPIC_RECORDS (KASSA_RECORD_SCHEDULE) | KASSA_TOPIC_RECORDS (KASSA_RECORD_SKIP) \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING))

/* Monthly from the booking's date. It takes `booking`. */
KassaScheduleDraft *kassa_schedule_draft_new (KassaDraft *booking);
KassaScheduleDraft *kassa_schedule_draft_load (KassaDb *db, const char *id, GError **error);
void kassa_schedule_draft_free (KassaScheduleDraft *self);
/* A KassaWriteFunc whose data is the draft. */
gboolean kassa_schedule_draft_save (KassaTransaction *transaction, gpointer draft, GError **error);
/* Saves the draft's booking, and a new schedule that has it as its first occurrence. Dates between that and
 * today are not made due. */
gboolean kassa_schedule_draft_repeat (KassaTransaction *transaction, KassaScheduleDraft *self,
                                      GError **error);
/* For an account that is being deleted: deletes the schedules that move money in it. A transfer part with it
 * becomes a plain part instead. */
gboolean kassa_schedules_delete_in (KassaTransaction *transaction, const char *account, GError **error);
/* For an account that comes out of the archive: its schedules go on from today, with no arrears. */
gboolean kassa_schedules_resume_in (KassaTransaction *transaction, const char *account, GError **error);

void kassa_occurrence_free (KassaOccurrence *self);
/* Each schedule's next KassaOccurrence, by date. */
GPtrArray *kassa_schedules_load (KassaDb *db);
GListModel *kassa_schedule_list_new (KassaBook *book);
/* Every KassaOccurrence up to a day, overdue ones included, by date. */
GPtrArray *kassa_occurrences_load (KassaDb *db, KassaDate until);
GListModel *kassa_occurrence_list_new (KassaBook *book, KassaDate until);
/* KassaSchedulePlan up to a day, overdue dates included. A date that a booking pays is left out even if the
 * two have not been linked yet. This is much faster than kassa_occurrences_load() for a distant day. */
GPtrArray *kassa_schedule_plans_load (KassaDb *db, KassaDate until);
/* The row of one of a plan's dates. Its `nominal` is that date too. */
KassaOccurrence *kassa_schedule_plan_load_occurrence (KassaDb *db, const KassaSchedulePlan *plan,
                                                      KassaDate date);

/* The booking that an occurrence would make, for a person to change. One that is not due yet is dated today.
 */
KassaDraft *kassa_occurrence_load_draft (KassaDb *db, const char *schedule, KassaDate nominal,
                                         GError **error);
/* Makes the booking, under an ID that every device derives alike, or finds the one that was imported or typed
 * for it. `draft` is NULL for the booking as scheduled. */
gboolean kassa_occurrence_post (KassaTransaction *transaction, const char *schedule, KassaDate nominal,
                                const KassaDraft *draft, GError **error);
/* The same with the unchanged draft, so one that is not due yet is dated today. */
gboolean kassa_occurrence_post_by_hand (KassaTransaction *transaction, const char *schedule,
                                        KassaDate nominal, GError **error);
gboolean kassa_occurrence_skip (KassaTransaction *transaction, const char *schedule, KassaDate nominal,
                                GError **error);
/* Books what automatic schedules have due. It does nothing in a book that is read-only or still incomplete.
 */
gboolean kassa_schedules_post_due (KassaTransaction *transaction, KassaDate today, guint *n_posted,
                                   GError **error);
/* Each KassaOccurrence that waits for a person and that this device has not announced before. */
GPtrArray *kassa_occurrences_take_unannounced (KassaTransaction *transaction, KassaDate today);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaScheduleDraft, kassa_schedule_draft_free)
