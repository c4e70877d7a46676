#include "store/db/kassa-schema.h"

#include "model/kassa-application-id.h"
#include "model/kassa-error.h"
#include "store-resources.h"
#include "store/db/kassa-corruption-marker.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define FORMAT_VERSION 2

static gboolean
check_header (KassaDb *db, gint64 expected_id, gboolean *outdated, GError **error)
{
  gint64 application_id = kassa_db_get_int (db, "PRAGMA application_id");
  gint64 version = kassa_db_get_int (db, "PRAGMA user_version");

  if (!kassa_db_check (db, error))
    return FALSE;
  if (application_id == KASSA_BACKUP_APPLICATION_ID && expected_id != KASSA_BACKUP_APPLICATION_ID)
    return kassa_fail (error, KASSA_ERROR_IS_BACKUP,
                       _ ("The file is a backup, which is restored and not opened"));
  if (application_id != expected_id || version < 1)
    return kassa_fail (error, KASSA_ERROR_NOT_A_BOOK, _ ("The file is not a Kassa book"));
  if (version > FORMAT_VERSION)
    return kassa_fail (error, KASSA_ERROR_TOO_NEW,
                       _ ("The book was saved by a newer version of Kassa; update Kassa to open it"));
  *outdated = version < FORMAT_VERSION;
  return TRUE;
}

gboolean
kassa_schema_check (KassaDb *db, gboolean *outdated, GError **error)
{
  return check_header (db, KASSA_BOOK_APPLICATION_ID, outdated, error);
}

gboolean
kassa_schema_check_backup (KassaDb *db, GError **error)
{
  return check_header (db, KASSA_BACKUP_APPLICATION_ID, &(gboolean){ FALSE }, error);
}

gboolean
kassa_schema_mark_backup (KassaDb *db, GError **error)
{
  kassa_db_run_script (
      db, "PRAGMA synchronous = FULL; PRAGMA application_id = " G_STRINGIFY (KASSA_BACKUP_APPLICATION_ID));
  if (kassa_db_get_int (db, "PRAGMA user_version") > 1)
    kassa_db_run (db, "DELETE FROM wal_pending");
  return kassa_db_check (db, error);
}

gboolean
kassa_schema_migrate (KassaDb *db, KassaUpgradeFunc upgrade, GError **error)
{
  g_autofree char *finish = g_strdup_printf ("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                                             KASSA_BOOK_APPLICATION_ID, FORMAT_VERSION);

  kassa_db_run_script (db, "PRAGMA journal_mode = WAL");
  kassa_db_begin_write (db);

  int old_version = (int) kassa_db_get_int (db, "PRAGMA user_version");
  for (int number = old_version + 1; number <= FORMAT_VERSION; number++)
    {
      g_autofree char *path = g_strdup_printf ("/kassa/store/migrations/%d.sql", number);
      g_autoptr (GBytes) sql = g_resource_lookup_data (kassa_store_get_resource (), path, 0, NULL);

      kassa_db_run_script (db, g_bytes_get_data (sql, NULL));
    }
  if (old_version > 0 && old_version < FORMAT_VERSION)
    upgrade (db);
  kassa_db_run_script (db, finish);
  kassa_db_roll_back (db);
  return kassa_db_check (db, error);
}

gboolean
kassa_schema_check_integrity (KassaDb *db, GError **error)
{
  g_autofree char *verdict = kassa_db_dup_text (db, "PRAGMA integrity_check (1)");
  g_autofree char *marker = g_strconcat (kassa_db_get_path (db), KASSA_CORRUPTION_MARKER_SUFFIX, NULL);

  /* SQLite checks its own structure, and not what the rows hold. */
  if (g_strcmp0 (verdict, "ok") != 0
      || kassa_db_get_int (db, "SELECT 1 FROM records WHERE NOT json_valid (fields)"))
    kassa_db_take_error (
        db, g_error_new_literal (KASSA_ERROR, KASSA_ERROR_CORRUPT, _ ("The book’s file is damaged")));
  if (!kassa_db_check (db, error))
    return FALSE;
  g_unlink (marker);
  return TRUE;
}
