#include "ui/bookings/kassa-booking-actions.h"

#include "model/kassa-error.h"
#include "store/bookings/kassa-bulk-edit.h"
#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-type-ahead.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaContext *context;
  const char *undo_label;
  KassaWriteFunc func;
  KassaSelection *selection; /* or else the next three */
  KassaId booking;
  KassaId account;
  KassaMark mark;
  gboolean unlock;
  char *toast;
} Job;

static void start_job (Job *job);

static void
job_free (Job *job)
{
  g_object_unref (job->context);
  g_clear_pointer (&job->selection, kassa_selection_free);
  g_free (job->toast);
  g_free (job);
}

static gboolean
delete_selected (KassaTransaction *transaction, gpointer data, GError **error)
{
  Job *job = data;
  g_auto (GStrv) ids = kassa_selection_list_for_write (job->selection, transaction);
  guint count = g_strv_length (ids);

  if (!kassa_bulk_delete (transaction, (const char *const *) ids, job->unlock, error))
    return FALSE;
  if (count > 0)
    job->toast =
        count == 1 ? g_strdup (_ ("Booking deleted"))
                   : g_strdup_printf (ngettext ("%'u booking deleted", "%'u bookings deleted", count), count);
  return TRUE;
}

static gboolean
clear_selected (KassaTransaction *transaction, gpointer data, GError **error)
{
  Job *job = data;
  g_auto (GStrv) ids = kassa_selection_list_for_write (job->selection, transaction);

  job->toast = g_strdup (_ ("Marked as cleared"));
  return kassa_reconcile_clear (transaction, (const char *const *) ids,
                                kassa_selection_get_filter (job->selection)->account.text, error);
}

static gboolean
mark_one (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Job *job = data;

  return kassa_reconcile_mark (transaction, job->booking.text, job->account.text, job->mark, job->unlock,
                               error);
}

static void
on_answered (GObject *alert, GAsyncResult *result, gpointer data)
{
  Job *job = data;

  job->unlock = g_str_equal (adw_alert_dialog_choose_finish (ADW_ALERT_DIALOG (alert), result), "unlock");
  if (job->unlock)
    start_job (job);
  else
    job_free (job);
}

/* Unlike other slips, this one would show only at the next statement, when Undo is long gone. */
static void
ask_to_unlock (Job *job)
{
  gboolean deletes = job->func == delete_selected;
  AdwAlertDialog *alert = ADW_ALERT_DIALOG (
      deletes
          ? adw_alert_dialog_new (
                _ ("Delete What Is Reconciled?"),
                _ ("Without a reconciled booking, its account no longer agrees with the bank’s statement."))
          : adw_alert_dialog_new (
                _ ("Unlock Reconciled Booking?"),
                _ ("It agrees with a statement from the bank. Once unlocked, it can be changed like any other.")));

  adw_alert_dialog_add_responses (alert, "close", _ ("_Cancel"), "unlock",
                                  deletes ? _ ("_Delete") : _ ("_Unlock"), NULL);
  adw_alert_dialog_set_response_appearance (alert, "unlock",
                                            deletes ? ADW_RESPONSE_DESTRUCTIVE : ADW_RESPONSE_DEFAULT);
  adw_alert_dialog_choose (alert, GTK_WIDGET (job->context), NULL, on_answered, job);
}

static void
on_written (GObject *book, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  g_autoptr (KassaContext) context = g_object_ref (job->context);
  g_autoptr (GError) error = NULL;

  if (kassa_book_write_finish (KASSA_BOOK (book), result, &error) && job->toast)
    kassa_context_show_toast (context, job->toast, _ ("_Undo"), "win.undo");
  else if (g_error_matches (error, KASSA_ERROR, KASSA_ERROR_RECONCILED))
    ask_to_unlock (g_steal_pointer (&job));
  else if (error)
    kassa_show_error (GTK_WIDGET (context), _ ("Nothing Was Changed"), error);
  g_clear_pointer (&job, job_free);
  kassa_type_ahead_release (GTK_WINDOW (context));
}

static void
start_job (Job *job)
{
  kassa_context_dismiss_toast (job->context);
  kassa_type_ahead_hold (GTK_WINDOW (job->context), FALSE);
  kassa_book_write_async (kassa_context_get_book (job->context), job->undo_label, job->func, job, NULL,
                          on_written, job);
}

static void
run_job (Job job)
{
  g_object_ref (job.context);
  start_job (g_memdup2 (&job, sizeof job));
}

void
kassa_booking_request_delete (KassaContext *context, const char *id)
{
  KassaSelection *one = kassa_selection_new (&(KassaFilter){ 0 });

  kassa_selection_set (one, kassa_id_get_key (id), TRUE);
  run_job ((Job){ context, _ ("Delete Booking"), delete_selected, one });
}

void
kassa_booking_toggle_cleared (KassaContext *context, const KassaBookingRow *row)
{
  if (row->id.text[0] && row->account_id.text[0])
    run_job ((Job){ context, _ ("Change Cleared Mark"), mark_one, NULL, row->id, row->account_id,
                    row->cleared && !row->reconciled ? KASSA_MARK_NONE : KASSA_MARK_CLEARED });
}

void
kassa_booking_duplicate (KassaContext *context, const char *id)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaDraft) draft = kassa_book_load_draft (kassa_context_get_book (context), id, &error);

  if (draft)
    kassa_booking_editor_open_draft (context, kassa_draft_duplicate (draft), NULL, NULL, NULL);
  else
    kassa_show_error (GTK_WIDGET (context), _ ("Could Not Open the Booking"), error);
}

void
kassa_selection_delete (KassaContext *context, const KassaSelection *selection)
{
  run_job ((Job){ context, _ ("Delete Bookings"), delete_selected, kassa_selection_copy (selection) });
}

void
kassa_selection_mark_cleared (KassaContext *context, const KassaSelection *selection)
{
  run_job ((Job){ context, _ ("Mark as Cleared"), clear_selected, kassa_selection_copy (selection) });
}
