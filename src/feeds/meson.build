feeds_lib = static_library(
  'kassa-feeds',
  'kassa-drop-directory.c',
  'kassa-ecb.c',
  'kassa-enable-banking.c',
  'kassa-feed-fetch.c',
  'kassa-feed-http.c',
  'kassa-feed-import.c',
  'kassa-feed-providers.c',
  'kassa-feed.c',
  'kassa-jwt.c',
  'kassa-local-state.c',
  'kassa-simplefin.c',
  c_pch: '../pch/core.h',
  dependencies: [import_dep, receipts_dep, sync_dep, dependency('gnutls', include_type: 'system')],
)
feeds_dep = declare_dependency(link_with: feeds_lib, dependencies: [import_dep, receipts_dep, sync_dep])
