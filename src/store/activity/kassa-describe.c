#include "store/activity/kassa-describe.h"

#include "model/kassa-booking.h"
#include "store/activity/kassa-field-words.h"
#include "store/book/kassa-conflict-log.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-outbox.h"
#include "store/book/kassa-settings.h"

#include <glib/gi18n.h>

static void
append_part (GString *text, const char *separator, char *part)
{
  if (part && *part)
    g_string_append_printf (text, "%s%s", text->len > 0 ? separator : "", part);
  g_free (part);
}

/* A field of a record that a viewer has proposed and the book does not have yet, or NULL. */
static char *
dup_proposed_text (KassaDb *db, const char *id, const char *field)
{
  return kassa_db_dup_text (
      db,
      "SELECT fields -> 'after' ->> ?2 FROM records WHERE type = 'proposal' AND deleted = 0"
      " AND fields ->> 'record' = ?1 AND fields ->> 'creates'"
      " AND NOT EXISTS (SELECT 1 FROM records WHERE key = kassa_key (?1))",
      DB_TEXT (id), DB_TEXT (field));
}

static char *
dup_name (KassaDb *db, const char *id)
{
  char *name = kassa_names_dup (db, id);

  return name || !id ? name : dup_proposed_text (db, id, KASSA_KEY (named, name));
}

static const KassaCurrency *
get_account_currency (KassaDb *db, const char *account)
{
  g_autofree char *code = dup_proposed_text (db, account, KASSA_KEY (account, currency));
  const KassaCurrency *currency = kassa_currency_lookup (code, NULL);

  return currency ? currency : kassa_names_get_currency (db, kassa_id_get_key (account));
}

/* The currency of the amount `name` in `object`: the object's own, or that of the account beside it. */
static const KassaCurrency *
find_currency (KassaDb *db, JsonObject *object, const char *name, const KassaCurrency *outer)
{
  const KassaCurrency *own = kassa_currency_lookup (kassa_json_get_string (object, "currency"), NULL);
  const char *account =
      kassa_json_get_string (object, g_str_has_prefix (name, "to_") ? "to_account" : "account");

  return own ? own : account ? get_account_currency (db, account) : outer;
}

static char *
describe_settlement (KassaDb *db, JsonObject *fields)
{
  const KassaCurrency *currency = kassa_currency_lookup (KASSA_GET (fields, settlement, currency), NULL);
  g_autofree char *from = dup_name (db, KASSA_GET (fields, settlement, from));
  g_autofree char *to = dup_name (db, KASSA_GET (fields, settlement, to));

  if (!currency || !from || !to)
    return g_strdup (_ (kassa_record_type_get_info (KASSA_RECORD_SETTLEMENT)->label));

  g_autofree char *amount =
      kassa_amount_format (KASSA_GET (fields, settlement, amount), currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  return g_strdup_printf (_ ("%s paid %s %s"), from, to, amount);
}

static char *
describe_budget_move (KassaDb *db, JsonObject *fields)
{
  g_autofree char *from = dup_name (db, KASSA_GET (fields, budget_move, from));
  g_autofree char *to = dup_name (db, KASSA_GET (fields, budget_move, to));
  g_autofree char *amount = kassa_amount_format (
      KASSA_GET (fields, budget_move, amount), kassa_settings_get_currency (db), KASSA_AMOUNT_FORMAT_SYMBOL);

  /* Translators: an amount and two categories. */
  return g_strdup_printf (_ ("%s moved from %s to %s"), amount, from ? from : _ ("Unassigned"),
                          to ? to : _ ("Unassigned"));
}

static char *
describe_period (KassaDate first_day, gboolean has_length)
{
  return has_length ? kassa_date_format_editable (first_day) : kassa_date_format (first_day, "%OB %Y");
}

static char *describe_object (KassaDb *db, const KassaField *field, JsonObject *object,
                              const KassaCurrency *currency);

char *
kassa_describe_record (KassaDb *db, const KassaRecord *record)
{
  GString *text = g_string_new (KASSA_GET (record->fields, named, name));

  if (record->type == KASSA_RECORD_BOOKING || record->type == KASSA_RECORD_SCHEDULE)
    {
      KassaBooking booking = kassa_booking_view (record->fields);
      const KassaSide *side = &booking.sides[0];

      append_part (text, ", ",
                   booking.is_transfer ? g_strdup (_ ("Transfer"))
                                       : dup_name (db, booking.payee ? booking.payee : booking.category));
      append_part (text, ", ",
                   kassa_amount_format (side->amount,
                                        find_currency (db, KASSA_GET (record->fields, booking, money),
                                                       "amount", kassa_settings_get_currency (db)),
                                        KASSA_AMOUNT_FORMAT_SYMBOL));
      append_part (text, ", ", side->date ? kassa_date_format_editable (side->date) : NULL);
    }
  else if (record->type == KASSA_RECORD_BUDGET)
    {
      append_part (text, ", ", dup_name (db, KASSA_GET (record->fields, budget, category)));
      append_part (text, ", ",
                   describe_period (KASSA_GET (record->fields, budget, period),
                                    KASSA_GET (record->fields, budget, length) != NULL));
    }
  else if (record->type == KASSA_RECORD_BUDGET_MOVE)
    {
      append_part (text, ", ", describe_budget_move (db, record->fields));
      append_part (text, ", ",
                   describe_period (KASSA_GET (record->fields, budget_move, period),
                                    KASSA_GET (record->fields, budget_move, length) != NULL));
    }
  else if (record->type == KASSA_RECORD_BUDGET_POLICY)
    {
      const char *category = KASSA_GET (record->fields, budget_policy, category);

      append_part (text, ", ", category ? dup_name (db, category) : g_strdup (_ ("All Categories")));
    }
  else if (record->type == KASSA_RECORD_SETTLEMENT)
    append_part (text, ", ", describe_settlement (db, record->fields));
  else if (text->len == 0)
    {
      const KassaRecordInfo *info = kassa_record_type_get_info (record->type);

      g_string_append (text, _ (info->label));
      append_part (text, ", ",
                   describe_object (db, &(KassaField){ .members = info->fields }, record->fields,
                                    kassa_settings_get_currency (db)));
    }
  return g_string_free_and_steal (text);
}

const char *
kassa_describe_field (KassaRecordType type, const char *field)
{
  static const char *const internal_fields[] = { KASSA_FIELD_WITHDRAWN, KASSA_FIELD_SCOPE_VERSION,
                                                 KASSA_FIELD_MOVE_ID, NULL };
  const KassaField *known = kassa_record_type_find_field (type, field);

  if (known)
    return known->label ? _ (known->label) : NULL;
  if (g_str_equal (field, KASSA_FIELD_DELETED))
    return _ ("Deleted");
  /* A newer Kassa's field is shown under its own name rather than hidden. */
  return g_strv_contains (internal_fields, field) ? NULL : field;
}

static char *describe_node (KassaDb *db, const KassaField *field, JsonNode *value,
                            const KassaCurrency *currency);

/* Whether the member's value can be understood without its label. */
static gboolean
is_self_explanatory (const KassaField *member)
{
  static const char *const names[] = { "amount", "account",  "category",  "person", "note",
                                       "name",   "currency", "direction", "kind",   "priority",
                                       "date",   "rule",     "target",    NULL };

  return g_strv_contains (names, member->name);
}

static char *
describe_member (KassaDb *db, const KassaField *member, JsonNode *value, const KassaCurrency *currency)
{
  if (member->kind == KASSA_FIELD_FLAG)
    return kassa_json_holds (value, G_TYPE_BOOLEAN) && json_node_get_boolean (value)
               ? g_strdup (_ (member->label))
               : NULL;

  g_autofree char *text = describe_node (db, member, value, currency);
  if (!text || is_self_explanatory (member))
    return g_steal_pointer (&text);
  return g_strdup_printf (JSON_NODE_HOLDS_ARRAY (value) ? "%s (%s)" : _ ("%s: %s"), _ (member->label), text);
}

static char *
describe_object (KassaDb *db, const KassaField *field, JsonObject *object, const KassaCurrency *currency)
{
  const KassaField *members = field->members;
  g_autofree char *interval = kassa_field_describe_interval (object);

  /* An object that only wraps a flag. */
  if (members[0].kind == KASSA_FIELD_FLAG && !members[1].name)
    return g_strdup (kassa_json_get_boolean (object, members[0].name) ? _ ("Yes") : _ ("No"));

  GString *text = g_string_new (interval);
  for (const KassaField *member = members; member->name; member++)
    {
      JsonNode *value = kassa_json_get (object, member->name);
      char *phrase = value ? kassa_field_describe_word (member, value) : NULL;

      if (!phrase && value && member->label && !(interval && kassa_field_is_interval_member (member)))
        phrase = describe_member (db, member, value, find_currency (db, object, member->name, currency));
      append_part (text, ", ", phrase);
    }
  return g_string_free_and_steal (text);
}

static char *
describe_node (KassaDb *db, const KassaField *field, JsonNode *value, const KassaCurrency *currency)
{
  KassaFieldKind kind = field ? field->kind : KASSA_FIELD_ANY;
  const char *text = kassa_json_holds (value, G_TYPE_STRING) ? json_node_get_string (value) : NULL;
  KassaDate date = kind == KASSA_FIELD_DATE ? kassa_date_parse_iso (text, NULL) : 0;

  if (JSON_NODE_HOLDS_ARRAY (value))
    {
      JsonArray *array = json_node_get_array (value);
      GString *parts = g_string_new (NULL);

      for (guint i = 0; i < json_array_get_length (array); i++)
        append_part (parts, "; ", describe_node (db, field, json_array_get_element (array, i), currency));
      return g_string_free_and_steal (parts);
    }
  if (kind == KASSA_FIELD_OBJECT && JSON_NODE_HOLDS_OBJECT (value))
    return describe_object (db, field, json_node_get_object (value), currency);
  if (kind == KASSA_FIELD_AMOUNT && kassa_json_holds (value, G_TYPE_INT64))
    return kassa_amount_format (json_node_get_int (value), currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  char *word = field ? kassa_field_describe_word (field, value) : NULL;
  if (word)
    return word;
  if (kind == KASSA_FIELD_REFERENCE || kind == KASSA_FIELD_ID)
    return dup_name (db, text);
  if (kassa_json_holds (value, G_TYPE_BOOLEAN))
    return g_strdup (json_node_get_boolean (value) ? _ ("Yes") : _ ("No"));
  if (date)
    return kassa_date_format_editable (date);
  return text ? g_strdup (text) : json_to_string (value, FALSE);
}

char *
kassa_describe_value (KassaDb *db, const KassaRecord *record, const char *field, JsonNode *value)
{
  const KassaField *known = kassa_record_type_find_field (record->type, field);

  if (!value || JSON_NODE_HOLDS_NULL (value))
    return g_strdup (known && known->kind == KASSA_FIELD_FLAG ? _ ("No") : _ ("(none)"));

  g_autofree char *text = describe_node (
      db, known, value, find_currency (db, record->fields, field, kassa_settings_get_currency (db)));
  if (text && *text)
    return g_steal_pointer (&text);
  return g_strdup (text ? _ ("(none)") : _ ("(unknown)"));
}

char *
kassa_describe_changes (KassaDb *db, const KassaRecord *record, JsonObject *old, JsonObject *new)
{
  GString *lines = g_string_new (NULL);

  if (new)
    KASSA_JSON_FOREACH (new, field, value)
      {
        const char *label = kassa_describe_field (record->type, field);

        if (!label)
          continue;

        g_autofree char *before = kassa_describe_value (db, record, field, kassa_json_get (old, field));
        g_autofree char *after = kassa_describe_value (db, record, field, value);

        append_part (lines, "\n",
                     /* Translators: a field, its old value and its new value. */
                     old ? g_strdup_printf (_ ("%s: %s → %s"), label, before, after)
                         /* Translators: a field and its value. */
                         : g_strdup_printf (_ ("%s: %s"), label, after));
      }
  return g_string_free_and_steal (lines);
}

char *
kassa_describe_user (KassaDb *db, const char *user)
{
  if (!user || *user == '\0' || kassa_db_get_int (db, "SELECT user IS ? FROM book", DB_TEXT (user)))
    return g_strdup (_ ("You"));

  g_autoptr (KassaRecord) member = kassa_record_load (db, KASSA_RECORD_MEMBER, user);
  const char *email = member ? KASSA_GET (member->fields, member, email) : NULL;

  return g_strdup (email ? email : _ ("A former member"));
}

static JsonNode *
convert_amounts (KassaDb *db, const KassaField *field, JsonNode *value, const KassaCurrency *currency)
{
  if (field && JSON_NODE_HOLDS_ARRAY (value))
    {
      g_autoptr (JsonArray) array = json_array_new ();

      for (guint i = 0; i < json_array_get_length (json_node_get_array (value)); i++)
        json_array_add_element (
            array,
            convert_amounts (db, field, json_array_get_element (json_node_get_array (value), i), currency));
      return json_node_init_array (json_node_alloc (), array);
    }
  if (field && field->kind == KASSA_FIELD_OBJECT && JSON_NODE_HOLDS_OBJECT (value))
    {
      g_autoptr (JsonObject) object = kassa_json_merge (json_node_get_object (value), NULL);

      for (const KassaField *member = field->members; member->name; member++)
        if (kassa_json_get (object, member->name))
          json_object_set_member (object, member->name,
                                  convert_amounts (db, member, kassa_json_get (object, member->name),
                                                   find_currency (db, object, member->name, currency)));
      return json_node_init_object (json_node_alloc (), object);
    }
  if (!field || field->kind != KASSA_FIELD_AMOUNT || !kassa_json_holds (value, G_TYPE_INT64))
    return json_node_copy (value);

  g_autofree char *text = kassa_amount_to_string (json_node_get_int (value), currency);
  return json_node_init_string (json_node_alloc (), text);
}

JsonNode *
kassa_describe_as_json (KassaDb *db, const KassaRecord *record, const char *field, JsonNode *value)
{
  return convert_amounts (db, kassa_record_type_find_field (record->type, field), value,
                          find_currency (db, record->fields, field, kassa_settings_get_currency (db)));
}
