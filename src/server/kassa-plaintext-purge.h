#pragma once

#include "server/kassa-database.h"

/* If an unencrypted book has been encrypted since the last purge, rewrites the private PostgreSQL's files
 * without its deleted rows. A failure is reported on standard error, and the next call tries again. */
void kassa_plaintext_purge_if_due (PGconn *connection);
