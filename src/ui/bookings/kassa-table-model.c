#include "ui/bookings/kassa-table-model.h"

#include "store/kassa-queries.h"

#define MAX_CACHED_ROWS 500
/* How far the cursor's booking is looked for: around its position, and among the rows that were added. */
#define SEARCH_RADIUS 64
#define MAX_SEARCHED_ADDED_ROWS 20000
/* If more rows are all selected, the writing thread lists them. */
#define MAX_LISTED_ROWS 1000

struct _KassaTableModel
{
  GObject parent_instance;

  KassaBook *book;
  KassaSortedBookings *rows;
  guint row_count;
  GArray *splices;      /* of KassaSplice, since the last "refreshed" */
  GHashTable *cache;    /* by position, a GPtrArray with the KassaBookingRow of each line */
  GHashTable *unfolded; /* of KassaKey */

  GtkBitset *selected;
  guint cursor, anchor;
  KassaPosting cursor_posting;
  /* Since the last refresh. */
  GtkBitset *added;
  gboolean replaced;
};

G_DEFINE_FINAL_TYPE (KassaTableModel, kassa_table_model, G_TYPE_OBJECT)

static guint refreshed_signal, selection_changed_signal;

/* A position inside the removed rows stays as far into the added ones. */
static guint
map_position (guint position, const KassaSplice *splice)
{
  if (position >= splice->position + splice->n_removed)
    return position - splice->n_removed + splice->n_added;
  return MIN (position, splice->position + splice->n_added);
}

static void
on_spliced (KassaTableModel *self, const KassaSplice *splice)
{
  g_array_append_vals (self->splices, splice, 1);
  gtk_bitset_splice (self->selected, splice->position, splice->n_removed, splice->n_added);
  gtk_bitset_splice (self->added, splice->position, splice->n_removed, splice->n_added);
  gtk_bitset_add_range (self->added, splice->position, splice->n_added);
  /* In a list without rows so far, the cursor stays at the top. */
  if (self->cursor_posting.booking)
    {
      self->cursor = map_position (self->cursor, splice);
      self->anchor = map_position (self->anchor, splice);
    }
}

static void
on_replaced (KassaTableModel *self)
{
  self->replaced = TRUE;
  self->cursor = self->anchor = 0;
  self->cursor_posting = (KassaPosting){ 0 };
  gtk_bitset_remove_all (self->selected);
}

static gboolean
has_cursor_booking (KassaTableModel *self, guint position)
{
  KassaPosting posting = kassa_sorted_bookings_get_posting (self->rows, position);

  return kassa_posting_is_same_side (&posting, &self->cursor_posting);
}

/* The position of the cursor's booking, or else of the row that took its place. */
static guint
find_cursor (KassaTableModel *self)
{
  GtkBitsetIter iter;
  guint position, searched_count = 0;

  if (!self->cursor_posting.booking)
    return self->cursor;
  for (guint distance = 0; distance <= SEARCH_RADIUS; distance++)
    {
      if (has_cursor_booking (self, self->cursor + distance))
        return self->cursor + distance;
      if (distance <= self->cursor && has_cursor_booking (self, self->cursor - distance))
        return self->cursor - distance;
    }
  for (gboolean valid = gtk_bitset_iter_init_first (&iter, self->added, &position);
       valid && searched_count++ < MAX_SEARCHED_ADDED_ROWS; valid = gtk_bitset_iter_next (&iter, &position))
    if (has_cursor_booking (self, position))
      return position;
  return self->cursor;
}

static void
emit_refreshed (KassaTableModel *self, gboolean replaced)
{
  g_signal_emit (self, refreshed_signal, 0, replaced);
  g_array_set_size (self->splices, 0);
}

static void
on_rows_changed (KassaTableModel *self)
{
  gboolean replaced = self->replaced;
  gboolean selects_cursor =
      gtk_bitset_is_empty (self->selected)
      || (gtk_bitset_get_size (self->selected) == 1 && gtk_bitset_contains (self->selected, self->cursor));

  g_hash_table_remove_all (self->cache);
  self->cursor = find_cursor (self);
  self->row_count = kassa_sorted_bookings_get_count (self->rows);
  self->replaced = FALSE;
  gtk_bitset_remove_all (self->added);
  kassa_table_model_move_cursor (self, self->cursor,
                                 selects_cursor ? KASSA_SELECT_ONLY : KASSA_SELECT_NOTHING);
  emit_refreshed (self, replaced);
}

guint
kassa_table_model_map_position (KassaTableModel *self, guint old_position)
{
  guint position = old_position;

  for (guint i = 0; i < self->splices->len; i++)
    position = map_position (position, &g_array_index (self->splices, KassaSplice, i));
  return position;
}

static void
kassa_table_model_finalize (GObject *object)
{
  KassaTableModel *self = KASSA_TABLE_MODEL (object);

  g_hash_table_unref (self->cache);
  g_hash_table_unref (self->unfolded);
  gtk_bitset_unref (self->selected);
  gtk_bitset_unref (self->added);
  g_array_unref (self->splices);
  g_object_unref (self->rows);
  g_object_unref (self->book);

  G_OBJECT_CLASS (kassa_table_model_parent_class)->finalize (object);
}

static void
kassa_table_model_class_init (KassaTableModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_table_model_finalize;
  refreshed_signal = g_signal_new ("refreshed", KASSA_TYPE_TABLE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  selection_changed_signal = g_signal_new ("selection-changed", KASSA_TYPE_TABLE_MODEL, G_SIGNAL_RUN_LAST, 0,
                                           NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
kassa_table_model_init (KassaTableModel *self)
{
  self->cache = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->unfolded = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->selected = gtk_bitset_new_empty ();
  self->added = gtk_bitset_new_empty ();
  self->splices = g_array_new (FALSE, FALSE, sizeof (KassaSplice));
}

KassaTableModel *
kassa_table_model_new (KassaBook *book, KassaSortedBookings *rows)
{
  KassaTableModel *self = g_object_new (KASSA_TYPE_TABLE_MODEL, NULL);

  self->book = g_object_ref (book);
  self->rows = g_object_ref (rows);
  g_signal_connect_object (rows, "spliced", G_CALLBACK (on_spliced), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (rows, "replaced", G_CALLBACK (on_replaced), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (rows, "changed", G_CALLBACK (on_rows_changed), self, G_CONNECT_SWAPPED);
  on_rows_changed (self);
  return self;
}

guint
kassa_table_model_get_row_count (KassaTableModel *self)
{
  return self->row_count;
}

static gboolean
is_unfolded (KassaTableModel *self, guint position)
{
  KassaKey key = g_hash_table_size (self->unfolded) > 0
                     ? kassa_sorted_bookings_get_posting (self->rows, position).booking
                     : 0;

  return key && g_hash_table_contains (self->unfolded, &key);
}

static void
append_parts (KassaTableModel *self, GPtrArray *lines, const KassaBookingRow *row)
{
  g_autoptr (KassaDraft) draft = kassa_book_load_draft (self->book, row->id.text, NULL);

  for (guint i = 0; draft && draft->splits && i < draft->splits->len; i++)
    {
      const KassaSplit *split = &g_array_index (draft->splits, KassaSplit, i);
      KassaBookingRow part = {
        .amount = split->amount,
        .currency = row->currency,
        .category = g_strdup (split->category),
        .note = g_strdup (split->note),
        .part_accounts = kassa_book_dup_record_name (self->book, split->account.text),
      };

      g_ptr_array_add (lines, g_memdup2 (&part, sizeof part));
    }
}

static const GPtrArray *
get_lines (KassaTableModel *self, guint position)
{
  GPtrArray *lines = g_hash_table_lookup (self->cache, GUINT_TO_POINTER (position));

  if (lines)
    return lines;
  if (g_hash_table_size (self->cache) >= MAX_CACHED_ROWS)
    g_hash_table_remove_all (self->cache);

  KassaBookingRow *row = kassa_sorted_bookings_load_row (self->rows, position);

  lines = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_booking_row_free);
  if (row)
    g_ptr_array_add (lines, row);
  if (row && row->split && is_unfolded (self, position))
    append_parts (self, lines, row);
  g_hash_table_insert (self->cache, GUINT_TO_POINTER (position), lines);
  return lines;
}

const KassaBookingRow *
kassa_table_model_get_line (KassaTableModel *self, guint position, guint line)
{
  const GPtrArray *lines = get_lines (self, position);

  return line < lines->len ? lines->pdata[line] : NULL;
}

guint
kassa_table_model_get_line_count (KassaTableModel *self, guint position)
{
  return is_unfolded (self, position) ? get_lines (self, position)->len : 1;
}

void
kassa_table_model_set_unfolded (KassaTableModel *self, guint position, gboolean unfolded)
{
  const KassaBookingRow *row = kassa_table_model_get_line (self, position, 0);

  if (!row || !row->split)
    return;

  KassaKey key = kassa_id_get_key (row->id.text);

  if (unfolded)
    g_hash_table_add (self->unfolded, g_memdup2 (&key, sizeof key));
  else
    g_hash_table_remove (self->unfolded, &key);
  g_hash_table_remove (self->cache, GUINT_TO_POINTER (position));
  emit_refreshed (self, FALSE);
}

guint
kassa_table_model_get_cursor (KassaTableModel *self)
{
  return self->cursor;
}

void
kassa_table_model_move_cursor (KassaTableModel *self, gint64 position, KassaSelectMode mode)
{
  gint64 last = MAX (self->row_count, 1) - 1;

  self->cursor = CLAMP (position, 0, last);
  self->cursor_posting = kassa_sorted_bookings_get_posting (self->rows, self->cursor);
  self->anchor =
      mode == KASSA_SELECT_ONLY || mode == KASSA_SELECT_TOGGLE ? self->cursor : MIN (self->anchor, last);
  if (mode == KASSA_SELECT_ONLY || mode == KASSA_SELECT_RANGE)
    {
      gtk_bitset_remove_all (self->selected);
      gtk_bitset_add_range_closed (self->selected, MIN (self->anchor, self->cursor),
                                   MAX (self->anchor, self->cursor));
    }
  else if (mode == KASSA_SELECT_TOGGLE && !gtk_bitset_remove (self->selected, self->cursor))
    gtk_bitset_add (self->selected, self->cursor);
  if (self->row_count == 0)
    gtk_bitset_remove_all (self->selected);
  g_signal_emit (self, selection_changed_signal, 0);
}

void
kassa_table_model_select_all (KassaTableModel *self)
{
  gtk_bitset_add_range (self->selected, 0, self->row_count);
  g_signal_emit (self, selection_changed_signal, 0);
}

gboolean
kassa_table_model_is_selected (KassaTableModel *self, guint position)
{
  return gtk_bitset_contains (self->selected, position);
}

guint
kassa_table_model_get_selected_count (KassaTableModel *self)
{
  return gtk_bitset_get_size (self->selected);
}

GArray *
kassa_table_model_list_selected_ranges (KassaTableModel *self)
{
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (KassaRowRange));
  g_autoptr (GtkBitset) gaps = gtk_bitset_new_range (0, self->row_count + 1);
  GtkBitsetIter iter;
  guint start, end = 0;

  gtk_bitset_subtract (gaps, self->selected);
  while (gtk_bitset_iter_init_at (&iter, self->selected, end, &start)
         && gtk_bitset_iter_init_at (&iter, gaps, start, &end))
    g_array_append_vals (ranges, &(KassaRowRange){ start, end - start }, 1);
  return ranges;
}

GArray *
kassa_table_model_list_selected_postings (KassaTableModel *self)
{
  GArray *postings = g_array_new (FALSE, FALSE, sizeof (KassaPosting));
  GtkBitsetIter iter;
  guint position;

  for (gboolean valid = gtk_bitset_iter_init_first (&iter, self->selected, &position); valid;
       valid = gtk_bitset_iter_next (&iter, &position))
    {
      KassaPosting posting = kassa_sorted_bookings_get_posting (self->rows, position);

      g_array_append_val (postings, posting);
    }
  return postings;
}

KassaSelection *
kassa_table_model_dup_selection (KassaTableModel *self)
{
  KassaSelection *selection =
      kassa_selection_new (kassa_booking_list_get_filter (kassa_sorted_bookings_get_list (self->rows)));

  /* Rows that are still to come were not selected. */
  if (self->row_count > MAX_LISTED_ROWS && kassa_table_model_get_selected_count (self) == self->row_count
      && !kassa_sorted_bookings_is_loading (self->rows))
    {
      kassa_selection_set_all (selection, TRUE);
      return selection;
    }

  g_autoptr (GArray) postings = kassa_table_model_list_selected_postings (self);
  for (guint i = 0; i < postings->len; i++)
    kassa_selection_set (selection, g_array_index (postings, KassaPosting, i).booking, TRUE);
  return selection;
}
