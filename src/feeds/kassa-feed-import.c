#include "feeds/kassa-feed-import.h"

#include "import/kassa-import-private.h"
#include "model/kassa-account-number.h"
#include "model/kassa-error.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-line-lookup.h"
#include "store/bookings/kassa-postings.h"

#include <glib/gi18n.h>

typedef enum
{
  EVIDENCE_NONE,
  EVIDENCE_NAME,
  EVIDENCE_AMOUNTS,
  EVIDENCE_BALANCE,
  EVIDENCE_LINES,
  EVIDENCE_NUMBER,
} Evidence;

typedef struct
{
  KassaFeed *feed;
  KassaFeedAccount *account;
  KassaImport *import; /* of the last attempt */
} Job;

typedef struct
{
  GArray *jobs;
  int failed_index; /* or -1 */
} Batch;

void
kassa_feed_result_clear (KassaFeedResult *self)
{
  g_clear_pointer (&self->warnings, g_ptr_array_unref);
  *self = (KassaFeedResult){ 0 };
}

void
kassa_feed_result_add_warning (KassaFeedResult *self, const char *subject, const char *text)
{
  self->has_problem |= subject != NULL;
  if (!self->warnings)
    self->warnings = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->warnings, subject ? g_strconcat (subject, ": ", text, NULL) : g_strdup (text));
}

/* Whether `candidate` has a booking with the amount of `line`, at most KASSA_MATCH_DAYS before it. */
static gboolean
has_amount (KassaDb *db, const KassaAccount *candidate, const KassaStatementLine *line)
{
  KassaAmount amount;

  return kassa_milli_to_amount (line->amount, candidate->currency, &amount)
         && kassa_postings_have_amount (db, candidate->id.text, amount,
                                        kassa_date_add_days (line->date, -KASSA_MATCH_DAYS), line->date);
}

/* Whether `candidate` has the amount of a line of `source`, and the bank's balance after that line. */
static gboolean
has_running_balance (KassaDb *db, const KassaStatementAccount *source, const KassaAccount *candidate)
{
  const KassaStatementLine *lines = (gconstpointer) source->lines->data;
  KassaMilli running = source->closing.amount;
  KassaAmount balance;

  for (guint i = source->closing.known ? source->lines->len : 0; i-- > 0;)
    {
      if (lines[i].date > source->closing.date)
        continue;
      if (has_amount (db, candidate, &lines[i])
          && kassa_milli_to_amount (running, candidate->currency, &balance) && balance != 0
          && balance == kassa_account_get_balance_on (db, candidate, lines[i].date))
        return TRUE;
      if (__builtin_sub_overflow (running, lines[i].amount, &running))
        break;
    }
  return FALSE;
}

/* Whether `candidate` has at least two different amounts of `source`, and no further bank lines in its
 * period.
 */
static gboolean
has_only_source_amounts (KassaDb *db, const KassaStatementAccount *source, const KassaAccount *candidate)
{
  const KassaStatementLine *lines = (gconstpointer) source->lines->data, *first_match = NULL;
  gboolean amounts_differ = FALSE;
  guint match_count = 0;

  for (guint i = 0; i < source->lines->len; i++)
    if (has_amount (db, candidate, &lines[i]))
      {
        first_match = first_match ? first_match : &lines[i];
        amounts_differ |= lines[i].amount != first_match->amount;
        match_count++;
      }
  if (!amounts_differ)
    return FALSE;

  g_autoptr (GArray) bookings =
      kassa_lines_list_bookings (db, candidate->id.text, lines[0].date, lines[source->lines->len - 1].date);
  return bookings->len > 0 && bookings->len <= match_count;
}

/* Whether `candidate` has bank lines in the period of `source`, and none of its amounts. */
static gboolean
has_other_lines (KassaDb *db, const KassaStatementAccount *source, const KassaAccount *candidate)
{
  const KassaStatementLine *lines = (gconstpointer) source->lines->data;

  for (guint i = 0; i < source->lines->len; i++)
    if (has_amount (db, candidate, &lines[i]))
      return FALSE;
  return source->lines->len > 0
         && kassa_lines_exist (db, candidate->id.text, lines[0].date, lines[source->lines->len - 1].date);
}

static Evidence
rate_candidate (KassaDb *db, const KassaFeedAccount *account, const KassaAccount *candidate)
{
  const KassaStatementAccount *source = account->statement ? kassa_feed_account_get_source (account) : NULL;

  if (candidate->orphaned || candidate->currency != account->currency
      || (account->is_private && candidate->scope != KASSA_SCOPE_PRIVATE))
    return EVIDENCE_NONE;
  if (account->number && candidate->number)
    return kassa_number_equal (account->number, candidate->number) ? EVIDENCE_NUMBER : EVIDENCE_NONE;
  if (source && kassa_import_is_in_account (db, source, candidate))
    return EVIDENCE_LINES;
  if (source && has_running_balance (db, source, candidate))
    return EVIDENCE_BALANCE;
  /* A known balance that differs from the bank's outweighs equal amounts. */
  if (source && !(source->closing.known && candidate->confirmed)
      && has_only_source_amounts (db, source, candidate))
    return EVIDENCE_AMOUNTS;
  return kassa_text_equal (account->name, candidate->name)
                 && !(source && has_other_lines (db, source, candidate))
             ? EVIDENCE_NAME
             : EVIDENCE_NONE;
}

KassaId
kassa_feed_suggest_account (KassaDb *db, const KassaFeed *feed, const KassaFeedAccount *account)
{
  g_autoptr (GPtrArray) candidates = kassa_accounts_load (db);
  Evidence best = EVIDENCE_NONE;
  KassaId id = { "" };

  for (guint i = 0; i < candidates->len; i++)
    {
      const KassaAccount *candidate = candidates->pdata[i];
      Evidence evidence = rate_candidate (db, account, candidate);

      for (guint j = 0; j < feed->accounts->len; j++)
        if (feed->accounts->pdata[j] != account
            && g_str_equal (((KassaFeedAccount *) feed->accounts->pdata[j])->account.text,
                            candidate->id.text))
          evidence = EVIDENCE_NONE;
      if (evidence > best)
        {
          best = evidence;
          id = candidate->id;
        }
    }
  return id;
}

void
kassa_feed_rewind_lost_imports (KassaFeed *feed, KassaDb *db)
{
  for (guint i = 0; i < feed->accounts->len; i++)
    {
      KassaFeedAccount *account = feed->accounts->pdata[i];

      if (account->mode != KASSA_LINK_EXISTING)
        continue;
      account->account = kassa_aliases_resolve (db, account->account.text);
      if (account->last_line_date
          && !kassa_lines_exist (db, account->account.text, account->last_line_date, account->last_line_date))
        account->complete_until = account->last_line_date = 0;
    }
}

/* A name that no account has. */
static char *
choose_new_name (KassaDb *db, const KassaFeedAccount *account)
{
  char *name = g_strdup (account->name);

  for (int count = 1; kassa_names_find (db, KASSA_RECORD_ACCOUNT, name).text[0] || kassa_id_is_valid (name);
       count++)
    {
      g_free (name);
      name = count == 1 && *account->institution
                 ? g_strdup_printf ("%s (%s)", account->name, account->institution)
                 : g_strdup_printf ("%s (%d)", account->name, count + 1);
    }
  return name;
}

/* The view decides the scope of what an import creates, and the window may show any view during a fetch. */
static gboolean
import_account (KassaTransaction *transaction, Job *job, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaFeedAccount *account = job->account;
  KassaView previous_view = kassa_view_get (db);

  if (account->mode == KASSA_LINK_AUTOMATIC)
    account->account = kassa_feed_suggest_account (db, job->feed, account);
  if (account->account.text[0])
    {
      g_autoptr (KassaAccount) stored = kassa_account_load (db, account->account.text, NULL);

      if (!stored || stored->orphaned)
        return kassa_fail (error, KASSA_ERROR_NOT_FOUND,
                           _ ("The linked account has been deleted; link another one"));
      account->is_private = stored->scope == KASSA_SCOPE_PRIVATE;
    }
  job->import = kassa_import_new (account->statement);
  job->import->account =
      account->account.text[0] ? g_strdup (account->account.text) : choose_new_name (db, account);
  kassa_view_select (db, account->is_private ? KASSA_VIEW_MINE : KASSA_VIEW_ALL, FALSE);

  gboolean succeeded = kassa_import_run (transaction, job->import, error);
  kassa_view_select (db, previous_view, FALSE);
  if (succeeded)
    account->account = ((KassaImportAccount *) job->import->accounts->pdata[0])->id;
  return succeeded;
}

static gboolean
import_batch (KassaTransaction *transaction, gpointer data, GError **error)
{
  Batch *batch = data;

  for (guint i = 0; i < batch->jobs->len; i++)
    if (!import_account (transaction, &g_array_index (batch->jobs, Job, i), error))
      {
        batch->failed_index = (int) i;
        return FALSE;
      }
  return TRUE;
}

static void
reset_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->import, kassa_import_free);
  if (job->account->mode != KASSA_LINK_EXISTING)
    job->account->account = (KassaId){ "" };
}

static void
finish_job (Job *job, KassaFeedResult *result)
{
  KassaFeedAccount *account = job->account;
  GArray *lines = kassa_feed_account_get_source (account)->lines;
  guint added_count = job->import->counts[KASSA_OUTCOME_ADDED];

  result->added_count += added_count;
  result->duplicate_count += lines->len - added_count;
  for (guint i = 0; i < job->import->warnings->len; i++)
    kassa_feed_result_add_warning (result, NULL, job->import->warnings->pdata[i]);
  if (account->downloaded_until && account->complete_until
      && account->downloaded_from > account->complete_until)
    {
      g_autofree char *date = kassa_date_format_editable (account->downloaded_from);

      g_free (account->problem);
      account->problem =
          g_strdup_printf (_ ("The bank sends no bookings before %s; import a statement for the gap"), date);
    }
  account->mode = KASSA_LINK_EXISTING;
  account->first_date = account->first_date ? account->first_date : account->downloaded_from;
  if (account->downloaded_until)
    account->complete_until = MAX (account->downloaded_until, account->downloaded_from);
  KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) job->import->accounts->pdata[0])
    if (line->outcome == KASSA_OUTCOME_ADDED)
      account->last_line_date = MAX (account->last_line_date, line->source->date);
}

gboolean
kassa_feeds_import (KassaBook *book, GPtrArray *feeds, KassaFeedResult *result, GError **error)
{
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (Job));

  g_array_set_clear_func (jobs, reset_job);
  for (guint i = 0; i < feeds->len; i++)
    {
      KassaFeed *feed = feeds->pdata[i];

      for (guint j = 0; j < feed->accounts->len; j++)
        {
          Job job = { feed, feed->accounts->pdata[j] };

          if (job.account->statement && kassa_feed_account_is_linked (job.account))
            g_array_append_val (jobs, job);
        }
    }
  while (jobs->len > 0)
    {
      Batch batch = { jobs, -1 };
      g_autoptr (GError) failure = NULL;

      if (kassa_book_write (book, _ ("Fetch Bookings"), import_batch, &batch, &failure))
        break;
      if (batch.failed_index < 0)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      g_set_str (&g_array_index (jobs, Job, batch.failed_index).account->problem, failure->message);
      g_array_remove_index (jobs, batch.failed_index);
      for (guint i = 0; i < jobs->len; i++)
        reset_job (&g_array_index (jobs, Job, i));
    }
  for (guint i = 0; i < jobs->len; i++)
    finish_job (&g_array_index (jobs, Job, i), result);
  return TRUE;
}
