#pragma once

#include "formats/common/kassa-amount-parser.h"
#include "formats/common/kassa-date-parser.h"
#include "formats/common/kassa-words.h"
#include "formats/csv/kassa-csv-profile.h"
#include "formats/tables/kassa-csv-header.h"
#include "model/kassa-error.h"

/* The steps of reading a CSV file, in their order, and what they hand on. */

typedef enum
{
  KASSA_STATE_BOOKED,
  KASSA_STATE_PENDING, /* by its status, although it has a balance */
  KASSA_STATE_UNKNOWN,
  KASSA_STATE_NOT_BOOKED,
} KassaEntryState;

/* What a row's type says about its direction. Of a row's several types, the later in this list counts. */
typedef enum
{
  KASSA_TYPE_UNKNOWN,
  KASSA_TYPE_OUT,
  KASSA_TYPE_IN,
  KASSA_TYPE_BUY,
  KASSA_TYPE_SELL,
  KASSA_N_TYPE_CLASSES,
} KassaTypeClass;

/* One way in which a balance column could follow the amounts. */
typedef struct
{
  gboolean before; /* it is the balance before the row's amount */
  gboolean owed;   /* it grows with money out */
  gboolean fees;   /* the fee is charged on top of the amount */
} KassaBalanceReading;

/* A row that is a booking, or may be. */
typedef struct
{
  guint row;
  guint n_continued; /* the rows after it that only carry on its text */
  guint date_row;    /* an earlier row, if its own date cell is blank */
  const char
      *fallback_date; /* another column's date, if the row has a balance but no booking date; or NULL */
  guint link;         /* not 0 for a leg of a movement between two of the file's accounts */
  KassaEntryState state;
  KassaRowFlags flags;
  /* Its text could be the label of a balance or a total, as the name of a shop can be. */
  gboolean names_balance, names_total;
  gboolean is_sum;             /* a total or a balance, perhaps only by chance; its state is then unknown */
  const char *doubtful_cell;   /* one that suggests that the row moves no money; or NULL */
  guint section_row;           /* one more than the row above it that names its account; or 0 */
  KassaTypeClass section_type; /* by the title above it */
  KassaDate date;
  gboolean has_balance;
  KassaMilli amount;
  KassaMilli fee; /* positive for a charge */
  KassaMilli balance;
  const KassaCurrency *currency;
} KassaCsvEntry;

typedef struct
{
  KassaBalanceReading reading;
  guint n_steps, n_fits;
  const KassaCsvEntry *mismatch; /* the first */
} KassaBalanceFit;

/* The account's holder, in a table that has both parties of each payment. */
typedef struct
{
  const char *name; /* or NULL */
  int columns[2];   /* each row has `name` in one of them */
} KassaCsvHolder;

typedef struct
{
  KassaCsvTable table;
  const KassaReadOptions *options;
  KassaStatement *statement;
  KassaReadReport *report;
  GCancellable *cancellable;
  guint table_index; /* distinct for the tables of one statement */

  KassaCsvProfile *profile; /* or NULL */
  int header;               /* its row, or -1 */
  guint body;               /* the first row after the title and header */
  int n_columns;
  KassaColumnRole *roles;
  gboolean *is_text;                 /* by column: part of what the bank wrote */
  gboolean *is_type;                 /* by column: may give the direction */
  GHashTable *type_classes;          /* cache from a cell to its KassaTypeClass */
  GHashTable *anonymous_names;       /* cache from a name to whether it names nobody */
  gboolean has_securities;           /* the table is a broker's */
  int columns[KASSA_N_COLUMN_ROLES]; /* the best for each role, or -1 */
  int flag_column;                   /* one that is set in rows that are not booked, or -1 */
  int record_date_column; /* when the row was created or exported, if that was the best date by its heading;
                             or -1 */
  int debit_account_column, credit_account_column; /* of a double-entry table, or -1 */
  KassaSkip flag_reason;
  gboolean is_flag_inverted;     /* `flag_column` is set in the booked rows instead */
  gboolean has_unbooked_types;   /* such as "Declined purchase" */
  const char *direction_letters; /* for money out and in, if the direction column has such a pair; or NULL */
  KassaCsvHolder holder;
  gboolean has_payees_in_notes; /* no other column has a name */
  int income_column;            /* a boolean that is true for money in, or -1 */
  gboolean payer_is_holder;     /* in the rows with money out */
  gboolean sides_unsure;        /* nothing says which of two columns is money out */
  gboolean sides_inferred;      /* no heading does */

  GArray *entries;             /* KassaCsvEntry */
  GArray *other_rows;          /* guint: title, footer and balance rows */
  GArray *rows_without_amount; /* guint */
  KassaDateOrder date_order;
  char decimal_mark; /* of the amounts, or 0 */
  gboolean is_in_cents, rounds_amounts;
  gboolean unsigned_amounts;   /* nothing but a balance could tell their direction */
  gboolean signs_settled;      /* by words or by the person */
  KassaFees inferred_fees;     /* by the heading, or by quantities and prices */
  gboolean has_total_amounts;  /* the amount is the sum of other columns */
  gboolean has_typed_sections; /* titles such as "Deposits" and "Withdrawals" both occur */
  gboolean has_ledger_signs;   /* by the postings to expense and income accounts */
  gboolean is_own_sheet;
  guint n_verified; /* the entries of accounts whose running balance fits throughout */
} KassaCsv;

/* Fails as ambiguous, with the question that settles it. */
#define kassa_csv_ask(self, asked, error, ...)                                                               \
  ((self)->report->question = (asked), kassa_fail ((error), KASSA_ERROR_AMBIGUOUS, __VA_ARGS__))

gboolean kassa_csv_find_columns (KassaCsv *self, GError **error);
/* Parts of the above, for a layout without a profile. `rows` are those that look like bookings. */
void kassa_csv_infer_roles (KassaCsv *csv, GArray *rows);
void kassa_csv_find_ledger_columns (KassaCsv *self, GArray *rows);
void kassa_csv_refine_roles (KassaCsv *self, GArray *rows);
void kassa_csv_find_account_column (KassaCsv *self, GArray *rows);
void kassa_csv_find_status_columns (KassaCsv *self, GArray *rows);
void kassa_csv_choose_party_columns (KassaCsv *self, GArray *rows);
gboolean kassa_csv_find_entries (KassaCsv *self, GError **error);
gboolean kassa_csv_read_dates (KassaCsv *self, GError **error);
gboolean kassa_csv_read_amounts (KassaCsv *self, GError **error);
/* For a column of money out or in that has amounts with and without a minus. */
gboolean kassa_csv_settle_mixed_signs (KassaCsv *self, KassaColumnRole role, GError **error);
/* Gives the entries of a double-entry table their signs, and removes the postings to categories. */
gboolean kassa_csv_apply_ledger (KassaCsv *self, GError **error);
/* Negates flagged rows that repeat their original's direction, or sets their `doubtful_cell`. */
void kassa_csv_apply_reversal_flags (KassaCsv *self);
/* Sets `is_in_cents`. `has_formatted_amounts` is whether any amount is more than a plain integer. */
gboolean kassa_csv_settle_unit (KassaCsv *self, gboolean has_formatted_amounts, GError **error);
/* Sets `has_securities`. `rows` are those that look like bookings. */
void kassa_csv_detect_securities (KassaCsv *self, GArray *rows);
void kassa_csv_find_type_columns (KassaCsv *self, GArray *rows);
/* Whether the type gives the direction of some entries, but not of all. */
gboolean kassa_csv_has_mixed_types (const KassaCsv *self, GArray *entries);
/* Gives amounts that lack a sign the direction of their row's type. */
gboolean kassa_csv_apply_types (KassaCsv *self, GError **error);
/* Reads the amount's heading, and compares a broker's amounts with quantity × price. KASSA_FEES_AUTO if
 * neither decides. */
KassaFees kassa_csv_infer_fees (const KassaCsv *self);
/* Removes memos and sets `doubtful_cell`, for a layout without a profile. */
void kassa_csv_find_doubtful_rows (KassaCsv *self);
/* What the title and footer say about the account. */
void kassa_csv_read_facts (KassaCsv *self, KassaStatementAccount *account);
/* Whether the table is a person's own sheet rather than a bank's. */
gboolean kassa_csv_is_own_sheet (const KassaCsv *self, const KassaStatementAccount *facts);
/* The entries of each account and currency, as arrays in the order of the file. */
GPtrArray *kassa_csv_group_entries (KassaCsv *self);
/* Gives the two legs of each movement between the file's accounts the same `link`. */
void kassa_csv_link_legs (KassaCsv *self);

/* The steps for one account's entries. */
void kassa_csv_remove_summaries (KassaCsv *self, GArray *entries, KassaStatementAccount *account);
/* Where every row has the balance at the end of its day, leaves that only to the day's last row. */
void kassa_csv_remove_repeated_balances (KassaCsv *self, GArray *entries);
/* Removes those with a balance of 0 or that of the row before, if the running balance fits only without them.
 * Some banks list holds and memos so. */
void kassa_csv_remove_holds (KassaCsv *self, GArray *entries);
/* Puts them in the order of time, and says how the running balance follows their amounts. */
KassaBalanceFit kassa_csv_order_entries (GArray *entries);
/* Removes those that the bank has not booked. */
gboolean kassa_csv_settle_states (KassaCsv *self, GArray *entries, KassaBalanceReading reading,
                                  GError **error);
/* Whether each step of the running balance has the size of its entry's amount. */
gboolean kassa_csv_steps_match_amounts (GArray *entries);
/* For such entries. The first has no balance before it, so its sign needs other evidence. */
gboolean kassa_csv_take_signs_from_balance (KassaCsv *self, GArray *entries,
                                            const KassaStatementAccount *account, GError **error);
gboolean kassa_csv_settle_signs (KassaCsv *self, GArray *entries, KassaStatementAccount *account,
                                 GError **error);
/* Adds the fees, and sets the closing balance. */
gboolean kassa_csv_follow_balance (KassaCsv *self, GArray *entries, KassaStatementAccount *account,
                                   GError **error);
void kassa_csv_add_line (KassaCsv *self, const KassaCsvEntry *entry, KassaStatementAccount *account);

/* Fails with a question if a column that could change the result has no explanation. */
gboolean kassa_csv_verify_columns (KassaCsv *self, GError **error);

/* Fails with the question whether the entry's positive amount is money in. */
gboolean kassa_csv_ask_for_sign (KassaCsv *self, const KassaCsvEntry *entry, GError **error);
/* -1, 1, or 0 if the entry's type does not tell. */
int kassa_csv_get_sign_by_type (const KassaCsv *self, const KassaCsvEntry *entry);
/* The first column whose heading has one of the words, or -1. */
int kassa_csv_find_title (const KassaCsv *self, KassaWords words);

/* The kinds of values in one column. */
typedef struct
{
  guint n_filled, n_distinct, n_money, n_zero, n_dates, n_currencies, n_unbooked, n_states, n_ibans,
      n_upper_case, n_with_letters;
} KassaCellCounts;

KassaCellCounts kassa_csv_count_cells (const KassaCsv *self, GArray *rows, int column);
guint kassa_csv_count_cells_with_words (const KassaCsv *self, GArray *rows, int column, KassaWords words);

/* What tells a section's account from the others: its number, or else its title. */
char *kassa_csv_dup_section_key (const KassaCsv *self, const KassaCsvEntry *entry);
void kassa_csv_skip_row (KassaCsv *self, guint row, KassaSkip reason);
char *kassa_csv_dup_payee (const KassaCsv *self, const KassaCsvEntry *entry);
/* Whether a cell that describes the entry has one of the words. */
gboolean kassa_csv_entry_has_words (const KassaCsv *self, const KassaCsvEntry *entry, KassaWords words);
KassaMilli kassa_csv_entry_get_amount (const KassaCsvEntry *entry, KassaBalanceReading reading);
KassaMilli kassa_csv_entry_get_balance_after (const KassaCsvEntry *entry, KassaBalanceReading reading);

static inline KassaCsvEntry *
kassa_csv_get_entry (GArray *entries, guint index)
{
  return &g_array_index (entries, KassaCsvEntry, index);
}

static inline const char *
kassa_csv_get (const KassaCsv *self, guint row, KassaColumnRole role)
{
  return kassa_csv_table_get (&self->table, row, self->columns[role]);
}

static inline const char *
kassa_csv_get_date_cell (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return entry->fallback_date ? entry->fallback_date
                              : kassa_csv_get (self, entry->date_row, KASSA_COLUMN_DATE);
}

/* The cell that decides whether the entry is booked. */
static inline const char *
kassa_csv_get_status (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return entry->doubtful_cell ? entry->doubtful_cell : kassa_csv_get (self, entry->row, KASSA_COLUMN_STATUS);
}

static inline const char *
kassa_csv_get_title (const KassaCsv *self, int column)
{
  return self->header >= 0 ? kassa_csv_table_get (&self->table, self->header, column) : "";
}

static inline gboolean
kassa_csv_title_has_words (const KassaCsv *self, int column, KassaWords words)
{
  return kassa_words_match_identifier (words, kassa_csv_get_title (self, column));
}

static inline KassaHeading
kassa_csv_read_heading (const KassaCsv *self, int column)
{
  return kassa_words_read_heading (kassa_csv_get_title (self, column));
}

/* A broker's total is a trade's value with its fees. */
static inline gboolean
kassa_csv_is_broker_total (const KassaCsv *self, int column)
{
  return self->has_securities && kassa_csv_title_has_words (self, column, KASSA_WORDS_GRAND_TOTAL);
}

/* Whether a heading says that the amounts have their fees taken off. */
static inline gboolean
kassa_csv_has_net_amounts (const KassaCsv *self)
{
  return kassa_csv_read_heading (self, self->columns[KASSA_COLUMN_AMOUNT]).rank == KASSA_RANK_NET_AMOUNT
         || kassa_csv_title_has_words (self, self->columns[KASSA_COLUMN_OUT], KASSA_WORDS_NET);
}

static inline KassaMilli
kassa_csv_resolve_amount (const KassaCsv *self, const KassaParsedAmount *amount, char decimal_mark)
{
  return kassa_parsed_amount_resolve (amount, decimal_mark)
         / (self->is_in_cents && !amount->decimal_mark ? 100 : 1);
}

/* The cell's absolute value, or 0. */
static inline KassaMilli
kassa_csv_get_magnitude (const KassaCsv *self, guint row, int column)
{
  KassaParsedAmount amount;

  return kassa_parsed_number_from_text (kassa_csv_table_get (&self->table, row, column), &amount)
             ? ABS (kassa_csv_resolve_amount (self, &amount, self->decimal_mark))
             : 0;
}

/* A role's first column is its best. */
static inline void
kassa_csv_assign (KassaCsv *self, int column, KassaColumnRole role)
{
  if (column < 0)
    return;
  self->roles[column] = role;
  if (self->columns[role] < 0)
    self->columns[role] = column;
}

static inline void
kassa_csv_unassign (KassaCsv *self, KassaColumnRole role)
{
  if (self->columns[role] >= 0)
    self->roles[self->columns[role]] = KASSA_COLUMN_NONE;
  self->columns[role] = -1;
}

/* Whether the columns' roles are guesses, which need verification. */
static inline gboolean
kassa_csv_is_inferred (const KassaCsv *self)
{
  return !self->profile && !self->options->roles;
}

static inline gboolean
kassa_csv_has_money (const KassaCsv *self)
{
  return self->columns[KASSA_COLUMN_AMOUNT] >= 0 || self->columns[KASSA_COLUMN_OUT] >= 0
         || self->columns[KASSA_COLUMN_IN] >= 0;
}

static inline guint
kassa_csv_get_line (const KassaCsv *self, guint row)
{
  return kassa_csv_table_get_row (&self->table, row)->line;
}

/* Empty, or a placeholder for no value. */
static inline gboolean
kassa_csv_is_blank (const char *cell)
{
  return cell[strspn (cell, "-")] == '\0' || g_str_equal (cell, "–") || g_str_equal (cell, "—")
         || ((*cell | 0x20) == 'n'
             && (g_ascii_strcasecmp (cell, "null") == 0 || g_ascii_strcasecmp (cell, "n/a") == 0
                 || g_str_equal (cell, "NaN")));
}

/* Where a bank has an amount column for each currency, a row fills one of them. */
static inline int
kassa_csv_get_money_column (const KassaCsv *self, guint row, KassaColumnRole role)
{
  if (self->columns[role] >= 0 && kassa_csv_is_blank (kassa_csv_get (self, row, role)))
    for (int column = 0; column < self->n_columns; column++)
      if (self->roles[column] == role
          && !kassa_csv_is_blank (kassa_csv_table_get (&self->table, row, column)))
        return column;
  return self->columns[role];
}

static inline const char *
kassa_csv_get_money (const KassaCsv *self, guint row, KassaColumnRole role)
{
  return kassa_csv_table_get (&self->table, row, kassa_csv_get_money_column (self, row, role));
}

#define KASSA_CSV_FOREACH(entry, entries)                                                                    \
  for (KassaCsvEntry * (entry) = (KassaCsvEntry *) (entries)->data;                                          \
       (entry) && (entry) < (KassaCsvEntry *) (entries)->data + (entries)->len; (entry)++)
