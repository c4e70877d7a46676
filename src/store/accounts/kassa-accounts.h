#pragma once

#include "model/kassa-account-rules.h"
#include "store/accounts/kassa-rates.h"
#include "store/book/kassa-book.h"

typedef struct
{
  KassaId id;
  char *name;
  const KassaCurrency *currency;
  KassaAccountKind kind;
  char *number;         /* the IBAN or account number, or NULL */
  KassaAmount opening;  /* the balance before the first booking, plus all of `revaluations` */
  GArray *revaluations; /* KassaRevaluation, or NULL */
  KassaDate confirmed;  /* the day for which a person or a statement gave the balance, or 0 */
  KassaAmount balance;  /* with the bookings that are dated ahead */
  KassaAmount balance_today;
  gint64 n_bookings;
  gboolean off_budget;
  gboolean archived;
  KassaScope scope;
  KassaId owner; /* a person; empty for a joint account */
  /* Deleted or not yet downloaded, and listed only because bookings are in it. */
  gboolean orphaned;
  KassaStatus status;
} KassaAccount;

typedef enum
{
  KASSA_GROUP_IN_BUDGET,
  KASSA_GROUP_OFF_BUDGET,
  KASSA_GROUP_ARCHIVED,
  KASSA_N_ACCOUNT_GROUPS,
} KassaAccountGroup;

/* Today's balances in the book's currency, at today's rates. */
typedef struct
{
  struct
  {
    guint n_accounts;
    KassaAmount sum;
    gboolean lacks_rate;
  } groups[KASSA_N_ACCOUNT_GROUPS];
  KassaAmount sum;
  KassaMissingRate missing;
} KassaAccountTotals;

/* What a person enters for an account. It borrows its strings. */
typedef struct
{
  KassaId id; /* empty for a new account, until it is saved */
  const char *name;
  const KassaCurrency *currency;
  KassaAccountKind kind;
  const char *number;
  gboolean off_budget;
  KassaId owner;
  KassaScope scope; /* saving sets it only for a new account */
} KassaAccountDraft;

void kassa_account_free (KassaAccount *self);
KassaAccount *kassa_account_load (KassaDb *db, const char *id, GError **error);
/* By name, or else by ID. */
KassaAccount *kassa_account_find (KassaDb *db, const char *name, GError **error);
/* KassaAccount, by kind and then by name. */
GPtrArray *kassa_accounts_load (KassaDb *db);
KassaAccountGroup kassa_account_get_group (const KassaAccount *self);
/* The same by group. It is also read again when a rate changes. */
GListModel *kassa_account_list_new (KassaBook *book);
KassaAccountTotals kassa_account_list_get_totals (GListModel *list, KassaBook *book);

/* A draft that would save the account as it is. It borrows from it. */
KassaAccountDraft kassa_account_to_draft (const KassaAccount *self);
gboolean kassa_account_save (KassaTransaction *transaction, KassaAccountDraft *draft, GError **error);
/* The balance at the end of `date`. */
KassaAmount kassa_account_get_balance_on (KassaDb *db, const KassaAccount *self, KassaDate date);
/* The same for many dates from `first_date` on. The reader borrows `account`. */
typedef struct KassaBalanceReader KassaBalanceReader;
KassaBalanceReader *kassa_balance_reader_new (KassaDb *db, const KassaAccount *account, KassaDate first_date);
KassaAmount kassa_balance_reader_read (const KassaBalanceReader *self, KassaDate date);
void kassa_balance_reader_free (KassaBalanceReader *self);
/* The balance before all bookings and revaluations. */
KassaAmount kassa_account_get_initial_balance (const KassaAccount *self);
/* Records a typed observation: the account holds `balance` at the end of `date`. */
gboolean kassa_account_confirm_balance (KassaTransaction *transaction, const char *id, KassaAmount balance,
                                        KassaDate date, GError **error);
/* Moves the initial balance by `change`. A later valuation keeps its value. */
gboolean kassa_account_adjust_opening (KassaTransaction *transaction, const char *id, KassaAmount change,
                                       GError **error);
/* FALSE, with `terms` unchanged, if the book lacks one of the two accounts. */
gboolean kassa_accounts_get_transfer_terms (KassaDb *db, const char *from, const char *to,
                                            KassaTransferTerms *terms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaAccount, kassa_account_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaBalanceReader, kassa_balance_reader_free)
