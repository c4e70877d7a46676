#include "store/replication/kassa-packs.h"

#include "crypto/kassa-wire-codec.h"

#define MIN_BOOKING_COUNT 200
/* Room for a booking's ID and the punctuation around it. */
#define BOOKING_OVERHEAD_BYTES 64

struct KassaPackWriter
{
  GString *request;
  guint pack_count;
  /* Of the open pack. */
  gsize start;
  guint booking_count;
  GString *keys;
};

guint
kassa_packs_get_min_booking_count (void)
{
  return MIN_BOOKING_COUNT;
}

KassaPackWriter *
kassa_pack_writer_new (GString *request)
{
  KassaPackWriter *self = g_new0 (KassaPackWriter, 1);

  self->request = g_string_append (request, "\"packs\":[");
  self->keys = g_string_new (NULL);
  return self;
}

static void
close_pack (KassaPackWriter *self)
{
  if (self->booking_count > 0)
    g_string_append_printf (self->request, "},\"keys\":{%s}}", self->keys->str);
  g_string_truncate (self->keys, 0);
  self->booking_count = 0;
}

static GString *
append_name (GString *output, const char *id, gboolean is_first)
{
  kassa_json_append_string (is_first ? output : g_string_append_c (output, ','), id);
  return g_string_append_c (output, ':');
}

gboolean
kassa_pack_writer_add (KassaPackWriter *self, const char *id, const char *key, const char *fields)
{
  if (self->booking_count == KASSA_PACK_MAX_BOOKINGS
      || self->request->len - self->start + strlen (fields) + BOOKING_OVERHEAD_BYTES > KASSA_PACK_MAX_BYTES)
    close_pack (self);
  if (self->booking_count == 0)
    {
      if (self->pack_count == KASSA_PUSH_MAX_PACKS)
        return FALSE;
      self->start = self->request->len;
      g_string_append_printf (self->request, "%s{\"id\":\"%s\",\"bookings\":{",
                              self->pack_count++ > 0 ? "," : "", kassa_id_new ().text);
    }
  g_string_append (append_name (self->request, id, self->booking_count == 0), fields);
  kassa_json_append_string (append_name (self->keys, id, self->booking_count == 0), key);
  self->booking_count++;
  return TRUE;
}

void
kassa_pack_writer_finish (KassaPackWriter *self)
{
  close_pack (self);
  g_string_append_c (self->request, ']');
  g_string_free (self->keys, TRUE);
  g_free (self);
}

JsonObject *
kassa_pack_parse_bookings (JsonObject *pack)
{
  return kassa_json_parse (
      kassa_json_get_string (kassa_json_get_object (pack, "fields"), KASSA_PACK_BOOKINGS_FIELD), -1);
}

char *
kassa_pack_print_unpack_request (JsonObject *pack)
{
  g_autoptr (JsonObject) bookings = kassa_pack_parse_bookings (pack);

  if (!bookings)
    return NULL;

  g_autoptr (JsonObject) request = kassa_json_new_strings ("pack", kassa_json_get_string (pack, "id"), NULL);
  JsonArray *entries = json_array_new ();

  KASSA_JSON_FOREACH (bookings, id, fields)
    {
      JsonObject *entry =
          kassa_json_new_strings ("type", kassa_record_type_get_name (KASSA_RECORD_BOOKING), "id", id, NULL);

      kassa_json_set (entry, "set", fields);
      json_array_add_object_element (entries, entry);
    }
  json_object_set_array_member (request, "entries", entries);

  g_autofree char *printed = kassa_json_print (request);
  return g_strndup (printed + 1, strlen (printed) - 2);
}
