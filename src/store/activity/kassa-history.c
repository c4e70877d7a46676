#include "store/activity/kassa-history.h"

#include "store/activity/kassa-describe.h"
#include "store/book/kassa-query-list.h"

#define MAX_BOOK_EVENTS 100
#define MAX_SCANNED_ROWS 2000
/* More than this many in a row, within a minute, are an import or its undo. */
#define MAX_SINGLE_EVENTS 5
#define SAME_GO_SECONDS 60

/* A record's own row says who made it, so only later changes have rows in `history`. Payees, tags and budgets
 * are made on the way to something else, and confirming a guessed category changes nothing visible. */
#define SELECT_EVENTS(changes_condition, records_condition)                                                  \
  "SELECT * FROM (SELECT at, rowid AS n, coalesce (user, '') AS who, change ->> 'type', change ->> "         \
  "'record',"                                                                                                \
  "   CASE change ->> 'deleted' WHEN 1 THEN 2 WHEN 0 THEN 3 ELSE 1 END, change, 0 AS made"                   \
  "   FROM history WHERE " changes_condition " AND change -> 'new' IS NOT '{\"guessed_category\":null}'"     \
  " ORDER BY at DESC LIMIT ?2)"                                                                              \
  " UNION ALL SELECT * FROM (SELECT created_at, row, coalesce (created_by, ''), type, id, 0, NULL, 1"        \
  "   FROM records NOT INDEXED WHERE " records_condition " ORDER BY row DESC LIMIT ?2)"                      \
  " ORDER BY at DESC, made, n DESC"

static void
event_free (gpointer data)
{
  KassaEvent *self = data;

  g_free (self->who);
  g_free (self->subject);
  g_free (self->changes);
  g_free (self);
}

static KassaEvent *
read_event (KassaDb *db, KassaQuery *query, KassaRecordType type, gboolean is_single_record)
{
  g_autoptr (KassaRecord) record = kassa_record_load (db, type, kassa_query_text (query, 4));
  KassaEventKind kind = kassa_query_int (query, 5);

  if (!record || !(kassa_view_shows (db, type, kassa_record_get_scope (record)) || is_single_record)
      || (kind != KASSA_EVENT_CHANGED && KASSA_GET_NODE (record->fields, booking, joined)))
    return NULL;

  g_autoptr (JsonObject) change =
      kind == KASSA_EVENT_CREATED ? NULL : kassa_record_parse_column (db, query, 6);
  if (kassa_scope_from_fields (change) == KASSA_SCOPE_PRIVATE && kassa_view_get (db) == KASSA_VIEW_HOUSEHOLD
      && !is_single_record)
    return NULL;

  g_autofree char *changes = kassa_describe_changes (db, record, kassa_json_get_object (change, "old"),
                                                     kassa_json_get_object (change, "new"));
  if (kind == KASSA_EVENT_CHANGED && *changes == '\0')
    return NULL;

  KassaEvent *self = g_new0 (KassaEvent, 1);
  self->id = kassa_id_derive (change ? "change" : "create", kassa_query_text (query, 1), NULL);
  self->kind = kind;
  self->type = type;
  self->record = record->id;
  self->who = kassa_describe_user (db, kassa_query_text (query, 2));
  self->at = kassa_query_int (query, 0);
  self->subject = kassa_describe_record (db, record);
  self->changes = g_steal_pointer (&changes);
  return self;
}

static gboolean
is_listed_event (KassaRecordType type, KassaEventKind kind)
{
  if (type == KASSA_RECORD_CONFLICT || type == KASSA_RECORD_SHOPPING_ITEM
      || kassa_record_type_has_flag (type, KASSA_RECORD_INTERNAL))
    return FALSE;
  return kind == KASSA_EVENT_CHANGED
         || (type != KASSA_RECORD_PAYEE && type != KASSA_RECORD_TAG && type != KASSA_RECORD_BUDGET);
}

static GPtrArray *
load_events (KassaDb *db, const char *record, guint max_count)
{
  GPtrArray *events = g_ptr_array_new_with_free_func (event_free);
  g_autoptr (KassaQuery) query =
      record && *record
          ? kassa_db_query (db,
                            SELECT_EVENTS ("record = ?1", "row IN (SELECT row FROM records WHERE key = ?1)"),
                            DB_KEY (record), DB_INT (-1))
          : kassa_db_query (db, SELECT_EVENTS ("?1", "?1"), DB_INT (TRUE), DB_INT (MAX_SCANNED_ROWS));
  KassaId run_user = { "" };
  guint run_start = 0;
  /* The events after the last one decide whether it starts a run. */
  guint64 read_count =
      MIN ((guint64) max_count + MAX_SINGLE_EVENTS, record && *record ? G_MAXUINT : MAX_BOOK_EVENTS);

  while (kassa_query_next (query) && events->len < read_count)
    {
      KassaEventKind kind = kassa_query_int (query, 5);
      KassaEvent *first = run_start < events->len ? events->pdata[run_start] : NULL;
      KassaRecordType type;

      if (!kassa_record_type_from_name (kassa_query_text (query, 3), &type) || !is_listed_event (type, kind))
        continue;
      if (!first || kind == KASSA_EVENT_CHANGED || first->kind != kind || first->type != type
          || first->at - kassa_query_int (query, 0) > SAME_GO_SECONDS
          || !g_str_equal (run_user.text, kassa_query_text (query, 2)))
        {
          run_start = events->len;
          run_user = kassa_id_from_string (kassa_query_text (query, 2));
        }
      else if (first->n_alike > 0 || events->len - run_start == MAX_SINGLE_EVENTS)
        {
          first->n_alike += events->len - run_start;
          g_ptr_array_set_size (events, run_start + 1);
          continue;
        }

      KassaEvent *event = read_event (db, query, type, record && *record);
      if (event)
        g_ptr_array_add (events, event);
    }
  g_ptr_array_set_size (events, (int) MIN (events->len, max_count));
  return events;
}

GPtrArray *
kassa_history_load (KassaDb *db, const char *record)
{
  return load_events (db, record, G_MAXUINT);
}

typedef struct
{
  KassaId record;
  guint max_count;
} ListArgument;

static GPtrArray *
load_list_rows (KassaDb *db, gconstpointer data)
{
  const ListArgument *argument = data;

  return load_events (db, argument->record.text, argument->max_count);
}

GListModel *
kassa_history_list_new (KassaBook *book, const char *record, guint max_count)
{
  static const KassaListQuery query = {
    .topics = ~(KASSA_TOPIC_OUTBOX | KASSA_TOPIC_RECORDS (KASSA_RECORD_SHOPPING_ITEM)),
    .free_row = event_free,
    .load_with = load_list_rows,
  };
  ListArgument argument = { kassa_id_from_string (record), max_count };

  return kassa_query_list_new_with (book, &query, &argument, sizeof argument);
}
