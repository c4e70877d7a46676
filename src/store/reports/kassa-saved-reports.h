#pragma once

#include "store/reports/kassa-report-request.h"

/* The reports that a book keeps by name. */
typedef struct
{
  KassaId id; /* empty for a new one */
  char *name;
  KassaReportRequest request;
  gboolean as_table;
  gboolean pinned; /* to Overview */
} KassaSavedReport;

KassaSavedReport *kassa_saved_report_copy (const KassaSavedReport *self);
void kassa_saved_report_free (KassaSavedReport *self);
/* KassaSavedReport, by name. One whose kind this version does not know is left out. */
GPtrArray *kassa_saved_reports_load (KassaDb *db);
GListModel *kassa_saved_report_list_new (KassaBook *book);
/* By name, in any letter case. */
KassaSavedReport *kassa_saved_report_find (KassaDb *db, const char *name, GError **error);
/* A KassaWriteFunc whose data is a KassaSavedReport. Fails if another one has its name. */
gboolean kassa_saved_report_save (KassaTransaction *transaction, gpointer saved_report, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaSavedReport, kassa_saved_report_free)
