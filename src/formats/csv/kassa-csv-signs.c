#include "formats/common/kassa-merchant-data.h"
#include "formats/common/kassa-words-private.h"
#include "formats/csv/kassa-csv-private.h"
#include "model/kassa-account-number.h"

#include <glib/gi18n.h>

/* Decides whether an amount without a minus is money in or, as on many cards' statements, money out. */

#define MIN_ROWS_TO_DOUBT_INCOME 3
#define MAX_VOTING_ROWS 300
/* A month in which a card has only payments and refunds has no more of them. */
#define MAX_CREDIT_ROWS 4

/* The rows whose sign, read as written, agrees or disagrees with other evidence. */
typedef struct
{
  guint n_rows, n_agreeing, n_contrary;
} Votes;

static void
negate_amounts (GArray *entries, gboolean balances_too)
{
  KASSA_CSV_FOREACH (entry, entries)
    {
      entry->amount *= -1;
      entry->balance *= balances_too ? -1 : 1;
    }
}

/* Whether a card terminal wrote the text: with a processor's prefix, or padded up to a region's code. */
static gboolean
is_card_descriptor (const char *text)
{
  static GRegex *regex;

  return kassa_words_match_pattern (
      &regex, "^(TST|SQ|SUMUP|SumUp|IZ|ZTL|Zettle_|CCV) *\\*|^AplPay |[A-Z0-9] {3,}[A-Z]{2}$", text);
}

static gboolean
is_shop (const KassaCsv *self, const KassaCsvEntry *entry)
{
  g_autofree char *payee = kassa_csv_dup_payee (self, entry);

  return kassa_merchant_is_known (payee)
         || is_card_descriptor (kassa_csv_get (self, entry->row, KASSA_COLUMN_TEXT))
         || kassa_csv_entry_has_words (self, entry, KASSA_WORDS_MONEY_OUT);
}

static int
get_sign_by_words (const KassaCsv *self, const KassaCsvEntry *entry)
{
  if (kassa_csv_entry_has_words (self, entry, KASSA_WORDS_CARD_PAYOFF))
    return 1;

  int sign = kassa_csv_get_sign_by_type (self, entry);
  if (sign != 0)
    return sign;
  return kassa_csv_entry_has_words (self, entry, KASSA_WORDS_MONEY_IN) ? 1 : -is_shop (self, entry);
}

static guint
count_sign (GArray *entries, int sign)
{
  guint count = 0;

  KASSA_CSV_FOREACH (entry, entries)
    count += sign * entry->amount > 0;
  return count;
}

static int
get_sign_by_payee (const KassaCsv *self, const KassaCsvEntry *entry)
{
  const KassaBookEvidence *evidence = &self->options->evidence;
  g_autofree char *payee = evidence->get_payee_sign ? kassa_csv_dup_payee (self, entry) : NULL;

  return payee ? evidence->get_payee_sign (payee, evidence->data) : 0;
}

/* A landlord receives rent. */
static int
get_sign_without_rent (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return entry->amount > 0 && kassa_csv_entry_has_words (self, entry, KASSA_WORDS_RENT)
             ? 0
             : get_sign_by_words (self, entry);
}

/* A seller receives a "charge". */
static int
get_sign_by_unambiguous_type (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return kassa_csv_entry_has_words (self, entry, KASSA_WORDS_SALE) ? 0
                                                                   : kassa_csv_get_sign_by_type (self, entry);
}

/* On a card, a payment is money in. */
static int
get_sign_on_card (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return kassa_csv_entry_has_words (self, entry, KASSA_WORDS_PAYMENT)
                 && !kassa_csv_entry_has_words (self, entry, KASSA_WORDS_CARD_PURCHASE)
             ? 1
             : get_sign_by_words (self, entry);
}

static Votes
count_votes (const KassaCsv *self, GArray *entries, int (*get_sign) (const KassaCsv *, const KassaCsvEntry *))
{
  Votes votes = { 0 };

  for (guint i = 0; i < entries->len; i += entries->len / MAX_VOTING_ROWS + 1)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);
      int vote = get_sign (self, entry) * CLAMP (entry->amount, -1, 1);

      votes.n_rows++;
      votes.n_agreeing += vote > 0;
      votes.n_contrary += vote < 0;
    }
  return votes;
}

static int
get_sign_by_words_or_payee (const KassaCsv *self, const KassaCsvEntry *entry)
{
  int sign = get_sign_by_words (self, entry);

  return sign != 0 ? sign : get_sign_by_payee (self, entry);
}

/* Whether each of the sampled rows has evidence of its own for the sign that it has. */
static gboolean
all_signs_have_evidence (const KassaCsv *self, GArray *entries)
{
  for (guint i = 0; i < entries->len; i += entries->len / MAX_VOTING_ROWS + 1)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);

      if (entry->amount != 0 && get_sign_by_words_or_payee (self, entry) * entry->amount <= 0)
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_positive_payoff (const KassaCsv *self, GArray *entries)
{
  for (guint i = 0; i < MIN (entries->len, MAX_VOTING_ROWS); i++)
    if (kassa_csv_get_entry (entries, i)->amount > 0
        && kassa_csv_entry_has_words (self, kassa_csv_get_entry (entries, i), KASSA_WORDS_CARD_PAYOFF))
      return TRUE;
  return FALSE;
}

/* A card's statement may show purchases as money in, and the payment that settles them as money out. */
static gboolean
is_inverted_card (KassaCsv *self, GArray *entries, KassaStatementAccount *account)
{
  if (count_sign (entries, 1) < MAX (count_sign (entries, -1), 1) || has_positive_payoff (self, entries))
    return FALSE;

  Votes votes = count_votes (self, entries, get_sign_by_words);
  KASSA_CSV_FOREACH (entry, entries)
    if (entry->amount < 0 && votes.n_agreeing < MAX (votes.n_contrary, 1)
        && kassa_csv_entry_has_words (self, entry, KASSA_WORDS_CARD_PAYOFF))
      {
        kassa_warn (self->statement->warnings,
                    _ ("Line %u pays off a card, so it was read as money in and the purchases as money out"),
                    kassa_csv_get_line (self, entry->row));
        account->kind = KASSA_ACCOUNT_CARD;
        return TRUE;
      }
  return FALSE;
}

static gboolean
has_only_negative_payments (const KassaCsv *self, GArray *entries)
{
  KASSA_CSV_FOREACH (entry, entries)
    if (entry->amount < 0 && !kassa_csv_entry_has_words (self, entry, KASSA_WORDS_PAYMENT))
      return FALSE;
  return count_sign (entries, -1) > 0;
}

/* Money comes in from few payers. On an inverted card it comes from many, and a refund goes out to one of
 * them. */
static gboolean
has_payees_like_card (const KassaCsv *self, GArray *entries, gboolean balance_fits)
{
  g_autoptr (GHashTable) payers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_rows = MIN (entries->len, MAX_VOTING_ROWS);

  for (guint i = 0; i < n_rows; i++)
    if (kassa_csv_get_entry (entries, i)->amount > 0)
      g_hash_table_add (payers, kassa_csv_dup_payee (self, kassa_csv_get_entry (entries, i)));
  for (guint i = 0; i < n_rows && g_hash_table_size (payers) > 1 && !balance_fits; i++)
    {
      g_autofree char *payee = kassa_csv_dup_payee (self, kassa_csv_get_entry (entries, i));

      if (kassa_csv_get_entry (entries, i)->amount < 0 && g_hash_table_contains (payers, payee))
        return TRUE;
    }
  return g_hash_table_size (payers) >= MIN_ROWS_TO_DOUBT_INCOME
         && 4 * g_hash_table_size (payers) > 3 * n_rows;
}

/* Whether the positive amounts have `n_shops` distinct shops as payees, and each negative one is a payment,
 * an income, a statement credit or a refund from a payee of a positive one. A seller who is paid by
 * marketplaces has other negative amounts. */
static gboolean
has_positive_purchases (const KassaCsv *self, GArray *entries, guint n_shops)
{
  g_autoptr (GHashTable) shops = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) payees = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_rows = MIN (entries->len, MAX_VOTING_ROWS);

  for (guint i = 0; i < n_rows; i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);

      if (entry->amount > 0)
        g_hash_table_add (payees, kassa_csv_dup_payee (self, entry));
      if (entry->amount > 0 && get_sign_by_words (self, entry) < 0 && is_shop (self, entry))
        g_hash_table_add (shops, kassa_csv_dup_payee (self, entry));
    }
  for (guint i = 0; i < n_rows; i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);
      g_autofree char *payee = entry->amount < 0 ? kassa_csv_dup_payee (self, entry) : NULL;

      if (payee && get_sign_on_card (self, entry) <= 0 && !g_hash_table_contains (payees, payee)
          && !kassa_csv_entry_has_words (self, entry, KASSA_WORDS_STATEMENT_CREDIT))
        return FALSE;
    }
  return g_hash_table_size (shops) >= n_shops;
}

/* Whether a salary is negative, and at least three shops have positive amounts. */
static gboolean
has_negative_salary (const KassaCsv *self, GArray *entries)
{
  g_autoptr (GHashTable) shops = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gboolean has_salary = FALSE;

  for (guint i = 0; i < MIN (entries->len, MAX_VOTING_ROWS); i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);

      if (entry->amount > 0 && is_shop (self, entry))
        g_hash_table_add (shops, kassa_csv_dup_payee (self, entry));
      has_salary |= entry->amount < 0 && kassa_csv_entry_has_words (self, entry, KASSA_WORDS_SALARY);
    }
  return has_salary && g_hash_table_size (shops) >= MIN_ROWS_TO_DOUBT_INCOME;
}

/* Whether every row names a purchase or a bill, so that none can be an income. */
static gboolean
has_only_spending (const KassaCsv *self, GArray *entries)
{
  KASSA_CSV_FOREACH (entry, entries)
    if (entries->len > MAX_VOTING_ROWS || get_sign_by_words (self, entry) >= 0
        || kassa_csv_entry_has_words (self, entry, KASSA_WORDS_RENT))
      return FALSE;
  return has_positive_purchases (self, entries, MIN_ROWS_TO_DOUBT_INCOME + 1);
}

/* A card's statement has no account numbers of other parties. */
static gboolean
has_counterparty_ibans (const KassaCsv *self, GArray *entries)
{
  for (guint i = 0; i < MIN (entries->len, MAX_VOTING_ROWS); i++)
    for (int column = 0; kassa_csv_get_entry (entries, i)->amount > 0 && column < self->n_columns; column++)
      if (self->roles[column] == KASSA_COLUMN_NONE
          && kassa_number_is_iban (
              kassa_csv_table_get (&self->table, kassa_csv_get_entry (entries, i)->row, column)))
        return TRUE;
  return FALSE;
}

/* As in "4500********4410" or "XXXX-XXXXXX-31013". */
static gboolean
is_masked_card_number (const char *text)
{
  guint n_characters = 0;

  for (const char *p = text; *p != '\0'; p++)
    n_characters += strchr (G_CSET_DIGITS "*Xx", *p) != NULL;
  return text[strspn (text, G_CSET_DIGITS "*Xx -'")] == '\0' && strpbrk (text, "*Xx")
         && (n_characters == 15 || n_characters == 16);
}

/* Whether a heading is one that only cards have, or a column has a card's number in every row. */
static gboolean
has_card_columns (const KassaCsv *self, GArray *entries)
{
  for (int column = 0; column < self->n_columns; column++)
    {
      guint i = 0;

      while (i < entries->len
             && is_masked_card_number (
                 kassa_csv_table_get (&self->table, kassa_csv_get_entry (entries, i)->row, column)))
        i++;
      if (i == entries->len)
        return TRUE;
    }
  return self->columns[KASSA_COLUMN_BALANCE] < 0 && kassa_csv_find_title (self, KASSA_WORDS_CARD_DETAIL) >= 0;
}

static gboolean
is_card_statement (const KassaCsv *self, GArray *entries, const KassaStatementAccount *account)
{
  const KassaBookEvidence *book = &self->options->evidence;

  return account->kind == KASSA_ACCOUNT_CARD
         || (book->has_account && book->account_kind == KASSA_ACCOUNT_CARD)
         || has_card_columns (self, entries);
}

static KassaUnsigned
warn_about_purchases (KassaCsv *self)
{
  kassa_warn (self->statement->warnings,
              _ ("The positive amounts are purchases, so they were read as money out"));
  return KASSA_UNSIGNED_OUT;
}

/* Whether the amounts alone look like a card's: purchases from different payees, and a payment that is larger
 * than each. Cards with a running balance of what is owed write English. */
static gboolean
may_be_card_without_words (const KassaCsv *self, GArray *entries, gboolean balance_fits)
{
  KassaMilli highest = 0, lowest = 0;
  g_autoptr (GHashTable) payers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (has_counterparty_ibans (self, entries) || self->has_securities)
    return FALSE;
  for (guint i = 0; i < MIN (entries->len, MAX_VOTING_ROWS); i++)
    {
      const KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);

      highest = MAX (highest, entry->amount);
      lowest = MIN (lowest, entry->amount);
      if (entry->amount > 0)
        g_hash_table_add (payers, kassa_csv_dup_payee (self, entry));
    }
  if (!balance_fits)
    return g_hash_table_size (payers) > 1 && -lowest > highest;
  return g_hash_table_size (payers) >= MIN_ROWS_TO_DOUBT_INCOME
         && kassa_csv_title_has_words (self, self->columns[KASSA_COLUMN_BALANCE],
                                       KASSA_WORDS_ENGLISH_BALANCE);
}

/* For entries of which most are positive. */
static KassaUnsigned
weigh_evidence (KassaCsv *self, GArray *entries, const KassaStatementAccount *account, gboolean balance_fits)
{
  const KassaBookEvidence *book = &self->options->evidence;
  gboolean is_card = is_card_statement (self, entries, account);
  gboolean has_both_signs = count_sign (entries, -1) > 0;
  Votes words = count_votes (self, entries, is_card ? get_sign_on_card : get_sign_by_words);
  if (!is_card && has_both_signs && words.n_agreeing > 1)
    words = count_votes (self, entries, get_sign_without_rent);

  Votes payees = count_votes (self, entries, get_sign_by_payee);
  guint n_agreeing = words.n_agreeing + payees.n_agreeing, n_contrary = words.n_contrary + payees.n_contrary;

  if (self->header >= 0
      && kassa_words_match (KASSA_WORDS_COST, kassa_csv_get (self, self->header, KASSA_COLUMN_AMOUNT)))
    return words.n_agreeing == 0 ? KASSA_UNSIGNED_OUT : KASSA_UNSIGNED_AUTO;
  /* One or two amounts from known shops could be refunds. */
  if (payees.n_contrary >= MIN_ROWS_TO_DOUBT_INCOME && n_agreeing == 0 && !balance_fits)
    {
      kassa_warn (
          self->statement->warnings,
          _ ("The amounts without a sign were read as money out, because you usually pay those payees"));
      return KASSA_UNSIGNED_OUT;
    }
  if (!has_both_signs && !balance_fits && !is_card && kassa_csv_has_mixed_types (self, entries))
    return KASSA_UNSIGNED_AUTO;
  /* In a file with one sign, a salary says nothing about the other rows. */
  if (n_agreeing > 4 * n_contrary
      && (has_both_signs
          || (words.n_contrary == 0 && 2 * MAX (words.n_agreeing, payees.n_agreeing) > words.n_rows
              && (balance_fits || all_signs_have_evidence (self, entries)))))
    return KASSA_UNSIGNED_IN;
  /* Only a card's statement can have one sign throughout and yet be known to hold no income. */
  if (((has_both_signs ? n_contrary > 2 * n_agreeing : is_card && n_agreeing == 0)
       && (has_positive_purchases (self, entries, is_card ? 2 : MIN_ROWS_TO_DOUBT_INCOME)
           || (is_card && n_agreeing == 0 && has_only_negative_payments (self, entries))))
      || (n_agreeing == 0 && !balance_fits
          && (has_both_signs ? has_negative_salary (self, self->entries)
                             : has_only_spending (self, entries))))
    {
      /* That row would become money out with the purchases. */
      if (has_positive_payoff (self, entries))
        return KASSA_UNSIGNED_AUTO;
      return warn_about_purchases (self);
    }
  if (has_both_signs && !is_card && words.n_contrary <= words.n_agreeing
      && (self->has_securities || has_counterparty_ibans (self, entries)))
    return KASSA_UNSIGNED_IN;
  if (is_card || (!balance_fits && has_only_negative_payments (self, entries))
      || (n_agreeing == 0 && has_payees_like_card (self, entries, balance_fits)))
    return KASSA_UNSIGNED_AUTO;
  if (n_agreeing == 0 && may_be_card_without_words (self, entries, balance_fits))
    return KASSA_UNSIGNED_AUTO;
  /* A balance may as well be what a card owes, if it has no heading or the rows read like purchases. */
  if (balance_fits && self->header >= 0 && words.n_contrary <= words.n_agreeing + 1)
    return KASSA_UNSIGNED_IN;
  return words.n_contrary == 0
                 && (count_sign (entries, 1) < (has_both_signs ? MIN_ROWS_TO_DOUBT_INCOME : 2u)
                     || (book->has_account && book->account_kind == KASSA_ACCOUNT_SAVINGS))
             ? KASSA_UNSIGNED_IN
             : KASSA_UNSIGNED_AUTO;
}

/* Whether, as written, a payee first pays in and then is paid less, as with a purchase and its refund
 * inverted. */
static gboolean
has_inverted_refund (const KassaCsv *self, GArray *entries)
{
  g_autoptr (GHashTable) received = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (3 * count_sign (entries, 1) < entries->len)
    return FALSE;
  for (guint i = 0; i < MIN (entries->len, MAX_VOTING_ROWS); i++)
    {
      KassaCsvEntry *entry = kassa_csv_get_entry (entries, i);
      g_autofree char *payee = kassa_csv_dup_payee (self, entry);
      const KassaCsvEntry *earlier = g_hash_table_lookup (received, payee);

      if (entry->amount > 0)
        g_hash_table_insert (received, g_steal_pointer (&payee), entry);
      else if (earlier && earlier->amount > -entry->amount)
        return TRUE;
    }
  return FALSE;
}

/* Whether the largest negative amount could be what pays off a card. */
static gboolean
has_card_payment (const KassaCsv *self, GArray *entries, const KassaStatementAccount *account)
{
  const KassaCsvEntry *lowest = kassa_csv_get_entry (entries, 0);

  KASSA_CSV_FOREACH (entry, entries)
    if (entry->amount < lowest->amount)
      lowest = entry;
  return account->kind == KASSA_ACCOUNT_CARD || kassa_csv_entry_has_words (self, lowest, KASSA_WORDS_PAYMENT);
}

/* Whether each negative amount is a refund, an income or a payment, no row's words support its sign, and the
 * positive amounts are purchases. A seller's file also has fees. */
static gboolean
has_inverted_words (const KassaCsv *self, GArray *entries, const KassaStatementAccount *account)
{
  guint n_named = 0, n_negative = count_sign (entries, -1);

  if (n_negative == 0 || n_negative == entries->len || entries->len > MAX_VOTING_ROWS
      || (n_negative > MAX_CREDIT_ROWS && 2 * n_negative > entries->len) || self->has_securities
      || kassa_csv_find_title (self, KASSA_WORDS_NET) >= 0 || self->columns[KASSA_COLUMN_FEE] >= 0
      || has_counterparty_ibans (self, entries))
    return FALSE;

  gboolean is_card = is_card_statement (self, entries, account);
  Votes votes = count_votes (self, entries, get_sign_by_words);

  if (votes.n_agreeing > 0)
    return FALSE;
  KASSA_CSV_FOREACH (entry, entries)
    n_named += entry->amount < 0 && get_sign_by_words (self, entry) > 0;

  guint n_purchases = votes.n_contrary - n_named;

  /* Types that contradict every sign need no shops. */
  if (count_votes (self, entries, get_sign_by_unambiguous_type).n_contrary == entries->len)
    return TRUE;
  return (n_named > 0 || n_purchases > 1) && (is_card || n_purchases > 0)
         && has_positive_purchases (self, entries,
                                    is_card       ? 0
                                    : n_named > 0 ? 1
                                                  : 2);
}

/* Whether the few negative amounts are mostly named as money in, with no evidence for any sign as written. */
static gboolean
has_only_credits (const KassaCsv *self, GArray *entries, const KassaStatementAccount *account)
{
  guint n_negative = count_sign (entries, -1);

  if (n_negative == 0 || n_negative > MAX_CREDIT_ROWS
      || count_votes (self, entries, get_sign_by_payee).n_agreeing > 0)
    return FALSE;

  Votes votes = count_votes (
      self, entries, is_card_statement (self, entries, account) ? get_sign_on_card : get_sign_by_words);

  return votes.n_agreeing == 0 && 2 * votes.n_contrary >= n_negative;
}

/* One amount of each sign is no majority. Without other evidence, they may be a card's purchase and payment.
 * Semicolons are from continental Europe, where few cards' purchases are positive. */
static gboolean
is_pair_without_evidence (const KassaCsv *self, GArray *entries, const KassaStatementAccount *account)
{
  const KassaBookEvidence *book = &self->options->evidence;

  return self->entries->len == 2 && count_sign (entries, 1) == 1 && count_sign (entries, -1) == 1
         && kassa_csv_is_inferred (self) && self->debit_account_column < 0 && self->table.separator != ';'
         && !kassa_csv_has_net_amounts (self) && self->columns[KASSA_COLUMN_BALANCE] < 0
         && !account->closing.known && !kassa_number_is_iban (account->number ? account->number : "")
         && !book->has_account && !has_counterparty_ibans (self, entries)
         && count_votes (self, entries, get_sign_by_payee).n_agreeing == 0;
}

static KassaUnsigned
infer_meaning (KassaCsv *self, GArray *entries, KassaStatementAccount *account, gboolean balance_fits)
{
  if (is_inverted_card (self, entries, account))
    return KASSA_UNSIGNED_OUT;
  if (!balance_fits && entries->len == self->entries->len && has_inverted_words (self, entries, account))
    return warn_about_purchases (self);
  /* One file's accounts spell their signs alike. */
  if (count_sign (entries, 1) > count_sign (entries, -1)
      && (entries->len == self->entries->len
          || count_sign (self->entries, 1) > count_sign (self->entries, -1)))
    return weigh_evidence (self, entries, account, balance_fits);

  if (!balance_fits && entries->len == self->entries->len && has_only_credits (self, entries, account))
    return KASSA_UNSIGNED_AUTO;

  guint n_in = count_sign (entries, 1);

  /* A business pays salaries, which reads as evidence to the contrary. */
  if (n_in == 0 || (balance_fits && 4 * n_in <= entries->len))
    return KASSA_UNSIGNED_IN;

  /* A household pays more often than it is paid, so this is the usual case unless the words say otherwise. */
  Votes words = count_votes (self, entries, get_sign_by_words);

  if (!balance_fits && words.n_contrary >= n_in && words.n_agreeing <= 1
      && has_card_payment (self, entries, account))
    return KASSA_UNSIGNED_AUTO;

  if (!balance_fits && n_in == count_sign (entries, -1) && words.n_agreeing == 0
      && is_card_statement (self, entries, account))
    return KASSA_UNSIGNED_AUTO;

  if (!balance_fits && words.n_agreeing == 0 && is_pair_without_evidence (self, entries, account))
    return KASSA_UNSIGNED_AUTO;

  gboolean may_be_card =
      !balance_fits && (n_in == count_sign (entries, -1) || has_card_payment (self, entries, account));
  gboolean is_doubtful =
      words.n_contrary >= (may_be_card ? 1 : 2) || (!balance_fits && has_inverted_refund (self, entries));
  return words.n_agreeing <= (words.n_contrary > 1 ? words.n_contrary : 0) && is_doubtful
             ? KASSA_UNSIGNED_AUTO
             : KASSA_UNSIGNED_IN;
}

/* The type of a request for money, such as "Charge", is the same for both of its parties. */
static int
get_sign_without_requests (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return entry->flags & KASSA_ROW_SWAPPED ? 0 : get_sign_by_words (self, entry);
}

/* Whether someone has inverted the signs of the bank's file. */
static gboolean
contradicts_profile (const KassaCsv *self, GArray *entries)
{
  int purchase_sign = self->profile->unsigned_amounts == KASSA_UNSIGNED_OUT ? 1 : -1;

  if (4 * count_sign (entries, purchase_sign) > entries->len)
    return FALSE;

  Votes votes = count_votes (self, entries, get_sign_without_requests);
  guint n_contrary = purchase_sign > 0 ? votes.n_agreeing : votes.n_contrary;

  return n_contrary >= MIN_ROWS_TO_DOUBT_INCOME
         && n_contrary > 2 * (votes.n_agreeing + votes.n_contrary - n_contrary);
}

/* Where the file's own evidence is weak, the convention of the account's earlier files decides. */
static KassaUnsigned
find_meaning (KassaCsv *self, GArray *entries, KassaStatementAccount *account, gboolean balance_fits)
{
  if (self->options->unsigned_amounts)
    return self->options->unsigned_amounts;
  if (self->profile && self->profile->unsigned_amounts)
    return !balance_fits && contradicts_profile (self, entries) ? KASSA_UNSIGNED_AUTO
                                                                : self->profile->unsigned_amounts;

  KassaUnsigned meaning = infer_meaning (self, entries, account, balance_fits),
                earlier = self->options->evidence.conventions.unsigned_amounts;
  gboolean is_assumed = meaning == KASSA_UNSIGNED_IN && !balance_fits && entries->len <= MAX_CREDIT_ROWS;

  self->report->has_assumed_signs |= is_assumed;
  if (meaning && !is_assumed)
    {
      /* Without a negative amount, the file may have no signs at all. */
      if (count_sign (entries, -1) > 0)
        self->report->conventions.unsigned_amounts = meaning;
      return meaning;
    }
  if (!earlier || is_assumed)
    return earlier ? earlier : meaning;

  Votes votes = count_votes (self, entries, get_sign_by_words);

  return (earlier == KASSA_UNSIGNED_OUT ? votes.n_agreeing : votes.n_contrary) <= 1 ? earlier
                                                                                    : KASSA_UNSIGNED_AUTO;
}

gboolean
kassa_csv_ask_for_sign (KassaCsv *self, const KassaCsvEntry *entry, GError **error)
{
  KassaColumnRole role = self->columns[KASSA_COLUMN_AMOUNT] >= 0 ? KASSA_COLUMN_AMOUNT : KASSA_COLUMN_IN;

  return kassa_csv_ask (
      self, KASSA_QUESTION_UNSIGNED, error,
      entry->amount < 0
          ? _ ("Line %u: the amount “%s” could be money out or, as on some cards’ statements, money in")
          : _ ("Line %u: the amount “%s” could be money in or, as on some cards’ statements, money out"),
      kassa_csv_get_line (self, entry->row), kassa_csv_get_money (self, entry->row, role));
}

/* The first entry with a positive amount, or else the first. */
static const KassaCsvEntry *
find_example (GArray *entries)
{
  KASSA_CSV_FOREACH (entry, entries)
    if (entry->amount > 0)
      return entry;
  return kassa_csv_get_entry (entries, 0);
}

/* For two columns without headings or a balance. FALSE unless the rows' words tell which is money out. */
static gboolean
settle_sides_by_words (KassaCsv *self, GArray *entries)
{
  Votes votes = count_votes (self, entries, get_sign_by_words_or_payee);
  guint n_majority = MAX (votes.n_agreeing, votes.n_contrary);

  if (n_majority < MIN_ROWS_TO_DOUBT_INCOME || n_majority <= 4 * MIN (votes.n_agreeing, votes.n_contrary))
    return FALSE;
  if (votes.n_contrary > votes.n_agreeing)
    negate_amounts (entries, FALSE);
  return TRUE;
}

static gboolean
ask_for_sides (KassaCsv *self, GArray *entries, GError **error)
{
  return kassa_csv_ask (self, KASSA_QUESTION_COLUMNS, error,
                        _ ("Line %u: nothing tells whether column %d or column %d is the money out"),
                        kassa_csv_get_line (self, kassa_csv_get_entry (entries, 0)->row),
                        self->columns[KASSA_COLUMN_OUT] + 1, self->columns[KASSA_COLUMN_IN] + 1);
}

/* Leaves out the type and the direction, which are in doubt. */
static int
get_sign_by_payee_words (const KassaCsv *self, const KassaCsvEntry *entry)
{
  return kassa_csv_entry_has_words (self, entry, KASSA_WORDS_CARD_PAYOFF)
                 || kassa_csv_entry_has_words (self, entry, KASSA_WORDS_MONEY_IN)
             ? 1
             : -is_shop (self, entry);
}

/* In a ledger, "Debit" is money into the account. A running balance fits that as it fits what a card owes. */
static gboolean
check_sides (KassaCsv *self, GArray *entries, GError **error)
{
  int direction = self->columns[KASSA_COLUMN_DIRECTION];

  if (!kassa_csv_is_inferred (self) || self->has_ledger_signs
      || (direction < 0 && (self->columns[KASSA_COLUMN_OUT] < 0 || self->columns[KASSA_COLUMN_IN] < 0))
      || 2 * count_sign (entries, 1) <= entries->len)
    return TRUE;

  KassaBalanceFit fit = kassa_csv_order_entries (entries);
  Votes votes = count_votes (self, entries, get_sign_by_payee_words);

  if ((2 * fit.n_fits > fit.n_steps && !fit.reading.owed) || votes.n_contrary < MIN_ROWS_TO_DOUBT_INCOME
      || votes.n_contrary <= 4 * votes.n_agreeing)
    return TRUE;
  return direction < 0
             ? ask_for_sides (self, entries, error)
             : kassa_csv_ask (self, KASSA_QUESTION_COLUMNS, error,
                              _ ("Column %d marks purchases as money in, so it may not be the direction"),
                              direction + 1);
}

gboolean
kassa_csv_settle_signs (KassaCsv *self, GArray *entries, KassaStatementAccount *account, GError **error)
{
  if (self->signs_settled || entries->len == 0)
    return check_sides (self, entries, error);

  KassaBalanceFit fit = kassa_csv_order_entries (entries);
  gboolean fits = 2 * fit.n_fits > fit.n_steps;
  if (self->sides_unsure)
    {
      if (fits && fit.reading.owed)
        negate_amounts (entries, FALSE);
      if (fits && is_inverted_card (self, entries, account))
        negate_amounts (entries, TRUE);
      return fits || settle_sides_by_words (self, entries) || ask_for_sides (self, entries, error);
    }
  if (self->unsigned_amounts && (fit.mismatch || fit.reading.owed) && kassa_csv_steps_match_amounts (entries))
    return kassa_csv_take_signs_from_balance (self, entries, account, error);

  KassaUnsigned meaning = find_meaning (self, entries, account, fits);
  if (meaning == KASSA_UNSIGNED_MIXED)
    {
      KASSA_CSV_FOREACH (entry, entries)
        entry->amount = get_sign_by_words (self, entry) > 0 ? ABS (entry->amount) : -entry->amount;
    }
  else if (meaning == KASSA_UNSIGNED_OUT)
    {
      negate_amounts (entries, !fit.reading.owed);
      account->opening.amount *= -1;
      account->closing.amount *= -1;
    }
  return meaning || kassa_csv_ask_for_sign (self, find_example (entries), error);
}
