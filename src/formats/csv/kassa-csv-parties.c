#include "formats/common/kassa-payee.h"
#include "formats/csv/kassa-csv-private.h"

/* Chooses, by their values, the columns that name the other party of a payment. The columns of a line's text
 * are marked before this step, so a column that loses its role here still contributes to the line's ID. */

#define MAX_HOLDERS 2
#define MAX_SAMPLE_ROWS 40
#define MIN_NAME_LETTERS 3

/* Excludes codes such as "REF001", masked numbers, booleans and kinds of payment. */
static gboolean
is_name (const char *text)
{
  guint n_letters = 0;

  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    n_letters += g_unichar_isalpha (g_utf8_get_char (p)) && g_ascii_tolower (*p) != 'x';
  return n_letters >= MIN_NAME_LETTERS && (strchr (text, ' ') || !g_ascii_isdigit (strchr (text, '\0')[-1]))
         && !kassa_words_match (KASSA_WORDS_PAYMENT_KIND, text) && !kassa_words_match (KASSA_WORDS_TRUE, text)
         && !kassa_words_match (KASSA_WORDS_FALSE, text);
}

/* The number of distinct payees that `column` would yield. */
static guint
count_names (const KassaCsv *self, GArray *rows, int column)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; column >= 0 && i < rows->len; i += rows->len / MAX_SAMPLE_ROWS + 1)
    {
      g_autofree char *name = kassa_payee_from_description (
          kassa_csv_table_get (&self->table, g_array_index (rows, guint, i), column));

      if (is_name (name))
        g_hash_table_add (names, g_steal_pointer (&name));
    }
  return g_hash_table_size (names);
}

/* The role's next column, if any, becomes its best. */
static void
remove_role (KassaCsv *self, int column)
{
  KassaColumnRole role = self->roles[column];

  self->roles[column] = KASSA_COLUMN_NONE;
  if (self->columns[role] != column)
    return;
  self->columns[role] = -1;
  for (int other = 0; other < self->n_columns; other++)
    if (self->roles[other] == role)
      kassa_csv_assign (self, other, role);
}

static gboolean
is_other_party_title (const KassaCsv *self, int column)
{
  return !kassa_csv_title_has_words (self, column, KASSA_WORDS_HOLDER)
         || kassa_csv_title_has_words (self, column, KASSA_WORDS_COUNTERPARTY);
}

/* "Name" is also in "Institution name" and "Sender name", and "Merchant" in "Merchant area". */
static void
correct_roles_by_heading (KassaCsv *self)
{
  for (int column = 0; column < self->n_columns; column++)
    {
      KassaColumnRole role = self->roles[column];
      gboolean is_attribute = role == KASSA_COLUMN_PAYEE
                              && kassa_csv_title_has_words (self, column, KASSA_WORDS_ATTRIBUTE)
                              && !kassa_csv_title_has_words (self, column, KASSA_WORDS_PARTY_NAME);

      if (is_attribute
          || ((role == KASSA_COLUMN_PAYEE || role == KASSA_COLUMN_TEXT)
              && !is_other_party_title (self, column)))
        remove_role (self, column);
      else if (role == KASSA_COLUMN_PAYEE && kassa_csv_title_has_words (self, column, KASSA_WORDS_PAYER_ONLY))
        {
          remove_role (self, column);
          kassa_csv_assign (self, column, KASSA_COLUMN_PAYER);
        }
      else if (role == KASSA_COLUMN_PAYEE && self->columns[KASSA_COLUMN_TEXT] < 0
               && kassa_csv_title_has_words (self, column, KASSA_WORDS_DESCRIPTION))
        {
          remove_role (self, column);
          kassa_csv_assign (self, column, KASSA_COLUMN_TEXT);
        }
    }
}

/* A payee or payer column without any name loses to one of its role that has names, or to an unused column
 * whose heading names the counterparty. */
static void
choose_named_column (KassaCsv *self, GArray *rows, KassaColumnRole role)
{
  if (count_names (self, rows, self->columns[role]) > 0)
    return;
  for (int column = 0; column < self->n_columns; column++)
    {
      gboolean is_counterparty = role == KASSA_COLUMN_PAYEE && self->roles[column] == KASSA_COLUMN_NONE
                                 && kassa_csv_title_has_words (self, column, KASSA_WORDS_COUNTERPARTY)
                                 && (kassa_csv_title_has_words (self, column, KASSA_WORDS_PARTY_NAME)
                                     || kassa_csv_title_has_words (self, column, KASSA_WORDS_HOLDER))
                                 && !kassa_csv_title_has_words (self, column, KASSA_WORDS_BANK);

      if ((self->roles[column] == role || is_counterparty) && count_names (self, rows, column) > 0)
        {
          self->roles[column] = role;
          self->columns[role] = column;
          return;
        }
    }
}

/* Whether an unused column may be a description. A heading such as "Texte comptable" reads as a date's. */
static gboolean
may_be_description (const KassaCsv *self, int column)
{
  KassaHeading heading = kassa_csv_read_heading (self, column);

  return self->roles[column] == KASSA_COLUMN_NONE
         && (heading.rank == 0 || heading.role == KASSA_COLUMN_DATE
             || kassa_csv_title_has_words (self, column, KASSA_WORDS_DESCRIPTION))
         && is_other_party_title (self, column)
         && !kassa_csv_title_has_words (self, column, KASSA_WORDS_ATTRIBUTE);
}

static gboolean
is_constant (const KassaCsv *self, GArray *rows, int column)
{
  KassaCellCounts counts = kassa_csv_count_cells (self, rows, column);

  return counts.n_distinct == 1 && counts.n_filled == rows->len && rows->len > 1;
}

/* A description that was chosen by its position, or that yields hardly any names, loses to a column that
 * yields more. */
static void
choose_description (KassaCsv *self, GArray *rows)
{
  int current = self->columns[KASSA_COLUMN_TEXT], best = current;
  gboolean is_named = kassa_csv_read_heading (self, current).role == KASSA_COLUMN_TEXT
                      && kassa_csv_count_cells (self, rows, current).n_filled > 0;
  guint n_current = count_names (self, rows, current), n_best = n_current;

  if (n_current > 1 && (is_named || self->header < 0))
    return;
  for (int column = 0; column < self->n_columns; column++)
    {
      gboolean is_titled = self->roles[column] == KASSA_COLUMN_NOTE
                           || kassa_csv_title_has_words (self, column, KASSA_WORDS_DESCRIPTION);

      if (column == current
          || !(self->roles[column] == KASSA_COLUMN_TEXT || may_be_description (self, column)
               || (self->roles[column] == KASSA_COLUMN_NOTE && !is_named)))
        continue;

      guint n_names = count_names (self, rows, column);

      /* A heading that says "text" or "note" wins a tie against an unknown one. */
      if (n_names > 0 && is_titled && (!is_named || n_current == 0) && best == current
              ? n_names >= n_best
              : n_names > MAX (n_best, 1) && n_current <= 1
                    && 2 * kassa_csv_count_cells (self, rows, column).n_with_letters > rows->len)
        {
          best = column;
          n_best = n_names;
        }
    }
  if (best == current)
    return;
  for (int column = 0; column < self->n_columns; column++)
    if (column != best && self->roles[column] == KASSA_COLUMN_TEXT
        && (self->roles[best] == KASSA_COLUMN_NOTE || is_constant (self, rows, column)))
      self->roles[column] = KASSA_COLUMN_NONE;
  self->columns[KASSA_COLUMN_TEXT] = -1;
  /* A note keeps its role, so that an edit of it does not change the line's ID. */
  self->has_payees_in_notes = self->roles[best] == KASSA_COLUMN_NOTE;
  if (self->has_payees_in_notes)
    self->columns[KASSA_COLUMN_NOTE] = best;
  else
    kassa_csv_assign (self, best, KASSA_COLUMN_TEXT);
}

/* A further description that never changes is the name of the account or branch. */
static void
remove_constant_descriptions (KassaCsv *self, GArray *rows)
{
  int best = self->columns[KASSA_COLUMN_TEXT];

  for (int column = 0; column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_TEXT && column != best && is_constant (self, rows, column)
        && count_names (self, rows, column) > 0 && !is_constant (self, rows, best)
        && kassa_csv_count_cells (self, rows, column).n_states == 0)
      remove_role (self, column);
}

/* Without a payee column, the payer column has both parties, unless it has the holder wherever money goes
 * out. */
static gboolean
is_payer_holder (const KassaCsv *self, GArray *rows)
{
  g_autoptr (GArray) outgoing = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < rows->len; i++)
    if (*kassa_csv_get (self, g_array_index (rows, guint, i), KASSA_COLUMN_AMOUNT) == '-'
        || kassa_csv_get_magnitude (self, g_array_index (rows, guint, i), self->columns[KASSA_COLUMN_OUT]))
      g_array_append_val (outgoing, g_array_index (rows, guint, i));

  KassaCellCounts counts = kassa_csv_count_cells (self, outgoing, self->columns[KASSA_COLUMN_PAYER]);

  return 2 * counts.n_distinct <= counts.n_filled && counts.n_distinct <= MAX_HOLDERS
         && kassa_csv_count_cells (self, outgoing, self->columns[KASSA_COLUMN_TEXT]).n_distinct
                > counts.n_distinct;
}

/* The name that every row has in exactly one of two columns, and that each of them has; or NULL. */
static const char *
find_alternating_name (const KassaCsv *self, GArray *rows, int first, int second)
{
  for (int side = 0; side < 2; side++)
    {
      const char *name =
          kassa_csv_table_get (&self->table, g_array_index (rows, guint, 0), side ? second : first);
      guint n_first = 0, n_either = 0;

      for (guint i = 0; i < rows->len && n_either == i; i++)
        {
          guint row = g_array_index (rows, guint, i);
          gboolean is_first = g_str_equal (name, kassa_csv_table_get (&self->table, row, first));

          n_first += is_first;
          n_either += is_first != g_str_equal (name, kassa_csv_table_get (&self->table, row, second));
        }
      if (n_either == rows->len && n_first > 0 && n_first < rows->len && is_name (name))
        return name;
    }
  return NULL;
}

/* Whatever their headings say, columns for the sender and the recipient have the holder in turn. */
static void
find_holder (KassaCsv *self, GArray *rows)
{
  int first = self->columns[KASSA_COLUMN_PAYEE] >= 0   ? self->columns[KASSA_COLUMN_PAYEE]
              : self->columns[KASSA_COLUMN_PAYER] >= 0 ? self->columns[KASSA_COLUMN_PAYER]
                                                       : self->columns[KASSA_COLUMN_TEXT];

  for (int column = 0;
       first >= 0 && rows->len > MAX_HOLDERS && !self->holder.name && column < self->n_columns; column++)
    self->holder = (KassaCsvHolder){ find_alternating_name (self, rows, first, column), { first, column } };
}

void
kassa_csv_choose_party_columns (KassaCsv *self, GArray *rows)
{
  correct_roles_by_heading (self);
  choose_named_column (self, rows, KASSA_COLUMN_PAYEE);
  choose_named_column (self, rows, KASSA_COLUMN_PAYER);
  self->payer_is_holder = self->columns[KASSA_COLUMN_PAYER] >= 0 && is_payer_holder (self, rows);
  if (kassa_csv_count_cells (self, rows, self->columns[KASSA_COLUMN_PAYEE]).n_filled == 0)
    choose_description (self, rows);
  remove_constant_descriptions (self, rows);
  find_holder (self, rows);
}
