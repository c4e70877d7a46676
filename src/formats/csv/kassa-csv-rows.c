#include "formats/csv/kassa-csv-private.h"

#include <glib/gi18n.h>

/* Tells the bookings from the other rows. What has money in it is a booking unless there is a reason. */

#define MAX_SECTION_TITLE_BYTES 48
#define MAX_SUMMARY_BYTES 64
#define MAX_CODE_BYTES 2
#define MAX_FOOTER_ROWS 12
#define MAX_ACCOUNT_TITLE_CELLS 3
#define MIN_COLUMNS_OF_EXPORT 8
#define TRIGRAM(a, b, c) ((a) << 16 | (b) << 8 | (c))

static gboolean
is_text_column (const KassaCsv *self, int column)
{
  return column < self->n_columns && self->roles[column] >= KASSA_COLUMN_PAYEE
         && self->roles[column] <= KASSA_COLUMN_NOTE;
}

static int
get_width (const KassaCsv *self, guint row)
{
  return kassa_csv_table_get_row (&self->table, row)->n_cells;
}

static KassaCsvEntry *
get_last_entry (const KassaCsv *self)
{
  return self->entries->len > 0 ? &g_array_index (self->entries, KassaCsvEntry, self->entries->len - 1)
                                : NULL;
}

static guint
count_texts (const KassaCsv *self, guint row)
{
  guint count = 0;

  for (int column = 0; column < get_width (self, row); column++)
    count += is_text_column (self, column) && *kassa_csv_table_get (&self->table, row, column) != '\0';
  return count;
}

static gboolean
any_cell_says (const KassaCsv *self, guint row, KassaWords words)
{
  for (int column = 0; column < get_width (self, row); column++)
    if (kassa_words_match (words, kassa_csv_table_get (&self->table, row, column)))
      return TRUE;
  return FALSE;
}

/* Runs for every cell, so it looks only for three letters of the words for a balance or a total. */
static gboolean
may_name_summary (const char *cell)
{
  guint32 letters = 0;

  for (const char *p = cell; *p != '\0'; p++)
    switch (letters = (letters << 8 | (guchar) (*p | 0x20)) & 0xffffff)
      {
      case TRIGRAM ('a', 'l', 'd'):
      case TRIGRAM ('o', 'l', 'd'):
      case TRIGRAM ('b', 'a', 'l'):
      case TRIGRAM ('s', 't', 'a'):
      case TRIGRAM ('t', 'o', 't'):
      case TRIGRAM ('s', 'u', 'm'):
      case TRIGRAM ('r', 't', 'r'):
      case TRIGRAM ('r', 'n', 'o'):
      case TRIGRAM ('r', 'w', 'a'):
      case TRIGRAM ('r', 'm', 'o'):
      case TRIGRAM ('a', ' ', 'l'):
        return TRUE;
      default:
        break;
      }
  return FALSE;
}

/* Whether a cell other than that of `column` says who was paid, or for what, which a short code does not. */
static gboolean
has_other_description (const KassaCsv *self, guint row, int column)
{
  for (int other = 0; other < MIN (self->n_columns, get_width (self, row)); other++)
    if (other != column && self->roles[other] != KASSA_COLUMN_TYPE
        && (is_text_column (self, other) || self->roles[other] == KASSA_COLUMN_CATEGORY)
        && !kassa_csv_is_blank (kassa_csv_table_get (&self->table, row, other))
        && (self->header >= 0 || strlen (kassa_csv_table_get (&self->table, row, other)) > MAX_CODE_BYTES))
      return TRUE;
  return FALSE;
}

/* Whether the only text of a dated row is "Opening balance", "Turnover" or the like. If it merely could be
 * such a label, that is noted in the entry. */
static gboolean
is_dated_summary (const KassaCsv *self, KassaCsvEntry *entry, gboolean has_money)
{
  gboolean is_at_edge = self->entries->len == 0 || entry->row + 1 == self->table.rows->len;
  /* Only there is a label in any language worth the regular expressions. */
  gboolean is_near_edge = self->entries->len == 0 || entry->row + MAX_FOOTER_ROWS >= self->table.rows->len;

  for (int column = 0; column < get_width (self, entry->row); column++)
    {
      const char *cell = kassa_csv_table_get (&self->table, entry->row, column);
      gboolean is_text = is_text_column (self, column);

      if (strlen (cell) > MAX_SUMMARY_BYTES || !(may_name_summary (cell) || (is_near_edge && is_text)))
        continue;
      if ((is_text || column == self->columns[KASSA_COLUMN_DIRECTION])
          && count_texts (self, entry->row) == (guint) is_text
          && kassa_words_match (KASSA_WORDS_CARRY_FORWARD, cell))
        {
          if (!has_money)
            return TRUE;
          entry->names_balance = TRUE;
        }
      if (has_other_description (self, entry->row, column))
        {
          /* A sheet may give its opening balance a category. */
          entry->names_balance |= is_at_edge && is_text && kassa_words_match (KASSA_WORDS_OPENING, cell)
                                  && kassa_words_match (KASSA_WORDS_BALANCE_ALONE, cell);
          continue;
        }

      g_autofree char *text = kassa_words_normalize (cell);
      if (kassa_words_match_normalized (KASSA_WORDS_BALANCE_ROW, text)
          || (is_text && self->is_type[column] && g_str_equal (text, "total"))
          || (is_text && kassa_words_match_normalized (KASSA_WORDS_TOTAL_ROW, text)))
        return TRUE;
      if (kassa_words_match_normalized (KASSA_WORDS_BALANCE_ALONE, text)
          && count_texts (self, entry->row) <= (guint) is_text
          && (!has_money || is_at_edge || !kassa_words_match_normalized (KASSA_WORDS_BARE_BALANCE, text)))
        return TRUE;
      entry->names_balance |= is_text && kassa_words_match_normalized (KASSA_WORDS_BALANCE_LABEL, text);
      entry->names_total |= is_text && kassa_words_match_normalized (KASSA_WORDS_TOTAL_LABEL, text);
    }
  return FALSE;
}

/* As in "PENDING - Bakery" or "Bakery (Pending)". */
static gboolean
has_pending_label (const char *text)
{
  static const char word[] = "pending";
  const char *bracket = strrchr (text, '(');

  if (bracket && g_ascii_strcasecmp (bracket, "(pending)") == 0)
    return TRUE;
  return g_ascii_strncasecmp (text, word, strlen (word)) == 0
         && (text[strlen (word)] == ':' || g_str_has_prefix (text + strlen (word), " - "));
}

static gboolean
has_hold_text (const KassaCsv *self, guint row)
{
  static const char *const prefixes[] = { "pend", "rese", "skyd", "vorg" };
  KassaColumnRole role = self->columns[KASSA_COLUMN_TEXT] >= 0 ? KASSA_COLUMN_TEXT : KASSA_COLUMN_PAYEE;

  for (int column = 0; column < self->n_columns; column++)
    for (guint i = 0; self->roles[column] == role && i < G_N_ELEMENTS (prefixes); i++)
      {
        const char *text = kassa_csv_table_get (&self->table, row, column);

        if ((i == 0 && has_pending_label (text))
            || (g_ascii_strncasecmp (text, prefixes[i], strlen (prefixes[i])) == 0
                && kassa_words_match (KASSA_WORDS_HOLD_TEXT, text)))
          return kassa_csv_is_blank (kassa_csv_get (self, row, KASSA_COLUMN_BALANCE));
      }
  return FALSE;
}

/* The first date that the row has outside the date column, or NULL. */
static const char *
find_other_date (const KassaCsv *self, guint row)
{
  for (int column = 0; column < MIN (self->n_columns, get_width (self, row)); column++)
    if ((self->roles[column] == KASSA_COLUMN_NONE || self->roles[column] == KASSA_COLUMN_PURCHASE_DATE)
        && kassa_parsed_date_matches (kassa_csv_table_get (&self->table, row, column)))
      return kassa_csv_table_get (&self->table, row, column);
  return NULL;
}

/* Whether any of the money columns is filled, and whether with a number. */
static void
look_at_money (const KassaCsv *self, guint row, gboolean *filled, gboolean *numeric)
{
  KassaParsedAmount amount;

  *filled = *numeric = FALSE;
  for (KassaColumnRole role = KASSA_COLUMN_AMOUNT; role <= KASSA_COLUMN_IN; role++)
    {
      *filled = *filled || !kassa_csv_is_blank (kassa_csv_get_money (self, row, role));
      *numeric = *numeric || kassa_parsed_number_from_text (kassa_csv_get_money (self, row, role), &amount);
    }
}

/* A separator that was not quoted moves the cells after it, and the amount may then be another number. */
static gboolean
check_width (const KassaCsv *self, guint row, GError **error)
{
  int last = get_width (self, row) - 1;
  KassaParsedAmount amount;

  while (last > 0 && *kassa_csv_table_get (&self->table, row, last) == '\0')
    last--;
  if (self->header < 0 || last < get_width (self, self->header))
    return TRUE;

  gboolean moved = kassa_parsed_amount_from_text (kassa_csv_table_get (&self->table, row, last), &amount);
  for (KassaColumnRole role = KASSA_COLUMN_AMOUNT; role <= KASSA_COLUMN_IN && self->table.separator == ',';
       role++)
    moved = moved
            || (self->columns[role] >= 0 && !strchr (kassa_csv_get (self, row, role), '.')
                && g_ascii_isdigit (*kassa_csv_table_get (&self->table, row, self->columns[role] + 1)));
  return !moved
         || kassa_fail (
             error, KASSA_ERROR_INVALID,
             _ ("Line %u has more columns than the header; a value with “%c” in it needs quotation marks"),
             kassa_csv_get_line (self, row), self->table.separator);
}

static gboolean
repeats_header (const KassaCsv *self, guint row)
{
  for (int column = 0; self->header >= 0 && column < self->n_columns; column++)
    if (self->roles[column] != KASSA_COLUMN_NONE
        && g_ascii_strcasecmp (kassa_csv_table_get (&self->table, row, column),
                               kassa_csv_table_get (&self->table, self->header, column))
               != 0)
      return FALSE;
  return self->header >= 0;
}

void
kassa_csv_skip_row (KassaCsv *self, guint row, KassaSkip reason)
{
  g_autofree char *text = kassa_csv_table_join (&self->table, row);

  kassa_statement_skip (self->statement, kassa_csv_get_line (self, row), reason, text);
  if (reason == KASSA_SKIP_SUMMARY)
    g_array_append_val (self->other_rows, row);
  else if (reason == KASSA_SKIP_NO_AMOUNT)
    g_array_append_val (self->rows_without_amount, row);
}

/* Whether both the status and the balance say that a row which a profile counts has moved no money. */
static gboolean
contradicts_booked_rule (const KassaCsv *self, const KassaCsvEntry *entry, const KassaCsvEntry *previous)
{
  const char *status = kassa_csv_get (self, entry->row, KASSA_COLUMN_STATUS),
             *balance = kassa_csv_get (self, entry->row, KASSA_COLUMN_BALANCE);

  return *balance != '\0' && g_str_equal (balance, kassa_csv_get (self, previous->row, KASSA_COLUMN_BALANCE))
         && (kassa_words_match (KASSA_WORDS_REVERSAL, status)
             || kassa_words_match (KASSA_WORDS_CANCELLED, status)
             || kassa_words_match (KASSA_WORDS_PENDING, status));
}

/* Sets the entry's state. KASSA_N_SKIPS if neither a profile's rule nor the status word skips the row. */
static KassaSkip
read_status (const KassaCsv *self, KassaCsvEntry *entry, gboolean is_complete)
{
  const char *status = kassa_csv_get (self, entry->row, KASSA_COLUMN_STATUS);
  const KassaCsvEntry *last = get_last_entry (self);

  if (entry->flags & KASSA_ROW_BOOKED && last && contradicts_booked_rule (self, entry, last))
    entry->state = KASSA_STATE_UNKNOWN;
  if (entry->flags & KASSA_ROW_STATES)
    return entry->flags & KASSA_ROW_BOOKED             ? KASSA_N_SKIPS
           : entry->flags & KASSA_ROW_PENDING          ? KASSA_SKIP_PENDING
           : entry->flags & KASSA_ROW_CANCELLED        ? KASSA_SKIP_CANCELLED
           : entry->flags & KASSA_ROW_MEMO             ? KASSA_SKIP_MEMO
           : entry->flags & KASSA_ROW_FUNDED_ELSEWHERE ? KASSA_SKIP_FUNDED_ELSEWHERE
                                                       : KASSA_SKIP_SUMMARY;
  const char *flag = kassa_csv_table_get (&self->table, entry->row, self->flag_column);
  if (!kassa_csv_is_blank (flag) && kassa_words_match (KASSA_WORDS_FALSE, flag) == self->is_flag_inverted)
    return self->flag_reason;
  /* The sample for `has_unbooked_types` lacks the rows without a date. */
  if ((self->has_unbooked_types || (!is_complete && kassa_csv_is_inferred (self)))
      && kassa_csv_is_blank (kassa_csv_get (self, entry->row, KASSA_COLUMN_BALANCE)))
    {
      const char *type = kassa_csv_get (self, entry->row, KASSA_COLUMN_TYPE);

      if (kassa_words_match_identifier (KASSA_WORDS_TYPE_DECLINED, type))
        return KASSA_SKIP_CANCELLED;
      if (kassa_words_match_identifier (KASSA_WORDS_TYPE_HOLD, type))
        return KASSA_SKIP_PENDING;
    }
  if (kassa_csv_is_blank (status))
    return KASSA_N_SKIPS;
  /* The status of the booking before it needs no second look. */
  if (last && last->state != KASSA_STATE_PENDING && !(last->flags & KASSA_ROW_BOOKED)
      && g_str_equal (status, kassa_csv_get (self, last->row, KASSA_COLUMN_STATUS)))
    entry->state = last->state;
  else if (kassa_words_match (KASSA_WORDS_CANCELLED, status))
    return KASSA_SKIP_CANCELLED;
  else if (kassa_words_match (KASSA_WORDS_PENDING, status))
    entry->state = KASSA_STATE_PENDING;
  else if (!kassa_words_match (KASSA_WORDS_BOOKED, status))
    entry->state = KASSA_STATE_UNKNOWN;
  /* The running balance may yet show that a pending row counts. */
  return entry->state == KASSA_STATE_PENDING
                 && !(is_complete && *kassa_csv_get (self, entry->row, KASSA_COLUMN_BALANCE) != '\0')
             ? KASSA_SKIP_PENDING
             : KASSA_N_SKIPS;
}

/* Whether the first or last row has the balance of the row beside it, so that it has moved no money. */
static gboolean
repeats_balance (const KassaCsv *self, guint row)
{
  const char *balance = kassa_csv_get (self, row, KASSA_COLUMN_BALANCE);
  gboolean is_last = row + 1 == self->table.rows->len;

  return *balance != '\0' && (is_last || self->entries->len == 0)
         && g_str_equal (balance,
                         kassa_csv_get (self, is_last ? MAX (row, 1) - 1 : row + 1, KASSA_COLUMN_BALANCE));
}

/* KASSA_N_SKIPS for a row that should be a booking. */
static KassaSkip
find_reason_to_skip (const KassaCsv *self, KassaCsvEntry *entry, gboolean dated, gboolean has_money)
{
  guint row = entry->row;
  const char *date = kassa_csv_get (self, row, KASSA_COLUMN_DATE);
  const KassaCsvEntry *last = get_last_entry (self);
  KassaParsedAmount amount;
  KassaSkip by_status = read_status (self, entry, dated && has_money);

  if (by_status != KASSA_N_SKIPS)
    return by_status;
  if (has_money && !(entry->flags & KASSA_ROW_BOOKED) && has_hold_text (self, row))
    return KASSA_SKIP_PENDING;
  if (dated && is_dated_summary (self, entry, has_money))
    return KASSA_SKIP_SUMMARY;
  if (dated && has_money && last && self->header < 0 && row + 1 == self->table.rows->len
      && *kassa_csv_get (self, row, KASSA_COLUMN_TEXT) == '\0'
      && get_width (self, row) + 1 < get_width (self, last->row))
    {
      kassa_warn (self->statement->warnings,
                  _ ("Line %u is short and has no payee, so it was taken for a balance and skipped"),
                  kassa_csv_get_line (self, row));
      return KASSA_SKIP_SUMMARY;
    }
  /* Beside two money columns or two dates, or in a wide table, some banks list notices. In a narrow one the
   * amount is missing. */
  if (dated)
    return !has_money
                   && (self->columns[KASSA_COLUMN_AMOUNT] < 0 || repeats_balance (self, row)
                       || (get_width (self, row) >= self->n_columns && find_other_date (self, row))
                       || get_width (self, row) >= MAX (self->n_columns, MIN_COLUMNS_OF_EXPORT))
               ? KASSA_SKIP_NO_AMOUNT
               : KASSA_N_SKIPS;
  if (kassa_words_match (KASSA_WORDS_PENDING_PREFIX, date))
    return KASSA_SKIP_PENDING;
  if (kassa_words_match (KASSA_WORDS_CANCELLED, date))
    return KASSA_SKIP_CANCELLED;
  if (g_ascii_isdigit (*date))
    return KASSA_N_SKIPS;
  if (any_cell_says (self, row, KASSA_WORDS_BALANCE) || any_cell_says (self, row, KASSA_WORDS_TOTAL))
    return KASSA_SKIP_SUMMARY;
  if (!last && kassa_csv_is_blank (date) && self->columns[KASSA_COLUMN_AMOUNT] >= 0
      && kassa_parsed_amount_from_text (kassa_csv_get (self, row, KASSA_COLUMN_AMOUNT), &amount)
      && amount.magnitude == 0)
    return KASSA_SKIP_NO_AMOUNT;
  if (kassa_csv_is_blank (date) && find_other_date (self, row))
    {
      if (kassa_csv_get_magnitude (self, row, self->columns[KASSA_COLUMN_BALANCE]) == 0)
        return KASSA_SKIP_PENDING;
      /* The running balance, or else a question, decides whether the row is booked. */
      entry->doubtful_cell = entry->fallback_date = find_other_date (self, row);
      entry->date_row = row;
      return KASSA_N_SKIPS;
    }
  return count_texts (self, row) == 0 && row + 1 == self->table.rows->len ? KASSA_SKIP_SUMMARY
                                                                          : KASSA_N_SKIPS;
}

static gboolean
continues_text (KassaCsv *self, guint row)
{
  KassaCsvEntry *last = get_last_entry (self);

  if (!last || last->row + last->n_continued + 1 != row
      || *kassa_csv_get (self, row, KASSA_COLUMN_DATE) != '\0' || count_texts (self, row) == 0
      || is_text_column (self, 0) || any_cell_says (self, row, KASSA_WORDS_BALANCE))
    return FALSE;
  last->n_continued++;
  return TRUE;
}

static gboolean
is_account_title (const KassaCsv *self, guint row)
{
  return kassa_csv_count_filled_cells (&self->table, row) <= MAX_ACCOUNT_TITLE_CELLS
         && any_cell_says (self, row, KASSA_WORDS_ACCOUNT) && !any_cell_says (self, row, KASSA_WORDS_BALANCE);
}

/* A sheet may have each date once, above the day's other rows. */
static guint
find_date_row (const KassaCsv *self, guint row)
{
  const char *date = kassa_csv_get (self, row, KASSA_COLUMN_DATE);
  const KassaCsvEntry *last = get_last_entry (self);
  gboolean is_ditto = *date == '\0' || g_str_equal (date, "\"") || g_str_equal (date, "〃");

  return is_ditto && last && last->row + last->n_continued + 1 == row && count_texts (self, row) > 0
             ? last->date_row
             : row;
}

static gboolean
is_pending_title (const KassaCsv *self, guint row)
{
  g_autofree char *title = kassa_csv_table_join (&self->table, row);

  return strlen (title) <= MAX_SECTION_TITLE_BYTES
         && (kassa_words_match (KASSA_WORDS_PENDING, title)
             || (kassa_csv_count_filled_cells (&self->table, row) == 1 && !strpbrk (title, G_CSET_DIGITS)
                 && kassa_words_match (KASSA_WORDS_SECTION_PENDING, title)));
}

/* A title above the only table may name a filter instead. */
static gboolean
starts_with_pending_section (const KassaCsv *self)
{
  if (self->header < 1 || !is_pending_title (self, self->header - 1))
    return FALSE;
  for (guint row = self->body; row < self->table.rows->len; row++)
    if (repeats_header (self, row))
      return TRUE;
  return FALSE;
}

/* Reads a title such as "Withdrawals and other debits". */
static KassaTypeClass
read_section_type (const KassaCsv *self, guint row)
{
  g_autofree char *title = kassa_csv_table_join (&self->table, row);

  return kassa_words_match (KASSA_WORDS_SECTION_OUT, title)  ? KASSA_TYPE_OUT
         : kassa_words_match (KASSA_WORDS_SECTION_IN, title) ? KASSA_TYPE_IN
                                                             : KASSA_TYPE_UNKNOWN;
}

gboolean
kassa_csv_find_entries (KassaCsv *self, GError **error)
{
  gboolean in_pending_section = starts_with_pending_section (self), dated = FALSE;
  guint other_header = 0, section_row = 0, account_row = 0, section_types = 0;
  KassaTypeClass section_type = KASSA_TYPE_UNKNOWN;

  for (guint row = 0; row < self->table.rows->len; row++)
    {
      const char *date = kassa_csv_get (self, row, KASSA_COLUMN_DATE);
      gboolean filled, numeric;

      dated = row > 0 && g_str_equal (date, kassa_csv_get (self, row - 1, KASSA_COLUMN_DATE))
                  ? dated
                  : kassa_parsed_date_matches (date);
      look_at_money (self, row, &filled, &numeric);
      if (!dated && !numeric && kassa_csv_count_filled_cells (&self->table, row) == 1
          && *kassa_csv_table_get (&self->table, row, 0) != '\0')
        section_type = read_section_type (self, row);
      /* A title that names an account holds from the header below it on. */
      if (!dated && self->header >= 0 && repeats_header (self, row))
        section_row = account_row;
      else if (!dated && !(numeric && row >= self->body) && is_account_title (self, row))
        account_row = account_row != section_row ? account_row : row + 1;
      /* Without a header, a first booking with a fault must not pass for a title. */
      if (row < self->body
          && (self->header >= 0 || !filled || count_texts (self, row) == 0 || !g_ascii_isdigit (*date)))
        {
          if ((int) row != self->header)
            g_array_append_val (self->other_rows, row);
          continue;
        }

      KassaRowFlags flags = !dated && repeats_header (self, row)
                                ? 0
                                : kassa_csv_profile_classify_row (self->profile, &self->table, row);
      /* A pending row may have neither a date nor an amount yet. */
      gboolean is_pending_by_rule =
          flags & KASSA_ROW_PENDING && kassa_csv_row_is_dated_amount (&self->table, row);
      if (!is_pending_by_rule
          && (dated ? !filled && count_texts (self, row) == 0
                    : !numeric && !(filled && g_ascii_isdigit (*date))))
        {
          if (repeats_header (self, row) || continues_text (self, row))
            continue;

          in_pending_section = is_pending_title (self, row);
          if (self->header >= 0 && kassa_csv_rate_header (&self->table, row))
            other_header = kassa_csv_get_line (self, row);
          g_array_append_val (self->other_rows, row);
          /* A booking whose cells have slipped must not pass for a footer. */
          if (dated || !kassa_csv_row_is_dated_amount (&self->table, row)
              || any_cell_says (self, row, KASSA_WORDS_BALANCE) || get_width (self, row) < self->n_columns
              || count_texts (self, row) == 0 || !filled)
            continue;
        }

      KassaCsvEntry entry = { .row = row,
                              .date_row = find_date_row (self, row),
                              .flags = flags,
                              .section_row = section_row,
                              .section_type = section_type };
      KassaSkip reason =
          in_pending_section ? KASSA_SKIP_PENDING : find_reason_to_skip (self, &entry, dated, filled);
      if (reason != KASSA_N_SKIPS)
        kassa_csv_skip_row (self, row, reason);
      else if (other_header)
        return kassa_fail (
            error, KASSA_ERROR_INVALID,
            _ ("Line %u starts a second table with other columns; save each table as a file of its own"),
            other_header);
      else if (!check_width (self, row, error))
        return FALSE;
      else
        {
          g_array_append_val (self->entries, entry);
          section_types |= 1u << section_type;
        }
    }
  self->has_typed_sections = (section_types & 1u << KASSA_TYPE_OUT) && (section_types & 1u << KASSA_TYPE_IN);
  return TRUE;
}
