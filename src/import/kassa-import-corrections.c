/* Applies a bank's corrections to the lines of other files, which can be imported before or after them.
 *
 * The booking of a correction has marker IDs among its `lines`. A "pending" marker names the bank's ID of an
 * original that the book did not have, and an "applied" marker one that it has had. */

#include "formats/common/kassa-merchant.h"
#include "formats/common/kassa-payee.h"
#include "formats/common/kassa-statement-corrections.h"
#include "import/kassa-import-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-line-lookup.h"
#include "store/matching/kassa-joins.h"

#include <glib/gi18n.h>

/* Bounds the work for an account that gives very many lines one ID. */
#define MAX_CANDIDATES 32

/* A booking's side in the account that is being imported. */
typedef struct
{
  KassaRecord *record;
  KassaBooking booking;
  int index;
  KassaSide side;
} StoredSide;

static void
stored_side_clear (StoredSide *self)
{
  g_clear_pointer (&self->record, kassa_record_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StoredSide, stored_side_clear)

/* FALSE if the booking that counts for `key` has no side in `account`. */
static gboolean
load_side (const KassaImportAccount *account, KassaKey key, StoredSide *stored)
{
  stored_side_clear (stored);
  stored->record = kassa_record_load_by_key (account->db, KASSA_RECORD_BOOKING,
                                             kassa_joins_find_root_key (account->db, key));
  stored->booking = kassa_booking_view (stored->record ? stored->record->fields : NULL);
  stored->index = stored->record ? kassa_booking_find_side (&stored->booking, account->id.text) : -1;
  stored->side = stored->booking.sides[MAX (stored->index, 0)];
  return stored->index >= 0;
}

static KassaId
derive_marker (const KassaImportAccount *account, const char *bank_id, gboolean is_applied)
{
  return kassa_id_derive (is_applied ? "applied correction" : "pending correction", account->id.text, bank_id,
                          NULL);
}

void
kassa_import_add_correction_markers (const KassaImportLine *line, JsonArray *lines)
{
  for (const char *const *id = line->source->corrected_ids; id && *id; id++)
    json_array_add_string_element (lines, derive_marker (line->account, *id, line->original != 0).text);
}

/* The inputs of kassa_correction_rate_original() for a stored side. */
static KassaStatementLine
describe_side (const KassaImportAccount *account, const StoredSide *stored)
{
  return (KassaStatementLine){ .date = stored->side.bank_date,
                               .amount = stored->side.amount
                                         * MAX (1000 / kassa_amount_get_unit (account->currency), 1),
                               .text = stored->booking.bank_text,
                               .bank_id = stored->side.bank_id };
}

static void
add_to_index (GHashTable *index, const char *id, KassaKey booking)
{
  GArray *bookings = g_hash_table_lookup (index, id);

  if (!bookings)
    g_hash_table_insert (index, g_strdup (id), bookings = g_array_new (FALSE, FALSE, sizeof (KassaKey)));
  if (bookings->len < MAX_CANDIDATES)
    g_array_append_val (bookings, booking);
}

/* A bank's ID (without one, the bank's text), a marker or a line's ID → the KassaKey of the account's
 * bookings that have it. */
static GHashTable *
index_stored_lines (const KassaImportAccount *account)
{
  GHashTable *index = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  g_autoptr (GArray) keys = kassa_lines_list_bookings (
      account->db, account->id.text,
      kassa_date_add_days (account->lines[0].source->date,
                           -KASSA_CORRECTION_DAYS_BEFORE - KASSA_MATCH_MAX_DAYS),
      kassa_date_add_days (account->lines[account->source->lines->len - 1].source->date,
                           KASSA_MATCH_MAX_DAYS));
  g_auto (StoredSide) stored = { 0 };

  for (guint i = 0; i < keys->len; i++)
    {
      KassaKey key = g_array_index (keys, KassaKey, i);

      if (!load_side (account, key, &stored))
        continue;
      if (stored.side.bank_id)
        add_to_index (index, stored.side.bank_id, key);
      else if (stored.booking.bank_text)
        add_to_index (index, stored.booking.bank_text, key);
      for (guint j = 0; j < kassa_json_array_length (stored.side.lines); j++)
        add_to_index (index, json_array_get_string_element (stored.side.lines, j), key);
    }
  return index;
}

/* The booking that `line` corrects, or 0. Those in `known` stand for other lines of the file. */
static KassaKey
find_original (const KassaImportLine *line, GHashTable *index, GHashTable *known)
{
  g_auto (StoredSide) stored = { 0 };
  KassaKey best = 0;
  int best_rating = 0;

  for (const char *const *id = line->source->corrected_ids; *id; id++)
    {
      KassaId pending = derive_marker (line->account, *id, FALSE),
              applied = derive_marker (line->account, *id, TRUE);
      /* The bank may have corrected the same original before. */
      const char *index_keys[] = { *id, pending.text, applied.text };

      for (guint i = 0; i < G_N_ELEMENTS (index_keys); i++)
        for (guint j = 0; j < MAX_CANDIDATES; j++)
          {
            GArray *keys = g_hash_table_lookup (index, index_keys[i]);

            if (!keys || j >= keys->len)
              break;

            KassaKey key = g_array_index (keys, KassaKey, j);
            if (g_hash_table_contains (known, &key) || !load_side (line->account, key, &stored))
              continue;

            KassaStatementLine original = describe_side (line->account, &stored);
            int rating = kassa_correction_rate_original (line->source, &original);
            best = rating > best_rating ? key : best;
            best_rating = MAX (best_rating, rating);
          }
    }
  return best;
}

/* Where the book has a correction as an ordinary booking, it lacks the bank's IDs too. The original is then
 * the only earlier booking with the same text, or 0. */
static KassaKey
find_original_by_text (const KassaImportLine *line, GHashTable *index, GHashTable *known)
{
  const KassaStatementLine *source = line->source;
  GArray *keys = source->text ? g_hash_table_lookup (index, source->text) : NULL;
  g_auto (StoredSide) stored = { 0 };
  KassaKey found = 0;

  for (guint i = 0; keys && i < keys->len; i++)
    {
      KassaKey key = g_array_index (keys, KassaKey, i);

      if (g_hash_table_contains (known, &key) || !load_side (line->account, key, &stored))
        continue;

      KassaStatementLine original = describe_side (line->account, &stored);
      if (original.date > source->date || (source->is_deletion && original.amount != source->id_amount))
        continue;
      if (found)
        return 0;
      found = key;
    }
  return found;
}

/* Rates `line` as the original of a correction that was imported before it, and sets `correction` to that. */
static int
rate_as_original (const KassaImportLine *line, KassaKey *correction)
{
  const KassaImportAccount *account = line->account;
  const char *bank_id = line->source->bank_id;
  g_auto (StoredSide) stored = { 0 };

  if (kassa_correction_is_self_reference (line->source)
      || kassa_line_look_up (account->db, derive_marker (account, bank_id, FALSE).text, correction, NULL)
             == KASSA_LINE_UNKNOWN
      || !load_side (account, *correction, &stored)
      || kassa_json_array_has_string (stored.side.lines, derive_marker (account, bank_id, TRUE).text))
    return 0;

  KassaStatementLine described = describe_side (account, &stored);
  return kassa_correction_rate_original (&described, line->source);
}

/* Of several lines with one ID, a correction supersedes the one that fits best. */
static void
find_superseded_lines (KassaImportAccount *account, GHashTable *known)
{
  g_autoptr (GHashTable) best_by_id = g_hash_table_new (g_str_hash, g_str_equal);
  KassaKey correction;
  GHashTableIter iter;

  KASSA_IMPORT_FOREACH_LINE (line, account)
    {
      int rating = line->source->bank_id && line->outcome == KASSA_OUTCOME_ADDED
                       ? rate_as_original (line, &correction)
                       : 0;
      const KassaImportLine *best =
          rating > 0 ? g_hash_table_lookup (best_by_id, line->source->bank_id) : NULL;

      if (rating > (best ? rate_as_original (best, &correction) : 0))
        g_hash_table_insert (best_by_id, (char *) line->source->bank_id, line);
    }
  g_hash_table_iter_init (&iter, best_by_id);
  for (KassaImportLine *line; g_hash_table_iter_next (&iter, NULL, (gpointer *) &line);)
    {
      rate_as_original (line, &line->booking);
      line->outcome = KASSA_OUTCOME_SUPERSEDED;
      g_hash_table_add (known, &line->booking);
    }
}

/* Tells of what the bank's correction cannot settle. */
static void
warn_of_correction (KassaImport *self, const KassaImportLine *line)
{
  const KassaImportAccount *account = line->account;
  const KassaStatementLine *source = line->source;
  g_auto (StoredSide) stored = { 0 };

  if (!line->original)
    {
      if (!kassa_correction_is_self_reference (source)
          && kassa_lines_exist (account->db, account->id.text, source->date, source->date))
        kassa_warn (
            self->warnings,
            _ ("Line %u corrects a line that was not found; check that the payment is not booked twice"),
            source->line);
    }
  else if (line->is_unapplied && !source->is_deletion)
    kassa_warn (self->warnings,
                _ ("Line %u was booked beside the line that it corrects; the two become one booking"),
                source->line);
  else if (source->is_deletion && load_side (account, line->original, &stored))
    kassa_warn (
        self->warnings,
        kassa_booking_is_imported (&stored.booking, stored.record->id.text)
            ? _ ("Line %u: the bank has withdrawn “%s”, so its booking goes to the trash")
            : _ ("Line %u: the bank has withdrawn “%s”; the booking that you typed stays, but is no longer cleared"),
        source->line, stored.booking.bank_text ? stored.booking.bank_text : "");
}

/* Books have corrections that were imported as ordinary lines, whose bookings have no marker. */
static gboolean
is_unapplied_correction (const KassaImportLine *line)
{
  g_auto (StoredSide) stored = { 0 };

  if (line->outcome != KASSA_OUTCOME_KNOWN || kassa_correction_is_self_reference (line->source)
      || !load_side (line->account, line->booking, &stored) || stored.record->deleted)
    return FALSE;
  for (const char *const *id = line->source->corrected_ids; *id; id++)
    if (kassa_json_array_has_string (stored.side.lines, derive_marker (line->account, *id, TRUE).text)
        || kassa_json_array_has_string (stored.side.lines, derive_marker (line->account, *id, FALSE).text))
      return FALSE;
  return TRUE;
}

void
kassa_import_plan_corrections (KassaImport *self, KassaImportAccount *account, GHashTable *known)
{
  g_autoptr (GHashTable) index = NULL;

  if (account->source->has_corrections && !account->is_new)
    find_superseded_lines (account, known);
  KASSA_IMPORT_FOREACH_LINE (line, account)
    {
      line->is_unapplied = line->source->corrected_ids && is_unapplied_correction (line);
      if (!line->source->corrected_ids
          || (line->outcome != KASSA_OUTCOME_ADDED && line->outcome != KASSA_OUTCOME_SUPERSEDED
              && !line->is_unapplied))
        continue;
      index = index ? index : index_stored_lines (account);
      line->original = find_original (line, index, known);
      if (!line->original && line->is_unapplied)
        line->original = find_original_by_text (line, index, known);
      if (line->original)
        g_hash_table_add (known, &line->original);
      if (line->outcome == KASSA_OUTCOME_SUPERSEDED)
        continue;
      if (line->original || line->source->is_deletion)
        line->outcome = KASSA_OUTCOME_CORRECTION;
      warn_of_correction (self, line);
    }
}

/* `stored`'s lines with the IDs of `line`, so that importing it again finds the booking. */
static JsonArray *
extend_lines (const StoredSide *stored, const KassaImportLine *line)
{
  g_autoptr (JsonArray) added = json_array_new ();

  json_array_add_string_element (added, line->id.text);
  kassa_import_add_correction_markers (line, added);
  if (line->outcome == KASSA_OUTCOME_SUPERSEDED)
    json_array_add_string_element (added, derive_marker (line->account, line->source->bank_id, TRUE).text);
  return kassa_json_array_union (stored->side.lines, added);
}

static gboolean
write_line_ids (KassaTransaction *transaction, const StoredSide *stored, const KassaImportLine *line,
                GError **error)
{
  g_autoptr (JsonObject) changes = json_object_new ();
  const char *id = stored->record->id.text;
  gboolean is_deleted = stored->record->deleted;

  json_object_set_array_member (changes, kassa_side_fields[stored->index].lines, extend_lines (stored, line));
  return (!is_deleted || kassa_transaction_restore (transaction, KASSA_RECORD_BOOKING, id, error))
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id, changes, NULL, error)
         && (!is_deleted || kassa_transaction_delete (transaction, KASSA_RECORD_BOOKING, id, error));
}

/* Adds `amount` on `date` to the balances of the statements that precede the correction. */
static gboolean
adjust_balances (KassaTransaction *transaction, const KassaImportAccount *account, KassaDate date,
                 KassaAmount amount, GError **error)
{
  return kassa_observations_adjust_statements (
      transaction, account->id.text, NULL, date,
      account->source->closing.known ? account->source->closing.date : 0, amount, error);
}

/* A new `money` in which the side has `amount`. A transfer's other side follows unless its bank confirms it.
 */
static JsonObject *
replace_amount (const StoredSide *stored, KassaAmount amount)
{
  JsonObject *money = kassa_json_merge (KASSA_GET (stored->record->fields, booking, money), NULL);
  const KassaSide *other = &stored->booking.sides[!stored->index];
  const char *names[] = { KASSA_KEY (money, amount), KASSA_KEY (money, to_amount) };

  if (!stored->booking.is_transfer)
    {
      if (stored->index == 0)
        kassa_money_set_amount (money, amount);
      else
        kassa_money_set_part_side_amount (money, stored->index, amount);
      return money;
    }
  json_object_set_int_member (money, names[stored->index], amount);
  if (!other->lines && other->amount == -stored->side.amount)
    json_object_set_int_member (money, names[!stored->index], -amount);
  return money;
}

/* Whether the booking's payee is still the one that the bank's text gave it. */
static gboolean
has_bank_payee (KassaDb *db, const StoredSide *stored)
{
  g_autofree char *name = kassa_names_dup (db, stored->booking.payee);
  g_autofree char *written =
      kassa_payee_from_description (stored->booking.bank_text ? stored->booking.bank_text : "");
  g_autofree char *merchant = kassa_merchant_normalize_name (written);

  return g_strcmp0 (name, merchant) == 0;
}

/* Changes only what came from the bank. */
static gboolean
replace_original (KassaTransaction *transaction, const StoredSide *stored, const KassaImportLine *line,
                  GError **error)
{
  const KassaStatementLine *source = line->source;
  gboolean is_imported = kassa_booking_is_imported (&stored->booking, stored->record->id.text);
  g_autoptr (JsonObject) changes = json_object_new ();
  g_autoptr (JsonArray) lines = extend_lines (stored, line);
  KassaSide side = stored->side;
  KassaId payee;

  if (is_imported && side.date == side.bank_date)
    side.date = source->purchase_date ? source->purchase_date : source->date;
  side.bank_date = source->date;
  side.bank_id = source->bank_id;
  side.lines = lines;
  kassa_booking_set_side (changes, stored->index, &side);
  KASSA_SET (changes, booking, money, replace_amount (stored, line->amount));
  if (source->text && stored->booking.n_sides == 1)
    KASSA_SET (changes, booking, bank_text, source->text);
  if (is_imported && line->payee && has_bank_payee (line->account->db, stored))
    {
      if (!kassa_names_ensure (transaction, KASSA_RECORD_PAYEE, line->payee, NULL, &payee, error))
        return FALSE;
      KASSA_SET (changes, booking, payee, payee.text);
    }
  return kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, stored->record->id.text, changes, NULL,
                                 error)
         && adjust_balances (transaction, line->account, source->date, line->amount, error);
}

/* The lines in the account that were joined to a typed booking go to the trash without it. */
static gboolean
delete_joined_lines (KassaTransaction *transaction, const StoredSide *typed, const KassaImportLine *line,
                     GError **error)
{
  KassaDb *db = line->account->db;
  g_autoptr (GArray) members = kassa_joins_list_members (db, typed->record->id.text);
  g_autoptr (JsonObject) changes = json_object_new ();
  g_auto (StoredSide) separated = { 0 };
  KassaSide side = typed->side;

  for (guint i = 0; i < members->len; i++)
    {
      KassaKey key = g_array_index (members, KassaKey, i);
      g_autoptr (KassaRecord) member = kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, key);
      KassaBooking view = kassa_booking_view (member ? member->fields : NULL);

      if (!member || member->deleted || !view.sides[0].lines
          || kassa_booking_find_side (&view, side.account) != 0)
        continue;
      if (!kassa_joins_separate (transaction, member->id.text, error)
          || (load_side (line->account, key, &separated)
              && !write_line_ids (transaction, &separated, line, error))
          || !kassa_joins_delete_booking (transaction, member->id.text, error))
        return FALSE;
    }
  side.lines = NULL;
  side.cleared = side.reconciled;
  kassa_booking_set_side (changes, typed->index, &side);
  return kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, typed->record->id.text, changes, NULL,
                                 error);
}

static gboolean
delete_original (KassaTransaction *transaction, const StoredSide *stored, const KassaImportLine *line,
                 GError **error)
{
  const char *id = stored->record->id.text;
  gboolean has_other_lines = FALSE;

  for (int i = 0; i < stored->booking.n_sides; i++)
    has_other_lines |= i != stored->index && stored->booking.sides[i].lines;
  if (!kassa_booking_is_imported (&stored->booking, id))
    return delete_joined_lines (transaction, stored, line, error);
  if (!has_other_lines)
    return write_line_ids (transaction, stored, line, error)
           && kassa_joins_delete_booking (transaction, id, error);

  /* The other account's bank still has its side of the transfer. */
  g_autoptr (JsonObject) changes = kassa_booking_keep_sides (
      stored->record->fields, kassa_booking_get_sides_outside (&stored->booking, line->account->id.text));
  g_autoptr (JsonArray) own_id = json_array_new ();
  json_array_add_string_element (own_id, line->id.text);
  KASSA_SET (changes, booking, lines, kassa_json_array_union (KASSA_GET (changes, booking, lines), own_id));
  return kassa_joins_remove_account (transaction, id, line->account->id.text, error)
         && kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, id, changes, NULL, error);
}

/* `line` is the middle of a chain whose first line and last correction both have a booking. */
static gboolean
close_chain (KassaTransaction *transaction, const StoredSide *original, const KassaImportLine *line,
             GError **error)
{
  g_auto (StoredSide) last = { 0 }, joined = { 0 };
  g_autoptr (JsonObject) changes = json_object_new ();

  if (!load_side (line->account, line->booking, &last) || last.record->deleted)
    return delete_original (transaction, original, line, error);
  if (!kassa_joins_join (transaction, last.record->id.text, original->record->id.text, TRUE, error))
    return FALSE;
  if (!load_side (line->account, line->booking, &joined))
    return TRUE;
  KASSA_SET (changes, booking, money, replace_amount (&joined, last.side.amount));
  return kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, joined.record->id.text, changes, NULL,
                                 error)
         && adjust_balances (transaction, line->account, last.side.bank_date, last.side.amount, error);
}

static gboolean
write_correction (KassaTransaction *transaction, const KassaImportLine *line, GError **error)
{
  g_auto (StoredSide) stored = { 0 };
  gboolean has_booking = line->outcome == KASSA_OUTCOME_SUPERSEDED || line->is_unapplied;

  if (has_booking && load_side (line->account, line->booking, &stored)
      && !(line->is_unapplied && line->source->is_deletion ? delete_original : write_line_ids) (
          transaction, &stored, line, error))
    return FALSE;
  if (!line->original || !load_side (line->account, line->original, &stored))
    return TRUE;
  return adjust_balances (transaction, line->account, stored.side.bank_date, -stored.side.amount, error)
         && (has_booking                 ? close_chain
             : line->source->is_deletion ? delete_original
                                         : replace_original) (transaction, &stored, line, error);
}

gboolean
kassa_import_write_corrections (KassaImport *self, KassaTransaction *transaction, GError **error)
{
  for (guint i = 0; i < self->accounts->len; i++)
    KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) self->accounts->pdata[i])
      if (kassa_import_is_correction (line) && !write_correction (transaction, line, error))
        {
          g_prefix_error (error, _ ("Line %u: "), line->source->line);
          return FALSE;
        }
  return TRUE;
}

gboolean
kassa_import_correct_balance (KassaTransaction *transaction, const KassaImportAccount *account,
                              const char *balance, GError **error)
{
  g_auto (StoredSide) correction = { 0 };

  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (line->outcome == KASSA_OUTCOME_SUPERSEDED && load_side (account, line->booking, &correction)
        && !(kassa_observations_adjust_statements (transaction, account->id.text, balance, line->source->date,
                                                   KASSA_DATE_MAX, -line->amount, error)
             && (correction.record->deleted
                 || kassa_observations_adjust_statements (transaction, account->id.text, balance,
                                                          correction.side.bank_date, KASSA_DATE_MAX,
                                                          correction.side.amount, error))))
      return FALSE;
  return TRUE;
}

gboolean
kassa_import_is_correction (const KassaImportLine *line)
{
  return line->outcome == KASSA_OUTCOME_CORRECTION || line->outcome == KASSA_OUTCOME_SUPERSEDED;
}

gboolean
kassa_import_has_corrected_line (const KassaImportAccount *account)
{
  KassaKey correction;

  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (line->source->bank_id && line->outcome != KASSA_OUTCOME_ADDED
        && kassa_line_look_up (account->db, derive_marker (account, line->source->bank_id, TRUE).text,
                               &correction, NULL)
               != KASSA_LINE_UNKNOWN)
      return TRUE;
  return FALSE;
}
