#include "formats/workbooks/kassa-sheet-groups.h"

/* Fewer equal lines in two sheets may be a coincidence, unless they are all that a sheet has. */
#define MIN_COPIED_LINES 3

typedef KassaSheetCandidate Candidate;

/* The lines of one date and amount in the sheets that are accepted so far. */
typedef struct
{
  const KassaSheetLine *latest;
  Candidate *owner; /* of `latest` */
  guint count;
  const Candidate *matcher; /* the sheet that `match_count` is for */
  guint match_count;
} Occurrences;

static guint
hash_line (gconstpointer data)
{
  const KassaStatementLine *line = data;

  return g_int64_hash (&line->amount) * 1000003 + line->date;
}

static gboolean
are_lines_equal (gconstpointer first, gconstpointer second)
{
  const KassaStatementLine *a = first, *b = second;

  return a->date == b->date && a->amount == b->amount;
}

static gboolean
are_accounts_distinct (const KassaStatementAccount *a, const KassaStatementAccount *b)
{
  return (a->number && b->number && !g_str_equal (a->number, b->number))
         || (a->currency && b->currency && a->currency != b->currency)
         || (a->closing.known && b->closing.known && a->closing.date == b->closing.date
             && a->lines->len == b->lines->len && a->closing.amount != b->closing.amount);
}

static const KassaSheetLine *
get_line (const Candidate *candidate, guint index)
{
  return &g_array_index (candidate->lines, KassaSheetLine, index);
}

static KassaDate
get_date (const Candidate *candidate, guint index)
{
  return get_line (candidate, index)->line->date;
}

static gboolean
contains_dates (const Candidate *outer, const Candidate *inner)
{
  return get_date (outer, 0) <= get_date (inner, 0)
         && get_date (outer, outer->lines->len - 1) >= get_date (inner, inner->lines->len - 1);
}

/* Compares the middle halves of the lines, so that a mistyped date or a late entry does not count. */
static gboolean
precedes (const Candidate *a, const Candidate *b)
{
  return get_date (a, a->lines->len - 1 - a->lines->len / 4) <= get_date (b, b->lines->len / 4);
}

/* The leader of the accepted sheets that `candidate` continues, or `candidate` itself. */
static const Candidate *
find_leader (const Candidate *candidate, GPtrArray *accepted)
{
  g_autoptr (GHashTable) parallel_leaders = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < accepted->len; i++)
    {
      const Candidate *other = accepted->pdata[i];

      if (candidate->name.direction == other->name.direction && !precedes (candidate, other)
          && !precedes (other, candidate))
        g_hash_table_add (parallel_leaders, (gpointer) other->leader);
    }
  for (guint i = 0; i < accepted->len; i++)
    {
      const Candidate *other = accepted->pdata[i];

      if (g_ascii_strcasecmp (candidate->name.account, other->name.account) == 0
          && ((candidate->name.is_part && !candidate->name.has_index)
              || !g_hash_table_contains (parallel_leaders, other->leader)))
        return other->leader;
    }
  return candidate;
}

/* Sets `matches[i]` for each line that an accepted sheet has too, and returns their number. */
static guint
match_lines (const Candidate *candidate, GHashTable *index, const Occurrences **matches)
{
  guint match_count = 0;

  for (guint i = 0; i < candidate->lines->len; i++)
    {
      const KassaSheetLine *line = get_line (candidate, i);
      Occurrences *found = g_hash_table_lookup (index, line->line);

      if (!found || are_accounts_distinct (line->account, found->latest->account))
        continue;
      found->match_count = found->matcher == candidate ? found->match_count + 1 : 1;
      found->matcher = candidate;
      if (found->match_count <= found->count)
        {
          matches[i] = found;
          match_count++;
        }
    }
  return match_count;
}

static void
index_line (GHashTable *index, Candidate *owner, const KassaSheetLine *line)
{
  Occurrences *occurrences = g_hash_table_lookup (index, line->line);

  if (!occurrences)
    g_hash_table_insert (index, (gpointer) line->line, occurrences = g_new0 (Occurrences, 1));
  occurrences->latest = line;
  occurrences->owner = owner;
  occurrences->count++;
}

static void
classify_candidate (Candidate *candidate, GPtrArray *accepted, GHashTable *index)
{
  guint line_count = candidate->lines->len;
  g_autofree const Occurrences **matches = g_new0 (const Occurrences *, line_count);
  guint match_count = match_lines (candidate, index, matches);
  gboolean is_copy =
      match_count == line_count || (match_count >= MIN_COPIED_LINES && 2 * match_count > line_count);

  for (guint i = 0; is_copy && !candidate->original; i++)
    candidate->original = matches[i] ? matches[i]->owner : NULL;
  /* The other lines of a pivot table or an outdated copy are sums and edits. Those of a download that goes on
   * beyond the original's dates are new. */
  if (is_copy && (match_count == line_count || contains_dates (candidate->original, candidate)))
    {
      candidate->state = KASSA_SHEET_COPY;
      return;
    }

  candidate->leader = is_copy ? candidate->original->leader : find_leader (candidate, accepted);
  for (guint i = 0; i < line_count; i++)
    {
      const KassaSheetLine *line = get_line (candidate, i);

      if (matches[i]
          && (is_copy
              || (matches[i]->owner->leader == candidate->leader
                  && g_strcmp0 (matches[i]->latest->line->text, line->line->text) == 0)))
        g_hash_table_add (candidate->repeated_rows, GUINT_TO_POINTER (line->line->line));
    }
  for (guint i = 0; i < line_count; i++)
    if (!g_hash_table_contains (candidate->repeated_rows,
                                GUINT_TO_POINTER (get_line (candidate, i)->line->line)))
      index_line (index, candidate, get_line (candidate, i));
  g_ptr_array_add (accepted, candidate);
}

static int
compare_line_counts (gconstpointer a, gconstpointer b)
{
  return (int) ((const Candidate *) b)->lines->len - (int) ((const Candidate *) a)->lines->len;
}

void
kassa_sheet_candidates_group (GPtrArray *candidates)
{
  g_autoptr (GPtrArray) by_size = g_ptr_array_new ();
  g_autoptr (GPtrArray) accepted = g_ptr_array_new ();
  g_autoptr (GHashTable) index = g_hash_table_new_full (hash_line, are_lines_equal, NULL, g_free);

  g_ptr_array_extend (by_size, candidates, NULL, NULL);
  g_ptr_array_sort_values (by_size, compare_line_counts);
  for (guint i = 0; i < by_size->len; i++)
    {
      Candidate *candidate = by_size->pdata[i];

      if (candidate->state == KASSA_SHEET_SELECTED && candidate->lines->len > 0)
        classify_candidate (candidate, accepted, index);
    }
}

/* The name that tells the account of `leader` from the workbook's others; NULL if there are none. */
static const char *
get_group_name (const Candidate *leader, GPtrArray *candidates)
{
  gboolean has_other_group = FALSE, has_namesake = FALSE, has_other_sheet = FALSE;

  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *other = candidates->pdata[i];

      has_other_sheet |= other != leader && other->leader == leader;
      if (other == leader || other->leader != other)
        continue;
      has_other_group = TRUE;
      has_namesake |= g_ascii_strcasecmp (other->name.account, leader->name.account) == 0;
    }
  if (!has_other_group)
    return NULL;
  return !has_namesake && (has_other_sheet || (leader->name.is_part && *leader->name.account != '\0'))
             ? leader->name.account
             : leader->sheet->name;
}

static void
skip_repeated_rows (const Candidate *candidate, KassaStatement *statement, KassaStatementAccount *account)
{
  KassaStatementLine *lines = (KassaStatementLine *) account->lines->data;
  guint kept_count = 0;

  for (guint i = 0; i < account->lines->len; i++)
    if (g_hash_table_contains (candidate->repeated_rows, GUINT_TO_POINTER (lines[i].line)))
      kassa_statement_skip (statement, lines[i].line, KASSA_SKIP_REPEATED, lines[i].text);
    else
      lines[kept_count++] = lines[i];
  if (kept_count < account->lines->len)
    account->opening.known = FALSE;
  g_array_set_size (account->lines, kept_count);
}

void
kassa_sheet_candidate_apply_group (const Candidate *candidate, GPtrArray *candidates,
                                   KassaStatement *statement, KassaStatementAccount *account)
{
  skip_repeated_rows (candidate, statement, account);

  /* Often only the first page has a title. */
  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *other = candidates->pdata[i];

      if (other->leader != candidate->leader || other->statement->accounts->len != 1)
        continue;

      const KassaStatementAccount *source = other->statement->accounts->pdata[0];
      if (!account->number && !account->name)
        {
          account->number = kassa_statement_keep (statement, source->number, KASSA_MAX_NAME_LENGTH);
          account->name = kassa_statement_keep (statement, source->name, KASSA_MAX_NAME_LENGTH);
        }
      if (!account->currency)
        account->currency = source->currency;
    }
  if (!account->name)
    account->name = kassa_statement_keep (statement, get_group_name (candidate->leader, candidates),
                                          KASSA_MAX_NAME_LENGTH);
}
