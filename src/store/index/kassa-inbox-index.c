#include "store/index/kassa-inbox-index.h"

#include "model/kassa-fields.h"
#include "model/kassa-text.h"

static const KassaSumStatement add_to_group = {
  "INSERT INTO inbox_groups VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"
  " ON CONFLICT DO UPDATE SET count = count + ?6, amount = amount + ?7",
  .key_count = 5,
  .sum_count = 2,
};

/* The payee; else the words of the text, without those that contain digits; else the transfer's other
 * account; else the booking itself. */
static KassaKey
get_group_subject (KassaKey key, const KassaBooking *booking, const char *peer)
{
  if (booking->payee)
    return kassa_id_get_key (booking->payee);

  g_autofree char *folded = kassa_text_fold_for_search (booking->note ? booking->note : booking->bank_text);
  g_autoptr (GString) words = g_string_new (peer);
  gsize length;

  for (const char *word = folded; (word = kassa_text_find_word (word, &length)); word += length)
    if (strcspn (word, "0123456789") >= length)
      g_string_append_len (words, word, (gssize) length);
  return words->len > 0 ? kassa_id_get_key (words->str) : key;
}

/* The amount of the side at `index` that has no category. */
static KassaAmount
get_uncategorized_amount (const KassaBooking *booking, int index)
{
  KassaAmount sum = 0;

  if (!booking->splits)
    return booking->category ? 0 : booking->sides[index].amount;
  for (guint i = 0; index == 0 && i < kassa_json_array_length (booking->splits); i++)
    {
      JsonObject *part = kassa_json_array_get_object (booking->splits, i);

      if (!KASSA_GET (part, split, category) && !KASSA_GET (part, split, account))
        sum += KASSA_GET (part, split, amount);
    }
  return sum;
}

static void
index_line (KassaDb *db, KassaKey key, const KassaBooking *booking, int index, KassaAmount amount, int sign)
{
  const KassaSide *side = &booking->sides[index];
  const char *peer = kassa_booking_get_peer (booking, index);

#define GROUP_KEY                                                                                            \
  DB_INT (subject), DB_INT (amount > 0), DB_KEY (booking->category), DB_KEY (side->account), DB_KEY (peer)
  KassaKey subject = get_group_subject (key, booking, peer);

  if (sign > 0)
    kassa_db_run (db, "INSERT INTO inbox_lines VALUES (?, ?, ?, ?, ?, ?, ?, ?)", GROUP_KEY,
                  DB_INT (side->date), DB_INT (key), DB_INT (amount));
  else
    kassa_db_run (db,
                  "DELETE FROM inbox_lines"
                  " WHERE (subject, inflow, category, account, peer, day, booking) = (?, ?, ?, ?, ?, ?, ?)",
                  GROUP_KEY, DB_INT (side->date), DB_INT (key));
  kassa_db_accumulate (db, &add_to_group, GROUP_KEY, DB_INT (sign), DB_INT (sign * amount));
  if (sign < 0)
    kassa_db_run (db,
                  "DELETE FROM inbox_groups"
                  " WHERE (subject, inflow, category, account, peer) = (?, ?, ?, ?, ?) AND count = 0",
                  GROUP_KEY);
#undef GROUP_KEY
}

static void
index_correction (KassaDb *db, KassaKey key, const KassaBooking *booking, gint64 corrected_at, int sign)
{
  /* A transfer was corrected on the side that a statement has. */
  int index = booking->is_transfer && !booking->sides[0].lines && booking->sides[1].lines;
  const KassaSide *side = &booking->sides[index];

  if (sign < 0)
    kassa_db_run (db, "DELETE FROM corrections WHERE payee = ? AND booking = ?", DB_KEY (booking->payee),
                  DB_INT (key));
  else
    kassa_db_run (db,
                  "INSERT INTO corrections VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7,"
                  " max (?8, coalesce (0 + strftime ('%Y%m%d', ?7 / 1000, 'unixepoch'), 0)))",
                  DB_KEY (booking->payee), DB_INT (key), DB_INT (side->amount > 0), DB_KEY (side->account),
                  DB_KEY (booking->category), DB_KEY (kassa_booking_get_peer (booking, index)),
                  DB_INT (corrected_at), DB_INT (side->date));
}

void
kassa_inbox_index_update (KassaDb *db, KassaKey key, JsonObject *fields, const KassaBooking *booking,
                          int sign)
{
  gint64 corrected_at = KASSA_GET (fields, booking, corrected_at);
  gboolean is_guessed = booking->category && booking->n_sides == 1
                        && g_strcmp0 (booking->category, KASSA_GET (fields, booking, guessed_category)) == 0;

  if (corrected_at && booking->payee && !booking->splits && (booking->category || booking->is_transfer))
    index_correction (db, key, booking, corrected_at, sign);
  for (int i = 0; i < booking->n_sides; i++)
    {
      KassaAmount amount = is_guessed ? booking->sides[i].amount : get_uncategorized_amount (booking, i);

      if (amount != 0 && !KASSA_GET (fields, booking, left_uncategorized)
          && !KASSA_GET (fields, booking, adjustment) && !KASSA_GET (fields, booking, exchange))
        index_line (db, key, booking, i, amount, sign);
    }
}
