#pragma once

#include "formats/common/kassa-format.h"

/* What the readers of banks' formats share. */

/* What a bank says about a payment. It owns its strings, and any may be NULL. */
typedef struct
{
  char *name;   /* the other party's */
  char *number; /* and its account's */
  char *purpose;
  char *type; /* the kind of payment, in words */
} KassaNarrative;

/* Fills in what `self` lacks from the free or structured text of MT940's field 86, which CAMT may quote. */
void kassa_narrative_parse (KassaNarrative *self, const char *text);
void kassa_narrative_clear (KassaNarrative *self);
/* Gives `line` its text, payee and note. */
void kassa_narrative_describe (const KassaNarrative *self, KassaStatement *statement,
                               KassaStatementLine *line);

/* For a format whose numbers have no grouping, so that "1.250" is less than two. `text` may be NULL. */
gboolean kassa_bank_read_amount (const char *text, guint line, KassaMilli *amount, GError **error);
/* The day at the start of a timestamp, as written and whatever its zone. 0 on failure. */
KassaDate kassa_bank_read_day (const char *text, guint line, GError **error);
/* NULL for no code, and with a warning for one that Kassa does not know. */
const KassaCurrency *kassa_bank_find_currency (KassaStatement *statement, const char *code);
/* For formats in which the closing balance holds all of the statement's lines, whatever their dates. */
void kassa_bank_close_account (KassaStatementAccount *account);
/* Counts one more row, and fails past the limit or when cancelled. */
gboolean kassa_bank_count_row (guint *n_rows, GCancellable *cancellable, GError **error);
/* Ends the line at `*rest` in place and moves past it. NULL after the last. */
char *kassa_bank_next_line (char **rest);
/* Whether the start of `text` matches `pattern`, in which letter case is free and ^ starts any line. */
gboolean kassa_bank_starts_with (const char *text, const char *pattern);
/* Adds `more`, which may be NULL, after a space. */
void kassa_bank_append (GString *text, const char *more);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaNarrative, kassa_narrative_clear)
