#include "formats/csv/kassa-csv-profile.h"

#include "formats/common/kassa-words.h"
#include "formats/csv/kassa-csv-profile-private.h"
#include "formats/tables/kassa-csv-header.h"

#define MAX_TITLE_ROWS 40
#define MAX_SHAPE_ROWS 50
#define MIN_HEADINGS 3

typedef struct
{
  KassaRowFlags flag;
  GArray *conditions; /* Condition; all must hold */
} Rule;

typedef struct
{
  int column;
  GRegex *regex;
  gboolean is_negated;
} Condition;

/* A row that may be the header: the normalized headings by column. */
typedef GPtrArray Headings;

/* The first column after `after` with one of the spellings, or -1. */
static int
find_column (const Headings *headings, const KassaProfileHeading *heading, int after)
{
  for (guint column = after + 1; headings && column < headings->len; column++)
    for (char **spelling = heading->spellings; *spelling; spelling++)
      if (g_pattern_match_simple (*spelling, headings->pdata[column]))
        return column;
  return -1;
}

/* Gives each of the profile's headings a column of its own, or -1. FALSE if a required heading is missing. */
static gboolean
assign_columns (const KassaProfileData *data, const Headings *headings, int *columns, guint *n_assigned)
{
  g_autofree gboolean *is_taken = g_new0 (gboolean, headings->len);

  *n_assigned = 0;
  for (guint i = 0; i < data->headings->len; i++)
    {
      const KassaProfileHeading *heading = &g_array_index (data->headings, KassaProfileHeading, i);
      int column = -1;

      do
        column = find_column (headings, heading, column);
      while (column >= 0 && is_taken[column]);
      columns[i] = column;
      if (column < 0 && !heading->is_optional)
        return FALSE;
      if (column >= 0)
        is_taken[column] = ++*n_assigned;
    }
  return TRUE;
}

static char *
join_cells (const KassaCsvTable *table, guint row)
{
  GString *text = g_string_new (NULL);

  for (guint column = 0; column < kassa_csv_table_get_row (table, row)->n_cells; column++)
    g_string_append_printf (text, "%s%s", column > 0 ? "\t" : "", kassa_csv_table_get (table, row, column));
  return g_string_free_and_steal (text);
}

/* The first row from `start` on that has the profile's shape, if most rows after it have too; or else -1. */
static int
find_shaped_row (const KassaProfileData *data, const GPtrArray *row_texts, guint start)
{
  g_autoptr (GRegex) regex = g_regex_new (data->shape, 0, 0, NULL);
  guint n_matches = 0;
  int first = -1;

  g_return_val_if_fail (regex != NULL, -1);
  for (guint row = start; row < row_texts->len; row++)
    if (g_regex_match (regex, row_texts->pdata[row], 0, NULL) && n_matches++ == 0)
      first = row;
  return first >= 0 && 4 * n_matches >= 3 * (row_texts->len - start) ? first : -1;
}

static Headings *
read_headings (const KassaCsvTable *table, guint row, guint *n_filled)
{
  Headings *headings = g_ptr_array_new_with_free_func (g_free);

  *n_filled = 0;
  for (guint column = 0; column < kassa_csv_table_get_row (table, row)->n_cells; column++)
    {
      *n_filled += *kassa_csv_table_get (table, row, column) != '\0';
      g_ptr_array_add (headings, kassa_words_normalize (kassa_csv_table_get (table, row, column)));
    }
  return headings;
}

static void
clear_condition (gpointer condition)
{
  g_regex_unref (((Condition *) condition)->regex);
}

static void
free_rule (gpointer rule)
{
  g_array_unref (((Rule *) rule)->conditions);
  g_free (rule);
}

/* A rule about a column that the table lacks is left out. */
static void
bind_rule (KassaCsvProfile *self, const KassaProfileRule *source, const Headings *headings)
{
  Rule *rule = g_new (Rule, 1);

  *rule = (Rule){ source->flag, g_array_new (FALSE, FALSE, sizeof (Condition)) };
  g_array_set_clear_func (rule->conditions, clear_condition);
  g_ptr_array_add (self->rules, rule);
  for (guint i = 0; i < source->conditions->len; i++)
    {
      const KassaProfileCondition *condition = &g_array_index (source->conditions, KassaProfileCondition, i);
      int column = headings ? find_column (headings, &condition->heading, -1)
                            : (int) g_ascii_strtoll (condition->heading.spellings[0], NULL, 10) - 1;

      if (column < 0)
        {
          g_ptr_array_remove (self->rules, rule);
          return;
        }

      GRegex *regex = g_regex_new (condition->pattern, G_REGEX_CASELESS, 0, NULL);
      g_return_if_fail (regex != NULL);
      g_array_append_vals (rule->conditions, &(Condition){ column, regex, condition->is_negated }, 1);
    }
}

/* `headings` is NULL for a table without a header, whose body starts at `row`. */
static KassaCsvProfile *
bind_profile (const KassaProfileData *data, const Headings *headings, const int *columns, guint row)
{
  KassaCsvProfile *self = g_memdup2 (&data->settings, sizeof *self);

  self->name = g_strdup (data->settings.name);
  self->header = headings ? (int) row : -1;
  self->body = headings ? row + 1 : row;
  self->columns = g_array_new (FALSE, FALSE, sizeof (KassaProfileColumn));
  self->rules = g_ptr_array_new_with_free_func (free_rule);
  for (int i = 0; i < KASSA_N_EXTRA_COLUMNS; i++)
    self->extra_columns[i] = -1;
  for (guint i = 0; !headings && i < data->roles->len; i++)
    g_array_append_vals (self->columns,
                         &(KassaProfileColumn){ i, g_array_index (data->roles, KassaColumnRole, i) }, 1);
  for (guint i = 0; headings && i < data->headings->len; i++)
    {
      const KassaProfileHeading *heading = &g_array_index (data->headings, KassaProfileHeading, i);

      if (columns[i] >= 0)
        g_array_append_vals (self->columns, &(KassaProfileColumn){ columns[i], heading->role }, 1);
      if (heading->extra >= 0)
        self->extra_columns[heading->extra] = columns[i];
    }
  for (guint i = 0; i < data->rules->len; i++)
    bind_rule (self, &g_array_index (data->rules, KassaProfileRule, i), headings);
  return self;
}

static KassaCsvProfile *
find_by_headings (const KassaCsvTable *table, guint row, const GPtrArray *row_texts)
{
  const GPtrArray *profiles = kassa_profile_data_get_all ();
  guint n_filled, best_score = 0;
  g_autoptr (GPtrArray) headings = read_headings (table, row, &n_filled);
  KassaCsvProfile *best = NULL;

  for (guint i = 0; i < profiles->len && n_filled >= MIN_HEADINGS; i++)
    {
      const KassaProfileData *data = profiles->pdata[i];
      g_autofree int *columns = g_new (int, data->headings->len + 1);
      guint n_assigned;

      /* Where more than a quarter of the headings are foreign to a profile, the file is another bank's. */
      if (data->roles || !assign_columns (data, headings, columns, &n_assigned)
          || (4 * n_assigned < 3 * n_filled && !data->allows_extra_columns) || n_assigned <= best_score
          || (data->shape && find_shaped_row (data, row_texts, row + 1) < 0))
        continue;
      g_clear_pointer (&best, kassa_csv_profile_free);
      best = bind_profile (data, headings, columns, row);
      best_score = n_assigned;
    }
  return best;
}

KassaCsvProfile *
kassa_csv_profile_find (const KassaCsvTable *table)
{
  const GPtrArray *profiles = kassa_profile_data_get_all ();
  g_autoptr (GPtrArray) row_texts = g_ptr_array_new_with_free_func (g_free);
  KassaCsvProfile *found = NULL;
  gboolean has_header = FALSE;

  for (guint row = 0; row < MIN (table->rows->len, MAX_SHAPE_ROWS); row++)
    g_ptr_array_add (row_texts, join_cells (table, row));
  for (guint row = 0; !found && row < MIN (table->rows->len, MAX_TITLE_ROWS); row++)
    if (!kassa_csv_row_is_dated_amount (table, row))
      {
        found = find_by_headings (table, row, row_texts);
        has_header = has_header || kassa_csv_rate_header (table, row);
      }
  for (guint i = 0; !found && !has_header && i < profiles->len; i++)
    {
      const KassaProfileData *data = profiles->pdata[i];
      int row = data->roles ? find_shaped_row (data, row_texts, 0) : -1;

      if (row >= 0)
        found = bind_profile (data, NULL, NULL, row);
    }
  return found;
}

void
kassa_csv_profile_free (KassaCsvProfile *self)
{
  g_free (self->name);
  g_array_unref (self->columns);
  g_ptr_array_unref (self->rules);
  g_free (self);
}

KassaRowFlags
kassa_csv_profile_classify_row (const KassaCsvProfile *self, const KassaCsvTable *table, guint row)
{
  KassaRowFlags flags = 0;

  for (guint i = 0; self && i < self->rules->len; i++)
    {
      const Rule *rule = self->rules->pdata[i];
      gboolean matches = !(rule->flag & KASSA_ROW_STATES && flags & KASSA_ROW_STATES);

      for (guint j = 0; matches && j < rule->conditions->len; j++)
        {
          const Condition *condition = &g_array_index (rule->conditions, Condition, j);

          matches =
              g_regex_match (condition->regex, kassa_csv_table_get (table, row, condition->column), 0, NULL)
              != condition->is_negated;
        }
      flags |= matches ? rule->flag : 0;
    }
  return flags;
}
