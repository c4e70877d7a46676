#include "formats/common/kassa-words.h"
#include "formats/csv/kassa-csv-profile-private.h"
#include "model/kassa-text.h"

#define PROFILE_DIRECTORY "/kassa/profiles/"

GResource *kassa_profiles_get_resource (void);

/* In the order of the bits of KassaRowFlags, and of KassaExtraColumn. */
static const char *const row_names[] = { "booked",   "pending", "cancelled", "memo", "funded-elsewhere",
                                         "summary",  "opening", "closing",   "out",  "in",
                                         "internal", "swapped", NULL };
static const char *const extra_names[] = { "received-amount", "received-currency", "opening-balance",
                                           "closing-balance", NULL };

static KassaProfileHeading
parse_heading (char *text, KassaColumnRole role, int extra)
{
  gboolean is_optional = *g_strstrip (text) == '?';
  GStrv spellings = g_strsplit (text + is_optional, "|", -1);

  for (guint i = 0; spellings[i]; i++)
    {
      g_autofree char *spelling = g_strstrip (spellings[i]);
      g_autofree char *normalized = kassa_words_normalize (spelling);

      spellings[i] = g_strconcat (normalized, g_str_has_suffix (spelling, "*") ? "*" : NULL, NULL);
    }
  return (KassaProfileHeading){ spellings, is_optional, role, extra };
}

static gboolean
parse_headings (KassaProfileData *data, const char *key, const char *value)
{
  int extra = kassa_text_find (extra_names, key);
  g_autoptr (GArray) roles =
      kassa_column_roles_parse (extra >= 0 || g_str_equal (key, "ignore") ? "-" : key, NULL);
  g_auto (GStrv) headings = g_strsplit (value, ";", -1);

  for (guint i = 0; roles && headings[i]; i++)
    {
      KassaProfileHeading heading =
          parse_heading (headings[i], g_array_index (roles, KassaColumnRole, 0), extra);

      g_array_append_val (data->headings, heading);
    }
  return roles != NULL;
}

/* `key` is such as "pending" or "pending.2", and `value` such as "State ~ ^open$ && Type !~ fee". */
static gboolean
parse_rule (KassaProfileData *data, const char *key, const char *value)
{
  g_autofree char *name = g_strndup (key, strcspn (key, "."));
  g_auto (GStrv) conditions = g_strsplit (value, " && ", -1);
  int bit = kassa_text_find (row_names, name);

  if (bit < 0)
    return FALSE;

  KassaProfileRule rule = { 1u << bit, g_array_new (FALSE, FALSE, sizeof (KassaProfileCondition)) };
  g_array_append_val (data->rules, rule);
  for (guint i = 0; conditions[i]; i++)
    {
      char *tilde = strchr (conditions[i], '~');

      if (!tilde || tilde == conditions[i])
        return FALSE;

      KassaProfileCondition condition = { .pattern = g_strdup (g_strstrip (tilde + 1)),
                                          .is_negated = tilde[-1] == '!' };
      *(tilde - condition.is_negated) = '\0';
      condition.heading = parse_heading (conditions[i], KASSA_COLUMN_NONE, -1);
      g_array_append_val (rule.conditions, condition);
    }
  return TRUE;
}

static gboolean
parse_key (KassaProfileData *data, const char *key, const char *value)
{
  KassaCsvProfile *settings = &data->settings;

  if (g_str_equal (key, "name"))
    return g_set_str (&settings->name, value);
  if (g_str_equal (key, "shape"))
    return g_set_str (&data->shape, value);
  if (g_str_equal (key, "columns"))
    return (data->roles = kassa_column_roles_parse (value, NULL)) != NULL;
  if (g_str_equal (key, "extra-columns"))
    return data->allows_extra_columns = g_str_equal (value, "any");
  if (g_str_equal (key, "kind"))
    return settings->is_card = g_str_equal (value, "card");
  if (g_str_equal (key, "balance-is"))
    return settings->has_balance_before = g_str_equal (value, "before");
  if (g_str_equal (key, "date-order"))
    return (settings->date_order = kassa_question_parse_answer (KASSA_QUESTION_DATE_ORDER, value)) != 0;
  if (g_str_equal (key, "decimal-mark"))
    return (settings->decimal_mark = "\0.,"[kassa_question_parse_answer (KASSA_QUESTION_DECIMAL_MARK, value)])
           != 0;
  if (g_str_equal (key, "unsigned"))
    return (settings->unsigned_amounts = kassa_question_parse_answer (KASSA_QUESTION_UNSIGNED, value)) != 0;
  if (g_str_equal (key, "fees"))
    return (settings->fees = g_str_equal (value, "signed")
                                 ? KASSA_FEES_SIGNED
                                 : kassa_question_parse_answer (KASSA_QUESTION_FEES, value))
           != 0;
  if (g_str_has_prefix (key, "rows."))
    return parse_rule (data, key + strlen ("rows."), value);
  return parse_headings (data, key, value);
}

static KassaProfileData *
parse_profile (GKeyFile *file, const char *group)
{
  KassaProfileData *data = g_new0 (KassaProfileData, 1);
  g_auto (GStrv) keys = g_key_file_get_keys (file, group, NULL, NULL);

  data->headings = g_array_new (FALSE, FALSE, sizeof (KassaProfileHeading));
  data->rules = g_array_new (FALSE, FALSE, sizeof (KassaProfileRule));
  for (guint i = 0; keys[i]; i++)
    {
      g_autofree char *value = g_key_file_get_value (file, group, keys[i], NULL);

      if (!parse_key (data, keys[i], g_strstrip (value)))
        g_critical ("Profile “%s” has an invalid line: %s=%s", group, keys[i], value);
    }
  if (!data->settings.name || (data->roles ? !data->shape : data->headings->len == 0))
    g_critical ("Profile “%s” needs a name, and either headings or columns with a shape", group);
  return data;
}

static gpointer
parse_all_profiles (gpointer unused)
{
  GResource *resource = kassa_profiles_get_resource ();
  g_auto (GStrv) names = g_resource_enumerate_children (resource, PROFILE_DIRECTORY, 0, NULL);
  GPtrArray *profiles = g_ptr_array_new ();

  for (guint i = 0; names[i]; i++)
    {
      g_autofree char *path = g_strconcat (PROFILE_DIRECTORY, names[i], NULL);
      g_autoptr (GBytes) bytes = g_resource_lookup_data (resource, path, 0, NULL);
      g_autoptr (GKeyFile) file = g_key_file_new ();
      g_autoptr (GError) error = NULL;

      if (!g_key_file_load_from_bytes (file, bytes, G_KEY_FILE_NONE, &error))
        g_critical ("%s: %s", path, error->message);

      g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
      for (guint j = 0; groups[j]; j++)
        g_ptr_array_add (profiles, parse_profile (file, groups[j]));
    }
  return profiles;
}

const GPtrArray *
kassa_profile_data_get_all (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, parse_all_profiles, NULL);
}
