#pragma once

#include "store/book/kassa-book.h"

/* A viewer has the book's key and could invent any change, so the server applies none of a viewer's entries.
 * What a restored server has lost and a viewer's device still has is sent as records of type "proposal"
 * instead, which change nothing until an editor accepts them. The viewer keeps its entries until then. */

/* What accepting a proposal would do now. */
typedef struct
{
  KassaId id;
  KassaId proposer;
  KassaRecord *target;    /* with the resulting fields and trash state */
  JsonObject *old_fields; /* NULL for a create */
  JsonObject *set;
  gboolean was_deleted;
  gboolean replaces_edit; /* `set` replaces a value that the viewer has not seen replaced */
} KassaProposal;

/* Whether this device has entries to propose, as a viewer, or proposals to check, as an editor. */
gboolean kassa_proposals_need_exchange (KassaDb *db);

/* Deletes the proposals that other devices have given back, and returns their count. */
guint kassa_proposals_delete_obsolete (KassaTransaction *transaction);
/* KassaProposal, with referenced types first. */
GPtrArray *kassa_proposals_load (KassaDb *db, guint limit);
/* Also accepts the proposed records that this one refers to. */
gboolean kassa_proposal_accept (KassaTransaction *transaction, const char *id, GError **error);
/* Accepts all proposals of the member who made the proposal `id`, except others with `replaces_edit`. */
gboolean kassa_proposals_accept_all (KassaTransaction *transaction, const char *id, GError **error);
