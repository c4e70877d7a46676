#pragma once

#include "receipts/kassa-receipt.h"
#include "store/attachments/kassa-attachments.h"

/* A receipt in the booking editor: one that the book has, or one that saving will attach. It is counted and
 * never changes, so threads can share it. */
typedef struct
{
  char *name;
  KassaReceipt *unsaved; /* NULL if the book has it, under `id` and `hash` */
  KassaId id;
  KassaHash hash;
} KassaReceiptEntry;

KassaReceiptEntry *kassa_receipt_entry_new_saved (const KassaAttachment *attachment);
/* Takes `receipt`. */
KassaReceiptEntry *kassa_receipt_entry_new_unsaved (KassaReceipt *receipt);
KassaReceiptEntry *kassa_receipt_entry_ref (KassaReceiptEntry *self);
void kassa_receipt_entry_unref (gpointer self);

/* Whether its contents are on this device. */
gboolean kassa_receipt_entry_is_here (const KassaReceiptEntry *self, KassaBook *book);
GBytes *kassa_receipt_entry_load (const KassaReceiptEntry *self, KassaBook *book, GError **error);
/* Of a receipt that is here. Its name does not tell, because every photo is kept as a JPEG. */
const char *kassa_receipt_entry_get_suffix (const KassaReceiptEntry *self, KassaBook *book);
/* Attaches an unsaved entry, and takes a saved one off. */
gboolean kassa_receipt_entry_apply (const KassaReceiptEntry *self, KassaTransaction *transaction,
                                    const char *booking, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaReceiptEntry, kassa_receipt_entry_unref)
