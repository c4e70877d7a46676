#include "store/reimbursements/kassa-reimbursements.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"
#include "store/bookings/kassa-bookings.h"
#include "store/index/kassa-divisions.h"
#include "store/matching/kassa-joins.h"
#include "store/reimbursements/kassa-reimbursement-state.h"

#include <glib/gi18n.h>

void
kassa_reimbursement_free (KassaReimbursement *self)
{
  g_free (self->expense.title);
  g_free (self->debtor);
  g_free (self);
}

static void
summary_free (gpointer data)
{
  g_free (((KassaBookingSummary *) data)->title);
  g_free (data);
}

static KassaBookingSummary
summarize_booking (KassaDb *db, const KassaRecord *record, KassaAmount amount)
{
  KassaBooking booking = kassa_booking_view (record->fields);
  char *name = kassa_names_dup (db, booking.payee ? booking.payee : booking.category);

  return (KassaBookingSummary){ record->id,
                                booking.sides[0].date,
                                name ? name : g_strdup (booking.note),
                                kassa_id_from_string (booking.sides[0].account),
                                kassa_reimbursement_get_booking_currency (db, record),
                                amount };
}

static KassaReimbursement *
reimbursement_new (KassaDb *db, const KassaMarkedExpense *expense)
{
  KassaReimbursement row = {
    summarize_booking (db, expense->booking, kassa_reimbursable_get_outstanding (&expense->amounts)),
    g_strdup (KASSA_GET (expense->mark->fields, reimbursement, debtor)), expense->amounts
  };

  return g_memdup2 (&row, sizeof row);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const KassaBookingSummary *first = a, *second = b;
  int order =
      first->date != second->date ? first->date - second->date : strcmp (first->id.text, second->id.text);

  if (!first->amount != !second->amount)
    return first->amount ? -1 : 1;
  return first->amount ? order : -order;
}

GPtrArray *
kassa_reimbursements_load (KassaDb *db)
{
  g_autoptr (KassaReimbursementState) state = kassa_reimbursement_state_load (db);
  g_autoptr (GPtrArray) expenses = g_hash_table_get_values_as_ptr_array (state->expenses);
  GPtrArray *rows = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_reimbursement_free);

  for (guint i = 0; i < expenses->len; i++)
    g_ptr_array_add (rows, reimbursement_new (db, expenses->pdata[i]));
  g_ptr_array_sort_values (rows, compare_rows);
  return rows;
}

GListModel *
kassa_reimbursement_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_NAMES | KASSA_TOPIC_REIMBURSED_BOOKINGS
                                            | KASSA_TOPIC_RECORDS (KASSA_RECORD_REIMBURSEMENT)
                                            | KASSA_TOPIC_RECORDS (KASSA_RECORD_REPAYMENT),
                                        (GDestroyNotify) kassa_reimbursement_free,
                                        kassa_reimbursements_load };

  return kassa_query_list_new (book, &query);
}

KassaReimbursement *
kassa_reimbursement_load (KassaDb *db, const char *booking)
{
  g_autoptr (KassaReimbursementState) state = kassa_reimbursement_state_load (db);
  const KassaMarkedExpense *expense =
      g_hash_table_lookup (state->expenses, kassa_joins_find_root (db, booking).text);

  return expense ? reimbursement_new (db, expense) : NULL;
}

KassaReimbursement *
kassa_book_load_reimbursement (KassaBook *book, const char *booking)
{
  return kassa_reimbursement_load (kassa_book_get_db (book), booking);
}

/* Bookings of the outstanding amount come first, then those from the debtor, then those that are not in a
 * category for income. */
static void
add_unlinked_candidates (KassaDb *db, const KassaMarkedExpense *expense, GHashTable *linked, GPtrArray *rows)
{
  const char *debtor = KASSA_GET (expense->mark->fields, reimbursement, debtor);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT p.booking, p.amount - coalesce (d.amount, 0) AS rest FROM postings p"
      " LEFT JOIN divisions d ON d.booking = p.booking AND kind = ?6 LEFT JOIN names a ON a.key = p.account"
      " WHERE day >= ?1 AND p.amount > 0 AND NOT peer AND rest > 0 AND coalesce (a.currency, ?2) = ?3"
      " ORDER BY rest <> ?4, payee <> ?5, p.category IN (SELECT key FROM names WHERE income), day LIMIT ?7",
      DB_INT (KASSA_GET (expense->booking->fields, booking, date)),
      DB_TEXT (kassa_settings_get_currency (db)->code),
      DB_TEXT (kassa_reimbursement_get_booking_currency (db, expense->booking)->code),
      DB_INT (kassa_reimbursable_get_outstanding (&expense->amounts)),
      debtor ? DB_KEY (kassa_names_find (db, KASSA_RECORD_PAYEE, debtor).text) : DB_NULL,
      DB_INT (KASSA_DIVISION_EXCLUSION), DB_INT (KASSA_MAX_REPAYMENT_CANDIDATES));

  while (kassa_query_next (query))
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, kassa_query_int (query, 0));

      if (!record || g_hash_table_contains (linked, record->id.text))
        continue;

      KassaBookingSummary row = summarize_booking (db, record, kassa_query_int (query, 1));
      g_ptr_array_add (rows, g_memdup2 (&row, sizeof row));
    }
}

GPtrArray *
kassa_book_load_repayment_candidates (KassaBook *book, const char *expense)
{
  KassaDb *db = kassa_book_get_db (book);
  g_autoptr (KassaReimbursementState) state = kassa_reimbursement_state_load (db);
  g_autoptr (GHashTable) linked = g_hash_table_new (g_str_hash, g_str_equal);
  const KassaMarkedExpense *marked = g_hash_table_lookup (state->expenses, expense);
  GPtrArray *rows = g_ptr_array_new_with_free_func (summary_free);

  for (guint i = 0; marked && i < state->links->len; i++)
    {
      const KassaRepaymentLink *link = &g_array_index (state->links, KassaRepaymentLink, i);
      KassaRecord *booking = ((const KassaLinkedRepayment *) link->repayment)->booking;

      if (link->expense != &marked->amounts || !g_hash_table_add (linked, booking->id.text))
        continue;

      KassaBookingSummary row = summarize_booking (db, booking, link->amount);
      row.is_linked = TRUE;
      g_ptr_array_add (rows, g_memdup2 (&row, sizeof row));
    }
  if (marked)
    add_unlinked_candidates (db, marked, linked, rows);
  return rows;
}

static gboolean
refers_to (KassaDb *db, const char *reference, const char *booking)
{
  return kassa_joins_find_root_key (db, kassa_id_get_key (reference))
         == kassa_joins_find_root_key (db, kassa_id_get_key (booking));
}

static JsonObject *
create_link_fields (const KassaRecord *booking)
{
  return kassa_json_new_strings (
      KASSA_KEY (repayment, booking), booking->id.text, KASSA_KEY (repayment, account),
      KASSA_GET (KASSA_GET (booking->fields, booking, money), money, account), NULL);
}

/* `kept` may be NULL. */
static gboolean
delete_marks (KassaTransaction *transaction, const char *booking, const char *kept, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GPtrArray) marks = kassa_record_load_all (db, KASSA_RECORD_REIMBURSEMENT);

  for (guint i = 0; i < marks->len; i++)
    {
      const KassaRecord *mark = marks->pdata[i];

      if (g_strcmp0 (mark->id.text, kept) != 0
          && refers_to (db, KASSA_GET (mark->fields, reimbursement, booking), booking)
          && !kassa_transaction_delete (transaction, KASSA_RECORD_REIMBURSEMENT, mark->id.text, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_reimbursement_save (KassaTransaction *transaction, const char *booking,
                          const KassaReimbursementDraft *draft, GError **error)
{
  g_autoptr (KassaRecord) expense =
      kassa_joins_require_root (kassa_transaction_get_db (transaction), booking, error);

  if (!expense)
    return FALSE;
  if (!draft)
    return delete_marks (transaction, booking, NULL, error)
           && kassa_repayment_unlink (transaction, booking, NULL, error);

  KassaAmount total = -kassa_reimbursement_get_booking_amount (expense);
  if (total <= 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Only an expense can be reimbursable"));
  if (draft->amount < 0 || draft->amount > total)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("The amount that is expected back must be positive and at most the expense"));

  KassaId id = kassa_id_derive ("reimbursement", expense->id.text, NULL);
  g_autofree char *debtor = kassa_text_collapse_spaces (draft->debtor);
  g_autoptr (JsonObject) identity = create_link_fields (expense);
  g_autoptr (JsonObject) entered = json_object_new ();

  KASSA_SET (entered, reimbursement, debtor, debtor);
  KASSA_SET (entered, reimbursement, written_off, draft->written_off);
  KASSA_SET (entered, reimbursement, amount, draft->amount);
  if (draft->amount == 0 || draft->amount == total)
    KASSA_UNSET (entered, reimbursement, amount);
  return delete_marks (transaction, booking, id.text, error)
         && kassa_transaction_upsert (transaction, KASSA_RECORD_REIMBURSEMENT, id.text, identity, entered,
                                      error);
}

static KassaReimbursement *
require_reimbursement (KassaDb *db, const char *booking, GError **error)
{
  KassaReimbursement *self = kassa_reimbursement_load (db, booking);

  if (!self)
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                 _ ("The booking “%s” is not a reimbursable expense"), booking);
  return self;
}

gboolean
kassa_reimbursement_write_off (KassaTransaction *transaction, const char *booking, gboolean written_off,
                               GError **error)
{
  g_autoptr (KassaReimbursement) stored =
      require_reimbursement (kassa_transaction_get_db (transaction), booking, error);

  return stored
         && (stored->amounts.written_off == written_off
             || kassa_reimbursement_save (
                 transaction, booking,
                 &(KassaReimbursementDraft){ stored->amounts.expected, stored->debtor, written_off }, error));
}

gboolean
kassa_repayment_add (KassaTransaction *transaction, const char *expense, const KassaBookingSummary *booking,
                     GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaReimbursement) marked = require_reimbursement (db, expense, error);
  g_autoptr (KassaDraft) spent = marked ? kassa_draft_load (db, expense, error) : NULL;

  if (!spent)
    return FALSE;

  KassaDraft draft = { .date = booking->date,
                       .account = booking->account,
                       .amount = booking->amount,
                       .payee = marked->debtor,
                       .category = spent->category };
  return kassa_draft_save (transaction, &draft, error)
         && kassa_repayment_link (transaction, expense, draft.id.text, error);
}

gboolean
kassa_repayment_link (KassaTransaction *transaction, const char *expense, const char *repayment,
                      GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaReimbursement) marked = require_reimbursement (db, expense, error);
  g_autoptr (KassaRecord) incoming = marked ? kassa_joins_require_root (db, repayment, error) : NULL;

  if (!incoming)
    return FALSE;
  if (kassa_reimbursement_get_booking_amount (incoming) <= 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A repayment is money that comes in, and no transfer"));
  if (kassa_reimbursement_get_booking_currency (db, incoming) != marked->expense.currency)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A repayment must be in the currency of its expense"));

  g_autoptr (JsonObject) fields = create_link_fields (incoming);
  KASSA_SET (fields, repayment, expense, marked->expense.id.text);
  return kassa_transaction_upsert (
      transaction, KASSA_RECORD_REPAYMENT,
      kassa_id_derive ("repayment", marked->expense.id.text, incoming->id.text, NULL).text, fields, NULL,
      error);
}

gboolean
kassa_repayment_unlink (KassaTransaction *transaction, const char *expense, const char *repayment,
                        GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GPtrArray) links = kassa_record_load_all (db, KASSA_RECORD_REPAYMENT);

  for (guint i = 0; i < links->len; i++)
    {
      const KassaRecord *link = links->pdata[i];

      if (refers_to (db, KASSA_GET (link->fields, repayment, expense), expense)
          && (!repayment || refers_to (db, KASSA_GET (link->fields, repayment, booking), repayment))
          && !kassa_transaction_delete (transaction, KASSA_RECORD_REPAYMENT, link->id.text, error))
        return FALSE;
    }
  return TRUE;
}
