#include "store/budget/kassa-budget-sheets.h"

#include "model/budget/kassa-envelope.h"
#include "model/forecast/kassa-projection.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-settings.h"
#include "store/budget/kassa-budget-inputs.h"
#include "store/budget/kassa-budget-records.h"

/* One category's state while the periods are computed in order. */
typedef struct
{
  KassaDb *db;
  const KassaBudgetInputs *inputs;
  const KassaBudgetLine *line;
  gboolean has_funds;   /* otherwise only the envelope `actual` is kept */
  guint *amount_counts; /* for each of the line's lists of amounts, how many are dated up to the period */
  gboolean has_own_amount;
  KassaInheritanceLimit limit; /* of the latest amount */
  KassaEnvelope actual;
  KassaEnvelope in_accounts; /* without the spending that came from no account */
  KassaEnvelope expected;    /* the same with the scheduled bills */
  KassaTargetCycle cycle;
  gint64 unconverted_count; /* in the period and in those that roll over into it */
} LineState;

void
kassa_budget_row_free (KassaBudgetRow *self)
{
  kassa_category_clear (&self->category);
  g_free (self);
}

void
kassa_budget_sheet_free (KassaBudgetSheet *self)
{
  g_clear_pointer (&self->rows, g_ptr_array_unref);
  g_free (self);
}

static KassaAmount
sum_assigned (LineState *state, KassaBudgetPeriod period)
{
  KassaAmount assigned = 0;

  state->has_own_amount = FALSE;
  for (guint i = 0; i < state->line->amounts->len; i++)
    {
      GArray *amounts = state->line->amounts->pdata[i];
      guint *count = &state->amount_counts[i];

      while (*count < amounts->len
             && g_array_index (amounts, KassaBudgetAmount, *count).date <= period.last_day)
        (*count)++;
      if (*count == 0)
        continue;

      const KassaBudgetAmount *amount = &g_array_index (amounts, KassaBudgetAmount, *count - 1);
      kassa_db_add (state->db, &assigned, kassa_budget_amount_get_for_period (amount, period));
      state->has_own_amount |= amount->date >= period.first_day;
    }
  return assigned;
}

static void
advance_envelope (KassaDb *db, KassaEnvelope *envelope, const KassaEnvelopeInput *input)
{
  GError *error = NULL;

  if (!kassa_envelope_advance (envelope, input, &error))
    kassa_db_take_error (db, error);
}

/* The part of `carried` that counts towards the period's target. What an open period has left will be spent,
 * so a refill cannot count on it yet. */
static KassaAmount
get_usable_carry (const LineState *state, KassaBudgetPeriod period, KassaAmount carried)
{
  return state->cycle.target.kind != KASSA_TARGET_REFILL || period.first_day <= state->inputs->today ? carried
                                                                                                     : 0;
}

static KassaAmount
compute_assigned (LineState *state, KassaBudgetPeriod period, KassaAmount carried, KassaAmount moved)
{
  const KassaCalendar *calendar = state->inputs->calendar;
  KassaAmount assigned = sum_assigned (state, period), held = get_usable_carry (state, period, carried);

  if (!state->has_own_amount)
    return kassa_target_cycle_limit_amount (&state->cycle, calendar, period, held, state->limit, assigned);
  kassa_db_add (state->db, &held, moved);
  state->limit = kassa_target_cycle_choose_limit (&state->cycle, calendar, period, held, assigned);
  return assigned;
}

static void
advance_line (LineState *state, KassaBudgetPeriod period, const KassaBudgetCell *cell)
{
  gboolean takes_money = kassa_budget_inputs_takes_money (state->inputs, state->line, period);
  KassaAmount carried = kassa_envelope_get_carry (&state->actual);

  kassa_target_cycle_begin_period (
      &state->cycle,
      takes_money ? &kassa_budget_policy_find (state->line->policies, period)->target : &(KassaTarget){ 0 },
      period, carried);

  KassaEnvelopeInput input = {
    .assigned = takes_money ? compute_assigned (state, period, carried, cell->moved) : 0,
    .moved = cell->moved,
    .spent = cell->spent,
    .rolls_over = kassa_budget_inputs_rolls_over (state->inputs, state->line, period),
    .is_open = period.last_day >= state->inputs->today,
  };

  state->unconverted_count =
      cell->unconverted_count + (state->actual.input.rolls_over ? state->unconverted_count : 0);
  advance_envelope (state->db, &state->actual, &input);
  if (!state->has_funds)
    return;
  kassa_db_add (state->db, &input.spent, -cell->spent_externally);
  advance_envelope (state->db, &state->in_accounts, &input);
  kassa_db_add (state->db, &input.spent, cell->scheduled);
  advance_envelope (state->db, &state->expected, &input);
}

static KassaAmount
compute_needed (const LineState *state, const KassaBudgetRow *row)
{
  const KassaBudgetInputs *inputs = state->inputs;
  GArray *bills = state->line->bills;
  KassaAmount held = row->moved;

  kassa_db_add (state->db, &held, get_usable_carry (state, row->period, row->carried));
  if (row->target.kind != KASSA_TARGET_SCHEDULE)
    return kassa_target_cycle_get_needed (&state->cycle, inputs->calendar, row->period, held);
  kassa_db_add (state->db, &held, -row->spent);
  return kassa_bills_get_needed ((const KassaBill *) bills->data,
                                 row->period.last_day >= inputs->today ? bills->len : 0, inputs->calendar,
                                 row->period, held);
}

/* The row borrows the strings of its category. */
static void
fill_row (const LineState *state, KassaBudgetPeriod period, const KassaBudgetCell *cell,
          const KassaCurrency *currency, KassaBudgetRow *row)
{
  *row = (KassaBudgetRow){
    .category = state->line->category,
    .orphaned = state->line->orphaned,
    .takes_money = kassa_budget_inputs_takes_money (state->inputs, state->line, period),
    .period = period,
    .currency = currency,
    .carried = state->actual.carried,
    .assigned = state->actual.input.assigned,
    .inherited = !state->has_own_amount,
    .moved = cell->moved,
    .available = state->actual.available,
    .spent = cell->spent,
    .left = state->actual.left,
    .scheduled = cell->scheduled,
    .target = state->cycle.target,
    .due = state->cycle.due,
    .funded = state->actual.available,
    .n_bookings = cell->booking_count,
    .n_foreign = state->unconverted_count,
    .missing = state->unconverted_count > 0 ? state->line->missing : (KassaMissingRate){ 0 },
  };
  kassa_db_add (state->db, &row->funded, state->cycle.paid);
  row->needed = compute_needed (state, row);
}

static void
subtract_held_money (const LineState *state, KassaBudgetFunds *funds)
{
  KassaDb *db = state->db;
  KassaAmount held = state->in_accounts.left;

  kassa_db_add (db, &held, state->in_accounts.reserved);
  kassa_db_add (db, &funds->unassigned, -held);
  kassa_db_add (db, &funds->reserved, state->actual.reserved);
  kassa_db_add (db, &funds->paid_externally, held);
  kassa_db_add (db, &funds->paid_externally, -state->actual.left);
  kassa_db_add (db, &funds->paid_externally, -state->actual.reserved);
  /* The part of a scheduled bill that its category cannot pay comes out of the unassigned money. */
  kassa_db_add (db, &funds->expected, -MAX (state->expected.left, MIN (state->in_accounts.left, 0)));
  kassa_db_add (db, &funds->expected, -state->expected.reserved);
}

/* Fills `rows` with an element for each requested period, and returns whether the line is listed. Unless
 * `sheets` is NULL, it updates their funds. */
static gboolean
compute_line (KassaDb *db, const KassaBudgetInputs *inputs, const KassaBudgetLine *line,
              const KassaCurrency *currency, KassaBudgetRow *rows, GPtrArray *sheets)
{
  g_autofree guint *amount_counts = g_new0 (guint, line->amounts->len + 1);
  LineState state = { db, inputs, line, sheets && !line->orphaned && !line->category.income, amount_counts };
  gboolean is_listed = !line->orphaned && !line->category.archived;

  for (guint i = 0; i < inputs->periods->len; i++)
    {
      KassaBudgetPeriod period = g_array_index (inputs->periods, KassaBudgetPeriod, i);

      advance_line (&state, period, &line->cells[i]);
      if (i >= inputs->first_requested)
        {
          KassaBudgetRow *row = &rows[i - inputs->first_requested];

          fill_row (&state, period, &line->cells[i], currency, row);
          is_listed |=
              i >= inputs->first_displayed && (row->available != 0 || row->n_bookings + row->n_foreign > 0);
          if (sheets && state.has_funds)
            subtract_held_money (&state,
                                 &((KassaBudgetSheet *) sheets->pdata[i - inputs->first_requested])->funds);
        }
      if (state.actual.input.rolls_over)
        kassa_target_cycle_end_period (&state.cycle, period, line->cells[i].spent);
    }
  return is_listed;
}

static void
compute_lines (KassaDb *db, const KassaBudgetInputs *inputs, GPtrArray *sheets, KassaBudgetLineFunc func,
               gpointer data)
{
  const KassaCurrency *currency = kassa_settings_get_currency (db);
  guint row_count = inputs->periods->len - inputs->first_requested;
  g_autofree KassaBudgetRow *rows = g_new (KassaBudgetRow, row_count);

  for (guint i = 0; i < inputs->lines->len; i++)
    if (compute_line (db, inputs, inputs->lines->pdata[i], currency, rows, sheets))
      func (rows, row_count, data);
}

static void
add_to_sheets (const KassaBudgetRow *rows, guint row_count, gpointer sheets)
{
  for (guint i = 0; i < row_count; i++)
    {
      KassaBudgetRow *row = g_memdup2 (&rows[i], sizeof *row);

      kassa_category_copy (&row->category, &rows[i].category);
      g_ptr_array_add (((KassaBudgetSheet *) ((GPtrArray *) sheets)->pdata[i])->rows, row);
    }
}

/* The view of everything shows the household's budget, and lists the private categories too. */
static GArray *
list_category_keys (KassaDb *db)
{
  return kassa_query_finish_ints (
      kassa_db_query (db, "SELECT key FROM names WHERE type = 'category' AND NOT deleted"));
}

void
kassa_budget_foreach_line (KassaDb *db, const KassaBudgetRequest *request, KassaBudgetLineFunc func,
                           gpointer data)
{
  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (GArray) keys = list_category_keys (db);
  KASSA_HOLD_BUDGET_VIEW (db);
  g_autoptr (KassaBudgetInputs) inputs = kassa_budget_inputs_load (db, request, keys);

  compute_lines (db, inputs, NULL, func, data);
}

static void
add_account_money (KassaDb *db, GPtrArray *accounts, KassaRates *rates, KassaBudgetSheet *sheet)
{
  KassaDate last_day = sheet->period.last_day;
  KassaAmount balance = 0;

  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];

      if (!account->off_budget
          && !kassa_rates_add (rates, &balance, kassa_account_get_balance_on (db, account, last_day),
                               account->currency->code, last_day))
        sheet->funds.missing = kassa_rates_get_missing (rates);
    }
  kassa_db_add (db, &sheet->funds.unassigned, balance);
  kassa_db_add (db, &sheet->funds.expected, balance);
}

static void
add_scheduled_money (KassaDb *db, GArray *amounts, KassaBudgetSheet *sheet)
{
  for (guint i = 0; amounts && i < amounts->len; i++)
    {
      const KassaScheduledAmount *scheduled = &g_array_index (amounts, KassaScheduledAmount, i);

      if (scheduled->date > sheet->period.last_day)
        break;
      kassa_db_add (db, &sheet->funds.expected, scheduled->amount);
      if (scheduled->date >= sheet->period.first_day && scheduled->is_income)
        kassa_db_add (db, &sheet->funds.scheduled_income, scheduled->amount);
      else if (scheduled->date >= sheet->period.first_day)
        kassa_db_add (db, &sheet->funds.scheduled_bills, -scheduled->amount);
    }
}

GPtrArray *
kassa_budget_load_sheets (KassaDb *db, const KassaBudgetRequest *request)
{
  g_return_val_if_fail (request->date >= KASSA_DATE_MIN && request->period_count > 0, NULL);

  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (GArray) keys = list_category_keys (db);
  KASSA_HOLD_BUDGET_VIEW (db);
  g_autoptr (KassaBudgetInputs) inputs = kassa_budget_inputs_load (db, request, keys);
  g_autoptr (GPtrArray) accounts = request->with_funds ? kassa_accounts_load (db) : NULL;
  g_autoptr (KassaRates) rates = kassa_rates_new (db);
  GPtrArray *sheets = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_budget_sheet_free);

  for (guint i = inputs->first_requested; i < inputs->periods->len; i++)
    {
      KassaBudgetSheet *sheet = g_new0 (KassaBudgetSheet, 1);

      sheet->period = g_array_index (inputs->periods, KassaBudgetPeriod, i);
      sheet->started = sheet->period.last_day >= inputs->start;
      sheet->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_budget_row_free);
      g_ptr_array_add (sheets, sheet);
    }
  compute_lines (db, inputs, accounts ? sheets : NULL, add_to_sheets, sheets);
  for (guint i = 0; i < sheets->len; i++)
    {
      KassaBudgetSheet *sheet = sheets->pdata[i];

      if (!accounts || inputs->first_requested + i < inputs->first_displayed)
        {
          sheet->funds = (KassaBudgetFunds){ 0 };
          continue;
        }
      add_account_money (db, accounts, rates, sheet);
      add_scheduled_money (db, inputs->scheduled, sheet);
    }
  return sheets;
}

GPtrArray *
kassa_book_load_budget_sheets (KassaBook *book, const KassaBudgetRequest *request)
{
  GPtrArray *sheets = kassa_budget_load_sheets (kassa_book_get_db (book), request);

  kassa_book_check_reads (book);
  return sheets;
}
