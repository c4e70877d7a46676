/* Review's items for imported rows of which it is unknown whether the bank booked them. */

#include "store/activity/kassa-describe.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/review/kassa-review-private.h"

#include <glib/gi18n.h>

static guint
count_items (KassaDb *db)
{
  return kassa_db_get_int (db, "SELECT count (*) FROM unknown_states");
}

static void
load_items (KassaDb *db, guint limit, GPtrArray *items)
{
  g_autoptr (KassaQuery) bookings =
      kassa_db_query (db, "SELECT booking FROM unknown_states LIMIT ?", DB_INT (limit));

  while (kassa_query_next (bookings))
    {
      g_autoptr (KassaRecord) booking =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, kassa_query_int (bookings, 0));

      if (!booking)
        continue;

      const char *id = booking->id.text;
      KassaReviewItem *item = kassa_review_add_item (
          items, KASSA_REVIEW_IMPORT, kassa_id_derive ("unknown state", id, NULL).text, KASSA_RECORD_BOOKING,
          id, kassa_describe_record (db, booking),
          g_strdup_printf (_ ("The statement marks it as “%s”. Did it change this account’s balance?"),
                           KASSA_GET (booking->fields, booking, unknown_state)));
      kassa_review_item_add_answer (item, "delete", _ ("Delete"));
      kassa_review_item_add_answer (item, "keep", _ ("Keep"));
    }
}

static gboolean
answer_item (KassaTransaction *transaction, const KassaReviewItem *item, const char *answer, GError **error)
{
  const char *id = kassa_review_item_get_record (item, 0);
  g_autoptr (JsonObject) changes = json_object_new ();

  KASSA_UNSET (changes, booking, unknown_state);
  return g_str_equal (answer, "keep")
             ? kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id, changes, NULL, error)
             : kassa_booking_delete (transaction, id, error);
}

const KassaReviewSource kassa_review_imports = { load_items, count_items, answer_item };
