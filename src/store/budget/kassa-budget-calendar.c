#include "store/budget/kassa-budget-calendar.h"

#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/budget/kassa-budget-records.h"

#include <glib/gi18n.h>

/* `from` is 0 if the record has no rule. */
static KassaCalendarRule
read_rule (const KassaRecord *record)
{
  JsonObject *rule = KASSA_GET (record->fields, budget_calendar, rule);

  return (KassaCalendarRule){
    .from = KASSA_GET (rule, calendar_rule, from),
    .length = kassa_budget_parse_length (KASSA_GET (rule, calendar_rule, every),
                                         KASSA_GET (rule, calendar_rule, unit)),
    .anchor = KASSA_GET (rule, calendar_rule, anchor),
    .chosen = KASSA_GET (rule, calendar_rule, chosen),
  };
}

/* Of two rules with the same `from`, the one chosen later applies, on all devices. */
static int
compare_records (gconstpointer a, gconstpointer b)
{
  int order = read_rule (a).chosen - read_rule (b).chosen;

  return order ? order : strcmp (((const KassaRecord *) a)->id.text, ((const KassaRecord *) b)->id.text);
}

KassaCalendar *
kassa_budget_load_calendar (KassaDb *db)
{
  KassaCalendar *calendar = kassa_calendar_new (kassa_budget_get_base_payday (db));
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_BUDGET_CALENDAR);

  g_ptr_array_sort_values (records, compare_records);
  for (guint i = 0; i < records->len; i++)
    {
      KassaCalendarRule rule = read_rule (records->pdata[i]);

      if (rule.from)
        kassa_calendar_add_rule (calendar, &rule);
    }
  return calendar;
}

KassaBudgetPeriod
kassa_budget_get_period (KassaDb *db, KassaDate date)
{
  g_autoptr (KassaCalendar) calendar = kassa_budget_load_calendar (db);

  return kassa_calendar_get_period (calendar, date);
}

KassaBudgetPeriod
kassa_budget_get_monthly_period (KassaDb *db, KassaMonth month)
{
  g_autoptr (KassaCalendar) calendar = kassa_budget_load_calendar (db);
  KassaBudgetPeriod period = kassa_calendar_get_period_of_month (calendar, month);

  if (kassa_period_length_equal (period.length, KASSA_MONTHLY))
    return period;
  return (KassaBudgetPeriod){ kassa_month_first_day (month), kassa_month_last_day (month), KASSA_MONTHLY };
}

KassaDate
kassa_budget_get_calendar_change_date (KassaDb *db, KassaPeriodLength length, KassaDate anchor)
{
  g_autoptr (KassaCalendar) calendar = kassa_budget_load_calendar (db);
  KassaDate today = kassa_date_today ();
  KassaCalendarRule current = kassa_calendar_get_rule (calendar, today), rule = { 0, length, anchor };

  if (kassa_calendar_rule_equal (&current, &rule))
    return 0;
  if (!kassa_budget_get_first_entry_date (db, NULL))
    return KASSA_DATE_MIN;
  return kassa_calendar_rule_get_next_start (&rule, MAX (today, anchor));
}

/* Removes the rules whose `from` is `date` or later, apart from that of the record `kept`. */
static gboolean
clear_rules (KassaTransaction *transaction, KassaDate date, const char *kept, GError **error)
{
  g_autoptr (GPtrArray) records =
      kassa_record_load_all (kassa_transaction_get_db (transaction), KASSA_RECORD_BUDGET_CALENDAR);
  g_autoptr (JsonObject) changes = json_object_new ();

  KASSA_UNSET (changes, budget_calendar, rule);
  for (guint i = 0; i < records->len; i++)
    {
      const KassaRecord *record = records->pdata[i];

      if (read_rule (record).from >= date && g_strcmp0 (record->id.text, kept) != 0
          && !kassa_transaction_edit (transaction, record->type, record->id.text, changes, NULL, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_budget_set_calendar (KassaTransaction *transaction, KassaPeriodLength length, KassaDate anchor,
                           GError **error)
{
  if (!kassa_period_length_is_valid (length))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A period lasts 1 to 52 weeks or 1 to 12 months"));

  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaDate today = kassa_date_today (), tomorrow = kassa_date_add_days (today, 1);
  KassaDate from = kassa_budget_get_calendar_change_date (db, length, anchor);

  if (!from)
    return clear_rules (transaction, tomorrow, NULL, error);

  /* Two members who change the calendar in the same period edit one record, and so get a conflict. */
  KassaId id = kassa_budget_derive_id (
      db, KASSA_RECORD_BUDGET_CALENDAR, NULL,
      from == KASSA_DATE_MIN ? from : kassa_budget_get_period (db, today).first_day, NULL);
  g_autoptr (KassaRecord) existing = kassa_record_load (db, KASSA_RECORD_BUDGET_CALENDAR, id.text);
  KassaDate existing_from = existing ? read_rule (existing).from : 0;
  g_autoptr (JsonObject) derivation = json_object_new ();
  g_autoptr (JsonObject) entered = json_object_new ();
  JsonObject *rule = json_object_new ();

  /* A rule that has taken effect defines the periods up to `from`, so it must stay. */
  if (existing_from && existing_from <= today && existing_from < from)
    id = kassa_budget_derive_id (db, KASSA_RECORD_BUDGET_CALENDAR, id.text, from, NULL);
  KASSA_SET (rule, calendar_rule, from, from);
  KASSA_SET (rule, calendar_rule, every, length.every);
  KASSA_SET (rule, calendar_rule, unit, kassa_unit_names[length.unit]);
  KASSA_SET (rule, calendar_rule, anchor, anchor);
  KASSA_SET (rule, calendar_rule, chosen, today);
  KASSA_SET (entered, budget_calendar, rule, rule);
  return clear_rules (transaction, MIN (from, tomorrow), id.text, error)
         && kassa_transaction_upsert (transaction, KASSA_RECORD_BUDGET_CALENDAR, id.text, derivation, entered,
                                      error);
}

static KassaId
derive_settings_id (KassaDb *db)
{
  return kassa_budget_derive_id (db, KASSA_RECORD_BUDGET_SETTINGS, NULL, 0, NULL);
}

KassaBudgetOptions
kassa_budget_get_options (KassaDb *db)
{
  g_autoptr (KassaRecord) own =
      kassa_record_load (db, KASSA_RECORD_BUDGET_SETTINGS, derive_settings_id (db).text);

  if (own)
    return (KassaBudgetOptions){ KASSA_GET (own->fields, budget_settings, start),
                                 KASSA_GET (own->fields, budget_settings, to_zero) };

  g_autoptr (KassaRecord) book = kassa_budget_load_base_settings (db);
  JsonObject *fields = book ? book->fields : NULL;
  return (KassaBudgetOptions){ KASSA_GET (fields, book, budget_start), KASSA_GET (fields, book, to_zero) };
}

static JsonObject *
convert_options_to_fields (KassaBudgetOptions options)
{
  JsonObject *fields = json_object_new ();

  KASSA_SET (fields, budget_settings, start, options.start);
  KASSA_SET (fields, budget_settings, to_zero, options.to_zero);
  return fields;
}

gboolean
kassa_budget_set_options (KassaTransaction *transaction, KassaBudgetOptions options, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaBudgetOptions current = kassa_budget_get_options (db);
  g_autoptr (JsonObject) current_fields = convert_options_to_fields (current);
  g_autoptr (JsonObject) derivation = kassa_json_merge (current_fields, NULL);
  g_autoptr (JsonObject) entered = convert_options_to_fields (options);

  return (options.start == current.start && options.to_zero == current.to_zero)
         || kassa_transaction_upsert (transaction, KASSA_RECORD_BUDGET_SETTINGS, derive_settings_id (db).text,
                                      derivation, entered, error);
}

KassaCalendar *
kassa_book_load_budget_calendar (KassaBook *book)
{
  return kassa_budget_load_calendar (kassa_book_get_db (book));
}

KassaBudgetPeriod
kassa_book_get_budget_period (KassaBook *book, KassaDate date)
{
  return kassa_budget_get_period (kassa_book_get_db (book), date);
}

KassaDate
kassa_book_get_calendar_change_date (KassaBook *book, KassaPeriodLength length, KassaDate anchor)
{
  return kassa_budget_get_calendar_change_date (kassa_book_get_db (book), length, anchor);
}

KassaBudgetOptions
kassa_book_get_budget_options (KassaBook *book)
{
  return kassa_budget_get_options (kassa_book_get_db (book));
}
