#pragma once

#include "formats/apps/kassa-sql-source.h"
#include "formats/common/kassa-statement.h"

gboolean kassa_gnucash_read_database (KassaSqlSource *source, KassaStatement *statement, GError **error);
