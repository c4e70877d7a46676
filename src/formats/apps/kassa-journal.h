#pragma once

#include "formats/apps/kassa-migration-data.h"

/* Converts a double-entry book, as GnuCash and KMyMoney keep it: one tree of accounts for everything, and
 * entries whose splits add up to zero. */

typedef enum
{
  KASSA_JOURNAL_IGNORED,
  KASSA_JOURNAL_MONEY,
  KASSA_JOURNAL_SPENDING,
  KASSA_JOURNAL_INCOME,
  KASSA_JOURNAL_OPENING,
} KassaJournalRole;

/* The conversion of one of an app's account types. */
typedef struct
{
  const char *name; /* NULL ends a table, and matches any other type */
  KassaJournalRole role;
  KassaAccountKind kind;
  gboolean off_budget, is_security;
} KassaJournalType;

/* Its strings belong to the statement. */
typedef struct KassaJournalAccount KassaJournalAccount;
struct KassaJournalAccount
{
  const char *name, *parent_id, *number;
  const KassaJournalType *type;
  const KassaCurrency *currency; /* NULL for a security */
  KassaJournalRole role;
  gboolean hidden, placeholder, has_children;
  KassaJournalAccount *parent;    /* NULL at the top */
  KassaStatementAccount *account; /* once it is used */
  const char *category;           /* likewise */
};

typedef struct
{
  KassaStatement *statement;
  KassaMigration *migration;
  GHashTable *accounts; /* KassaJournalAccount by ID */
  GPtrArray *account_list;
  GHashTable *expense_keys;    /* the folded group and name of each spending account */
  GHashTable *currency_counts; /* how many entries each KassaCurrency has */
  GHashTable *budget_months;   /* the set of KassaMonth that have a budget */
  guint n_transfers;
} KassaJournal;

typedef struct
{
  KassaJournalAccount *account;
  KassaMilli value;    /* in the entry's currency */
  KassaMilli quantity; /* in the account's */
  const char *memo;
  gboolean cleared, reconciled, is_void;
} KassaJournalSplit;

typedef struct
{
  const KassaCurrency *currency;
  KassaStatementLine common; /* the fields that all of its lines get */
  GArray *splits;            /* KassaJournalSplit */
} KassaJournalEntry;

/* What an entry does to one account. A transfer's two lines follow each other. */
typedef struct
{
  KassaStatementAccount *account; /* NULL for a template that cannot be read */
  KassaStatementLine line;
} KassaJournalLine;

void kassa_journal_init (KassaJournal *self, KassaStatement *statement);
void kassa_journal_clear (KassaJournal *self);

const KassaJournalType *kassa_journal_find_type (const KassaJournalType *types, const char *name);
/* Copies `account`, and takes its role from its type. `holds_openings` marks the equity account for opening
 * balances, which is otherwise detected by its name. */
KassaJournalAccount *kassa_journal_add_account (KassaJournal *self, const char *id,
                                                const KassaJournalAccount *account, gboolean is_equity,
                                                gboolean holds_openings);
/* Call once, after all accounts are added and before any is used. */
void kassa_journal_link_accounts (KassaJournal *self);
/* NULL if `id` is NULL or unknown. */
KassaJournalAccount *kassa_journal_find_account (const KassaJournal *self, const char *id);
/* `currency` is for an account that has none of its own. */
KassaStatementAccount *kassa_journal_use_account (KassaJournal *self, KassaJournalAccount *account,
                                                  const KassaCurrency *currency);
const char *kassa_journal_use_category (KassaJournal *self, KassaJournalAccount *account);

/* Sets the account and the amounts of `split` from the file's texts. */
gboolean kassa_journal_parse_split (KassaJournal *self, const KassaJournalEntry *entry,
                                    const char *account_id, const char *value, const char *quantity,
                                    KassaJournalSplit *split, GError **error);
/* Appends the KassaJournalLine of a schedule's template to `template_lines`. If that is NULL, the lines go to
 * their accounts. */
gboolean kassa_journal_add_entry (KassaJournal *self, const KassaJournalEntry *entry, GArray *template_lines,
                                  GError **error);
/* Adds a schedule for each booking in `template_lines`. `variant` tells apart the recurrences of one `id`. */
void kassa_journal_add_schedules (KassaJournal *self, KassaMigratedSchedule schedule, const char *id,
                                  int variant, GArray *template_lines);
/* Reserves months for one budget. FALSE, and counts the budget as skipped, if another has one of them. */
gboolean kassa_journal_claim_months (KassaJournal *self, KassaMonth first, int month_count);
/* Adds the unused leaves of the tree, and defaults the book's currency to the commonest. */
void kassa_journal_finish (KassaJournal *self);
