#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-migration-data.h"
#include "formats/apps/kassa-sheet.h"
#include "formats/common/kassa-amount-parser.h"
#include "model/kassa-error.h"
#include "model/kassa-id.h"

#include <glib/gi18n.h>

/* A group's export from Splitwise. After the fixed columns, each person has one with their net amount: what
 * they paid less their share. A row without a cost has the balances. */

#define MAX_PEOPLE 200

enum
{
  DATE,
  DESCRIPTION,
  CATEGORY,
  COST,
  CURRENCY,
  FIRST_PERSON,
};

static const char *const payment_categories[] = { "Payment",  "Zahlung",   "Paiement", "Pago", "Pagamento",
                                                  "Betaling", "Betalning", "Płatność", NULL };

typedef struct
{
  KassaStatementAccount *account;
  guint row_count;
  KassaMilli balances[MAX_PEOPLE];
} CurrencyState;

typedef struct
{
  KassaSheet sheet;
  KassaStatement *statement;
  const char *people[MAX_PEOPLE];
  int person_count;
  GHashTable *states;            /* by KassaCurrency */
  GHashTable *settlement_counts; /* how many equal ones there have been */
  const KassaCurrency *main_currency;

  /* The current row. */
  const KassaCurrency *currency;
  KassaMilli nets[MAX_PEOPLE];
  KassaStatementLine line;
} Reader;

static int
count_people (const KassaSheet *sheet)
{
  int count = 0;

  while (*kassa_csv_table_get (&sheet->table, sheet->header, FIRST_PERSON + count) != '\0')
    count++;
  return count;
}

static const char *
get_net_text (const KassaSheet *sheet, int person)
{
  const char *text = kassa_csv_table_get (&sheet->table, sheet->row, FIRST_PERSON + person);

  return *text ? text : "0";
}

/* Nets that a spreadsheet has reformatted, as in "-4,50", count too. */
static gboolean
parse_net (const char *text, KassaMilli *net)
{
  KassaParsedAmount amount;

  if (!kassa_parsed_amount_from_text (text, &amount))
    return FALSE;
  *net = kassa_parsed_amount_resolve (&amount, amount.unsure_mark);
  return TRUE;
}

/* Whether any row near the top has opposite nets. An edit may have broken the others, which read_nets() then
 * reports. */
static gboolean
has_opposite_nets (const KassaSheet *sheet)
{
  int person_count = count_people (sheet);

  for (guint row = sheet->row;
       sheet->columns[CURRENCY] == CURRENCY && person_count > 1 && row < sheet->table.rows->len; row++)
    {
      gboolean has_positive = FALSE, has_negative = FALSE, is_numeric = TRUE;

      for (int i = 0; i < person_count; i++)
        {
          const char *text = kassa_csv_table_get (&sheet->table, row, FIRST_PERSON + i);
          KassaMilli net = 0;

          is_numeric &= *text == '\0' || parse_net (text, &net);
          has_positive |= net > 0;
          has_negative |= net < 0;
        }
      if (is_numeric && has_positive == has_negative
          && *kassa_csv_table_get (&sheet->table, row, FIRST_PERSON) != '\0')
        return TRUE;
    }
  return FALSE;
}

static const KassaSheetLayout layout = {
  (const char *const[]){
      "Date|Datum|Fecha|Data",
      "Description|Beschreibung|Descripción|Descrizione|Descrição|Omschrijving|Beschrijving|Beskrivning|Opis",
      "Category|Kategorie|Catégorie|Categoría|Categoria|Categorie|Kategori|Kategoria",
      "Cost|Kosten|Coût|Coste|Costo|Custo|Kostnad|Koszt",
      "Currency|Währung|Devise|Moneda|Valuta|Moeda|Waluta", NULL },
  (1 << FIRST_PERSON) - 1,
  0,
  DATE,
  .check_first_row = has_opposite_nets,
};

static CurrencyState *
select_currency (Reader *self)
{
  self->currency =
      kassa_migration_find_currency (kassa_sheet_get (&self->sheet, CURRENCY), KASSA_CURRENCY_MAX_DIGITS);

  CurrencyState *state = g_hash_table_lookup (self->states, self->currency);
  if (!state)
    g_hash_table_insert (self->states, (gpointer) self->currency, state = g_new0 (CurrencyState, 1));
  return state;
}

static void
find_main_currency (Reader *self)
{
  guint max_count = 0;

  while (kassa_sheet_next (&self->sheet))
    if (++select_currency (self)->row_count > max_count)
      {
        max_count++;
        self->main_currency = self->currency;
      }
}

/* A booking without an account is in the book's currency, so each other currency needs an account. */
static KassaStatementAccount *
use_account (Reader *self, CurrencyState *state)
{
  if (!state->account)
    {
      g_autofree char *name = g_strconcat ("Splitwise ", kassa_currency_get_name (self->currency), NULL);

      state->account = kassa_migration_add_account (self->statement, name, NULL, NULL);
      state->account->currency = self->currency;
      state->account->kind = KASSA_ACCOUNT_CASH;
      state->account->migrated->outside = self->currency == self->main_currency;
    }
  return state->account;
}

static void
add_settlement (Reader *self, int from, int to, KassaMilli amount)
{
  char *key = g_strdup_printf ("%d %" G_GINT64_FORMAT " %s\n%s\n%s", self->line.date, amount,
                               self->currency->code, self->people[from], self->people[to]);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->settlement_counts, key)) + 1;
  g_autofree char *suffix = g_strdup_printf ("%u", count);
  KassaId id = kassa_id_derive ("moved settlement", key, suffix, NULL);
  KassaMigratedSettlement settlement = { kassa_statement_keep (self->statement, id.text,
                                                               KASSA_MAX_NAME_LENGTH),
                                         self->people[from],
                                         self->people[to],
                                         self->line.date,
                                         amount,
                                         self->currency };

  g_hash_table_insert (self->settlement_counts, key, GUINT_TO_POINTER (count));
  g_array_append_val (self->statement->migration->settlements, settlement);
}

/* Takes from the negative nets what `creditor` is owed, and returns those shares, with capacity for one more.
 */
static KassaMigratedShares *
collect_debts (Reader *self, int creditor, gboolean is_payment, int sign)
{
  KassaMigratedShares *shares = g_malloc0 (sizeof *shares + self->person_count * sizeof *shares->shares);

  g_ptr_array_add (self->statement->parts, shares);
  shares->payer = self->people[creditor];
  for (int i = 0; i < self->person_count && self->nets[creditor] > 0; i++)
    if (self->nets[i] < 0)
      {
        KassaMilli debt = MIN (-self->nets[i], self->nets[creditor]);

        self->nets[i] += debt;
        self->nets[creditor] -= debt;
        shares->shares[shares->n_shares++] = (KassaMigratedShare){ self->people[i], -sign * debt };
        if (is_payment)
          add_settlement (self, sign > 0 ? creditor : i, sign > 0 ? i : creditor, debt);
      }
  return shares;
}

/* Each person with a positive net gets a booking. The file does not say how several divide their own shares,
 * so those are equal. `sign` is -1 for a refund, whose nets are inverted. */
static void
add_expenses (Reader *self, CurrencyState *state, KassaMilli cost, int sign)
{
  KassaMilli own_shares = cost;
  int payer_count = 0;

  for (int i = 0; i < self->person_count; i++)
    if (self->nets[i] > 0)
      {
        own_shares -= self->nets[i];
        payer_count++;
      }

  gboolean is_payer_unknown = payer_count == 0;
  self->statement->migration->left[KASSA_SKIPPED_ITEM_UNKNOWN_PAYER] += is_payer_unknown;
  self->line.category =
      kassa_migration_use_category (self->statement, NULL, kassa_sheet_get (&self->sheet, CATEGORY), FALSE);
  for (int i = 0; i < self->person_count; i++)
    if (self->nets[i] > 0 || (is_payer_unknown && i == 0))
      {
        KassaStatementLine line = self->line;
        KassaMilli own_share = 0, net = self->nets[i];
        KassaMigratedShares *shares = collect_debts (self, i, FALSE, sign);

        kassa_fraction_scale ((KassaFraction){ 1, MAX (payer_count, 1) }, own_shares, self->currency,
                              &own_share, NULL);
        own_shares -= own_share;
        payer_count--;
        if (own_share != 0)
          shares->shares[shares->n_shares++] = (KassaMigratedShare){ self->people[i], -sign * own_share };
        line.amount = -sign * (net + own_share);
        line.shares = shares;
        g_array_append_val (use_account (self, state)->lines, line);
      }
}

static gboolean
read_nets (Reader *self, GError **error)
{
  KassaMilli total = 0, magnitude = 0;

  for (int i = 0; i < self->person_count; i++)
    if (!kassa_migration_read_amount (self->statement->migration, get_net_text (&self->sheet, i),
                                      self->currency, self->line.line, &self->nets[i], error)
        || !kassa_amount_add (&magnitude, ABS (self->nets[i]), error)
        || !kassa_amount_add (&total, self->nets[i], error))
      return FALSE;
  return total == 0
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: the people’s amounts do not add up to zero"),
                        self->line.line);
}

static gboolean
read_row (Reader *self, GError **error)
{
  KassaSheet *sheet = &self->sheet;
  CurrencyState *state = select_currency (self);
  KassaMilli cost;

  self->line = (KassaStatementLine){ .line = kassa_sheet_get_line (sheet),
                                     .payee = kassa_sheet_keep_name (sheet, DESCRIPTION) };
  if (g_str_has_prefix (self->currency->code, "XXX"))
    return kassa_sheet_fail_cell (sheet, CURRENCY, error);
  if (!read_nets (self, error))
    return FALSE;
  if (*kassa_sheet_get (sheet, COST) == '\0')
    {
      for (int i = 0; i < self->person_count; i++)
        self->statement->migration->left[KASSA_SKIPPED_ITEM_STATED_BALANCE] +=
            state->balances[i] != self->nets[i];
      return TRUE;
    }
  if (!kassa_sheet_read_date (sheet, DATE, &self->line.date, error)
      || !kassa_migration_read_amount (self->statement->migration, kassa_sheet_get (sheet, COST),
                                       self->currency, self->line.line, &cost, error))
    return FALSE;

  int sign = cost < 0 ? -1 : 1;
  for (int i = 0; i < self->person_count; i++)
    {
      if (!kassa_amount_add (&state->balances[i], self->nets[i], error))
        return FALSE;
      self->nets[i] *= sign;
    }
  if (kassa_text_find (payment_categories, kassa_sheet_get (sheet, CATEGORY)) < 0
      && !kassa_sheet_says (sheet, DESCRIPTION, "Settle all balances"))
    add_expenses (self, state, ABS (cost), sign);
  else
    for (int i = 0; i < self->person_count; i++)
      if (self->nets[i] > 0)
        collect_debts (self, i, TRUE, sign);
  return TRUE;
}

static gboolean
read_people (Reader *self, GError **error)
{
  g_autoptr (GHashTable) folded_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  self->person_count = count_people (&self->sheet);
  if (self->person_count > MAX_PEOPLE)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("The file has too many people; the limit is %d"),
                       MAX_PEOPLE);
  for (int i = 0; i < self->person_count; i++)
    {
      const char *title = kassa_csv_table_get (&self->sheet.table, self->sheet.header, FIRST_PERSON + i);

      self->people[i] = kassa_statement_store_trimmed (self->statement, title, KASSA_MAX_NAME_LENGTH);
      if (!self->people[i] || !g_hash_table_add (folded_names, kassa_text_fold (self->people[i])))
        return kassa_fail (error, KASSA_ERROR_INVALID,
                           _ ("Each person needs a name of their own, but the header repeats “%s”"), title);
    }
  return TRUE;
}

static gboolean
read_group (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
            GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) states = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) settlement_counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reader self = { .statement = statement, .states = states, .settlement_counts = settlement_counts };
  KassaMigration *migration = kassa_migration_begin (statement);
  gboolean success = kassa_sheet_open (&self.sheet, &layout, text, options, statement, report, error)
                     && read_people (&self, error);

  if (success)
    find_main_currency (&self);
  migration->currency = self.main_currency;
  while (success && kassa_sheet_next (&self.sheet))
    success = !g_cancellable_set_error_if_cancelled (cancellable, error) && read_row (&self, error);
  kassa_sheet_clear (&self.sheet);
  return success;
}

static gboolean
detect_format (const char *text)
{
  return kassa_sheet_recognise (&layout, text);
}

const KassaReader kassa_splitwise_reader = { detect_format, read_group };
