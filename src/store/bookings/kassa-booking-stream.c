#include "store/bookings/kassa-booking-stream.h"

#include "crypto/kassa-json-scanner.h"
#include "model/kassa-fields.h"
#include "store/book/kassa-record.h"
#include "store/bookings/kassa-row-finder.h"

#define IS_FIELD(name, type, field) is_named ((name), KASSA_KEY (type, field))

typedef struct
{
  KassaStreamedBooking booking;
  KassaJsonScanner scanner;
  GString *strings;    /* has room for the whole text, so its contents do not move */
  GHashTable *aliases; /* the KassaKey of each merged record */
  gboolean has_alias;
} Reader;

static inline gboolean
is_named (KassaSpan name, const char *field)
{
  return kassa_span_equals (name, (KassaSpan){ field, strlen (field) });
}

/* These consume a value of any type, and return NULL, 0 or FALSE for another than theirs. */

static const char *
read_string (Reader *self)
{
  KassaSpan value = kassa_json_scanner_read_value (&self->scanner);
  const char *text = self->strings->str + self->strings->len;

  if (!value.data || value.data[0] != '"')
    return NULL;
  kassa_span_append_unescaped ((KassaSpan){ value.data + 1, value.length - 2 }, self->strings);
  g_string_append_c (self->strings, '\0');
  return text;
}

static const char *
read_reference (Reader *self)
{
  const char *id = read_string (self);

  if (g_hash_table_size (self->aliases) > 0)
    self->has_alias |= g_hash_table_contains (self->aliases, &(KassaKey){ kassa_id_get_key (id) });
  return id;
}

static gint64
read_integer (Reader *self)
{
  KassaSpan value = kassa_json_scanner_read_value (&self->scanner);

  return value.data ? strtoll (value.data, NULL, 10) : 0;
}

static gboolean
read_flag (Reader *self)
{
  return KASSA_SPAN_IS (kassa_json_scanner_read_value (&self->scanner), "true");
}

static gboolean
enter_value (Reader *self, char bracket)
{
  if (kassa_json_scanner_peek (&self->scanner) == bracket)
    return kassa_json_scanner_enter (&self->scanner, bracket);
  kassa_json_scanner_read_value (&self->scanner);
  return FALSE;
}

static KassaStreamedPart
read_part (Reader *self)
{
  KassaStreamedPart part = { 0 };
  gboolean is_object = enter_value (self, '{');

  for (KassaSpan name; is_object && kassa_json_scanner_next_member (&self->scanner, &name);)
    if (IS_FIELD (name, split, amount))
      part.amount = read_integer (self);
    else if (IS_FIELD (name, split, account))
      part.account = read_reference (self);
    else if (IS_FIELD (name, split, category))
      part.category = read_reference (self);
    else if (IS_FIELD (name, split, note))
      part.note = read_string (self);
    else if (IS_FIELD (name, share, person))
      part.person = read_reference (self);
    else if (IS_FIELD (name, share, weight))
      part.weight = read_integer (self);
    else
      kassa_json_scanner_read_value (&self->scanner);
  return part;
}

static void
read_parts (Reader *self, GArray *parts)
{
  for (gboolean is_array = enter_value (self, '[');
       is_array && kassa_json_scanner_next_element (&self->scanner);)
    {
      KassaStreamedPart part = read_part (self);

      g_array_append_val (parts, part);
    }
}

static void
read_money (Reader *self)
{
  KassaBooking *view = &self->booking.view;
  gboolean is_object = enter_value (self, '{');

  for (KassaSpan name; is_object && kassa_json_scanner_next_member (&self->scanner, &name);)
    if (IS_FIELD (name, money, account))
      view->sides[0].account = read_reference (self);
    else if (IS_FIELD (name, money, amount))
      view->sides[0].amount = read_integer (self);
    else if (IS_FIELD (name, money, category))
      view->category = read_reference (self);
    else if (IS_FIELD (name, money, to_account))
      view->sides[1].account = read_reference (self);
    else if (IS_FIELD (name, money, to_amount))
      view->sides[1].amount = read_integer (self);
    else if (IS_FIELD (name, money, payer))
      view->payer = read_reference (self);
    else if (IS_FIELD (name, money, currency))
      view->currency = read_string (self);
    else if (IS_FIELD (name, money, splits))
      read_parts (self, self->booking.parts);
    else if (IS_FIELD (name, money, shares))
      read_parts (self, self->booking.shares);
    else
      kassa_json_scanner_read_value (&self->scanner);
}

/* Skips the value unless `name` is a side's date or mark. */
static void
read_side_field (Reader *self, KassaSpan name)
{
  for (int i = 0; i < (name.data[0] == 't' ? KASSA_MAX_SIDES : 1); i++)
    {
      KassaSide *side = &self->booking.view.sides[i];

      if (is_named (name, kassa_side_fields[i].date))
        side->date = kassa_date_parse_iso (read_string (self), NULL);
      else if (is_named (name, kassa_side_fields[i].cleared))
        side->cleared = read_flag (self);
      else if (is_named (name, kassa_side_fields[i].reconciled))
        side->reconciled = read_flag (self);
      else
        continue;
      return;
    }
  kassa_json_scanner_read_value (&self->scanner);
}

/* As kassa_booking_view() does. */
static void
complete_sides (KassaStreamedBooking *booking)
{
  KassaBooking *view = &booking->view;

  view->is_transfer = view->sides[1].account != NULL;
  view->n_sides = 1 + view->is_transfer;
  view->sides[0].category = view->sides[1].category = view->category;
  view->currency = view->sides[0].account ? NULL : view->currency;
  for (guint i = 0; i < booking->parts->len && view->n_sides < KASSA_MAX_SIDES; i++)
    {
      const KassaStreamedPart *part = &g_array_index (booking->parts, KassaStreamedPart, i);
      KassaSide *side = &view->sides[view->n_sides];

      if (!part->account)
        continue;
      side->account = part->account;
      side->amount = -part->amount;
      side->category = part->category;
      view->n_sides++;
    }
  for (int i = 1; i < view->n_sides; i++)
    view->sides[i].date = view->sides[i].date ? view->sides[i].date : view->sides[0].date;
}

/* Returns FALSE if `text` is damaged or refers to an alias. */
static gboolean
read_booking (Reader *self, const char *text, gsize length)
{
  KassaStreamedBooking *booking = &self->booking;

  booking->view = (KassaBooking){ 0 };
  g_array_set_size (booking->parts, 0);
  g_array_set_size (booking->shares, 0);
  g_ptr_array_set_size (booking->tags, 0);
  g_string_truncate (g_string_set_size (self->strings, length), 0);
  self->scanner = (KassaJsonScanner){ text && g_utf8_validate_len (text, length, NULL) ? text : "" };
  self->has_alias = FALSE;
  kassa_json_scanner_enter (&self->scanner, '{');
  for (KassaSpan name; kassa_json_scanner_next_member (&self->scanner, &name);)
    if (IS_FIELD (name, booking, money))
      read_money (self);
    else if (IS_FIELD (name, booking, payee))
      booking->view.payee = read_reference (self);
    else if (IS_FIELD (name, booking, note))
      booking->view.note = read_string (self);
    else if (IS_FIELD (name, booking, bank_text))
      booking->view.bank_text = read_string (self);
    else if (!IS_FIELD (name, booking, tags))
      read_side_field (self, name);
    else if (enter_value (self, '['))
      while (kassa_json_scanner_next_element (&self->scanner))
        g_ptr_array_add (booking->tags, (gpointer) read_reference (self));
  complete_sides (booking);
  return !self->scanner.has_failed && !self->has_alias;
}

/* Loading the record resolves its aliases, and reports damage. */
static void
read_record (Reader *self, KassaDb *db, const char *id)
{
  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_BOOKING, id);
  g_autofree char *text = record ? kassa_json_print (record->fields) : g_strdup ("{}");

  read_booking (self, text, strlen (text));
}

/* kassa_find_row (finder, booking) */
static void
sql_find_row (sqlite3_context *context, int argument_count, sqlite3_value **arguments)
{
  sqlite3_result_int64 (
      context, kassa_row_finder_find_row (sqlite3_value_pointer (arguments[0], KASSA_DB_POINTER_TYPE),
                                          sqlite3_value_int64 (arguments[1])));
}

guint
kassa_bookings_stream (KassaDb *db, gboolean first_sides_only, KassaStreamedBookingFunc func, gpointer data)
{
  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStreamedPart));
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (KassaStreamedPart));
  g_autoptr (GPtrArray) tags = g_ptr_array_new ();
  g_autoptr (GString) strings = g_string_new (NULL);
  g_autoptr (GArray) alias_keys = kassa_query_finish_ints (kassa_db_query (db, "SELECT key FROM aliases"));
  g_autoptr (GHashTable) aliases = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (KassaRowFinder) finder = kassa_row_finder_new (db);
  Reader reader = { { .parts = parts, shares, tags }, .strings = strings, aliases };
  guint count = 0;

  kassa_db_ensure_function (db, "kassa_find_row", 2, sql_find_row);
  for (guint i = 0; i < alias_keys->len; i++)
    g_hash_table_add (aliases, &g_array_index (alias_keys, KassaKey, i));

  g_autoptr (KassaQuery) rows = kassa_db_query (
      db,
      "SELECT id, fields, side FROM postings CROSS JOIN records ON row = kassa_find_row (?, booking)"
      " WHERE NOT (? AND side) ORDER BY day, position, booking, side",
      DB_POINTER (finder), DB_INT (first_sides_only));
  for (; kassa_query_next (rows); count++)
    {
      const char *text = kassa_query_text (rows, 1);
      gint64 side = kassa_query_int (rows, 2);

      reader.booking.id = kassa_query_text (rows, 0);
      if (!read_booking (&reader, text, kassa_query_size (rows, 1)))
        read_record (&reader, db, reader.booking.id);
      if (side >= 0 && side < reader.booking.view.n_sides)
        func (data, &reader.booking, (int) side);
    }
  return count;
}
