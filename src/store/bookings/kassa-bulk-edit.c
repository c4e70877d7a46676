#include "store/bookings/kassa-bulk-edit.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/activity/kassa-describe.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/bookings/kassa-bookings.h"
#include "store/bookings/kassa-postings.h"
#include "store/matching/kassa-joins.h"

#include <glib/gi18n.h>

#define MAX_TRASH_ROWS 1000

static void
edit_tags (KassaDraft *draft, const char *added, const char *removed)
{
  g_autofree char *all = g_strjoin (",", draft->tags ? draft->tags : "", added, NULL);
  g_auto (GStrv) names = g_strsplit (all, ",", -1);
  g_auto (GStrv) excluded_items = g_strsplit (removed ? removed : "", ",", -1);
  GString *kept = g_string_new (NULL);

  for (guint i = 0; excluded_items[i]; i++)
    {
      g_autofree char *name = excluded_items[i];

      excluded_items[i] = kassa_text_fold (name);
    }
  for (guint i = 0; names[i]; i++)
    {
      g_autofree char *folded = kassa_text_fold (names[i]);

      if (!g_strv_contains ((const char *const *) excluded_items, folded))
        g_string_append_printf (kept, "%s,", names[i]);
    }
  g_free (draft->tags);
  draft->tags = g_string_free_and_steal (kept);
}

static gboolean
move_to_account (KassaDb *db, KassaDraft *draft, const KassaId *account, GError **error)
{
  if (kassa_names_get_currency (db, kassa_id_get_key (account->text)) != kassa_draft_get_currency (draft, db))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("Bookings can only move to an account in the same currency"));
  draft->account = *account;
  return TRUE;
}

static gboolean
edit_one (KassaTransaction *transaction, const char *id, const KassaBulkEdit *edit, gboolean unlock,
          GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaDraft) draft = kassa_draft_load (db, id, error);

  if (!draft
      || (edit->account.text[0] && !draft->to_account.text[0] && !kassa_draft_has_transfer_parts (draft)
          && !move_to_account (db, draft, &edit->account, error)))
    return FALSE;
  if (edit->payee)
    g_set_str (&draft->payee, edit->payee);
  if (edit->category)
    kassa_draft_set_category (draft, edit->category);
  if (edit->added_tags || edit->removed_tags)
    edit_tags (draft, edit->added_tags, edit->removed_tags);
  if (edit->date)
    draft->date = edit->date;
  draft->locked &= !unlock;
  return kassa_draft_save (transaction, draft, error);
}

gboolean
kassa_bulk_edit (KassaTransaction *transaction, const char *const *ids, const KassaBulkEdit *edit,
                 gboolean unlock, GError **error)
{
  for (; *ids; ids++)
    if (!edit_one (transaction, *ids, edit, unlock, error))
      return FALSE;
  return TRUE;
}

gboolean
kassa_bulk_delete (KassaTransaction *transaction, const char *const *ids, gboolean unlock, GError **error)
{
  g_autoptr (GHashTable) done = g_hash_table_new (g_str_hash, g_str_equal);

  for (; *ids; ids++)
    {
      if (!g_hash_table_add (done, (gpointer) *ids))
        continue;

      g_autoptr (KassaRecord) record =
          kassa_joins_require_root (kassa_transaction_get_db (transaction), *ids, error);
      if (!record)
        return FALSE;

      KassaBooking booking = kassa_booking_view (record->fields);
      if (!unlock && kassa_booking_has_reconciled_side (&booking))
        return kassa_fail (
            error, KASSA_ERROR_RECONCILED,
            _ ("This booking is reconciled; without it the account would no longer agree with the bank"));
      if (!kassa_booking_delete (transaction, *ids, error))
        return FALSE;
    }
  return TRUE;
}

static void
trashed_free (gpointer data)
{
  KassaTrashed *self = data;

  g_free (self->subject);
  g_free (self->note);
  g_free (self->account);
  g_free (self->title);
  g_free (self);
}

GPtrArray *
kassa_trash_load (KassaDb *db)
{
  GPtrArray *trash = g_ptr_array_new_with_free_func (trashed_free);
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (
      db,
      "SELECT row FROM records WHERE type = 'booking' AND deleted = 1 AND fields ->> 'withdrawn' IS NULL"
      " AND fields -> 'joined' IS NULL ORDER BY (SELECT max (rowid) FROM history WHERE record = key) DESC LIMIT ?",
      DB_INT (MAX_TRASH_ROWS)));

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (KassaRecord) record = kassa_record_load_by_row (db, g_array_index (rows, gint64, i));

      if (!record || !kassa_view_shows (db, record->type, kassa_record_get_scope (record)))
        continue;

      KassaBooking booking = kassa_booking_view (record->fields);
      const KassaSide *side = &booking.sides[0];
      KassaTrashed trashed = {
        .id = record->id,
        .subject = kassa_describe_record (db, record),
        .note = g_strdup (KASSA_GET (record->fields, booking, note)),
        .account = kassa_names_dup (db, side->account),
        .title = kassa_names_dup (db, booking.payee ? booking.payee : booking.category),
        .transfer = booking.is_transfer,
        .date = side->date,
        .amount = side->amount,
        .currency = kassa_names_get_booking_currency (db, &booking),
      };
      g_ptr_array_add (trash, g_memdup2 (&trashed, sizeof trashed));
    }
  return trash;
}

GListModel *
kassa_trash_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_NAMES | KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING),
                                        trashed_free, kassa_trash_load };

  return kassa_query_list_new (book, &query);
}
