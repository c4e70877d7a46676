#pragma once

#include "formats/common/kassa-statement.h"
#include "model/kassa-recurrence.h"

/* What a household's own file holds beyond a statement's lines. The readers in this directory fill it in, and
 * import/kassa-import-migration.h writes it. Its strings belong to the statement. */

#define KASSA_MIGRATION_MAX_EVERY 999

/* An exact number. The denominator is positive. */
typedef struct
{
  gint64 numerator, denominator;
} KassaFraction;

struct KassaMigratedAccount
{
  KassaMilli opening;
  KassaDate confirmed;
  const char *number, *owner;
  gboolean off_budget, archived;
  gboolean outside; /* no account: it holds what people paid from outside the book */
};

typedef struct
{
  const char *person;
  KassaMilli amount;
  gint64 weight;
} KassaMigratedShare;

struct KassaMigratedShares
{
  const char *payer;
  guint n_shares;
  KassaMigratedShare shares[];
};

typedef struct
{
  const char *category;
  KassaMonth month; /* 0 for that of the first booking */
  KassaMilli assigned, moved;
} KassaMigratedBudget;

typedef struct
{
  const char *key; /* the same whenever the file is read */
  KassaRecurrence rule;
  KassaDate next; /* the first date that is not booked */
  gboolean automatic;
  const KassaStatementAccount *account, *to_account;
  KassaMilli to_amount;
  KassaStatementLine line;
} KassaMigratedSchedule;

typedef struct
{
  const char *if_payee, *if_text;
  const KassaStatementAccount *if_account; /* or NULL */
  KassaMilli if_amount;                    /* with its sign; 0 for any */
  const char *payee, *category, *tags;
} KassaMigratedRule;

/* One unit of `of` is worth `value` units of `in`. */
typedef struct
{
  const KassaCurrency *of, *in;
  KassaDate date; /* 0 for that of the first booking */
  KassaFraction value;
} KassaMigratedRate;

typedef struct
{
  const char *id, *from, *to;
  KassaDate date;
  KassaMilli amount;
  const KassaCurrency *currency;
} KassaMigratedSettlement;

/* What Kassa has no place for, or keeps otherwise than the file. */
typedef enum
{
  KASSA_SKIPPED_ITEM_VOID,
  KASSA_SKIPPED_ITEM_ROUNDED,
  KASSA_SKIPPED_ITEM_SECURITIES,
  KASSA_SKIPPED_ITEM_NO_ACCOUNT,
  KASSA_SKIPPED_ITEM_ONE_SIDED,
  KASSA_SKIPPED_ITEM_TEMPLATE,
  KASSA_SKIPPED_ITEM_SCHEDULE,
  KASSA_SKIPPED_ITEM_RULE,
  KASSA_SKIPPED_ITEM_BUDGET,
  KASSA_SKIPPED_ITEM_BUSINESS,
  KASSA_SKIPPED_ITEM_UNAPPROVED,
  KASSA_SKIPPED_ITEM_OTHER_BUDGET,
  KASSA_SKIPPED_ITEM_GOAL,
  KASSA_SKIPPED_ITEM_HOLDING,
  KASSA_SKIPPED_ITEM_ATTACHMENT,
  KASSA_SKIPPED_ITEM_LOAN_INTEREST,
  KASSA_SKIPPED_ITEM_STATED_BALANCE,
  KASSA_SKIPPED_ITEM_UNKNOWN_PAYER,
  KASSA_N_SKIPPED_ITEM_KINDS,
} KassaSkippedItemKind;

/* The `transfer_count` lines before the one at `index` belong to its split. */
typedef struct
{
  KassaStatementAccount *account;
  guint index, transfer_count;
} KassaMigratedSplit;

struct KassaMigration
{
  const KassaCurrency *currency; /* of budgets and rules, or NULL for the book's */
  gboolean rolls_over;           /* what its budgets leave */
  gboolean lacks_openings;       /* the file has no balances */
  GArray *budgets;               /* KassaMigratedBudget, each category's by month */
  GArray *schedules;             /* KassaMigratedSchedule */
  GArray *rules;                 /* KassaMigratedRule */
  GArray *rates;                 /* KassaMigratedRate */
  GArray *settlements;           /* KassaMigratedSettlement */
  guint left[KASSA_N_SKIPPED_ITEM_KINDS];

  GArray *splits;         /* KassaMigratedSplit; see kassa-transfer-parts.h */
  GHashTable *taken;      /* the folded names and the numbers of accounts */
  GHashTable *groups;     /* a category's folded name → its folded group, or "\n" if it is in several */
  GHashTable *categories; /* folded group and name → the name in the statement */
};

/* Marks the statement as a book, and gives it a move unless it has one. */
KassaMigration *kassa_migration_begin (KassaStatement *statement);
/* Under a name that no other account of the file has. `parent`, which may be NULL, helps to find one. */
KassaStatementAccount *kassa_migration_add_account (KassaStatement *statement, const char *name,
                                                    const char *parent, const char *number);
/* `digits` counts only for a code outside ISO 4217. */
const KassaCurrency *kassa_migration_find_currency (const char *code, guint digits);
/* Whether `name`, which may be NULL, is a code, symbol or name of Bitcoin. */
gboolean kassa_migration_is_bitcoin (const char *name);
/* The decimals of a currency with `fraction` minor units in one, such as "100"; the most for NULL. */
guint kassa_migration_count_digits (const char *fraction);
/* Whether the currency, which may be NULL, has more than three decimals. A move's amounts in it then count
 * its minor units instead of thousandths. */
gboolean kassa_migration_uses_minor_units (const KassaCurrency *currency);
/* Declare all categories first. Then one whose name is in several groups gets its group into its name. */
void kassa_migration_declare_category (KassaStatement *statement, const char *group, const char *name);
const char *kassa_migration_use_category (KassaStatement *statement, const char *group, const char *name,
                                          gboolean income);
/* Two texts, of which either may be NULL, as one note. */
const char *kassa_migration_keep_note (KassaStatement *statement, const char *first, const char *second);
/* Appends ",word" to `tags` for each "#word" in `note`, which may be NULL. */
void kassa_migration_append_hashtags (GString *tags, const char *note);

/* Makes a monthly or yearly `rule` recur on `day`, which the month of its start may lack. */
void kassa_migration_set_day_of_month (KassaRecurrence *rule, int day);
/* Advances `next` to the rule's first date from there on, and ends the rule after `remaining_count` dates if
 * that is positive. FALSE, and counts the schedule as skipped, if the rule is invalid or has no date left. */
gboolean kassa_migration_resolve_schedule (KassaMigration *self, KassaMigratedSchedule *schedule,
                                           int remaining_count);

/* The day of an ISO 8601 date or timestamp; 0 if `text` is NULL or neither. */
KassaDate kassa_migration_parse_date (const char *text);
/* Reads "-12.5", "4.2e-05" or "1250/100". */
gboolean kassa_fraction_parse (const char *text, KassaFraction *fraction);
/* Rounds `factor` times the fraction to a whole number of the currency's minor units; a NULL currency has
 * hundredths. FALSE if that is too large. `rounded` may be NULL, and is not set for a binary float's noise.
 */
gboolean kassa_fraction_scale (KassaFraction fraction, KassaMilli factor, const KassaCurrency *currency,
                               KassaMilli *milli, gboolean *rounded);
gboolean kassa_fraction_to_milli (KassaFraction fraction, const KassaCurrency *currency, KassaMilli *milli,
                                  gboolean *rounded);
/* An amount of the file. A NULL `text` is zero. */
gboolean kassa_migration_read_amount (KassaMigration *self, const char *text, const KassaCurrency *currency,
                                      guint line, KassaMilli *milli, GError **error);
gboolean kassa_migration_fail_date (const char *text, guint line, GError **error);
