#include "formats/apps/kassa-book-tables.h"

#include "formats/apps/kassa-migration-data.h"
#include "formats/apps/kassa-transfer-parts.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

#define STATUS_CLEARED 1
#define STATUS_RECONCILED 2

static const char *const skipped_item_names[KASSA_N_SKIPPED_ITEM_KINDS] = {
  [KASSA_SKIPPED_ITEM_VOID] = "void",
  [KASSA_SKIPPED_ITEM_NO_ACCOUNT] = "no_account",
  [KASSA_SKIPPED_ITEM_ONE_SIDED] = "one_sided",
  [KASSA_SKIPPED_ITEM_TEMPLATE] = "template",
  [KASSA_SKIPPED_ITEM_RULE] = "rule",
  [KASSA_SKIPPED_ITEM_BUDGET] = "budget",
  [KASSA_SKIPPED_ITEM_GOAL] = "goal",
  [KASSA_SKIPPED_ITEM_HOLDING] = "holding",
  [KASSA_SKIPPED_ITEM_ATTACHMENT] = "attachment",
  [KASSA_SKIPPED_ITEM_LOAN_INTEREST] = "loan_interest",
  [KASSA_SKIPPED_ITEM_STATED_BALANCE] = "stated_balance",
};

typedef struct
{
  const char *group, *name;
  gboolean income, only_if_used;
  const char *used_name;
} Category;

typedef struct
{
  const char *template_id; /* NULL unless it is a schedule's template */
  KassaStatementAccount *account, *other_account;
  KassaMilli other_amount;
  KassaStatementLine line;
} Booking;

/* One category's budget, from month to month. */
typedef struct
{
  Category *category;
  KassaMonth month;
  KassaMilli assigned;
  KassaMilli app_left, kassa_left; /* at the end of `month` */
  gboolean has_started, carries_overspending;
} Envelope;

typedef struct
{
  KassaStatement *statement;
  KassaMigration *migration;
  int decimals;
  gboolean has_hashtags;
  GHashTable *accounts, *categories, *templates; /* KassaStatementAccount, Category and Booking, by ID */
  GPtrArray *category_list;
  Envelope envelope;

  /* The booking whose parts are being read. */
  Booking booking;
  GArray *parts; /* KassaStatementPart */
  GString *tags;
  KassaStatementAccount *last_other_account; /* of a template's transfer part */
  guint transfer_count;
} Reader;

static const char *
keep_name (Reader *self, KassaSqlRow *row, const char *column)
{
  return kassa_statement_store_trimmed (self->statement, kassa_sql_row_get_text (row, column),
                                        KASSA_MAX_NAME_LENGTH);
}

static gpointer
look_up (GHashTable *table, KassaSqlRow *row, const char *column)
{
  const char *id = kassa_sql_row_get_text (row, column);

  return id ? g_hash_table_lookup (table, id) : NULL;
}

static void
index_row (GHashTable *table, KassaSqlRow *row, gpointer value)
{
  const char *id = kassa_sql_row_get_text (row, "id");

  g_hash_table_insert (table, g_strdup (id ? id : ""), value);
}

static KassaDate
get_date (KassaSqlRow *row, const char *column)
{
  return kassa_migration_parse_date (kassa_sql_row_get_text (row, column));
}

static const KassaCurrency *
get_currency (KassaSqlRow *row)
{
  const char *code = kassa_sql_row_get_text (row, "currency");

  return code ? kassa_migration_find_currency (
                    code, kassa_migration_count_digits (kassa_sql_row_get_text (row, "fraction")))
              : NULL;
}

/* `number` is the row's, for an error message. */
static gboolean
read_amount (Reader *self, KassaSqlRow *row, const char *column, const KassaCurrency *currency, guint number,
             KassaMilli *amount, GError **error)
{
  const char *text = kassa_sql_row_get_text (row, column);
  g_autofree char *scaled =
      text && self->decimals > 0 ? g_strdup_printf ("%se-%d", text, self->decimals) : NULL;

  /* The book's currency, which the account then gets, may have three decimals. */
  if (!currency)
    currency = kassa_currency_lookup ("XXX:3", NULL);
  return kassa_migration_read_amount (self->migration, scaled ? scaled : text, currency, number, amount,
                                      error);
}

static const char *
use_category (Reader *self, Category *category)
{
  if (category && !category->used_name)
    category->used_name =
        kassa_migration_use_category (self->statement, category->group, category->name, category->income);
  return category ? category->used_name : NULL;
}

static gboolean
read_settings (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;

  self->migration->currency = get_currency (row);
  self->migration->rolls_over = kassa_sql_row_get_int (row, "has_envelopes");
  self->decimals = kassa_sql_row_get_int (row, "decimals");
  self->has_hashtags = kassa_sql_row_get_int (row, "has_hashtags");
  return TRUE;
}

static gboolean
read_account (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;
  KassaStatementAccount *account = kassa_migration_add_account (
      self->statement, kassa_sql_row_get_text (row, "name"), NULL, kassa_sql_row_get_text (row, "number"));

  index_row (self->accounts, row, account);
  account->kind = kassa_account_kind_from_string (kassa_sql_row_get_text (row, "kind"));
  account->currency = get_currency (row) ? get_currency (row) : self->migration->currency;
  account->migrated->off_budget = kassa_sql_row_get_int (row, "off_budget") != 0;
  account->migrated->archived = kassa_sql_row_get_int (row, "archived") != 0;
  return read_amount (self, row, "opening", account->currency, self->statement->accounts->len,
                      &account->migrated->opening, error);
}

static gboolean
read_category (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;
  Category *category = g_new (Category, 1);

  *category =
      (Category){ keep_name (self, row, "group_name"), keep_name (self, row, "name"),
                  kassa_sql_row_get_int (row, "income") != 0, kassa_sql_row_get_int (row, "only_if_used") };
  /* YNAB has no categories for income, only its pool. */
  if (category->income && !category->group && g_strcmp0 (category->name, "Income") == 0)
    category->name = _ ("Income");
  g_ptr_array_add (self->category_list, category);
  index_row (self->categories, row, category);
  kassa_migration_declare_category (self->statement, category->group, category->name);
  return TRUE;
}

static void
finish_booking (Reader *self)
{
  Booking *booking = &self->booking;

  if (!booking->account)
    return;
  booking->line.tags = kassa_statement_keep (self->statement, self->tags->str, KASSA_MAX_TEXT_LENGTH);
  kassa_statement_split (self->statement, &booking->line, self->parts);
  /* A single part has lent its account. */
  if (booking->line.transfer_account)
    booking->other_account = self->last_other_account;
  if (booking->template_id)
    g_hash_table_insert (self->templates, (char *) booking->template_id,
                         g_memdup2 (booking, sizeof *booking));
  else if (self->transfer_count == 0 || self->parts->len > 0 || booking->line.amount != 0)
    {
      g_array_append_val (booking->account->lines, booking->line);
      kassa_transfer_parts_mark (self->migration, booking->account, self->transfer_count);
    }
  *booking = (Booking){ 0 };
  self->transfer_count = 0;
  g_array_set_size (self->parts, 0);
  g_string_truncate (self->tags, 0);
}

static gboolean
add_part (Reader *self, const Booking *part, GError **error)
{
  KassaStatementLine *whole = &self->booking.line;
  KassaStatementPart added = { part->line.amount, part->line.category, part->line.note };

  if (part->line.booking)
    {
      self->transfer_count++;
      g_array_append_val (part->account->lines, part->line);
      return kassa_amount_add (&whole->amount, -added.amount, error);
    }
  if (part->template_id && part->other_account && part->other_account != part->account
      && part->other_account->currency == part->account->currency)
    added.transfer_account = (self->last_other_account = part->other_account)->name;
  if (!whole->payee)
    whole->payee = part->line.payee;
  else if (part->line.payee && !g_str_equal (part->line.payee, whole->payee))
    added.note = kassa_migration_keep_note (self->statement, part->line.payee, added.note);
  g_array_append_val (self->parts, added);
  return TRUE;
}

static gboolean
read_booking (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;
  int status = kassa_sql_row_get_int (row, "status");
  gboolean is_part = kassa_sql_row_get_text (row, "parent") != NULL;
  Booking booking = {
    .template_id = kassa_sql_row_get_int (row, "is_template") ? keep_name (self, row, "id") : NULL,
    .account = look_up (self->accounts, row, "account"),
    .other_account = look_up (self->accounts, row, "other_account"),
    .line = { .line = kassa_sql_row_get_int (row, "number"),
              .date = get_date (row, "date"),
              .cleared = status >= STATUS_CLEARED,
              .reconciled = status == STATUS_RECONCILED,
              .note = kassa_migration_keep_note (self->statement, kassa_sql_row_get_text (row, "note"), NULL),
              .booking = kassa_statement_keep (self->statement, kassa_sql_row_get_text (row, "transfer"),
                                               KASSA_MAX_TEXT_LENGTH) },
  };
  KassaStatementLine *line = &booking.line;

  if (!is_part)
    finish_booking (self);
  if (!booking.account || (is_part && !self->booking.account))
    return TRUE;
  if (!read_amount (self, row, "amount", booking.account->currency, line->line, &line->amount, error)
      || (booking.other_account
          && !read_amount (self, row, "other_amount", booking.other_account->currency, line->line,
                           &booking.other_amount, error)))
    return FALSE;
  if (kassa_sql_row_get_int (row, "is_opening"))
    return kassa_amount_add (&booking.account->migrated->opening, line->amount, error);
  if (!line->date && !booking.template_id)
    return kassa_migration_fail_date (kassa_sql_row_get_text (row, "date"), line->line, error);
  /* A schedule cannot lead to an account that is missing. */
  if (booking.template_id && !is_part && kassa_sql_row_get_text (row, "other_account")
      && (!booking.other_account || booking.other_account == booking.account))
    return TRUE;

  line->payee = booking.other_account ? NULL : keep_name (self, row, "payee");
  line->category = use_category (self, look_up (self->categories, row, "category"));
  if (kassa_sql_row_get_text (row, "tags"))
    g_string_append_printf (self->tags, ",%s", kassa_sql_row_get_text (row, "tags"));
  if (self->has_hashtags)
    kassa_migration_append_hashtags (self->tags, line->note);
  if (is_part)
    return add_part (self, &booking, error);
  self->booking = booking;
  return TRUE;
}

static gboolean
read_schedule (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;
  const Booking *template = look_up (self->templates, row, "template");
  int unit = kassa_text_find (kassa_unit_names, kassa_sql_row_get_text (row, "unit"));
  int weekend = kassa_text_find (kassa_weekend_names, kassa_sql_row_get_text (row, "weekend"));
  int day = kassa_sql_row_get_int (row, "day"), total_count = kassa_sql_row_get_int (row, "total_count");
  KassaDate start = get_date (row, "start");

  if (!template)
    {
      self->migration->left[KASSA_SKIPPED_ITEM_TEMPLATE]++;
      return TRUE;
    }

  g_autofree char *key = g_strdup_printf ("%d %s\n%s", kassa_sql_row_get_int (row, "variant"),
                                          template->template_id, template->account->name);
  KassaMigratedSchedule schedule = {
    .key = kassa_statement_keep (self->statement, key, KASSA_MAX_TEXT_LENGTH),
    .rule = { start, unit < 0 ? 0 : kassa_sql_row_get_int (row, "every"), MAX (unit, 0),
              .weekend = MAX (weekend, 0), .end = get_date (row, "until") },
    .next = start,
    .automatic = kassa_sql_row_get_int (row, "automatic") != 0,
    .account = template->account,
    .to_account = template->other_account,
    .to_amount = template->other_amount,
    .line = template->line,
  };

  if (day > 0)
    kassa_migration_set_day_of_month (&schedule.rule, day);
  /* The count runs from the start, of which some dates may be booked. */
  if (!kassa_migration_resolve_schedule (self->migration, &schedule, total_count))
    return TRUE;
  schedule.next = MAX (schedule.next, get_date (row, "next"));
  if (kassa_migration_resolve_schedule (self->migration, &schedule, 0))
    g_array_append_val (self->migration->schedules, schedule);
  return TRUE;
}

/* Kassa rolls overspending over, where these apps cover it from the unassigned money, and it has no negative
 * amounts. Both become moves, so that each category is left with what the app shows. */
static gboolean
add_budget_month (Reader *self, KassaMonth month, KassaMilli assigned, KassaMilli activity, GError **error)
{
  Envelope *envelope = &self->envelope;
  KassaMigratedBudget budget = { .month = month, .assigned = MAX (assigned, 0) };

  if (self->migration->rolls_over)
    {
      if (!envelope->carries_overspending)
        envelope->app_left = MAX (envelope->app_left, 0);
      budget.moved = MIN (assigned, 0);
      if (!kassa_amount_add (
              &budget.moved,
              envelope->has_started ? envelope->app_left - envelope->kassa_left : envelope->app_left, error)
          || !kassa_amount_add (&envelope->app_left, assigned, error)
          || !kassa_amount_add (&envelope->app_left, activity, error))
        return FALSE;
      envelope->kassa_left = envelope->app_left;
    }
  envelope->month = month;
  envelope->assigned = budget.assigned;
  envelope->has_started |= budget.assigned != 0 || budget.moved != 0;
  if (envelope->has_started && (budget.category = use_category (self, envelope->category)))
    g_array_append_val (self->migration->budgets, budget);
  return TRUE;
}

/* An amount holds in Kassa until the next one, so the first month before `end` that has no row gets zero. */
static gboolean
fill_budget_gap (Reader *self, KassaMonth end, GError **error)
{
  KassaMonth following = self->envelope.month ? kassa_month_add (self->envelope.month, 1) : end;

  return following >= end || add_budget_month (self, following, 0, 0, error);
}

/* An amount for the current month or a later one stays, as one that is typed into Kassa does. */
static gboolean
finish_envelope (Reader *self, GError **error)
{
  return fill_budget_gap (self, kassa_month_add (kassa_date_get_month (kassa_date_today ()), 1), error);
}

static gboolean
read_budget_month (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;
  Category *category = look_up (self->categories, row, "category");
  KassaMonth month = kassa_date_get_month (get_date (row, "first_day"));
  KassaMilli assigned, activity;

  if (!month)
    return TRUE;
  if (category != self->envelope.category)
    {
      if (!finish_envelope (self, error))
        return FALSE;
      self->envelope = (Envelope){ category };
    }
  if (!read_amount (self, row, "assigned", self->migration->currency, 0, &assigned, error)
      || !read_amount (self, row, "activity", self->migration->currency, 0, &activity, error)
      || !fill_budget_gap (self, month, error) || !add_budget_month (self, month, assigned, activity, error))
    return FALSE;
  if (kassa_sql_row_get_text (row, "carries_overspending"))
    self->envelope.carries_overspending = kassa_sql_row_get_int (row, "carries_overspending");
  return TRUE;
}

static gboolean
read_rule (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;
  KassaMigratedRule rule = {
    .if_payee = keep_name (self, row, "if_payee"),
    .if_text = keep_name (self, row, "if_text"),
    .if_account = look_up (self->accounts, row, "if_account"),
    .payee = keep_name (self, row, "payee"),
    .category = use_category (self, look_up (self->categories, row, "category")),
  };

  if ((rule.if_payee || rule.if_text) && (rule.payee || rule.category)
      && (rule.if_account || !kassa_sql_row_get_text (row, "if_account"))
      && read_amount (self, row, "if_amount", self->migration->currency, 0, &rule.if_amount, NULL))
    g_array_append_val (self->migration->rules, rule);
  else
    self->migration->left[KASSA_SKIPPED_ITEM_RULE]++;
  return TRUE;
}

static gboolean
read_rate (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;
  KassaMigratedRate rate = { get_currency (row), self->migration->currency, get_date (row, "date") };

  if (rate.of && rate.in && kassa_fraction_parse (kassa_sql_row_get_text (row, "value"), &rate.value))
    g_array_append_val (self->migration->rates, rate);
  return TRUE;
}

static gboolean
read_skipped (KassaSqlRow *row, gpointer data, GError **error)
{
  Reader *self = data;

  for (KassaSkippedItemKind kind = 0; kind < KASSA_N_SKIPPED_ITEM_KINDS; kind++)
    if (g_strcmp0 (skipped_item_names[kind], kassa_sql_row_get_text (row, "kind")) == 0)
      self->migration->left[kind] += kassa_sql_row_get_int (row, "count");
  return TRUE;
}

static gboolean
convert_tables (Reader *self, KassaSqlSource *source, GError **error)
{
  if (!kassa_sql_source_query (source, "SELECT * FROM book_settings", read_settings, self, error)
      || !kassa_sql_source_query (source, "SELECT * FROM book_accounts ORDER BY rowid", read_account, self,
                                  error)
      || !kassa_sql_source_query (source, "SELECT * FROM book_categories ORDER BY rowid", read_category, self,
                                  error))
    return FALSE;
  if (g_hash_table_size (self->accounts) == 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The %s file has no accounts"), source->app_name);
  for (guint i = 0; i < self->category_list->len; i++)
    if (!((Category *) self->category_list->pdata[i])->only_if_used)
      use_category (self, self->category_list->pdata[i]);
  if (!kassa_sql_source_query (source, "SELECT * FROM book_ordered_bookings", read_booking, self, error))
    return FALSE;
  finish_booking (self);
  kassa_transfer_parts_merge (self->statement);
  return kassa_sql_source_query (source, "SELECT * FROM book_schedules", read_schedule, self, error)
         && kassa_sql_source_query (source, "SELECT * FROM book_budget_months", read_budget_month, self,
                                    error)
         && finish_envelope (self, error)
         && kassa_sql_source_query (source, "SELECT * FROM book_rules ORDER BY rowid", read_rule, self, error)
         && kassa_sql_source_query (source, "SELECT * FROM book_rates", read_rate, self, error)
         && kassa_sql_source_query (source, "SELECT * FROM book_skipped", read_skipped, self, error);
}

gboolean
kassa_book_tables_read (KassaSqlSource *source, const char *const *scripts, KassaStatement *statement,
                        GError **error)
{
  g_autoptr (GHashTable) accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) categories = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) templates = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GPtrArray) category_list = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));
  g_autoptr (GString) tags = g_string_new (NULL);
  Reader self = { statement,
                  kassa_migration_begin (statement),
                  .accounts = accounts,
                  .categories = categories,
                  .templates = templates,
                  .category_list = category_list,
                  .parts = parts,
                  .tags = tags };

  if (!kassa_sql_source_run_script (source, "book-tables", error))
    return FALSE;
  for (const char *const *script = scripts; *script; script++)
    if (!kassa_sql_source_run_script (source, *script, error))
      return FALSE;
  return kassa_sql_source_run_script (source, "book-views", error) && convert_tables (&self, source, error);
}
