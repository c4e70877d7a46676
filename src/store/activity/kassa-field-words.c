#include "store/activity/kassa-field-words.h"

#include "model/kassa-recurrence.h"
#include "store/activity/kassa-looks.h"
#include "store/book/kassa-sync-state.h"

#include <glib/gi18n.h>
#include <langinfo.h>

static const struct
{
  const char *field, *word, *label;
} enumerations[] = {
  { "kind", "bank", N_ ("Bank Account") },
  { "kind", "cash", N_ ("Cash") },
  { "kind", "card", N_ ("Credit Card") },
  { "kind", "savings", N_ ("Savings") },
  { "kind", "loan", N_ ("Loan") },
  { "kind", "investment", N_ ("Investment") },
  { "kind", "asset", N_ ("Asset") },
  { "kind", "none", N_ ("No target") },
  { "kind", "date", N_ ("Save by a date") },
  { "kind", "refill", N_ ("Refill each period") },
  { "kind", "schedule", N_ ("Cover scheduled bills") },
  { "priority", "high", N_ ("High priority") },
  { "priority", "low", N_ ("Low priority") },
  { "direction", "any", N_ ("Money in or out") },
  { "direction", "out", N_ ("Money out") },
  { "direction", "in", N_ ("Money in") },
  { "weekend", "before", N_ ("Friday before a weekend") },
  { "weekend", "after", N_ ("Monday after a weekend") },
};

char *
kassa_field_describe_word (const KassaField *field, JsonNode *value)
{
  const char *name = field->name;
  const char *word = kassa_json_holds (value, G_TYPE_STRING) ? json_node_get_string (value) : NULL;

  if (g_str_equal (name, "last_day") && kassa_json_holds (value, G_TYPE_BOOLEAN)
      && json_node_get_boolean (value))
    return g_strdup (_ ("Last day of the month"));
  if (g_str_equal (name, "months") && kassa_json_holds (value, G_TYPE_INT64))
    return kassa_recurrence_describe (
        &(KassaRecurrence){ .every = (int) json_node_get_int (value), .unit = KASSA_UNIT_MONTH });
  if (!word)
    return NULL;
  if (g_str_equal (name, "role"))
    return g_strdup (kassa_role_describe (kassa_role_from_string (word)));
  if (g_str_equal (name, "icon") || g_str_equal (name, "color"))
    return g_strdup (
        _ (kassa_look_find (g_str_equal (name, "icon") ? kassa_category_icons : kassa_category_colors, word)
               ->label));
  if (g_str_equal (name, "rate"))
    {
      g_auto (GStrv) parts = g_strsplit_set (word, ".,", 2);

      return g_strjoinv (nl_langinfo (RADIXCHAR), parts);
    }
  for (guint i = 0; i < G_N_ELEMENTS (enumerations); i++)
    if (g_str_equal (enumerations[i].field, name) && g_str_equal (enumerations[i].word, word))
      return g_strdup (_ (enumerations[i].label));
  return NULL;
}

char *
kassa_field_describe_interval (JsonObject *object)
{
  const char *word = KASSA_GET (object, recurrence, unit);
  int unit = word ? kassa_text_find (kassa_unit_names, word) : -1;

  return unit < 0 ? NULL
                  : kassa_recurrence_describe (&(KassaRecurrence){
                        .every = (int) KASSA_GET (object, recurrence, every), .unit = unit });
}

gboolean
kassa_field_is_interval_member (const KassaField *member)
{
  return g_str_equal (member->name, "every") || g_str_equal (member->name, "unit");
}
