#pragma once

#include "model/kassa-account-rules.h"
#include "model/kassa-date.h"
#include "model/kassa-text.h"

/* What a file says, whatever its format. Readers make it, and kassa-import.h takes it into a book. */

/* Thousandths of a major unit. A file need not name its currency, so its amounts have no minor unit yet. */
typedef gint64 KassaMilli;

/* See apps/kassa-migration-data.h. */
typedef struct KassaMigration KassaMigration;
typedef struct KassaMigratedAccount KassaMigratedAccount;
typedef struct KassaMigratedShares KassaMigratedShares;

/* A share of a split line. */
typedef struct
{
  KassaMilli amount;
  const char *category;
  const char *note;
  const char *transfer_account; /* the name of the other account, for a part that is a transfer */
} KassaStatementPart;

/* Strings and parts belong to the statement, and are NULL rather than empty. */
typedef struct
{
  guint line; /* in the file, from 1 */
  KassaDate date;
  KassaDate purchase_date; /* of a card line that was booked later; or 0 */
  KassaDate
      record_date; /* when the row was created or exported, which an earlier import may have used; or 0 */
  KassaMilli amount;
  KassaMilli added_fee; /* what `amount` is lower by, because the file lists it apart */
  gboolean cleared;
  gboolean reconciled;
  gboolean is_exchange; /* one leg of an exchange between the holder's currencies */
  gboolean is_opening;  /* it states the account's opening balance, and becomes no booking */
  gboolean is_cash;     /* the bank's code says that it is a withdrawal */
  gboolean is_batch;    /* the total of several payments, with or without `parts` */
  gboolean is_deletion; /* a correction that only removes its original; its `amount` is 0 */
  const char *text;     /* all that the bank wrote */
  const char *payee;
  /* The line's ID derives from these instead of `amount` and `text`, where they are set. They keep the IDs
   * that books already store for lines that a reader converts or combines. */
  KassaMilli id_amount;
  const char *id_text;
  /* The bank's IDs of the lines that this one replaces or deletes, NULL-terminated; or NULL. */
  const char *const *corrected_ids;
  const char *bank_id;      /* the bank's own ID of the line */
  const char *payee_number; /* the other party's IBAN or account number */
  const char *note;
  const char *category;
  const char *unknown_state; /* a state word that may mean that the bank did not book the line */
  const char *tags;          /* names with commas between them */
  /* The booking's ID in the book that wrote the file. The two sides of a transfer share it. */
  const char *booking;
  const char *transfer_account; /* the name that a book gives a transfer's other account */
  /* In the place of `category`; see kassa_statement_split(). */
  const KassaStatementPart *parts;
  guint n_parts;
  const KassaMigratedShares *shares; /* or NULL */
} KassaStatementLine;

typedef struct
{
  gboolean known;
  KassaMilli amount;
  KassaDate date;
} KassaStatementBalance;

typedef struct
{
  const char *number; /* IBAN or account number, or NULL */
  const char *name;   /* or NULL */
  KassaAccountKind kind;
  const KassaCurrency *currency;  /* or NULL */
  KassaStatementBalance opening;  /* before the first line; its date is not used */
  KassaStatementBalance closing;  /* at the end of its date; a reader may leave that 0 for the last line's */
  GArray *lines;                  /* KassaStatementLine, oldest first */
  gboolean has_stable_ids;        /* every file gives a line the same `bank_id` */
  gboolean has_corrections;       /* its format can correct a line of another file */
  guint file;                     /* which of an archive's files it is from */
  KassaMigratedAccount *migrated; /* or NULL */
} KassaStatementAccount;

/* One that a book lists. Lines may name others too. */
typedef struct
{
  const char *name;
  const char *group; /* or NULL */
  gboolean income;
} KassaStatementCategory;

typedef enum
{
  KASSA_SKIP_PENDING,
  KASSA_SKIP_CANCELLED,
  KASSA_SKIP_NO_AMOUNT,
  KASSA_SKIP_REPEATED,
  KASSA_SKIP_SECURITIES,
  KASSA_SKIP_MEMO,
  KASSA_SKIP_FUNDED_ELSEWHERE,
  KASSA_SKIP_UNKNOWN_STATE,
  KASSA_SKIP_CORRECTED,
  KASSA_SKIP_SUMMARY,
  KASSA_N_SKIPS,
} KassaSkip;

/* A row that looks like a booking and is not one. */
typedef struct
{
  guint line;
  KassaSkip reason;
  const char *text;
} KassaSkippedRow;

typedef struct
{
  GPtrArray *accounts; /* KassaStatementAccount */
  GArray *categories;  /* KassaStatementCategory */
  GArray *skipped;     /* KassaSkippedRow */
  GPtrArray *warnings; /* strings */
  /* A household's own book rather than a bank's list, so its categories are to be kept as they are. */
  gboolean is_book;
  /* A person's own sheet: its categories are created, and go before a payee's usual one. */
  gboolean keeps_categories;
  KassaMigration *migration; /* or NULL */
  GDestroyNotify free_migration;
  GStringChunk *strings;
  GPtrArray *parts; /* owns the lines' `parts` and `corrected_ids` */
} KassaStatement;

/* Statements are counted atomically, and do not change once they are read. */
KassaStatement *kassa_statement_new (void);
KassaStatement *kassa_statement_ref (KassaStatement *self);
void kassa_statement_unref (KassaStatement *self);

KassaStatementAccount *kassa_statement_add_account (KassaStatement *self);
/* A copy that lives as long as the statement, cut to `max_length` characters. NULL for empty text. */
const char *kassa_statement_keep (KassaStatement *self, const char *text, int max_length);
/* The same, as one line with single spaces. */
const char *kassa_statement_store_trimmed (KassaStatement *self, const char *text, int max_length);
/* The same for a bank's ID of a line. NULL for a placeholder such as "NONREF". */
const char *kassa_statement_keep_bank_id (KassaStatement *self, const char *text);
/* Gives a line, whose amount is set, a copy of `parts` (KassaStatementPart). What they leave of that amount
 * becomes one more part, and then the result is FALSE. A single part only lends its category, account and
 * note. */
gboolean kassa_statement_split (KassaStatement *self, KassaStatementLine *line, const GArray *parts);
void kassa_statement_skip (KassaStatement *self, guint line, KassaSkip reason, const char *text);
/* Sorts the lines by day, finds purchase dates and exchanges in their text, checks and completes the
 * balances, and warns of the skipped rows. */
gboolean kassa_statement_finish (KassaStatement *self, GError **error);

const char *kassa_skip_describe (KassaSkip reason);
/* Fails if `milli` is finer than the currency's minor unit. */
gboolean kassa_milli_to_amount (KassaMilli milli, const KassaCurrency *currency, KassaAmount *amount);
/* With the decimals of `currency`, which may be NULL for two, or with three where that takes. */
char *kassa_milli_to_string (KassaMilli milli, const KassaCurrency *currency);

#define kassa_warn(warnings, ...) g_ptr_array_add ((warnings), g_strdup_printf (__VA_ARGS__))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaStatement, kassa_statement_unref)
