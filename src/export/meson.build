export_lib = static_library(
  'kassa-export',
  'kassa-csv-export.c',
  'kassa-csv-report.c',
  'kassa-export-file.c',
  'kassa-ledger-export.c',
  'kassa-tsv-bookings.c',
  c_pch: '../pch/core.h',
  dependencies: [store_dep, formats_dep],
)
export_dep = declare_dependency(link_with: export_lib, dependencies: [store_dep, formats_dep])
