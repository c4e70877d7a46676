#include "store/budget/kassa-categories.h"

#include "model/kassa-error.h"
#include "model/kassa-keywords.h"
#include "model/kassa-text.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name, *group, *icon, *color;
  gboolean income;
} starters[] = {
  { N_ ("Groceries"), N_ ("Everyday"), "groceries", "green" },
  { N_ ("Eating Out"), N_ ("Everyday"), "eating-out", "orange" },
  { N_ ("Transport"), N_ ("Everyday"), "transport", "purple" },
  { N_ ("Health"), N_ ("Everyday"), "health", "red" },
  { N_ ("Housing"), N_ ("Home"), "housing", "blue" },
  { N_ ("Utilities"), N_ ("Home"), "utilities", "yellow" },
  { N_ ("Phone & Internet"), N_ ("Home"), "phone", "teal" },
  { N_ ("Insurance"), N_ ("Home"), "insurance", "slate" },
  { N_ ("Clothing"), N_ ("Lifestyle"), "clothing", "pink" },
  { N_ ("Leisure"), N_ ("Lifestyle"), "leisure", "purple" },
  { N_ ("Travel"), N_ ("Lifestyle"), "travel", "teal" },
  { N_ ("Gifts"), N_ ("Lifestyle"), "gifts", "pink" },
  { N_ ("Salary"), NULL, "salary", "green", TRUE },
  { N_ ("Other Income"), NULL, "income", "teal", TRUE },
};

void
kassa_category_clear (KassaCategory *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->icon, g_free);
  g_clear_pointer (&self->color, g_free);
  g_clear_pointer (&self->group, g_free);
  g_clear_pointer (&self->note, g_free);
}

void
kassa_category_free (KassaCategory *self)
{
  kassa_category_clear (self);
  g_free (self);
}

void
kassa_category_copy (KassaCategory *self, const KassaCategory *other)
{
  *self = *other;
  self->name = g_strdup (other->name);
  self->icon = g_strdup (other->icon);
  self->color = g_strdup (other->color);
  self->group = g_strdup (other->group);
  self->note = g_strdup (other->note);
}

void
kassa_category_init_from_record (KassaCategory *self, const KassaRecord *record)
{
  self->id = record->id;
  self->name = g_strdup (KASSA_GET (record->fields, category, name));
  self->income = KASSA_GET (record->fields, category, income);
  self->icon = g_strdup (KASSA_GET (record->fields, category, icon));
  self->color = g_strdup (KASSA_GET (record->fields, category, color));
  if (!self->icon)
    self->icon = g_strdup (kassa_keywords_get_default_icon (self->name));
  if (!self->color)
    self->color = g_strdup (kassa_keywords_get_default_color (self->name));
  self->group = g_strdup (KASSA_GET (record->fields, category, group));
  self->archived = KASSA_GET (record->fields, category, archived);
  self->note = g_strdup (KASSA_GET (record->fields, category, note));
  self->position = KASSA_GET (record->fields, category, position);
}

static int
compare_positions (const KassaCategory *first, const KassaCategory *second)
{
  if (first->position && second->position)
    return (first->position > second->position) - (first->position < second->position);
  return !first->position - !second->position;
}

/* `leaders` maps each group to its first category. */
static int
compare_categories (gconstpointer a, gconstpointer b, gpointer leaders)
{
  const KassaCategory *first = a, *second = b;
  int order;

  if (first->income != second->income)
    return first->income - second->income;
  if (first->income || g_strcmp0 (first->group, second->group) == 0)
    {
      order = compare_positions (first, second);
      return order ? order : g_utf8_collate (first->name, second->name);
    }
  if (!first->group || !second->group)
    return !first->group - !second->group;
  order = compare_positions (g_hash_table_lookup (leaders, first->group),
                             g_hash_table_lookup (leaders, second->group));
  return order ? order : g_utf8_collate (first->group, second->group);
}

void
kassa_categories_sort (GPtrArray *categories)
{
  g_autoptr (GHashTable) leaders = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < categories->len; i++)
    {
      KassaCategory *category = categories->pdata[i];
      const KassaCategory *leader = category->group ? g_hash_table_lookup (leaders, category->group) : NULL;

      if (category->group && !category->income && (!leader || compare_positions (category, leader) < 0))
        g_hash_table_insert (leaders, category->group, category);
    }
  g_ptr_array_sort_values_with_data (categories, compare_categories, leaders);
}

GPtrArray *
kassa_categories_load (KassaDb *db)
{
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_CATEGORY);
  GPtrArray *categories = g_ptr_array_new_full (records->len, (GDestroyNotify) kassa_category_free);

  for (guint i = 0; i < records->len; i++)
    {
      KassaCategory *category = g_new (KassaCategory, 1);

      kassa_category_init_from_record (category, records->pdata[i]);
      g_ptr_array_add (categories, category);
    }
  kassa_categories_sort (categories);
  return categories;
}

GListModel *
kassa_category_list_new (KassaBook *book)
{
  static const KassaListQuery query = {
    .topics = KASSA_TOPIC_RECORDS (KASSA_RECORD_CATEGORY),
    .free_row = (GDestroyNotify) kassa_category_free,
    .load = kassa_categories_load,
  };

  return kassa_query_list_new (book, &query);
}

static JsonObject *
looks_to_fields (gboolean income, const char *group, const char *icon, const char *color)
{
  JsonObject *fields = json_object_new ();
  g_autofree char *normalize_group = kassa_text_collapse_spaces (group);

  KASSA_SET (fields, category, income, income);
  KASSA_SET (fields, category, group, normalize_group);
  KASSA_SET (fields, category, icon, icon);
  KASSA_SET (fields, category, color, color);
  return fields;
}

static JsonObject *
category_to_fields (const KassaCategory *category)
{
  JsonObject *fields = looks_to_fields (category->income, category->group, category->icon, category->color);

  KASSA_SET (fields, category, name, category->name);
  KASSA_SET (fields, category, note, category->note);
  KASSA_SET (fields, category, archived, category->archived);
  return fields;
}

gboolean
kassa_category_save_changes (KassaTransaction *transaction, KassaCategory *category,
                             const KassaCategory *seen, GError **error)
{
  g_autoptr (JsonObject) fields = category_to_fields (category);
  g_autoptr (JsonObject) before = seen ? category_to_fields (seen) : NULL;
  g_autoptr (JsonObject) seen_fields = seen ? kassa_json_merge (before, NULL) : NULL;
  KassaId *id = &category->id;

  if (!kassa_names_claim (kassa_transaction_get_db (transaction), KASSA_RECORD_CATEGORY, id->text,
                          category->name, fields, error)
      || !kassa_record_type_validate (KASSA_RECORD_CATEGORY, fields, error))
    return FALSE;
  if (id->text[0] == '\0'
      && !kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, category->name, NULL, id, error))
    return FALSE;
  return kassa_transaction_edit (transaction, KASSA_RECORD_CATEGORY, id->text, fields, seen_fields, error);
}

gboolean
kassa_category_save (KassaTransaction *transaction, KassaCategory *category, GError **error)
{
  return kassa_category_save_changes (transaction, category, NULL, error);
}

static gboolean
has_id (gconstpointer category, gconstpointer id)
{
  return g_str_equal (((const KassaCategory *) category)->id.text, id);
}

static gboolean
is_in_same_group (const KassaCategory *first, const KassaCategory *second)
{
  return first->income == second->income && (first->income || g_strcmp0 (first->group, second->group) == 0);
}

/* Borrowed `categories` in their new order. */
static GPtrArray *
list_reordered (GPtrArray *categories, const KassaCategory *moved, const KassaCategory *reference,
                gboolean after, gboolean with_group)
{
  GPtrArray *order = g_ptr_array_new ();
  g_autoptr (GPtrArray) block = g_ptr_array_new ();
  int index = -1;

  for (guint i = 0; i < categories->len; i++)
    {
      KassaCategory *category = categories->pdata[i];

      if ((with_group ? is_in_same_group (category, reference) : category == reference)
          && (after || index < 0))
        index = (int) order->len + after;
      g_ptr_array_add ((with_group ? is_in_same_group (category, moved) : category == moved) ? block : order,
                       category);
    }
  for (guint i = 0; i < block->len; i++)
    g_ptr_array_insert (order, index++, block->pdata[i]);
  return order;
}

gboolean
kassa_categories_reorder (KassaTransaction *transaction, const char *id, const char *reference_id,
                          gboolean after, gboolean with_group, GError **error)
{
  g_autoptr (GPtrArray) categories = kassa_categories_load (kassa_transaction_get_db (transaction));
  guint moved_index, reference_index;

  if (!g_ptr_array_find_with_equal_func (categories, id, has_id, &moved_index)
      || !g_ptr_array_find_with_equal_func (categories, reference_id, has_id, &reference_index))
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("The category no longer exists"));

  const KassaCategory *moved = categories->pdata[moved_index],
                      *reference = categories->pdata[reference_index];
  if (moved->income != reference->income)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("Categories for income are listed apart from the others"));
  if (with_group ? is_in_same_group (moved, reference) : moved == reference)
    return TRUE;

  g_autoptr (GPtrArray) order = list_reordered (categories, moved, reference, after, with_group);
  for (guint i = 0; i < order->len; i++)
    {
      const KassaCategory *category = order->pdata[i];
      g_autoptr (JsonObject) changes = json_object_new ();

      KASSA_SET (changes, category, position, i + 1);
      if (category == moved && !with_group)
        KASSA_SET (changes, category, group, reference->group);
      if (!kassa_transaction_edit (transaction, KASSA_RECORD_CATEGORY, category->id.text, changes, NULL,
                                   error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_categories_is_starter (JsonObject *fields)
{
  const char *name = KASSA_GET (fields, category, name);

  for (guint i = 0; i < G_N_ELEMENTS (starters); i++)
    if (g_strcmp0 (name, starters[i].name) == 0 || g_strcmp0 (name, _ (starters[i].name)) == 0)
      return TRUE;
  return FALSE;
}

gboolean
kassa_categories_add_starters (KassaTransaction *transaction, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (starters); i++)
    {
      g_autoptr (JsonObject) fields =
          looks_to_fields (starters[i].income, starters[i].group ? _ (starters[i].group) : NULL,
                           starters[i].icon, starters[i].color);
      KassaId id;

      if (!kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, _ (starters[i].name), fields, &id, error))
        return FALSE;
    }
  return TRUE;
}
