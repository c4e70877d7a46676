#pragma once

#include "formats/apps/kassa-sql-source.h"

/* Sets an error that names the app of a database that Kassa cannot read, if it is known, and returns FALSE.
 */
gboolean kassa_unreadable_database_fail (KassaSqlSource *source, GError **error);
