#pragma once

#include "formats/common/kassa-format.h"
#include "import/kassa-import.h"

/* Reads a file with what the book knows: its accounts and payees, and the answers that an account keeps for
 * each layout. Two banks can have the same headings, so answers apply only to their account's statements. */

typedef struct
{
  GFile *file;
  char *account;           /* the name or ID that a person chose, or NULL */
  KassaId default_account; /* may be empty */
  /* Fills `examples`, proposes an account for its answers, and leaves rows with an unknown status to Review.
   */
  gboolean is_interactive;
  gboolean ignores_saved_answers;
  GCancellable *cancellable;
  KassaReadOptions options; /* owns its roles; gains the saved answers */

  KassaStatement *statement; /* or NULL, with `error` */
  GError *error;
  KassaReadReport report;
  KassaId answers_account;           /* whose saved answers were used; or empty */
  char *examples[KASSA_MAX_CHOICES]; /* up to three rows as each answer to the report's question reads them;
                                        or NULL */
} KassaReading;

void kassa_reading_free (KassaReading *self);
/* A KassaReadFunc whose data is the reading. A file that cannot be read is no failure of it. */
gboolean kassa_reading_run (KassaBook *book, gpointer reading, GError **error);

/* An import whose accounts keep the answers with which its file was read. */
typedef struct
{
  KassaImport *import;
  const KassaReading *reading;
} KassaAnsweredImport;

/* A KassaWriteFunc whose data is a KassaAnsweredImport. */
gboolean kassa_answered_import_run (KassaTransaction *transaction, gpointer data, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaReading, kassa_reading_free)
