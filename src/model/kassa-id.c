#include "model/kassa-id.h"

#include <errno.h>
#include <sys/random.h>

#define ID_LENGTH 36
#define VERSION_POSITION 14

static const guint8 kassa_namespace[16] = { 0x6b, 0x61, 0x73, 0x73, 0x61, 0x2d, 0x4e, 0x53,
                                            0x9c, 0x1f, 0x52, 0xd0, 0x7a, 0x33, 0xe8, 0x41 };

static gboolean
is_dash_position (int position)
{
  return position == 8 || position == 13 || position == 18 || position == 23;
}

static KassaId
format_id (guint8 bytes[16], int version)
{
  KassaId id = { "" };

  bytes[6] = (bytes[6] & 0x0f) | (version << 4);
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  for (int position = 0, nibble = 0; position < ID_LENGTH; position++)
    if (is_dash_position (position))
      id.text[position] = '-';
    else
      {
        id.text[position] = "0123456789abcdef"[(bytes[nibble / 2] >> (nibble % 2 ? 0 : 4)) & 0x0f];
        nibble++;
      }
  return id;
}

/* One system call serves 16 IDs. */
static void
get_random_bytes (guint8 bytes[16])
{
  static _Thread_local guint8 pool[256];
  static _Thread_local gsize unused_count;

  if (unused_count == 0 && getentropy (pool, unused_count = sizeof pool) != 0)
    g_error ("No random numbers: %s", g_strerror (errno));
  unused_count -= 16;
  memcpy (bytes, pool + unused_count, 16);
}

KassaId
kassa_id_new (void)
{
  guint8 bytes[16];
  gint64 milliseconds = g_get_real_time () / 1000;

  get_random_bytes (bytes);
  for (int i = 0; i < 6; i++)
    bytes[i] = milliseconds >> (8 * (5 - i));
  return format_id (bytes, 7);
}

KassaId
kassa_id_new_successor (const char *id)
{
  KassaId successor = kassa_id_new ();

  memcpy (successor.text, id, strlen ("00000000-0000"));
  return successor;
}

KassaId
kassa_id_derive (const char *first_part, ...)
{
  g_autoptr (GChecksum) sha1 = g_checksum_new (G_CHECKSUM_SHA1);
  guint8 digest[20];
  gsize length = sizeof digest;
  va_list parts;

  g_checksum_update (sha1, kassa_namespace, sizeof kassa_namespace);
  va_start (parts, first_part);
  for (const char *part = first_part; part; part = va_arg (parts, const char *))
    g_checksum_update (sha1, (const guchar *) part, strlen (part) + 1);
  va_end (parts);
  g_checksum_get_digest (sha1, digest, &length);
  return format_id (digest, 5);
}

KassaId
kassa_id_derive_companion (const char *id, const char *role)
{
  KassaId companion = kassa_id_derive (role, id, NULL);

  companion.text[VERSION_POSITION] = '8';
  return companion;
}

gboolean
kassa_id_is_companion (const char *id)
{
  return id[VERSION_POSITION] == '8';
}

gboolean
kassa_id_is_valid (const char *text)
{
  if (!text)
    return FALSE;
  for (int i = 0; i < 36; i++)
    if (is_dash_position (i) ? text[i] != '-' : !g_ascii_isxdigit (text[i]) || g_ascii_isupper (text[i]))
      return FALSE;
  return text[36] == '\0';
}

KassaId
kassa_id_from_string (const char *text)
{
  KassaId id = { "" };

  if (kassa_id_is_valid (text))
    memcpy (id.text, text, sizeof id.text);
  return id;
}

gboolean
kassa_id_is_derived (const char *id)
{
  return id[VERSION_POSITION] == '5';
}

static KassaKey
compute_key (const char *id)
{
  guint64 hash = G_GUINT64_CONSTANT (14695981039346656037);

  if (*id == '\0' || g_str_equal (id, KASSA_HOUSEHOLD_ID))
    return 0;
  /* FNV-1a. Books store these keys, so the function is part of the file format. */
  for (; *id != '\0'; id++)
    hash = (hash ^ (guchar) *id) * G_GUINT64_CONSTANT (1099511628211);
  return (KassaKey) hash;
}

/* Indexing one booking asks for the same few keys about 40 times. */
KassaKey
kassa_id_get_key (const char *id)
{
  static _Thread_local struct
  {
    char id[ID_LENGTH];
    KassaKey key;
  } cache[64];

  if (!id)
    return 0;
  if (strlen (id) != ID_LENGTH)
    return compute_key (id);

  guint index = (id[ID_LENGTH - 1] + 9U * id[ID_LENGTH - 2] + 5U * id[ID_LENGTH - 3]) % G_N_ELEMENTS (cache);
  if (memcmp (cache[index].id, id, ID_LENGTH) != 0)
    {
      memcpy (cache[index].id, id, ID_LENGTH);
      cache[index].key = compute_key (id);
    }
  return cache[index].key;
}
