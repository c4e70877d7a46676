store_sources += files(
  'kassa-net-worth.c',
  'kassa-report-request.c',
  'kassa-report-sums.c',
  'kassa-report-table.c',
  'kassa-reports.c',
  'kassa-saved-reports.c',
)
