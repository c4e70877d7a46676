#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"
#include "store/people/kassa-people.h"

#include <glib/gi18n.h>

#define TOPICS                                                                                               \
  (KASSA_TOPIC_NAMES | KASSA_TOPIC_RECORDS (KASSA_RECORD_SETTLEMENT)                                         \
   | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING))
#define MAX_JOIN_DEPTH 16

static void
debt_free (gpointer data)
{
  KassaDebt *self = data;

  g_free (self->from_name);
  g_free (self->to_name);
  g_free (self);
}

static char *
dup_name (KassaDb *db, const KassaId *person)
{
  char *name = kassa_names_dup (db, person->text);

  return name ? name : g_strdup (_ ("(unknown)"));
}

static void
add_debt (KassaDb *db, GPtrArray *debts, KassaDebt debt)
{
  debt.from_name = dup_name (db, &debt.from);
  debt.to_name = dup_name (db, &debt.to);
  g_ptr_array_add (debts, g_memdup2 (&debt, sizeof debt));
}

static void
add_payments (KassaDb *db, GPtrArray *debts, const KassaCurrency *currency, GArray *people, GArray *balances)
{
  g_autoptr (GArray) payments =
      kassa_shares_settle ((const KassaAmount *) (gpointer) balances->data, balances->len);

  for (guint i = 0; i < payments->len; i++)
    {
      const KassaPayment *payment = &g_array_index (payments, KassaPayment, i);
      KassaId from = g_array_index (people, KassaId, payment->from),
              to = g_array_index (people, KassaId, payment->to);

      add_debt (db, debts,
                (KassaDebt){ kassa_id_derive (from.text, to.text, currency->code, NULL), from, to,
                             .currency = currency, .amount = payment->amount });
    }
  g_array_set_size (people, 0);
  g_array_set_size (balances, 0);
}

typedef struct
{
  const KassaCurrency *currency;
  KassaId person;
  KassaAmount amount;
} Credit;

static int
compare_credits (gconstpointer a, gconstpointer b)
{
  const Credit *first = a, *second = b;

  return first->currency != second->currency ? strcmp (first->currency->code, second->currency->code)
                                             : strcmp (first->person.text, second->person.text);
}

static void
add_credits (GArray *credits, const KassaDebt *payment)
{
  const Credit pair[] = { { payment->currency, payment->from, payment->amount },
                          { payment->currency, payment->to, -payment->amount } };

  if (payment->currency)
    g_array_append_vals (credits, pair, G_N_ELEMENTS (pair));
}

/* Paying someone back is paying for them. */
static GArray *
load_credits (KassaDb *db)
{
  GArray *credits = g_array_new (FALSE, FALSE, sizeof (Credit));
  g_autoptr (GPtrArray) settlements = kassa_settlements_load (db);
  g_autoptr (KassaQuery) paid = kassa_db_query (
      db,
      "SELECT iif (payer, (SELECT id FROM names WHERE key = payer), ?1),"
      " iif (person, (SELECT id FROM names WHERE key = person), ?1), coalesce (currency, ?2), amount"
      " FROM debts LEFT JOIN names ON key = account",
      DB_TEXT (KASSA_HOUSEHOLD_ID), DB_TEXT (kassa_settings_get_currency (db)->code));

  while (kassa_query_next (paid))
    add_credits (credits, &(KassaDebt){ .from = kassa_id_from_string (kassa_query_text (paid, 0)),
                                        .to = kassa_id_from_string (kassa_query_text (paid, 1)),
                                        .currency = kassa_currency_lookup (kassa_query_text (paid, 2), NULL),
                                        .amount = kassa_query_int (paid, 3) });
  for (guint i = 0; i < settlements->len; i++)
    add_credits (credits, settlements->pdata[i]);
  g_array_sort (credits, compare_credits);
  return credits;
}

GPtrArray *
kassa_debts_load (KassaDb *db)
{
  KASSA_HOLD_SNAPSHOT (db);
  GPtrArray *debts = g_ptr_array_new_with_free_func (debt_free);
  g_autoptr (GArray) credits = load_credits (db);
  g_autoptr (GArray) people = g_array_new (FALSE, FALSE, sizeof (KassaId));
  g_autoptr (GArray) balances = g_array_new (FALSE, TRUE, sizeof (KassaAmount));

  for (guint i = 0; i < credits->len; i++)
    {
      const Credit *credit = &g_array_index (credits, Credit, i);

      if (i == 0 || compare_credits (credit - 1, credit) != 0)
        g_array_set_size (balances, g_array_append_val (people, credit->person)->len);
      kassa_db_add (db, &g_array_index (balances, KassaAmount, balances->len - 1), credit->amount);
      if (i == credits->len - 1 || credit[1].currency != credit->currency)
        add_payments (db, debts, credit->currency, people, balances);
    }
  return debts;
}

GListModel *
kassa_debt_list_new (KassaBook *book)
{
  static const KassaListQuery query = { TOPICS, debt_free, kassa_debts_load };

  return kassa_query_list_new (book, &query);
}

gboolean
kassa_debt_check_payment (const KassaDebt *payment, GError **error)
{
  return (payment->amount > 0 && !g_str_equal (payment->from.text, payment->to.text))
         || kassa_fail (error, KASSA_ERROR_INVALID,
                        _ ("Settling up is a positive amount from one person to another"));
}

gboolean
kassa_debt_settle (KassaTransaction *transaction, const KassaDebt *payment, GError **error)
{
  g_autoptr (JsonObject) fields = kassa_json_new_strings (
      KASSA_KEY (settlement, from), payment->from.text, KASSA_KEY (settlement, to), payment->to.text,
      KASSA_KEY (settlement, currency), payment->currency->code, NULL);

  if (!kassa_debt_check_payment (payment, error))
    return FALSE;
  KASSA_SET (fields, settlement, booking, payment->booking.text);
  KASSA_SET (fields, settlement, date, payment->date);
  KASSA_SET (fields, settlement, amount, payment->amount);

  /* Both people may well record the one payment, each on their own device. */
  for (int counter = 0;; counter++)
    {
      g_autofree char *rest =
          g_strdup_printf ("%d %" G_GINT64_FORMAT " %d", payment->date, payment->amount, counter);
      KassaId id = kassa_id_derive ("settlement", payment->from.text, payment->to.text,
                                    payment->currency->code, rest, NULL);
      g_autoptr (KassaRecord) known =
          kassa_record_load (kassa_transaction_get_db (transaction), KASSA_RECORD_SETTLEMENT, id.text);

      if (!known || known->deleted)
        return kassa_transaction_upsert (transaction, KASSA_RECORD_SETTLEMENT, id.text, fields,
                                         known ? fields : NULL, error);
    }
}

static KassaDebt
read_payment (const KassaRecord *record)
{
  return (KassaDebt){
    .id = record->id,
    .from = kassa_id_from_string (KASSA_GET (record->fields, settlement, from)),
    .to = kassa_id_from_string (KASSA_GET (record->fields, settlement, to)),
    .currency = kassa_currency_lookup (KASSA_GET (record->fields, settlement, currency), NULL),
    .amount = KASSA_GET (record->fields, settlement, amount),
    .date = KASSA_GET (record->fields, settlement, date),
    .booking = kassa_id_from_string (KASSA_GET (record->fields, settlement, booking)),
  };
}

/* FALSE if the payment's transfer is deleted. One that this device does not have leaves `payment` as stored.
 */
static gboolean
follow_transfer (KassaDb *db, KassaDebt *payment)
{
  KassaId next = payment->booking;
  gboolean is_deleted = FALSE;

  for (int depth = 0; next.text[0] && depth < MAX_JOIN_DEPTH; depth++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_BOOKING, next.text);

      /* The other members do not have a private one either. */
      if (!record || kassa_record_get_scope (record) == KASSA_SCOPE_PRIVATE)
        break;

      KassaBooking transfer = kassa_booking_view (record->fields);
      is_deleted = record->deleted;
      payment->booking = record->id;
      if (transfer.is_transfer || KASSA_GET (record->fields, booking, private_transfer))
        {
          payment->amount = ABS (transfer.sides[0].amount);
          payment->date = transfer.sides[0].date;
        }
      next = kassa_id_from_string (transfer.joined_into);
    }
  return !is_deleted;
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return ((const KassaDebt *) b)->date - ((const KassaDebt *) a)->date;
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return strcmp (((const KassaRecord *) a)->id.text, ((const KassaRecord *) b)->id.text);
}

GPtrArray *
kassa_settlements_load (KassaDb *db)
{
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_SETTLEMENT);
  g_autoptr (GHashTable) used_transfers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *paid = g_ptr_array_new_full (records->len, debt_free);

  g_ptr_array_sort_values (records, compare_ids);
  for (guint i = 0; i < records->len; i++)
    {
      const KassaRecord *record = records->pdata[i];
      KassaDebt payment = read_payment (record);

      if (follow_transfer (db, &payment)
          && (!payment.booking.text[0] || g_hash_table_add (used_transfers, g_strdup (payment.booking.text))))
        add_debt (db, paid, payment);
    }
  g_ptr_array_sort_values (paid, compare_newest_first);
  return paid;
}

static gboolean
has_same_id (gconstpointer a, gconstpointer b)
{
  return g_str_equal (((const KassaDebt *) a)->id.text, ((const KassaDebt *) b)->id.text);
}

/* Makes the settlement count as `payment`, whatever becomes of its transfer. */
static gboolean
detach_settlement (KassaTransaction *transaction, const KassaDebt *payment, GError **error)
{
  g_autoptr (JsonObject) changes = json_object_new ();

  KASSA_UNSET (changes, settlement, booking);
  KASSA_SET (changes, settlement, date, payment->date);
  KASSA_SET (changes, settlement, amount, payment->amount);
  return kassa_transaction_edit (transaction, KASSA_RECORD_SETTLEMENT, payment->id.text, changes, NULL,
                                 error);
}

gboolean
kassa_settlements_preserve (KassaTransaction *transaction, GPtrArray *expected, GError **error)
{
  g_autoptr (GPtrArray) actual = kassa_settlements_load (kassa_transaction_get_db (transaction));
  guint index;

  for (guint i = 0; i < actual->len; i++)
    if (!g_ptr_array_find_with_equal_func (expected, actual->pdata[i], has_same_id, NULL)
        && !kassa_transaction_delete (transaction, KASSA_RECORD_SETTLEMENT,
                                      ((const KassaDebt *) actual->pdata[i])->id.text, error))
      return FALSE;
  for (guint i = 0; i < expected->len; i++)
    {
      const KassaDebt *payment = expected->pdata[i];
      const KassaDebt *current = g_ptr_array_find_with_equal_func (actual, payment, has_same_id, &index)
                                     ? actual->pdata[index]
                                     : NULL;

      if ((!current || current->amount != payment->amount || current->date != payment->date)
          && !detach_settlement (transaction, payment, error))
        return FALSE;
    }
  return TRUE;
}

GListModel *
kassa_settlement_list_new (KassaBook *book)
{
  static const KassaListQuery query = { TOPICS, debt_free, kassa_settlements_load };

  return kassa_query_list_new (book, &query);
}
