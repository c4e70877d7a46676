#include "store/reports/kassa-saved-reports.h"

#include "model/kassa-error.h"
#include "store/book/kassa-query-list.h"
#include "store/bookings/kassa-saved-filters.h"

#include <glib/gi18n.h>

KassaSavedReport *
kassa_saved_report_copy (const KassaSavedReport *self)
{
  KassaSavedReport *copy = g_memdup2 (self, sizeof *self);

  copy->name = g_strdup (self->name);
  return copy;
}

void
kassa_saved_report_free (KassaSavedReport *self)
{
  g_free (self->name);
  g_free (self);
}

/* -1 for NULL and for an unknown word. */
static int
find_word (const char *const *words, const char *word)
{
  return word ? kassa_text_find (words, word) : -1;
}

static KassaReportRequest
read_request (KassaDb *db, JsonObject *fields, KassaReportKind kind)
{
  KassaReportRequest request = {
    kind,
    .preset = MAX (find_word (kassa_report_preset_names, KASSA_GET (fields, saved_report, period)), 0),
    .interval = MAX (find_word (kassa_report_interval_names, KASSA_GET (fields, saved_report, interval)), 0),
    .filter = kassa_filter_from_fields (db, fields),
  };

  kassa_report_request_set_search (&request, g_steal_pointer (&request.filter.search));
  request.from = request.filter.from;
  request.to = request.filter.to;
  request.filter.from = request.filter.to = 0;
  if (kind == KASSA_REPORT_TREND)
    {
      request.category = request.filter.category;
      request.filter.category = (KassaId){ "" };
    }
  return request;
}

static int
compare_names (const char *first_name, const char *second_name)
{
  g_autofree char *first = kassa_text_fold_for_search (first_name);
  g_autofree char *second = kassa_text_fold_for_search (second_name);

  return g_utf8_collate (first, second);
}

static int
compare_reports (gconstpointer first, gconstpointer second)
{
  return compare_names (((const KassaSavedReport *) first)->name, ((const KassaSavedReport *) second)->name);
}

GPtrArray *
kassa_saved_reports_load (KassaDb *db)
{
  g_autoptr (GPtrArray) records = kassa_record_load_all (db, KASSA_RECORD_SAVED_REPORT);
  GPtrArray *reports = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_saved_report_free);

  for (guint i = 0; i < records->len; i++)
    {
      const KassaRecord *record = records->pdata[i];
      int kind = find_word (kassa_report_kind_names, KASSA_GET (record->fields, saved_report, kind));

      if (kind < 0)
        continue;

      KassaSavedReport saved = { record->id, (char *) KASSA_GET (record->fields, saved_report, name),
                                 read_request (db, record->fields, kind),
                                 KASSA_GET (record->fields, saved_report, as_table),
                                 KASSA_GET (record->fields, saved_report, pinned) };
      g_ptr_array_add (reports, kassa_saved_report_copy (&saved));
    }
  g_ptr_array_sort_values (reports, compare_reports);
  return reports;
}

GListModel *
kassa_saved_report_list_new (KassaBook *book)
{
  static const KassaListQuery query = { KASSA_TOPIC_RECORDS (KASSA_RECORD_SAVED_REPORT) | KASSA_TOPIC_NAMES,
                                        (GDestroyNotify) kassa_saved_report_free, kassa_saved_reports_load };

  return kassa_query_list_new (book, &query);
}

KassaSavedReport *
kassa_saved_report_find (KassaDb *db, const char *name, GError **error)
{
  g_autoptr (GPtrArray) reports = kassa_saved_reports_load (db);

  for (guint i = 0; i < reports->len; i++)
    if (compare_names (((const KassaSavedReport *) reports->pdata[i])->name, name) == 0)
      return g_ptr_array_steal_index (reports, i);
  g_set_error (error, KASSA_ERROR, KASSA_ERROR_NOT_FOUND, _ ("No saved report is named “%s”"), name);
  return NULL;
}

static void
write_request (const KassaReportRequest *request, JsonObject *fields)
{
  KassaFilter filter = kassa_report_request_get_filter (request);

  if (request->preset != KASSA_PRESET_NONE)
    filter.from = filter.to = 0;
  if (request->kind == KASSA_REPORT_TREND)
    filter.category = request->category;
  kassa_filter_write_fields (&filter, FALSE, fields);
  KASSA_SET (fields, saved_report, kind, kassa_report_kind_names[request->kind]);
  KASSA_SET (fields, saved_report, period, kassa_report_preset_names[request->preset]);
  KASSA_SET (fields, saved_report, interval, kassa_report_interval_names[request->interval]);
}

gboolean
kassa_saved_report_save (KassaTransaction *transaction, gpointer saved_report, GError **error)
{
  KassaSavedReport *self = saved_report;
  g_autofree char *name = kassa_text_collapse_spaces (self->name);
  g_autoptr (KassaSavedReport) namesake =
      kassa_saved_report_find (kassa_transaction_get_db (transaction), name, NULL);
  g_autoptr (JsonObject) fields = json_object_new ();

  if (*name == '\0')
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Enter a name"));
  if (namesake && !g_str_equal (namesake->id.text, self->id.text))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The name “%s” is already in use"), name);
  KASSA_SET (fields, saved_report, name, name);
  KASSA_SET (fields, saved_report, as_table, self->as_table);
  KASSA_SET (fields, saved_report, pinned, self->pinned);
  write_request (&self->request, fields);
  if (self->id.text[0])
    return kassa_transaction_edit (transaction, KASSA_RECORD_SAVED_REPORT, self->id.text, fields, NULL,
                                   error);
  self->id = kassa_id_new ();
  return kassa_transaction_create (transaction, KASSA_RECORD_SAVED_REPORT, self->id.text, fields, error);
}
