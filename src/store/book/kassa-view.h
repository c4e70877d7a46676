#pragma once

#include "model/kassa-record-type.h"
#include "store/book/kassa-scope.h"

/* The scopes that reads show. Temporary SQL views with the names of the index tables do the filtering, so a
 * query need not know of them. */
typedef enum
{
  KASSA_VIEW_ALL,
  KASSA_VIEW_HOUSEHOLD,
  KASSA_VIEW_MINE,
} KassaView;

/* A bit of the index tables' column `views`. */
#define KASSA_VIEW_BIT(view) (1 << (view))

extern const char *const kassa_view_names[];

/* Sets the connection's view. A connection that writes passes FALSE for `filters`, and reads all records. */
void kassa_view_select (KassaDb *db, KassaView view, gboolean filters);
KassaView kassa_view_get (KassaDb *db);
/* The bits of which a row's `views` needs one for the connection to show it. */
guint8 kassa_view_get_mask (KassaDb *db);
/* The scope of the view's budget, and of the names that are created in it. */
KassaScope kassa_view_get_scope (KassaView view);
/* Whether the connection's lists have a record of this type and scope. */
gboolean kassa_view_shows (KassaDb *db, KassaRecordType type, KassaScope scope);

/* Filters any connection by `view` until it is released. The index tables cannot be written meanwhile. */
typedef struct KassaViewOverride KassaViewOverride;
KassaViewOverride *kassa_view_override_new (KassaDb *db, KassaView view);
void kassa_view_override_release (KassaViewOverride *self);

#define KASSA_HOLD_VIEW(db, view)                                                                            \
  G_GNUC_UNUSED g_autoptr (KassaViewOverride) view_override_ = kassa_view_override_new ((db), (view))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaViewOverride, kassa_view_override_release)
