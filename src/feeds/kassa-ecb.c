#include "feeds/kassa-ecb.h"

#include "feeds/kassa-feed-http.h"
#include "feeds/kassa-local-state.h"
#include "formats/banks/kassa-bank-entry.h"
#include "formats/common/kassa-archive.h"
#include "formats/common/kassa-date-order.h"
#include "formats/common/kassa-xml.h"
#include "formats/kassa-reader.h"
#include "model/kassa-error.h"
#include "store/accounts/kassa-reference-rates.h"
#include "store/book/kassa-book-private.h"

#include <glib/gi18n.h>

#define BASE_URL "https://www.ecb.europa.eu/stats/eurofxref"
#define STATE_NAME "rates"
#define FETCH_INTERVAL_SECONDS ((gint64) 6 * 60 * 60)
#define FIRST_MONTH 199901
#define MAX_FILE_MIB 32

typedef struct
{
  GArray *rates;   /* KassaReferenceRate */
  KassaDate first; /* earlier rates are dropped */
  KassaDate date;  /* of the rates that are being read */
} Parser;

static gboolean
fail_format (GError **error)
{
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("This is not a file of the ECB’s exchange rates"));
}

static gboolean
add_rate (Parser *self, const char *code, const char *text, GError **error)
{
  const KassaCurrency *euro = kassa_currency_lookup ("EUR", NULL);
  KassaReferenceRate rate = { self->date };

  if (!*text || g_str_equal (text, "N/A"))
    return TRUE;
  if (!self->date || strlen (code) != 3 || strspn (code, G_CSET_A_2_Z) != 3 || strchr (text, ','))
    return fail_format (error);
  if (!kassa_rate_parse (text, euro, euro, &(KassaRate){ 0 }, error))
    return FALSE;
  g_strlcpy (rate.code, code, sizeof rate.code);
  g_strlcpy (rate.units_per_euro, text, sizeof rate.units_per_euro);
  if (rate.date >= self->first)
    g_array_append_val (self->rates, rate);
  return TRUE;
}

static gboolean
read_xml_start (gpointer data, const char *name, KassaXmlAttributes *attributes, GError **error)
{
  Parser *self = data;

  if (!g_str_equal (name, "Cube"))
    return TRUE;

  const char *time = kassa_xml_get_attribute (attributes, "time");
  if (time)
    return (self->date = kassa_date_parse_iso (time, error)) != 0;

  g_autofree char *code = g_strdup (kassa_xml_get_attribute (attributes, "currency"));
  const char *rate = kassa_xml_get_attribute (attributes, "rate");
  return !code || !rate || add_rate (self, code, rate, error);
}

static gboolean
skip_xml_text (gpointer data, const char *text, gsize length, GError **error)
{
  return TRUE;
}

static gboolean
skip_xml_end (gpointer data, const char *name, GError **error)
{
  return TRUE;
}

static gboolean
read_csv (Parser *self, GBytes *bytes, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autofree char *text = g_utf8_make_valid (size > 0 ? data : "", (gssize) size);
  char *rest = text, *row = kassa_bank_next_line (&rest);

  if (!row || !g_str_has_prefix (row, "Date,"))
    return fail_format (error);

  g_auto (GStrv) codes = g_strsplit (row, ",", -1);
  guint column_count = g_strv_length (codes);
  while ((row = kassa_bank_next_line (&rest)))
    {
      g_auto (GStrv) cells = g_strsplit (g_strstrip (row), ",", -1);

      if (!cells[0])
        continue;
      /* The ECB ends each row with a comma, so a truncated row has fewer cells than the header. */
      if (g_strv_length (cells) != column_count
          || !(self->date = kassa_date_read (cells[0], KASSA_DATE_ORDER_DMY, 0, NULL)))
        return fail_format (error);
      for (guint i = 1; i < column_count; i++)
        if (!add_rate (self, g_strstrip (codes[i]), g_strstrip (cells[i]), error))
          return FALSE;
    }
  return TRUE;
}

static gboolean
store_rates (KassaBook *book, GBytes *bytes, KassaDate first, guint *count, GError **error)
{
  static const KassaXmlEvents events = { read_xml_start, skip_xml_text, skip_xml_end };
  g_autoptr (GArray) rates = g_array_new (FALSE, FALSE, sizeof (KassaReferenceRate));
  g_autoptr (GArray) members = NULL;
  Parser parser = { rates, first };

  if (kassa_archive_recognise (bytes))
    {
      if (!(members = kassa_archive_unpack (bytes, NULL, error)))
        return FALSE;
      if (members->len != 1)
        return fail_format (error);
      bytes = g_array_index (members, KassaArchiveMember, 0).bytes;
    }
  if (g_bytes_get_size (bytes) > (gsize) MAX_FILE_MIB * 1024 * 1024)
    return fail_format (error);
  if (!(kassa_xml_starts_with (bytes, "Envelope") ? kassa_xml_read_events (bytes, &events, &parser, error)
                                                  : read_csv (&parser, bytes, error)))
    return FALSE;
  if (!parser.date)
    return fail_format (error);
  *count = rates->len;
  return kassa_book_write (book, NULL, kassa_reference_rates_store, rates, error);
}

gboolean
kassa_ecb_import_file (KassaBook *book, GFile *file, guint *count, GError **error)
{
  g_autoptr (GBytes) bytes = kassa_statement_load_bytes (file, NULL, error);

  return bytes && store_rates (book, bytes, 0, count, error);
}

static gint64
get_state (KassaBook *book, const char *name)
{
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);

  return kassa_json_get_int (state, name);
}

static gboolean
set_state (KassaBook *book, const char *name, gint64 value, GError **error)
{
  g_autoptr (KassaFileLock) lock = kassa_local_state_lock (book, STATE_NAME, NULL, error);
  g_autoptr (JsonObject) state = kassa_local_state_load (book, STATE_NAME);

  json_object_set_int_member (state, name, value);
  return lock && kassa_local_state_save (book, STATE_NAME, state, error);
}

KassaEcbConsent
kassa_ecb_get_consent (KassaBook *book)
{
  return get_state (book, "consent");
}

gboolean
kassa_ecb_set_consent (KassaBook *book, KassaEcbConsent consent, GError **error)
{
  return set_state (book, "consent", consent, error);
}

gboolean
kassa_ecb_is_due (KassaBook *book)
{
  return kassa_ecb_get_consent (book) == KASSA_ECB_AGREED
         && ABS (g_get_real_time () / G_USEC_PER_SEC - get_state (book, "fetched_at"))
                >= FETCH_INTERVAL_SECONDS;
}

gboolean
kassa_ecb_fetch (KassaBook *book, guint *count, GCancellable *cancellable, GError **error)
{
  g_autoptr (KassaDb) db = kassa_book_connect (book, error);
  const char *base_url = g_getenv ("KASSA_ECB_URL");
  KassaMonth current = kassa_date_get_month (kassa_date_today ());
  guint status;

  if (!db)
    return FALSE;

  KassaMonth first = kassa_reference_rates_get_first_needed_month (db);
  first = first ? MAX (first, FIRST_MONTH) : kassa_month_add (current, -1);

  /* The short file has all of this month and the last. */
  gboolean needs_history = !kassa_reference_rates_cover_months (db, first, kassa_month_add (current, -2));
  g_autofree char *url =
      g_strconcat (base_url ? base_url : BASE_URL,
                   needs_history ? "/eurofxref-hist.zip" : "/eurofxref-hist-90d.xml", NULL);
  g_autoptr (GBytes) body =
      kassa_feed_http_send (&(KassaFeedRequest){ .url = url }, &status, cancellable, error);
  return body && (status == 200 || kassa_feed_http_fail (_ ("The ECB"), status, error))
         && store_rates (book, body, kassa_month_first_day (first), count, error)
         && set_state (book, "fetched_at", g_get_real_time () / G_USEC_PER_SEC, error);
}
