#include "formats/common/kassa-statement-corrections.h"

/* Bounds the work for a file that gives very many lines one ID. */
#define MAX_CANDIDATES 32
/* Shorter IDs are often a counter that starts again in each file. */
#define MIN_UNIQUE_ID_LENGTH 6

#define LINE(lines, index) (&g_array_index ((lines), KassaStatementLine, (index)))

int
kassa_correction_rate_original (const KassaStatementLine *correction, const KassaStatementLine *original)
{
  int gap = kassa_date_days_between (original->date, correction->date);
  gboolean has_same_text = original->text && correction->text && strstr (original->text, correction->text);
  int n_equal =
      (gap == 0) + has_same_text
      + (original->amount == (correction->is_deletion ? correction->id_amount : correction->amount));
  gboolean is_unique = original->bank_id && strlen (original->bank_id) >= MIN_UNIQUE_ID_LENGTH;

  if (gap > KASSA_CORRECTION_DAYS_BEFORE || gap < -KASSA_CORRECTION_DAYS_AFTER
      || (!is_unique && kassa_correction_is_self_reference (correction) && !(gap == 0 && has_same_text))
      || (n_equal == 0 && !is_unique && (gap < 0 || gap > KASSA_CORRECTION_DAYS_AFTER)))
    return 0;
  return (n_equal + 1) * (KASSA_CORRECTION_DAYS_BEFORE + 1) - ABS (gap);
}

gboolean
kassa_correction_is_self_reference (const KassaStatementLine *line)
{
  return line->corrected_ids && g_strcmp0 (line->corrected_ids[0], line->bank_id) == 0;
}

/* The index of the last correction in the chain that starts at `index`. */
static guint
find_final_index (guint *successors, guint index)
{
  while (successors[index] != index)
    index = successors[index] = successors[successors[index]];
  return index;
}

static void
add_candidate (GHashTable *by_id, const char *bank_id, guint index)
{
  GArray *indexes = g_hash_table_lookup (by_id, bank_id);

  if (!indexes)
    g_hash_table_insert (by_id, (char *) bank_id, indexes = g_array_new (FALSE, FALSE, sizeof (guint)));
  if (indexes->len < MAX_CANDIDATES)
    g_array_append_val (indexes, index);
}

static void
link_correction (GArray *lines, GHashTable *by_id, guint *successors, guint index)
{
  const KassaStatementLine *correction = LINE (lines, index);
  GArray *candidates = g_hash_table_lookup (by_id, correction->corrected_ids[0]);
  guint final_index = find_final_index (successors, index), best_index = index;
  int best_rating = 0;

  for (guint i = 0; candidates && i < candidates->len; i++)
    {
      guint candidate = g_array_index (candidates, guint, i);
      int rating = kassa_correction_rate_original (correction, LINE (lines, candidate));

      /* Some banks make every line name itself, and give a payment and its fee one ID. */
      if (rating > best_rating && find_final_index (successors, candidate) != final_index
          && !(kassa_correction_is_self_reference (correction)
               && kassa_correction_is_self_reference (LINE (lines, candidate))))
        {
          best_rating = rating;
          best_index = candidate;
        }
    }
  if (best_rating > 0)
    successors[find_final_index (successors, best_index)] = final_index;
  else
    add_candidate (by_id, correction->corrected_ids[0], index);
}

/* Gives each final correction the IDs of all lines in its chain. */
static void
inherit_corrected_ids (KassaStatement *self, GArray *lines, guint *successors)
{
  g_autofree GPtrArray **ids = g_new0 (GPtrArray *, lines->len);

  for (guint i = 0; i < lines->len; i++)
    {
      guint final_index = find_final_index (successors, i);

      if (final_index == i || !LINE (lines, i)->corrected_ids)
        continue;
      if (!ids[final_index])
        g_ptr_array_add (ids[final_index] = g_ptr_array_new_null_terminated (0, NULL, TRUE),
                         (char *) LINE (lines, final_index)->corrected_ids[0]);
      g_ptr_array_add (ids[final_index], (char *) LINE (lines, i)->corrected_ids[0]);
    }
  for (guint i = 0; i < lines->len; i++)
    if (ids[i])
      {
        LINE (lines, i)->corrected_ids = (const char *const *) g_ptr_array_free (ids[i], FALSE);
        g_ptr_array_add (self->parts, (gpointer) LINE (lines, i)->corrected_ids);
      }
}

void
kassa_statement_remove_corrected_lines (KassaStatement *self, KassaStatementAccount *account)
{
  GArray *lines = account->lines;
  guint first_correction = 0, n_kept = 0;

  while (first_correction < lines->len && !LINE (lines, first_correction)->corrected_ids)
    first_correction++;
  if (first_correction == lines->len)
    return;

  g_autoptr (GHashTable) by_id =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_array_unref);
  g_autofree guint *successors = g_new0 (guint, lines->len);
  for (guint i = 0; i < lines->len; i++)
    {
      successors[i] = i;
      if (LINE (lines, i)->bank_id)
        add_candidate (by_id, LINE (lines, i)->bank_id, i);
    }
  for (guint i = first_correction; i < lines->len; i++)
    if (LINE (lines, i)->corrected_ids)
      link_correction (lines, by_id, successors, i);
  inherit_corrected_ids (self, lines, successors);

  for (guint i = 0; i < lines->len; i++)
    if (successors[i] == i)
      *LINE (lines, n_kept++) = *LINE (lines, i);
    else
      kassa_statement_skip (self, LINE (lines, i)->line, KASSA_SKIP_CORRECTED, LINE (lines, i)->text);
  g_array_set_size (lines, n_kept);
}
