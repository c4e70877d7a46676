#include "formats/apps/kassa-transfer-parts.h"

#include "model/kassa-booking.h"

/* A transfer's side that is in no split. */
typedef struct
{
  const KassaStatementAccount *account;
  KassaStatementLine *line;
} Side;

void
kassa_transfer_parts_mark (KassaMigration *migration, KassaStatementAccount *account, guint transfer_count)
{
  KassaMigratedSplit split = { account, account->lines->len - 1, transfer_count };

  if (transfer_count > 0)
    g_array_append_val (migration->splits, split);
}

static KassaStatementLine *
get_whole_line (const KassaMigratedSplit *split)
{
  return &g_array_index (split->account->lines, KassaStatementLine, split->index);
}

/* The key of each transfer in a split → its other Side. */
static GHashTable *
index_other_sides (const KassaStatement *statement)
{
  GArray *splits = statement->migration->splits;
  g_autoptr (GHashTable) marked_lines = g_hash_table_new (NULL, NULL);
  GHashTable *sides = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint i = 0; i < splits->len; i++)
    for (guint j = 1; j <= g_array_index (splits, KassaMigratedSplit, i).transfer_count; j++)
      g_hash_table_add (marked_lines, get_whole_line (&g_array_index (splits, KassaMigratedSplit, i)) - j);
  for (guint i = 0; i < statement->accounts->len; i++)
    {
      const KassaStatementAccount *account = statement->accounts->pdata[i];

      for (guint j = 0; j < account->lines->len; j++)
        {
          Side side = { account, &g_array_index (account->lines, KassaStatementLine, j) };

          if (side.line->booking && !g_hash_table_contains (marked_lines, side.line))
            g_hash_table_insert (sides, (char *) side.line->booking, g_memdup2 (&side, sizeof side));
        }
    }
  return sides;
}

/* A transfer that has become a part is left without a date. */
static void
merge_split (KassaStatement *statement, const KassaMigratedSplit *split, GHashTable *other_sides)
{
  KassaStatementLine *whole = get_whole_line (split);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));
  KassaStatementPart only_part = { whole->amount, whole->category };
  guint merged_count = 0;

  /* Books store the ID of the line without its transfers, for which an `id_amount` of 0 cannot stand. */
  whole->id_amount = whole->amount;
  if (whole->id_amount == 0)
    return;

  g_array_append_vals (parts, whole->parts ? whole->parts : &only_part, MAX (whole->n_parts, 1));
  for (KassaStatementLine *line = whole - split->transfer_count;
       line < whole && merged_count < KASSA_MAX_TRANSFER_PARTS; line++)
    {
      const Side *other = g_hash_table_lookup (other_sides, line->booking);

      if (!other || other->account->currency != split->account->currency || other->line->date != whole->date
          || other->line->amount != -line->amount || !kassa_amount_add (&whole->amount, line->amount, NULL))
        continue;

      KassaStatementPart part = { line->amount, line->category,
                                  g_strcmp0 (line->note, whole->note) ? line->note : NULL,
                                  other->account->name };
      g_array_append_val (parts, part);
      other->line->booking = NULL;
      other->line->transfer_account = split->account->name;
      line->date = 0;
      merged_count++;
    }
  if (merged_count > 0)
    kassa_statement_split (statement, whole, parts);
}

static void
remove_undated_lines (GArray *lines)
{
  guint kept_count = 0;

  for (guint i = 0; i < lines->len; i++)
    if (g_array_index (lines, KassaStatementLine, i).date)
      g_array_index (lines, KassaStatementLine, kept_count++) = g_array_index (lines, KassaStatementLine, i);
  g_array_set_size (lines, kept_count);
}

void
kassa_transfer_parts_merge (KassaStatement *statement)
{
  GArray *splits = statement->migration->splits;

  if (splits->len == 0)
    return;

  g_autoptr (GHashTable) other_sides = index_other_sides (statement);
  for (guint i = 0; i < splits->len; i++)
    merge_split (statement, &g_array_index (splits, KassaMigratedSplit, i), other_sides);
  for (guint i = 0; i < statement->accounts->len; i++)
    remove_undated_lines (((KassaStatementAccount *) statement->accounts->pdata[i])->lines);
  g_array_set_size (splits, 0);
}
