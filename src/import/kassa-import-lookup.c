#include "formats/common/kassa-statement-corrections.h"
#include "import/kassa-import-private.h"
#include "model/kassa-error.h"
#include "store/book/kassa-aliases.h"
#include "store/bookings/kassa-line-lookup.h"
#include "store/bookings/kassa-postings.h"
#include "store/matching/kassa-bank-id.h"
#include "store/matching/kassa-joins.h"

#include <glib/gi18n.h>

#define LINES_TO_RECOGNISE_ACCOUNT 20
#define MAX_BOOKINGS_PER_DAY 200
#define MIN_ALIKE_AMOUNTS 3

/* What makes lines equal. Books store the IDs that come of it, so it is part of the file format. */
static char *
dup_identity (const KassaStatementLine *line)
{
  const char *text = line->id_text ? line->id_text : line->text;
  g_autofree char *typed = text ? NULL : g_strconcat (line->payee ? line->payee : "", line->note, NULL);
  g_autofree char *words = kassa_match_fold_words (text ? text : typed, 0);
  /* Such a deletion can repeat all of its original. */
  gboolean needs_suffix = line->is_deletion && kassa_correction_is_self_reference (line);

  return g_strdup_printf ("%d %" G_GINT64_FORMAT " %s%s", line->date,
                          line->id_amount ? line->id_amount : line->amount, words,
                          needs_suffix ? " deleted" : "");
}

static KassaId
derive_id (const char *account, const char *identity, guint n_earlier)
{
  char count[12];

  g_snprintf (count, sizeof count, "%u", n_earlier);
  return kassa_id_derive ("line", account, identity, count, NULL);
}

static KassaOutcome
look_up_line (KassaDb *db, const char *id, KassaKey *booking, gboolean *in_trash)
{
  KassaLineState state = kassa_line_look_up (db, id, booking, in_trash);

  return state == KASSA_LINE_KNOWN     ? KASSA_OUTCOME_KNOWN
         : state == KASSA_LINE_DELETED ? KASSA_OUTCOME_DELETED
                                       : KASSA_OUTCOME_ADDED;
}

static gboolean
has_payment (KassaDb *db, const KassaStatementLine *line, const KassaAccount *account)
{
  KassaAmount amount;

  return kassa_milli_to_amount (line->amount, account->currency, &amount)
         && kassa_postings_have_amount (
             db, account->id.text, amount,
             kassa_date_add_days (line->purchase_date ? line->purchase_date : line->date, -KASSA_MATCH_DAYS),
             line->date);
}

gboolean
kassa_import_is_in_account (KassaDb *db, const KassaStatementAccount *source, const KassaAccount *account)
{
  guint n_lines = source->lines->len, n_found = 0, n_alike = 0, n_unlike = 0, n_between = 0;
  g_autoptr (GHashTable) amounts = g_hash_table_new (g_int64_hash, g_int64_equal);

  /* A statement that overlaps another does so at one end. */
  for (guint i = 0; i < n_lines; i++)
    if (i < LINES_TO_RECOGNISE_ACCOUNT || n_lines - i <= LINES_TO_RECOGNISE_ACCOUNT)
      {
        KassaStatementLine *line = &g_array_index (source->lines, KassaStatementLine, i);
        g_autofree char *identity = dup_identity (line);
        KassaKey booking;

        n_found += look_up_line (db, derive_id (account->id.text, identity, 0).text, &booking, NULL)
                   != KASSA_OUTCOME_ADDED;
        if (has_payment (db, line, account))
          {
            g_hash_table_add (amounts, &line->amount);
            n_alike++;
            n_between = n_unlike;
          }
        else
          n_unlike += n_alike > 0;
      }
  /* One line alone could be a fee that two accounts pay. Another format has other text, and then it takes a
   * run of the same payments. */
  return (n_found > 0 && (n_found > 1 || n_lines == 1))
         || (g_hash_table_size (amounts) >= MIN_ALIKE_AMOUNTS && n_alike >= 3 * n_between);
}

/* Sets the line's IDs to those that it has in `account`, and looks them up. Equal lines with different IDs of
 * the bank are left to the matcher. */
static void
look_up_in_account (KassaDb *db, KassaImportLine *line, const char *account, const char *identity,
                    guint n_earlier, guint n_same_id)
{
  const char *bank_id = kassa_bank_id_is_distinctive (line->source->bank_id) ? line->source->bank_id : NULL;
  g_autofree char *full_identity = bank_id ? g_strconcat (identity, " ", bank_id, NULL) : NULL;

  line->id = line->content_id = derive_id (account, identity, n_earlier);
  line->in_trash = FALSE;
  if (bank_id)
    line->id = derive_id (account, full_identity, n_same_id);
  line->outcome = look_up_line (db, line->id.text, &line->booking, &line->in_trash);
  if (!bank_id || line->outcome != KASSA_OUTCOME_ADDED)
    return;

  KassaOutcome by_content = look_up_line (db, line->content_id.text, &line->booking, NULL);
  if (by_content != KASSA_OUTCOME_ADDED && !kassa_line_has_bank_id (db, line->booking))
    line->outcome = by_content;
  else
    line->has_deleted_twin = by_content == KASSA_OUTCOME_DELETED;
}

/* Takes `key`, and returns how often it was counted before. */
static guint
count_key (GHashTable *counts, char *key)
{
  guint n_earlier = GPOINTER_TO_UINT (g_hash_table_lookup (counts, key));

  g_hash_table_insert (counts, key, GUINT_TO_POINTER (n_earlier + 1));
  return n_earlier;
}

/* Looks for a booking that has the ID of `line` on its purchase date and is not in `known`. `counts` has the
 * number of IDs that were tried for each identity. */
static KassaOutcome
look_up_by_purchase_date (KassaImportLine *line, GHashTable *counts, GHashTable *known)
{
  KassaStatementLine redated = *line->source;
  KassaOutcome outcome;

  redated.date = redated.purchase_date;

  g_autofree char *identity = dup_identity (&redated);
  do
    outcome = look_up_line (
        line->account->db,
        derive_id (line->account->id.text, identity, count_key (counts, g_strdup (identity))).text,
        &line->booking, NULL);
  while (outcome != KASSA_OUTCOME_ADDED && g_hash_table_contains (known, &line->booking));
  return outcome;
}

/* Books have lines from tables that were read with the purchase date as the line's date. An ID on a day
 * before the file's first can be that of another, equal purchase, so it counts only if an earlier import has
 * reached past the line. */
static void
look_up_redated_lines (KassaImportAccount *account, GHashTable *known)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  KassaDate first_date = account->lines[0].source->date, last_known_date = 0;

  for (guint i = account->source->lines->len; i-- > 0;)
    {
      KassaImportLine *line = &account->lines[i];
      const KassaStatementLine *source = line->source;

      if (line->outcome == KASSA_OUTCOME_ADDED && source->purchase_date && !source->bank_id
          && (source->purchase_date >= first_date || source->date < last_known_date))
        {
          line->outcome = look_up_by_purchase_date (line, counts, known);
          if (line->outcome == KASSA_OUTCOME_ADDED)
            continue;
          line->booking = kassa_joins_find_root_key (account->db, line->booking);
          g_hash_table_add (known, &line->booking);
        }
      if (line->outcome != KASSA_OUTCOME_ADDED)
        last_known_date = MAX (last_known_date, source->date);
    }
}

/* Whether the account has the line as it would be with another amount. */
static gboolean
is_known_with_amount (KassaDb *db, const KassaImportLine *line, KassaMilli amount, guint n_earlier,
                      KassaKey *booking)
{
  KassaStatementLine source = *line->source;
  KassaImportLine variant = { &source };

  source.amount = amount;
  source.id_amount = 0;

  g_autofree char *identity = dup_identity (&source);
  look_up_in_account (db, &variant, line->account->id.text, identity, n_earlier, 0);
  if (variant.outcome == KASSA_OUTCOME_KNOWN)
    *booking = variant.booking;
  return variant.outcome == KASSA_OUTCOME_KNOWN;
}

/* Whether `account` has an imported booking of `amount` on `date` whose bank's text contains `first` and
 * `second`. */
static gboolean
has_imported_booking (KassaDb *db, const char *account, KassaDate date, KassaAmount amount, const char *first,
                      const char *second)
{
  g_autoptr (GArray) keys = kassa_lines_list_bookings (db, account, date, date);

  for (guint i = 0; first && second && i < MIN (keys->len, MAX_BOOKINGS_PER_DAY); i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, g_array_index (keys, KassaKey, i));
      KassaBooking booking = kassa_booking_view (record ? record->fields : NULL);

      if (booking.bank_text && booking.n_sides == 1 && booking.sides[0].amount == amount
          && strstr (booking.bank_text, first) && strstr (booking.bank_text, second))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_opposite_line (const KassaImportLine *line)
{
  KASSA_IMPORT_FOREACH_LINE (other, line->account)
    if (other->amount == -line->amount
        && (other->source->date == line->source->date
            || (line->source->purchase_date
                && (other->source->date == line->source->purchase_date
                    || other->source->purchase_date == line->source->purchase_date))))
      return TRUE;
  return FALSE;
}

/* The earlier import may also have taken other columns for the text and the date, or left the fee out. */
static gboolean
has_inverted_booking (KassaDb *db, const KassaImportLine *line)
{
  const KassaStatementLine *source = line->source;
  KassaAmount amount;

  return kassa_import_to_amount (line->account, source->amount + source->added_fee, &amount)
         && (has_imported_booking (db, line->account->id.text, source->date, -amount, source->payee, "")
             || (source->purchase_date
                 && has_imported_booking (db, line->account->id.text, source->purchase_date, -amount,
                                          source->payee, "")))
         && !has_opposite_line (line);
}

/* An earlier import may have read the signs the other way round. Adding the lines would cancel its bookings.
 */
static gboolean
check_not_inverted (KassaDb *db, const KassaImportAccount *account, GHashTable *known, GError **error)
{
  guint n_lines = account->source->lines->len, n_inverted = 0;

  for (guint i = 0; i < n_lines; i++)
    {
      const KassaImportLine *line = &account->lines[i];
      KassaKey booking;

      if (i < LINES_TO_RECOGNISE_ACCOUNT || n_lines - i <= LINES_TO_RECOGNISE_ACCOUNT)
        n_inverted += line->outcome == KASSA_OUTCOME_ADDED
                      && (is_known_with_amount (db, line, -line->source->amount, 0, &booking)
                              ? !g_hash_table_contains (known, &booking)
                              : has_inverted_booking (db, line));
    }
  /* One could be a payment's reversal. */
  return n_inverted < 2
         || kassa_fail (
             error, KASSA_ERROR_INVALID,
             _ ("“%s” has lines of this file with the opposite signs. If that earlier import was wrong, delete its bookings first"),
             account->name);
}

gboolean
kassa_import_look_up_lines (KassaImport *self, KassaDb *db, KassaImportAccount *account, GHashTable *known,
                            GError **error)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) members = kassa_aliases_list_members (db, account->id.text);
  gboolean has_joins = kassa_joins_exist (db);
  guint n_without_fee = 0;

  KASSA_IMPORT_FOREACH_LINE (line, account)
    {
      if (line->position == 1)
        g_hash_table_remove_all (counts);

      char *identity = dup_identity (line->source);
      const char *bank_id = line->source->bank_id;
      guint n_same_id = bank_id ? count_key (counts, g_strconcat (identity, " ", bank_id, NULL)) : 0;
      guint n_earlier = GPOINTER_TO_UINT (g_hash_table_lookup (counts, identity));

      /* The root is the last, so that a new line has its IDs. */
      for (guint i = members->len; i > 0 && (i == members->len || line->outcome == KASSA_OUTCOME_ADDED); i--)
        look_up_in_account (db, line, g_array_index (members, KassaId, i - 1).text, identity, n_earlier,
                            n_same_id);
      count_key (counts, identity);

      if (line->outcome == KASSA_OUTCOME_ADDED && line->source->added_fee
          && is_known_with_amount (db, line, line->source->amount + line->source->added_fee, n_earlier,
                                   &line->booking))
        {
          line->outcome = KASSA_OUTCOME_KNOWN;
          if (n_without_fee++ == 0)
            kassa_warn (
                self->warnings,
                _ ("Line %u, and perhaps others, was imported earlier without its fee; its booking was not changed"),
                line->source->line);
        }

      /* An export, read back into the book that wrote it. A row that was copied in a spreadsheet is new. */
      KassaKey original = kassa_id_get_key (line->source->booking);
      if (line->outcome == KASSA_OUTCOME_ADDED && original && !g_hash_table_contains (known, &original))
        line->outcome = look_up_line (db, line->source->booking, &line->booking, NULL);
      /* Those went to the trash with their account, and come back with it. */
      if (line->outcome == KASSA_OUTCOME_DELETED && account->is_new)
        line->outcome = KASSA_OUTCOME_ADDED;
      if (has_joins && line->outcome == KASSA_OUTCOME_KNOWN)
        line->booking = kassa_joins_find_root_key (db, line->booking);
      if (line->outcome != KASSA_OUTCOME_ADDED)
        g_hash_table_add (known, &line->booking);
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
    }
  if (!account->is_new && account->source->lines->len > 0)
    look_up_redated_lines (account, known);
  return account->is_new || check_not_inverted (db, account, known, error);
}

/* Whether `other` has the line from a file that was read as one account. Another app's file was then read as
 * a bank's table, whose text has the names of both the account and the payee, and whose signs may differ. */
static gboolean
is_in_other_account (const KassaImport *self, const KassaImportLine *line, const char *other,
                     GHashTable *known)
{
  const KassaStatementLine *source = line->source;
  const char *name = line->account->source->name;
  KassaDb *db = line->account->db;

  if (!self->statement->is_book)
    {
      g_autofree char *identity = dup_identity (source);
      KassaKey booking;

      return look_up_line (db, derive_id (other, identity, 0).text, &booking, NULL) == KASSA_OUTCOME_KNOWN
             && !g_hash_table_contains (known, &(KassaKey){ kassa_joins_find_root_key (db, booking) });
    }

  return has_imported_booking (db, other, source->date, line->amount, name, source->payee)
         || has_imported_booking (db, other, source->date, -line->amount, name, source->payee);
}

static gboolean
has_equal_line (const KassaImport *self, const char *account, const KassaImportLine *line)
{
  for (guint i = 0; i < self->accounts->len; i++)
    if (g_str_equal (((KassaImportAccount *) self->accounts->pdata[i])->id.text, account))
      KASSA_IMPORT_FOREACH_LINE (other, (KassaImportAccount *) self->accounts->pdata[i])
        if (other->amount == line->amount && other->source->date == line->source->date)
          return TRUE;
  return FALSE;
}

/* Whether `other` has the dates and amounts of all of the first new lines of `account`, whatever their text.
 * Lines that the file also lists for `other` prove nothing. */
static gboolean
has_all_first_lines (const KassaImport *self, const KassaImportAccount *account, const char *other)
{
  g_autoptr (GHashTable) amounts = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint i = 0; i < MIN (account->source->lines->len, LINES_TO_RECOGNISE_ACCOUNT); i++)
    {
      KassaImportLine *line = &account->lines[i];

      if (line->outcome != KASSA_OUTCOME_ADDED
          || !has_imported_booking (account->db, other, line->source->date, line->amount, "", ""))
        return FALSE;
      if (!has_equal_line (self, other, line))
        g_hash_table_add (amounts, &line->amount);
    }
  return g_hash_table_size (amounts) >= MIN_ALIKE_AMOUNTS;
}

static gboolean
is_import_account (const KassaImport *self, const KassaAccount *account)
{
  for (guint i = 0; i < self->accounts->len; i++)
    if (g_str_equal (((KassaImportAccount *) self->accounts->pdata[i])->id.text, account->id.text))
      return TRUE;
  return FALSE;
}

/* The first new line, if `other` has the dates and amounts of most of each account's first new lines, all
 * with their signs times `sign`; or NULL. */
static const KassaImportLine *
find_line_in_account (const KassaImport *self, const char *other, int sign)
{
  const KassaImportLine *first = NULL;
  guint n_new = 0, n_found = 0;

  for (guint i = 0; i < self->accounts->len; i++)
    {
      const KassaImportAccount *account = self->accounts->pdata[i];

      for (guint j = 0; j < MIN (account->source->lines->len, LINES_TO_RECOGNISE_ACCOUNT); j++)
        {
          const KassaImportLine *line = &account->lines[j];

          if (line->outcome != KASSA_OUTCOME_ADDED)
            continue;
          n_new++;
          if (has_imported_booking (account->db, other, line->source->date, sign * line->amount, "", "")
              && n_found++ == 0)
            first = line;
        }
    }
  return n_found > 1 && 2 * n_found > n_new ? first : NULL;
}

static gboolean
fail_for_other_account (const KassaImportLine *line, const KassaAccount *other, GError **error)
{
  return kassa_fail (
      error, KASSA_ERROR_INVALID,
      _ ("Line %u belongs to “%s”, but an earlier import has put it into “%s”. Delete that import’s bookings first"),
      line->source->line, line->account->name, other->name);
}

/* The account that was chosen for a file with several accounts is not used, but may have been by an earlier
 * import. */
static gboolean
check_chosen_account (const KassaImport *self, const KassaAccount *other, GError **error)
{
  if (!self->account || other->orphaned || is_import_account (self, other)
      || (!g_str_equal (self->account, other->id.text) && g_strcmp0 (self->account, other->name) != 0))
    return TRUE;
  for (int sign = 1; sign >= -1; sign -= 2)
    {
      const KassaImportLine *line = find_line_in_account (self, other->id.text, sign);

      if (line)
        return fail_for_other_account (line, other, error);
    }
  return TRUE;
}

gboolean
kassa_import_check_accounts (KassaImport *self, KassaDb *db, GHashTable *known, GError **error)
{
  g_autoptr (GPtrArray) others = kassa_accounts_load (db);

  /* Two people's statements can have equal lines, so for a bank's file only its own accounts count. */
  for (guint i = 0; i < others->len; i++)
    {
      const KassaAccount *other = others->pdata[i];

      if (!check_chosen_account (self, other, error))
        return FALSE;
      if (other->orphaned || is_import_account (self, other) == self->statement->is_book)
        continue;
      for (guint j = 0; j < self->accounts->len; j++)
        {
          const KassaImportAccount *account = self->accounts->pdata[j];

          for (guint k = 0; k < MIN (account->source->lines->len, LINES_TO_RECOGNISE_ACCOUNT); k++)
            if (account->lines[k].outcome == KASSA_OUTCOME_ADDED
                && !g_str_equal (account->id.text, other->id.text)
                && (is_in_other_account (self, &account->lines[k], other->id.text, known)
                    || (k == 0 && !self->statement->is_book
                        && has_all_first_lines (self, account, other->id.text))))
              return fail_for_other_account (&account->lines[k], other, error);
        }
    }
  return TRUE;
}
