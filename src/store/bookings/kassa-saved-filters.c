#include "store/bookings/kassa-saved-filters.h"

#include "model/kassa-error.h"
#include "store/book/kassa-aliases.h"
#include "store/book/kassa-query-list.h"

#include <glib/gi18n.h>

/* By KassaDateRange and by KassaFlow. The first of each is stored as null. */
static const char *const range_words[] = { "", "this_month", "last_month", "this_year", "last_year", NULL };
static const char *const flow_words[] = { "", "spending", "income", NULL };

void
kassa_filter_set_date_range (KassaFilter *self, KassaDateRange range)
{
  KassaMonth month =
      kassa_month_add (kassa_date_get_month (kassa_date_today ()), -(range == KASSA_DATES_LAST_MONTH));
  int year = month / 100 - (range == KASSA_DATES_LAST_YEAR);
  gboolean yearly = range == KASSA_DATES_THIS_YEAR || range == KASSA_DATES_LAST_YEAR;

  if (range == KASSA_DATES_ANY)
    self->from = self->to = 0;
  else if (range != KASSA_DATES_FIXED)
    {
      self->from = yearly ? kassa_date_from_parts (year, 1, 1) : kassa_month_first_day (month);
      self->to = yearly ? kassa_date_from_parts (year, 12, 31) : kassa_month_last_day (month);
    }
}

KassaDateRange
kassa_filter_find_date_range (const KassaFilter *self)
{
  for (KassaDateRange range = KASSA_DATES_ANY; range < KASSA_DATES_FIXED; range++)
    {
      KassaFilter candidate = { 0 };

      kassa_filter_set_date_range (&candidate, range);
      if (candidate.from == self->from && candidate.to == self->to)
        return range;
    }
  return KASSA_DATES_FIXED;
}

gboolean
kassa_filter_equal (const KassaFilter *a, const KassaFilter *b)
{
  g_autoptr (JsonObject) first = json_object_new (), second = json_object_new ();

  kassa_filter_write_fields (a, FALSE, first);
  kassa_filter_write_fields (b, FALSE, second);
  return json_object_equal (first, second);
}

void
kassa_filter_write_fields (const KassaFilter *self, gboolean relative, JsonObject *fields)
{
  KassaDateRange range = relative ? kassa_filter_find_date_range (self) : KASSA_DATES_FIXED;

  KASSA_SET (fields, saved_filter, account, self->account.text);
  KASSA_SET (fields, saved_filter, category, self->category.text);
  KASSA_SET (fields, saved_filter, uncategorized, self->uncategorized);
  KASSA_SET (fields, saved_filter, group, self->group);
  KASSA_SET (fields, saved_filter, flow, flow_words[self->flow]);
  KASSA_SET (fields, saved_filter, payee, self->payee.text);
  KASSA_SET (fields, saved_filter, without_payee, self->without_payee);
  KASSA_SET (fields, saved_filter, tag, self->tag.text);
  KASSA_SET (fields, saved_filter, person, self->person.text);
  KASSA_SET (fields, saved_filter, joint, self->joint);
  KASSA_SET (fields, saved_filter, unreconciled, self->unreconciled);
  KASSA_SET (fields, saved_filter, date_range, range_words[range]);
  KASSA_SET (fields, saved_filter, first_date, range == KASSA_DATES_FIXED ? self->from : 0);
  KASSA_SET (fields, saved_filter, last_date, range == KASSA_DATES_FIXED ? self->to : 0);
  KASSA_SET (fields, saved_filter, least, self->least);
  KASSA_SET (fields, saved_filter, most, self->most);
  KASSA_SET (fields, saved_filter, search, self->search);
  if (self->least == 0)
    KASSA_UNSET (fields, saved_filter, least);
  if (self->most == 0)
    KASSA_UNSET (fields, saved_filter, most);
}

static KassaId
resolve_reference (KassaDb *db, const char *id)
{
  return id ? kassa_aliases_resolve (db, id) : (KassaId){ "" };
}

/* 0 for NULL, and for a word of a newer version. */
static int
find_word (const char *const *words, const char *word)
{
  return word ? MAX (kassa_text_find (words, word), 0) : 0;
}

KassaFilter
kassa_filter_from_fields (KassaDb *db, JsonObject *fields)
{
  const char *group = KASSA_GET (fields, saved_filter, group);
  KassaDateRange range = find_word (range_words, KASSA_GET (fields, saved_filter, date_range));
  KassaFilter self = {
    .account = resolve_reference (db, KASSA_GET (fields, saved_filter, account)),
    .category = resolve_reference (db, KASSA_GET (fields, saved_filter, category)),
    .uncategorized = KASSA_GET (fields, saved_filter, uncategorized),
    .flow = find_word (flow_words, KASSA_GET (fields, saved_filter, flow)),
    .payee = resolve_reference (db, KASSA_GET (fields, saved_filter, payee)),
    .without_payee = KASSA_GET (fields, saved_filter, without_payee),
    .tag = resolve_reference (db, KASSA_GET (fields, saved_filter, tag)),
    .person = resolve_reference (db, KASSA_GET (fields, saved_filter, person)),
    .joint = KASSA_GET (fields, saved_filter, joint),
    .unreconciled = KASSA_GET (fields, saved_filter, unreconciled),
    .from = KASSA_GET (fields, saved_filter, first_date),
    .to = KASSA_GET (fields, saved_filter, last_date),
    .least = KASSA_GET (fields, saved_filter, least),
    .most = KASSA_GET (fields, saved_filter, most),
    .search = KASSA_GET (fields, saved_filter, search),
  };

  g_strlcpy (self.group, group ? group : "", sizeof self.group);
  if (range != KASSA_DATES_ANY)
    kassa_filter_set_date_range (&self, range);
  return self;
}

KassaSavedFilter *
kassa_saved_filter_copy (const KassaSavedFilter *self)
{
  KassaSavedFilter *copy = g_memdup2 (self, sizeof *self);

  copy->name = g_strdup (self->name);
  copy->filter.search = g_strdup (self->filter.search);
  return copy;
}

void
kassa_saved_filter_free (KassaSavedFilter *self)
{
  g_free (self->name);
  g_free ((char *) self->filter.search);
  g_free (self);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = kassa_text_fold_for_search (((const KassaSavedFilter *) a)->name);
  g_autofree char *second = kassa_text_fold_for_search (((const KassaSavedFilter *) b)->name);

  return g_utf8_collate (first, second);
}

GPtrArray *
kassa_saved_filters_load (KassaDb *db)
{
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_SAVED_FILTER);
  GPtrArray *filters = g_ptr_array_new_full (records->len, (GDestroyNotify) kassa_saved_filter_free);

  for (guint i = 0; i < records->len; i++)
    {
      const KassaRecord *record = records->pdata[i];
      KassaSavedFilter saved = { record->id, (char *) KASSA_GET (record->fields, saved_filter, name),
                                 kassa_filter_from_fields (db, record->fields),
                                 KASSA_GET (record->fields, saved_filter, date_range) != NULL };

      g_ptr_array_add (filters, kassa_saved_filter_copy (&saved));
    }
  g_ptr_array_sort_values (filters, compare_names);
  return filters;
}

GListModel *
kassa_saved_filter_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_RECORDS (KASSA_RECORD_SAVED_FILTER) | KASSA_TOPIC_NAMES,
                                        (GDestroyNotify) kassa_saved_filter_free, kassa_saved_filters_load };

  return kassa_query_list_new (book, &query);
}

gboolean
kassa_saved_filter_save (KassaTransaction *transaction, gpointer saved_filter, GError **error)
{
  KassaSavedFilter *self = saved_filter;
  g_autoptr (GPtrArray) existing = kassa_saved_filters_load (kassa_transaction_get_db (transaction));
  g_autofree char *name = kassa_text_collapse_spaces (self->name);
  g_autoptr (JsonObject) fields = json_object_new ();

  if (*name == '\0')
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Enter a name"));
  for (guint i = 0; i < existing->len; i++)
    {
      const KassaSavedFilter *other = existing->pdata[i];

      if (!g_str_equal (other->id.text, self->id.text) && compare_names (self, other) == 0)
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The name “%s” is already in use"), name);
    }
  KASSA_SET (fields, saved_filter, name, name);
  kassa_filter_write_fields (&self->filter, self->relative, fields);
  if (self->id.text[0])
    return kassa_transaction_edit (transaction, KASSA_RECORD_SAVED_FILTER, self->id.text, fields, NULL,
                                   error);
  self->id = kassa_id_new ();
  return kassa_transaction_create (transaction, KASSA_RECORD_SAVED_FILTER, self->id.text, fields, error);
}
