#pragma once

#include "server/kassa-database.h"

/* Installs the SQL that the database lacks, in one transaction. */
gboolean kassa_migrate (PGconn *connection, guint *n_applied, GError **error);
/* Fails on a database whose accounts belong to someone else, such as a Supabase project's. */
gboolean kassa_migrate_require_own_accounts (PGconn *connection, GError **error);
