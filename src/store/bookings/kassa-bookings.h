#pragma once

#include "store/book/kassa-transaction.h"
#include "store/bookings/kassa-draft-money.h"

/* How a payee is usually booked. */
typedef struct
{
  KassaId account;
  KassaId category; /* empty if it never had one */
  gboolean income;
} KassaPayeeDefaults;

KassaDraft *kassa_draft_load (KassaDb *db, const char *id, GError **error);
/* The draft of a booking's fields or a schedule's, and the changes to them that it stands for. */
KassaDraft *kassa_draft_from_fields (KassaDb *db, JsonObject *fields);
gboolean kassa_draft_write_template (KassaTransaction *transaction, const KassaDraft *self,
                                     JsonObject *changes, GError **error);
/* A KassaWriteFunc whose data is the draft. */
gboolean kassa_draft_save (KassaTransaction *transaction, gpointer draft, GError **error);

/* FALSE if the payee has no bookings. */
gboolean kassa_bookings_get_payee_defaults (KassaDb *db, const char *payee_id, KassaPayeeDefaults *defaults);
/* The same for an amount with this `sign`, which is -1, 1, or 0 for either. Bookings of the same sign are
 * preferred. */
gboolean kassa_bookings_find_payee_habit (KassaDb *db, KassaKey payee, int sign,
                                          KassaPayeeDefaults *defaults);
/* The names of `tags` with commas between them; NULL for none. */
char *kassa_bookings_join_tags (KassaDb *db, JsonArray *tags);
/* Puts the tags that such `text` names into `changes`, and makes those that are new. */
gboolean kassa_bookings_set_tags (KassaTransaction *transaction, JsonObject *changes, const char *text,
                                  GError **error);
/* The KassaKey of each booking in an account. */
GArray *kassa_bookings_list_keys (KassaDb *db, const char *account);
