#include "formats/banks/kassa-bank-entry.h"
#include "formats/common/kassa-payee.h"
#include "formats/csv/kassa-csv-private.h"
#include "model/kassa-account-number.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

/* Turns entries into the statement's lines. */

#define MAX_CACHED_NAMES 10000
#define MIN_NAME_BYTES 4
#define MAX_KIND_PARTS 4

static void
append_cell (GString *text, const char *cell)
{
  if (kassa_csv_is_blank (cell))
    return;
  if (text->len > 0)
    g_string_append_c (text, ' ');
  g_string_append (text, cell);
}

/* The value of the first line after the first that has a label such as "Beneficiary:", or NULL. */
static char *
find_labelled_name (const char *description)
{
  for (const char *line = strchr (description, '\n'); line; line = strchr (line, '\n'))
    {
      gsize length = strcspn (++line, ":\n");
      g_autofree char *label = g_strndup (line, length);

      if (line[length] == ':' && kassa_words_match (KASSA_WORDS_PARTY_LABEL, label))
        {
          g_autofree char *name = kassa_payee_from_description (line + length + 1);

          if (*name != '\0')
            return g_steal_pointer (&name);
        }
    }
  return NULL;
}

static char *
find_name_in_description (const KassaCsv *self, const KassaCsvEntry *entry, int column)
{
  g_autoptr (GString) description = g_string_new (kassa_csv_table_get (&self->table, entry->row, column));
  g_auto (KassaNarrative) narrative = { 0 };

  for (guint more = 1; more <= entry->n_continued; more++)
    g_string_append (g_string_append_c (description, '\n'),
                     kassa_csv_table_get (&self->table, entry->row + more, column));
  /* Some banks put the structured text of their MT940 into one cell. */
  if (strpbrk (description->str, "/:"))
    kassa_narrative_parse (&narrative, description->str);
  if (narrative.name)
    return kassa_payee_clean_name (narrative.name);

  char *name = find_labelled_name (description->str);
  return name ? name : kassa_payee_from_description (description->str);
}

/* Whether `name` is only an IBAN or the kind of payment, as "Gutschrift" is. */
static gboolean
is_anonymous (const KassaCsv *self, const char *name)
{
  gpointer cached;

  if (g_hash_table_lookup_extended (self->anonymous_names, name, NULL, &cached))
    return GPOINTER_TO_INT (cached);

  gboolean result = kassa_number_is_iban (name) || kassa_words_match (KASSA_WORDS_PAYMENT_KIND, name);
  if (g_hash_table_size (self->anonymous_names) < MAX_CACHED_NAMES)
    g_hash_table_insert (self->anonymous_names, g_strdup (name), GINT_TO_POINTER (result));
  return result;
}

/* The name after the kind of payment in "Card purchase 30/05 09:51 Bakery", or NULL. */
static char *
find_name_after_kind (const KassaCsv *self, const char *kind, const char *description)
{
  g_autofree char *name = g_strdup (kind);
  const char *rest = description;

  /* Figures may interrupt the kind of payment, as in "Contactless del 30/05 carta 4410 Bakery". */
  for (int i = 0; i < MAX_KIND_PARTS && *name != '\0' && is_anonymous (self, name); i++)
    {
      const char *start = strstr (rest, name);

      if (!start || kassa_number_is_iban (name))
        return NULL;
      rest = start + strlen (name);
      g_free (name);
      name = kassa_payee_from_description (rest);
      /* A comma may separate the name from the figures before it. */
      if (strchr (name, ',') == name || (*name == '\0' && strchr (rest, ',')))
        {
          g_free (name);
          name = kassa_payee_from_description (strchr (rest, ',') + 1);
        }
    }
  return strlen (name) >= MIN_NAME_BYTES && !is_anonymous (self, name) ? g_steal_pointer (&name) : NULL;
}

/* The payee from the best cell that has one. `source` is that cell. */
static char *
find_payee (const KassaCsv *self, const KassaCsvEntry *entry, const char **source)
{
  static const KassaColumnRole fallback_roles[] = { KASSA_COLUMN_TEXT, KASSA_COLUMN_NONE, KASSA_COLUMN_TYPE };
  gboolean from_payer = self->columns[KASSA_COLUMN_PAYER] >= 0
                        && ((entry->amount > 0) != ((entry->flags & KASSA_ROW_SWAPPED) != 0)
                            || (self->columns[KASSA_COLUMN_PAYEE] < 0 && !self->payer_is_holder));

  *source = kassa_csv_get (self, entry->row, from_payer ? KASSA_COLUMN_PAYER : KASSA_COLUMN_PAYEE);
  for (int side = 0; self->holder.name && side < 2; side++)
    if (g_str_equal (self->holder.name,
                     kassa_csv_table_get (&self->table, entry->row, self->holder.columns[side])))
      *source = kassa_csv_table_get (&self->table, entry->row, self->holder.columns[!side]);

  g_autofree char *best = kassa_csv_is_blank (*source) ? NULL : kassa_payee_clean_name (*source);
  /* A payee column may well hold a short name. */
  if (best && (self->columns[KASSA_COLUMN_TEXT] < 0 || self->is_own_sheet || !is_anonymous (self, best)))
    return g_steal_pointer (&best);

  /* The best description first, then the others, then the action and the kind of payment. */
  for (guint i = 0; i < G_N_ELEMENTS (fallback_roles); i++)
    for (int j = -1; j < self->n_columns; j++)
      {
        int first = self->columns[fallback_roles[i]], column = j < 0 ? first : j;

        if (column < 0 || j == first || self->roles[column] != fallback_roles[i]
            || (fallback_roles[i] == KASSA_COLUMN_NONE && !self->is_type[column]))
          continue;
        if (best && !is_anonymous (self, best))
          return g_steal_pointer (&best);

        g_autofree char *name = find_name_in_description (self, entry, column);
        if (*name != '\0' && (!best || !is_anonymous (self, name)))
          {
            g_set_str (&best, name);
            *source = kassa_csv_table_get (&self->table, entry->row, column);
          }
      }
  if (!best && self->has_payees_in_notes)
    return kassa_payee_from_description (*source = kassa_csv_get (self, entry->row, KASSA_COLUMN_NOTE));
  if (best)
    {
      char *name = NULL;

      for (int column = 0; !name && column < self->n_columns && is_anonymous (self, best); column++)
        if (self->roles[column] == KASSA_COLUMN_TEXT)
          name = kassa_payee_find_after_label (kassa_csv_table_get (&self->table, entry->row, column));
      if (!name && is_anonymous (self, best))
        name = find_name_after_kind (self, best, *source);
      return name ? name : g_steal_pointer (&best);
    }
  *source = kassa_csv_get (self, entry->row, KASSA_COLUMN_TEXT);
  return kassa_text_collapse_spaces (kassa_csv_is_blank (*source) ? "" : *source);
}

char *
kassa_csv_dup_payee (const KassaCsv *self, const KassaCsvEntry *entry)
{
  const char *source;

  return find_payee (self, entry, &source);
}

gboolean
kassa_csv_entry_has_words (const KassaCsv *self, const KassaCsvEntry *entry, KassaWords words)
{
  static const KassaColumnRole roles[] = { KASSA_COLUMN_TEXT, KASSA_COLUMN_PAYEE, KASSA_COLUMN_TYPE,
                                           KASSA_COLUMN_CATEGORY, KASSA_COLUMN_DIRECTION };

  for (guint i = 0; i < G_N_ELEMENTS (roles); i++)
    if (kassa_words_match (words, kassa_csv_get (self, entry->row, roles[i])))
      return TRUE;
  /* The kind of payment may be in a second description. */
  for (int column = 0; column < self->n_columns; column++)
    if (self->roles[column] == KASSA_COLUMN_TEXT && column != self->columns[KASSA_COLUMN_TEXT]
        && kassa_words_match (words, kassa_csv_table_get (&self->table, entry->row, column)))
      return TRUE;
  return FALSE;
}

/* 0 if `column` is -1 or its cell is no date. */
static KassaDate
read_other_date (const KassaCsv *self, const KassaCsvEntry *entry, int column)
{
  KassaParsedDate parsed;

  return column >= 0
                 && kassa_parsed_date_from_text (kassa_csv_table_get (&self->table, entry->row, column),
                                                 &parsed)
             ? kassa_parsed_date_resolve (&parsed, self->date_order)
             : 0;
}

static KassaDate
read_purchase_date (const KassaCsv *self, const KassaCsvEntry *entry)
{
  KassaDate date = read_other_date (self, entry, self->columns[KASSA_COLUMN_PURCHASE_DATE]);

  return date < entry->date ? date : 0;
}

void
kassa_csv_add_line (KassaCsv *self, const KassaCsvEntry *entry, KassaStatementAccount *account)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) note = g_string_new (NULL);
  const char *source, *number = NULL;
  g_autofree char *payee = find_payee (self, entry, &source);

  for (guint row = entry->row; row <= entry->row + entry->n_continued; row++)
    for (int column = 0; column < self->n_columns; column++)
      {
        const char *cell = kassa_csv_table_get (&self->table, row, column);
        KassaColumnRole role = self->roles[column];

        if (self->is_text[column])
          append_cell (text, cell);
        if (role == KASSA_COLUMN_NONE && !self->is_text[column] && kassa_number_is_iban (cell)
            && !kassa_number_equal (cell, account->number))
          append_cell (text, number = cell);
        if (role == KASSA_COLUMN_NOTE
            || (column == self->columns[KASSA_COLUMN_TEXT] && cell != source && row == entry->row))
          append_cell (note, cell);
      }

  g_autofree char *link =
      entry->link ? g_strdup_printf ("row %u of table %u", entry->link, self->table_index) : NULL;
  KassaStatementLine line = {
    .line = kassa_csv_get_line (self, entry->row),
    .date = entry->date,
    .purchase_date = read_purchase_date (self, entry),
    .record_date = read_other_date (self, entry, self->record_date_column),
    .amount = entry->amount,
    .is_exchange =
        (entry->flags & KASSA_ROW_INTERNAL) && kassa_csv_entry_has_words (self, entry, KASSA_WORDS_EXCHANGE),
    .booking = kassa_statement_keep (self->statement, link, KASSA_MAX_NAME_LENGTH),
    .unknown_state =
        entry->state == KASSA_STATE_UNKNOWN
            ? kassa_statement_store_trimmed (self->statement,
                                             entry->is_sum ? _ ("Total") : kassa_csv_get_status (self, entry),
                                             KASSA_MAX_NAME_LENGTH)
            : NULL,
    .added_fee = entry->fee,
    .cleared = TRUE,
    .text = kassa_statement_store_trimmed (self->statement, text->str, KASSA_MAX_TEXT_LENGTH),
    .payee = kassa_statement_keep (self->statement, payee, KASSA_MAX_NAME_LENGTH),
    .bank_id =
        kassa_statement_keep_bank_id (self->statement, kassa_csv_get (self, entry->row, KASSA_COLUMN_ID)),
    .payee_number = kassa_statement_keep (self->statement, number, KASSA_MAX_NAME_LENGTH),
    .note = kassa_statement_store_trimmed (self->statement, note->len > 0 ? note->str : NULL,
                                           KASSA_MAX_TEXT_LENGTH),
    .category = kassa_statement_keep (
        self->statement, kassa_csv_get (self, entry->row, KASSA_COLUMN_CATEGORY), KASSA_MAX_NAME_LENGTH),
  };
  g_array_append_val (account->lines, line);
}
