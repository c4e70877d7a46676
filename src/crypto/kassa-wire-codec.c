#include "crypto/kassa-wire-codec.h"

#include <sodium.h>

#define UUID_BYTES 16

typedef struct
{
  const KassaCodec *codec;
  gboolean is_encrypting;
  GString *output;
  GString *scratch;
  GArray *members; /* of Member; a stack with a frame for each object that is being transcoded */
  gboolean has_invalid_value;
} Transcoder;

typedef struct
{
  KassaSpan name;
  KassaSpan value;
} Member;

/* A frame of the transcoder's stack. */
typedef struct
{
  guint first;
  guint end;
} Object;

/* A record's type and ID, in storage that outlives the addresses that point into it. */
typedef struct
{
  KassaSpan type;
  char device_id[KASSA_UUID_LENGTH];
  char output_id[KASSA_UUID_LENGTH];
} RecordName;

static void
append_span (Transcoder *self, KassaSpan span)
{
  g_string_append_len (self->output, span.data, (gssize) span.length);
}

static void
append_separator (Transcoder *self)
{
  char last = self->output->str[self->output->len - 1];

  if (last != '{' && last != '[')
    g_string_append_c (self->output, ',');
}

static void
append_name (Transcoder *self, KassaSpan name)
{
  append_separator (self);
  g_string_append_c (self->output, '"');
  append_span (self, name);
  append_span (self, KASSA_SPAN ("\":"));
}

static void
append_id (Transcoder *self, const RecordName *record)
{
  g_string_append_c (self->output, '"');
  append_span (self, (KassaSpan){ record->output_id, KASSA_UUID_LENGTH });
  g_string_append_c (self->output, '"');
}

/* An escaped name could be "fields" to the JSON parser and something else here, and so bypass authentication.
 */
static gboolean
read_member_name (KassaJsonScanner *input, KassaSpan *name)
{
  if (!kassa_json_scanner_next_member (input, name))
    return FALSE;
  if (memchr (name->data, '\\', name->length))
    *input = (KassaJsonScanner){ "", .has_failed = TRUE };
  return !input->has_failed;
}

static Object
push_object (Transcoder *self, KassaJsonScanner *input)
{
  guint first = self->members->len;

  kassa_json_scanner_enter (input, '{');
  for (Member member; read_member_name (input, &member.name);)
    {
      member.value = kassa_json_scanner_read_value (input);
      g_array_append_val (self->members, member);
    }
  return (Object){ first, input->has_failed ? first : self->members->len };
}

static Member
get_member (Transcoder *self, guint index)
{
  return g_array_index (self->members, Member, index);
}

/* The last of several members with one name, as in json-glib. */
static KassaSpan
find_value (Transcoder *self, Object object, KassaSpan name)
{
  for (guint i = object.end; i-- > object.first;)
    if (kassa_span_equals (get_member (self, i).name, name))
      return get_member (self, i).value;
  return (KassaSpan){ NULL, 0 };
}

static gboolean
read_record_name (Transcoder *self, Object object, KassaSpan id_member, RecordName *record)
{
  KassaSpan id = kassa_span_unquote (find_value (self, object, id_member));

  record->type = kassa_span_unquote (find_value (self, object, KASSA_SPAN ("type")));
  if (!record->type.data || id.length != KASSA_UUID_LENGTH)
    return FALSE;
  memcpy (record->output_id, id.data, KASSA_UUID_LENGTH);
  if (self->is_encrypting)
    kassa_codec_encrypt_id (self->codec, record->output_id);
  else
    kassa_codec_decrypt_id (self->codec, record->output_id);
  memcpy (record->device_id, self->is_encrypting ? id.data : record->output_id, KASSA_UUID_LENGTH);
  return TRUE;
}

/* Null means that the field is absent, which the server has to know in order to merge. */
static void
transcode_value (Transcoder *self, const RecordName *record, KassaSpan field, KassaJsonScanner *input)
{
  KassaFieldAddress address = { record->type, { record->device_id, KASSA_UUID_LENGTH }, field };

  if (kassa_json_scanner_peek (input) == 'n')
    append_span (self, kassa_json_scanner_read_value (input));
  else if (self->is_encrypting)
    kassa_codec_encrypt_value (self->codec, &address, input, self->scratch, self->output);
  else if (!kassa_codec_decrypt_value (self->codec, &address, kassa_json_scanner_read_value (input),
                                       self->scratch, self->output))
    self->has_invalid_value = TRUE;
}

static void
transcode_each_field (Transcoder *self, const RecordName *record, KassaJsonScanner *input)
{
  kassa_json_scanner_enter (input, '{');
  for (KassaSpan name; kassa_json_scanner_next_member (input, &name);)
    {
      append_name (self, name);
      transcode_value (self, record, name, input);
    }
}

static gboolean
is_boolean (KassaSpan value)
{
  return KASSA_SPAN_IS (value, "true") || KASSA_SPAN_IS (value, "false");
}

/* The server makes conflicts from ciphertexts of the disputed field. A device's own conflicts have the same
 * form, so that uploading one that the server has changes nothing. */
static void
transcode_conflict (Transcoder *self, const RecordName *conflict, KassaJsonScanner *input)
{
  Object fields = push_object (self, input);
  KassaSpan field = kassa_span_unquote (find_value (self, fields, KASSA_SPAN ("field")));
  RecordName target;
  gboolean has_target = read_record_name (self, fields, KASSA_SPAN ("record"), &target) && field.data;

  for (guint i = fields.first; i < fields.end; i++)
    {
      Member member = get_member (self, i);
      gboolean is_disputed = KASSA_SPAN_IS (member.name, "kept") || KASSA_SPAN_IS (member.name, "displaced");
      gboolean is_metadata =
          KASSA_SPAN_IS (member.name, "type") || KASSA_SPAN_IS (member.name, "field")
          || KASSA_SPAN_IS (member.name, "kept_by") || KASSA_SPAN_IS (member.name, "displaced_by")
          || (is_disputed && KASSA_SPAN_IS (field, "deleted") && is_boolean (member.value));
      KassaJsonScanner value = { member.value.data };

      append_name (self, member.name);
      if (is_metadata)
        append_span (self, member.value);
      else if (has_target && KASSA_SPAN_IS (member.name, "record"))
        append_id (self, &target);
      else if (has_target && is_disputed)
        transcode_value (self, &target, field, &value);
      else
        transcode_value (self, conflict, member.name, &value);
    }
}

static void
transcode_history (Transcoder *self, KassaJsonScanner *input)
{
  Object fields = push_object (self, input);
  RecordName target;

  if (!read_record_name (self, fields, KASSA_SPAN ("record"), &target))
    self->has_invalid_value = TRUE;
  for (guint i = fields.first; i < fields.end && !self->has_invalid_value; i++)
    {
      Member member = get_member (self, i);
      KassaJsonScanner value = { member.value.data };

      append_name (self, member.name);
      if (KASSA_SPAN_IS (member.name, "record"))
        append_id (self, &target);
      else if (KASSA_SPAN_IS (member.name, "old") || KASSA_SPAN_IS (member.name, "new"))
        {
          g_string_append_c (self->output, '{');
          transcode_each_field (self, &target, &value);
          g_string_append_c (self->output, '}');
          self->has_invalid_value |= value.has_failed;
        }
      else
        append_span (self, member.value);
    }
}

/* The server writes these in plaintext. Other members are dropped, so that the record cannot pass for
 * history. */
static void
copy_member_fields (Transcoder *self, KassaJsonScanner *input)
{
  Object fields = push_object (self, input);

  for (guint i = fields.first; i < fields.end; i++)
    {
      Member member = get_member (self, i);

      if (KASSA_SPAN_IS (member.name, "email") || KASSA_SPAN_IS (member.name, "role"))
        {
          append_name (self, member.name);
          append_span (self, member.value);
        }
    }
}

static void
decrypt_pack (Transcoder *self, const RecordName *pack, KassaJsonScanner *input)
{
  KassaSpan data = kassa_span_unquote (find_value (self, push_object (self, input), KASSA_SPAN ("data")));

  append_name (self, KASSA_SPAN (KASSA_PACK_BOOKINGS_FIELD));
  self->has_invalid_value |= !kassa_codec_decrypt_pack (
      self->codec, (KassaSpan){ pack->device_id, KASSA_UUID_LENGTH }, data, self->scratch, self->output);
}

static void
transcode_fields (Transcoder *self, const RecordName *record, KassaSpan fields)
{
  KassaJsonScanner input = { fields.data };

  g_string_append_c (self->output, '{');
  if (KASSA_SPAN_IS (record->type, "conflict"))
    transcode_conflict (self, record, &input);
  else if (!self->is_encrypting && KASSA_SPAN_IS (record->type, "history"))
    transcode_history (self, &input);
  else if (!self->is_encrypting && KASSA_SPAN_IS (record->type, "member"))
    copy_member_fields (self, &input);
  else if (!self->is_encrypting && KASSA_SPAN_IS (record->type, "pack"))
    decrypt_pack (self, record, &input);
  else
    transcode_each_field (self, record, &input);
  g_string_append_c (self->output, '}');
  self->has_invalid_value |= input.has_failed;
}

static gboolean
holds_fields (Transcoder *self, Member member)
{
  return !KASSA_SPAN_IS (member.value, "null")
         && (self->is_encrypting ? KASSA_SPAN_IS (member.name, "set") || KASSA_SPAN_IS (member.name, "seen")
                                 : KASSA_SPAN_IS (member.name, "fields"));
}

/* Transcodes an entry of a push or a record of an answer. */
static void
transcode_record (Transcoder *self, KassaJsonScanner *input)
{
  g_array_set_size (self->members, 0);

  Object object = push_object (self, input);
  RecordName record;

  if (!read_record_name (self, object, KASSA_SPAN ("id"), &record))
    {
      *input = (KassaJsonScanner){ "", .has_failed = TRUE };
      return;
    }

  append_separator (self);
  append_span (self, KASSA_SPAN ("{\"type\":\""));
  append_span (self, record.type);
  append_span (self, KASSA_SPAN ("\",\"id\":"));
  append_id (self, &record);

  gsize header_end = self->output->len;
  self->has_invalid_value = FALSE;
  for (guint i = object.first; i < object.end; i++)
    {
      Member member = get_member (self, i);

      if (KASSA_SPAN_IS (member.name, "type") || KASSA_SPAN_IS (member.name, "id"))
        continue;
      append_name (self, member.name);
      if (holds_fields (self, member))
        transcode_fields (self, &record, member.value);
      else
        append_span (self, member.value);
    }

  if (self->has_invalid_value)
    {
      KassaSpan version = find_value (self, object, KASSA_SPAN ("version"));

      g_string_truncate (self->output, header_end);
      append_name (self, KASSA_SPAN ("version"));
      append_span (self, version.data ? version : KASSA_SPAN ("0"));
    }
  g_string_append_c (self->output, '}');
}

static void
append_uuid_bytes (GByteArray *bytes, const char text[KASSA_UUID_LENGTH])
{
  guint8 uuid[UUID_BYTES] = { 0 };

  sodium_hex2bin (uuid, sizeof uuid, text, KASSA_UUID_LENGTH, "-", NULL, NULL);
  g_byte_array_append (bytes, uuid, sizeof uuid);
}

/* Returns the Base64 of the server's ID and the key of each member of the object `keys`. */
static char *
encode_pack_members (Transcoder *self, KassaSpan keys)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  KassaJsonScanner input = { keys.data ? keys.data : "" };

  kassa_json_scanner_enter (&input, '{');
  for (KassaSpan name; kassa_json_scanner_next_member (&input, &name);)
    {
      KassaSpan key = kassa_span_unquote (kassa_json_scanner_read_value (&input));
      char id[KASSA_UUID_LENGTH];

      if (name.length != KASSA_UUID_LENGTH || key.length != KASSA_UUID_LENGTH)
        return NULL;
      kassa_codec_encrypt_id (self->codec, memcpy (id, name.data, sizeof id));
      append_uuid_bytes (bytes, id);
      append_uuid_bytes (bytes, key.data);
    }
  return input.has_failed ? NULL : g_base64_encode (bytes->data, bytes->len);
}

static void
encrypt_pack (Transcoder *self, KassaJsonScanner *input)
{
  g_array_set_size (self->members, 0);

  Object pack = push_object (self, input);
  KassaSpan id = kassa_span_unquote (find_value (self, pack, KASSA_SPAN ("id")));
  KassaSpan bookings = find_value (self, pack, KASSA_SPAN ("bookings"));
  g_autofree char *members = encode_pack_members (self, find_value (self, pack, KASSA_SPAN ("keys")));

  if (!members || !id.data || !bookings.data || bookings.length > KASSA_PACK_MAX_BYTES)
    {
      *input = (KassaJsonScanner){ "", .has_failed = TRUE };
      return;
    }

  g_autofree char *data = kassa_codec_encrypt_pack (self->codec, id, bookings);
  append_separator (self);
  g_string_append_printf (self->output, "{\"id\":\"%.*s\",\"members\":\"%s\",\"data\":\"%s\"}",
                          (int) id.length, id.data, members, data);
}

static gboolean
names_record_list (Transcoder *self, KassaSpan name)
{
  if (KASSA_SPAN_IS (name, "packs"))
    return TRUE;
  return self->is_encrypting ? KASSA_SPAN_IS (name, "entries")
                             : KASSA_SPAN_IS (name, "records") || KASSA_SPAN_IS (name, "upserts")
                                   || KASSA_SPAN_IS (name, "deletes");
}

static void
transcode_object (Transcoder *self, KassaJsonScanner *input)
{
  kassa_json_scanner_enter (input, '{');
  g_string_append_c (self->output, '{');
  for (KassaSpan name; read_member_name (input, &name);)
    {
      append_name (self, name);
      if (names_record_list (self, name))
        {
          kassa_json_scanner_enter (input, '[');
          g_string_append_c (self->output, '[');
          while (kassa_json_scanner_next_element (input))
            if (self->is_encrypting && KASSA_SPAN_IS (name, "packs"))
              encrypt_pack (self, input);
            else
              transcode_record (self, input);
          g_string_append_c (self->output, ']');
        }
      else if (kassa_json_scanner_peek (input) == '{')
        transcode_object (self, input);
      else
        append_span (self, kassa_json_scanner_read_value (input));
    }
  g_string_append_c (self->output, '}');
}

static char *
transcode_text (const KassaCodec *codec, gboolean is_encrypting, const char *text)
{
  g_autoptr (GString) output = g_string_sized_new (strlen (text) * (is_encrypting ? 2 : 1));
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));
  KassaJsonScanner input = { text };

  transcode_object (&(Transcoder){ codec, is_encrypting, output, scratch, members }, &input);
  if (input.has_failed || kassa_json_scanner_peek (&input) != '\0')
    return NULL;
  return g_string_free_and_steal (g_steal_pointer (&output));
}

char *
kassa_wire_encrypt_request (const KassaCodec *codec, const char *request)
{
  return transcode_text (codec, TRUE, request);
}

char *
kassa_wire_decrypt_answer (const KassaCodec *codec, const char *answer)
{
  return transcode_text (codec, FALSE, answer);
}

static KassaFieldAddress
get_name_address (const char *server_book)
{
  return (
      KassaFieldAddress){ KASSA_SPAN ("book"), { server_book, strlen (server_book) }, KASSA_SPAN ("name") };
}

char *
kassa_wire_encrypt_book_name (const KassaCodec *codec, const char *server_book, const char *name)
{
  KassaFieldAddress address = get_name_address (server_book);
  g_autoptr (GString) scratch = g_string_new (NULL);
  GString *output = g_string_new (NULL);

  kassa_codec_encrypt_value (codec, &address, &(KassaJsonScanner){ name }, scratch, output);
  return g_string_free_and_steal (output);
}

char *
kassa_wire_decrypt_book_name (const KassaCodec *codec, const char *server_book, const char *ciphertext)
{
  KassaFieldAddress address = get_name_address (server_book);
  g_autoptr (GString) scratch = g_string_new (NULL);
  GString *output = g_string_new (NULL);
  gboolean is_authentic = kassa_codec_decrypt_value (
      codec, &address, (KassaSpan){ ciphertext, strlen (ciphertext) }, scratch, output);

  return g_string_free (output, !is_authentic);
}
