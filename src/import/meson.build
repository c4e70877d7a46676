import_lib = static_library(
  'kassa-import',
  'kassa-import-account.c',
  'kassa-import-balance.c',
  'kassa-import-corrections.c',
  'kassa-import-lookup.c',
  'kassa-import-match.c',
  'kassa-import-migration.c',
  'kassa-import-opening.c',
  'kassa-import-payees.c',
  'kassa-import-rereading.c',
  'kassa-import-splits.c',
  'kassa-import-write.c',
  'kassa-import.c',
  'kassa-reading.c',
  c_pch: '../pch/core.h',
  dependencies: [store_dep, formats_dep],
)
import_dep = declare_dependency(link_with: import_lib, dependencies: [store_dep, formats_dep])
