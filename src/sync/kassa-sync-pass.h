#pragma once

#include "sync/kassa-book-client.h"
#include "sync/kassa-sync-steps.h"

/* The part of a sync cycle that concerns one scope's server book. */

#define KASSA_NO_PRIVATE_BOOK (-1)
#define KASSA_UNKNOWN_PRIVATE_VERSION (-2)

/* What the passes of a cycle share. */
typedef struct
{
  KassaBook *book;
  KassaSyncCounts *tally;
  GCancellable *cancellable;
  gint64 private_version; /* of the member's private book, as the household's last pull gave it */
  KassaSession *session;
} KassaSyncContext;

/* Pushes and pulls, and recovers if the server has lost versions. */
gboolean kassa_sync_pass_run (KassaSyncContext *context, KassaBookClient *client, KassaScope scope,
                              KassaSyncSteps steps, GError **error);
