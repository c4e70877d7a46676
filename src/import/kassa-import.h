#pragma once

#include "formats/common/kassa-statement.h"
#include "store/accounts/kassa-accounts.h"
#include "store/balances/kassa-observations.h"
#include "store/matching/kassa-matcher.h"
#include "store/rules/kassa-rule-engine.h"

typedef enum
{
  KASSA_OUTCOME_ADDED,
  /* A booking that someone typed stands for the line. */
  KASSA_OUTCOME_MATCHED,
  KASSA_OUTCOME_KNOWN,
  /* Imported before, from a file that worded it otherwise. */
  KASSA_OUTCOME_REWORDED,
  /* Imported before and deleted by hand, so it stays away. */
  KASSA_OUTCOME_DELETED,
  /* It replaces or deletes a line of another file. */
  KASSA_OUTCOME_CORRECTION,
  /* A correction that was imported before it replaces or deletes it. */
  KASSA_OUTCOME_SUPERSEDED,
  KASSA_N_OUTCOMES,
} KassaOutcome;

typedef struct KassaImportLine KassaImportLine;
typedef struct KassaImportAccount KassaImportAccount;

/* A new line that seems to move money between two of the book's accounts, and becomes a transfer unless that
 * is declined. */
typedef struct
{
  const KassaImportLine *line;
  const KassaAccount *account, *peer;
  gboolean declined;
} KassaImportTransfer;

/* What becomes of a statement's line. */
struct KassaImportLine
{
  const KassaStatementLine *source;
  const KassaImportAccount *account;
  KassaId id;         /* of its booking */
  KassaId content_id; /* the same without the bank's ID, so that a file of any format finds it */
  KassaAmount amount;
  const char *payee;          /* the name that it has in the book, before rules apply; or NULL */
  const char *fallback_payee; /* gives its usual category if `payee` is from the text and has none; or NULL */
  const char
      *rule_subject; /* what a rule's condition on the payee searches: the bank's name and the book's */
  KassaOutcome outcome;
  guint position;
  gboolean included;         /* in the account's newest balance, which it then does not move */
  gboolean has_deleted_twin; /* an equal line with another ID of the bank was deleted by hand */
  gboolean is_unapplied;     /* a correction that the book has as an ordinary booking */
  gboolean in_trash;         /* its booking is, and comes back if the line is added */
  KassaKey booking;          /* the one that stands for it already */
  KassaKey original;         /* the booking that it corrects, or 0 */
  const KassaPair *pair;     /* what the matcher found for it, or NULL */
  KassaImportLine *partner;  /* a transfer's other side, or the split line whose part this line records */
  KassaImportTransfer *transfer;
};

struct KassaImportAccount
{
  const KassaStatementAccount *source;
  KassaId id;
  char *name;
  const KassaCurrency *currency;
  KassaAccountKind kind;
  gboolean is_new;
  gboolean is_combined; /* another of the statement's accounts goes to the same one, so neither balance is its
                           own */
  gboolean has_owner;
  /* Neither the book nor the statement knows its balance. */
  gboolean needs_balance;
  KassaObservation anchor; /* its newest balance before the import, without `accepted` */
  KassaRuleEngine *rules;
  GHashTable *payee_ids; /* see kassa_import_get_payee_id() */
  KassaDb *db;
  KassaImportLine *lines; /* as many as its source has */
};

/* One import of one statement. Set what is needed of the first group before running it. */
typedef struct
{
  KassaStatement *statement;
  char *account; /* the name or ID of the account of a statement that covers one; made if it is missing */
  KassaId default_account; /* for a file that does not say which account it is of; may be empty */
  char *file_name;         /* names a book's first account, if the statement does not */
  gboolean has_balance;    /* today's, for an account that needs one */
  KassaAmount balance;
  gboolean no_transfers; /* declines all that are proposed */
  GHashTable *declined;  /* the IDs of the lines of those that are declined, or NULL */
  gboolean catch_up;     /* books the dates that a moved schedule has missed */
  gboolean dry_run;
  GCancellable *cancellable;

  GPtrArray *accounts;  /* KassaImportAccount */
  GPtrArray *transfers; /* KassaImportTransfer */
  GPtrArray *peers;     /* KassaAccount: all of the book's */
  GHashTable *splits;   /* of kassa_import_splits_plan() */
  KassaRuleEngine *rules;
  KassaMatcher *matcher;
  GStringChunk *payee_names;
  guint n_doubts; /* pairs that go to Review */
  guint counts[KASSA_N_OUTCOMES];
  char *carried;       /* what another app's file holds besides bookings, in words; or NULL */
  guint n_missed;      /* by moved schedules */
  GPtrArray *warnings; /* strings, the statement's too */
  int n_written;       /* lines so far; atomic, so that another thread can show progress */
} KassaImport;

KassaImport *kassa_import_new (KassaStatement *statement);
void kassa_import_free (KassaImport *self);
/* A KassaWriteFunc whose data is the import. KASSA_ERROR_AMBIGUOUS asks for `account`. */
gboolean kassa_import_run (KassaTransaction *transaction, gpointer import, GError **error);
/* The file's name as that of an account. */
char *kassa_import_dup_file_stem (const KassaImport *self);
/* Fails if one of the statement's amounts is finer than the account's currency, or too large. */
gboolean kassa_import_to_amount (const KassaImportAccount *account, KassaMilli milli, KassaAmount *amount);
const char *kassa_outcome_describe (KassaOutcome outcome);

#define KASSA_IMPORT_FOREACH_LINE(line, account)                                                             \
  for (KassaImportLine * (line) = (account)->lines;                                                          \
       (line) && (line) < (account)->lines + (account)->source->lines->len; (line)++)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaImport, kassa_import_free)
