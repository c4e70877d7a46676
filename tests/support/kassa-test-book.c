#include "kassa-test-book.h"

#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/bookings/kassa-booking-writes.h"
#include "store/library/kassa-library.h"

typedef struct
{
  KassaRecordType type;
  const char *id;
} Target;

KassaBook *
test_book_new (const char *currency)
{
  g_autoptr (GError) error = NULL;
  KassaBook *book = kassa_library_create (NULL, "Test", kassa_currency_lookup (currency, NULL), &error);

  g_assert_no_error (error);
  return book;
}

static void
write_with_label (KassaBook *book, const char *label, KassaWriteFunc func, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  kassa_book_write (book, label, func, (gpointer) data, &error);
  g_assert_no_error (error);
  kassa_book_refresh (book);
}

void
test_book_write (KassaBook *book, KassaWriteFunc func, gconstpointer data)
{
  write_with_label (book, "Test", func, data);
}

static gboolean
save_account (KassaTransaction *transaction, gpointer draft, GError **error)
{
  return kassa_account_save (transaction, draft, error);
}

KassaId
test_book_add_account (KassaBook *book, const char *name, const char *currency)
{
  KassaAccountDraft draft = { .name = name, .currency = kassa_currency_lookup (currency, NULL) };

  test_book_write (book, save_account, &draft);
  return draft.id;
}

KassaId
test_book_save (KassaBook *book, const KassaDraft *draft)
{
  g_autoptr (KassaDraft) copy = kassa_draft_copy (draft);

  test_book_write (book, kassa_draft_save, copy);
  return copy->id;
}

static gboolean
delete_target (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Target *target = data;

  if (target->type == KASSA_RECORD_BOOKING)
    return kassa_booking_delete (transaction, target->id, error);
  return kassa_transaction_delete (transaction, target->type, target->id, error);
}

void
test_book_delete (KassaBook *book, KassaRecordType type, const char *id)
{
  test_book_write (book, delete_target, &(Target){ type, id });
}

void
test_book_undo (KassaBook *book)
{
  write_with_label (book, NULL, kassa_book_undo, book);
}

void
test_book_redo (KassaBook *book)
{
  write_with_label (book, NULL, kassa_book_redo, book);
}

KassaAmount
test_book_get_balance (KassaBook *book, const char *account)
{
  g_autoptr (KassaAccount) found = kassa_account_load (kassa_book_get_db (book), account, NULL);

  g_assert_nonnull (found);
  return found->balance;
}
