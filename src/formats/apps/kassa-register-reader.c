#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-migration-data.h"
#include "formats/apps/kassa-sheet.h"
#include "formats/apps/kassa-transfer-parts.h"
#include "formats/common/kassa-date-parser.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

/* The CSV files of YNAB and Actual. Both have a row for each side of a transfer and each part of a split, and
 * nothing but words to tie them together. */

enum
{
  ACCOUNT,
  DATE,
  PAYEE,
  GROUP,
  CATEGORY,
  NOTE,
  AMOUNT,
  OUTFLOW,
  CLEARED,
  FLAG,
  /* Only so as to know YNAB's file. */
  SIGNATURE,
};

enum
{
  PLAN_MONTH,
  PLAN_GROUP,
  PLAN_CATEGORY,
  PLAN_ASSIGNED,
  PLAN_ACTIVITY,
  PLAN_AVAILABLE,
};

static const KassaSheetLayout ynab = {
  (const char *const[]){ "Account", "Date", "Payee", "Category Group|Master Category",
                         "Category|Sub Category", "Memo", "Inflow", "Outflow", "Cleared", "Flag",
                         "Category Group/Category|Master Category", NULL },
  1 << ACCOUNT | 1 << DATE | 1 << PAYEE | 1 << AMOUNT | 1 << OUTFLOW | 1 << SIGNATURE,
  1 << AMOUNT | 1 << OUTFLOW,
  DATE,
};

static const KassaSheetLayout actual = {
  (const char *const[]){ "Account", "Date", "Payee", "Category_Group", "Category", "Notes", "Amount",
                         "Outflow", "Cleared", "Flag", NULL },
  1 << ACCOUNT | 1 << DATE | 1 << PAYEE | 1 << CATEGORY | 1 << NOTE | 1 << AMOUNT | 1 << CLEARED,
  1 << AMOUNT,
  DATE,
  TRUE,
};

static const KassaSheetLayout plan = {
  (const char *const[]){ "Month", "Category Group|Master Category", "Category|Sub Category",
                         "Assigned|Budgeted", "Activity|Outflows", "Available|Category Balance", NULL },
  1 << PLAN_MONTH | 1 << PLAN_GROUP | 1 << PLAN_CATEGORY | 1 << PLAN_ASSIGNED | 1 << PLAN_AVAILABLE,
  1 << PLAN_ASSIGNED | 1 << PLAN_ACTIVITY | 1 << PLAN_AVAILABLE,
  -1,
};

typedef struct
{
  KassaSheet sheet;
  KassaStatement *statement;
  gboolean is_ynab;
  GHashTable *accounts;              /* by folded name */
  GHashTable *numbers;               /* the description of a transfer's side → how many there have been */
  GHashTable *waiting;               /* the keys of transfers of which one side has been read */
  GHashTable *budgeted;              /* the accounts with a booking that has a category */
  GHashTable *categorized_transfers; /* the keys of transfers that have a category */
  GRegex *part_mark;

  /* The split that is being read. */
  KassaStatementAccount *split_account;
  KassaStatementAccount *last_account; /* of the previous row */
  KassaDate last_date;
  KassaStatementLine split;
  GArray *parts;
  guint last_part, transfer_count;
} Register;

static gboolean
starts_with (const char *text, const char *start)
{
  return g_ascii_strncasecmp (text, start, strlen (start)) == 0;
}

static KassaStatementAccount *
find_account (Register *self, const char *name)
{
  g_autofree char *folded = kassa_text_fold (name);

  return g_hash_table_lookup (self->accounts, folded);
}

static void
read_names (Register *self)
{
  while (kassa_sheet_next (&self->sheet))
    {
      const char *name = kassa_sheet_get (&self->sheet, ACCOUNT);

      kassa_migration_declare_category (self->statement, kassa_sheet_get (&self->sheet, GROUP),
                                        kassa_sheet_get (&self->sheet, CATEGORY));
      if (find_account (self, name) || *kassa_sheet_get (&self->sheet, DATE) == '\0')
        continue;

      KassaStatementAccount *account = kassa_migration_add_account (self->statement, name, NULL, NULL);
      account->currency = self->sheet.currency;
      g_hash_table_insert (self->accounts, kassa_text_fold (name), account);
    }
}

static const char *
read_category (Register *self)
{
  const char *group = kassa_sheet_get (&self->sheet, GROUP), *name = kassa_sheet_get (&self->sheet, CATEGORY);
  gboolean income = starts_with (group, "Inflow") || kassa_sheet_says (&self->sheet, GROUP, "Income")
                    || kassa_sheet_says (&self->sheet, CATEGORY, "Income");

  /* YNAB has no categories for income, only its pool. */
  if (self->is_ynab
      && (starts_with (group, "Inflow") || starts_with (name, "Available this month")
          || starts_with (name, "Available next month")))
    return kassa_migration_use_category (self->statement, NULL, _ ("Income"), TRUE);
  if (kassa_sheet_says (&self->sheet, CATEGORY, "Uncategorized"))
    return NULL;
  return kassa_migration_use_category (self->statement, group, name, income);
}

/* Takes "Split (1/2)" or "(SPLIT 1 OF 2)" off a note. `part` becomes 0 without one, and G_MAXUINT for
 * Actual's
 * "(SPLIT INTO 2)", which heads the parts. */
static const char *
read_note (Register *self, guint *part)
{
  const char *note = kassa_sheet_get (&self->sheet, NOTE);
  g_autoptr (GMatchInfo) match = NULL;
  int start, end;

  *part = 0;
  if (!strchr ("(Ss", *note) || !g_regex_match (self->part_mark, note, 0, &match))
    return note;
  g_match_info_fetch_pos (match, 1, &start, &end);
  *part = g_ascii_isdigit (note[start]) ? g_ascii_strtoull (note + start, NULL, 10) : G_MAXUINT;
  g_match_info_fetch_pos (match, 0, &start, &end);
  return note + end;
}

/* YNAB's flag, and the words that Actual marks with "#". */
static const char *
read_tags (Register *self, const char *note)
{
  g_autoptr (GString) tags = g_string_new (kassa_sheet_get (&self->sheet, FLAG));

  if (!self->is_ynab)
    kassa_migration_append_hashtags (tags, note);
  return kassa_statement_keep (self->statement, tags->str, KASSA_MAX_TEXT_LENGTH);
}

/* The nth payment from one account to another on a day is the nth that the other receives. */
static gboolean
mark_transfer (Register *self, const KassaStatementAccount *account, KassaStatementLine *line)
{
  const char *payee = line->payee ? line->payee : "";
  gboolean named = starts_with (payee, "Transfer :") || starts_with (payee, "Transfer:");
  const KassaStatementAccount *other = named || (!self->is_ynab && *payee)
                                           ? find_account (self, named ? strchr (payee, ':') + 1 : payee)
                                           : NULL;

  if (!other || other == account)
    {
      self->statement->migration->left[KASSA_SKIPPED_ITEM_ONE_SIDED] += named;
      return FALSE;
    }

  gboolean leaves = line->amount != 0 ? line->amount < 0 : strcmp (account->name, other->name) < 0;
  char *side = g_strdup_printf ("%c%d %" G_GINT64_FORMAT "\n%s\n%s", leaves ? '-' : '+', line->date,
                                ABS (line->amount), (leaves ? account : other)->name,
                                (leaves ? other : account)->name);
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, side)) + 1;
  g_autofree char *key = g_strdup_printf ("%u %s", number, side + 1);

  g_hash_table_insert (self->numbers, side, GUINT_TO_POINTER (number));
  line->booking = kassa_statement_keep (self->statement, key, KASSA_MAX_TEXT_LENGTH);
  if (line->category)
    g_hash_table_add (self->categorized_transfers, (char *) line->booking);
  if (!g_hash_table_remove (self->waiting, key))
    g_hash_table_add (self->waiting, (char *) line->booking);
  return TRUE;
}

static void
end_split (Register *self)
{
  if (self->parts->len > 0)
    {
      kassa_statement_split (self->statement, &self->split, self->parts);
      g_array_append_val (self->split_account->lines, self->split);
      kassa_transfer_parts_mark (self->statement->migration, self->split_account, self->transfer_count);
    }
  g_array_set_size (self->parts, 0);
  self->split_account = NULL;
  self->last_part = self->transfer_count = 0;
}

static void
start_split (Register *self, KassaStatementAccount *account, const KassaStatementLine *line)
{
  self->split_account = account;
  self->split = *line;
  self->split.amount = 0;
  self->split.category = NULL;
}

static gboolean
add_part (Register *self, KassaStatementAccount *account, const KassaStatementLine *line, GError **error)
{
  KassaStatementPart part = { line->amount, line->category, line->note };

  if (!self->split_account)
    {
      start_split (self, account, line);
      self->split.note = NULL;
    }
  if (!self->split.payee)
    self->split.payee = line->payee;
  else if (line->payee && !g_str_equal (line->payee, self->split.payee))
    part.note = kassa_migration_keep_note (self->statement, line->payee, line->note);
  if (line->tags && !kassa_text_equal (line->tags, self->split.tags))
    {
      g_autofree char *tags = g_strjoin (",", line->tags, self->split.tags, NULL);

      self->split.tags = kassa_statement_keep (self->statement, tags, KASSA_MAX_TEXT_LENGTH);
    }
  g_array_append_val (self->parts, part);
  return kassa_amount_add (&self->split.amount, line->amount, error);
}

static gboolean
read_row (Register *self, GError **error)
{
  KassaSheet *sheet = &self->sheet;
  KassaStatementAccount *account = find_account (self, kassa_sheet_get (sheet, ACCOUNT));
  guint part;
  const char *note = read_note (self, &part);
  KassaStatementLine line = {
    .line = kassa_sheet_get_line (sheet),
    .payee = kassa_sheet_keep_name (sheet, PAYEE),
    .note = kassa_migration_keep_note (self->statement, note, NULL),
    .tags = read_tags (self, note),
    .reconciled = kassa_sheet_says (sheet, CLEARED, "Reconciled") || kassa_sheet_says (sheet, CLEARED, "R"),
  };
  KassaMilli outflow;

  if (!kassa_sheet_read_date (sheet, DATE, &line.date, error)
      || !kassa_sheet_read_amount (sheet, AMOUNT, &line.amount, error)
      || !kassa_sheet_read_amount (sheet, OUTFLOW, &outflow, error)
      || !kassa_amount_add (&line.amount, -outflow, error))
    return FALSE;
  line.cleared = line.reconciled || kassa_sheet_says (sheet, CLEARED, "Cleared")
                 || kassa_sheet_says (sheet, CLEARED, "C") || kassa_sheet_says (sheet, CLEARED, "true");
  if (part == 0 || part == G_MAXUINT || part <= self->last_part || account != self->last_account
      || line.date != self->last_date)
    end_split (self);
  self->last_account = account;
  self->last_date = line.date;
  if (part == G_MAXUINT)
    {
      start_split (self, account, &line);
      return TRUE;
    }

  self->last_part = part;
  if (*kassa_sheet_get (sheet, CATEGORY) != '\0')
    g_hash_table_add (self->budgeted, account);
  if (part == 0 && kassa_sheet_says (sheet, PAYEE, "Starting Balance"))
    return kassa_amount_add (&account->migrated->opening, line.amount, error);
  line.category = read_category (self);
  if (!mark_transfer (self, account, &line) && part > 0)
    return add_part (self, account, &line, error);
  self->transfer_count += part > 0;
  g_array_append_val (account->lines, line);
  return TRUE;
}

/* A transfer needs no payee. The file does not say which accounts are off budget. They never have a category,
 * and so any other account without one has only uncategorized transfers and at most a card's debt as its
 * opening balance. */
static void
finish_account (Register *self, KassaStatementAccount *account)
{
  KassaMilli opening = account->migrated->opening;
  gboolean is_outside_budget = opening > 0 || (opening < 0 && account->lines->len == 0);

  for (guint i = 0; i < account->lines->len; i++)
    {
      KassaStatementLine *line = &g_array_index (account->lines, KassaStatementLine, i);
      gboolean is_transfer = line->booking && !g_hash_table_contains (self->waiting, line->booking);

      if (is_transfer)
        line->payee = NULL;
      is_outside_budget |= !is_transfer || g_hash_table_contains (self->categorized_transfers, line->booking);
    }
  account->migrated->off_budget = is_outside_budget && g_hash_table_size (self->budgeted) > 0
                                  && !g_hash_table_contains (self->budgeted, account);
}

static gboolean
read_register (const KassaSheetLayout *layout, char *text, const KassaReadOptions *options,
               KassaStatement *statement, KassaReadReport *report, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) waiting = g_hash_table_new (g_str_hash, g_str_equal),
                         budgeted = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) categorized_transfers = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GRegex) part_mark = g_regex_new (
      "^(?:\\(Split\\h|Split\\h\\()(INTO|\\d+)(?:/|\\hOF\\h|\\h)\\d+\\)\\h*", G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));
  KassaMigration *migration = kassa_migration_begin (statement);
  Register self = { { { 0 } }, statement, layout == &ynab,       accounts,  numbers,
                    waiting,   budgeted,  categorized_transfers, part_mark, .parts = parts };
  guint n_earlier = statement->accounts->len;
  gboolean done = kassa_sheet_open (&self.sheet, layout, text, options, statement, report, error);

  if (done)
    read_names (&self);
  while (done && kassa_sheet_next (&self.sheet))
    done = !g_cancellable_set_error_if_cancelled (cancellable, error) && read_row (&self, error);
  end_split (&self);
  for (guint i = n_earlier; i < statement->accounts->len; i++)
    finish_account (&self, statement->accounts->pdata[i]);
  kassa_transfer_parts_merge (statement);
  migration->left[KASSA_SKIPPED_ITEM_ONE_SIDED] += g_hash_table_size (waiting);
  kassa_sheet_clear (&self.sheet);
  return done;
}

/* "Jan 2024", or the day that a spreadsheet makes of it. */
static KassaMonth
read_month (const char *text)
{
  g_autofree char *first_day = g_strconcat ("1 ", text, NULL), *iso = g_strconcat (text, "-01", NULL);
  const char *spellings[] = { iso, first_day, text };
  KassaParsedDate date;

  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (kassa_parsed_date_from_text (spellings[i], &date))
      return kassa_date_get_month (kassa_parsed_date_resolve (
          &date, date.parts[0] == 1 ? KASSA_DATE_ORDER_DMY : KASSA_DATE_ORDER_MDY));
  return 0;
}

/* YNAB covers overspending from the pool, and takes money back with a negative amount. Both become moves, so
 * that each category is left with what YNAB shows. `available` has each one's latest KassaMilli. */
static gboolean
read_plan_row (KassaSheet *sheet, GHashTable *available, GError **error)
{
  const char *group = kassa_sheet_get (sheet, PLAN_GROUP);
  KassaMigratedBudget budget = { .month = read_month (kassa_sheet_get (sheet, PLAN_MONTH)) };
  KassaMilli activity, left;

  /* Those only set money aside for what other categories have spent already. */
  if (starts_with (group, "Credit Card Payments") || starts_with (group, "Inflow"))
    return TRUE;
  if (!budget.month)
    return kassa_migration_fail_date (kassa_sheet_get (sheet, PLAN_MONTH), kassa_sheet_get_line (sheet),
                                      error);
  if (!kassa_sheet_read_amount (sheet, PLAN_ASSIGNED, &budget.assigned, error)
      || !kassa_sheet_read_amount (sheet, PLAN_ACTIVITY, &activity, error)
      || !kassa_sheet_read_amount (sheet, PLAN_AVAILABLE, &left, error))
    return FALSE;
  budget.category =
      kassa_migration_use_category (sheet->statement, group, kassa_sheet_get (sheet, PLAN_CATEGORY), FALSE);
  if (!budget.category)
    return TRUE;

  const KassaMilli *before = g_hash_table_lookup (available, budget.category);
  budget.assigned = MAX (budget.assigned, 0);
  budget.moved = left;
  if (!kassa_amount_add (&budget.moved, before ? -*before : 0, error)
      || !kassa_amount_add (&budget.moved, -budget.assigned, error)
      || !kassa_amount_add (&budget.moved, -activity, error))
    return FALSE;
  g_hash_table_insert (available, (char *) budget.category, g_memdup2 (&left, sizeof left));
  g_array_append_val (sheet->statement->migration->budgets, budget);
  return TRUE;
}

/* An amount holds in Kassa until the next one, where YNAB assigns nothing after the plan's last month. */
static void
end_past_plan (GArray *budgets, GHashTable *available)
{
  guint count = budgets->len;
  KassaMonth last = 0;

  for (guint i = 0; i < count; i++)
    last = MAX (last, g_array_index (budgets, KassaMigratedBudget, i).month);
  for (guint i = 0; i < count && last < kassa_date_get_month (kassa_date_today ()); i++)
    {
      const KassaMigratedBudget *previous = &g_array_index (budgets, KassaMigratedBudget, i);
      const KassaMilli *left = g_hash_table_lookup (available, previous->category);

      if (previous->month == last && left)
        {
          KassaMigratedBudget budget = { previous->category, kassa_month_add (last, 1),
                                         .moved = MAX (-*left, 0) };

          g_hash_table_remove (available, budget.category);
          g_array_append_val (budgets, budget);
        }
    }
}

static gboolean
read_plan (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
           GCancellable *cancellable, GError **error)
{
  g_auto (KassaSheet) sheet = { 0 };
  g_autoptr (GHashTable) available = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  KassaMigration *migration = kassa_migration_begin (statement);

  if (!kassa_sheet_open (&sheet, &plan, text, options, statement, report, error))
    return FALSE;
  migration->currency = sheet.currency;
  migration->rolls_over = TRUE;
  while (kassa_sheet_next (&sheet))
    kassa_migration_declare_category (statement, kassa_sheet_get (&sheet, PLAN_GROUP),
                                      kassa_sheet_get (&sheet, PLAN_CATEGORY));
  while (kassa_sheet_next (&sheet))
    if (!read_plan_row (&sheet, available, error))
      return FALSE;
  end_past_plan (migration->budgets, available);
  return TRUE;
}

static gboolean
read_ynab (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
           GCancellable *cancellable, GError **error)
{
  return read_register (&ynab, text, options, statement, report, cancellable, error);
}

static gboolean
read_actual (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
             GCancellable *cancellable, GError **error)
{
  return read_register (&actual, text, options, statement, report, cancellable, error);
}

static gboolean
recognise_ynab (const char *text)
{
  return kassa_sheet_recognise (&ynab, text);
}

static gboolean
recognise_plan (const char *text)
{
  return kassa_sheet_recognise (&plan, text);
}

static gboolean
recognise_actual (const char *text)
{
  return kassa_sheet_recognise (&actual, text);
}

const KassaReader kassa_ynab_register_reader = { recognise_ynab, read_ynab };
const KassaReader kassa_ynab_plan_reader = { recognise_plan, read_plan };
const KassaReader kassa_actual_reader = { recognise_actual, read_actual };
