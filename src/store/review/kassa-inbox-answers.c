#include "store/review/kassa-inbox-answers.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "store/activity/kassa-describe.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-view.h"
#include "store/bookings/kassa-make-transfer.h"

#include <glib/gi18n.h>

/* A copy of `money` with `category`, which may be empty. In a split, only the parts without one get it. */
static JsonObject *
copy_money_with_category (JsonObject *money, const char *category)
{
  JsonObject *copy = kassa_json_merge (money, NULL);
  JsonArray *splits = KASSA_GET (money, money, splits);

  json_object_remove_member (copy, KASSA_KEY (money, category));
  if (*category == '\0')
    return copy;
  if (!splits)
    {
      KASSA_SET (copy, money, category, category);
      return copy;
    }

  JsonArray *parts = json_array_new ();
  for (guint i = 0; i < json_array_get_length (splits); i++)
    {
      JsonObject *part = kassa_json_merge (kassa_json_array_get_object (splits, i), NULL);

      if (!KASSA_GET (part, split, category) && !KASSA_GET (part, split, account))
        KASSA_SET (part, split, category, category);
      json_array_add_object_element (parts, part);
    }
  KASSA_SET (copy, money, splits, parts);
  return copy;
}

/* A connection that writes is not filtered, but an answer must reach only what the view has shown. */
static GArray *
list_shown_bookings (KassaDb *db, const KassaInboxKey *key)
{
  KASSA_HOLD_VIEW (db, kassa_view_get (db));

  return kassa_inbox_list_bookings (db, key);
}

static GPtrArray *
load_shown_groups (KassaDb *db, KassaInboxKind kind, guint limit)
{
  KASSA_HOLD_VIEW (db, kassa_view_get (db));

  return kassa_inbox_load_groups (db, kind, limit);
}

/* `corrected_at` is 0 unless the answer is to be remembered. */
static gboolean
answer_booking (KassaTransaction *transaction, const char *id, const KassaInboxTarget *target,
                gint64 corrected_at, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) record = kassa_record_require (db, KASSA_RECORD_BOOKING, id, error);
  g_autoptr (JsonObject) changes = json_object_new ();
  gboolean is_transfer = target->account.text[0] != '\0', is_made = FALSE;

  if (!record)
    return FALSE;
  KASSA_SET (changes, booking, money,
             copy_money_with_category (KASSA_GET (record->fields, booking, money),
                                       is_transfer ? "" : target->category.text));
  KASSA_UNSET (changes, booking, guessed_category);
  if (corrected_at)
    KASSA_SET (changes, booking, corrected_at, corrected_at);
  if (!is_transfer && !target->category.text[0])
    KASSA_SET (changes, booking, left_uncategorized, TRUE);
  if (!kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id, changes, NULL, error))
    return FALSE;
  if (!is_transfer)
    return TRUE;
  if (!kassa_make_transfer (transaction, id, target->account.text,
                            target->category.text[0] ? target->category.text : NULL, &is_made, error))
    return FALSE;
  if (is_made)
    return TRUE;

  g_autofree char *description = kassa_describe_record (db, record);
  return kassa_fail (
      error, KASSA_ERROR_INVALID,
      _ ("“%s” cannot become this transfer: it must be in another account of the same currency, and neither split nor shared"),
      description);
}

gboolean
kassa_inbox_answer_item (KassaTransaction *transaction, const KassaInboxKey *key, KassaInboxAction action,
                         const KassaInboxTarget *target, guint *booking_count, GError **error)
{
  g_autoptr (GArray) bookings = list_shown_bookings (kassa_transaction_get_db (transaction), key);
  KassaInboxTarget resolved = target ? *target : (KassaInboxTarget){ 0 };
  gint64 corrected_at = action == KASSA_INBOX_CORRECT && !key->booking ? kassa_booking_next_position () : 0;

  if (bookings->len == 0)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("These bookings are no longer in Review"));
  if (action != KASSA_INBOX_LEAVE && !resolved.category.text[0] && !resolved.account.text[0])
    {
      g_autoptr (JsonObject) fields = json_object_new ();

      KASSA_SET (fields, category, income, key->is_inflow);
      if (!kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, resolved.name, fields, &resolved.category,
                               error))
        return FALSE;
      if (!resolved.category.text[0])
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Choose a category or a transfer for this item"));
    }
  for (guint i = 0; i < bookings->len; i++)
    if (!answer_booking (transaction, g_array_index (bookings, KassaId, i).text, &resolved, corrected_at,
                         error))
      return FALSE;
  *booking_count += bookings->len;
  return TRUE;
}

gboolean
kassa_inbox_accept_groups (KassaTransaction *transaction, KassaInboxKind kind, guint limit,
                           guint *booking_count, GError **error)
{
  g_autoptr (GPtrArray) items = load_shown_groups (kassa_transaction_get_db (transaction), kind, limit);

  for (guint i = 0; i < items->len; i++)
    {
      const KassaInboxItem *item = items->pdata[i];

      if (item->reason
          && !kassa_inbox_answer_item (transaction, &item->key, KASSA_INBOX_ACCEPT, &item->suggestion,
                                       booking_count, error))
        return FALSE;
    }
  return TRUE;
}
