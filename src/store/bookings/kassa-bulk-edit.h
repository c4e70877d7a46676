#pragma once

#include "model/kassa-amount.h"
#include "store/book/kassa-book.h"

/* Changes to several bookings, and the trash. `ids` may name a booking twice, as both sides of a transfer do.
 * Each fails with KASSA_ERROR_RECONCILED, unless `unlock`, if it would move a reconciled balance. */

/* What is NULL, empty or 0 stays as it is, but "" takes the payee or the category away. */
typedef struct
{
  const char *payee;
  const char *category; /* takes the place of any split */
  const char *added_tags;
  const char *removed_tags;
  KassaId account; /* of the same currency; transfers keep theirs */
  KassaDate date;
} KassaBulkEdit;

typedef struct
{
  KassaId id;
  char *subject;
  char *note;    /* or NULL */
  char *account; /* or NULL */
  char *title;   /* its payee or else its category, or NULL */
  gboolean transfer;
  KassaDate date;
  KassaAmount amount;
  const KassaCurrency *currency;
} KassaTrashed;

gboolean kassa_bulk_edit (KassaTransaction *transaction, const char *const *ids, const KassaBulkEdit *edit,
                          gboolean unlock, GError **error);
gboolean kassa_bulk_delete (KassaTransaction *transaction, const char *const *ids, gboolean unlock,
                            GError **error);

/* KassaTrashed, most recently deleted first: bookings that someone deleted, not those of an import that was
 * undone. kassa_booking_restore() takes one out. */
GPtrArray *kassa_trash_load (KassaDb *db);
GListModel *kassa_trash_list_new (KassaBook *book);
