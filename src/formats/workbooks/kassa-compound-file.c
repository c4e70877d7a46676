#include "formats/workbooks/kassa-compound-file.h"

#define SIGNATURE "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
#define HEADER_BYTES 512
#define ENTRY_BYTES 128
#define MINI_SECTOR_BYTES 64
#define MINI_STREAM_CUTOFF 4096
#define MAX_SECTOR_ID 0xfffffffa
#define ENTIRE_CHAIN G_MAXSIZE

/* Byte offsets of fields. */
enum
{
  HEADER_SECTOR_SHIFT = 30,
  HEADER_FAT_SECTOR_COUNT = 44,
  HEADER_DIRECTORY_START = 48,
  HEADER_MINI_FAT_START = 60,
  HEADER_DIFAT_START = 68,
  HEADER_DIFAT = 76,

  ENTRY_LEFT_SIBLING = 68,
  ENTRY_RIGHT_SIBLING = 72,
  ENTRY_CHILD = 76,
  ENTRY_START = 116,
  ENTRY_SIZE = 120,
};

/* Sectors with their allocation table, which has the ID of each sector's successor. */
typedef struct
{
  const guint8 *data;
  gsize size, sector_size;
  GByteArray *table;
} Sectors;

gboolean
kassa_compound_file_recognise (GBytes *bytes)
{
  const char *start = g_bytes_get_region (bytes, 1, 0, strlen (SIGNATURE));

  return start && memcmp (start, SIGNATURE, strlen (SIGNATURE)) == 0;
}

/* Appends at most `max_size` bytes. The file's last sector may be incomplete. */
static gboolean
append_sector (const Sectors *sectors, guint32 id, gsize max_size, GByteArray *output)
{
  guint64 offset = (guint64) id * sectors->sector_size;

  /* Output that exceeds the file repeats a sector. */
  if (offset >= sectors->size || output->len >= sectors->size)
    return FALSE;
  g_byte_array_append (output, sectors->data + offset,
                       MIN (MIN (sectors->sector_size, max_size), sectors->size - offset));
  return TRUE;
}

/* NULL if the chain is cyclic, leaves the file or has fewer than `size` bytes. */
static GByteArray *
read_chain (const Sectors *sectors, guint32 id, gsize size)
{
  g_autoptr (GByteArray) output = g_byte_array_new ();

  for (; output->len < size && id <= MAX_SECTOR_ID;
       id = kassa_read_uint32_le (sectors->table->data + 4 * (gsize) id))
    if (id >= sectors->table->len / 4 || !append_sector (sectors, id, size - output->len, output))
      return NULL;
  return size == ENTIRE_CHAIN || output->len == size ? g_steal_pointer (&output) : NULL;
}

/* The header lists the first sectors of the table, and a chain of DIFAT sectors lists the others. */
static gboolean
read_allocation_table (const guint8 *header, Sectors *sectors)
{
  const guint8 *list = header + HEADER_DIFAT, *list_end = header + HEADER_BYTES;
  guint32 next_list_id = kassa_read_uint32_le (header + HEADER_DIFAT_START);

  for (guint32 count = kassa_read_uint32_le (header + HEADER_FAT_SECTOR_COUNT); count > 0; count--, list += 4)
    {
      if (list == list_end)
        {
          if (next_list_id >= sectors->size / sectors->sector_size)
            return FALSE;
          list = sectors->data + next_list_id * sectors->sector_size;
          list_end = list + sectors->sector_size - 4;
          next_list_id = kassa_read_uint32_le (list_end);
        }
      if (!append_sector (sectors, kassa_read_uint32_le (list), sectors->sector_size, sectors->table))
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_name (const guint8 *entry, const char *name)
{
  for (gsize i = 0; i <= strlen (name); i++)
    if (entry[2 * i + 1] != 0 || g_ascii_tolower (entry[2 * i]) != g_ascii_tolower (name[i]))
      return FALSE;
  return TRUE;
}

/* Searches the tree of the root's children only, since an embedded object has streams of the same names. */
static const guint8 *
find_entry (const GByteArray *directory, const char *name)
{
  guint entry_count = directory->len / ENTRY_BYTES;
  g_autoptr (GArray) queue = g_array_new (FALSE, FALSE, 4);

  g_array_append_vals (queue, directory->data + ENTRY_CHILD, 1);
  for (guint i = 0; i < queue->len && i <= 2 * entry_count; i++)
    {
      gsize id = GUINT32_FROM_LE (g_array_index (queue, guint32, i));

      if (id >= entry_count)
        continue;

      const guint8 *entry = directory->data + id * ENTRY_BYTES;
      if (has_name (entry, name))
        return entry;
      g_array_append_vals (queue, entry + ENTRY_LEFT_SIBLING, 1);
      g_array_append_vals (queue, entry + ENTRY_RIGHT_SIBLING, 1);
    }
  return NULL;
}

static GByteArray *
read_entry (const guint8 *header, const Sectors *sectors, const guint8 *root, const guint8 *entry)
{
  guint32 start = kassa_read_uint32_le (entry + ENTRY_START),
          size = kassa_read_uint32_le (entry + ENTRY_SIZE);

  if (size >= MINI_STREAM_CUTOFF)
    return read_chain (sectors, start, size);

  g_autoptr (GByteArray) mini_stream =
      read_chain (sectors, kassa_read_uint32_le (root + ENTRY_START), ENTIRE_CHAIN);
  g_autoptr (GByteArray) mini_table =
      read_chain (sectors, kassa_read_uint32_le (header + HEADER_MINI_FAT_START), ENTIRE_CHAIN);
  if (!mini_stream || !mini_table)
    return NULL;
  return read_chain (&(Sectors){ mini_stream->data, mini_stream->len, MINI_SECTOR_BYTES, mini_table }, start,
                     size);
}

gboolean
kassa_compound_file_read_stream (GBytes *bytes, const char *name, GBytes **stream)
{
  gsize size;
  const guint8 *header = g_bytes_get_data (bytes, &size);
  guint shift = size >= HEADER_BYTES ? kassa_read_uint16_le (header + HEADER_SECTOR_SHIFT) : 0;

  *stream = NULL;
  if ((shift != 9 && shift != 12) || size < 1u << shift)
    return FALSE;

  g_autoptr (GByteArray) table = g_byte_array_new ();
  Sectors sectors = { header + (1u << shift), size - (1u << shift), 1u << shift, table };
  if (!read_allocation_table (header, &sectors))
    return FALSE;

  g_autoptr (GByteArray) directory =
      read_chain (&sectors, kassa_read_uint32_le (header + HEADER_DIRECTORY_START), ENTIRE_CHAIN);
  if (!directory || directory->len < ENTRY_BYTES)
    return FALSE;

  const guint8 *entry = find_entry (directory, name);
  GByteArray *content = entry ? read_entry (header, &sectors, directory->data, entry) : NULL;
  if (content)
    *stream = g_byte_array_free_to_bytes (content);
  return !entry || content;
}
