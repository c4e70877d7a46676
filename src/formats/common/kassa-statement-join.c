#include "formats/common/kassa-statement-join.h"

#include "formats/common/kassa-statement-corrections.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

typedef KassaStatementAccount Section;

static KassaDate
get_last_day (const Section *section)
{
  GArray *lines = section->lines;

  if (section->closing.date || lines->len == 0)
    return section->closing.date;
  return MAX (g_array_index (lines, KassaStatementLine, 0).date,
              g_array_index (lines, KassaStatementLine, lines->len - 1).date);
}

static gboolean
is_continuation (const Section *later, const Section *earlier)
{
  return later->opening.known && earlier->closing.known && later->opening.amount == earlier->closing.amount;
}

static int
compare_sections (gconstpointer first, gconstpointer second)
{
  const Section *a = first, *b = second;

  return get_last_day (a) != get_last_day (b) ? get_last_day (a) - get_last_day (b)
                                              : is_continuation (a, b) - is_continuation (b, a);
}

static char *
dup_key (const Section *section, const KassaStatementLine *line)
{
  const char *text = section->has_stable_ids && line->bank_id ? line->bank_id : line->text;

  return g_strdup_printf ("%d %" G_GINT64_FORMAT " %s", line->date, line->amount, text ? text : "");
}

/* Of equal lines, as many stay as the file that has most of them. */
typedef struct
{
  guint n_kept, file, n_in_file;
  guint index; /* of the last that was kept */
} Twins;

/* `twins` is NULL where all sections are of one file. Returns whether the section repeats any line. */
static gboolean
append_lines (KassaStatement *self, GArray *lines, const Section *section, gboolean is_continuation_row,
              GHashTable *twins)
{
  gboolean repeats = FALSE;

  for (guint i = 0; i < section->lines->len; i++)
    {
      const KassaStatementLine *line = &g_array_index (section->lines, KassaStatementLine, i);

      if (twins)
        {
          g_autofree char *key = dup_key (section, line);
          Twins *equal = g_hash_table_lookup (twins, key);

          if (!equal)
            g_hash_table_insert (twins, g_steal_pointer (&key), equal = g_new0 (Twins, 1));
          equal->n_in_file = equal->file == section->file ? equal->n_in_file + 1 : 1;
          equal->file = section->file;
          if (!is_continuation_row && equal->n_in_file <= equal->n_kept)
            {
              KassaStatementLine *kept = &g_array_index (lines, KassaStatementLine, equal->index);

              /* One file has a batch's total, and another its payments. */
              if (line->parts && !kept->parts)
                *kept = *line;
              kassa_statement_skip (self, line->line, KASSA_SKIP_REPEATED, line->text);
              repeats = TRUE;
              continue;
            }
          equal->n_kept++;
          equal->index = lines->len;
        }
      g_array_append_val (lines, *line);
    }
  return repeats;
}

static void
join_sections (KassaStatement *self, GPtrArray *sections)
{
  Section *account = kassa_statement_add_account (self);
  GArray *lines = account->lines;
  gboolean one_file =
      ((Section *) sections->pdata[0])->file == ((Section *) sections->pdata[sections->len - 1])->file;
  g_autoptr (GHashTable) twins =
      one_file ? NULL : g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  g_ptr_array_sort_values (sections, compare_sections);
  *account = *(Section *) sections->pdata[0];
  account->lines = lines;
  for (guint i = 0; i < sections->len; i++)
    {
      const Section *section = sections->pdata[i];
      gboolean is_continuation_row =
          i > 0 && is_continuation (section, account) && section->opening.amount != section->closing.amount;

      /* A statement that overlaps may also start earlier. */
      if (append_lines (self, lines, section, is_continuation_row, twins)
          && section->opening.amount != account->opening.amount)
        account->opening.known = FALSE;
      if (section->closing.known)
        account->closing = section->closing;
    }
  kassa_statement_remove_corrected_lines (self, account);
}

gboolean
kassa_statement_join_accounts (KassaStatement *self, GError **error)
{
  g_autoptr (GPtrArray) sections = g_ptr_array_copy (self->accounts, NULL, NULL);
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  /* The copy frees them. */
  g_free (g_ptr_array_steal (self->accounts, NULL));
  for (guint i = 0; i < sections->len; i++)
    {
      Section *section = sections->pdata[i];
      const char *name = section->number ? section->number : section->name;
      g_autofree char *key = g_strconcat (section->currency ? section->currency->code : "", " ", name, NULL);
      GPtrArray *group = g_hash_table_lookup (by_key, key);

      if (group && !name && ((Section *) group->pdata[0])->file != section->file)
        return kassa_fail (
            error, KASSA_ERROR_INVALID,
            _ ("The archive’s files do not say which accounts they are of; unpack it and import them one by one"));
      if (!group && groups->len == KASSA_MAX_FILE_ACCOUNTS)
        return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The file has too many accounts; the limit is %d"),
                           KASSA_MAX_FILE_ACCOUNTS);
      if (!group)
        {
          g_ptr_array_add (groups, group = g_ptr_array_new ());
          g_hash_table_insert (by_key, g_steal_pointer (&key), group);
        }
      g_ptr_array_add (group, section);
    }
  for (guint i = 0; i < groups->len; i++)
    join_sections (self, groups->pdata[i]);
  return TRUE;
}
