#include "store/bookings/kassa-posting-file.h"

#define PAGE_LENGTH 1024
/* A comparison of two files looks this far ahead in each. */
#define CACHED_PAGE_COUNT 8
#define NO_PAGE G_MAXUINT

typedef struct
{
  guint number;
  KassaPosting postings[PAGE_LENGTH];
} Page;

struct KassaPostingFile
{
  GMutex mutex;
  KassaDb *db;
  guint count;
  Page pages[CACHED_PAGE_COUNT]; /* by their number modulo CACHED_PAGE_COUNT */
};

KassaPostingFile *
kassa_posting_file_new (void)
{
  KassaPostingFile *self = g_atomic_rc_box_new0 (KassaPostingFile);

  g_mutex_init (&self->mutex);
  self->db = kassa_db_open_temporary ();
  kassa_db_run_script (self->db, "PRAGMA cache_size = -200; BEGIN;"
                                 " CREATE TABLE pages (number INTEGER PRIMARY KEY, postings BLOB)");
  for (guint i = 0; i < CACHED_PAGE_COUNT; i++)
    self->pages[i].number = NO_PAGE;
  return self;
}

KassaPostingFile *
kassa_posting_file_ref (KassaPostingFile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_file (gpointer data)
{
  KassaPostingFile *self = data;

  kassa_db_close (self->db);
  g_mutex_clear (&self->mutex);
}

void
kassa_posting_file_unref (KassaPostingFile *self)
{
  g_atomic_rc_box_release_full (self, clear_file);
}

/* The first cached page is the buffer for appending. */
static void
write_last_page (KassaPostingFile *self)
{
  kassa_db_run (
      self->db, "INSERT INTO pages VALUES (?, ?)", DB_INT ((self->count - 1) / PAGE_LENGTH),
      DB_BLOB (self->pages[0].postings, ((self->count - 1) % PAGE_LENGTH + 1) * sizeof (KassaPosting)));
}

void
kassa_posting_file_append (KassaPostingFile *self, const KassaPosting *posting)
{
  self->pages[0].postings[self->count++ % PAGE_LENGTH] = *posting;
  if (self->count % PAGE_LENGTH == 0)
    write_last_page (self);
}

gboolean
kassa_posting_file_finish (KassaPostingFile *self, GError **error)
{
  if (self->count % PAGE_LENGTH != 0)
    write_last_page (self);
  kassa_db_run (self->db, "COMMIT");
  return kassa_db_check (self->db, error);
}

guint
kassa_posting_file_get_count (KassaPostingFile *self)
{
  return self->count;
}

static void
read_page (KassaPostingFile *self, guint number, Page *page)
{
  g_autoptr (KassaQuery) query =
      kassa_db_query (self->db, "SELECT postings FROM pages WHERE number = ?", DB_INT (number));
  gconstpointer postings = kassa_query_next (query) ? kassa_query_blob (query, 0) : NULL;

  page->number = number;
  memset (page->postings, 0, sizeof page->postings);
  if (postings)
    memcpy (page->postings, postings, MIN (kassa_query_size (query, 0), sizeof page->postings));
}

KassaPosting
kassa_posting_file_get (KassaPostingFile *self, guint index)
{
  G_MUTEX_AUTO_LOCK (&self->mutex, locker);
  Page *page = &self->pages[index / PAGE_LENGTH % CACHED_PAGE_COUNT];

  if (index >= self->count)
    return (KassaPosting){ 0 };
  if (page->number != index / PAGE_LENGTH)
    read_page (self, index / PAGE_LENGTH, page);
  return page->postings[index % PAGE_LENGTH];
}
