#include "store/book/kassa-settings.h"

#include "model/kassa-text.h"

static KassaId
get_book_id (KassaDb *db)
{
  g_autofree char *id = kassa_db_dup_text (db, "SELECT id FROM book");

  return kassa_id_from_string (id);
}

KassaRecord *
kassa_settings_load (KassaDb *db)
{
  return kassa_record_load (db, KASSA_RECORD_BOOK, get_book_id (db).text);
}

/* This also reads backups in an older format, so it must use no table but `book` and `records`. */
char *
kassa_settings_dup_name (KassaDb *db)
{
  g_autoptr (KassaRecord) record = kassa_record_load_stored (db, KASSA_RECORD_BOOK, get_book_id (db).text);
  char *name = record ? g_strdup (KASSA_GET (record->fields, book, name))
                      : kassa_db_dup_text (db, "SELECT announced_name FROM book");

  return name ? name : g_strdup ("");
}

const KassaCurrency *
kassa_settings_get_currency (KassaDb *db)
{
  g_autoptr (KassaRecord) record = kassa_settings_load (db);
  const KassaCurrency *currency =
      record ? kassa_currency_lookup (KASSA_GET (record->fields, book, currency), NULL) : NULL;

  return currency ? currency : kassa_currency_from_locale ();
}

static JsonObject *
name_to_fields (const char *name)
{
  g_autofree char *trimmed = kassa_text_collapse_spaces (name);
  JsonObject *fields = json_object_new ();

  KASSA_SET (fields, book, name, trimmed);
  return fields;
}

gboolean
kassa_settings_edit (KassaTransaction *transaction, JsonObject *changes, GError **error)
{
  KassaId id = get_book_id (kassa_transaction_get_db (transaction));

  return kassa_transaction_edit (transaction, KASSA_RECORD_BOOK, id.text, changes, NULL, error);
}

gboolean
kassa_settings_rename (KassaTransaction *transaction, const char *name, GError **error)
{
  g_autoptr (JsonObject) fields = name_to_fields (name);

  return kassa_settings_edit (transaction, fields, error);
}

gboolean
kassa_settings_create (KassaTransaction *transaction, const char *name, const KassaCurrency *currency,
                       GError **error)
{
  g_autoptr (JsonObject) fields = name_to_fields (name);
  KassaId id = get_book_id (kassa_transaction_get_db (transaction));

  KASSA_SET (fields, book, currency, currency->code);
  return kassa_db_check (kassa_transaction_get_db (transaction), error)
         && kassa_transaction_create (transaction, KASSA_RECORD_BOOK, id.text, fields, error);
}
