#pragma once

#include "store/bookings/kassa-postings.h"

/* The stored form of a KassaFilter, and the filters that a book keeps by name. */

/* A filter's dates. All but the last are relative to today. */
typedef enum
{
  KASSA_DATES_ANY,
  KASSA_DATES_THIS_MONTH,
  KASSA_DATES_LAST_MONTH,
  KASSA_DATES_THIS_YEAR,
  KASSA_DATES_LAST_YEAR,
  KASSA_DATES_FIXED,
} KassaDateRange;

/* Sets `from` and `to`, which KASSA_DATES_FIXED leaves as they are. */
void kassa_filter_set_date_range (KassaFilter *self, KassaDateRange range);
KassaDateRange kassa_filter_find_date_range (const KassaFilter *self);
gboolean kassa_filter_equal (const KassaFilter *a, const KassaFilter *b);

/* Sets all of KASSA_COMMON_FILTER_FIELDS, to null where there is no condition. With `relative`, dates that
 * are a relative range today are stored as that range. */
void kassa_filter_write_fields (const KassaFilter *self, gboolean relative, JsonObject *fields);
/* Resolves merged records and a relative range. The result borrows `search` from `fields`. */
KassaFilter kassa_filter_from_fields (KassaDb *db, JsonObject *fields);

typedef struct
{
  KassaId id; /* empty for a new one */
  char *name;
  KassaFilter filter; /* owns its `search` */
  gboolean relative;
} KassaSavedFilter;

KassaSavedFilter *kassa_saved_filter_copy (const KassaSavedFilter *self);
void kassa_saved_filter_free (KassaSavedFilter *self);
/* KassaSavedFilter, by name. */
GPtrArray *kassa_saved_filters_load (KassaDb *db);
GListModel *kassa_saved_filter_list_new (KassaBook *book);
/* A KassaWriteFunc whose data is a KassaSavedFilter. Fails if another one has its name. */
gboolean kassa_saved_filter_save (KassaTransaction *transaction, gpointer saved_filter, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaSavedFilter, kassa_saved_filter_free)
