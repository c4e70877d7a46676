#include "import/kassa-import-private.h"
#include "model/kassa-account-number.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"

#include <glib/gi18n.h>

static gboolean
fits_currency (const KassaAccount *account, const KassaStatementAccount *source)
{
  return !source->currency || source->currency == account->currency;
}

static gboolean
fits_number (const KassaAccount *account, const KassaStatementAccount *source)
{
  return !source->number || !account->number || kassa_number_equal (account->number, source->number);
}

/* A bank may number one account in several ways, such as by its cards. A new array, which may be empty. */
static JsonArray *
copy_other_numbers (KassaDb *db, const KassaAccount *account)
{
  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_ACCOUNT, account->id.text);
  JsonArray *stored = KASSA_GET (record ? record->fields : NULL, account, other_numbers),
            *copy = json_array_new ();

  for (guint i = 0; i < kassa_json_array_length (stored); i++)
    json_array_add_string_element (copy, json_array_get_string_element (stored, i));
  return copy;
}

/* Those of the accounts that were merged into it count too. */
static gboolean
has_other_number (KassaDb *db, const KassaAccount *account, const char *number)
{
  g_autoptr (GArray) members = kassa_aliases_list_members (db, account->id.text);
  g_autofree char *compact = kassa_number_compact (number);

  for (guint i = 0; i < members->len; i++)
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load (db, KASSA_RECORD_ACCOUNT, g_array_index (members, KassaId, i).text);
      JsonObject *fields = record ? record->fields : NULL;

      if (kassa_json_array_has_string (KASSA_GET (fields, account, other_numbers), compact)
          || kassa_number_equal (KASSA_GET (fields, account, number), number))
        return TRUE;
    }
  return FALSE;
}

static KassaAccount *
find_by_number (KassaDb *db, GPtrArray *accounts, const KassaStatementAccount *source)
{
  for (guint i = 0; i < accounts->len; i++)
    {
      KassaAccount *account = accounts->pdata[i];

      if (!account->orphaned && fits_currency (account, source)
          && kassa_number_equal (account->number, source->number))
        return account;
    }
  for (guint i = 0; source->number && i < accounts->len; i++)
    {
      KassaAccount *account = accounts->pdata[i];

      if (account->number && fits_currency (account, source) && !account->orphaned
          && has_other_number (db, account, source->number))
        return account;
    }
  return NULL;
}

static KassaAccount *
find_by_lines (KassaDb *db, GPtrArray *accounts, const KassaStatementAccount *source)
{
  KassaAccount *found = NULL;

  for (guint i = 0; i < accounts->len; i++)
    {
      KassaAccount *account = accounts->pdata[i];

      if (account->orphaned || !fits_currency (account, source) || !fits_number (account, source)
          || !kassa_import_is_in_account (db, source, account))
        continue;
      if (found)
        return NULL;
      found = account;
    }
  return found;
}

/* `name`, or that with a distinction where it belongs to an account which the statement cannot be of. */
static char *
find_fitting_name (KassaDb *db, const char *name, const KassaStatementAccount *source)
{
  g_autofree char *number = kassa_number_compact (source->number);
  char *candidate = g_strdup (name);

  for (int round = 1;; round++)
    {
      g_autoptr (KassaAccount) bearer =
          kassa_account_load (db, kassa_names_find (db, KASSA_RECORD_ACCOUNT, candidate).text, NULL);

      if (!bearer || (fits_currency (bearer, source) && fits_number (bearer, source)))
        return candidate;
      g_free (candidate);
      candidate = round > 1 ? g_strdup_printf ("%s (%d)", name, round)
                            : g_strdup_printf ("%s (%s)", name,
                                               fits_currency (bearer, source)
                                                   ? number + MAX ((int) strlen (number) - 4, 0)
                                                   : source->currency->code);
    }
}

/* Two devices make the same account of one number, whatever they call it. The ID is empty where the book uses
 * it for another account. */
static gboolean
create_by_number (KassaTransaction *transaction, const char *number, JsonObject *derived, KassaId *id,
                  GError **error)
{
  g_autofree char *compact = kassa_number_compact (number);

  *id = kassa_id_derive ("account number", compact, KASSA_GET (derived, account, currency), NULL);

  g_autoptr (KassaRecord) record =
      kassa_record_load (kassa_transaction_get_db (transaction), KASSA_RECORD_ACCOUNT, id->text);
  if (record && record->deleted)
    return kassa_names_restore (transaction, KASSA_RECORD_ACCOUNT, id->text, error);
  if (record)
    {
      *id = (KassaId){ "" };
      return TRUE;
    }

  g_autoptr (JsonObject) fields = kassa_json_merge (derived, NULL);
  KASSA_SET (fields, account, name, compact);
  KASSA_SET (fields, account, number, compact);
  return kassa_transaction_create (transaction, KASSA_RECORD_ACCOUNT, id->text, fields, error);
}

static gboolean
create_account (KassaTransaction *transaction, KassaImportAccount *account, const char *name,
                const char *number, GError **error)
{
  const KassaStatementAccount *source = account->source;
  g_autofree char *compact = kassa_number_compact (number);

  account->is_new = TRUE;
  account->name = kassa_text_collapse_spaces (name);
  account->currency = source->currency ? source->currency
                                       : kassa_settings_get_currency (kassa_transaction_get_db (transaction));
  if (*account->name == '\0')
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The account needs a name"));

  g_autoptr (JsonObject) derived =
      kassa_json_new_strings (KASSA_KEY (account, currency), account->currency->code, NULL);
  if ((*compact != '\0' && !create_by_number (transaction, number, derived, &account->id, error))
      || (account->id.text[0] == '\0'
          && !kassa_names_ensure (transaction, KASSA_RECORD_ACCOUNT, name, derived, &account->id, error)))
    return FALSE;

  /* One from the trash starts afresh. */
  g_autoptr (JsonObject) entered = kassa_json_new_strings (KASSA_KEY (account, name), account->name, NULL);
  KASSA_UNSET (entered, account, opening);
  if (source->kind != KASSA_ACCOUNT_BANK)
    KASSA_SET (entered, account, kind, kassa_account_kind_to_string (source->kind));
  return kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, account->id.text, entered, NULL, error);
}

static gboolean
use_account (KassaImport *self, KassaTransaction *transaction, KassaImportAccount *account,
             const KassaAccount *found, const char *number, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  const KassaStatementAccount *source = account->source;
  gboolean fits = fits_number (found, source) || has_other_number (db, found, source->number);

  if (!fits_currency (found, source))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("The statement is in %s, but the account “%s” is in %s"), source->currency->code,
                       found->name, found->currency->code);
  if (!fits)
    kassa_warn (self->warnings, _ ("The statement is of account %s, but “%s” has the number %s"),
                source->number, found->name, found->number);
  account->id = found->id;
  account->name = g_strdup (found->name);
  account->currency = found->currency;
  account->has_owner = found->owner.text[0] != '\0';
  if (!number || (found->number && fits))
    return TRUE;

  g_autofree char *compact = kassa_number_compact (number);
  g_autoptr (JsonObject) changes =
      kassa_json_new_strings (KASSA_KEY (account, number), found->number ? NULL : compact, NULL);
  if (found->number)
    {
      JsonArray *numbers = copy_other_numbers (db, found);

      json_array_add_string_element (numbers, compact);
      KASSA_SET (changes, account, other_numbers, numbers);
    }
  return kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, found->id.text, changes, NULL, error);
}

/* `number` is the statement's, unless another account has it. */
static gboolean
use_or_create (KassaImport *self, KassaTransaction *transaction, KassaImportAccount *account,
               const char *name, const char *number, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (KassaAccount) found =
      kassa_account_find (kassa_transaction_get_db (transaction), name, &failure);

  if (found && !found->orphaned)
    return use_account (self, transaction, account, found, number, error);
  if (!found && g_error_matches (failure, KASSA_ERROR, KASSA_ERROR_NOT_FOUND) && !kassa_id_is_valid (name))
    return create_account (transaction, account, name, number, error);
  if (found)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("The account “%s” has been deleted"), found->name);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

char *
kassa_import_dup_file_stem (const KassaImport *self)
{
  const char *name = self->file_name ? self->file_name : _ ("Bank Account"), *dot = strrchr (name, '.');

  return g_strndup (name, dot && dot > name ? (gsize) (dot - name) : strlen (name));
}

gboolean
kassa_import_choose_account (KassaImport *self, KassaTransaction *transaction, KassaImportAccount *account,
                             GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  const KassaStatementAccount *source = account->source;
  g_autoptr (GPtrArray) accounts = kassa_accounts_load (db);
  const KassaAccount *found = find_by_number (db, accounts, source);
  const char *name = source->name ? source->name : source->number;

  if (self->account && self->statement->accounts->len == 1)
    return use_or_create (self, transaction, account, self->account, found ? NULL : source->number, error);
  if (found || (!(self->statement->is_book && name) && (found = find_by_lines (db, accounts, source))))
    return use_account (self, transaction, account, found, source->number, error);

  g_autoptr (KassaAccount) preset = kassa_account_load (db, self->default_account.text, NULL);
  if (preset && !preset->orphaned && self->statement->accounts->len == 1 && !self->statement->is_book
      && fits_currency (preset, source) && fits_number (preset, source))
    return use_account (self, transaction, account, preset, source->number, error);

  g_autofree char *stem = kassa_import_dup_file_stem (self);
  /* Those of the book that this import made itself are no rivals. */
  if (!name && !self->account && accounts->len >= self->accounts->len
      && kassa_names_find (db, KASSA_RECORD_ACCOUNT, stem).text[0] == '\0')
    return kassa_fail (error, KASSA_ERROR_AMBIGUOUS, _ ("The file does not say which account it is of"));

  g_autofree char *given = self->account && kassa_id_is_valid (self->account)
                               ? kassa_names_dup (db, self->account)
                               : g_strdup (self->account);
  /* A name in the form of a UUID would be taken for a record's ID. */
  g_autofree char *shortened = name && kassa_id_is_valid (name) ? kassa_number_compact (name) : NULL;
  g_autofree char *fitting = find_fitting_name (db,
                                                shortened ? shortened
                                                : name    ? name
                                                : given   ? given
                                                          : stem,
                                                source);
  return use_or_create (self, transaction, account, fitting, source->number, error);
}
