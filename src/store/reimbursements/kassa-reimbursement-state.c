#include "store/reimbursements/kassa-reimbursement-state.h"

#include "store/book/kassa-feature.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-postings.h"
#include "store/index/kassa-division-updates.h"
#include "store/matching/kassa-joins.h"
#include "store/matching/kassa-match-index.h"

static void
expense_free (gpointer data)
{
  KassaMarkedExpense *self = data;

  kassa_record_free (self->booking);
  kassa_record_free (self->mark);
  g_free (self);
}

static void
repayment_free (gpointer data)
{
  kassa_record_free (((KassaLinkedRepayment *) data)->booking);
  g_free (data);
}

void
kassa_reimbursement_state_free (KassaReimbursementState *self)
{
  g_hash_table_unref (self->expenses);
  g_hash_table_unref (self->repayments);
  g_array_unref (self->links);
  g_free (self);
}

KassaAmount
kassa_reimbursement_get_booking_amount (const KassaRecord *booking)
{
  JsonObject *money = KASSA_GET (booking->fields, booking, money);

  return KASSA_GET_NODE (money, money, to_account) ? 0 : kassa_money_get_shared_amount (money);
}

const KassaCurrency *
kassa_reimbursement_get_booking_currency (KassaDb *db, const KassaRecord *booking)
{
  KassaBooking view = kassa_booking_view (booking->fields);

  return kassa_names_get_booking_currency (db, &view);
}

/* NULL unless the booking exists and its amount has this sign. */
static KassaRecord *
load_booking (KassaDb *db, const KassaId *id, int sign)
{
  g_autoptr (KassaRecord) booking = kassa_record_load (db, KASSA_RECORD_BOOKING, id->text);

  return booking && !booking->deleted && sign * kassa_reimbursement_get_booking_amount (booking) > 0
             ? g_steal_pointer (&booking)
             : NULL;
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return strcmp (((const KassaRecord *) a)->id.text, ((const KassaRecord *) b)->id.text);
}

/* If joined bookings both have a mark, all devices take the same. */
static void
load_expenses (KassaDb *db, KassaReimbursementState *self)
{
  g_autoptr (GPtrArray) marks = kassa_record_load_all (db, KASSA_RECORD_REIMBURSEMENT);

  g_ptr_array_sort_values (marks, compare_ids);
  while (marks->len > 0)
    {
      g_autoptr (KassaRecord) mark = g_ptr_array_steal_index (marks, marks->len - 1);
      KassaId id = kassa_joins_find_root (db, KASSA_GET (mark->fields, reimbursement, booking));
      KassaRecord *booking =
          g_hash_table_contains (self->expenses, id.text) ? NULL : load_booking (db, &id, -1);

      if (!booking)
        continue;

      KassaAmount total = -kassa_reimbursement_get_booking_amount (booking);
      KassaAmount expected = KASSA_GET (mark->fields, reimbursement, amount);
      KassaMarkedExpense expense = { { total, expected > 0 ? MIN (expected, total) : total,
                                       KASSA_GET (mark->fields, reimbursement, written_off) },
                                     booking };

      expense.mark = g_steal_pointer (&mark);
      g_hash_table_insert (self->expenses, booking->id.text, g_memdup2 (&expense, sizeof expense));
    }
}

static KassaLinkedRepayment *
ensure_repayment (KassaDb *db, KassaReimbursementState *self, const KassaId *id)
{
  KassaLinkedRepayment *repayment = g_hash_table_lookup (self->repayments, id->text);
  KassaRecord *booking = repayment ? NULL : load_booking (db, id, 1);

  if (booking)
    {
      repayment =
          g_memdup2 (&(KassaLinkedRepayment){ { kassa_reimbursement_get_booking_amount (booking) }, booking },
                     sizeof *repayment);
      g_hash_table_insert (self->repayments, booking->id.text, repayment);
    }
  return repayment;
}

static int
compare_bookings (const KassaRecord *a, const KassaRecord *b)
{
  int order = KASSA_GET (a->fields, booking, date) - KASSA_GET (b->fields, booking, date);

  return order != 0 ? order : compare_ids (a, b);
}

static int
compare_links (gconstpointer a, gconstpointer b)
{
  const KassaRepaymentLink *first = a, *second = b;

  return first->repayment != second->repayment
             ? compare_bookings (((const KassaLinkedRepayment *) first->repayment)->booking,
                                 ((const KassaLinkedRepayment *) second->repayment)->booking)
             : compare_bookings (((const KassaMarkedExpense *) first->expense)->booking,
                                 ((const KassaMarkedExpense *) second->expense)->booking);
}

static void
load_links (KassaDb *db, KassaReimbursementState *self)
{
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_REPAYMENT);

  for (guint i = 0; i < records->len; i++)
    {
      JsonObject *fields = ((const KassaRecord *) records->pdata[i])->fields;
      KassaId id = kassa_joins_find_root (db, KASSA_GET (fields, repayment, booking));
      KassaMarkedExpense *expense = g_hash_table_lookup (
          self->expenses, kassa_joins_find_root (db, KASSA_GET (fields, repayment, expense)).text);
      KassaLinkedRepayment *repayment = expense ? ensure_repayment (db, self, &id) : NULL;

      if (repayment
          && kassa_reimbursement_get_booking_currency (db, expense->booking)
                 == kassa_reimbursement_get_booking_currency (db, repayment->booking))
        g_array_append_vals (self->links, &(KassaRepaymentLink){ &expense->amounts, &repayment->amounts }, 1);
    }
  g_array_sort (self->links, compare_links);
}

KassaReimbursementState *
kassa_reimbursement_state_load (KassaDb *db)
{
  KASSA_HOLD_SNAPSHOT (db);
  KassaReimbursementState *self = g_new (KassaReimbursementState, 1);

  self->expenses = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, expense_free);
  self->repayments = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, repayment_free);
  self->links = g_array_new (FALSE, FALSE, sizeof (KassaRepaymentLink));
  load_expenses (db, self);
  load_links (db, self);
  kassa_repayments_allocate ((KassaRepaymentLink *) (gpointer) self->links->data, self->links->len);
  return self;
}

/* What a transaction knows about its effect on the derived amounts. */
typedef struct
{
  gboolean has_links;
  gboolean is_outdated;
} Validity;

static gpointer
create_validity (KassaDb *db)
{
  return g_memdup2 (&(Validity){ kassa_db_get_int (db, "SELECT 1 FROM reimbursement_bookings") },
                    sizeof (Validity));
}

static const KassaStateType validity_type = { create_validity, g_free };

static const KassaKeyFilter linked_bookings = {
  "SELECT booking FROM reimbursement_bookings WHERE booking BETWEEN ?1 AND ?2"
};

static gboolean
affects_amounts (KassaDb *db, const KassaRecord *record, JsonObject *fields)
{
  if (record->type != KASSA_RECORD_BOOKING)
    return record->type == KASSA_RECORD_ACCOUNT;

  KassaKey key = kassa_id_get_key (record->id.text);
  return KASSA_GET_NODE (fields, booking, joined) || KASSA_GET_NODE (record->fields, booking, joined)
         || (kassa_key_filter_may_contain (&linked_bookings, db, key)
             && kassa_db_get_int (db, "SELECT 1 FROM reimbursement_bookings WHERE booking = ?", DB_INT (key)))
         || (kassa_key_filter_may_contain (&kassa_join_targets, db, key)
             && kassa_db_get_int (db, "SELECT 1 FROM joins WHERE target = ?", DB_INT (key)));
}

static void
index_record (KassaTransaction *transaction, const KassaRecord *record, JsonObject *fields, gboolean deleted)
{
  Validity *validity = kassa_transaction_get_state (transaction, &validity_type);

  if (record->type == KASSA_RECORD_REIMBURSEMENT || record->type == KASSA_RECORD_REPAYMENT)
    {
      KassaKey booking = kassa_id_get_key (KASSA_GET (fields, repayment, booking));

      kassa_db_run (transaction->db, "REPLACE INTO reimbursement_bookings VALUES (?)", DB_INT (booking));
      kassa_key_filter_add (&linked_bookings, transaction->db, booking);
      *validity = (Validity){ TRUE, TRUE };
    }
  else if (validity->has_links && !validity->is_outdated)
    validity->is_outdated = affects_amounts (transaction->db, record, fields);
}

static void
exclude_amounts (KassaTransaction *transaction)
{
  Validity *validity = kassa_transaction_get_state (transaction, &validity_type);

  if (!validity->is_outdated)
    return;

  g_autoptr (KassaReimbursementState) state = kassa_reimbursement_state_load (transaction->db);
  g_autoptr (GArray) divisions = g_array_new (FALSE, FALSE, sizeof (KassaDivision));
  GHashTableIter iterator;
  gpointer id, value;

  for (g_hash_table_iter_init (&iterator, state->expenses); g_hash_table_iter_next (&iterator, &id, &value);)
    g_array_append_vals (divisions,
                         &(KassaDivision){ kassa_id_get_key (id), KASSA_DIVISION_EXCLUSION,
                                           -kassa_reimbursable_get_excluded (value) },
                         1);
  for (g_hash_table_iter_init (&iterator, state->repayments);
       g_hash_table_iter_next (&iterator, &id, &value);)
    g_array_append_vals (divisions,
                         &(KassaDivision){ kassa_id_get_key (id), KASSA_DIVISION_EXCLUSION,
                                           ((const KassaRepayment *) value)->allocated },
                         1);
  kassa_divisions_replace (transaction, KASSA_DIVISION_EXCLUSION, divisions);
  transaction->topics |= KASSA_TOPIC_REIMBURSED_BOOKINGS;
  validity->is_outdated = FALSE;
}

const KassaFeature kassa_reimbursements_feature = { index_record, "DELETE FROM reimbursement_bookings",
                                                    exclude_amounts };
