#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-journal.h"
#include "formats/common/kassa-xml.h"

/* KMyMoney's XML. The currencies follow the transactions, so it is parsed twice. */

#define STATE_CLEARED 1
#define OCCURRENCE_ONCE 1
#define OCCURRENCE_HALF_MONTH 18
#define REGEX_CHARACTERS "\\^$.|?*+()[]{}"

typedef struct
{
  KassaJournal journal;
  GHashTable *currencies;  /* KassaCurrency by ID */
  GHashTable *names;       /* of payees and tags, by ID */
  GPtrArray *rule_targets; /* for each rule, the ID of its category's account, or NULL */
  const char *base_currency;

  /* The template of the schedule that is being read. */
  GArray *template_lines; /* KassaJournalLine */
  KassaDate template_date;
} Reader;

static const KassaJournalType types[] = {
  { "1", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_BANK },
  { "2", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_SAVINGS },
  { "3", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_CASH },
  { "4", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_CARD },
  { "5", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_LOAN, .off_budget = TRUE },
  { "7", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_INVESTMENT, .off_budget = TRUE },
  { "8", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_SAVINGS }, /* money market */
  { "9", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_ASSET, .off_budget = TRUE },
  { "10", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_LOAN, .off_budget = TRUE }, /* liability */
  { "12", KASSA_JOURNAL_INCOME },
  { "13", KASSA_JOURNAL_SPENDING },
  { "15", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_INVESTMENT, .off_budget = TRUE, .is_security = TRUE },
  { "16", KASSA_JOURNAL_INCOME }, /* equity */
  { NULL, KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_SAVINGS, .off_budget = TRUE },
};

static const struct
{
  int code, every;
  KassaUnit unit;
} occurrences[] = {
  { OCCURRENCE_ONCE, 1, KASSA_UNIT_MONTH },
  { 2, 1, KASSA_UNIT_DAY },
  { 4, 1, KASSA_UNIT_WEEK },
  { 8, 2, KASSA_UNIT_WEEK },
  { 16, 2, KASSA_UNIT_WEEK },
  { OCCURRENCE_HALF_MONTH, 1, KASSA_UNIT_MONTH },
  { 20, 3, KASSA_UNIT_WEEK },
  { 30, 30, KASSA_UNIT_DAY },
  { 32, 1, KASSA_UNIT_MONTH },
  { 64, 4, KASSA_UNIT_WEEK },
  { 126, 8, KASSA_UNIT_WEEK },
  { 128, 2, KASSA_UNIT_MONTH },
  { 256, 3, KASSA_UNIT_MONTH },
  { 1024, 6, KASSA_UNIT_MONTH },
  { 2048, 2, KASSA_UNIT_YEAR },
  { 4096, 3, KASSA_UNIT_MONTH },
  { 8192, 4, KASSA_UNIT_MONTH },
  { 16384, 1, KASSA_UNIT_YEAR },
};

/* NULL rather than empty. */
static const char *
get_attribute (const KassaElement *element, const char *name)
{
  const char *value = kassa_element_get_attribute (element, name);

  return value && *value ? value : NULL;
}

static int
get_number (const KassaElement *element, const char *name)
{
  gint64 number = 0;

  if (get_attribute (element, name))
    g_ascii_string_to_signed (get_attribute (element, name), 10, 0, G_MAXINT16, &number, NULL);
  return (int) number;
}

static KassaDate
get_date (const KassaElement *element, const char *name)
{
  return kassa_migration_parse_date (get_attribute (element, name));
}

static const char *
keep_name (Reader *self, const char *text)
{
  return kassa_statement_store_trimmed (self->journal.statement, text, KASSA_MAX_NAME_LENGTH);
}

static gconstpointer
look_up (GHashTable *table, const char *id)
{
  return id ? g_hash_table_lookup (table, id) : NULL;
}

static const char *
get_pair_value (const KassaElement *element, const char *key)
{
  KASSA_ELEMENT_FOREACH (pair, element, "KEYVALUEPAIRS/PAIR")
    if (g_strcmp0 (get_attribute (pair, "key"), key) == 0)
      return get_attribute (pair, "value");
  return NULL;
}

static gboolean
read_currency_element (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;
  gboolean is_root = g_str_equal (element->name, "KMYMONEY-FILE"),
           is_currency = g_str_equal (element->name, "CURRENCY"),
           is_security = g_str_equal (element->name, "SECURITY");
  const char *id = get_attribute (element, "id"), *symbol = get_attribute (element, "symbol");

  if (is_root)
    self->base_currency = keep_name (self, get_pair_value (element, "kmm-baseCurrency"));
  else if (id && (is_currency || (is_security && kassa_migration_is_bitcoin (symbol))))
    g_hash_table_insert (
        self->currencies, g_strdup (id),
        (gpointer) kassa_migration_find_currency (
            is_currency ? id : symbol, kassa_migration_count_digits (get_attribute (element, "saf"))));
  return TRUE;
}

/* NULL for a security. Files need not list the ISO 4217 currencies that they use. */
static const KassaCurrency *
find_currency (const Reader *self, const char *id)
{
  const KassaCurrency *listed = look_up (self->currencies, id);

  return listed ? listed : kassa_currency_lookup (id, NULL);
}

/* A payee's matching keys are regular expressions, and default to its name. */
static void
read_payee_rules (Reader *self, const KassaElement *payee, const char *name)
{
  const char *keys = get_number (payee, "usingmatchkey") ? get_attribute (payee, "matchkey") : NULL;
  g_auto (GStrv) patterns = g_strsplit_set (keys ? keys : name, keys ? "\n;" : "", -1);

  for (GStrv pattern = patterns; *pattern; pattern++)
    {
      KassaMigratedRule rule = { .if_text = keep_name (self, *pattern), .payee = name };

      if (rule.if_text && keys && strpbrk (rule.if_text, REGEX_CHARACTERS))
        self->journal.migration->left[KASSA_SKIPPED_ITEM_RULE]++;
      else if (rule.if_text)
        {
          g_array_append_val (self->journal.migration->rules, rule);
          g_ptr_array_add (self->rule_targets, g_strdup (get_attribute (payee, "defaultaccountid")));
        }
    }
}

static void
read_names (Reader *self, const KassaElement *list)
{
  for (const KassaElement *element = list->children; element; element = element->next)
    {
      const char *name = keep_name (self, get_attribute (element, "name"));

      if (name && get_attribute (element, "id"))
        g_hash_table_insert (self->names, g_strdup (get_attribute (element, "id")), (char *) name);
      if (name && get_number (element, "matchingenabled"))
        read_payee_rules (self, element, name);
    }
}

static void
read_accounts (Reader *self, const KassaElement *list)
{
  KassaJournal *journal = &self->journal;

  KASSA_ELEMENT_FOREACH (element, list, "ACCOUNT")
    {
      const char *type = get_attribute (element, "type"), *iban = get_pair_value (element, "iban");
      KassaJournalAccount account = {
        .name = keep_name (self, get_attribute (element, "name")),
        .parent_id = keep_name (self, get_attribute (element, "parentaccount")),
        .number = keep_name (self, iban ? iban : get_attribute (element, "number")),
        .type = kassa_journal_find_type (types, type),
        .currency = find_currency (self, get_attribute (element, "currency")),
        .hidden = g_strcmp0 (get_pair_value (element, "mm-closed"), "yes") == 0,
      };

      kassa_journal_add_account (journal, get_attribute (element, "id"), &account,
                                 g_strcmp0 (type, "16") == 0,
                                 get_pair_value (element, "OpeningBalanceAccount") != NULL);
    }
}

/* Every account below the five standard ones can have bookings, also one with subaccounts. */
static void
link_accounts (KassaJournal *journal)
{
  kassa_journal_link_accounts (journal);
  for (guint i = 0; i < journal->account_list->len; i++)
    {
      KassaJournalAccount *account = journal->account_list->pdata[i];

      if (account->parent && account->role == KASSA_JOURNAL_MONEY && account->currency)
        kassa_journal_use_account (journal, account, NULL);
    }
}

static gboolean
read_splits (Reader *self, const KassaElement *transaction, KassaJournalEntry *entry, GError **error)
{
  g_autoptr (GString) tags = g_string_new (NULL);

  KASSA_ELEMENT_FOREACH (element, transaction, "SPLITS/SPLIT")
    {
      int state = get_number (element, "reconcileflag");
      KassaJournalSplit split = { .memo = get_attribute (element, "memo"),
                                  .cleared = state == STATE_CLEARED,
                                  .reconciled = state > STATE_CLEARED };

      if (!kassa_journal_parse_split (&self->journal, entry, get_attribute (element, "account"),
                                      get_attribute (element, "value"), get_attribute (element, "shares"),
                                      &split, error))
        return FALSE;
      if (g_strcmp0 (split.memo, get_attribute (transaction, "memo")) == 0)
        split.memo = NULL;
      if (!entry->common.payee)
        entry->common.payee = look_up (self->names, get_attribute (element, "payee"));
      KASSA_ELEMENT_FOREACH (tag, element, "TAG")
        if (look_up (self->names, get_attribute (tag, "id")))
          g_string_append_printf (tags, "%s,",
                                  (const char *) look_up (self->names, get_attribute (tag, "id")));
      /* A dividend names its security in a split without a value, and a stock split has its ratio as shares.
       */
      if (split.value != 0 || !split.account->type->is_security
          || (split.account->currency && g_strcmp0 (get_attribute (element, "action"), "Add") == 0))
        g_array_append_val (entry->splits, split);
    }
  entry->common.tags = kassa_statement_keep (self->journal.statement, tags->str, KASSA_MAX_TEXT_LENGTH);
  return TRUE;
}

static gboolean
read_transaction (Reader *self, const KassaElement *element, GError **error)
{
  const KassaCurrency *currency = find_currency (self, get_attribute (element, "commodity"));
  g_autoptr (GArray) splits = g_array_new (FALSE, FALSE, sizeof (KassaJournalSplit));
  KassaJournalEntry entry = {
    currency ? currency : kassa_migration_find_currency (self->base_currency, 2),
    { .line = element->line,
      .date = get_date (element, "postdate"),
      .note = kassa_migration_keep_note (
          self->journal.statement, get_attribute (element, "memo"),
          get_attribute (kassa_element_find (element, "SPLITS/SPLIT"), "number")) },
    splits,
  };

  if (g_str_equal (element->parent->name, "SCHEDULED_TX"))
    {
      /* Reading fails for a loan's template, which has an out-of-range value for each calculated amount. */
      self->template_date = entry.common.date;
      return !read_splits (self, element, &entry, NULL)
             || kassa_journal_add_entry (&self->journal, &entry, self->template_lines, error);
    }
  /* Elsewhere it is a copy of the imported line that a split was matched with. */
  if (!g_str_equal (element->parent->name, "TRANSACTIONS"))
    return TRUE;
  if (!entry.common.date)
    return kassa_migration_fail_date (get_attribute (element, "postdate"), element->line, error);
  return read_splits (self, element, &entry, error)
         && kassa_journal_add_entry (&self->journal, &entry, NULL, error);
}

static void
add_schedules (Reader *self, const KassaElement *element, KassaMigratedSchedule schedule, int day,
               int variant)
{
  /* IDs are only unique within one file. */
  g_autofree char *id = g_strjoin (" ", get_attribute (element, "id"), get_attribute (element, "name"), NULL);

  kassa_migration_set_day_of_month (&schedule.rule, day);
  if (kassa_migration_resolve_schedule (self->journal.migration, &schedule,
                                        get_number (element, "occurence") == OCCURRENCE_ONCE))
    kassa_journal_add_schedules (&self->journal, schedule, id, variant, self->template_lines);
}

static void
read_schedule (Reader *self, const KassaElement *element)
{
  static const KassaWeekend weekends[] = { KASSA_WEEKEND_BEFORE, KASSA_WEEKEND_AFTER, KASSA_WEEKEND_KEEP };
  int code = get_number (element, "occurence"),
      multiplier = MAX (get_number (element, "occurenceMultiplier"), 1);
  KassaDate next = self->template_date, first = get_date (element, "startDate");
  KassaMigratedSchedule schedule = {
    .rule = { .start = next,
              .last_day = get_number (element, "lastDayInMonth"),
              .weekend = weekends[get_attribute (element, "weekendOption")
                                      ? MIN (get_number (element, "weekendOption"), 2)
                                      : 2],
              .end = get_date (element, "endDate") },
    .next = next,
    .automatic = get_number (element, "autoEnter"),
  };
  /* A short month has pulled the next date forward if that is its last day. */
  int day = next && next == kassa_month_last_day (kassa_date_get_month (next)) ? MAX (next % 100, first % 100)
                                                                               : next % 100;

  for (guint i = 0; i < G_N_ELEMENTS (occurrences); i++)
    if (occurrences[i].code == code)
      {
        schedule.rule.every = occurrences[i].every * multiplier;
        schedule.rule.unit = occurrences[i].unit;
      }
  if (!next || (code == OCCURRENCE_ONCE && get_date (element, "lastPayment")))
    self->journal.migration->left[KASSA_SKIPPED_ITEM_TEMPLATE]++;
  else if (self->template_lines->len == 0 || !get_attribute (element, "id")
           || (code == OCCURRENCE_HALF_MONTH && multiplier > 1))
    self->journal.migration->left[KASSA_SKIPPED_ITEM_SCHEDULE]++;
  else
    {
      add_schedules (self, element, schedule, day, 0);
      if (code == OCCURRENCE_HALF_MONTH)
        add_schedules (self, element, schedule, day > 15 ? MIN (day - 15, 15) : day + 15, 1);
    }
  g_array_set_size (self->template_lines, 0);
  self->template_date = 0;
}

/* Adds a year of one category. A monthly or yearly amount is one period, which is spread over the months. */
static gboolean
read_budget_account (Reader *self, const KassaElement *element, KassaJournalAccount *account,
                     KassaMonth first, GError **error)
{
  const char *level = get_attribute (element, "budgetlevel");
  gboolean by_month = g_strcmp0 (level, "monthbymonth") == 0, yearly = g_strcmp0 (level, "yearly") == 0;
  const KassaCurrency *currency = self->journal.migration->currency;

  for (int i = 0; i < 12 && kassa_month_add (first, i) <= kassa_date_get_month (KASSA_DATE_MAX); i++)
    {
      KassaMigratedBudget budget = { kassa_journal_use_category (&self->journal, account),
                                     kassa_month_add (first, i) };
      const char *amount = NULL;

      KASSA_ELEMENT_FOREACH (period, element, "PERIOD")
        if (!by_month || get_date (period, "start") / 100 % 100 == budget.month % 100)
          amount = get_attribute (period, "amount");
      if (!kassa_migration_read_amount (self->journal.migration, amount, currency, element->line,
                                        &budget.assigned, error))
        return FALSE;
      kassa_fraction_scale ((KassaFraction){ 1, yearly ? 12 : 1 }, ABS (budget.assigned), currency,
                            &budget.assigned, NULL);
      g_array_append_val (self->journal.migration->budgets, budget);
    }
  return TRUE;
}

static gboolean
read_budget (Reader *self, const KassaElement *element, GError **error)
{
  KassaMonth first = kassa_date_get_month (get_date (element, "start"));

  if (!first || !kassa_journal_claim_months (&self->journal, first, 12))
    return TRUE;
  KASSA_ELEMENT_FOREACH (child, element, "ACCOUNT")
    {
      KassaJournalAccount *account = kassa_journal_find_account (&self->journal, get_attribute (child, "id"));

      if (!account || !account->name || account->role != KASSA_JOURNAL_SPENDING
          || account->currency != self->journal.migration->currency)
        self->journal.migration->left[KASSA_SKIPPED_ITEM_BUDGET]++;
      else if (!read_budget_account (self, child, account, first, error))
        return FALSE;
    }
  return TRUE;
}

static void
read_price (Reader *self, const KassaElement *element)
{
  KassaMigratedRate rate = { find_currency (self, get_attribute (element->parent, "from")),
                             find_currency (self, get_attribute (element->parent, "to")),
                             get_date (element, "date") };

  if (rate.of && rate.in && rate.date && kassa_fraction_parse (get_attribute (element, "price"), &rate.value))
    g_array_append_val (self->journal.migration->rates, rate);
}

static gboolean
read_element (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;

  if (!element->parent)
    return TRUE;
  if (g_str_equal (element->name, "TRANSACTION"))
    return read_transaction (self, element, error);
  if (g_str_equal (element->name, "BUDGET"))
    return read_budget (self, element, error);
  if (g_str_equal (element->name, "SCHEDULED_TX"))
    read_schedule (self, element);
  else if (g_str_equal (element->name, "PRICE"))
    read_price (self, element);
  else if (!g_str_equal (element->name, "ACCOUNTS"))
    read_names (self, element);
  else if (self->journal.account_list->len == 0)
    {
      read_accounts (self, element);
      link_accounts (&self->journal);
    }
  return TRUE;
}

static gboolean
convert_book (Reader *self, GBytes *bytes, GCancellable *cancellable, GError **error)
{
  /* The last two are only named so that they are not held in memory. */
  static const char *const currency_names[] = { "KMYMONEY-FILE", "CURRENCY", "SECURITY",
                                                "TRANSACTION",   "PRICE",    NULL };
  static const char *const names[] = { "PAYEES",       "TAGS",  "ACCOUNTS", "TRANSACTION",
                                       "SCHEDULED_TX", "PRICE", "BUDGET",   NULL };
  GArray *rules = self->journal.migration->rules;
  guint first_rule = rules->len;

  if (!kassa_xml_read (
          bytes, &(KassaElementHandler){ currency_names, read_currency_element, self, cancellable }, error))
    return FALSE;
  self->journal.migration->currency = find_currency (self, self->base_currency);
  if (!kassa_xml_read (bytes, &(KassaElementHandler){ names, read_element, self, cancellable }, error))
    return FALSE;
  for (guint i = 0; i < self->rule_targets->len; i++)
    {
      KassaJournalAccount *target = kassa_journal_find_account (&self->journal, self->rule_targets->pdata[i]);

      if (target && target->role >= KASSA_JOURNAL_SPENDING)
        g_array_index (rules, KassaMigratedRule, first_rule + i).category =
            kassa_journal_use_category (&self->journal, target);
    }
  kassa_journal_finish (&self->journal);
  return TRUE;
}

static gboolean
read_kmymoney (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) currencies = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) rule_targets = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) template_lines = g_array_new (FALSE, FALSE, sizeof (KassaJournalLine));
  Reader self = {
    .currencies = currencies, .names = names, .rule_targets = rule_targets, .template_lines = template_lines
  };

  kassa_journal_init (&self.journal, statement);

  gboolean success = convert_book (&self, bytes, cancellable, error);
  kassa_journal_clear (&self.journal);
  return success;
}

static gboolean
detect_format (GBytes *bytes)
{
  return kassa_xml_starts_with (bytes, "KMYMONEY-FILE");
}

const KassaReader kassa_kmymoney_reader = { .detect_bytes = detect_format, .read_bytes = read_kmymoney };
