#pragma once

#include <glib.h>

/* The simulation's model. It knows nothing of outboxes or versions: only what each device showed before and
 * after each save, and what the book holds at the end. Records come as from kassa_load_records(). */
typedef struct KassaLedger KassaLedger;

/* What became of the values that were saved. */
typedef struct
{
  guint applied;
  guint replaced;
  guint displaced; /* into a conflict record */
  guint discarded; /* as a dead letter, by the user */
  guint deleted;   /* for good, or before they left their device */
  guint yielded;   /* to another device's create of the same derived ID */
} KassaRecordOutcomes;

KassaLedger *kassa_ledger_new (void);
void kassa_ledger_free (KassaLedger *self);
void kassa_ledger_note_save (KassaLedger *self, guint device, GHashTable *before, GHashTable *after);
void kassa_ledger_note_discard (KassaLedger *self, GHashTable *before, GHashTable *after);
/* Notes a change from the server's history, given as the JSON of its fields. */
void kassa_ledger_note_applied (KassaLedger *self, const char *change);
/* After a restored backup or a copied file, edits arrive again and out of order. Values that were written
 * only once can still be followed. */
void kassa_ledger_allow_repeats (KassaLedger *self);
/* Aborts unless every saved value is accounted for. */
void kassa_ledger_audit (KassaLedger *self, GHashTable *records, KassaRecordOutcomes *record_outcomes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaLedger, kassa_ledger_free)
