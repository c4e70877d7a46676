#include "store/schedules/kassa-scheduled-amounts.h"

#include "store/accounts/kassa-rates.h"
#include "store/book/kassa-book-private.h"
#include "store/bookings/kassa-postings.h"

/* An amount of a schedule with the columns that `parts` has for a booking. */
typedef struct
{
  const char *account, *peer, *category;
  KassaAmount amount;
} Part;

typedef struct
{
  KassaDb *db;
  KassaRates *rates;
  KassaDate from;
  GArray *amounts;
} Collector;

static void
add_part (const Collector *collector, const KassaSchedulePlan *plan, Part part)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      collector->db,
      "SELECT (SELECT currency FROM names WHERE key = account), " KASSA_SQL_IS_INCOME (
          "amount > 0") " FROM (SELECT ? AS account, ? AS peer, ? AS category, ? AS amount) WHERE " KASSA_SQL_IN_BUDGET,
      DB_KEY (part.account), DB_KEY (part.peer), DB_KEY (part.category), DB_INT (part.amount));

  if (!kassa_query_next (query))
    return;

  KassaScheduledAmount element = { .category = kassa_id_get_key (part.category),
                                   .schedule = plan->record->id,
                                   .is_income = kassa_query_int (query, 1),
                                   .interval_days = kassa_recurrence_get_interval_days (&plan->rule) };

  if (plan->rule.unit == KASSA_UNIT_MONTH || plan->rule.unit == KASSA_UNIT_YEAR)
    element.interval_months = plan->rule.every * (plan->rule.unit == KASSA_UNIT_YEAR ? 12 : 1);
  for (guint i = 0; i < plan->dates->len; i++)
    {
      element.date = g_array_index (plan->dates, KassaDate, i);
      element.previous_date = i > 0 ? g_array_index (plan->dates, KassaDate, i - 1)
                                    : kassa_date_add_days (element.date, -element.interval_days);
      element.amount = 0;
      if (element.date >= collector->from
          && kassa_rates_add (collector->rates, &element.amount, part.amount, kassa_query_text (query, 0),
                              element.date))
        g_array_append_val (collector->amounts, element);
    }
}

static void
add_plan (const Collector *collector, const KassaSchedulePlan *plan)
{
  KassaBooking booking = kassa_booking_view (plan->record->fields);

  for (guint i = 0; i < kassa_json_array_length (booking.splits); i++)
    {
      JsonObject *split = json_array_get_object_element (booking.splits, i);

      add_part (collector, plan,
                (Part){ booking.sides[0].account, KASSA_GET (split, split, account),
                        KASSA_GET (split, split, category), KASSA_GET (split, split, amount) });
    }
  for (int i = booking.splits != NULL; i < booking.n_sides; i++)
    add_part (collector, plan,
              (Part){ booking.sides[i].account,
                      i > 0 ? booking.sides[0].account : kassa_booking_get_peer (&booking, 0),
                      booking.sides[i].category, booking.sides[i].amount });
}

static int
compare_by_date (gconstpointer first, gconstpointer second)
{
  return ((const KassaScheduledAmount *) first)->date - ((const KassaScheduledAmount *) second)->date;
}

GArray *
kassa_schedule_plans_list_amounts (KassaDb *db, const GPtrArray *plans, KassaDate from)
{
  g_autoptr (KassaRates) rates = kassa_rates_new (db);
  Collector collector = { db, rates, from, g_array_new (FALSE, FALSE, sizeof (KassaScheduledAmount)) };

  for (guint i = 0; i < plans->len; i++)
    add_plan (&collector, plans->pdata[i]);
  g_array_sort (collector.amounts, compare_by_date);
  return collector.amounts;
}

GArray *
kassa_scheduled_amounts_load (KassaDb *db, KassaDate from, KassaDate until)
{
  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (GPtrArray) plans = kassa_schedule_plans_load (db, until);

  return kassa_schedule_plans_list_amounts (db, plans, from);
}

GArray *
kassa_book_load_scheduled_amounts (KassaBook *book, KassaDate from, KassaDate until)
{
  return kassa_scheduled_amounts_load (kassa_book_get_db (book), from, until);
}
