#pragma once

#include "import/kassa-import.h"

/* The steps of an import, in their order. */

/* Finds or makes the account, and sets its ID, name and currency. */
gboolean kassa_import_choose_account (KassaImport *self, KassaTransaction *transaction,
                                      KassaImportAccount *account, GError **error);
/* Gives each line its IDs, and an outcome if the book has it. It adds the bookings that do to `known`. */
gboolean kassa_import_look_up_lines (KassaImport *self, KassaDb *db, KassaImportAccount *account,
                                     GHashTable *known, GError **error);
/* Fails if an earlier import has put lines of the file into another account than theirs. */
gboolean kassa_import_check_accounts (KassaImport *self, KassaDb *db, GHashTable *known, GError **error);
/* Sets each line's `payee`. */
void kassa_import_resolve_payees (KassaImport *self, KassaDb *db);
/* Gives an outcome to corrections and to the lines that earlier corrections name, and adds their bookings to
 * `known`. */
void kassa_import_plan_corrections (KassaImport *self, KassaImportAccount *account, GHashTable *known);
/* Runs the matcher on the other lines. */
void kassa_import_match_lines (KassaImport *self, KassaDb *db, GHashTable *known);
/* Marks new lines as known if an earlier import has read them from other columns. Runs after the matcher. */
void kassa_import_find_reread_lines (KassaImport *self, KassaImportAccount *account);
/* Fails if an earlier import has read the new lines with other dates or signs, or warns if it may have. */
gboolean kassa_import_check_misread_lines (KassaImport *self, KassaImportAccount *account, GError **error);
gboolean kassa_import_plan_transfers (KassaImport *self, KassaDb *db, GError **error);
/* Decides which lines the newest balance already includes, and warns if the book will not agree with the
 * bank. */
gboolean kassa_import_plan_balance (KassaImport *self, KassaTransaction *transaction,
                                    KassaImportAccount *account, GError **error);
gboolean kassa_import_write_lines (KassaImport *self, KassaTransaction *transaction, GError **error);
gboolean kassa_import_write_corrections (KassaImport *self, KassaTransaction *transaction, GError **error);
/* Joins the pairs, opens the questions, and gives the transfers without a pair their other side. */
gboolean kassa_import_write_pairs (KassaImport *self, KassaTransaction *transaction, GError **error);
gboolean kassa_import_write_balance (KassaImport *self, KassaTransaction *transaction,
                                     const KassaImportAccount *account, GError **error);

/* The parts of split lines that are transfers. The other account's record of such a part gets no booking of
 * its own: its `partner` is the split line, which has no `partner` itself. */

/* After the lines have been matched: finds the account and the record of each transfer part. It creates an
 * account that neither the file nor the book has, and warns of a part that cannot be a transfer. */
gboolean kassa_import_splits_plan (KassaImport *import, KassaTransaction *transaction, GError **error);
/* Sets the accounts of the parts in `fields`, which must have one part for each of the line's. Parts with one
 * account become one part. */
void kassa_import_splits_write (const KassaImport *import, KassaTransaction *transaction,
                                const KassaImportLine *line, JsonObject *fields);
/* The record of the side at `index`, from 1 on, of the line's booking; or NULL. */
const KassaImportLine *kassa_import_splits_get_record (const KassaImport *import, const KassaImportLine *line,
                                                       int index);

/* Turns the lines with `is_opening` into the account's opening balance, unless the book has a balance or
 * earlier bookings for it; then it warns of a difference. Call it after the lines have been matched. */
gboolean kassa_import_apply_opening (KassaImport *import, KassaTransaction *transaction,
                                     KassaImportAccount *account, GError **error);

/* The payee that bears `name`, which may be NULL, or that it was merged into; empty if there is none. The
 * first result for a name is cached. */
const KassaId *kassa_import_get_payee_id (const KassaImportAccount *account, const char *name);
/* Whether the line corrects another file's line, or is corrected by one. */
gboolean kassa_import_is_correction (const KassaImportLine *line);
/* Whether an earlier import has applied a correction to one of the lines, which outdates the statement's
 * balance. */
gboolean kassa_import_has_corrected_line (const KassaImportAccount *account);
/* Adds to `lines` the IDs by which the originals of a correction find its booking. */
void kassa_import_add_correction_markers (const KassaImportLine *line, JsonArray *lines);
/* Applies the earlier corrections of the account's lines to its statement's balance, whose ID is `balance`.
 */
gboolean kassa_import_correct_balance (KassaTransaction *transaction, const KassaImportAccount *account,
                                       const char *balance, GError **error);
/* Whether a bank has confirmed the line. One from another app is like a typed booking, which a bank's line
 * will find. */
gboolean kassa_import_is_from_bank (const KassaImport *self, const KassaImportLine *line);
/* Whether the account has some of the lines already, from any file. */
gboolean kassa_import_is_in_account (KassaDb *db, const KassaStatementAccount *source,
                                     const KassaAccount *account);
/* Whether the line gets a booking of its own, which may then be joined to another. */
gboolean kassa_import_is_written (const KassaImport *self, const KassaImportLine *line);

/* The steps of an import that only a statement with a kassa-migration-data.h takes. For others they do
 * nothing. */

/* Whether the lines were paid from outside the book, and so need no account. */
gboolean kassa_migration_is_outside (const KassaImportAccount *account);
void kassa_migration_choose_outside (KassaDb *db, KassaImportAccount *account);
/* Adds to the `money` of a line's booking who paid and who shares. */
gboolean kassa_migration_write_people (KassaTransaction *transaction, const KassaImportLine *line,
                                       JsonObject *money, GError **error);
/* Says what is carried over, warns of what is not, and counts the schedules' missed dates. */
void kassa_migration_plan (KassaImport *import, KassaDb *db);
/* Writes all but the lines, after them. */
gboolean kassa_migration_write (KassaImport *import, KassaTransaction *transaction, GError **error);
