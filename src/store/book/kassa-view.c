#include "store/book/kassa-view.h"

#include "store-resources.h"

#define STATE_KEY "kassa-view"

typedef struct
{
  KassaView view;
  gboolean is_filtered; /* the temporary views exist */
} ViewState;

struct KassaViewOverride
{
  KassaDb *db;
  ViewState previous;
};

const char *const kassa_view_names[] = { "all", "household", "mine", NULL };

static void
sql_view_bit (sqlite3_context *context, int argument_count, sqlite3_value **arguments)
{
  sqlite3_result_int (context, KASSA_VIEW_BIT (((const ViewState *) sqlite3_user_data (context))->view));
}

static ViewState *
get_state (KassaDb *db)
{
  ViewState *state = kassa_db_get_client_data (db, STATE_KEY);

  if (state)
    return state;

  sqlite3 *handle = kassa_db_get_handle (db);
  state = g_new0 (ViewState, 1);
  sqlite3_set_clientdata (handle, STATE_KEY, state, g_free);
  /* SQLite calls a deterministic function without arguments once for each run of a statement. */
  sqlite3_create_function (handle, "kassa_view_bit", 0, SQLITE_UTF8 | SQLITE_DETERMINISTIC, state,
                           sql_view_bit, NULL, NULL);
  return state;
}

static void
set_filtered (KassaDb *db, gboolean is_filtered)
{
  ViewState *state = get_state (db);

  if (state->is_filtered == is_filtered)
    return;

  gboolean is_query_only = kassa_db_get_int (db, "PRAGMA query_only");
  g_autoptr (GBytes) sql = g_resource_lookup_data (
      kassa_store_get_resource (),
      is_filtered ? "/kassa/store/create-views.sql" : "/kassa/store/drop-views.sql", 0, NULL);

  kassa_db_run_script (db, "PRAGMA query_only = OFF");
  kassa_db_run_script (db, g_bytes_get_data (sql, NULL));
  if (is_query_only)
    kassa_db_run_script (db, "PRAGMA query_only = ON");
  state->is_filtered = is_filtered;
}

void
kassa_view_select (KassaDb *db, KassaView view, gboolean filters)
{
  get_state (db)->view = view;
  set_filtered (db, filters && (view == KASSA_VIEW_MINE || kassa_scope_has_private_records (db)));
}

KassaView
kassa_view_get (KassaDb *db)
{
  return get_state (db)->view;
}

guint8
kassa_view_get_mask (KassaDb *db)
{
  return get_state (db)->is_filtered ? KASSA_VIEW_BIT (get_state (db)->view) : G_MAXUINT8;
}

KassaScope
kassa_view_get_scope (KassaView view)
{
  return view == KASSA_VIEW_MINE ? KASSA_SCOPE_PRIVATE : KASSA_SCOPE_HOUSEHOLD;
}

gboolean
kassa_view_shows (KassaDb *db, KassaRecordType type, KassaScope scope)
{
  const ViewState *state = get_state (db);
  gboolean is_views_scope = scope == kassa_view_get_scope (state->view);

  if (kassa_record_type_has_flag (type, KASSA_RECORD_PER_SCOPE))
    return is_views_scope;
  return !state->is_filtered || state->view == KASSA_VIEW_ALL || is_views_scope
         || (state->view == KASSA_VIEW_MINE
             && kassa_record_type_has_flag (type, KASSA_RECORD_COMMON | KASSA_RECORD_PERSONAL));
}

KassaViewOverride *
kassa_view_override_new (KassaDb *db, KassaView view)
{
  KassaViewOverride self = { db, *get_state (db) };

  get_state (db)->view = view;
  if (!self.previous.is_filtered)
    kassa_view_select (db, view, TRUE);
  return g_memdup2 (&self, sizeof self);
}

void
kassa_view_override_release (KassaViewOverride *self)
{
  get_state (self->db)->view = self->previous.view;
  set_filtered (self->db, self->previous.is_filtered);
  g_free (self);
}
