#include "store/bookings/kassa-line-lookup.h"

#include "store/balances/kassa-balance-index.h"
#include "store/index/kassa-posting-index.h"

/* Between a booking's date and the day on which the bank booked it. */
#define MAX_DATE_SHIFT_DAYS 31
#define FROM_BANK_DAYS                                                                                       \
  " FROM account_days WHERE account IN (SELECT ?1 UNION SELECT key FROM aliases WHERE root = ?1)"            \
  " AND day BETWEEN ?2 AND ?3 AND flags & ?4"

/* What the booking of that ID means for a line. UNKNOWN if there is none, or an Undo withdrew it. */
static KassaLineState
look_up_booking (KassaDb *db, KassaKey key, gboolean *in_trash)
{
  if (!kassa_key_filter_may_contain (&kassa_record_keys, db, key))
    return KASSA_LINE_UNKNOWN;

  g_autoptr (KassaQuery) query =
      kassa_db_query (db,
                      "SELECT deleted, deleted AND fields ->> '" KASSA_FIELD_WITHDRAWN
                      "' FROM records INDEXED BY records_by_key"
                      " WHERE key = ? AND +type = 'booking'",
                      DB_INT (key));

  if (!kassa_query_next (query))
    return KASSA_LINE_UNKNOWN;
  if (in_trash)
    *in_trash = kassa_query_int (query, 0);
  return kassa_query_int (query, 1)   ? KASSA_LINE_UNKNOWN
         : kassa_query_int (query, 0) ? KASSA_LINE_DELETED
                                      : KASSA_LINE_KNOWN;
}

KassaLineState
kassa_line_look_up (KassaDb *db, const char *id, KassaKey *booking, gboolean *in_trash)
{
  *booking = kassa_id_get_key (id);

  KassaLineState state = look_up_booking (db, *booking, in_trash);
  if (state == KASSA_LINE_KNOWN || !kassa_key_filter_may_contain (&kassa_claimed_lines, db, *booking))
    return state;

  g_autoptr (KassaQuery) claims =
      kassa_db_query (db, "SELECT booking FROM claims WHERE line = ?", DB_INT (*booking));
  while (state != KASSA_LINE_KNOWN && kassa_query_next (claims))
    {
      KassaLineState claimed = look_up_booking (db, kassa_query_int (claims, 0), NULL);

      *booking = kassa_query_int (claims, 0);
      state = claimed == KASSA_LINE_UNKNOWN ? state : claimed;
    }
  return state;
}

gboolean
kassa_line_has_bank_id (KassaDb *db, KassaKey booking)
{
  return kassa_db_get_int (db,
                           "SELECT EXISTS (SELECT 1 FROM json_each (fields) f WHERE f.key GLOB '*bank_id')"
                           " FROM records INDEXED BY records_by_key WHERE key = ?",
                           DB_INT (booking));
}

gboolean
kassa_lines_exist (KassaDb *db, const char *account, KassaDate first, KassaDate last)
{
  return kassa_db_get_int (db, "SELECT 1" FROM_BANK_DAYS " AND bank_day BETWEEN ?5 AND ?6 AND amount <> 0",
                           DB_KEY (account), DB_INT (kassa_date_add_days (first, -MAX_DATE_SHIFT_DAYS)),
                           DB_INT (kassa_date_add_days (last, MAX_DATE_SHIFT_DAYS)),
                           DB_INT (KASSA_SIDE_LINKED), DB_INT (first), DB_INT (last));
}

KassaAmount
kassa_lines_get_bank_difference (KassaDb *db, const char *account, KassaDate date)
{
  return kassa_db_get_int (db, "SELECT sum (amount * ((bank_day <= ?5) - (day <= ?5)))" FROM_BANK_DAYS,
                           DB_KEY (account), DB_INT (kassa_date_add_days (date, -MAX_DATE_SHIFT_DAYS)),
                           DB_INT (kassa_date_add_days (date, MAX_DATE_SHIFT_DAYS)),
                           DB_INT (KASSA_SIDE_LINKED), DB_INT (date));
}

GArray *
kassa_lines_list_bookings (KassaDb *db, const char *account, KassaDate first, KassaDate last)
{
  return kassa_query_finish_ints (
      kassa_db_query (db, "SELECT booking FROM postings WHERE day BETWEEN ? AND ? AND account = ? AND linked",
                      DB_INT (first), DB_INT (last), DB_KEY (account)));
}
