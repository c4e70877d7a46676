#pragma once

#include "formats/apps/kassa-sql-source.h"
#include "formats/common/kassa-statement.h"

/* Runs `scripts`, up to a NULL, which fill the tables of sql/book-tables.sql, and adds those tables to
 * `statement`. */
gboolean kassa_book_tables_read (KassaSqlSource *source, const char *const *scripts,
                                 KassaStatement *statement, GError **error);
