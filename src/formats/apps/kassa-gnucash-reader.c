#include "formats/apps/kassa-gnucash-reader.h"

#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-journal.h"
#include "formats/common/kassa-xml.h"
#include "model/kassa-text.h"

#define MAX_PERIODS 1200

typedef struct
{
  KassaJournal journal;
  GHashTable *commodities; /* namespace and ID → KassaCurrency, for those that count as one */
  GHashTable *templates;   /* a template account's ID → GArray of KassaJournalLine */
  gboolean has_commodities, has_accounts;
} Reader;

static const KassaJournalType types[] = {
  { "BANK", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_BANK },
  { "CHECKING", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_BANK },
  { "CASH", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_CASH },
  { "CREDIT", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_CARD },
  { "ASSET", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_ASSET, .off_budget = TRUE },
  { "LIABILITY", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_LOAN, .off_budget = TRUE },
  { "PAYABLE", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_LOAN },
  { "STOCK", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_INVESTMENT, .off_budget = TRUE, .is_security = TRUE },
  { "MUTUAL", KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_INVESTMENT, .off_budget = TRUE, .is_security = TRUE },
  { "EXPENSE", KASSA_JOURNAL_SPENDING },
  { "INCOME", KASSA_JOURNAL_INCOME },
  { "EQUITY", KASSA_JOURNAL_INCOME },
  { "ROOT", KASSA_JOURNAL_IGNORED },
  { "TRADING", KASSA_JOURNAL_IGNORED },
  { NULL, KASSA_JOURNAL_MONEY, KASSA_ACCOUNT_SAVINGS },
};

/* The value of the slot with that key among the children of `slots`. */
static const KassaElement *
find_slot (const KassaElement *slots, const char *key)
{
  KASSA_ELEMENT_FOREACH (slot, slots, "slot")
    if (g_strcmp0 (kassa_element_get (slot, "key"), key) == 0)
      return kassa_element_find (slot, "value");
  return NULL;
}

static const char *
get_slot_text (const KassaElement *slots, const char *key)
{
  return kassa_element_get (find_slot (slots, key), "");
}

/* FALSE for a formula that is more than a number. */
static gboolean
read_template_side (const KassaElement *slots, const char *side, const KassaCurrency *currency,
                    KassaMilli *amount)
{
  g_autofree char *numeric_key = g_strconcat (side, "-numeric", NULL);
  g_autofree char *formula_key = g_strconcat (side, "-formula", NULL);
  const char *formula = get_slot_text (slots, formula_key), *numeric = get_slot_text (slots, numeric_key);
  KassaFraction fraction = { 0, 1 };

  *amount = 0;
  if (!formula)
    return TRUE;
  /* The number is there, and not zero, if the formula has no variables. */
  return kassa_fraction_parse (numeric ? numeric : formula, &fraction)
         && (fraction.numerator != 0 || formula[strspn (formula, "0.,")] == '\0')
         && kassa_fraction_to_milli (fraction, currency, amount, NULL);
}

static gboolean
is_currency (const KassaElement *commodity)
{
  return kassa_text_find ((const char *[]){ "ISO4217", "CURRENCY", NULL },
                          kassa_element_get (commodity, "space"))
         >= 0;
}

static char *
dup_commodity_key (const KassaElement *commodity)
{
  const char *space = kassa_element_get (commodity, "space");

  return g_strjoin ("\n", space ? space : "", kassa_element_get (commodity, "id"), NULL);
}

/* GnuCash accepts only ISO 4217 currencies, so people enter cryptocurrencies as securities. */
static void
read_commodities (Reader *self, const KassaElement *book)
{
  KASSA_ELEMENT_FOREACH (commodity, book, "commodity")
    {
      const char *id = kassa_element_get (commodity, "id"),
                 *fraction = kassa_element_get (commodity, "fraction");
      g_autofree char *space = kassa_text_fold (kassa_element_get (commodity, "space"));

      if (is_currency (commodity) || strstr (space, "crypto") || kassa_migration_is_bitcoin (id))
        g_hash_table_insert (
            self->commodities, dup_commodity_key (commodity),
            (gpointer) kassa_migration_find_currency (id, kassa_migration_count_digits (fraction)));
    }
  self->has_commodities = TRUE;
}

/* NULL if `commodity` is not a currency. */
static const KassaCurrency *
get_currency (const Reader *self, const KassaElement *commodity)
{
  g_autofree char *key = dup_commodity_key (commodity);
  const KassaCurrency *declared = g_hash_table_lookup (self->commodities, key);

  return declared || !is_currency (commodity)
             ? declared
             : kassa_migration_find_currency (kassa_element_get (commodity, "id"), 2);
}

/* The day of an element that holds a "gdate" or a time, as it is written; 0 if it has none. */
static KassaDate
get_date (const KassaElement *element)
{
  return kassa_migration_parse_date (
      kassa_element_get (element, kassa_element_find (element, "gdate") ? "gdate" : "date"));
}

static gboolean
slot_says (const KassaElement *element, const char *key, const char *text)
{
  return g_strcmp0 (kassa_element_get (find_slot (kassa_element_find (element, "slots"), key), ""), text)
         == 0;
}

static const char *
keep_element (Reader *self, const KassaElement *element, const char *path)
{
  return kassa_statement_store_trimmed (self->journal.statement, kassa_element_get (element, path),
                                        KASSA_MAX_NAME_LENGTH);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  guint first = ((const KassaElement *) a)->line, second = ((const KassaElement *) b)->line;

  return (first > second) - (first < second);
}

static void
read_account (Reader *self, const KassaElement *element)
{
  const char *type = kassa_element_get (element, "type");
  KassaJournalAccount account = {
    .name = keep_element (self, element, "name"),
    .parent_id = keep_element (self, element, "parent"),
    .type = kassa_journal_find_type (types, type),
    .currency = get_currency (self, kassa_element_find (element, "commodity")),
    .hidden = slot_says (element, "hidden", "true"),
    .placeholder = slot_says (element, "placeholder", "true"),
  };

  kassa_journal_add_account (&self->journal, kassa_element_get (element, "id"), &account,
                             g_strcmp0 (type, "EQUITY") == 0,
                             slot_says (element, "equity-type", "opening-balance"));
}

/* Splits have an element called "account" too, so the accounts are left in the book until it needs them. */
static void
read_accounts (Reader *self, const KassaElement *book)
{
  g_autoptr (GPtrArray) elements = g_ptr_array_new ();

  KASSA_ELEMENT_FOREACH (element, book, "account")
    g_ptr_array_add (elements, (gpointer) element);
  g_ptr_array_sort_values (elements, compare_lines);
  for (guint i = 0; i < elements->len; i++)
    read_account (self, elements->pdata[i]);
  kassa_journal_link_accounts (&self->journal);
  self->has_accounts = TRUE;
}

static gboolean
read_template_split (Reader *self, const KassaElement *element, const KassaCurrency *currency,
                     KassaJournalSplit *split)
{
  const KassaElement *slots = find_slot (kassa_element_find (element, "slots"), "sched-xaction");
  KassaMilli debit, credit;

  split->account = kassa_journal_find_account (&self->journal, get_slot_text (slots, "account"));
  if (!split->account || (split->account->currency && split->account->currency != currency)
      || !read_template_side (slots, "debit", currency, &debit)
      || !read_template_side (slots, "credit", currency, &credit))
    return FALSE;
  split->value = split->quantity = debit - credit;
  return TRUE;
}

static gboolean
read_split (Reader *self, const KassaElement *element, const KassaJournalEntry *entry,
            KassaJournalSplit *split, GError **error)
{
  const char *state = kassa_element_get (element, "reconciled-state");

  split->cleared = state && *state == 'c';
  split->reconciled = state && (*state == 'y' || *state == 'f');
  split->is_void = state && *state == 'v';
  return kassa_journal_parse_split (&self->journal, entry, kassa_element_get (element, "account"),
                                    kassa_element_get (element, "value"),
                                    kassa_element_get (element, "quantity"), split, error);
}

static GArray *
ensure_template (Reader *self, const char *id)
{
  GArray *lines = g_hash_table_lookup (self->templates, id ? id : "");

  if (!lines)
    g_hash_table_insert (self->templates, g_strdup (id ? id : ""),
                         lines = g_array_new (FALSE, TRUE, sizeof (KassaJournalLine)));
  return lines;
}

static gboolean
read_transaction (Reader *self, const KassaElement *element, GError **error)
{
  const KassaElement *slots = kassa_element_find (element, "slots"),
                     *posted = kassa_element_find (element, "date-posted");
  const KassaCurrency *currency = get_currency (self, kassa_element_find (element, "currency"));
  KassaDate day = get_date (find_slot (slots, "date-posted"));
  GArray *template_lines = g_str_equal (element->parent->name, "template-transactions")
                               ? ensure_template (self, kassa_element_get (element, "splits/split/account"))
                               : NULL;
  g_autoptr (GArray) splits = g_array_new (FALSE, FALSE, sizeof (KassaJournalSplit));
  KassaJournalEntry entry = {
    currency ? currency : kassa_migration_find_currency (NULL, 2),
    { .line = element->line,
      .date = day ? day : get_date (posted),
      .payee = keep_element (self, element, "description"),
      .note = kassa_migration_keep_note (self->journal.statement, get_slot_text (slots, "notes"),
                                         kassa_element_get (element, "num")) },
    splits,
  };

  if (!entry.common.date && !template_lines)
    return kassa_migration_fail_date (kassa_element_get (posted, "date"), element->line, error);
  KASSA_ELEMENT_FOREACH (child, element, "splits/split")
    {
      KassaJournalSplit split = { .memo = kassa_element_get (child, "memo") };

      if (template_lines && !read_template_split (self, child, entry.currency, &split))
        {
          g_array_set_size (template_lines, template_lines->len + 1);
          return TRUE;
        }
      if (!template_lines && !read_split (self, child, &entry, &split, error))
        return FALSE;
      g_array_append_val (splits, split);
    }
  return kassa_journal_add_entry (&self->journal, &entry, template_lines, error);
}

static gint64
get_number (const KassaElement *element, const char *path, gint64 most)
{
  const char *text = kassa_element_get (element, path);
  gint64 number = 0;

  return text && g_ascii_string_to_signed (text, 10, 0, most, &number, NULL) ? number : 0;
}

static gboolean
read_recurrence (const KassaElement *element, KassaRecurrence *rule)
{
  const char *period = kassa_element_get (element, "period_type");
  int weekend = kassa_text_find ((const char *[]){ "none", "back", "forward", NULL },
                                 kassa_element_get (element, "weekend_adj"));
  gboolean once = g_strcmp0 (period, "once") == 0, last_day = g_strcmp0 (period, "end of month") == 0;
  int unit = once || last_day ? KASSA_UNIT_MONTH : kassa_text_find (kassa_unit_names, period);
  KassaDate start = get_date (kassa_element_find (element, "start"));

  *rule = (KassaRecurrence){ start,
                             once ? 1 : (int) get_number (element, "mult", KASSA_MIGRATION_MAX_EVERY),
                             MAX (unit, 0),
                             last_day,
                             MAX (weekend, 0),
                             once ? start : 0 };
  return unit >= 0 && start && rule->every > 0;
}

/* Sets the next date and the end. FALSE if no date is left. */
static gboolean
find_remaining (const KassaElement *element, KassaMigratedSchedule *schedule)
{
  KassaDate last = get_date (kassa_element_find (element, "last"));
  KassaDate start = get_date (kassa_element_find (element, "start"));
  KassaRecurrence *rule = &schedule->rule;
  int index = 0, remaining = (int) get_number (element, "rem-occur", G_MAXINT16);

  if (!rule->end)
    rule->end = get_date (kassa_element_find (element, "end"));
  while ((!rule->end || rule->end >= rule->start)
         && (schedule->next = kassa_recurrence_get_nominal (rule, index))
         && (schedule->next < start || kassa_recurrence_shift (rule, schedule->next) <= last))
    index++;
  if (!schedule->next || !get_number (element, "num-occur", G_MAXINT32))
    return schedule->next != 0;
  rule->end = remaining > 0 ? kassa_recurrence_get_nominal (rule, index + remaining - 1) : 0;
  return remaining > 0;
}

static void
read_schedule (Reader *self, const KassaElement *element)
{
  const char *template = kassa_element_get (element, "templ-acct");
  GArray *lines = template ? g_hash_table_lookup (self->templates, template) : NULL;
  gboolean readable = lines && lines->len > 0 && kassa_element_get (element, "id")
                      && kassa_element_find (element, "schedule/recurrence");
  int number = 0;

  for (guint i = 0; readable && i < lines->len; i++)
    readable = g_array_index (lines, KassaJournalLine, i).account != NULL;
  if (g_strcmp0 (kassa_element_get (element, "enabled"), "n") == 0)
    self->journal.migration->left[KASSA_SKIPPED_ITEM_TEMPLATE]++;
  else if (!readable)
    self->journal.migration->left[KASSA_SKIPPED_ITEM_SCHEDULE]++;
  else
    KASSA_ELEMENT_FOREACH (recurrence, element, "schedule/recurrence")
      {
        KassaMigratedSchedule schedule = {
          .automatic = g_strcmp0 (kassa_element_get (element, "autoCreate"), "y") == 0
        };

        if (!read_recurrence (recurrence, &schedule.rule))
          self->journal.migration->left[KASSA_SKIPPED_ITEM_SCHEDULE]++;
        else if (!find_remaining (element, &schedule))
          self->journal.migration->left[KASSA_SKIPPED_ITEM_TEMPLATE]++;
        else
          kassa_journal_add_schedules (&self->journal, schedule, kassa_element_get (element, "id"), number,
                                       lines);
        number++;
      }
}

static gboolean
read_budget (Reader *self, const KassaElement *element, GError **error)
{
  int n_periods = (int) get_number (element, "num-periods", MAX_PERIODS);
  KassaRecurrence rule;

  if (!read_recurrence (kassa_element_find (element, "recurrence"), &rule) || rule.unit != KASSA_UNIT_MONTH
      || rule.every != 1)
    {
      self->journal.migration->left[KASSA_SKIPPED_ITEM_BUDGET]++;
      return TRUE;
    }
  if (!kassa_journal_claim_months (&self->journal, kassa_date_get_month (rule.start), n_periods))
    return TRUE;
  KASSA_ELEMENT_FOREACH (slot, element, "slots/slot")
    {
      KassaJournalAccount *account =
          kassa_journal_find_account (&self->journal, kassa_element_get (slot, "key"));
      const char *category = account && account->role == KASSA_JOURNAL_SPENDING
                                 ? kassa_journal_use_category (&self->journal, account)
                                 : NULL;

      self->journal.migration->left[KASSA_SKIPPED_ITEM_BUDGET] += account && !category;
      for (int i = 0; category && i < n_periods && kassa_recurrence_get_nominal (&rule, i); i++)
        {
          KassaMigratedBudget budget = { category, kassa_month_add (kassa_date_get_month (rule.start), i) };
          g_autofree char *key = g_strdup_printf ("%d", i);
          const char *amount = kassa_element_get (find_slot (kassa_element_find (slot, "value"), key), "");

          if (!kassa_migration_read_amount (self->journal.migration, amount, account->currency, slot->line,
                                            &budget.assigned, error))
            return FALSE;
          budget.assigned = ABS (budget.assigned);
          g_array_append_val (self->journal.migration->budgets, budget);
        }
    }
  return TRUE;
}

static KassaDate
get_budget_start (const KassaElement *budget)
{
  return get_date (kassa_element_find (budget, "recurrence/start"));
}

/* Beside the default budget, only those of earlier months are read. */
static gboolean
read_budgets (Reader *self, const KassaElement *book, GError **error)
{
  const char *default_id = get_slot_text (
      find_slot (find_slot (kassa_element_find (book, "slots"), "options"), "Budgeting"), "Default Budget");
  const KassaElement *default_budget = NULL;

  KASSA_ELEMENT_FOREACH (budget, book, "budget")
    if (default_id && g_strcmp0 (kassa_element_get (budget, "id"), default_id) == 0)
      default_budget = budget;
  if (default_budget && !read_budget (self, default_budget, error))
    return FALSE;
  KASSA_ELEMENT_FOREACH (budget, book, "budget")
    if (default_budget && get_budget_start (budget) >= get_budget_start (default_budget))
      self->journal.migration->left[KASSA_SKIPPED_ITEM_OTHER_BUDGET] += budget != default_budget;
    else if (!read_budget (self, budget, error))
      return FALSE;
  return TRUE;
}

static void
read_price (Reader *self, const KassaElement *element)
{
  KassaMigratedRate rate = { get_currency (self, kassa_element_find (element, "commodity")),
                             get_currency (self, kassa_element_find (element, "currency")),
                             get_date (kassa_element_find (element, "time")) };

  if (rate.of && rate.in && rate.date
      && kassa_fraction_parse (kassa_element_get (element, "value"), &rate.value))
    g_array_append_val (self->journal.migration->rates, rate);
}

static gboolean
read_element (const KassaElement *element, gpointer data, GError **error)
{
  Reader *self = data;
  const KassaElement *book = element;

  while (book->parent && !g_str_equal (book->name, "book"))
    book = book->parent;
  if (!self->has_commodities)
    read_commodities (self, book);
  if (g_str_equal (element->name, "price"))
    {
      read_price (self, element);
      return TRUE;
    }
  if (!self->has_accounts)
    read_accounts (self, book);

  if (element == book)
    return read_budgets (self, book, error);
  if (g_str_equal (element->name, "transaction"))
    return read_transaction (self, element, error);
  if (g_str_equal (element->name, "schedxaction"))
    read_schedule (self, element);
  else
    self->journal.migration->left[KASSA_SKIPPED_ITEM_BUSINESS]++;
  return TRUE;
}

gboolean
kassa_gnucash_convert (KassaGnucashParseFunc parse, gpointer source, KassaStatement *statement,
                       GCancellable *cancellable, GError **error)
{
  static const char *const names[] = { "gnc-v2",       "book",        "price",    "transaction",
                                       "schedxaction", "GncInvoice",  "GncEntry", "GncCustomer",
                                       "GncVendor",    "GncEmployee", "GncJob",   NULL };
  g_autoptr (GHashTable) commodities = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) templates =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  Reader self = { .commodities = commodities, .templates = templates };

  kassa_journal_init (&self.journal, statement);

  gboolean success = parse (source, &(KassaElementHandler){ names, read_element, &self, cancellable }, error);
  if (success)
    kassa_journal_finish (&self.journal);
  kassa_journal_clear (&self.journal);
  return success;
}

static gboolean
parse_xml (gpointer bytes, const KassaElementHandler *handler, GError **error)
{
  return kassa_xml_read (bytes, handler, error);
}

static gboolean
read_xml (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  return kassa_gnucash_convert (parse_xml, bytes, statement, cancellable, error);
}

static gboolean
detect_format (GBytes *bytes)
{
  return kassa_xml_starts_with (bytes, "gnc-v2");
}

const KassaReader kassa_gnucash_reader = { .detect_bytes = detect_format, .read_bytes = read_xml };
