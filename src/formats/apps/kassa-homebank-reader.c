#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-migration-data.h"
#include "formats/common/kassa-xml.h"

/* HomeBank's .xhb: one element for each record, which refer to each other by "key". */

#define ACCOUNT_CLOSED (1 << 1)
#define ACCOUNT_NO_BUDGET (1 << 5)
#define CATEGORY_INCOME (1 << 1)
#define CATEGORY_MONTHLY_BUDGET (1 << 2)
#define BOOKING_RECONCILED_BEFORE_5_0 (1 << 0)
#define BOOKING_TRANSFER (1 << 3)
#define BOOKING_REMINDER (1 << 5)
#define BOOKING_UNAPPROVED_SINCE_5_9 (1 << 9 | 1 << 10)
#define TEMPLATE_RECURS_BEFORE_5_9 (1 << 2)
#define TEMPLATE_LIMITED_BEFORE_5_9 (1 << 7)
#define TEMPLATE_RECURS (1 << 0)
#define TEMPLATE_LIMITED (1 << 1)
#define TEMPLATE_ON_WEEKDAY (1 << 2)
#define RULE_SETS_PAYEE (1 << 1 | 1 << 9)
#define RULE_SETS_CATEGORY (1 << 2 | 1 << 10)
#define RULE_SETS_TAGS (1 << 4 | 1 << 12)
#define RULE_OVERWRITES (1 << 9 | 1 << 10)
#define RULE_HAS_AMOUNT (1 << 7)
#define RULE_IS_REGEX (1 << 8)
#define PAYMENT_TRANSFER_BEFORE_5_3 5
#define STATUS_CLEARED 1
#define STATUS_RECONCILED 2
#define WEEKEND_SKIP 3
#define TYPE_ASSET 3
#define TYPE_LIABILITY 5
#define VERSION_5_9 50900
#define BUDGET_MONTHS 24

typedef struct
{
  const char *name, *parent;
  gboolean income, has_children;
  KassaMilli budget[13]; /* for every month, then for each */
  const char *used_name;
} Category;

typedef struct
{
  KassaMigratedRule rule;
  gint64 rank; /* the lowest applies first */
} RankedRule;

typedef struct
{
  KassaStatement *statement;
  KassaMigration *migration;
  GHashTable *currencies, *accounts, *payees, *categories; /* by key */
  GPtrArray *category_list;
  GHashTable *schedule_counts; /* how many have had the same key */
  GArray *rules;               /* RankedRule */
  const char *base_currency;
  gboolean declared;
} Reader;

static const char *
get_attribute (const KassaElement *element, const char *name)
{
  const char *value = kassa_element_get_attribute (element, name);

  /* Old versions printed a null pointer. */
  return value && *value && !g_str_equal (value, "(null)") ? value : NULL;
}

static guint
get_number (const KassaElement *element, const char *name)
{
  guint64 number = 0;

  if (get_attribute (element, name))
    g_ascii_string_to_unsigned (get_attribute (element, name), 10, 0, G_MAXINT32, &number, NULL);
  return number;
}

static const char *
keep_element (Reader *self, const KassaElement *element, const char *name)
{
  return kassa_statement_store_trimmed (self->statement, get_attribute (element, name),
                                        KASSA_MAX_NAME_LENGTH);
}

static gpointer
look_up (GHashTable *table, const char *key)
{
  return key ? g_hash_table_lookup (table, key) : NULL;
}

static void
index_element (Reader *self, GHashTable *table, const KassaElement *element, gconstpointer value)
{
  const char *key = keep_element (self, element, "key");

  if (key)
    g_hash_table_insert (table, (char *) key, (gpointer) value);
}

/* Days are counted from 1 January of the year 1. */
static KassaDate
get_date (const KassaElement *element, const char *name)
{
  guint day = get_number (element, name);
  GDate date = { 0 };

  if (day == 0 || day > 366 * (KASSA_DATE_MAX / 10000))
    return 0;
  g_date_set_julian (&date, day);
  return kassa_date_from_parts (g_date_get_year (&date), g_date_get_month (&date), g_date_get_day (&date));
}

/* A custom currency need not have a code. */
static const char *
get_currency_code (const KassaElement *element)
{
  const char *iso = get_attribute (element, "iso"), *name = get_attribute (element, "name"),
             *symbol = get_attribute (element, "symb");

  if (iso)
    return iso;
  return kassa_migration_is_bitcoin (name) || !symbol
                 || !(g_str_is_ascii (symbol) || kassa_migration_is_bitcoin (symbol))
             ? name
             : symbol;
}

static void
read_currency (Reader *self, const KassaElement *element)
{
  KassaMigratedRate rate = { .in = kassa_migration_find_currency (get_currency_code (element),
                                                                  get_number (element, "frac")) };

  index_element (self, self->currencies, element, rate.in);
  if (g_strcmp0 (get_attribute (element, "key"), self->base_currency) == 0)
    self->migration->currency = rate.in;
  else if (kassa_fraction_parse (get_attribute (element, "rate"), &rate.value))
    g_array_append_val (self->migration->rates, rate);
}

static gboolean
read_account (Reader *self, const KassaElement *element, GError **error)
{
  static const KassaAccountKind kinds[] = {
    [2] = KASSA_ACCOUNT_CASH, [3] = KASSA_ACCOUNT_ASSET,   [4] = KASSA_ACCOUNT_CARD,
    [5] = KASSA_ACCOUNT_LOAN, [7] = KASSA_ACCOUNT_SAVINGS,
  };
  KassaStatementAccount *account =
      kassa_migration_add_account (self->statement, get_attribute (element, "name"),
                                   get_attribute (element, "bankname"), get_attribute (element, "number"));
  guint type = get_number (element, "type"), flags = get_number (element, "flags");

  account->kind = type < G_N_ELEMENTS (kinds) ? kinds[type] : KASSA_ACCOUNT_BANK;
  account->currency = look_up (self->currencies, get_attribute (element, "curr"));
  if (!account->currency)
    account->currency = self->migration->currency;
  account->migrated->off_budget = (flags & ACCOUNT_NO_BUDGET) || type == TYPE_ASSET || type == TYPE_LIABILITY;
  account->migrated->archived = (flags & ACCOUNT_CLOSED) != 0;
  index_element (self, self->accounts, element, account);
  return kassa_migration_read_amount (self->migration, get_attribute (element, "initial"), account->currency,
                                      element->line, &account->migrated->opening, error);
}

static gboolean
read_category (Reader *self, const KassaElement *element, GError **error)
{
  Category *category = g_new0 (Category, 1);
  guint flags = get_number (element, "flags");
  gboolean monthly = (flags & CATEGORY_MONTHLY_BUDGET) != 0;

  g_ptr_array_add (self->category_list, category);
  index_element (self, self->categories, element, category);
  category->name = keep_element (self, element, "name");
  category->parent = keep_element (self, element, "parent");
  category->income = (flags & CATEGORY_INCOME) != 0;
  for (int month = monthly; month <= (monthly ? 12 : 0); month++)
    {
      char name[8];

      g_snprintf (name, sizeof name, "b%d", month);
      if (!kassa_migration_read_amount (self->migration, get_attribute (element, name),
                                        self->migration->currency, element->line, &category->budget[month],
                                        error))
        return FALSE;
    }
  return TRUE;
}

static const char *
get_group (Reader *self, const Category *category)
{
  const Category *parent = look_up (self->categories, category->parent);

  return parent ? parent->name : category->has_children ? category->name : NULL;
}

static void
declare_categories (Reader *self)
{
  for (guint i = 0; i < self->category_list->len; i++)
    {
      Category *parent = look_up (self->categories, ((Category *) self->category_list->pdata[i])->parent);

      if (parent)
        parent->has_children = TRUE;
    }
  for (guint i = 0; i < self->category_list->len; i++)
    kassa_migration_declare_category (self->statement, get_group (self, self->category_list->pdata[i]),
                                      ((Category *) self->category_list->pdata[i])->name);
  self->declared = TRUE;
}

/* A category with subcategories becomes their group, and a category too only if something uses it. */
static const char *
use_category (Reader *self, Category *category)
{
  if (!category)
    return NULL;
  if (!self->declared)
    declare_categories (self);
  if (!category->used_name)
    category->used_name = kassa_migration_use_category (self->statement, get_group (self, category),
                                                        category->name, category->income);
  return category->used_name;
}

static const char *
keep_tags (Reader *self, const KassaElement *element)
{
  g_autofree char *tags = g_strdup (get_attribute (element, "tags"));

  return tags ? kassa_statement_keep (self->statement, g_strdelimit (tags, " ", ','), KASSA_MAX_TEXT_LENGTH)
              : NULL;
}

static GStrv
split_list (const KassaElement *element, const char *name)
{
  return g_strsplit (get_attribute (element, name) ? get_attribute (element, name) : "", "||", -1);
}

static gboolean
read_parts (Reader *self, const KassaElement *element, const KassaCurrency *currency,
            KassaStatementLine *line, GError **error)
{
  g_auto (GStrv) amounts = split_list (element, "samt"), categories = split_list (element, "scat"),
                 notes = split_list (element, "smem");
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));

  for (GStrv amount = amounts, category = categories, note = notes; *amount;
       amount++, category += *category != NULL, note += *note != NULL)
    {
      KassaStatementPart part = { .category = use_category (self, look_up (self->categories, *category)),
                                  .note = kassa_migration_keep_note (self->statement, *note, NULL) };

      if (!kassa_migration_read_amount (self->migration, *amount, currency, element->line, &part.amount,
                                        error))
        return FALSE;
      g_array_append_val (parts, part);
    }
  kassa_statement_split (self->statement, line, parts);
  return TRUE;
}

/* What a booking and a template have in common. */
static gboolean
read_line (Reader *self, const KassaElement *element, const KassaCurrency *currency, KassaStatementLine *line,
           GError **error)
{
  *line = (KassaStatementLine){
    .line = element->line,
    .payee = look_up (self->payees, get_attribute (element, "payee")),
    .category = use_category (self, look_up (self->categories, get_attribute (element, "category"))),
    .note = kassa_migration_keep_note (
        self->statement, get_attribute (element, "wording"),
        get_attribute (element, get_attribute (element, "number") ? "number" : "info")),
    .tags = keep_tags (self, element),
  };
  return kassa_migration_read_amount (self->migration, get_attribute (element, "amount"), currency,
                                      element->line, &line->amount, error)
         && (!get_attribute (element, "samt") || read_parts (self, element, currency, line, error));
}

static gboolean
read_booking (Reader *self, const KassaElement *element, GError **error)
{
  KassaStatementAccount *account = look_up (self->accounts, get_attribute (element, "account"));
  guint flags = get_number (element, "flags"), status = get_number (element, "st");
  KassaStatementLine line;

  if (!account || status > STATUS_RECONCILED || (flags & BOOKING_REMINDER))
    {
      self->migration->left[account ? KASSA_SKIPPED_ITEM_VOID : KASSA_SKIPPED_ITEM_NO_ACCOUNT]++;
      return TRUE;
    }
  if ((flags & BOOKING_UNAPPROVED_SINCE_5_9) && get_number (element->parent, "d") >= VERSION_5_9)
    {
      self->migration->left[KASSA_SKIPPED_ITEM_UNAPPROVED]++;
      return TRUE;
    }
  if (!read_line (self, element, account->currency, &line, error))
    return FALSE;
  line.date = get_date (element, "date");
  line.reconciled = status == STATUS_RECONCILED || (flags & BOOKING_RECONCILED_BEFORE_5_0);
  line.cleared = line.reconciled || status == STATUS_CLEARED;
  if (get_number (element, "kxfer") && get_number (element, "dst_account"))
    line.booking = keep_element (self, element, "kxfer");
  g_array_append_val (account->lines, line);
  return line.date || kassa_migration_fail_date (get_attribute (element, "date"), element->line, error);
}

static const char *
make_schedule_key (Reader *self, const KassaMigratedSchedule *schedule)
{
  const KassaStatementLine *line = &schedule->line;
  char *key = g_strdup_printf ("%s\n%s\n%s\n%d", schedule->account->name, line->payee ? line->payee : "",
                               line->note ? line->note : "", schedule->rule.unit);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->schedule_counts, key)) + 1;
  g_autofree char *counted = g_strdup_printf ("%u\n%s", count, key);

  g_hash_table_insert (self->schedule_counts, key, GUINT_TO_POINTER (count));
  return kassa_statement_keep (self->statement, counted, KASSA_MAX_TEXT_LENGTH);
}

static gboolean
read_template (Reader *self, const KassaElement *element, GError **error)
{
  guint flags = get_number (element, "flags"), recurrence = get_number (element, "recflg");
  guint unit = get_number (element, "unit"), weekend = get_number (element, "weekend");
  guint every = get_number (element, "every"), limit = get_number (element, "limit");
  gboolean limited = (recurrence & TEMPLATE_LIMITED) || (flags & TEMPLATE_LIMITED_BEFORE_5_9);
  KassaMigratedSchedule schedule = { .next = get_date (element, "nextdate"),
                                     .automatic = TRUE,
                                     .account =
                                         look_up (self->accounts, get_attribute (element, "account")) };

  if ((flags & BOOKING_TRANSFER) || get_number (element, "paymode") == PAYMENT_TRANSFER_BEFORE_5_3)
    schedule.to_account = look_up (self->accounts, get_attribute (element, "dst_account"));
  if (!((recurrence & TEMPLATE_RECURS) || (flags & TEMPLATE_RECURS_BEFORE_5_9)) || !schedule.account
      || !schedule.next || (limited && limit == 0))
    {
      self->migration->left[KASSA_SKIPPED_ITEM_TEMPLATE]++;
      return TRUE;
    }
  /* A weekly schedule on a workday has no weekend date to skip. */
  if (weekend == WEEKEND_SKIP && unit == KASSA_UNIT_WEEK
      && kassa_recurrence_shift (&(KassaRecurrence){ .weekend = KASSA_WEEKEND_AFTER }, schedule.next)
             == schedule.next)
    weekend = KASSA_WEEKEND_KEEP;
  if ((recurrence & TEMPLATE_ON_WEEKDAY) || unit > KASSA_UNIT_YEAR || weekend > KASSA_WEEKEND_AFTER
      || schedule.account == schedule.to_account)
    {
      self->migration->left[KASSA_SKIPPED_ITEM_SCHEDULE]++;
      return TRUE;
    }

  schedule.rule = (KassaRecurrence){ schedule.next, (int) every, unit, .weekend = weekend };
  /* "gap" has the days by which a short month has pulled the next date forward. */
  if (schedule.next % 100 >= 28)
    kassa_migration_set_day_of_month (&schedule.rule,
                                      schedule.next % 100 + (int) MIN (get_number (element, "gap"), 3));
  if (!kassa_migration_resolve_schedule (self->migration, &schedule, limited ? (int) limit : 0))
    return TRUE;
  if (!read_line (self, element, schedule.account->currency, &schedule.line, error)
      || (schedule.to_account
          && !kassa_migration_read_amount (self->migration, get_attribute (element, "damt"),
                                           schedule.to_account->currency, element->line, &schedule.to_amount,
                                           error)))
    return FALSE;
  schedule.key = make_schedule_key (self, &schedule);
  g_array_append_val (self->migration->schedules, schedule);
  return TRUE;
}

static gboolean
read_rule (Reader *self, const KassaElement *element, GError **error)
{
  guint flags = get_number (element, "flags");
  const char *search_key = keep_element (self, element, "name");
  KassaMigratedRule rule = { 0 };

  *(get_number (element, "field") == 1 ? &rule.if_payee : &rule.if_text) = search_key;
  if (flags & RULE_SETS_PAYEE)
    rule.payee = look_up (self->payees, get_attribute (element, "payee"));
  if (flags & RULE_SETS_CATEGORY)
    rule.category = use_category (self, look_up (self->categories, get_attribute (element, "category")));
  if (flags & RULE_SETS_TAGS)
    rule.tags = keep_tags (self, element);
  if ((flags & RULE_HAS_AMOUNT)
      && !kassa_migration_read_amount (self->migration, get_attribute (element, "amount"),
                                       self->migration->currency, element->line, &rule.if_amount, error))
    return FALSE;
  if (!search_key || ((flags & RULE_IS_REGEX) && strpbrk (search_key, "\\^$.|?*+()[]{}"))
      || !(rule.payee || rule.category || (rule.tags && rule.tags[strspn (rule.tags, ",")])))
    self->migration->left[KASSA_SKIPPED_ITEM_RULE]++;
  else
    {
      /* The last rule that overwrites wins, and otherwise the first that matches. */
      gint64 position = get_number (element, "pos");
      RankedRule ranked = { rule, (flags & RULE_OVERWRITES) ? -1 - position : position };

      g_array_append_val (self->rules, ranked);
    }
  return TRUE;
}

static gboolean
read_element (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;
  const char *name = element->name;

  if (g_str_equal (name, "properties"))
    self->base_currency = keep_element (self, element, "curr");
  else if (g_str_equal (name, "cur"))
    read_currency (self, element);
  else if (g_str_equal (name, "pay"))
    index_element (self, self->payees, element, keep_element (self, element, "name"));
  else
    return (g_str_equal (name, "ope")       ? read_booking
            : g_str_equal (name, "account") ? read_account
            : g_str_equal (name, "cat")     ? read_category
            : g_str_equal (name, "fav")     ? read_template
                                            : read_rule) (self, element, error);
  return TRUE;
}

/* HomeBank's twelve amounts recur each year. Kassa gets them for this year and the next. */
static void
add_budget (Reader *self, Category *category)
{
  KassaMonth january = kassa_date_today () / 10000 * 100 + 1;
  gboolean any = FALSE, monthly = category->budget[0] == 0;

  for (guint i = 0; i < G_N_ELEMENTS (category->budget); i++)
    any |= category->budget[i] != 0;
  if (any && category->income)
    self->migration->left[KASSA_SKIPPED_ITEM_BUDGET]++;
  else if (any && use_category (self, category))
    for (int i = 0; i < (monthly ? BUDGET_MONTHS : 1); i++)
      {
        KassaMigratedBudget budget = { category->used_name, monthly ? kassa_month_add (january, i) : 0,
                                       ABS (category->budget[monthly ? 1 + i % 12 : 0]) };

        g_array_append_val (self->migration->budgets, budget);
      }
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const RankedRule *) a)->rank, second = ((const RankedRule *) b)->rank;

  return (first > second) - (first < second);
}

static void
finish_migration (Reader *self)
{
  GArray *rates = self->migration->rates;

  g_array_sort (self->rules, compare_ranks);
  for (guint i = 0; i < self->rules->len; i++)
    g_array_append_val (self->migration->rules, g_array_index (self->rules, RankedRule, i).rule);
  declare_categories (self);
  for (guint i = 0; i < self->category_list->len; i++)
    {
      Category *category = self->category_list->pdata[i];

      if (!category->has_children)
        use_category (self, category);
      add_budget (self, category);
    }
  if (!self->migration->currency)
    g_array_set_size (rates, 0);
  for (guint i = 0; i < rates->len; i++)
    g_array_index (rates, KassaMigratedRate, i).of = self->migration->currency;
}

static gboolean
read_homebank (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  static const char *const names[] = {
    "properties", "cur", "account", "pay", "cat", "asg", "fav", "ope", NULL
  };
  g_autoptr (GHashTable) currencies = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) accounts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) payees = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) categories = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) category_list = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) rules = g_array_new (FALSE, FALSE, sizeof (RankedRule));
  Reader self = { statement,     kassa_migration_begin (statement),
                  currencies,    accounts,
                  payees,        categories,
                  category_list, counts,
                  rules };

  if (!kassa_xml_read (bytes, &(KassaElementHandler){ names, read_element, &self, cancellable }, error))
    return FALSE;
  finish_migration (&self);
  return TRUE;
}

static gboolean
detect_format (GBytes *bytes)
{
  return kassa_xml_starts_with (bytes, "homebank");
}

const KassaReader kassa_homebank_reader = { .detect_bytes = detect_format, .read_bytes = read_homebank };
