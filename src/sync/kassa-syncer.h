#pragma once

#include "store/replication/kassa-backlog.h"
#include "sync/kassa-attachment-sync-scheduler.h"
#include "sync/kassa-sync-cycle.h"

typedef enum
{
  KASSA_SYNC_PRIVATE,
  /* Has not heard from the server yet, or has changes to send. */
  KASSA_SYNC_WORKING,
  KASSA_SYNC_CURRENT,
  /* The server cannot be reached, because this computer has no network or for another reason. */
  KASSA_SYNC_OFFLINE,
  KASSA_SYNC_UNREACHABLE,
  /* The server, or this computer's disk, answers with faults. */
  KASSA_SYNC_PAUSED,
  KASSA_SYNC_SIGN_IN,
  /* The server no longer admits this user to the book. */
  KASSA_SYNC_ENDED,
} KassaSyncerState;

/* Decides when a book's cycles of sync run, one at a time on a GTask: after a save, a ring, a change of
 * network and a timer. It follows the book's sharing, so it can be made for a private book too.
 *
 * Signals: "changed" when any getter may answer differently; "synced" (guint pushed, guint pulled) after each
 * cycle that succeeded. */
#define KASSA_TYPE_SYNCER (kassa_syncer_get_type ())
G_DECLARE_FINAL_TYPE (KassaSyncer, kassa_syncer, KASSA, SYNCER, GObject)

KassaSyncer *kassa_syncer_new (KassaBook *book);
/* Cancels what is under way and starts nothing more. */
void kassa_syncer_stop (KassaSyncer *self);
/* Whether to keep a socket open for the doorbell, and to watch the network. Off at first. */
void kassa_syncer_set_listening (KassaSyncer *self, gboolean listening);
/* For when the user asks, or has signed in: ends a pause and pushes and pulls now. */
void kassa_syncer_resume (KassaSyncer *self);

KassaBook *kassa_syncer_get_book (KassaSyncer *self);
KassaAttachmentScheduler *kassa_syncer_get_attachment_scheduler (KassaSyncer *self);
KassaSyncerState kassa_syncer_get_state (KassaSyncer *self);
KassaBacklog kassa_syncer_get_backlog (KassaSyncer *self);
/* Why the last cycle failed; NULL if it did not. */
const GError *kassa_syncer_get_error (KassaSyncer *self);
/* Whether a cycle or a transfer is running, or one of a cycle's three tries is still to come. */
gboolean kassa_syncer_is_busy (KassaSyncer *self);
/* All that the cycles have done so far. */
KassaSyncCounts kassa_syncer_get_tally (KassaSyncer *self);
