#include "ui/receipts/kassa-receipt-entry.h"

#include "store/kassa-queries.h"

KassaReceiptEntry *
kassa_receipt_entry_new_saved (const KassaAttachment *attachment)
{
  KassaReceiptEntry entry = { g_strdup (attachment->name ? attachment->name : ""), NULL, attachment->id,
                              attachment->hash };

  return g_atomic_rc_box_dup (sizeof entry, &entry);
}

KassaReceiptEntry *
kassa_receipt_entry_new_unsaved (KassaReceipt *receipt)
{
  KassaReceiptEntry entry = { g_strdup (receipt->name), receipt };

  return g_atomic_rc_box_dup (sizeof entry, &entry);
}

KassaReceiptEntry *
kassa_receipt_entry_ref (KassaReceiptEntry *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_entry (gpointer data)
{
  KassaReceiptEntry *self = data;

  g_free (self->name);
  g_clear_pointer (&self->unsaved, kassa_receipt_free);
}

void
kassa_receipt_entry_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, clear_entry);
}

gboolean
kassa_receipt_entry_is_here (const KassaReceiptEntry *self, KassaBook *book)
{
  return self->unsaved || kassa_book_get_blob_size (book, self->hash.text) > 0;
}

GBytes *
kassa_receipt_entry_load (const KassaReceiptEntry *self, KassaBook *book, GError **error)
{
  return self->unsaved ? g_bytes_ref (self->unsaved->contents)
                       : kassa_book_load_blob (book, self->hash.text, error);
}

const char *
kassa_receipt_entry_get_suffix (const KassaReceiptEntry *self, KassaBook *book)
{
  g_autoptr (GBytes) start = self->unsaved ? g_bytes_ref (self->unsaved->contents)
                                           : kassa_book_load_blob_chunk (book, self->hash.text, 0);
  const void *magic = start ? g_bytes_get_region (start, 1, 0, 2) : NULL;

  return magic && memcmp (magic, "\xff\xd8", 2) == 0 ? ".jpg" : ".pdf";
}

gboolean
kassa_receipt_entry_apply (const KassaReceiptEntry *self, KassaTransaction *transaction, const char *booking,
                           GError **error)
{
  if (self->unsaved)
    return kassa_attachments_add (transaction, booking, self->name, self->unsaved->contents,
                                  self->unsaved->text, NULL, error);
  return kassa_attachments_remove (transaction, self->id.text, error);
}
