#include "kassa-random-edit.h"

#include "model/kassa-recurrence.h"

/* Few, so that devices often create the same one. */
#define N_DERIVED_IDS 2
/* People work on what is recent, and so get in each other's way. */
#define N_RECENT_RECORDS 6
#define MAX_ATTEMPTS 1000

guint
kassa_dice_roll (KassaDice *self, guint n_sides)
{
  return g_rand_int_range (self->rand, 0, n_sides);
}

static KassaId
derive_id (KassaDice *dice, const char *kind)
{
  g_autofree char *number = g_strdup_printf ("%u", kassa_dice_roll (dice, N_DERIVED_IDS));

  return kassa_id_derive (kind, number, NULL);
}

static JsonObject *make_object (KassaDice *dice, const KassaField *fields);

/* For fields that take less than their kind does; NULL for the others. */
static JsonNode *
make_narrow_value (KassaDice *dice, const char *name)
{
  g_autofree char *rate = g_strdup_printf ("1.%u", dice->serial);

  if (g_str_equal (name, "every") || g_str_equal (name, "payday"))
    return json_node_init_int (json_node_alloc (), 1 + kassa_dice_roll (dice, 31));
  if (g_str_equal (name, "unit"))
    return json_node_init_string (json_node_alloc (), kassa_unit_names[kassa_dice_roll (dice, 4)]);
  if (g_str_equal (name, "weekend"))
    return json_node_init_string (json_node_alloc (), kassa_weekend_names[kassa_dice_roll (dice, 3)]);
  return g_str_equal (name, "rate") ? json_node_init_string (json_node_alloc (), rate) : NULL;
}

static JsonNode *
make_value (KassaDice *dice, const KassaField *field)
{
  static const char *const currencies[] = { "EUR", "JPY", "KWD", "USD" };
  gint64 serial = ++dice->serial;
  JsonNode *node = make_narrow_value (dice, field->name);
  g_autofree char *text = g_strdup_printf ("“%" G_GINT64_FORMAT "” \"'\\ é", serial);

  if (node)
    return node;
  node = json_node_alloc ();
  switch (field->kind)
    {
    case KASSA_FIELD_FLAG:
      return json_node_init_boolean (node, TRUE);
    case KASSA_FIELD_INTEGER:
    case KASSA_FIELD_AMOUNT:
      return json_node_init_int (node, kassa_dice_roll (dice, 2) ? serial : -serial);
    case KASSA_FIELD_DATE:
      return json_node_init_string (node, kassa_date_to_iso (kassa_date_add_days (20260101, serial)).text);
    case KASSA_FIELD_CURRENCY:
      return json_node_init_string (node, currencies[kassa_dice_roll (dice, G_N_ELEMENTS (currencies))]);
    case KASSA_FIELD_ID:
      return json_node_init_string (node, kassa_id_new ().text);
    case KASSA_FIELD_REFERENCE:
      return json_node_init_string (node, derive_id (dice, field->name).text);
    case KASSA_FIELD_OBJECT:
      json_node_take_object (json_node_init (node, JSON_NODE_OBJECT), make_object (dice, field->members));
      return node;
    default:
      return json_node_init_string (node, text);
    }
}

static void
set_field (KassaDice *dice, JsonObject *object, const KassaField *field)
{
  if (!(field->flags & KASSA_FIELD_REQUIRED) && kassa_dice_roll (dice, 3) == 0)
    json_object_set_null_member (object, field->name);
  else if (field->flags & KASSA_FIELD_LIST)
    {
      JsonArray *list = json_array_new ();

      for (guint n = 1 + kassa_dice_roll (dice, 2); n > 0; n--)
        json_array_add_element (list, make_value (dice, field));
      json_object_set_array_member (object, field->name, list);
    }
  else
    json_object_set_member (object, field->name, make_value (dice, field));
}

/* The first of the parts takes what the others leave of the amount. */
static void
balance_parts (JsonObject *money, const char *name)
{
  JsonArray *parts = kassa_json_get_array (money, name);
  gint64 rest = kassa_json_get_int (money, "amount");

  if (!parts || !kassa_json_get (money, "amount"))
    return;
  for (guint i = 1; i < json_array_get_length (parts); i++)
    rest -= kassa_json_get_int (kassa_json_array_get_object (parts, i), "amount");
  json_object_set_int_member (kassa_json_array_get_object (parts, 0), "amount", rest);
}

/* The matcher undoes a join that makes no sense, by an edit that the ledger would not know of. */
static gboolean
is_generated (const KassaField *field)
{
  return field->kind != KASSA_FIELD_ANY && !g_str_equal (field->name, "joined");
}

static JsonObject *
make_object (KassaDice *dice, const KassaField *fields)
{
  g_autoptr (JsonObject) object = json_object_new ();

  for (const KassaField *field = fields; field->name; field++)
    if (is_generated (field) && ((field->flags & KASSA_FIELD_REQUIRED) || kassa_dice_roll (dice, 2)))
      set_field (dice, object, field);
  balance_parts (object, "splits");
  balance_parts (object, "shares");
  return kassa_json_merge (object, NULL);
}

static JsonObject *
make_changes (KassaDice *dice, const KassaField *fields)
{
  JsonObject *changes = json_object_new ();
  guint n_fields = 0;

  while (fields[n_fields].name)
    n_fields++;
  for (guint n = 1 + kassa_dice_roll (dice, 3); n > 0; n--)
    {
      const KassaField *field = &fields[kassa_dice_roll (dice, n_fields)];

      if (is_generated (field))
        set_field (dice, changes, field);
    }
  return changes;
}

/* The fields of a new record if `base` is NULL, or else changes to it. */
static JsonObject *
make_valid (KassaDice *dice, KassaRecordType type, JsonObject *base)
{
  for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++)
    {
      g_autoptr (JsonObject) made =
          (base ? make_changes : make_object) (dice, kassa_record_type_get_info (type)->fields);
      g_autoptr (JsonObject) result = kassa_json_merge (base, made);

      if (kassa_record_type_validate (type, result, NULL))
        return g_steal_pointer (&made);
    }
  g_error ("No valid %s could be made up", kassa_record_type_get_name (type));
}

static gboolean
is_written_by_people (KassaRecordType type)
{
  return type != KASSA_RECORD_CONFLICT && type != KASSA_RECORD_PROPOSAL
         && !kassa_record_type_has_flag (type, KASSA_RECORD_SERVER_OWNED);
}

static gboolean
create_record (KassaTransaction *transaction, KassaDice *dice, GError **error)
{
  KassaRecordType type;

  do
    type = kassa_dice_roll (dice, 4) ? kassa_dice_roll (dice, KASSA_N_RECORD_TYPES) : KASSA_RECORD_BOOKING;
  while (type == KASSA_RECORD_BOOK || !is_written_by_people (type));

  gboolean derived = !kassa_record_type_has_flag (type, KASSA_RECORD_PURGED) && kassa_dice_roll (dice, 2);
  KassaId id = derived ? derive_id (dice, kassa_record_type_get_name (type)) : kassa_id_new ();
  g_autoptr (KassaRecord) existing =
      kassa_record_load (kassa_transaction_get_db (transaction), type, id.text);
  g_autoptr (JsonObject) fields = make_valid (dice, type, NULL);

  return existing || kassa_transaction_create (transaction, type, id.text, fields, error);
}

static KassaRecord *
pick_record (KassaDb *db, KassaDice *dice)
{
  g_autoptr (GArray) rows = kassa_query_finish_ints (kassa_db_query (
      db, "SELECT row FROM records WHERE type NOT IN ('conflict', 'member') ORDER BY row DESC LIMIT ?",
      DB_INT (kassa_dice_roll (dice, 5) ? N_RECENT_RECORDS : -1)));

  return rows->len
             ? kassa_record_load_by_row (db, g_array_index (rows, gint64, kassa_dice_roll (dice, rows->len)))
             : NULL;
}

static gboolean
change_record (KassaTransaction *transaction, KassaDice *dice, GError **error)
{
  g_autoptr (KassaRecord) record = pick_record (kassa_transaction_get_db (transaction), dice);

  if (!record || !is_written_by_people (record->type))
    return TRUE;
  if (record->deleted)
    return kassa_record_type_has_flag (record->type, KASSA_RECORD_PURGED)
           || kassa_transaction_restore (transaction, record->type, record->id.text, error);
  if (kassa_dice_roll (dice, 4) == 0 && !kassa_record_type_has_flag (record->type, KASSA_RECORD_PERMANENT))
    return kassa_transaction_delete (transaction, record->type, record->id.text, error);

  g_autoptr (JsonObject) changes = make_valid (dice, record->type, record->fields);
  return kassa_transaction_edit (transaction, record->type, record->id.text, changes, NULL, error);
}

gboolean
kassa_random_edit (KassaTransaction *transaction, gpointer dice, GError **error)
{
  return (kassa_dice_roll (dice, 4) ? change_record : create_record) (transaction, dice, error);
}
