#pragma once

#include "store/db/kassa-db.h"

/* Fails, without writing, unless this is a book that this Kassa can read. */
gboolean kassa_schema_check (KassaDb *db, gboolean *outdated, GError **error);
/* Fills the tables that a migration has added, within its transaction. */
typedef void (*KassaUpgradeFunc) (KassaDb *db);

/* Brings an empty file or an older book up to date, in one transaction. */
gboolean kassa_schema_migrate (KassaDb *db, KassaUpgradeFunc upgrade, GError **error);
gboolean kassa_schema_check_backup (KassaDb *db, GError **error);
/* Makes a copy of a book a backup, and flushes it to the disk. Migrating it makes it a book again. */
gboolean kassa_schema_mark_backup (KassaDb *db, GError **error);

/* Reads all of the file, and writes or removes its corruption marker. */
gboolean kassa_schema_check_integrity (KassaDb *db, GError **error);
