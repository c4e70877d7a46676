#include "kassa-fixture.h"

#include "crypto/kassa-wire-codec.h"
#include "store/book/kassa-book-private.h"
#include "store/replication/kassa-conflicts.h"
#include "sync/kassa-book-client.h"

#define EXPENSE                                                                                              \
  "{'date':'2026-05-04','money':{'amount':-1250,'account':'01a3185c-5000-7000-8000-000000000001'}}"

typedef struct
{
  KassaRecordType type;
  const char *id;
  JsonObject *fields;
  guint count;
} Saving;

static struct
{
  const char *function;
  guint n_passed, n_failed, how;
  void (*func) (Fixture *fixture);
  Fixture *fixture;
} script;

/* The book whose key peek_entry() uses. */
static KassaBook *const *owners_book;

static void
run_fixture (gconstpointer test)
{
  Fixture fixture = { kassa_harness_new_book () };

  owners_book = &fixture.ann;
  kassa_harness_share (fixture.ann);
  fixture.ben = kassa_harness_join (fixture.ann, 1);
  fixture.lunch = book_expense (fixture.ann, NULL, "{'note':'start'}");
  kassa_harness_sync (fixture.ann);
  kassa_harness_sync (fixture.ben);
  kassa_proxy_clear_log ();

  ((void (*) (Fixture *)) test) (&fixture);

  kassa_proxy_set_func (NULL, NULL);
  kassa_proxy_set_sockets (KASSA_SOCKETS_PASS);
  kassa_harness_set_min_packed_count (0);
  /* That keeps the backups small. */
  g_assert_true (kassa_sharing_service_delete_from_server (fixture.ann, NULL, NULL));
  kassa_harness_drop (fixture.ann);
  kassa_harness_drop (fixture.ben);
}

void
fixture_add (const char *path, void (*test) (Fixture *fixture))
{
  g_test_add_data_func (path, test, run_fixture);
}

static JsonObject *
parse_json (const char *json)
{
  g_autofree char *text = g_strdelimit (g_strdup (json), "'", '"');
  JsonObject *object = kassa_json_parse (text, -1);

  g_assert_nonnull (object);
  return object;
}

static const char *
print_json (JsonNode *value)
{
  g_autofree char *text = value ? json_to_string (value, FALSE) : g_strdup ("null");

  return g_intern_string (g_strdelimit (text, "\"", '\''));
}

static void
write_step (KassaBook *book, const char *label, KassaWriteFunc func, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  kassa_book_write (book, label, func, (gpointer) data, &error);
  g_assert_no_error (error);
}

void
write_to (KassaBook *book, KassaWriteFunc func, gconstpointer data)
{
  write_step (book, "Step", func, data);
}

void
undo_last_step (KassaBook *book)
{
  write_step (book, NULL, kassa_book_undo, book);
}

static gboolean
run_create (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Saving *saving = data;

  for (guint i = 0; i < saving->count; i++)
    if (!kassa_transaction_create (transaction, saving->type, saving->id ? saving->id : kassa_id_new ().text,
                                   saving->fields, error))
      return FALSE;
  return TRUE;
}

static const char *
create_one (KassaBook *book, KassaRecordType type, const char *id, JsonObject *fields)
{
  Saving saving = { type, g_intern_string (id ? id : kassa_id_new ().text), fields, 1 };

  write_to (book, run_create, &saving);
  return saving.id;
}

const char *
create_record (KassaBook *book, KassaRecordType type, const char *id, const char *json)
{
  g_autoptr (JsonObject) fields = parse_json (json);

  return create_one (book, type, id, fields);
}

const char *
book_expense (KassaBook *book, const char *id, const char *json)
{
  g_autoptr (JsonObject) usual = parse_json (EXPENSE);
  g_autoptr (JsonObject) given = parse_json (json);
  g_autoptr (JsonObject) fields = kassa_json_merge (usual, given);

  return create_one (book, KASSA_RECORD_BOOKING, id, fields);
}

void
book_many (KassaBook *book, guint n_bookings, guint note_length)
{
  g_autoptr (JsonObject) fields = parse_json (EXPENSE);
  g_autofree char *note = g_strnfill (note_length, 'x');

  kassa_json_set_string (fields, "note", note);
  write_to (book, run_create, &(Saving){ KASSA_RECORD_BOOKING, NULL, fields, n_bookings });
}

static KassaRecord *
find_record (KassaBook *book, const char *id)
{
  return kassa_record_load_by_row (kassa_book_get_db (book),
                                   query_int (book, "SELECT row FROM records WHERE key = ?", DB_KEY (id)));
}

static void
change_record (KassaBook *book, const char *id, KassaWriteFunc func, JsonObject *fields)
{
  g_autoptr (KassaRecord) record = find_record (book, id);

  g_assert_nonnull (record);
  write_to (book, func, &(Saving){ record->type, id, fields });
}

static gboolean
run_edit (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Saving *saving = data;

  return kassa_transaction_edit (transaction, saving->type, saving->id, saving->fields, NULL, error);
}

static gboolean
run_delete (KassaTransaction *transaction, gpointer saving, GError **error)
{
  return kassa_transaction_delete (transaction, ((Saving *) saving)->type, ((Saving *) saving)->id, error);
}

static gboolean
run_restore (KassaTransaction *transaction, gpointer saving, GError **error)
{
  return kassa_transaction_restore (transaction, ((Saving *) saving)->type, ((Saving *) saving)->id, error);
}

void
edit_record (KassaBook *book, const char *id, const char *json)
{
  g_autoptr (JsonObject) changes = parse_json (json);

  change_record (book, id, run_edit, changes);
}

void
delete_record (KassaBook *book, const char *id)
{
  change_record (book, id, run_delete, NULL);
}

void
restore_record (KassaBook *book, const char *id)
{
  change_record (book, id, run_restore, NULL);
}

const char *
get_field (KassaBook *book, const char *id, const char *field)
{
  g_autoptr (KassaRecord) record = find_record (book, id);

  if (!record)
    return "absent";
  if (g_str_equal (field, "status"))
    return kassa_status_to_string (record->status);
  if (g_str_equal (field, "deleted"))
    return record->deleted ? "true" : "false";
  return print_json (kassa_json_get (record->fields, field));
}

KassaBacklog
get_backlog (KassaBook *book)
{
  return kassa_backlog_count (kassa_book_get_db (book));
}

const char *
describe_conflict (KassaBook *book)
{
  g_autoptr (GPtrArray) conflicts = kassa_conflicts_load (kassa_book_get_db (book), G_MAXINT);

  g_assert_cmpuint (get_backlog (book).conflicts, ==, conflicts->len);
  if (conflicts->len == 0)
    return "none";

  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < conflicts->len; i++)
    {
      const KassaConflict *conflict = conflicts->pdata[i];

      g_string_append_printf (text, "%s%s: %s over %s", i > 0 ? "; " : "", conflict->field,
                              print_json (conflict->kept), print_json (conflict->displaced));
    }
  return g_intern_string (text->str);
}

static JsonArray *
get_entries (int push)
{
  return kassa_json_get_array (kassa_proxy_get_request ("sync_push", push), "entries");
}

guint
count_entries (int push)
{
  return json_array_get_length (get_entries (push));
}

KassaCodec *
create_codec (KassaBook *book)
{
  g_autoptr (KassaBookKey) key = kassa_key_store_load (kassa_book_get_db (book), kassa_book_get_id (book));
  KassaSecretKey secret;

  g_assert_true (kassa_secret_key_parse (&secret, key->secret));
  return kassa_codec_new (kassa_book_get_id (book), &secret);
}

const char *
peek_entry (int push, guint index, const char *member)
{
  g_assert_cmpuint (index, <, count_entries (push));

  JsonObject *entry = kassa_json_array_get_object (get_entries (push), index);
  if (!g_str_equal (member, "set") && !g_str_equal (member, "seen"))
    return print_json (kassa_json_get (entry, member));

  /* The codec decrypts records, so the values go through it as one. */
  g_autoptr (KassaCodec) codec = create_codec (*owners_book);
  g_autofree char *values = json_to_string (kassa_json_get (entry, member), FALSE);
  g_autofree char *answer =
      g_strdup_printf ("{\"records\":[{\"type\":\"%s\",\"id\":\"%s\",\"fields\":%s}]}",
                       kassa_json_get_string (entry, "type"), kassa_json_get_string (entry, "id"), values);
  g_autofree char *decrypted = kassa_wire_decrypt_answer (codec, answer);
  g_autoptr (JsonObject) parsed = kassa_json_parse (decrypted, -1);

  return print_json (
      kassa_json_get (kassa_json_array_get_object (kassa_json_get_array (parsed, "records"), 0), "fields"));
}

static char *
follow_script (KassaExchange *exchange, gpointer unused)
{
  if (!g_str_equal (exchange->function, script.function))
    return kassa_exchange_forward (exchange);

  if (script.n_passed > 0)
    script.n_passed--;
  else if (script.n_failed > 0)
    {
      script.n_failed--;
      if (script.how == LOSE_RESPONSE)
        g_free (kassa_exchange_forward (exchange));
      return script.how > LOSE_RESPONSE ? kassa_response_new (script.how, "{}") : NULL;
    }

  char *response = kassa_exchange_forward (exchange);
  void (*func) (Fixture *) = script.func;

  script.func = NULL;
  if (func)
    func (script.fixture);
  return response;
}

void
fail_calls (const char *function, guint n_passed, guint n_failed, guint how)
{
  script = (typeof (script)){ function, n_passed, n_failed, how };
  kassa_proxy_set_func (follow_script, NULL);
}

void
during_call (const char *function, void (*func) (Fixture *fixture), Fixture *fixture)
{
  script = (typeof (script)){ function, .func = func, .fixture = fixture };
  kassa_proxy_set_func (follow_script, NULL);
}

void
assert_cycle_fails (KassaBook *book, KassaSyncSteps steps, KassaSyncError code)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (kassa_harness_try (book, steps, &error));
  g_assert_error (error, KASSA_SYNC_ERROR, (int) code);
}

void
push_unanswered (KassaBook *book)
{
  fail_calls ("sync_push", 0, 1, LOSE_RESPONSE);
  assert_cycle_fails (book, KASSA_SYNC_STEP_PUSH, KASSA_SYNC_ERROR_UNREACHABLE);
}

void
push_changes (KassaBook *book)
{
  g_assert_true (kassa_harness_try (book, KASSA_SYNC_STEP_PUSH, NULL));
}

guint
pull_changes (KassaBook *book)
{
  KassaSyncCounts tally = { 0 };

  g_assert_true (kassa_sync_cycle_run (book, KASSA_SYNC_STEP_PULL, &tally, NULL, NULL));
  return tally.pulled;
}

void
push_foreign (KassaBook *book, const char *type, const char *id, const char *op, const char *set)
{
  g_autofree char *members =
      g_strdup_printf ("'entries':[{'key':'%s','type':'%s','id':'%s','op':'%s','set':%s}]",
                       kassa_id_new ().text, type, id, op, set);
  g_autoptr (KassaBookClient) client =
      kassa_book_client_new (book, kassa_harness_get_session (0), kassa_book_get_id (book), NULL, NULL);
  g_autoptr (JsonObject) answer =
      kassa_book_client_call (client, "sync_push", g_strdelimit (members, "'", '"'), NULL, NULL);

  g_assert_cmpint (kassa_json_get_int (answer, "version"), >, 0);
}
